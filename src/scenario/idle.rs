//! Changes that would do nothing, which are refused so that nobody takes the result for their effect.

use super::choose::panels;
use super::edit::path_of;
use super::problem::suggestion;
use super::toml::{document, plain, syntax};
use super::{Problem, Value};
use crate::formula::{canonical_name, excerpt, nearest, parse};

/// The kinds of panel that show nothing but a sweep's points.
const SWEEP_PANELS: [&str; 5] = ["sweep-mse", "sweep-bias", "map", "extrapolation", "beta-constant"];

/// What a changed scenario is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// One run or its theory, in which a swept number has its own value.
    Run,
    /// The sweep alone.
    Sweep,
    /// The figure.
    Panels,
    /// The figure of a link. A page writes idle changes into its links too, so only a slip of the pen is refused.
    Link,
}

/// Refuses the changes of `names` that led from the text `before` to the text `after`, if one of them does nothing.
pub fn check_changes(before: &str, after: &str, names: &[&str], purpose: Purpose) -> Result<(), Problem> {
    let (old, new) = (document(before)?, syntax(after)?);
    let (root, new) = (new.as_item(), plain(new.as_item()));
    let shows_sweep_alone = panels(&new)
        .iter()
        .all(|panel| SWEEP_PANELS.iter().any(|&kind| panel.child("kind") == Some(&kind.into())));
    let is_sweeping = purpose == Purpose::Sweep || (purpose == Purpose::Panels && shows_sweep_alone);
    let known = keys(&old, "params");
    for path in names.iter().filter_map(|name| path_of(root, name, &0.0.into()).ok()) {
        let Some((section @ ("params" | "steps"), key)) = path.trim_end_matches(".value").split_once('.')
        else {
            continue;
        };
        let name = canonical_name(key);
        if is_sweeping && keys(&new, "sweep").contains(&name) {
            return Err(Problem::at(
                "",
                format!(
                    "{name} is swept, so its own value changes nothing here. Set sweep.{name} to the values that you \
                 want, or unset it."
                ),
            ));
        }
        // A param with a range is meant as a slider, which a formula may come to use.
        let is_bare = matches!(
            new.get(&format!("params.{key}")),
            Some(Value::Number(_) | Value::Text(_) | Value::List(_))
        );
        if section == "params" && is_bare && !known.contains(&name) && !is_used(&new, &name, &known) {
            let known: Vec<&str> = known.iter().map(String::as_str).collect();
            if purpose == Purpose::Link && nearest(&name, &known).is_none() {
                continue;
            }
            let advice =
                if known.is_empty() { String::new() } else { format!(" {}", suggestion(&name, &known)) };
            return Err(Problem::at(
                "",
                format!("“{}” is not a param, and no formula would read it.{advice}", excerpt(key)),
            ));
        }
    }
    Ok(())
}

fn keys(document: &Value, section: &str) -> Vec<String> {
    match document.child(section) {
        Some(Value::Table(entries)) => entries.iter().map(|(key, _)| canonical_name(key)).collect(),
        _ => Vec::new(),
    }
}

/// Whether a formula within `value` may read `name`, alone or in a run of letters that is none of the `known` names.
fn is_used(value: &Value, name: &str, known: &[String]) -> bool {
    let reads = |word: &str| word.contains(name) && !known.iter().any(|known| known == word);
    match value {
        Value::Text(text) => match parse(text) {
            Ok(expr) => expr.names().into_iter().any(reads) || text.contains(&format!("{name}(")),
            Err(_) => text
                .split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_')
                .any(|word| reads(&canonical_name(word))),
        },
        Value::List(items) => items.iter().any(|item| is_used(item, name, known)),
        Value::Table(entries) => entries.iter().any(|(key, inner)| {
            !["title", "lesson", "label", "kind"].contains(&key.as_str()) && is_used(inner, name, known)
        }),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
