//! The matrix types, and the small operations on them that everything shares.

use std::fmt;

use crate::report::Withheld;

/// The one matrix type of the crate.
pub type Matrix = nalgebra::DMatrix<f64>;

/// The one vector type of the crate.
pub type Vector = nalgebra::DVector<f64>;

/// Why a matrix problem has no answer that can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// An entry of the problem or of its answer is infinite or undefined.
    NotFinite,
    /// The problem is singular, or so nearly that rounding would decide the answer.
    Singular,
    /// The eigenvalue iteration reached its cap on every attempt.
    NoConvergence,
}

impl Failure {
    /// The reason to give for withholding `subject`, which starts the sentence.
    pub fn withholds(self, subject: &str) -> Withheld {
        Withheld::unreliable(format!("{subject} cannot be computed reliably: {self}."))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotFinite => "a matrix has an infinite or undefined entry",
            Self::Singular => "its equation is singular, or so nearly that rounding would decide the answer",
            Self::NoConvergence => "the search for eigenvalues did not converge",
        })
    }
}

impl std::error::Error for Failure {}

/// The identity matrix with `size` rows.
pub fn identity(size: usize) -> Matrix {
    Matrix::identity(size, size)
}

/// A copy of the block of `shape` (rows, columns) whose first entry is at `corner`.
pub fn block(matrix: &Matrix, corner: (usize, usize), shape: (usize, usize)) -> Matrix {
    let mut copy = Matrix::zeros(shape.0, shape.1);
    for column in 0..shape.1 {
        for row in 0..shape.0 {
            copy[(row, column)] = matrix[(corner.0 + row, corner.1 + column)];
        }
    }
    copy
}

/// The matrix as a list of rows.
pub fn rows(matrix: &Matrix) -> Vec<Vec<f64>> {
    let row = |row| (0..matrix.ncols()).map(|column| matrix[(row, column)]).collect();
    (0..matrix.nrows()).map(row).collect()
}

/// The matrix with these rows, which must be equally long.
#[cfg(test)]
pub fn from_rows(rows: &[Vec<f64>]) -> Matrix {
    Matrix::from_vec(rows.first().map_or(0, Vec::len), rows.len(), rows.concat()).transpose()
}

/// Adds `weight` times the outer product of `vector` with itself. A weight of 0 adds nothing, even of undefined entries.
pub fn add_outer_product(sum: &mut Matrix, weight: f64, vector: &[f64]) {
    for (column, entry) in sum
        .as_mut_slice()
        .chunks_mut(vector.len())
        .zip(vector)
        .filter(|(_, entry)| weight != 0.0 && **entry != 0.0)
    {
        column.iter_mut().zip(vector).for_each(|(sum, other)| *sum += weight * entry * other);
    }
}

/// The entries of `matrix` in some rows and columns.
pub fn entries(matrix: &Matrix, rows: &[usize], columns: &[usize]) -> Matrix {
    Matrix::zeros(rows.len(), columns.len())
        .map_with_location(|row, column, _| matrix[(rows[row], columns[column])])
}

/// The largest absolute value: 0 of no values, and infinite if one is undefined.
pub fn largest(values: &[f64]) -> f64 {
    // Absolute values are ordered as their bits are, with NaN above infinity.
    let most = values.iter().fold(0, |most, value| value.abs().to_bits().max(most));
    f64::from_bits(most.min(f64::INFINITY.to_bits()))
}

/// The symmetric part (A + Aᵀ)/2.
pub fn symmetrized(matrix: &Matrix) -> Matrix {
    (matrix + matrix.transpose()) * 0.5
}

/// The symmetric part of a covariance, with an exact 0 for each correlation that is only rounding.
pub fn tidy_covariance(matrix: &Matrix) -> Matrix {
    let deviation = |i: usize| matrix[(i, i)].abs().sqrt();
    symmetrized(matrix).map_with_location(|i, j, entry| {
        if entry.abs() < 1e-14 * deviation(i) * deviation(j) { 0.0 } else { entry }
    })
}

/// a − b, or exactly 0 if the two differ by no more than their rounding.
pub fn beyond_rounding(a: f64, b: f64) -> f64 {
    if (a - b).abs() < 1e-14 * a.abs() { 0.0 } else { a - b }
}

/// A − B, with an exact 0 wherever the two differ by no more than their rounding.
pub fn difference(a: &Matrix, b: &Matrix) -> Matrix {
    a.zip_map(b, beyond_rounding)
}

/// `values`, with a column for each state, less their mean under `law`.
pub(super) fn centred(values: &Matrix, law: &[f64]) -> Matrix {
    let mean = values * Matrix::from_vec(law.len(), 1, law.to_vec());
    values.map_with_location(|row, _, value| value - mean[row])
}

/// Sorts in increasing order, with undefined values at the ends.
pub fn sort(values: &mut [f64]) {
    values.sort_unstable_by(f64::total_cmp);
}

/// The largest absolute entry, if all are finite.
pub(super) fn finite_size(matrix: &Matrix) -> Result<f64, Failure> {
    Some(largest(matrix.as_slice())).filter(|size| size.is_finite()).ok_or(Failure::NotFinite)
}

/// A power of two near `size`, or 1 for 0. Scaling by it does not round.
pub(super) fn binary_scale(size: f64) -> f64 {
    if size == 0.0 { 1.0 } else { libm::ldexp(1.0, libm::ilogb(size)) }
}

/// `count` numbers in (−1, 1) with no pattern, which depend only on `seed`.
pub(super) fn scattered(count: usize, seed: usize) -> Vec<f64> {
    (1..=count).map(|index| libm::sin(index as f64 * index as f64 * seed as f64)).collect()
}
