//! `[model]` and `[[noise]]`.

use super::array::{Cells, describe};
use super::field::{Field, Read};
use crate::scenario::{Array, Formula, Noise, Problem, System, limits};

/// The drift and noise, and the starts of x and y. `taken` are the names that the params use.
pub fn system(root: &Field, taken: Vec<String>) -> Read<(System, [Vec<f64>; 2])> {
    let model = root.need("model", "a [model] with update lines, or with f, g, x0 and y0, or an [mdp]")?;
    model.only(&["update", "f", "g", "x0", "y0", "spread", "projection"])?;
    let f = formulas(&model.need("f", "the fast drift, such as f = \"x - y\"")?)?;
    let x = model.need("x0", "the fast start, such as x0 = 0, or a list for a vector")?.point()?;
    let (g, y) = if model.get("g").is_some() || model.get("y0").is_some() {
        let g = formulas(&model.need("g", "the slow drift, such as g = \"y - x\", or remove y0")?)?;
        (g, model.need("y0", "the slow start, such as y0 = 0, or a list for a vector")?.point()?)
    } else {
        (Vec::new(), Vec::new())
    };
    Ok((System::Formulas { f, g, noise: noise(root, taken)? }, [x, y]))
}

/// The `[[noise]]` sources, whose names must not be `taken`.
pub fn noise(root: &Field, mut taken: Vec<String>) -> Read<Vec<Noise>> {
    let mut noise = Vec::new();
    let mut draws = 0;
    for field in root.each("noise", limits::SOURCES, &|field| Ok(field.clone()))? {
        noise.push(source(&field, &mut taken)?);
        if let Some(Noise::Normal(normals)) = noise.last() {
            draws += normals.iter().map(|(_, dimension)| dimension).sum::<usize>();
            field.at_most(draws, 2 * limits::DIMENSION, "normal draws in a step")?;
        }
    }
    Ok(noise)
}

fn formulas(field: &Field) -> Read<Vec<Formula>> {
    let items = field.items(limits::DIMENSION)?;
    if items.is_empty() {
        return field.refuse("This list is empty. Give it a formula for each variable.");
    }
    items.iter().map(Field::formula).collect()
}

/// The entries of `values` or `normal`, whose names must be new.
fn new_names<'a>(table: &Field<'a>, taken: &mut Vec<String>) -> Read<Vec<(String, Field<'a>)>> {
    let entries = table.named_entries()?;
    for (name, field) in &entries {
        if taken.contains(name) {
            return field
                .refuse(format!("{name} already names a param or other noise. Choose another name."));
        }
        taken.push(name.clone());
    }
    table.at_most(taken.len(), 8 * limits::KEYS, "names")?;
    Ok(entries)
}

fn source(source: &Field, taken: &mut Vec<String>) -> Read<Noise> {
    source.only(&["transition", "probabilities", "normal", "values"])?;
    match (source.get("transition"), source.get("probabilities"), source.get("normal")) {
        (Some(transition), None, None) => {
            let Cells { shape, cells: probabilities } = transition.cells(2)?;
            if shape.len() != 2 || shape[0] != shape[1] {
                let found = describe(&shape);
                return transition.refuse(format!(
                    "This should be a square matrix, with a row and a column for each state, not {found}."
                ));
            }
            let values = values(source, shape[0], taken)?;
            Ok(Noise::Finite { independent: false, states: shape[0], probabilities, values })
        }
        (None, Some(probabilities), None) => {
            let Cells { shape, cells } = probabilities.cells(1)?;
            if !shape.contains(&cells.len()) {
                return probabilities.refuse(format!(
                    "This should be a list, not {}. For a Markov chain, use transition.",
                    describe(&shape)
                ));
            }
            let values = values(source, cells.len(), taken)?;
            Ok(Noise::Finite { independent: true, states: cells.len(), probabilities: cells, values })
        }
        (None, None, Some(normal)) => {
            if let Some(values) = source.get("values") {
                return values
                    .refuse("Normal noise has no values. Name its draws, as in normal = { w = 1 }.");
            }
            let mut draws = Vec::new();
            for (name, dimension) in new_names(&normal, taken)? {
                let explain = |problem: Problem| {
                    let advice =
                        format!("It is {name}'s dimension. To scale the noise, write 0.5*{name} in f or g.");
                    dimension.refuse(format!("{} {advice}", problem.message))
                };
                let dimension = dimension.count(limits::DIMENSION).or_else(explain)?;
                draws.push((name, dimension));
            }
            Ok(Noise::Normal(draws))
        }
        _ => source.refuse("A source needs exactly one of transition, probabilities and normal."),
    }
}

fn values(source: &Field, states: usize, taken: &mut Vec<String>) -> Read<Vec<(String, Array)>> {
    source.at_most(states, limits::STATES, "states")?;
    let mut values = Vec::new();
    for (name, field) in new_names(&source.section("values"), taken)? {
        let mut array = field.cells(1)?.evaluate(field.numbers)?;
        if array.shape.is_empty() {
            array.shape.push(1);
        }
        if array.shape[0] != states {
            let count = array.shape[0];
            return field.refuse(format!(
                "The source has {states} states, so {name} needs {states} values, not {count}."
            ));
        }
        if array.shape.len() > 3 {
            return field.refuse("Each state's value must be a number, a vector or a matrix.");
        }
        values.push((name, array));
    }
    Ok(values)
}
