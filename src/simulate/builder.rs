//! The graph of a whole step, as it is put together.

use std::ops::Range;

use crate::graph::{Graph, Node};

/// A graph under construction, with the slots that it has asked for.
pub(super) struct StepBuilder {
    pub graph: Graph,
    pub slots: Vec<Node>,
}

impl StepBuilder {
    /// `count` new slots, which start at zero.
    pub fn slots(&mut self, count: usize) -> Vec<Node> {
        let fresh = self.graph.inputs(count);
        self.slots.extend(&fresh);
        fresh
    }

    /// The place of a slot in the lanes. This searches, so ask [`Self::places`] for many.
    pub fn place(&self, slot: Node) -> usize {
        self.slots.iter().position(|&other| other == slot).expect("it is a slot")
    }

    /// The places of slots that were made together.
    pub fn places(&self, slots: &[Node]) -> Range<usize> {
        let first = slots.first().map_or(0, |&slot| self.place(slot));
        first..first + slots.len()
    }
}
