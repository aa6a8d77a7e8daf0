//! The Poisson equation of the noise, and the long-run covariance that follows from it.
//!
//! Haque, Khodadadian and Maguluri, Definition 4.1. Their noise state is an outcome here, and the
//! equation is solved on the states alone, of which a decision process has far fewer.

use super::outcomes::within;
use super::{Outcomes, Theory};
use crate::linalg::{self, Kernel, Matrix};
use crate::model::Model;
use crate::policy::MAX_POISSON_ENTRIES;
use crate::report::Finding;

/// The noise of the drift at a point, split into a martingale and a remainder.
pub struct Poisson {
    /// F − F̄ averaged over the continuous draws, with a column for each outcome.
    pub drift: Matrix,
    /// u, the sum of all that F − F̄ is expected to be from the next move on, with a column for each state.
    pub ahead: Matrix,
    /// v = F − F̄ + u(next state), with a column for each outcome. Its mean from a state is that state's u.
    pub solution: Matrix,
}

impl Poisson {
    /// The solution at `point`, where `noise` was frozen.
    pub fn new(model: &Model, noise: &Outcomes, point: &[f64]) -> Finding<Self> {
        let mean = model.mean.as_ref().map_err(Clone::clone)?;
        let entries = noise.next.len() as f64 * point.len() as f64;
        within(entries, MAX_POISSON_ENTRIES, "pairs of an outcome and a coordinate")?;
        let evaluator = noise.evaluator(&model.graph, &model.state, &mean.given_outcomes);
        let drift = noise.centred(&noise.values(&evaluator, point));
        let ahead = noise.ahead(&drift)?;
        let solution =
            drift.map_with_location(|row, outcome, value| value + ahead[(row, noise.next[outcome])]);
        Ok(Self { drift, ahead, solution })
    }
}

/// Γ, the covariance of N^(−1/2) times a sum of N drifts at the equilibrium.
pub(super) fn covariance(theory: &Theory) -> Finding<Matrix> {
    let point = theory.point()?;
    if !theory.model.continuous.is_empty() {
        return theory.state_noise()?.covariance(theory);
    }
    let mut covariance = Matrix::zeros(point.len(), point.len());
    theory.each_group(&mut |group| group.covariance(&theory.model, point).map(|own| covariance += own))?;
    if linalg::largest(covariance.as_slice()).is_infinite() {
        return Err(linalg::Failure::NotFinite.withholds("The noise covariance"));
    }
    Ok(linalg::tidy_covariance(&covariance))
}

impl Outcomes {
    /// `values`, with a column for each outcome, less their stationary mean.
    pub fn centred(&self, values: &Matrix) -> Matrix {
        let mean = values * Matrix::from_vec(self.weights.len(), 1, self.weights.clone());
        linalg::difference(values, &values.map_with_location(|row, _, _| mean[row]))
    }

    /// u for any `values` with a column for each outcome: from each state, the expected sum of the
    /// centred values over all moves to come.
    pub fn ahead(&self, values: &Matrix) -> Finding<Matrix> {
        self.solve(&self.chains().map(|source| &source.kernel).collect::<Vec<_>>(), &self.expected(values))
    }

    /// Σₜ (r − (r·1)π) Kᵗ for each row r of `measures`, which must vanish on transient states. Weighting
    /// rewards by the result equals weighting their Poisson solution by r.
    pub fn onward(&self, measures: &Matrix) -> Finding<Matrix> {
        let law = &self.law;
        let reversed: Vec<Kernel> = self.chains().map(|source| source.kernel.reversed(&source.law)).collect();
        let densities = measures
            .map_with_location(|_, state, mass| if law[state] > 0.0 { mass / law[state] } else { 0.0 });
        let solved = self.solve(&reversed.iter().collect::<Vec<_>>(), &densities)?;
        Ok(solved.map_with_location(|_, state, density| density * law[state]))
    }

    fn solve(&self, kernels: &[&Kernel], rewards: &Matrix) -> Finding<Matrix> {
        linalg::joint_poisson(kernels, &self.law, rewards)
            .map_err(|failure| failure.withholds("The noise’s Poisson equation"))
    }
}
