//! What the reader's gestures mean: new ends for the axes, and a new start for the run.

use super::Picture;
use crate::figure::Point;

/// Ends and starts are rounded to this share of the axis, so that they stay short in a link.
const PRECISION: f64 = 0.01;

impl Picture {
    /// The ends of an axis (0 horizontal, 1 vertical) that shows only the stretch between two
    /// fractions of its length. `None` if floating-point numbers cannot resolve it.
    pub fn zoomed(&self, side: usize, [from, to]: [f64; 2]) -> Option<[f64; 2]> {
        let scale = self.scales.get(side)?;
        let ends = [from.min(to), from.max(to)]
            .map(|end| scale.round(scale.value(end), PRECISION * (to - from).abs()));
        let apart = ends[1] - ends[0] > 1e-11 * ends[0].abs();
        (apart && ends.iter().all(|&end| scale.kind.shows(end))).then_some(ends)
    }

    /// The keys of the scenario, with their new values, that start the run at a point of the unit square.
    pub fn start_at(&self, at: Point) -> Vec<(String, Vec<f64>)> {
        let mut edits: Vec<(String, Vec<f64>)> = Vec::new();
        for (side, coordinate) in self.figure.start.iter().flatten().enumerate() {
            if edits.iter().all(|edit| edit.0 != coordinate.path) {
                edits.push((coordinate.path.clone(), coordinate.values.clone()));
            }
            if let Some(value) = edits.last_mut().and_then(|edit| edit.1.get_mut(coordinate.index)) {
                let scale = self.scales[side];
                *value = scale.round(scale.value(at[side]), PRECISION);
            }
        }
        edits
    }
}
