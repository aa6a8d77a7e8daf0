//! F̄ against closed forms and against plain enumeration.

use crate::graph::Evaluator;
use crate::model::Model;

use super::{assert_near, assert_withheld, model, scenario};

const NORMALS: &str = "[[noise]]\nnormal = { w = 1, v = 1 }";

fn mean_at(model: &Model, z: &[f64]) -> Vec<f64> {
    Evaluator::new(&model.graph, &model.state, &model.mean.as_ref().unwrap().drift).at(z)
}

fn chain(transition: &str, name: &str) -> String {
    format!("[[noise]]\ntransition = {transition}\nvalues = {{ {name} = [-1, 2] }}\n")
}

#[test]
fn two_sources_match_enumeration() {
    let noise = chain("[[0.9, 0.1], [0.3, 0.7]]", "u") + &chain("[[0.5, 0.5], [0.2, 0.8]]", "v");
    let f = "u*(x*v + u*y - 3) + tanh(u*x + v)/(3 + u) - (u + x)*(u - y)";
    let model = model(f, "-(y + u)/(1 + x^2) + exp(v)*u^2", [0.0, 0.0], &noise);
    let (x, y) = (0.7, -0.4);
    let mut expected = [0.0; 2];
    for (u, p) in [(-1.0, 0.75), (2.0, 0.25)] {
        for (v, q) in [(-1.0_f64, 2.0 / 7.0), (2.0, 5.0 / 7.0)] {
            expected[0] +=
                p * q * (u * (x * v + u * y - 3.0) + (u * x + v).tanh() / (3.0 + u) - (u + x) * (u - y));
            expected[1] += p * q * (-(y + u) / (1.0 + x * x) + v.exp() * u * u);
        }
    }
    assert_near(&mean_at(&model, &[x, y]), &expected, 1e-13);
}

#[test]
fn a_kernel_that_depends_on_the_iterates_is_averaged_at_each_point() {
    // Round a cycle, the time spent in a state is inverse to the probability of leaving it.
    let noise = "[[noise]]\ntransition = [['1 - x', 'x', 0], [0, '1 - y', 'y'], [0.5, 0, 0.5]]\nvalues = { u = [1, 10, 100] }";
    let model = model("u", "y*u", [0.5, 0.5], noise);
    for (x, y) in [(0.2, 0.9), (1e-9, 0.5)] {
        let mean = (1.0 / x + 10.0 / y + 200.0) / (1.0 / x + 1.0 / y + 2.0);
        assert_near(&mean_at(&model, &[x, y]), &[mean, y * mean], 1e-13);
    }
    let source = &model.sources[0];
    assert_near(&model.stationary_at(source, &[0.25, 0.5]).unwrap(), &[0.5, 0.25, 0.25], 1e-14);
    assert_withheld(
        &model.stationary_at(source, &[1.5, 0.5]),
        "row 1 of the noise’s kernel has the probability −0.5",
    );
    assert_withheld(&model.stationary_at(source, &[0.0, 0.0]), "more than one stationary law");
}

#[test]
fn a_transient_state_does_not_count_even_where_the_drift_is_undefined() {
    let model = model("x - log(u)", "y - x", [0.0, 0.0], &chain("[[0.5, 0.5], [0, 1]]", "u"));
    assert_near(&model.equilibrium.unwrap().point, &[2_f64.ln(); 2], 1e-15);
}

#[test]
fn two_closed_classes_leave_no_mean() {
    assert_withheld(&model("x + u", "y", [0.0, 0.0], &chain("[[1, 0], [0, 1]]", "u")).mean, "states 1 and 2");
    let alternating = |name| chain("[[0, 1], [1, 0]]", name);
    assert_withheld(
        &model("x + u*v", "y", [0.0, 0.0], &(alternating("u") + &alternating("v"))).mean,
        "in step",
    );
    assert_eq!(mean_at(&model("x + u", "y", [0.0, 0.0], &alternating("u")), &[0.0, 0.0]), [0.5, 0.0]);
}

