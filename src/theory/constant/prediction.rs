//! The steady-state bias and mean squared error to first order in the steps.
//!
//! Lamouri, Baudry and Gast give the orders, and cite Allmeier and Gast (2024) for the constants on one
//! time scale. These are the constants on two, with D the matrix of steps and u the Poisson solution:
//!
//! ```text
//! (DJ) W + W (DJ)ᵀ = D Γ D
//! bias = J⁻¹ E[(∇u) D F]  −  ½ J⁻¹ Σ W_ij ∂_i∂_j F̄
//!        memory              curvature
//! ```

use super::length;
use crate::graph::{Degree, Evaluator, Graph, Node};
use crate::linalg::{self, Matrix, largest};
use crate::model::Model;
use crate::model::mean::{Field, limit_at};
use crate::report::{Finding, Withheld, point};
use crate::theory::{Moments, Outcomes, Theory};

/// Vectors, one after another, whose sum is wanted, as a function of the iterates. They are kept apart
/// because a sum that cancels would hide whether they are continuous.
type Term<'a> = Box<dyn Fn(&[f64]) -> Vec<f64> + 'a>;

/// The predicted steady state.
#[derive(Clone, Debug)]
pub struct FirstOrder {
    /// The bias, and the mean squared errors that W gives, which leave out the bias's square.
    pub moments: Moments,
    /// The part of E z − z* that comes from the noise's memory. It is 0 for independent draws.
    pub memory: Vec<f64>,
    /// The part of E z − z* that comes from the curvature of F̄. It is 0 for an affine F̄.
    pub curvature: Vec<f64>,
    /// W, the covariance of z.
    pub covariance: Matrix,
}

impl FirstOrder {
    pub(super) fn new(theory: &Theory) -> Finding<Self> {
        let steps = theory.constant_steps()?;
        let (model, z, jacobian) = (&*theory.model, theory.point()?, &theory.jacobian()?.whole);
        let covariance = covariance(jacobian, &theory.noise_covariance()?.whole, &steps)?;

        let mut graph = model.graph.clone();
        let mean = &model.mean.as_ref().map_err(Withheld::clone)?.drift;
        let kinked =
            !graph.kinks(&[&model.drift[..], &theory.probabilities()].concat(), &model.state).is_empty();
        let terms = [memory(theory, &mut graph, &steps)?, curvature(model, &mut graph, mean, &covariance)];
        if graph.exhausted() {
            return Err(Withheld::too_costly("The model is too large to differentiate twice."));
        }
        let shift = |term: &Term| {
            let plain = Some(term(z)).filter(|values| !kinked && largest(values).is_finite());
            let values = plain.or_else(|| limit_at(z, term)).ok_or_else(|| {
                Withheld::inapplicable(format!(
                    "The model is not twice differentiable at the equilibrium {}.",
                    point(z)
                ))
            })?;
            let shift = linalg::solve_vector(jacobian, &total(&values, z.len()))
                .map_err(|failure| failure.withholds("The bias"))?;
            Ok(shift.iter().map(|entry| entry + 0.0).collect::<Vec<f64>>())
        };
        let (memory, curvature) = (shift(&terms[0])?, shift(&terms[1])?);
        let bias: Vec<f64> = memory.iter().zip(&curvature).map(|(a, b)| a + b).collect();
        let prediction = Self { moments: theory.moments(&bias, &covariance), memory, curvature, covariance };
        prediction.check(theory, &steps)?;
        Ok(prediction)
    }

    /// The MSE_y to expect: tr W_yy, of order β, plus ‖bias_y‖², which takes over once β is below α².
    pub fn mse_y(&self) -> f64 {
        let bias = length(&self.moments.bias_y);
        self.moments.mse_y + bias * bias
    }
}

/// W, if the linearised recursion is stable.
pub(super) fn covariance(jacobian: &Matrix, noise: &Matrix, steps: &[f64]) -> Finding<Matrix> {
    let pull = jacobian.map_with_location(|row, _, entry| steps[row] * entry);
    let modes = linalg::eigenvalues(&pull).map_err(|failure| failure.withholds("The steady state"))?;
    if modes.iter().any(|mode| mode.re <= 0.0) {
        return Err(Withheld::inapplicable(
            "There is no steady state to predict: at this ratio of the steps, the linearised drift does not \
             pull every direction back to the equilibrium.",
        ));
    }
    if modes.iter().any(|mode| mode.re * mode.re + mode.im * mode.im >= 2.0 * mode.re) {
        return Err(Withheld::inapplicable(
            "There is no steady state to predict: the steps are so large that they overshoot the equilibrium.",
        ));
    }
    let kick = noise.map_with_location(|row, column, entry| steps[row] * entry * steps[column]);
    linalg::lyapunov(&pull, &kick).map_err(|failure| failure.withholds("The steady-state covariance"))
}

