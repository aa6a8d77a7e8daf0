//! A draw as an increasing function of its *score* t, whose density is close to the standard normal one.
//!
//! Every rule that is not exact is laid out in the score. So the same points serve for a law with an edge, towards which they
//! crowd, and for a heavy tail, along which they spread out.
//!
//! The score of a normal draw is the draw. For the others, r = t √(c² + m²t²) is the logit of the distribution function, or
//! for Student's law the inverse hyperbolic sine of w/√ν. The density of r falls exponentially, so that of t falls like e^(−t²/2).

use crate::graph::{Function, Graph, Node, Op};
use crate::noise::distribution::{Distribution, MAX_DEGREES};

/// The score beyond which lies a probability of less than 10⁻²⁰.
pub(super) const REACH: f64 = 9.5;
/// The largest r, at which a draw can still be squared.
const FARTHEST: f64 = 300.0;
/// The size of r at which a draw can still be told from an edge at 1.
const AT_EDGE: f64 = 36.0;

/// The map between a draw and its score.
pub(super) struct Score {
    law: Distribution,
    /// c² and m².
    stretch: [Node; 2],
    /// The degrees or the index.
    shape: Node,
    /// The least and the greatest r that a value is taken at.
    limits: [Node; 2],
}

impl Score {
    /// Values are held still beyond the score `reach`, since a term may be undefined where no draw ever falls.
    ///
    /// A coarse rule stops short of that, which shows a term that is too heavy in the tails. Where the law is not normal,
    /// it stops unevenly, so that two infinite tails cannot cancel.
    pub fn new(graph: &mut Graph, law: Distribution, reach: f64, is_coarse: bool) -> Self {
        let logistic = [2.56, 0.25];
        let (shape, stretch, ends) = match law {
            Distribution::Normal => {
                let reach = reach - f64::from(is_coarse);
                let [one, zero, low, high] = [1.0, 0.0, -reach, reach].map(|value| graph.constant(value));
                return Self { law, stretch: [one, zero], shape: one, limits: [low, high] };
            }
            Distribution::Uniform => (1.0, logistic, [FARTHEST, AT_EDGE]),
            Distribution::Exponential => (1.0, logistic, [FARTHEST; 2]),
            Distribution::Pareto(index) => (index, logistic, [AT_EDGE, FARTHEST * index.min(1.0)]),
            Distribution::Student(degrees) => {
                let degrees = degrees.min(MAX_DEGREES);
                (degrees, [1.0 / degrees, 0.25 / (degrees * degrees)], [FARTHEST; 2])
            }
        };
        let farthest = reach * (stretch[0] + stretch[1] * reach * reach).sqrt();
        let shares = if is_coarse { [-0.9, 0.85] } else { [-1.0, 1.0] };
        let limits = [0, 1].map(|side| graph.parameter(shares[side] * ends[side].min(farthest)));
        Self {
            law,
            stretch: stretch.map(|value| graph.parameter(value)),
            shape: graph.parameter(shape),
            limits,
        }
    }

    /// The draw that has this score.
    pub fn value(&self, graph: &mut Graph, score: Node) -> Node {
        let stretched = self.stretched(graph, score).0;
        let raised = graph.apply(Op::Max, &[stretched, self.limits[0]]);
        let held = graph.min(raised, self.limits[1]);
        match self.law {
            Distribution::Normal => held,
            Distribution::Uniform => graph.sigmoid(held),
            Distribution::Exponential => softplus(graph, held),
            Distribution::Pareto(_) => {
                let exponential = softplus(graph, held);
                let log = graph.div(exponential, self.shape);
                graph.exp(log)
            }
            Distribution::Student(_) => {
                let (sine, scale) = (hyperbolic(graph, Op::Sub, held), graph.sqrt(self.shape));
                graph.mul(scale, sine)
            }
        }
    }

