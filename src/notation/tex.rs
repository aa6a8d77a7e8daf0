//! Characters and the runs of a label, as LaTeX that needs no package. No character of a label becomes a command.

use super::read::is_accent;
use super::runs::{Level, Run, runs};
use crate::formula::unicode::{greek_name, subscript, superscript};

/// Characters that need mathematics mode, and what they are there.
const SYMBOLS: &str = "− -|× \\times|· \\cdot|± \\pm|≤ \\le|≥ \\ge|≈ \\approx|≠ \\ne|∞ \\infty|→ \\to|← \\leftarrow|\
    ‖ \\Vert|√ \\surd|∝ \\propto|∼ \\sim|∂ \\partial|∇ \\nabla|∈ \\in|⟨ \\langle|⟩ \\rangle|′ '|∗ *|⊤ \\top|< <|> >|\
    ϵ \\epsilon|ϕ \\phi|µ \\mu|ℓ \\ell|° ^\\circ|½ \\frac12|ᵧ _y|\
    \\ \\backslash|~ \\sim|^ \\hat{\\ }|{ \\{|} \\}|$ \\$|ŷ \\hat y|ȳ \\bar y|ẑ \\hat z";
/// Characters that text mode has, and what they are there.
const MARKS: &str = "# \\#|% \\%|& \\&|_ \\_|… \\dots{}|– --|— ---|‘ `|’ '|“ ``|” ''|\" ''|\u{a0} ~";

fn look_up(table: &'static str, letter: char) -> Option<&'static str> {
    if letter.is_ascii_alphanumeric() {
        return None;
    }
    table.split('|').find_map(|pair| pair.strip_prefix(letter)?.strip_prefix(' '))
}

/// A character in mathematics mode, if it needs that mode.
pub(super) fn symbol(letter: char) -> Option<String> {
    let inner = |plain: char| symbol(plain).unwrap_or_else(|| plain.into());
    match letter {
        '|' => Some("\\vert".into()),
        'ε' => Some("\\varepsilon".into()),
        _ => (look_up(SYMBOLS, letter).map(String::from))
            .or_else(|| Some(format!("\\{}", greek_name(letter)?)))
            .or_else(|| Some(format!("^{{{}}}", inner(superscript(letter)?))))
            .or_else(|| Some(format!("_{{{}}}", inner(subscript(letter)?)))),
    }
}

/// The command for a combining accent, in mathematics mode.
pub(super) fn accent_command(accent: char) -> Option<&'static str> {
    match accent {
        '\u{302}' => Some("\\hat"),
        '\u{303}' => Some("\\tilde"),
        '\u{304}' | '\u{305}' => Some("\\bar"),
        '\u{307}' => Some("\\dot"),
        _ => None,
    }
}

/// A character in text mode. One that the standard fonts lack is given by its code point.
fn letter(letter: char) -> String {
    match (symbol(letter), look_up(MARKS, letter)) {
        (Some(symbol), _) => format!("${symbol}$"),
        (_, Some(mark)) => mark.into(),
        _ if letter.is_ascii() => letter.into(),
        _ if matches!(letter, 'À'..='ÿ' | 'Ł' | 'ł' | 'Č' | 'č' | 'Š' | 'š' | 'Ž' | 'ž' | 'ő')
            && !"ÐÞðþ".contains(letter) =>
        {
            letter.into()
        }
        _ => format!("[U+{:04X}]", letter as u32),
    }
}

/// A run in text mode.
fn run_text(run: &Run) -> String {
    let mut letters = run.text.chars().peekable();
    let mut text = String::new();
    while let Some(next) = letters.next() {
        let variable = symbol(next).or((next.is_ascii_alphabetic()).then(|| next.into()));
        text += &match (letters.next_if(|&mark| is_accent(mark)).and_then(accent_command), variable) {
            (Some(accent), Some(variable)) => format!("${accent}{{{variable}}}$"),
            (_, Some(variable)) if run.italic => format!("${variable}$"),
            _ => letter(next),
        };
    }
    text
}

/// A label, for use in text mode.
pub fn tex_label(label: &str) -> String {
    let part = |run: &Run| match run.level {
        Level::Base => run_text(run),
        Level::Below => format!("\\textsubscript{{{}}}", run_text(run)),
        Level::Above => format!("\\textsuperscript{{{}}}", run_text(run)),
    };
    runs(label).iter().map(part).collect()
}
