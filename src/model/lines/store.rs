//! A variable while the lines run: its entries so far, and how far they have moved.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Graph, Node, Possible, Selection, Tensor};
use crate::scenario::{Region, Variable};

const OPEN: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

pub(super) struct Store {
    pub variable: Variable,
    /// The entries before the step.
    pub inputs: Vec<Node>,
    /// The entries now.
    pub entries: Vec<Node>,
    /// Each entry less its input, before the last clip. It is a sum over the writes, in which terms cancel that would not
    /// in a difference of tables.
    pub change: Vec<Node>,
    /// What the last clip adds to each entry, and its ends.
    clips: Vec<(Node, [f64; 2])>,
    /// The index of each write to a drawn place.
    indices: Vec<Node>,
    /// The place among the lines of the last that wrote to it.
    pub line: Option<usize>,
}

impl Store {
    pub fn new(graph: &mut Graph, variable: &Variable, inputs: Vec<Node>) -> Self {
        let (zero, size) = (graph.constant(0.0), inputs.len());
        Self {
            variable: variable.clone(),
            entries: inputs.clone(),
            inputs,
            change: vec![zero; size],
            clips: vec![(zero, OPEN); size],
            indices: Vec::new(),
            line: None,
        }
    }

    pub fn current(&self) -> Tensor {
        Tensor::shaped(&self.variable.shape, self.entries.clone())
    }

    /// Gives the selected entries their `values`. Those that they `had` are read at the same places.
    pub fn write(&mut self, graph: &mut Graph, selection: &Selection, had: &[Node], values: &[Node]) {
        let zero = graph.constant(0.0);
        self.indices.extend(selection.index);
        for ((places, &had), &value) in selection.places.iter().zip(had).zip(values) {
            let (unclipped, limits) = graph.unclipped(value);
            let (change, excess) = (graph.sub(unclipped, had), graph.sub(value, unclipped));
            for (number, &place) in places.iter().enumerate() {
                let mut put = |value: Node, otherwise: Node| {
                    selection.index.map_or(value, |index| graph.placed(index, number, value, otherwise))
                };
                let (entry, change, excess) =
                    (put(value, self.entries[place]), put(change, zero), put(excess, zero));
                // A clip that a later write moves on from is part of the change.
                let (earlier, _) = std::mem::replace(&mut self.clips[place], (excess, limits));
                (self.entries[place], self.change[place]) =
                    (entry, graph.sum(&[self.change[place], earlier, change]));
            }
        }
    }

    /// The set that it stays in: the declared one, or the box of its outermost clips.
    pub fn region(&self) -> Option<Region> {
        let (mut min, mut max): (Vec<f64>, Vec<f64>) =
            self.clips.iter().map(|(_, [low, high])| (*low, *high)).unzip();
        match &self.variable.projection {
            declared if !self.is_clipped() => return declared.clone(),
            Some(Region::Box { min: lows, max: highs }) => {
                min.iter_mut().zip(lows).for_each(|(own, low)| *own = own.max(*low));
                max.iter_mut().zip(highs).for_each(|(own, high)| *own = own.min(*high));
            }
            _ => {}
        }
        Some(Region::Box { min, max })
    }

    pub fn is_clipped(&self) -> bool {
        self.clips.iter().any(|(_, limits)| *limits != OPEN)
    }

    /// The changes in terms of the `listed` noise, without the writes to places that are never drawn.
    pub fn possible_changes(&self, graph: &mut Graph, listed: &[(Node, Node)]) -> Vec<Node> {
        let indices = graph.substitute(&self.indices, listed);
        let mut reached: FxHashMap<Node, FxHashSet<u64>> = FxHashMap::default();
        for index in indices {
            let possible = Possible::of(graph, index, &FxHashMap::default());
            reached.extend(
                possible.values().map(|values| (index, values.iter().map(|&value| value as u64).collect())),
            );
        }
        let changes = graph.substitute(&self.change, listed);
        graph.rewrite(&changes, &[], &mut |graph, node, _, [_, _, otherwise]| {
            let write = graph.as_placed(node)?;
            (!reached.get(&write.index)?.contains(&(write.place as u64))).then_some(otherwise)
        })
    }
}