#[test]
fn the_fast_mean_survives_when_only_the_slow_one_fails() {
    let model = model("x - y + w", "y - 1/(v - x)", [0.0, 0.0], NORMALS);
    let mean = mean_at(&model, &[3.0, 1.0]);
    assert!(mean[0] == 2.0 && mean[1].is_nan());
    assert_withheld(&model.equilibrium, "does not converge");
}

#[test]
fn normal_draws_match_their_moments() {
    let (x, y) = (0.6_f64, 0.3_f64);
    let polynomial = model("(x + w)^4 + w*v", "(y*w + v)^2*w^2", [0.0, 0.0], NORMALS);
    assert_near(&mean_at(&polynomial, &[x, y]), &[x.powi(4) + 6.0 * x * x + 3.0, 3.0 * y * y + 1.0], 1e-13);
    let smooth = model("exp(x*w)", "cos(y + w + v)", [0.0, 0.0], NORMALS);
    assert_near(&mean_at(&smooth, &[x, y]), &[(x * x / 2.0).exp(), y.cos() / 1_f64.exp()], 1e-12);
}

fn density(at: f64) -> f64 {
    (-at * at / 2.0).exp() / std::f64::consts::TAU.sqrt()
}

fn distribution(at: f64) -> f64 {
    libm::erfc(-at / 2_f64.sqrt()) / 2.0
}

#[test]
fn kinks_and_jumps_in_a_draw_match_their_closed_forms() {
    let (x, root) = (0.7_f64, 2_f64.sqrt());
    let partial = |at: f64| at * distribution(at) + density(at);
    for (f, expected) in [
        ("sign(x - w)", 2.0 * distribution(x) - 1.0),
        ("x + |w|", x + 2.0 * density(0.0)),
        ("max(x - w, 0)", partial(x)),
        ("clip(x + w, -1, 1)", partial(x + 1.0) - partial(x - 1.0) - 1.0),
        ("sign(x - exp(w))", 2.0 * distribution(x.ln()) - 1.0),
        ("sign(x - w^2)", 4.0 * distribution(x.sqrt()) - 3.0),
        ("x + sign(w^3 - w)*w", x + 4.0 * density(1.0) - 2.0 * density(0.0)),
        ("sign(x - w - v)", 2.0 * distribution(x / root) - 1.0),
        ("sign(x - w)*sign(1 - v)", (2.0 * distribution(x) - 1.0) * (2.0 * distribution(1.0) - 1.0)),
        ("exp(-1000(w - x)^2)", (-1000.0 * x * x / 2001.0).exp() / 2001_f64.sqrt()),
    ] {
        let found = mean_at(&model(f, "y", [x, 0.0], NORMALS), &[x, 0.0])[0];
        assert!((found / expected - 1.0).abs() < 1e-8, "{f}: {found} is not {expected}");
    }
}

#[test]
fn a_piecewise_polynomial_in_a_normal_draw_is_exact_from_a_few_points() {
    let above = |at: f64| distribution(-at);
    let forms: [(&str, &dyn Fn(f64) -> f64); 5] = [
        ("(w <= x)", &distribution),
        ("max(w - x, 0)", &|x| density(x) - x * above(x)),
        ("max(w - x, 0)^2", &|x| (1.0 + x * x) * above(x) - x * density(x)),
        ("(x < w)*w^2", &|x| above(x) + x * density(x)),
        ("|2w - x|", &|x| 4.0 * density(x / 2.0) + x * (1.0 - 2.0 * above(x / 2.0))),
    ];
    for (f, closed_form) in forms {
        let model = model(f, "y", [0.5, 0.0], NORMALS);
        assert!(model.graph.reachable(&model.mean.as_ref().unwrap().drift).len() < 150, "{f}");
        for x in [-9.0, -5.0, -1.3, 0.0, 1e-9, 0.7, 3.0, 6.0] {
            let (found, expected) = (mean_at(&model, &[x, 0.0])[0], closed_form(x));
            assert!((found / expected - 1.0).abs() < 1e-11, "{f} at {x}: {found} is not {expected}");
        }
    }
    // Beyond the draw's reach only one piece counts, and a narrow piece loses no digits.
    let hinge = model("max(w - x, 0)", "y", [0.5, 0.0], NORMALS);
    assert_near(&[-40.0, 40.0].map(|x| mean_at(&hinge, &[x, 0.0])[0]), &[40.0, 0.0], 1e-14);
    let steep = model("clip(1e6(w - x), 0, 1)^2", "y", [0.5, 0.0], NORMALS);
    assert_near(&mean_at(&steep, &[0.5, 0.0])[..1], &[above(0.5) - 2e-6 / 3.0 * density(0.5)], 1e-11);
}

