//! Theorem 1 of Lamouri, Baudry and Gast: bounds on both mean squared errors after k steps.
//!
//! ```text
//! MSE_x ≤ (1 − αμ_f)ᵏ ‖x̂₀‖² + S,    S = α (B₁/(1 − αμ_f) + B₂) + β B₃ + (β/α)² B₄
//! MSE_y ≤ (1 − βμ_g)ᵏ ‖ŷ₀‖² + D₁ β k (1 − min(αμ_f, βμ_g))ᵏ ‖x̂₀‖² + D₂ S + β (D₃/(1 − βμ_g) + D₄) + α D₅
//! ```

use super::{Constants, decay, length};
use crate::report::{Finding, Withheld, number};
use crate::theory::Theory;

/// A bound after some steps, split by where its parts come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    /// What is left of the start.
    pub start: f64,
    /// The terms of order α.
    pub alpha: f64,
    /// The terms of order β.
    pub beta: f64,
    /// The term of order β²/α².
    pub ratio: f64,
}

impl Terms {
    /// The bound.
    pub fn total(&self) -> f64 {
        self.start + self.alpha + self.beta + self.ratio
    }
}

/// The bound on one iterate's mean squared error.
#[derive(Clone, Debug)]
pub struct MseBound {
    /// B₁ to B₄ (equations 18 to 21), or D₁ to D₅ (equations 28 to 32).
    pub constants: Vec<f64>,
    /// The bound as k → ∞.
    pub steady: Terms,
    /// The squared error at the start, and αμ_f or βμ_g, the rate at which it is forgotten.
    pub(super) start: (f64, f64),
    /// The factor and the rate of the term k (1 − rate)ᵏ, by which the fast start reaches the slow iterate.
    pub(super) leak: (f64, f64),
}

impl MseBound {
    /// The bound after `k` steps.
    pub fn at(&self, k: f64) -> Terms {
        let start = self.start.0 * decay(self.start.1, k) + self.leak.0 * k * decay(self.leak.1, k);
        Terms { start, ..self.steady }
    }

    pub(super) fn fast(theory: &Theory, constants: &Constants) -> Finding<Self> {
        let (alpha, beta) = theory.steps_on_two_scales()?;
        let Constants { f, g, iterates, noise, tracked, .. } = *constants;
        let mu = f.monotonicity;
        if beta > alpha {
            return Err(Withheld::inapplicable(format!(
                "Theorem 1 needs β ≤ α, and β/α = {}.",
                number(beta / alpha)
            )));
        }
        let rate = contraction("α", alpha, mu)?;
        let (steering, reach) = (constants.steering(), f.poisson_lipschitz * (iterates + tracked));
        let b1 = 4.0 * noise;
        let b2 = 2.0 * noise + f.size * (f.size + 2.0 * (noise + steering + reach)) / mu;
        let b3 = (tracked * (2.0 * (noise + f.size) + tracked) + 2.0 * g.size * (reach + steering)) / mu;
        let b4 = (tracked / mu) * (tracked / mu);
        let steady = Terms {
            start: 0.0,
            alpha: alpha * (b1 / (1.0 - rate) + b2),
            beta: beta * b3,
            ratio: (beta / alpha) * (beta / alpha) * b4,
        };
        let start = fast_start(theory, f.lipschitz / mu)?;
        Ok(Self { constants: vec![b1, b2, b3, b4], steady, start: (start, rate), leak: (0.0, rate) })
    }

    pub(super) fn slow(theory: &Theory, constants: &Constants, fast: &Self) -> Finding<Self> {
        let (alpha, beta) = theory.steps_on_two_scales()?;
        let Constants { f, g, iterates, noise, .. } = *constants;
        let mu = g.monotonicity;
        let rate = contraction("β", beta, mu)?;
        let memory = iterates * g.poisson_lipschitz + constants.steering();
        let d1 = g.lipschitz * g.lipschitz / mu;
        let (d2, d3) = (d1 / mu, 4.0 * noise);
        let d4 = 2.0 * noise + g.size * (g.size + 2.0 * (noise + memory)) / mu;
        let d5 = 2.0 * f.size * memory / mu;
        let steady = Terms {
            start: 0.0,
            alpha: d2 * fast.steady.alpha + alpha * d5,
            beta: d2 * fast.steady.beta + beta * (d3 / (1.0 - rate) + d4),
            ratio: d2 * fast.steady.ratio,
        };
        let model = &theory.model;
        let error = length(&theory.start_error()?[model.dim_x()..]);
        let start = error * error + spread_variance(theory, model.dim_y());
        let leak = (d1 * beta * fast.start.0, rate.min(fast.start.1));
        Ok(Self { constants: vec![d1, d2, d3, d4, d5], steady, start: (start, rate), leak })
    }
}

impl Theory {
    /// E z₀ − z*.
    pub fn start_error(&self) -> Finding<Vec<f64>> {
        Ok(self.model.start.iter().zip(self.point()?).map(|(start, end)| start - end).collect())
    }
}

/// The step times μ, which must be below 1.
fn contraction(symbol: &str, step: f64, monotonicity: f64) -> Finding<f64> {
    if step * monotonicity < 1.0 {
        return Ok(step * monotonicity);
    }
    Err(Withheld::inapplicable(format!("Theorem 1 needs {symbol} < 1/μ = {}.", number(1.0 / monotonicity))))
}

/// E‖z₀ − E z₀‖² over `count` coordinates that start uniformly within the spread.
fn spread_variance(theory: &Theory, count: usize) -> f64 {
    count as f64 * theory.model.spread * theory.model.spread / 3.0
}

/// E‖x₀ − h(y₀)‖², or a bound on it if the start is random, given the Lipschitz constant of h.
fn fast_start(theory: &Theory, steepness: f64) -> Finding<f64> {
    let model = &theory.model;
    let (x, y) = model.split(&model.start);
    let target =
        model.tracked(y, x).ok_or_else(|| Withheld::unreliable("h(y) was not found at the start."))?;
    let lag: Vec<f64> = x.iter().zip(target).map(|(x, target)| x - target).collect();
    let offset = length(&lag) + steepness * spread_variance(theory, model.dim_y()).sqrt();
    Ok(offset * offset + spread_variance(theory, model.dim_x()))
}
