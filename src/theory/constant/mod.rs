//! Constant steps.

use super::{Entry, Theory};

/// The results under constant steps that have been found so far.
#[derive(Default)]
pub struct Cache {
    /// The box that the scenario asks for: for x and for y, each coordinate's `[min, max]`.
    pub wanted_box: [Option<Vec<[f64; 2]>>; 2],
}

pub(super) fn entries(_: &Theory) -> Vec<(&'static str, Entry)> {
    Vec::new()
}

pub(super) fn value(_: &Theory, _: &str) -> Option<f64> {
    None
}
