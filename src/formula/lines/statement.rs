//! The two sides of each statement, as formulas.

use super::advice::advised;
use super::laws::{Argument, Law};
use super::spelling::{is_among, join_primes, name_features, name_of, spread_extremes};
use super::split::{Piece, Sign, split};
use crate::formula::glyphs::among;
use crate::formula::parser::{Dialect, counts_from_zero, parse_tokens};
use crate::formula::tokens::{Lexeme, Token, tokens};
use crate::formula::{Expr, FormulaError, Function, Kind, Span, Time, excerpt, nearest, timed};

/// The most statements in an update.
pub const MAX_LINES: usize = 200;
/// The most bytes in its text.
const MAX_BYTES: usize = 100_000;

/// One statement.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Where it is written.
    pub span: Span,
    /// The line of the text on which it starts, from 1.
    pub number: usize,
    /// The name on the left, with its ending.
    pub name: String,
    /// The whole left side.
    pub left: Expr,
    /// What stands between the sides.
    pub sign: Sign,
    /// The whole right side, as it is typeset.
    pub right: Expr,
    /// What it does.
    pub statement: Statement,
}

/// What a line does.
#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// Gives the left side the value of the right one, or changes it by that.
    Assign,
    /// Gives the left side a fresh draw.
    Draw {
        /// Its law.
        law: Law,
        /// All of the law's arguments.
        arguments: Vec<Expr>,
        /// The length of a vector of draws.
        size: Option<Expr>,
    },
    /// Defines a function of these names.
    Function(Vec<String>),
}

impl Line {
    /// The formulas that it works out.
    pub fn formulas(&self) -> Vec<&Expr> {
        match &self.statement {
            Statement::Draw { arguments, size, .. } => {
                [&self.left].into_iter().chain(arguments).chain(size).collect()
            }
            Statement::Assign => vec![&self.left, &self.right],
            Statement::Function(_) => vec![&self.right],
        }
    }
}

/// What the rest of a scenario defines, as far as it changes how lines are read.
pub struct Surroundings<'a> {
    /// The variables.
    pub variables: &'a [&'a str],
    /// Those among them that are vectors or matrices.
    pub arrays: &'a [&'a str],
    /// All other names.
    pub others: &'a [&'a str],
}

/// Reads the statements of an update.
pub fn parse_lines(text: &str, around: &Surroundings) -> Result<Vec<Line>, FormulaError> {
    if text.len() > MAX_BYTES {
        return Err(FormulaError::new(
            &(0..0),
            format!("The update is past the limit of {MAX_BYTES} characters. Put large tables in [params]."),
        ));
    }
    let (plain, pieces) = split(text)?;
    match (pieces.first(), pieces.get(MAX_LINES)) {
        (None, _) => {
            return Err(FormulaError::new(
                &(0..text.len()),
                "The update has no lines. Write one, such as x -= alpha*(x - 1).",
            ));
        }
        (_, Some(piece)) => {
            return Err(FormulaError::new(
                &piece.span,
                format!("{} lines is past the limit of {MAX_LINES}.", pieces.len()),
            ));
        }
        _ => {}
    }
    let sides = pieces
        .iter()
        .map(|piece| {
            Ok(Sides::of(&plain, piece)
                .map_err(|error| advised(error, &plain, piece))?
                .with_component(around))
        })
        .collect::<Result<Vec<_>, FormulaError>>()?;
    let counts_from_zero =
        sides.iter().any(|sides| counts_from_zero(&sides.left) || counts_from_zero(&sides.right));
    let mut reader =
        Reader { text: &plain, around, counts_from_zero, defined: Vec::new(), functions: Vec::new() };
    for sides in &sides {
        let (base, time) = timed(sides.name());
        let is_primed = time == Time::Next || is_among(&sides.left[1], "'");
        if reader.parameters(sides).is_some() {
            reader.functions.push(sides.name());
        }
        // The next value of a vector has no prime unless it is written so, since `θ'` is then θ's transpose.
        let hides_prime = time == Time::Next && around.arrays.contains(&base);
        reader.defined.push(if is_primed && !hides_prime { format!("{base}'") } else { base.into() });
    }
    let line = |(sides, piece)| reader.line(sides, piece).map_err(|error| advised(error, &plain, piece));
    sides.iter().zip(&pieces).map(line).collect()
}

