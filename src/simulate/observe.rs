//! What is measured on each path, as nodes: at one step, and as an average over the tail.

use std::ops::Range;

use super::builder::StepBuilder;
use super::step::Step;
use crate::graph::{Degree, Graph, Node, Op};
use crate::model::Model;
use crate::policy;
use crate::scenario::Part;

/// A number that each path has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Quantity {
    /// A coordinate of z, less the centre; or of z − w, if `variance_reduced`.
    Coordinate { kind: Iterate, index: usize, variance_reduced: bool },
    /// ‖x − h(y)‖².
    FastError,
    /// ‖y − y*‖².
    SlowError(Iterate),
    /// ‖v − v*‖² for the variable at this place in the layout.
    VariableError(usize),
    /// An entry of a state variable: the variable's place among those, and the entry's within it.
    State(usize, usize),
    /// The change in `FastError` or `SlowError` between the halves of the tail.
    ErrorDrift(Part),
    /// ‖x̄ − x*‖² for the tail average x̄.
    AveragedFastError,
    /// Σᵢ (x − h(y))ᵢ (y − y*)ᵢ, over the coordinates that both have.
    Cross,
    /// One of the model's own measures.
    Measure(usize),
    /// 1 if another equilibrium is nearer than z*, else 0.
    Elsewhere,
}

/// Which iterate a quantity is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Iterate {
    Plain,
    /// 2z₁ − z₂, of the runs with single and double steps.
    Extrapolated,
    /// The average over the tail.
    Averaged,
    /// The average over the tail's second half, less that over its first.
    Drift,
}

/// Quantities with their nodes.
pub(super) type Columns = Vec<(Quantity, Node)>;

/// One replica's distance from the centre.
#[derive(Clone)]
struct Offsets {
    /// z − centre.
    iterates: Vec<Node>,
    /// w, if there is a control variate.
    control_variate: Vec<Node>,
}

/// A node for each thing that is summed over the tail.
#[derive(Clone)]
pub(super) struct Sums {
    replicas: Vec<Offsets>,
    /// Of ‖x − h(y)‖².
    pub fast_error: Node,
    /// Of ‖y − y*‖².
    pub slow_error: Node,
    /// Of ‖v − v*‖², for each of the [`measured_variables`].
    pub errors: Vec<Node>,
}

impl Sums {
    /// All of them, in the order of their slots.
    pub fn nodes(&self) -> Vec<Node> {
        let offsets =
            self.replicas.iter().flat_map(|replica| replica.iterates.iter().chain(&replica.control_variate));
        offsets
            .copied()
            .chain([self.fast_error, self.slow_error])
            .chain(self.errors.iter().copied())
            .collect()
    }

    /// The sums of the iterates of each replica.
    pub fn iterates(&self) -> impl Iterator<Item = &[Node]> {
        self.replicas.iter().map(|replica| &replica.iterates[..])
    }

    /// The same sums, held by `nodes` in the order of [`Self::nodes`].
    pub fn held_by(&self, nodes: &[Node]) -> Self {
        let mut rest = nodes.iter().copied();
        let mut take = |count: usize| rest.by_ref().take(count).collect::<Vec<Node>>();
        let offsets = |replica: &Offsets| Offsets {
            iterates: take(replica.iterates.len()),
            control_variate: take(replica.control_variate.len()),
        };
        let replicas = self.replicas.iter().map(offsets).collect();
        Self { replicas, fast_error: take(1)[0], slow_error: take(1)[0], errors: take(self.errors.len()) }
    }
}

/// Builds the measurements of one model.
pub(super) struct Observer<'a> {
    model: &'a Model,
    /// The model's origin, or the start where there is none. Sums are taken around it, so that they do not cancel.
    centre: Vec<Node>,
}

/// The point that coordinates are measured from.
pub(super) fn centre(model: &Model) -> Vec<f64> {
    model.origin().into_iter().zip(&model.start).map(|(origin, &start)| origin.unwrap_or(start)).collect()
}

