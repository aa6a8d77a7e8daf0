//! The brackets that pick entries of a vector or a matrix.

use super::{Parsed, Parser};
use crate::formula::tokens::{Lexeme, Token};
use crate::formula::{Brackets, Expr, FormulaError, Kind};

/// Whether some index is `[0]` or `[:, 0]`, which shows that all of them count as in Python.
pub(in crate::formula) fn counts_from_zero(tokens: &[Token]) -> bool {
    tokens.windows(4).any(|four| match [0, 1, 2, 3].map(|at| &four[at].lexeme) {
        [_, Lexeme::Symbol('['), Lexeme::Number(0.0), Lexeme::Symbol(',' | ']')] => {
            ends_value(&four[0]) && !four[1].spaced
        }
        [Lexeme::Symbol(':'), Lexeme::Symbol(','), Lexeme::Number(0.0), Lexeme::Symbol(']')] => true,
        _ => false,
    })
}

pub(super) fn ends_value(token: &Token) -> bool {
    matches!(token.lexeme, Lexeme::Name(_) | Lexeme::Symbol(')' | ']' | '\''))
}

impl Parser<'_> {
    /// The kind of the next bracket, if it holds indices of the value that has just been read.
    ///
    /// Other round brackets are read as factors, and become indices where their values show that they are.
    pub(super) fn subscript_follows(&self) -> Option<Brackets> {
        let (previous, next) = (&self.tokens[self.at - 1], self.peek(0));
        let is_tight = previous.span.end == next.span.start;
        match self.symbol(0).filter(|_| ends_value(previous))? {
            '[' => {
                // `V [s]` and `V\left[s\right]` hold an index too.
                let holds_name =
                    matches!(self.peek(1).lexeme, Lexeme::Name(_)) && self.symbol(2) == Some(']');
                let is_parted = next.starts_line || (self.inside.spaces_part && next.spaced);
                (is_tight || (holds_name && !is_parted)).then_some(if self.counts_from_zero {
                    Brackets::Python
                } else {
                    Brackets::Square
                })
            }
            '(' if is_tight => {
                let mut depth = 0;
                let inside = self.tokens[self.at..].iter().take(32).map_while(|token| {
                    depth += i32::from(matches!(token.lexeme, Lexeme::Symbol('(' | '[')));
                    depth -= i32::from(matches!(token.lexeme, Lexeme::Symbol(')' | ']')));
                    (depth > 0).then_some((depth, &token.lexeme))
                });
                let is_index = |lexeme: &Lexeme| match lexeme {
                    Lexeme::Name(name) => name == "end" && !(self.is_defined)(name),
                    other => *other == Lexeme::Symbol(':'),
                };
                { inside }.any(|(depth, lexeme)| depth == 1 && is_index(lexeme)).then_some(Brackets::Round)
            }
            _ => None,
        }
    }

    /// A name, with MATLAB's `(1)` or Python's `[0]` if that follows.
    pub(super) fn indexed(&mut self, name: Expr) -> Parsed {
        let start = name.span.start;
        let square = self.symbol(0) == Some('[');
        let mut indices = Vec::new();
        while !self.peek(0).spaced && self.symbol(0) == Some(if square { '[' } else { '(' }) {
            let Some(more) = self.whole_numbers(if square { ']' } else { ')' }) else { break };
            indices.extend(more);
        }
        if indices.is_empty() {
            return Ok(name);
        }
        if square && !self.counts_from_zero {
            let (span, base) = (self.since(start), self.written(start, name.span.end));
            let spelt = |shift: usize| {
                let indices: Vec<String> = indices.iter().map(|index| (index + shift).to_string()).collect();
                format!("{base}({})", indices.join(", "))
            };
            let mut error =
                FormulaError::ambiguous(&span, self.written(start, span.end), [spelt(1), spelt(0)]);
            error.message += " Square brackets count from 0 in Python, but from 1 in R and Julia.";
            return Err(error);
        }
        indices.iter_mut().for_each(|index| *index += usize::from(square));
        Ok(self.made(Kind::Index(Box::new(name), indices), start))
    }

    /// Reads a bracket that holds one or two whole numbers and nothing else.
    fn whole_numbers(&mut self, close: char) -> Option<Vec<usize>> {
        let whole = |ahead| match self.peek(ahead).lexeme {
            Lexeme::Number(value) if value == f64::from(value as u16) => Some(value as usize),
            _ => None,
        };
        let mut indices = vec![whole(1)?];
        if self.symbol(2) == Some(',') {
            indices.push(whole(3)?);
        }
        let length = 2 * indices.len();
        (self.symbol(length) == Some(close)).then(|| {
            self.at += length + 1;
            indices
        })
    }
}
