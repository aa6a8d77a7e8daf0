//! Sums and products, and the shapes that they allow.

use rustc_hash::FxHashSet;

use super::{Elaborated, Elaborator, Tensor};
use crate::formula::{Expr, FormulaError, Function, Kind, Operator, Span};
use crate::graph::{Graph, Node, Op};

impl Elaborator<'_> {
    pub(super) fn map(&mut self, mut tensor: Tensor, function: fn(&mut Graph, Node) -> Node) -> Tensor {
        tensor.entries.iter_mut().for_each(|entry| *entry = function(self.graph, *entry));
        tensor
    }

    /// `op` entry by entry. A number goes with every entry, and a row that is written
    /// out goes with a column of its length, since a list does not say which way it lies.
    pub(super) fn zip(&mut self, op: Op, left: Tensor, right: Tensor, span: &Span) -> Elaborated {
        let (rows, columns) = match ((left.rows, left.columns), (right.rows, right.columns)) {
            (shape, (1, 1)) | ((1, 1), shape) => shape,
            (shape, other) if shape == other => shape,
            ((1, length), (other, 1)) | ((length, 1), (1, other)) if length == other => {
                let row = if left.rows == 1 { &left } else { &right };
                if self.has_row && row.entries.iter().any(|&entry| self.graph.value(entry).is_none()) {
                    let reason = "cannot be combined entry by entry. A prime is a transpose: remove it, or give a next \
                                  value a name of its own.";
                    return Err(misfit(&left, &right, span, reason));
                }
                (length, 1)
            }
            _ => return Err(misfit(&left, &right, span, "cannot be combined entry by entry.")),
        };
        self.spend(rows * columns, span)?;
        let pairs = left.entries.iter().cycle().zip(right.entries.iter().cycle()).take(rows * columns);
        Ok(Tensor::matrix(rows, columns, pairs.map(|(&a, &b)| self.graph.apply(op, &[a, b])).collect()))
    }

    pub(super) fn sum(&mut self, terms: &[Expr]) -> Elaborated {
        self.refuse_next_value(terms)?;
        let mut total = self.tensor(&terms[0])?;
        for term in &terms[1..] {
            let (next, span) = (self.tensor(term)?, terms[0].span.start..term.span.end);
            let is_square = |tensor: &Tensor| tensor.rows > 1 && tensor.rows == tensor.columns;
            if (is_square(&total) && next.as_scalar().is_some())
                || (total.as_scalar().is_some() && is_square(&next))
            {
                let size = total.rows.max(next.rows);
                let message = format!(
                    "A number plus a matrix is ambiguous. For the diagonal, multiply the number by eye({size}). \
                     For every entry, write out the matrix."
                );
                return Err(FormulaError::new(&span, message));
            }
            total = self.zip(Op::Add, total, next, &span)?;
        }
        Ok(total)
    }

    /// In `v - 0.9v'` the prime means a next value, since a transpose of a number or a vector is no use there.
    fn refuse_next_value(&self, terms: &[Expr]) -> Result<(), FormulaError> {
        let mut ends = terms.iter().map(last_factor);
        let plain: FxHashSet<&str> = ends.clone().filter_map(Expr::name).collect();
        let primed = ends.find_map(|end| {
            let Kind::Call(Function::Transpose, arguments) = &end.kind else { return None };
            let name = arguments[0].name().filter(|name| plain.contains(name))?;
            let tensor = self.scope.get(name)?;
            let is_constant = tensor.as_scalar().is_some_and(|node| self.graph.value(node).is_some());
            (tensor.as_vector().is_some() && !is_constant).then_some((name, &end.span))
        });
        let Some((name, span)) = primed else { return Ok(()) };
        let message = format!(
            "{name}' is the transpose of {name}, which has no place in a sum with {name}. If the prime means the next \
             value, give that a name of its own, such as {name}_next."
        );
        Err(FormulaError::new(span, message))
    }

    pub(super) fn product(&mut self, factors: &[(Operator, Expr)]) -> Elaborated {
        if let Some(factors) = self.with_round_indices(factors)? {
            return self.product(&factors);
        }
        let first = &factors[0].1;
        let mut total = self.tensor(first)?;
        for (operator, factor) in &factors[1..] {
            if *operator == Operator::Over {
                self.refuse_hidden_product(factor, "a divisor")?;
            }
            let (next, span) = (self.tensor(factor)?, first.span.start..factor.span.end);
            total = match operator {
                Operator::Over if next.as_vector().is_none() => {
                    let message = "There is no division by a matrix. For each entry, write B.*A.^-1.";
                    return Err(FormulaError::new(&span, message));
                }
                Operator::Over => self.zip(Op::Div, total, next, &span)?,
                Operator::Each => self.zip(Op::Mul, total, next, &span)?,
                Operator::Dot => self.inner(total, next, &span)?,
                Operator::Times => self.times(total, next, &span)?,
            };
        }
        Ok(total)
    }

    /// NumPy's `@`, in which a vector on the left is a row.
    pub(super) fn inner(&mut self, left: Tensor, right: Tensor, span: &Span) -> Elaborated {
        if left.columns == 1 && left.rows > 1 && left.rows == right.rows {
            return Ok(self.times(left.transposed(), right, span)?.transposed());
        }
        self.times(left, right, span)
    }

    /// The matrix product, or a multiple.
    pub(super) fn times(&mut self, left: Tensor, right: Tensor, span: &Span) -> Elaborated {
        if left.as_scalar().or(right.as_scalar()).is_some() {
            return self.zip(Op::Mul, left, right, span);
        }
        // `A*[1, 2]'` can only mean the column, whichever way the list was taken to lie.
        let is_turned = right.rows == 1 && left.rows > 1 && left.columns == right.columns;
        let columns = if is_turned { right.clone() } else { right.transposed() };
        if left.columns != columns.columns {
            let reason = if left.as_vector().is_some()
                && (left.rows, left.columns) == (right.rows, right.columns)
            {
                "have more than one product. Write dot(a, b) for the inner one, a.*b for each entry's, or \
                 outer(a, b)."
            } else {
                "cannot be multiplied: the first needs as many columns as the second has rows."
            };
            return Err(misfit(&left, &right, span, reason));
        }
        self.spend(left.entries.len().saturating_mul(columns.rows), span)?;
        let pairs = (0..left.rows).flat_map(|row| (0..columns.rows).map(move |column| (row, column)));
        let entries = pairs.map(|(row, column)| self.graph.dot(left.row(row), columns.row(column))).collect();
        Ok(Tensor::matrix(left.rows, columns.rows, entries))
    }
}

fn last_factor(term: &Expr) -> &Expr {
    match &term.kind {
        Kind::Negate(operand) => last_factor(operand),
        Kind::Product(factors) => last_factor(&factors[factors.len() - 1].1),
        _ => term,
    }
}

fn misfit(left: &Tensor, right: &Tensor, span: &Span, reason: &str) -> FormulaError {
    FormulaError::new(
        span,
        format!("The sizes do not fit: {} and {} {reason}", left.describe(), right.describe()),
    )
}
