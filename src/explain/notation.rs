//! The loose notation of lessons and sheets → MathML.
//!
//! It is read as a reader would, symbol by symbol, and never refused: `‖x − h(y)‖²`, `Σ^{xy}`,
//! `O(alpha + beta^2/alpha^2)`. A quotient keeps its slash, as suits a line of prose.

use crate::figure::label::is_accent;
use crate::formula::{Expr, mathml, unicode};

/// Deeper groups are set flat.
const MAX_DEPTH: usize = 12;
/// Pairs of letters that are one word. Any other pair is two variables.
pub(super) const SHORT_WORDS: [&str; 7] = ["ln", "tr", "Re", "Im", "TD", "RR", "of"];

/// `text` as one MathML element. Whatever it holds stays text.
pub fn typeset(text: &str) -> String {
    Reader { rest: text, depth: 0 }.row(None)
}

/// `text` as upright words within MathML.
pub(super) fn words(text: &str) -> String {
    element("mtext", &escaped(text))
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn element(tag: &str, inside: &str) -> String {
    format!("<{tag}>{inside}</{tag}>")
}

/// A mark that takes no space around it and does not grow.
fn tight(mark: char) -> String {
    format!("<mo lspace=\"0\" rspace=\"0\" stretchy=\"false\">{}</mo>", escaped(&mark.to_string()))
}

fn letter(letter: char) -> String {
    match letter {
        'Α'..='Ω' => format!("<mi mathvariant=\"normal\">{letter}</mi>"),
        _ => format!("<mi>{letter}</mi>"),
    }
}

fn accented(base: &str, accent: char) -> String {
    let mark = match accent {
        '\u{302}' => 'ˆ',
        '\u{303}' => '˜',
        '\u{307}' => '˙',
        _ => '¯',
    };
    format!("<mover accent=\"true\">{base}{}</mover>", tight(mark))
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn skip(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: &dyn Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|next| !wanted(next)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Everything up to `close`, which is consumed.
    fn row(&mut self, close: Option<char>) -> String {
        let (mut row, mut after_operand, mut after_word) = (String::new(), false, false);
        self.depth += 1;
        loop {
            let spaced = !self.take_while(&char::is_whitespace).is_empty();
            let Some(first) = self.peek().filter(|_| !close.is_some_and(|mark| self.skip(mark))) else {
                break;
            };
            let is_word = self.rest.bytes().take(2).filter(u8::is_ascii_alphabetic).count() == 2;
            if spaced && after_operand && first.is_alphanumeric() && (is_word || after_word) {
                row += "<mspace width=\"0.2em\"></mspace>";
            }
            let base = self.atom(after_operand);
            row += &self.scripted(base);
            after_operand = first.is_alphanumeric() || "()[]{}|‖⟩∞√′'".contains(first);
            after_word = is_word;
        }
        self.depth -= 1;
        element("mrow", &row)
    }

    /// One word, number, mark or bracketed group. There must be a character left.
    fn atom(&mut self, after_operand: bool) -> String {
        self.skip('\\');
        let Some(first) = self.peek() else { return words("\\") };
        if first.is_ascii_digit() {
            return self.number();
        }
        if first.is_ascii_alphabetic() {
            return self.word();
        }
        self.skip(first);
        match first {
            '(' | '[' | '{' | '⟨' if self.depth < MAX_DEPTH => self.bracketed(first),
            '√' if self.depth < MAX_DEPTH => element("msqrt", &self.argument()),
            '(' | ')' | '[' | ']' | '{' | '}' | '⟨' | '⟩' | '|' | '‖' | '/' | '∇' | '∂' | '…' => {
                tight(first)
            }
            '\'' | '′' => tight('′'),
            'ḡ' => accented(&letter('g'), '\u{304}'),
            'ȳ' => accented(&letter('y'), '\u{304}'),
            'ŷ' => accented(&letter('y'), '\u{302}'),
            '-' | '−' if !after_operand => tight('−'),
            '+' | '±' if !after_operand => tight(first),
            '-' | '−' => element("mo", "−"),
            '*' => element("mo", "⋅"),
            '<' if self.skip('=') => element("mo", "≤"),
            '>' if self.skip('=') => element("mo", "≥"),
            _ if first.is_alphanumeric() || first == '∞' => letter(first),
            _ => format!("<mo stretchy=\"false\">{}</mo>", escaped(&first.to_string())),
        }
    }

    /// A group with its brackets. An interval such as (0, 1] never closes, and shows its own ends.
    fn bracketed(&mut self, open: char) -> String {
        let close = closer(open);
        let inside = self.rest;
        let row = self.row(Some(close));
        let closed = inside[..inside.len() - self.rest.len()].ends_with(close);
        element("mrow", &[tight(open), row, if closed { tight(close) } else { String::new() }].concat())
    }

    fn number(&mut self) -> String {
        let start = self.rest;
        self.take_while(&|next| next.is_ascii_digit() || next == '.');
        let after_e = self.rest.strip_prefix('e').map(|rest| rest.strip_prefix(['-', '−']).unwrap_or(rest));
        if let Some(exponent) = after_e.filter(|rest| rest.starts_with(|next: char| next.is_ascii_digit())) {
            self.rest = exponent.trim_start_matches(|next: char| next.is_ascii_digit());
        }
        let text = &start[..start.len() - self.rest.len()];
        match text.replace('−', "-").parse() {
            Ok(value) if text.contains('e') => mathml(&Expr::number(value)),
            _ => element("mn", text),
        }
    }

    /// Letters, with any digits after them as a subscript.
    fn word(&mut self) -> String {
        let word = self.take_while(&|next| next.is_ascii_alphabetic());
        let base = match unicode::greek_letter(word) {
            Some(greek) => letter(greek),
            None if word == "sqrt" && self.depth < MAX_DEPTH => return element("msqrt", &self.argument()),
            None if word.len() > 2 || SHORT_WORDS.contains(&word) => element("mi", word),
            None => element("mrow", &word.chars().map(letter).collect::<String>()),
        };
        match self.take_while(&|next| next.is_ascii_digit()) {
            "" => base,
            digits => element("msub", &(base + &element("mn", digits))),
        }
    }

    /// What follows `_`, `^` or a root: one atom, or a group without its brackets.
    fn argument(&mut self) -> String {
        self.depth += 1;
        let argument = match self.peek() {
            None => element("mrow", ""),
            Some(open @ ('{' | '(')) if self.depth < MAX_DEPTH && self.skip(open) => {
                self.row(Some(closer(open)))
            }
            Some('*') if self.skip('*') => tight('∗'),
            Some(minus @ ('-' | '−')) if self.depth < MAX_DEPTH && self.skip(minus) => {
                element("mrow", &(tight('−') + &self.argument()))
            }
            Some(_) => self.atom(false),
        };
        self.depth -= 1;
        argument
    }

    /// `base` with the accent and the scripts that follow it.
    fn scripted(&mut self, mut base: String) -> String {
        if let Some(accent) = self.take_while(&is_accent).chars().next() {
            base = accented(&base, accent);
        }
        let (mut below, mut above) = (String::new(), String::new());
        loop {
            let lowered = self.raised_or_lowered(unicode::subscript);
            let raised = self.raised_or_lowered(unicode::superscript);
            // A star with nothing to multiply marks an equilibrium.
            let is_star =
                |after: &str| !after.starts_with(|next: char| next.is_alphanumeric() || next == '(');
            if !lowered.is_empty() || !raised.is_empty() {
                below += &lowered;
                above += &raised;
            } else if self.skip('_') {
                below += &self.argument();
            } else if self.skip('^') || self.rest.strip_prefix('*').is_some_and(is_star) {
                above += &self.argument();
            } else {
                break;
            }
        }
        match (below.is_empty(), above.is_empty()) {
            (true, true) => base,
            (false, true) => element("msub", &(base + &element("mrow", &below))),
            (true, false) => element("msup", &(base + &element("mrow", &above))),
            (false, false) => {
                element("msubsup", &[base, element("mrow", &below), element("mrow", &above)].concat())
            }
        }
    }

    /// A run of Unicode's own small characters, such as the ⁻¹ of A⁻¹. Empty if none comes next.
    fn raised_or_lowered(&mut self, meaning: fn(char) -> Option<char>) -> String {
        let plain: String =
            self.take_while(&|next| meaning(next).is_some()).chars().filter_map(meaning).collect();
        if plain.is_empty() { plain } else { Reader { rest: &plain, depth: self.depth }.row(None) }
    }
}

fn closer(open: char) -> char {
    match open {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        _ => '⟩',
    }
}
