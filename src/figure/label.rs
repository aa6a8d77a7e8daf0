//! Labels: words with notation between dollar signs, and numbers written for them.

pub use crate::notation::{Level, Run, plain, runs};
pub(super) use crate::notation::{append, is_accent, printable};
use crate::report::rounded;

/// A number for a label, to `digits` significant digits, with a true power of ten where it has one.
pub fn numeral(value: f64, digits: usize) -> String {
    let text = rounded(value, digits);
    match text.split_once('e').filter(|_| value.is_finite()) {
        Some((mantissa, exponent)) => power_of_ten(mantissa, exponent),
        None => text,
    }
}

/// The label for `mantissa` × 10^`exponent`.
pub(super) fn power_of_ten(mantissa: &str, exponent: &str) -> String {
    match mantissa {
        "1" => format!("$10^{{{exponent}}}$"),
        "-1" | "−1" => format!("$−10^{{{exponent}}}$"),
        _ => format!("${mantissa}×10^{{{exponent}}}$"),
    }
}
