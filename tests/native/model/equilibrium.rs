//! The equilibrium, on ordinary models and on every kind of awkward one.

use crate::model::Equilibrium;
use crate::model::Model;
use crate::scenario::Scenario;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{assert_near, assert_withheld, case, model, scenario};

fn found(f: &str, g: &str, start: [f64; 2]) -> Equilibrium {
    model(f, g, start, "").equilibrium.unwrap_or_else(|reason| panic!("{f}, {g}: {reason}"))
}

#[test]
fn equation_102_settles_at_the_omega_constant() {
    let equilibrium = Model::new(&case("lambert")).unwrap().equilibrium.unwrap();
    let omega = 0.567_143_290_409_784;
    assert_near(&equilibrium.point, &[omega, omega], 1e-15);
    assert_near(equilibrium.jacobian.as_ref().unwrap().as_slice(), &[1.0, -1.0, -1.0, 2.0 + omega], 1e-15);
    assert!(equilibrium.notes().is_empty());
}

#[test]
fn the_jacobian_includes_the_stationary_law_s_own_slope() {
    let equilibrium = Model::new(&case("controlled-kernel")).unwrap().equilibrium.unwrap();
    assert_near(&equilibrium.point, &[0.227218238434, 0.387664280667], 1e-10);
    let expected = [1.26536659121, 0.0376491217142, -0.96904384153, 1.03836504364];
    assert_near(equilibrium.jacobian.unwrap().as_slice(), &expected, 1e-8);
}

#[test]
fn of_several_it_is_the_one_that_the_flow_reaches() {
    // From 0.5 Newton's method jumps to −1, and from 0.1 it finds the repelling 0.
    // From far out the flow swings through both wells before it settles.
    for start in [0.5, 0.1, -0.01, 3.0, 6.0, 8.0, 30.0_f64] {
        let (mut x, mut y) = (start, start);
        for _ in 0..1_000_000 {
            (x, y) = (x - 1e-4 * (x - y), y - 1e-5 * (x * x * x - x));
        }
        let end = y.round();
        let equilibrium = found("x - y", "x^3 - x", [start, start]);
        assert_near(&equilibrium.point, &[end, end], 1e-14);
        assert_eq!(equilibrium.others.len(), 2, "from {start}");
        assert!(equilibrium.notes()[0].text.contains("several equilibria"));
    }
    // The nearest well is at 1, but the slow variable tilts the fast one into the other.
    let tilted = found("x^3 - x + y", "y", [0.9, 2.0]);
    assert_near(&tilted.point, &[-1.0, 0.0], 1e-14);
    // On the ridge itself, the noise decides.
    let ridge = found("x^3 - x", "y - x", [0.0, 0.0]);
    assert!(ridge.attracting && ridge.point[0].abs() == 1.0 && ridge.others.len() == 2);
}

#[test]
fn an_unstable_one_is_given_with_a_warning() {
    for g in ["1 - y", "1 - y^3", "(1 - y)^3"] {
        let equilibrium = found("x - y", g, [0.0, 0.5]);
        assert_near(&equilibrium.point, &[1.0, 1.0], 1e-14);
        assert!(equilibrium.notes()[0].text.contains("does not attract"));
    }
    assert!(!found("y", "-x", [1.0, 0.0]).attracting, "the flow circles for ever");
    assert!(found("x - y", "y^3", [1.0, 1.0]).attracting);
}

#[test]
fn having_none_is_reported() {
    let none = |g, words| assert_withheld(&model("x - y", g, [0.0, 0.0], "").equilibrium, words);
    none("x - y + 1", "never vanishes");
    none("1 + y^2", "No equilibrium was found");
    none("2 + sin(y)", "No equilibrium was found");
    none("1/(y - 1)", "No equilibrium was found");
    none("sqrt(-1 - y^2)", "undefined at the start");
}

#[test]
fn a_curve_of_roots_is_not_an_equilibrium() {
    assert_withheld(&model("x - y", "2y - 2x", [0.0, 1.0], "").equilibrium, "whole line");
    assert_withheld(&model("x - y^2", "tanh(x - y^2)", [0.0, 1.0], "").equilibrium, "whole curve");
    assert_withheld(&model("x - y", "max(0, y)", [1.0, 1.0], "").equilibrium, "whole curve or region");
    let ring = "f = 'x*(dot(x, x) - 1)'\nx0 = [0.1, 0.2]";
    assert_withheld(&Model::new(&scenario(0.1, 0.1, ring)).unwrap().equilibrium, "whole curve");
}

