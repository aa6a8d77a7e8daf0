//! The variables of `[model]` and of `[mdp]`, with their steps and projections.

use super::array::{describe, is_array};
use super::field::{Field, Read};
use crate::formula::{Time, canonical_name, excerpt, timed};
use crate::graph::{Graph, Scope, Tensor, elaborate};
use crate::report::number;
use crate::scenario::problem::suggestion;
use crate::scenario::{Array, Layout, Part, Problem, Region, Schedule, Value, Variable};

/// The variables x and y of `section`, given their `starts`, and the steps that move them. One with an empty start
/// is left out, and so is its step, unless that is among the names that the formulas `read`.
pub fn x_and_y(
    section: &Field,
    starts: [Vec<f64>; 2],
    steps: &Schedule,
    read: &[&str],
) -> Read<(Layout, Schedule)> {
    let projection = section.section("projection");
    projection.only(&Part::ALL.map(Part::name))?;
    let (mut variables, mut used) = (Vec::new(), Vec::new());
    for (part, start) in Part::ALL.into_iter().zip(starts) {
        let (name, step) = (part.name(), part.pick("alpha", "beta"));
        let projection = projection.get(name).map(|set| region(&set, start.len())).transpose()?;
        if start.is_empty() {
            continue;
        }
        variables.push(Variable {
            name: name.into(),
            shape: vec![start.len()],
            start,
            start_path: format!("{}.{name}0", section.path),
            step: used.len(),
            projection,
            part,
        });
        let missing = || {
            Problem::at(
                &format!("steps.{step}"),
                format!("This is missing. Add {step} = 0.01 under [steps]."),
            )
        };
        used.push(steps.place(step).ok_or_else(missing)?);
    }
    for place in read
        .iter()
        .map(|name| timed(name))
        .filter(|(_, time)| *time == Time::Present)
        .filter_map(|(name, _)| steps.place(name))
    {
        used.extend((!used.contains(&place)).then_some(place));
    }
    Ok((Layout::new(variables), steps.only(&used)))
}

/// The entries of a table whose keys must be among the `names` of the variables.
pub fn by_name<'a>(table: &Field<'a>, names: &[&str]) -> Read<Vec<(String, Field<'a>)>> {
    let entries: Vec<_> =
        table.entries()?.into_iter().map(|(key, field)| (canonical_name(key), field)).collect();
    match entries.iter().find(|(name, _)| !names.contains(&name.as_str())) {
        Some((name, field)) => {
            field.refuse(format!("“{}” is not a key here. {}", excerpt(name), suggestion(name, names)))
        }
        None => Ok(entries),
    }
}

/// A number, a vector or a matrix, written out or as a formula of the params.
pub fn start(field: &Field, constants: &[(String, Array)]) -> Read<Array> {
    let is_formula = matches!(field.value, Value::Text(_))
        && (!is_array(field) || field.array().is_err() && field.formula().is_ok());
    let mut array = if is_formula {
        let formula = field.formula()?;
        let (graph, scope) = (&mut Graph::new(), &mut Scope::default());
        field
            .numbers
            .iter()
            .for_each(|&(name, value)| scope.insert(name, Tensor::scalar(graph.parameter(value))));
        for (name, array) in constants
            .iter()
            .filter(|(name, _)| formula.expr.names().iter().any(|read| read.contains(name.as_str())))
        {
            scope.insert_array(name, &array.shape, graph.parameters(&array.numbers));
        }
        let value =
            elaborate(graph, &formula.expr, scope).map_err(|error| Problem::in_formula(&formula, error))?;
        let shape = if value.columns == 1 { vec![value.rows] } else { vec![value.rows, value.columns] };
        Array {
            shape,
            numbers: value.entries.iter().map(|&entry| graph.value(entry).unwrap_or(f64::NAN)).collect(),
        }
    } else {
        field.array()?
    };
    if let Some(&stray) = array.numbers.iter().find(|number| !number.is_finite()) {
        return field.refuse(format!("This must be finite, but has {}.", number(stray)));
    }
    if array.shape.len() > 2 {
        return field.refuse(format!(
            "A variable is a number, a vector or a matrix, not {}.",
            describe(&array.shape)
        ));
    }
    array.shape.resize(array.shape.len().max(1), 1);
    Ok(array)
}

/// Refuses a param, a measure or a noise that is named like a variable.
pub fn check_names(root: &Field, layout: &Layout) -> Read<()> {
    let sources =
        root.each("noise", usize::MAX, &|source| Ok([source.section("values"), source.section("normal")]))?;
    for table in [root.section("params"), root.section("measures")].iter().chain(sources.as_flattened()) {
        if let Some((name, field)) = table.named_entries()?.iter().find(|(name, _)| layout.reserves(name)) {
            return field.refuse(format!("{name} already means an iterate. Choose another name."));
        }
    }
    Ok(())
}

pub fn region(set: &Field, dimension: usize) -> Read<Region> {
    set.only(&["min", "max", "radius", "center"])?;
    if dimension == 0 {
        return set.refuse("The model has no such variable to project.");
    }
    let vector = |key: &str, default: f64| match set.get(key) {
        Some(field) => field.vector_of(dimension),
        None => Ok(vec![default; dimension]),
    };
    let has = |key: &str| set.get(key).is_some();
    match (set.get("radius"), has("min") || has("max")) {
        (Some(radius), false) => {
            Ok(Region::Ball { center: vector("center", 0.0)?, radius: radius.positive()? })
        }
        (None, true) if !has("center") => {
            let (min, max) = (vector("min", f64::NEG_INFINITY)?, vector("max", f64::INFINITY)?);
            if min.iter().zip(&max).any(|(min, max)| min > max) {
                return set.refuse("min is above max, so the box is empty.");
            }
            Ok(Region::Box { min, max })
        }
        _ => set.refuse("Give min and max for a box, or radius and an optional center for a ball."),
    }
}
