//! The averaged drift and the equilibrium.

mod equilibrium;
mod evaluation;
mod laws;
mod mean;

use crate::model::Model;
use crate::scenario::Scenario;

/// The scenario with these lines under `[model]`, which may go on to further tables.
pub fn scenario(alpha: f64, beta: f64, lines: &str) -> Scenario {
    let text = format!("format = 1\n[steps]\nalpha = {alpha:e}\nbeta = {beta:e}\n[model]\n{lines}");
    Scenario::parse(&text).unwrap_or_else(|problem| panic!("{problem}"))
}

/// The model with these drifts and this start, followed by `rest`.
fn model(f: &str, g: &str, [x0, y0]: [f64; 2], rest: &str) -> Model {
    let lines = format!("f = '{f}'\ng = '{g}'\nx0 = {x0:e}\ny0 = {y0:e}\n{rest}");
    Model::new(&scenario(0.01, 0.001, &lines)).unwrap_or_else(|problem| panic!("{problem}"))
}

/// One of the reference cases.
pub fn case(name: &str) -> Scenario {
    let path = format!("{}/tests/cases/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    Scenario::parse(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// Asserts that two lists agree to the relative `tolerance`, entry by entry.
#[track_caller]
pub fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let near = |(found, expected): (&f64, &f64)| (found - expected).abs() <= tolerance * expected.abs();
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(near),
        "{found:?} is not {expected:?}"
    );
}

/// Asserts that a result is withheld, for a reason that has these words.
#[track_caller]
pub fn assert_withheld<T>(finding: &crate::report::Finding<T>, words: &str) {
    match finding {
        Ok(_) => panic!("expected no result, because of: {words}"),
        Err(reason) => assert!(reason.sentence.contains(words), "{reason} does not say: {words}"),
    }
}
