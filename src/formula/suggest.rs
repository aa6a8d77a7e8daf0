//! What to say about a name that is not defined. A suggestion mends a slip, and never names another function.

use super::glyphs::among;
use super::{FormulaError, Function, Span, Time, excerpt, nearest, timed};
use crate::sorting::sort;

/// The most defined names that a message lists.
const MOST_LISTED: usize = 12;

/// Refuses `name`, which is none of the `defined` ones. It is `called` if a bracket follows.
pub(super) fn unknown(name: &str, span: &Span, called: bool, defined: &[&str]) -> FormulaError {
    let function = misspelt_function(name).filter(|_| called);
    let recased = recased(name, defined);
    let near = function.or(recased.as_deref()).or_else(|| nearest(name, defined));
    let advice = match near {
        _ if name == "I" => " For the identity matrix of size n, write eye(n).".into(),
        _ if name == "sigma" && called => " For the logistic function, write sigmoid(…).".into(),
        _ if name == "t" && called => " For a transpose, write transpose(…).".into(),
        _ if among(name, "inv solve pinv") && called => " A formula has no matrix inverse.".into(),
        _ if Function::named(name).is_some() => format!(" For the function, write {name}(…)."),
        Some(near) => format!(" Did you mean {near}?"),
        None if defined.is_empty() => String::new(),
        None => {
            let listed: Vec<String> = defined.iter().take(MOST_LISTED).map(|name| excerpt(name)).collect();
            let others = if defined.len() > MOST_LISTED { " and others" } else { "" };
            format!(" The names here are {}{others}.", listed.join(", "))
        }
    };
    let what = if called { "is neither a function nor a defined name" } else { "is not defined" };
    let rewrite =
        near.filter(|near| advice.contains(near)).or((name == "sigma" && called).then_some("sigmoid"));
    let error = FormulaError::new(span, format!("{} {what}.{advice}", excerpt(name)));
    error.with_unknown(name).offering(rewrite.map(String::from).into_iter().collect())
}

/// `s_{t+1}` for `S_{t+1}`, where s is defined.
fn recased(name: &str, defined: &[&str]) -> Option<String> {
    let (base, time) = timed(name);
    let known = defined.iter().find(|known| **known != base && known.eq_ignore_ascii_case(base))?;
    let ending = &name[base.len()..];
    Some(if time == Time::Next {
        format!("{known}_{{{}}}", &ending[1..])
    } else {
        format!("{known}{ending}")
    })
}

/// The function whose name this is with two letters swapped, or a long one with one letter amiss. Among short
/// names, one letter makes another function: `sinc`, `gelu`, `erfi`.
fn misspelt_function(name: &str) -> Option<&'static str> {
    let letters = |name: &str| {
        let mut letters = name.as_bytes().to_vec();
        sort(&mut letters);
        letters
    };
    Function::all().map(Function::name).find(|known| {
        name.len().abs_diff(known.len()) <= 1
            && strsim::osa_distance(name, known) == 1
            && (known.len() >= 7 || letters(name) == letters(known))
    })
}
