//! Branch and bound: the greatest value of some functions over a box.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::Interval;

/// A side is split no further than this share of the size of its coordinate.
const RESOLUTION: f64 = 4.0 * f64::EPSILON;

/// What one look at a cell shows.
pub struct Estimate {
    /// No value in the cell is above this.
    pub bound: f64,
    /// A point, and a number that the value there is not below.
    pub witness: Option<(Vec<f64>, f64)>,
    /// How much each side matters. The side that matters most is split, and one that counts 0 never is.
    pub weights: Vec<f64>,
    /// The operations that it took.
    pub work: usize,
}

/// When a search ends.
#[derive(Clone, Copy)]
pub struct Goal {
    /// It must tell whether the maximum is above this, which may be `f64::MAX`.
    pub threshold: f64,
    /// The most operations that it may take to tell.
    pub deciding: usize,
    /// Once it has told, it goes on until its bound is within this share of a value that is attained,
    pub tolerance: f64,
    /// or it has taken so many operations.
    pub sharpening: usize,
}

/// The two sides of a maximum.
pub struct Maximum {
    /// No value is above this.
    pub bound: f64,
    /// The value at [`Self::at`] is not below this.
    pub attained: f64,
    /// The best point found. It is empty if there is none.
    pub at: Vec<f64>,
    /// A point of the cell that sets the bound.
    pub loosest: Vec<f64>,
    /// The operations that it took.
    pub work: usize,
}

impl Maximum {
    /// What is known without a look at `domain`.
    pub fn unknown(domain: &[Interval]) -> Self {
        let loosest = domain.iter().map(|side| side.simplest()).collect();
        Self { bound: f64::INFINITY, attained: f64::NEG_INFINITY, at: Vec::new(), loosest, work: 0 }
    }
}

struct Cell {
    bound: f64,
    /// Among equal bounds the newest comes first, which goes straight down to a singularity.
    age: usize,
    part: usize,
    sides: Vec<Interval>,
    split: Option<usize>,
}

/// The greatest value of any of `parts` functions over `domain`. `estimate` looks at one function over one cell, and may
/// shrink the cell to a face that holds its maximum.
pub fn maximise(
    domain: &[Interval],
    parts: usize,
    goal: Goal,
    estimate: &mut dyn FnMut(usize, &mut [Interval]) -> Estimate,
) -> Maximum {
    let least = f64::NEG_INFINITY;
    let mut found = Maximum { bound: least, attained: least, at: Vec::new(), loosest: Vec::new(), work: 0 };
    let mut look = |found: &mut Maximum, part: usize, mut sides: Vec<Interval>| {
        let Estimate { bound, witness, weights, work } = estimate(part, &mut sides);
        found.work += work.max(1);
        if let Some(better) = witness.filter(|witness| witness.1 > found.attained) {
            (found.at, found.attained) = better;
        }
        let share = |axis: usize| sides[axis].width() / domain[axis].width();
        let open = |&axis: &usize| {
            weights[axis] != 0.0 && sides[axis].width() > RESOLUTION * domain[axis].abs().high
        };
        let weighed = bound.is_finite() && weights.iter().all(|weight| weight.is_finite());
        let merit = |&axis: &usize| if weighed { weights[axis] } else { share(axis) };
        let split = (0..sides.len()).filter(open).max_by(|a, b| merit(a).total_cmp(&merit(b)));
        Cell {
            bound: if bound.is_nan() { f64::INFINITY } else { bound },
            age: found.work,
            part,
            sides,
            split,
        }
    };
    let mut cells = BinaryHeap::new();
    for part in 0..parts {
        cells.push(look(&mut found, part, domain.to_vec()));
    }
    while let Some(cell) = cells.pop() {
        let decided = cell.bound <= goal.threshold || found.attained > goal.threshold;
        let sharp =
            cell.bound - found.attained <= goal.tolerance * found.attained.abs().min(cell.bound.abs());
        let ends = if decided {
            sharp || found.work >= goal.sharpening || found.attained == f64::INFINITY
        } else {
            found.work >= goal.deciding
        };
        let Some(axis) = cell.split.filter(|_| !ends) else {
            (found.bound, found.loosest) =
                (cell.bound, cell.sides.iter().map(|side| side.simplest()).collect());
            break;
        };
        let (side, centre) = (cell.sides[axis], cell.sides[axis].centre());
        for half in [Interval::new(side.low, centre), Interval::new(centre, side.high)] {
            let mut sides = cell.sides.clone();
            sides[axis] = half;
            cells.push(look(&mut found, cell.part, sides));
        }
    }
    found
}

impl Ord for Cell {
    fn cmp(&self, other: &Self) -> Ordering {
        self.bound.total_cmp(&other.bound).then(self.age.cmp(&other.age))
    }
}

impl PartialOrd for Cell {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cell {}
