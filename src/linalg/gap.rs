//! The spectral gap of a finite Markov chain.

use super::dense::{Failure, Matrix, largest, scattered};
use super::elimination::{PoissonSolver, stationary};
use super::kernel::{FEW_STATES, Kernel, range};

/// A large chain mixes quickly if so many steps shrink a function's range to [`FORGOTTEN`] of what it was.
const QUICK_STEPS: usize = 64;
const FORGOTTEN: f64 = 1e-9;
/// The inverse iterations that find the slowest mode, and as many again that measure it.
const ITERATIONS: usize = 16;

/// min |1 − λ| over the eigenvalues λ ≠ 1 of a transition matrix on its closed class, and at most 1.
///
/// Its inverse is the time over which averages along the chain settle, which they do in a periodic chain too. It
/// keeps its relative accuracy when the chain almost splits. For a large chain that mixes quickly it is 1 − max |λ|,
/// which is no larger. It fails as [`Failure::Singular`] unless there is exactly one closed class.
pub fn spectral_gap(kernel: &Kernel) -> Result<f64, Failure> {
    let [class] = &kernel.structure().closed_classes[..] else {
        return Err(Failure::Singular);
    };
    let renumbered =
        |&(to, probability): &(usize, f64)| (class.partition_point(|&state| state < to), probability);
    let closed = Kernel {
        rows: class.iter().map(|&from| kernel.rows[from].iter().map(renumbered).collect()).collect(),
    };
    match (class.len() > FEW_STATES).then(|| quick_gap(&closed)).flatten() {
        Some(gap) => Ok(gap),
        None => inverse_iteration(&closed.dense()),
    }
}

/// Power iteration, if it ends soon.
fn quick_gap(kernel: &Kernel) -> Option<f64> {
    let mut values = scattered(kernel.states(), 1);
    let width = |[low, high]: [f64; 2]| high - low;
    let mut ranges = vec![width(range(&values))];
    for step in 1..=QUICK_STEPS {
        values = kernel.times(&values);
        ranges.push(width(range(&values)));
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
