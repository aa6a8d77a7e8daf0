use crate::scenario::{Value, document, edit};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{SMALL, build, refusal, replaced, scenarios_in};

const TRANSITION: &str = r#"[["1 - flip", "flip"], ["flip", "1 - flip"]]"#;

fn assert_says(text: &str, words: &[&str]) {
    let message = refusal(text).to_string();
    assert!(message.len() < 600 && words.iter().all(|word| message.contains(word)), "{words:?}: {message}");
}

#[test]
fn each_refused_case_names_its_cause() {
    let causes: [(&str, &[&str]); 12] = [
        ("ambiguous-quotient", &["model, g", "ambiguous"]),
        ("columns-sum-to-one", &["noise 1, transition", "columns"]),
        ("decimal-comma", &["comma", "2.5"]),
        ("deep-nesting", &["nest"]),
        ("misspelt-key", &["pahts", "“paths”"]),
        ("negative-step", &["steps, alpha", "negative"]),
        ("newer-format", &["format 99"]),
        ("open-bracket", &["("]),
        ("row-sum", &["Row 2", "0.9"]),
        ("too-many-paths", &["run, paths", "limit"]),
        ("unknown-name", &["vv"]),
        ("wrong-size", &["2 components", "x0"]),
    ];
    let cases = scenarios_in("tests/cases/refused");
    assert_eq!(cases.len(), causes.len());
    for ((name, text), (wanted, words)) in cases.iter().zip(causes) {
        assert_eq!(name, wanted);
        assert_says(text, words);
    }
}

