//! The short ways in which links and attributes choose what to show: `panels=1,3` and `sliders=alpha,flip`.

use super::read::default_panels;
use super::value::spell;
use super::{Problem, Value};

/// The items of a list, or of text that lists them with commas or spaces. `none` is the empty list.
pub(super) fn words(list: &Value) -> Vec<Value> {
    match list {
        Value::List(items) => items.clone(),
        Value::Text(text) => {
            let words = text.split([',', ' ']).filter(|word| !word.is_empty() && *word != "none");
            words.map(Value::from_written).collect()
        }
        _ => vec![list.clone()],
    }
}

pub(super) fn panel_of_kind(kind: Value) -> Value {
    Value::Table(vec![("kind".into(), kind)])
}

/// A document's panels as written, or the default ones written out.
pub(super) fn panels(document: &Value) -> Vec<Value> {
    match document.child("panel") {
        Some(written) => words(written),
        None => default_panels(document).into_iter().map(|kind| panel_of_kind(kind.into())).collect(),
    }
}

/// The panels that `choices` name, each by its position or by its kind. A kind that the document
/// lacks gives a new panel. They are shown in the order chosen, so none of them keeps its lead.
pub(super) fn chosen_panels(document: &Value, choices: &Value) -> Result<Value, Problem> {
    let all = Value::List(panels(document));
    let mut chosen = Vec::new();
    for choice in words(choices) {
        if let Value::Number(position) = choice {
            let position = spell(position);
            let missing =
                || Problem::at("", format!("The scenario has no panel {position}. They count from 1."));
            chosen.push(all.child(&position).ok_or_else(missing)?.clone());
        } else {
            let alike = words(&all).into_iter().find(|panel| panel.child("kind") == Some(&choice));
            chosen.push(alike.unwrap_or_else(|| panel_of_kind(choice)));
        }
    }
    for panel in &mut chosen {
        if let Value::Table(keys) = panel {
            keys.retain(|(key, _)| key != "lead");
        }
    }
    Ok(Value::List(chosen))
}
