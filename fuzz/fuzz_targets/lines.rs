//! Update lines become a recursion, or are refused at a place that exists.

#![no_main]

use twoscale::model::Recursion;
use twoscale::scenario::Scenario;

const AROUND: &str = r#"
format = 1
params = { c = 0.5, P = [[[0.5, 0.5], [1, 0]], [[0, 1], [0.2, 0.8]]] }
variables = { x = 0, n = 1, V = [0, 0], Q = "zeros(2, 2)" }
steps = { alpha = 0.1, beta = "1/(k + 1)" }
model = { update = "x -= alpha*x" }
mdp = { discount = 0.5, transition = [[0.5, 0.5], [0.3, 0.7]], reward = [0, 1], features = [[1, 0], [1, 1]] }
"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let scenario = Scenario::parse(AROUND).and_then(|around| around.with(&[("model.update", text.into())]));
    let (Some(written), Err(problem)) = (
        twoscale::scenario::set(AROUND, &[("model.update", text.into())]).ok(),
        scenario.and_then(|scenario| Recursion::build(&scenario)),
    ) else {
        return;
    };
    assert!(problem.line.is_none_or(|line| line as usize <= written.lines().count() + 1));
});
