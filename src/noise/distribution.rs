//! The continuous distributions: how each is drawn, and how it is averaged over.

use std::f64::consts::TAU;

use super::stream::{Stream, Uniform};
use crate::compiler::elementary::{self, ROUNDER, TURN_BITS};
use crate::graph::{Graph, Node, Op};
use crate::linalg;
use crate::report::Finding;

/// Of the 64 bits behind two normal draws, those that give the angle. The rest reach 7.5 standard deviations.
const ANGLE_BITS: u8 = 24;
/// The least uniform draw. The greatest is as far below 1.
const LEAST: f64 = f64::EPSILON / 2.0;
/// A heavy-tailed draw stops growing where an exponent reaches this, so that it stays finite.
const MAX_EXPONENT: f64 = 680.0;
/// More degrees of freedom than this change Student's law by less than they would add in rounding.
pub(super) const MAX_DEGREES: f64 = 1e8;

/// A continuous distribution in its standard form. A formula shifts and scales it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distribution {
    /// The standard normal.
    Normal,
    /// Uniform on (0, 1).
    Uniform,
    /// Exponential with mean 1.
    Exponential,
    /// Student's t with this positive number of degrees of freedom. With 1 it is Cauchy's law.
    Student(f64),
    /// Pareto's law with this positive index a: a draw exceeds t ≥ 1 with probability t⁻ᵃ.
    Pareto(f64),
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
            Self::Uniform => open_unit(stream.fine(graph), graph),
            Self::Exponential => exponential(stream.fine(graph), graph),
            Self::Pareto(index) => inverse_power(stream.fine(graph), graph, 1.0 / index),
            // Bailey's polar method, in its trigonometric form: √(ν(u^(−2/ν) − 1)) times the cosine of a uniform angle.
            Self::Student(degrees) => {
                let (word, degrees) = (stream.fine(graph), degrees.min(MAX_DEGREES));
                let power = inverse_power(word, graph, 2.0 / degrees);
                let (excess, scale) = (graph.with(Op::Sub, power, 1.0), graph.parameter(4.0 * degrees));
                let square = graph.mul(excess, scale);
                let (diameter, [_, cosine]) = (graph.sqrt(square), halved_sine_and_cosine(graph, word.0));
                graph.mul(diameter, cosine)
            }
        }
    }

    /// Its name in a formula.
    pub fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Uniform => "uniform",
            Self::Exponential => "exponential",
            Self::Student(_) => "student",
            Self::Pareto(_) => "pareto",
        }
    }

    /// Its moments are finite below this order, and no others are.
    pub fn tail_index(self) -> f64 {
        match self {
            Self::Normal | Self::Uniform | Self::Exponential => f64::INFINITY,
            Self::Student(index) | Self::Pareto(index) => index,
        }
    }

    /// Its mean, if it has one.
    pub fn mean(self) -> Option<f64> {
        (self.tail_index() > 1.0).then(|| self.recurrence(0.0)[0])
    }

    /// The least value of a draw and then the greatest, as far as there are such.
    pub fn edges(self) -> &'static [f64] {
        match self {
            Self::Normal | Self::Student(_) => &[],
            Self::Uniform => &[0.0, 1.0],
            Self::Exponential => &[0.0],
            Self::Pareto(_) => &[1.0],
        }
    }

    /// The draw that is as far into the other tail as `value`, and so has the same distribution.
    pub fn antithetic(self, graph: &mut Graph, value: Node) -> Node {
        let mirrored = |graph: &mut Graph, log_above: Node| {
            let above = graph.exp(log_above);
            let below = graph.complement(above);
            let positive = graph.with(Op::Max, below, LEAST);
            graph.log(positive)
        };
        match self {
            Self::Normal | Self::Student(_) => graph.neg(value),
            Self::Uniform => graph.complement(value),
            Self::Exponential => {
                let log_above = graph.neg(value);
                let log_below = mirrored(graph, log_above);
                graph.neg(log_below)
            }
            Self::Pareto(index) => {
                let (log, power) = (graph.log(value), graph.parameter(-index));
                let log_above = graph.mul(log, power);
                let log_below = mirrored(graph, log_above);
                let exponent = graph.div(log_below, power);
                capped_exp(graph, exponent)
            }
        }
    }

    /// The fewest values, with their weights, that have the law's moments up to `degree`. Those moments must be finite.
    pub fn exact_rule(self, degree: usize) -> Finding<Vec<(f64, f64)>> {
        let mut rows: Vec<[f64; 2]> = (0..=degree / 2).map(|n| self.recurrence(n as f64)).collect();
        // For an even degree the last centre only sets the next moment, which may be infinite.
        if degree.is_multiple_of(2) {
            rows[degree / 2][0] = self.mean().unwrap_or(1.0);
        }
        linalg::gauss_rule(&rows).map_err(|failure| failure.withholds("The quadrature"))
    }

    /// [aₙ, bₙ] in the recurrence pₙ₊₁ = (w − aₙ)pₙ − bₙpₙ₋₁ of its orthogonal polynomials.
    fn recurrence(self, n: f64) -> [f64; 2] {
        match self {
            Self::Normal => [0.0, n],
            Self::Uniform => [0.5, n * n / (16.0 * n * n - 4.0)],
            Self::Exponential => [2.0 * n + 1.0, n * n],
            Self::Student(nu) => [0.0, n * nu / (nu - 2.0 * n) * (nu - n + 1.0) / (nu - 2.0 * n + 2.0)],
            // Its moments a/(a − j) are formally those of the density w^b on (0, 1), which has Jacobi's polynomials.
            Self::Pareto(index) => {
                let (b, sum) = (-index - 1.0, 2.0 * n - index - 1.0);
                let root = n * (n + b) / sum;
                [0.5 + 0.5 * b * b / (sum * (sum + 2.0)), root * root / (sum * sum - 1.0)]
            }
        }
    }
}

/// A uniform number u in (0, 1), on a grid that is symmetric about ½.
fn open_unit(word: Uniform, graph: &mut Graph) -> Node {
    let number = word.number(graph);
    graph.with(Op::Sub, number, 1.0 - LEAST)
}

/// −log u.
fn exponential(word: Uniform, graph: &mut Graph) -> Node {
    let unit = open_unit(word, graph);
    let log = elementary::log_in_range(graph, unit);
    graph.neg(log)
}

/// u to the power −`power`.
fn inverse_power(word: Uniform, graph: &mut Graph, power: f64) -> Node {
    let (exponential, power) = (exponential(word, graph), graph.parameter(power));
    let exponent = graph.mul(exponential, power);
    capped_exp(graph, exponent)
}

fn capped_exp(graph: &mut Graph, exponent: Node) -> Node {
    let capped = graph.with(Op::Min, exponent, MAX_EXPONENT);
    graph.exp(capped)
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
