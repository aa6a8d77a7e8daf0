use crate::scenario::{Scenario, Value, document, edit, set, to_text};

use super::{SMALL, replaced, scenarios_in};

fn edited(path: &str, written: &str) -> String {
    edit(SMALL, path, Some(&Value::from_written(written))).unwrap()
}

#[test]
fn a_change_touches_nothing_else() {
    assert_eq!(set(SMALL, &[("alpha", 1e-7.into())]).unwrap(), replaced("0.01 # fast", "1e-7 # fast"));
    assert_eq!(set(SMALL, &[("flip", 0.5.into())]).unwrap(), replaced("value = 0.3", "value = 0.5"));
    assert_eq!(edited("noise.1.values.u.2", "3"), replaced("[-1, 1]", "[-1, 3]"));
    assert_eq!(edited("noise.1.values.v", "[0,2]"), replaced("[-1, 1] }", "[-1, 1], v = [0, 2] }"));
    assert_eq!(edit(SMALL, "params.flip.max", None).unwrap(), replaced(", max = 0.99", ""));
    assert_eq!(edit(SMALL, "run.seed", None).unwrap(), SMALL);
}

#[test]
fn new_sections_are_written_as_people_write_them() {
    assert_eq!(edited("run.steps", "1e10"), format!("{SMALL}\n[run]\nsteps = 10000000000\n"));
    let second = replaced("[steps]", "[[noise]]\nnormal = { w = 1 }\n\n[steps]");
    assert_eq!(edited("noise.2.normal.w", "1"), second);
    assert_eq!(edit(&second, "noise.2", None).unwrap(), SMALL);
}

#[test]
fn a_bare_param_keeps_its_value_when_it_gains_a_range() {
    let text = edit(&edited("params.rate", "2"), "params.rate.max", Some(&5.0.into())).unwrap();
    assert!(text.contains("rate = { value = 2, max = 5 }"), "{text}");
}

#[test]
fn replacing_a_table_keeps_the_comments_of_what_stays() {
    let text = edited("steps", "{ offset = 3, alpha = 0.5 }");
    assert!(text.ends_with("[steps]\noffset = 3\nalpha = 0.5 # fast\n"), "{text}");
}

#[test]
fn default_panels_can_be_changed_and_chosen() {
    let kinds = |text: &str| {
        Scenario::parse(text).unwrap().panels.iter().map(|panel| panel.kind.clone()).collect::<Vec<_>>()
    };
    let text = edited("panel.2.y_scale", "linear");
    assert_eq!(kinds(&text), ["paths", "mse"]);
    let chosen = set(&text, &[("panels", "mse,phase,1".into()), ("sliders", "none".into())]).unwrap();
    assert_eq!(kinds(&chosen), ["mse", "phase", "paths"]);
    let scenario = Scenario::parse(&chosen).unwrap();
    assert!(scenario.panels[0].y_scale.is_some() && scenario.sliders.is_empty());
}

#[test]
fn a_path_that_leads_nowhere_is_refused() {
    for path in ["noise.3.normal", "noise.0", "model..f", "noise.1.values.u.9", "model.f.1", ""] {
        assert!(edit(SMALL, path, Some(&1.0.into())).is_err(), "{path}");
    }
}

#[test]
fn a_document_survives_the_trip_through_a_plain_tree() {
    for (name, text) in [scenarios_in("tests/cases"), scenarios_in("www/gallery")].concat() {
        let tree = document(&text).unwrap();
        assert_eq!(document(&to_text(&tree).unwrap()).unwrap(), tree, "{name}");
    }
}
