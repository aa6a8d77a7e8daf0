//! Assumptions A.1 to A.4 and B.1, on models that meet them and on models that break one.

use crate::theory::Theory;
use crate::theory::constant::Origin;

use super::{assert_near, assert_withheld, boxed, case, equation_102, scenario, theory};

/// One letter for each assumption: it holds, is sampled, fails or is open.
fn verdicts(theory: &Theory) -> String {
    let letters = theory.guarantees().assumptions.clone().map(|found| match found.check.holds {
        Some(true) if found.sampled => 's',
        Some(true) => 'h',
        Some(false) => 'f',
        None => 'o',
    });
    letters.iter().collect()
}

#[track_caller]
fn assert_evidence(theory: &Theory, index: usize, words: &str) {
    let evidence = theory.guarantees().assumptions[index].check.evidence.clone();
    assert!(evidence.contains(words), "{evidence} does not say: {words}");
}

fn plain(f: &str, g: &str, rest: &str) -> Theory {
    boxed(
        &scenario(0.01, 0.001, &format!("f = '{f}'\ng = '{g}'\nx0 = 0.5\ny0 = 0.5\n{rest}")),
        [-1.0, 1.1],
        [-1.0, 1.1],
    )
}

#[test]
fn equation_102_meets_them_all_with_these_constants() {
    let theory = equation_102(0.01);
    assert_eq!(verdicts(&theory), "shsss");
    assert_eq!(theory.guarantees().exit, None);
    let found = theory.guarantees().constants.clone().unwrap();
    let (omega, steepest) = (0.567_143_290_409_784, 0.5_f64.exp());
    let mu_g = (2.2 - (-2.2_f64).exp()) / (2.2 - omega);
    assert_near(&[found.f.lipschitz, found.f.monotonicity, found.f.size], &[1.0, 1.0, 4.7], 1e-6);
    assert_near(
        &[found.g.lipschitz, found.g.monotonicity, found.g.size],
        &[2.0 + steepest, mu_g, 5.2 + steepest],
        1e-6,
    );
    assert_eq!([found.f.poisson_lipschitz, found.g.poisson_lipschitz], [0.0; 2]);
    assert_near(&[found.iterates, found.noise, found.taylor], &[3.2, 3.7 / 0.6, steepest / 2.0], 1e-6);
}

#[test]
fn the_lower_bound_s_model_fails_only_b1_at_its_kink() {
    let given = boxed(&case("lower-bound-mse"), [-0.5, 1.0], [0.0, 1.0]);
    assert_eq!(verdicts(&given), "shssf");
    assert_evidence(&given, 4, "$g$ is not twice differentiable at (0, 0)");
    assert!(given.guarantees().slow.is_ok());
    assert_withheld(&given.guarantees().bias, "B.1 fails");
    assert_eq!(verdicts(&theory(&case("lower-bound-mse")))[1..], *"hssf");
}

#[test]
fn both_chases_fail_a4_and_keep_the_fast_bound() {
    for name in ["chase", "chase-circle"] {
        let theory = theory(&case(name));
        assert_eq!(verdicts(&theory)[1..], *"hsff", "{name}");
        assert_evidence(&theory, 3, "not Lipschitz");
        assert!(theory.guarantees().fast.is_ok());
        assert_withheld(&theory.guarantees().slow, "A.4 fails");
    }
}

#[test]
fn rough_points_between_the_samples_are_found() {
    assert_evidence(&plain("x - y", "y + 0.1*sqrt(abs(x - 0.123))", ""), 3, "not Lipschitz near (0.123,");
    assert_evidence(&plain("x - y + 0.1*sign(y - 0.77)", "y", ""), 2, "not Lipschitz near");
    assert_evidence(&plain("x + 1e-9/(x + 0.321)", "y", ""), 2, "(−0.321,");
    assert_evidence(&plain("x + log(x + 0.5)", "y", ""), 2, "undefined at");
    assert_eq!(verdicts(&plain("x - 0.5y", "y + 0.1*max(y, 0.77)", "")), "shssf");
    assert_eq!(verdicts(&plain("x - 0.5y", "y + 0.1*max(y, 7.7) - 0.77", "")), "shsss");
}

#[test]
fn monotonicity_fails_at_the_point_that_breaks_it() {
    assert_evidence(&plain("x - x^3", "y", ""), 2, "$μ_f$ = −2.63 at (1.1,");
    assert_evidence(&plain("x - y", "y^3", ""), 3, "$μ_g$ = 0 at $y$ = 0");
    assert_evidence(&plain("x - y", "y^3 - y/4", ""), 3, "second equilibrium");
    // Hurwitz is weaker than monotone.
    let skew = theory(&scenario(0.01, 0.001, "f = ['x1 + 5x2', 'x2']\ng = 'y'\nx0 = [0, 1]\ny0 = 1"));
    assert_eq!(verdicts(&skew)[1..], *"hfhh");
}

#[test]
fn the_kernel_is_checked_over_the_box() {
    let kernel = |p: &str| {
        format!("[[noise]]\ntransition = [['1 - ({p})', '{p}'], [0.5, 0.5]]\nvalues = {{ u = [-0.1, 0.1] }}")
    };
    let smooth = plain("x + u", "y", &kernel("0.5 + 0.2x - 0.1y"));
    assert_near(&[smooth.guarantees().constants.clone().unwrap().kernel_lipschitz], &[0.2], 1e-6);
    assert_eq!(verdicts(&smooth), "sssss");
    assert_eq!(verdicts(&plain("x + u", "y", &kernel("0.5 + 0.6x")))[1..2], *"f");
    assert_evidence(&theory(&case("gaussian")), 1, "infinitely many values");
}

#[test]
fn a1_follows_the_box() {
    let narrow = boxed(&case("lambert"), [-0.2, 0.9], [-0.1, 0.7]);
    assert_eq!(narrow.guarantees().exit, Some(vec![-0.2, -0.1]));
    assert_evidence(&narrow, 0, "no step leaves the wider box");
    for unbounded in [theory(&case("chase")), plain("x - y", "-y", "")] {
        assert_eq!(verdicts(&unbounded)[..1], *"o");
    }
    assert_evidence(&boxed(&case("lambert"), [0.2, 0.9], [0.1, 0.7]), 0, "does not hold the start");
    let lines = "f = 'x - y'\ng = 'y'\nx0 = 0\ny0 = 1\nprojection = { x = { radius = 2 }, y = { min = -1, max = 3 } }";
    let projected = theory(&scenario(0.01, 0.001, lines));
    assert_eq!(verdicts(&projected), "hhhhh");
    assert_withheld(&projected.guarantees().fast, "keeps x from reaching h(y)");
    assert_eq!(projected.guarantees().extent.ranges, [[-2.0, 2.0], [-1.0, 3.0]]);
}

#[test]
fn the_default_box_follows_the_paths_once_they_are_known() {
    let theory = theory(&case("lambert"));
    let guessed = theory.guarantees().extent.clone();
    assert!(guessed.origin == Origin::Guessed && guessed.holds(&[-0.3, 0.0]) && guessed.holds(&[0.9, 0.7]));
    theory.paths_went(&[[-0.33, 1.12], [0.01, 0.74]]);
    assert_eq!(theory.guarantees().extent.ranges, [[-0.4, 1.2], [0.0, 0.8]]);
    assert_eq!(theory.guarantees().extent.origin, Origin::Paths);
}
