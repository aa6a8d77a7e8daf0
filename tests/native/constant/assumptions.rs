//! Assumptions A.1 to A.4 and B.1, on models that meet them and on models that break one.

use std::f64::consts::PI;

use crate::scenario::Scenario;
use crate::theory::Theory;
use crate::theory::constant::Origin;

use super::{assert_near, assert_withheld, boxed, case, equation_102, scenario, theory};

const COIN: &str = "[[noise]]\nprobabilities = [0.5, 0.5]\nvalues = { u = [-1, 1] }";

/// One letter for each assumption: it is proved, refuted or undecided.
fn verdicts(theory: &Theory) -> String {
    let letters = theory.guarantees().assumptions.clone().map(|found| match found.holds {
        Some(true) => 'p',
        Some(false) => 'r',
        None => 'u',
    });
    letters.iter().collect()
}

#[track_caller]
fn assert_evidence(theory: &Theory, index: usize, words: &str) {
    let evidence = theory.guarantees().assumptions[index].evidence.clone();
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
    assert_eq!(verdicts(&theory), "ppppp");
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
    assert_eq!(verdicts(&given), "ppppr");
    assert_evidence(&given, 4, "$g$ is not twice differentiable at (0, 0)");
    assert!(given.guarantees().slow.is_ok());
    assert_withheld(&given.guarantees().bias, "B.1 fails");
    assert_eq!(verdicts(&theory(&case("lower-bound-mse")))[1..], *"pppr");
}

#[test]
fn both_chases_fail_a4() {
    for name in ["chase", "chase-circle"] {
        let theory = theory(&case(name));
        assert_eq!(verdicts(&theory)[1..], *"pprr", "{name}");
        assert_evidence(&theory, 3, "not Lipschitz");
        assert_withheld(&theory.guarantees().slow, "A.4 fails");
    }
}

#[test]
fn cusps_jumps_poles_and_kinks_are_found() {
    assert_evidence(&plain("x - y", "y + 0.1*sqrt(abs(x - 0.123))", ""), 3, "not Lipschitz near (0.123,");
    assert_evidence(&plain("x - y + 0.1*sign(y - 0.77)", "y", ""), 2, "not Lipschitz near");
    assert_evidence(&plain("x + 1e-9/(x + 0.321)", "y", ""), 2, "(−0.321,");
    assert_evidence(&plain("x + log(x + 0.5)", "y", ""), 2, "undefined at");
    assert_eq!(verdicts(&plain("x - 0.5y", "y + 0.1*max(y, 0.77)", "")), "ppppr");
    // Steep is not rough.
    assert_eq!(verdicts(&plain("x + 0.01tanh(1e7x)", "y", "")), "ppppp");
    assert_eq!(verdicts(&plain("x - 0.5y", "y + 0.1*max(y, 7.7) - 0.77", "")), "ppppp");
}

#[test]
fn monotonicity_fails_at_the_point_that_breaks_it() {
    assert_evidence(&plain("x - x^3", "y", ""), 2, "$μ_f$ = −2.63 at (1.1,");
    assert_evidence(&plain("x - y", "y^3", ""), 3, "$μ_g$ = 0 at $y$ = 0");
    assert_evidence(&plain("x - y", "y^3 - y/4", ""), 3, "second equilibrium");
    // Dips far narrower than any grid.
    assert_evidence(&plain("x - 2e-5tanh(1e5(x - 0.3217))", "y", ""), 2, "$μ_f$ = −1 at (0.3217,");
    assert_eq!(verdicts(&plain("x - y", "y - 2x*exp(-1e8(x - 0.7123)^2)", ""))[2..4], *"pr");
    // The formula of this slope is 0 at x = 0, where the slope is 1.
    assert_ne!(verdicts(&plain("max(0, x) + min(0, x)", "y", ""))[2..3], *"r");
    // Hurwitz is weaker than monotone.
    let skew = theory(&scenario(0.01, 0.001, "f = ['x1 + 5x2', 'x2']\ng = 'y'\nx0 = [0, 1]\ny0 = 1"));
    assert_eq!(verdicts(&skew)[1..], *"prpp");
}

