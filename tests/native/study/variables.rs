//! Results under the author's names, and the declared solution, against closed forms.

use serde_json::{Value, json};

use super::{LINEAR, finished, has_notice, report, study};
use crate::study::Goal;

fn lines(variables: &str, update: &str, steps: &str, rest: &str) -> String {
    format!(
        "format = 1\nvariables = {{ {variables} }}\nsteps = {{ {steps} }}\n{rest}\n[model]\nupdate = '''\n{update}\n'''"
    )
}

#[track_caller]
fn assert_near(estimate: &Value, truth: f64) {
    let first = |entry: &Value| entry.as_f64().or(entry[0].as_f64()).unwrap_or_else(|| panic!("{estimate}"));
    let (value, se) = (first(&estimate["value"]), first(&estimate["se"]));
    assert!((value - truth).abs() <= 4.0 * se + 1e-12 && se < 0.05 * truth.abs(), "{estimate} for {truth}");
}

/// It reads k, so there is no theory. θ and b are autoregressions around 1, with the variance α/(2 − α) = 1/9.
fn without_theory(rest: &str) -> String {
    let update = "w ~ normal(0, 1)\ntheta -= alpha*(theta - 1 + w + (k < 1))\nb -= alpha*(b - 1 + w)";
    lines(
        "theta = 0, b = 0",
        update,
        "alpha = 0.2",
        &format!("run = {{ steps = 200, paths = 2000 }}\n{rest}"),
    )
}

#[test]
fn errors_are_measured_from_the_solution_where_there_is_no_equilibrium() {
    let found =
        report(&finished(&without_theory("theory.solution = { theta = 0.5, b = 2 }"), Goal::Simulate));
    for window in ["final", "tail"] {
        assert_near(&found[window]["bias_x"], 0.5);
        assert_near(&found[window]["mse_x"], 1.25 + 2.0 / 9.0);
    }
    assert_near(&found["variables"]["b"]["bias"], -1.0);
    assert_near(&found["variables"]["theta"]["mse"], 0.25 + 1.0 / 9.0);
    assert_near(&found["variables"]["theta"]["tail"]["mse"], 0.25 + 1.0 / 9.0);
}

#[test]
fn a_solution_for_some_variables_gives_their_errors_and_all_means() {
    let study = finished(&without_theory("theory.solution = { b = 2 }"), Goal::Simulate);
    let found = report(&study);
    assert_near(&found["variables"]["b"]["tail"]["mse"], 1.0 + 1.0 / 9.0);
    assert_near(&found["variables"]["theta"]["mean"], 1.0);
    for path in ["variables.theta.bias", "variables.theta.mse", "final.bias_x", "tail.mse_x"] {
        assert!(found["reasons"][path].is_string(), "{path}");
    }
    assert_eq!(study.value("mse_b"), found["variables"]["b"]["mse"]["value"].as_f64());
    assert_eq!([study.value("bias_theta"), study.value("bias_x")], [None; 2]);
}

#[test]
fn a_solution_that_agrees_changes_no_number() {
    let text = |rest: &str| {
        format!("{LINEAR}steps = {{ alpha = 0.2, beta = 0.1 }}\nrun = {{ steps = 50, paths = 64 }}\n{rest}")
    };
    for goal in [Goal::Curves, Goal::Theory] {
        let [plain, mut declared] = ["", "theory.solution = { x = 1.0000001, y = 1 }"]
            .map(|rest| report(&finished(&text(rest), goal)));
        for name in ["x", "y"] {
            assert!(declared["variables"][name]["solution"].take().is_array());
        }
        assert_eq!(plain, declared);
    }
}

#[test]
fn a_solution_that_differs_is_used_and_withholds_the_theory_of_errors() {
    let text = "format = 1\nmodel = { f = 'x - 1 + w', x0 = 0 }\nnoise = [{ normal = { w = 1 } }]\n\
                steps = { alpha = 0.2 }\nrun = { steps = 400, paths = 2000 }\ntheory.solution = { x = 2 }";
    let study = finished(text, Goal::Simulate);
    assert!(has_notice(&study, "other-solution"));
    for window in ["final", "tail"] {
        assert_near(&report(&study)[window]["bias_x"], -1.0);
        assert_near(&report(&study)[window]["mse_x"], 1.0 + 1.0 / 9.0);
    }
    let theory = report(&finished(text, Goal::Theory));
    assert_eq!(theory["equilibrium"]["x"], json!([1.0]));
    for key in ["exact", "exact_stationary", "first_order"] {
        assert!(theory["reasons"][key].as_str().unwrap().contains("declared solution"), "{key}");
    }
}

