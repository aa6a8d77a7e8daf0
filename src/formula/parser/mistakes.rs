//! Refusals: what has two readings, and what has none.

use super::{Parsed, Parser};
use crate::formula::error::excerpt;
use crate::formula::glyphs::{CLOSE_BAR, CLOSE_NORM, CLOSE_TABLE};
use crate::formula::marks::thousands;
use crate::formula::tokens::Lexeme;
use crate::formula::{Expr, FormulaError, Function, Kind, Operator};

impl Parser<'_> {
    /// Reads a factor that follows `factors` with no operator, unless that has two readings.
    /// The factors from `run` on have no operator between them either.
    pub(super) fn adjacent_factor(&mut self, factors: &[(Operator, Expr)], run: usize) -> Parsed {
        let first = self.peek(0).clone();
        let factor = self.power()?;
        let (operator, previous) = &factors[factors.len() - 1];
        let (start, end) = (previous.span.start, factor.span.end);
        let (left, right) = (self.written(start, previous.span.end), self.written(factor.span.start, end));
        let ambiguous =
            |start, readings| Err(FormulaError::ambiguous(&(start..end), self.written(start, end), readings));

        // Only in LaTeX is a line end a space.
        if first.starts_line && !self.is_latex {
            let message = format!(
                "An operator is missing between {} and {}: a line end is no product. Write * for one. For a vector, \
                 write a list of formulas.",
                excerpt(left),
                excerpt(right)
            );
            return Err(FormulaError::new(&(start..end), message));
        }
        if matches!(first.lexeme, Lexeme::Number(_))
            || (previous.literal().is_some() && right.starts_with(is_fraction))
        {
            let message = format!(
                "An operator is missing between {} and {}. Write * for a product, or ^ for an exponent.",
                excerpt(left),
                excerpt(right)
            );
            return Err(FormulaError::new(&(start..end), message));
        }
        if *operator == Operator::Over {
            let above = factors[factors.len() - 2].1.span.start;
            let (quotient, dividend) = (self.written(above, previous.span.end), self.written(above, start));
            return ambiguous(
                above,
                [format!("({quotient}){right}"), format!("{dividend}({})", self.written(start, end))],
            );
        }
        // `x^2y` is x²y in any book, but those who type `e^2y` or `x^-2y` often mean all of it raised.
        if let Kind::Power(base, exponent) = &previous.kind
            && !(previous.bracketed || first.spaced || self.is_latex || left.ends_with([')', '}', ']']))
            && !exponent.bracketed
            && (base.name() == Some("e")
                || base.literal().is_some()
                || matches!(exponent.kind, Kind::Negate(_)))
        {
            let (base, raised) =
                (self.written(start, exponent.span.start), self.written(exponent.span.start, end));
            return ambiguous(start, [format!("{base}({raised})"), format!("{left}*{right}")]);
        }
        // `|a|b|c|` may be two pairs of bars side by side, or one inside the other.
        let in_bars = |expr: &Expr| matches!(expr.kind, Kind::Call(Function::Bars, _)) && !expr.bracketed;
        if first.lexeme == Lexeme::Symbol('|')
            && !in_bars(previous)
            && let Some((_, earlier)) =
                factors[run..].iter().rev().take(8).find(|(_, factor)| in_bars(factor))
        {
            let message =
                "These bars are ambiguous: they can be paired in two ways. Write abs(…) or norm(…).";
            return Err(FormulaError::new(&(earlier.span.start..end), message));
        }
        Ok(factor)
    }

    /// Nobody raises to the power 1, so `x^1/2` is more likely a root than a half.
    pub(super) fn check_divisor(&self, dividend: &Expr, divisor: &Expr) -> Parsed<()> {
        match &dividend.kind {
            Kind::Power(_, exponent)
                if exponent.literal().is_some_and(|power| power.abs() == 1.0)
                    && divisor.literal().is_some()
                    && !(dividend.bracketed || exponent.bracketed) =>
            {
                let (start, middle, end) = (dividend.span.start, exponent.span.start, divisor.span.end);
                let readings = [
                    format!("{}({})", self.written(start, middle), self.written(middle, end)),
                    format!(
                        "({}){}",
                        self.written(start, dividend.span.end),
                        self.written(dividend.span.end, end)
                    ),
                ];
                Err(FormulaError::ambiguous(&(start..end), self.written(start, end), readings))
            }
            _ => Ok(()),
        }
    }

    /// Whether the next token is a comma with digits on both sides, as in `2,5`.
    pub(super) fn is_tight_comma(&self) -> bool {
        let is_whole = |at: usize| {
            let token = &self.tokens[at];
            matches!(token.lexeme, Lexeme::Number(_)) && !self.text[token.span.clone()].contains('.')
        };
        self.symbol(0) == Some(',')
            && self.at > 0
            && !(self.peek(0).spaced || self.peek(1).spaced)
            && is_whole(self.at - 1)
            && is_whole(self.at + 1)
    }

    /// Refuses the comma between digits that is token number `comma`.
    pub(super) fn decimal_comma(&self, comma: usize, in_list: bool) -> FormulaError {
        let is_group = |at: usize| {
            self.tokens[at].lexeme == Lexeme::Symbol(',')
                && self.tokens[at + 1].span.len() == 3
                && self.tokens[at].span.end == self.tokens[at + 1].span.start
        };
        let groups = (comma..self.tokens.len()).step_by(2).take_while(|&at| is_group(at)).count();
        let span = self.tokens[comma - 1].span.start..self.tokens[comma + 2 * groups.max(1) - 1].span.end;
        let written = self.written(span.start, span.end);
        let (whole, part) = (self.tokens[comma - 1].span.clone(), self.tokens[comma + 1].span.clone());
        let (whole, part) = (self.written(whole.start, whole.end), self.written(part.start, part.end));
        let (mut message, mut rewrites) = match thousands(&written.replace("{,}", ",")) {
            Some(readings) => (
                format!(
                    "In a formula, a comma can mark neither thousands nor decimals. Write {}",
                    excerpt(&readings.join(" or "))
                ),
                readings,
            ),
            None => {
                let decimal = format!("{whole}.{part}");
                (
                    format!("In a formula, a comma cannot be a decimal mark. Write {}", excerpt(&decimal)),
                    vec![decimal],
                )
            }
        };
        if in_list {
            rewrites.push(written.replace(',', ", "));
            message += ", or put a space after the comma for two numbers";
        }
        FormulaError::new(&span, message + ".").offering(rewrites)
    }

    /// The bracket that is token number `opened` should close here.
    pub(super) fn unclosed(&self, opened: usize) -> FormulaError {
        let span = &self.tokens[opened].span;
        let bracket = excerpt(self.written(span.start, span.end));
        match self.peek(0).lexeme {
            Lexeme::End => FormulaError::new(span, format!("The bracket {bracket} is never closed.")),
            Lexeme::Symbol(symbol) if closes(symbol) => {
                let end = self.peek(0).span.end;
                let found = excerpt(self.written(self.here(), end));
                FormulaError::new(&(span.start..end), format!("The bracket {bracket} is closed by {found}."))
            }
            _ => self.unexpected(),
        }
    }

    /// A number, a name or a bracket should come next.
    pub(super) fn missing_operand(&self) -> FormulaError {
        let is_operator =
            |symbol| matches!(symbol, '*' | '·' | '⊙' | '/' | '^' | ',' | ';') || closes(symbol);
        if self.symbol(0).is_some_and(|symbol| !is_operator(symbol)) {
            return self.unexpected();
        }
        let (side, span) = match self.at {
            0 if self.symbol(0).is_none() => {
                return FormulaError::new(&(0..self.text.len()), "The formula is empty.");
            }
            0 => ("before", &self.peek(0).span),
            _ => ("after", &self.tokens[self.at - 1].span),
        };
        let mark = excerpt(self.written(span.start, span.end));
        FormulaError::new(span, format!("A number or a name is missing {side} the {mark} here."))
    }

    /// The next token has no place where it stands.
    pub(super) fn unexpected(&self) -> FormulaError {
        if self.is_tight_comma() {
            return self.decimal_comma(self.at, false);
        }
        let span = &self.peek(0).span;
        let written = excerpt(self.written(span.start, span.end));
        let message = match self.symbol(0).unwrap_or('.') {
            symbol if closes(symbol) => format!("The bracket {written} closes nothing."),
            ',' | ';' => "A list needs brackets, as in [x1, x2].".into(),
            '=' if self.depth > 0 => "A function takes its arguments without names. To compare two values, write ==.".into(),
            '←' if written == "<-" => "Write only the formula, with no <- sign. To compare with a negative number, put a space after the <.".into(),
            '=' | '←' => {
                format!("Write only the formula, with no {written} sign. In x ← x − α f, that is f.")
            }
            '<' | '>' | '≤' | '≥' | '≡' | '≠' => format!("{written} needs a value on each side."),
            '?' => "For a choice, write if(test, a, b).".into(),
            '%' => "For a remainder write mod(a, b), and for per cent divide by 100. A comment starts with #.".into(),
            ':' => "A colon stands alone for a whole row or column, as in A(1, :). For a range, list its entries.".into(),
            '_' => "A subscript must follow its name directly, as in x_1^2.".into(),
            '.' => "A point belongs inside a number. For a product write *. A method must be one of the functions, as in x.sum()."
                .into(),
            '∞' => "A formula works with finite numbers only.".into(),
            '!'..='~' => format!("{written} has no meaning in a formula."),
            other => format!("The character {written} (U+{:04X}) has no meaning in a formula.", other as u32),
        };
        FormulaError::new(span, message)
    }
}

fn closes(symbol: char) -> bool {
    matches!(symbol, ')' | ']' | '}' | '⟩' | CLOSE_BAR | CLOSE_NORM | CLOSE_TABLE)
}

/// `1½` is a sum to a reader, and would be a product here.
fn is_fraction(character: char) -> bool {
    matches!(character, '¼'..='¾' | '⅐'..='⅞')
}
