//! Independent chains taken as one, without forming their Kronecker product.
//!
//! Joint states are numbered in mixed radix, with the first factor's digit varying fastest.

use super::dense::{Failure, Matrix, centred, finite_size};
use super::kernel::{FEW_STATES, Kernel, SparseRows, range};

/// The most times that the kernels are squared. A periodic chain never settles.
const MAX_DOUBLINGS: usize = 40;
/// A power of a kernel has settled once its rows differ by this little. Its square's then differ by only rounding.
const SETTLED: f64 = 1e-9;

/// A sparse matrix and its number of columns.
pub type Factor<'a> = (&'a SparseRows, usize);

/// The Kronecker product of `factors` itself.
pub fn kronecker(factors: &[Factor]) -> SparseRows {
    let (mut rows, mut width) = (vec![vec![(0, 1.0)]], 1);
    for &(factor, columns) in factors {
        let joined = |outer: &Vec<(usize, f64)>, inner: &Vec<(usize, f64)>| {
            let mut row = Vec::with_capacity(outer.len() * inner.len());
            for &(high, entry) in outer {
                row.extend(inner.iter().map(|&(low, other)| (high * width + low, entry * other)));
            }
            row
        };
        rows = factor.iter().flat_map(|outer| rows.iter().map(move |inner| joined(outer, inner))).collect();
        width *= columns;
    }
    rows
}

/// `values` Pᵀ for that product P: the mean of each row of `values` after a move from each state.
pub fn pull_back(factors: &[Factor], values: &Matrix) -> Matrix {
    through(factors, values, false)
}

/// `measures` P: where a move takes the mass in each row of `measures`.
pub fn push_forward(factors: &[Factor], measures: &Matrix) -> Matrix {
    through(factors, measures, true)
}

fn through(factors: &[Factor], values: &Matrix, forward: bool) -> Matrix {
    let (mut numbers, mut block) = (values.as_slice().to_vec(), values.nrows());
    for &(rows, columns) in factors.iter().filter(|_| !values.is_empty()) {
        let (before, after) = if forward { (rows.len(), columns) } else { (columns, rows.len()) };
        let mut next = vec![0.0; numbers.len() / before * after];
        for (old, new) in numbers.chunks(block * before).zip(next.chunks_mut(block * after)) {
            for (row, entries) in rows.iter().enumerate() {
                for &(column, entry) in entries {
                    let (from, to) = if forward { (row, column) } else { (column, row) };
                    let sums = new[to * block..][..block].iter_mut();
                    sums.zip(&old[from * block..]).for_each(|(sum, value)| *sum += entry * value);
                }
            }
        }
        (numbers, block) = (next, block * after);
    }
    Matrix::from_vec(values.nrows(), numbers.len() / values.nrows().max(1), numbers)
}

/// As [`Kernel::poisson`], for independent chains whose joint stationary law is `law`.
pub fn joint_poisson(kernels: &[&Kernel], law: &[f64], rewards: &Matrix) -> Result<Matrix, Failure> {
    // Squaring the factors many times must cost less than one elimination of their product.
    let are_small = law.len() > FEW_STATES && kernels.iter().all(|kernel| 8 * kernel.states() <= law.len());
    match are_small.then(|| doubled(kernels, law, rewards)).flatten() {
        Some(solution) => finite_size(&solution).map(|_| solution),
        None => joint_kernel(kernels).poisson(law, rewards),
    }
}

/// The kernel of independent chains.
pub fn joint_kernel(kernels: &[&Kernel]) -> Kernel {
    Kernel { rows: kronecker(&kernels.iter().map(|kernel| kernel.factor()).collect::<Vec<_>>()) }
}

/// Σ Kᵗ r as ⋯(I + K⁴)(I + K²)(I + K) r. Each power of K is the product of its factors' powers.
fn doubled(kernels: &[&Kernel], law: &[f64], rewards: &Matrix) -> Option<Matrix> {
    let mut powers: Vec<Kernel> = kernels.iter().map(|&kernel| kernel.clone()).collect();
    let mut sum = centred(rewards, law);
    for _ in 0..MAX_DOUBLINGS {
        let later = pull_back(&powers.iter().map(Kernel::factor).collect::<Vec<_>>(), &sum);
        sum = centred(&(sum + later), law);
        if powers.iter().all(Kernel::has_settled) {
            return Some(sum);
        }
        powers = powers.iter().map(Kernel::squared).collect();
    }
    None
}

impl Kernel {
    fn factor(&self) -> Factor<'_> {
        (&self.rows, self.states())
    }

    fn has_settled(&self) -> bool {
        let columns = self.dense();
        let widths = columns.as_slice().chunks(self.states()).map(range).map(|[low, high]| high - low);
        widths.sum::<f64>() <= SETTLED
    }

    /// K², with each row brought back to a sum of 1, since squaring doubles its error.
    fn squared(&self) -> Self {
        let matrix = self.dense();
        let law = |row: Vec<f64>| {
            let total: f64 = row.iter().sum();
            row.iter().map(|probability| probability / total).enumerate().collect()
        };
        Self::new(super::rows(&(&matrix * &matrix)).into_iter().map(law).collect())
    }
}
