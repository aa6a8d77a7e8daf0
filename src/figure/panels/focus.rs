//! Keeps the surviving paths in view while others blow up.
//!
//! A path is huge for some steps before it counts as diverged, and so is any mean that holds it.
//! Axes that reached those values would flatten all else to one line.

use super::draft::Draft;
use crate::figure::scale::Extent;
use crate::figure::{AxisScale, Figure, Scale};
use crate::linalg::sort;
use crate::study::Study;

/// Values lie far out if they are this many times the distance between the quartiles beyond them.
const FENCE: f64 = 6.0;

/// Whether some paths have diverged and others, of any case, have not.
pub(super) fn is_needed(study: &Study) -> bool {
    let latest = || study.cases.iter().filter_map(|case| case.results()?.latest());
    latest().any(|at| at.diverged > 0) && latest().any(|at| at.diverged < at.paths)
}

/// The ends of an axis that leaves out the values that lie far out, if there are any.
fn without_outliers(figure: &Figure, side: usize, scale: Scale) -> Option<[f64; 2]> {
    let (mut values, mut extent) = (Vec::new(), Extent::default());
    for series in figure.shown().filter(|series| series.fitted) {
        for (index, row) in series.shape.rows().into_iter().enumerate() {
            let edges = row.edges.or(row.reading.map(|reading| reading.interval())).filter(|_| side == 1);
            let parts = [row.x, row.y][side].into_iter().chain(edges.into_iter().flatten());
            values.extend(parts.filter(|&value| scale.shows(value)).map(|value| scale.forward(value)));
            // Where a curve starts stays in view.
            [row.x, row.y][side].filter(|_| index == 0).inspect(|&value| extent.include(value, scale));
        }
    }
    sort(&mut values);
    let [low, high] = [*values.get(values.len() / 4)?, values[values.len() * 3 / 4]];
    let reach = FENCE * if scale == Scale::Log { (high - low).clamp(0.5, 1.0) } else { high - low };
    for &value in values.iter().filter(|value| (low - reach..=high + reach).contains(value)) {
        extent.include(scale.backward(value), scale);
    }
    let axis = AxisScale::around(scale, extent).rounded();
    let is_far = |value: &f64| !(-1.0..=2.0).contains(&axis.fraction(scale.backward(*value)));
    values.iter().any(is_far).then(|| axis.ends())
}

/// Narrows the axes whose ends are free, and says so.
pub(super) fn apply(figure: &mut Draft) {
    for side in usize::from(!figure.plane)..2 {
        let axis = [&figure.x, &figure.y][side];
        if let Some(ends) = without_outliers(figure, side, axis.scale).filter(|_| axis.range.is_none()) {
            let axis = if side == 0 { &mut figure.x } else { &mut figure.y };
            axis.range = Some(ends);
            figure.note("Far larger values lie beyond the axes.");
        }
    }
}
