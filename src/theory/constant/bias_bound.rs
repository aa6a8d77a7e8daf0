//! Theorem 3 of Lamouri, Baudry and Gast: a bound on the bias after k steps.
//!
//! ```text
//! ‖bias‖ ≤ ‖T⁻¹S⁻¹‖ (‖sˣ‖ + ‖sʸ‖),    ‖sˣ‖ + ‖sʸ‖ ≤ start + F₁ (α + β) + F₂ (MSE_x + MSE_y) + R
//! ```
//!
//! The mean squared errors are Theorem 1's limits. F₁, F₂ and R are derived again from the proof of
//! Lemma 7, with one argument for both blocks: docs/constant-steps.md has the formulas.

use super::{Constants, Contraction, MseBound, decay, length};
use crate::linalg::operator_norm;
use crate::report::{Finding, Withheld, number};
use crate::theory::Theory;

/// The bound on the bias in the decoupled coordinates s.
#[derive(Clone, Debug)]
pub struct BiasBound {
    /// F₁, from the noise's memory.
    pub memory: f64,
    /// F₂, from the curvature of F̄.
    pub curvature: f64,
    /// R, of order (α + β)².
    pub remainder: f64,
    /// The bound on ‖sˣ‖ + ‖sʸ‖ as k → ∞.
    pub steady: f64,
    /// ‖T⁻¹S⁻¹‖, which turns it into a bound on the bias of x and of y.
    pub scale: f64,
    blocks: [Block; 2],
    errors: [MseBound; 2],
}

/// What one block keeps of the start.
#[derive(Clone, Copy, Debug)]
struct Block {
    /// √κ ‖s₀‖.
    start: f64,
    /// The share of the norm that one step removes: 1 − e^(−cα) or 1 − e^(−dβ).
    rate: f64,
    /// What one step adds to the norm, per unit of mean squared error.
    gain: f64,
}

impl BiasBound {
    pub(super) fn new(theory: &Theory, constants: &Constants, errors: [MseBound; 2]) -> Finding<Self> {
        let (alpha, beta) = theory.steps_on_two_scales()?;
        let limits = theory.thresholds()?;
        let most_alpha = limits.alpha.min(1.0 / constants.f.monotonicity);
        let most_beta = limits.beta.min(1.0 / constants.g.monotonicity);
        let conditions = [
            ("α", alpha, "α*", most_alpha),
            ("β", beta, "β*", most_beta),
            ("β/α", beta / alpha, "ω*", limits.omega),
        ];
        if let Some((name, value, limit, most)) =
            conditions.into_iter().find(|condition| condition.1 >= condition.3)
        {
            return Err(Withheld::inapplicable(format!(
                "Theorem 3 needs {name} < {limit} = {}, and {name} = {}.",
                number(most),
                number(value)
            )));
        }
        let decoupling = theory.decoupling()?;
        let start = decoupling.transform(&theory.start_error()?);
        let (fast_start, slow_start) = theory.model.split(&start);

        let Constants { f, g, noise, .. } = *constants;
        let steepness = f.lipschitz / f.monotonicity;
        let taylor = 2.0 * constants.taylor * (2.0 * steepness * steepness + 1.0).max(2.0);
        let (mut memory, mut curvature, mut remainder) = (0.0, 0.0, 0.0);
        // The weights bound how strongly f and g enter the block, per unit of its own step.
        let mut block = |norm: &Contraction, [step, most]: [f64; 2], weights: [f64; 2], start: &[f64]| {
            let (root, weight) = (norm.condition.sqrt(), weights[0] + weights[1]);
            let drift = weights[0] * f.poisson_lipschitz
                + weights[1] * g.poisson_lipschitz
                + weight * constants.steering();
            let boundary = weight * noise * norm.block_norm;
            memory +=
                root * (drift * f.size.max(g.size) + boundary) / norm.rate + weight * noise * (1.0 + root);
            remainder += root * step * (drift * (alpha * f.size + beta * g.size) + step * boundary);
            curvature += root * weight * taylor * (most + 1.0 / norm.rate);
            Block {
                start: root * length(start),
                rate: -libm::expm1(-norm.rate * step),
                gain: root * weight * taylor * step,
            }
        };
        let mixed = 1.0 + limits.sylvester_radius * limits.riccati_norm;
        let blocks = [
            block(&limits.fast, [alpha, most_alpha], [1.0, limits.omega * limits.riccati_norm], fast_start),
            block(&limits.slow, [beta, most_beta], [limits.sylvester_radius, mixed], slow_start),
        ];
        let squares = errors[0].steady.total() + errors[1].steady.total();
        let steady = memory * (alpha + beta) + curvature * squares + remainder;
        Ok(Self {
            memory,
            curvature,
            remainder,
            steady,
            scale: operator_norm(&decoupling.backward),
            blocks,
            errors,
        })
    }

    /// The bound on ‖sˣ‖ + ‖sʸ‖ after `k` steps.
    pub fn at(&self, k: f64) -> f64 {
        let mut bound = self.steady;
        for block in &self.blocks {
            bound += block.start * decay(block.rate, k);
            // Each of the k terms of Lemma 8's sums is at most the slower of its two decays.
            let slower = |rate: f64| k * decay(rate.min(block.rate), k - 1.0);
            for MseBound { start, leak, .. } in &self.errors {
                bound += block.gain * (start.0 * slower(start.1) + leak.0 * k / 2.0 * slower(leak.1));
            }
        }
        bound
    }
}