#[test]
fn both_chases_have_none_for_any_exponent() {
    for name in ["chase", "chase-circle"] {
        for gamma in [0.1, 0.5, 0.8, 0.9, 0.95, 0.99] {
            let scenario = case(name).with(&[("gamma", gamma.into())]).unwrap();
            assert_withheld(&Model::new(&scenario).unwrap().equilibrium, "g is undefined");
        }
    }
}

#[test]
fn a_kink_has_an_equilibrium_but_no_jacobian() {
    let equilibrium = Model::new(&case("lower-bound-mse")).unwrap().equilibrium.unwrap();
    assert_eq!(equilibrium.point, [0.0, 0.0]);
    assert_withheld(&equilibrium.jacobian, "kink");
    assert!(equilibrium.notes().is_empty());
    for (f, root) in [("max(x - 0.1, 3*(x - 0.1))", 0.1), ("sign(x)*sqrt(abs(x))", 0.0), ("x + sign(x)", 0.0)]
    {
        let equilibrium = found(f, "y - x", [2.0, 1.0]);
        assert_near(&equilibrium.point, &[root, root], 1e-14);
        assert_withheld(&equilibrium.jacobian, "kink");
    }
}

#[test]
fn a_kink_that_is_only_in_the_spelling_keeps_its_jacobian() {
    for f in ["x + x*abs(x)", "x + abs(x)^2.5", "max(x, 0) + min(x, 0)", "x + max(x, 1) - 1"] {
        let jacobian = found(f, "y - x", [0.3, 1.0]).jacobian.unwrap();
        assert_near(jacobian.as_slice(), &[1.0, -1.0, 0.0, 1.0], 1e-9);
    }
}

#[test]
fn a_multiple_root_is_one_isolated_root() {
    assert_eq!(found("x^3", "y - x", [1.0, 1.0]).point, [0.0, 0.0]);
    let expanded = found("x^3 - 3x^2 + 3x - 1", "y - x", [3.0, 0.0]);
    assert_near(&expanded.point, &[1.0, 1.0], 1e-4);
    assert!(expanded.others.is_empty());
}

#[test]
fn poles_flat_tails_and_undefined_regions_are_avoided() {
    let root = |f, start| found(f, "y - x", [start, 0.0]).point[0];
    assert_near(&[root("x/(1 + x) - 0.5", 50.0)], &[1.0], 1e-14);
    assert_near(&[root("log(x) + 5", 10.0)], &[(-5_f64).exp()], 1e-14);
    assert_near(&[root("sqrt(x) - 2", 0.0)], &[4.0], 1e-14);
    assert_near(&[root("log(x - 3)", 0.0)], &[4.0], 1e-14);
    assert_near(&[root("tanh(x - 100)", 0.0)], &[100.0], 1e-14);
    assert_near(&[root("x^3 - 2x + 2", 0.0)], &[-1.769_292_354_238_631_4], 1e-14);
    assert_eq!(root("exp(x) - 1", 40.0), 0.0);
}

#[test]
fn units_do_not_matter() {
    for scale in [1e-12, 1e-6, 1e6, 1e12] {
        let f = format!("(x/{scale:e})^3 + x/{scale:e} - 2");
        let equilibrium = found(&f, &format!("1e-9*(y*{scale:e} - exp(x/{scale:e} - 1))"), [0.0, 0.0]);
        assert_near(&equilibrium.point, &[scale, 1.0 / scale], 1e-13);
        assert!(equilibrium.jacobian.is_ok() && equilibrium.others.is_empty());
    }
    let close = found("(x - 1e6)*(x - 1000001)", "y", [1_000_003.0, 0.0]);
    assert_near(&close.point, &[1_000_001.0, 0.0], 1e-15);
    assert_eq!(close.others.len(), 1);
}

#[test]
fn a_projection_can_hold_it_on_its_edge() {
    let within =
        |g, region| model("x - y", g, [0.0, 0.0], &format!("projection = {{ y = {region} }}")).equilibrium;
    for (g, region, edge) in [
        ("y - 2", "{ radius = 1 }", 1.0),
        ("1", "{ min = -3 }", -3.0),
        ("sigmoid(y) - 1", "{ max = 4 }", 4.0),
        ("1e-9y - 2", "{ max = 1e9 }", 1e9),
    ] {
        let held = within(g, region).unwrap();
        assert_near(&held.point, &[edge; 2], 1e-14);
        assert!(held.is_held_by_projection && held.attracting && held.jacobian.is_err(), "{g}");
    }
    assert_withheld(&within("y - 1", "{ min = -1, max = 1 }").unwrap().jacobian, "edge");
    assert!(within("y - 0.5", "{ min = -1, max = 1 }").unwrap().jacobian.is_ok());
    let barred = model("x - y", "y^3 - y", [0.0, -0.1], "projection = { y = { min = -0.5, max = 3 } }");
    assert_near(&barred.equilibrium.unwrap().point, &[-0.5, -0.5], 1e-14);
    assert_near(&within("y^3 - y", "{ min = -0.5, max = 3 }").unwrap().point, &[1.0, 1.0], 1e-14);
}

