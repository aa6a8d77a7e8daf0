use crate::graph::Evaluator;
use crate::model::Recursion;
use crate::scenario::{Region, Scale, Scenario, Value};

use super::{SMALL, build, replaced, scenarios_in};

/// The drift at a fixed point for every first source's outcome, then the probabilities and the steps.
pub fn fingerprint(recursion: &Recursion) -> Vec<f64> {
    let outcomes: Vec<_> = recursion.sources.iter().map(|source| source.outcome).collect();
    let inputs = [&recursion.state[..], &recursion.draw_inputs(), &outcomes].concat();
    let transitions = recursion.sources.iter().flat_map(|source| source.transitions.iter().flatten());
    let outputs: Vec<_> =
        recursion.drift.iter().copied().chain(transitions.map(|step| step.probability)).collect();
    let evaluator = Evaluator::new(&recursion.graph, &inputs, &outputs);
    let mut numbers = Vec::new();
    for outcome in 0..recursion.sources.first().map_or(1, |source| source.next.len()) {
        let mut point: Vec<f64> =
            (0..inputs.len() - outcomes.len()).map(|at| 0.7 - 0.3 * at as f64).collect();
        point.extend(recursion.sources.iter().map(|source| (outcome % source.next.len()) as f64));
        numbers.extend(evaluator.at(&point));
    }
    let (alpha, beta) = recursion.alpha_beta(7);
    [numbers, vec![alpha, beta, recursion.spread], recursion.start.clone()].concat()
}

fn assert_same_model(text: &str, clean: &str) {
    let found = fingerprint(&build(text).unwrap_or_else(|problem| panic!("{problem}\n{text}")));
    let wanted = fingerprint(&build(clean).unwrap());
    assert_eq!(found.len(), wanted.len(), "{text}");
    assert!(found.iter().zip(&wanted).all(|(a, b)| (a - b).abs() < 1e-13), "{found:?}\n{wanted:?}\n{text}");
}

#[test]
fn every_reference_case_and_gallery_entry_builds_with_its_cases_and_tries() {
    for (name, text) in [scenarios_in("tests/cases"), scenarios_in("www/gallery")].concat() {
        let recursion = build(&text).unwrap_or_else(|problem| panic!("{name}: {problem}"));
        assert_eq!(recursion.drift.len(), recursion.start.len(), "{name}");
        let scenario = Scenario::parse(&text).unwrap();
        for attempt in scenario.lesson.iter().flat_map(|lesson| &lesson.tries) {
            let tried = scenario.with(&attempt.changes()).and_then(|tried| build(&tried.text));
            assert!(tried.is_ok(), "{name}, {}: {}", attempt.label, tried.err().unwrap());
        }
    }
}

#[test]
fn the_drift_is_what_the_formulas_say() {
    // At x = 0.7 and y = 0.4, for u = −1 and then u = 1.
    let probabilities = [0.7, 0.3, 0.3, 0.7];
    let wanted =
        [&[-0.7, 0.1][..], &probabilities, &[1.3, 0.1], &probabilities, &[0.01, 0.001, 0.0, 0.0, 0.0]]
            .concat();
    let found = fingerprint(&build(SMALL).unwrap());
    assert_eq!(found.len(), wanted.len());
    assert!(found.iter().zip(&wanted).all(|(a, b)| (a - b).abs() < 1e-15), "{found:?}");
}

#[test]
fn typed_cases_are_the_clean_model() {
    let clean = include_str!("../../cases/lambert.toml");
    scenarios_in("tests/cases/typed").iter().for_each(|(_, text)| assert_same_model(text, clean));
}

