//! The steady-state bias and mean squared error to first order in the steps.
//!
//! Lamouri, Baudry and Gast give the orders, and cite Allmeier and Gast (2024) for the constants on one
//! time scale. These are the constants on two, with D the matrix of steps and u the Poisson solution:
//!
//! ```text
//! (DJ) W + W (DJ)ᵀ = D Γ D
//! bias = J⁻¹ E[(∇u) D F]  −  ½ J⁻¹ Σ W_ij ∂_i∂_j F̄  −  J⁻¹ F̄_D(z*)
//!        memory              curvature                   steps
//! ```
//!
//! F̄_D is the averaged drift at the real steps, which differs from F̄ where a line reads a new value.

use super::length;
use crate::graph::{Degree, Evaluator};
use crate::linalg::{self, Matrix, Sylvester};
use crate::model::mean::Field;
use crate::report::{Finding, Withheld};
use crate::theory::memory::total;
use crate::theory::{Moments, Theory};

/// The predicted steady state.
#[derive(Clone, Debug)]
pub struct FirstOrder {
    /// The bias, and the mean squared errors that W gives, which leave out the bias's square.
    pub moments: Moments,
    /// The part of E z − z* that comes from the noise's memory. It is 0 for independent draws.
    pub memory: Vec<f64>,
    /// The part of E z − z* that comes from the curvature of F̄. It is 0 for an affine F̄.
    pub curvature: Vec<f64>,
    /// The part of E z − z* that arises where the drift reads a new value or a step size. It is 0 elsewhere.
    pub steps: Vec<f64>,
    /// W, the covariance of z.
    pub covariance: Matrix,
}

impl FirstOrder {
    pub(super) fn new(theory: &Theory) -> Finding<Self> {
        let steps = theory.constant_steps()?;
        let (model, z, jacobian) = (&*theory.model, theory.point()?, &theory.jacobian()?.whole);
        let noise = &theory.noise_covariance()?.whole;
        let pull = Pull::new(jacobian, &steps)?;
        let covariance = pull.covariance(noise)?;

        let sizes = model.schedule.at(0);
        let by_step = theory.memory()?.iter().zip(sizes);
        let memory: Vec<f64> =
            by_step.flat_map(|(term, size)| term.iter().map(move |entry| size * entry)).collect();
        let shift = |term: &[f64]| {
            let shift =
                linalg::solve_vector(jacobian, term).map_err(|failure| failure.withholds("The bias"))?;
            Ok(shift.iter().map(|entry| entry + 0.0).collect::<Vec<f64>>())
        };
        let (memory, curvature) =
            (shift(&total(&memory, z.len()))?, shift(&curvature(theory, &covariance)?)?);
        let steps = shift(&pull_of_steps(theory)?)?;
        let bias: Vec<f64> = (0..z.len()).map(|at| memory[at] + curvature[at] + steps[at]).collect();
        let prediction =
            Self { moments: theory.moments(&bias, &covariance), memory, curvature, steps, covariance };
        prediction.check(theory, &pull)?;
        Ok(prediction)
    }

    /// The MSE_y to expect: tr W_yy, of order β, plus ‖bias_y‖², which takes over once β is below α².
    pub fn mse_y(&self) -> f64 {
        let bias = length(&self.moments.bias_y);
        self.moments.mse_y + bias * bias
    }
}

/// DJ, decomposed once for any noise.
pub(super) struct Pull<'a> {
    /// The diagonal of D.
    pub steps: &'a [f64],
    /// The spectral radius of DJ.
    pub fastest: f64,
    equation: Sylvester,
}

impl<'a> Pull<'a> {
    /// Fails unless the linearised recursion is stable.
    pub fn new(jacobian: &Matrix, steps: &'a [f64]) -> Finding<Self> {
        let pull = jacobian.map_with_location(|row, _, entry| steps[row] * entry);
        let equation = Sylvester::new(&pull, &pull.transpose())
            .map_err(|failure| failure.withholds("The steady state"))?;
        let modes = equation.left_eigenvalues();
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
        let fastest = modes.iter().fold(0.0, |most, mode| length(&[mode.re, mode.im]).max(most));
        Ok(Self { steps, fastest, equation })
    }

    /// W, for the long-run covariance `noise`.
    pub fn covariance(&self, noise: &Matrix) -> Finding<Matrix> {
        let kick = noise.map_with_location(|row, column, entry| self.steps[row] * entry * self.steps[column]);
        let solved = self
            .equation
            .solve(0.0, &kick)
            .map_err(|failure| failure.withholds("The steady-state covariance"))?;
        Ok(linalg::tidy_covariance(&solved))
    }
}

/// −F̄_D(z*).
fn pull_of_steps(theory: &Theory) -> Finding<Vec<f64>> {
    let (model, z) = (&theory.model, theory.point()?);
    model.require_kernel_free_of_steps()?;
    let mut terms = Vec::new();
    if model.reads_steps() {
        let (noise, mut own) = (theory.outcomes()?, model.recursion.clone());
        let drifts = [model.drift_at_first_steps(&mut own.graph), model.drift.clone()].concat();
        let drifts = model.at_point(&mut own.graph, &drifts, z);
        let drifts = own.over_state(&drifts)?;
        // Taking F̄(z*) off removes what is left of it by rounding.
        noise.spreads(model, own.graph, &drifts, &mut |outcome, spread| {
            let ((real, limit), weight) = (spread.mean.split_at(z.len()), noise.weights[outcome]);
            let change = |(&real, &limit): (&f64, &f64)| weight * linalg::beyond_rounding(limit, real);
            terms.extend(real.iter().zip(limit).map(change).filter(|_| weight > 0.0));
        })?;
    }
    Ok(total(&terms, z.len()))
}

/// −½ Σ W_ij ∂_i∂_j F̄, as one second derivative along axis i and along row i of W, for each i.
fn curvature(theory: &Theory, covariance: &Matrix) -> Finding<Vec<f64>> {
    let (model, size) = (&theory.model, covariance.nrows());
    let (mut graph, mean) = (model.graph.clone(), &model.mean.as_ref().map_err(Withheld::clone)?.drift);
    if theory.is_linear() || graph.degree(mean, &model.state) <= Degree::Affine {
        return Ok(vec![0.0; size]);
    }
    let (first, second) = (graph.inputs(size), graph.inputs(size));
    let slopes = graph.along(mean, &model.state, &first);
    let bends = graph.along(&slopes, &model.state, &second);
    if graph.exhausted() {
        return Err(Withheld::too_costly("The model is too large to differentiate twice."));
    }
    let evaluator = Evaluator::new(&graph, &[&model.state[..], &first, &second].concat(), &bends);
    let (axes, rows) = (linalg::rows(&linalg::identity(size)), linalg::rows(covariance));
    let term = |z: &[f64]| -> Vec<f64> {
        let points: Vec<f64> =
            axes.iter().zip(&rows).flat_map(|(axis, row)| [z, axis, row].concat()).collect();
        evaluator.batch(size, &points).iter().map(|bend| -0.5 * bend).collect()
    };
    // A draw may have smoothed every kink of F over.
    let z = theory.point()?;
    if !model.draws.is_empty()
        && theory.has_kinks()
        && !Field::new(&mut graph, &model.state, mean).switches_at(z)
    {
        let bends = term(z);
        return theory.sum_at_equilibrium(&|_| bends.clone());
    }
    theory.sum_at_equilibrium(&term)
}
