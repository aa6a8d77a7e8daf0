//! `[variables]`, and the `update` of `[model]`.

use super::field::{Field, Read};
use super::{mdp, model, variables};
use crate::formula::{Surroundings, parse_lines, timed};

use crate::scenario::{Array, Layout, Lines, Noise, Param, Part, Problem, System, Value, Variable, limits};

/// The lines with their noise, and the variables as they are declared. Which of them are iterates shows in the model.
pub fn system(root: &Field, params: &[Param], constants: &[(String, Array)]) -> Read<(System, Layout)> {
    let section = root.section("model");
    if let Some(other) = ["f", "g", "x0", "y0"].iter().find_map(|key| section.get(key)) {
        return other.refuse("A model has update lines, or f and g with x0 and y0, but not both. The starts of lines go under [variables].");
    }
    section.only(&["update", "spread", "projection"])?;
    let mut taken: Vec<(String, &str)> = params
        .iter()
        .map(|param| (param.name.clone(), if param.is_step_key { "[steps]" } else { "[params]" }))
        .collect();
    taken.extend(root.section("steps").named_entries()?.into_iter().map(|(name, _)| (name, "[steps]")));
    taken.extend(constants.iter().map(|(name, _)| (name.clone(), "[params]")));
    let noise = model::noise(root, taken.iter().map(|(name, _)| name.clone()).collect())?;
    taken.extend(noise.iter().flat_map(Noise::names).map(|name| (name.into(), "[[noise]]")));
    let variables = declared(root, &section, &taken, constants)?;
    let names: Vec<&str> = variables.iter().map(|variable| variable.name.as_str()).collect();
    let mdp = root.get("mdp").map(|field| mdp::for_lines(&field, &names)).transpose()?;

    let update = section.section("update");
    let text = match update.value {
        Value::List(_) => update
            .items(crate::formula::MAX_LINES)?
            .iter()
            .map(Field::text)
            .collect::<Read<Vec<_>>>()?
            .join("\n"),
        _ => update.text()?,
    };
    let supplied = mdp.as_ref().map_or(&[][..], mdp::supplied_names).iter().copied();
    let is_free =
        |name: &&str| !names.contains(&timed(name).0) && !taken.iter().any(|(own, _)| own == timed(name).0);
    let others: Vec<&str> =
        taken.iter().map(|(name, _)| name.as_str()).chain(supplied.filter(is_free)).collect();
    let arrays: Vec<&str> = variables
        .iter()
        .filter(|variable| variable.start.len() > 1)
        .map(|variable| variable.name.as_str())
        .collect();
    let lines = parse_lines(&text, &Surroundings { variables: &names, arrays: &arrays, others: &others })
        .map_err(|error| Problem::in_text(&update.path, &text, error))?;
    Ok((
        System::Lines {
            lines: Lines { path: update.path, text, lines, taken },
            noise,
            mdp: mdp.map(Box::new),
            algorithm: None,
        },
        Layout::new(variables),
    ))
}

fn declared(
    root: &Field,
    model: &Field,
    taken: &[(String, &str)],
    constants: &[(String, Array)],
) -> Read<Vec<Variable>> {
    let mut variables: Vec<Variable> = Vec::new();
    for (name, field) in root.section("variables").named_entries()? {
        if let Some((_, section)) = taken.iter().find(|(own, _)| *own == name) {
            return field.refuse(format!("{name} is defined under {section} too. Remove one of them."));
        } else if variables.iter().any(|variable| variable.name == name) {
            return field.refuse(format!("{name} is defined twice. Remove one of them."));
        } else if timed(&name).0 != name {
            return field.refuse(format!("A variable's name has no step index. Write {}.", timed(&name).0));
        }
        let Array { shape, numbers } = variables::start(&field, constants)?;
        let count = numbers.len() + variables.iter().map(|variable| variable.start.len()).sum::<usize>();
        field.at_most(count, limits::NUMBERS, "numbers in the variables")?;

        variables.push(Variable {
            name,
            shape,
            start: numbers,
            start_path: field.path,
            step: 0,
            projection: None,
            part: Part::X,
        });
    }
    let projection = model.section("projection");
    for (name, set) in variables::by_name(
        &projection,
        &variables.iter().map(|variable| variable.name.as_str()).collect::<Vec<_>>(),
    )? {
        for variable in variables.iter_mut().filter(|variable| variable.name == name) {
            variable.projection = Some(variables::region(&set, variable.start.len())?);
        }
    }
    Ok(variables)
}
