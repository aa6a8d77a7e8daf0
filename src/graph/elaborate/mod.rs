//! From a formula over numbers, vectors and matrices to scalar nodes.

mod algebra;
mod choices;
mod context;
mod functions;
mod index;
mod possible;
mod scalar;
mod selection;
mod tensor;

pub use context::{Context, IndexUse};
pub use possible::Possible;
pub use selection::Selection;
pub use tensor::{Scope, Tensor};

use super::{Graph, Node, Op};
use crate::formula::{Expr, FormulaError, Function, Kind, Span, Vocabulary, resolve};

type Elaborated = Result<Tensor, FormulaError>;

/// Adds a formula to `graph`, with its names standing for what `scope` says.
pub fn elaborate(graph: &mut Graph, expr: &Expr, scope: &Scope) -> Result<Tensor, FormulaError> {
    if let Some(value) = expr.literal() {
        return Ok(Tensor::scalar(graph.constant(value)));
    }
    Elaborator::new(graph, scope).tensor(&resolve(expr, scope)?)
}

/// As [`elaborate`], for one of the formulas that share a `context`. An index that may be out of range is noted there.
pub fn elaborate_with(
    graph: &mut Graph,
    expr: &Expr,
    scope: &Scope,
    context: &mut Context,
) -> Result<Tensor, FormulaError> {
    Elaborator::sharing(graph, scope, context, &mut |elaborator| elaborator.tensor(&resolve(expr, scope)?))
}

/// The entries of `whole` that the left side of a line names.
pub fn select(
    graph: &mut Graph,
    left: &Expr,
    whole: &Tensor,
    scope: &Scope,
    context: &mut Context,
) -> Result<Selection, FormulaError> {
    Elaborator::sharing(graph, scope, context, &mut |elaborator| elaborator.left_side(left, whole))
}

/// The numbers that a formula is written with. A name counts its entries other than literal zeros, and a component
/// counts once.
pub fn count_terms(graph: &Graph, expr: &Expr, scope: &Scope) -> usize {
    let Ok(resolved) = resolve(expr, scope) else { return 0 };
    let (mut count, mut pending) = (0, vec![&resolved]);
    while let Some(part) = pending.pop() {
        match &part.kind {
            Kind::Name(name) => {
                let filled = |tensor: &Tensor| {
                    tensor.entries.iter().filter(|&&entry| graph.literal(entry).is_none()).count()
                };
                count += scope.get(name).map_or(1, filled);
            }
            Kind::Number(_) | Kind::Index(..) => count += 1,
            Kind::Subscript(base, inside, _)
                if base
                    .name()
                    .and_then(|name| scope.get(name))
                    .is_some_and(|table| table.as_scalar().is_none()) =>
            {
                let is_row = inside.listed().iter().any(|index| index.kind == Kind::Colon);
                count += base
                    .name()
                    .and_then(|name| scope.get(name))
                    .filter(|_| is_row)
                    .map_or(1, |table| table.columns);
            }
            _ => pending.extend(part.parts()),
        }
    }
    count
}

/// The number that a formula gives when its names, in their canonical spellings, have these values.
/// It may be infinite or NaN.
pub fn evaluate(expr: &Expr, values: &[(&str, f64)]) -> Result<f64, FormulaError> {
    if let Some(value) = expr.literal() {
        return Ok(value);
    }
    let (graph, tensor) = known(expr, values)?;
    tensor.as_scalar().and_then(|node| graph.value(node)).ok_or_else(|| {
        FormulaError::new(&expr.span, format!("This should be a number, but is {}.", tensor.describe()))
    })
}

/// As [`evaluate`], for a formula that may give a vector or a matrix: its rows.
pub fn evaluate_rows(expr: &Expr, values: &[(&str, f64)]) -> Result<Vec<Vec<f64>>, FormulaError> {
    let (graph, tensor) = known(expr, values)?;
    let row = |row: &[Node]| row.iter().map(|&node| graph.value(node).unwrap_or(f64::NAN)).collect();
    Ok(tensor.entries.chunks(tensor.columns).map(row).collect())
}

