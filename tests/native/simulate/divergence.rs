//! Divergence is a result.

use crate::compiler::Interpreter;
use crate::simulate::{Cause, Run, Settings};

use super::{assert_covers, plain, simulate, theory};

#[test]
fn the_step_of_an_escape_is_exact_however_the_run_is_cut() {
    // xₖ = 1.5ᵏ passes 10⁶⁰ at k = 341.
    let theory = theory("[model]\nf = '-x'\nx0 = 1\n[steps]\nalpha = 0.5\nbeta = 0");
    for chunk in [1000, 7, 341] {
        let mut run = Run::new(&theory, Settings { curves: true, ..plain(1000, 3) }).unwrap();
        (0..=1000 / chunk).for_each(|_| run.advance(chunk, &mut Interpreter));
        let results = run.results();
        assert_eq!(
            results.divergence().unwrap(),
            "3 of 3 paths diverged, the first at step 341: it grew past 1e60."
        );
        assert!(results.checkpoints.iter().all(
            |at| (at.diverged == 3) == (at.step >= 341) && at.moments.mean.is_empty() == (at.step >= 341)
        ));
    }
}

#[test]
fn survivors_are_counted_apart() {
    // Starts beyond ±1 run away: half of them.
    let theory = theory("[model]\nf = 'x - x^3'\nx0 = 0\nspread = 2\n[steps]\nalpha = 0.1\nbeta = 0");
    let results = simulate(&theory, plain(600, 2000));
    let (last, tail) = (results.latest().unwrap(), results.tail.as_ref().unwrap());
    assert!(last.diverged.abs_diff(1000) < 90 && tail.diverged == last.diverged, "{}", last.diverged);
    assert_covers(last.moments.mean[0], 0.0);
}

#[test]
fn an_undefined_drift_names_its_point() {
    // x runs 2.5, 1.5, 0.5, −0.5.
    let theory =
        theory("[model]\nf = '1'\ng = 'y - sqrt(x)'\nx0 = 2.5\ny0 = 0\n[steps]\nalpha = 1\nbeta = 0.1");
    let failure = simulate(&theory, plain(10, 1)).failure.unwrap();
    assert_eq!((failure.step, failure.cause, failure.from[0]), (4, Cause::Undefined, -0.5));
}

#[test]
fn a_kernel_that_stops_being_a_law_ends_the_path() {
    // yₖ = k/4, so each kernel first fails when it is read at k = 5. The last is a law wherever it is defined.
    for probabilities in [
        "['1 - y', 'y']",
        "['0.5', '0.5 + max(y - 1, 0)']",
        "['1 - 1.3*sigmoid(y)', '1.3*sigmoid(y)']",
        "['1 - sigmoid(sqrt(1.1 - y))', 'sigmoid(sqrt(1.1 - y))']",
    ] {
        let text = format!(
            "[model]\nf = 'x - u'\ng = '-1'\nx0 = 0\ny0 = 0\n[[noise]]\nprobabilities = {probabilities}\n\
             values = {{ u = [0, 1] }}\n[steps]\nalpha = 0.5\nbeta = 0.25"
        );
        let results = simulate(&theory(&text), plain(300, 10));
        let failure = results.failure.as_ref().unwrap();
        assert_eq!(
            (failure.step, failure.cause, failure.from[1], results.latest().unwrap().diverged),
            (6, Cause::Kernel, 1.25, 10)
        );
    }
}

#[test]
fn paths_at_another_equilibrium_are_counted() {
    let theory = theory("[model]\nf = 'x^3 - x'\nx0 = 0.25\nspread = 0.5\n[steps]\nalpha = 0.1\nbeta = 0");
    let elsewhere = simulate(&theory, plain(400, 4000)).latest().unwrap().elsewhere;
    assert!((elsewhere - 0.25).abs() < 0.03, "{elsewhere}");
}
