//! Finds the numbers, names and operators among the glyphs.

use super::glyphs::{Glyph, among, glyphs};
use super::unicode::{BREAK, greek_name};
use super::{FormulaError, Span};

/// What may stand before a function's name in Python, JavaScript or Julia.
const LIBRARIES: &str = "np numpy jnp jax math Math torch scipy special linalg nn";

/// Entrywise power, `.^`.
pub(super) const EACH_POWER: char = '↑';

#[derive(Clone, PartialEq)]
pub(super) enum Lexeme {
    Number(f64),
    /// In its canonical spelling.
    Name(String),
    Symbol(char),
    End,
}

#[derive(Clone)]
pub(super) struct Token {
    pub lexeme: Lexeme,
    pub span: Span,
    /// Whether a space comes before it.
    pub spaced: bool,
}

/// The tokens of `text`. The last is `End`.
pub(super) fn tokens(text: &str) -> Result<Vec<Token>, FormulaError> {
    let mut lexer = Lexer { glyphs: glyphs(text)?, at: 0 };
    let mut tokens: Vec<Token> = Vec::new();
    let mut spaced = false;
    while let Some(first) = lexer.glyphs.get(lexer.at) {
        let (symbol, start) = (first.symbol, lexer.at);
        let follows_caret = matches!(tokens.last(), Some(Token { lexeme: Lexeme::Symbol('^'), .. }));
        let lexeme = match symbol {
            ' ' | '\t' | '\n' | BREAK => {
                spaced |= symbol != BREAK;
                lexer.at += 1;
                continue;
            }
            '0'..='9' => lexer.number()?,
            '.' if lexer.peek(1).is_ascii_digit() => lexer.number()?,
            'T' if follows_caret && lexer.is_transpose_mark() => {
                lexer.at += 1;
                Lexeme::Name("T".into())
            }
            _ if is_letter(symbol) => lexer.name()?,
            _ => lexer.operator(),
        };
        tokens.push(Token { lexeme, span: lexer.span_from(start), spaced });
        spaced = false;
    }
    tokens.push(Token { lexeme: Lexeme::End, span: text.len()..text.len(), spaced });
    Ok(tokens)
}

fn is_letter(symbol: char) -> bool {
    symbol.is_ascii_alphabetic() || greek_name(symbol).is_some()
}

struct Lexer {
    glyphs: Vec<Glyph>,
    at: usize,
}

impl Lexer {
    fn peek(&self, ahead: usize) -> char {
        self.glyphs.get(self.at + ahead).map_or('\0', |glyph| glyph.symbol)
    }

    fn span_from(&self, start: usize) -> Span {
        self.glyphs[start].span.start..self.glyphs[self.at - 1].span.end
    }

    fn take(&mut self, text: &mut String) {
        text.push(self.peek(0));
        self.at += 1;
    }

    fn take_while(&mut self, text: &mut String, wanted: fn(&char) -> bool) {
        while wanted(&self.peek(0)) {
            self.take(text);
        }
    }

    /// The T of `A^Tx`, as opposed to that of `x^Temp`.
    fn is_transpose_mark(&self) -> bool {
        self.peek(1).is_ascii_alphabetic() && !self.peek(2).is_ascii_alphabetic()
    }

    fn number(&mut self) -> Result<Lexeme, FormulaError> {
        let (start, mut text) = (self.at, String::new());
        self.take_while(&mut text, char::is_ascii_digit);
        while self.peek(0) == '_' && (1..=4).all(|ahead| self.peek(ahead).is_ascii_digit() == (ahead < 4)) {
            self.at += 1;
            self.take_while(&mut text, char::is_ascii_digit);
        }
        if self.peek(0) == '.' && !matches!(self.peek(1), '*' | '/' | '^') {
            self.take(&mut text);
            self.take_while(&mut text, char::is_ascii_digit);
        }
        let sign = usize::from(matches!(self.peek(1), '+' | '-'));
        if matches!(self.peek(0), 'e' | 'E') && self.peek(1 + sign).is_ascii_digit() {
            (0..=sign).for_each(|_| self.take(&mut text));
            self.take_while(&mut text, char::is_ascii_digit);
        }
        match text.parse::<f64>() {
            Ok(value) if value.is_finite() => Ok(Lexeme::Number(value)),
            _ => Err(FormulaError::new(
                &self.span_from(start),
                "This number is too large: the limit is 1.7e308.",
            )),
        }
    }

    /// A Greek letter, or a run of Latin letters and digits.
    fn word(&mut self) -> String {
        let mut word = String::new();
        if let Some(name) = greek_name(self.peek(0)) {
            self.at += 1;
            word.push_str(name);
            self.take_while(&mut word, char::is_ascii_digit);
        } else {
            self.take_while(&mut word, char::is_ascii_alphanumeric);
        }
        word
    }

    fn name(&mut self) -> Result<Lexeme, FormulaError> {
        let start = self.at;
        let mut name = self.word();
        while self.peek(0) == '.' && self.peek(1).is_ascii_alphabetic() && among(&name, LIBRARIES) {
            self.at += 1;
            name = self.word();
        }
        while self.peek(0) == '_' {
            self.at += 1;
            let braced = self.peek(0) == '{';
            let complete = if braced { self.braced_subscript(&mut name) } else { self.subscript(&mut name) };
            if !complete {
                return Err(FormulaError::new(
                    &self.span_from(start),
                    "A subscript holds only letters and digits, as in x_1 or x_k. \
                     A formula reads the present step, so x_{k+1} has no place in it.",
                ));
            }
        }
        Ok(Lexeme::Name(name))
    }

    /// Appends one word: `x_1` is `x1`, and `x_k` stays as it is.
    fn subscript(&mut self, name: &mut String) -> bool {
        let word = self.word();
        if word.starts_with(|first: char| !first.is_ascii_digit()) {
            name.push('_');
        }
        name.push_str(&word);
        !word.is_empty()
    }

    fn braced_subscript(&mut self, name: &mut String) -> bool {
        self.at += 1;
        while self.peek(0) != '}' {
            if matches!(self.peek(0), ' ' | ',' | '_' | BREAK) {
                self.at += 1;
            } else if !self.subscript(name) {
                return false;
            }
        }
        self.at += 1;
        true
    }

    fn operator(&mut self) -> Lexeme {
        let (symbol, length) = match (self.peek(0), self.peek(1)) {
            ('*', '*') => ('^', 2),
            ('.', '*') => ('⊙', 2),
            ('.', '/') => ('/', 2),
            ('.', '^') => (EACH_POWER, 2),
            ('.', '\'') => ('\'', 2),
            ('.', 'T') if !self.peek(2).is_ascii_alphanumeric() => ('\'', 2),
            ('{', ',') if self.peek(2) == '}' => (',', 3),
            (':', '=') => ('=', 2),
            ('@', _) => ('·', 1),
            (symbol, _) => (symbol, 1),
        };
        self.at += length;
        Lexeme::Symbol(symbol)
    }
}
