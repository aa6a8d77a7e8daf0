//! The name of a variable or a param, as notation.

use crate::formula::unicode::greek_letter;
use crate::formula::{Ornament, ornamented};

/// A name as notation, without dollar signs. `indices` join any subscript that it has.
pub(crate) fn of_name(name: &str, indices: &[String]) -> String {
    let (name, ornament) = ornamented(name);
    let end = name.find(|letter: char| letter == '_' || letter.is_ascii_digit()).unwrap_or(name.len());
    let mut stem = greek_letter(&name[..end]).map_or(name[..end].into(), String::from);
    stem += match ornament {
        Some(Ornament::Bar) => "\u{304}",
        Some(Ornament::Hat) => "\u{302}",
        Some(Ornament::Tilde) => "\u{303}",
        Some(Ornament::Star) => "^*",
        None => "",
    };
    let own = name[end..].trim_start_matches('_').replace('_', " ");
    let below: Vec<String> = (!own.is_empty()).then_some(own).into_iter().chain(indices.to_vec()).collect();
    match &below[..] {
        [] => stem,
        [only] if only == "k" => format!("{stem}_k"),
        _ => format!("{stem}_{{{}}}", below.join(",")),
    }
}