#[test]
fn a_table_is_measured_from_its_solution() {
    let update = "i ~ categorical([0.5, 0.5])\nw ~ normal(0, 1)\nV[i] += alpha*(i + w + (k < 1) - V[i])";
    let rest = "run = { steps = 400, paths = 1000 }\ntheory.solution = { V = [1, 3] }";
    let found = report(&finished(&lines("V = [0, 0]", update, "alpha = 0.2", rest), Goal::Simulate));
    assert_near(&found["tail"]["mse_x"], 1.0 + 2.0 / 9.0);
    assert_near(&found["variables"]["V"]["mse"], 1.0 + 2.0 / 9.0);
}

#[test]
fn each_variable_has_its_role_and_its_results_in_its_own_shape() {
    let text = lines(
        "Q = 'zeros(2, 3)', y = 0, s = 1, z = 0, c = 7",
        "s ~ categorical([0.25, 0.75])\nz = z/2 + 1\ny -= fast*(y - c)\nQ -= slow*(Q - [[1, 2, 3], [4, 5, 6]])",
        "fast = 1, slow = 0.5",
        "run = { steps = 2, paths = 2000 }\nmeasures = { m = 'k + z', n = 's' }",
    );
    let study = finished(&text, Goal::Simulate);
    let found = report(&study);
    let of = |name: &str, keys: [&str; 3]| json!(keys.map(|key| &found["variables"][name][key]));
    assert_eq!(of("Q", ["shape", "step", "part"]), json!([[2.0, 3.0], "slow", "y"]));
    assert_eq!(of("y", ["role", "step", "part"]), json!(["iterate", "fast", "x"]));
    assert_eq!(of("c", ["role", "step", "value"]), json!(["constant", null, [7.0]]));
    assert_eq!(found["variables"]["s"]["role"], "finite state");
    assert_eq!(found["variables"]["z"]["role"], "continuous state");
    assert_eq!(found["variables"]["Q"]["mean"]["value"], json!([[0.75, 1.5, 2.25], [3.0, 3.75, 4.5]]));
    assert_near(&found["variables"]["s"]["mean"], 1.75);
    assert_near(&found["final"]["measures"]["n"], 1.75);
    let named = [
        ("m", 3.5),
        ("mean_Q(2, 1)", 3.0),
        ("bias_Q[1, 2]", -0.5),
        ("Q_star3", 3.0),
        ("mean_y", 7.0),
        ("mse_Q", 91.0 / 16.0),
    ];
    for (name, value) in named {
        assert!(
            study.value(name).is_some_and(|found| (found - value).abs() < 1e-9),
            "{name}: {:?}",
            study.value(name)
        );
    }
}

#[test]
fn the_slope_against_k_has_an_interval_that_holds_the_truth() {
    // θ is the mean of k draws, so its MSE is 1/k.
    let held = (1..=20).filter(|seed| {
        let rest = format!("run = {{ steps = 300, paths = 800, seed = {seed} }}");
        let text =
            lines("theta = 0", "w ~ normal(0, 1)\ntheta += alpha*(w - theta)", "alpha = '1/(k + 1)'", &rest);
        let study = finished(&text, Goal::Curves);
        let [slope, margin] =
            ["k_slope_mse_theta", "k_margin_mse_theta"].map(|name| study.value(name).unwrap());
        assert!(margin < 0.2);
        (slope + 1.0).abs() <= margin
    });
    assert!(held.count() >= 19);
}

#[test]
fn sliders_and_notices_are_about_the_steps_that_are_used() {
    let of = |steps: &str| {
        study(
            &lines("u = 0, theta = 0", "u -= alpha*(u - 1)\ntheta -= eta*(theta - u)", steps, ""),
            Goal::Theory,
        )
    };
    let reversed = of("alpha = 0.01, beta = 0.5, eta = 0.1");
    let sliders: Vec<&str> = reversed.scenario.sliders.iter().map(|slider| slider.name.as_str()).collect();
    assert_eq!(sliders, ["alpha", "eta"]);
    let says = |study: &crate::study::Study, text: &str| {
        study.notices().iter().any(|notice| notice.text.contains(text))
    };
    assert!(says(&reversed, "θ is not the slow variable") && says(&reversed, "η ≤ α"));
    assert!(says(&of("alpha = 0.5, eta = '0.1*(k < 5)'"), "η is 0 at the end of the run"));
}
