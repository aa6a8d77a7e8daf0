//! Small figures that between them use every shape, every role and every kind of bad data.

use crate::figure::{Axis, Figure, Heat, Reading, Role, Scale, Series, Shape};

/// A label that would do harm if any output took it for markup.
pub const HOSTILE: &str = "=1+1 <script>&\"' \\input{x} %#_^~ ]}, $5 $\\write18{x}$ é 漢\n😀";

pub fn line(points: &[[f64; 2]], scale: Scale) -> Figure {
    let mut figure = Figure::new("", Axis::linear("$k$"), Axis::new("$y$", scale));
    figure.add(Series::new(Role::Exact, "", Shape::Line(points.to_vec())));
    figure
}

fn decades(from: f64, to: f64, count: usize) -> impl Iterator<Item = f64> {
    (0..count).map(move |index| libm::pow(10.0, from + (to - from) * index as f64 / (count - 1) as f64))
}

fn curve(height: impl Fn(f64) -> f64) -> Shape {
    Shape::Line(decades(0.0, 5.0, 21).map(|k| [k, height(k)]).collect())
}

pub fn roles() -> Figure {
    let mut figure = Figure::new("One look for each role", Axis::log("step $k$"), Axis::log("$MSE_y$"));
    let truth = |k: f64| 3.5 / k * (1.0 + 30.0 / (3.0 + k.sqrt())) * k / (k + 9.0);
    let reading = |k: f64| Reading::new(k, truth(k) * (1.0 + 0.1 * libm::sin(k)), Some(0.15 * truth(k)));
    figure.add(Series::new(
        Role::Estimate,
        "simulation",
        Shape::Curve(decades(0.0, 5.0, 21).map(reading).collect()),
    ));
    figure.add(Series::new(Role::Exact, "exact", curve(truth)));
    figure.add(Series::new(Role::Asymptotic, "$β_k$ tr $Σ^y$", curve(|k| 3.5 / k)));
    figure.add(Series::new(Role::Bound, "Theorem 1", curve(|k| 40.0 / k.sqrt())));
    figure.add(Series::new(Role::Reference, "$α^{1.5}/4π$", Shape::Horizontal(2e-3)));
    figure
}

pub fn sweep() -> Figure {
    let mut figure = Figure::new("Two cases", Axis::log("$α$"), Axis::log("|bias|"));
    for (hue, (group, power)) in [("plain", 1.0), ("extrapolated", 2.0)].into_iter().enumerate() {
        let bias = |alpha: f64| libm::pow(alpha, power) / 8.0;
        let reading =
            |alpha| Reading { settled: alpha > 0.004, ..Reading::new(alpha, bias(alpha), Some(2e-5)) };
        let points = Shape::Points(decades(-2.5, -1.0, 7).map(reading).collect());
        figure.add(Series::new(Role::Estimate, "simulation", points).in_group(group, hue));
        let predicted = Shape::Line(decades(-2.5, -1.0, 2).map(|alpha| [alpha, bias(alpha)]).collect());
        figure.add(Series::new(Role::Asymptotic, "prediction", predicted).in_group(group, hue));
    }
    figure.note("3 of 100 paths diverged, the first by step 12.");
    figure
}

pub fn plane() -> Figure {
    let mut figure = Figure::new("A plane", Axis::linear("$x$"), Axis::linear("$y$"));
    (figure.plane, figure.equal_aspect) = (true, true);
    let spiral = |turn: u8| {
        [libm::cos, libm::sin].map(|part| part(2.4 * f64::from(turn)) * f64::from(turn).sqrt() / 6.0)
    };
    let grid = (0..15).map(|index| [f64::from(index % 5) - 2.0, f64::from(index / 5) - 1.0]);
    let flow = Shape::Arrows(grid.map(|[x, y]| [[x, y], [y - x, -y]]).collect());
    figure.add(Series::new(Role::Reference, "mean flow", flow).unfitted());
    figure.add(Series::new(Role::Estimate, "samples", Shape::Cloud((0..40).map(spiral).collect())));
    figure.add(Series::new(Role::Asymptotic, "limit", Shape::ellipse([0.0; 2], [0.5, 0.2, 0.3], 2.0)));
    figure.add(Series::new(Role::Exact, "equilibrium", Shape::Marks(vec![[0.0; 2]])));
    figure
}

