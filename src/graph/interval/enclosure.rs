//! Bounds on some nodes, and on their slopes, over a box of inputs.

use std::f64::consts::FRAC_2_SQRT_PI;

use rustc_hash::FxHashMap;

use super::Interval;
use crate::graph::op::machine_operations;
use crate::graph::{Definition, Function, Graph, Node, Op, Table};

const ZERO: Interval = Interval::ZERO;
const ONE: Interval = Interval::ONE;
const UNKNOWN: Interval = Interval::UNKNOWN;
/// A mask is 1 where it is set and 0 where it is not. This one may be either.
const EITHER: Interval = Interval { low: 0.0, high: 1.0 };

/// Some nodes of a graph as a function of boxes. It outlives the graph.
pub struct Enclosure {
    inputs: usize,
    /// The values after the inputs, each after its operands.
    steps: Vec<Step>,
    outputs: Vec<usize>,
    tables: Vec<Table>,
}

enum Step {
    Known(Interval),
    Apply(Op, [usize; 3]),
}

/// What is known of the outputs over one box.
pub struct Enclosed {
    /// Their ranges.
    pub values: Vec<Interval>,
    /// For each output, its difference quotients along each input. They are unknown across a jump.
    pub slopes: Vec<Vec<Interval>>,
    /// A point near the middle of the box.
    pub centre: Vec<f64>,
    /// The outputs there.
    pub at_centre: Vec<Interval>,
}

impl Enclosure {
    /// The function from `inputs` to `outputs`. A variable that is not among `inputs` is unknown.
    pub fn new(graph: &Graph, inputs: &[Node], outputs: &[Node]) -> Self {
        let needed = graph.reachable_above(outputs, inputs);
        let places: FxHashMap<Node, usize> = inputs.iter().chain(&needed).copied().zip(0..).collect();
        let step = |&node: &Node| match graph.definition(node) {
            Definition::Constant(value) | Definition::Parameter(value) => {
                Step::Known(if value.to_bits() == u64::MAX { ONE } else { Interval::point(value) })
            }
            Definition::Input => Step::Known(UNKNOWN),
            Definition::Apply(op, operands) => Step::Apply(op, operands.map(|operand| places[&operand])),
        };
        Self {
            inputs: inputs.len(),
            steps: needed.iter().map(step).collect(),
            outputs: outputs.iter().map(|output| places[output]).collect(),
            tables: graph.tables().to_vec(),
        }
    }

    /// The operations in one call of [`Self::over`].
    pub fn cost(&self) -> usize {
        (self.inputs + self.steps.len() + self.outputs.len()) * (self.inputs + 2)
    }

    /// The outputs over `cell`, operation by operation. An input that is read twice counts as two.
    pub fn values(&self, cell: &[Interval]) -> Vec<Interval> {
        let values = self.run(cell);
        self.outputs.iter().map(|&place| values[place]).collect()
    }

    /// The outputs and their slopes over `cell`. The mean value theorem narrows the outputs, so that their excess shrinks
    /// with the square of the cell's width.
    pub fn over(&self, cell: &[Interval]) -> Enclosed {
        let (values, size) = (self.run(cell), self.inputs);
        let mut slopes = vec![ZERO; values.len() * size];
        (0..size).for_each(|axis| slopes[axis * size + axis] = ONE);
        for (step, place) in self.steps.iter().zip(size..) {
            let &Step::Apply(op, places) = step else { continue };
            let partials = partials(op, places.map(|place| values[place]), values[place]);
            for axis in 0..size {
                let rates = places.map(|place| slopes[place * size + axis]);
                let terms = partials.into_iter().zip(rates).take(op.arity());
                slopes[place * size + axis] = if matches!(op, Op::Min | Op::Max) && partials[0] == EITHER {
                    rates[0].hull(rates[1])
                } else {
                    let moving = terms.filter(|&(partial, rate)| partial != ZERO && rate != ZERO);
                    moving.map(|(partial, rate)| partial * rate).reduce(|a, b| a + b).unwrap_or(ZERO)
                };
            }
        }
        let centre: Vec<f64> = cell.iter().map(|side| side.centre()).collect();
        let mut found = Enclosed {
            values: Vec::new(),
            slopes: self.outputs.iter().map(|&place| slopes[place * size..][..size].to_vec()).collect(),
            at_centre: self.values(&Interval::points(&centre)),
            centre,
        };
        for (output, &place) in self.outputs.iter().enumerate() {
            let narrow = found.at_centre[output] + found.change(cell, &found.slopes[output]);
            found.values.push(if values[place].is_known() { values[place].meet(narrow) } else { UNKNOWN });
        }
        found
    }