#[test]
fn slips_get_their_place_and_cause() {
    let slips: [(&str, &str, &[&str]); 24] = [
        ("format = 1", "```toml\nformat = 1", &["line 1", "Markdown"]),
        ("1\n\n", "1\r\r", &["line ends"]),
        ("x0 = 0", "x0 =\u{a0}0", &["line 9", "special space"]),
        ("x0 = 0", "x0 = −1", &["line 9", "hyphen"]),
        ("format = 1", "", &["format", "missing"]),
        ("alpha = 0.01", "alpha = 0,01", &["line 17", "decimal point"]),
        ("alpha = 0.01", "α = 0.01", &["line 17", "Greek"]),
        ("alpha = 0.01", "alpha = nan", &["steps, alpha", "finite"]),
        ("alpha = 0.01", "alpha = \"10beta\"", &["in terms of itself"]),
        ("alpha = 0.01", "alpha = \"1/(flip - 0.3)\"", &["∞"]),
        ("alpha = 0.01", "alpha = 1\nalpha_power = 1\noffset = 0", &["steps, offset"]),
        ("\"2y - x\"", "“2y - x”", &["line 8", "curly"]),
        ("\"2y - x\"", "2y - x", &["line 8", "quotes"]),
        ("\"2y - x\"", r#""\sqrt{y}""#, &["single quotes"]),
        ("y0 = 0", "", &["model, y0", "missing"]),
        ("flip = {", "alpha = {", &["params, alpha", "[steps]"]),
        ("u = [-1, 1]", "u = [-1, 0, 1]", &["noise 1, values, u", "2 states"]),
        ("u = [-1, 1]", "flip = [-1, 1]", &["already names"]),
        (TRANSITION, "[[1], [0.5, 0.5]]", &["Entry 2 is a list of 2"]),
        (TRANSITION, "[[1.5, -0.5], [0, 1]]", &["Row 1", "−0.5"]),
        (TRANSITION, r#"[["x - 1", "2 - x"], [0, 1]]"#, &["At the start", "−1"]),
        (TRANSITION, r#"[["u", "1 - u"], [0, 1]]"#, &["entry (1, 1)", "u is noise"]),
        ("[steps]", "[run]\nsteps = 2.5\n[steps]", &["run, steps", "whole"]),
        ("[steps]", "[[compare]]\nset = { flop = 1 }\n[steps]", &["compare 1, set", "“flip”"]),
    ];
    slips.iter().for_each(|(old, new, words)| assert_says(&replaced(old, new), words));
}

#[test]
fn a_fault_in_a_formula_points_into_the_file() {
    let problem = refusal(&replaced("2y - x", "2y - rate*x"));
    assert_eq!(problem.path, "model.g");
    assert_eq!((problem.span.clone(), problem.line, problem.column), (Some(5..9), Some(8), Some(11)));
}

#[test]
fn each_offered_fix_mends_the_scenario() {
    let thirds = "probabilities = [0.333, 0.333, 0.333]\n[[noise]]\ntransition";
    for (old, new, label, path, wanted) in [
        ("2y - x", "2y - rate*x", "Make rate a slider", "params.rate.value", Value::Number(1.0)),
        ("2y - x", "1/2y - x", "Write 1/(2y)", "model.g", "1/(2y) - x".into()),
        (TRANSITION, r#"[[0.7, "2/5"], [0.3, 0.6]]"#, "Transpose", "noise.1.transition.2.1", "2/5".into()),
        (TRANSITION, r#""1 3; 0 1""#, "Normalise", "noise.1.transition.1.2", 0.75.into()),
        ("transition", thirds, "Normalise", "noise.1.probabilities.1", (1.0 / 3.0).into()),
    ] {
        let text = replaced(old, new);
        let problem = refusal(&text);
        let fix =
            problem.fixes.iter().find(|fix| fix.label == label).unwrap_or_else(|| panic!("{problem:?}"));
        let mended = edit(&text, &fix.path, Some(&fix.value)).unwrap();
        assert!(build(&mended).is_ok(), "{mended}");
        assert_eq!(document(&mended).unwrap().get(path), Some(&wanted));
    }
}

#[test]
fn past_a_limit_the_refusal_says_so() {
    let random = |size: &str| {
        format!(
            "format = 1\nsteps = {{ alpha = 1, beta = 1 }}\n[mdp]\nalgorithm = 'td'\ndiscount = 0.5\nrandom = {size}"
        )
    };
    for text in [
        format!("{SMALL}#{}", "x".repeat(2_000_000)),
        replaced("x0 = 0", &format!("x0 = [{}]", "0,".repeat(129))),
        format!("{SMALL}[run]\nsteps = 1e13"),
        format!("{SMALL}[sweep]\nalpha = {{ from = 0, to = 1, points = 1e9 }}"),
        format!("{SMALL}[sweep]\nalpha = {{ from = 0, to = 1, points = 99 }}\nflip = [{}]", "0,".repeat(99)),
        format!("{SMALL}{}", "[[panel]]\nkind = 'mse'\n".repeat(17)),
        format!("{SMALL}[[noise]]\nnormal = {{ w = 1000000 }}"),
        random("{ states = 1e9, features = 2 }"),
        random("{ states = 2000, actions = 200, branching = 2000, features = 2 }"),
    ] {
        assert_says(&text, &["limit"]);
    }
    assert_says(&replaced("x0 = 0", &format!("x0 = {}", "[".repeat(100_000))), &["TOML"]);
}

fn paths(value: &Value, path: &str, all: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Table(entries) => entries.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::List(items) => (1..).map(|at: usize| at.to_string()).zip(items.iter().take(2)).collect(),
        _ => Vec::new(),
    };
    for (part, child) in children.into_iter().filter(|(part, _)| !part.contains('.')) {
        all.push(format!("{path}{part}"));
        paths(child, &format!("{path}{part}."), all);
    }
}

#[test]
fn any_value_in_any_place_is_built_or_refused_with_a_message() {
    let odd = [
        "0",
        "-1",
        "1e308",
        "nan",
        "true",
        "''",
        "[]",
        "[[]]",
        "{}",
        "[0]",
        "[[1]]",
        "[1, 1]",
        "[[[[1]]]]",
        "x",
        "y",
        "'[]'",
        "1/0",
        "[{}]",
        "{ value = [] }",
        "1979-05-27",
        "'[1 0; 0 1]'",
        "'1;'",
    ];
    let texts = [scenarios_in("tests/cases"), scenarios_in("www/gallery")].concat();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut pick = |count: usize| random.next_u64() as usize % count;
    let (mut built, mut refused) = (0, 0);
    for _ in 0..3_000 {
        let text = &texts[pick(texts.len())].1;
        let mut all = Vec::new();
        paths(&document(text).unwrap(), "", &mut all);
        let value = odd.get(pick(odd.len() + 1)).map(|written| Value::from_written(written));
        match build(&edit(text, &all[pick(all.len())], value.as_ref()).unwrap()) {
            Ok(_) => built += 1,
            Err(problem) => {
                assert!(!problem.place.is_empty() && problem.message.ends_with(['.', '?']), "{problem:?}");
                refused += 1;
            }
        }
    }
    assert!(built > 100 && refused > 1_000, "{built} built, {refused} refused");
}
