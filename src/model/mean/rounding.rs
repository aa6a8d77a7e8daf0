//! A running bound on the rounding error of a tape's outputs.

use crate::graph::{Op, Tape};

/// The relative error allowed to each input and each operation.
const ROUNDING: f64 = 2.0 * f64::EPSILON;

/// A value, and how far rounding could have moved it.
type Rounded = (f64, f64);

/// A tape's outputs at `z`, and a bound on the rounding error of each.
pub(super) fn with_rounding(tape: &Tape, z: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let mut registers = vec![(0.0, 0.0); tape.registers];
    let (inputs, known) = registers.split_at_mut(tape.inputs);
    for (registers, values) in [(inputs, z), (known, &tape.known)] {
        registers.iter_mut().zip(values).for_each(|(register, &value)| *register = (value, own_error(value)));
    }
    for instruction in &tape.instructions {
        let [a, b, c] = instruction.operands;
        let operands = [registers[a as usize], registers[b as usize], registers[c as usize]];
        registers[instruction.result as usize] = match instruction.op {
            Op::Add => propagated(|a, b, _| a + b, 2, operands),
            Op::Sub => propagated(|a, b, _| a - b, 2, operands),
            Op::Mul => propagated(|a, b, _| a * b, 2, operands),
            op => {
                // An index is a whole number, which has no rounding.
                let rounded = if matches!(op, Op::Lookup { .. }) { 0 } else { op.arity() };
                propagated(|a, b, c| tape.apply(op, a, b, c), rounded, operands)
            }
        };
    }
    tape.outputs.iter().map(|&output| registers[output as usize]).unzip()
}

/// The result of `apply`. Its error is its own, plus what the errors of the first `rounded` operands can do to it.
#[inline(always)]
fn propagated(apply: impl Fn(f64, f64, f64) -> f64, rounded: usize, operands: [Rounded; 3]) -> Rounded {
    let [(a, a_error), (b, b_error), (c, c_error)] = operands;
    let value = apply(a, b, c);
    let mut error = own_error(value);
    if rounded > 0 {
        error += farther(value, apply(a + a_error, b, c), apply(a - a_error, b, c));
    }
    if rounded > 1 {
        error += farther(value, apply(a, b + b_error, c), apply(a, b - b_error, c));
    }
    if rounded > 2 {
        error += farther(value, apply(a, b, c + c_error), apply(a, b, c - c_error));
    }
    (value, error)
}

#[inline(always)]
fn own_error(value: f64) -> f64 {
    size(ROUNDING * value)
}

/// The greater distance from `value` of two others. Sizes are ordered as their bits are, which compare without a branch.
#[inline(always)]
fn farther(value: f64, first: f64, second: f64) -> f64 {
    f64::from_bits(size(first - value).to_bits().max(size(second - value).to_bits()))
}

/// |`value`|, or 0 if it is undefined.
#[inline(always)]
fn size(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.abs() }
}
