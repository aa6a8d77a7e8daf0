//! `phase` with `of = ["error"]`: the tracking error x − h(y) as a point in a plane.

use super::disagreement::Comparison;
use super::draft::Draft;
use super::forecast::{self, ELLIPSE_RADIUS};
use super::labels::FORECAST;
use super::mse;
use super::pursuit::{path_at, targets};
use super::quantity::Quantity;
use super::subject::{Subject, subjects};
use super::symbols::{error_of, written};
use crate::figure::{Axis, FAST_HUE, Figure, Point, Role, Series, Shape};
use crate::report::{Finding, Withheld};
use crate::scenario::Part;
use crate::study::Study;

/// Adds the ellipse in which the forecast puts 95% of the paths at the latest step.
fn add_forecast(figure: &mut Draft, study: &Study, subject: &Subject<()>, in_plane: bool) {
    let Some(found) = forecast::latest(subject.case) else { return };
    let (mean, spread) = (&found.tracking_mean, &found.tracking_covariance);
    if spread[0] + spread[2] > 0.0 {
        let [across, up] = if in_plane { [0, 1] } else { [1, 0] };
        let covariance = [spread[2 * across], spread[1], spread[2 * up]];
        let ellipse = Shape::ellipse([mean[across], mean[up]], covariance, ELLIPSE_RADIUS);
        let miss = forecast::miss(subject.case, &|at, found| {
            Some(Comparison::of_square(found.mse(Part::X), mse::of(Part::X, &at.moments)?, &found.mean))
        });
        let series = subject.series(Role::Forecast, FORECAST, ellipse).unfitted();
        figure.add_prediction(
            subject.case,
            series,
            ["forecast", &written(study, "$MSE_<x>$")],
            miss.as_ref(),
        );
    }
}

/// Two fast coordinates span the plane. A single one stands over y.
pub(super) fn draw(study: &Study) -> Finding<Draft> {
    let in_plane = study.cases.iter().all(|case| case.theory.model.dim_x() > 1);
    let error = error_of(study, Part::X);
    let [x, y] = if in_plane {
        [1, 2].map(|index| Axis::linear(&format!("$({error})_{index}$")))
    } else {
        [Quantity::Y.axis(study), Axis::linear(&format!("${error}$"))]
    };
    let mut figure =
        Draft::new(Figure { plane: true, equal_aspect: in_plane, ..Figure::new("Tracking error", x, y) });
    for subject in subjects(study, &[()], &|()| (String::new(), FAST_HUE)) {
        let (model, results) = (subject.model, subject.results);
        if model.dim_x() == 0 || (!in_plane && (model.dim_x(), model.dim_y()) != (1, 1)) {
            return Err(Withheld::inapplicable(
                "This plane needs two fast coordinates, or one fast and one slow.",
            ));
        }
        let place = |z: &[f64], error: &[f64]| match *error {
            [across, up, ..] => [across, up],
            [up] => [z[1], up],
            [] => [f64::NAN; 2],
        };
        let points = path_at(&results.trace, &(0..results.trace.steps.len()).collect::<Vec<_>>());
        let tracking_error = |(z, target): (&Vec<f64>, Vec<f64>)| {
            place(z, &z.iter().zip(target).map(|(x, h)| x - h).collect::<Vec<_>>())
        };
        let path: Vec<Point> = points.iter().zip(targets(model, &points)?).map(tracking_error).collect();
        let is_alone = results.trace.paths.len() == 1;
        figure.add(subject.series(
            if is_alone { Role::Estimate } else { Role::Path },
            "a path",
            Shape::Line(path),
        ));
        if !is_alone {
            let cloud = results.cloud.iter().map(|sample| place(&sample.point, &sample.tracking_error));
            figure.add(subject.series(Role::Estimate, "last step", Shape::Cloud(cloud.collect())));
            add_forecast(&mut figure, study, &subject, in_plane);
        }
        figure.note_divergence(subject.case, results);
    }
    let origin = if in_plane { Shape::Marks(vec![[0.0; 2]]) } else { Shape::Horizontal(0.0) };
    figure.add(Series::new(Role::Reference, "no error", origin));
    Ok(figure)
}
