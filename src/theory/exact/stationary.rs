//! The exact steady state of a linear model under constant steps.

use super::build::moments;
use super::system::{System, place, pooled, second_moments};
use crate::linalg::{self, Matrix};
use crate::policy::{
    MAX_CHECKED_UNKNOWNS, MAX_EXACT_SETUP, MAX_RADIUS_UNKNOWNS, MAX_STATIONARY_UNKNOWNS,
    MAX_SWEPT_STATIONARY_OPERATIONS,
};
use crate::report::{Finding, Withheld, number};
use crate::theory::{Moments, Theory};

/// The most steps that the recursion may take to forget. Past it, fewer than four digits are sure.
const MAX_MEMORY: f64 = 1e12;

/// Where the moments settle, if they do.
#[derive(Clone, Debug)]
pub struct ExactStationary {
    /// The moments in the limit. There are none if the recursion is not stable in mean square.
    pub moments: Finding<Moments>,
}

impl ExactStationary {
    pub(in crate::theory) fn new(theory: &Theory) -> Finding<Self> {
        if !theory.model.schedule.is_constant() {
            return Err(Withheld::inapplicable("The steps change with k, so there is no steady state."));
        }
        System::applies(theory)?;
        Self::affordable(Self::unknowns(theory), theory.sharers)?;
        Self::of(theory, theory.exact_system()?)
    }

    /// The unknown moments of the model, or of its linearisation.
    pub(in crate::theory) fn unknowns(theory: &Theory) -> f64 {
        let size = theory.model.state.len();
        theory.recurrent_states() * place(size, size) as f64
    }

    fn affordable(count: f64, sharers: usize) -> Finding<()> {
        let share = libm::cbrt(MAX_SWEPT_STATIONARY_OPERATIONS / sharers as f64) as usize;
        let limit = MAX_STATIONARY_UNKNOWNS.min(share.max(MAX_CHECKED_UNKNOWNS));
        if count <= limit as f64 {
            return Ok(());
        }
        let place = if limit < MAX_STATIONARY_UNKNOWNS {
            format!(" in a sweep of {sharers} points")
        } else {
            String::new()
        };
        Err(Withheld::too_costly(format!(
            "The exact steady state would cost too much: it has {} unknown moments. The limit is {limit}{place}.",
            number(count)
        )))
    }

    /// The steady state of the model linearised at its equilibrium, or why that is not stable in mean square.
    pub(in crate::theory) fn linearised(theory: &Theory) -> Finding<Finding<Moments>> {
        if System::applies(theory).is_ok() {
            return Ok(theory.exact_stationary()?.moments.clone());
        }
        Ok(Self::of(theory, theory.linearised_system()?)?.moments)
    }

    fn of(theory: &Theory, system: &System) -> Finding<Self> {
        let (count, part, size) = (system.unknowns(), system.part(), system.size);
        if part as f64 * system.cost() > MAX_EXACT_SETUP {
            return Err(Withheld::too_costly(
                "The model has too many variables and noise outcomes for an exact steady state.",
            ));
        }
        let step = system.matrix(&theory.model.schedule.at(0));
        let linear = linalg::block(&step, (0, 0), (count, count));

        let equation = linalg::difference(&linalg::identity(count), &linear);
        let equation = linalg::Factored::new(&equation)
            .map_err(|failure| failure.withholds("The exact steady state"))?;
        let solve = |right: Vec<f64>| {
            let solved = equation.solve(&Matrix::from_vec(count, 1, right));
            solved
                .map(|solved| solved.as_slice().to_vec())
                .map_err(|failure| failure.withholds("The exact steady state"))
        };
        let state = solve(step.as_slice()[count * (count + 1)..][..count].to_vec())?;

        // The map keeps matrices positive, so it is stable exactly when X = map(X) + P has a positive solution for a positive P.
        // A first solution gives P the units of the variables.
        let is_diagonal = |at: usize| (0..size).any(|i| at % part == place(i, i));
        let diagonal = |of: &dyn Fn(usize) -> f64| {
            (0..count).map(|at| if is_diagonal(at) { of(at) } else { 0.0 }).collect::<Vec<_>>()
        };
        let first = solve(diagonal(&|_| 1.0))?;
        let witness = solve(diagonal(&|at| first[at].abs()))?;
        // Their ratio is about the number of steps over which the step's rounding adds up.
        if linalg::largest(&diagonal(&|at| witness[at] / first[at])) > MAX_MEMORY {
            return Err(linalg::Failure::Singular.withholds("The exact steady state"));
        }
        let is_positive = |part: &[f64]| {
            let moments = second_moments(size, part);
            let correlations = moments
                .map_with_location(|i, j, entry| entry / moments[(i, i)].sqrt() / moments[(j, j)].sqrt());
            linalg::symmetric_eigenvalues(&correlations).is_ok_and(|values| values[0] >= 0.0)
        };
        let slope = theory.reduction().ok().map(|reduction| &reduction.slope);
        let moments = if witness.chunks(part).all(is_positive) {
            Ok(moments(theory.model.dim_x(), size, slope, &pooled(&system.law, part, &state)))
        } else {
            Err(Withheld::inapplicable(
                "With these steps the recursion is not stable in mean square, so the MSE has no limit.",
            ))
        };
        Ok(Self { moments })
    }

    /// See [`Theory::mean_square_radius`].
    pub(in crate::theory) fn radius(&self, theory: &Theory) -> Option<f64> {
        let system = theory.exact_system().ok()?;
        let (count, part, size) = (system.unknowns(), system.part(), system.size);
        // A sweep shows the radius only where it is the rate of growth.
        if count > MAX_RADIUS_UNKNOWNS || theory.sharers > 1 && self.moments.is_ok() {
            return None;
        }
        let linear = linalg::block(&system.matrix(&theory.model.schedule.at(0)), (0, 0), (count, count));
        let second_only = linear.map_with_location(|row, column, entry| {
            if (row % part).max(column % part) < place(size, 0) { entry } else { 0.0 }
        });
        linalg::spectral_radius(&second_only).ok()
    }
}
