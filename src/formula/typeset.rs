//! Sets a formula as a textbook would: fractions stacked, and no bracket or dot that is not needed.

use super::notation::{self, Notation, is_scientific};
use super::{Brackets, Expr, Function, GRAD, Kind, Line, Operator, Sign, check_name};

/// The formula as one MathML Core element, to be put inside `<math>`.
pub fn mathml(expr: &Expr) -> String {
    Typesetter { notation: Notation::MathMl, small: false }.set(expr)
}

/// The formula as LaTeX for math mode. Matrices and some functions need amsmath.
pub fn latex(expr: &Expr) -> String {
    Typesetter { notation: Notation::Latex, small: false }.set(expr)
}

/// An update line as MathML: its left side, and then its sign and right side in pieces between which it may break.
pub fn line_mathml(line: &Line) -> (String, Vec<String>) {
    let typesetter = Typesetter { notation: Notation::MathMl, small: false };
    let sign = match line.sign {
        Sign::Equals => "=",
        Sign::Arrow => "←",
        Sign::Draws => "∼",
        Sign::Changes('+') => "+=",
        Sign::Changes('-') => "−\u{200a}=",
        Sign::Changes('*') => "×=",
        Sign::Changes(_) => "/=",
    };
    let mut pieces = typesetter.pieces(&line.right);
    let sign = format!("<mo stretchy=\"false\" lspace=\"0.2778em\" rspace=\"0.2778em\">{sign}</mo>");
    pieces[0].insert_str(0, &sign);
    (typesetter.set(&line.left), pieces.iter().map(|piece| format!("<mrow>{piece}</mrow>")).collect())
}

/// A name as one MathML element: `alpha` is α, and `A21` is A₂₁. Text that is no name gives `?`.
pub fn name_mathml(name: &str) -> String {
    let plain = name.strip_suffix('\'').unwrap_or(name);
    Notation::MathMl.name(&check_name(plain).map_or("?".into(), |known| known + &name[plain.len()..]))
}

/// How tightly a form holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Signed,
    Product,
    Power,
    Atom,
}

type Factor<'a> = (Operator, &'a Expr);

#[derive(Clone, Copy)]
struct Typesetter {
    notation: Notation,
    /// Inside an exponent, where a quotient takes a slash.
    small: bool,
}

