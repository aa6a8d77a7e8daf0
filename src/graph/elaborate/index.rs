//! Entries, rows and columns that a formula picks, and the brackets that turn out to be factors.

use super::possible::Possible;
use super::{Elaborated, Elaborator, IndexUse, Selection, Tensor};
use crate::formula::{
    Brackets, Expr, FormulaError, Function, Kind, Operator, Span, Vocabulary, resolve, timed,
};
use crate::graph::{Definition, Graph, Node, Op};
use crate::report::number;

/// An index that is whole, and is not known to be out of range.
pub(super) struct Index {
    /// Its value less 1.
    pub from_zero: Node,
    /// The mask of its being out of range, if only the run can tell.
    is_outside: Option<Node>,
}

impl Index {
    /// `value`, or NaN where the index is out of range.
    pub fn guarded(&self, graph: &mut Graph, value: Node) -> Node {
        let Some(is_outside) = self.is_outside else { return value };
        let undefined = graph.constant(f64::NAN);
        graph.select(is_outside, undefined, value)
    }
}

type Factors = Vec<(Operator, Expr)>;

impl Elaborator<'_> {
    /// `x[s]`, `Q[s, a]`, `Q[s, :]` or `Q[s]`. A row or a column is a plain vector.
    pub(super) fn subscript(
        &mut self,
        base: &Expr,
        inside: &Expr,
        brackets: Brackets,
        span: &Span,
    ) -> Elaborated {
        let (name, indices) = (base.name().unwrap_or("This"), inside.listed());
        let layered = self
            .scope
            .layered(name)
            .zip(self.scope.get(name))
            .map(|(shape, tensor)| (shape.to_vec(), tensor.clone()));
        let (shape, tensor) = match layered {
            Some(found) => found,
            None => self.tensor(base).map(|tensor| (tensor.axes(indices.len()), tensor))?,
        };
        let indices: Vec<(&Expr, Brackets)> = indices.into_iter().map(|index| (index, brackets)).collect();
        let (selection, checked) = self.selection(name, &tensor, &shape, &indices, span)?;
        let mut value = self.read(&selection, &tensor);
        for index in checked {
            value.entries.iter_mut().for_each(|entry| *entry = index.guarded(self.graph, *entry));
        }
        Ok(value)
    }

    /// The selected entries. An entry of a row that was itself picked is read from the row's table, so that `Q[s][a]` is the
    /// very node that `Q[s, a]` is.
    fn read(&mut self, selection: &Selection, tensor: &Tensor) -> Tensor {
        if let Some((column, (row, table))) = selection.index.zip(self.context.rows.get(&tensor.entries))
            && selection.places.len() == 1
            && selection.places[0].len() == tensor.entries.len()
        {
            let first = self.graph.with(Op::Mul, *row, tensor.entries.len() as f64);
            let place = self.graph.add(first, column);
            return Tensor::scalar(self.graph.pick(place, table));
        }
        let value = selection.read(self.graph, tensor);
        if let Some(row) = selection.index.filter(|_| value.entries.len() > 1) {
            let rows = (0..selection.places[0].len())
                .flat_map(|at| selection.places.iter().map(move |places| tensor.entries[places[at]]));
            self.context.rows.insert(value.entries.clone(), (row, rows.collect()));
        }
        value
    }

    /// The entries that `indices` name in a `tensor` with the axes `shape`, and those indices that are no colon.
    fn selection(
        &mut self,
        name: &str,
        tensor: &Tensor,
        shape: &[usize],
        indices: &[(&Expr, Brackets)],
        span: &Span,
    ) -> Result<(Selection, Vec<Index>), FormulaError> {
        let is_short =
            indices.len() < shape.len() && indices.iter().any(|(_, brackets)| *brackets == Brackets::Round);
        if indices.len() > shape.len()
            || is_short
            || (shape.len() == 3 && indices.iter().all(|(index, _)| index.kind == Kind::Colon))
        {
            let message = match shape.len() {
                3 => format!("{name} takes three indices, as in {name}[a, s, :]."),
                _ if tensor.as_vector().is_some() => {
                    format!("{name} is {}, so it takes one index. {FOR_A_PRODUCT}", tensor.describe())
                }
                _ => format!(
                    "{name} is {}, so it takes a row and a column. {FOR_A_PRODUCT}",
                    tensor.describe()
                ),
            };
            return Err(FormulaError::new(span, message));
        }
        let (mut checked, mut nodes) = (Vec::new(), Vec::new());
        for (&(index, brackets), &length) in indices.iter().zip(shape) {
            if index.kind != Kind::Colon {
                let place = self.counted_from_one(index, brackets, length, name)?;
                checked.push(self.checked_index(&place, length, name)?);
            }
            nodes.push(checked.last().filter(|_| index.kind != Kind::Colon).map(|index| index.from_zero));
        }
        self.spend(tensor.entries.len(), span)?;
        Ok((Selection::new(self.graph, shape, &nodes), checked))
    }

    /// The entries of `whole` that the left side of a line names, as in `x`, `x(2)`, `Q(s, a)` or `Q[s][a]`.
    pub(super) fn left_side(&mut self, left: &Expr, whole: &Tensor) -> Result<Selection, FormulaError> {
        let (mut base, mut indices) = (left, Vec::new());
        loop {
            let (inner, own, brackets): (&Expr, Vec<Expr>, _) = match &base.kind {
                Kind::Index(inner, numbers) => (
                    inner,
                    numbers
                        .iter()
                        .map(|&number| Expr { span: base.span.clone(), ..Expr::number(number as f64) })
                        .collect(),
                    Brackets::Round,
                ),
                Kind::Subscript(inner, inside, brackets) => {
                    (inner, inside.listed().into_iter().cloned().collect(), *brackets)
                }
                Kind::Product(factors) => {
                    (&factors[0].1, factors[1].1.listed().into_iter().cloned().collect(), Brackets::Round)
                }
                _ => break,
            };
            indices.splice(..0, own.into_iter().map(|index| (index, brackets)));
            base = inner;
        }
        let name = base.name().map_or("This", |name| timed(name).0);
        if indices.is_empty() {
            return Ok(Selection::whole(whole));
} else if whole.as_scalar().is_some() && indices.iter().any(|(index, _)| index.name().is_some()) {
return Err(FormulaError::new(&left.span, format!("{name} starts as one number, so it takes no index. For a table, start it as one, such as \"zeros(3)\".")));
} else if indices.iter().any(|(index, _)| {
            matches!(&index.kind, Kind::Sum(terms) if terms[0].name().is_some_and(|name| self.scope.is_step_index(name)))
        }) {
            return Err(FormulaError::new(
                &left.span,
                format!(
                    "For the next value of {name}, write {name}_{{k+1}} = …, with {name}_k on the right."
                ),
            ));
        }
        for (index, _) in indices.iter_mut().filter(|(index, _)| index.name() != Some("end")) {
            *index = resolve(index, self.scope)?;
        }
        let indices: Vec<(&Expr, Brackets)> =
            indices.iter().map(|(index, brackets)| (index, *brackets)).collect();
        Ok(self.selection(name, whole, &whole.axes(indices.len()), &indices, &left.span)?.0)
    }

    /// The index as it counts from 1, along an axis of `length`.
    fn counted_from_one(
        &self,
        index: &Expr,
        brackets: Brackets,
        length: usize,
        name: &str,
    ) -> Result<Expr, FormulaError> {
        let literal = |value: f64| Ok(Expr { span: index.span.clone(), ..Expr::number(value) });
        let message = match (index.literal(), brackets) {
            _ if index.name() == Some("end") && self.scope.get("end").is_none() => {
                return literal(length as f64);
            }
            (None, Brackets::Python) => {
                "This formula has Python's [0], but an index that is a formula counts from 1. \
                                         Write literal indices in round brackets, from 1, as in x(1)."
                    .into()
            }
            (None, _) | (_, Brackets::Round) => return Ok(index.clone()),
            (Some(place), Brackets::Python) => {
                return literal(place + 1.0 + if place < 0.0 { length as f64 } else { 0.0 });
            }
            (Some(place), Brackets::Square) if place < 0.0 => format!(
                "A negative index is ambiguous: Python counts it from the last entry, and R leaves an entry out. \
                 For the last entry, write {name}(end)."
            ),
            (Some(_), Brackets::Square) => format!(
                "A number in square brackets is ambiguous: it counts from 0 in Python, but from 1 in R and Julia. \
                 Write round brackets, which count from 1, as in {name}(s, 1)."
            ),
        };
        Err(FormulaError::new(&index.span, message))
    }

    /// An index into `length` entries of what is called `name`.
    pub(super) fn checked_index(
        &mut self,
        index: &Expr,
        length: usize,
        name: &str,
    ) -> Result<Index, FormulaError> {
        let refuse = |message: String| Err(FormulaError::new(&index.span, message));
        if matches!(&index.kind, Kind::Call(Function::Transpose, _)) {
            return refuse(
                "A prime is a transpose, so this is the same index. Give the next state a name of its own."
                    .into(),
            );
        }
        let (value, subject) = (self.tensor(index)?, index.name().unwrap_or("This index"));
        let Some(node) = value.as_scalar() else {
            return refuse(format!(
                "An index is one number, but this is {}. {FOR_A_PRODUCT}",
                value.describe()
            ));
        };
        let possible = Possible::of(self.graph, node, &self.context.domains);
        if !possible.is_whole() {
            return refuse(format!(
                "{subject} is not always a whole number, as an index must be. {FOR_A_PRODUCT}"
            ));
        }
        match possible
            .values()
            .and_then(|values| values.iter().find(|value| !(1.0..=length as f64).contains(value)))
        {
            Some(&value) => refuse(format!(
                "{subject} can be {}, which is out of range. {name} has indices from 1 to {length} here.",
                number(value)
            )),
            None => {
                let graph = &mut *self.graph;
                if self.is_guarded && graph.value(node).is_none() {
                    self.context.indices.push(IndexUse {
                        node,
                        length,
                        name: name.into(),
                        span: index.span.clone(),
                    });
                }
                let is_outside = (possible.values().is_none() && !self.is_guarded).then(|| {
                    let offset = graph.with(Op::Sub, node, (length + 1) as f64 / 2.0);
                    let (distance, reach) = (graph.abs(offset), graph.constant(length as f64 / 2.0));
                    graph.less(reach, distance)
                });
                Ok(Index { from_zero: less_one(graph, node), is_outside })
            }
        }
    }

    /// `c[x - y]^2` as the product that it is where c is a number.
    pub(super) fn as_product(&mut self, expr: &Expr) -> Result<Option<Expr>, FormulaError> {
        if !matches!(
            expr.kind,
            Kind::Subscript(..) | Kind::Power(..) | Kind::Call(Function::Transpose | Function::Pow, _)
        ) {
            return Ok(None);
        }
        let inner = if expr.bracketed { &unbracketed(expr) } else { expr };
        let Kind::Subscript(base, inside, Brackets::Square | Brackets::Python) = &inner.stem().kind else {
            return Ok(None);
        };
        if inner.stem().bracketed
            || base.name().is_some_and(|name| self.scope.layered(name).is_some())
            || self.tensor(base)?.as_scalar().is_none()
        {
            return Ok(None);
        }
        if inside.literal().is_some_and(|place| place == 0.0) {
            return Ok(Some(inner.with_stem((**base).clone())));
        }
        let factors =
            vec![(Operator::Times, (**base).clone()), (Operator::Times, inner.with_stem((**inside).clone()))];
        Ok(Some(Expr { kind: Kind::Product(factors), span: expr.span.clone(), bracketed: true }))
    }

    /// `1/c[x - y]` has two readings, as `1/2y` has. `role` says what `expr` is.
    pub(super) fn refuse_hidden_product(&mut self, expr: &Expr, role: &str) -> Result<(), FormulaError> {
        match &expr.kind {
            _ if expr.bracketed => Ok(()),
            Kind::Negate(operand) => self.refuse_hidden_product(operand, role),
            _ if self.as_product(expr)?.is_none() => Ok(()),
            _ => Err(FormulaError::new(
                &expr.span,
                format!(
                    "This product is ambiguous as {role}. Put round brackets around it, or * before the square one."
                ),
            )),
        }
    }

    /// The factors with each `x(s)` and `Q(s, a)` made one, or `None` if there is none.
    pub(super) fn with_round_indices(
        &mut self,
        factors: &[(Operator, Expr)],
    ) -> Result<Option<Factors>, FormulaError> {
        let mut places = Vec::new();
        for (at, pair) in factors.windows(2).enumerate() {
            let (name, bracket) = (&pair[0].1, pair[1].1.stem());
            if name.span.end == bracket.span.start && self.holds_indices(name, bracket)? {
                places.push(at);
            }
        }
        if places.is_empty() {
            return Ok(None);
        }
        let mut joined = Vec::new();
        let mut rest = factors.iter().enumerate();
        while let Some((at, (operator, factor))) = rest.next() {
            joined.push((*operator, factor.clone()));
            if let Some((_, (_, raised))) = places.binary_search(&at).ok().and_then(|_| rest.next()) {
                let kind = Kind::Subscript(
                    Box::new(factor.clone()),
                    Box::new(raised.stem().clone()),
                    Brackets::Round,
                );
                let entry = Expr { kind, span: factor.span.start..raised.stem().span.end, bracketed: true };
                joined.splice(joined.len() - 1.., [(*operator, raised.with_stem(entry))]);
            }
        }
        Ok(Some(joined))
    }

    /// Whether the round bracket after a name holds indices, as in `x(s)`, and no factor, as in `b(1 - y)`.
    fn holds_indices(&mut self, name: &Expr, bracket: &Expr) -> Result<bool, FormulaError> {
        let array =
            name.name().filter(|_| !name.bracketed).and_then(|name| Some((name, self.scope.get(name)?)));
        let Some((name, tensor)) = array.filter(|(_, tensor)| tensor.as_scalar().is_none()) else {
            return Ok(false);
        };
        let indices = bracket.listed();
        if self.scope.layered(name).is_some() {
            return Ok(indices.len() == 3);
        }
        let lengths = match indices.len() {
            1 if bracket.bracketed => vec![tensor.entries.len()],
            2 if tensor.as_vector().is_none() => vec![tensor.rows, tensor.columns],
            _ => return Ok(false),
        };
        let (mut is_drawn, mut is_literal) = (false, true);
        for (index, length) in indices.iter().zip(lengths) {
            let Some(node) = self.tensor(index)?.as_scalar() else { return Ok(false) };
            let possible = Possible::of(self.graph, node, &self.context.domains);
            // Nobody puts a lone name in brackets to multiply by it, so one that is out of range is a faulty index.
            let range = if index.name().is_some() { 0.0..=f64::INFINITY } else { 1.0..=length as f64 };
            let fits = |values: &[f64]| values.iter().all(|value| range.contains(value));
            if !possible.is_whole() || !possible.values().is_none_or(fits) {
                return Ok(false);
            }
            is_drawn |= self.graph.value(node).is_none();
            is_literal &= self.graph.literal(node).is_some();
        }
        // A slider passes through whole numbers, and a sum needs its brackets as a factor too.
        let is_sum = matches!(bracket.kind, Kind::Sum(_));
        if (is_sum && is_drawn)
            || (!is_sum
                && !is_drawn
                && !is_literal
                && indices.iter().all(|index| index.name().is_some() || index.literal().is_some()))
        {
            let message = format!(
                "{name}(…) is ambiguous here. Write {name}[…] for an entry, or {name}*(…) for a product."
            );
            return Err(FormulaError::new(&bracket.span, message));
        }
        Ok(is_drawn)
    }
}

/// A whole number less 1. A drawn index is most often an outcome plus 1 already.
fn less_one(graph: &mut Graph, node: Node) -> Node {
    match graph.definition(node) {
        Definition::Apply(Op::Add, [a, b, _]) if graph.literal(a) == Some(1.0) => b,
        Definition::Apply(Op::Add, [a, b, _]) if graph.literal(b) == Some(1.0) => a,
        _ => graph.with(Op::Sub, node, 1.0),
    }
}

const FOR_A_PRODUCT: &str = "For a product, write * before the bracket.";

/// A power, a transpose or a subscript, without the brackets around it.
fn unbracketed(expr: &Expr) -> Expr {
    Expr { kind: expr.kind.clone(), span: expr.parts()[0].span.start..expr.span.end, bracketed: false }
}
