//! Recursive descent over the tokens. This file has the operators, from the loosest to the tightest.

mod brackets;
mod calls;
mod indices;
mod mistakes;

pub(super) use indices::counts_from_zero;

use super::glyphs::{BOLD_ONE, FRACTION, OPEN_BAR, OPEN_NORM, OPEN_TABLE};
use super::tokens::{EACH_POWER, Lexeme, Token, tokens};
use super::{Expr, FormulaError, Function, Kind, Operator, Span};

/// How deeply brackets, calls, powers and signs may nest. Sums and products may have any length.
pub const MAX_DEPTH: usize = 100;

type Parsed<T = Expr> = Result<T, FormulaError>;

/// Reads a formula in plain, Unicode, Python, MATLAB or LaTeX spelling.
pub fn parse(text: &str) -> Result<Expr, FormulaError> {
    parse_among(text, &|_| false)
}

/// As [`parse`], where some names are known to be defined. Such a name wins over most functions.
pub fn parse_among(text: &str, is_defined: &dyn Fn(&str) -> bool) -> Result<Expr, FormulaError> {
    parse_tokens(text, tokens(text)?, is_defined, Dialect::Formula)
}

/// As [`parse_among`], for a formula that may call these `functions`.
pub fn parse_calling(
    text: &str,
    is_defined: &dyn Fn(&str) -> bool,
    functions: &[&str],
) -> Result<Expr, FormulaError> {
    parse_tokens(text, tokens(text)?, is_defined, Dialect::Lines { functions, counts_from_zero: false })
}

/// What is being read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect<'a> {
    /// A formula by itself.
    Formula,
    /// A side of an update line, which may call `grad` and these functions. A `[0]` in any line makes all count from zero.
    Lines { functions: &'a [&'a str], counts_from_zero: bool },
}

/// As [`parse_among`], for some `tokens` of `text`.
pub(super) fn parse_tokens(
    text: &str,
    tokens: Vec<Token>,
    is_defined: &dyn Fn(&str) -> bool,
    dialect: Dialect,
) -> Result<Expr, FormulaError> {
    let counts_from_zero =
        matches!(dialect, Dialect::Lines { counts_from_zero: true, .. }) || counts_from_zero(&tokens);
    let mut parser = Parser {
        text,
        tokens,
        at: 0,
        depth: 0,
        inside: Inside::default(),
        is_latex: text.contains('\\'),
        counts_from_zero,
        is_defined,
        dialect,
    };
    if dialect == Dialect::Formula {
        parser.skip_left_side();
    }
    let formula = parser.comparison()?;
    // A formula that ends a sentence or a line of code keeps its punctuation.
    let _ = parser.skip('.') || parser.skip(',') || parser.skip(';');
    if parser.peek(0).lexeme == Lexeme::End {
        return Ok(formula);
    }
    if matches!(parser.tokens[parser.at - 1].lexeme, Lexeme::Symbol('.' | ',' | ';')) {
        parser.at -= 1;
    }
    Err(parser.unexpected())
}

/// What the innermost bracket changes in the grammar.
#[derive(Clone, Copy, Default)]
struct Inside {
    /// The bar that would close it.
    bar: Option<char>,
    /// Whether a space parts two entries, as in MATLAB's `[1 -2]`.
    spaces_part: bool,
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    at: usize,
    depth: usize,
    inside: Inside,
    is_latex: bool,
    /// Whether some index is `[0]`, which shows that all of them count as in Python.
    counts_from_zero: bool,
    is_defined: &'a dyn Fn(&str) -> bool,
    dialect: Dialect<'a>,
}