impl Typesetter {
    fn set(self, expr: &Expr) -> String {
        let notation = self.notation;
        match &expr.kind {
            Kind::Number(value) => notation.number(*value),
            Kind::Name(name) => notation.name(name),
            Kind::Negate(operand) => notation.negative(self.after_sign(operand)),
            Kind::Sum(terms) => self.sum(terms),
            Kind::Product(factors) => self.product(factors),
            Kind::Power(base, exponent) if exponent.name() == Some("T") => {
                self.raised(base, &notation.name("T"))
            }
            Kind::Power(base, exponent) => self.raised(base, &self.exponent(exponent)),
            Kind::Call(function, arguments) => self.call(*function, arguments),
            Kind::Apply(name, arguments) => self.applied(name, arguments),
            Kind::Index(base, indices) => {
                let below = indices.iter().map(|index| notation.digits(&index.to_string())).collect();
                let plain =
                    base.name().is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_alphabetic()));
                let base =
                    if plain { self.set(base) } else { notation.fenced(notation::ROUND, &self.set(base)) };
                notation.subscript(&base, &self.listed(below))
            }
            Kind::Subscript(base, inside, brackets) => {
                let marks = if *brackets == Brackets::Round { notation::ROUND } else { notation::SQUARE };
                notation.row(vec![self.within(Binding::Power, base), self.indices(marks, inside)])
            }
            Kind::Colon => notation.tight(notation::COLON),
            Kind::Matrix(rows) => {
                let rows: Vec<_> =
                    rows.iter().map(|row| row.iter().map(|entry| self.set(entry)).collect()).collect();
                notation.matrix(&rows)
            }
        }
    }

    /// A formula as runs of MathML elements. It is cut before each term of a sum, also within a bracket that ends a product.
    fn pieces(self, expr: &Expr) -> Vec<String> {
        let whole = self.set(expr);
        let cut = |part: &Expr, needed: Binding| {
            let mut pieces = self.pieces(part);
            if self.binding(part) < needed {
                if pieces.len() == 1 || whole.contains("<mtable") {
                    return vec![self.within(needed, part)];
                }
                let [open, close] = notation::plain_fences(notation::ROUND);
                pieces[0].insert_str(0, &open);
                pieces.last_mut().into_iter().for_each(|last| last.push_str(&close));
            }
            pieces
        };
        match &expr.kind {
            Kind::Sum(terms) => {
                let mut pieces = cut(&terms[0], Binding::Signed);
                for (sign, size) in terms[1..].iter().map(signed) {
                    let mut own = cut(size, Binding::Product);
                    own[0].insert_str(0, &notation::infix(sign));
                    pieces.extend(own);
                }
                pieces
            }
            Kind::Product(factors)
                if factors.iter().all(|(operator, factor)| {
                    *operator == Operator::Times
                        && !matches!(&factor.kind, Kind::Apply(name, _) if name == GRAD)
                }) =>
            {
                let factors: Vec<Factor> =
                    factors.iter().map(|(operator, factor)| (*operator, factor)).collect();
                let Some(at) = factors.iter().rposition(|factor| matches!(factor.1.kind, Kind::Sum(_)))
                else {
                    return vec![whole];
                };
                let mut pieces = cut(factors[at].1, Binding::Product);
                let (before, after) = (&factors[..at], &factors[at + 1..]);
                if !before.is_empty() {
                    let joint = self.joint(Some(factors[at - 1].1), factors[at]).unwrap_or_default();
                    pieces[0].insert_str(0, &(self.side_by_side(before) + &joint));
                }
                if let (Some(&next), Some(last)) = (after.first(), pieces.last_mut()) {
                    last.extend(self.joint(Some(factors[at].1), next));
                    last.push_str(&self.side_by_side(after));
                }
                pieces
            }
            _ => vec![whole],
        }
    }

    /// A function that the lines define, a law, or a gradient.
    fn applied(self, name: &str, arguments: &[Expr]) -> String {
        let notation = self.notation;
        let argument = |argument: &Expr| match &argument.kind {
            // A law's keyword is written nowhere, unlike the left side of a comparison.
            Kind::Call(Function::Equal, sides) if sides[0].span.is_empty() && sides[0].name().is_some() => {
                notation.row(vec![
                    self.set(&sides[0]),
                    notation.operator(notation::EQUALS),
                    self.set(&sides[1]),
                ])
            }
            _ => self.set(argument),
        };
        let fenced = |arguments: &[Expr]| {
            notation.fenced(notation::ROUND, &self.listed(arguments.iter().map(argument).collect()))
        };
        match arguments {
            [formula, variable] if name == GRAD => notation.row(vec![
                notation.subscript(&notation.nabla(), &self.exponent(variable)),
                notation.thin_space(),
                self.within(Binding::Power, formula),
            ]),
            [call] if name == GRAD => notation.row(vec![notation.nabla(), self.set(call)]),
            _ => notation.applied(notation.name(name), fenced(arguments)),
        }
    }

    fn indices(self, marks: [notation::Mark; 2], inside: &Expr) -> String {
        self.notation
            .fenced(marks, &self.listed(inside.listed().into_iter().map(|index| self.set(index)).collect()))
    }

    /// `expr`, in brackets unless it holds together at least as tightly as `needed`.
    fn within(self, needed: Binding, expr: &Expr) -> String {
        let set = self.set(expr);
        if self.binding(expr) < needed { self.notation.fenced(notation::ROUND, &set) } else { set }
    }

    fn binding(self, expr: &Expr) -> Binding {
        match &expr.kind {
            Kind::Sum(_) => Binding::Sum,
            Kind::Negate(_) => Binding::Signed,
            Kind::Product(_) => Binding::Product,
            Kind::Number(value) if is_scientific(*value) => Binding::Product,
            Kind::Power(..) | Kind::Call(Function::Transpose | Function::Pow, _) => Binding::Power,
            Kind::Call(Function::Exp, arguments) if self.fits_above(&arguments[0]) => Binding::Power,
            _ => Binding::Atom,
        }
    }

    fn after_sign(self, term: &Expr) -> String {
        self.within(Binding::Product, term)
    }

    fn sum(self, terms: &[Expr]) -> String {
        let mut parts = vec![self.within(Binding::Signed, &terms[0])];
        for (sign, size) in terms[1..].iter().map(signed) {
            parts.extend([self.notation.operator(sign), self.after_sign(size)]);
        }
        self.notation.row(parts)
    }

    /// Divisors that follow one another go under one line, with all that came before them above it.
    fn product(self, factors: &[(Operator, Expr)]) -> String {
        let factors: Vec<Factor> = factors.iter().map(|(operator, factor)| (*operator, factor)).collect();
        let mut parts = Vec::new();
        for group in factors.chunk_by(|left, right| left.0 != Operator::Over || right.0 == Operator::Over) {
            let (above, below) =
                group.split_at(group.iter().take_while(|factor| factor.0 != Operator::Over).count());
            if !parts.is_empty() {
                let needs_mark = self.small || !below.is_empty();
                let mark = if above[0].0 == Operator::Each { notation::EACH } else { notation::DOT };
                parts.extend(if needs_mark {
                    Some(self.notation.operator(mark))
                } else {
                    self.joint(None, above[0])
                });
            }
            parts.push(match below {
                [] => self.side_by_side(above),
                _ if self.small => {
                    let mut line = vec![self.side_by_side(above)];
                    for (_, divisor) in below {
                        line.extend([self.notation.slash(), self.within(Binding::Power, divisor)]);
                    }
                    self.notation.row(line)
                }
                _ => self.notation.fraction(&self.storey(above), &self.storey(below)),
            });
        }
        self.notation.row(parts)
    }

    /// A numerator or a denominator, which the line already holds together.
    fn storey(self, factors: &[Factor]) -> String {
        if let [(_, only)] = factors { self.set(only) } else { self.side_by_side(factors) }
    }

    fn side_by_side(self, factors: &[Factor]) -> String {
        let mut parts = Vec::new();
        for (place, &(operator, factor)) in factors.iter().enumerate() {
            if place > 0 {
                parts.extend(self.joint(Some(factors[place - 1].1), (operator, factor)));
            }
            // `x(s)` and `Q(s, a)` may be entries, so they keep their brackets.
            let is_plain = |index: &&Expr| index.name().is_some() || index.literal().is_some();
            if let Some((_, name)) = factors[..place].last()
                && name.name().is_some()
                && name.span.end == factor.span.start
                && !factor.span.is_empty()
                && (factor.bracketed || factor.listed().len() == 2)
                && factor.listed().iter().all(is_plain)
            {
                parts.push(self.indices(notation::ROUND, factor));
                continue;
            }
            // `a ⊙ (B c)` needs its brackets, and so does `(1/2) y` on one line.
            let open = match &factor.kind {
                Kind::Product(inner) => {
                    let stacked = !self.small && inner.last().is_some_and(|last| last.0 == Operator::Over);
                    let plain = inner.iter().all(|factor| factor.0 == Operator::Times);
                    stacked || (plain && (place == 0 || operator == Operator::Over))
                }
                // A gradient would seem to take in the factors after it.
                Kind::Apply(name, own) if name == GRAD && own.len() == 2 && place + 1 < factors.len() => {
                    parts.push(self.notation.fenced(notation::ROUND, &self.set(factor)));
                    continue;
                }
                _ => true,
            };
            parts.push(self.within(if open { Binding::Product } else { Binding::Power }, factor));
        }
        self.notation.row(parts)
    }

    /// What stands between two factors: an operator, a thin space or nothing.
    fn joint(self, left: Option<&Expr>, (operator, right): Factor) -> Option<String> {
        let is_number = |expr: &Expr| matches!(expr.kind, Kind::Number(_));
        let is_scalar = left.is_none_or(is_number);
        let before_fraction = left.is_some_and(is_number) && matches!(right.kind, Kind::Product(_));
        if operator == Operator::Each {
            Some(self.notation.operator(notation::EACH))
        } else if (operator == Operator::Dot && !is_scalar)
            || is_number(leftmost(right))
            || before_fraction
            || (left.is_some_and(|left| left.name().is_some()) && right.literal().is_some())
        {
            Some(self.notation.operator(notation::DOT))
        } else {
            let spaced = left.is_some_and(|left| self.is_word(left)) || self.is_word(leftmost(right));
            spaced.then(|| self.notation.thin_space())
        }
    }

    /// Whether it is set in upright letters, which would run into a neighbour's.
    fn is_word(self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Name(name) => Notation::Latex.name(name).starts_with("\\mathrm"),
            Kind::Subscript(base, ..) => self.is_word(base),
            Kind::Apply(name, _) => name.len() > 2,
            Kind::Call(Function::Exp, arguments) => !self.fits_above(&arguments[0]),
            Kind::Call(function, _) => {
                use Function::*;
                !matches!(function, Sqrt | Cbrt | Abs | Bars | Norm | Dot | Transpose | Pow)
            }
            _ => false,
        }
    }

    fn exponent(self, expr: &Expr) -> String {
        Self { small: true, ..self }.set(expr)
    }

    fn raised(self, base: &Expr, above: &str) -> String {
        self.notation.superscript(&self.within(Binding::Atom, base), above)
    }

    /// Whether exp(`argument`) is short enough to read well as a power of e.
    fn fits_above(self, argument: &Expr) -> bool {
        let (mut waiting, mut count) = (vec![argument], 0);
        while let Some(expr) = waiting.pop() {
            count += 1;
            if count > 8 || matches!(expr.kind, Kind::Matrix(_) | Kind::Call(Function::Exp, _)) {
                return false;
            }
            waiting.extend(expr.parts());
        }
        !self.small
    }

    fn listed(self, items: Vec<String>) -> String {
        let with_commas = items.into_iter().flat_map(|item| [self.notation.operator(notation::COMMA), item]);
        self.notation.row(with_commas.skip(1).collect())
    }

    fn call(self, function: Function, arguments: &[Expr]) -> String {
        let notation = self.notation;
        let Some(first) = arguments.first() else { return notation.bold_one() };
        if let Some(sign) = notation::relation(function) {
            let test = notation.row(vec![self.set(first), notation.operator(sign), self.set(&arguments[1])]);
            return notation.row(vec![notation.bold_one(), notation.fenced(notation::SQUARE, &test)]);
        }
        let fenced = |marks| {
            notation
                .fenced(marks, &self.listed(arguments.iter().map(|argument| self.set(argument)).collect()))
        };
        match function {
            Function::Exp if self.fits_above(first) => {
                notation.superscript(&notation.name("e"), &self.exponent(first))
            }
            Function::Sqrt | Function::Cbrt => notation.root(&self.set(first), function == Function::Cbrt),
            Function::Abs | Function::Bars => fenced(notation::BARS),
            Function::Floor => fenced(notation::FLOOR),
            Function::Ceil => fenced(notation::CEILING),
            Function::Norm => fenced(notation::NORM),
            Function::Dot => fenced(notation::ANGLES),
            Function::Transpose => self.raised(first, &notation.transpose_mark()),
            Function::Pow => self.raised(first, &self.exponent(&arguments[1])),
            _ => notation.applied(notation.function_name(function.name()), fenced(notation::ROUND)),
        }
    }
}

/// A later term of a sum, as its sign and what follows that.
fn signed(term: &Expr) -> (notation::Mark, &Expr) {
    match &term.kind {
        // A negative number filled in for a name has no span, and keeps its own sign.
        Kind::Negate(size) if !term.bracketed && !term.span.is_empty() => (notation::MINUS, size),
        _ => (notation::PLUS, term),
    }
}

/// The part of a factor that is read first.
fn leftmost(expr: &Expr) -> &Expr {
    match &expr.kind {
        Kind::Power(base, _) => leftmost(base),
        Kind::Call(Function::Pow | Function::Transpose, arguments) => leftmost(&arguments[0]),
        Kind::Product(factors) if factors.iter().all(|factor| factor.0 != Operator::Over) => {
            leftmost(&factors[0].1)
        }
        _ => expr,
    }
}
