//! What update lines were understood to mean: which step moves each variable, and what the state is.

use super::prose::{Prose, Run};
use crate::formula::name_mathml;
use crate::model::Recursion;
use crate::scenario::Scenario;

/// The most names in one list.
const MAX_NAMES: usize = 8;

/// One sentence, such as "V moves with α, θ with β; s is a chain on 3 states, steered by θ".
pub(super) fn understood(scenario: &Scenario, model: &Recursion) -> Prose {
    let mut clauses = vec![motions(model)];
    let state_in = |source: Option<usize>| {
        model.state_variables.iter().filter(move |variable| variable.source == source)
    };
    for (place, source) in model.sources.iter().enumerate() {
        let names: Vec<&str> = state_in(Some(place)).map(|variable| variable.name.as_str()).collect();
        let chain = format!("a chain on {} states", source.states());
        let mut clause = said(&names, &format!(" is {chain}"), &format!(" form {chain}"));
        let probabilities = source.probabilities();
        let steering: Vec<&str> = (model.layout.variables())
            .filter(|(_, places)| {
                !names.is_empty() && model.graph.depends(&probabilities, &model.state[places.clone()])
            })
            .map(|(variable, _)| variable.name.as_str())
            .collect();
        if !steering.is_empty() {
            clause.push(Run::Text(", steered by ".into()));
            clause.extend(said(&steering, "", ""));
        }
        clauses.push(clause);
    }
    for (is_continuous, what) in [(true, "continuous state"), (false, "state")] {
        let names: Vec<&str> = state_in(None)
            .filter(|variable| {
                model.continuous.iter().any(|entry| variable.inputs.contains(&entry.input)) == is_continuous
            })
            .map(|variable| variable.name.as_str())
            .collect();
        clauses.push(said(&names, &format!(" is {what}"), &format!(" are {what}")));
    }
    let is_still = |name: &&str| {
        model.layout.variable(name).is_none() && model.state_variables.iter().all(|state| state.name != *name)
    };
    let still: Vec<&str> =
        scenario.layout.variables().map(|(variable, _)| variable.name.as_str()).filter(is_still).collect();
    clauses.push(said(&still, " never changes", " never change"));
    clauses.retain(|clause| !clause.is_empty());
    clauses.join(&Run::Text("; ".into()))
}

/// "x and v move with α, y with β", and the iterates that no step of their own moves.
fn motions(model: &Recursion) -> Prose {
    let steps = model.schedule.steps();
    let mut moved = vec![Vec::new(); steps.len() + 1];
    for (variable, places) in model.layout.variables() {
        let reads_it = model.graph.depends(&model.update.next[places], &[model.step_inputs[variable.step]]);
        moved[if reads_it { variable.step } else { steps.len() }].push(variable.name.as_str());
    }
    let mut parts: Vec<Prose> = Vec::new();
    for (step, names) in steps.iter().zip(&moved).filter(|(_, names)| !names.is_empty()) {
        let [one, several] = if parts.is_empty() { [" moves with ", " move with "] } else { [" with "; 2] };
        parts.push([said(names, one, several), vec![Run::Math(name_mathml(&step.name))]].concat());
    }
    parts.push(said(&moved[steps.len()], " moves with no step size", " move with no step size"));
    parts.retain(|part| !part.is_empty());
    parts.join(&Run::Text(", ".into()))
}

/// "a, b and c", and then the words for one name or for several. Nothing if there is no name.
fn said(names: &[&str], one: &str, several: &str) -> Prose {
    let mut runs = Vec::new();
    for (at, name) in names.iter().enumerate().take(MAX_NAMES) {
        runs.extend((at > 0).then(|| Run::Text(if at + 1 == names.len() { " and " } else { ", " }.into())));
        runs.push(Run::Math(name_mathml(name)));
    }
    runs.extend(
        (names.len() > MAX_NAMES).then(|| Run::Text(format!(" and {} more", names.len() - MAX_NAMES))),
    );
    let ending = if names.len() == 1 { one } else { several };
    runs.extend((!names.is_empty() && !ending.is_empty()).then(|| Run::Text(ending.into())));
    runs
}
