//! Bindings for `crate::scenario`. Each takes a scenario as TOML text, and throws an `Error` whose
//! `detail` is the [`Problem`].

use js_sys::{Array, ArrayBuffer, Object, Reflect};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::data::{plain, typed};
use crate::figure::panels;
use crate::scenario::{self, Problem, Purpose, Value, link};
use crate::sorting::distinct;
use crate::study::Study;

/// Deeper than any scenario, and so the end of an object that holds itself.
const DEEPEST: usize = 16;

impl From<Problem> for JsValue {
    fn from(problem: Problem) -> Self {
        let error = js_sys::Error::new(&problem.to_string());
        let _ = Reflect::set(&error, &"detail".into(), &plain(&problem));
        error.into()
    }
}

/// The problem of a host's value that no scenario can hold.
pub(super) fn foreign(path: &str) -> Problem {
    Problem::at(path, "This must be a number, a string, a boolean, an array or a table of those.")
}

/// The dotted path of a `part` of what is at `path`.
pub(super) fn within(path: &str, part: &str) -> String {
    if path.is_empty() { part.into() } else { format!("{path}.{part}") }
}

pub(super) fn purpose_of(name: &str) -> Purpose {
    match name {
        "sweep" => Purpose::Sweep,
        "panels" => Purpose::Panels,
        _ => Purpose::Run,
    }
}

pub(super) fn value_of(given: &JsValue, path: &str, depth: usize) -> Result<Value, Problem> {
    if let Some(value) = given.as_f64().map(Value::Number).or(given.as_bool().map(Value::Bool)) {
        return Ok(value);
    }
    if let Some(text) = given.as_string() {
        return Ok(Value::Text(text));
    }
    if !given.is_object() || depth == DEEPEST {
        return Err(foreign(path));
    }
    if given.is_array() || ArrayBuffer::is_view(given) {
        let item =
            |(at, item): (usize, JsValue)| value_of(&item, &within(path, &(at + 1).to_string()), depth + 1);
        return Array::from(given).iter().enumerate().map(item).collect::<Result<_, _>>().map(Value::List);
    }
    let mut entries = Vec::new();
    for entry in Object::entries(given.unchecked_ref::<Object>()).iter() {
        let entry: Array = entry.unchecked_into();
        let (key, value) = (entry.get(0).as_string().unwrap_or_default(), entry.get(1));
        if !value.is_null_or_undefined() {
            let value = value_of(&value, &within(path, &key), depth + 1)?;
            entries.push((key, value));
        }
    }
    Ok(Value::Table(entries))
}

/// The value at a dotted path, or `undefined`. The empty path gives the whole document as a plain object.
/// The text need only be valid TOML.
#[wasm_bindgen(js_name = fieldAt)]
pub fn field_at(text: &str, path: &str) -> Result<Option<Ts<Value>>, JsValue> {
    let document = scenario::document(text)?;
    let field = if path.is_empty() { Some(&document) } else { document.get(path) };
    Ok(field.map(typed))
}

/// The text with the value at a dotted path replaced, or removed if `value` is `undefined`. Lists count
/// from 1, and the position after the last appends. Comments and layout are kept.
#[wasm_bindgen]
pub fn edit(text: &str, path: &str, value: &JsValue) -> Result<String, JsValue> {
    let value = if value.is_null_or_undefined() { None } else { Some(value_of(value, path, 0)?) };
    Ok(scenario::edit(text, path, value.as_ref())?)
}

/// The text with a param, a step key, a run key or a dotted path set to `value`.
#[wasm_bindgen]
pub fn set(text: &str, name: &str, value: &JsValue) -> Result<String, JsValue> {
    Ok(scenario::set(text, &[(name, value_of(value, name, 0)?)])?)
}

/// As [`set`], with the value as it is written in a link or on a command line: `0.05`, `true`, `[1,2]`
/// or a formula with no quotes.
#[wasm_bindgen(js_name = setWritten)]
pub fn set_written(text: &str, name: &str, written: &str) -> Result<String, JsValue> {
    Ok(scenario::set(text, &[(name, Value::from_written(written))])?)
}

/// Throws if one of the changes of `names`, which led from `before` to `after`, does nothing for the `purpose`.
#[wasm_bindgen(js_name = checkChanges)]
pub fn check_changes(
    before: &str,
    after: &str,
    names: Vec<String>,
    #[wasm_bindgen(unchecked_param_type = "\"run\" | \"sweep\" | \"panels\"")] purpose: &str,
) -> Result<(), JsValue> {
    Ok(scenario::check_changes(
        before,
        after,
        &names.iter().map(String::as_str).collect::<Vec<_>>(),
        purpose_of(purpose),
    )?)
}

/// Throws if a file of so many bytes is too large for a scenario, so that it need not be read.
#[wasm_bindgen(js_name = checkSize)]
pub fn check_size(bytes: f64) -> Result<(), JsValue> {
    Ok(scenario::limits::check_text(bytes as usize)?)
}

