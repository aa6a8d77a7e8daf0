//! The syntax tree. Sums and products are flat, so its depth is bounded by the nesting limit.

use super::{Function, Span};

/// A formula, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    /// What it is.
    pub kind: Kind,
    /// Where it was written, with its brackets.
    pub span: Span,
    /// Whether it was written in brackets: `(xy)^2` is not `xy^2`.
    pub bracketed: bool,
}

/// The name under which a derivative is applied.
pub const GRAD: &str = "grad";

/// The forms that a formula can take.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A number that is not negative.
    Number(f64),
    /// A name, in its canonical spelling.
    Name(String),
    /// Minus its operand.
    Negate(Box<Expr>),
    /// Terms to add. One that is subtracted is a `Negate`.
    Sum(Vec<Expr>),
    /// Factors from left to right, each with the operator before it. The first has `Times`.
    Product(Vec<(Operator, Expr)>),
    /// A base and its exponent.
    Power(Box<Expr>, Box<Expr>),
    /// A function and its arguments, of which there are as many as it takes.
    Call(Function, Vec<Expr>),
    /// What only update lines call: a function of their own, [`GRAD`], or a law.
    Apply(String, Vec<Expr>),
    /// A component, or a row and a column, counted from 1.
    Index(Box<Expr>, Vec<usize>),
    /// A value and the bracket that follows it, which holds indices that are not all literal. After a number, the
    /// bracket is a factor.
    Subscript(Box<Expr>, Box<Expr>, Brackets),
    /// The index `:`, which takes a whole row or column.
    Colon,
    /// Rows of equal length. A vector has one entry in each row.
    Matrix(Vec<Vec<Expr>>),
}

/// How a subscript is written, which tells how a literal number in it counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Brackets {
    /// From 1.
    Round,
    /// From 0 or from 1: nothing tells which.
    Square,
    /// From 0, since the formula has a `[0]`.
    Python,
}

/// What joins a factor to those before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    /// `*`, or nothing: the matrix product where shapes call for it.
    Times,
    /// `·` or `@`: like `Times`, but the inner product between two vectors.
    Dot,
    /// `.*` or `⊙`: entry by entry.
    Each,
    /// `/`: entry by entry.
    Over,
}

impl Expr {
    pub(super) fn new(kind: Kind, span: Span) -> Self {
        Self { kind, span, bracketed: false }
    }

    pub(super) fn negated(self, start: usize) -> Self {
        let span = start..self.span.end;
        Self::new(Kind::Negate(Box::new(self)), span)
    }

    /// A number to typeset.
    pub fn number(value: f64) -> Self {
        let size = Self::new(Kind::Number(value.abs()), 0..0);
        if value < 0.0 { size.negated(0) } else { size }
    }

    /// Rows of numbers to typeset. A single entry stands without brackets.
    pub fn matrix(rows: &[Vec<f64>]) -> Self {
        match rows {
            [row] if row.len() == 1 => Self::number(row[0]),
            _ => {
                let rows = rows.iter().map(|row| row.iter().copied().map(Self::number).collect());
                Self::new(Kind::Matrix(rows.collect()), 0..0)
            }
        }
    }

    /// The value, if this is a number with or without a sign.
    pub fn literal(&self) -> Option<f64> {
        match &self.kind {
            Kind::Number(value) => Some(*value),
            Kind::Negate(operand) => operand.literal().map(|value| -value),
            _ => None,
        }
    }

    /// The name, if this is nothing else.
    pub fn name(&self) -> Option<&str> {
        if let Kind::Name(name) = &self.kind { Some(name) } else { None }
    }

    /// The entries of a list in brackets, or else this one formula.
    pub fn listed(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Matrix(rows) if rows[0].len() == 1 => self.parts(),
            _ => vec![self],
        }
    }

    /// What this is a power or a transpose of, outside all brackets: the `(s)` of `(s)^2`.
    pub fn stem(&self) -> &Expr {
        match &self.kind {
            Kind::Power(..) | Kind::Call(Function::Transpose | Function::Pow, _)
                if !self.bracketed && self.parts()[0].span.start == self.span.start =>
            {
                self.parts()[0].stem()
            }
            _ => self,
        }
    }

    /// The formula with another [`Self::stem`].
    pub fn with_stem(&self, stem: Expr) -> Expr {
        let mut changed = self.clone();
        let (mut old, mut new) = (self, &mut changed);
        while !std::ptr::eq(old, self.stem()) {
            (old, new) = (old.parts()[0], new.parts_mut().swap_remove(0));
        }
        *new = stem;
        changed
    }

    /// Whether `holds` is true of this formula or of any within it.
    pub fn any(&self, holds: &dyn Fn(&Expr) -> bool) -> bool {
        holds(self) || self.parts().into_iter().any(|part| part.any(holds))
    }

    pub(super) fn is_comparison(&self) -> bool {
        matches!(self.kind, Kind::Call(function, _) if function.is_comparison())
    }

    /// Every name, in the order written and with repeats. Functions are not among them.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        let mut waiting = vec![self];
        while let Some(expr) = waiting.pop() {
            names.extend(expr.name());
            waiting.extend(expr.parts().into_iter().rev());
        }
        names
    }

    /// The formulas that it is made of.
    pub fn parts(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Number(_) | Kind::Name(_) | Kind::Colon => Vec::new(),
            Kind::Negate(part) | Kind::Index(part, _) => vec![part],
            Kind::Sum(parts) | Kind::Call(_, parts) | Kind::Apply(_, parts) => parts.iter().collect(),
            Kind::Product(factors) => factors.iter().map(|(_, factor)| factor).collect(),
            Kind::Power(first, second) | Kind::Subscript(first, second, _) => vec![first, second],
            Kind::Matrix(rows) => rows.iter().flatten().collect(),
        }
    }

    /// As [`Self::parts`], to change them.
    pub fn parts_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.kind {
            Kind::Number(_) | Kind::Name(_) | Kind::Colon => Vec::new(),
            Kind::Negate(part) | Kind::Index(part, _) => vec![part],
            Kind::Sum(parts) | Kind::Call(_, parts) | Kind::Apply(_, parts) => parts.iter_mut().collect(),
            Kind::Product(factors) => factors.iter_mut().map(|(_, factor)| factor).collect(),
            Kind::Power(first, second) | Kind::Subscript(first, second, _) => vec![first, second],
            Kind::Matrix(rows) => rows.iter_mut().flatten().collect(),
        }
    }
}
