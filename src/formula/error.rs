//! What is wrong with a formula, and where.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};

/// A range of bytes in the text as it was given.
pub type Span = Range<usize>;

/// Why a formula, a matrix or a number was refused. It is boxed, so that each `?` passes on a pointer only.
#[derive(Clone, Debug, PartialEq)]
pub struct FormulaError(Box<FormulaErrorDetails>);

/// The fields of a [`FormulaError`].
#[derive(Clone, Debug, PartialEq)]
pub struct FormulaErrorDetails {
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
    #[inline(never)]
    pub fn new(span: &Span, message: impl Into<String>) -> Self {
        let (span, message) = (span.clone(), message.into());
        Self(Box::new(FormulaErrorDetails { span, message, unknown: None, rewrites: Vec::new() }))
    }

    /// Refuses `written`, the text at `span`, which has two readings.
    pub(super) fn ambiguous(span: &Span, written: &str, readings: [String; 2]) -> Self {
        let (first, second) = (excerpt(&readings[0]), excerpt(&readings[1]));
        let message = format!("{} is ambiguous. Write {first} or {second}.", excerpt(written));
        Self::new(span, message).offering(readings.into())
    }

    pub(super) fn offering(mut self, rewrites: Vec<String>) -> Self {
        self.rewrites = rewrites;
        self
    }

    /// The same error at another place.
    pub(super) fn moved_to(mut self, span: Span) -> Self {
        self.span = span;
        self
    }

    /// The same error, whose cause is that `name` is not defined.
    pub fn with_unknown(mut self, name: &str) -> Self {
        self.unknown = Some(name.into());
        self
    }
}

impl Deref for FormulaError {
    type Target = FormulaErrorDetails;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for FormulaError {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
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
