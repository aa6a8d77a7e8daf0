//! The continuous distributions: how each is drawn, and how it is averaged over.

use std::f64::consts::TAU;

use super::stream::Stream;
use crate::compiler::elementary::{self, ROUNDER, TURN_BITS};
use crate::graph::{Graph, Node, Op};
use crate::linalg;
use crate::report::Finding;

/// Of the 64 bits behind two normal draws, those that give the angle. The rest reach 7.5 standard deviations.
const ANGLE_BITS: u8 = 24;

/// A continuous distribution in its standard form. A formula shifts and scales it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distribution {
    /// The standard normal.
    Normal,
}

/// One number that is drawn afresh at each step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draw {
    /// The input that holds it.
    pub input: Node,
    /// What it is drawn from.
    pub distribution: Distribution,
}

impl Distribution {
    /// The next draw from `stream`. Printed links depend on every detail of this.
    pub fn sample(self, graph: &mut Graph, stream: &mut Stream) -> Node {
        match self {
            Self::Normal => stream.spare_normal.take().unwrap_or_else(|| {
                let [first, second] = normal_pair(graph, stream);
                stream.spare_normal = Some(second);
                first
            }),
        }
    }

    /// Its mean.
    pub fn mean(self) -> f64 {
        match self {
            Self::Normal => 0.0,
        }
    }

    /// Its standard deviation.
    pub fn deviation(self) -> f64 {
        match self {
            Self::Normal => 1.0,
        }
    }

    /// How far from the mean an average has to go. The probability beyond is below 10⁻²⁰.
    pub fn reach(self) -> f64 {
        match self {
            Self::Normal => 9.5,
        }
    }

    /// The density at `value`, up to a constant factor.
    pub fn relative_density(self, graph: &mut Graph, value: Node) -> Node {
        match self {
            Self::Normal => {
                let square = graph.mul(value, value);
                let exponent = graph.with(Op::Mul, square, -0.5);
                graph.exp(exponent)
            }
        }
    }

    /// The draw that is as far into the other tail as `value`, and so has the same distribution.
    pub fn antithetic(self, graph: &mut Graph, value: Node) -> Node {
        match self {
            Self::Normal => graph.neg(value),
        }
    }

    /// `count` values with their weights, which average every polynomial of degree below 2·`count` exactly.
    pub fn gauss_rule(self, count: usize) -> Finding<Vec<(f64, f64)>> {
        match self {
            Self::Normal => {
                linalg::gauss_hermite(count).map_err(|failure| failure.withholds("The quadrature"))
            }
        }
    }
}

/// Two independent standard normal draws from one word (Box and Muller).
fn normal_pair(graph: &mut Graph, stream: &mut Stream) -> [Node; 2] {
    let word = stream.fine(graph);
    let [two, uniform] = [graph.constant(2.0), word.number(graph)];
    let positive = graph.sub(two, uniform);
    let log = elementary::log_in_range(graph, positive);
    let square = graph.with(Op::Mul, log, -8.0);
    let diameter = graph.sqrt(square);
    halved_sine_and_cosine(graph, word.0).map(|side| graph.mul(diameter, side))
}

/// Half the sine and cosine of the angle in the low bits of `word`.
///
/// Turning a table's row by δ takes only the terms up to δ². That misplaces the angle by a tenth of its own
/// grid at most, and the radius by 2·10⁻¹⁰.
fn halved_sine_and_cosine(graph: &mut Graph, word: Node) -> [Node; 2] {
    const FINE_BITS: u8 = ANGLE_BITS - TURN_BITS;
    let [sine, cosine] = elementary::coarse_sine_and_cosine(graph, word, FINE_BITS);
    let fine = graph.with_bits(Op::And, word, (1 << FINE_BITS) - 1);
    let raised = graph.with(Op::Or, fine, ROUNDER);
    let centred = graph.with(Op::Sub, raised, ROUNDER + f64::from(1 << (FINE_BITS - 1)));
    let rise = graph.with(Op::Mul, centred, TAU / f64::from(2 << ANGLE_BITS));
    let [half, square] = [graph.constant(0.5), graph.mul(rise, rise)];
    let run = graph.sub(half, square);
    let back = graph.mul(sine, rise);
    [(sine, graph.mul(cosine, rise)), (cosine, graph.neg(back))]
        .map(|(side, turn)| graph.mul_add(side, run, turn))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::Evaluator;
    use crate::noise::first_state;

    #[test]
    fn normal_draws_are_those_of_box_and_muller() {
        let mut graph = Graph::new();
        let state = [(); 4].map(|()| graph.input());
        let mut stream = Stream::new(state);
        let mut nodes = [(); 2].map(|()| Distribution::Normal.sample(&mut graph, &mut stream)).to_vec();
        nodes.push(Stream::new(state).fine(&mut graph).0);
        let evaluator = Evaluator::new(&graph, &state, &nodes);
        for path in 0..20_000 {
            let drawn = evaluator.at(&first_state(1, path).map(f64::from_bits));
            let word = drawn[2].to_bits();
            let radius = (-2.0 * libm::log(1.0 - (word >> 12) as f64 / (1_u64 << 52) as f64)).sqrt();
            let angle = TAU * (((word & 0xff_ffff) as f64 - 16384.0) / f64::from(1 << 24));
            let miss =
                libm::hypot(drawn[0] - radius * libm::sin(angle), drawn[1] - radius * libm::cos(angle));
            assert!(
                miss <= 4e-8 * radius && (libm::hypot(drawn[0], drawn[1]) - radius).abs() <= 2e-10 * radius
            );
        }
    }
}
