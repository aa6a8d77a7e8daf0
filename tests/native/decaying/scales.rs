//! Three step sizes, against closed forms and a plain recursion of the covariance.

use super::{exact, report, theory};
use crate::explain::sheet;
use crate::linalg::{Matrix, Vector};
use crate::scenario::Scenario;
use crate::study::{Goal, Study};
use crate::tests::model::{assert_near, assert_withheld};
use crate::theory::Theory;

const JACOBIAN: [[f64; 3]; 3] = [[1.0, -1.0, 0.5], [-1.0, 3.0, -1.0], [0.5, -1.0, 2.0]];
/// How the one normal draw enters each row.
const NOISE: [f64; 3] = [1.0, 0.5, -1.0];

/// The model z ← z − D(Jz + noise), in which the fastest variable is not listed first.
fn text(jacobian: [[f64; 3]; 3], steps: [&str; 3]) -> String {
    let line = |row: usize| {
        let (name, step, [a, b, c]) = (["a", "b", "c"][row], ["alpha", "beta", "eta"][row], jacobian[row]);
        format!("{name}_{{k+1}} = {name} - {step}*(({a})*a + ({b})*b + ({c})*c + ({})*w)\n", NOISE[row])
    };
    let [alpha, beta, eta] = steps;
    format!(
        "[variables]\nb = 0\na = 0\nc = 0\n[model]\nupdate = '''\nw ~ normal(0, 1)\n{}'''\n\
         [steps]\nalpha = '{alpha}'\nbeta = '{beta}'\neta = '{eta}'",
        [0, 1, 2].map(line).concat()
    )
}

const SEPARATE: [&str; 3] = ["1/(k + 10)^0.6", "1/(k + 10)^0.8", "2/(k + 10)"];

/// The variances of a, b and c.
fn variances(theory: &Theory) -> [f64; 3] {
    let found = theory.limit_by_variable().unwrap();
    ["a", "b", "c"].map(|name| found.iter().find(|(variable, _)| variable.name == name).unwrap().1[0])
}

/// The covariance at step `k` of steps scale/k^power, the slowest being 1/k: there W falls like the steps, so
/// (DJ)W + W(DJ)ᵀ − W/k = DΓD to leading order. Each variance is divided by its own step.
fn balanced(laws: [(f64, f64); 3], k: f64) -> Vec<f64> {
    let steps = Vector::from_iterator(3, laws.map(|(scale, power)| scale / k.powf(power)));
    let unit = Matrix::identity(3, 3);
    let pull = Matrix::from_fn(3, 3, |i, j| steps[i] * JACOBIAN[i][j]) - &unit * (0.5 / k);
    let kick = Vector::from_fn(9, |at, _| [at / 3, at % 3].iter().map(|&i| steps[i] * NOISE[i]).product());
    let solved = (pull.kronecker(&unit) + unit.kronecker(&pull)).lu().solve(&kick).unwrap();
    (0..3).map(|i| solved[4 * i] / steps[i]).collect()
}

#[test]
fn each_variable_has_the_limit_of_the_whole_lyapunov_equation() {
    let separate = theory(&text(JACOBIAN, SEPARATE));
    assert_near(&variances(&separate), &balanced([(1.0, 0.6), (1.0, 0.8), (2.0, 1.0)], 1e30), 1e-4);
    // With a gone, b has the slope 2 and the noise 1.5w. With b gone too, c has 1.625 and −1.125w.
    let slow = 1.125 * 1.125 / (2.0 * 1.625 - 0.5);
    assert_near(&variances(&separate), &[0.5, 2.25 / 4.0, slow], 1e-12);
    let tuning = [separate.min_beta(), separate.best_beta(), separate.mse_constant()].map(Result::unwrap);
    assert_near(&tuning, &[0.5 / 1.625, 1.0 / 1.625, 2.0 * slow], 1e-9);
    let steps = separate.sample_size().unwrap() as u64;
    assert_near(&[exact(&separate, &[steps])[0].mse_y], &[separate.wanted_error], 0.01);

    for laws in [
        [(3.0, 0.7), (0.5, 0.7), (2.0, 1.0)],
        [(1.0, 0.7), (5.0, 1.0), (2.0, 1.0)],
        [(3.0, 1.0), (5.0, 1.0), (2.0, 1.0)],
        [(1.0, 0.8), (1.0, 0.6), (2.0, 1.0)],
    ] {
        let steps = laws.map(|(scale, power)| format!("{scale}/(k + 10)^{power}"));
        let theory = theory(&text(JACOBIAN, steps.each_ref().map(String::as_str)));
        assert_near(&variances(&theory), &balanced(laws, 1e30), 1e-4);
    }
}

