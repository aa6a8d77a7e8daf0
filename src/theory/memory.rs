//! E[(∇u) D F], the term of the first-order bias that comes from the noise's memory. u is the Poisson solution.
//!
//! ∂_j u solves the Poisson equation for ∂_j F + (∂_j K) v. Solving the adjoint equation instead gives each state one
//! direction, along which F and K are differentiated once. The term is linear in D, so it is found for each step by itself.

use super::groups::Group;
use super::{Outcomes, Theory};
use crate::linalg::{Matrix, largest};
use crate::model::Model;
use crate::model::mean::{Field, limit_at};
use crate::report::{Finding, Withheld, point};

/// Vectors, one after another, whose sum is wanted, as a function of the iterates. They are kept apart
/// because a sum that cancels would hide whether they are continuous.
pub(super) type Term<'a> = dyn Fn(&[f64]) -> Vec<f64> + 'a;

/// The term per unit of each of the schedule's steps.
pub(super) fn by_step(theory: &Theory) -> Finding<Vec<Vec<f64>>> {
    let model = &*theory.model;
    if !model.continuous.is_empty() {
        return theory.state_noise()?.memory(theory);
    }
    let mut shares = vec![Vec::new(); model.schedule.steps().len()];
    let steps: Vec<usize> = model.layout.coordinates().map(|(variable, _)| variable.step).collect();
    theory.each_group(&mut |group| {
        let Group { noise, poisson, .. } = group;
        let mut arrivals = Matrix::zeros(steps.len(), noise.law.len());
        for (outcome, (&state, weight)) in noise.next.iter().zip(&noise.weights).enumerate() {
            (0..steps.len()).for_each(|row| arrivals[(row, state)] += weight * poisson.drift[(row, outcome)]);
        }
        if noise.law.len() == 1 || largest(arrivals.as_slice()) == 0.0 {
            return Ok(());
        }
        let onward = noise.onward(&arrivals)?;
        for (step, share) in shares.iter_mut().enumerate() {
            let directions =
                onward.map_with_location(|row, _, entry| if steps[row] == step { entry } else { 0.0 });
            share.extend(along(theory, &group, &directions)?);
        }
        Ok(())
    })?;
    Ok(shares.iter().map(|shares| total(shares, steps.len())).collect())
}

/// The change of F + K v when z moves in each state's own direction, summed over the states.
fn along(theory: &Theory, &Group { noise, poisson, .. }: &Group, directions: &Matrix) -> Finding<Vec<f64>> {
    let (model, mut graph) = (&*theory.model, theory.model.graph.clone());
    let outcome = noise.joint_outcome(&mut graph);
    let direction = graph.lookup(outcome, noise.next.len(), noise.drawn(directions).as_slice());
    let slopes =
        graph.along(&model.mean.as_ref().map_err(Withheld::clone)?.given_outcomes, &model.state, &direction);
    let slopes = noise.evaluator(&graph, &model.state, &slopes);

    let mut kernels = Vec::new();
    for (number, source) in model.sources.iter().enumerate() {
        if source.is_controlled(&graph) {
            kernels.push((number, Field::new(&mut graph, &model.state, &source.probabilities())));
        }
    }
    if graph.exhausted() {
        return Err(Withheld::too_costly("The model is too large to differentiate twice."));
    }
    theory.sum_at_equilibrium(&|z| {
        let mut terms = noise.values(&slopes, z);
        for (number, kernel) in &kernels {
            let shares = probability_slopes(model, noise, *number, kernel, directions, z);
            terms += poisson.solution.map_with_location(|_, outcome, value| value * shares[outcome]);
        }
        terms.as_slice().to_vec()
    })
}

impl Theory {
    /// The sum of a `term` of derivatives at the equilibrium, or its limit there if the model has a kink.
    pub(super) fn sum_at_equilibrium(&self, term: &Term) -> Finding<Vec<f64>> {
        let z = self.point()?;
        let plain = Some(term(z)).filter(|values| largest(values).is_finite() && !self.has_kinks());
        let values = plain.or_else(|| limit_at(z, term)).ok_or_else(|| {
            Withheld::inapplicable(format!(
                "The model is not twice differentiable at the equilibrium {}.",
                point(z)
            ))
        })?;
        Ok(total(&values, z.len()))
    }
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
    for (state, joint_transitions) in noise.transitions().iter().enumerate() {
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
pub(super) fn total(vectors: &[f64], size: usize) -> Vec<f64> {
    let sum = |row: usize| {
        let entries = || vectors.iter().skip(row).step_by(size);
        let (sum, sizes) = (entries().sum::<f64>(), entries().map(|entry| entry.abs()).sum::<f64>());
        if sum.abs() < 1e-12 * sizes { 0.0 } else { sum }
    };
    (0..size).map(sum).collect()
}
