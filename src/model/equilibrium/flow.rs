//! The mean flow ż = −D F̄(z), which the iterates follow when the steps are small.

use super::newton::finite_jacobian;
use super::shifted;
use crate::linalg::{self, Matrix, largest};
use crate::model::Recursion;
use crate::model::mean::Field;

/// The error allowed to a step, as a share of its length.
const TOLERANCE: f64 = 0.15;
/// The step at which decaying schedules are compared.
const LATE: u64 = 1_000_000_000;

/// The diagonal of D in the long run, relative to the step of the first variable.
pub(super) fn speeds(recursion: &Recursion) -> Vec<f64> {
    let sizes = recursion.step_sizes(LATE);
    sizes.iter().map(|size| if sizes[0] > 0.0 { (size / sizes[0]).clamp(1e-8, 1e8) } else { 1.0 }).collect()
}

/// Whether the flow linearised by `jacobian` comes to rest. A direction in which it stands still leaves
/// that open.
pub(super) fn attracts(jacobian: &Matrix, speeds: &[f64]) -> Option<bool> {
    let modes = linalg::eigenvalues(&scaled(jacobian, speeds)).ok()?;
    if modes.iter().any(|mode| mode.re < 0.0 || (mode.re == 0.0 && mode.im != 0.0)) {
        return Some(false);
    }
    modes.iter().all(|mode| mode.re > 0.0).then_some(true)
}

fn scaled(jacobian: &Matrix, speeds: &[f64]) -> Matrix {
    jacobian.map_with_location(|row, _, entry| entry * speeds[row])
}

/// Follows the flow from `start` until it has `arrived`, stops moving, or has tried `attempts` steps.
///
/// Steps are linearly implicit, since two time scales make the flow stiff, and the trapezoidal rule
/// both measures their error and corrects it.
pub(super) fn follow(
    field: &Field,
    speeds: &[f64],
    start: &[f64],
    attempts: usize,
    arrived: &dyn Fn(&[f64]) -> bool,
) -> Vec<f64> {
    let velocity =
        |z: &[f64]| field.at(z).iter().zip(speeds).map(|(f, speed)| -f * speed).collect::<Vec<_>>();
    let column = |values: Vec<f64>| Matrix::from_vec(values.len(), 1, values);
    let mut z = start.to_vec();
    let mut slope = scaled(&finite_jacobian(field, &z), speeds);
    let mut here = velocity(&z);
    let mut duration = (0.2 / largest(slope.as_slice())).min(largest(&z).max(1.0) / largest(&here));
    for _ in 0..attempts {
        if arrived(&z) || !(duration > 0.0 && duration.is_finite()) {
            break;
        }
        let Ok(damping) = linalg::inverse(&(linalg::identity(z.len()) + &slope * duration)) else {
            duration /= 4.0;
            continue;
        };
        let step = &damping * column(here.clone()) * duration;
        let there = velocity(&shifted(&z, 1.0, step.as_slice()));
        let error = &damping * column(shifted(&here, -1.0, &there)) * (duration / 2.0);
        let share = largest(error.as_slice()) / largest(step.as_slice());
        let next = shifted(&z, 1.0, (step + error).as_slice());
        let onward = velocity(&next);
        if share <= TOLERANCE && largest(&onward).is_finite() {
            if next == z {
                break;
            }
            (z, here) = (next, onward);
            slope = scaled(&finite_jacobian(field, &z), speeds);
            duration *= (0.8 * TOLERANCE / share).min(4.0);
        } else {
            duration /= 3.0;
        }
    }
    z
}
