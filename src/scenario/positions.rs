//! Keeps cases, tries and panels pointing at the same items when a list of tables loses one or changes its order.

use super::Value;
use super::choose::panels;
use super::value::position;

/// Where the items of a list have gone.
pub(super) struct Moves {
    /// The dotted path of the list.
    list: String,
    /// For each old place, the new one. Both count from 0.
    places: Vec<Option<usize>>,
}

impl Moves {
    /// The moves that an edit at `path` made between two documents, if it is an edit that can make any.
    pub fn of_edit(path: &str, before: &Value, after: &Value) -> Option<Self> {
        if path == "panel" {
            return Some(Self { list: path.into(), places: matched(&panels(before), &panels(after)) });
        }
        let (list, last) = path.rsplit_once('.')?;
        let gone = position(last)?;
        let (Value::List(old), Value::List(new)) = (before.get(list)?, after.get(list)?) else { return None };
        let place = |at: usize| (at != gone).then(|| at - usize::from(at > gone));
        (new.len() < old.len() && matches!(old[0], Value::Table(_)))
            .then(|| Self { list: list.into(), places: (0..old.len()).map(place).collect() })
    }

    /// The edits by which a `document` follows the moves. What pointed at an item that is gone is removed.
    pub fn edits(&self, document: &Value) -> Vec<(String, Option<Value>)> {
        let mut edits = Vec::new();
        for (list, key) in [("compare", "set"), ("lesson.tries", "set"), ("panel", "case")] {
            let Some(Value::List(items)) = document.get(list) else { continue };
            for (at, item) in items.iter().enumerate() {
                let Some(old) = item.child(key) else { continue };
                let new = match old {
                    Value::Table(changes) => Some(Value::Table(self.changes("", changes))),
                    Value::Number(case) => {
                        self.part("compare", &case.to_string()).map(|case| Value::from_written(&case))
                    }
                    _ => continue,
                };
                if new.as_ref() != Some(old) {
                    edits.push((format!("{list}.{}.{key}", at + 1), new));
                }
            }
        }
        edits
    }

    /// The `changes` that stand under `path`. TOML reads `panel.2.hide = …` with no quotes as nested tables.
    fn changes(&self, path: &str, changes: &[(String, Value)]) -> Vec<(String, Value)> {
        let change = |(name, value): &(String, Value)| {
            Some(match value {
                Value::Text(gone) if name == "unset" => (name.clone(), Value::Text(self.path("", gone)?)),
                Value::Table(inner) if !name.contains('.') && !inner.is_empty() => {
                    let inner = self.changes(&joined(path, name), inner);
                    (self.path(path, name).filter(|_| !inner.is_empty())?, Value::Table(inner))
                }
                _ => (self.path(path, name)?, value.clone()),
            })
        };
        changes.iter().filter_map(change).collect()
    }

    /// What a dotted `path` under `parent` has become.
    fn path(&self, parent: &str, path: &str) -> Option<String> {
        let (mut old, mut new) = (parent.to_string(), String::new());
        for part in path.split('.') {
            new = joined(&new, &self.part(&old, part)?);
            old = joined(&old, part);
        }
        Some(new)
    }

    fn part(&self, parent: &str, part: &str) -> Option<String> {
        let Some(at) = position(part).filter(|_| parent == self.list) else { return Some(part.into()) };
        self.places.get(at).map_or(Some(part.into()), |place| Some((place.as_ref()? + 1).to_string()))
    }
}

fn joined(path: &str, part: &str) -> String {
    if path.is_empty() { part.into() } else { format!("{path}.{part}") }
}

/// For each `old` panel, the place of a `new` one that is the same, or else that is of its kind.
fn matched(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let mut places = vec![None; old.len()];
    for by_kind in [false, true] {
        for (at, panel) in old.iter().enumerate() {
            let is_alike =
                |other: &Value| other == panel || by_kind && other.child("kind") == panel.child("kind");
            let is_free = |place: usize| !places.contains(&Some(place));
            places[at] = places[at].or((0..new.len()).find(|&place| is_alike(&new[place]) && is_free(place)));
        }
    }
    places
}