#[test]
fn other_spellings_are_the_same_model() {
    let transition = r#"[["1 - flip", "flip"], ["flip", "1 - flip"]]"#;
    for (old, new) in [
        (transition, r#""np.array([[0.7, 0.3], [0.3, 0.7]])""#),
        (transition, r"'\begin{pmatrix} 0.7 & 0.3 \\ 0.3 & 0.7 \end{pmatrix}'"),
        (transition, "\"\"\"\n0.7\t0.3\n0.3\t0.7\n\"\"\""),
        (transition, r#"["0.7 0.3", "3/10 7/10"]"#),
        ("[-1, 1]", r#""[-1; 1]""#),
        ("[-1, 1]", r#"["−1", "flip/flip"]"#),
        ("[[noise]]", "[noise]"),
        ("x0 = 0", "x0 = [0.0]"),
        ("x0 = 0", r#"x0 = "flip - 0.3""#),
        ("alpha = 0.01", r#"alpha = "flip/30""#),
        (r#""2y - x""#, r#""\frac{4y}{2} - x + 0\tanh(x)""#),
        (r#""2y - x""#, r#"["2y1 - x_1"]"#),
    ] {
        assert_same_model(&replaced(old, new), SMALL);
    }
    let with_matrix = replaced("[params]", "[params]\nM = \"[2 -1]\"").replace("2y - x", "M1*y + M2*x");
    assert_same_model(&with_matrix, SMALL);
}

#[test]
fn numbers_may_be_tied_in_any_order() {
    let text = replaced("[params]", "[params]\nc = \"ab\"\na = \"2b\"\nb = \"100alpha\"");
    let scenario = Scenario::parse(&text).unwrap().with(&[("α", 0.04.into())]).unwrap();
    assert_eq!(scenario.numbers()[..3], [("c", 32.0), ("a", 8.0), ("b", 4.0)]);
    assert!((scenario.schedule.at(0)[1] - 0.008).abs() < 1e-17);
    let sliders: Vec<&str> = scenario.sliders.iter().map(|slider| slider.name.as_str()).collect();
    assert_eq!(sliders, ["alpha", "flip"]);
}

#[test]
fn unset_keys_take_their_defaults() {
    let scenario = Scenario::parse(SMALL).unwrap();
    assert_eq!((scenario.run.steps_or_default(), scenario.run.paths_or_default()), (10_000, 1_000));
    assert!(scenario.run.variance_reduction && scenario.schedule.is_constant());
    let kinds: Vec<String> = scenario.panels.iter().map(|panel| panel.kind.clone()).collect();
    assert_eq!(kinds, ["paths", "mse"]);
    let flip = &scenario.sliders[1];
    assert_eq!((scenario.sliders[0].scale, flip.min, flip.max), (Scale::Log, 0.01, 0.99));
}

#[test]
fn decaying_steps_count_from_the_offset() {
    let changes = [("alpha", 2.0), ("beta", 3.0), ("alpha_power", 0.5), ("beta_power", 1.0), ("offset", 4.0)];
    let scenario = Scenario::parse(SMALL).unwrap().with(&changes.map(|(name, value)| (name, value.into())));
    let schedule = scenario.unwrap().schedule;
    assert_eq!([schedule.at(0), schedule.at(12)], [[1.0, 0.75], [0.5, 0.1875]]);
}

#[test]
fn sweeps_cases_and_projections_are_read() {
    let text = SMALL.replace("y0 = 0", "y0 = 0\nprojection = { x = { max = 1 }, y = { radius = 2 } }")
        + "[sweep]\nalpha = { from = 0.001, to = 0.1, points = 3, scale = \"log\" }\nbeta = [0.1, 0.2]\n\
           [[compare]]\nset = { flip = 0.5, model.g = \"y\" }\n\
           [[compare]]\nlabel = \"far\"\nset = { x0 = 9, steps = 1e10 }\n";
    let scenario = Scenario::parse(&text).unwrap();
    assert_eq!(scenario.sweep[0].values, [0.001, 0.01, 0.1]);
    assert_eq!(scenario.panels[0].kind, "map");
    let half_line = Region::Box { min: vec![f64::NEG_INFINITY], max: vec![1.0] };
    let regions: Vec<_> = scenario.layout.projections().collect();
    assert_eq!(regions, [(&half_line, 0..1), (&Region::Ball { center: vec![0.0], radius: 2.0 }, 1..2)]);
    let cases = scenario.cases().unwrap();
    assert_eq!([&cases[0].0, &cases[1].0], ["flip = 0.5, model.g = y", "far"]);
    assert_eq!(cases[0].1.numbers()[0], ("flip", 0.5));
    assert_eq!((cases[1].1.layout.start()[0], cases[1].1.run.steps), (9.0, Some(10_000_000_000)));
}

#[test]
fn what_users_bring_is_within_the_limits() {
    let list = |count: usize, entry: &dyn Fn(usize) -> Value| Value::List((0..count).map(entry).collect());
    let matrices =
        list(40, &|state| list(64, &|row| list(64, &|at| (0.125 + (state + row * at) as f64).into())));
    let changes = [
        ("f", "A*x - y + u".into()),
        ("x0", list(64, &|_| 0.0.into())),
        ("y0", list(64, &|_| 1.0.into())),
        ("noise.1.values.u", list(2, &|_| list(64, &|at| (at as f64).into()))),
        ("noise.2.probabilities", list(40, &|_| 0.025.into())),
        ("noise.2.values.A", matrices),
        ("noise.3.probabilities", list(2_000, &|_| 0.0005.into())),
        ("paths", 1e6.into()),
        ("steps", 1e10.into()),
        ("beta", 0.0.into()),
    ];
    let text = crate::scenario::set(SMALL, &changes).unwrap();
    assert!(text.len() > 1_000_000, "{}", text.len());
    assert_eq!(build(&text).unwrap().drift.len(), 128);
}