    /// The density of the score, up to a constant factor.
    pub fn density(&self, graph: &mut Graph, score: Node) -> Node {
        let (stretched, slope) = self.stretched(graph, score);
        let density = match self.law {
            Distribution::Normal => {
                let square = graph.mul(score, score);
                let exponent = graph.with(Op::Mul, square, -0.5);
                graph.exp(exponent)
            }
            Distribution::Student(_) => {
                let raised = graph.with(Op::Max, stretched, -FARTHEST);
                let held = graph.with(Op::Min, raised, FARTHEST);
                let cosine = hyperbolic(graph, Op::Add, held);
                let (log, power) = (graph.log(cosine), graph.neg(self.shape));
                let exponent = graph.mul(log, power);
                graph.exp(exponent)
            }
            _ => {
                let [below, above] = [stretched, graph.neg(stretched)].map(|side| graph.sigmoid(side));
                graph.mul(below, above)
            }
        };
        graph.mul(density, slope)
    }

    /// The score of `value`. It is NaN where no draw falls.
    pub fn of(&self, graph: &mut Graph, value: Node) -> Node {
        let stretched = match self.law {
            Distribution::Normal => return value,
            Distribution::Uniform => logit(graph, value),
            Distribution::Exponential => inverse_softplus(graph, value),
            Distribution::Pareto(_) => {
                let log = graph.log(value);
                let exponential = graph.mul(log, self.shape);
                inverse_softplus(graph, exponential)
            }
            Distribution::Student(_) => {
                let scale = graph.sqrt(self.shape);
                let ratio = graph.div(value, scale);
                graph.apply(Op::Call(Function::Asinh), &[ratio])
            }
        };
        // t = r/√(c²/2 + √(c⁴/4 + m²r²)).
        let (half, square) = (graph.with(Op::Mul, self.stretch[0], 0.5), graph.mul(stretched, stretched));
        let inner = graph.dot(&[half, square], &[half, self.stretch[1]]);
        let root = graph.sqrt(inner);
        let outer = graph.add(half, root);
        let divisor = graph.sqrt(outer);
        let score = graph.div(stretched, divisor);
        // An average has a kink where a break crosses an edge of the law, and these comparisons declare it.
        let nowhere = graph.constant(f64::NAN);
        self.law.edges().iter().enumerate().fold(score, |score, (side, &edge)| {
            let edge = graph.constant(edge);
            let is_inside = if side == 0 { graph.less(edge, value) } else { graph.less(value, edge) };
            graph.select(is_inside, score, nowhere)
        })
    }

    /// r and dr/dt.
    fn stretched(&self, graph: &mut Graph, score: Node) -> (Node, Node) {
        let square = graph.mul(score, score);
        let growth = graph.mul(square, self.stretch[1]);
        let sum = graph.add(growth, self.stretch[0]);
        let root = graph.sqrt(sum);
        let rest = graph.div(growth, root);
        (graph.mul(score, root), graph.add(root, rest))
    }
}

impl Distribution {
    /// The draw that has this score. That is the median at 0, and elsewhere about as rare as a normal draw of that size.
    pub fn at_score(self, score: f64) -> f64 {
        let mut graph = Graph::new();
        let score = graph.constant(score);
        let value = Score::new(&mut graph, self, REACH, false).value(&mut graph, score);
        graph.value(value).unwrap_or(f64::NAN)
    }

    /// Half the length of the interval that holds the middle two thirds of the draws, which every law has.
    pub fn width(self) -> f64 {
        (self.at_score(1.0) - self.at_score(-1.0)) / 2.0
    }
}

/// The inverse of the sigmoid.
pub(super) fn logit(graph: &mut Graph, share: Node) -> Node {
    let rest = graph.complement(share);
    let odds = graph.div(share, rest);
    graph.log(odds)
}

/// log(1 + eʳ).
fn softplus(graph: &mut Graph, argument: Node) -> Node {
    let power = graph.exp(argument);
    graph.apply(Op::Call(Function::Log1p), &[power])
}

fn inverse_softplus(graph: &mut Graph, value: Node) -> Node {
    let excess = graph.apply(Op::Call(Function::Expm1), &[value]);
    graph.log(excess)
}

/// cosh r with `Op::Add`, and sinh r with `Op::Sub`.
fn hyperbolic(graph: &mut Graph, op: Op, argument: Node) -> Node {
    let powers = [argument, graph.neg(argument)].map(|side| graph.exp(side));
    let twice = graph.apply(op, &powers);
    graph.with(Op::Mul, twice, 0.5)
}
