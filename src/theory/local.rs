//! The model near its equilibrium: the blocks of a matrix, and the slow dynamics once x has settled.

use crate::linalg::{self, Matrix};
use crate::report::{Finding, Withheld};

/// A matrix over z = (x, y), with its fast and slow blocks.
#[derive(Clone, Debug)]
pub struct Blocks {
    /// All of it.
    pub whole: Matrix,
    /// The fast rows and fast columns.
    pub xx: Matrix,
    /// The fast rows and slow columns.
    pub xy: Matrix,
    /// The slow rows and fast columns.
    pub yx: Matrix,
    /// The slow rows and slow columns.
    pub yy: Matrix,
}

impl Blocks {
    /// Splits `whole` after its first `fast` rows and columns.
    pub fn new(whole: Matrix, fast: usize) -> Self {
        let slow = whole.nrows() - fast;
        Self {
            xx: linalg::block(&whole, (0, 0), (fast, fast)),
            xy: linalg::block(&whole, (0, fast), (fast, slow)),
            yx: linalg::block(&whole, (fast, 0), (slow, fast)),
            yy: linalg::block(&whole, (fast, fast), (slow, slow)),
            whole,
        }
    }

    /// The whole matrix with its fast rows times `fast` and its slow rows times `slow`.
    pub fn scaled_rows(&self, fast: f64, slow: f64) -> Matrix {
        self.whole.map_with_location(|row, _, entry| entry * if row < self.xx.nrows() { fast } else { slow })
    }
}

/// What is left of the Jacobian J when the fast variable sits at h(y).
#[derive(Clone, Debug)]
pub struct Reduction {
    /// U₀ = J_xx⁻¹ J_xy, so that x − h(y) = x − x* + U₀ (y − y*) to first order.
    pub slope: Matrix,
    /// Δ = J_yy − J_yx U₀, the Jacobian of the slow drift along h(y).
    pub delta: Matrix,
    fast_rate: Finding<f64>,
    slow_rate: Finding<f64>,
}

impl Reduction {
    /// Eliminates the fast variable from `jacobian`.
    pub fn new(jacobian: &Blocks) -> Finding<Self> {
        let slope = linalg::solve(&jacobian.xx, &jacobian.xy).map_err(|_| {
            Withheld::inapplicable(
                "The fast block of the Jacobian is singular, so y does not fix a single value h(y) of x.",
            )
        })?;
        let delta = linalg::difference(&jacobian.yy, &(&jacobian.yx * &slope));
        Ok(Self { fast_rate: rate(&jacobian.xx), slow_rate: rate(&delta), slope, delta })
    }

    /// min Re λ(J_xx): how quickly x forgets its start, per unit of α. Infinite without a fast variable.
    pub fn fast_rate(&self) -> Finding<f64> {
        self.fast_rate.clone()
    }

    /// min Re λ(Δ): how quickly y forgets its start, per unit of β. Infinite without a slow variable.
    pub fn slow_rate(&self) -> Finding<f64> {
        self.slow_rate.clone()
    }

    /// The covariance of (x − h(y), y − y*), from that of z − z*.
    pub fn tracking_covariance(&self, covariance: &Matrix) -> Blocks {
        sheared(&self.slope, covariance)
    }
}

/// The covariance of (x − h(y), y − y*), from U₀ and the covariance of z − z*.
pub(super) fn sheared(slope: &Matrix, covariance: &Matrix) -> Blocks {
    let fast = slope.nrows();
    let shear = linalg::identity(covariance.nrows()).map_with_location(|row, column, entry| {
        if row < fast && column >= fast { slope[(row, column - fast)] } else { entry }
    });
    Blocks::new(&shear * covariance * shear.transpose(), fast)
}

/// min Re λ, which is positive exactly when the matrix's negative is Hurwitz.
pub(super) fn rate(matrix: &Matrix) -> Finding<f64> {
    linalg::least_real_part(matrix).map_err(|failure| failure.withholds("The stability of the equilibrium"))
}
