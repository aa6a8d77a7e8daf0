//! Studies of noise that mixes slowly, or has rare outcomes.

use super::{finished, has_notice, report, sweep};
use crate::figure::panels;
use crate::study::{Goal, Moment};

/// The equilibrium is 0. At the start, the chain is nearly always in the state that holds x at 1.
fn steered(pace: &str, rest: &str) -> String {
    let [up, down] =
        ["0.5 + 0.45*tanh(y)", "0.5 - 0.45*tanh(y)"].map(|probability| format!("({pace})*({probability})"));
    format!(
        "format = 1\nmodel = {{ f = 'x - u', g = 'y', x0 = 1, y0 = 5 }}\nsteps = {{ alpha = 0.2, beta = 0.1 }}\n\
         noise = [{{ transition = [['1 - {up}', '{up}'], ['{down}', '1 - {down}']], values = {{ u = [-1, 1] }} }}]\n{rest}"
    )
}

#[test]
fn a_tail_has_not_settled_before_the_noise_has_mixed() {
    // The second kernel is quick at the equilibrium, and slow where the paths are.
    for pace in ["0.000001", "exp(-20*x^2)"] {
        let single = finished(&steered(pace, "run = { steps = 2000, paths = 32 }"), Goal::Simulate);
        // The paths are still near 1, whatever a control variate that has seen no switch makes of them.
        assert!(report(&single)["tail"]["bias_x"]["value"][0].as_f64().unwrap() > 0.5, "{pace}");
        assert!(single.notices().iter().any(|notice| notice.text.contains("to forget its state")), "{pace}");
        let swept =
            finished(&steered(pace, "run = { steps = 2000 }\nsweep = { alpha = [0.2] }"), Goal::Sweep);
        assert_eq!(sweep(&swept).points[0].settled(), Some(false));
    }
}

#[test]
fn a_point_outlasts_its_noise() {
    let study = finished(&steered("0.001", "run = { paths = 128 }\nsweep = { alpha = [0.2] }"), Goal::Sweep);
    let point = &sweep(&study).points[0];
    let bias = point.estimate(Moment::BiasX).unwrap();
    assert_eq!(point.settled(), Some(true));
    assert!(point.steps >= 16_000 && bias.value < 3.0 * bias.se.unwrap() && bias.value < 0.1, "{bias:?}");
}

fn jumping(rest: &str) -> String {
    format!(
        "format = 1\nmodel = {{ f = 'x - u + w', x0 = 0 }}\nsteps = {{ alpha = 0.2, beta = 0 }}\n\
         noise = [{{ probabilities = [0.9999, 0.0001], values = {{ u = [0, 300] }} }}, {{ normal = {{ w = 1 }} }}]\n{rest}"
    )
}

#[test]
fn a_sweep_runs_wider_or_longer_until_it_has_drawn_the_rare_outcomes() {
    for run in ["precision = 0.3", "paths = 64"] {
        let study =
            finished(&jumping(&format!("run = {{ {run} }}\nsweep = {{ alpha = [0.1, 0.4] }}")), Goal::Sweep);
        for point in &sweep(&study).points {
            let (alpha, found) = (point.at[0], point.estimate(Moment::MseX).unwrap());
            assert!(
                (found.value - 9.9991 * alpha / (2.0 - alpha)).abs() < 3.0 * found.se.unwrap(),
                "{found:?}"
            );
        }
        assert!(!has_notice(&study, "rare-outcomes") && sweep(&study).slope(Moment::MseX).is_some());
    }
}

#[test]
fn a_withheld_error_is_told_in_reports_notices_plots_and_slopes() {
    let text = jumping(
        "run = { steps = 300, paths = 32 }\nsweep = { alpha = [0.1, 0.2, 0.4] }\n\
         panel = [{ kind = 'mse' }, { kind = 'sweep-mse' }]",
    );
    let (single, swept) = (finished(&text, Goal::Simulate), finished(&text, Goal::Sweep));
    for found in [&report(&single), &report(&swept)["points"][0]] {
        assert!(found["tail"]["mse_x"]["value"].is_f64() && found["tail"]["mse_x"]["se"].is_null());
        for path in ["tail.mse_x.se", "final.bias_x.se"] {
            assert!(found["reasons"][path].as_str().unwrap().contains("may be far off"));
        }
    }
    assert!(has_notice(&single, "rare-outcomes") && has_notice(&swept, "rare-outcomes"));
    assert!(!has_notice(&single, "one-path"));
    assert_eq!(sweep(&swept).slope(Moment::MseX), None);
    for figure in panels::draw_all(&finished(&text, panels::GOAL)) {
        assert!(figure.notes.iter().any(|note| note.contains("may be far off")), "{:?}", figure.notes);
    }
}