#[test]
fn the_kernel_is_checked_over_the_box() {
    let kernel = |p: &str| {
        format!("[[noise]]\ntransition = [['1 - ({p})', '{p}'], [0.5, 0.5]]\nvalues = {{ u = [-0.1, 0.1] }}")
    };
    let smooth = plain("x + u", "y", &kernel("0.5 + 0.2x - 0.1y"));
    assert_near(&[smooth.guarantees().constants.clone().unwrap().kernel_lipschitz], &[0.2], 1e-6);
    assert_eq!(verdicts(&smooth), "ppppp");
    assert_eq!(verdicts(&plain("x + u", "y", &kernel("0.5 + 0.6x")))[1..2], *"r");
    let rows =
        |rows: &str| plain("x + u", "y", &format!("[[noise]]\n{rows}\nvalues = {{ u = [-0.1, 0.1] }}"));
    for law in [
        "probabilities = ['exp(x)/(exp(x) + exp(y))', 'exp(y)/(exp(x) + exp(y))']",
        "probabilities = ['sigmoid(x - y)', 'sigmoid(y - x)']",
    ] {
        assert_eq!(verdicts(&rows(law)), "ppppp", "{law}");
    }
    assert_evidence(&rows("probabilities = ['0.5 + 0.1exp(-1e6(x - 0.77)^2)', 0.5]"), 1, "adds up to");
    let split = rows(
        "transition = [['1 - (y - 0.75)^2/4', '(y - 0.75)^2/4'], ['(y - 0.75)^2/4', '1 - (y - 0.75)^2/4']]",
    );
    assert_evidence(&split, 1, "more than one stationary law");
    assert_evidence(&theory(&case("gaussian")), 1, "infinitely many values");
}

#[test]
fn a_box_that_a_step_leaves_gives_way_to_one_that_none_does() {
    assert!(boxed(&case("lambert"), [0.2, 0.9], [0.1, 0.7]).guarantees().extent.holds(&[0.0, 0.0]));
    let narrow = boxed(&case("lambert"), [-0.2, 0.9], [-0.1, 0.7]);
    assert_eq!(verdicts(&narrow), "ppppp");
    let found = narrow.guarantees();
    assert_eq!(found.exit, Some(vec![-0.2, -0.1]));
    // On each side of the box, the worst noise does not push outwards.
    let [[left, right], [bottom, top]] = found.extent.ranges[..] else { panic!() };
    let pull = |y: f64| 2.0 * y - (-y).exp();
    assert!(
        left <= bottom - 1.0 && right >= top + 1.0 && pull(bottom) <= left - 1.0 && pull(top) >= right + 1.0
    );
    assert_near(&[found.constants.clone().unwrap().f.size], &[(right - bottom).max(top - left) + 1.0], 1e-12);
}

#[test]
fn a_linear_model_that_leaves_every_box_stays_in_an_ellipsoid() {
    let theory = plain("x - 2y + u", "x + y", COIN);
    assert_eq!(verdicts(&theory), "ppppp");
    assert_evidence(&theory, 0, "ellipsoid");
    // Noise that always pushes x the way that y is going drives y furthest.
    let (found, [mut x, mut y]) = (theory.guarantees(), [0.5, 0.5_f64]);
    for _ in 0..20_000 {
        [x, y] = [x - 0.01 * (x - 2.0 * y + y.signum()), y - 0.001 * (x + y)];
        assert!(found.extent.holds(&[x, y]));
    }
    assert!(
        theory.exact_stationary().unwrap().moments.clone().unwrap().mse_y
            <= found.slow.clone().unwrap().steady.total()
    );
}