/// −½ Σ W_ij ∂_i∂_j F̄, as one second derivative along axis i and along row i of W, for each i.
fn curvature(model: &Model, graph: &mut Graph, mean: &[Node], covariance: &Matrix) -> Term<'static> {
    let size = mean.len();
    if graph.degree(mean, &model.state) <= Degree::Affine {
        return Box::new(move |_| vec![0.0; size]);
    }
    let (first, second) = (graph.inputs(size), graph.inputs(size));
    let slopes = graph.along(mean, &model.state, &first);
    let bends = graph.along(&slopes, &model.state, &second);
    let evaluator = Evaluator::new(graph, &[&model.state[..], &first, &second].concat(), &bends);
    let (axes, rows) = (linalg::rows(&linalg::identity(size)), linalg::rows(covariance));
    Box::new(move |z| {
        let points: Vec<f64> =
            axes.iter().zip(&rows).flat_map(|(axis, row)| [z, axis, row].concat()).collect();
        evaluator.batch(size, &points).iter().map(|bend| -0.5 * bend).collect()
    })
}

/// E[(∇u) D F].
///
/// ∂_j u solves the Poisson equation for ∂_j F + (∂_j K) v. Solving the adjoint equation instead gives
/// each state one direction, along which F and K are differentiated once.
fn memory<'a>(theory: &'a Theory, graph: &mut Graph, steps: &[f64]) -> Finding<Term<'a>> {
    let (model, noise, poisson) = (&*theory.model, theory.outcomes()?, theory.poisson()?);
    let size = steps.len();
    let mut arrivals = Matrix::zeros(size, noise.law.len());
    for (outcome, (&state, weight)) in noise.next.iter().zip(&noise.weights).enumerate() {
        (0..size)
            .for_each(|row| arrivals[(row, state)] += weight * steps[row] * poisson.drift[(row, outcome)]);
    }
    if noise.law.len() == 1 || largest(arrivals.as_slice()) == 0.0 {
        return Ok(Box::new(move |_| vec![0.0; size]));
    }
    let by_state = noise.onward(&arrivals)?;
    let mut by_outcome = Matrix::zeros(size, noise.next.len());
    for (state, transitions) in noise.transitions.iter().enumerate() {
        for &(outcome, probability) in transitions {
            (0..size).for_each(|row| by_outcome[(row, outcome)] += probability * by_state[(row, state)]);
        }
    }

    let outcome = model.joint_outcome(graph);
    let direction = graph.lookup(outcome, noise.next.len(), by_outcome.as_slice());
    let slopes =
        graph.along(&model.mean.as_ref().map_err(Withheld::clone)?.given_outcomes, &model.state, &direction);
    let slopes = noise.evaluator(graph, &model.state, &slopes);

    let mut kernels = Vec::new();
    for (number, source) in model.sources.iter().enumerate() {
        if source.is_controlled(graph) {
            let probabilities = source.probabilities();
            kernels.push((number, Field::new(graph, &model.state, &probabilities)));
        }
    }
    Ok(Box::new(move |z| {
        let mut terms = noise.values(&slopes, z);
        for (number, kernel) in &kernels {
            let shares = probability_slopes(model, noise, *number, kernel, &by_state, z);
            terms += poisson.solution.map_with_location(|_, outcome, value| value * shares[outcome]);
        }
        terms.as_slice().to_vec()
    }))
}

/// How the probability of each joint outcome, summed over the states left, changes through the probabilities of the
/// source with this `number`, when z moves in each state's own direction.
fn probability_slopes(
    model: &Model,
    noise: &Outcomes,
    number: usize,
    kernel: &Field,
    directions: &Matrix,
    z: &[f64],
) -> Vec<f64> {
    let transitions = &model.sources[number].transitions;
    let (probabilities, slopes) = (kernel.at(z), kernel.jacobian(z) * directions);
    let mut shares = vec![0.0; noise.next.len()];
    for (state, joint_transitions) in noise.transitions.iter().enumerate() {
        let own_state = noise.source_states(state)[number];
        let first: usize = transitions[..own_state].iter().map(Vec::len).sum();
        for &(outcome, probability) in joint_transitions {
            let own_outcome = noise.source_outcomes(outcome)[number];
            if let Some(place) = transitions[own_state].iter().position(|step| step.outcome == own_outcome) {
                shares[outcome] +=
                    probability * slopes[(first + place, state)] / probabilities[first + place];
            }
        }
    }
    shares
}

/// The sum of vectors with `size` entries each, with an exact 0 where they cancel down to rounding.
fn total(vectors: &[f64], size: usize) -> Vec<f64> {
    let sum = |row: usize| {
        let entries = || vectors.iter().skip(row).step_by(size);
        let (sum, sizes) = (entries().sum::<f64>(), entries().map(|entry| entry.abs()).sum::<f64>());
        if sum.abs() < 1e-12 * sizes { 0.0 } else { sum }
    };
    (0..size).map(sum).collect()
}
