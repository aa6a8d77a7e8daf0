//! Panels for the theory of constant steps.

pub(super) mod bounds;
pub(super) mod decoupled;
pub(super) mod extrapolation;

use super::common::against_steps;
use crate::figure::Shape;
use crate::study::Study;

/// A positive function of k that may decay to nothing. Its line ends where it does.
fn fading(study: &Study, height: &dyn Fn(f64) -> f64) -> Shape {
    against_steps(study, &|k| Some(height(k)).filter(|&value| value > 0.0).unwrap_or(f64::NAN))
}
