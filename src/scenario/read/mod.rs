//! A tree of values to a checked [`Scenario`], one file for each group of sections.

mod array;
mod field;
mod mdp;
mod model;
mod numbers;
mod random_mdp;
mod run;
mod view;

use field::{Field, Read};
pub(super) use view::default_panels;

use super::{FORMAT, Formula, Scenario, Value, limits};
use crate::report::number;

/// The keys at the top of a document.
pub(super) const SECTIONS: [&str; 15] = [
    "format", "title", "params", "model", "noise", "mdp", "measures", "steps", "run", "theory", "sweep",
    "compare", "view", "panel", "lesson",
];

/// Whether a name is x, y or one of their components.
pub(crate) fn is_iterate(name: &str) -> bool {
    name.strip_prefix(['x', 'y']).is_some_and(|index| index.bytes().all(|digit| digit.is_ascii_digit()))
}

pub(super) fn scenario(text: &str, document: &Value) -> Read<Scenario> {
    let root = Field { value: document, path: String::new(), numbers: &[] };
    check_format(&root)?;
    root.only(&SECTIONS)?;
    let params = numbers::params(&root)?;
    let numbers: Vec<(&str, f64)> = params.iter().map(|param| (param.name.as_str(), param.value)).collect();
    let root = Field { numbers: &numbers, ..root };
    let constants = numbers::constants(&root)?;

    let (section, (system, start)) = match (root.get("mdp"), root.get("model").or(root.get("noise"))) {
        (Some(_), Some(other)) => {
            return other.refuse("An [mdp] is a whole model. Remove either it or this.");
        }
        (Some(section), None) => ("mdp", mdp::system(&section)?),
        (None, _) => {
            let names = params.iter().map(|param| &param.name).chain(constants.iter().map(|(name, _)| name));
            ("model", model::system(&root, names.cloned().collect())?)
        }
    };
    let mut scenario = Scenario {
        text: text.into(),
        title: root.text_at("title")?,
        projection: model::projection(&root.section(section), &start)?,
        measures: measures(&root.section("measures"))?,
        schedule: numbers::schedule(&params)?,
        run: run::run(&root.section("run"))?,
        theory: run::theory(&root.section("theory"), &start)?,
        sweep: run::sweep(&root.section("sweep"))?,
        compare: root.each("compare", limits::ITEMS, &run::variant)?,
        sliders: Vec::new(),
        theme: view::theme(&root.section("view"))?,
        panels: view::panels(&root)?,
        lesson: root.optional("lesson", view::lesson)?,
        params: params.clone(),
        constants,
        system,
        start,
    };
    scenario.sliders = view::sliders(&root, &scenario)?;
    Ok(scenario)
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
