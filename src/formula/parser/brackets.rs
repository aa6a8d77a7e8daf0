//! What stands between brackets: groups, lists, matrices, bars and inner products.

use super::indices::ends_value;
use super::{Dialect, Inside, Parsed, Parser};
use crate::formula::glyphs::{CLOSE_BAR, CLOSE_NORM, CLOSE_TABLE, OPEN_BAR, OPEN_NORM, OPEN_TABLE, among};
use crate::formula::tokens::Lexeme;
use crate::formula::{Expr, FormulaError, Function, Kind};

/// The bracket that closes `opening`.
pub(super) fn closing(opening: char) -> Option<char> {
    Some(match opening {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        '⟨' => '⟩',
        '<' => '>',
        '|' | '‖' => opening,
        OPEN_BAR => CLOSE_BAR,
        OPEN_NORM => CLOSE_NORM,
        OPEN_TABLE => CLOSE_TABLE,
        _ => return None,
    })
}

/// The rows of formulas between a pair of brackets.
#[derive(Default)]
pub(super) struct Contents {
    pub rows: Vec<Vec<Expr>>,
    /// Whether a space parted two entries.
    spaced: bool,
    /// The first comma that stands between two digits, as a token's number.
    pub tight_comma: Option<usize>,
}

impl Parser<'_> {
    /// Reads from an opening bracket to its closing one.
    fn contents(&mut self) -> Parsed<Contents> {
        self.contents_with("")
    }

    /// As [`Self::contents`], and passes over a last `axis=0` or `axis=-1` under any of the names in `axes`.
    pub(super) fn contents_with(&mut self, axes: &str) -> Parsed<Contents> {
        let opened = self.at;
        let Some((opening, close)) = self.symbol(0).and_then(|opening| Some((opening, closing(opening)?)))
        else {
            return Err(self.missing_operand());
        };
        self.deepen()?;
        self.at += 1;
        // In a line, `α[r + γ V]` groups a factor, as it does in print.
        let is_factor = self.dialect != Dialect::Formula
            && opened > 0
            && ends_value(&self.tokens[opened - 1])
            && !self.inside.spaces_part;
        let spaces_part = opening == '[' && !self.is_latex && !is_factor && !self.comma_ahead();
        let outside = std::mem::replace(&mut self.inside, Inside { bar: Some(close), spaces_part });
        let mut contents = Contents { rows: vec![Vec::new()], spaced: false, tight_comma: None };
        let mut loose_comma = false;
        loop {
            if self.skip_axis(axes) {
                break;
            }
            let entry = self.comparison()?;
            if self.symbol(0) == Some('&') && opening != OPEN_TABLE && entry.is_comparison() {
                return Err(FormulaError::new(
                    &self.peek(0).span,
                    "For two conditions that both hold, write (a < b)*(c < d).",
                ));
            }
            // In MATLAB's brackets, a line end parts rows. NumPy's rows have brackets of their own.
            let ends_row = spaces_part
                && self.peek(0).starts_line
                && self.entry_follows()
                && self.symbol(0) != Some('[');
            contents.rows.last_mut().expect("there is a first row").push(entry);
            if self.is_tight_comma() {
                // No number starts with a zero and another digit, as the end of `1,000` does.
                let after = &self.peek(1).span;
                if after.len() > 1 && self.text[after.clone()].starts_with('0') {
                    return Err(self.decimal_comma(self.at, false));
                }
                contents.tight_comma.get_or_insert(self.at);
            } else {
                loose_comma |= self.symbol(0) == Some(',') && self.peek(1).spaced;
            }
            let new_row = self.skip(';') || ends_row;
            let parted = new_row || self.skip(',') || self.skip('&');
            if self.skip(close) {
                break;
            } else if new_row {
                contents.rows.push(Vec::new());
            } else if !parted && spaces_part && self.peek(0).spaced && self.entry_follows() {
                contents.spaced = true;
            } else if !parted {
                return Err(self.unclosed(opened));
            }
        }
        // In `[0,5, 1,5]` the commas are of two kinds.
        if let Some(comma) = contents.tight_comma.filter(|_| loose_comma) {
            return Err(self.decimal_comma(comma, true));
        }
        self.inside = outside;
        self.depth -= 1;
        Ok(contents)
    }

    /// Passes over `axis=0)` or `axis=-1)`.
    fn skip_axis(&mut self, axes: &str) -> bool {
        let is_negative = self.symbol(2) == Some('-');
        let length = 3 + usize::from(is_negative);
        let found = matches!(&self.peek(0).lexeme, Lexeme::Name(name) if among(name, axes))
            && self.symbol(1) == Some('=')
            && self.peek(length - 1).lexeme == Lexeme::Number(f64::from(u8::from(is_negative)))
            && self.symbol(length) == Some(')');
        self.at += if found { length + 1 } else { 0 };
        found
    }

    fn entry_follows(&self) -> bool {
        self.peek(0).lexeme != Lexeme::End && !matches!(self.symbol(0), Some(')' | '}' | '='))
    }

    /// Whether a comma parts the entries of the bracket that has just opened.
    fn comma_ahead(&self) -> bool {
        let mut depth = 0;
        for token in &self.tokens[self.at..] {
            match token.lexeme {
                Lexeme::Symbol(',') if depth == 0 => return true,
                Lexeme::Symbol('(' | '[' | '{' | '⟨') => depth += 1,
                Lexeme::Symbol(')' | ']' | '}' | '⟩') if depth == 0 => break,
                Lexeme::Symbol(')' | ']' | '}' | '⟩') => depth -= 1,
                _ => {}
            }
        }
        false
    }

    pub(super) fn bracketed(&mut self) -> Parsed {
        let (start, opening) = (self.here(), self.symbol(0));
        let contents = self.contents()?;
        match opening {
            Some('|' | OPEN_BAR) => self.bars(Function::Bars, contents, start),
            Some('‖' | OPEN_NORM) => self.bars(Function::Norm, contents, start),
            Some('⟨' | '<') => self.call(Function::Dot, contents, start),
            Some('(' | '{') if contents.tight_comma.is_some() => {
                Err(self.decimal_comma(contents.tight_comma.unwrap_or_default(), true))
            }
            _ => self.list(contents, opening == Some(OPEN_TABLE), start),
        }
    }

    /// A group, a vector or a matrix.
    fn list(&self, contents: Contents, is_table: bool, start: usize) -> Parsed {
        let Contents { mut rows, spaced, .. } = contents;
        let span = self.since(start);
        if rows.len() == 1 && rows[0].len() == 1 {
            return Ok(Expr { span, bracketed: true, ..rows.remove(0).remove(0) });
        }
        if rows.len() == 1 && !is_table {
            let written = |entry: &Expr| self.written(entry.span.start, entry.span.end);
            let is_list =
                |entry: &Expr| matches!(entry.kind, Kind::Matrix(_)) || written(entry).starts_with('[');
            if rows[0].iter().all(|entry| is_list(entry) && written(entry).contains(';')) {
                // MATLAB's `[[1; 2], [3; 4]]` sets columns side by side, as the one row already does.
            } else if rows[0].iter().all(is_list) {
                rows = rows.remove(0).into_iter().map(row_of).collect();
            } else if !spaced {
                rows = rows.remove(0).into_iter().map(|entry| vec![entry]).collect();
            } else if rows[0].iter().any(|entry| !entry.names().is_empty()) {
                let entries: Vec<&str> = rows[0].iter().map(written).collect();
                let readings = [format!("[{}]", entries.join(", ")), format!("({})", entries.join(" "))];
                return Err(FormulaError::ambiguous(&span, self.written(span.start, span.end), readings));
            }
        }
        match rows.iter().position(|row| row.len() != rows[0].len()) {
            Some(row) => Err(crate::formula::error::ragged(&span, row, rows[row].len(), rows[0].len())),
            None => Ok(Expr::new(Kind::Matrix(rows), span)),
        }
    }

    /// `|x|` or `‖x‖`, and the subscript that picks a norm.
    fn bars(&mut self, function: Function, contents: Contents, start: usize) -> Parsed {
        let mut norm = self.call(function, contents, start)?;
        // `||x||` is read as bars within bars.
        if let Kind::Call(outer, arguments) = &mut norm.kind
            && let Kind::Call(Function::Bars, inner) = &mut arguments[0].kind
        {
            (*outer, *arguments) = (Function::Norm, std::mem::take(inner));
        }
        if !self.skip('_') {
            return Ok(norm);
        }
        let braced = self.skip('{');
        let order = self.peek(0).lexeme.clone();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        let order = match order {
            _ if braced && !self.skip('}') => None,
            Lexeme::Number(order) => Some(order),
            Lexeme::Symbol('∞') => Some(f64::INFINITY),
            _ => None,
        };
        self.norm_of_order(Expr { span: self.since(start), ..norm }, order)
    }

    /// Turns a Euclidean norm into that of the given order.
    pub(super) fn norm_of_order(&self, norm: Expr, order: Option<f64>) -> Parsed {
        let span = norm.span.clone();
        let (total, arguments) = match (order, norm.kind) {
            (Some(2.0), kind) => return Ok(Expr::new(kind, span)),
            (Some(1.0), Kind::Call(_, arguments)) => (Function::Sum, arguments),
            (Some(f64::INFINITY), Kind::Call(_, arguments)) => (Function::Max, arguments),
            _ => return Err(FormulaError::new(&span, "The order of a norm is 1, 2 or ∞.")),
        };
        let sizes = Expr::new(Kind::Call(Function::Abs, arguments), span.clone());
        Ok(Expr::new(Kind::Call(total, vec![sizes]), span))
    }
}

/// The entries of an inner list of `[[1, 2], [3, 4]]`.
fn row_of(list: Expr) -> Vec<Expr> {
    match list.kind {
        Kind::Matrix(rows) if rows.len() == 1 || rows[0].len() == 1 => rows.into_iter().flatten().collect(),
        _ => vec![list],
    }
}
