//! What to write in place of notation that papers and programs use, and lines do not.

use super::laws::Law;
use super::split::{Piece, Sign};
use crate::formula::FormulaError;

/// The `error` of a statement of `text`, in other words if such notation caused it.
pub(super) fn advised(error: FormulaError, text: &str, piece: &Piece) -> FormulaError {
    let Some((sign, between)) = &piece.sign else { return error };
    let (left, right) = (&text[piece.span.start..between.start], &text[between.end..piece.span.end]);
    let Some((before, rest)) = text.split_at_checked(error.span.start) else { return error };
    let is_raised = left.split(['[', '(']).next().is_some_and(|name| name.contains('^'));
    let message = if error.span.start < between.start && is_raised {
        "The left side takes no superscript. For the next value of x, write x_{k+1} = …, with x_k on the right.".into()
    } else if rest.starts_with('.') && (before.ends_with("random") || before.ends_with("rng")) {
        let laws = Law::names().join(", ");
        format!("A draw is a line of its own, such as w ~ normal(0, 1). The laws are {laws}.")
    } else if *sign == Sign::Draws && ["...", "…", "dots"].iter().any(|dots| right.contains(dots)) {
        "To draw one of 1 to n uniformly, write categorical(ones(n)/n).".into()
    } else if ["\\Pi_", "Π_", "proj_", "Proj_"].iter().any(|projection| rest.starts_with(projection)) {
        "To project onto a box, write clip(…, low, high). For a ball, set projection under [model].".into()
    } else {
        return error;
    };
    FormulaError::new(&error.span, message)
}
