//! A tree of values to a checked [`Scenario`], one file for each group of sections.

mod array;
mod field;
mod lines;
mod mdp;
mod model;
mod numbers;
mod random_mdp;
mod run;
mod steps;
mod variables;
mod view;

use field::{Field, Read};

use super::{FORMAT, Formula, Mdp, Scenario, System, Value, limits};
use crate::formula::canonical_name;
use crate::report::number;
use crate::sorting::sort;

/// The keys at the top of a document.
pub(super) const SECTIONS: [&str; 16] = [
    "format",
    "title",
    "params",
    "variables",
    "model",
    "noise",
    "mdp",
    "measures",
    "steps",
    "run",
    "theory",
    "sweep",
    "compare",
    "view",
    "panel",
    "lesson",
];

pub(super) fn scenario(
    text: &str,
    document: &Value,
    panel_kinds: Option<&'static [&'static str]>,
) -> Read<Scenario> {
    let names = defined_names(document);
    let root = Field { value: document, path: String::new(), numbers: &[], names: &names };
    check_format(&root)?;
    root.only(&SECTIONS)?;
    let keys = steps::StepKeys::read(&root.section("steps"))?;
    let numbers::Numbers { params, schedule: all_steps, step_formulas } = numbers::params(&root, &keys)?;
    let numbers: Vec<(&str, f64)> = params.iter().map(|param| (param.name.as_str(), param.value)).collect();
    let root = Field { numbers: &numbers, ..root };
    let constants = numbers::constants(&root)?;
    let symbols = numbers::symbols(&root)?;

    let has_lines = root.section("model").get("update").is_some();
    let section = root.section(if has_lines || root.get("mdp").is_none() { "model" } else { "mdp" });
    let (system, layout, schedule) = if has_lines {
        let (system, layout) = lines::system(&root, &params, &constants)?;
        (system, layout, all_steps)
    } else {
        let taken = params.iter().map(|param| &param.name).chain(constants.iter().map(|(name, _)| name));
        let (system, starts) = short_form(&root, taken.cloned().collect())?;
        let (layout, schedule) = variables::x_and_y(&section, starts, &all_steps, &system.names())?;
        variables::check_names(&root, &layout)?;
        (system, layout, schedule)
    };
    keys.refuse_unused(&system.names())?;
    let has_weights = view::has_weights(&system, &layout, &schedule);
    let mut scenario = Scenario {
        text: text.into(),
        title: root.text_at("title")?,
        spread: section.optional("spread", Field::not_negative)?.unwrap_or(0.0),
        measures: measures(&root.section("measures"), has_lines && system.mdp().is_some())?,
        schedule,
        step_formulas,
        run: run::run(&root.section("run"))?,
        theory: run::theory(&root.section("theory"), &layout, &constants)?,
        sweep: run::sweep(&root.section("sweep"), &symbols)?,
        compare: root.each("compare", limits::ITEMS, &|case| run::variant(case, &["label", "set"]))?,
        sliders: Vec::new(),
        theme: view::theme(&root.section("view"))?,
        panels: view::panels(&root, panel_kinds, has_weights)?,
        panel_kinds,
        lesson: root.optional("lesson", view::lesson)?,
        params: params.clone(),
        constants,
        symbols,
        system,
        layout,
    };
    steps::check(&scenario)?;
    scenario.sliders = view::sliders(&root, &scenario)?;
    Ok(scenario)
}

/// The panels of a document that chooses none. It need not be a valid scenario.
pub(crate) fn default_panels(document: &Value) -> Vec<&'static str> {
    let may_have_weights = document.child("mdp").is_some() && document.get("model.update").is_some();
    let read = may_have_weights.then(|| scenario("", document, None).ok()).flatten();
    view::default_panels(
        document,
        read.is_some_and(|read| view::has_weights(&read.system, &read.layout, &read.schedule)),
    )
}

/// A model that is given by f and g or by a named algorithm, and its starts of x and y.
fn short_form(root: &Field, taken: Vec<String>) -> Read<(System, [Vec<f64>; 2])> {
    if let Some(variables) = root.get("variables") {
        return variables.refuse(
            "These are the variables of update lines. Add the lines as update under [model], or remove them.",
        );
    }
    match (root.get("mdp"), root.get("model").or(root.get("noise"))) {
        (Some(_), Some(other)) => {
            other.refuse("An [mdp] goes with an algorithm, or with update lines. Remove either it or this.")
        }
        (Some(section), None) => mdp::system(&section),
        (None, _) => model::system(root, taken),
    }
}

/// The names of the params, the variables, the noise and the measures, sorted.
fn defined_names(document: &Value) -> Vec<String> {
    let sources = match document.child("noise") {
        Some(Value::List(sources)) => &sources[..],
        other => other.map_or(&[][..], std::slice::from_ref),
    };
    let noise = sources.iter().flat_map(|source| [source.child("values"), source.child("normal")]);
    let mut names = Vec::new();
    for table in noise.chain(["params", "variables", "measures"].map(|key| document.child(key))) {
        if let Some(Value::Table(entries)) = table {
            names.extend(entries.iter().take(limits::KEYS).map(|(key, _)| canonical_name(key)));
        }
    }
    sort(&mut names);
    names
}

fn check_format(root: &Field) -> Read<()> {
    let format = root.need("format", &format!("format = {FORMAT} as the first line"))?;
    match format.number()? {
        version if version == FORMAT as f64 => Ok(()),
        version if version > FORMAT as f64 => format.refuse(format!(
            "This scenario is in format {}, and this release reads format {FORMAT}. Open it in a newer twoscale.",
            number(version)
        )),
        _ => format.expected(&FORMAT.to_string()),
    }
}

/// The measures, which `may_call` the errors of an MDP.
fn measures(section: &Field, may_call: bool) -> Read<Vec<(String, Formula)>> {
    let functions = if may_call { &Mdp::ERRORS[..] } else { &[] };
    let entries = section.named_entries()?;
    section.at_most(entries.len(), limits::ITEMS, "measures")?;
    entries.into_iter().map(|(name, field)| Ok((name, field.formula_calling(functions)?))).collect()
}
