//! Every `theory` expectation of the reference cases.

use crate::linalg::largest;
use crate::scenario::Scenario;
use crate::theory::Theory;
use serde_json::Value;

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        _ => vec![value.as_f64().unwrap_or(f64::NAN)],
    }
}

fn shape(value: &Value) -> Value {
    value.as_array().map_or(Value::Null, |items| items.iter().map(shape).collect())
}

/// Adds to `faults` each place where `got` departs from `want`, and each null without a reason.
fn compare(want: &Value, got: &Value, path: &str, reasons: &Value, faults: &mut Vec<String>) {
    let agrees = match want {
        Value::Object(parts) => {
            for (key, part) in parts {
                compare(part, &got[key], format!("{path}.{key}").trim_start_matches('.'), reasons, faults);
            }
            true
        }
        Value::Null => got.is_null() && reasons[path].is_string(),
        Value::Bool(_) => got == want,
        _ => {
            let tolerance = 1e-6 * largest(&numbers(want)) + 1e-9;
            let is_close = |(want, got): (f64, f64)| (want - got).abs() <= tolerance;
            shape(got) == shape(want) && numbers(want).into_iter().zip(numbers(got)).all(is_close)
        }
    };
    if !agrees {
        faults.push(format!("{path}: got {got}, want {want}"));
    }
}

#[test]
fn reports_match_the_reference_cases() {
    let (mut checked, mut faults) = (0, Vec::new());
    for folder in ["cases", "cases/typed"] {
        for file in std::fs::read_dir(format!("{}/tests/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let path = file.unwrap().path();
            if path.extension().is_none_or(|extension| extension != "json") {
                continue;
            }
            let expected: Value = serde_json::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
            let Some(want) = expected.get("theory") else { continue };
            let scenario =
                Scenario::parse(&std::fs::read_to_string(path.with_extension("toml")).unwrap()).unwrap();
            let got = super::report(&Theory::of(&scenario).unwrap(), scenario.run.steps_or_default());
            let mut found = Vec::new();
            compare(want, &got, "", &got["reasons"], &mut found);
            faults.extend(found.iter().map(|fault| format!("{}: {fault}", path.display())));
            checked += 1;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(checked >= 20, "only {checked} cases were found");
}
