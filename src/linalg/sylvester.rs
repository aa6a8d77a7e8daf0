//! Sylvester and Lyapunov equations, by the method of Bartels and Stewart.

use std::ops::Range;

use super::dense::{Failure, Matrix, finite_size, identity, scattered, tidy_covariance};
use super::eigen::{Eigenvalue, Schur};

/// The largest error, as a share of the solution, that rounding may cause in an accepted solution.
const MAX_ERROR: f64 = 1e-6;

/// The equation A X + X B = C with A and B decomposed once, for many right sides and shifts.
pub struct Sylvester {
    a: Matrix,
    b: Matrix,
    left: Schur,
    right: Schur,
}

impl Sylvester {
    /// Decomposes the square matrices A and B.
    pub fn new(a: &Matrix, b: &Matrix) -> Result<Self, Failure> {
        Ok(Self { a: a.clone(), b: b.clone(), left: Schur::new(a)?, right: Schur::new(b)? })
    }

    /// The eigenvalues of A.
    pub fn left_eigenvalues(&self) -> Vec<Eigenvalue> {
        self.left.eigenvalues()
    }

    /// The solution X of A X + X B + shift·X = C.
    pub fn solve(&self, shift: f64, c: &Matrix) -> Result<Matrix, Failure> {
        finite_size(c)?;
        let shifted = &self.a + identity(self.a.nrows()) * shift;
        let residual = |x: &Matrix| c - &shifted * x - x * &self.b;
        let mut x = self.unchecked(shift, c);
        x += self.unchecked(shift, &residual(&x));

        // The remaining residual, and as much again as rounding the terms could add, are carried
        // through the equation. That measures the error itself, also for a matrix far from normal.
        let terms = self.a.abs() * x.abs() + x.abs() * self.b.abs() + x.abs() * shift.abs();
        let shares = Matrix::from_vec(x.nrows(), x.ncols(), scattered(x.len(), 1));
        let rounding = terms.component_mul(&shares) * f64::EPSILON;
        let error = self.unchecked(shift, &(residual(&x) + rounding));
        match (finite_size(&error), finite_size(&x)) {
            (Ok(error), Ok(size)) if error <= MAX_ERROR * size => Ok(x),
            _ => Err(Failure::Singular),
        }
    }

    /// The solution as [`Self::solve`] first finds it, for searches that check their last answer.
    pub fn unchecked(&self, shift: f64, c: &Matrix) -> Matrix {
        let (s, t) = (&self.left.triangle, &self.right.triangle);
        let row_blocks = self.left.blocks();
        let mut y = &self.left.inverse_basis * c * &self.right.basis;
        for columns in self.right.blocks() {
            for rows in row_blocks.iter().rev() {
                for j in columns.clone() {
                    for i in rows.clone() {
                        let below: f64 = (rows.end..s.nrows()).map(|k| s[(i, k)] * y[(k, j)]).sum();
                        let before: f64 = (0..columns.start).map(|k| y[(i, k)] * t[(k, j)]).sum();
                        y[(i, j)] -= below + before;
                    }
                }
                self.solve_block(shift, rows, &columns, &mut y);
            }
        }
        &self.left.basis * y * &self.right.inverse_basis
    }

    /// Solves for the at most four unknowns of one block of `y`, by Gauss–Jordan elimination.
    fn solve_block(&self, shift: f64, rows: &Range<usize>, columns: &Range<usize>, y: &mut Matrix) {
        let count = rows.len() * columns.len();
        let place =
            |unknown: usize| (rows.start + unknown % rows.len(), columns.start + unknown / rows.len());
        let mut system = [[0.0; 5]; 4];
        for (index, equation) in system.iter_mut().enumerate().take(count) {
            let (i, j) = place(index);
            for (unknown, coefficient) in equation.iter_mut().enumerate().take(count) {
                let (k, l) = place(unknown);
                *coefficient += if l == j { self.left.triangle[(i, k)] } else { 0.0 };
                *coefficient += if k == i { self.right.triangle[(l, j)] } else { 0.0 };
            }
            equation[index] += shift;
            equation[4] = y[(i, j)];
        }
        for pivot in 0..count {
            for other in pivot + 1..count {
                if system[other][pivot].abs() > system[pivot][pivot].abs() {
                    system.swap(other, pivot);
                }
            }
            let unit_row = system[pivot].map(|entry| entry / system[pivot][pivot]);
            for equation in &mut system[..count] {
                let factor = equation[pivot];
                equation.iter_mut().zip(unit_row).for_each(|(entry, unit)| *entry -= factor * unit);
            }
            system[pivot] = unit_row;
        }
        for (unknown, equation) in system.iter().enumerate().take(count) {
            y[place(unknown)] = equation[4];
        }
    }
}

/// The solution X of A X + X B = C.
pub fn sylvester(a: &Matrix, b: &Matrix, c: &Matrix) -> Result<Matrix, Failure> {
    Sylvester::new(a, b)?.solve(0.0, c)
}

/// The symmetric solution X of A X + X Aᵀ = C, for a symmetric C.
pub fn lyapunov(a: &Matrix, c: &Matrix) -> Result<Matrix, Failure> {
    Ok(tidy_covariance(&sylvester(a, &a.transpose(), c)?))
}
