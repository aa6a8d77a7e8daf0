//! Whether a point at which F̄ rounds to zero is a root, or only lies where F̄ has faded below its rounding.

use super::shifted;
use crate::linalg::{self, Matrix, largest};
use crate::model::mean::{Field, cube_point, lengths_at};

/// The distances that are tried, relative to the point's coordinates.
const RADII: [f64; 4] = [1e-7, 1e-4, 1e-2, 1e-11];
/// Rounding may blur where F̄ vanishes by this share of the distance.
const MAX_BLUR: f64 = 0.25;

/// Whether F̄ leaves zero on every side of `z` by more than its rounding, so that the root lies within a small box.
///
/// At a plain root that is a change of sign in each direction. A saturated sigmoid stays within rounding on one side.
pub(super) fn is_enclosed(field: &Field, z: &[f64]) -> bool {
    // A tiny coordinate is either a rounded 0, or in a unit of its own.
    let shared = lengths_at(z);
    let own: Vec<f64> = z
        .iter()
        .zip(&shared)
        .map(|(&value, &shared)| if value == 0.0 { shared } else { value.abs() })
        .collect();
    is_enclosed_within(field, z, &shared) || (own != shared && is_enclosed_within(field, z, &own))
}

fn is_enclosed_within(field: &Field, z: &[f64], lengths: &[f64]) -> bool {
    let size = z.len();
    RADII.iter().enumerate().any(|(attempt, radius)| {
        // Each direction is near an axis, and lines up with no kink.
        let direction = |axis: usize| -> Vec<f64> {
            let tilts = cube_point(attempt * size + axis, size)
                .into_iter()
                .map(|share| (share - 0.5) / (size as f64).sqrt());
            tilts
                .zip(lengths)
                .enumerate()
                .map(|(at, (tilt, length))| length * (tilt + f64::from(at == axis)))
                .collect()
        };
        [*radius, -radius].iter().all(|&distance| {
            let beside: Vec<_> =
                (0..size).map(|axis| field.with_rounding(&shifted(z, distance, &direction(axis)))).collect();
            let secants =
                Matrix::from_vec(size, size, beside.iter().flat_map(|found| found.0.clone()).collect());
            let rounding =
                (0..size).map(|row| largest(&beside.iter().map(|found| found.1[row]).collect::<Vec<_>>()));
            let rounding = Matrix::from_vec(size, 1, rounding.collect());
            linalg::inverse(&secants)
                .is_ok_and(|inverse| largest((inverse.abs() * rounding).as_slice()) < MAX_BLUR)
        })
    })
}
