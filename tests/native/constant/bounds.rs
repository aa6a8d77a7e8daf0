//! Theorems 1 and 3: their constants by hand, and the bounds against exact moments.

use crate::theory::Theory;

use super::{assert_near, assert_withheld, boxed, equation_102, scenario};

/// Small enough to work through by hand. The noise has the Poisson solution 2u.
fn by_hand(alpha: f64, beta: f64) -> Theory {
    let lines = "f = '2x - y + u*(1 + y/4)'\ng = '3y + x + u*x/2'\nx0 = 1\ny0 = -1\n\
                 [[noise]]\ntransition = [[0.75, 0.25], [0.25, 0.75]]\nvalues = { u = [-1, 1] }";
    boxed(&scenario(alpha, beta, lines), [-2.0, 2.0], [-1.0, 1.0])
}

#[test]
fn theorem_1_s_constants_match_a_calculation_by_hand() {
    // h(y) = y/2, μ_f = L_f = 2, μ_g = 3.5, L_g = 3, L_vf = 1/2, L_vg = 1, M_S = 2, M_f = 6.25, M_g = M_h = 6.
    // M_ξ = |x − y/2| · 2(1 + y/4) at (−2, 1), which is 6.25.
    let found = by_hand(0.1, 0.01).guarantees();
    let (fast, slow) = (found.fast.as_ref().unwrap(), found.slow.as_ref().unwrap());
    let b2 = 12.5 + (39.0625 + 12.5 * (6.25 + 4.0)) / 2.0;
    let b3 = (12.0 * 12.5 + 6.0 * 8.0 + 36.0) / 2.0;
    assert_near(&fast.constants, &[25.0, b2, b3, 9.0], 1e-12);
    let (d2, d4, d5) = (9.0 / 12.25, 12.5 + (36.0 + 12.0 * 8.25) / 3.5, 25.0 / 3.5);
    assert_near(&slow.constants, &[9.0 / 3.5, d2, 25.0, d4, d5], 1e-12);

    let floor = 0.1 * (25.0 / 0.8 + b2) + 0.01 * b3 + 0.01 * 9.0;
    assert_near(&[fast.at(5.0).total()], &[0.8_f64.powi(5) * 2.25 + floor], 1e-12);
    let start = 0.965_f64.powi(5) * (1.0 + 9.0 / 3.5 * 0.01 * 5.0 * 2.25);
    assert_near(
        &[slow.at(5.0).total()],
        &[start + d2 * floor + 0.01 * (25.0 / 0.965 + d4) + 0.1 * d5],
        1e-12,
    );
}

#[test]
fn its_constants_count_a_kernel_that_depends_on_the_iterates() {
    let lines = "f = 'x + u'\ng = 'y'\nx0 = 0\ny0 = 0\n\
                 [[noise]]\nprobabilities = ['0.5 - x/4', '0.5 + x/4']\nvalues = { u = [-1, 1] }";
    // f̄ = 3x/2 and v = u − x/2. So μ_f = 3/2, L_f = 1, L_vf = 1/2, L_K = 1/4, M_ξ = 3/2, M_f = 2, M_h = 2/3.
    let found = boxed(&scenario(0.01, 0.001, lines), [-1.0, 1.0], [-1.0, 1.0]).guarantees();
    let b2 = 3.0 + (4.0 + 4.0 * (1.5 * 1.5 + 0.5 * 5.0 / 3.0)) / 1.5;
    let b3 = (4.0 / 3.0 * 3.5 + 5.0 / 3.0 + 1.5 + 4.0 / 9.0) / 1.5;
    assert_near(&found.fast.as_ref().unwrap().constants, &[6.0, b2, b3, 16.0 / 81.0], 1e-6);
    assert_near(&found.slow.as_ref().unwrap().constants[3..], &[3.0 + 1.0 + 2.0 * 2.25, 3.0], 1e-6);
}

#[test]
fn the_bounds_lie_above_the_moments_of_all_noise_paths() {
    let (alpha, beta) = (0.1, 0.004);
    let theory = by_hand(alpha, beta);
    let (found, decoupling) = (theory.guarantees(), theory.decoupling().unwrap());
    let mut paths = vec![(0.5, -1.0, 1.0, -1.0), (0.5, 1.0, 1.0, -1.0)];
    for k in 0..14 {
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            paths.iter().map(|&(probability, _, x, y)| probability * of(x, y)).sum::<f64>()
        };
        let k = f64::from(k);
        assert!(mean(&|x, y| (x - y / 2.0).powi(2)) <= found.fast.as_ref().unwrap().at(k).total());
        assert!(mean(&|_, y| y * y) <= found.slow.as_ref().unwrap().at(k).total());
        let split = decoupling.transform(&[mean(&|x, _| x), mean(&|_, y| y)]);
        assert!(split[0].abs() + split[1].abs() <= found.bias.as_ref().unwrap().at(k));
        let step = |probability, u: f64, x: f64, y: f64| {
            (
                probability,
                u,
                x - alpha * (2.0 * x - y + u * (1.0 + y / 4.0)),
                y - beta * (3.0 * y + x + u * x / 2.0),
            )
        };
        paths = paths
            .iter()
            .flat_map(|&(p, u, x, y)| [step(0.75 * p, u, x, y), step(0.25 * p, -u, x, y)])
            .collect();
    }
}

#[test]
fn theorem_3_s_bound_is_of_order_alpha_and_has_no_curvature_in_a_linear_model() {
    let bound = |alpha| equation_102(alpha).guarantees().bias.clone().unwrap();
    let (larger, smaller) = (bound(1e-5), bound(1e-6));
    assert_near(&[larger.memory, larger.curvature], &[smaller.memory, smaller.curvature], 1e-12);
    assert_near(&[larger.steady / smaller.steady], &[10.0], 0.01);
    assert!(larger.at(0.0) > larger.steady && larger.at(1e12) == larger.steady);

    let theory = by_hand(1e-4, 1e-6);
    let linear = theory.guarantees().bias.clone().unwrap();
    let exact = theory.exact_stationary().unwrap().moments.clone().unwrap();
    assert_eq!(linear.curvature, 0.0);
    assert!(exact.bias_x[0].abs().max(exact.bias_y[0].abs()) <= linear.scale * linear.steady);
}

#[test]
fn steps_past_a_theorem_s_range_withhold_its_bound() {
    assert_withheld(&by_hand(0.01, 0.02).guarantees().fast, "β ≤ α");
    assert_withheld(&by_hand(0.6, 0.01).guarantees().fast, "α < 1/μ = 0.5");
    assert_withheld(&by_hand(0.4, 0.3).guarantees().slow, "β < 1/μ");
    assert_withheld(&equation_102(0.01).guarantees().bias, "β/α < ω* = 0.08151");
}
