//! The values of a draw at which a term jumps, bends or may be steep.

use super::score::{REACH, Score, logit};
use crate::graph::{Definition, Evaluator, Function, Graph, Node, Op};
use crate::noise::Draw;
use crate::policy::MAX_BREAKS;
use crate::report::{Finding, Withheld};

/// A function whose argument changes by at most this much over the width of the draw needs no split.
const GENTLE_SLOPE: f64 = 2.0;
/// The intervals in which a formula of the draw alone is scanned for changes of sign.
const SCANNED: usize = 4096;
/// How many operations deep an equation is solved.
const MAX_DEPTH: usize = 24;

/// Where to split the integral over one draw.
pub(super) struct Breaks {
    /// The scores of the places, as nodes of the term's other inputs. One may be NaN or far out, and then means nothing.
    pub places: Vec<Node>,
    /// Whether a Gauss rule could miss what happens there.
    pub are_sharp: bool,
}

impl Breaks {
    /// The breaks of `term` in `draw`. Those that also move with an `earlier` draw are smoothed by its average.
    pub fn find(graph: &mut Graph, term: Node, draw: Draw, earlier: &[Draw]) -> Finding<Self> {
        let earlier: Vec<Node> = earlier.iter().map(|draw| draw.input).collect();
        let score = Score::new(graph, draw.distribution, REACH, false);
        let mut solver = Solver { graph, draw, score };
        let mut breaks = Self { places: Vec::new(), are_sharp: false };
        for (switch, kind) in solver.switches(term) {
            if !solver.reads_draw(switch) || solver.graph.depends(&[switch], &earlier) {
                continue;
            }
            let zero = solver.graph.constant(0.0);
            let places = match kind {
                Kind::Peak if solver.degree(switch) == Some(2) => {
                    Some(vec![solver.parabola(switch, zero)[0]])
                }
                Kind::Stairs => solver.stairs(switch),
                _ => solver.solve(switch, zero, MAX_DEPTH).or_else(|| solver.scan(switch)),
            };
            let is_kink = matches!(kind, Kind::Kink | Kind::Stairs);
            if is_kink && places.is_none() {
                return Err(Withheld::unreliable(
                    "The drift cannot be averaged reliably: it has a kink or a jump in a continuous draw, at a place that \
                     cannot be solved for. Noise with finitely many values is averaged exactly.",
                ));
            }
            breaks.are_sharp |= is_kink || !solver.is_gentle(switch);
            for place in places.into_iter().flatten() {
                let score = solver.score.of(solver.graph, place);
                breaks.add(solver.graph, score);
            }
        }
        if breaks.places.len() > MAX_BREAKS {
            return Err(Withheld::too_costly(format!(
                "The average is too costly to work out: one term bends at more than {MAX_BREAKS} values of a draw."
            )));
        }
        Ok(breaks)
    }

    fn add(&mut self, graph: &Graph, place: Node) {
        let value = graph.value(place);
        let is_same = |&other: &Node| {
            other == place || value.zip(graph.value(other)).is_some_and(|(a, b)| (a - b).abs() < 1e-12)
        };
        if value.is_none_or(|score| score.abs() < REACH) && !self.places.iter().any(is_same) {
            self.places.push(place);
        }
    }
}

/// What happens where a switch is zero.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The term or its slope may jump.
    Kink,
    /// The term may jump, there and wherever else the switch is a whole number.
    Stairs,
    /// It may be steep or singular.
    Bend,
    /// The switch is an exponent, and the term may have a narrow peak where that is greatest.
    Peak,
}

struct Solver<'a> {
    graph: &'a mut Graph,
    draw: Draw,
    score: Score,
}

