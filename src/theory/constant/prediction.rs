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
use crate::graph::{Degree, Evaluator};
use crate::linalg::{self, Matrix};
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
    /// W, the covariance of z.
    pub covariance: Matrix,
}

impl FirstOrder {
    pub(super) fn new(theory: &Theory) -> Finding<Self> {
        let steps = theory.constant_steps()?;
        let (model, z, jacobian) = (&*theory.model, theory.point()?, &theory.jacobian()?.whole);
        let covariance = covariance(jacobian, &theory.noise_covariance()?.whole, &steps)?;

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
fn curvature(theory: &Theory, covariance: &Matrix) -> Finding<Vec<f64>> {
    let (model, size) = (&theory.model, covariance.nrows());
    let (mut graph, mean) = (model.graph.clone(), &model.mean.as_ref().map_err(Withheld::clone)?.drift);
    if graph.degree(mean, &model.state) <= Degree::Affine {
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
    theory.sum_at_equilibrium(&|z| {
        let points: Vec<f64> =
            axes.iter().zip(&rows).flat_map(|(axis, row)| [z, axis, row].concat()).collect();
        evaluator.batch(size, &points).iter().map(|bend| -0.5 * bend).collect()
    })
}
