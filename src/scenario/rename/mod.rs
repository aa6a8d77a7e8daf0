//! Another name for a param, a step, a noise value, a variable or a measure, wherever a scenario has it.

mod names;

use toml_edit::Item;

use super::assign::assign;
use super::edit::path_of;
use super::toml::{plain, syntax};
use super::value::position;
use super::{Problem, Scenario, Value, live_spans};
use crate::formula::{Name, Origin, Syntax, canonical_name, check_name, excerpt, renamed, substituted};
use crate::notation;
use names::{IsResult, keys, supplied};

/// The tables whose keys are names, with no positions in their paths.
const KEYED_BY_NAME: &str = "params variables steps measures sweep view.ranges model.projection theory.solution theory.box noise.values noise.normal";
/// The keys whose text is prose or a keyword.
const NO_FORMULAS: &str = "title label symbol chapter kind algorithm scale x_scale y_scale theme panels";
/// The keys whose text is always read as a matrix, as that of a noise's values is.
const MATRICES: &str = "noise.transition noise.probabilities mdp.transition mdp.features";
/// What a link or a case means by these comes before any param.
const VIEW_WORDS: &str = "theme sliders panels unset";

fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The text in which the name that is defined at `path`, such as `params.rate`, is `to`. Comments and layout stay.
///
/// `is_result` knows the names of the results that a lesson may quote.
///
/// # Errors
///
/// If `to` is no name or is taken, or if any formula would read differently with it.
pub fn rename(text: &str, path: &str, to: &str, is_result: &dyn Fn(&str) -> bool) -> Result<String, Problem> {
    let to = check_name(to).map_err(|message| Problem::at(path, message))?;
    let (section, from) =
        (path.split('.').next().unwrap_or_default(), path.rsplit('.').next().unwrap_or_default());
    let from = canonical_name(from);
    if from == to {
        return Ok(text.into());
    }
    let document = syntax(text)?.into_mut();
    let scenario = Scenario::parse(text).ok();
    let mut renaming = Renaming::new(document.as_item(), scenario.as_ref(), is_result);
    let is_defined =
        |own: &Name| own.origin != Origin::Supplied || own.name.ends_with("_power") || own.name == "offset";
    if renaming.model.iter().chain(&renaming.measures).any(|own| own.name == to && is_defined(own))
        || among(&to, VIEW_WORDS)
        || to.strip_suffix("_power").is_some_and(|step| section == "steps" || renaming.is_step(step))
        || (section != "variables" && scenario.as_ref().is_some_and(|scenario| scenario.layout.reserves(&to)))
    {
        return Err(taken(path, &to));
    }
    let names = if section == "measures" { &mut renaming.measures } else { &mut renaming.model };
    if names.iter().all(|own| own.name != from || own.origin == Origin::Supplied) {
        return Err(Problem::at(path, format!("The scenario has no “{}” to rename.", excerpt(&from))));
    }
    let mut pairs = vec![(from.clone(), to.clone())];
    if section == "steps" {
        pairs.push((format!("{from}_power"), format!("{to}_power")));
    }
    for own in names.iter_mut().filter(|own| own.origin != Origin::Supplied) {
        own.new = pairs.iter().find(|pair| pair.0 == own.name).map(|pair| pair.1.clone());
    }
    (renaming.pairs, renaming.is_measure) = (pairs, section == "measures");
    let result = renaming.text(text)?;
    match scenario.and_then(|_| Scenario::parse(&result).err()) {
        Some(problem) => {
            Err(Problem::at(path, format!("{from} cannot be called {to}. {}", problem.without_line())))
        }
        None => Ok(result),
    }
}

/// The text with `x1` for `x` in the drifts and the noise, or the other way round, as an iterate gains or loses components.
pub fn respell_iterate(text: &str, from: &str, to: &str) -> Result<String, Problem> {
    let document = syntax(text)?.into_mut();
    let mut renaming = Renaming::new(document.as_item(), None, &|_| false);
    renaming.model.retain(|own| own.name != from && own.name != to);
    renaming.model.push(Name { new: Some(to.into()), shape: (1, 1), ..Name::new(from, Origin::Key) });
    renaming.is_iterate = true;
    renaming.text(text)
}

/// The formula of a `document` with other words for some names. Its other names are `kept` as they are.
pub(super) fn with_words(formula: &str, document: &Value, words: &[(&str, &str)], kept: &str) -> String {
    let mut names = names::of_model(document, None);
    for own in &mut names {
        own.new =
            words.iter().find(|(old, new)| *old == own.name && old != new).map(|(_, new)| new.to_string());
    }
    names.extend(supplied(kept));
    substituted(formula, Syntax::Formula, &names)
}