/// The tokens on each side of a sign. Each list ends with `End`, and the left one starts with a name.
struct Sides {
    left: Vec<Token>,
    sign: Sign,
    right: Vec<Token>,
}

impl Sides {
    fn of(text: &str, piece: &Piece) -> Result<Self, FormulaError> {
        let written = &text[piece.span.clone()];
        let first_word = written
            .trim_start_matches('\\')
            .split([' ', ':', '{'])
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let is_assigned = |(_, sign): &(Sign, Span)| {
            text[piece.span.start..sign.start].trim().eq_ignore_ascii_case(&first_word)
        };
        if among(&first_word, "for while if else elif repeat until loop end endfor endif def return")
            && !piece.sign.as_ref().is_some_and(is_assigned)
        {
            let message = "The lines are one step, with no loops or branches. Leave out the loop over k, write a choice as \
                           if(test, a, b), and a function as L(t) = ….";
            return Err(FormulaError::new(&piece.span, message));
        }
        let Some((sign, between)) = &piece.sign else {
            let message = "This line changes nothing. Give it a left side and one of =, ←, +=, -= and ~, or start a comment with #.";
            return Err(FormulaError::new(&piece.span, message));
        };
        let (left, right) = (
            tokens_of(text, piece.span.start..between.start)?,
            tokens_of(text, between.end..piece.span.end)?,
        );
        if name_of(&left[0]).is_none() {
            return Err(FormulaError::new(&(piece.span.start..between.end), LEFT_SIDE));
        }
        if right[0].lexeme == Lexeme::End {
            return Err(FormulaError::new(
                between,
                format!("A formula is missing after the {}.", &text[between.clone()]),
            ));
        }
        Ok(Self { left, sign: *sign, right })
    }

    /// The same, with `x1` on the left as `x(1)` where x is a vector.
    fn with_component(mut self, around: &Surroundings) -> Self {
        let (name, first) = (self.name().to_string(), self.left[0].clone());
        let (base, time) = timed(&name);
        let whole = base.trim_end_matches(|last: char| last.is_ascii_digit());
        if let Ok(number) = base[whole.len()..].parse()
            && around.arrays.contains(&whole)
            && !around.variables.contains(&base)
            && time != Time::Primed
        {
            let lexemes = [
                Lexeme::Name(format!("{whole}{}", &name[base.len()..])),
                Lexeme::Symbol('('),
                Lexeme::Number(number),
                Lexeme::Symbol(')'),
            ];
            self.left.splice(..1, lexemes.map(|lexeme| Token { lexeme, spaced: false, ..first.clone() }));
        }
        self
    }

    fn name(&self) -> &str {
        name_of(&self.left[0]).unwrap_or_default()
    }
}

const LEFT_SIDE: &str = "The left side of a line is one name, as in x, x_{k+1}, V[s] or L(t).";

/// The tokens on both sides of every statement, each side with its `End`.
pub(in crate::formula) fn line_tokens(text: &str) -> Option<Vec<Token>> {
    let (plain, pieces) = split(text).ok()?;
    let sides = pieces.iter().flat_map(|Piece { span, sign }| {
        let sign = sign.as_ref().map_or(span.end..span.end, |(_, sign)| sign.clone());
        [span.start..sign.start, sign.end..span.end]
    });
    Some(sides.flat_map(|side| tokens_of(&plain, side).unwrap_or_default()).collect())
}

/// The tokens of a part of `text`, with their places in the whole.
fn tokens_of(text: &str, part: Span) -> Result<Vec<Token>, FormulaError> {
    let shifted = |span: &Span| span.start + part.start..span.end + part.start;
    let mut found = tokens(&text[part.clone()]).map_err(|mut error| {
        error.span = shifted(&error.span);
        error
    })?;
    found.iter_mut().for_each(|token| token.span = shifted(&token.span));
    Ok(found)
}

struct Reader<'a> {
    text: &'a str,
    around: &'a Surroundings<'a>,
    /// The names that lines define.
    defined: Vec<String>,
    functions: Vec<&'a str>,
    counts_from_zero: bool,
}

