//! Steady state means steady: lengths, precision, and what is left out.

use crate::figure::panels;
use crate::study::{Goal, Moment};

use super::{LINEAR, finished, has_notice, report, sweep};

fn linear(rest: &str) -> String {
    format!("{LINEAR}steps = {{ alpha = 0.2, beta = 0.01 }}\n{rest}")
}

#[test]
fn each_point_finds_its_own_length_and_meets_the_exact_steady_state() {
    let study = finished(&linear("sweep = { beta = [0.002, 0.02, 0.1] }"), Goal::Sweep);
    let points = &sweep(&study).points;
    for point in points {
        let exact = point.theory().unwrap().exact_stationary().unwrap().moments.clone().unwrap();
        let found = point.estimate(Moment::MseY).unwrap();
        let se = found.se.unwrap();
        assert_eq!(point.settled(), Some(true));
        assert!((found.value - exact.mse_y).abs() < 4.0 * se && se <= 0.05 * found.value);
    }
    assert!(points[0].steps > 8 * points[1].steps && points[1].steps > 3 * points[2].steps);
}

#[test]
fn what_is_left_of_the_start_is_no_bias() {
    // The true bias is 0, and the control variate removes all the noise that would hide the transient.
    let study = finished(&linear("sweep = { beta = [0.005, 0.01, 0.02, 0.05] }"), Goal::Sweep);
    assert_eq!(sweep(&study).slope(Moment::BiasY), None);
    assert!(sweep(&study).points.iter().all(|point| point.paths <= 512));
}

#[test]
fn neither_rounding_nor_a_single_path_gives_a_slope() {
    let axis = "sweep = { beta = [0.01, 0.02, 0.04] }";
    for text in [linear(axis).replace(" + u", ""), linear(&format!("{axis}\nrun = {{ paths = 1 }}"))] {
        let study = finished(&text, Goal::Sweep);
        assert_eq!(Moment::PLAIN.map(|(_, moment)| sweep(&study).slope(moment)), [None; 4]);
    }
}

#[test]
fn a_point_that_cannot_settle_within_the_budget_is_marked() {
    let study = finished(&linear("sweep = { beta = { from = 1e-13, to = 1e-12, points = 4 } }"), Goal::Sweep);
    assert!(sweep(&study).points.iter().all(|point| point.settled() == Some(false)));
    assert!(has_notice(&study, "unsettled"));
}

#[test]
fn set_steps_and_paths_are_respected_and_an_unsettled_point_is_left_out() {
    let run = "run = { steps = 2000, paths = 300 }\n";
    let with =
        finished(&linear(&format!("{run}sweep = {{ beta = [0.02, 0.05, 0.1, 0.0005] }}")), Goal::Sweep);
    let without = finished(&linear(&format!("{run}sweep = {{ beta = [0.02, 0.05, 0.1] }}")), Goal::Sweep);
    let seen: Vec<_> =
        sweep(&with).points.iter().map(|point| (point.steps, point.paths, point.settled())).collect();
    assert_eq!(seen, [true, true, true, false].map(|settled| (2000, 300, Some(settled))));
    assert_eq!(sweep(&with).slope(Moment::MseY), sweep(&without).slope(Moment::MseY));
    assert!(has_notice(&with, "unsettled") && !has_notice(&without, "unsettled"));
}

#[test]
fn a_point_that_is_slower_than_its_steps_suggest_runs_longer() {
    // The kink leaves no Jacobian to take the rate from, and the rate is β/20.
    let text = linear("sweep = { beta = [0.1] }\npanel = [{ kind = 'sweep-bias', of = ['y'] }]")
        .replace("2y - x - 1", "(y - abs(x))/20")
        .replace("x - y + u", "x + u");
    let study = finished(&text.replace("y0 = 0", "y0 = 5"), panels::GOAL);
    let point = &sweep(&study).points[0];
    assert_eq!(point.settled(), Some(true));
    // x is nearly normal with variance α/(2 − α), so E y = E|x| is near 0.27.
    assert!((point.estimate(Moment::BiasY).unwrap().value - 0.27).abs() < 0.02);
}

#[test]
fn points_that_diverge_or_are_no_model_are_reported_and_the_rest_go_on() {
    let study = finished(&linear("sweep = { alpha = [0.2, 0.4, 5, -1] }"), Goal::Sweep);
    let points = &report(&study)["points"];
    assert!(points[1]["tail"]["mse_x"]["value"].is_f64());
    assert!(points[2]["tail"]["mse_x"].is_null() && points[2]["diverged_paths"] == 32.0);
    assert!(points[3]["reasons"]["tail"].as_str().unwrap().contains("alpha"));
    assert!(has_notice(&study, "diverged") && has_notice(&study, "withheld"));
}

#[test]
fn two_axes_give_every_pair_with_ties_kept() {
    let text = format!(
        "{LINEAR}params = {{ ratio = 0.5 }}\nsteps = {{ alpha = 0.1, beta = 'ratio*alpha' }}\n\
         sweep = {{ alpha = [0.25, 0.5], ratio = [0.25, 0.5] }}"
    );
    let study = finished(&text, Goal::ExactSweep);
    let betas: Vec<f64> =
        sweep(&study).points.iter().map(|point| point.scenario().unwrap().schedule.at(0)[1]).collect();
    assert_eq!(betas, [0.0625, 0.125, 0.125, 0.25]);
    assert!(
        sweep(&study).points.iter().all(|point| point.results().is_none() && point.exact_moments().is_ok())
    );
}

#[test]
fn decaying_steps_are_read_at_the_last_step() {
    let steps = "steps = { alpha = 0.5, beta = 1, alpha_power = 0.7, beta_power = 1, offset = 4 }";
    let study = finished(
        &format!("{LINEAR}{steps}\nrun = {{ steps = 300 }}\nsweep = {{ beta = [1, 2] }}"),
        Goal::Sweep,
    );
    for point in &sweep(&study).points {
        let found = point.estimate(Moment::MseY).unwrap();
        assert_eq!(point.settled(), None);
        assert!((found.value - point.exact_moments().unwrap().mse_y).abs() < 4.0 * found.se.unwrap());
    }
}
