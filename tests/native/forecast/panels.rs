//! The forecast in figures and by name, and theory held against the simulation.

use crate::figure::panels::{self, GOAL};
use crate::figure::{Figure, Role, Shape};
use crate::study::Study;

fn study(model: &str, rest: &str, kinds: &[&str]) -> Study {
    let panels: String = kinds.iter().map(|kind| format!("[[panel]]\nkind = '{kind}'\n")).collect();
    let text =
        format!("format = 1\nmodel = {{ {model} }}\nnoise = [{{ normal = {{ w = 2 }} }}]\n{rest}\n{panels}");
    Study::new(panels::parse(&text).unwrap(), GOAL).unwrap()
}

fn figures(mut study: Study) -> Vec<Figure> {
    study.finish();
    panels::draw_all(&study)
}

fn has(figure: &Figure, role: Role) -> bool {
    figure.series.iter().any(|series| series.role == role)
}

const KINKED: &str = "f = 'x + w1', g = 'y - abs(x)', x0 = 1, y0 = 0";
const STEPS: &str = "steps = { alpha = 0.05, beta = 0.01 }\nrun = { steps = 2000, paths = 256 }\nsweep = { alpha = [0.03, 0.06] }";
const KINDS: [&str; 7] = ["mse", "bias", "scaled", "sweep-mse", "sweep-bias", "paths", "phase"];

#[test]
fn a_kinked_model_has_a_forecast_in_every_panel() {
    for (figure, kind) in figures(study(KINKED, STEPS, &KINDS)).iter().zip(KINDS) {
        assert!(has(figure, Role::Forecast), "{kind}");
        assert!(
            figure.notes.is_empty() && figure.series.iter().all(|series| !series.faded),
            "{kind}: {:?}",
            figure.notes
        );
        assert_eq!(has(figure, Role::ForecastBand), kind == "paths");
    }
}

#[test]
fn a_linear_model_gets_no_second_curve() {
    for (figure, kind) in
        figures(study("f = 'x + w1', g = 'y - x', x0 = 1, y0 = 0", STEPS, &KINDS)).iter().zip(KINDS)
    {
        assert_eq!(has(figure, Role::Forecast), ["paths", "phase"].contains(&kind), "{kind}");
    }
}

#[test]
fn the_ellipse_is_at_the_present_step() {
    let mut study = study(KINKED, STEPS, &["phase"]);
    study.advance(10);
    let figure = &panels::draw_all(&study)[0];
    let Shape::Line(ellipse) =
        &figure.series.iter().find(|series| series.role == Role::Forecast).unwrap().shape
    else {
        panic!()
    };
    let centre = ellipse[1..].iter().map(|point| point[1]).sum::<f64>() / (ellipse.len() - 1) as f64;
    assert!((centre - 0.95_f64.powi(10)).abs() < 1e-3, "{centre}");
}

#[test]
fn the_ellipse_of_the_tracking_error_holds_95_percent_of_the_paths() {
    // y still moves, so x lags behind its target.
    for model in [
        "f = 'x - y^2 + w1', g = 'y - 1 + 3*w1 + w2', x0 = 0, y0 = 3",
        "f = ['x1 - 3*y + w1', 'x2 + sin(y) + w1 + w2'], g = 'y + w2', x0 = [0, 0], y0 = 3",
    ] {
        let rest = "steps = { alpha = 0.1, beta = 0.002 }\nrun = { steps = 300, paths = 2048 }\n\
                    panel = [{ kind = 'phase', of = ['error'] }]";
        let figure = &figures(study(model, rest, &[]))[0];
        let shape = |label: &str| &figure.series.iter().find(|series| series.label == label).unwrap().shape;
        let (Shape::Line(ellipse), Shape::Cloud(cloud)) = (shape("≈ forecast"), shape("last step")) else {
            panic!()
        };
        let is_inside = |point: &&[f64; 2]| {
            let is_left =
                |[a, b]: [[f64; 2]; 2]| (b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0]);
            ellipse.windows(2).all(|side| is_left([side[0], side[1]]))
        };
        let share = cloud.iter().filter(is_inside).count() as f64 / cloud.len() as f64;
        // Four standard errors.
        assert!((share - 0.95).abs() < 0.02, "{model}: {share}");
    }
}

#[test]
fn a_forecast_that_misses_is_faded_with_one_line() {
    // A uniform start has a far smaller sixth moment than a Gaussian one.
    let model = "f = 'x', g = 'y - x^6', x0 = 0, y0 = 0, spread = 2";
    let steps = "steps = { alpha = 0.01, beta = 0.01 }\nrun = { steps = 200, paths = 2048 }";
    let figure = &figures(study(model, steps, &["bias"]))[0];
    let lines: Vec<_> =
        figure.notes.iter().filter(|note| note.contains("disagrees with the simulation")).collect();
    assert_eq!(lines.len(), 1, "{:?}", figure.notes);
    assert!(figure.series.iter().any(|series| series.faded && series.role == Role::Forecast));
    assert!(figure.series.iter().all(|series| !series.faded || series.role == Role::Forecast));
}

#[test]
fn a_forecast_that_ends_says_why() {
    let figure = &figures(study(
        "f = 'x - 1 + w1', x0 = 0, projection = { x = { max = 1 } }",
        "steps = { alpha = 0.01 }\nrun = { steps = 900, paths = 32 }",
        &["mse"],
    ))[0];
    assert!(
        has(figure, Role::Forecast)
            && figure.notes.iter().any(|note| note.starts_with("The forecast ends at k = 15")),
        "{:?}",
        figure.notes
    );
}

#[test]
fn it_waits_for_the_first_picture() {
    let mut study = study(KINKED, STEPS, &["mse"]);
    while study.picture() < 1.0 {
        assert_eq!(study.cases[0].forecast().unwrap().points().count(), 0);
        let task = study.next_task().unwrap();
        study.absorb(task.run(&mut crate::compiler::Interpreter));
    }
}

#[test]
fn at_a_kink_its_fixed_point_is_the_predicted_steady_state() {
    let mut study = study(KINKED, STEPS, &["mse"]);
    study.finish();
    let bias = (2.0 * 0.05 / 1.95 / std::f64::consts::PI).sqrt();
    for name in ["predicted_bias_y", "forecast_bias_y", "forecast_mean_y"] {
        super::assert_near(study.value(name).unwrap(), bias, 0.005);
    }
    super::assert_near(study.value("forecast_mse_x").unwrap(), 0.05 / 1.95, 0.005);
}

#[test]
fn a_slider_waits_for_one_turn_at_most() {
    let mut study = study(
        "f = '[-x2 - x1*(1 - x1^2) + w1/100, x1]', x0 = [1, 1]",
        "steps = { alpha = 0.01 }\nrun = { steps = 30000, paths = 2 }",
        &["mse"],
    );
    study.restart().unwrap();
    let task = study.next_task().unwrap();
    study.absorb(task.run(&mut crate::compiler::Interpreter));
    let reached = |study: &Study| study.cases[0].forecast().unwrap().points().count();
    let first = reached(&study);
    assert!(first > 0 && !study.cases[0].forecast().unwrap().is_done());
    while study.picture() < 1.0 {
        assert_eq!(reached(&study), first);
        let task = study.next_task().unwrap();
        study.absorb(task.run(&mut crate::compiler::Interpreter));
    }
}
