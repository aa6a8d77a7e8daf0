//! What is wrong with a formula, and where.

use std::fmt;
use std::ops::Range;

/// A range of bytes in the text as it was given.
pub type Span = Range<usize>;

/// Why a formula, a matrix or a number was refused.
#[derive(Clone, Debug, PartialEq)]
pub struct FormulaError {
    /// The part of the text at fault.
    pub span: Span,
    /// The cause and the way out, as whole sentences.
    pub message: String,
    /// The name that is not defined, if that is the fault.
    pub unknown: Option<String>,
    /// Texts that could replace the span, one for each thing that it may mean.
    pub rewrites: Vec<String>,
}

impl FormulaError {
    /// An error with nothing to offer but its message.
    pub fn new(span: &Span, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into(), unknown: None, rewrites: Vec::new() }
    }

    /// Refuses `written`, the text at `span`, which has two readings.
    pub(super) fn ambiguous(span: &Span, written: &str, readings: [String; 2]) -> Self {
        let (first, second) = (excerpt(&readings[0]), excerpt(&readings[1]));
        let message = format!("{} is ambiguous. Write {first} or {second}.", excerpt(written));
        Self::new(span, message).offering(readings.into())
    }

    pub(super) fn offering(self, rewrites: Vec<String>) -> Self {
        Self { rewrites, ..self }
    }
}

impl fmt::Display for FormulaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for FormulaError {}

/// The start of `text`, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.into(),
    }
}

/// Row number `row`, from 0, has another length than the first.
pub(super) fn ragged(span: &Span, row: usize, length: usize, first: usize) -> FormulaError {
    let entries = if length == 1 { "entry" } else { "entries" };
    let message = format!(
        "Row {} has {length} {entries}, but row 1 has {first}. All rows need the same length.",
        row + 1
    );
    FormulaError::new(span, message)
}
