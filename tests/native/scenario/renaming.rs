//! Renaming, which must reach every use of a name and change no reading.

use super::scenarios_in;
use crate::figure::panels;
use crate::scenario::{Problem, Value, document, rename, respell_iterate};
use crate::study::{Goal, Study};

fn renamed(text: &str, path: &str, to: &str) -> Result<String, Problem> {
    rename(text, path, to, &|name| Study::named_results().iter().any(|result| result.name == name))
}

fn with_drift(f: &str) -> String {
    format!(
        "format = 1\nparams = {{ A = [[1, 2], [3, 4]], b = [1, 2], gamma = 2, gamma2 = 3 }}\nsteps = {{ alpha = 0.1, beta = 0.1 }}\n\
         model = {{ f = '{f}', g = 'y', x0 = [0, 0], y0 = 0 }}\n"
    )
}

fn with_lines(update: &str) -> String {
    format!(
        "format = 1\nparams = {{ A = [[1, 2], [3, 4]], c = 1 }}\nvariables = {{ x = [0, 0], theta = 0, spare = 0 }}\n\
         steps = {{ alpha = 0.1 }}\n[model]\nupdate = '''\n{update}'''\n"
    )
}

#[test]
fn a_name_changes_in_every_spelling() {
    for (from, to, before, after) in [
        ("gamma", "rate", r"2γx + gamma^2 − \gamma*gamma2 # gamma", "2rate x + rate^2 − rate*gamma2 # gamma"),
        ("gamma", "e1", r"2γ + x\cdot\gamma", r"2*e1 + x\cdot e1"),
        ("gamma", "ρ", "[γx1, gamma_k]", "[rho x1, rho_k]"),
        ("A", "M", "Ax + A_{12} + A^Tx + A(1, 2)", "Mx + M_{12} + M^Tx + M(1, 2)"),
        ("A", "gain", "Ax - yA21", "gain*x - y*gain21"),
        ("A", "gain", "b.*Ax", "b.*(gain*x)"),
        ("A", "gain", "b·Ax + Ax^2", "b·(gain*x) + gain*x^2"),
        ("A", "M2", "A21 + A*x", "M2(2,1) + M2*x"),
        ("b", "shift", r"by^2 + b₁ + \mathbf{b}", "shift*y^2 + shift1 + shift"),
        ("gamma", "rate", "rate*x + other", "rate*x + other"),
        ("gamma", "rate", "gamma*(x", "rate*(x"),
        ("A", "gain", r"\frac A2 x + \frac{y}2Ax", r"\frac {gain}2 x + \frac{y}2*gain*x"),
        ("gamma", "rate", r"\frac{x}\gamma + \sqrt[3]\gamma", r"\frac{x}{rate} + \sqrt[3]{rate}"),
    ] {
        let text = renamed(&with_drift(before), &format!("params.{from}"), to).unwrap();
        assert_eq!(document(&text).unwrap().get("model.f"), Some(&after.into()), "{before}");
    }
}

#[test]
fn a_product_with_c_is_told_from_a_list_of_r() {
    let with = |name: &str, values: &str| {
        format!(
            "format = 1\nparams.{name} = 0.5\nmodel = {{ f = 'x + u', x0 = 0 }}\nsteps = {{ alpha = 0.1, beta = 0 }}\n\
             noise = [{{ probabilities = [0.5, 0.5], values.u = '{values}' }}]\n"
        )
    };
    for (from, to, before, after) in [
        ("c", "rate", "c(c, 1)", "c(rate, 1)"),
        ("c", "rate", "c(c(1 - c), 1)", "c(rate(1 - rate), 1)"),
        ("r", "c", "r(1 - r); r(2 + r)", "c*(1 - c); c*(2 + c)"),
        ("r", "c", "r[1, 2]", "c*[1, 2]"),
    ] {
        assert_eq!(renamed(&with(from, before), &format!("params.{from}"), to).unwrap(), with(to, after));
    }
}

