//! Finds the numbers, names and operators among the glyphs.

use super::comments::{Holds, uncommented};
use super::glyphs::{Glyph, among, glyphs};
use super::unicode::{BREAK, greek_name};
use super::{FormulaError, Span};

/// What may stand before a function's name in Python, JavaScript or Julia.
const LIBRARIES: &str = "np numpy jnp jax math Math torch scipy special linalg nn functional tf self";

/// What ends a name that has the index k + 1: `w_{k+1}` is `w_k+1`.
pub(super) const NEXT: &str = "+1";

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
    /// Whether a line ends before it.
    pub starts_line: bool,
}

/// The tokens of `text`. The last is `End`.
pub(super) fn tokens(text: &str) -> Result<Vec<Token>, FormulaError> {
    let mut lexer = Lexer { glyphs: glyphs(&uncommented(text, Holds::Formula))?, at: 0 };
    let mut tokens: Vec<Token> = Vec::new();
    let (mut spaced, mut starts_line) = (false, false);
    while let Some(first) = lexer.glyphs.get(lexer.at) {
        let (symbol, start) = (first.symbol, lexer.at);
        let follows_caret = matches!(tokens.last(), Some(Token { lexeme: Lexeme::Symbol('^'), .. }));
        let lexeme = match symbol {
            ' ' | '\t' | '\n' | BREAK => {
                spaced |= symbol != BREAK;
                starts_line |= symbol == '\n';
                lexer.at += 1;
                continue;
            }
            '_' if lexer.subscript_follows() && raised_name(&mut tokens).is_some() => {
                raised_name(&mut tokens).map_or(Ok(()), |name| lexer.subscripts(name, start))?;
                let end = lexer.span_from(start).end;
                tokens.last_mut().into_iter().for_each(|last| last.span.end = end);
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
        tokens.push(Token { lexeme, span: lexer.span_from(start), spaced, starts_line });
        (spaced, starts_line) = (false, false);
    }
    tokens.push(Token { lexeme: Lexeme::End, span: text.len()..text.len(), spaced, starts_line });
    Ok(tokens)
}

/// The name that has just been given a superscript, as in `b^T` or `x^{2}`. A subscript that follows is its own.
fn raised_name(tokens: &mut [Token]) -> Option<&mut String> {
    let is = |token: &Token, symbol| token.lexeme == Lexeme::Symbol(symbol);
    let length = match &*tokens {
        [.., prime] if is(prime, '\'') => 1,
        [.., caret, _] if is(caret, '^') => 2,
        [.., caret, open, _, close] if is(caret, '^') && is(open, '{') && is(close, '}') => 4,
        _ => return None,
    };
    let at = tokens.len().checked_sub(length + 1)?;
    if let Lexeme::Name(name) = &mut tokens[at].lexeme { Some(name) } else { None }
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
        let has_step_index = self.peek(1) == '_' && "knt{".contains(self.peek(2));
        has_step_index || (self.peek(1).is_ascii_alphabetic() && !self.peek(2).is_ascii_alphabetic())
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
        self.subscripts(&mut name, start)?;
        Ok(Lexeme::Name(name))
    }

    /// The `_+` of a positive part is no subscript.
    fn subscript_follows(&self) -> bool {
        self.peek(0) == '_' && !matches!([self.peek(1), self.peek(2)], ['+', _] | ['{', '+'])
    }

    /// Appends any subscripts to a name that began at glyph number `start`.
    fn subscripts(&mut self, name: &mut String, start: usize) -> Result<(), FormulaError> {
        while self.subscript_follows() {
            self.at += 1;
            let braced = self.peek(0) == '{';
            let complete = if braced { self.braced_subscript(name) } else { self.subscript(name) };
            if !complete {
                return Err(FormulaError::new(
                    &self.span_from(start),
                    "A subscript holds only letters and digits, as in x_1 or x_k. \
                     There is no x_{k-1}: shift the indices so that x_{k+1} follows from x_k, or keep an old value in a variable.",
                ));
            }
        }
        Ok(())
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
            } else if self.peek(0) == '+'
                && name.rsplit_once('_').is_some_and(|(_, index)| among(index, "k n t"))
            {
                self.at += 1 + usize::from(self.peek(1) == ' ');
                if self.word() != "1" {
                    return false;
                }
                name.push_str(NEXT);
            } else if self.peek(0) == '\'' && ["max_", "min_"].iter().any(|extreme| name.contains(extreme)) {
                self.take(name);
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
            ('.', sign @ ('+' | '-')) => (sign, 2),
            ('<', '=') => ('≤', 2),
            ('>', '=') => ('≥', 2),
            ('=', '=') => ('≡', 2),
            ('!', '=') => ('≠', 2),
            ('<', '-') => ('←', 2),
            ('%', '*') if self.peek(2) == '%' => ('·', 3),
            ('@', _) => ('·', 1),
            (symbol, _) => (symbol, 1),
        };
        self.at += length;
        Lexeme::Symbol(symbol)
    }
}
