//! `measure`: the scenario's own quantities against k, such as RMSPBE.

use super::axes::{natural_scale, step_axis};
use super::draft::Draft;
use super::kind::{Group, Kind};
use super::labels::symbol;
use super::mse::add_quantiles;
use super::needs;
use super::shapes::{between, simulated};
use super::subject::subjects;
use crate::figure::{Axis, Figure, Role, Scale, Shape};
use crate::formula::canonical_name;
use crate::report::{Finding, Withheld};
use crate::scenario::Panel;
use crate::simulate::Checkpoint;
use crate::study::Study;

pub const KIND: Kind = Kind {
    name: "measure",
    group: Group::Run,
    caption: "Measures",
    shows: "your own quantities, or the errors of TD learning",
    needs: needs::run,
    draw,
};

/// The measures that every MDP has: the name, its label, and a title.
const OF_MDP: [(&str, &str, &str); 2] =
    [("rmspbe", "RMSPBE", "Projected Bellman error"), ("rmsve", "RMSVE", "Value error")];

fn label(name: &str) -> String {
    OF_MDP.iter().find(|known| known.0 == name).map_or_else(|| symbol(name), |known| known.1.into())
}

/// The names of the measures that a panel shows.
fn chosen<'a>(study: &'a Study, panel: &Panel) -> Finding<Vec<&'a str>> {
    let mut known: Vec<&str> = Vec::new();
    for (name, _) in study.cases.iter().flat_map(|case| &case.theory.model.measures) {
        if !known.contains(&name.as_str()) {
            known.push(name);
        }
    }
    if known.is_empty() {
        let last = study.cases[0].theory.model.layout.variables().last().map_or("y", |found| &found.0.name);
        return Err(Withheld::bad_input(format!(
            "The scenario has no measures. Add one under [measures], such as distance = \"norm({last})\"."
        )));
    }
    if panel.of.is_empty() {
        known.truncate(if study.cases.len() > 1 { 1 } else { known.len() });
        return Ok(known);
    }
    let find = |name: &String| {
        let exact = known.iter().find(|known| **known == canonical_name(name));
        let found = exact.or(known.iter().find(|known| known.eq_ignore_ascii_case(name)));
        found.copied().ok_or_else(|| {
            Withheld::bad_input(format!(
                "There is no measure “{name}”. The scenario has {}.",
                known.join(", ")
            ))
        })
    };
    panel.of.iter().map(find).collect()
}

fn draw(study: &Study, panel: &Panel) -> Finding<Draft> {
    let names = chosen(study, panel)?;
    let (title, axis) = match names[..] {
        [only] => {
            (OF_MDP.iter().find(|known| known.0 == only).map_or("Measure", |known| known.2), label(only))
        }
        _ => ("Measures", "mean".into()),
    };
    let scale = natural_scale(study);
    let mut figure = Draft::new(Figure::new(title, step_axis(study, scale), Axis::new(&axis, scale)));
    let subjects = subjects(study, &names, &|name| (label(name), 0));
    for subject in &subjects {
        let (results, name) = (subject.results, subject.quantity);
        let Some(index) = subject.model.measures.iter().position(|measure| measure.0 == name) else {
            continue;
        };
        let mean = |at: &Checkpoint| *at.measures.get(index)?;
        let band = |at: &Checkpoint| at.bands.measures.get(index).copied();
        figure.add(subject.series(Role::Estimate, "mean", simulated(results, &mean)));
        if subjects.len() <= 2 && results.trace.paths.len() > 1 {
            figure.add(subject.series(Role::Path, "5–95%", between(results, [0, 4], &band)));
        }
        add_quantiles(&mut figure, subject, false, &|at| mean(at).zip(band(at)));
        figure.note_divergence(subject.case, results);
        if results.checkpoints.iter().any(|at| mean(at).is_none() && at.diverged < at.paths) {
            let sentence = format!(
                "{} is not a number on some paths, and has no mean where its line breaks.",
                label(name)
            );
            figure.note_case(subject.case, &sentence);
        }
        if results.checkpoints.iter().any(|at| mean(at).is_some_and(|mean| mean.value < 0.0)) {
            figure.y.scale = Scale::Linear;
        }
        let model = subject.model;
        // The mean of one that reads k or the state is not its value at any one point.
        let state = model.state_variables.iter().flat_map(|variable| &variable.inputs);
        let others: Vec<_> = state.copied().chain([model.step_index]).collect();
        let is_of_iterates = !model.graph.depends(&[model.measures[index].1], &others);
        if let Some(point) = subject.case.theory.point().ok().filter(|_| is_of_iterates) {
            let level = crate::graph::Evaluator::new(&model.graph, &model.state, &[model.measures[index].1])
                .at(point)[0];
            // Most measures vanish there, but for rounding, and then the axis itself is the line.
            let start = results.checkpoints.first().and_then(mean).map_or(0.0, |mean| mean.value.abs());
            if level.abs() > 1e-6 * start {
                figure.add(subject.series(Role::Reference, "at the equilibrium", Shape::Horizontal(level)));
            }
        }
    }
    Ok(figure)
}
