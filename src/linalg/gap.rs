//! The spectral gap of a finite Markov chain.

use super::chain::ChainStructure;
use super::dense::{Failure, Matrix, largest, scattered};
use super::elimination::{PoissonSolver, stationary};

/// Up to this many states, an elimination costs no more than trying to do without.
const FEW_STATES: usize = 128;
/// A larger chain mixes quickly if so many steps shrink a function's range to [`FORGOTTEN`] of what it was.
const QUICK_STEPS: usize = 64;
const FORGOTTEN: f64 = 1e-9;
/// The inverse iterations that find the slowest mode, and as many again that measure it.
const ITERATIONS: usize = 16;

/// min |1 − λ| over the eigenvalues λ ≠ 1 of a transition matrix on its closed class, and at most 1.
///
/// Its inverse is the time over which averages along the chain settle, which they do in a periodic chain too. It
/// keeps its relative accuracy when the chain almost splits. For a large chain that mixes quickly it is 1 − max |λ|,
/// which is no larger. It fails as [`Failure::Singular`] unless there is exactly one closed class.
pub fn spectral_gap(transition: &Matrix) -> Result<f64, Failure> {
    let [class] = &ChainStructure::of(transition).closed_classes[..] else {
        return Err(Failure::Singular);
    };
    let closed = Matrix::from_fn(class.len(), class.len(), |from, to| transition[(class[from], class[to])]);
    match (class.len() > FEW_STATES).then(|| quick_gap(&closed)).flatten() {
        Some(gap) => Ok(gap),
        None => inverse_iteration(&closed),
    }
}

/// Power iteration, if it ends soon.
fn quick_gap(transition: &Matrix) -> Option<f64> {
    let mut values = Matrix::from_vec(transition.nrows(), 1, scattered(transition.nrows(), 1));
    let mut ranges = vec![values.max() - values.min()];
    for step in 1..=QUICK_STEPS {
        values = transition * values;
        ranges.push(values.max() - values.min());
        if ranges[step] <= FORGOTTEN * ranges[0] {
            return Some(1.0 - libm::pow(ranges[step] / ranges[step / 2], 1.0 / step.div_ceil(2) as f64));
        }
    }
    None
}

/// Solving the Poisson equation divides each mode by its 1 − λ.
fn inverse_iteration(transition: &Matrix) -> Result<f64, Failure> {
    let law = stationary(transition)?;
    let solver = PoissonSolver::new(transition, &law)?;
    let mut values = Matrix::from_vec(1, law.len(), scattered(law.len(), 1));
    let mut growth = 0.0;
    for iteration in 0..2 * ITERATIONS {
        values = solver.solve(&values)?;
        let unit = largest(values.as_slice());
        let square: f64 = values.iter().zip(&law).map(|(u, mass)| mass * (u / unit) * (u / unit)).sum();
        let size = unit * square.sqrt();
        if !size.is_normal() {
            return Ok(1.0);
        }
        values /= size;
        if iteration >= ITERATIONS {
            growth += libm::log(size) / ITERATIONS as f64;
        }
    }
    Ok(libm::exp(-growth).min(1.0))
}
