//! The `variables` of a report: what each is, and its results in its own shape.

use std::ops::Range;

use super::simulation::{error, scalar};
use super::{Parts, count};
use crate::model::Model;
use crate::report::{Finding, Withheld};
use crate::scenario::{Layout, Part, Variable};
use crate::simulate::{Estimate, Moments, Results};
use crate::theory::{self, Entry};

/// Where the means, biases and errors come from.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    /// There are none.
    Nothing,
    /// The exact moments after the last step.
    Exact(&'a Finding<&'a theory::Moments>),
    /// A run.
    Paths(&'a Results),
}

/// Each of the `declared` variables by name, and then any other that the model has.
pub(super) fn variables(declared: &Layout, model: &Model, source: Source) -> Entry {
    let mut all: Vec<(&str, &[usize])> = Vec::new();
    let listed = declared.variables().chain(model.layout.variables());
    let shapes = listed.map(|(variable, _)| (variable.name.as_str(), &variable.shape[..]));
    for (name, shape) in
        shapes.chain(model.state_variables.iter().map(|state| (state.name.as_str(), &[1][..])))
    {
        if all.iter().all(|(seen, _)| *seen != name) {
            all.push((name, shape));
        }
    }
    let described = |(name, shape): (&str, &[usize])| {
        let mut parts =
            vec![("shape", Entry::List(shape.iter().map(|&length| count(length as u64)).collect()))];
        parts.extend(match model.layout.variables().enumerate().find(|(_, found)| found.0.name == name) {
            Some((number, (variable, places))) => Iterate { model, variable, number, places }.parts(source),
            None => other(model, (name, shape), declared, source),
        });
        (name.to_string(), Entry::record(parts))
    };
    Entry::Record(all.into_iter().map(described).collect())
}

/// A variable that is state, or that no line changes.
fn other(model: &Model, (name, shape): (&str, &[usize]), declared: &Layout, source: Source) -> Parts {
    let place = model.state_variables.iter().position(|state| state.name == name);
    let role = match place.map(|place| model.state_variables[place].is_finite) {
        Some(true) => "finite state",
        Some(false) => "continuous state",
        None => "constant",
    };
    let mut parts = vec![("role", role.into()), ("step", Entry::Absent), ("part", Entry::Absent)];
    match (place, source) {
        (None, _) => {
            parts.push(("value", declared.variable(name).map(|found| shaped(shape, &found.0.start)).into()))
        }
        (Some(place), Source::Paths(results)) => {
            let mean = undiverged(results, results.latest())
                .map(|at| estimates(shape, &at.state[place], &at.moments));
            parts.push(("mean", mean.into()));
        }
        _ => {}
    }
    parts
}

struct Iterate<'a> {
    model: &'a Model,
    variable: &'a Variable,
    /// Its place among the layout's variables.
    number: usize,
    places: Range<usize>,
}

impl Iterate<'_> {
    fn parts(&self, source: Source) -> Parts {
        let (model, variable) = (self.model, self.variable);
        let equilibrium = model.equilibrium.as_ref().map_err(Withheld::clone);
        let solution: Option<Vec<f64>> = model.solution[self.places.clone()].iter().copied().collect();
        let mut parts = vec![
            ("role", "iterate".into()),
            ("step", model.step_of(variable).into()),
            ("part", variable.part.name().into()),
            ("equilibrium", equilibrium.map(|found| self.own(&found.point)).into()),
            ("solution", solution.map(|solution| shaped(&variable.shape, &solution)).into()),
        ];
        match source {
            Source::Nothing => {}
            Source::Exact(moments) => parts.extend(self.exact(moments)),
            Source::Paths(results) => {
                parts.extend(self.simulated(undiverged(results, results.latest()).map(|at| &at.moments)));
                let tail = undiverged(results, results.tail.as_ref()).map(|tail| &tail.moments);
                parts.push(("tail", Entry::record(self.simulated(tail))));
            }
        }
        parts
    }

    /// Its share of a vector over z.
    fn own(&self, z: &[f64]) -> Entry {
        shaped(&self.variable.shape, &z[self.places.clone()])
    }

    fn exact(&self, moments: &Finding<&theory::Moments>) -> Parts {
        let bias = moments.clone().map(|found| [&found.bias_x[..], &found.bias_y].concat());
        let placed = |bias: Vec<f64>| -> Vec<f64> {
            bias.iter()
                .zip(self.model.origin())
                .map(|(bias, origin)| bias + origin.unwrap_or(f64::NAN))
                .collect()
        };
        let mse = moments.clone().and_then(|found| {
            let whole = self.variable.part.pick(found.mse_x, Some(found.mse_y));
            whole.filter(|_| self.model.is_error_of_part(&self.places)).ok_or_else(|| {
                let error = if self.variable.part == Part::X { "x − h(y)" } else { "y" };
                Withheld::inapplicable(format!("The exact MSE is given for {error} as a whole: see exact."))
            })
        });
        vec![
            ("mean", bias.clone().map(|bias| self.own(&placed(bias))).into()),
            ("bias", bias.map(|bias| self.own(&bias)).into()),
            ("mse", mse.into()),
        ]
    }

    fn simulated(&self, moments: Finding<&Moments>) -> Parts {
        let measured =
            moments.clone().and_then(|found| self.model.has_origin(self.places.clone()).map(|()| found));
        let own = |all: &[Estimate], moments: &Moments| {
            let own = all.get(self.places.clone()).unwrap_or_default();
            estimates(&self.variable.shape, own, moments)
        };
        vec![
            ("mean", moments.map(|found| own(&found.mean, found)).into()),
            (
                "bias",
                measured.clone().map(|found| own(found.bias.as_deref().unwrap_or_default(), found)).into(),
            ),
            ("mse", measured.map(|found| scalar(found.errors[self.number], found, None)).into()),
        ]
    }
}

/// A mean over the survivors alone must not pass for the mean.
fn undiverged<T>(results: &Results, window: Option<T>) -> Finding<T> {
    match results.divergence() {
        Some(cause) => Err(Withheld::diverged(&cause)),
        None => window.ok_or_else(|| Withheld::pending("The run has not reached its last step.")),
    }
}

fn estimates(shape: &[usize], entries: &[Estimate], moments: &Moments) -> Entry {
    if entries.is_empty() {
        return scalar(None, moments, None);
    }
    let values: Vec<f64> = entries.iter().map(|entry| entry.value).collect();
    let errors: Option<Vec<f64>> = entries.iter().map(|entry| entry.se).collect();
    let se = error(errors.map(|errors| shaped(shape, &errors)).into(), moments);
    Entry::record([("value", shaped(shape, &values)), ("se", se)])
}

/// `entries` as nested lists, with the last index running fastest.
fn shaped(shape: &[usize], entries: &[f64]) -> Entry {
    match shape {
        [] | [_] => entries.into(),
        [_, inner @ ..] => {
            Entry::List(entries.chunks(inner.iter().product()).map(|row| shaped(inner, row)).collect())
        }
    }
}
