//! Prose and loose notation → LaTeX as one would write it by hand. No character of them becomes a command.

use super::notation::SHORT_WORDS;
use crate::figure::export::{tex_label, tex_symbol};
use crate::figure::label::parts;
use crate::formula::unicode::greek_letter;

/// Prose with `$notation$`, for text mode.
pub(super) fn prose_latex(text: &str) -> String {
    let part = |(part, is_notation)| {
        if is_notation { format!("${}$", notation_latex(part)) } else { tex_label(part) }
    };
    parts(text).into_iter().map(part).collect()
}

/// Notation, for mathematics mode.
pub(super) fn notation_latex(mut rest: &str) -> String {
    let mut latex = String::new();
    // For each open brace, whether it groups a script. Any other is a set's, and is shown.
    let mut open = Vec::new();
    while let Some(first) = rest.chars().next() {
        let continues = |next: char| match first {
            'a'..='z' | 'A'..='Z' => next.is_ascii_alphabetic(),
            '0'..='9' => next.is_ascii_digit() || next == '.',
            _ => false,
        };
        let token;
        (token, rest) =
            rest.split_at(rest.find(|next| !continues(next)).unwrap_or(rest.len()).max(first.len_utf8()));
        let is_script = latex.ends_with(['_', '^']);
        let piece = match first {
            '{' => {
                open.push(is_script);
                if is_script { "{" } else { "\\{" }.into()
            }
            '}' => if open.pop() == Some(true) { "}" } else { "\\}" }.into(),
            // A second ^ would spell a character by its code.
            '_' | '^' if is_script || rest.trim().is_empty() => String::new(),
            '_' | '^' => {
                latex.truncate(latex.trim_end().len());
                token.into()
            }
            _ if is_script && first.is_whitespace() => String::new(),
            _ if is_script && token.len() > 1 => format!("{{{}}}", atom(token, first).trim_end()),
            _ => atom(token, first),
        };
        latex += &piece;
    }
    latex += &"}".repeat(open.iter().filter(|&&is_script| is_script).count());
    latex.replace("  ", " ").trim_end().into()
}

/// A word, a number or the one character `first`.
fn atom(token: &str, first: char) -> String {
    let is_word = first.is_ascii_alphabetic() && (token.len() > 2 || SHORT_WORDS.contains(&token));
    match tex_symbol(greek_letter(token).unwrap_or(first)) {
        Some(command) if command.ends_with(char::is_alphabetic) => command + " ",
        Some(symbol) => symbol,
        None if is_word => format!("\\operatorname{{{token}}}"),
        None if first.is_ascii_alphanumeric() || " +-*/=()[],.;:'!".contains(first) => token.into(),
        None => format!("\\text{{{}}}", tex_label(token)),
    }
}