    fn run(&self, cell: &[Interval]) -> Vec<Interval> {
        let mut values = Vec::with_capacity(self.inputs + self.steps.len());
        values.extend_from_slice(cell);
        for step in &self.steps {
            values.push(match *step {
                Step::Known(value) => value,
                Step::Apply(Op::Mul, [a, b, _]) if a == b => values[a].square(),
                Step::Apply(op, places) => self.apply(op, places.map(|place| values[place])),
            });
        }
        values
    }

    fn apply(&self, op: Op, [a, b, c]: [Interval; 3]) -> Interval {
        match op {
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::Mul => a * b,
            Op::Div => a / b,
            Op::Neg => -a,
            Op::Abs => a.abs(),
            Op::Sqrt => a.sqrt(),
            Op::Less if a.high < b.low => ONE,
            Op::Less if a.low >= b.high => ZERO,
            Op::Equal if a.high < b.low || b.high < a.low => ZERO,
            Op::Equal if a == b && a.width() == 0.0 => ONE,
            Op::Less | Op::Equal => EITHER,
            Op::IndexFrom(first) => self.apply(Op::Less, [Interval::point(f64::from(first) - 0.5), a, a]),
            Op::Select if a == ONE => b,
            Op::Select if a == ZERO => c,
            Op::Select => b.hull(c),
            Op::Min => a.ends_with(b, f64::min, f64::min),
            Op::Max => a.ends_with(b, f64::max, f64::max),
            Op::Sign => a.sign(),
            Op::Sigmoid => a.sigmoid(),
            Op::Call(function) => a.call(function, b),
            Op::Lookup { table, column } if a.width() == 0.0 => {
                Interval::point(self.tables[table as usize].entry(a.low as usize, column))
            }
            Op::Lookup { .. } | machine_operations!() => UNKNOWN,
        }
    }
}

impl Enclosed {
    /// How far a function with these `slopes` can move from the centre, within `cell`.
    pub fn change(&self, cell: &[Interval], slopes: &[Interval]) -> Interval {
        let open = (0..cell.len()).filter(|&axis| cell[axis].width() > 0.0);
        open.fold(ZERO, |sum, axis| sum + slopes[axis] * (cell[axis] - Interval::point(self.centre[axis])))
    }
}

/// The difference quotients of `op` in each of its operands, given their ranges and its own.
fn partials(op: Op, [a, b, _]: [Interval; 3], value: Interval) -> [Interval; 3] {
    let only = |partial| [partial, ZERO, ZERO];
    let call = |function| a.call(function, ZERO);
    match op {
        _ if !value.is_known() => [UNKNOWN; 3],
        Op::Add => [ONE, ONE, ZERO],
        Op::Sub => [ONE, -ONE, ZERO],
        Op::Mul => [b, a, ZERO],
        Op::Div => [ONE / b, -value / b, ZERO],
        Op::Neg => only(-ONE),
        Op::Abs => only(a.sign()),
        Op::Sqrt => only(ONE / (value + value)),
        Op::Less
        | Op::Equal
        | Op::IndexFrom(_)
        | Op::Sign
        | Op::Call(Function::Floor)
        | Op::Lookup { .. } => [if value.width() == 0.0 { ZERO } else { UNKNOWN }; 3],
        Op::Select if a == ONE || a == ZERO => [ZERO, a, ONE - a],
        Op::Select => [UNKNOWN, EITHER, EITHER],
        Op::Min | Op::Max if a.high < b.low || b.high < a.low => {
            if (a.high < b.low) == (op == Op::Min) {
                only(ONE)
            } else {
                [ZERO, ONE, ZERO]
            }
        }
        Op::Min | Op::Max => [EITHER, EITHER, ZERO],
        Op::Sigmoid => only(Interval::point(0.25) - (value - Interval::point(0.5)).square()),
        Op::Call(Function::Exp) => only(value),
        Op::Call(Function::Log) => only(ONE / a),
        Op::Call(Function::Tanh) => only(ONE - value.square()),
        Op::Call(Function::Sin) => only(call(Function::Cos)),
        Op::Call(Function::Cos) => only(-call(Function::Sin)),
        Op::Call(Function::Atan) => only(ONE / (ONE + a.square())),
        Op::Call(Function::Asinh) => only(ONE / (ONE + a.square()).sqrt()),
        Op::Call(Function::Log1p) => only(ONE / (ONE + a)),
        Op::Call(Function::Expm1) => only(call(Function::Exp)),
        Op::Call(integral @ (Function::Erf | Function::Erfc)) => {
            let height = Interval::point(FRAC_2_SQRT_PI).widened(f64::EPSILON);
            let bell = height * (-a.square()).call(Function::Exp, ZERO);
            only(if integral == Function::Erf { bell } else { -bell })
        }
        Op::Call(Function::Pow) => {
            let by_base = if b == ZERO { ZERO } else { b * a.call(Function::Pow, b - ONE) };
            [by_base, value * call(Function::Log), ZERO]
        }
        machine_operations!() => [UNKNOWN; 3],
    }
}
