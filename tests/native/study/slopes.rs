//! Fitted slopes against the orders in Lamouri, Baudry and Gast.

use crate::figure::panels;
use crate::linalg::fit_line;
use crate::scenario::{Scenario, Value};
use crate::study::{Goal, Moment, Study};

use super::{LINEAR, finished, sweep};

/// Runs the sweep of a reference case, with no set length, for a panel of this kind and variable.
fn swept(case: &str, [kind, of]: [&str; 2], changes: &[(&str, &str)]) -> Study {
    let panel = format!("[{{ kind = '{kind}', of = ['{of}'] }}]");
    let mut all = vec![("run", Value::from_written("{ seed = 1 }")), ("panel", Value::from_written(&panel))];
    all.extend(changes.iter().map(|&(name, value)| (name, Value::from_written(value))));
    let mut study = Study::new(Scenario::parse(case).unwrap().with(&all).unwrap(), panels::GOAL).unwrap();
    study.finish();
    assert!(sweep(&study).points.iter().all(|point| point.settled() == Some(true)));
    study
}

fn assert_slope(study: &Study, moment: Moment, expected: f64, widest: f64) {
    let line = sweep(study).slope(moment).unwrap();
    assert!((line.slope - expected).abs() <= line.margin && line.margin < widest, "{line:?}");
}

#[test]
fn equation_102_has_a_slow_error_of_order_near_beta() {
    let changes = [("sweep.alpha", "{ from = 0.001, to = 0.01, points = 4, scale = 'log' }")];
    assert_slope(
        &swept(include_str!("../../cases/lambert.toml"), ["sweep-mse", "y"], &changes),
        Moment::MseY,
        1.46,
        0.12,
    );
}

#[test]
fn the_kink_of_theorem_4_keeps_the_slow_error_at_order_alpha() {
    let changes =
        [("beta", "alpha/20"), ("sweep.alpha", "{ from = 0.005, to = 0.05, points = 4, scale = 'log' }")];
    let study = swept(include_str!("../../cases/lower-bound-mse.toml"), ["sweep-mse", "y"], &changes);
    assert_slope(&study, Moment::MseY, 1.0, 0.05);
}

#[test]
fn the_chase_has_order_two_over_gamma_in_the_ratio_at_any_alpha() {
    for (alpha, gamma) in [("0.01", 0.5), ("0.5", 0.5), ("0.01", 0.8), ("0.5", 0.95)] {
        let changes = [
            ("params.ratio", "0.1"),
            ("beta", "ratio*alpha"),
            ("alpha", alpha),
            ("gamma", &gamma.to_string()),
            ("sweep.ratio", "[0.01, 0.03, 0.1, 0.3]"),
        ];
        let study = swept(include_str!("../../cases/chase.toml"), ["sweep-mse", "x"], &changes);
        let slope = sweep(&study).slope(Moment::MseX).unwrap().slope;
        assert!((slope - 2.0 / gamma).abs() < 1e-3, "α = {alpha}, γ = {gamma}: {slope}");
    }
}

#[test]
fn extrapolation_raises_the_order_of_the_bias() {
    let changes =
        [("beta", "alpha/4"), ("sweep.alpha", "[0.08, 0.12, 0.18]"), ("paths", "4096"), ("steps", "4000")];
    let study = swept(include_str!("../../cases/lambert.toml"), ["extrapolation", "y"], &changes);
    let [plain, extrapolated] =
        [Moment::BiasY, Moment::ExtrapolatedBiasY].map(|moment| sweep(&study).slope(moment).unwrap());
    assert!((plain.slope - 1.0).abs() < 0.15 && extrapolated.slope > 1.5, "{plain:?} {extrapolated:?}");
}

#[test]
fn the_interval_of_a_slope_covers_the_exact_one() {
    let text = |seed: u32| {
        format!(
            "{LINEAR}steps = {{ alpha = 0.5, beta = 'alpha/2' }}\nrun = {{ seed = {seed}, paths = 64 }}\n\
             sweep = {{ alpha = [0.3, 0.6] }}"
        )
    };
    let covers = |&seed: &u32| {
        let study = finished(&text(seed), Goal::Sweep);
        let exact = sweep(&study).points.iter().map(|point| {
            let moments = point.theory().unwrap().exact_stationary().unwrap().moments.clone().unwrap();
            (point.at[0].ln(), moments.mse_y.ln(), 0.0)
        });
        let truth = fit_line(&exact.collect::<Vec<_>>()).unwrap().slope;
        sweep(&study).slope(Moment::MseY).is_some_and(|line| (line.slope - truth).abs() <= line.margin)
    };
    let covered = (0..300).filter(covers).count();
    assert!((273..=296).contains(&covered), "{covered} of 300");
}
