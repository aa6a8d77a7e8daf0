//! `exp`, `log`, `tanh`, `pow`, `sin` and `cos` as short runs of primitives.
//!
//! Each splits its argument into a table's row and a small rest, and covers the rest with a few Taylor
//! terms. `exp`, `log` and `tanh` are within 4 ulp of `libm`, `sin` and `cos` within 10⁻¹⁵, and `pow` within
//! 3·10⁻¹³ of its value. Rare arguments, such as a negative base or a huge angle, go to `libm` itself.

use std::f64::consts::{LN_2, TAU};
use std::rc::Rc;

use crate::graph::{Function, Graph, Node, Op};

/// Adding this to a number rounds it to a whole one, which then stands in the low bits of the sum.
pub const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;

const EXP_BITS: u8 = 11;
const LOG_BITS: u8 = 8;
const TANH_ROWS_PER_UNIT: f64 = 64.0;
/// From here on, tanh rounds to 1.
const TANH_END: f64 = 20.0;
/// A whole turn has 2 to this power rows in the table of sines.
pub const TURN_BITS: u8 = 9;
/// The largest angle that the reduction to one turn is exact enough for.
const MAX_ANGLE: f64 = 1e5;
/// The bits of the number near √½ at which log's mantissas start, so that no log is a small difference.
const LOG_START: u64 = 0x3fe6_a000_0000_0000;

thread_local! {
    /// 2^(j/N), less j in the place where [`exp`] adds it back along with the exponent.
    static POWERS: Rc<[f64]> = tabulate(1 << EXP_BITS, &|j| {
        let power = libm::exp2(j as f64 / f64::from(1 << EXP_BITS));
        f64::from_bits(power.to_bits() - (j << (52 - EXP_BITS)))
    });
    static LOGS: Rc<[f64]> = tabulate(1 << LOG_BITS, &|j| libm::log(f64::from_bits(LOG_START + (j << (52 - LOG_BITS)))));
    static TANHS: Rc<[f64]> = tabulate((TANH_END * TANH_ROWS_PER_UNIT) as u64 + 1, &|j| libm::tanh(j as f64 / TANH_ROWS_PER_UNIT));
    /// A sine and a cosine in each row. Folding to a quarter turn makes the zeros exact.
    static WAVES: Rc<[f64]> = tabulate(2 << TURN_BITS, &|entry| {
        let quarter = 1 << (TURN_BITS - 2);
        let j = entry / 2 + entry % 2 * quarter;
        let within = j % (2 * quarter);
        let size = libm::sin(within.min(2 * quarter - within) as f64 * TAU / f64::from(1 << TURN_BITS));
        if j / (2 * quarter) % 2 == 1 { -size } else { size }
    });
}

fn tabulate(count: u64, entry: &dyn Fn(u64) -> f64) -> Rc<[f64]> {
    (0..count).map(entry).collect()
}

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
    let [cube, rest] = [graph.mul(square, x), polynomial(graph, square, coefficients)];
    graph.mul_add(cube, rest, x)
}

/// Splits x into n·step + rest, with the step given in parts whose products with n are exact (Cody and
/// Waite). Returns a word with n in its low bits, and the rest.
fn split(graph: &mut Graph, x: Node, step: &[f64]) -> (Node, Node) {
    let scaled = graph.with(Op::Mul, x, 1.0 / step.iter().sum::<f64>());
    let row = graph.with(Op::Add, scaled, ROUNDER);
    let n = graph.with(Op::Sub, row, ROUNDER);
    let rest = step.iter().fold(x, |rest, &part| {
        let whole = graph.with(Op::Mul, n, part);
        graph.sub(rest, whole)
    });
    (row, rest)
}

fn gather<const COLUMNS: usize>(graph: &mut Graph, data: Rc<[f64]>, row: Node) -> [Node; COLUMNS] {
    let table = graph.add_table(COLUMNS, data);
    std::array::from_fn(|column| graph.apply(Op::Gather { table, column: column as u32 }, &[row]))
}

/// `value` where `a` lies within the bounds, and `libm`'s answer elsewhere.
fn rescued(graph: &mut Graph, function: Function, [value, a, b]: [Node; 3], bounds: [f64; 2]) -> Node {
    let [low, high] = bounds.map(|bound| graph.constant(bound));
    let [below, above] = [graph.less(a, low), graph.less(high, a)];
    let outside = graph.or(below, above);
    let marked = graph.or(value, outside);
    graph.apply(Op::Rescue(function), &[marked, a, b])
}

/// eˣ = s·s·eʳ. The root s = 2^(n/N) never overflows, so infinity and the subnormals need no care.
pub fn exp(graph: &mut Graph, x: Node) -> Node {
    const SCALE: f64 = 2.0 / (1 << EXP_BITS) as f64;
    const LN_2_PARTS: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    // Moving part of the r⁴ term into the r² term cuts the error of leaving it out by five sixths.
    const SECOND: f64 = 0.5 + 0.828 * (LN_2 * SCALE / 2.0) * (LN_2 * SCALE / 2.0) / 24.0;
    let x = graph.with(Op::Higher, x, -750.0);
    let x = graph.with(Op::Lower, x, 710.0);
    let (row, rest) = split(graph, x, &LN_2_PARTS.map(|part| part * SCALE));
    let [mantissa] = gather(graph, POWERS.with(Rc::clone), row);
    let exponent = graph.apply(Op::ShiftLeft(52 - EXP_BITS), &[row]);
    let root = graph.apply(Op::IntAdd, &[mantissa, exponent]);
    let [square, tail] = [graph.mul(rest, rest), polynomial(graph, rest, &[SECOND, 1.0 / 6.0])];
    let growth = graph.mul_add(square, tail, rest);
    let grown = graph.mul_add(root, growth, root);
    graph.mul(root, grown)
}

