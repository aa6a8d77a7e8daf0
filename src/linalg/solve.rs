//! Linear systems, by LU decomposition after scaling the rows and columns.

use nalgebra::{Dyn, LU};

use super::dense::{Failure, Matrix, Vector, binary_scale, finite_size, identity, largest, scattered};

/// Past this condition number fewer than four digits of an answer are sure.
const MAX_CONDITION: f64 = 1e12;
const PROBES: usize = 4;

/// The solution X of A X = B, for a square A.
///
/// Whether A counts as singular depends neither on B nor on the units of the rows and columns.
pub fn solve(a: &Matrix, b: &Matrix) -> Result<Matrix, Failure> {
    Factored::new(a)?.solve(b)
}

/// One decomposition, for calling [`solve`] many times.
pub struct Factored<'a> {
    a: &'a Matrix,
    factors: LU<f64, Dyn, Dyn>,
    row_scales: Vec<f64>,
    column_scales: Vec<f64>,
}

impl<'a> Factored<'a> {
    /// Fails if the square matrix `a` is singular.
    pub fn new(a: &'a Matrix) -> Result<Self, Failure> {
        let size = a.nrows();
        finite_size(a)?;
        let mut transposed = a.transpose();
        let row_scales = scale_columns(&mut transposed);
        let mut scaled = transposed.transpose();
        let column_scales = scale_columns(&mut scaled);

        let factors = scaled.lu();
        if size > 0 {
            // What the inverse does to a few vectors with no structure shows its size, for far less than it costs.
            let probes = Matrix::from_vec(size, PROBES, scattered(size * PROBES, 1));
            let magnified = factors.solve(&probes).ok_or(Failure::Singular)?;
            if largest(magnified.as_slice()) * size as f64 > MAX_CONDITION {
                return Err(Failure::Singular);
            }
        }
        Ok(Self { a, factors, row_scales, column_scales })
    }

    /// The solution X of A X = B.
    pub fn solve(&self, b: &Matrix) -> Result<Matrix, Failure> {
        if self.a.is_empty() {
            return Ok(b.clone());
        }
        let apply = |right: &Matrix| {
            let solved =
                self.factors.solve(&divide_rows(right.clone(), &self.row_scales)).ok_or(Failure::Singular)?;
            Ok(divide_rows(solved, &self.column_scales))
        };
        let rough = apply(b)?;
        let correction = apply(&(b - self.a * &rough))?;
        if finite_size(&correction)? > 1e-4 * finite_size(&rough)? {
            return Err(Failure::Singular);
        }
        Ok(rough + correction)
    }
}

/// The solution x of A x = b, for a square A.
pub fn solve_vector(a: &Matrix, b: &[f64]) -> Result<Vector, Failure> {
    let solution = solve(a, &Matrix::from_vec(b.len(), 1, b.to_vec()))?;
    Ok(Vector::from_vec(solution.as_slice().to_vec()))
}

/// The inverse of a square matrix.
pub fn inverse(a: &Matrix) -> Result<Matrix, Failure> {
    solve(a, &identity(a.nrows()))
}

/// Brings the largest entry of each column near 1, and returns the divisors.
fn scale_columns(matrix: &mut Matrix) -> Vec<f64> {
    let height = matrix.nrows().max(1);
    let scale = |column: &mut [f64]| {
        let divisor = binary_scale(largest(column));
        column.iter_mut().for_each(|entry| *entry /= divisor);
        divisor
    };
    matrix.as_mut_slice().chunks_mut(height).map(scale).collect()
}

fn divide_rows(mut matrix: Matrix, divisors: &[f64]) -> Matrix {
    for (entry, divisor) in matrix.as_mut_slice().iter_mut().zip(divisors.iter().cycle()) {
        *entry /= divisor;
    }
    matrix
}