#[test]
fn a_name_changes_in_lines_but_not_where_it_is_bound() {
    for (path, to, before, after) in [
        (
            "variables.theta",
            "w",
            "\\theta_{t+1} &= \\theta_t + θ c  # theta",
            "\\mathit{w}_{t+1} &= \\mathit{w}_t + w c  # theta",
        ),
        ("variables.x", "z", "x1 -= alpha*x_2\nx -= alpha*Ax", "z1 -= alpha*z_2\nz -= alpha*Az"),
        (
            "variables.x",
            "fast",
            "x_{k+1} = Ax_k\nθ += x_{k+1}(1)",
            "fast_{k+1} = A*fast_k\nθ += fast_{k+1}(1)",
        ),
        (
            "variables.theta",
            "w",
            "L(theta) = theta^2\ntheta -= ∇_θ L(θ)",
            "L(theta) = theta^2\nw -= ∇_w L(w)",
        ),
        ("params.c", "size", "w ~ normal(0, variance = c)\nθ += w", "w ~ normal(0, variance = size)\nθ += w"),
        ("steps.alpha", "eta", "θ -= α_k θ1 + alpha", "θ -= eta_k θ1 + eta"),
        ("variables.spare", "q", "q -= alpha*q", "q -= alpha*q"),
    ] {
        let text = renamed(&with_lines(before), path, to).unwrap();
        assert_eq!(document(&text).unwrap().get("model.update"), Some(&after.into()), "{before}");
    }
}

#[test]
fn a_name_that_would_change_a_reading_is_refused() {
    for (to, f) in [
        ("e", "e^-y + x"),
        ("e", "e^-y + undefined"),
        ("pi", "π x"),
        ("T", "A^T x"),
        ("Ax", "Ax"),
        ("b1", "b_1 x"),
        ("floor", "floor(x)"),
        ("sum", "sum(x) + x"),
        ("end", "x(end) + x"),
        ("rate", "gamma + rate*x"),
    ] {
        let message = renamed(&with_drift(f), "params.gamma", to).unwrap_err().message.clone();
        assert!(message.contains(&format!("“{f}” in model, f would read differently")), "{to}: {message}");
    }
    for (to, update) in [
        ("delta", "delta = 1\nθ += delta"),
        ("t", "L(t) = c*t\nθ += L(1)"),
        ("L", "L(t) = t\nθ += 1"),
        ("k", "θ += 1/k"),
    ] {
        assert!(
            renamed(&with_lines(update), "params.c", to).unwrap_err().message.contains("read differently"),
            "{to}"
        );
    }
    for to in ["b", "x", "y2", "alpha", "offset", "beta_power", "theme"] {
        assert!(
            renamed(&with_drift("x"), "params.gamma", to).unwrap_err().message.contains("already has"),
            "{to}"
        );
    }
    let text = with_drift("x") + "compare = [{ set = { seed = 2 } }]\nlesson = { text = '{{mse_y}}' }";
    assert!(["seed", "mse_y"].iter().all(|to| renamed(&text, "params.gamma", to).is_err()));
    assert!(renamed(&text, "params.gamma", "e").is_ok());
}

/// `P`, `V`, `S`, `U` and `M` mark the places of a param, a variable, a step, a noise value and a measure.
const EVERYWHERE: &str = r#"format = 1
title = "scale w eta u size"

[params]
# scale is a gain
<P> = { value = 0.3, max = "2*0.4", scale = "linear", symbol = "scale" } # w
label = '2<P>'
B = "[<P> 0; 0 1-<P>]"

[variables]
<V> = ["<P>", 0]

[model]
update = ["<V> -= <S>*(B*<V> + <U>)  # w and u", "<V>1 += 0"]
projection = { <V> = { radius = "9*<P>" } }

