//! The control variate, a control variate for the mean.
//!
//! Beside each path runs w ← w − Dₖ(J w + M) from w₀ = 0, on the same noise. M has mean zero, so E w = 0
//! exactly and z − w has the mean of z. Near the equilibrium w follows z − z* closely, and z − w varies
//! far less than z.

use super::replica::{Replica, State};
use crate::graph::{Graph, Node, Op};
use crate::linalg;
use crate::model::Model;
use crate::policy;
use crate::theory::{Outcomes, Poisson, Theory};

/// The parts of the control variate's drift.
pub(super) struct ControlVariate<'a> {
    /// The rows of J.
    jacobian: Vec<Vec<Node>>,
    /// F(z*, o) − F̄(z*), of the noise's inputs. With constant kernels this is M.
    noise: Vec<Node>,
    /// Where a kernel depends on z, the Poisson solution at z*, which makes M a martingale difference.
    memory: Option<(&'a Outcomes, &'a Poisson)>,
}

impl<'a> ControlVariate<'a> {
    /// The control variate of a model that has an attracting equilibrium with a Jacobian, if it is affordable and
    /// has a finite variance.
    pub fn new(graph: &mut Graph, theory: &'a Theory) -> Option<Self> {
        let model: &Model = &theory.model;
        // Its noise is known by outcome, and has mean zero only from a stationary start.
        if !model.update.has_sources_only() {
            return None;
        }
        let equilibrium = model.equilibrium.as_ref().ok().filter(|found| found.attracting)?;
        let (jacobian, mean) = (equilibrium.jacobian.as_ref().ok()?, model.mean.as_ref().ok()?);
        model.require_variance().ok()?;
        let controlled = model.is_controlled();
        let transitions = model.sources.iter().map(|source| source.probabilities().len() as f64);
        let steered_transitions = if controlled { transitions.product() } else { 0.0 };
        if !policy::has_control_variate(model.dimensions(), steered_transitions) {
            return None;
        }
        let memory = if controlled { Some((theory.outcomes().ok()?, theory.poisson().ok()?)) } else { None };
        let noise = if mean.is_exact() {
            let centred = graph.zip(Op::Sub, &model.drift, &mean.drift);
            model.at_point(graph, &centred, &equilibrium.point)
        } else {
            centred_by_construction(
                graph,
                model,
                (theory.outcomes().ok()?, theory.poisson().ok()?),
                &equilibrium.point,
            )
        };
        let jacobian = linalg::rows(jacobian).iter().map(|row| graph.parameters(row)).collect();
        Some(Self { jacobian, noise, memory })
    }

    /// J w + M.
    pub fn drift(&self, graph: &mut Graph, model: &Model, replica: &Replica) -> Vec<Node> {
        let mut noise = self.noise.clone();
        if let Some((outcomes, poisson)) = &self.memory {
            let correction = memory_term(graph, model, &replica.states, outcomes, poisson);
            noise = graph.zip(Op::Add, &noise, &correction);
        }
        let noise = graph.substitute(&noise, &replica.bindings);
        let pull: Vec<Node> =
            self.jacobian.iter().map(|row| graph.dot(row, &replica.control_variate)).collect();
        graph.zip(Op::Add, &pull, &noise)
    }
}

/// Noise that follows F(z*, o, w) − F̄(z*), and whose mean is zero however far off a quadrature is.
///
/// The mean over the draws w is centred among the outcomes o. What w adds is taken as half its difference from the
/// antithetic draw.
fn centred_by_construction(
    graph: &mut Graph,
    model: &Model,
    (outcomes, poisson): (&Outcomes, &Poisson),
    point: &[f64],
) -> Vec<Node> {
    let outcome = outcomes.joint_outcome(graph);
    let by_outcome = graph.lookup(outcome, poisson.drift.ncols(), poisson.drift.as_slice());
    let drift = model.at_point(graph, &model.drift, point);
    let mirrored: Vec<(Node, Node)> = model
        .draws
        .iter()
        .map(|draw| (draw.input, draw.distribution.antithetic(graph, draw.input)))
        .collect();
    let opposite = graph.substitute(&drift, &mirrored);
    let (differences, half) = (graph.zip(Op::Sub, &drift, &opposite), graph.constant(0.5));
    differences
        .into_iter()
        .zip(by_outcome)
        .map(|(difference, mean)| graph.mul_add(half, difference, mean))
        .collect()
}

/// u(state after the transition) − Σ K(z)(state, o) v(o), of the model's inputs.
fn memory_term(
    graph: &mut Graph,
    model: &Model,
    states: &[State],
    outcomes: &Outcomes,
    poisson: &Poisson,
) -> Vec<Node> {
    let (drawn, mut probabilities) = (outcomes.joint_outcome(graph), vec![graph.constant(1.0)]);
    for (source, state) in model.sources.iter().zip(states) {
        let mut joint = Vec::new();
        for probability in source.probabilities_of_outcomes(graph, state.index) {
            joint.extend(probabilities.iter().map(|&earlier| graph.mul(earlier, probability)));
        }
        probabilities = joint;
    }
    let ahead = linalg::rows(&poisson.ahead.transpose());
    let table: Vec<f64> = outcomes.next.iter().flat_map(|&state| ahead[state].iter().copied()).collect();
    let ahead = graph.lookup(drawn, outcomes.next.len(), table);
    let expected = graph.times(&linalg::rows(&poisson.solution), &probabilities);
    graph.zip(Op::Sub, &ahead, &expected)
}
