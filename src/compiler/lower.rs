//! From the operations of formulas to the primitives that the back ends know.

use rustc_hash::FxHashMap;

use super::power::Powers;
use super::tabulate::tabulate;
use super::{elementary, softmax};
use crate::graph::{Definition, Function, Graph, Node, Op};

/// `roots`, rebuilt from primitives alone.
pub(super) fn lower(graph: &mut Graph, roots: &[Node]) -> Vec<Node> {
    // These go first, while the choices and the powers that they look into are still whole.
    let roots = graph.rewrite(roots, &[], &mut |graph, _, op, [a, b, _]| match op {
        Op::Lookup { table, column } => Some(lookup(graph, a, table, column)),
        Op::Div => softmax::share(graph, a, b).or_else(|| Some(quotient(graph, a, b))),
        Op::Call(Function::Pow) => Some(power(graph, a, b)),
        _ => None,
    });
    let (roots, mut powers) = (tabulate(graph, &roots), Powers::default());
    let mut ratios = FxHashMap::default();
    graph.rewrite(&roots, &[], &mut |graph, _, op, [a, b, c]| {
        Some(match op {
            Op::Min => extreme(graph, Op::Lower, a, b),
            Op::Max => extreme(graph, Op::Higher, a, b),
            Op::IndexFrom(first) => {
                let edge = graph.constant(f64::from(first) - 0.5);
                graph.less(edge, a)
            }
            Op::Sign => sign(graph, a),
            Op::Sigmoid => sigmoid(graph, a),
            Op::Select => select(graph, a, b, c),
            Op::Call(Function::Exp) => exp(graph, a, &mut ratios),
            Op::Call(Function::Log) => elementary::log(graph, a),
            Op::Call(Function::Tanh) => elementary::tanh(graph, a),
            Op::Call(Function::Pow) => powers.expand(graph, a, b),
            Op::Call(wave @ (Function::Sin | Function::Cos)) => elementary::wave(graph, wave, a),
            // This one is a machine instruction.
            Op::Call(Function::Floor) => return None,
            // The rarer functions have no expansion.
            Op::Call(function) => {
                let unknown = graph.constant(f64::NAN);
                graph.apply(Op::LibmFallback(function), &[unknown, a, b])
            }
            _ => return None,
        })
    })
}

/// A power of a norm is half that power of its square, which saves the root.
fn power(graph: &mut Graph, base: Node, exponent: Node) -> Node {
    match graph.definition(base) {
        Definition::Apply(Op::Sqrt, [square, ..]) if graph.range(square)[0] >= 0.0 => {
            let half = graph.with(Op::Mul, exponent, 0.5);
            graph.pow(square, half)
        }
        _ => graph.pow(base, exponent),
    }
}

/// Dividing by a known power is multiplying by its opposite, which saves a division.
fn quotient(graph: &mut Graph, top: Node, bottom: Node) -> Node {
    match graph.definition(bottom) {
        Definition::Apply(Op::Call(Function::Pow), [base, exponent, _])
            if graph.value(exponent).is_some() =>
        {
            let opposite = graph.neg(exponent);
            let inverse = graph.pow(base, opposite);
            graph.mul(top, inverse)
        }
        _ => graph.div(top, bottom),
    }
}

/// A softmax takes exp(x − y) and exp(y − x), and one is the inverse of the other. `ratios` has those so far, by x and y.
fn exp(graph: &mut Graph, a: Node, ratios: &mut FxHashMap<[Node; 2], Node>) -> Node {
    let Definition::Apply(Op::Sub, [x, y, _]) = graph.definition(a) else { return elementary::exp(graph, a) };
    match ratios.get(&[y, x]) {
        Some(&opposite) => graph.powi(opposite, -1),
        None => *ratios.entry([x, y]).or_insert_with(|| elementary::exp(graph, a)),
    }
}

/// `Lower` and `Higher` pass on a NaN only from their first operand. Or-ing both orders passes on either.
fn extreme(graph: &mut Graph, op: Op, a: Node, b: Node) -> Node {
    let is_number = |node: Node| graph.value(node).is_some_and(|value| !value.is_nan());
    match (is_number(a), is_number(b)) {
        (_, true) => graph.apply(op, &[a, b]),
        (true, _) => graph.apply(op, &[b, a]),
        _ => {
            let both = graph.zip(op, &[a, b], &[b, a]);
            graph.or(both[0], both[1])
        }
    }
}

fn sign(graph: &mut Graph, a: Node) -> Node {
    let [zero, size] = [graph.constant(0.0), graph.abs(a)];
    let sign_bit = graph.with(Op::And, a, -0.0);
    let unit = graph.with(Op::Or, sign_bit, 1.0);
    let nonzero = graph.less(zero, size);
    graph.select(nonzero, unit, a)
}

fn sigmoid(graph: &mut Graph, a: Node) -> Node {
    let [one, minus] = [graph.constant(1.0), graph.neg(a)];
    let odds = elementary::exp(graph, minus);
    let total = graph.add(one, odds);
    graph.div(one, total)
}

/// A general choice is three machine instructions. With a zero or two known sides it takes fewer.
fn select(graph: &mut Graph, mask: Node, yes: Node, no: Node) -> Node {
    let is_zero = |node: Node| graph.literal(node).map(f64::to_bits) == Some(0);
    if is_zero(no) {
        graph.and(mask, yes)
    } else if is_zero(yes) {
        graph.apply(Op::AndNot, &[no, mask])
    } else if graph.value(yes).and(graph.value(no)).is_some() {
        let difference = graph.xor(yes, no);
        let flip = graph.and(mask, difference);
        graph.xor(flip, no)
    } else {
        graph.select(mask, yes, no)
    }
}

/// A tiny table is a chain of choices. Any other is read from memory, lane by lane.
fn lookup(graph: &mut Graph, index: Node, table: u32, column: u32) -> Node {
    let entries = graph.tables()[table as usize].clone();
    if entries.rows() > 2 || entries.columns > 16 {
        let row = graph.with(Op::Add, index, elementary::ROUNDER);
        return graph.gather(table, column, row);
    }
    let [first, last] = [0, entries.rows() - 1].map(|row| graph.parameter(entries.entry(row, column)));
    let half = graph.constant(0.5);
    let second_row = graph.less(half, index);
    graph.select(second_row, last, first)
}
