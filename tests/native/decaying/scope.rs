//! Where results apply: rough drifts, sample sizes, constant entries, and units.

use serde_json::Value;

use super::{changed, exact, report, theory};
use crate::tests::model::{assert_near, assert_withheld};

#[test]
fn a_rough_coupling_loses_the_rate_until_the_fast_step_decays_fast_enough() {
    let with = |f: &str, g: &str, xi: f64| {
        theory(&format!(
            "model = {{ f = '{f} + w1', g = '{g} + w2', x0 = 0, y0 = 0 }}\nnoise = [{{ normal = {{ w = 2 }} }}]\n\
             steps = {{ alpha = 1, alpha_power = {xi}, beta = 1, beta_power = 1 }}"
        ))
    };
    // 1.2ξ passes 1 at ξ = 0.833.
    for (f, g) in [("x", "y + |x|^1.2"), ("x + 0.01|x|^1.2", "y + x")] {
        let rough = with(f, g, 0.8);
        assert_withheld(&rough.limit().slow, "1.2ξ > ν");
        assert!(rough.limit().fast.is_ok() && rough.best_beta().is_err());
        assert!(with(f, g, 0.85).limit().slow.is_ok());
    }
    // Roughness in y alone, or in an x that y does not feel, costs nothing.
    for (f, g) in [("x", "y + sign(y)*|y|^1.2"), ("x + 0.01|x|^1.2", "y"), ("x", "y + x*|x|")] {
        assert_near(with(f, g, 0.6).limit().slow.as_ref().unwrap().as_slice(), &[1.0], 1e-9);
    }
}

#[test]
fn at_the_sample_size_the_exact_error_is_the_wanted_one() {
    let slow_start = "model = { f = 'x - y + 0.01u', g = '2y - x', x0 = 0, y0 = 10 }\n\
                      noise = [{ probabilities = [0.5, 0.5], values = { u = [-1, 1] } }]\n\
                      steps = { alpha = 0.5, alpha_power = 0.75, beta = 0.6, beta_power = 1 }";
    for theory in [
        theory(slow_start),
        changed("averaging", &[("theory.wanted_error", 0.01)]),
        changed("xi-effect", &[]),
    ] {
        let steps = theory.sample_size().unwrap() as u64;
        assert_near(&[exact(&theory, &[steps])[0].mse_y], &[theory.wanted_error], 0.01);
    }
    assert_withheld(&theory(&slow_start.replace("2y", "2y + y^3")).sample_size(), "needs the error itself");
}

/// The numbers of a report, with their paths.
fn numbers(value: &Value, path: String, found: &mut Vec<(String, Option<f64>)>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, item)| numbers(item, format!("{path}/{at}"), found))
        }
        Value::Object(parts) => {
            parts.iter().for_each(|(key, part)| numbers(part, format!("{path}/{key}"), found))
        }
        Value::String(_) => {}
        other => found.push((path, other.as_f64())),
    }
}

const CHAIN: &str = "noise = [{ transition = [[0.7, 0.3], [0.3, 0.7]], values = { u = [-1, 1] } }]";
const STEPS: [&str; 2] = [
    "steps = { alpha = 0.05, beta = 0.01 }",
    "steps = { alpha = 1, alpha_power = 0.7, beta = 2, beta_power = 1, offset = 9 }",
];

#[test]
fn the_unit_of_y_only_scales_the_results() {
    for (steps, bend) in STEPS.iter().flat_map(|steps| [(steps, "0"), (steps, "0.1x^3")]) {
        let in_unit = |unit: f64| {
            let model = format!(
                "model = {{ f = 'x + {bend} - y/{unit:e} + u', g = '2y - {unit:e}(1 + x + 0.2u*x)', x0 = 0, y0 = 0 }}"
            );
            report(&theory(&format!("{model}\n{CHAIN}\n{steps}")), 50)
        };
        let plain = in_unit(1.0);
        for unit in [1e-9, 1e-5, 1e6, 1e9] {
            let scaled = in_unit(unit);
            let powers = [
                ("/equilibrium/y/0", 1),
                ("/delta/0/0", 0),
                ("/exact/mse_x", 0),
                ("/exact/mse_y", 2),
                ("/exact_stationary/mse_x", 0),
                ("/exact_stationary/mse_y", 2),
                ("/exact_stationary/bias_y/0", 1),
                ("/mean_square/spectral_radius", 0),
                ("/first_order/mse_x", 0),
                ("/first_order/mse_y", 2),
                ("/first_order/bias_y/0", 1),
                ("/decoupling/riccati/0/0", -1),
                ("/asymptotic/sigma_y/0/0", 2),
                ("/asymptotic/best_beta", 0),
            ];
            for (path, power) in powers {
                let [found, wanted] =
                    [&scaled, &plain].map(|report| report.pointer(path).and_then(Value::as_f64));
                assert_eq!(found.is_some(), wanted.is_some(), "{path} in {unit}: {}", scaled["reasons"]);
                assert_near(
                    found.as_slice(),
                    wanted.map(|wanted| wanted * unit.powi(power)).as_slice(),
                    1e-7,
                );
            }
            assert_eq!(scaled["stability"]["two_scale"], plain["stability"]["two_scale"]);
        }
    }
}

#[test]
fn an_entry_that_no_step_changes_is_a_constant() {
    for steps in STEPS {
        let of =
            |model: &str| report(&theory(&format!("model = {{ {model}, x0 = 0 }}\n{CHAIN}\n{steps}")), 50);
        let plain = of("f = 'x - y + u*x/2', g = '9y - x - 3', y0 = 0");
        let padded = of("f = 'x - y1 + u*x/2', g = ['9y1 - x - y2', '0'], y0 = [0, 3]");
        assert_eq!(
            (&padded["equilibrium"]["y"][1], &padded["delta"][1][1]),
            (&Value::from(3.0), &Value::from(0.0))
        );
        let mut wanted = Vec::new();
        for key in ["equilibrium", "delta", "exact", "exact_stationary", "first_order", "asymptotic"] {
            numbers(&plain[key], format!("/{key}"), &mut wanted);
        }
        for (path, number) in wanted {
            let found = padded.pointer(&path).and_then(Value::as_f64);
            assert!(
                found.zip(number).map_or(found == number, |(a, b)| (a - b).abs() <= 1e-9 * b.abs() + 1e-15),
                "{path}: {found:?}, not {number:?}"
            );
        }
    }
}
