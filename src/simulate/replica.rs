//! The slots of one copy of the recursion.

use super::builder::StepBuilder;
use super::tables::Tables;
use crate::graph::{Graph, Node};
use crate::noise::Source;

/// One copy of the recursion. Extrapolation runs a second, with twice the steps and the same draws.
pub(super) struct Replica {
    /// The slots of z.
    pub iterates: Vec<Node>,
    /// The slots of the variables that are state.
    pub state: Vec<Node>,
    /// The state of each source.
    pub states: Vec<State>,
    /// The slots of the control variate w, if there is one.
    pub control_variate: Vec<Node>,
    /// The model's inputs (z, the state, the outcomes, the continuous draws, the step sizes), each with what it stands for in this step.
    pub bindings: Vec<(Node, Node)>,
    /// z after the step.
    pub next_iterates: Vec<Node>,
    /// The part of z of which a step changes only some entries.
    pub tables: Tables,
    /// w after the step.
    pub next_control_variate: Vec<Node>,
}

/// A source's state, and the slot that keeps it. The slot of two states keeps the mask of the first, which is all that
/// is ever asked of it.
#[derive(Clone, Copy)]
pub(super) struct State {
    /// Its number, from 0.
    pub index: Node,
    slot: Node,
}

impl State {
    pub fn new(builder: &mut StepBuilder, source: &Source) -> Self {
        let [zero, one] = [0.0, 1.0].map(|index| builder.graph.constant(index));
        let slot = if source.states() > 1 { builder.slots(1)[0] } else { zero };
        Self { slot, index: if source.states() == 2 { builder.graph.select(slot, zero, one) } else { slot } }
    }

    /// The update that makes it `index`. A source with one state needs none.
    pub fn set(self, graph: &mut Graph, index: Node) -> Option<(Node, Node)> {
        let [half, clear, set] = [0.5, 0.0, f64::from_bits(u64::MAX)].map(|value| graph.constant(value));
        let second = graph.less(half, index);
        let kept = if self.slot == self.index { index } else { graph.select(second, clear, set) };
        graph.value(self.slot).is_none().then_some((self.slot, kept))
    }
}