impl Reader<'_> {
    fn is_defined(&self, name: &str) -> bool {
        self.around.variables.contains(&name)
            || self.around.others.contains(&name)
            || self.defined.iter().any(|own| own == name)
    }

    /// Whether `name` means a law even where no `~` comes before it. The short spellings do not.
    fn is_law(&self, name: &str) -> bool {
        name.len() > 4 && Law::named(name).is_some() && !self.is_defined(name)
    }

    /// The names in `L(a, b) = …`, if that is how the line starts and L is no variable.
    fn parameters(&self, sides: &Sides) -> Option<Vec<String>> {
        let [_, open, inside @ .., close, _] = &sides.left[..] else { return None };
        let is_call = is_among(open, "(") && is_among(close, ")") && sides.sign == Sign::Equals;
        let name =
            |tokens: &[Token]| if let [only] = tokens { name_of(only).map(String::from) } else { None };
        let is_variable = self.around.variables.contains(&timed(sides.name()).0);
        inside
            .split(|token| is_among(token, ",;"))
            .map(name)
            .collect::<Option<_>>()
            .filter(|_| is_call && !is_variable)
    }

    fn formula(&self, tokens: &[Token]) -> Result<Expr, FormulaError> {
        let is_defined = |name: &str| self.is_defined(name);
        let mut tokens = join_primes(tokens.to_vec(), &|base| self.is_defined(&format!("{base}'")));
        if self.around.others.contains(&"phi'") && !self.defined.iter().any(|own| own == "phi") {
            name_features(&mut tokens);
        }
        spread_extremes(&mut tokens, &is_defined)?;
        if let Some([law, _]) = tokens
            .windows(2)
            .find(|two| name_of(&two[0]).is_some_and(|name| self.is_law(name)) && is_among(&two[1], "("))
        {
            let message = format!(
                "A draw needs a line of its own, above this one, as in w ~ {}(…).",
                &self.text[law.span.clone()]
            );
            return Err(FormulaError::new(&law.span, message));
        }
        parse_tokens(
            self.text,
            tokens,
            &is_defined,
            Dialect::Lines { functions: &self.functions, counts_from_zero: self.counts_from_zero },
        )
    }

    fn line(&self, sides: &Sides, piece: &Piece) -> Result<Line, FormulaError> {
        let left_span = piece.span.start..sides.left[sides.left.len() - 2].span.end;
        if Function::named(sides.name()).is_some_and(|function| {
            function.may_go_bare()
                || self.functions.contains(&sides.name()) && Function::is_reserved(sides.name())
        }) {
            return Err(FormulaError::new(
                &sides.left[0].span,
                format!("{} is a function already. Choose another name.", sides.name()),
            ));
        }
        if sides.name().ends_with(['k', 'n', 't']) && is_among(&sides.left[1], "+") {
            let message = "A subscript seems to be lost, as it is in a copy from a PDF. Write x_{k+1} = x_k - alpha_k*(…).";
            return Err(FormulaError::new(&left_span, message));
        } else if is_among(&sides.left[1], ",") {
            return Err(FormulaError::new(
                &left_span,
                "A line sets one name. To move two at once, give each a line, as in x_{k+1} = … and y_{k+1} = ….",
            ));
        }
        let (right, statement) = match (self.parameters(sides), self.draw(sides)?) {
            (Some(parameters), _) => (self.formula(&sides.right)?, Statement::Function(parameters)),
            (None, Some(draw)) => draw,
            (None, None) => (self.formula(&sides.right)?, Statement::Assign),
        };
        let left = self.formula(&sides.left).map_err(|error| {
            if sides.left.iter().any(|token| is_among(token, "([")) {
                error
            } else {
                FormulaError::new(&left_span, LEFT_SIDE)
            }
        })?;
        let calls_itself = |part: &Expr| matches!(&part.kind, Kind::Apply(name, _) if name == sides.name());
        if matches!(statement, Statement::Function(_)) && right.any(&calls_itself) {
            let message = format!(
                "{0} calls itself, which a function cannot do. If {0} is a table, give it a start under [variables], such as {0} = \"zeros(3)\".",
                sides.name()
            );
            return Err(FormulaError::new(&left_span, message));
        }
        let name = match (&statement, left.names().first()) {
            (Statement::Function(_), _) => sides.name().into(),
            (_, Some(name)) if is_place(&left) => (*name).into(),
            _ => return Err(FormulaError::new(&left_span, LEFT_SIDE)),
        };
        let number = self.text[..piece.span.start].matches('\n').count() + 1;
        Ok(Line { span: piece.span.clone(), number, name, left, sign: sides.sign, right, statement })
    }

    /// The right side as a draw, if it is one. After `~`, a formula that is no law gives the probabilities of an index.
    fn draw(&self, sides: &Sides) -> Result<Option<(Expr, Statement)>, FormulaError> {
        let is_drawn = sides.sign == Sign::Draws;
        let mut tokens = &sides.right[..sides.right.len() - 1];
        tokens = if let [call @ .., end] = tokens
            && is_among(end, ".,")
        {
            call
        } else {
            tokens
        };
        tokens = if let [module, point, call @ ..] = tokens
            && name_of(module).is_some_and(|name| among(name, "random rng"))
            && is_among(point, ".")
        {
            call
        } else {
            tokens
        };
        let Some(first) = tokens.first() else { return Ok(None) };
        let (spelt, span) =
            (name_of(first).unwrap_or_default(), first.span.start..tokens[tokens.len() - 1].span.end);
        let inside = match tokens {
            [_] if is_drawn => Some(&tokens[1..]),
            [_, open, inside @ .., close]
                if is_among(open, "([")
                    && is_among(close, ")]")
                    && depths(inside).all(|depth| depth >= 0) =>
            {
                Some(inside)
            }
            _ => None,
        };
        let is_law = |_: &Law| {
            if is_drawn { tokens.len() > 1 || !self.is_defined(spelt) } else { self.is_law(spelt) }
        };
        let Some((law, inside)) = Law::named(spelt).filter(is_law).zip(inside) else {
            if !is_drawn {
                return Ok(None);
            }
            if inside.is_some()
                && !spelt.is_empty()
                && !self.is_defined(timed(spelt).0)
                && Function::named(spelt).is_none()
            {
                let laws = Law::names();
                let near = nearest(spelt, &laws).map(String::from);
                let message = format!("{} is no law. The laws are {}.", excerpt(spelt), laws.join(", "));
                return Err(FormulaError::new(&first.span, message).offering(near.into_iter().collect()));
            }
            let probabilities = self.formula(&sides.right)?;
            return Ok(Some((
                probabilities.clone(),
                Statement::Draw { law: Law::Categorical, arguments: vec![probabilities], size: None },
            )));
        };
        let written = self.arguments(inside)?;
        let shown = |(keyword, value): &Argument| match keyword {
            Some(keyword) => Expr::new(
                Kind::Call(
                    Function::Equal,
                    vec![Expr::new(Kind::Name(keyword.clone()), 0..0), value.clone()],
                ),
                value.span.clone(),
            ),
            None => value.clone(),
        };
        let right = Expr::new(Kind::Apply(spelt.into(), written.iter().map(shown).collect()), span.clone());
        let (arguments, size) = law.arguments(spelt, written, &span, self.text)?;
        Ok(Some((right, Statement::Draw { law, arguments, size })))
    }

    fn arguments(&self, inside: &[Token]) -> Result<Vec<Argument>, FormulaError> {
        let mut levels = depths(inside);
        let parts = inside.split(|token| levels.next() == Some(0) && is_among(token, ","));
        let argument = |tokens: &[Token]| {
            let (keyword, value) = match tokens {
                [name, sign, value @ ..] if is_among(sign, "=") && !value.is_empty() => {
                    (name_of(name).map(String::from), value)
                }
                _ => (None, tokens),
            };
            let last = &value[value.len() - 1];
            let end = Token { lexeme: Lexeme::End, span: last.span.end..last.span.end, ..last.clone() };
            Ok((keyword, self.formula(&[value, &[end]].concat())?))
        };
        parts.filter(|tokens| !tokens.is_empty()).map(argument).collect()
    }
}

/// The brackets that are open after each token.
fn depths(tokens: &[Token]) -> impl Iterator<Item = i32> {
    tokens.iter().scan(0, |depth, token| {
        *depth += i32::from(is_among(token, "([{⟨")) - i32::from(is_among(token, ")]}⟩"));
        Some(*depth)
    })
}

/// Whether a formula is a name, with or without indices.
fn is_place(left: &Expr) -> bool {
    match &left.kind {
        Kind::Name(_) => true,
        Kind::Index(base, _) | Kind::Subscript(base, ..) => is_place(base),
        Kind::Product(factors) => {
            matches!(&factors[..], [(_, name), (_, bracket)] if name.name().is_some() && name.span.end == bracket.span.start && (bracket.bracketed || matches!(bracket.kind, Kind::Matrix(_))))
        }
        _ => false,
    }
}
