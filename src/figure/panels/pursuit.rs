//! `pursuit`: one path of x chasing its target h(y), animated.

use super::axes::{natural_scale, step_axis};
use super::draft::Draft;
use super::kind::{Group, Kind};
use super::needs;
use super::quantity::Quantity;
use super::subject::results_of;
use super::symbols::written;
use crate::figure::{FAST_HUE, Figure, Point, Role, SLOW_HUE, Series, Shape};
use crate::model::Model;
use crate::report::{Finding, Withheld};
use crate::scenario::Panel;
use crate::simulate::Trace;
use crate::study::Study;

pub const KIND: Kind = Kind {
    name: "pursuit",
    group: Group::Run,
    caption: "Pursuit",
    shows: "the fast iterate chasing its target, animated",
    needs: needs::run,
    draw,
};

/// The most frames of an animation.
const FRAMES: u64 = 1000;
/// Where h(y) has no closed form, it is searched for at every frame of at most this many fast coordinates.
const MOST_SEARCHED: usize = 16;

/// The places in `steps` of frames that are evenly spaced in k.
fn even_frames(steps: &[u64]) -> Vec<usize> {
    let Some(&last) = steps.last() else { return Vec::new() };
    let count = last.clamp(1, FRAMES);
    let nearest = |frame: u64| {
        let wanted = (last as f64 * frame as f64 / count as f64).round() as u64;
        let after = steps.partition_point(|&step| step < wanted).min(steps.len() - 1);
        if after > 0 && wanted - steps[after - 1] < steps[after].abs_diff(wanted) { after - 1 } else { after }
    };
    (0..=count).map(nearest).collect()
}

/// z on the first path, at the given places of the trace.
pub(super) fn path_at(trace: &Trace, frames: &[usize]) -> Vec<Vec<f64>> {
    let path = trace.paths.first().map_or(&[][..], |path| path);
    frames.iter().map(|&frame| path.iter().map(|values| values[frame]).collect()).collect()
}

/// h(y) at each point z, or nothing where none is found.
pub(super) fn targets(model: &Model, points: &[Vec<f64>]) -> Finding<Vec<Vec<f64>>> {
    let tracking = model.tracking.as_ref().map_err(|reason| reason.after("There is no target $h(y)$."))?;
    if model.dim_x() > MOST_SEARCHED && tracking.closed_form.is_none() {
        return Err(Withheld::too_costly(format!(
            "Finding $h(y)$ along a path takes too long with over {MOST_SEARCHED} fast coordinates."
        )));
    }
    Ok(tracking.tracker.solve(points).into_iter().map(Option::unwrap_or_default).collect())
}

fn draw(study: &Study, _: &Panel) -> Finding<Draft> {
    let case = &study.cases[0];
    let (model, results) = (&case.theory.model, results_of(case));
    if model.dim_x() == 0 {
        return Err(Withheld::inapplicable("There is no fast variable to do the chasing."));
    }
    let in_plane = model.dim_x() > 1;
    let mut figure = Draft::new(if in_plane {
        Figure {
            plane: true,
            equal_aspect: true,
            ..Figure::new(
                "Pursuit",
                Quantity::X.component(0).axis(study),
                Quantity::X.component(1).axis(study),
            )
        }
    } else {
        Figure::new("Pursuit", step_axis(study, natural_scale(study)), Quantity::X.axis(study))
    });
    let frames = even_frames(&results.trace.steps);
    figure.timeline = frames.iter().map(|&frame| results.trace.steps[frame] as f64).collect();
    let points = path_at(&results.trace, &frames);
    let targets = targets(model, &points)?;
    let is_slow_itself = points.iter().zip(&targets).all(|(z, target)| {
        target.is_empty()
            || target.len() == model.dim_y()
                && target
                    .iter()
                    .zip(&z[model.dim_x()..])
                    .all(|(h, y)| (h - y).abs() <= 1e-9 * (1.0 + y.abs()))
    });
    let place = |(x, &step): (&Vec<f64>, &f64)| match x[..] {
        [] => [f64::NAN; 2],
        [across, up, ..] if in_plane => [across, up],
        [height, ..] => [step, height],
    };
    let target = if is_slow_itself {
        "$<y>$, the target"
    } else if model.dim_y() > 0 {
        "$h(<y>)$, the target"
    } else {
        "$<x>^*$, the target"
    };
    for (label, hue, positions) in [(target, SLOW_HUE, &targets), ("$<x>$", FAST_HUE, &points)] {
        let trail: Vec<Point> = positions.iter().zip(&figure.timeline).map(place).collect();
        figure.add(Series::new(Role::Estimate, &written(study, label), Shape::Trail(trail)).in_hue(hue));
    }
    figure.note_divergence(case, results);
    if study.cases.len() > 1 {
        figure.note(&format!("Shows the first case, {}.", case.label));
    }
    Ok(figure)
}
