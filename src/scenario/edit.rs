//! Changes to a scenario's text that keep its comments and layout.

use toml_edit::Item;

use super::assign::{assign, keeping_headings, push, remove_entry, remove_item, tidy, written};
use super::choose::{chosen_panels, panels, words};
use super::positions::Moves;
use super::problem::suggestion;
use super::read::SECTIONS;
use super::toml::{plain, syntax};
use super::value::position;
use super::{Problem, RunSettings, Schedule, Value, limits};
use crate::formula::{canonical_name, excerpt};

/// The most parts in a path, and the deepest nesting of a value.
const DEEPEST: usize = 16;

/// The text with the value at a dotted path replaced, or removed if `value` is `None`.
///
/// Lists count from 1, and the position after the last appends. The text must be valid TOML, but need
/// not be a valid scenario. Cases and tries that name an item by its position follow it if it moves.
pub fn edit(text: &str, path: &str, value: Option<&Value>) -> Result<String, Problem> {
    let mut document = syntax(text)?.into_mut();
    keeping_headings(&mut document, |root| put_and_follow(root, path, value))?;
    Ok(document.to_string())
}

/// The text with each change made. A name is a param, a step key, a run key or a dotted path.
/// The name `unset` removes the path that is its value.
pub fn set(text: &str, changes: &[(&str, Value)]) -> Result<String, Problem> {
    Ok(changed(text, changes)?.0)
}

/// What the text has written where [`set`] would put `name`.
pub fn written_at(text: &str, name: &str) -> Result<Option<Value>, Problem> {
    let document = syntax(text)?;
    let path = path_of(document.as_item(), name, &0.0.into())?;
    Ok(plain(document.as_item()).get(&path).cloned())
}

/// A document that is given as a plain tree, as TOML.
pub fn to_text(document: &Value) -> Result<String, Problem> {
    let Value::Table(entries) = document else {
        return Err(Problem::at("", "A scenario is TOML text, or an object with the same keys."));
    };
    limits::check_text(least_bytes(document))?;
    let mut written = toml_edit::DocumentMut::new();
    for (key, value) in entries {
        put(written.as_item_mut(), key, Some(value))?;
    }
    let text = written.to_string();
    limits::check_text(text.len()).map(|()| text)
}

/// As [`set`], with the new document's tree as well.
pub(super) fn changed(text: &str, changes: &[(&str, Value)]) -> Result<(String, Value), Problem> {
    let mut document = syntax(text)?.into_mut();
    for (name, value) in changes {
        let root = document.as_item_mut();
        if let ("unset", Value::Text(path)) = (*name, value) {
            unset(root, path)?;
            continue;
        }
        match (path_of(root, name, value)?.as_str(), value) {
            ("view.panels", _) => put_and_follow(root, "panel", Some(&chosen_panels(&plain(root), value)?))?,
            (path @ "view.sliders", Value::Text(_)) => put(root, path, Some(&Value::List(words(value))))?,
            (path, _) => put(root, path, Some(value))?,
        }
    }
    let text = document.to_string();
    limits::check_text(text.len())?;
    Ok((text, plain(document.as_item())))
}

/// Removes what a name or a path stands for, which must be there.
fn unset(root: &mut Item, name: &str) -> Result<(), Problem> {
    let document = plain(root);
    let with_panels = Value::Table(vec![("panel".into(), Value::List(panels(&document)))]);
    let is_there = |path: &String| document.get(path).or(with_panels.get(path)).is_some();
    let paths = [Some(name.into()), path_of(root, name, &Value::Table(Vec::new())).ok()];
    if let Some(path) = paths.into_iter().flatten().find(is_there) {
        return put(root, &path, None);
    }
    let (parent, key) =
        name.rsplit_once('.').map_or((Some(&document), name), |(parent, key)| (document.get(parent), key));
    let advice = match parent {
        Some(Value::Table(entries)) if !entries.is_empty() => {
            suggestion(key, &entries.iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>())
        }
        _ => "Name a path that it has, such as run.steps.".into(),
    };
    Err(Problem::at("", format!("The scenario has no “{}” to unset. {advice}", excerpt(name))))
}

/// The dotted path that a name stands for in this document.
pub(super) fn path_of(root: &Item, name: &str, value: &Value) -> Result<String, Problem> {
    // These come before the params, so that a link can choose its view whatever the scenario names.
    if ["theme", "sliders", "panels"].contains(&name) {
        return Ok(format!("view.{name}"));
    }
    let spelt = canonical_name(name.strip_prefix("params.").unwrap_or(name));
    let params: Vec<(&str, &Item)> =
        root.get("params").and_then(Item::as_table_like).map_or(Vec::new(), |table| table.iter().collect());
    if let Some((key, param)) = params.iter().find(|(key, _)| canonical_name(key) == spelt) {
        let keeps_range = param.is_table_like() && !matches!(value, Value::Table(_));
        return Ok(format!("params.{key}{}", if keeps_range { ".value" } else { "" }));
    }
    if name.contains('.') {
        return Ok(name.into());
    }
    for section in ["steps", "variables"] {
        let mut keys =
            root.get(section).and_then(Item::as_table_like).into_iter().flat_map(|table| table.iter());
        if let Some((key, _)) = keys.find(|(key, _)| canonical_name(key) == spelt) {
            return Ok(format!("{section}.{key}"));
        }
    }
    let system = if root.get("model").is_none() && root.get("mdp").is_some() { "mdp" } else { "model" };
    let homes: [(&str, &[&str]); 5] = [
        ("steps", &Schedule::KEYS),
        ("run", &RunSettings::KEYS),
        (system, &["x0", "y0", "spread"]),
        ("model", &["f", "g", "update"]),
        ("mdp", &["algorithm", "discount"]),
    ];
    if let Some((section, _)) = homes.iter().find(|(_, keys)| keys.contains(&&*spelt)) {
        return Ok(format!("{section}.{spelt}"));
    }
    if SECTIONS.contains(&name) {
        return Ok(name.into());
    }
    let mut known: Vec<&str> = params.iter().map(|(key, _)| *key).collect();
    known.extend(Schedule::KEYS.iter().chain(&RunSettings::KEYS));
    let advice = suggestion(name, &known);
    Err(Problem::at("", format!("“{}” is not a param, a step key or a run key. {advice}", excerpt(name))))
}

