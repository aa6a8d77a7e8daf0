//! `phase`: two coordinates against each other, with h(y), the mean flow and the cloud of paths.

use super::axes::settle_axes;
use super::draft::Draft;
use super::forecast::{self, ELLIPSE_RADIUS};
use super::kind::{Group, Kind};
use super::labels::FORECAST;
use super::needs;
use super::quantity::{Quantity, asks_for, chosen};
use super::subject::{Subject, subjects};
use super::symbols::written;
use super::tracking_error;
use crate::figure::{AxisScale, Coordinate, FAST_HUE, Figure, Point, Role, Series, Shape, fit};
use crate::graph::Evaluator;
use crate::model::{Model, Tracking};
use crate::report::{Finding, Withheld};
use crate::scenario::Panel;
use crate::study::{Case, Study};

pub const KIND: Kind = Kind {
    name: "phase",
    group: Group::Run,
    caption: "Phase plane",
    shows: "with h(y) and the mean flow; drag the ring to move the start",
    needs: needs::run_and_cloud,
    draw,
};

/// The arrows of the flow across and up, and the points on h(y).
const GRID: [usize; 2] = [13, 8];
const CURVE_POINTS: usize = 97;
/// The flow and h(y) are redrawn with every picture, so each may take at most this many operations of its formulas.
const BUDGET: usize = 3_000_000;

/// The coordinate across and the one up. By default y lies across, so that h(y) is a graph.
fn axes<'a>(study: &'a Study, panel: &Panel) -> Finding<[Quantity<'a>; 2]> {
    let variables = chosen(study, panel, &[Quantity::Y, Quantity::X])?;
    let coordinates: Vec<Vec<Quantity>> =
        variables.iter().map(|variable| variable.coordinates(study)).collect();
    match &coordinates[..] {
        [slow, _] if panel.of.is_empty() && slow.len() > 1 => Ok([slow[0], slow[1]]),
        [across, up] if across[0] != up[0] => Ok([across[0], up[0]]),
        [only] if only.len() > 1 => Ok([only[0], only[1]]),
        _ => Err(Withheld::bad_input(
            "A phase plane needs two different coordinates, as in of = [\"y\", \"x\"].",
        )),
    }
}

fn places(axes: [Quantity; 2], model: &Model) -> Option<[usize; 2]> {
    Some([axes[0].places(model).next()?, axes[1].places(model).next()?])
}

fn add_run(figure: &mut Draft, subject: &Subject<()>, [across, up]: [usize; 2], alone: bool) {
    let (results, theory) = (subject.results, &subject.case.theory);
    let project = |z: &[f64]| [z[across], z[up]];
    let path = |path: &Vec<Vec<f64>>| {
        Shape::Line(path[across].iter().zip(&path[up]).map(|(&a, &b)| [a, b]).collect())
    };
    match (&results.trace.paths[..], results.latest()) {
        ([only], _) => figure.add(subject.series(Role::Estimate, "path", path(only))),
        (paths, Some(_)) => {
            let means = results.checkpoints.iter().filter(|at| !at.moments.mean.is_empty());
            let mean = means.map(|at| [across, up].map(|place| at.moments.mean[place].value));
            figure.add(subject.series(Role::Estimate, "mean", Shape::Line(mean.collect())));
            figure.series.extend(
                paths.first().filter(|_| alone).map(|one| subject.series(Role::Path, "a path", path(one))),
            );
            let cloud = Shape::Cloud(results.cloud.iter().map(|sample| project(&sample.point)).collect());

            figure.add(subject.series(Role::Estimate, "last step", cloud));
        }
        _ => {}
    }
    if let Ok(equilibrium) = &subject.model.equilibrium {
        figure.add(Series::new(Role::Exact, "equilibrium", Shape::Marks(vec![project(&equilibrium.point)])));
        let others: Vec<Point> = equilibrium.others.iter().map(|point| project(point)).collect();
        if !others.is_empty() {
            figure.add(Series::new(Role::Reference, "other equilibria", Shape::Marks(others)).unfitted());
        }
    }
    if let (true, Some(a), Some(b)) =
        (subject.model.uses_solution(), subject.model.solution[across], subject.model.solution[up])
    {
        figure.add(Series::new(Role::Reference, "solution", Shape::Marks(vec![[a, b]])));
    }
    let is_steady = subject.case.theory.model.schedule.is_constant() && results.trace.paths.len() > 1;
    if let Some((predicted, point)) =
        is_steady.then(|| theory.first_order().ok().zip(theory.point().ok())).flatten()
    {
        let (bias, w) =
            ([&predicted.moments.bias_x[..], &predicted.moments.bias_y].concat(), &predicted.covariance);
        let centre = [across, up].map(|place| point[place] + bias[place]);
        let ellipse =
            Shape::ellipse(centre, [w[(across, across)], w[(across, up)], w[(up, up)]], ELLIPSE_RADIUS);
        figure.add(subject.series(Role::Asymptotic, "95% limit", ellipse).unfitted());
    }
    figure.note_divergence(subject.case, results);
}