impl Solver<'_> {
    /// The nodes at whose zeros `term` may change quickly.
    fn switches(&mut self, term: Node) -> Vec<(Node, Kind)> {
        let (mut switches, mut exponents) = (Vec::new(), Vec::new());
        for node in self.graph.reachable(&[term]) {
            let Definition::Apply(op, [a, b, _]) = self.graph.definition(node) else { continue };
            match op {
                Op::Abs | Op::Sign => switches.push((a, Kind::Kink)),
                Op::Min | Op::Max | Op::Less => {
                    // With the draw always first, x < w and max(w − x, 0) give one break and not two.
                    let [a, b] = if self.graph.depends(&[a], &[self.draw.input]) { [a, b] } else { [b, a] };
                    switches.push((self.graph.sub(a, b), Kind::Kink))
                }
                Op::Sqrt | Op::Sigmoid | Op::Call(Function::Log | Function::Tanh | Function::Pow) => {
                    switches.push((a, Kind::Bend))
                }
                Op::Call(Function::Atan | Function::Asinh | Function::Erf | Function::Erfc) => {
                    switches.push((a, Kind::Bend))
                }
                Op::Call(Function::Log1p) => switches.push((self.graph.with(Op::Add, a, 1.0), Kind::Bend)),
                Op::Call(Function::Floor) => switches.push((a, Kind::Stairs)),
                Op::Div => switches.push((b, Kind::Bend)),
                Op::Call(Function::Exp | Function::Expm1) => exponents.push((node, a)),
                _ => {}
            }
        }
        // The exponential of a line has no place of its own, unless something around it saturates, as in 1/(1 + eʷ).
        let mut around: Vec<Node> =
            switches.iter().filter(|switch| switch.1 == Kind::Bend).map(|switch| switch.0).collect();
        around.extend(exponents.iter().map(|exponent| exponent.1));
        let enclosed = self.graph.reachable(&around);
        exponents.retain(|(node, exponent)| self.degree(*exponent) != Some(1) || enclosed.contains(node));
        switches.extend(exponents.into_iter().map(|(_, exponent)| (exponent, Kind::Peak)));
        switches
    }

    fn degree(&self, node: Node) -> Option<usize> {
        self.graph.polynomial_degree(&[node], self.draw.input)
    }

    fn reads_draw(&self, node: Node) -> bool {
        self.degree(node) != Some(0)
    }

    fn is_gentle(&mut self, switch: Node) -> bool {
        let (slope, width) = (self.slope(switch), self.draw.distribution.width());
        self.degree(switch) == Some(1)
            && self.graph.value(slope).is_none_or(|slope| slope.abs() * width <= GENTLE_SLOPE)
    }

    fn slope(&mut self, node: Node) -> Node {
        let one = self.graph.constant(1.0);
        self.graph.directional_derivatives(&[node], &[(self.draw.input, one)])[0]
    }

    fn at_zero(&mut self, node: Node) -> Node {
        let zero = self.graph.constant(0.0);
        self.graph.substitute(&[node], &[(self.draw.input, zero)])[0]
    }

    /// Values of the draw that include all at which `node` equals `target`, if its operations can be undone.
    fn solve(&mut self, node: Node, target: Node, depth: usize) -> Option<Vec<Node>> {
        match self.degree(node) {
            Some(0) => return Some(Vec::new()),
            Some(1) => {
                let (start, slope) = (self.at_zero(node), self.slope(node));
                let rise = self.graph.sub(target, start);
                return Some(vec![self.graph.div(rise, slope)]);
            }
            Some(2) => return Some(self.parabola(node, target)[1..].to_vec()),
            _ => {}
        }
        let mut places = Vec::new();
        for (operand, target) in self.undo(node, target)? {
            places.extend(self.solve(operand, target, depth.checked_sub(1)?)?);
        }
        Some(places)
    }

    /// The values of the draw within its reach at which `node` is a whole number. There may be too many to give all.
    fn stairs(&mut self, node: Node) -> Option<Vec<Node>> {
        let (slope, law) = (self.slope(node), self.draw.distribution);
        let Some(slope) = self.graph.value(slope).filter(|_| self.degree(node) == Some(1)) else {
            let wave = self.graph.zero_where_whole(node);
            return self.scan(wave);
        };
        let median = self.graph.constant(law.at_score(0.0));
        let centre = self.graph.substitute(&[node], &[(self.draw.input, median)])[0];
        let below = self.graph.apply(Op::Call(Function::Floor), &[centre]);
        let reach = law.at_score(REACH) - law.at_score(0.0);
        let count = libm::ceil(slope.abs() * reach).min(MAX_BREAKS as f64 + 2.0) as i32;
        let mut places = Vec::new();
        for stair in 1 - count..=count {
            let whole = self.graph.with(Op::Add, below, stair.into());
            places.extend(self.solve(node, whole, 1)?);
        }
        Some(places)
    }

    /// Equations for the operands of `node`, of which one holds wherever it equals `target`.
    fn undo(&mut self, node: Node, target: Node) -> Option<Vec<(Node, Node)>> {
        let Definition::Apply(op, [a, b, _]) = self.graph.definition(node) else { return None };
        let (is_zero, reads) =
            (self.graph.value(target) == Some(0.0), [a, b].map(|operand| self.reads_draw(operand)));
        let graph = &mut *self.graph;
        let either_sign = |graph: &mut Graph, size: Node| vec![(a, size), (a, graph.neg(size))];
        Some(match (op, reads) {
            (Op::Mul, _) if is_zero => vec![(a, target), (b, target)],
            (Op::Div | Op::Call(Function::Pow), _) if is_zero => vec![(a, target)],
            (Op::Min | Op::Max, _) => vec![(a, target), (b, target)],
            // It passes a value only by its jump.
            (Op::Sign, _) => vec![(a, graph.constant(0.0))],
            (Op::Abs, _) => either_sign(graph, target),
            (Op::Mul, _) if a == b => {
                let root = graph.sqrt(target);
                either_sign(graph, root)
            }
            (Op::Neg, _) => vec![(a, graph.neg(target))],
            (Op::Sqrt, _) => vec![(a, graph.mul(target, target))],
            (Op::Call(Function::Exp), _) => vec![(a, graph.log(target))],
            (Op::Call(Function::Log), _) => vec![(a, graph.exp(target))],
            (Op::Sigmoid, _) => vec![(a, logit(graph, target))],
            (Op::Call(Function::Tanh), _) => {
                let raised = graph.with(Op::Add, target, 1.0);
                let share = graph.with(Op::Mul, raised, 0.5);
                let twice = logit(graph, share);
                vec![(a, graph.with(Op::Mul, twice, 0.5))]
            }
            (Op::Call(Function::Pow), [true, false]) => {
                let inverse = graph.powi(b, -1);
                vec![(a, graph.pow(target, inverse))]
            }
            (Op::Add, [true, false]) => vec![(a, graph.sub(target, b))],
            (Op::Add, [false, true]) => vec![(b, graph.sub(target, a))],
            (Op::Sub, [true, false]) => vec![(a, graph.add(target, b))],
            (Op::Sub, [false, true]) => vec![(b, graph.sub(a, target))],
            (Op::Mul, [true, false]) => vec![(a, graph.div(target, b))],
            (Op::Mul, [false, true]) => vec![(b, graph.div(target, a))],
            (Op::Div, [true, false]) => vec![(a, graph.mul(target, b))],
            (Op::Div, [false, true]) => vec![(b, graph.div(a, target))],
            _ => return None,
        })
    }

    /// The vertex of a quadratic `node`, and its two solutions for `target`. Where it has none, they are the vertex.
    fn parabola(&mut self, node: Node, target: Node) -> [Node; 3] {
        let slope = self.slope(node);
        let (start, first, second) = (self.at_zero(node), self.at_zero(slope), self.slope(slope));
        let graph = &mut *self.graph;
        let (shift, rise) = (graph.div(first, second), graph.sub(target, start));
        let (vertex, twice) = (graph.neg(shift), graph.add(rise, rise));
        let excess = graph.div(twice, second);
        let (square, zero) = (graph.mul_add(shift, shift, excess), graph.constant(0.0));
        let (is_real, root) = (graph.less(zero, square), graph.sqrt(square));
        let half_width = graph.select(is_real, root, zero);
        [vertex, graph.sub(vertex, half_width), graph.add(vertex, half_width)]
    }

    /// The changes of sign of a `node` that reads nothing but the draw.
    fn scan(&mut self, node: Node) -> Option<Vec<Node>> {
        let is_other =
            |&part: &Node| self.graph.definition(part) == Definition::Input && part != self.draw.input;
        if self.graph.reachable(&[node]).iter().any(is_other) {
            return None;
        }
        let score = self.graph.input();
        let value = self.score.value(self.graph, score);
        let by_score = self.graph.substitute(&[node], &[(self.draw.input, value)]);
        let evaluator = Evaluator::new(self.graph, &[score], &by_score);
        let at = |index: usize| REACH * (2.0 * index as f64 / SCANNED as f64 - 1.0);
        let values = evaluator.batch(SCANNED + 1, &(0..=SCANNED).map(at).collect::<Vec<_>>());
        let crossings = (0..SCANNED).filter(|&index| (values[index] < 0.0) != (values[index + 1] < 0.0));
        let bisect = |index: usize| {
            let mut ends = [at(index), at(index + 1)];
            for _ in 0..f64::MANTISSA_DIGITS {
                let middle = ends[0].midpoint(ends[1]);
                ends[usize::from((evaluator.at(&[middle])[0] < 0.0) != (values[index] < 0.0))] = middle;
            }
            ends[1]
        };
        let scores = self.graph.parameters(&crossings.take(MAX_BREAKS + 1).map(bisect).collect::<Vec<_>>());
        Some(scores.into_iter().map(|score| self.score.value(self.graph, score)).collect())
    }
}
