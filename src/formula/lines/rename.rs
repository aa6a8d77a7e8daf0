//! Another name for a variable, a param or a step in update lines.

use super::spelling::{name_of, timed};
use super::split::split;
use super::statement::tokens_of;
use crate::formula::canonical_name;
use crate::formula::names::with_names;

/// The lines with `to` wherever they have the name `from`, also as in `x_{k+1}`. Comments and all else stay as written.
pub fn renamed_in_lines(text: &str, from: &str, to: &str) -> String {
    let Ok((plain, pieces)) = split(text) else { return text.into() };
    let sides = pieces.iter().flat_map(|piece| match &piece.sign {
        Some((_, sign)) => vec![piece.span.start..sign.start, sign.end..piece.span.end],
        None => vec![piece.span.clone()],
    });
    let tokens: Vec<_> = sides.flat_map(|side| tokens_of(&plain, side).unwrap_or_default()).collect();
    let from = canonical_name(from);
    with_names(text, &tokens, &|token| {
        let name = name_of(token).filter(|name| *name == from || timed(name).0 == from)?;
        Some(match name[from.len()..].strip_prefix('_') {
            Some(index) if index.len() > 1 => format!("{to}_{{{index}}}"),
            _ => format!("{to}{}", &name[from.len()..]),
        })
    })
}
