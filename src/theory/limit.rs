//! The limit covariances under decaying steps on two time scales.
//!
//! Haque, Khodadadian and Maguluri, *Tight Finite Time Bounds of Two-Time-Scale Linear Stochastic
//! Approximation with Markovian Noise*, Theorems 4.1 and 4.2, with the transposes of (4.4b) corrected.

use super::single_scale::decaying_lyapunov;
use super::{Reduction, Regime, Theory, cross_term};
use crate::graph::{Degree, Node};
use crate::linalg::{self, Matrix};
use crate::report::{Finding, Withheld, number};
use crate::scenario::Part;

/// The leading terms of the second moments of x̂ = x − h(y) and ŷ = y − y*.
#[derive(Clone, Debug)]
pub struct LimitCovariance {
    /// Σˣ, the limit of E x̂x̂ᵀ/αₖ.
    pub fast: Finding<Matrix>,
    /// Σˣʸ, the limit of E x̂ŷᵀ/βₖ.
    pub cross: Finding<Matrix>,
    /// Σʸ, the limit of E ŷŷᵀ/βₖ.
    pub slow: Finding<Matrix>,
}

/// The leading terms at one step, where they exist.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leading {
    /// αₖ tr Σˣ.
    pub mse_x: Option<f64>,
    /// βₖ tr Σʸ.
    pub mse_y: Option<f64>,
    /// βₖ times the [`cross_term`] of Σˣʸ.
    pub cross: Option<f64>,
}

/// The part of Theorem 4.1 that does not depend on the steps.
#[derive(Clone, Debug)]
pub struct Separated {
    /// Σˣ, which solves J_xx Σˣ + Σˣ J_xxᵀ = Γˣ.
    pub fast: Matrix,
    /// Σˣʸ, which solves J_xx Σˣʸ + Σˣ J_yxᵀ = Γˣʸ.
    pub cross: Matrix,
    /// Γʸ − J_yx Σˣʸ − (J_yx Σˣʸ)ᵀ, the noise that y feels once x's share has passed through to it.
    pub slow_noise: Matrix,
}

impl Separated {
    pub(super) fn new(theory: &Theory) -> Finding<Self> {
        theory.model.require_one_fast_step()?;
        theory.two_scale_stable()?;
        let (jacobian, noise) = (theory.jacobian()?, theory.noise_covariance()?);
        let fast = linalg::lyapunov(&jacobian.xx, &noise.xx).map_err(|failure| failure.withholds("Σˣ"))?;
        let right = linalg::difference(&noise.xy, &(&fast * jacobian.yx.transpose()));
        let cross = linalg::solve(&jacobian.xx, &right).map_err(|failure| failure.withholds("Σˣʸ"))?;
        let passed = &jacobian.yx * &cross;
        Ok(Self { fast, cross, slow_noise: linalg::difference(&noise.yy, &(&passed + passed.transpose())) })
    }
}

impl LimitCovariance {
    pub(super) fn new(theory: &Theory) -> Self {
        if let Err(reason) = theory.model.require_one_fast_step() {
            let reason = Withheld {
                sentence: format!("{reason} Each variable has a limit covariance of its own."),
                ..reason
            };
            return Self { fast: Err(reason.clone()), cross: Err(reason), slow: slowest(theory) };
        }
        let found = theory.regime().and_then(|regime| match regime {
            Regime::OneScale => one_scale(theory),
            _ => two_scales(theory),
        });
        found.unwrap_or_else(|reason| Self {
            fast: fast_alone(theory).ok_or_else(|| reason.clone()),
            cross: Err(reason.clone()),
            slow: Err(reason),
        })
    }
}

/// Σʸ where x has several steps.
fn slowest(theory: &Theory) -> Finding<Matrix> {
    let (whole, slow) = (theory.limit_on_scales()?, theory.model.layout.places(Part::Y));
    Ok(linalg::block(whole, (slow.start, slow.start), (slow.len(), slow.len())))
}

fn two_scales(theory: &Theory) -> Finding<LimitCovariance> {
    let separated = theory.separated()?;
    let (beta, power) = (theory.scales().1, theory.powers().1);
    let min_beta = theory.min_beta()?;
    if power == 1.0 && beta <= min_beta {
        return Err(Withheld::inapplicable(format!(
            "β = {} is not above 1/(2 min Re λ(Δ)) = {}: the iterates still converge, but the error falls more \
             slowly than 1/k.",
            number(beta),
            number(min_beta)
        )));
    }
    if let Err(reason) = theory.smooth_enough() {
        return Ok(LimitCovariance {
            fast: Ok(separated.fast.clone()),
            cross: Err(reason.clone()),
            slow: Err(reason),
        });
    }
    let slow = decaying_lyapunov(&theory.reduction()?.delta, &separated.slow_noise, beta, power)?;
    Ok(LimitCovariance {
        fast: Ok(separated.fast.clone()),
        cross: Ok(separated.cross.clone()),
        slow: Ok(slow),
    })
}

