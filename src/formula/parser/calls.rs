//! What starts with a name or a command: calls, indices, roots and fractions.

use super::brackets::Contents;
use super::{Parsed, Parser};
use crate::formula::error::excerpt;
use crate::formula::glyphs::among;
use crate::formula::tokens::Lexeme;
use crate::formula::{Expr, FormulaError, Function, Kind, Operator};

impl Parser<'_> {
    pub(super) fn named(&mut self, name: String) -> Parsed {
        let start = self.here();
        self.at += 1;
        let opens = matches!(self.symbol(0), Some('(' | '[' | '{'));
        match Function::named(&name) {
            Some(function) if opens || function.may_go_bare() => self.function(function, start),
            _ if opens && among(&name, "array asarray tensor") => self.bracketed(),
            _ => self.indexed(self.made(Kind::Name(name), start)),
        }
    }

    /// What follows a function's name: `(x)`, ` x` or `^2(x)`.
    fn function(&mut self, function: Function, start: usize) -> Parsed {
        if !self.skip('^') {
            return self.applied(function, start);
        }
        let exponent = self.nested(|parser| parser.signed(Self::operand))?;
        if exponent.literal().is_none_or(|power| power <= 0.0) {
            let name = function.name();
            let message = format!(
                "Only a positive number can be the exponent of a function's name, as in {name}^2(x). \
                 Write {name}(x)^p for another power."
            );
            return Err(FormulaError::new(&self.since(start), message));
        }
        let call = self.applied(function, start)?;
        Ok(self.made(Kind::Power(Box::new(call), Box::new(exponent)), start))
    }

    fn applied(&mut self, function: Function, start: usize) -> Parsed {
        if matches!(self.symbol(0), Some('(' | '[' | '{')) {
            let contents = self.contents()?;
            return self.call(function, contents, start);
        }
        if !self.factor_follows() && !matches!(self.symbol(0), Some('|' | '‖')) {
            let name = function.name();
            let message = format!("{name} is a function. Put its argument in brackets: {name}(x).");
            return Err(FormulaError::new(&self.since(start), message));
        }
        let argument = self.nested(Self::power)?;
        let is_root = matches!(function, Function::Sqrt | Function::Cbrt);
        let divided = !is_root && self.symbol(0) == Some('/');
        let is_function = matches!(&self.peek(usize::from(divided)).lexeme, Lexeme::Name(name) if Function::named(name).is_some());
        if (divided || self.factor_follows()) && !is_function {
            let middle = self.here();
            self.skip('/');
            let end = self.nested(Self::power)?.span.end;
            let name = function.name();
            let (near, far) = (self.written(argument.span.start, middle), self.written(middle, end));
            let whole = self.written(argument.span.start, end);
            let readings = [format!("{name}({whole})"), format!("{name}({near}){far}")];
            return Err(FormulaError::ambiguous(&(start..end), self.written(start, end), readings));
        }
        Ok(self.made(Kind::Call(function, vec![argument]), start))
    }

    /// A call with the arguments that have just been read.
    pub(super) fn call(&self, function: Function, contents: Contents, start: usize) -> Parsed {
        let mut arguments: Vec<Expr> = contents.rows.into_iter().flatten().collect();
        let (arity, count) = (function.arity(), arguments.len());
        if arity.contains(&count) {
            return Ok(self.made(Kind::Call(function, arguments), start));
        }
        if let Some(comma) = contents.tight_comma.filter(|_| count > *arity.end()) {
            return Err(self.decimal_comma(comma, false));
        }
        if function == Function::Norm && count == 2 {
            let order = arguments.remove(1);
            let infinite = order.name().is_some_and(|name| name.eq_ignore_ascii_case("inf"));
            let order = order.literal().or(infinite.then_some(f64::INFINITY));
            return self.norm_of_order(self.made(Kind::Call(function, arguments), start), order);
        }
        let wanted = ["one argument", "two arguments", "three arguments"][arity.start() - 1];
        Err(FormulaError::new(
            &self.since(start),
            format!("{} takes {wanted}, not {count}.", function.name()),
        ))
    }

    /// A name, with MATLAB's `(1)` or Python's `[0]` if that follows.
    fn indexed(&mut self, name: Expr) -> Parsed {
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

    /// `√x`, `∛x`, `\sqrt{x}` or `\sqrt[n]{x}`.
    pub(super) fn root(&mut self) -> Parsed {
        let start = self.here();
        let function = if self.symbol(0) == Some('∛') { Function::Cbrt } else { Function::Sqrt };
        self.at += 1;
        if !self.is_latex || self.symbol(0) != Some('[') {
            return self.applied(function, start);
        }
        let degree = self.bracketed()?;
        let radicand = self.latex_argument()?;
        let kind = if degree.literal() == Some(3.0) {
            Kind::Call(Function::Cbrt, vec![radicand])
        } else {
            let one = self.made(Kind::Number(1.0), start);
            Kind::Power(Box::new(radicand), Box::new(self.quotient(one, degree, start)))
        };
        Ok(self.made(kind, start))
    }

    pub(super) fn fraction(&mut self) -> Parsed {
        let start = self.here();
        self.at += 1;
        let (above, below) = (self.latex_argument()?, self.latex_argument()?);
        Ok(self.quotient(above, below, start))
    }

    fn quotient(&self, above: Expr, below: Expr, start: usize) -> Expr {
        let kind = Kind::Product(vec![(Operator::Times, above), (Operator::Over, below)]);
        Expr { bracketed: true, ..self.made(kind, start) }
    }

    /// A group in braces, or a single character or Greek letter.
    fn latex_argument(&mut self) -> Parsed {
        let token = self.peek(0).clone();
        let written = self.written(token.span.start, token.span.end);
        let single = written.chars().count() == 1 || written.starts_with('\\');
        let kind = match token.lexeme {
            Lexeme::Symbol('{') => return self.bracketed(),
            Lexeme::Number(value) if single => Kind::Number(value),
            Lexeme::Name(name) if single => Kind::Name(name),
            _ => {
                let found = if written.is_empty() { "nothing".into() } else { excerpt(written) };
                let message =
                    format!("An argument in braces should follow, as in \\frac{{a}}{{b}}, but {found} does.");
                return Err(FormulaError::new(&token.span, message));
            }
        };
        self.at += 1;
        Ok(Expr::new(kind, token.span))
    }
}
