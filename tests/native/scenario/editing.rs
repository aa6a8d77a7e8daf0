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

#[test]
fn tries_and_cases_follow_the_items_that_they_name_by_position() {
    let text = r#"panel = [{ kind = "paths", case = 2 }, { kind = "mse" }, { kind = "bias" }]
noise = [{ normal = { u = 1 } }, { normal = { w = 1 } }]
compare = [{ set = {} }, { set = { "noise.2.normal.w" = 2 } }]
[[lesson.tries]]
set = { "panel.3.x_scale" = "log", panel.2.title = "a", unset = "panel.1.case", alpha = 1 }
"#;
    let holds = |changed: String, path: &str, written: &str| {
        assert_eq!(document(&changed).unwrap().get(path), Some(&Value::from_written(written)), "{changed}");
    };
    let (tried, without) = ("lesson.tries.1.set", |path| edit(text, path, None).unwrap());
    let no_first = r#"{ "panel.2.x_scale" = "log", panel.1.title = "a", alpha = 1 }"#;
    holds(without("panel.1"), tried, no_first);
    let others = Value::from_written(r#"[{ kind = "mse" }, { kind = "bias" }]"#);
    holds(edit(text, "panel", Some(&others)).unwrap(), tried, no_first);
    let turned = r#"{ "panel.1.x_scale" = "log", unset = "panel.2.case", alpha = 1 }"#;
    holds(set(text, &[("panels", "3,1".into())]).unwrap(), tried, turned);
    holds(without("noise.1"), "compare.2.set", r#"{ "noise.1.normal.w" = 2 }"#);
    holds(without("compare.1"), "panel.1.case", "1");
    holds(without("compare.2"), "panel.1", r#"{ kind = "paths" }"#);
}