fn known(expr: &Expr, values: &[(&str, f64)]) -> Result<(Graph, Tensor), FormulaError> {
    let (mut graph, mut scope) = (Graph::new(), Scope::default());
    // A matrix may hold many thousands of small formulas, so only what each one reads is defined.
    let resolved = resolve(expr, &values)?;
    for name in resolved.names() {
        if let Some(value) = value_of(values, name).filter(|_| scope.get(name).is_none()) {
            scope.insert(name, Tensor::scalar(graph.parameter(value)));
        }
    }
    let tensor = Elaborator::new(&mut graph, &scope).tensor(&resolved)?;
    Ok((graph, tensor))
}

fn value_of(values: &[(&str, f64)], name: &str) -> Option<f64> {
    values.iter().rfind(|(known, _)| *known == name).map(|&(_, value)| value)
}

impl Vocabulary for &[(&str, f64)] {
    fn shape(&self, name: &str) -> Option<(usize, usize)> {
        value_of(self, name).map(|_| (1, 1))
    }

    fn decays(&self, name: &str) -> bool {
        matches!(name, "alpha" | "beta")
            && value_of(self, &format!("{name}_power")).is_some_and(|power| power != 0.0)
    }

    fn names(&self) -> Vec<&str> {
        self.iter().map(|&(name, _)| name).collect()
    }
}

struct Elaborator<'a> {
    graph: &'a mut Graph,
    scope: &'a Scope,
    context: Context,
    /// Whether someone reads the context's indices, and guards them.
    is_guarded: bool,
    /// Whether a vector that changes from step to step has been transposed to a row.
    has_row: bool,
}

impl<'a> Elaborator<'a> {
    fn new(graph: &'a mut Graph, scope: &'a Scope) -> Self {
        Self { graph, scope, context: Context::default(), is_guarded: false, has_row: false }
    }

    fn sharing<T>(
        graph: &'a mut Graph,
        scope: &'a Scope,
        context: &mut Context,
        work: &mut dyn FnMut(&mut Self) -> T,
    ) -> T {
        let mut elaborator =
            Self { context: std::mem::take(context), is_guarded: true, ..Self::new(graph, scope) };
        let result = work(&mut elaborator);
        *context = elaborator.context;
        result
    }

    /// Accounts for `count` more entries or operations, before they are made.
    fn spend(&mut self, count: usize, span: &Span) -> Result<(), FormulaError> {
        self.context.spend(self.graph, count, span)
    }

    fn tensor(&mut self, expr: &Expr) -> Elaborated {
        let span = &expr.span;
        if let Some(product) = self.as_product(expr)? {
            return self.tensor(&product);
        }
        let tensor = match &expr.kind {
            Kind::Number(value) => self.number(*value),
            Kind::Name(name) if self.scope.layered(name).is_some() => {
                return Err(FormulaError::new(
                    span,
                    format!("{name} has three indices, so it needs some of them, as in {name}[a, s, :]."),
                ));
            }
            Kind::Apply(name, _) => {
                return Err(FormulaError::new(span, format!("Only update lines can call {name}.")));
            }
            Kind::Name(name) => match self.scope.get(name) {
                Some(tensor) => tensor.clone(),
                None => self.number(if name == "pi" { std::f64::consts::PI } else { std::f64::consts::E }),
            },
            Kind::Negate(operand) => {
                let operand = self.tensor(operand)?;
                self.map(operand, Graph::neg)
            }
            Kind::Sum(terms) => self.sum(terms)?,
            Kind::Product(factors) => self.product(factors)?,
            Kind::Power(base, exponent) => self.power(base, exponent, span)?,
            Kind::Call(function, arguments) => self.call(*function, arguments, span)?,
            Kind::Index(base, indices) => self.entry(base, indices, span)?,
            Kind::Subscript(base, inside, brackets) => self.subscript(base, inside, *brackets, span)?,
            Kind::Colon => return Err(FormulaError::new(span, "A colon is an index, as in A(1, :).")),
            Kind::Matrix(rows) => self.blocks(rows, span)?,
        };
        self.spend(tensor.entries.len(), span)?;
        Ok(tensor)
    }

