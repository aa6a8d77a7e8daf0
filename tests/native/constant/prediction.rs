//! The first-order prediction against closed forms, reference values and exact moments.

use super::{assert_near, assert_withheld, case, scenario, theory};

const FLIPS: &str = "[[noise]]\ntransition = [[0.8, 0.2], [0.2, 0.8]]\nvalues = { u = [-1, 1] }";

#[test]
fn it_matches_the_reference_cases() {
    for name in ["lambert", "controlled-kernel", "gaussian", "lower-bound-bias", "rectangular-constant"] {
        let path = format!("{}/tests/cases/{name}.json", env!("CARGO_MANIFEST_DIR"));
        let reference: serde_json::Value =
            serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
        let expected = &reference["theory"]["first_order"];
        let list = |key: &str| serde_json::from_value::<Vec<f64>>(expected[key].clone()).unwrap();
        let theory = theory(&case(name));
        let found = &theory.first_order().unwrap().moments;
        assert_near(&found.bias_x, &list("bias_x"), 1e-6);
        assert_near(&found.bias_y, &list("bias_y"), 1e-6);
        let squares = ["mse_x", "mse_y"].map(|key| expected[key].as_f64().unwrap());
        assert_near(&[found.mse_x.unwrap(), found.mse_y], &squares, 1e-8);
    }
}

#[test]
fn theorem_4_has_only_curvature_and_a_bias_of_an_eighth_of_alpha() {
    let theory = theory(&case("lower-bound-bias"));
    let found = theory.first_order().unwrap();
    assert_eq!(found.memory, [0.0, 0.0]);
    assert_near(&found.curvature, &[0.02 / 8.0; 2], 1e-12);
    assert_near(&[found.mse_y()], &[0.002 / 8.8 + 0.0025 * 0.0025], 1e-12);
}

#[test]
fn a_linear_model_has_only_memory() {
    // The noise has the correlations 0.6ᵏ, which add up to 1.5 from k = 1 on.
    let lines = format!("f = '(1 + 0.5u)*x + u'\nx0 = 0\n{FLIPS}");
    let theory = theory(&scenario(0.01, 0.01, &lines));
    let found = theory.first_order().unwrap();
    assert_eq!(found.curvature, [0.0]);
    assert_near(&found.memory, &[0.01 * 0.5 * 1.5], 1e-12);
}

#[test]
fn its_error_against_the_exact_bias_is_of_second_order() {
    let error = |alpha: f64| {
        let steps = [("alpha", alpha.into()), ("beta", (alpha / 10.0).into())];
        let theory = theory(&case("rectangular-constant").with(&steps).unwrap());
        let exact = theory.exact_stationary().unwrap().moments.as_ref().unwrap().bias_y[0];
        theory.first_order().unwrap().moments.bias_y[0] - exact
    };
    assert_near(&[error(0.002) / error(0.001)], &[4.0], 0.01);
}

#[test]
fn two_controlled_sources_agree_with_their_product_chain() {
    let drift = "f = '(1.5 + 0.5u)*x - y + u*v + v'\ng = 'y + 0.3*tanh(x) - 0.5 + u'\nx0 = 0\ny0 = 0";
    let (a, b) = ("0.6*sigmoid(y - x)", "0.5*sigmoid(2x)");
    let first = [[format!("1 - {a}"), a.into()], ["0.3".into(), "0.7".into()]];
    let second = [["0.8".into(), "0.2".into()], [b.into(), format!("1 - {b}")]];
    let joint: Vec<Vec<String>> = (0..4)
        .map(|from| {
            (0..4).map(|to| format!("({})*({})", first[from / 2][to / 2], second[from % 2][to % 2])).collect()
        })
        .collect();
    let apart = format!(
        "{drift}\n[[noise]]\ntransition = {first:?}\nvalues = {{ u = [-1, 1] }}\n\
         [[noise]]\ntransition = {second:?}\nvalues = {{ v = [-1, 1] }}"
    );
    let together = format!(
        "{drift}\n[[noise]]\ntransition = {joint:?}\nvalues = {{ u = [-1, -1, 1, 1], v = [-1, 1, -1, 1] }}"
    );
    let [apart, together] =
        [apart, together].map(|lines| theory(&scenario(0.02, 0.004, &lines)).first_order().unwrap().clone());
    assert_near(&apart.memory, &together.memory, 1e-10);
    assert_near(&apart.curvature, &together.curvature, 1e-10);
}

#[test]
fn there_is_none_at_a_kink_of_any_order() {
    assert_withheld(&theory(&case("lower-bound-mse")).first_order(), "kink");
    let predicted = |f: &str| {
        let theory = theory(&scenario(0.01, 0.01, &format!("f = '{f}'\nx0 = 0.1\n{FLIPS}")));
        theory.first_order().map(|found| found.moments.bias_x.clone())
    };
    assert_withheld(&predicted("x + x*abs(x) + u"), "not twice differentiable");
    assert_withheld(&predicted("x + u*abs(x) + u"), "not twice differentiable");
    // A kink elsewhere does no harm.
    assert_near(&predicted("max(x + x^2, 5x - 3) + u").unwrap(), &[-0.01 * 4.0 / 2.0], 1e-8);
}

#[test]
fn a_kink_that_a_slider_has_switched_off_changes_nothing() {
    let plain = case("lambert");
    let kinked = plain.with(&[("model.g", "2y - exp(-y) - x + v - (flip - 0.3)*abs(x - y)".into())]).unwrap();
    for step in 1..=20 {
        let steps = [("alpha", 0.05.into()), ("beta", (3e-4 * f64::from(step)).into())];
        let [plain, kinked] = [&plain, &kinked].map(|one| theory(&one.with(&steps).unwrap()));
        assert_near(
            &kinked.first_order().unwrap().moments.bias_y,
            &plain.first_order().unwrap().moments.bias_y,
            1e-9,
        );
    }
}

#[test]
fn there_is_none_without_a_steady_state() {
    let lines = |f: &str| format!("f = '{f}'\nx0 = 0\n{FLIPS}");
    assert_withheld(&theory(&scenario(0.01, 0.01, &lines("u - x"))).first_order(), "does not pull");
    assert_withheld(&theory(&scenario(2.5, 0.01, &lines("u + x"))).first_order(), "overshoot");
    assert_withheld(&theory(&scenario(0.0, 0.01, &lines("u + x"))).first_order(), "is 0");
    assert_withheld(&theory(&case("xi-effect")).first_order(), "constant steps");
}
