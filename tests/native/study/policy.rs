//! Results follow from what a model is, and not from how much its step costs.

use crate::study::Goal;

use super::{finished, report};

/// h(y) has no closed form here, so the tail's MSE_x is sampled. `dead` is a param, so its terms are compiled and run.
fn cubic(g: &str, rest: &str) -> String {
    format!(
        "format = 1\nparams = {{ dead = 0 }}\nmodel = {{ f = 'x + x^3 - y + u', g = '{g}', x0 = 0, y0 = 0 }}\n\
         noise = [{{ probabilities = [0.5, 0.5], values = {{ u = [-1, 1] }} }}]\nsteps = {{ alpha = 0.1, beta = 0.02 }}\n{rest}"
    )
}

const PADDED: &str = "y - x/2 - 1 + dead*(sin(x)*cos(y) + tanh(exp(x*y/9)) + sigmoid(x^3 - y^5))";

#[test]
fn a_term_that_is_zero_moves_no_estimate() {
    let run = "run = { steps = 40000, paths = 8 }";
    let [plain, padded] = ["y - x/2 - 1", PADDED].map(|g| report(&finished(&cubic(g, run), Goal::Simulate)));
    assert!(plain["tail"]["mse_x"]["value"].as_f64().unwrap() > 0.01);
    assert_eq!(plain["tail"]["mse_x"], padded["tail"]["mse_x"]);
}

#[test]
fn an_unused_step_does_not_make_the_steps_decay() {
    let text = |more: &str| {
        format!(
            "format = 1\nmodel = {{ f = 'x + w', x0 = 1 }}\nnoise = [{{ normal = {{ w = 1 }} }}]\n\
                 run = {{ steps = 50, paths = 4 }}\n[steps]\nalpha = 0.1\nbeta = 1\n{more}"
        )
    };
    let [plain, unused] =
        ["", "beta_power = 1\noffset = 0"].map(|more| super::study(&text(more), Goal::Theory));
    assert!(unused.scenario.schedule.is_constant());
    assert_eq!(unused.scenario.sliders, plain.scenario.sliders);
    assert_eq!(report(&unused), report(&plain));
}
