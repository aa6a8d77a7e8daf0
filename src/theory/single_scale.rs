//! One time scale, αₖ = κβₖ, and the classes of matrices that one or two time scales can solve.
//!
//! Haque, Khodadadian and Maguluri, section 4.2 and Proposition 4.3.

use super::local::rate;
use super::{Blocks, Regime, Theory};
use crate::linalg::{self, Matrix};
use crate::report::{Finding, Withheld, number};

/// Which kinds of steps make the equilibrium attract.
#[derive(Clone, Debug, PartialEq)]
pub struct Stability {
    /// Class D: −J_xx and −Δ are Hurwitz, so two time scales converge for any α and β. Where x has several steps, every
    /// time scale is stable once the faster ones have settled.
    pub two_scale: bool,
    /// Class C: −J is Hurwitz, so equal steps converge.
    pub equal_steps: bool,
    /// Class B: −A_κ is Hurwitz for some κ > 0.
    pub some_ratio: Finding<bool>,
}

impl Stability {
    pub(super) fn new(theory: &Theory) -> Finding<Self> {
        let equal_steps = rate(&theory.jacobian()?.whole)? > 0.0;
        let two_scale = match theory.reduction() {
            Ok(_) if theory.model.has_several_fast_steps() => theory.two_scale_stable().is_ok(),
            Ok(reduction) => reduction.fast_rate()? > 0.0 && reduction.slow_rate()? > 0.0,
            Err(_) => false,
        };
        let some_ratio = if two_scale || equal_steps || theory.model.dim_x() == 0 || theory.model.dim_y() == 0
        {
            Ok(two_scale || equal_steps)
        } else {
            theory.stable_ratios().map(|ratios| !ratios.intervals.is_empty())
        };
        Ok(Self { two_scale, equal_steps, some_ratio })
    }
}

impl Theory {
    /// κ = α/β.
    pub fn ratio(&self) -> f64 {
        let (alpha, beta) = self.scales();
        alpha / beta
    }

    /// min Re λ(A_κ) at the model's own κ. A single time scale converges where it is positive.
    pub fn single_scale_rate(&self) -> Finding<f64> {
        self.model.power_laws()?;
        rate(&self.jacobian()?.scaled_rows(self.ratio(), 1.0))
    }
}

/// Σ, the limit of E (z − z*)(z − z*)ᵀ/βₖ on one time scale.
pub(super) fn covariance(theory: &Theory) -> Finding<Blocks> {
    if theory.regime()? != Regime::OneScale {
        return Err(Withheld::inapplicable("The two steps decay at different rates."));
    }
    let (ratio, fast) = (theory.ratio(), theory.model.dim_x());
    let noise = Blocks::new(theory.noise_covariance()?.scaled_rows(ratio, 1.0).transpose(), fast);
    let drift = theory.jacobian()?.scaled_rows(ratio, 1.0);
    let sigma =
        decaying_lyapunov(&drift, &noise.scaled_rows(ratio, 1.0), theory.scales().1, theory.powers().1)?;
    Ok(Blocks::new(sigma, fast))
}

/// The covariance, per unit of the step, of z ← z − step·(A z + noise) with step = size/k^power.
pub(super) fn decaying_lyapunov(drift: &Matrix, noise: &Matrix, size: f64, power: f64) -> Finding<Matrix> {
    let least = rate(drift)?;
    let shift = if power == 1.0 { 0.5 / size } else { 0.0 };
    if least <= 0.0 {
        return Err(Withheld::inapplicable(format!(
            "With these steps the equilibrium does not attract: min Re λ = {}.",
            number(least)
        )));
    }
    if least <= shift {
        return Err(Withheld::inapplicable(format!(
            "The iterates converge, but the error falls more slowly than 1/k. For that rate, multiply the steps by \
             more than {}.",
            number(shift / least)
        )));
    }
    let shifted = linalg::difference(drift, &(linalg::identity(drift.nrows()) * shift));
    linalg::lyapunov(&shifted, noise).map_err(|failure| failure.withholds("The limit covariance"))
}
