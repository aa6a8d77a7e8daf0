//! Works through the lines from top to bottom, with nodes for numbers.

use super::memory::Calls;
use super::store::Store;
use crate::formula::{Expr, FormulaError, Line, Sign, Statement, Time, timed};
use crate::graph::{
    Context, Node, Op, Possible, Scope, Selection, Tensor, count_terms, elaborate_with, select,
};
use crate::model::Recursion;
use crate::scenario::{Lines, Problem};

pub(super) type Ran<T> = Result<T, FormulaError>;

/// The lines as far as they have run.
pub(super) struct Run<'a> {
    pub recursion: &'a mut Recursion,
    pub lines: &'a Lines,
    /// What each name stands for now.
    pub scope: Scope,
    pub context: Context,
    pub stores: Vec<Store>,
    pub calls: Calls<'a>,
    /// Where there are episodes, the mask of one's last transition, and the state that it leads to.
    pub episode: Option<[Node; 2]>,
}

impl<'a> Run<'a> {
    /// The start of a step. A variable that no line writes is a constant.
    pub fn new(recursion: &'a mut Recursion, lines: &'a Lines, scope: Scope) -> Self {
        let mut run = Self {
            recursion,
            lines,
            scope,
            context: Context::default(),
            stores: Vec::new(),
            calls: Calls::new(lines),
            episode: None,
        };
        for (variable, places) in run.recursion.layout.clone().variables() {
            let writers: Vec<&Line> =
                lines.lines.iter().filter(|line| timed(&line.name).0 == variable.name).collect();
            let inputs = match writers.is_empty() {
                true => variable.start.iter().map(|&start| run.recursion.graph.sparse(start)).collect(),
                false => run.recursion.state[places].to_vec(),
            };
            let store = Store::new(&mut run.recursion.graph, variable, inputs);
            if !writers.is_empty()
                && variable.start.iter().all(|start| start.fract() == 0.0)
                && !run.read_steps(&writers)
            {
                run.context.domains.extend(store.inputs.iter().map(|&input| (input, Possible::Whole)));
            }
            run.scope.insert_variable(&variable.name, store.current());
            run.stores.push(store);
        }
        for (step, &size) in run.recursion.schedule.steps().iter().zip(&run.recursion.step_inputs) {
            run.scope.insert_step_size(&step.name, size);
        }
        run.context.domains.insert(run.recursion.step_index, Possible::Whole);
        run.open_targets();
        run
    }

    /// Whether these lines name a step size, or a definition that does.
    fn read_steps(&self, writers: &[&Line]) -> bool {
        let mut moving: Vec<&str> =
            self.recursion.schedule.steps().iter().map(|step| step.name.as_str()).collect();
        let reads = |line: &Line, moving: &[&str]| {
            line.right.names().iter().any(|name| moving.contains(&timed(name).0))
        };
        for line in &self.lines.lines {
            let name = timed(&line.name).0;
            moving.extend(
                (reads(line, &moving) && self.recursion.layout.variable(name).is_none()).then_some(name),
            );
        }
        writers.iter().any(|line| reads(line, &moving))
    }

    pub fn all(&mut self) -> Result<(), Problem> {
        for (place, line) in self.lines.lines.iter().enumerate() {
            let value = self.line(place, line).map_err(|error| self.problem(place, error))?;
            self.recursion.line_values.push(value);
        }
        self.refuse_two_indices().map_err(|error| self.lines.problem(error))
    }

    /// Runs a line, and gives the value that it leaves on its left side.
    fn line(&mut self, place: usize, line: &'a Line) -> Ran<Tensor> {
        self.refuse_taken_name(line)?;
        let value = match &line.statement {
            Statement::Function(parameters) => {
                self.calls.define(line, parameters);
                return Ok(Tensor::vector(Vec::new()));
            }
            Statement::Draw { law, arguments, size } => {
                let drawn = self.draw(line, *law, arguments, size.as_ref())?;
                self.held(drawn)
            }
            Statement::Assign => self.value(&line.right)?,
        };
        let store = self.written_store(line)?;
        let (base, time) = timed(&line.name);
        let is_whole = line.left.name().is_some();
        if store.is_none() && is_whole && !matches!(line.sign, Sign::Changes(_)) {
            let is_its_only_time =
                !self.lines.lines.iter().any(|other| other.name != line.name && timed(&other.name).0 == base);
            let is_noise = is_its_only_time && !self.scope.is_taken(base) && time == Time::Next;
            let name = if time >= Time::Next && !is_noise { format!("{base}'") } else { base.into() };
            let shown = self.opened(&name, value.clone());
            match line.statement {
                Statement::Assign if !is_noise => self.scope.insert(&name, shown),
                _ => self.scope.insert_noise(&name, shown),
            }
            return Ok(self.real(&value));
        }
        let name = if time >= Time::Next { format!("{base}'") } else { base.into() };
        match store {
            Some(store) => self.write_variable(store, &name, (place, line), value),
            None => self.change_definition(&name, line, value),
        }
    }

