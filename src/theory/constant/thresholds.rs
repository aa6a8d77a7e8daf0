//! The step sizes below which Theorem 3 of Lamouri, Baudry and Gast applies (equations 8 to 10).
//!
//! They come from Lemmas 3 to 7, with M_J = ‖J_yx‖. The conditions α < 1/μ_f and β < 1/μ_g, which depend
//! on the box, are added by the bound itself.

use crate::linalg::{self, Matrix, operator_norm};
use crate::report::{Finding, Withheld};
use crate::theory::Theory;

/// The norm in which one block of the decoupled recursion contracts.
#[derive(Clone, Debug)]
pub struct Contraction {
    /// L or G, which solves L A + Aᵀ L = I for A = J_xx or A = Δ.
    pub lyapunov: Matrix,
    /// κ, its condition number.
    pub condition: f64,
    /// c or d = 1/(8‖L‖). A step of size γ shrinks the norm by e^(−cγ) at least.
    pub rate: f64,
    /// C_J, a bound on the norm of the block's matrix for every admitted ε.
    pub block_norm: f64,
}

/// The conditions on the steps, and the radii that they secure.
#[derive(Clone, Debug)]
pub struct Thresholds {
    /// For the fast block.
    pub fast: Contraction,
    /// For the slow block.
    pub slow: Contraction,
    /// R_ric, which bounds ‖U − U₀‖.
    pub riccati_radius: f64,
    /// M_U = R_ric + ‖U₀‖, which bounds ‖U‖.
    pub riccati_norm: f64,
    /// R_syl, which bounds ‖X‖/ε.
    pub sylvester_radius: f64,
    /// ε₀*, ε₁*, ε₂* and ε₅*. Below them the Riccati map keeps its ball and contracts it, the Sylvester
    /// map keeps its ball, and the fast block contracts. ε₃* equals ε₁*.
    pub ratios: [f64; 4],
    /// α*.
    pub alpha: f64,
    /// β*.
    pub beta: f64,
    /// ω*, the limit of β/α.
    pub omega: f64,
}

impl Thresholds {
    pub(super) fn new(theory: &Theory) -> Finding<Self> {
        theory.steps_on_two_scales()?;
        let (jacobian, reduction) = (theory.jacobian()?, theory.reduction()?);
        if reduction.fast_rate()?.min(reduction.slow_rate()?) <= 0.0 {
            return Err(Withheld::inapplicable(
                "Theorem 3 needs the negatives of both the fast Jacobian and Δ to be Hurwitz.",
            ));
        }
        let failed = |failure: linalg::Failure| failure.withholds("Theorem 3’s norm");
        let (mut fast, fast_size) = contraction(&jacobian.xx).map_err(failed)?;
        let (mut slow, slow_size) = contraction(&reduction.delta).map_err(failed)?;
        let inverse = operator_norm(&linalg::inverse(&jacobian.xx).map_err(failed)?);
        let (xx, yx, yy, delta) =
            (fast.block_norm, operator_norm(&jacobian.yx), operator_norm(&jacobian.yy), slow.block_norm);
        // M_J is any positive bound on ‖J_yx‖.
        let coupling = if yx > 0.0 { yx } else { delta };

        let riccati_radius = 2.0 * slow.rate / (slow.condition.sqrt() * coupling);
        let riccati_norm = riccati_radius + operator_norm(&reduction.slope);
        let keeps_ball = riccati_radius / (inverse * riccati_norm * (yy + riccati_norm * yx));
        let contracts = 1.0 / (inverse * (yy + 2.0 * yx * riccati_norm));

        let disturbance = keeps_ball.min(contracts) * riccati_norm * yx;
        let fast_step =
            2.0 * fast.rate / (fast_size * fast_size + fast.condition * disturbance * disturbance);
        let cross = fast_step * fast.condition * yx * xx + fast.condition.sqrt() * coupling;
        let ratios = [keeps_ball, contracts, contracts / 2.0, 2.0 * fast.rate / (riccati_norm * cross)];

        let reach = coupling * riccati_radius;
        let slow_step =
            2.0 * slow.rate / (slow.condition * reach * (2.0 * delta + reach) + slow_size * slow_size);
        fast.block_norm += riccati_norm * yx;
        slow.block_norm += riccati_radius * yx;
        Ok(Self {
            alpha: fast_step.min(1.0 / fast.block_norm),
            beta: slow_step.min(1.0 / slow.block_norm),
            omega: ratios.into_iter().fold(1.0, f64::min),
            sylvester_radius: 2.0 * yx * inverse,
            fast,
            slow,
            riccati_radius,
            riccati_norm,
            ratios,
        })
    }
}

/// The contraction of the unperturbed block A, and ‖A‖ in its norm.
fn contraction(block: &Matrix) -> Result<(Contraction, f64), linalg::Failure> {
    let lyapunov = linalg::lyapunov(&block.transpose(), &linalg::identity(block.nrows()))?;
    let (values, vectors) = linalg::symmetric_eigen(&lyapunov)?;
    let (least, most) = (values.iter().copied().fold(f64::INFINITY, f64::min), linalg::largest(&values));
    if least <= 0.0 {
        return Err(linalg::Failure::Singular);
    }
    let rotated = vectors.transpose() * block * &vectors;
    let size = operator_norm(
        &rotated.map_with_location(|row, column, entry| entry * (values[row] / values[column]).sqrt()),
    );
    Ok((
        Contraction {
            lyapunov,
            condition: most / least,
            rate: 0.125 / most,
            block_norm: operator_norm(block),
        },
        size,
    ))
}
