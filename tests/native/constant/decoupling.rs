//! Theorem 3's coordinates and thresholds.

use crate::linalg::{self, Matrix, operator_norm};
use crate::theory::Theory;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{assert_near, assert_withheld, case, equation_102, scenario, theory};

/// A stable linear model with three fast and two slow variables.
fn random_model(seed: u64, alpha: f64, beta: f64) -> Theory {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut block = |rows, columns, diagonal: f64| {
        let entries = Matrix::from_fn(rows, columns, |i, j| {
            random.random_range(-0.6..0.6) + if i == j { diagonal } else { 0.0 }
        });
        format!("{:?}", linalg::rows(&entries))
    };
    let (a, b, c, d) = (block(3, 3, 2.0), block(3, 2, 0.0), block(2, 3, 0.0), block(2, 2, 2.0));
    let noise =
        format!("[[noise]]\nprobabilities = [1]\nvalues = {{ A = [{a}], B = [{b}], C = [{c}], D = [{d}] }}");
    theory(&scenario(
        alpha,
        beta,
        &format!("f = 'A*x + B*y'\ng = 'C*x + D*y'\nx0 = [0, 0, 0]\ny0 = [0, 0]\n{noise}"),
    ))
}

#[test]
fn equation_102_has_the_quadratic_s_root_and_its_thresholds() {
    let theory = equation_102(0.01);
    let linear: f64 = 1.0 - 0.1 * 2.567_143_290_409_784;
    let riccati = (linear - (linear * linear + 0.4).sqrt()) / 0.2;
    let found = theory.decoupling().unwrap();
    assert_near(&[found.riccati[0], found.sylvester[0]], &[riccati, 0.102464524517], 1e-11);

    let limits = theory.thresholds().unwrap();
    assert_near(&limits.ratios, &[0.100978, 0.163018, 0.081509, 0.188869], 1e-5);
    let found = [limits.riccati_radius, limits.alpha, limits.beta, limits.omega];
    assert_near(&found, &[0.783572, 0.359251, 0.141801, 0.081509], 1e-5);
}

#[test]
fn the_coordinates_make_the_step_block_diagonal() {
    for seed in 0..30 {
        let theory = random_model(seed, 0.1, 0.02);
        let found = theory.decoupling().unwrap();
        let split = &found.forward * theory.jacobian().unwrap().scaled_rows(0.1, 0.02) * &found.backward;
        let expected = Matrix::from_fn(5, 5, |i, j| match (i < 3, j < 3) {
            (true, true) => 0.1 * found.fast[(i, j)],
            (false, false) => 0.02 * found.slow[(i - 3, j - 3)],
            _ => 0.0,
        });
        let start = Matrix::from_vec(5, 1, vec![1.0, -2.0, 0.5, 3.0, 1.0]);
        let step = linalg::identity(5) - theory.jacobian().unwrap().scaled_rows(0.1, 0.02);
        let end = (0..11).fold(start.clone(), |error, _| &step * error);
        assert_near(&found.after(11, start.as_slice()), &found.transform(end.as_slice()), 1e-9);
        assert!((split - expected).amax() < 1e-14, "seed {seed}");
        assert!((&found.forward * &found.backward - linalg::identity(5)).amax() < 1e-14);
    }
}

#[test]
fn just_inside_the_thresholds_the_lemmas_hold() {
    for seed in 0..30 {
        let limits = random_model(seed, 0.1, 0.01).thresholds().unwrap().clone();
        let alpha = 0.999 * limits.alpha;
        let beta = 0.999 * limits.beta.min(limits.omega * alpha);
        let theory = random_model(seed, alpha, beta);
        let found = theory.decoupling().unwrap();
        assert!(
            operator_norm(&(&found.riccati - &theory.reduction().unwrap().slope)) <= limits.riccati_radius
        );
        assert!(operator_norm(&found.sylvester) <= beta / alpha * limits.sylvester_radius);
        for (block, norm, step) in [(&found.fast, &limits.fast, alpha), (&found.slow, &limits.slow, beta)] {
            let update = linalg::identity(block.nrows()) - block * step;
            let lost = &norm.lyapunov * (-2.0 * norm.rate * step).exp()
                - update.transpose() * &norm.lyapunov * update;
            assert!(linalg::symmetric_eigenvalues(&lost).unwrap()[0] >= 0.0, "seed {seed}");
        }
    }
}

#[test]
fn the_branch_is_followed_far_and_ends_where_the_modes_meet() {
    // At β = α the quadratic's other root, 0.487, is about as near to U₀ = −1.
    let equal = theory(&case("lambert").with(&[("beta", 0.01.into())]).unwrap());
    let linear: f64 = 1.0 - 2.567_143_290_409_784;
    assert_near(
        &[equal.decoupling().unwrap().riccati[0]],
        &[(linear - (linear * linear + 4.0).sqrt()) / 2.0],
        1e-11,
    );
    // The modes of this model turn complex at β/α = 1/4.
    let spiral = |beta| theory(&scenario(0.1, beta, "f = 'x - y'\ng = 'x'\nx0 = 0\ny0 = 1"));
    assert_near(&[spiral(0.024).decoupling().unwrap().riccati[0]], &[-5.0 / 3.0], 1e-11);
    assert_withheld(&spiral(0.026).decoupling(), "cannot be decoupled");
}
