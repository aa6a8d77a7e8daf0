//! Newton's method with a line search. It stops by the drift's own rounding error, so it needs no units.

use super::shifted;
use crate::linalg::{self, Matrix, largest};
use crate::model::mean::{Field, neighbours};

const MAX_ITERATIONS: usize = 100;
const MAX_SHORTENINGS: usize = 24;
/// The search gives up after this many steps that each gained under a tenth.
const MAX_SLOW_STEPS: usize = 5;

/// Whether F̄ vanishes at `z`, up to `slack` times its rounding error.
pub(super) fn is_root(field: &Field, z: &[f64], slack: f64) -> bool {
    let (values, rounding) = field.with_rounding(z);
    within(&values, &rounding, slack)
}

fn within(values: &[f64], rounding: &[f64], slack: f64) -> bool {
    values.iter().zip(rounding).all(|(value, error)| error.is_finite() && value.abs() <= slack * error)
}

/// A root of the first `count` coordinates of F̄, found by moving the first `count` of `start`.
///
/// `scale` is a length against which a coordinate may be small enough to try 0 in its place.
pub(super) fn solve(field: &Field, start: &[f64], count: usize, mut scale: f64) -> Option<Vec<f64>> {
    let mut z = start.to_vec();
    let mut slow_steps = 0;
    for _ in 0..MAX_ITERATIONS {
        // Rounding is relative, so a root at exactly 0 would be approached for ever.
        scale = scale.max(largest(&z));
        let small = |value: &f64| *value != 0.0 && value.abs() < 1e-7 * scale;
        if count == z.len() && z.iter().any(small) {
            let snapped: Vec<f64> = z.iter().map(|value| if small(value) { 0.0 } else { *value }).collect();
            if is_root(field, &snapped, 1.0) {
                return Some(snapped);
            }
        }
        let (values, rounding) = field.with_rounding(&z);
        let (values, rounding) = (&values[..count], &rounding[..count]);
        let jacobian = linalg::block(&finite_jacobian(field, &z), (0, 0), (count, count));
        let step = newton_step(&jacobian, values, z.len());
        if within(values, rounding, 1.0) {
            // One more step takes the last digits. If it lands where F̄ is undefined, the caller must see that.
            let polished = step.map(|step| shifted(&z, -1.0, &step));
            let better = |next: &Vec<f64>| {
                let left = field.at(next);
                !left
                    .iter()
                    .zip(values)
                    .zip(rounding)
                    .any(|((new, old), error)| new.abs() > old.abs().max(*error))
            };
            return Some(polished.filter(better).unwrap_or(z));
        }

        let weights = row_weights(&jacobian);
        let merit = |values: &[f64]| -> f64 {
            let excess = |((value, error), weight): ((&f64, &f64), &f64)| {
                if value.is_finite() { (value.abs() - error).max(0.0) * weight } else { f64::INFINITY }
            };
            values.iter().zip(rounding).zip(&weights).map(excess).fold(0.0, libm::hypot)
        };
        let before = merit(values);
        let (next, after) = shorten(&z, &step?, &|z| merit(&field.at(z)), before)?;
        slow_steps += usize::from(after > 0.9 * before);
        if slow_steps > MAX_SLOW_STEPS {
            return None;
        }
        z = next;
    }
    None
}

/// The Jacobian at `z`, or just beside it if it is infinite or undefined there.
pub(super) fn finite_jacobian(field: &Field, z: &[f64]) -> Matrix {
    let jacobian = field.jacobian(z);
    if largest(jacobian.as_slice()).is_finite() { jacobian } else { field.jacobian(&neighbours(z, 1e-9)[0]) }
}

/// J⁻¹F, or the shortest least-squares step where J is singular, padded with zeros to `size`.
fn newton_step(jacobian: &Matrix, values: &[f64], size: usize) -> Option<Vec<f64>> {
    let right = Matrix::from_vec(values.len(), 1, values.to_vec());
    let step =
        linalg::solve(jacobian, &right).or_else(|_| linalg::pseudo_inverse(jacobian).map(|p| p * &right));
    let mut step = step.ok()?.as_slice().to_vec();
    step.resize(size, 0.0);
    largest(&step).is_finite().then_some(step)
}

/// Factors that turn each equation's residual into a length.
fn row_weights(jacobian: &Matrix) -> Vec<f64> {
    let weight = |row: &Vec<f64>| Some(1.0 / largest(row)).filter(|weight| weight.is_finite()).unwrap_or(1.0);
    linalg::rows(jacobian).iter().map(weight).collect()
}

/// The first point along `step` whose merit is below `before`, with that merit.
fn shorten(z: &[f64], step: &[f64], merit: &dyn Fn(&[f64]) -> f64, before: f64) -> Option<(Vec<f64>, f64)> {
    let mut length = 1.0;
    for attempt in 0..MAX_SHORTENINGS {
        let trial = shifted(z, -length, step);
        let after = merit(&trial);
        if after < before * (1.0 - 0.01 * length) {
            return Some((trial, after));
        }
        length *= if attempt < 4 { 0.5 } else { 0.2 };
    }
    None
}