/// The range of [`log_in_range`].
const LOG_RANGE: [f64; 2] = [1e-300, 1e300];

/// log x = log c + 2 atanh((x − c)/(x + c)), with c the rounding of x to a few bits. It needs 10⁻³⁰⁰ ≤ x ≤ 10³⁰⁰.
pub fn log_in_range(graph: &mut Graph, x: Node) -> Node {
    const DROPPED: u8 = 52 - LOG_BITS;
    let nudged = graph.with_bits(Op::IntAdd, x, 1 << (DROPPED - 1));
    let centre = graph.with_bits(Op::And, nudged, u64::MAX << DROPPED);
    let shifted = graph.with_bits(Op::IntAdd, centre, 1.0_f64.to_bits() - LOG_START);
    let row = graph.apply(Op::ShiftRight(DROPPED), &[shifted]);
    let [of_mantissa] = gather(graph, LOGS.with(Rc::clone), row);
    let biased = graph.apply(Op::ShiftRight(52), &[shifted]);
    let biased = graph.with(Op::Or, biased, ROUNDER);
    let exponent = graph.with(Op::Sub, biased, ROUNDER + 1023.0);
    let ln_2 = graph.constant(LN_2);
    let of_centre = graph.mul_add(exponent, ln_2, of_mantissa);

    let [gap, total] = [graph.sub(x, centre), graph.add(x, centre)];
    let twice = graph.add(gap, gap);
    let ratio = graph.div(twice, total);
    let rest = odd_series(graph, ratio, &[1.0 / 12.0, 1.0 / 80.0]);
    graph.add(of_centre, rest)
}

/// The natural logarithm.
pub fn log(graph: &mut Graph, x: Node) -> Node {
    let value = log_in_range(graph, x);
    rescued(graph, Function::Log, [value, x, x], LOG_RANGE)
}

/// aᵇ = exp(b log a).
pub fn pow(graph: &mut Graph, base: Node, exponent: Node) -> Node {
    let log = if graph.value(base).is_some() { graph.log(base) } else { log_in_range(graph, base) };
    let product = graph.mul(exponent, log);
    let value = exp(graph, product);
    rescued(graph, Function::Pow, [value, base, exponent], LOG_RANGE)
}

/// tanh(a + r) = T + t(1 − T²)/(1 + Tt), with T = tanh a and t = tanh r.
pub fn tanh(graph: &mut Graph, x: Node) -> Node {
    let size = graph.abs(x);
    let size = graph.with(Op::Lower, size, TANH_END);
    let (row, rest) = split(graph, size, &[1.0 / TANH_ROWS_PER_UNIT]);
    let [coarse] = gather(graph, TANHS.with(Rc::clone), row);
    let fine = odd_series(graph, rest, &[-1.0 / 3.0, 2.0 / 15.0, -17.0 / 315.0]);
    let [one, square] = [graph.constant(1.0), graph.mul(coarse, coarse)];
    let slope = graph.sub(one, square);
    let [top, bottom] = [graph.mul(fine, slope), graph.mul_add(coarse, fine, one)];
    let change = graph.div(top, bottom);
    let [value, sign] = [graph.add(coarse, change), graph.with(Op::And, x, -0.0)];
    graph.or(value, sign)
}

/// The sine and cosine of a row's angle (see [`TURN_BITS`]) plus `rest`, which is at most half a row.
pub fn sine_and_cosine(graph: &mut Graph, row: Node, rest: Node) -> [Node; 2] {
    let [sine, cosine] = gather(graph, WAVES.with(Rc::clone), row);
    let rise = odd_series(graph, rest, &[-1.0 / 6.0, 1.0 / 120.0]);
    let square = graph.mul(rest, rest);
    let fall = polynomial(graph, square, &[0.0, -0.5, 1.0 / 24.0]);
    let back = graph.mul(sine, rise);
    [(sine, graph.mul(cosine, rise)), (cosine, graph.neg(back))].map(|(coarse, turn)| {
        let change = graph.mul_add(coarse, fall, turn);
        graph.add(coarse, change)
    })
}

/// `Sin` or `Cos` of x.
pub fn wave(graph: &mut Graph, function: Function, x: Node) -> Node {
    const TAU_PARTS: [f64; 3] =
        [6.283_185_243_606_567, 6.357_301_884_918_343e-8, 2.449_293_598_294_706_4e-16];
    let (row, rest) = split(graph, x, &TAU_PARTS.map(|part| part / f64::from(1 << TURN_BITS)));
    let value = sine_and_cosine(graph, row, rest)[usize::from(function == Function::Cos)];
    rescued(graph, function, [value, x, x], [-MAX_ANGLE, MAX_ANGLE])
}
