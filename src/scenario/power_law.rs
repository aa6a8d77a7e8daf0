//! Step sizes that are powers of k, and how to tell one from its formula.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::graph::{Definition, Function, Graph, Node, Op};

/// The step size `scale` / (k + `offset`)^`power`, for k from 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PowerLaw {
    /// α or β.
    pub scale: f64,
    /// ξ or ν. It is 0 for a constant step.
    pub power: f64,
    /// K₀.
    pub offset: f64,
}

impl PowerLaw {
    /// This law times `factor`, which is a formula of `step_index`, and the law of that product if it is one.
    pub(super) fn times(self, graph: &mut Graph, factor: Node, step_index: Node) -> (Node, Option<Self>) {
        let law = Self::of(graph, factor, step_index)
            .and_then(|law| self.product(law))
            .filter(|law| law.power >= 0.0);
        // A power such as 1.5 × (2/3) is the 1 that was meant.
        let tidy = |value: f64| {
            if graph.value(factor).is_some() {
                value
            } else {
                format!("{value:.13e}").parse().unwrap_or(value)
            }
        };
        match law.map(|law| Self { power: tidy(law.power), offset: tidy(law.offset), ..law }) {
            Some(law) => (law.node(graph, step_index), Some(law)),
            None => {
                let decay = self.node(graph, step_index);
                (graph.mul(factor, decay), None)
            }
        }
    }

    fn node(self, graph: &mut Graph, step_index: Node) -> Node {
        // The exponents 0 and 1 are common enough to get a program of their own, without `pow`.
        let is_plain = self.power == 0.0 || self.power == 1.0;
        let power = if is_plain { graph.constant(self.power) } else { graph.parameter(self.power) };
        let [scale, offset] = [self.scale, self.offset].map(|value| graph.parameter(value));
        let time = graph.add(step_index, offset);
        let decay = graph.pow(time, power);
        graph.div(scale, decay)
    }

    /// The law of `root`, if its shape shows one.
    fn of(graph: &Graph, root: Node, step_index: Node) -> Option<Self> {
        let mut laws: FxHashMap<Node, Self> = FxHashMap::default();
        for node in graph.reachable(&[root]) {
            let law = match graph.definition(node) {
                Definition::Constant(scale) | Definition::Parameter(scale) => {
                    Self { scale, power: 0.0, offset: 1.0 }
                }
                Definition::Input if node == step_index => Self { scale: 1.0, power: -1.0, offset: 0.0 },
                Definition::Input => return None,
                Definition::Apply(op, [a, b, _]) => {
                    let (a, b) = (laws[&a], laws[&b]);
                    match op {
                        Op::Add => a.sum(b)?,
                        Op::Sub => a.sum(Self { scale: -b.scale, ..b })?,
                        Op::Neg => Self { scale: -a.scale, ..a },
                        Op::Mul => a.product(b)?,
                        Op::Div => a.product(b.raised(-1.0))?,
                        Op::Sqrt => a.raised(0.5),
                        Op::Call(Function::Pow) if b.power == 0.0 => a.raised(b.scale),
                        _ => return None,
                    }
                }
            };
            laws.insert(node, if law.scale == 0.0 { Self { power: 0.0, ..law } } else { law });
        }
        laws.remove(&root)
    }

    fn has_offset_of(self, other: Self) -> bool {
        (self.offset - other.offset).abs() <= 1e-13 * self.offset.abs()
    }

    fn product(self, other: Self) -> Option<Self> {
        let offset = if other.power == 0.0 { self.offset } else { other.offset };
        (self.power == 0.0 || other.power == 0.0 || self.has_offset_of(other)).then_some(Self {
            scale: self.scale * other.scale,
            power: self.power + other.power,
            offset,
        })
    }

    fn sum(self, other: Self) -> Option<Self> {
        let scale = self.scale + other.scale;
        match (self.power, other.power) {
            (-1.0, 0.0) => Some(Self { offset: self.offset + other.scale / self.scale, ..self }),
            (0.0, -1.0) => other.sum(self),
            _ if other.scale == 0.0 => Some(self),
            _ if self.scale == 0.0 => Some(other),
            (one, another) => (one == another && (one == 0.0 || self.has_offset_of(other)))
                .then_some(Self { scale, ..self }),
        }
    }

    fn raised(self, exponent: f64) -> Self {
        Self { scale: libm::pow(self.scale, exponent), power: self.power * exponent + 0.0, ..self }
    }
}