pub(super) fn entries<'a>(ids: &'a [String], texts: &'a [String]) -> Vec<(&'a str, &'a str)> {
    ids.iter().zip(texts).map(|(id, text)| (id.as_str(), text.as_str())).collect()
}

/// The text that a link holds, or `undefined` if it names no scenario. `ids` and `texts` are the gallery.
#[wasm_bindgen(js_name = readLink)]
pub fn read_link(address: &str, ids: Vec<String>, texts: Vec<String>) -> Result<Option<String>, JsValue> {
    Ok(link::read(address, &entries(&ids, &texts))?)
}

/// The part of a link after `#`. Throws if the scenario is too large for a safe link.
#[wasm_bindgen(js_name = writeLink)]
pub fn write_link(text: &str, ids: Vec<String>, texts: Vec<String>) -> Result<String, JsValue> {
    Ok(link::write(text, &entries(&ids, &texts))?)
}

/// The folder of the site at a typed address, and the page within it. Throws if that is no whole web address.
#[wasm_bindgen(js_name = siteAddress, unchecked_return_type = "[folder: string, page: string]")]
pub fn site_address(typed: &str) -> Result<Vec<String>, JsValue> {
    let link::Site { folder, page } = link::Site::parse(typed)?;
    Ok(vec![folder, page])
}

/// What [`set`] would replace: the value as it is written, or else the default of a key that is no live number.
#[wasm_bindgen(js_name = settingAt)]
pub fn setting_at(text: &str, name: &str) -> Result<Option<Ts<Value>>, JsValue> {
    if let Some(written) = scenario::written_at(text, name)? {
        return Ok(Some(typed(&written)));
    }
    let scenario = panels::parse(text)?;
    let default = match name.rsplit('.').next() {
        Some("variance_reduction") => Value::Bool(scenario.run.variance_reduction),
        Some("extrapolate") => Value::Bool(scenario.run.extrapolate),
        Some("precision") => scenario.run.precision.into(),
        Some("spread") => scenario.spread.into(),
        _ => return Ok(None),
    };
    Ok(Some(typed(&default)))
}

/// The params and step keys, as an object from name to value.
#[wasm_bindgen(js_name = scenarioNumbers, unchecked_return_type = "Record<string, number>")]
pub fn scenario_numbers(text: &str) -> Result<JsValue, JsValue> {
    let numbers = panels::parse(text)?.params.into_iter().map(|param| (param.name, param.value.into()));
    Ok(plain(&Value::Table(numbers.collect())))
}

/// The keys of `[steps]`.
#[wasm_bindgen(js_name = stepKeys)]
pub fn step_keys() -> Vec<String> {
    scenario::Schedule::KEYS.map(String::from).into()
}

/// The text in which the name that is defined at `path` is `to` everywhere. Throws if a formula would then read differently.
#[wasm_bindgen]
pub fn rename(text: &str, path: &str, to: &str) -> Result<String, JsValue> {
    let is_result = |name: &str| Study::named_results().iter().any(|result| result.name == name);
    Ok(scenario::rename(text, path, to, &is_result)?)
}

/// The text with `x1` for `x` in the drifts and the noise, or the other way round.
#[wasm_bindgen(js_name = respellIterate)]
pub fn respell_iterate(text: &str, from: &str, to: &str) -> Result<String, JsValue> {
    Ok(scenario::respell_iterate(text, from, to)?)
}

/// The kinds of the panels that a scenario gets if it chooses none.
#[wasm_bindgen(js_name = defaultPanels)]
pub fn default_panels(text: &str) -> Result<Vec<String>, JsValue> {
    Ok(scenario::default_panels(&scenario::document(text)?).into_iter().map(String::from).collect())
}

/// A kind of panel, as the page offers it.
#[derive(serde::Serialize, tsify::Tsify)]
pub struct PanelChoice {
    /// Its name in a scenario.
    kind: String,
    /// The heading that it stands under.
    group: String,
    /// What the page calls it.
    caption: String,
    /// The words that follow the caption.
    shows: String,
}

/// Every kind of panel, group by group.
#[wasm_bindgen(js_name = panelChoices, unchecked_return_type = "PanelChoice[]")]
pub fn panel_choices() -> JsValue {
    let groups = distinct(panels::KINDS.iter().map(|kind| kind.group).collect());
    let kinds =
        groups.into_iter().flat_map(|group| panels::KINDS.iter().filter(move |kind| kind.group == group));
    let choice = |kind: &panels::Kind| PanelChoice {
        kind: kind.name.into(),
        group: kind.group.heading().into(),
        caption: kind.caption.into(),
        shows: kind.shows.into(),
    };
    plain(&kinds.map(choice).collect::<Vec<_>>())
}
