//! What is measured on each path, as nodes: at one step, and as an average over the tail.

use super::step::{Replica, Step, StepBuilder};
use crate::graph::{Degree, Graph, Node, Op};
use crate::model::Model;

/// A closed form of x − h(y) is summed at every step if it takes at most this share of the drift's operations.
const CHEAP_SHARE: f64 = 0.25;
/// It is also if it takes at most this many.
const CHEAP_OPERATIONS: usize = 24;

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
    ErrorDrift { fast: bool },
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

/// The running sums over the tail.
pub(super) struct Sums {
    /// Their slots: z − centre and w for each replica, then ‖x − h(y)‖² and ‖y − y*‖².
    pub slots: Vec<Node>,
    /// What each step of the tail adds to them.
    pub updates: Vec<(Node, Node)>,
    /// Whether ‖x − h(y)‖² is too costly for every step, and has to be added from outside.
    pub thinned: bool,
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

impl<'a> Observer<'a> {
    pub fn new(graph: &mut Graph, model: &'a Model) -> Self {
        Self { model, centre: graph.parameters(centre(model)) }
    }

    pub fn sums(&self, builder: &mut StepBuilder, step: &Step) -> Sums {
        let (model, graph) = (self.model, &mut builder.graph);
        let after = |replica: &Replica| {
            [graph.zip(Op::Sub, &replica.next_iterates, &self.centre), replica.next_control_variate.clone()]
                .concat()
        };
        let mut terms: Vec<Node> = step.replicas.iter().flat_map(after).collect();

        let affordable =
            CHEAP_OPERATIONS.max((CHEAP_SHARE * graph.reachable(&model.drift).len() as f64) as usize);
        let tracking = model.tracking.as_ref().ok();
        let tracking_error = tracking.and_then(|tracking| tracking.closed_form.as_ref());
        let tracking_error = tracking_error
            .filter(|tracking_error| graph.reachable_above(tracking_error, &model.state).len() <= affordable);
        let moved: Vec<(Node, Node)> =
            model.state.iter().copied().zip(step.replicas[0].next_iterates.iter().copied()).collect();
        let error_or_none = tracking_error.map_or(&[][..], |tracking_error| tracking_error);
        let next_error = self
            .linear_tracking_error(graph, error_or_none, &terms)
            .unwrap_or_else(|| graph.substitute(error_or_none, &moved));
        let slow = if model.equilibrium.is_ok() {
            terms[model.fast..model.state.len()].to_vec()
        } else {
            Vec::new()
        };
        terms.extend([graph.dot(&next_error, &next_error), graph.dot(&slow, &slow)]);

        let slots = builder.slots(terms.len());
        let updates = slots.iter().copied().zip(builder.graph.zip(Op::Add, &slots, &terms)).collect();
        Sums { slots, updates, thinned: tracking.is_some() && tracking_error.is_none() }
    }

    /// Where h is linear, `tracking_error` = x − h(y) from the `offsets` z − z*, which are summed anyway.
    fn linear_tracking_error(
        &self,
        graph: &mut Graph,
        tracking_error: &[Node],
        offsets: &[Node],
    ) -> Option<Vec<Node>> {
        let (model, one) = (self.model, graph.constant(1.0));
        let is_small = tracking_error.len() * model.slow <= CHEAP_OPERATIONS / 2;
        if model.equilibrium.is_err()
            || !is_small
            || graph.degree(tracking_error, &model.state) > Degree::Affine
        {
            return None;
        }
        let mut linear = offsets[..tracking_error.len()].to_vec();
        for (&y, &offset) in model.state.iter().zip(offsets).skip(model.fast) {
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
        let now = |replica: &Replica| {
            [graph.zip(Op::Sub, &replica.iterates, &self.centre), replica.control_variate.clone()].concat()
        };
        let values: Vec<Node> = step.replicas.iter().flat_map(now).collect();
        let mut columns = self.coordinates(graph, step, &values);
        let slow = &values[model.fast..model.state.len()];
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
    pub fn tail(
        &self,
        graph: &mut Graph,
        step: &Step,
        [sums, halfway]: [&[Node]; 2],
        halves: [u64; 2],
    ) -> Columns {
        let model = self.model;
        let mut average = |totals: &[Node], steps: u64| {
            let steps = vec![graph.parameter(steps as f64); totals.len()];
            graph.zip(Op::Div, totals, &steps)
        };
        let (whole, early) = (average(sums, halves[0] + halves[1]), average(halfway, halves[0]));
        let (late, spent) = (average(sums, halves[1]), average(halfway, halves[1]));
        let late = graph.zip(Op::Sub, &late, &spent);
        let drift = graph.zip(Op::Sub, &late, &early);

        let (size, errors) = (model.state.len(), sums.len() - 2);
        let mut columns = self.coordinates(graph, step, &whole[..errors]);
        columns.extend(coordinates_of(graph, Iterate::Drift, size, &drift[..errors / step.replicas.len()]));
        if model.tracking.is_ok() {
            columns.push((Quantity::FastError, whole[errors]));
            columns.push((Quantity::ErrorDrift { fast: true }, drift[errors]));
        }
        if model.equilibrium.is_ok() {
            let (x, y) = whole[..size].split_at(model.fast);
            columns.extend((!x.is_empty()).then(|| (Quantity::AveragedFastError, graph.dot(x, x))));
            if !y.is_empty() {
                columns.push((Quantity::SlowError(Iterate::Plain), whole[errors + 1]));
                columns.push((Quantity::ErrorDrift { fast: false }, drift[errors + 1]));
                columns.push((Quantity::SlowError(Iterate::Averaged), graph.dot(y, y)));
            }
        }
        columns
    }

    /// `values` holds z − centre and w for each replica in turn.
    fn coordinates(&self, graph: &mut Graph, step: &Step, values: &[Node]) -> Columns {
        let size = self.model.state.len();
        let (single, double) = values.split_at(values.len() / step.replicas.len());
        let mut columns = coordinates_of(graph, Iterate::Plain, size, single);
        if !double.is_empty() {
            let twice = graph.zip(Op::Add, single, single);
            let combined = graph.zip(Op::Sub, &twice, double);
            columns.extend(coordinates_of(graph, Iterate::Extrapolated, size, &combined));
            let slow = &combined[self.model.fast..size];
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

/// The columns of one iterate, whose `size` coordinates are followed in `values` by those of its control variate, if any.
fn coordinates_of(graph: &mut Graph, kind: Iterate, size: usize, values: &[Node]) -> Columns {
    let (plain, control_variate) = values.split_at(size);
    let reduced = graph.zip(Op::Sub, plain, control_variate);
    let named = |nodes: &[Node], variance_reduced: bool| -> Columns {
        nodes
            .iter()
            .enumerate()
            .map(|(index, &node)| (Quantity::Coordinate { kind, index, variance_reduced }, node))
            .collect()
    };
    [named(plain, false), named(&reduced, true)].concat()
}
