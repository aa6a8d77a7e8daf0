//! Averaging over the continuous draws, by Gauss quadrature.
//!
//! Where the drift is a polynomial in a draw, the rule is exact. Elsewhere a fine rule is checked against
//! a coarser one.

use rustc_hash::FxHashMap;

use super::field::with_rounding;
use crate::graph::{Definition, Degree, Function, Graph, Node, Op, Tape};
use crate::noise::{Averager, Draw, Law};
use crate::policy::{MAX_POLYNOMIAL_DEGREE, QUADRATURE_ORDERS, QUADRATURE_TOLERANCE};
use crate::report::{Finding, Withheld, point};

/// What tells whether the quadrature can be trusted at a point.
#[derive(Clone, Debug)]
pub(super) struct QuadratureCheck {
    /// F̄ by the fine rule, by the coarse rule, and with the draws held at two values.
    tape: Tape,
}

impl QuadratureCheck {
    pub fn at(&self, z: &[f64]) -> Finding<()> {
        let (values, rounding) = with_rounding(&self.tape, z);
        let size = values.len() / 4;
        let disagrees = |row: usize| {
            let gap = |rule: usize| (values[rule * size + row] - values[row]).abs();
            gap(1) > QUADRATURE_TOLERANCE * (gap(2) + gap(3)) + rounding[row] + rounding[size + row]
        };
        if (0..size).any(disagrees) {
            return Err(Withheld::unreliable(format!(
                "The drift cannot be averaged reliably: at {} it bends so sharply in a normal draw that \
                 quadratures of two orders disagree. Noise with finitely many values is averaged exactly.",
                point(z)
            )));
        }
        Ok(())
    }
}

/// `drift` averaged over all `draws`, with a check if that is not exact.
pub(super) fn average(
    averager: &mut Averager,
    drift: &[Node],
    draws: &[Draw],
    state: &[Node],
) -> Finding<(Vec<Node>, Option<QuadratureCheck>)> {
    let inputs: &Vec<Node> = &draws.iter().map(|draw| draw.input).collect();
    if averager.graph.degree(drift, inputs) <= Degree::Affine {
        let centres: Vec<(Node, Node)> = draws
            .iter()
            .map(|draw| (draw.input, averager.graph.constant(draw.distribution.mean())))
            .collect();
        return Ok((averager.graph.substitute(drift, &centres), None));
    }
    // A root or a power is smooth if its argument stays positive, and is left to the check.
    let kinks = averager.graph.kinks(drift, inputs);
    if kinks.iter().any(|kink| !matches!(kink.op, Op::Sqrt | Op::Call(Function::Pow))) {
        return Err(Withheld::unreliable(
            "The drift cannot be averaged reliably: it has a kink or a jump in a normal draw, which \
             quadrature would miss. Noise with finitely many values is averaged exactly.",
        ));
    }

    if has_pole(averager.graph, drift, inputs) {
        return Err(Withheld::inapplicable(
            "The drift has no average: it divides by something that passes through zero as a normal draw varies.",
        ));
    }

    // Averaging one draw never raises the degree in another.
    let mut drift = drift.to_vec();
    let mut inexact = Vec::new();
    let mut meeting = vec![0; drift.len()];
    for &draw in draws {
        let degrees = degrees(averager.graph, &drift, draw.input);
        let degree = degrees.iter().copied().max().unwrap_or(0);
        if degree > MAX_POLYNOMIAL_DEGREE {
            inexact.push(draw);
            meeting
                .iter_mut()
                .zip(degrees)
                .for_each(|(count, d)| *count += usize::from(d > MAX_POLYNOMIAL_DEGREE));
        } else if degree > 0 {
            let law = rule(averager.graph, draw, degree / 2 + 1)?;
            drift = averager.average(&drift, draw.input, &law)?;
        }
    }
    let Some(crowd) = meeting.into_iter().max().filter(|&count| count > 0) else { return Ok((drift, None)) };

    let [fine, coarse] = QUADRATURE_ORDERS[crowd.min(QUADRATURE_ORDERS.len()) - 1];
    let one = averager.graph.constant(1.0);
    let mut versions = Vec::new();
    for variant in 0..4 {
        let mut version = drift.clone();
        for &draw in &inexact {
            let law = match variant {
                0 => rule(averager.graph, draw, fine)?,
                1 => rule(averager.graph, draw, coarse)?,
                held => vec![([1.3, -0.6][held - 2], one)],
            };
            version = averager.average(&version, draw.input, &law)?;
        }
        versions.extend(version);
    }
    let check = QuadratureCheck { tape: Tape::new(averager.graph, state, &versions) };
    versions.truncate(drift.len());
    Ok((versions, Some(check)))
}

/// Whether a divisor is a polynomial of odd degree in a draw, and so has a root. A symmetric rule would hide it.
fn has_pole(graph: &Graph, drift: &[Node], inputs: &[Node]) -> bool {
    let divisor = |node| match graph.definition(node) {
        Definition::Apply(Op::Div, [_, divisor, _]) => Some(divisor),
        _ => None,
    };
    let divisors: Vec<Node> = graph.reachable(drift).into_iter().filter_map(divisor).collect();
    let is_odd = |degree: usize| degree % 2 == 1 && degree <= MAX_POLYNOMIAL_DEGREE;
    inputs.iter().any(|&input| degrees(graph, &divisors, input).into_iter().any(is_odd))
}

fn rule(graph: &mut Graph, draw: Draw, count: usize) -> Finding<Law> {
    let pairs = draw.distribution.gauss_rule(count)?;
    Ok(pairs.into_iter().map(|(node, weight)| (node, graph.constant(weight))).collect())
}

/// The degree of each of `roots` as a polynomial in `input`: above [`MAX_POLYNOMIAL_DEGREE`] if it is none.
fn degrees(graph: &Graph, roots: &[Node], input: Node) -> Vec<usize> {
    let mut degrees: FxHashMap<Node, usize> = [(input, 1)].into_iter().collect();
    let degree = |degrees: &FxHashMap<Node, usize>, node: Node| degrees.get(&node).copied().unwrap_or(0);
    for node in graph.reachable(roots) {
        let Definition::Apply(op, operands) = graph.definition(node) else { continue };
        let [a, b, c] = operands.map(|operand| degree(&degrees, operand));
        let found = match op {
            _ if a + b + c == 0 => continue,
            Op::Add | Op::Sub | Op::Neg => a.max(b),
            Op::Mul => a + b,
            Op::Div if b == 0 => a,
            _ => usize::MAX,
        };
        degrees.insert(node, found.min(MAX_POLYNOMIAL_DEGREE + 1));
    }
    roots.iter().map(|&root| degree(&degrees, root)).collect()
}
