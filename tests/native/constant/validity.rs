//! The first-order prediction is given where it holds, and only there.

use super::theory;
use crate::tests::model::{assert_near, assert_withheld, scenario};
use crate::theory::Theory;

const SIGNS: &str = "[[noise]]\nprobabilities = [0.5, 0.5]\nvalues = { u = [-1, 1] }";

/// A model with `size` fast variables, and one slow variable that follows their mean.
fn model(alpha: f64, f: &str, size: usize, rest: &str) -> Theory {
    let start = vec!["0"; size].join(", ");
    theory(&scenario(
        alpha,
        alpha / 10.0,
        &format!("f = '{f}'\ng = 'y - mean(x)'\nx0 = [{start}]\ny0 = 0\n{rest}"),
    ))
}

/// Small models are held against exact moments, and large ones against the rates.
#[test]
fn slow_noise_and_multiplied_noise_need_small_steps() {
    let slow = "[[noise]]\ntransition = [[0.999, 0.001], [0.001, 0.999]]\nvalues = { u = [-1, 1] }";
    for size in [1, 20] {
        assert_withheld(&model(0.05, "x + u", size, slow).first_order(), "prediction");
        // Γ = 999, and the variance of each coordinate is αΓ/2.
        assert_near(
            &[model(1e-5, "x + u", size, slow).first_order().unwrap().covariance[0]],
            &[999.0 * 1e-5 / 2.0],
            1e-9,
        );
        assert_withheld(&model(0.15, "(1 + 4u)*x + u + 0.01tanh(x)", size, SIGNS).first_order(), "predict");
        assert!(model(0.005, "(1 + 4u)*x + u + 0.01tanh(x)", size, SIGNS).first_order().is_ok());
    }
}

#[test]
fn a_kink_a_wall_or_a_sharp_bend_must_lie_outside_the_cloud() {
    // The deviation of x is √(α/2): 0.1 at the larger step, and 0.01 at the smaller.
    let wall = format!("projection = {{ x = {{ min = -0.1 }} }}\n{SIGNS}");
    let ball = format!("projection = {{ x = {{ center = 0.9, radius = 1 }} }}\n{SIGNS}");
    let faint = format!("{SIGNS}\n[[noise]]\nnormal = {{ w = 1 }}");
    for (f, rest, cause) in [
        ("x + u", &wall[..], "projection"),
        ("x + u", &ball, "projection"),
        ("x + u + max(x - 0.1, 0)", SIGNS, "kink"),
        ("x + u + max(x - 0.1 + 0.001w, 0)", &faint, "kink"),
        ("x + 100x^3 + u", SIGNS, "far from linear"),
    ] {
        assert_withheld(&model(0.02, f, 1, rest).first_order(), cause);
        assert!(model(0.0002, f, 1, rest).first_order().is_ok(), "{f}");
    }
}

/// For the median, Γ = 1 and the slope is twice the density. The draw smooths the jump over.
#[test]
fn a_jump_in_a_draw_has_a_prediction() {
    let median = model(0.01, "sign(x - w)", 1, "[[noise]]\nnormal = { w = 1 }");
    assert_near(
        &[median.first_order().unwrap().covariance[0]],
        &[0.01 * std::f64::consts::TAU.sqrt() / 4.0],
        1e-8,
    );
}
