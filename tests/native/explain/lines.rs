//! Update lines as the page shows them, and as it edits them.

use super::seen;
use crate::explain::Explanation;
use crate::figure::panels;
use crate::scenario::{Scenario, Value, document, edit};
use crate::study::Study;

/// The update and the starts that are offered for these drifts, once the offer has been seen to run.
fn offered(f: &str, g: &str) -> (String, Vec<(String, f64)>) {
    let text = format!(
        "format = 1\nmodel = {{ f = {f:?}, g = {g:?}, x0 = 2, y0 = 3 }}\nsteps = {{ alpha = 0.1, beta = 0.01 }}"
    );
    let problem = Scenario::parse(&text).unwrap_err();
    assert!(problem.message.contains("update lines"), "{problem}");
    let Value::Text(mended) = &problem.fixes[0].value else { panic!("{problem}") };
    let study = Study::new(Scenario::parse(mended).unwrap(), panels::GOAL).unwrap();
    let Some(Value::Text(update)) = document(mended).unwrap().get("model.update").cloned() else { panic!() };
    (update, study.scenario.layout.variables().map(|(own, _)| (own.name.clone(), own.start[0])).collect())
}

#[test]
fn a_whole_update_in_f_or_g_is_offered_as_lines() {
    let both = || vec![("x".to_string(), 2.0), ("y".to_string(), 3.0)];
    assert_eq!(
        offered("x_{k+1} = x_k - α(x_k - y_k)", "y + x"),
        ("x_{k+1} = x_k - α(x_k - y_k)\ny_{k+1} = y_k - beta*(y + x)\n".into(), both())
    );
    assert_eq!(
        offered("x - y", "y -= beta*x"),
        ("x_{k+1} = x_k - alpha*(x - y)\ny -= beta*x\n".into(), both())
    );
    assert_eq!(offered("x -= alpha*x\ny -= beta*x", "y"), ("x -= alpha*x\ny -= beta*x\n".into(), both()));
    assert_eq!(
        offered("w ← w − α (w − y)", "y + x"),
        (
            "y_{k+1} = y_k - beta*(y + w)\nw ← w − α (w − y)\n".into(),
            vec![("w".into(), 2.0), ("y".into(), 3.0)]
        )
    );
    assert_eq!(offered("w -= alpha*(w - v); v -= beta*w", "y").1, [("w".into(), 0.0), ("v".into(), 0.0)]);
}

#[test]
fn a_drift_that_becomes_a_line_keeps_the_constant_of_a_decaying_step() {
    let text = "format = 1\nmodel = { f = 'x -= alpha*x', g = 'alpha*y + alpha_k', x0 = 2, y0 = 3 }\n\
                steps = { alpha = 0.5, alpha_power = 0.6, beta = 0.01 }";
    let problem = Scenario::parse(text).unwrap_err();
    let Value::Text(mended) = &problem.fixes[0].value else { panic!("{problem}") };
    assert!(mended.contains("beta*((0.5)*y + alpha_k)"), "{mended}");
}

#[test]
fn lines_keep_their_brackets_and_the_keywords_of_laws() {
    let update = "w ~ normal(0, variance = 4)\nx <- x - alpha*(x - (1 - w))*2 - alpha*(w <= x)\nc += 1";
    let text = format!(
        "format = 1\nvariables = {{ x = 0, c = 0, d = 1 }}\nmodel.update = {update:?}\nsteps.alpha = 0.1"
    );
    let explanation = Explanation::of(&Study::new(Scenario::parse(&text).unwrap(), panels::GOAL).unwrap());
    let lines = explanation.algorithm.unwrap().lines;
    let shown: Vec<String> =
        lines.iter().map(|line| seen(&(line.left.clone() + &line.right.concat()))).collect();
    assert_eq!(shown, ["w∼normal\u{2061}(0,variance=4)", "x←x−α(x−(1−w))⋅2−α𝟏[w≤x]", "c+=1"]);
}

#[test]
fn any_lines_are_stored_as_they_were_typed() {
    for typed in ["a = \\nu\nb = s'\n", "a = s'''\nb = \"\n", "\nx'\ny'", "a\r\nb\u{7}\n"] {
        let text = edit("", "model.update", Some(&Value::Text(typed.into()))).unwrap();
        assert_eq!(document(&text).unwrap().get("model.update"), Some(&Value::Text(typed.into())));
    }
}

#[test]
fn each_of_three_time_scales_has_its_own_tag() {
    let text = "format = 1\nvariables = { u = 0, v = 0, w = 0 }\nsteps = { a = 0.1, b = 0.01, c = 0.001 }\n\
                model.update = ['v -= b*(v - w)', 'u -= a*(u - v)', 'w -= c*(w - 1)']";
    let study = Study::new(Scenario::parse(text).unwrap(), panels::GOAL).unwrap();
    let lines = Explanation::of(&study).algorithm.unwrap().lines;
    assert_eq!(lines.iter().map(|line| line.speed).collect::<Vec<_>>(), ["middle", "fast", "slow"]);
}