fn taken(path: &str, name: &str) -> Problem {
    Problem::at(path, format!("{name} already has a meaning here. Choose another name."))
}

/// A path with no positions: `noise.values` for `noise.2.values`.
fn outline(path: &str) -> String {
    path.split('.').filter(|part| position(part).is_none()).collect::<Vec<_>>().join(".")
}

fn within(path: &str, part: &str) -> String {
    if path.is_empty() { part.into() } else { format!("{path}.{part}") }
}

struct Renaming<'a> {
    root: &'a Item,
    document: Value,
    model: Vec<Name>,
    measures: Vec<Name>,
    /// The old and the new name, and for a step those of its power.
    pairs: Vec<(String, String)>,
    is_measure: bool,
    /// Whether only the drifts and the noise change, and with no check.
    is_iterate: bool,
    is_result: IsResult<'a>,
}

impl<'a> Renaming<'a> {
    fn new(root: &'a Item, scenario: Option<&Scenario>, is_result: IsResult<'a>) -> Self {
        let document = plain(root);
        let (model, measures) =
            (names::of_model(&document, scenario), keys(document.child("measures"), Origin::Key));
        Self {
            root,
            document,
            model,
            measures,
            pairs: Vec::new(),
            is_measure: false,
            is_iterate: false,
            is_result,
        }
    }

    fn is_step(&self, name: &str) -> bool {
        keys(self.document.child("steps"), Origin::Key).iter().any(|own| own.name == name)
    }

    fn text(&self, text: &str) -> Result<String, Problem> {
        let mut document = syntax(text)?.into_mut();
        assign(document.as_item_mut(), &self.value("", &self.document)?, false);
        Ok(document.to_string())
    }

    /// What stands at `path`, or is set there by a case or a try, under the new name.
    fn value(&self, path: &str, value: &Value) -> Result<Value, Problem> {
        let place = outline(path);
        Ok(match value {
            Value::Text(text) => Value::Text(self.words(path, &place, text)?),
            Value::List(lines) if place == "model.update" => {
                let texts = lines.iter().map(|line| if let Value::Text(text) = line { text } else { "" });
                let whole = self.words(path, &place, &texts.clone().collect::<Vec<_>>().join("\n"))?;
                let mut rows = whole.split('\n');
                let line = |text: &str| {
                    Value::Text(rows.by_ref().take(text.split('\n').count()).collect::<Vec<_>>().join("\n"))
                };
                Value::List(texts.map(line).collect())
            }
            Value::List(items) => {
                let mut list = Vec::new();
                for (at, item) in items.iter().enumerate() {
                    list.push(self.value(&within(path, &(at + 1).to_string()), item)?);
                }
                Value::List(list)
            }
            Value::Table(entries) => {
                let mut table = Vec::new();
                for (key, inner) in entries {
                    table.push(if among(&place, "compare.set lesson.tries.set") {
                        self.change(key, inner)?
                    } else {
                        (self.key(path, key)?, self.value(&within(path, key), inner)?)
                    });
                }
                Value::Table(table)
            }
            Value::Bool(_) | Value::Number(_) => value.clone(),
        })
    }

    /// A key of the table at `path`.
    fn key(&self, path: &str, key: &str) -> Result<String, Problem> {
        let place = outline(path);
        let name = canonical_name(key);
        if !among(&place, KEYED_BY_NAME) || self.is_measure != (place == "measures") {
            Ok(key.into())
        } else if self.pairs.iter().any(|pair| pair.1 == name) {
            Err(taken(path, &name))
        } else {
            Ok(self.pairs.iter().find(|pair| pair.0 == name).map_or(key, |pair| &pair.1).into())
        }
    }

    /// The path that the name of a change stands for, and that name after the renaming.
    fn target(&self, name: &str) -> Result<(String, String), Problem> {
        let is_bare = !name.contains('.');
        let path = path_of(self.root, name, &Value::Table(Vec::new()))
            .ok()
            .filter(|_| is_bare)
            .unwrap_or(name.into());
        let (mut old, mut new) = (String::new(), String::new());
        for part in path.split('.') {
            new = within(&new, &self.key(&old, part)?);
            old = within(&old, part);
        }
        let spelt = match new.rsplit('.').next() {
            _ if is_bare && !self.is_measure && self.pairs.iter().any(|pair| pair.1 == name) => {
                return Err(taken(&path, name));
            }
            _ if new == path => name,
            Some(last) if is_bare && self.document.get(&path).is_some() => last,
            _ => &new,
        };
        Ok((path.clone(), spelt.into()))
    }

