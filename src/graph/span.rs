//! Equally spaced places, which is how the entries of a table lie among the slots.

use serde::{Deserialize, Serialize};

use crate::sorting::sort;

/// Equally spaced places in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The first place.
    pub first: u32,
    /// The distance between neighbours.
    pub stride: u16,
    /// The number of places.
    pub count: u16,
}

impl Span {
    /// The span that at least `least` of `points` lie on and fill half of, and the index of its first place. Each point
    /// is an index and its place, in the order of the indices.
    pub fn through(points: &[(usize, usize)], least: usize) -> Option<(usize, Self)> {
        let median = |mut values: Vec<isize>| {
            sort(&mut values);
            values.get(values.len() / 2).copied()
        };
        let neighbours = points.windows(2).filter(|two| two[1].0 == two[0].0 + 1);
        let stride = median(neighbours.map(|two| two[1].1 as isize - two[0].1 as isize).collect())?;
        let origin = |&(index, place): &(usize, usize)| place as isize - stride * index as isize;
        let common = median(points.iter().map(origin).collect())?;
        let on: Vec<&(usize, usize)> = points.iter().filter(|point| origin(point) == common).collect();
        let (&&(start, first), &&(last, _)) = on.first().zip(on.last())?;
        let (stride, count) = (stride.try_into().ok()?, (last + 1 - start).try_into().ok()?);
        let is_filled = on.len() >= least && 2 * on.len() >= usize::from(count);
        (stride > 0 && is_filled).then_some((start, Self { first: first as u32, stride, count }))
    }

    /// Place number `row`, from 0.
    pub fn place(self, row: usize) -> Option<usize> {
        (row < self.count.into()).then(|| self.first as usize + row * usize::from(self.stride))
    }

    /// All its places.
    pub fn places(self) -> impl Iterator<Item = usize> {
        (0..).map_while(move |row| self.place(row))
    }
}