/// As [`put`], and keeps whatever names an item by its position pointing at that item.
fn put_and_follow(root: &mut Item, path: &str, value: Option<&Value>) -> Result<(), Problem> {
    if path != "panel" && value.is_some() {
        return put(root, path, value);
    }
    let before = plain(root);
    put(root, path, value)?;
    let after = plain(root);
    let edits = Moves::of_edit(path, &before, &after).map(|moves| moves.edits(&after)).unwrap_or_default();
    edits.iter().try_for_each(|(path, value)| put(root, path, value.as_ref()))
}

fn put(root: &mut Item, path: &str, value: Option<&Value>) -> Result<(), Problem> {
    let parts: Vec<&str> = path.split('.').collect();
    if parts.len() > DEEPEST || parts.contains(&"") || value.is_some_and(|value| !fits(value, DEEPEST)) {
        return Err(Problem::at("", format!("“{}” cannot be set to this in a scenario.", excerpt(path))));
    }
    limits::check_text(value.map_or(0, least_bytes))?;
    // The default panels are written out before one of them is changed.
    if path.starts_with("panel.") && root.get("panel").is_none() {
        let panels = Value::List(panels(&plain(root)));
        descend(root, &["panel"], Some(&panels), true);
    }
    descend(root, &parts, value, true)
        .ok_or_else(|| Problem::at("", format!("The scenario has no place “{}”.", excerpt(path))))
}

/// Fewer bytes than a value's text will take. Writing out a value that is far too large would exhaust the memory.
fn least_bytes(value: &Value) -> usize {
    match value {
        Value::List(items) => items.iter().map(|item| least_bytes(item) + 2).sum(),
        Value::Table(entries) => entries.iter().map(|(_, item)| least_bytes(item)).sum(),
        _ => 1,
    }
}

fn fits(value: &Value, depth: usize) -> bool {
    match value {
        Value::List(items) => depth > 0 && items.iter().all(|item| fits(item, depth - 1)),
        Value::Table(entries) => depth > 0 && entries.iter().all(|(_, item)| fits(item, depth - 1)),
        _ => true,
    }
}

/// Makes the change below `item`. None if the path leads nowhere.
fn descend(item: &mut Item, parts: &[&str], value: Option<&Value>, is_root: bool) -> Option<()> {
    let (&part, rest) = parts.split_first()?;
    let index = position(part).filter(|_| !item.is_table_like());
    let exists = index.map_or(item.get(part), |index| item.get(index)).is_some();
    match value {
        None if !exists => return Some(()),
        None if rest.is_empty() => {
            return match index {
                Some(index) => remove_item(item, index),
                None => remove_entry(item, part),
            };
        }
        Some(value) if !exists => return add(item, part, &nested(rest, value)?, is_root),
        _ => {}
    }
    let child = match index {
        Some(index) => item.get_mut(index)?,
        None => item.get_mut(part)?,
    };
    match value {
        Some(value) if rest.is_empty() => assign(child, value, is_root),
        // A bare param gains a range, or a list in a sweep gives way to one.
        Some(value) if position(rest[0]).is_none() && child.is_value() && !child.is_table_like() => {
            let mut table = nested(rest, value)?;
            if let (Value::Table(entries), false) = (&mut table, child.is_array() || rest[0] == "value") {
                entries.insert(0, ("value".into(), plain(child)));
            }
            assign(child, &table, is_root);
        }
        _ => descend(child, rest, value, false)?,
    }
    Some(())
}

/// `value` within the tables and lists that a path passes through.
fn nested(parts: &[&str], value: &Value) -> Option<Value> {
    parts.iter().rev().try_fold(value.clone(), |inner, &part| match position(part) {
        None => Some(Value::Table(vec![(part.into(), inner)])),
        Some(0) => Some(Value::List(vec![inner])),
        Some(_) => None,
    })
}

fn add(item: &mut Item, part: &str, value: &Value, is_root: bool) -> Option<()> {
    if let Some(table) = item.as_table_like_mut() {
        table.insert(part, written(value, is_root));
        tidy(item);
        return Some(());
    }
    let is_next = position(part)?.checked_sub(1).is_none_or(|last| item.get(last).is_some());
    is_next.then(|| push(item, value))?
}