    fn number(&mut self, value: f64) -> Tensor {
        Tensor::scalar(self.graph.constant(value))
    }

    fn power(&mut self, base: &Expr, exponent: &Expr, span: &Span) -> Elaborated {
        self.refuse_hidden_product(exponent, "an exponent")?;
        let raised = self.tensor(exponent)?;
        if base.name() == Some("e") && self.scope.get("e").is_none() {
            return Ok(self.map(raised, Graph::exp));
        }
        // An even power of a norm is smooth, which the graph could not tell through a square root.
        let half = raised.as_scalar().and_then(|node| self.graph.literal(node)).map(|power| power / 2.0);
        if let Kind::Call(Function::Norm | Function::Bars, arguments) = &base.kind
            && let Some(half) = half.filter(|half| half.fract() == 0.0)
        {
            let vector = self.vector(&arguments[0], "A norm")?;
            let (square, half) = (self.graph.dot(&vector, &vector), self.graph.constant(half));
            return Ok(Tensor::scalar(self.graph.pow(square, half)));
        }
        let base = self.tensor(base)?;
        if base.as_vector().is_none() {
            let message = "A power of a matrix is ambiguous. Write A*A for the matrix product, or A.^2 for \
                           each entry's power. There is no inverse.";
            return Err(FormulaError::new(span, message));
        }
        self.zip(Op::Call(super::Function::Pow), base, raised, span)
    }

    fn entry(&mut self, base: &Expr, indices: &[usize], span: &Span) -> Elaborated {
        let tensor = self.tensor(base)?;
        let within = |index: usize, count: usize| (1..=count).contains(&index);
        let place = match *indices {
            [index] if tensor.as_vector().is_some() && within(index, tensor.entries.len()) => index - 1,
            [row, column] if within(row, tensor.rows) && within(column, tensor.columns) => {
                (row - 1) * tensor.columns + column - 1
            }
            _ => {
                let name = base.name().unwrap_or("This");
                let listed: Vec<String> = indices.iter().map(usize::to_string).collect();
                let listed = listed.join(", ");
                let advice = match tensor.entries.len() {
                    _ if indices.contains(&0) => "Components count from 1.".into(),
                    1 => format!("For a product write {name}*{}, and for a power {name}^{0}.", indices[0]),
                    _ if tensor.as_vector().is_none() => {
                        format!("Give a row and a column, as in {name}(1, 2).")
                    }
                    count => format!("Its components are {name}(1) to {name}({count})."),
                };
                let message =
                    format!("{name} is {}, so it has no entry {listed}. {advice}", tensor.describe());
                return Err(FormulaError::new(span, message));
            }
        };
        Ok(Tensor::scalar(tensor.entries[place]))
    }

    /// A literal, whose entries may themselves be vectors or matrices, as in `[A, B; C, D]`.
    fn blocks(&mut self, rows: &[Vec<Expr>], span: &Span) -> Elaborated {
        let (mut entries, mut width) = (Vec::new(), None);
        for row in rows {
            let blocks = row.iter().map(|block| self.tensor(block)).collect::<Result<Vec<_>, _>>()?;
            let (height, columns) = (blocks[0].rows, blocks.iter().map(|block| block.columns).sum());
            if *width.get_or_insert(columns) != columns || blocks.iter().any(|block| block.rows != height) {
                return Err(FormulaError::new(
                    span,
                    "The parts in these brackets do not fit into one matrix.",
                ));
            }
            for line in 0..height {
                blocks.iter().for_each(|block| entries.extend(block.row(line)));
            }
        }
        let columns = width.unwrap_or(1);
        Ok(Tensor::matrix(entries.len() / columns, columns, entries))
    }
}
