//! What is measured on each path, as nodes: at one step, and as an average over the tail.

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
}

impl Sums {
    /// All of them, in the order of their slots.
    pub fn nodes(&self) -> Vec<Node> {
        let offsets =
            self.replicas.iter().flat_map(|replica| replica.iterates.iter().chain(&replica.control_variate));
        offsets.copied().chain([self.fast_error, self.slow_error]).collect()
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
        Self { replicas, fast_error: take(1)[0], slow_error: take(1)[0] }
    }
}

/// Builds the measurements of one model.
pub(super) struct Observer<'a> {
    model: &'a Model,
    /// z*, or the start where there is none. Sums are taken around it, so that they do not cancel.
    centre: Vec<Node>,
}

/// The point that coordinates are measured from.
pub(super) fn centre(model: &Model) -> &[f64] {
    model.equilibrium.as_ref().map_or(&model.start, |found| &found.point)
}

/// Whether the tail's ‖y − y*‖² is sampled, since y holds a table.
pub(super) fn samples_slow_error(model: &Model, step: &Step) -> bool {
    model.equilibrium.is_ok() && step.tables().reach(model.layout.places(Part::Y))
}

impl<'a> Observer<'a> {
    pub fn new(graph: &mut Graph, model: &'a Model) -> Self {
        Self { model, centre: graph.parameters(centre(model)) }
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
        let tracking = model.tracking.as_ref().ok();
        let summed =
            tracking.filter(|tracking| policy::sums_tracking_error(model.dimensions(), tracking.target));
        let closed_form = summed.and_then(|tracking| tracking.closed_form.as_deref()).unwrap_or_default();
        let moved: Vec<(Node, Node)> =
            model.state.iter().copied().zip(step.replicas[0].next_iterates.iter().copied()).collect();
        let fast = self
            .linear_tracking_error(graph, closed_form, offsets)
            .unwrap_or_else(|| graph.substitute(closed_form, &moved));
        let is_summed = model.equilibrium.is_ok() && !samples_slow_error(model, step);
        let slow = if is_summed { model.split(offsets).1 } else { &[] };
        let terms = Sums { fast_error: graph.dot(&fast, &fast), slow_error: graph.dot(slow, slow), replicas };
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
        let slow = model.split(&replicas[0].iterates).1;
        if !tracking_error.is_empty() {
            columns.push((Quantity::FastError, graph.dot(tracking_error, tracking_error)));
        }
        if let Ok(equilibrium) = &model.equilibrium {
            if !slow.is_empty() {
                columns.push((Quantity::SlowError(Iterate::Plain), graph.dot(slow, slow)));
                columns.extend(
                    (!tracking_error.is_empty()).then(|| (Quantity::Cross, graph.dot(tracking_error, slow))),
                );
            }
            if !equilibrium.others.is_empty() {
                columns.push((Quantity::Elsewhere, self.elsewhere(graph, &equilibrium.others)));
            }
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
        if model.tracking.is_ok() {
            columns.push((Quantity::FastError, whole.fast_error));
            columns.push((Quantity::ErrorDrift(Part::X), drift.fast_error));
        }
        if model.equilibrium.is_ok() {
            let (x, y) = model.split(&whole.replicas[0].iterates);
            columns.extend((!x.is_empty()).then(|| (Quantity::AveragedFastError, graph.dot(x, x))));
            if !y.is_empty() {
                columns.push((Quantity::SlowError(Iterate::Plain), whole.slow_error));
                columns.push((Quantity::ErrorDrift(Part::Y), drift.slow_error));
                columns.push((Quantity::SlowError(Iterate::Averaged), graph.dot(y, y)));
            }
        }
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
            if self.model.equilibrium.is_ok() && !slow.is_empty() {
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
