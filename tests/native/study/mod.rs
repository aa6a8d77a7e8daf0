//! Studies: what they start, how they are scheduled, and their sweeps.

mod cost;
mod names;
mod policy;
mod scheduling;
mod slopes;
mod slow_and_rare;
mod steady;
mod variables;

use crate::scenario::Scenario;
use crate::study::{Goal, Study, Sweep};
use serde_json::Value;

/// A linear model with the noise u = ±1, to which tests add `[steps]` and more.
const LINEAR: &str = r#"
format = 1
model = { f = "x - y + u", g = "2y - x - 1", x0 = 0, y0 = 0 }
noise = [{ probabilities = [0.5, 0.5], values = { u = [-1, 1] } }]
"#;

fn study(text: &str, goal: Goal) -> Study {
    Study::new(Scenario::parse(text).unwrap(), goal).unwrap()
}

fn finished(text: &str, goal: Goal) -> Study {
    let mut study = study(text, goal);
    study.finish();
    assert!(study.is_done());
    study
}

fn sweep(study: &Study) -> &Sweep {
    study.cases[0].sweep.as_ref().unwrap()
}

fn report(study: &Study) -> Value {
    serde_json::to_value(study.report()).unwrap()
}

fn has_notice(study: &Study, kind: &str) -> bool {
    study.notices().iter().any(|notice| notice.kind == kind)
}
