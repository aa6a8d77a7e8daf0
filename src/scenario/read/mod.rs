//! A tree of values to a checked [`Scenario`], one file for each group of sections.

mod array;
mod field;
mod mdp;
mod model;
mod numbers;
mod random_mdp;
mod run;
mod variables;
mod view;

use field::{Field, Read};
pub(super) use view::default_panels;

use super::{FORMAT, Formula, Scenario, Value, limits};
use crate::formula::canonical_name;
use crate::report::number;

/// The keys at the top of a document.
pub(super) const SECTIONS: [&str; 15] = [
    "format", "title", "params", "model", "noise", "mdp", "measures", "steps", "run", "theory", "sweep",
    "compare", "view", "panel", "lesson",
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
    let params = numbers::params(&root)?;
    let numbers: Vec<(&str, f64)> = params.iter().map(|param| (param.name.as_str(), param.value)).collect();
    let root = Field { numbers: &numbers, ..root };
    let constants = numbers::constants(&root)?;

    let (section, (system, starts)) = match (root.get("mdp"), root.get("model").or(root.get("noise"))) {
        (Some(_), Some(other)) => {
            return other.refuse("An [mdp] is a whole model. Remove either it or this.");
        }
        (Some(section), None) => ("mdp", mdp::system(&section)?),
        (None, _) => {
            let names = params.iter().map(|param| &param.name).chain(constants.iter().map(|(name, _)| name));
            ("model", model::system(&root, names.cloned().collect())?)
        }
    };
    let section = root.section(section);
    let (layout, schedule) = variables::x_and_y(&section, starts, &params)?;
    variables::check_names(&root, &layout)?;
    let mut scenario = Scenario {
        text: text.into(),
        title: root.text_at("title")?,
        spread: section.optional("spread", Field::not_negative)?.unwrap_or(0.0),
        measures: measures(&root.section("measures"))?,
        schedule,
        run: run::run(&root.section("run"))?,
        theory: run::theory(&root.section("theory"), &layout)?,
        sweep: run::sweep(&root.section("sweep"))?,
        compare: root.each("compare", limits::ITEMS, &run::variant)?,
        sliders: Vec::new(),
        theme: view::theme(&root.section("view"))?,
        panels: view::panels(&root, panel_kinds)?,
        panel_kinds,
        lesson: root.optional("lesson", view::lesson)?,
        params: params.clone(),
        constants,
        system,
        layout,
    };
    scenario.sliders = view::sliders(&root, &scenario)?;
    Ok(scenario)
}

/// The names of the params, the noise and the measures, sorted.
fn defined_names(document: &Value) -> Vec<String> {
    let sources = match document.child("noise") {
        Some(Value::List(sources)) => &sources[..],
        other => other.map_or(&[][..], std::slice::from_ref),
    };
    let noise = sources.iter().flat_map(|source| [source.child("values"), source.child("normal")]);
    let mut names = Vec::new();
    for table in noise.chain([document.child("params"), document.child("measures")]) {
        if let Some(Value::Table(entries)) = table {
            names.extend(entries.iter().take(limits::KEYS).map(|(key, _)| canonical_name(key)));
        }
    }
    names.sort_unstable();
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

fn measures(section: &Field) -> Read<Vec<(String, Formula)>> {
    let entries = section.named_entries()?;
    section.at_most(entries.len(), limits::ITEMS, "measures")?;
    entries.into_iter().map(|(name, field)| Ok((name, field.formula()?))).collect()
}