/// The variables whose errors are measured one by one: the place of each in the layout, and its places in z. That of one
/// which is all of y is known anyway.
pub(super) fn measured_variables(model: &Model) -> Vec<(usize, Range<usize>)> {
    let is_known = |places: &Range<usize>| *places == model.layout.places(Part::Y);
    let all = model.layout.variables().map(|(_, places)| places).enumerate();
    all.filter(|(_, places)| model.has_origin(places.clone()).is_ok() && !is_known(places)).collect()
}

/// The errors of the tail that are sampled, since they are those of tables: the sum of each, and its places in z.
pub(super) fn sampled_errors(model: &Model, step: &Step, sums: &Sums) -> Vec<(Node, Range<usize>)> {
    let own = sums.errors.iter().copied().zip(measured_variables(model).into_iter().map(|found| found.1));
    let slow = has_slow_error(model).then(|| (sums.slow_error, model.layout.places(Part::Y)));
    own.chain(slow).filter(|(_, places)| step.tables().reach(places.clone())).collect()
}

fn has_slow_error(model: &Model) -> bool {
    model.dim_y() > 0 && model.has_error(Part::Y).is_ok()
}

impl<'a> Observer<'a> {
    pub fn new(graph: &mut Graph, model: &'a Model) -> Self {
        Self { model, centre: graph.parameters(&centre(model)) }
    }

    /// The slots of the sums, and the updates by which a step of the tail adds to them. An error that is only
    /// sampled is added from outside, and so are the last values of a table's entries in each half. `marks` are the steps
    /// after which the halves begin.
    pub fn sums(&self, builder: &mut StepBuilder, step: &Step, marks: [u64; 2]) -> (Sums, Vec<(Node, Node)>) {
        let (model, graph) = (self.model, &mut builder.graph);
        let after = step
            .replicas
            .iter()
            .map(|replica| self.offsets(graph, &replica.next_iterates, &replica.next_control_variate));
        let replicas: Vec<Offsets> = after.collect();
        let offsets = &replicas[0].iterates;
        let tracking = model.tracking.as_ref().ok().filter(|_| model.measures_tracking_error());
        let summed =
            tracking.filter(|tracking| policy::sums_tracking_error(model.dimensions(), tracking.target));
        let closed_form = summed.and_then(|tracking| tracking.closed_form.as_deref()).unwrap_or_default();
        let moved: Vec<(Node, Node)> =
            model.state.iter().copied().zip(step.replicas[0].next_iterates.iter().copied()).collect();
        let fast = self
            .linear_tracking_error(graph, closed_form, offsets)
            .unwrap_or_else(|| graph.substitute(closed_form, &moved));
        let mut square = |places: Range<usize>| {
            let is_summed = model.has_origin(places.clone()).is_ok() && !step.tables().reach(places.clone());
            let summed = if is_summed { &offsets[places] } else { &[] };
            graph.dot(summed, summed)
        };
        let slow_error = square(model.layout.places(Part::Y));
        let errors = measured_variables(model).into_iter().map(|(_, places)| square(places)).collect();
        let terms = Sums { fast_error: graph.dot(&fast, &fast), slow_error, errors, replicas };
        let slots = builder.slots(terms.nodes().len());
        let (graph, sums) = (&mut builder.graph, terms.held_by(&slots));
        let mut next = terms.held_by(&graph.zip(Op::Add, &slots, &terms.nodes()));

        let [start, middle] = marks.map(|mark| graph.parameter(mark as f64));
        let is_early = graph.less(step.step_index, middle);
        let begun = graph.select(is_early, start, middle);
        let earlier = graph.sub(step.step_index, begun);
        for ((replica, sums), next) in step.replicas.iter().zip(sums.iterates()).zip(&mut next.replicas) {
            for (at, sum) in replica.tables.sums(graph, &replica.iterates, sums, earlier) {
                next.iterates[at] = sum;
            }
        }
        (sums, slots.into_iter().zip(next.nodes()).collect())
    }

