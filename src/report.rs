//! What every layer uses to tell its results: a withheld result's reason, and numbers in prose.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Why a result is not given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Withheld {
    /// The kind of reason, for a program to act on.
    pub kind: Reason,
    /// The reason for a reader, as one or more whole sentences. Its wording may change.
    pub sentence: String,
}

/// The kinds of reason for withholding a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    /// The model or its steps do not meet the result's conditions.
    Inapplicable,
    /// The result needs an isolated equilibrium, and none is known.
    NoEquilibrium,
    /// The result may exist, but cannot be computed or checked reliably.
    Unreliable,
    /// The result would cost more than a stated limit.
    TooCostly,
    /// Some paths diverged.
    Diverged,
    /// The result has not been computed, or not yet.
    Pending,
    /// The scenario asks for something that it does not define.
    BadInput,
}

/// A result, or the reason that there is none. A withheld result is a fact about the model, and no fault in the input.
pub type Finding<T> = Result<T, Withheld>;

macro_rules! constructors {
    ($($name:ident => $kind:ident),+) => {
        impl Withheld {
            $(pub(crate) fn $name(sentence: impl Into<String>) -> Self {
                Self { kind: Reason::$kind, sentence: sentence.into() }
            })+
        }
    };
}

constructors! {
    inapplicable => Inapplicable,
    no_equilibrium => NoEquilibrium,
    unreliable => Unreliable,
    too_costly => TooCostly,
    diverged => Diverged,
    pending => Pending,
    bad_input => BadInput
}

impl Withheld {
    /// The same reason, after a sentence that says what is missing.
    pub(crate) fn after(&self, opening: &str) -> Self {
        Self { kind: self.kind, sentence: format!("{opening} {self}") }
    }
}

impl fmt::Display for Withheld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}

impl std::error::Error for Withheld {}

/// Something that a reader must be told.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    /// What it is about. Remarks with one topic differ only in their details.
    pub topic: &'static str,
    /// Whole sentences.
    pub text: String,
}

impl Remark {
    pub(crate) fn new(topic: &'static str, text: impl Into<String>) -> Self {
        Self { topic, text: text.into() }
    }
}

/// `value` to at most `digits` significant digits, as a reader would write it: `0.9`, `−120`, `1.5e−7`.
pub(crate) fn rounded(value: f64, digits: usize) -> String {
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
pub(crate) fn number(value: f64) -> String {
    rounded(value, 4)
}

/// A point for a message: a lone coordinate, or the first few in brackets.
pub(crate) fn point(coordinates: &[f64]) -> String {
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
