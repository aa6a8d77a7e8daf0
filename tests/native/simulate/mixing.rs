//! The noise's mixing rate, and tails that have not outlasted it.

use std::f64::consts::PI;

use super::theory;
use crate::linalg::{Kernel, Matrix, spectral_gap};

#[track_caller]
fn assert_near(got: f64, want: f64, share: f64) {
    assert!((got / want - 1.0).abs() <= share, "got {got}, want {want}");
}

#[test]
fn the_gap_is_that_of_the_closed_forms() {
    let gap = |states: usize, entry: &dyn Fn(usize, usize) -> f64| {
        spectral_gap(&Kernel::of(&Matrix::from_fn(states, states, entry))).unwrap()
    };
    for p in [0.3, 1e-6, 1e-20] {
        assert_near(gap(2, &|from, to| if from == to { 1.0 - p } else { p }), 2.0 * p, 1e-12);
    }
    // A cycle has the eigenvalues exp(2πik/n), and a walk on it their real parts.
    assert_eq!(gap(2, &|from, to| f64::from(from != to)), 1.0);
    assert_near(gap(50, &|from, to| f64::from(to == (from + 1) % 50)), 2.0 * (PI / 50.0).sin(), 1e-6);
    let walk = |from: usize, to: usize| f64::from(to == (from + 1) % 300 || from == (to + 1) % 300) / 2.0;
    assert_near(gap(300, &walk), 1.0 - (2.0 * PI / 300.0).cos(), 1e-6);
    for jump in [0.5, 1e-9] {
        let lazy = |from: usize, to: usize| jump / 200.0 + f64::from(from == to) * (1.0 - jump);
        assert_near(gap(200, &lazy), jump, 1e-6);
    }
}

#[test]
fn the_mixing_rate_is_that_of_the_slowest_source_that_is_read() {
    let rate = |f: &str| {
        theory(&format!(
            "model = {{ f = '{f}', x0 = 0 }}\nsteps = {{ alpha = 0.1, beta = 0 }}\nnoise = [\n\
             {{ probabilities = [0.5, 0.5], values = {{ a = [-1, 1] }} }},\n\
             {{ transition = [[0.7, 0.3], [0.3, 0.7]], values = {{ b = [-1, 1] }} }},\n\
             {{ transition = [[0.99, 0.01], [0.01, 0.99]], values = {{ c = [-1, 1] }} }},\n\
             {{ transition = [[1, 0], [0, 1]], values = {{ d = [-1, 1] }} }}]"
        ))
        .mixing_rate()
    };
    assert_eq!(rate("x + a"), Ok(f64::INFINITY));
    assert_near(rate("x + a + b").unwrap(), -f64::ln(0.4), 1e-12);
    assert_near(rate("x + b + c").unwrap(), -f64::ln(0.98), 1e-12);
    assert!(rate("x + d").is_err());
}
