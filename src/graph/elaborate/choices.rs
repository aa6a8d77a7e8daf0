//! Comparisons, and the functions that choose by them.

use super::{Elaborated, Elaborator, Tensor};
use crate::formula::{Expr, FormulaError, Function, Span};
use crate::graph::{Definition, Graph, Node, Op};

impl Elaborator<'_> {
    /// 1 where the comparison holds and 0 elsewhere, entry by entry.
    pub(super) fn compared(
        &mut self,
        comparison: Function,
        left: Tensor,
        right: Tensor,
        span: &Span,
    ) -> Elaborated {
        let masks = match comparison {
            Function::Less | Function::GreaterEqual => self.zip(Op::Less, left, right, span)?,
            Function::Greater | Function::LessEqual => self.zip(Op::Less, right, left, span)?,
            _ => {
                let gaps = self.zip(Op::Sub, left, right, span)?;
                self.map(gaps, nonzero)
            }
        };
        Ok(match comparison {
            Function::Less | Function::Greater | Function::NotEqual => {
                self.map(masks, |graph, mask| either(graph, mask, [1.0, 0.0]))
            }
            _ => self.map(masks, |graph, mask| either(graph, mask, [0.0, 1.0])),
        })
    }

    /// `if(test, a, b)`, entry by entry. The side that is not taken may be NaN.
    pub(super) fn chosen(&mut self, arguments: &[Expr], span: &Span) -> Elaborated {
        let parts = arguments.iter().map(|argument| self.tensor(argument)).collect::<Result<Vec<_>, _>>()?;
        let mut shapes = parts.iter().map(|part| (part.rows, part.columns)).filter(|&shape| shape != (1, 1));
        let (rows, columns) = shapes.next().unwrap_or((1, 1));
        if shapes.any(|shape| shape != (rows, columns)) {
            let found: Vec<String> = parts.iter().map(Tensor::describe).collect();
            return Err(FormulaError::new(
                span,
                format!("The sizes do not fit: if(…) has {}.", found.join(", ")),
            ));
        }
        let entry = |at: usize| {
            let [test, yes, no] = [0, 1, 2].map(|part| parts[part].entries[at % parts[part].entries.len()]);
            let mask = nonzero(self.graph, test);
            self.graph.select(mask, yes, no)
        };
        Ok(Tensor::matrix(rows, columns, (0..rows * columns).map(entry).collect()))
    }

    /// `argmax` or `argmin`. Of equal entries it gives the first.
    pub(super) fn place_of_extreme(&mut self, function: Function, argument: &Expr) -> Elaborated {
        let entries = self.vector(argument, function.name())?;
        let graph = &mut *self.graph;
        let (mut best, mut place) = (entries[0], graph.constant(1.0));
        for (&entry, number) in entries[1..].iter().zip(2_u32..) {
            let (op, pair) = if function == Function::Argmax {
                (Op::Max, [best, entry])
            } else {
                (Op::Min, [entry, best])
            };
            let (is_better, number) = (graph.apply(Op::Less, &pair), graph.constant(number.into()));
            (best, place) = (graph.apply(op, &pair), graph.select(is_better, number, place));
        }
        Ok(Tensor::scalar(place))
    }

    /// The vector with a 1 at `place`, and 0 elsewhere.
    pub(super) fn onehot(&mut self, place: &Expr, length: &Expr) -> Elaborated {
        let length = self.size(length, "onehot")?;
        let index = self.checked_index(place, length, "This vector")?;
        let [zero, one] = [0.0, 1.0].map(|value| self.graph.constant(value));
        let entry = |at: usize| {
            let entry = self.graph.placed(index.from_zero, at, one, zero);
            index.guarded(self.graph, entry)
        };
        Ok(Tensor::vector((0..length).map(entry).collect()))
    }
}

fn either(graph: &mut Graph, mask: Node, values: [f64; 2]) -> Node {
    let [yes, no] = values.map(|value| graph.constant(value));
    graph.select(mask, yes, no)
}

/// The mask of a ≠ 0. For the result of a comparison, it is the comparison's own.
fn nonzero(graph: &mut Graph, a: Node) -> Node {
    let is_not_negative = |node: Node| graph.literal(node).is_some_and(|value| value >= 0.0);
    let is_indicator = matches!(graph.definition(a), Definition::Apply(Op::Select, [_, yes, no]) if is_not_negative(yes) && is_not_negative(no));
    let (zero, size) = (graph.constant(0.0), if is_indicator { a } else { graph.abs(a) });
    graph.less(zero, size)
}