    fn offsets(&self, graph: &mut Graph, iterates: &[Node], control_variate: &[Node]) -> Offsets {
        Offsets {
            iterates: graph.zip(Op::Sub, iterates, &self.centre),
            control_variate: control_variate.to_vec(),
        }
    }

    /// Where h is linear, `tracking_error` = x − h(y) from the `offsets` z − z*, which are summed anyway.
    fn linear_tracking_error(
        &self,
        graph: &mut Graph,
        tracking_error: &[Node],
        offsets: &[Node],
    ) -> Option<Vec<Node>> {
        let (model, one) = (self.model, graph.constant(1.0));

        if !model.equilibrium.as_ref().is_ok_and(|found| !found.is_held_by_projection)
            || model.uses_solution()
            || graph.degree(tracking_error, &model.state) > Degree::Affine
        {
            return None;
        }
        let mut linear = offsets[..tracking_error.len()].to_vec();
        for (&y, &offset) in model.state.iter().zip(offsets).skip(model.dim_x()) {
            for (entry, slope) in
                linear.iter_mut().zip(graph.directional_derivatives(tracking_error, &[(y, one)]))
            {
                graph.value(slope)?;
                *entry = graph.mul_add(slope, offset, *entry);
            }
        }
        Some(linear)
    }

    /// The quantities at one step. `tracking_error` holds x − h(y).
    pub fn instant(&self, graph: &mut Graph, step: &Step, tracking_error: &[Node]) -> Columns {
        let model = self.model;
        let now = step
            .replicas
            .iter()
            .map(|replica| self.offsets(graph, &replica.iterates, &replica.control_variate));
        let replicas: Vec<Offsets> = now.collect();
        let mut columns = self.coordinates(graph, &replicas);
        let (x, slow) = model.split(&replicas[0].iterates);
        let fast = if model.measures_x_from_solution() { x } else { tracking_error };
        if !fast.is_empty() {
            columns.push((Quantity::FastError, graph.dot(fast, fast)));
        }
        if has_slow_error(model) {
            columns.push((Quantity::SlowError(Iterate::Plain), graph.dot(slow, slow)));
            columns.extend((!fast.is_empty()).then(|| (Quantity::Cross, graph.dot(fast, slow))));
        }
        if let Some(found) = model.equilibrium.as_ref().ok().filter(|found| !found.others.is_empty()) {
            columns.extend(
                (!model.uses_solution()).then(|| (Quantity::Elsewhere, self.elsewhere(graph, &found.others))),
            );
        }
        for (number, places) in measured_variables(model) {
            let own = &replicas[0].iterates[places];
            columns.push((Quantity::VariableError(number), graph.dot(own, own)));
        }
        for (number, variable) in model.state_variables.iter().enumerate() {
            let entries = model.state_values(variable).iter().enumerate();
            columns.extend(entries.map(|(index, &entry)| (Quantity::State(number, index), entry)));
        }
        columns.extend(
            model.measures.iter().enumerate().map(|(index, measure)| (Quantity::Measure(index), measure.1)),
        );
        columns
    }

