//! `pursuit`: one path of x chasing its target h(y), up to the step at which the run stands.

use super::draft::Draft;
use super::kind::{Group, Kind};
use super::needs;
use super::quantity::Quantity;
use super::subject::{results_of, shown_cases};
use super::symbols::written;
use crate::figure::label::numeral;
use crate::figure::{Axis, FAST_HUE, Figure, Measured, Point, Role, SLOW_HUE, Series, Shape};
use crate::model::Model;
use crate::report::{Finding, Withheld};
use crate::scenario::Panel;
use crate::simulate::Trace;
use crate::study::{Case, Study};

pub const KIND: Kind = Kind {
    name: "pursuit",
    group: Group::Run,
    caption: "Pursuit",
    shows: "the fast iterate running after its target, as the run plays",
    needs: needs::run,
    draw,
};

/// The most positions of a trail in the plane.
const FRAMES: u64 = 1000;
/// Where h(y) has no closed form, it is searched for at every frame of at most this many fast coordinates.
const MOST_SEARCHED: usize = 16;

/// On the line, the view follows the pair, and keeps this many times the gap of the way that it has come.
const GAPS_IN_VIEW: f64 = 3.0;
/// A smaller difference, as a share of the values, is rounding.
const ROUNDING: f64 = 1e-9;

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

/// The steps of the first path's positions, and z at each. The last is the step at which the run stands.
fn positions(study: &Study, case: &Case, evenly: bool) -> (Vec<f64>, Vec<Vec<f64>>) {
    let trace = &results_of(case).trace;
    let frames = if evenly { even_frames(&trace.steps) } else { (0..trace.steps.len()).collect() };
    let mut steps: Vec<f64> = frames.iter().map(|&frame| trace.steps[frame] as f64).collect();
    let mut points = path_at(trace, &frames);
    // A held run mostly stands between two steps of its trace.
    let held = study.held_at().and_then(|_| case.run.as_ref()?.worked_step());
    if let Some(held) = held.filter(|held| trace.steps.last().is_some_and(|&last| last <= held.step)) {
        steps.push((held.step + 1) as f64);
        points.push(held.after);
    }
    (steps, points)
}

/// The ends of the axes of position and of k that show the latest part of a chase on the line.
///
/// Axes that held the whole way would make the gap too small to see.
fn following(runner: &[Point], target: &[Point]) -> Option<[[f64; 2]; 2]> {
    let &[here, now] = target.last().filter(|[here, _]| here.is_finite())?;
    let lately = runner.iter().zip(target).filter(|(_, [_, step])| *step >= now / 2.0);
    let reach = GAPS_IN_VIEW * lately.map(|(x, h)| (x[0] - h[0]).abs()).fold(0.0, f64::max);
    let distance = |frame: usize| (target[frame][0] - here).abs();
    let left_behind = (0..target.len()).rfind(|&frame| distance(frame) > reach);
    // The view starts between two frames, so that it glides.
    let (first, share) = match left_behind.filter(|_| reach > ROUNDING * (1.0 + here.abs())) {
        Some(frame) => (frame, (distance(frame) - reach) / (distance(frame) - distance(frame + 1))),
        None => (0, 0.0),
    };
    let start = |trail: &[Point], side: usize| {
        let next = trail.get(first + 1).unwrap_or(&trail[first]);
        trail[first][side] + share * (next[side] - trail[first][side])
    };
    let places = [runner, target]
        .into_iter()
        .flat_map(|trail| trail[first + 1..].iter().map(|point| point[0]).chain([start(trail, 0)]));
    let [low, high] = places.fold([here; 2], |[low, high], place| [low.min(place), high.max(place)]);
    let (margin, since) = (0.12 * (high - low), start(target, 1));
    (margin.is_normal() && since.is_finite())
        .then(|| [[low - margin, high + margin], [since, since + (1.3 * (now - since)).max(4.0)]])
}

/// Draws the line on which the pair now stands, and the gap between them.
fn add_line(figure: &mut Draft, panel: &Panel, runner: &[Point], target: &[Point]) {
    let (Some(&x), Some(&h)) = (runner.last(), target.last()) else { return };
    figure.add(Series::new(Role::Reference, "", Shape::Horizontal(x[1])));
    let gap = (x[0] - h[0]).abs();
    if gap.is_finite() {
        let series = Series::new(Role::Exact, "gap", Shape::Line(vec![x, h]));
        figure.add(Series { remark: numeral(gap, 3), ..series });
    }
    let is_free = panel.x_range.or(panel.y_range).is_none();
    if let Some([across, up]) = following(runner, target).filter(|_| is_free) {
        (figure.x.range, figure.y.range) = (Some(across), Some(up));
    }
}

fn draw(study: &Study, panel: &Panel) -> Finding<Draft> {
    let cases = shown_cases(study, panel)?;
    let case = &cases[0];
    let model = &case.theory.model;
    if model.dim_x() == 0 {
        return Err(Withheld::inapplicable("There is no fast variable to do the chasing."));
    }
    let in_plane = model.dim_x() > 1;
    let [across, up] = if in_plane {
        [0, 1].map(|index| Quantity::X.component(index).axis(study))
    } else {
        let position = Axis { label: "position on the line".into(), ..Quantity::X.axis(study) };
        [position, Axis::linear("step $k$").measuring(Measured::Step)]
    };
    let mut figure = Draft::new(Figure {
        plane: true,
        equal_aspect: in_plane,
        turned: !in_plane,
        ..Figure::new("Pursuit", across, up)
    });
    let (steps, points) = positions(study, case, in_plane);
    let targets = targets(model, &points)?;
    let is_slow_itself = points.iter().zip(&targets).all(|(z, target)| {
        target.is_empty()
            || target.len() == model.dim_y()
                && target
                    .iter()
                    .zip(&z[model.dim_x()..])
                    .all(|(h, y)| (h - y).abs() <= ROUNDING * (1.0 + y.abs()))
    });
    let place = |(x, &step): (&Vec<f64>, &f64)| match x[..] {
        [] => [f64::NAN; 2],
        [across, up, ..] if in_plane => [across, up],
        [position, ..] => [position, step],
    };
    let [runner, target] =
        [&points, &targets].map(|positions| positions.iter().zip(&steps).map(place).collect::<Vec<Point>>());
    let target_label = if is_slow_itself {
        "$<y>$, the target"
    } else if model.dim_y() > 0 {
        "$h(<y>)$, the target"
    } else {
        "$<x>^*$, the target"
    };
    for (label, hue, trail) in [(target_label, SLOW_HUE, &target), ("$<x>$", FAST_HUE, &runner)] {
        let series = Series::new(Role::Estimate, &written(study, label), Shape::Trail(trail.clone()));
        figure.add(series.in_hue(hue));
    }
    if !in_plane {
        add_line(&mut figure, panel, &runner, &target);
    }
    figure.note_divergence(case, results_of(case));
    if cases.len() > 1 {
        figure.note(&format!("Shows the first case, {}.", case.label));
    }
    Ok(figure)
}