/// Adds the ellipse in which the forecast puts 95% of the paths at the latest step.
fn add_forecast(
    figure: &mut Draft,
    subject: &Subject<()>,
    places @ [across, up]: [usize; 2],
    names: [String; 2],
) {
    let case = subject.case;
    let Some(found) = forecast::latest(case) else { return };
    let w = &found.covariance;
    if w[(across, across)] + w[(up, up)] > 0.0 {
        let ellipse = Shape::ellipse(
            places.map(|place| found.mean[place]),
            [w[(across, across)], w[(across, up)], w[(up, up)]],
            ELLIPSE_RADIUS,
        );
        let (name, miss) = places
            .into_iter()
            .zip(names)
            .find_map(|(place, name)| forecast::miss_of_cloud(case, place, &name))
            .unzip();
        let series = subject.series(Role::Forecast, FORECAST, ellipse).unfitted();
        figure.add_prediction(case, series, ["forecast", &name.unwrap_or_default()], miss.as_ref());
    }
}

/// The points z that lie at the given positions of the plane. Other coordinates stay at the centre of the start.
fn lifted(model: &Model, places: [usize; 2], positions: &[Point]) -> Vec<Vec<f64>> {
    let lift = |position: &Point| {
        let mut z = model.equilibrium.as_ref().map_or(&model.start, |equilibrium| &equilibrium.point).clone();
        (z[places[0]], z[places[1]]) = (position[0], position[1]);
        z
    };
    positions.iter().map(lift).collect()
}

/// Moves the x of each point to h(y), or to NaN where there is none.
fn tracked(model: &Model, mut points: Vec<Vec<f64>>) -> Option<Vec<Vec<f64>>> {
    let Tracking { tracker, operations, .. } = model.tracking.as_ref().ok()?;
    let found = (operations * points.len() < BUDGET).then(|| tracker.solve(&points))?;
    for (point, x) in points.iter_mut().zip(found) {
        point[..model.dim_x()].copy_from_slice(&x.unwrap_or(vec![f64::NAN; model.dim_x()]));
    }
    Some(points)
}

/// Where f̄ has several roots, h(y) may jump between them, and a line must not join the two.
fn broken_at_jumps(points: Vec<Point>, side: usize) -> Vec<Point> {
    let rise =
        |index: usize| Some((points.get(index)?[side] - points.get(index.checked_sub(1)?)?[side]).abs());
    let mut line = Vec::new();
    for (index, &point) in points.iter().enumerate() {
        let beside =
            [index.wrapping_sub(1), index + 1].into_iter().filter_map(rise).fold(f64::INFINITY, f64::min);
        if rise(index).is_some_and(|rise| {
            rise > 20.0 * beside && rise > 1e-9 * (1.0 + point[side].abs()) && beside > 0.0
        }) {
            line.push([f64::NAN; 2]);
        }
        line.push(point);
    }
    line
}