    /// The quantities of the tail, from its `sums`, their values `halfway`, and the steps in its two halves.
    pub fn tail(&self, graph: &mut Graph, sums: &Sums, halfway: &[Node], halves: [u64; 2]) -> Columns {
        let (model, totals) = (self.model, sums.nodes());
        let mut average = |totals: &[Node], steps: u64| {
            let steps = vec![graph.parameter(steps as f64); totals.len()];
            graph.zip(Op::Div, totals, &steps)
        };
        let (whole, early) = (average(&totals, halves[0] + halves[1]), average(halfway, halves[0]));
        let (late, spent) = (average(&totals, halves[1]), average(halfway, halves[1]));
        let late = graph.zip(Op::Sub, &late, &spent);
        let (whole, drift) = (sums.held_by(&whole), sums.held_by(&graph.zip(Op::Sub, &late, &early)));

        let mut columns = self.coordinates(graph, &whole.replicas);
        columns.extend(coordinates_of(graph, Iterate::Drift, &drift.replicas[0]));
        let measured = measured_variables(model);
        if model.has_error(Part::X).is_ok() {
            let in_x = measured.iter().filter(|(_, places)| places.end <= model.dim_x()).count();
            let is_from_solution = model.measures_x_from_solution();
            for (quantity, sums) in [(Quantity::FastError, &whole), (Quantity::ErrorDrift(Part::X), &drift)] {
                let error = if is_from_solution { graph.sum(&sums.errors[..in_x]) } else { sums.fast_error };
                columns.push((quantity, error));
            }
        }
        let (x, y) = model.split(&whole.replicas[0].iterates);
        if !x.is_empty() && model.has_origin(0..x.len()).is_ok() {
            columns.push((Quantity::AveragedFastError, graph.dot(x, x)));
        }
        if has_slow_error(model) {
            columns.push((Quantity::SlowError(Iterate::Plain), whole.slow_error));
            columns.push((Quantity::ErrorDrift(Part::Y), drift.slow_error));
            columns.push((Quantity::SlowError(Iterate::Averaged), graph.dot(y, y)));
        }
        let own = measured.iter().zip(&whole.errors);
        columns.extend(own.map(|(&(number, _), &error)| (Quantity::VariableError(number), error)));
        columns
    }

    /// The coordinates of the plain iterate, and with a second replica those of the extrapolated one.
    fn coordinates(&self, graph: &mut Graph, replicas: &[Offsets]) -> Columns {
        let mut columns = coordinates_of(graph, Iterate::Plain, &replicas[0]);
        if let [single, double] = replicas {
            let mut extrapolate = |single: &[Node], double: &[Node]| {
                let twice = graph.zip(Op::Add, single, single);
                graph.zip(Op::Sub, &twice, double)
            };
            let combined = Offsets {
                iterates: extrapolate(&single.iterates, &double.iterates),
                control_variate: extrapolate(&single.control_variate, &double.control_variate),
            };
            columns.extend(coordinates_of(graph, Iterate::Extrapolated, &combined));
            let slow = self.model.split(&combined.iterates).1;
            if has_slow_error(self.model) {
                columns.push((Quantity::SlowError(Iterate::Extrapolated), graph.dot(slow, slow)));
            }
        }
        columns
    }

    fn elsewhere(&self, graph: &mut Graph, others: &[Vec<f64>]) -> Node {
        let distance = |graph: &mut Graph, point: &[Node]| {
            let offsets = graph.zip(Op::Sub, &self.model.state, point);
            graph.dot(&offsets, &offsets)
        };
        let [own, one] = [distance(graph, &self.centre), graph.constant(1.0)];
        others.iter().fold(graph.constant(0.0), |found, other| {
            let other = graph.parameters(other);
            let rival = distance(graph, &other);
            let nearer = graph.less(rival, own);
            graph.select(nearer, one, found)
        })
    }
}

/// The columns of one iterate: as it is, and less its control variate if it has one.
fn coordinates_of(graph: &mut Graph, kind: Iterate, offsets: &Offsets) -> Columns {
    let reduced = graph.zip(Op::Sub, &offsets.iterates, &offsets.control_variate);
    let named = |nodes: &[Node], variance_reduced: bool| -> Columns {
        nodes
            .iter()
            .enumerate()
            .map(|(index, &node)| (Quantity::Coordinate { kind, index, variance_reduced }, node))
            .collect()
    };
    [named(&offsets.iterates, false), named(&reduced, true)].concat()
}