#[test]
fn no_bound_is_given_unless_the_iterates_are_proved_bounded() {
    let blow_up =
        theory(&scenario(0.15, 0.01, &format!("f = '(1 + 4u)x + u'\ng = 'y - x'\nx0 = 0\ny0 = 0\n{COIN}")));
    for unbounded in [blow_up, theory(&case("chase")), plain("x - y", "-y", "")] {
        assert_eq!(verdicts(&unbounded)[..3], *"upp");
        assert_withheld(&unbounded.guarantees().fast, "A.1 is not proved");
    }
}

#[test]
fn no_bound_is_given_where_a_projection_may_act() {
    let projected = |f: &str, x: &str| {
        let lines = format!(
            "f = '{f}'\ng = 'y - x/2'\nx0 = 0\ny0 = 0\nprojection = {{ x = {x}, y = {{ min = -9, max = 9 }} }}"
        );
        theory(&scenario(1e-5, 1e-7, &format!("{lines}\n{COIN}")))
    };
    for region in ["{ min = 0, max = 1 }", "{ radius = 0.5 }", "{ min = 0 }"] {
        let theory = projected("x - 0.00001 + u", region);
        assert_eq!(verdicts(&theory), "ppppp", "{region}");
        assert_withheld(&theory.guarantees().fast, "the projection may act");
        assert_withheld(&theory.guarantees().bias, "the projection may act");
    }
    // The drift turns these back before they reach a wall.
    for (f, region) in [("x + u", "{ radius = 2 }"), ("x - y + u", "{ min = -4, max = 4 }")] {
        assert!(projected(f, region).guarantees().bias.is_ok(), "{f}");
    }
}

#[test]
fn a_slope_that_a_grid_misses_refutes_a3() {
    let lines = |f: &str| scenario(0.001, 0.0001, &format!("f = '{f}'\ng = 'y - x'\nx0 = 0\ny0 = 0\n{COIN}"));
    for (f, x, least) in
        [("x + 0.5sin(2pi*x) + u", [-5.0, 5.0], 1.0 - PI), ("x^3 - x - y + u", [-10.0, 12.0], -1.0)]
    {
        let theory = boxed(&lines(f), x, x);
        assert_eq!(verdicts(&theory)[..3], *"ppr");
        assert_near(&[theory.value("mu_f").unwrap()], &[least], 1e-6);
        assert_withheld(&theory.guarantees().fast, "A.3 fails");
    }
}

#[test]
fn the_gallery_s_models_that_meet_the_assumptions_are_proved_to() {
    for (name, expected) in [
        ("tracking", "ppppp"),
        ("steady-state", "ppppp"),
        ("step-size-map", "ppppp"),
        ("bounds", "ppppp"),
        ("decoupling", "ppppp"),
        ("controlled-kernel", "ppppp"),
        ("extrapolation", "ppppp"),
        ("lower-bound-bias", "ppppp"),
        ("lower-bound-mse", "ppppr"),
    ] {
        let text = std::fs::read_to_string(format!("{}/www/gallery/{name}.toml", env!("CARGO_MANIFEST_DIR")));
        let theory = theory(&Scenario::parse(&text.unwrap()).unwrap());
        assert_eq!(verdicts(&theory), expected, "{name}: {:?}", theory.guarantees().assumptions);
        assert!(theory.guarantees().slow.is_ok(), "{name}");
    }
}

#[test]
fn the_search_for_a_box_starts_from_the_paths_once_they_are_known() {
    let theory = theory(&scenario(0.01, 0.001, "f = 'x'\ng = 'y'\nx0 = 1\ny0 = 0.5"));
    assert_eq!(theory.guarantees().extent.origin, Origin::Guessed);
    theory.paths_went(&[[-0.33, 1.12], [0.01, 0.74]]);
    assert_eq!(theory.guarantees().extent.ranges, [[-0.4, 1.2], [0.0, 0.8]]);
    assert_eq!(theory.guarantees().extent.origin, Origin::Paths);
}