pub fn map() -> Figure {
    let mut figure = Figure::new("A map", Axis::log("$α$"), Axis::log("$β$"));
    figure.plane = true;
    let (columns, rows): (Vec<f64>, Vec<f64>) =
        (decades(-2.0, -1.0, 4).collect(), decades(-3.0, -1.0, 3).collect());
    let cell = |alpha: f64, beta: f64| Reading {
        settled: beta > 2e-3,
        ..Reading::new(0.0, alpha * alpha + beta, None)
    };
    let mut cells: Vec<Reading> =
        rows.iter().flat_map(|&beta| columns.iter().map(move |&alpha| cell(alpha, beta))).collect();
    cells[8].value = f64::NAN;
    figure.add(Series::new(
        Role::Estimate,
        "$MSE_y$",
        Shape::Heat(Heat { columns, rows, cells, scale: Scale::Log }),
    ));
    figure.add(
        Series::new(Role::Reference, "$β = α^{1.5}$", Shape::Line(vec![[1e-4, 1e-6], [1.0, 1.0]])).unfitted(),
    );
    figure
}

fn histogram() -> Figure {
    let mut figure = Figure::new("A histogram", Axis::linear("$ŷ/√β_k$"), Axis::linear("density"));
    let bar = |index: i8| [f64::from(index), f64::from(index + 1), 0.4 / (1.0 + f64::from(index * index))];
    figure.add(Series::new(Role::Estimate, "paths", Shape::Histogram((-3..3).map(bar).collect())));
    figure.add(Series::new(Role::Exact, "stable", Shape::Span([2.0, f64::INFINITY])));
    figure.add(Series::new(Role::Reference, "mean", Shape::Vertical(0.3)));
    figure
}

pub fn hostile() -> Figure {
    let mut figure = Figure::new(HOSTILE, Axis::linear(HOSTILE), Axis::linear(HOSTILE));
    figure.add(Series::new(Role::Estimate, HOSTILE, Shape::Points(vec![Reading::new(1.0, -2.0, Some(0.5))])));
    figure.note(HOSTILE);
    figure
}

/// Every specimen, with the name of its snapshot.
pub fn all() -> Vec<(&'static str, Figure)> {
    let through = |heights: &[f64], scale| {
        line(&heights.iter().enumerate().map(|(k, &y)| [k as f64 + 1.0, y]).collect::<Vec<_>>(), scale)
    };
    vec![
        ("roles", roles()),
        ("sweep", sweep()),
        ("plane", plane()),
        ("map", map()),
        ("histogram", histogram()),
        ("hostile", hostile()),
        ("reason", Figure::empty("Bias", "There is no equilibrium, so $E y − y^*$ has no meaning.")),
        ("no-points", through(&[], Scale::Log)),
        ("zero", through(&[0.0, 0.0], Scale::Linear)),
        ("flat-log", through(&[3.0, 3.0], Scale::Log)),
        ("narrow-log", through(&[2.0, 3.0], Scale::Log)),
        ("negative-log", through(&[1.0, 10.0, -5.0, 0.0, 4.0, 100.0], Scale::Log)),
        ("gaps", through(&[1.0, 2.0, f64::NAN, 1.5, f64::INFINITY, 3.0, 2.0], Scale::Linear)),
        ("huge", through(&[-f64::MAX, f64::MAX, 0.0], Scale::Linear)),
        ("vast-log", through(&[1e-300, 1.0, 1e300], Scale::Log)),
        ("tiny", through(&[1e-200, 3e-200, 2e-200], Scale::Linear)),
        ("far-from-zero", through(&[1e9 + 0.001, 1e9 + 0.004, 1e9 - 0.002], Scale::Linear)),
    ]
}