/// The one covariance of a single time scale, in the coordinates and units of the three.
fn one_scale(theory: &Theory) -> Finding<LimitCovariance> {
    let covariance = theory.single_scale()?;
    let (alpha, beta) = theory.scales();
    let tracking = theory.reduction().map(|reduction| reduction.tracking_covariance(&covariance.whole));
    Ok(LimitCovariance {
        fast: tracking.clone().map(|blocks| blocks.xx * (beta / alpha)),
        cross: tracking.map(|blocks| blocks.xy),
        slow: Ok(covariance.yy.clone()),
    })
}

/// Σˣ of a fast recursion that does not read y, whatever y does.
fn fast_alone(theory: &Theory) -> Option<Matrix> {
    let (alpha, power) = (theory.scales().0, theory.powers().0);
    if !(theory.model.dim_x() > 0 && theory.fast_ignores_slow() && alpha > 0.0 && power > 0.0 && power <= 1.0)
    {
        return None;
    }
    theory.read_steps_fade(theory.model.split(&theory.model.actual_drift).0, power).ok()?;
    decaying_lyapunov(&theory.jacobian().ok()?.xx, &theory.noise_covariance().ok()?.xx, alpha, power).ok()
}

impl Theory {
    /// The leading terms of the mean squared errors after `step` steps.
    pub fn leading(&self, step: f64) -> Leading {
        let limit = self.limit();
        let (alpha, beta) = self.model.alpha_beta(step as u64);
        Leading {
            mse_x: limit.fast.as_ref().ok().map(|sigma| alpha * sigma.trace()),
            mse_y: limit.slow.as_ref().ok().map(|sigma| beta * sigma.trace()),
            cross: limit.cross.as_ref().ok().map(|sigma| beta * cross_term(sigma)),
        }
    }

    /// The reduction, if −J_xx and −Δ are both Hurwitz (Assumption 3.1). Where x has several steps, each time scale must
    /// be stable instead.
    pub fn two_scale_stable(&self) -> Finding<&Reduction> {
        let reduction = self.reduction()?;
        if self.model.has_several_fast_steps() {
            return super::scales::all_stable(&self.scales_with_y_apart()?).map(|()| reduction);
        }
        let rates = [("J’s fast block", "x", reduction.fast_rate()?), ("Δ", "y", reduction.slow_rate()?)];
        match rates.into_iter().find(|&(_, _, rate)| rate <= 0.0) {
            None => Ok(reduction),
            Some((matrix, variable, rate)) => Err(Withheld::inapplicable(format!(
                "On two time scales {variable} is not drawn to the equilibrium: min Re λ of {matrix} is {}.",
                number(rate)
            ))),
        }
    }

    /// WΓWᵀ, the noise that y feels once x's share has passed through to it.
    pub(super) fn slow_noise(&self) -> Finding<Matrix> {
        if !self.model.has_several_fast_steps() {
            return Ok(self.separated()?.slow_noise.clone());
        }
        let scales = self.scales_with_y_apart()?;
        Ok(scales[scales.len() - 1].noise(&self.noise_covariance()?.whole))
    }

    /// Whether y is the running average of x near the equilibrium, as with g = y − x and an f free of y.
    pub fn is_averaging(&self) -> bool {
        let (Ok(jacobian), Ok(noise)) = (self.jacobian(), self.noise_covariance()) else { return false };
        let unit = linalg::identity(self.model.dim_x());
        let is_zero = |matrix: &Matrix| linalg::largest(matrix.as_slice()) < 1e-12;
        self.model.dim_x() == self.model.dim_y()
            && self.fast_ignores_slow()
            && is_zero(&(&jacobian.yy - &unit))
            && is_zero(&(&jacobian.yx + unit))
            && is_zero(&noise.yy)
    }

    /// J_xx⁻¹ Γˣ J_xx⁻ᵀ, the limit of k times the covariance of the running average of x (Theorem 4.2).
    pub fn averaged_covariance(&self) -> Finding<Matrix> {
        if self.model.dim_x() == 0 || !self.fast_ignores_slow() {
            return Err(Withheld::inapplicable(
                "Averaging applies to a fast recursion that does not read y.",
            ));
        }
        self.model.require_one_fast_step()?;
        let drift = &self.jacobian()?.xx;
        if super::local::rate(drift)? <= 0.0 {
            return Err(Withheld::inapplicable(
                "x is not drawn to the equilibrium, so averaging it does not help.",
            ));
        }
        let inverse =
            linalg::inverse(drift).map_err(|failure| failure.withholds("The averaged covariance"))?;
        Ok(linalg::tidy_covariance(&(&inverse * &self.noise_covariance()?.xx * inverse.transpose())))
    }

    /// Whether neither f nor the noise's kernel reads y.
    fn fast_ignores_slow(&self) -> bool {
        let model = &self.model;
        let roots: Vec<Node> =
            model.drift[..model.dim_x()].iter().copied().chain(self.probabilities()).collect();
        model.graph.degree(&roots, &model.state[model.dim_x()..]) == Degree::Free
    }
}
