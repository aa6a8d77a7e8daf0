//! Results as shapes: readings, curves and bands, most of them against k.

use super::axes::last_step;
use crate::figure::{Point, Reading, Shape};
use crate::simulate::{Band, Checkpoint, Estimate, Results};
use crate::study::{Case, Study};
use crate::theory::Moments;

/// An estimate as a reading at `at`. A missing one leaves a gap.
pub(super) fn reading(at: f64, estimate: Option<Estimate>) -> Reading {
    estimate
        .map_or(Reading::new(at, f64::NAN, None), |estimate| Reading::new(at, estimate.value, estimate.se))
}

/// An estimate against k, with its band.
pub(super) fn simulated(results: &Results, pick: &dyn Fn(&Checkpoint) -> Option<Estimate>) -> Shape {
    Shape::Curve(results.checkpoints.iter().map(|at| reading(at.step as f64, pick(at))).collect())
}

/// The area between two of the quantiles against k, given by their places in a [`Band`].
pub(super) fn between(
    results: &Results,
    [low, high]: [usize; 2],
    pick: &dyn Fn(&Checkpoint) -> Option<Band>,
) -> Shape {
    let slice = |at: &Checkpoint| {
        let band = pick(at).unwrap_or([f64::NAN; 5]);
        [at.step as f64, band[low], band[high]]
    };
    Shape::Band(results.checkpoints.iter().map(slice).collect())
}

/// An exact moment against k, as far as the axis of steps goes, if the case has exact moments.
pub(super) fn exact(
    study: &Study,
    case: &Case,
    pick: &dyn Fn(f64, &Moments) -> Option<f64>,
) -> Option<Shape> {
    let (points, last) = (case.exact.as_ref()?.points(), last_step(study));
    let point =
        |(step, moments): &(u64, Moments)| [*step as f64, pick(*step as f64, moments).unwrap_or(f64::NAN)];
    Some(Shape::Line(points.iter().map(point).filter(|point| point[0] <= last).collect()))
}

/// A line through points from left to right. A sweep's list may give them in any order.
pub(super) fn ascending(points: impl IntoIterator<Item = Point>) -> Shape {
    let mut line: Vec<Point> = Vec::new();
    for point in points {
        line.insert(line.partition_point(|other| other[0] <= point[0]), point);
    }
    Shape::Line(line)
}

/// A function of k, along the whole axis of steps.
pub(super) fn against_steps(study: &Study, height: &dyn Fn(f64) -> f64) -> Shape {
    let steps = crate::simulate::checkpoints(last_step(study) as u64);
    Shape::Line(steps.into_iter().map(|step| [step as f64, height(step as f64)]).collect::<Vec<Point>>())
}

/// A positive function of k that may decay to nothing. Its line ends where it does.
pub(super) fn fading(study: &Study, height: &dyn Fn(f64) -> f64) -> Shape {
    against_steps(study, &|k| Some(height(k)).filter(|&value| value > 0.0).unwrap_or(f64::NAN))
}