    /// The place of the variable that a line writes. An `s'` beside an `s ← s'` is only a definition.
    fn written_store(&self, line: &Line) -> Ran<Option<usize>> {
        let (base, time) = timed(&line.name);
        let Some(store) = self.stores.iter().position(|store| store.variable.name == base) else {
            return Ok(None);
        };
        let in_place = |other: &&Line| timed(&other.name).0 == base && timed(&other.name).1 <= Time::Present;
        let is_copy = |other: &Line| {
            other.right.name().map(timed).is_some_and(|(name, time)| name == base && time >= Time::Next)
        };
        match self.lines.lines.iter().find(in_place) {
            Some(other) if time == Time::Next && !is_copy(other) => {
                let message = format!(
                    "{base} gets its next value here, and is changed in place in line {}. One variable takes one style.",
                    other.number
                );
                Err(FormulaError::new(&line.left.span, message))
            }
            Some(_) if time >= Time::Next => Ok(None),
            _ => Ok(Some(store)),
        }
    }

    /// Writes to a variable, whose new entries are then known as `name`.
    fn write_variable(
        &mut self,
        store: usize,
        name: &str,
        (place, line): (usize, &Line),
        value: Tensor,
    ) -> Ran<Tensor> {
        let (before, value) = (self.stores[store].current(), self.real(&value));
        let (selection, had, values) = self.assigned(line, &before, value)?;
        self.stores[store].write(&mut self.recursion.graph, &selection, &had, &values.entries);
        self.stores[store].line = Some(place);
        self.show_variable(name, store);
        Ok(values)
    }

    /// Changes a definition, or a part of one.
    fn change_definition(&mut self, name: &str, line: &Line, value: Tensor) -> Ran<Tensor> {
        let Some(mut whole) = self.scope.get(name).cloned() else {
            return Err(Self::no_start(line));
        };
        let (selection, _, values) = self.assigned(line, &whole, value)?;
        for (places, &value) in selection.places.iter().zip(&values.entries) {
            for (number, &place) in places.iter().enumerate() {
                whole.entries[place] = selection.index.map_or(value, |index| {
                    self.recursion.graph.placed(index, number, value, whole.entries[place])
                });
            }
        }
        let shown = self.opened(name, whole);
        self.scope.insert(name, shown);
        Ok(self.real(&values))
    }

    /// The places of `whole` that a line writes, what they hold, and what they are to hold, given its right side's `value`.
    fn assigned(
        &mut self,
        line: &Line,
        whole: &Tensor,
        value: Tensor,
    ) -> Ran<(Selection, Vec<Node>, Tensor)> {
        let (left, called) = self.with_calls_named(&line.left)?;
        let selected = select(&mut self.recursion.graph, &left, whole, &self.scope, &mut self.context);
        called.iter().for_each(|name| self.scope.remove(name));
        let mut selection = selected?;
        selection.index = selection.index.map(|index| self.real(&Tensor::scalar(index)).entries[0]);
        let (had, graph) = (selection.read(&mut self.recursion.graph, whole), &mut self.recursion.graph);
        let are_vectors = had.as_vector().is_some()
            && value.as_vector().is_some()
            && had.entries.len() == value.entries.len();
        if value.as_scalar().is_none()
            && !are_vectors
            && (had.rows, had.columns) != (value.rows, value.columns)
        {
            return Err(self.misfit(line, &had, &value));
        }
        let op = match line.sign {
            Sign::Changes(mark) => Some([Op::Add, Op::Sub, Op::Mul, Op::Div]["+-*/".find(mark).unwrap_or(0)]),
            _ => None,
        };
        let pairs = had.entries.iter().zip(value.entries.iter().cycle());
        let entries =
            pairs.map(|(&had, &value)| op.map_or(value, |op| graph.apply(op, &[had, value]))).collect();
        let values = Tensor::matrix(had.rows, had.columns, entries);
        Ok((selection, had.entries, values))
    }

    /// The value of a formula at this point of the step.
    pub fn value(&mut self, formula: &Expr) -> Ran<Tensor> {
        let (formula, called) = self.with_calls_named(formula)?;
        self.recursion.terms += count_terms(&self.recursion.graph, &formula, &self.scope);
        let known_indices = self.context.indices.len();
        let value = elaborate_with(&mut self.recursion.graph, &formula, &self.scope, &mut self.context);
        called.iter().for_each(|name| self.scope.remove(name));
        for at in known_indices..self.context.indices.len() {
            self.context.indices[at].node =
                self.real(&Tensor::scalar(self.context.indices[at].node)).entries[0];
        }
        value
    }
}
