//! What is wrong with a scenario, where, and how it might be mended.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};

use serde::Serialize;

use super::{Formula, Layout, Lines, Value};
use crate::formula::{Expr, FormulaError, Time, excerpt, timed};

/// Why a scenario is refused. It dereferences to its fields, which are boxed so that each `?` passes on a pointer only.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Problem(Box<ProblemDetails>);

/// The fields of a [`Problem`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ProblemDetails {
    /// The place for a reader, such as `noise 1, transition`. Empty for the document as a whole.
    pub place: String,
    /// The place as a dotted path, such as `noise.1.transition`.
    pub path: String,
    /// The bytes at fault within the formula or matrix text at `path`.
    pub span: Option<Range<u32>>,
    /// The line of the document, from 1.
    pub line: Option<u32>,
    /// The character of that line, from 1.
    pub column: Option<u32>,
    /// The cause and the way out, as whole sentences.
    pub message: String,
    /// Changes that would each mend it.
    pub fixes: Vec<Fix>,
}

/// A change to offer the user.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Fix {
    /// What a button would say.
    pub label: String,
    /// The dotted path to set. If it is empty, the value is the whole new text.
    pub path: String,
    /// Its new value.
    pub value: Value,
}

impl Problem {
    /// A problem at a dotted path.
    #[inline(never)]
    pub fn at(path: &str, message: impl Into<String>) -> Self {
        Self(Box::new(ProblemDetails {
            place: place(path),
            path: path.into(),
            span: None,
            line: None,
            column: None,
            message: message.into(),
            fixes: Vec::new(),
        }))
    }

    /// The same problem in other words, which `reword` makes of the present ones.
    pub(crate) fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.message = reword(&self.message);
        self
    }

    /// The problem as a sentence, without its line in the document.
    pub(super) fn without_line(mut self) -> String {
        self.line = None;
        self.to_string()
    }

    /// A fault in `text`, the formula or matrix at `path`. Each way to rewrite it is offered.
    pub(crate) fn in_text(path: &str, text: &str, error: FormulaError) -> Self {
        let Range { start, end } = error.span;
        let fix = |rewrite: &String| {
            let value = Value::Text([text.get(..start)?, rewrite, text.get(end..)?].concat());
            Some(Fix { label: format!("Write {}", excerpt(rewrite)), path: path.into(), value })
        };
        let mut problem = Self::at(path, error.message.as_str());
        problem.span = Some(start as u32..end as u32);
        problem.fixes = error.rewrites.iter().filter_map(fix).collect();
        problem
    }

    /// A fault found on evaluating `formula`. A name that is not known is offered as a slider.
    pub(crate) fn in_formula(formula: &Formula, error: FormulaError) -> Self {
        let unknown = error.unknown.clone();
        let problem = Self::in_text(&formula.path, &formula.text, error);
        let Some(name) = unknown.filter(|name| timed(name).1 < Time::Next) else { return problem };
        let slider = [("value", 1.0), ("min", 0.0), ("max", 2.0)];
        let value = Value::Table(slider.map(|(key, number)| (key.into(), number.into())).into());
        problem.with_fix(format!("Make {name} a slider"), format!("params.{name}"), value)
    }

    /// The same problem, without the offer of a slider under a name that the variables take.
    pub(super) fn keeping_free(mut self, layout: &Layout) -> Self {
        self.fixes.retain(|fix| !fix.path.strip_prefix("params.").is_some_and(|name| layout.reserves(name)));
        self
    }

    pub(crate) fn with_fix(mut self, label: impl Into<String>, path: String, value: Value) -> Self {
        self.fixes.push(Fix { label: label.into(), path, value });
        self
    }

    /// Sets the line and column from a byte offset into the document.
    pub(super) fn at_offset(mut self, text: &str, offset: usize) -> Self {
        let before = text.get(..offset).unwrap_or(text);
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        let line = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
        self.line = Some(line as u32);
        self.column = Some(last_line.chars().count() as u32 + 1);
        self
    }
}

impl Lines {
    /// The problem of an error at some place in the text.
    pub(crate) fn problem(&self, error: FormulaError) -> Problem {
        Problem::in_formula(
            &Formula { text: self.text.clone(), expr: Expr::number(0.0), path: self.path.clone() },
            error,
        )
    }
}

/// `noise.1.transition.2.1` as `noise 1, transition, entry (2, 1)`.
fn place(path: &str) -> String {
    let is_index = |part: &&str| part.parse::<usize>().is_ok();
    let parts: Vec<&str> = path.split('.').collect();
    let mut place = String::new();
    for (at, run) in parts.chunk_by(|a, b| is_index(a) && is_index(b)).enumerate() {
        let joined = run.join(", ");
        place += &match (at, is_index(&run[0]), run.len()) {
            (0, ..) => joined,
            (_, false, _) => format!(", {}", excerpt(&joined)),
            (1, true, _) => format!(" {joined}"),
            (_, true, 1) => format!(", entry {joined}"),
            _ => format!(", entry ({joined})"),
        };
    }
    place
}

/// The sentence that follows "… is not known": the nearest known name, or all of them.
pub(super) fn suggestion(name: &str, known: &[&str]) -> String {
    match crate::formula::nearest(name, known) {
        Some(nearest) => format!("Did you mean “{nearest}”?"),
        None => format!("Choose from: {}.", known.join(", ")),
    }
}

impl Deref for Problem {
    type Target = ProblemDetails;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Problem {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.place.as_str(), self.line.zip(self.column)) {
            ("", None) => {}
            ("", Some((line, column))) => write!(f, "line {line}, character {column}: ")?,
            (place, None) => write!(f, "{place}: ")?,
            (place, Some((line, column))) if self.path == "model.update" => {
                write!(f, "{place} (line {line}, column {column}): ")?
            }
            (place, Some((line, _))) => write!(f, "{place} (line {line}): ")?,
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}
