//! Matrices whose entries are intervals.

use crate::graph::interval::Interval;
use crate::linalg::{self, Matrix};

/// The error allowed to a computed eigenvalue or singular value, for each row, as a share of the matrix's norm.
pub(super) const SPECTRAL_ERROR: f64 = 64.0 * f64::EPSILON;

/// The operator norm, of `entries` that run column after column.
pub(super) fn norm(entries: &[Interval], rows: usize) -> Interval {
    let (middle, radius) = middle_and_radius(entries, rows);
    Interval::point(linalg::operator_norm(&middle)).widened(radius)
}

/// The greatest eigenvalue of the symmetric part, by Weyl's inequality and by Gershgorin's discs.
pub(super) fn greatest_eigenvalue(entries: &[Interval], rows: usize) -> Interval {
    if let [only] = entries {
        return *only;
    }
    let entry = |at: usize| (entries[at] + entries[at % rows * rows + at / rows]) * Interval::point(0.5);
    let symmetric: Vec<Interval> = (0..entries.len()).map(entry).collect();
    let (middle, radius) = middle_and_radius(&symmetric, rows);
    let greatest = linalg::symmetric_eigenvalues(&middle).ok().and_then(|values| values.last().copied());
    let near = Interval::point(greatest.unwrap_or(f64::NAN)).widened(radius);
    let disc = |(row, entries): (usize, &[Interval])| {
        (0..rows)
            .filter(|&other| other != row)
            .fold(entries[row], |sum, other| sum + entries[other].abs())
            .most()
    };
    Interval::new(
        near.low,
        near.high.min(symmetric.chunks(rows).enumerate().map(disc).fold(f64::MIN, f64::max)),
    )
}

/// The matrix of midpoints, and a bound on the norm of any departure from it, with room for rounding.
fn middle_and_radius(entries: &[Interval], rows: usize) -> (Matrix, f64) {
    let shaped = |of: fn(Interval) -> f64| {
        Matrix::from_vec(rows, entries.len() / rows, entries.iter().map(|&entry| of(entry)).collect())
    };
    let radii = shaped(|entry| (entry - Interval::point(entry.middle())).abs().most());
    let rounding = SPECTRAL_ERROR * rows as f64 * Interval::squares(entries).sqrt().most();
    (shaped(Interval::middle), linalg::operator_norm(&radii) + rounding)
}

/// Solves A u = b for every A within some bounds.
pub(super) struct Solver {
    /// C, the inverse of the midpoints, row by row.
    inverse: Vec<Vec<Interval>>,
    /// I − CA.
    excess: Vec<Vec<Interval>>,
    /// 1 − ‖I − CA‖∞, which is positive.
    margin: Interval,
}

impl Solver {
    /// For the square matrix with which `rows` start. There is none unless all such matrices are shown to be regular.
    pub fn new(rows: &[Vec<Interval>]) -> Option<Self> {
        let size = rows.len();
        let middle = Matrix::zeros(size, size).map_with_location(|row, column, _| rows[row][column].middle());
        let inverse: Vec<Vec<Interval>> =
            linalg::rows(&linalg::inverse(&middle).ok()?).iter().map(|row| Interval::points(row)).collect();
        let entry = |row: usize, column: usize| {
            let product = Interval::dot(inverse[row].iter().copied(), rows.iter().map(|row| row[column]));
            Interval::point(f64::from(row == column)) - product
        };
        let excess: Vec<Vec<Interval>> =
            (0..size).map(|row| (0..size).map(|column| entry(row, column)).collect()).collect();
        let total =
            |row: &Vec<Interval>| row.iter().fold(Interval::ZERO, |sum, entry| sum + entry.abs()).most();
        let margin = Interval::ONE - Interval::point(excess.iter().map(total).fold(0.0, f64::max));
        (margin.low > 0.0).then_some(Self { inverse, excess, margin })
    }

    /// Bounds on u, from u = Cb + (I − CA) u.
    pub fn solve(&self, b: &[Interval]) -> Vec<Interval> {
        let times = |rows: &[Vec<Interval>], vector: &[Interval]| -> Vec<Interval> {
            rows.iter().map(|row| Interval::dot(row.iter().copied(), vector.iter().copied())).collect()
        };
        let first = times(&self.inverse, b);
        let size = Interval::point(first.iter().map(|entry| entry.abs().most()).fold(0.0, f64::max));
        let rough = vec![Interval::ZERO.widened((size / self.margin).most()); b.len()];
        let refined = |u: &[Interval]| -> Vec<Interval> {
            first.iter().zip(times(&self.excess, u)).map(|(&first, rest)| first + rest).collect()
        };
        refined(&refined(&rough))
    }
}
