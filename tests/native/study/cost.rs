//! Large models and long sweeps: their results, and what they keep.

use std::rc::Rc;

use super::{finished, report, study, sweep};
use crate::compiler::Interpreter;
use crate::scenario::Scenario;
use crate::study::{Goal, Study};
use crate::theory::Theory;

const STEPS: &str = "steps = { alpha = 0.05, beta = 0.005 }\nrun = { steps = 20, paths = 8 }\n";

/// A model whose f has `count` two-state chains u1, u2, …, in place of whose sum it says SUM.
fn chains(count: usize, f: &str) -> String {
    let sum = (1..=count).map(|at| format!("u{at}")).collect::<Vec<_>>().join(" + ");
    let chain =
        |at| format!("{{ transition = [['1 - p', 'p'], ['p', '1 - p']], values = {{ u{at} = [-1, 1] }} }},");
    format!(
        "format = 1\nparams = {{ p = 0.3 }}\nmodel = {{ f = '{}', g = 'y - x/2', x0 = 0, y0 = 0 }}\nnoise = [{}]\n{STEPS}",
        f.replace("SUM", &format!("({sum})")),
        (1..=count).map(chain).collect::<String>()
    )
}

fn mdp(random: &str) -> String {
    format!(
        "format = 1\nparams = {{ c = 0.9 }}\nmdp = {{ algorithm = 'tdc', discount = 'c', random = {{ {random} }} }}\n{STEPS}"
    )
}

fn theory(text: &str) -> Theory {
    Theory::of(&Scenario::parse(text).unwrap()).unwrap()
}

#[track_caller]
fn assert_near(got: f64, want: f64) {
    assert!((got / want - 1.0).abs() < 1e-11, "got {got}, want {want}");
}

/// The long-run variance of a unit signal whose correlations fall by `factor` with each step.
fn long_run(factor: f64) -> f64 {
    (1.0 + factor) / (1.0 - factor)
}

#[test]
fn chains_that_add_up_are_solved_apart_however_many() {
    let many = theory(
        &chains(40, "x - y + SUM/40 + u1 u2 + w").replace("noise = [", "noise = [{ normal = { w = 1 } },"),
    );
    assert_near(many.noise_covariance().unwrap().xx[0], long_run(0.4) / 40.0 + long_run(0.16) + 1.0);
    assert!(many.poisson().is_err());

    // Each chain adds α E[u uₜ]/400 over t ≥ 1 to the mean of f, and the first entry of J⁻¹ is 2.
    let multiplied = theory(&chains(10, "x - y + (1 + x) SUM/20"));
    assert_near(multiplied.first_order().unwrap().memory[0], 2.0 * 0.05 * 10.0 / 400.0 * (0.4 / 0.6));
}

#[test]
fn chains_that_meet_in_one_term_are_solved_together() {
    // The square of the sum is a constant plus twice each of the 45 products of two chains.
    let text = chains(10, "x - y + SUM^2/100") + "sweep = { p = [0.3, 0.001] }";
    for point in &sweep(&finished(&text, Goal::Sweep)).points {
        let factor = (1.0 - 2.0 * point.at[0]).powi(2);
        assert_near(
            point.theory().unwrap().noise_covariance().unwrap().xx[0],
            45.0 * 4e-4 * long_run(factor),
        );
    }
}

#[test]
fn sharing_changes_no_result() {
    let steps = "sweep = { alpha = [0.02, 0.04], beta = [0.001, 0.003] }";
    let bistable = "format = 1\nmodel = { f = 'x - y + w', g = 'y^3 - x', x0 = 2, y0 = -0.5 }\n\
                    noise = [{ normal = { w = 1 } }]\n";
    for (text, models) in [
        (chains(6, "x - y + (1 + x) SUM/20") + steps, 1),
        (chains(2, "x - y + SUM + alphax") + steps, 2),
        (chains(2, "x - y + SUM + beta_k") + steps, 2),
        (chains(2, "x - y + SUM") + "sweep = { alpha = [0.02, 0.04], p = [0.1, 0.2] }", 2),
        (chains(2, "x - y + SUM").replace("p = 0.3", "p = '5 alpha'") + steps, 2),
        (mdp("states = 150, features = 3") + steps, 1),
        (mdp("states = 150, features = 3") + "sweep = { c = [0.5, 0.8], alpha = [0.02, 0.04] }", 2),
        (format!("{bistable}{STEPS}sweep = {{ beta = [0.0001, 0.0002, 0.5] }}"), 2),
    ] {
        let study = finished(&text, Goal::Sweep);
        let mut trackers = Vec::new();
        for point in &sweep(&study).points {
            let (shared, alone) = (point.theory().unwrap(), Theory::of(point.scenario().unwrap()).unwrap());
            assert_eq!(shared.point(), alone.point());
            let predicted = |theory: &Theory| theory.first_order().map(|found| found.moments.clone());
            assert_eq!(predicted(shared), predicted(&alone), "{text}");
            let exact = |theory: &Theory| theory.exact_stationary().map(|found| found.moments.clone());
            assert_eq!(exact(shared), exact(&alone));
            trackers.push(Rc::as_ptr(&shared.model.tracking.as_ref().unwrap().tracker.program));
        }
        trackers.sort();
        trackers.dedup();
        assert_eq!(trackers.len(), models, "{text}");
    }
}

#[test]
fn a_large_model_has_few_runs_under_way() {
    let text =
        mdp("states = 2048, features = 4") + "sweep = { alpha = { from = 0.02, to = 0.1, points = 60 } }";
    let mut study = study(&text, Goal::Sweep);
    let tasks: Vec<_> = std::iter::from_fn(|| study.next_task()).collect();
    let built = sweep(&study).points.iter().filter(|point| point.theory().is_some()).count();
    assert!((4..60).contains(&built), "{built}");
    tasks.into_iter().for_each(|task| study.absorb(task.run(&mut Interpreter)));
    study.finish();
    assert!(sweep(&study).points.iter().all(|point| point.is_done() && point.moments().is_some()));
}

#[test]
fn a_sweep_that_would_keep_too_much_is_refused() {
    let text = mdp("states = 2048, features = 4") + "sweep = { c = { from = 0.5, to = 0.9, points = 2500 } }";
    let problem = Study::new(Scenario::parse(&text).unwrap(), Goal::Sweep).err().unwrap();
    assert!(problem.message.contains("a sweep may keep 256 MB"), "{}", problem.message);
}

#[test]
fn what_is_too_costly_is_withheld_by_itself() {
    let large = theory(&mdp("states = 2048, features = 18, actions = 20"));
    assert!(large.reduction().is_ok() && large.outcomes().is_ok());
    assert!(
        large.noise_covariance().err().unwrap().sentence.contains("pairs of an outcome and a coordinate")
    );

    let decaying = chains(10, "x - y + SUM")
        .replace("beta = 0.005", "beta = 0.005, beta_power = 1")
        .replace("steps = 20", "steps = 200");
    let text = decaying + "sweep = { alpha = { from = 0.02, to = 0.1, points = 20 } }";
    let point = &report(&finished(&text, Goal::Sweep))["points"][0];
    assert!(point["reasons"]["exact"].as_str().unwrap().contains("this point’s share"));
    assert!(point["final"]["mse_y"]["value"].is_number());
}