impl Parser<'_> {
    fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    fn symbol(&self, ahead: usize) -> Option<char> {
        if let Lexeme::Symbol(symbol) = self.peek(ahead).lexeme { Some(symbol) } else { None }
    }

    fn skip(&mut self, symbol: char) -> bool {
        let found = self.symbol(0) == Some(symbol);
        self.at += usize::from(found);
        found
    }

    /// Where the next token starts.
    fn here(&self) -> usize {
        self.peek(0).span.start
    }

    /// From `start` to the end of the last token read.
    fn since(&self, start: usize) -> Span {
        start..self.tokens[self.at.saturating_sub(1)].span.end.max(start)
    }

    fn made(&self, kind: Kind, start: usize) -> Expr {
        Expr::new(kind, self.since(start))
    }

    /// The text between two places.
    fn written(&self, start: usize, end: usize) -> &str {
        self.text.get(start..end).unwrap_or_default().trim_ascii()
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= MAX_DEPTH {
            return Ok(());
        }
        let message =
            format!("The formula nests too deeply: the limit is {MAX_DEPTH} brackets, calls and signs.");
        Err(FormulaError::new(&self.peek(0).span, message))
    }

    fn nested(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        self.deepen()?;
        let expr = read(self)?;
        self.depth -= 1;
        Ok(expr)
    }

    /// Passes over the `g =` or `g(x, y) =` of a pasted definition.
    fn skip_left_side(&mut self) {
        let names_drift = matches!(&self.peek(0).lexeme, Lexeme::Name(name) if name == "f" || name == "g");
        let is_argument =
            |token: &&Token| matches!(token.lexeme, Lexeme::Name(_) | Lexeme::Symbol('(' | ',' | ';' | ')'));
        let length = self.tokens.iter().take_while(is_argument).count();
        if names_drift && self.symbol(length) == Some('=') {
            self.at = length + 1;
        }
    }

    /// A sum, or sums that are compared. As in print, `a < b < c` holds where both comparisons do.
    fn comparison(&mut self) -> Parsed {
        let start = self.here();
        let (mut left, mut tests) = (self.sum()?, Vec::new());
        loop {
            let function = match self.symbol(0) {
                Some('<') => Function::Less,
                Some('≤') => Function::LessEqual,
                Some('>') if self.inside.bar != Some('>') => Function::Greater,
                Some('≥') => Function::GreaterEqual,
                Some('≡') => Function::Equal,
                Some('=') if self.inside.bar == Some('}') => Function::Equal,
                Some('≠') => Function::NotEqual,
                _ => break,
            };
            // The middle of a chain is copied, so chains within chains would double at each level.
            if !tests.is_empty() && left.any(&Expr::is_comparison) {
                return Err(FormulaError::new(
                    &left.span,
                    "A chain of comparisons cannot hold another. Write (a < b)*(b < c).",
                ));
            }
            self.at += 1;
            let right = self.sum()?;
            let sides = vec![std::mem::replace(&mut left, right.clone()), right];
            tests.push((Operator::Each, self.made(Kind::Call(function, sides), start)));
        }
        Ok(match tests.len() {
            0 => left,
            1 => tests.remove(0).1,
            _ => {
                tests[0].0 = Operator::Times;
                self.made(Kind::Product(tests), start)
            }
        })
    }

    fn sum(&mut self) -> Parsed {
        let start = self.here();
        let mut terms = vec![self.signed(Self::product)?];
        while let Some(sign @ ('+' | '-')) = self.symbol(0) {
            if self.inside.spaces_part && self.peek(0).spaced && !self.peek(1).spaced {
                break;
            }
            let at_sign = self.here();
            self.at += 1;
            let term = self.signed(Self::product)?;
            terms.push(if sign == '-' { term.negated(at_sign) } else { term });
        }
        Ok(if terms.len() == 1 { terms.remove(0) } else { self.made(Kind::Sum(terms), start) })
    }

    /// Any number of signs, and then what `read` reads.
    fn signed(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.here();
        let Some(sign @ ('+' | '-')) = self.symbol(0) else { return read(self) };
        self.at += 1;
        self.deepen()?;
        let operand = self.signed(read)?;
        self.depth -= 1;
        Ok(if sign == '-' { operand.negated(start) } else { operand })
    }

    fn product(&mut self) -> Parsed {
        let start = self.here();
        let mut factors = vec![(Operator::Times, self.power()?)];
        // Where the present run of factors with no operator between them began.
        let mut run = 0;
        loop {
            let operator = match self.symbol(0) {
                Some('*') => Operator::Times,
                Some('·') => Operator::Dot,
                Some('⊙') => Operator::Each,
                Some('/') => Operator::Over,
                _ if self.factor_follows() => {
                    let factor = self.adjacent_factor(&factors, run)?;
                    factors.push((Operator::Times, factor));
                    continue;
                }
                _ => break,
            };
            self.at += 1;
            let factor = self.signed(Self::power)?;
            if operator == Operator::Over {
                self.check_divisor(&factors[factors.len() - 1].1, &factor)?;
            }
            run = factors.len();
            factors.push((operator, factor));
        }
        Ok(if factors.len() == 1 { factors.remove(0).1 } else { self.made(Kind::Product(factors), start) })
    }

    /// Whether the next token starts a factor of a product that is written without an operator.
    fn factor_follows(&self) -> bool {
        let starts_factor = match self.peek(0).lexeme {
            Lexeme::Number(_) | Lexeme::Name(_) => true,
            Lexeme::Symbol(bar @ ('|' | '‖')) => self.inside.bar != Some(bar),
            Lexeme::Symbol(symbol) => {
                matches!(
                    symbol,
                    '(' | '['
                        | '{'
                        | '⟨'
                        | '√'
                        | '∛'
                        | '∇'
                        | FRACTION
                        | BOLD_ONE
                        | OPEN_BAR
                        | OPEN_NORM
                        | OPEN_TABLE
                )
            }
            Lexeme::End => false,
        };
        starts_factor && !(self.inside.spaces_part && self.peek(0).spaced)
    }

    /// An operand with its exponents, transposes, subscripts and methods.
    fn power(&mut self) -> Parsed {
        let (start, depth) = (self.here(), self.depth);
        let mut base = self.operand()?;
        loop {
            let kind = if self.skip_transpose() {
                Kind::Call(Function::Transpose, vec![base])
            } else if self.skip_positive_part(&base)? {
                Kind::Call(Function::Relu, vec![base])
            } else if let Some(brackets) = self.subscript_follows() {
                Kind::Subscript(Box::new(base), Box::new(self.bracketed()?), brackets)
            } else if let Some(function) = self.method_follows() {
                self.method(function, base, start)?.kind
            } else if self.skip('^') {
                Kind::Power(Box::new(base), Box::new(self.exponent()?))
            } else if self.skip(EACH_POWER) {
                Kind::Call(Function::Pow, vec![base, self.exponent()?])
            } else {
                self.depth = depth;
                return Ok(base);
            };
            base = self.made(kind, start);
            self.deepen()?;
        }
    }

    fn exponent(&mut self) -> Parsed {
        if self.symbol(0) == Some('{') {
            return self.nested(Self::operand);
        }
        // Not `power`, which would give the T what follows it, such as the `'` of `A^T'`.
        if matches!(&self.peek(0).lexeme, Lexeme::Name(name) if name == "T") && self.symbol(1) != Some('^') {
            self.at += 1;
            return Ok(Expr::new(Kind::Name("T".into()), self.tokens[self.at - 1].span.clone()));
        }
        self.nested(|parser| parser.signed(Self::power))
    }

    /// Passes over the sign of `[x]_+` or `(x)^+`.
    fn skip_positive_part(&mut self, base: &Expr) -> Parsed<bool> {
        let starts_exponent = |token: &Token| {
            !token.spaced && matches!(token.lexeme, Lexeme::Number(_) | Lexeme::Name(_) | Lexeme::Symbol('('))
        };
        let length = match [0, 1, 2, 3].map(|ahead| self.symbol(ahead)) {
            [Some('^' | '_'), Some('{'), Some('+'), Some('}')] => 4,
            [Some('_'), Some('+'), ..] => 2,
            [Some('^'), Some('+'), ..] if !starts_exponent(self.peek(2)) => 2,
            _ => return Ok(false),
        };
        let is_raised = self.symbol(0) == Some('^');
        self.at += length;
        if is_raised && !base.bracketed {
            let message = "A raised + may be a positive part, a next value or an inverse. For the positive part, write relu(…).";
            return Err(FormulaError::new(&self.since(base.span.start), message));
        }
        Ok(true)
    }

    fn skip_transpose(&mut self) -> bool {
        let length = match [0, 1, 2, 3].map(|ahead| self.symbol(ahead)) {
            [Some('\'' | '⊤'), ..] => 1,
            [Some('^'), Some('⊤'), ..] => 2,
            [Some('^'), Some('{'), Some('⊤'), Some('}')] => 4,
            _ => 0,
        };
        self.at += length;
        length > 0
    }

    fn operand(&mut self) -> Parsed {
        let Token { lexeme, span, .. } = self.peek(0).clone();
        match lexeme {
            Lexeme::Number(value) => {
                self.at += 1;
                Ok(Expr::new(Kind::Number(value), span))
            }
            Lexeme::Name(name) => self.named(name),
            Lexeme::Symbol('√' | '∛') => self.root(),
            Lexeme::Symbol('∇') if self.dialect != Dialect::Formula => self.nabla(),
            Lexeme::Symbol(FRACTION) => self.fraction(),
            Lexeme::Symbol(BOLD_ONE) => self.bold_one(),
            Lexeme::Symbol(':') if matches!(self.symbol(1), Some(',' | ']' | ')')) => {
                self.at += 1;
                Ok(Expr::new(Kind::Colon, span))
            }
            _ => self.bracketed(),
        }
    }
}