    /// One change of a case or a try. TOML reads `model.g = …` with no quotes as a table.
    fn change(&self, name: &str, value: &Value) -> Result<(String, Value), Problem> {
        Ok(match value {
            Value::Text(path) if name == "unset" => (name.into(), Value::Text(self.target(path)?.1)),
            Value::Table(_) if !name.contains('.') => (name.into(), self.value(name, value)?),
            _ => {
                let (path, name) = self.target(name)?;
                (name, self.value(&path, value)?)
            }
        })
    }

    /// The text at `path`, whose [`outline`] is `place`.
    fn words(&self, path: &str, place: &str, text: &str) -> Result<String, Problem> {
        let (table, key) = place.rsplit_once('.').unwrap_or(("", place));
        let is_drift = among(place, "model.f model.g");
        if self.is_iterate {
            let syntax = if is_drift { Syntax::Formula } else { Syntax::Entries };
            let is_read = is_drift || place.starts_with("noise.");
            return Ok(if is_read { substituted(text, syntax, &self.model) } else { text.into() });
        }
        let among_names =
            |syntax, names: &[Name]| renamed(text, syntax, names).ok_or_else(|| self.misread(path, text));
        let and = |mut names: Vec<Name>, words| {
            names.extend(supplied(words));
            names
        };
        match place {
            "model.update" => among_names(Syntax::Lines, &self.model),
            "view.sliders" => {
                let slider = |word: &str| {
                    let name = word.trim_end_matches([',', ' ']);
                    Ok(self.key("view.ranges", name)? + &word[name.len()..])
                };
                text.split_inclusive([',', ' ']).map(slider).collect()
            }
            "panel.of" | "mdp.reset" => {
                among_names(Syntax::Formula, &and(self.quantities(), "x y xy rmspbe rmsve"))
            }
            "panel.hide" => Ok(self.legend_name(text)),
            "panel.curves" | "panel.curves.formula" => {
                among_names(Syntax::Formula, &and(self.model.clone(), "t"))
            }
            _ if place.starts_with("lesson.") && !among(key, "order chapter") => self.prose(path, text),
            _ if is_drift || table == "measures" => among_names(Syntax::Formula, &self.model),
            _ if among(key, NO_FORMULAS) && !among(table, KEYED_BY_NAME) => Ok(text.into()),
            _ if (among(place, MATRICES) || table == "noise.values") && path.ends_with(key) => {
                among_names(Syntax::Matrix, &self.model)
            }
            _ => among_names(Syntax::Entries, &self.model),
        }
    }

    /// What panels can draw: the variables and the measures.
    fn quantities(&self) -> Vec<Name> {
        self.model
            .iter()
            .filter(|own| own.origin == Origin::Variable)
            .chain(&self.measures)
            .cloned()
            .collect()
    }

    /// A name in a legend, such as `MSE_θ`.
    fn legend_name(&self, text: &str) -> String {
        let (before, name) = text.split_at(if text.starts_with("MSE_") { 4 } else { 0 });
        let name = canonical_name(name);
        match self.quantities().into_iter().find(|own| own.name == name) {
            Some(Name { new: Some(new), .. }) => {
                notation::plain(&format!("${before}{}$", notation::of_name(&new, &[])))
            }
            _ => text.into(),
        }
    }

    /// A lesson's text. Only its live numbers are formulas.
    fn prose(&self, path: &str, text: &str) -> Result<String, Problem> {
        let written =
            ["params", "steps"].map(|section| keys(self.document.child(section), Origin::Key)).concat();
        let mut numbers = self.model.clone();
        numbers.retain(|own| written.iter().any(|key| key.name == own.name));
        numbers.extend(supplied("k"));
        let (mut result, mut copied, quantities) = (String::new(), 0, self.quantities());
        for span in live_spans(text) {
            let formula = &text[span.clone()];
            let new = names::of_live_number(formula, &numbers, &quantities, self.is_result)
                .and_then(|names| renamed(formula, Syntax::Formula, &names))
                .ok_or_else(|| self.misread(path, formula))?;
            result.extend([&text[copied..span.start], &new]);
            copied = span.end;
        }
        Ok(result + &text[copied..])
    }

    fn misread(&self, path: &str, text: &str) -> Problem {
        let problem = Problem::at(path, "");
        let quoted = if text.trim().contains('\n') {
            "the text".into()
        } else {
            format!("“{}”", excerpt(text.trim()))
        };
        let message = format!(
            "With the name {}, {quoted} in {} would read differently. Choose another name.",
            self.pairs[0].1, problem.place
        );
        problem.reworded(|_| message)
    }
}
