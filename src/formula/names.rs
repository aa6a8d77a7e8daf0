//! The spelling of names.

use super::glyphs::among;
use super::tokens::{Lexeme, NEXT, Token, tokens};
use super::unicode::greek_letter;
use super::{Function, excerpt};

fn single_name(text: &str) -> Option<String> {
    match tokens(text).ok()?.as_slice() {
        [Token { lexeme: Lexeme::Name(name), .. }, _] if !name.contains(NEXT) => Some(name.clone()),
        _ => None,
    }
}

/// The spelling under which formulas know a name: `α` is `alpha`, and `b_1` and `b₁` are `b1`.
/// Text that is not a name is returned as it is.
pub fn canonical_name(text: &str) -> String {
    single_name(text).unwrap_or_else(|| text.into())
}

/// The canonical spelling of a name that is being defined, or why no formula could use it.
pub fn check_name(text: &str) -> Result<String, String> {
    match single_name(text) {
        Some(name) if Function::named(&name).is_some_and(Function::may_go_bare) => {
            Err(format!("{name} is a function. Choose another name."))
        }
        Some(name) => Ok(name),
        None => Err(format!(
            "\"{}\" cannot be a name. A name is a word or one Greek letter, which digits or a subscript may \
             follow, as in rate, b2 or σ_max.",
            excerpt(text)
        )),
    }
}

/// The step that a name's ending points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Time {
    /// `x`.
    Plain,
    /// `x_k`, `x_n` or `x_t`.
    Present,
    /// `x_{k+1}`.
    Next,
    /// `x'`.
    Primed,
}

/// A name without its ending, and what that ending means.
pub fn timed(name: &str) -> (&str, Time) {
    if let Some(base) = name.strip_suffix('\'') {
        return (base, Time::Primed);
    }
    match name.rsplit_once('_').filter(|(_, index)| among(index.trim_end_matches(NEXT), "k n t")) {
        Some((base, index)) => (base, if index.ends_with(NEXT) { Time::Next } else { Time::Present }),
        None => (name, Time::Plain),
    }
}

/// A mark on a letter, which its name spells out: `theta_bar` is θ̄.
#[derive(Clone, Copy, PartialEq)]
pub enum Ornament {
    /// `_bar`.
    Bar,
    /// `_hat`.
    Hat,
    /// `_tilde`.
    Tilde,
    /// `_star`.
    Star,
}

/// A name without the word for its ornament, and that ornament. Only a single letter takes one.
pub fn ornamented(name: &str) -> (String, Option<Ornament>) {
    use Ornament::{Bar, Hat, Star, Tilde};
    let letter = name.split(|next: char| !next.is_ascii_alphabetic()).next().unwrap_or_default();
    for (word, ornament) in [("_bar", Bar), ("_hat", Hat), ("_tilde", Tilde), ("_star", Star)] {
        if let Some((before, after)) = name.split_once(word)
            && (letter.len() == 1 || greek_letter(letter).is_some())
            && before[letter.len()..].bytes().all(|byte| byte.is_ascii_digit())
            && !after.starts_with(|next: char| next.is_ascii_alphabetic())
        {
            return (format!("{before}{after}"), Some(ornament));
        }
    }
    (name.into(), None)
}

/// The known name that `name` is most likely a slip for, if any is close.
pub fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let lower = name.to_ascii_lowercase();
    let allowed = if name.len() > 40 { return None } else { (name.len() + 1) / 3 };
    // θ is no slip for β, nor `b2` for `b`.
    let stem = |name: &'a str| name.trim_end_matches(|last: char| last.is_ascii_digit());
    let is_other = |known: &'a str| {
        let differs_in_digits = stem(known) == name.trim_end_matches(|last: char| last.is_ascii_digit());
        !known.eq_ignore_ascii_case(name) && (greek_letter(name).is_some() || differs_in_digits)
    };
    let similar_length = known
        .iter()
        .filter(|known| !is_other(known))
        .filter(|known| known.len().abs_diff(name.len()) <= allowed);
    let distances =
        similar_length.map(|&known| (strsim::osa_distance(&lower, &known.to_ascii_lowercase()), known));
    distances
        .min_by_key(|&(distance, _)| distance)
        .filter(|&(distance, _)| distance <= allowed)
        .map(|near| near.1)
}
