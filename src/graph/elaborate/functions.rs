//! The built-in functions, in terms of the graph's few operations.

use std::f64::consts::{LN_2, LN_10};

use super::scalar::{
    acos, acosh, asin, atanh, ceil, cosh, cube_root, log_sum_exp, logarithm, sinh, softplus, tan,
};
use super::{Elaborated, Elaborator, Tensor};
use crate::formula::{Expr, FormulaError, Function, Kind, Span};
use crate::graph::{self, Graph, Node, Op};

impl Elaborator<'_> {
    pub(super) fn call(&mut self, function: Function, arguments: &[Expr], span: &Span) -> Elaborated {
        let first = &arguments[0];
        match function {
            Function::Exp => self.entrywise(first, Graph::exp),
            Function::Log => self.entrywise(first, Graph::log),
            Function::Log2 => self.entrywise(first, |graph, a| logarithm(graph, a, LN_2)),
            Function::Log10 => self.entrywise(first, |graph, a| logarithm(graph, a, LN_10)),
            Function::Sqrt => self.entrywise(first, Graph::sqrt),
            Function::Cbrt => self.entrywise(first, cube_root),
            Function::Abs => self.entrywise(first, Graph::abs),
            Function::Sign => self.entrywise(first, Graph::sign),
            Function::Sin => self.entrywise(first, Graph::sin),
            Function::Cos => self.entrywise(first, Graph::cos),
            Function::Tan => self.entrywise(first, tan),
            Function::Sinh => self.entrywise(first, sinh),
            Function::Cosh => self.entrywise(first, cosh),
            Function::Tanh => self.entrywise(first, Graph::tanh),
            Function::Sigmoid => self.entrywise(first, Graph::sigmoid),
            Function::Softplus => self.entrywise(first, softplus),
            Function::Relu => self.entrywise(first, |graph, a| graph.with(Op::Max, a, 0.0)),
            Function::Asin => self.entrywise(first, asin),
            Function::Acos => self.entrywise(first, acos),
            Function::Acosh => self.entrywise(first, acosh),
            Function::Atanh => self.entrywise(first, atanh),
            Function::Atan => self.entrywise(first, |graph, a| graph.call(graph::Function::Atan, a)),
            Function::Asinh => self.entrywise(first, |graph, a| graph.call(graph::Function::Asinh, a)),
            Function::Log1p => self.entrywise(first, |graph, a| graph.call(graph::Function::Log1p, a)),
            Function::Expm1 => self.entrywise(first, |graph, a| graph.call(graph::Function::Expm1, a)),
            Function::Erf => self.entrywise(first, |graph, a| graph.call(graph::Function::Erf, a)),
            Function::Erfc => self.entrywise(first, |graph, a| graph.call(graph::Function::Erfc, a)),
            Function::Floor => self.entrywise(first, |graph, a| graph.call(graph::Function::Floor, a)),
            Function::Ceil => self.entrywise(first, ceil),
            Function::Mod => {
                let (dividend, divisor) = (self.tensor(first)?, self.tensor(&arguments[1])?);
                let quotient = self.zip(Op::Div, dividend.clone(), divisor.clone(), span)?;
                let whole = self.map(quotient, |graph, a| graph.call(graph::Function::Floor, a));
                let taken = self.zip(Op::Mul, whole, divisor, span)?;
                self.zip(Op::Sub, dividend, taken, span)
            }
            Function::Less
            | Function::LessEqual
            | Function::Greater
            | Function::GreaterEqual
            | Function::Equal
            | Function::NotEqual => {
                let (left, right) = (self.tensor(first)?, self.tensor(&arguments[1])?);
                self.compared(function, left, right, span)
            }
            Function::If => self.chosen(arguments, span),
            Function::Argmax | Function::Argmin => self.place_of_extreme(function, first),
            Function::Onehot => self.onehot(first, &arguments[1]),
            Function::LogSumExp => {
                let scores = self.vector(first, "logsumexp")?;
                Ok(Tensor::scalar(log_sum_exp(self.graph, &scores)))
            }
            Function::Zeros | Function::Ones => {
                // NumPy gives the sizes as one pair.
                let sizes = if let [only] = arguments { only.listed() } else { arguments.iter().collect() };
                let sizes = sizes.into_iter().map(|size| self.size(size, function.name())).collect::<Result<
                    Vec<_>,
                    _,
                >>(
                )?;
                let (rows, columns) = match sizes[..] {
                    [rows] => (rows, 1),
                    [rows, columns] => (rows, columns),
                    _ => return Err(FormulaError::new(span, "A matrix has two sizes, as in zeros(3, 2).")),
                };
                self.spend(rows * columns, span)?;
                let entry = self.graph.constant(if function == Function::Ones { 1.0 } else { 0.0 });
                Ok(Tensor::matrix(rows, columns, vec![entry; rows * columns]))
            }

            Function::Min => self.folded(Op::Min, arguments, span),
            Function::Max => self.folded(Op::Max, arguments, span),
            Function::Pow => self.folded(Op::Call(graph::Function::Pow), arguments, span),
            Function::Clip => {
                let (raised, high) =
                    (self.folded(Op::Max, &arguments[..2], span)?, self.tensor(&arguments[2])?);
                self.zip(Op::Min, raised, high, span)
            }
            Function::Transpose => {
                let turned = self.tensor(first)?.transposed();
                self.has_row |= turned.rows == 1
                    && turned.columns > 1
                    && !matches!(first.kind, Kind::Matrix(_))
                    && turned.entries.iter().any(|&entry| self.graph.value(entry).is_none());
                Ok(turned)
            }
            Function::Dot => {
                let (left, right) = (self.tensor(first)?, self.tensor(&arguments[1])?);
                let upright = |tensor: Tensor| if tensor.rows == 1 { tensor.transposed() } else { tensor };
                if left.as_scalar().is_some() != right.as_scalar().is_some() {
                    let message = format!("dot cannot pair {} with {}.", left.describe(), right.describe());
                    return Err(FormulaError::new(span, message));
                }
                self.inner(left, upright(right), span)
            }
            Function::Outer => {
                let (left, right) = (self.vector(first, "outer")?, self.vector(&arguments[1], "outer")?);
                self.times(Tensor::vector(left), Tensor::vector(right).transposed(), span)
            }
            Function::Eye => {
                let size = self.size(first, "eye")?;
                let ones = vec![self.graph.constant(1.0); size];
                self.diagonal(&ones, span)
            }
            Function::Diag => self.vector(first, "diag").and_then(|entries| self.diagonal(&entries, span)),
            Function::Softmax => self.vector(first, "softmax").and_then(|scores| self.softmax(&scores, span)),
            Function::Sum | Function::Mean => {
                let entries = self.vector(first, function.name())?;
                let (total, count) = (self.graph.sum(&entries), entries.len() as f64);
                Ok(Tensor::scalar(if function == Function::Sum {
                    total
                } else {
                    self.graph.with(Op::Div, total, count)
                }))
            }
            Function::Norm | Function::Bars => Ok(Tensor::scalar(match self.vector(first, "A norm")?[..] {
                [only] => self.graph.abs(only),
                ref entries => {
                    let square = self.graph.dot(entries, entries);
                    self.graph.sqrt(square)
                }
            })),
        }
    }

    /// A length, which shapes the graph and so cannot follow a slider. `user` names the function that takes it.
    pub(super) fn size(&mut self, argument: &Expr, user: &str) -> Result<usize, FormulaError> {
        let size = self.tensor(argument)?.as_scalar().and_then(|node| self.graph.value(node));
        size.filter(|size| (1.0..=4096.0).contains(size) && size.fract() == 0.0)
            .map(|size| size as usize)
            .ok_or_else(|| {
                FormulaError::new(
                    &argument.span,
                    format!("A size in {user}(…) is a whole number from 1 to 4096."),
                )
            })
    }

    /// A function of one number, applied to each entry.
    fn entrywise(&mut self, argument: &Expr, function: fn(&mut Graph, Node) -> Node) -> Elaborated {
        let argument = self.tensor(argument)?;
        Ok(self.map(argument, function))
    }

    /// The entries of an argument that must be a vector or a number. `user` names what needs it.
    pub(super) fn vector(&mut self, argument: &Expr, user: &str) -> Result<Vec<Node>, FormulaError> {
        let tensor = self.tensor(argument)?;
        if tensor.as_vector().is_some() {
            return Ok(tensor.entries);
        }
        Err(FormulaError::new(
            &argument.span,
            format!("{user} needs a vector, but this is {}.", tensor.describe()),
        ))
    }

    /// `op` over several arguments entry by entry, or over the entries of a single one.
    fn folded(&mut self, op: Op, arguments: &[Expr], span: &Span) -> Elaborated {
        if let [only] = arguments {
            let entries = self.vector(only, "With one argument, min or max")?;
            return Ok(Tensor::scalar(
                entries[1..].iter().fold(entries[0], |a, &b| self.graph.apply(op, &[a, b])),
            ));
        }
        let first = self.tensor(&arguments[0])?;
        arguments[1..].iter().try_fold(first, |total, argument| {
            let next = self.tensor(argument)?;
            self.zip(op, total, next, span)
        })
    }

    fn diagonal(&mut self, diagonal: &[Node], span: &Span) -> Elaborated {
        let size = diagonal.len();
        self.spend(size.saturating_mul(size), span)?;
        let mut entries = vec![self.graph.constant(0.0); size * size];
        entries.iter_mut().step_by(size + 1).zip(diagonal).for_each(|(entry, &node)| *entry = node);
        Ok(Tensor::matrix(size, size, entries))
    }

    /// As 1/Σⱼ exp(sⱼ − sᵢ), which has no kink and stays right when the scores are large.
    fn softmax(&mut self, scores: &[Node], span: &Span) -> Elaborated {
        self.spend(scores.len().saturating_mul(scores.len()), span)?;
        let mut shares = Vec::new();
        for &own in scores {
            let gaps = self.graph.zip(Op::Sub, scores, &vec![own; scores.len()]);
            let odds = self.map(Tensor::vector(gaps), Graph::exp);
            let total = self.graph.sum(&odds.entries);
            shares.push(self.graph.powi(total, -1));
        }
        Ok(Tensor::vector(shares))
    }
}
