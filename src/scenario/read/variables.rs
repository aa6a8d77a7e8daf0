//! The variables of `[model]` and of `[mdp]`, with their steps and projections.

use super::field::{Field, Read};
use crate::scenario::{Layout, Param, Part, PowerLaw, Problem, Region, Schedule, Variable};

/// The variables x and y of `section`, given their `starts`, and the steps that move them. One with an empty start
/// is left out, and so is its step.
pub fn x_and_y(section: &Field, starts: [Vec<f64>; 2], params: &[Param]) -> Read<(Layout, Schedule)> {
    let projection = section.section("projection");
    projection.only(&Part::ALL.map(Part::name))?;
    let (mut variables, mut laws) = (Vec::new(), Vec::new());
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
            step: laws.len(),
            projection,
            part,
        });
        laws.push((step, power_law(step, params)?));
    }
    Ok((Layout::new(variables), Schedule::of_power_laws(&laws)))
}

fn power_law(step: &str, params: &[Param]) -> Read<PowerLaw> {
    let value =
        |key: &str| params.iter().find(|param| param.name == key).map_or(f64::NAN, |param| param.value);
    let law =
        PowerLaw { scale: value(step), power: value(&format!("{step}_power")), offset: value("offset") };
    if law.offset == 0.0 && law.power != 0.0 {
        return Err(Problem::at(
            "steps.offset",
            "k starts at 0, so a decaying step needs an offset above 0.",
        ));
    }
    Ok(law)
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

fn region(set: &Field, dimension: usize) -> Read<Region> {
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
