//! What every layer uses to tell its results: a withheld result's reason, and numbers in prose.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a result is not given: it does not apply, cannot be trusted, or would cost too much.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Withheld(pub String);

/// A result, or the reason that there is none.
pub type Finding<T> = Result<T, Withheld>;

impl Withheld {
    /// A reason, as one or more whole sentences.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

impl fmt::Display for Withheld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Withheld {}

/// `value` to at most `digits` significant digits, as a reader would write it: `0.9`, `−120`, `1.5e−7`.
pub fn rounded(value: f64, digits: usize) -> String {
    if value.is_nan() {
        return "undefined".into();
    }
    let scientific = format!("{:.*e}", digits.max(1) - 1, value + 0.0);
    let near: f64 = scientific.parse().unwrap_or(value);
    let plain = near == 0.0 || (1e-4..1e7).contains(&near.abs());
    let text = if plain { format!("{near}") } else { format!("{near:e}") };
    text.replace('-', "−").replace("inf", "∞")
}

/// `value` to four significant digits, for a message.
pub fn number(value: f64) -> String {
    rounded(value, 4)
}

/// A point for a message: a lone coordinate, or the first few in brackets.
pub fn point(coordinates: &[f64]) -> String {
    let shown: Vec<String> = coordinates.iter().take(4).map(|&value| number(value)).collect();
    match coordinates.len() {
        1 => shown.concat(),
        0..=4 => format!("({})", shown.join(", ")),
        _ => format!("({}, …)", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        let written = [0.899_999_999_9, -120.0, 1.5e-7, -0.0, 123_456.0, 2e12, f64::NEG_INFINITY].map(number);
        assert_eq!(written, ["0.9", "−120", "1.5e−7", "0", "123500", "2e12", "−∞"]);
        assert_eq!(point(&[1.0, 2.0, 3.0, 4.0, 5.0]), "(1, 2, 3, 4, …)");
    }
}