/// x = h(y), which is a curve in the plane if y is one number, and on one of the axes.
fn slow_manifold(study: &Study, model: &Model, places: [usize; 2], scales: [AxisScale; 2]) -> Option<Series> {
    let side = places.iter().position(|&place| place == model.dim_x()).filter(|_| model.dim_y() == 1)?;
    let position = |index: usize| {
        let mut fractions = [0.5; 2];
        fractions[side] = index as f64 / (CURVE_POINTS - 1) as f64;
        [0, 1].map(|side| scales[side].value(fractions[side]))
    };
    let points = tracked(model, lifted(model, places, &(0..CURVE_POINTS).map(position).collect::<Vec<_>>()))?;
    let line =
        Shape::Line(broken_at_jumps(points.iter().map(|z| places.map(|place| z[place])).collect(), 1 - side));
    Some(Series::new(Role::Exact, &written(study, "$h(<y>)$"), line).in_hue(FAST_HUE).unfitted())
}

/// The direction of the mean step, where the plane decides it: it holds all of z, or all of y with x at h(y).
fn flow(case: &Case, places: [usize; 2], scales: [AxisScale; 2]) -> Option<Series> {
    let model: &Model = &case.theory.model;
    let is_slow_plane =
        model.dim_y() == 2 && model.dim_x() > 0 && places.iter().all(|&place| place >= model.dim_x());
    let mean = model.mean.as_ref().ok().filter(|_| model.state.len() == 2 || is_slow_plane)?;
    let position = |index: usize| {
        let cell = [index % GRID[0], index / GRID[0]];
        [0, 1].map(|side| scales[side].value((cell[side] as f64 + 0.5) / GRID[side] as f64))
    };
    let positions: Vec<Point> = (0..GRID[0] * GRID[1]).map(position).collect();
    let points = lifted(model, places, &positions);
    let points = if is_slow_plane { tracked(model, points)? } else { points };
    let drift = Evaluator::new(&model.graph, &model.state, &places.map(|place| mean.drift[place]));
    let drifts =
        (drift.cost() * points.len() < BUDGET).then(|| drift.batch(points.len(), &points.concat()))?;
    let sizes = model.step_sizes(case.run.as_ref().map_or(0, |run| run.target()));
    let arrow = |(&at, drift): (&Point, &[f64])| [at, [0, 1].map(|side| -sizes[places[side]] * drift[side])];
    let arrows = Shape::Arrows(positions.iter().zip(drifts.chunks(2)).map(arrow).collect());
    Some(Series::new(Role::Reference, if is_slow_plane { "slow flow" } else { "flow" }, arrows).unfitted())
}

fn start(model: &Model, place: usize) -> Option<Coordinate> {
    let (variable, index) = model.layout.coordinates().nth(place)?;
    // A drag writes the start as one list, which would flatten a matrix.
    if variable.shape.len() > 1 {
        return None;
    }
    Some(Coordinate { path: variable.start_path.clone(), index, values: variable.start.clone() })
}

fn draw(study: &Study, panel: &Panel) -> Finding<Draft> {
    if asks_for(study, panel, "error") {
        return tracking_error::draw(study);
    }
    let axes = axes(study, panel)?;
    let [x, y] = axes.map(|one| one.axis(study));
    let mut figure = Draft::new(Figure { plane: true, ..Figure::new("Phase plane", x, y) });
    let subjects = subjects(study, &[()], &|()| (String::new(), 0));
    let drawn: Vec<_> =
        subjects.iter().filter_map(|subject| Some((subject, places(axes, subject.model)?))).collect();
    for &(subject, places) in &drawn {
        add_run(&mut figure, subject, places, drawn.len() == 1);
        add_forecast(&mut figure, subject, places, axes.map(|one| format!("${}$", one.symbol(study))));
    }
    let Some(&(first, places)) = drawn.first() else { return Ok(figure) };
    figure.start = start(first.model, places[0]).zip(start(first.model, places[1])).map(Into::into);
    // Compared cases may differ in their drift, and one plane cannot hold two flows.
    if drawn.len() == 1 {
        settle_axes(&mut figure, study, panel);
        let scales = fit::scales(&figure);
        figure.series.extend(slow_manifold(study, first.model, places, scales));
        figure.series.extend(flow(first.case, places, scales));
    }
    Ok(figure)
}
