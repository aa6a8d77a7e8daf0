//! The panels for decaying steps: what they draw, and that any model gets a figure or a reason.

use crate::figure::panels::{self, draw};
use crate::figure::{Figure, Shape};
use crate::scenario::Scenario;
use crate::study::Study;

use crate::tests::linalg::assert_close;

/// The figures of a reference case with the `panels` added and some numbers changed.
fn figures(name: &str, panels: &str, changes: &[(&str, f64)]) -> Vec<Figure> {
    let changes: Vec<_> = changes.iter().map(|&(name, value)| (name, value.into())).collect();
    let scenario =
        Scenario::parse(&format!("{}\n{panels}", super::case(name).text)).unwrap().with(&changes).unwrap();
    let mut study = Study::new(scenario, panels::GOAL).unwrap();
    study.finish();
    study.scenario.panels.iter().map(|panel| draw(&study, panel)).collect()
}

fn shape<'a>(figure: &'a Figure, label: &str) -> &'a Shape {
    &figure.series.iter().find(|series| series.label.starts_with(label)).unwrap().shape
}

fn line<'a>(figure: &'a Figure, label: &str) -> &'a [[f64; 2]] {
    let Shape::Line(points) = shape(figure, label) else { panic!("{label} is no line") };
    points
}

#[test]
fn the_panels_show_the_closed_forms_of_averaging() {
    let panels =
        "[[panel]]\nkind = 'scaled'\n[[panel]]\nkind = 'distribution'\n[[panel]]\nkind = 'beta-constant'";
    let drawn = figures("averaging", panels, &[("paths", 400.0)]);
    let Shape::Horizontal(level) = shape(&drawn[0], "limit") else { panic!("the limit is no level") };
    assert_close(
        &[*level, line(&drawn[0], "exact").last().unwrap()[1]],
        &[14.0, 0.001_501_843_194 * 10_001.0],
        1e-9,
    );

    let Shape::Histogram(bars) = shape(&drawn[1], "simulation") else { panic!("there are no bars") };
    let moment = |power| {
        bars.iter().map(|[from, to, height]| (to - from) * height * f64::powi((from + to) / 2.0, power)).sum()
    };
    assert_close(&[moment(0)], &[1.0], 0.01);
    assert_close(&[moment(2)], &[15.0], 0.25);
    for &[at, density] in line(&drawn[1], "Gaussian") {
        assert_close(&[density], &[(-at * at / 28.0).exp() / (28.0 * std::f64::consts::PI).sqrt()], 1e-12);
    }
    for &[beta, constant] in line(&drawn[2], "limit") {
        assert_close(&[constant], &[14.0 * beta * beta / (2.0 * beta - 1.0)], 1e-10);
    }
}

#[test]
fn the_remainder_is_the_exact_error_less_its_limit() {
    let drawn =
        figures("xi-effect", "[sweep]\nalpha_power = [0.4, 0.75]\n[[panel]]\nkind = 'remainder'", &[]);
    let points = line(&drawn[0], "exact");
    assert!(points[0][1].is_nan() && drawn[0].notes[0].contains("ξ = 0.4"));
    assert_close(&[points[1][1]], &[0.000_546_398_834_4 * 10_001.0 - 3.5], 1e-8);
}

#[test]
fn every_panel_of_every_kind_of_model_has_series_or_a_reason() {
    let names = [
        "chase",
        "gaussian",
        "lower-bound-mse",
        "rectangular",
        "rectangular-constant",
        "single-scale",
        "gtd",
    ];
    for kind in ["scaled", "distribution", "eigenvalues", "beta-constant", "remainder"] {
        let choices = ["", "'x'", "'xy'", "'y', 'x1'", "'y2', 'y1'", "'exponent'"];
        let panels = choices.map(|of| format!("[[panel]]\nkind = '{kind}'\nof = [{of}]\n")).concat();
        for (name, (steps, paths)) in names.iter().flat_map(|name| [(name, (1.0, 1.0)), (name, (30.0, 9.0))])
        {
            let drawn = figures(
                name,
                &format!("[sweep]\nbeta = [0, 0.5]\n{panels}"),
                &[("steps", steps), ("paths", paths)],
            );
            for (figure, of) in drawn.iter().zip(choices) {
                assert!(!figure.is_empty() || !figure.notes.is_empty(), "{kind} of {of} for {name}");
            }
        }
    }
}
