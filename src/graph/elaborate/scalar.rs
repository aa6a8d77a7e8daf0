//! Functions of numbers that are written with the graph's own operations.

use crate::graph::{self, Graph, Node, Op};

pub fn tan(graph: &mut Graph, a: Node) -> Node {
    let (sine, cosine) = (graph.sin(a), graph.cos(a));
    graph.div(sine, cosine)
}

/// Unlike a difference of exponentials, this keeps its digits near 0.
pub fn sinh(graph: &mut Graph, a: Node) -> Node {
    let (ratio, cosh) = (graph.tanh(a), cosh(graph, a));
    graph.mul(ratio, cosh)
}

pub fn logarithm(graph: &mut Graph, a: Node, log_of_base: f64) -> Node {
    let natural = graph.log(a);
    graph.with(Op::Div, natural, log_of_base)
}

pub fn cube_root(graph: &mut Graph, a: Node) -> Node {
    let (sign, size) = (graph.sign(a), graph.abs(a));
    let root = graph.with(Op::Call(graph::Function::Pow), size, 1.0 / 3.0);
    graph.mul(sign, root)
}

pub fn cosh(graph: &mut Graph, a: Node) -> Node {
    let rising = graph.exp(a);
    let falling = graph.powi(rising, -1);
    let total = graph.add(rising, falling);
    graph.with(Op::Mul, total, 0.5)
}

/// log(1 + eᵃ), which is a to the last bit well before eᵃ overflows.
pub fn softplus(graph: &mut Graph, a: Node) -> Node {
    let power = graph.exp(a);
    let total = graph.with(Op::Add, power, 1.0);
    let (smooth, in_range) = (graph.log(total), graph.with(Op::Less, a, 700.0));
    graph.select(in_range, smooth, a)
}

/// The factors (1 − a)(1 + a) keep their digits near ±1, where 1 − a² would not.
pub fn asin(graph: &mut Graph, a: Node) -> Node {
    let (below, above) = (graph.complement(a), graph.with(Op::Add, a, 1.0));
    let square = graph.mul(below, above);
    let cosine = graph.sqrt(square);
    let tangent = graph.div(a, cosine);
    graph.call(graph::Function::Atan, tangent)
}

/// By the tangent of half the angle.
pub fn acos(graph: &mut Graph, a: Node) -> Node {
    let (below, above) = (graph.complement(a), graph.with(Op::Add, a, 1.0));
    let square = graph.div(below, above);
    let tangent = graph.sqrt(square);
    let half = graph.call(graph::Function::Atan, tangent);
    graph.add(half, half)
}

/// 2 asinh √((a − 1)/2).
pub fn acosh(graph: &mut Graph, a: Node) -> Node {
    let excess = graph.with(Op::Sub, a, 1.0);
    let square = graph.with(Op::Mul, excess, 0.5);
    let sine = graph.sqrt(square);
    let half = graph.call(graph::Function::Asinh, sine);
    graph.add(half, half)
}

pub fn atanh(graph: &mut Graph, a: Node) -> Node {
    let [above, below] = [a, graph.neg(a)].map(|a| graph.call(graph::Function::Log1p, a));
    let twice = graph.sub(above, below);
    graph.with(Op::Mul, twice, 0.5)
}

pub fn ceil(graph: &mut Graph, a: Node) -> Node {
    let opposite = graph.neg(a);
    let below = graph.call(graph::Function::Floor, opposite);
    graph.neg(below)
}

/// m + log Σ exp(sᵢ − m), which holds for any m. A smooth m near the greatest score avoids both overflow and kinks.
pub fn log_sum_exp(graph: &mut Graph, scores: &[Node]) -> Node {
    let shift = scores[1..].iter().fold(scores[0], |near, &score| {
        let gap = graph.sub(score, near);
        let share = graph.sigmoid(gap);
        let rest = graph.complement(share);
        graph.dot(&[share, rest], &[score, near])
    });
    let gaps = graph.zip(Op::Sub, scores, &vec![shift; scores.len()]);
    let odds: Vec<Node> = gaps.into_iter().map(|gap| graph.exp(gap)).collect();
    let total = graph.sum(&odds);
    let log = graph.log(total);
    graph.add(shift, log)
}
