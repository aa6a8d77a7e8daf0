//! The simulator, against closed forms and against itself.

mod divergence;
mod estimators;
mod laws;
mod mixing;
mod rare;
mod repeatable;
mod tables;
mod tracking;

use crate::compiler::Interpreter;
use crate::scenario::Scenario;
use crate::simulate::{Estimate, Results, Run, Settings};
use crate::theory::Theory;

/// The theory of a scenario, given without its `format` line.
pub fn theory(text: &str) -> Theory {
    let scenario = Scenario::parse(&format!("format = 1\n{text}"));
    scenario.and_then(|scenario| Theory::of(&scenario)).unwrap_or_else(|problem| panic!("{problem}\n{text}"))
}

pub fn plain(steps: u64, paths: u64) -> Settings {
    Settings { steps, paths, variance_reduction: false, ..Settings::default() }
}

pub fn simulate(theory: &Theory, settings: Settings) -> Results {
    let mut run = Run::new(theory, settings).unwrap();
    run.advance(settings.steps, &mut Interpreter);
    run.results()
}

#[track_caller]
fn assert_covers(estimate: Estimate, truth: f64) {
    assert!(
        (estimate.value - truth).abs() <= 4.0 * estimate.se.unwrap() + 1e-12,
        "{estimate:?} misses {truth}"
    );
}

const LAMBERT: &str = r#"
[model]
f = "x - y + u"
g = "2y - exp(-y) - x + v"
x0 = 0
y0 = 0
[[noise]]
transition = [[0.7, 0.3], [0.3, 0.7]]
values = { u = [-1, 1] }
[[noise]]
transition = [[0.7, 0.3], [0.3, 0.7]]
values = { v = [-1, 1] }
[steps]
alpha = 0.05
beta = "alpha^1.5"
"#;

const CONTROLLED: &str = r#"
[model]
f = "(1.5 + 0.5*u)*x - y + u"
g = "y + 0.3*tanh(x) - 0.5 + u*(1 + 0.2*y)"
x0 = 0
y0 = 0
[[noise]]
transition = [["1 - 0.6*sigmoid(y - x)", "0.6*sigmoid(y - x)"], ["0.5*sigmoid(y)", "1 - 0.5*sigmoid(y)"]]
values = { u = [-1, 1] }
[steps]
alpha = 0.02
beta = 0.004
"#;