#[test]
fn a_root_where_the_kernel_is_no_law_is_refused() {
    let noise = "[[noise]]\ntransition = [['1 - y', 'y'], [0.5, 0.5]]\nvalues = { u = [0, 1] }";
    assert_withheld(&model("x - u", "y - 2", [0.0, 0.5], noise).equilibrium, "has the probability");
}

#[test]
fn random_monotone_drifts_lead_to_their_planted_root() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let shapes =
        ["tanh(@)", "(@)^3 + @", "exp(@) - 1", "(@)/(1 + abs(@))", "max(@, 0.1*(@))", "2*(@) + sin(@)"];
    for _ in 0..200 {
        let scale = 10_f64.powi(random.random_range(-6..=6));
        let [x, y, x0, y0] = [(); 4].map(|()| scale * random.random_range(-3.0..3.0));
        let pull: f64 = random.random_range(-1.0..1.0);
        let mut shaped = |inner: String| shapes[random.random_range(0..shapes.len())].replace('@', &inner);
        let f = shaped(format!("(x - ({x:e}) + ({pull})*(y - ({y:e})))/{scale:e}"));
        let g = shaped(format!("(y - ({y:e}) - ({pull})*(x - ({x:e})))/{scale:e}"));
        let equilibrium = found(&f, &g, [x0, y0]);
        assert_near(&equilibrium.point, &[x, y], 1e-10);
        assert!(equilibrium.notes().is_empty(), "{f}, {g}: {:?}", equilibrium.notes());
    }
}

#[test]
fn baird_s_counterexample_has_a_line_of_them() {
    let text =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/www/gallery/baird.toml")).unwrap();
    assert_withheld(&Model::new(&Scenario::parse(&text).unwrap()).unwrap().equilibrium, "whole line");
}

#[test]
fn a_ball_holds_it_at_the_point_nearest_to_the_free_root() {
    let lines = "f = 'x - [3, 4]'\nx0 = [0, 0]\nprojection = { x = { radius = 1 } }";
    assert_near(
        &Model::new(&scenario(0.1, 0.0, lines)).unwrap().equilibrium.unwrap().point,
        &[0.6, 0.8],
        1e-14,
    );
}

#[test]
fn a_drift_that_only_fades_has_no_root() {
    for g in
        ["sigmoid(y) - 1", "tanh(y) - 1", "1e9(tanh(y/1e9) - 1)", "-exp(-y^2)", "sigmoid(y)*(sigmoid(y) - 1)"]
    {
        assert_withheld(&model("x - y", g, [0.0, 0.0], "").equilibrium, "quilibrium");
    }
    // These are roots, although the drift is flat there or does not change sign.
    for g in ["(y - 1)^3", "(y - 1)^2", "|y - 1|", "sigmoid(y) - sigmoid(1)"] {
        assert_near(&found("x - y", g, [0.0, 2.0]).point, &[1.0; 2], 1e-6);
    }
}

#[test]
fn several_equilibria_are_seen_in_any_units() {
    for unit in [1e-9, 1e-4, 1.0, 1e4, 1e9] {
        for start in [0.0, 0.9] {
            let equilibrium =
                found(&format!("x - y/{unit:e}"), &format!("{unit:e}*(x^3 - x)"), [start, start * unit]);
            assert_eq!(equilibrium.others.len(), 2, "{unit} {start}");
            assert_near(&[equilibrium.point[1].abs()], &[unit], 1e-12);
        }
    }
    let wide = model("x^3/1e18 - x", "y", [0.0, 0.0], "");
    assert!(wide.tracking.unwrap().note().unwrap().contains("not unique"));
}

#[test]
fn a_wedge_with_another_slope_is_no_jacobian() {
    for g in ["y - |x - y|*sign(y)", "y + max(min(x - y, 1.05y - x), 0)"] {
        assert_withheld(&found("x - y", g, [2.0, 2.0]).jacobian, "kink");
    }
    assert_eq!(
        found("x", "y + sign(y)*|y|^1.2 + |x|^1.2", [0.0, 0.0]).jacobian.unwrap().as_slice(),
        [1.0, 0.0, 0.0, 1.0]
    );
}
