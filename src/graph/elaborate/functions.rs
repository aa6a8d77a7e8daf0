//! The built-in functions, in terms of the graph's few operations.

use std::f64::consts::{LN_2, LN_10};

use super::{Elaborated, Elaborator, Tensor};
use crate::formula::{Expr, FormulaError, Function, Span};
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

            Function::Min => self.folded(Op::Min, arguments, span),
            Function::Max => self.folded(Op::Max, arguments, span),
            Function::Pow => self.folded(Op::Call(graph::Function::Pow), arguments, span),
            Function::Clip => {
                let (raised, high) =
                    (self.folded(Op::Max, &arguments[..2], span)?, self.tensor(&arguments[2])?);
                self.zip(Op::Min, raised, high, span)
            }
            Function::Transpose => Ok(self.tensor(first)?.transposed()),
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
                let size = self.tensor(first)?.as_scalar().and_then(|node| self.graph.literal(node));
                let Some(size) = size.filter(|size| (1.0..=2000.0).contains(size) && size.fract() == 0.0)
                else {
                    return Err(FormulaError::new(
                        span,
                        "eye takes a whole number from 1 to 2000, as in eye(3).",
                    ));
                };
                let ones = vec![self.graph.constant(1.0); size as usize];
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

fn tan(graph: &mut Graph, a: Node) -> Node {
    let (sine, cosine) = (graph.sin(a), graph.cos(a));
    graph.div(sine, cosine)
}

/// Unlike a difference of exponentials, this keeps its digits near 0.
fn sinh(graph: &mut Graph, a: Node) -> Node {
    let (ratio, cosh) = (graph.tanh(a), cosh(graph, a));
    graph.mul(ratio, cosh)
}

fn logarithm(graph: &mut Graph, a: Node, log_of_base: f64) -> Node {
    let natural = graph.log(a);
    graph.with(Op::Div, natural, log_of_base)
}

fn cube_root(graph: &mut Graph, a: Node) -> Node {
    let (sign, size) = (graph.sign(a), graph.abs(a));
    let root = graph.with(Op::Call(graph::Function::Pow), size, 1.0 / 3.0);
    graph.mul(sign, root)
}

fn cosh(graph: &mut Graph, a: Node) -> Node {
    let rising = graph.exp(a);
    let falling = graph.powi(rising, -1);
    let total = graph.add(rising, falling);
    graph.with(Op::Mul, total, 0.5)
}

/// log(1 + eᵃ), which is a to the last bit well before eᵃ overflows.
fn softplus(graph: &mut Graph, a: Node) -> Node {
    let power = graph.exp(a);
    let total = graph.with(Op::Add, power, 1.0);
    let (smooth, in_range) = (graph.log(total), graph.with(Op::Less, a, 700.0));
    graph.select(in_range, smooth, a)
}