[[noise]]
transition = """
1-<P>, <P>
<P>, 1-<P>"""
values = { <U> = [-1, "<P>"] }

[measures]
<M> = "norm(<V>)/<P>"

[steps]
<S> = "<P>/2"
<S>_power = 0.6

[run]
steps = "30/<P>"

[theory]
solution.<V> = "<P>"
box = { <V> = [-1, 1] }

[sweep]
<P> = [0.1, 0.2]

[view]
sliders = ["<P>", "<S>_power"]
ranges.<S> = { max = "<P>" }

[[compare]]
label = "scale"
set = { <P> = 0.2, "noise.1.values.<U>" = ["<P>", 1], steps.<S>_power = "<P>", "params.<P>.max" = 2 }

[[panel]]
kind = "measure"
of = ["<M>", "<V>2", "<V>[1]", "x"]
hide = ["MSE_<V>", "exact"]
curves = ["<P>/k", { label = "scale", formula = "<S>*t" }]

[lesson]
text = """
The scale is {{<P>}}, and $w^{{{2*<P>}}}$ has {{mse_<V> + mean_<V>(2) + <V>_star}}. \
Also {{se_<M>/<M>}}, but {{sample_size + mse_x}}."""
tries = [{ label = "{{<S>}}", set = { <V> = [1, 1], update = "<V> -= <S>*<V>", unset = "sweep.<P>" }, see = "{{<P>}}" }]
"#;

#[test]
fn a_name_changes_wherever_it_stands_and_nothing_else_does() {
    let marks = [
        ("<P>", "params.scale"),
        ("<V>", "variables.w"),
        ("<S>", "steps.eta"),
        ("<U>", "noise.1.values.u"),
        ("<M>", "measures.size"),
    ];
    let filled = |text: &str| {
        marks
            .iter()
            .fold(text.to_string(), |text, (mark, path)| text.replace(mark, path.rsplit('.').next().unwrap()))
    };
    panels::parse(&filled(EVERYWHERE)).unwrap();
    for (mark, path) in marks {
        assert_eq!(
            renamed(&filled(EVERYWHERE), path, "fresh").unwrap(),
            filled(&EVERYWHERE.replace(mark, "fresh")),
            "{path}"
        );
    }
}

#[test]
fn an_iterate_is_respelt_as_it_gains_a_component() {
    let text = respell_iterate(&with_drift("exp(x) - x_1 + αx + Ax"), "x", "x1").unwrap();
    assert_eq!(text, with_drift("exp(x1) - x_1 + α x1 + Ax1"));
    assert_eq!(respell_iterate(&text, "x1", "x").unwrap(), with_drift("exp(x) - x + α x + Ax"));
}

#[test]
fn every_example_runs_the_same_paths_under_other_names() {
    let means = |text: &str| {
        let changes = [("run.steps", 8.0.into()), ("run.paths", 2.0.into())];
        let scenario = panels::parse(text).unwrap().with(&changes).unwrap();
        let mut study = Study::new(scenario, Goal::Simulate).unwrap();
        study.finish();
        ["mean_x", "mean_y"].map(|name| study.value(name))
    };
    let mut count = 0;
    for (id, text) in [scenarios_in("www/gallery"), scenarios_in("examples/algorithms")].concat() {
        let (tree, mut changed) = (document(&text).unwrap(), text.clone());
        for table in ["params", "variables", "measures", "noise.1.values"] {
            let Some(Value::Table(entries)) = tree.get(table) else { continue };
            for (key, _) in entries.iter().filter(|(key, _)| !["x", "y"].contains(&key.as_str())) {
                count += 1;
                let result = renamed(&changed, &format!("{table}.{key}"), &format!("fresh{count}n"));
                changed = result.unwrap_or_else(|problem| panic!("{id}, {key}: {problem}"));
            }
        }
        assert_eq!(means(&changed), means(&text), "{id}");
    }
    assert!(count > 40);
}