#[test]
fn every_scale_must_be_stable_whatever_the_fast_block_is() {
    // The block of a and b is stable as a whole, but a alone is not.
    let unstable = theory(&text([[-1.0, 2.0, 0.0], [-2.0, 2.0, 0.0], [0.0, 0.0, 1.0]], SEPARATE));
    assert_withheld(&unstable.limit().slow, "scale of a is not drawn");
    assert_withheld(&unstable.min_beta(), "scale of a is not drawn");
    assert!(!unstable.stability().unwrap().two_scale);
    // Here that block has the trace 0, but a is stable, and then so is b.
    let stable = theory(&text([[1.0, 2.0, 0.0], [-2.0, -1.0, 0.0], [0.0, 0.0, 1.0]], SEPARATE));
    assert_near(&variances(&stable), &[0.5, 6.25 / 6.0, 1.0 / 1.5], 1e-12);
    assert!(stable.stability().unwrap().two_scale && stable.best_beta().is_ok());
}

#[test]
fn steps_with_no_known_limit_say_why() {
    for (steps, words) in [
        (["1/(k + 9)^0.4", "1/(k + 9)^0.8", "2/(k + 9)"], "exponent of alpha"),
        (["1/(k + 9)^0.6", "1/(k + 9)", "2/(k + 9)^0.8"], "beta decays faster than eta"),
        (["1/(k + 9)^0.6", "1/(k + 9)^0.8", "0.2/(k + 9)"], "more slowly than 1/k"),
        (["1/(k + 9)^0.6", "log(k + 9)/(k + 9)", "2/(k + 9)"], "powers of k, and beta"),
        (["0.1", "0.01", "0.001"], "constant"),
    ] {
        assert_withheld(&theory(&text(JACOBIAN, steps)).limit().slow, words);
    }
}

#[test]
fn results_for_two_steps_are_withheld_and_the_sheet_says_so() {
    let decaying = report(&theory(&text(JACOBIAN, SEPARATE)), 10);
    let constant = theory(&text(JACOBIAN, ["0.01", "0.001", "0.0001"]));
    let steady = constant.exact_stationary().unwrap().moments.as_ref().unwrap().mse_y;
    assert_near(&[constant.first_order().unwrap().mse_y()], &[steady], 0.01);
    let constant = report(&constant, 10);
    for (report, paths) in [
        (&decaying, &["asymptotic.sigma_x", "asymptotic.sigma_xy", "single_scale", "stability.ratios"][..]),
        (&constant, &["decoupling", "thresholds", "bounds"]),
    ] {
        for &path in paths {
            assert!(report["reasons"][path].as_str().unwrap().contains("at most two step sizes"), "{path}");
        }
    }
    let asymptotic = &decaying["asymptotic"];
    assert!(
        asymptotic["sigma_y"].is_array() && asymptotic["sigma_y"] == asymptotic["sigma_by_variable"]["c"]
    );

    let scenario = Scenario::parse(&format!("format = 1\n{}", text(JACOBIAN, SEPARATE))).unwrap();
    let sections = sheet(&Study::new(scenario, Goal::Theory).unwrap());
    assert!(sections.iter().any(|section| section.latex.contains("two time scales only")));
}
