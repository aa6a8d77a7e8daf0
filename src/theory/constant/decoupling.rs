//! The two changes of coordinates behind Theorem 3 of Lamouri, Baudry and Gast.
//!
//! To first order the bias b follows b ← H b with H = I − DJ. With ε = β/α, T = [I U; 0 I] makes H
//! triangular and S = [I 0; X I] then makes it block diagonal (equations 37 and 40):
//!
//! ```text
//! ε U J_yx U + J_xx U − ε U J_yy = J_xy
//! X (J_xx + ε U J_yx) − ε (J_yy − J_yx U) X = −ε J_yx
//! ```

use std::cell::RefCell;

use crate::linalg::{self, Matrix, largest};
use crate::report::{Finding, Withheld, number};
use crate::theory::{Blocks, Theory};

/// The most values of ε that are tried on the way up from 0.
const MAX_STAGES: usize = 60;
/// The most Newton steps at one ε.
const MAX_ITERATIONS: usize = 12;

/// The linearised recursion in coordinates s = S T (z − z*), where its two parts do not interact.
#[derive(Clone, Debug)]
pub struct Decoupling {
    /// U, the solution of the Riccati equation that tends to U₀ as ε → 0.
    pub riccati: Matrix,
    /// X, the solution of the Sylvester equation.
    pub sylvester: Matrix,
    /// J_xx + ε U J_yx. A step multiplies the fast part of s by I − α times it.
    pub fast: Matrix,
    /// J_yy − J_yx U. A step multiplies the slow part of s by I − β times it.
    pub slow: Matrix,
    /// S T.
    pub forward: Matrix,
    /// T⁻¹ S⁻¹.
    pub backward: Matrix,
    /// I − Λᵏ for k = 1, 2, 4, … as far as needed so far, where Λ is one step in the new coordinates.
    losses: RefCell<Vec<Matrix>>,
}

impl Decoupling {
    pub(super) fn new(theory: &Theory) -> Finding<Self> {
        let (alpha, beta) = theory.steps_on_two_scales()?;
        let (jacobian, ratio) = (theory.jacobian()?, beta / alpha);
        let riccati = follow_branch(jacobian, &theory.reduction()?.slope, ratio)?;
        let (fast, slow) = diagonal_blocks(jacobian, &riccati, ratio);
        let sylvester = linalg::sylvester(&(&slow * -ratio), &fast, &(&jacobian.yx * -ratio))
            .map_err(|_| not_separated(ratio))?;

        let split = fast.nrows();
        let shear = |block: &Matrix, (top, left): (usize, usize), sign: f64| {
            linalg::identity(split + slow.nrows()).map_with_location(|row, column, entry| {
                let inside = (row >= split, column >= split) == (top > 0, left > 0);
                if inside { sign * block[(row - top, column - left)] } else { entry }
            })
        };
        let (upper, lower) =
            (|sign| shear(&riccati, (0, split), sign), |sign| shear(&sylvester, (split, 0), sign));
        let (forward, backward) = (lower(1.0) * upper(1.0), upper(-1.0) * lower(-1.0));
        let pull = forward.map_with_location(|row, column, _| match (row < split, column < split) {
            (true, true) => alpha * fast[(row, column)],
            (false, false) => beta * slow[(row - split, column - split)],
            _ => 0.0,
        });
        Ok(Self { riccati, sylvester, fast, slow, forward, backward, losses: RefCell::new(vec![pull]) })
    }

    /// s after `steps` steps of the linearised recursion without noise, from the error `start` of z.
    pub fn after(&self, steps: u64, start: &[f64]) -> Vec<f64> {
        let mut losses = self.losses.borrow_mut();
        let mut state = Matrix::from_vec(start.len(), 1, self.transform(start));
        for bit in 0..(u64::BITS - steps.leading_zeros()) as usize {
            if bit == losses.len() {
                let half = &losses[bit - 1];
                let whole = half * 2.0 - half * half;
                losses.push(whole);
            }
            if steps >> bit & 1 == 1 {
                state -= &losses[bit] * &state;
            }
        }
        state.as_slice().to_vec()
    }

    /// s = S T b, for an error or a bias b of z.
    pub fn transform(&self, error: &[f64]) -> Vec<f64> {
        (&self.forward * Matrix::from_vec(error.len(), 1, error.to_vec())).as_slice().to_vec()
    }
}

fn diagonal_blocks(jacobian: &Blocks, riccati: &Matrix, ratio: f64) -> (Matrix, Matrix) {
    (&jacobian.xx + riccati * &jacobian.yx * ratio, &jacobian.yy - &jacobian.yx * riccati)
}

/// U at ε = `ratio`, by raising ε from 0 in stages small enough to stay on one branch.
fn follow_branch(jacobian: &Blocks, start: &Matrix, ratio: f64) -> Finding<Matrix> {
    let (mut riccati, mut reached, mut stride) = (start.clone(), 0.0, ratio);
    for _ in 0..MAX_STAGES {
        let next = ratio.min(reached + stride);
        match refine(jacobian, &riccati, next) {
            Some(found) if next == ratio => return Ok(found),
            Some(found) => (riccati, reached, stride) = (found, next, 2.0 * stride),
            None => stride /= 4.0,
        }
    }
    Err(not_separated(ratio))
}

/// Newton's method from `guess`. It fails unless the steps shrink quickly from the first, and the root
/// keeps the faster modes in the fast block.
fn refine(jacobian: &Blocks, guess: &Matrix, ratio: f64) -> Option<Matrix> {
    let mut riccati = guess.clone();
    let mut last = f64::INFINITY;
    for _ in 0..MAX_ITERATIONS {
        let (fast, slow) = diagonal_blocks(jacobian, &riccati, ratio);
        let residual = &jacobian.xy - &fast * &riccati + &riccati * &jacobian.yy * ratio;
        let step = linalg::sylvester(&fast, &(&slow * -ratio), &residual).ok()?;
        riccati += &step;
        let size = largest(step.as_slice());
        if size <= 1e-10 * largest(riccati.as_slice()) {
            let moduli =
                linalg::eigenvalues(&fast).ok()?.into_iter().map(|mode| libm::hypot(mode.re, mode.im));
            let separated =
                ratio * linalg::spectral_radius(&slow).ok()? < moduli.fold(f64::INFINITY, f64::min);
            return separated.then_some(riccati);
        }
        if size > 0.4 * last {
            return None;
        }
        last = size;
    }
    None
}

fn not_separated(ratio: f64) -> Withheld {
    Withheld::inapplicable(format!(
        "The two variables cannot be decoupled: by β/α = {} a slow mode of the linearised recursion has \
         caught up with a fast one. Lower β/α.",
        number(ratio)
    ))
}
