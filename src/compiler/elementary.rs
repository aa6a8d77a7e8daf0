//! `exp`, `log`, `tanh`, `sin` and `cos` as short runs of primitives.
//!
//! Each splits its argument into a table's row and a small rest, and covers the rest with a few Taylor
//! terms. `exp`, `log` and `tanh` are within 4 ulp of `libm`, and `sin` and `cos` within 10⁻¹⁵. Rare
//! arguments, such as a huge angle, go to `libm` itself.

use std::f64::consts::TAU;

pub use super::standard::TURN_BITS;
use super::standard::{EXP_BITS, LOG_BITS, LOG_START, Standard, TANH_BITS, TANH_END};
use crate::graph::{Definition, Function, Graph, Node, Op};

/// Adding this to a number rounds it to a whole one, which then stands in the low bits of the sum.
pub const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;

/// The largest angle that the reduction to one turn is exact enough for.
const MAX_ANGLE: f64 = 1e5;

/// c₀ + c₁x + c₂x² + …, by Horner's rule.
fn polynomial(graph: &mut Graph, x: Node, coefficients: &[f64]) -> Node {
    coefficients.iter().rev().fold(graph.constant(0.0), |sum, &coefficient| {
        let product = graph.mul(sum, x);
        graph.with(Op::Add, product, coefficient)
    })
}

/// x + x³(c₀ + c₁x² + …).
fn odd_series(graph: &mut Graph, x: Node, coefficients: &[f64]) -> Node {
    let square = graph.mul(x, x);
    let rest = polynomial(graph, square, coefficients);
    let rest = graph.mul(x, rest);
    graph.mul_add(square, rest, x)
}

/// Splits x, once it is moved into `bounds`, exactly into n/2^`bits` + rest. Returns a word with the row
/// n + `first_row` in its low bits, and the rest.
fn split(graph: &mut Graph, x: Node, [low, high]: [f64; 2], bits: u8, first_row: f64) -> (Node, Node) {
    // A minus sign costs nothing if it is kept to the end.
    let (x, [low, high], negated) = match graph.definition(x) {
        Definition::Apply(Op::Neg, [opposite, ..]) => (opposite, [-high, -low], true),
        _ => (x, [low, high], false),
    };
    let x = graph.with(Op::Higher, x, low);
    let x = graph.with(Op::Lower, x, high);
    let x = if negated { graph.neg(x) } else { x };
    let rounder = graph.constant((ROUNDER + first_row) / f64::from(1 << bits));
    let row = graph.add(rounder, x);
    let rest = if negated {
        let back = graph.sub(rounder, row);
        graph.add(back, x)
    } else {
        let whole = graph.sub(row, rounder);
        graph.sub(x, whole)
    };
    (row, rest)
}

/// The row of `table` that the bits of `word` from `shift` up give.
fn gather<const COLUMNS: usize>(
    graph: &mut Graph,
    table: Standard,
    word: Node,
    shift: u8,
) -> [Node; COLUMNS] {
    let table = graph.add_table(COLUMNS, table.table().data);
    std::array::from_fn(|column| graph.apply(Op::Gather { table, column: column as u32, shift }, &[word]))
}

/// eˣ = eⁿ·eᶠ·eʳ, for a whole n and a fraction f. The table of eⁿ ends in 0 and infinity.
pub fn exp(graph: &mut Graph, x: Node) -> Node {
    const REACH: f64 = 0.5 / (1 << EXP_BITS) as f64;
    // Moving part of the r⁴ term into the r² term cuts the error of leaving it out by five sixths.
    const SECOND: f64 = 0.5 + 0.828 * REACH * REACH / 24.0;
    let (row, rest) = split(graph, x, [-750.0, 710.0], EXP_BITS, 0.0);
    let [coarse] = gather(graph, Standard::CoarseExp, row, EXP_BITS);
    let [fine] = gather(graph, Standard::FineExp, row, 0);
    let [square, tail] = [graph.mul(rest, rest), polynomial(graph, rest, &[SECOND, 1.0 / 6.0])];
    let growth = graph.mul_add(square, tail, rest);
    let grown = graph.mul_add(fine, growth, fine);
    graph.mul(coarse, grown)
}

/// x with its mantissa rounded to `bits` bits: as a word with junk below them, and as a number.
pub(super) fn rounded(graph: &mut Graph, x: Node, bits: u8) -> (Node, Node) {
    let word = graph.with_bits(Op::IntAdd, x, 1 << (51 - bits));
    (word, graph.with_bits(Op::And, word, u64::MAX << (52 - bits)))
}

