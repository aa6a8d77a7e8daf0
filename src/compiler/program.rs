//! A step as data, and the interface of the back ends that run it.

use serde::{Deserialize, Serialize};

use super::Lanes;
use super::dense::with_products;
use super::lower::lower;
use super::order::order;
use crate::graph::{Graph, Instruction, Node, Op, Tape};
use crate::report::{Finding, Withheld};

/// The most primitive operations in a step. Browsers refuse a function of more than about 7 MB.
const MAX_OPERATIONS: usize = 250_000;
/// The most values alive at once. Browsers refuse a function with more than 50,000 locals.
const MAX_LIVE_VALUES: usize = 40_000;

/// One step of a recursion, in primitive operations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// From the step's number to the values that are the same in every lane, such as step sizes.
    #[serde(with = "super::serialise")]
    pub(super) step_index: Tape,
    /// From the slots, then the shared values, to the new values.
    #[serde(with = "super::serialise")]
    pub(super) step: Tape,
    /// The slot that each of the step's outputs goes to.
    pub(super) targets: Vec<usize>,
}

/// See [`Program::shape`].
#[derive(Debug, PartialEq)]
pub struct Shape([TapeShape; 2], Vec<usize>);

type TapeShape = (Vec<usize>, Vec<Instruction>, Vec<u32>);

impl Program {
    /// The step that gives each `(slot, value)` of `updates` its value, all from the old slots.
    ///
    /// `slots` are inputs of the graph, in the order of their places in [`Lanes`]. `step_index` is an input
    /// that reads as the step's number; what depends on it alone is computed once for all lanes.
    pub(crate) fn new(
        graph: &mut Graph,
        slots: &[Node],
        step_index: Option<Node>,
        updates: &[(Node, Node)],
    ) -> Finding<Self> {
        let (targets, values): (Vec<usize>, Vec<Node>) = updates
            .iter()
            .filter(|(slot, value)| slot != value)
            .map(|(slot, value)| (slots.iter().position(|s| s == slot).expect("updates go to slots"), *value))
            .unzip();
        let values = lower(graph, &values);
        let values = with_products(graph, &values, slots[0]);
        let shared = shared_by_all_lanes(graph, slots, &values);
        let step_index = step_index.unwrap_or_else(|| graph.input());
        let inputs = [slots, &shared].concat();
        let step = Tape::in_order(graph, &inputs, &values, &order(graph, &values, &inputs));
        let live = step.registers - step.known.len();
        if graph.exhausted() || step.instructions.len() > MAX_OPERATIONS || live > MAX_LIVE_VALUES {
            return Err(Withheld::too_costly(format!(
                "One step is too large to compile: the limit is {MAX_OPERATIONS} operations. Use a smaller model."
            )));
        }
        Ok(Self { step_index: Tape::new(graph, &[step_index], &shared), step, targets })
    }

    /// The operations in one step of one lane. A compiled program does some twenty in a nanosecond.
    pub(crate) fn cost(&self) -> usize {
        let weight = |instruction: &Instruction| match instruction.op {
            Op::Product { table, .. } => 2 * self.step.tables[table as usize].columns,
            _ => 1,
        };
        self.step.instructions.iter().map(weight).sum::<usize>() + self.targets.len()
    }

    /// How much there is to send and load, in numbers. An operation weighs about as much as twenty.
    pub(crate) fn payload_size(&self) -> usize {
        20 * self.step.instructions.len()
            + self.step.tables.iter().map(|table| table.data.len()).sum::<usize>()
    }

    /// All but its known values and the entries of its tables. Programs of one shape emit the same module.
    pub(crate) fn shape(&self) -> Shape {
        let of = |tape: &Tape| {
            let tables = tape.tables.iter().flat_map(|table| [table.rows(), table.columns]);
            let sizes = [tape.inputs, tape.known.len()].into_iter().chain(tables).collect();
            (sizes, tape.instructions.clone(), tape.outputs.clone())
        };
        Shape([of(&self.step_index), of(&self.step)], self.targets.clone())
    }

    /// The number of slots.
    pub(crate) fn slots(&self) -> usize {
        self.step.inputs - self.step_index.outputs.len()
    }
}

/// The nodes that vary with the step index alone, and that a root or a lane's own node reads.
fn shared_by_all_lanes(graph: &Graph, slots: &[Node], roots: &[Node]) -> Vec<Node> {
    let mut own = vec![false; graph.size()];
    slots.iter().for_each(|slot| own[slot.index()] = true);
    let mut read = roots.to_vec();
    for node in graph.reachable(roots) {
        if graph.operands(node).iter().any(|operand| own[operand.index()]) {
            own[node.index()] = true;
            read.extend(graph.operands(node));
        }
    }
    read.retain(|&node| graph.value(node).is_none() && !std::mem::replace(&mut own[node.index()], true));
    read
}

/// A way to run programs.
pub trait Backend {
    /// Makes `program` ready to run. This is cheap for a program whose shape it has seen before.
    fn load(&mut self, program: &Program) -> Box<dyn Executable>;
}

/// A loaded program.
pub trait Executable {
    /// Takes every lane through the steps `first .. first + steps`.
    ///
    /// Keep a call under a few milliseconds: a browser swaps in its optimised code only between calls.
    fn run(&mut self, lanes: &mut Lanes, first: u64, steps: u32);
}
