//! The entries of an array that some indices name, to be read or written.

use super::Tensor;
use crate::graph::{Graph, Node, Op};

/// Some entries of an array whose last index runs fastest.
pub struct Selection {
    /// All the indices that are known only at run time, as one number from 0.
    pub index: Option<Node>,
    /// For each selected entry, its place in the array at each value of `index`.
    pub places: Vec<Vec<usize>>,
    /// The rows and columns that the entries make.
    shape: [usize; 2],
}

impl Selection {
    /// All of a tensor.
    pub fn whole(tensor: &Tensor) -> Self {
        Self {
            index: None,
            places: (0..tensor.entries.len()).map(|place| vec![place]).collect(),
            shape: [tensor.rows, tensor.columns],
        }
    }

    /// Along each axis of `shape`, the entry at an index from 0, or all of them. At most two axes may be left whole.
    pub(super) fn new(graph: &mut Graph, shape: &[usize], indices: &[Option<Node>]) -> Self {
        let (mut index, mut kept, mut drawn, mut lengths) = (None, vec![0], vec![0], Vec::new());
        for (axis, &length) in shape.iter().enumerate() {
            let stride: usize = shape[axis + 1..].iter().product();
            let spread = |places: &[usize]| {
                places.iter().flat_map(|place| (0..length).map(move |at| place + at * stride)).collect()
            };
            match indices.get(axis).copied().flatten().map(|node| (node, graph.value(node))) {
                None => {
                    kept = spread(&kept);
                    lengths.push(length);
                }
                Some((_, Some(known))) => kept.iter_mut().for_each(|place| *place += known as usize * stride),
                Some((node, None)) => {
                    drawn = spread(&drawn);
                    let higher = index.map(|higher| graph.with(Op::Mul, higher, length as f64));
                    index = Some(higher.map_or(node, |higher| graph.add(higher, node)));
                }
            }
        }
        lengths.retain(|&length| length > 1);
        lengths.resize(2, 1);
        let places = kept.iter().map(|first| drawn.iter().map(|offset| first + offset).collect()).collect();
        Self { index, places, shape: [lengths[0], lengths[1]] }
    }

    /// The selected entries of `array`.
    pub fn read(&self, graph: &mut Graph, array: &Tensor) -> Tensor {
        let entry = |places: &Vec<usize>| {
            let entries: Vec<Node> = places.iter().map(|&place| array.entries[place]).collect();
            self.index.map_or(entries[0], |index| graph.pick(index, &entries))
        };
        Tensor::matrix(self.shape[0], self.shape[1], self.places.iter().map(entry).collect())
    }
}
