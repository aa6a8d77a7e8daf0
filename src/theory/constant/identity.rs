//! Whether a row of probabilities adds up to 1 by algebra. Intervals alone never show an identity.
//!
//! The sum is multiplied out into a ratio of polynomials, in which anything but arithmetic is a variable of its own.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::graph::{Definition, Graph, Node, Op};
use crate::linalg::beyond_rounding;
use crate::policy::MAX_IDENTITY_TERMS;

/// The coefficient of each product of variables.
type Polynomial = BTreeMap<Vec<Node>, f64>;

/// Whether `root` is 1 wherever it is defined, but for the rounding of its coefficients.
pub(super) fn is_one(graph: &Graph, root: Node) -> bool {
    let mut ratios: FxHashMap<Node, [Polynomial; 2]> = FxHashMap::default();
    for node in graph.reachable(&[root]) {
        let own = || [Polynomial::from([(vec![node], 1.0)]), number(1.0)];
        let ratio = match graph.definition(node) {
            Definition::Constant(value) | Definition::Parameter(value) => Some([number(value), number(1.0)]),
            Definition::Apply(Op::Sigmoid, [a, ..]) => mirror(graph, &ratios, a),
            Definition::Apply(op, [a, b, _]) => combine(op, &ratios[&a], &ratios[&b]),
            Definition::Input => None,
        };
        ratios.insert(node, ratio.unwrap_or_else(own));
    }
    let [top, bottom] = &ratios[&root];
    sum(top, bottom, -1.0).is_empty()
}

/// sigmoid(`argument`) as 1 − sigmoid(−`argument`), if that has been met.
fn mirror(
    graph: &Graph,
    ratios: &FxHashMap<Node, [Polynomial; 2]>,
    argument: Node,
) -> Option<[Polynomial; 2]> {
    ratios.iter().find_map(|(&node, ratio)| {
        let Definition::Apply(Op::Sigmoid, [other, ..]) = graph.definition(node) else { return None };
        let opposite = combine(Op::Add, &ratios[&argument], &ratios[&other])?[0].is_empty();
        opposite.then(|| [sum(&ratio[1], &ratio[0], -1.0), ratio[1].clone()])
    })
}

/// `op` on a/b and c/d, if it is arithmetic and the result is small.
fn combine(op: Op, [a, b]: &[Polynomial; 2], [c, d]: &[Polynomial; 2]) -> Option<[Polynomial; 2]> {
    let sign = if op == Op::Add { 1.0 } else { -1.0 };
    Some(match op {
        Op::Add | Op::Sub if b == d => [sum(a, c, sign), b.clone()],
        Op::Add | Op::Sub => [sum(&product(a, d)?, &product(c, b)?, sign), product(b, d)?],
        Op::Neg => [sum(&number(0.0), a, -1.0), b.clone()],
        Op::Mul => [product(a, c)?, product(b, d)?],
        Op::Div => [product(a, d)?, product(b, c)?],
        _ => return None,
    })
    .filter(|[top, _]| top.len() <= MAX_IDENTITY_TERMS)
}

fn number(value: f64) -> Polynomial {
    if value == 0.0 { Polynomial::new() } else { [(Vec::new(), value)].into() }
}

/// a + `sign` · b.
fn sum(a: &Polynomial, b: &Polynomial, sign: f64) -> Polynomial {
    let mut sum = a.clone();
    for (variables, coefficient) in b {
        let entry = sum.entry(variables.clone()).or_default();
        *entry = beyond_rounding(*entry, -sign * coefficient);
    }
    sum.retain(|_, coefficient| *coefficient != 0.0);
    sum
}

fn product(a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
    let letters = |of: &Polynomial| of.keys().map(|variables| variables.len().max(1)).sum::<usize>();
    if letters(a) * letters(b) > MAX_IDENTITY_TERMS {
        return None;
    }
    let mut product = Polynomial::new();
    for ((first, left), (second, right)) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
        let mut variables = [&first[..], second].concat();
        variables.sort_unstable();
        *product.entry(variables).or_default() += left * right;
    }
    Some(product)
}
