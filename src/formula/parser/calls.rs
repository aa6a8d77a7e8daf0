//! What starts with a name or a command: calls, methods, roots and fractions.

use super::brackets::Contents;
use super::{Dialect, Parsed, Parser};
use crate::formula::error::excerpt;
use crate::formula::glyphs::among;
use crate::formula::tokens::{Lexeme, Token};
use crate::formula::{Expr, FormulaError, Function, GRAD, Kind, Operator};

impl Parser<'_> {
    pub(super) fn named(&mut self, name: String) -> Parsed {
        let start = self.here();
        self.at += 1;
        if let Dialect::Lines { functions, .. } = self.dialect
            && self.symbol(0) == Some('(')
            && (functions.contains(&name.as_str()) || (name == GRAD && !(self.is_defined)(&name)))
        {
            let arguments = self.contents_with("")?.rows.concat();
            return Ok(self.made(Kind::Apply(name, arguments), start));
        }
        let function =
            Function::named(&name).filter(|_| Function::is_reserved(&name) || !(self.is_defined)(&name));
        // Julia's `exp.(x)`.
        self.at +=
            usize::from(function.is_some() && self.symbol(0) == Some('.') && self.symbol(1) == Some('('));
        let opens = matches!(self.symbol(0), Some('(' | '[' | '{'));
        match function {
            Some(function) if opens || function.may_go_bare() => self.function(function, start),
            _ if opens && among(&name, "array asarray tensor") => self.bracketed(),
            _ => self.indexed(self.made(Kind::Name(name), start)),
        }
    }

    /// `∇_x L(x, y)`, or `∇L(x)`.
    pub(super) fn nabla(&mut self) -> Parsed {
        let start = self.here();
        self.at += 1;
        let variable = match (self.skip('_'), self.peek(0).clone()) {
            (false, _) => None,
            (true, Token { lexeme: Lexeme::Name(name), span, .. }) => {
                self.at += 1;
                Some(Expr::new(Kind::Name(name), span))
            }
            (true, _) => Some(self.bracketed()?),
        };
        let formula = self.nested(Self::operand)?;
        Ok(self.made(Kind::Apply(GRAD.into(), [formula].into_iter().chain(variable).collect()), start))
    }

    /// The function of a method that comes next, such as `.sum()`.
    pub(super) fn method_follows(&self) -> Option<Function> {
        match (self.symbol(0), &self.peek(1).lexeme, self.symbol(2)) {
            (Some('.'), Lexeme::Name(name), Some('(')) if name == "t" => Some(Function::Transpose),
            (Some('.'), Lexeme::Name(name), Some('(')) => Function::named(name),
            _ => None,
        }
    }

    /// `A.dot(x)` as `dot(A, x)`.
    pub(super) fn method(&mut self, function: Function, receiver: Expr, start: usize) -> Parsed {
        self.at += 2;
        let mut contents = if self.symbol(1) == Some(')') {
            self.at += 2;
            Contents::default()
        } else {
            self.arguments(function)?
        };
        contents.rows.insert(0, vec![receiver]);
        self.refuse_axis(function, &contents, start)?;
        self.call(function, contents, start)
    }

    /// The bracket of a call. A vector has one axis, so an option that names it changes nothing.
    fn arguments(&mut self, function: Function) -> Parsed<Contents> {
        self.contents_with(if function.has_axis() { "axis dim dims" } else { "" })
    }

    /// NumPy's `np.max(b, 0)` is the greatest entry of b, but is often typed for `np.maximum(b, 0)`.
    fn refuse_axis(&self, function: Function, contents: &Contents, start: usize) -> Parsed<()> {
        let arguments: Vec<&Expr> = contents.rows.iter().flatten().collect();
        let ([vector, axis], Function::Min | Function::Max) = (&arguments[..], function) else {
            return Ok(());
        };
        let (span, name) = (self.since(start), function.name());
        let (written, vector) =
            (self.written(start, span.end), self.written(vector.span.start, vector.span.end));
        let is_spelt = |owner: &str| {
            [".", ".a"].iter().any(|point| written.starts_with(&format!("{owner}{point}{name}(")))
        };
        if axis.literal().is_none_or(|axis| axis != 0.0 && axis != -1.0)
            || !["np", "numpy", "jnp", "jax.numpy", "torch", vector].into_iter().any(is_spelt)
        {
            return Ok(());
        }
        let axis = self.written(axis.span.start, axis.span.end);
        let mut error = FormulaError::ambiguous(
            &span,
            written,
            [format!("{name}({vector})"), format!("{name}imum({vector}, {axis})")],
        );
        error.message += " NumPy takes the second argument as an axis, which gives the first of these.";
        Err(error)
    }

    /// A bold 1: an indicator if a comparison follows, and otherwise a vector of ones.
    pub(super) fn bold_one(&mut self) -> Parsed {
        let start = self.here();
        self.at += 1;
        if self.skip('_') {
            let below = self.nested(Self::operand)?;
            return Ok(if below.any(&Expr::is_comparison) {
                Expr { span: self.since(start), ..below }
            } else {
                self.made(Kind::Call(Function::Ones, vec![below]), start)
            });
        }
        let mut depth = 0;
        let bracket = self.tokens[self.at..].iter().map_while(|token| {
            let symbol = if let Lexeme::Symbol(symbol) = token.lexeme { symbol } else { ' ' };
            depth += i32::from("([{".contains(symbol)) - i32::from(")]}".contains(symbol));
            (depth > 0).then_some((depth, symbol))
        });
        if { bracket }.any(|(depth, symbol)| depth == 1 && "<≤>≥=≡≠".contains(symbol)) {
            let test = self.bracketed()?;
            return Ok(Expr { span: self.since(start), ..test });
        }
        Ok(self.made(Kind::Call(Function::Ones, Vec::new()), start))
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
            let contents = self.arguments(function)?;
            self.refuse_axis(function, &contents, start)?;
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
            // The whole first argument is raised, as if it had brackets of its own.
            arguments[0].bracketed |= function == Function::Pow;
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