/// log x = log c + 2 atanh((x − c)/(x + c)), with c the rounding of x to a few bits. It is NaN unless x is
/// between about 10⁻³⁰¹ and 10³⁰¹.
pub fn log_in_range(graph: &mut Graph, x: Node) -> Node {
    const DROPPED: u8 = 52 - LOG_BITS;
    const HALF: u64 = 1 << (DROPPED - 1);
    let shifted = graph.with_bits(Op::IntAdd, x, HALF + 1.0_f64.to_bits() - LOG_START);
    let [of_exponent] = gather(graph, Standard::ExponentLog, shifted, 52);
    let [of_mantissa] = gather(graph, Standard::MantissaLog, shifted, DROPPED);
    let of_centre = graph.add(of_exponent, of_mantissa);

    let (_, centre) = rounded(graph, x, LOG_BITS);
    let [gap, total] = [graph.sub(x, centre), graph.add(x, centre)];
    let twice = graph.add(gap, gap);
    let ratio = graph.div(twice, total);
    let rest = odd_series(graph, ratio, &[1.0 / 12.0]);
    graph.add(of_centre, rest)
}

/// The natural logarithm.
pub fn log(graph: &mut Graph, x: Node) -> Node {
    let value = log_in_range(graph, x);
    graph.apply(Op::LibmFallback(Function::Log), &[value, x, x])
}

/// tanh(a + r) = T + (1 − T²) r/(r coth r + Tr), with T = tanh a.
pub fn tanh(graph: &mut Graph, x: Node) -> Node {
    // `split` would lose the sign of a negated zero.
    if let Definition::Apply(Op::Neg, [opposite, ..]) = graph.definition(x) {
        let value = tanh(graph, opposite);
        return graph.neg(value);
    }
    let (row, rest) = split(graph, x, [-TANH_END, TANH_END], TANH_BITS, TANH_END * f64::from(1 << TANH_BITS));
    let [coarse, slope] = gather(graph, Standard::Tanh, row, 0);
    let square = graph.mul(rest, rest);
    let bend = polynomial(graph, square, &[0.0, 1.0 / 3.0, -1.0 / 45.0]);
    let small = graph.mul_add(coarse, rest, bend);
    let [top, bottom] = [graph.mul(slope, rest), graph.with(Op::Add, small, 1.0)];
    let change = graph.div(top, bottom);
    graph.add(coarse, change)
}

/// The sine and cosine of the share of a turn that [`TURN_BITS`] bits of `word` give, from bit `shift` up.
pub fn coarse_sine_and_cosine(graph: &mut Graph, word: Node, shift: u8) -> [Node; 2] {
    gather(graph, Standard::Waves, word, shift)
}

/// `Sin` or `Cos` of x. A row's angle is taken off in parts whose products are exact (Cody and Waite).
pub fn wave(graph: &mut Graph, function: Function, x: Node) -> Node {
    const ROWS: f64 = (1 << TURN_BITS) as f64;
    const TAU_PARTS: [f64; 3] =
        [6.283_185_243_606_567, 6.357_301_884_918_343e-8, 2.449_293_598_294_706_4e-16];
    let scaled = graph.with(Op::Mul, x, ROWS / TAU);
    let row = graph.with(Op::Add, scaled, ROUNDER);
    let n = graph.with(Op::Sub, row, ROUNDER);
    let rest = TAU_PARTS.iter().fold(x, |rest, &part| {
        let whole = graph.with(Op::Mul, n, part / ROWS);
        graph.sub(rest, whole)
    });
    let [sine, cosine] = coarse_sine_and_cosine(graph, row, 0);
    let rise = odd_series(graph, rest, &[-1.0 / 6.0, 1.0 / 120.0]);
    let square = graph.mul(rest, rest);
    let fall = polynomial(graph, square, &[0.0, -0.5, 1.0 / 24.0]);
    let (coarse, turn) = if function == Function::Sin {
        (sine, graph.mul(cosine, rise))
    } else {
        let back = graph.mul(sine, rise);
        (cosine, graph.neg(back))
    };
    let change = graph.mul_add(coarse, fall, turn);
    let value = graph.add(coarse, change);

    let [limit, size] = [graph.constant(MAX_ANGLE), graph.abs(x)];
    let outside = graph.less(limit, size);
    let marked = graph.or(value, outside);
    graph.apply(Op::LibmFallback(function), &[marked, x, x])
}
