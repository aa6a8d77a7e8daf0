//! Panels of update lines take and show the author's names.

use crate::figure::label::plain;
use crate::figure::{Figure, Role, Shape, panels};
use crate::study::Study;

/// The variable y is fast, and Q is slow.
const LINES: &str = r#"format = 1
variables = { Q = "zeros(2, 2)", y = 0, s = 1 }
steps = { mu = 0.5, eta = 0.1 }
run = { steps = 40, paths = 16 }
measures = { late = "y + k", held = "y + s", plain = "y" }
[model]
update = '''
s ~ categorical([0.5, 0.5])
y -= mu*(y - s)
Q -= eta*(Q - y*[[1, 2], [3, 4]])
'''
"#;

fn figure(kind: &str, rest: &str) -> Figure {
    let scenario = panels::parse(&format!("{LINES}[[panel]]\nkind = '{kind}'\n{rest}")).unwrap();
    let mut study = Study::new(scenario, panels::GOAL).unwrap();
    study.finish();
    panels::draw_all(&study).remove(0)
}

fn levels(figure: &Figure) -> Vec<f64> {
    let level = |shape: &Shape| {
        if let Shape::Horizontal(level) = shape { Some((level * 1e6).round() / 1e6) } else { None }
    };
    figure.series.iter().filter_map(|series| level(&series.shape)).collect()
}

#[test]
fn an_entry_may_be_written_in_many_ways() {
    for name in ["Q(2, 1)", "Q[2,1]", "Q[2][1]", "Q_{2,1}", "Q3", "Q_3", "Q₃"] {
        let found = figure("paths", &format!("of = ['{name}']"));
        assert_eq!((found.y.label.as_str(), levels(&found)), ("$Q_{2,1}$", vec![4.5]), "{name}");
    }
    for (name, says) in [("Q(3, 1)", "Q (2 × 2)"), ("Q[0]", "count from 1"), ("s", "[measures]")] {
        let found = figure("paths", &format!("of = ['{name}']"));
        assert!(found.is_empty() && found.notes[0].contains(says), "{:?}", found.notes);
    }
}

#[test]
fn a_variable_comes_before_the_part_of_its_name() {
    for name in ["y", "x"] {
        let found = figure("paths", &format!("of = ['{name}']"));
        assert_eq!((plain(&found.y.label), levels(&found)), ("y".into(), vec![1.5]));
    }
    assert_eq!(figure("scaled", "").y.label, "$MSE_Q/η_k$");
    assert_eq!(figure("scaled", "of = ['y']").y.label, "$MSE_y/μ_k$");
}

#[test]
fn a_measure_of_k_or_of_the_state_has_no_level_at_the_equilibrium() {
    assert_eq!(levels(&figure("measure", "")), [1.5]);
}

#[test]
fn no_theory_is_drawn_against_errors_from_another_point() {
    for kind in ["mse", "bias", "scaled", "distribution", "bounds", "decoupled"] {
        let is_theory = |role: Role| matches!(role, Role::Exact | Role::Asymptotic | Role::Bound);
        let has_theory = |rest: &str| figure(kind, rest).series.iter().any(|series| is_theory(series.role));
        assert!(has_theory("") && !has_theory("[theory]\nsolution = { Q = 0 }"), "{kind}");
    }
}

#[test]
fn the_mse_panel_states_the_window_of_its_slope() {
    let found = figure("mse", "of = ['Q']\nslope = [2, 8]");
    assert!(found.series.iter().any(|series| series.remark.starts_with("slope −")));
    assert!(found.notes.iter().any(|note| note.contains("= 2 to 8")), "{:?}", found.notes);
}
