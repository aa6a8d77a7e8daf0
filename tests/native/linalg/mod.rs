//! The solvers against closed forms, on easy and on hard input.

mod chains;
mod matrices;
mod sparse;

use crate::linalg::{Matrix, fit_line, gauss_hermite, largest};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Seeded random matrices.
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Entries uniform on [−1, 1].
    pub fn matrix(&mut self, rows: usize, columns: usize) -> Matrix {
        Matrix::from_fn(rows, columns, |_, _| self.0.random_range(-1.0..1.0))
    }

    /// A transition matrix with no zero.
    pub fn chain(&mut self, states: usize) -> Matrix {
        let weights = self.matrix(states, states).map(|entry| entry * entry + 0.02);
        weights.map_with_location(|row, _, weight| weight / weights.row(row).sum())
    }

    pub fn rotation(&mut self, size: usize) -> Matrix {
        self.matrix(size, size).qr().q()
    }
}

/// Agreement to `tolerance`, as a share of the largest wanted entry.
#[track_caller]
pub fn assert_close(got: &[f64], want: &[f64], tolerance: f64) {
    assert_eq!(got.len(), want.len());
    let errors: Vec<f64> = got.iter().zip(want).map(|(got, want)| got - want).collect();
    assert!(largest(&errors) <= tolerance * largest(want), "got {got:?}, want {want:?}");
}

#[test]
fn quadrature_gives_the_normal_moments() {
    for count in 1..=64 {
        let rule = gauss_hermite(count).unwrap();
        let mut moment = 1.0;
        for power in (0..2 * count as i32).step_by(2).take(12) {
            let sum: f64 = rule.iter().map(|(node, weight)| weight * node.powi(power)).sum();
            assert_close(&[sum], &[moment], 1e-11);
            moment *= f64::from(power + 1);
        }
        assert!(rule.iter().zip(rule.iter().rev()).all(|(left, right)| left.0 == -right.0));
    }
}

#[test]
fn a_fitted_slope_has_the_textbook_interval() {
    // Residuals ±0.1 about y = 2x + 1: s² = 0.04/2 and Σ(x − x̄)² = 5.
    let line = fit_line(&[(0.0, 1.1, 0.0), (1.0, 2.9, 0.0), (2.0, 4.9, 0.0), (3.0, 7.1, 0.0)]).unwrap();
    assert_close(&[line.slope, line.intercept, line.margin], &[2.0, 1.0, 4.303 * 0.004_f64.sqrt()], 1e-12);
    let pair = fit_line(&[(0.0, 0.0, 0.3), (2.0, 1.0, 0.4)]).unwrap();
    assert_close(&[pair.margin], &[1.96 * 0.5 / 2.0], 1e-4);
    assert_eq!(fit_line(&[]), None);
    assert_eq!(fit_line(&[(0.1, 1.0, 0.0), (0.1, 2.0, 0.0), (0.1, 4.0, 0.0)]), None);
}
