//! Labels: words with mathematics between dollar signs, split into runs of one style.
//!
//! A label is never handed to a browser or to TeX as markup. Each output writes the runs in its
//! own way, so whatever a user types stays text.

use std::iter::Peekable;
use std::str::Chars;

use crate::formula::unicode::{greek_letter, greek_name};
use crate::report::rounded;

/// Where a run stands on the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// On the line.
    Base,
    /// A subscript.
    Below,
    /// A superscript.
    Above,
}

/// Characters of one style.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// The characters.
    pub text: String,
    /// Whether they are variables.
    pub italic: bool,
    /// Where they stand.
    pub level: Level,
}

/// Whether `mark` is an accent that belongs to the character before it.
pub(crate) fn is_accent(mark: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&mark)
}

/// The parts of a label, each with whether it is mathematics. As in Pandoc, a formula starts and
/// ends without a space and no digit follows it, so that prices stay prices.
pub(crate) fn parts(label: &str) -> Vec<(&str, bool)> {
    let (mut parts, mut rest) = (Vec::new(), label);
    while let Some((before, inside)) = rest.split_once('$') {
        let Some((formula, after)) = inside.split_once('$') else { break };
        let tight = !formula.is_empty() && !formula.starts_with(' ') && !formula.ends_with(' ');
        if tight && !after.starts_with(|next: char| next.is_ascii_digit()) {
            parts.extend([(before, false), (formula, true)]);
            rest = after;
        } else {
            parts.push((&rest[..=before.len()], false));
            rest = inside;
        }
    }
    parts.push((rest, false));
    parts
}

/// Adds characters to a line of runs.
pub(super) fn append(runs: &mut Vec<Run>, text: &str, italic: bool, level: Level) {
    match runs.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.italic == italic && last.level == level => last.text.push_str(text),
        _ => runs.push(Run { text: text.into(), italic, level }),
    }
}

/// The next word, number or single character of a formula. A Greek letter may be spelt out.
fn token(first: char, rest: &mut Peekable<Chars>) -> String {
    let mut token = String::from(first);
    let continues = |next: &char| match first {
        _ if is_accent(*next) => true,
        '\\' | 'a'..='z' | 'A'..='Z' => next.is_ascii_alphabetic(),
        '0'..='9' => next.is_ascii_digit() || *next == '.',
        _ => false,
    };
    while let Some(next) = rest.next_if(continues) {
        token.push(next);
    }
    let name = token.trim_start_matches('\\');
    greek_letter(name).map_or(token, String::from)
}

/// A lone letter is a variable, and so are pairs of indices such as the xy of a cross term.
fn is_variable(token: &str) -> bool {
    let letters = || token.chars().filter(|&letter| !is_accent(letter));
    let is_letter =
        |letter: char| letter.is_ascii_alphabetic() || (greek_name(letter).is_some() && letter >= 'α');
    letters().all(|letter| "xyk".contains(letter)) || (letters().count() == 1 && letters().all(is_letter))
}

fn append_formula(runs: &mut Vec<Run>, formula: &str) {
    let mut rest = formula.chars().peekable();
    // The level within each open bracket with the character that closes it, and the level that `_`
    // or `^` has given the next token.
    let (mut open, mut pending): (Vec<(Level, Option<char>)>, _) = (Vec::new(), None);
    while let Some(first) = rest.next() {
        let starts_script = pending.is_some();
        let level = pending.take().or(open.last().map(|bracket| bracket.0)).unwrap_or(Level::Base);
        match first {
            '_' => pending = Some(Level::Below),
            '^' => pending = Some(Level::Above),
            '{' => open.push((level, Some('}'))),
            '(' if starts_script => open.push((level, Some(')'))),
            _ if open.pop_if(|bracket| bracket.1 == Some(first)).is_some() => {}
            '-' => {
                append(runs, "−", false, level);
                pending = starts_script.then_some(level);
            }
            '*' if !starts_script => append(runs, "·", false, level),
            _ => {
                let token = token(first, &mut rest);
                append(runs, &token, is_variable(&token), level);
                match first {
                    '(' => open.push((level, None)),
                    ')' => drop(open.pop_if(|bracket| bracket.1.is_none())),
                    _ => {}
                }
            }
        }
    }
}

/// The runs of a label. Line breaks and other control characters become spaces.
pub fn runs(label: &str) -> Vec<Run> {
    let label = printable(label);
    let mut runs = Vec::new();
    for (part, is_formula) in parts(&label) {
        if is_formula {
            append_formula(&mut runs, part);
        } else {
            append(&mut runs, part, false, Level::Base);
        }
    }
    runs
}

/// `text` with a space for each character that XML or a single line cannot hold.
pub(super) fn printable(text: &str) -> String {
    let unprintable = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.chars().map(|letter| if unprintable(letter) { ' ' } else { letter }).collect()
}

/// A label as plain text, for tables, screen readers and the `hide` key: `MSE_y`, `α^1.5`.
pub fn plain(label: &str) -> String {
    let mut text = String::new();
    for (part, is_formula) in parts(&printable(label)) {
        text.extend(part.chars().filter(|&letter| !(is_formula && matches!(letter, '{' | '}'))));
    }
    text
}

/// A number for a label, to `digits` significant digits, with a true power of ten where it has one.
pub fn numeral(value: f64, digits: usize) -> String {
    let text = rounded(value, digits);
    match text.split_once('e').filter(|_| value.is_finite()) {
        Some((mantissa, exponent)) => power_of_ten(mantissa, exponent),
        None => text,
    }
}

/// The label for `mantissa` × 10^`exponent`.
pub(super) fn power_of_ten(mantissa: &str, exponent: &str) -> String {
    match mantissa {
        "1" => format!("$10^{{{exponent}}}$"),
        "-1" | "−1" => format!("$−10^{{{exponent}}}$"),
        _ => format!("${mantissa}×10^{{{exponent}}}$"),
    }
}
