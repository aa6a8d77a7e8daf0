//! The axis of steps, and what decides the scales and ends of all axes.

use super::draft::Draft;
use super::{focus, former_names};
use crate::figure::{Axis, Figure, Measured, Scale};
use crate::scenario::Panel;
use crate::study::Study;

/// The end of the axis of steps: that of the run, or a power of ten while a run is held far from its end.
pub(super) fn last_step(study: &Study) -> f64 {
    let runs = || study.cases.iter().filter_map(|case| case.run.as_ref());
    let steps = runs().map(|run| run.settings().steps).max().unwrap_or(study.scenario.run.steps_or_default());
    let target = runs().map(|run| run.target()).max().unwrap_or(steps);
    let power = 10_u64.pow(target.saturating_sub(1).max(1).ilog10() + 1);
    (if power * 10 > steps { steps } else { power }) as f64
}

/// The axis of steps. It is whole from the start, so that curves grow along it.
pub(super) fn step_axis(study: &Study, scale: Scale) -> Axis {
    Axis::new("step $k$", scale)
        .measuring(Measured::Step)
        .reaching(0.0)
        .reaching(1.0)
        .reaching(last_step(study))
}

/// The usual scale for k: logarithmic where steps decay, since all then moves by powers of k.
pub(super) fn natural_scale(study: &Study) -> Scale {
    if study.cases.iter().all(|case| case.theory.model.schedule.is_constant()) {
        Scale::Linear
    } else {
        Scale::Log
    }
}

/// Does all that decides the ends of the axes.
pub(super) fn settle_axes(figure: &mut Draft, study: &Study, panel: &Panel) {
    apply_keys(figure, panel);
    former_names::update(figure, study, panel);
    if focus::is_needed(study) && (figure.plane || figure.x.measures == Measured::Step) {
        focus::apply(figure);
    }
}

/// Gives a figure the panel's title, scales, ranges and hidden series.
pub(super) fn apply_keys(figure: &mut Figure, panel: &Panel) {
    if let Some(title) = &panel.title {
        figure.title.clone_from(title);
    }
    let [x, y] = if figure.turned { [&mut figure.y, &mut figure.x] } else { [&mut figure.x, &mut figure.y] };
    let axes = [(x, panel.x_scale, panel.x_range), (y, panel.y_scale, panel.y_range)];
    for (axis, scale, range) in axes {
        // A range that the kind chose was meant for the kind's own scale.
        let own_range = axis.range.filter(|_| scale.is_none_or(|scale| scale == axis.scale));
        (axis.scale, axis.range) = (scale.unwrap_or(axis.scale), range.or(own_range));
        axis.zoomed = range.is_some();
    }
    figure.hidden.clone_from(&panel.hide);
}
