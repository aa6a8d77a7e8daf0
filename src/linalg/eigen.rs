//! The real Schur form and the eigenvalues that it shows.
//!
//! nalgebra's QR iteration has no exceptional shifts, so it can stall on cyclic matrices and on tight
//! clusters of eigenvalues. Each attempt is capped, and the next starts from another basis.

use std::ops::Range;

use super::dense::{Failure, Matrix, binary_scale, finite_size, identity, largest, scattered};

/// The size below which each attempt takes a subdiagonal entry for 0, relative to its neighbours.
const TOLERANCES: [f64; 6] = [f64::EPSILON, 1e-15, 1e-14, 1e-12, 1e-10, 1e-7];
const ITERATIONS_PER_ROW: usize = 30;
const BALANCING_SWEEPS: usize = 20;

/// A complex eigenvalue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eigenvalue {
    /// The real part. It is exactly 0 if rounding could have given it either sign.
    pub re: f64,
    /// The imaginary part.
    pub im: f64,
}

/// A = V T V⁻¹, with T upper triangular but for 2 × 2 blocks on its diagonal.
pub(super) struct Schur {
    /// V, which is orthogonal up to a scaling of its rows, and orthogonal if A is symmetric.
    pub basis: Matrix,
    /// V⁻¹.
    pub inverse_basis: Matrix,
    /// T.
    pub triangle: Matrix,
    /// How far from the imaginary axis rounding may have moved an eigenvalue that lies on it.
    pub rounding: f64,
}

impl Schur {
    pub fn new(matrix: &Matrix) -> Result<Self, Failure> {
        let size = matrix.nrows();
        finite_size(matrix)?;
        let mut balanced = matrix.clone();
        let units = balance(&mut balanced);
        let scale = binary_scale(largest(balanced.as_slice()));
        balanced /= scale;

        for (attempt, tolerance) in TOLERANCES.into_iter().enumerate() {
            let mirror = (attempt > 0).then(|| mirror(size, attempt));
            let start =
                mirror.as_ref().map_or_else(|| balanced.clone(), |mirror| mirror * &balanced * mirror);
            let Some(found) = nalgebra::Schur::try_new(start, tolerance, ITERATIONS_PER_ROW * size + 30)
            else {
                continue;
            };
            let (rotation, triangle) = found.unpack();
            let rotation = mirror.map_or_else(|| rotation.clone(), |mirror| mirror * &rotation);
            let residual = largest((&balanced * &rotation - &rotation * &triangle).as_slice());
            if residual <= (size as f64) * 100.0 * tolerance {
                return Ok(Self {
                    basis: rotation.map_with_location(|row, _, entry| entry * units[row]),
                    inverse_basis: rotation.map_with_location(|row, _, entry| entry / units[row]).transpose(),
                    triangle: triangle * scale,
                    rounding: (residual + 4.0 * f64::EPSILON) * 4.0 * size as f64 * scale,
                });
            }
        }
        Err(Failure::NoConvergence)
    }

    /// The rows of each block on T's diagonal.
    pub fn blocks(&self) -> Vec<Range<usize>> {
        let size = self.triangle.nrows();
        let mut blocks = Vec::new();
        let mut start = 0;
        while start < size {
            let is_pair = start + 1 < size && self.triangle[(start + 1, start)] != 0.0;
            let end = start + 1 + usize::from(is_pair);
            blocks.push(start..end);
            start = end;
        }
        blocks
    }

    pub fn eigenvalues(&self) -> Vec<Eigenvalue> {
        let t = &self.triangle;
        let mut found = Vec::new();
        let mut push = |re: f64, im| {
            found.push(Eigenvalue { re: if re.abs() <= self.rounding { 0.0 } else { re }, im });
        };
        for rows in self.blocks() {
            let (i, j) = (rows.start, rows.end - 1);
            if i == j {
                push(t[(i, i)], 0.0);
                continue;
            }
            let (middle, gap) = ((t[(i, i)] + t[(j, j)]) / 2.0, (t[(i, i)] - t[(j, j)]) / 2.0);
            let unit = largest(&[gap, t[(i, j)], t[(j, i)]]);
            let discriminant = (gap / unit) * (gap / unit) + (t[(i, j)] / unit) * (t[(j, i)] / unit);
            let root = discriminant.abs().sqrt() * unit;
            for signed in [-root, root] {
                if discriminant < 0.0 { push(middle, signed) } else { push(middle + signed, 0.0) }
            }
        }
        found
    }
}

/// The eigenvalues of a square matrix, by increasing real part.
pub fn eigenvalues(matrix: &Matrix) -> Result<Vec<Eigenvalue>, Failure> {
    let mut sorted: Vec<Eigenvalue> = Vec::new();
    for value in Schur::new(matrix)?.eigenvalues() {
        sorted.insert(sorted.partition_point(|other| other.re <= value.re), value);
    }
    Ok(sorted)
}

/// min Re λ(A), which is positive exactly when −A is Hurwitz. It is infinite for a matrix with no rows.
pub fn least_real_part(matrix: &Matrix) -> Result<f64, Failure> {
    Ok(eigenvalues(matrix)?.first().map_or(f64::INFINITY, |value| value.re))
}

/// max |λ(A)|.
pub fn spectral_radius(matrix: &Matrix) -> Result<f64, Failure> {
    Ok(eigenvalues(matrix)?.iter().fold(0.0, |most, value| libm::hypot(value.re, value.im).max(most)))
}

/// Changes the unit of each variable until its row and column are alike in size, and returns the units.
fn balance(matrix: &mut Matrix) -> Vec<f64> {
    let size = matrix.nrows();
    let mut units = vec![1.0; size];
    for _ in 0..BALANCING_SWEEPS {
        let mut settled = true;
        for (i, unit) in units.iter_mut().enumerate() {
            let row: f64 = (0..size).map(|j| matrix[(i, j)].abs()).sum();
            let column: f64 = (0..size).map(|j| matrix[(j, i)].abs()).sum();
            let ratio = row / column;
            if !ratio.is_normal() || (0.25..=4.0).contains(&ratio) {
                continue;
            }
            let factor = binary_scale(ratio.sqrt());
            for j in (0..size).filter(|&j| j != i) {
                matrix[(i, j)] /= factor;
                matrix[(j, i)] *= factor;
            }
            *unit *= factor;
            settled = false;
        }
        if settled {
            break;
        }
    }
    units
}

/// A fixed reflection with no structure, different for each attempt.
fn mirror(size: usize, attempt: usize) -> Matrix {
    let entries = scattered(size, attempt);
    let squared_length: f64 = entries.iter().map(|entry| entry * entry).sum();
    let normal = Matrix::from_vec(size, 1, entries);
    identity(size) - &normal * normal.transpose() * (2.0 / squared_length)
}
