//! What Theorem 4.1 says about choosing the steps and the length of a run.
//!
//! Haque, Khodadadian and Maguluri, section 4.1, Theorem 4.3 and Appendix G. They minimise a norm of
//! βΣʸ. Here it is the trace, which is the constant of the mean squared error.

use std::cell::OnceCell;

use super::{Regime, Theory};
use crate::linalg::{self, Matrix, Sylvester};
use crate::report::{Finding, Withheld};

const MAX_ITERATIONS: usize = 80;
const CURVE_POINTS: i32 = 60;

/// σ²(β) = β tr Σʸ(β), the limit of k·MSE_y under βₖ = β/(k + K₀), for any β.
pub struct BetaConstant {
    equation: Sylvester,
    noise: Matrix,
    min_beta: f64,
    /// The largest β of the curve.
    reach: f64,
    curve: OnceCell<Vec<[f64; 2]>>,
}

impl BetaConstant {
    pub(super) fn new(theory: &Theory) -> Finding<Self> {
        let min_beta = theory.min_beta()?;
        theory.smooth_enough()?;
        let delta = &theory.reduction()?.delta;
        let equation =
            Sylvester::new(delta, &delta.transpose()).map_err(|failure| failure.withholds("Σʸ"))?;
        let own = theory.model.slow_law().map_or(0.0, |law| law.scale);
        let (noise, reach) = (theory.slow_noise()?, (12.0 * min_beta).max(1.5 * own));
        Ok(Self { equation, noise, min_beta, reach, curve: OnceCell::new() })
    }

    /// σ²(β). There is none unless β is above the smallest.
    pub fn at(&self, beta: f64) -> Option<f64> {
        let sigma = self.equation.solve(-1.0 / beta, &self.noise).ok()?;
        (beta > self.min_beta).then(|| beta * sigma.trace())
    }

    /// Points (β, σ²) from just above the smallest β to well past both the best and the model's own.
    pub fn curve(&self) -> &[[f64; 2]] {
        let point = |index: i32| {
            let share = f64::from(index) / f64::from(CURVE_POINTS);
            let beta = self.min_beta * 1.01 * libm::pow(self.reach / self.min_beta, share * share);
            [beta, self.at(beta).unwrap_or(f64::NAN)]
        };
        self.curve.get_or_init(|| (0..=CURVE_POINTS).map(point).collect())
    }

    /// The β with the least σ².
    pub(super) fn best(&self) -> Finding<f64> {
        if linalg::largest(self.noise.as_slice()) == 0.0 {
            return Err(Withheld::inapplicable("No noise reaches y at the equilibrium, so no β is best."));
        }
        // In s = 1/β, σ² = tr Σ/s is log-convex, and least where tr Σ/tr Σ′ = s. That equation is linear
        // in one dimension, so a secant method, kept inside a bracket, needs few solves.
        let excess = |s: f64| {
            let sigma = self.equation.unchecked(-s, &self.noise);
            sigma.trace() / self.equation.unchecked(-s, &sigma).trace() - s
        };
        let end = 1.0 / self.min_beta;
        let (mut low, mut high) = (0.0, end);
        let (mut previous, mut s) = ((0.0, excess(0.0)), end / 2.0);
        for _ in 0..MAX_ITERATIONS {
            let value = excess(s);
            *(if value > 0.0 { &mut low } else { &mut high }) = s;
            let secant = s - value * (s - previous.0) / (value - previous.1);
            let next =
                if (low..=high).contains(&secant) && secant < end { secant } else { (low + high) / 2.0 };
            (previous, s) = ((s, value), next);
            if (s - previous.0).abs() <= 1e-11 * end {
                break;
            }
        }
        if s > end * (1.0 - 1e-6) {
            return Err(Withheld::inapplicable(
                "No noise reaches y’s slowest direction, so σ² falls all the way to the smallest β.",
            ));
        }
        self.at(1.0 / s).map(|_| 1.0 / s).ok_or_else(|| linalg::Failure::Singular.withholds("The best β"))
    }
}

/// Theorem 4.1 bounds what the leading terms leave out by these powers of 1/k.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RemainderExponents {
    /// Of E x̂x̂ᵀ: min(1.5ξ, 1).
    pub fast: f64,
    /// Of E x̂ŷᵀ: min(ξ + ½, 2 − ξ).
    pub cross: f64,
    /// Of E ŷŷᵀ: any exponent below 1 + min(ξ − ½, 1 − ξ).
    pub slow: f64,
}

impl Theory {
    /// 1/(2 min Re λ(Δ)). Under βₖ = β/(k + K₀), MSE_y falls like 1/k only for a larger β.
    pub fn min_beta(&self) -> Finding<f64> {
        self.with_slow_variable()?;
        Ok(0.5 / self.two_scale_stable()?.slow_rate()?)
    }

    /// σ² = β tr Σʸ, so that MSE_y ≈ σ²/k^ν (Theorem 4.3, whose proof leaves out the β).
    pub fn mse_constant(&self) -> Finding<f64> {
        self.model.agrees_with_solution()?;
        self.with_slow_variable()?;
        Ok(self.limit().slow.as_ref().map_err(Clone::clone)?.trace() * self.model.slow_law()?.scale)
    }

    /// The proved orders of the remainders.
    pub fn remainder_exponents(&self) -> Finding<RemainderExponents> {
        self.limit().slow.as_ref().map_err(Clone::clone)?;
        if self.regime()? != Regime::Harmonic || !self.is_linear() {
            return Err(Withheld::inapplicable(
                "The remainder is bounded only for a linear model with ½ < ξ < 1 and βₖ = β/(k + K₀).",
            ));
        }
        if self.model.reads_steps() {
            return Err(Withheld::inapplicable(
                "The remainder is bounded only for a drift that reads no new value and no step size.",
            ));
        }
        self.model.require_finite_state("the remainder is bounded only for a finite chain")?;
        let xi = self.powers().0;
        let gain = (xi - 0.5).min(1.0 - xi);
        Ok(RemainderExponents { fast: (1.5 * xi).min(1.0), cross: 1.0 + gain, slow: 1.0 + gain })
    }

    fn with_slow_variable(&self) -> Finding<()> {
        if self.model.dim_y() == 0 {
            Err(Withheld::inapplicable("The model has no slow variable."))
        } else {
            Ok(())
        }
    }
}
