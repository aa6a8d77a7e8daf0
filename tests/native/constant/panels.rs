//! The numbers that the panels for constant steps draw.

use crate::figure::panels::{self, draw_all};
use crate::figure::{Figure, Role, Shape};
use crate::study::Study;

use super::{assert_near, scenario};

/// The figure of one panel of a model with no noise.
fn figure(panel: &str) -> Figure {
    let lines = format!("f = 'x - y'\ng = '2y - x'\nx0 = 2\ny0 = 1\n[run]\nsteps = 100\n[[panel]]\n{panel}");
    let mut study = Study::new(scenario(0.1, 0.005, &lines), panels::GOAL).unwrap();
    study.finish();
    draw_all(&study).remove(0)
}

/// The last height of every series with this role.
fn ends(figure: &Figure, role: Role) -> Vec<f64> {
    let end = |shape: &Shape| match shape {
        Shape::Line(points) => points.last().unwrap()[1],
        Shape::Curve(readings) => readings.last().unwrap().value,
        Shape::Horizontal(level) => *level,
        _ => f64::NAN,
    };
    figure.series.iter().filter(|series| series.role == role).map(|series| end(&series.shape)).collect()
}

/// y after 100 steps that are `factor` times the scenario's.
fn slow_iterate(factor: f64) -> f64 {
    let step = |(x, y): (f64, f64), _| (x - factor * 0.1 * (x - y), y - factor * 0.005 * (2.0 * y - x));
    (0..100).fold((2.0, 1.0), step).1
}

#[test]
fn the_terms_add_up_to_the_bound_which_is_above_the_error() {
    let figure = figure("kind = 'bounds'\nof = ['y']");
    let (terms, bound) = (ends(&figure, Role::Reference), ends(&figure, Role::Bound));
    assert_eq!(terms.len(), 4);
    assert_near(&[terms.iter().sum()], &bound, 1e-12);
    assert_near(&ends(&figure, Role::Estimate), &[slow_iterate(1.0).powi(2)], 1e-12);
    assert!(bound[0] > slow_iterate(1.0).powi(2));
}

#[test]
fn a_linear_model_follows_its_decoupled_recursion_exactly() {
    let figure = figure("kind = 'decoupled'");
    let simulated = ends(&figure, Role::Estimate);
    assert_near(&simulated, &ends(&figure, Role::Asymptotic), 1e-8);
    assert!(simulated[0] < 1e-4 && simulated[1] > 0.5, "the fast part is gone, and the slow one is not");
}

#[test]
fn extrapolation_combines_the_run_with_one_at_twice_the_steps() {
    let expected = [slow_iterate(1.0), 2.0 * slow_iterate(1.0) - slow_iterate(2.0)];
    assert_near(&ends(&figure("kind = 'extrapolation'"), Role::Estimate), &expected, 1e-12);
}