/// The slope of a step of any steepness tends to the density, at a root where every symmetric rule has the right value.
#[test]
fn a_steep_function_of_a_draw_has_the_right_slope() {
    for (g, tolerance) in
        [("sign(y + w)", 1e-9), ("tanh(1e5(y + w))", 1e-7), ("2/(1 + exp(-3000(y + w))) - 1", 1e-6)]
    {
        let equilibrium = model("x - y", g, [0.0, 0.0], NORMALS).equilibrium.unwrap();
        assert_near(&[equilibrium.jacobian.unwrap()[(1, 1)]], &[2.0 * density(0.0)], tolerance);
    }
    let quantile = model("x - y", "sign(y - w) - 0.8", [0.0, 0.0], NORMALS).equilibrium.unwrap();
    assert_near(&[distribution(quantile.point[1])], &[0.9], 1e-10);
}

#[test]
fn an_average_that_does_not_converge_is_withheld_and_gives_no_target() {
    for f in ["x + 1/w", "x + 1/tanh(w)", "x + exp(w^2)", "x + sin(900w + 1)"] {
        let model = model(f, "y", [0.0, 0.0], NORMALS);
        assert_withheld(&model.mean, "does not converge");
        assert_withheld(&model.tracking, "does not converge");
    }
    assert_withheld(&model("sign(x - w - sin(w))", "y", [0.0, 0.0], NORMALS).mean, "cannot be solved for");
    let crowded = "f = 'x + tanh(x + dot(w, w))'\nx0 = 0\n[[noise]]\nnormal = { w = 12 }";
    assert_withheld(&Model::new(&scenario(0.1, 0.1, crowded)).unwrap().mean, "too costly");
}

#[test]
fn regression_on_many_normal_features_stays_small_and_exact() {
    let start = vec!["1"; 40].join(", ");
    let lines = format!("f = 'w*(dot(w, x) - 2*w1)'\nx0 = [{start}]\n[[noise]]\nnormal = {{ w = 40 }}");
    let model = Model::new(&scenario(0.01, 0.01, &lines)).unwrap();
    let mut expected = vec![0.0; 40];
    expected[0] = 2.0;
    assert_near(&model.equilibrium.as_ref().unwrap().point, &expected, 1e-14);
    assert!(model.graph.size() < 30_000, "{} nodes", model.graph.size());
}

#[test]
fn the_mean_of_a_linear_drift_does_not_grow_with_the_outcomes() {
    let size = |outcomes: usize| {
        let probabilities = vec![format!("'1/{outcomes}'"); outcomes].join(", ");
        let matrices: Vec<String> = (0..outcomes).map(|o| format!("[[{o}, 1], [2, {}]]", o * o)).collect();
        let noise = format!(
            "[[noise]]\nprobabilities = [{probabilities}]\nvalues = {{ A = [{}] }}",
            matrices.join(", ")
        );
        let model = Model::new(&scenario(0.01, 0.01, &format!("f = 'A*x'\nx0 = [1, 1]\n{noise}"))).unwrap();
        model.graph.reachable(&model.mean.as_ref().unwrap().drift).len()
    };
    assert_eq!(size(200), size(5));
}
