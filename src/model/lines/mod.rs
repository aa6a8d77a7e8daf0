//! Update lines as a recursion.
//!
//! `run` works through the lines once, with nodes for numbers. What that leaves says which variables are iterates
//! (`iterates`), and which are finite state. `chains` lists that state and the draws that it steers as ordinary sources.

mod calls;
mod chains;
mod classes;
mod draws;
mod environment;
mod guards;
mod iterates;
mod memory;
mod mistakes;
mod run;
mod store;

use super::recursion::{Recursion, StateVariable};
use super::update::StateEntry;

use crate::graph::{Node, Scope};

use crate::report::{Finding, Withheld};
use crate::scenario::{Layout, Lines, Mdp, Part, Problem, Scenario, Variable};
use crate::sorting::sort_by_key;
use iterates::Motion;
use run::Run;
use store::Store;

/// Gives a recursion that has only its declared variables and its `[[noise]]` all that the lines say.
pub fn add(
    recursion: &mut Recursion,
    scenario: &Scenario,
    lines: &Lines,
    mdp: Option<&Mdp>,
    scope: &mut Scope,
) -> Result<(), Problem> {
    let mut own = scope.clone();
    recursion.noise_values.iter().for_each(|(name, value)| own.insert_noise(name, value.clone()));
    own.insert_step_index(recursion.step_index);
    let mut run = Run::new(recursion, lines, own);
    if let Some(mdp) = mdp {
        run.enter(mdp)?;
    }
    run.all()?;
    run.leave(mdp);
    let Run { mut stores, context, episode, .. } = run;
    for store in stores.iter().filter(|store| store.line.is_none()) {
        scope.insert(&store.variable.name, store.current());
    }
    stores.retain(|store| store.line.is_some());

    // A named algorithm fixes x and y, whatever its algebra.
    let is_laid_out = scenario.system.algorithm().is_some();
    let motions = match is_laid_out {
        true => {
            stores.iter().map(|store| Some(Motion { step: Some(store.variable.step), fault: None })).collect()
        }
        false => iterates::motions(recursion, &stores, &context.domains, &scenario.theory.solution),
    };
    let (mut iterates, mut states) = (Vec::new(), Vec::new());
    for (store, motion) in stores.into_iter().zip(motions) {
        match motion {
            Some(motion) => iterates.push((store, motion)),
            None => states.push(store),
        }
    }
    if iterates.is_empty() {
        return Err(Problem::at(
            &lines.path,
            "No line changes a variable. Update one, as in x -= alpha*(x - 1), and give its start under [variables].",
        ));
    }
    keep_state(recursion, lines, &states);
    if is_laid_out {
        let next: Vec<Node> = iterates.iter().flat_map(|(store, _)| store.entries.clone()).collect();
        recursion.update.next = recursion.layout.project(&mut recursion.graph, &next);
    } else {
        arrange(recursion, &mut iterates);
    }

    let mut finite = classes::finite_state(recursion, &context.domains);
    let changes: Vec<Node> = iterates.iter().flat_map(|(store, _)| store.change.clone()).collect();
    let listed = chains::list(recursion, lines, &mut finite, &changes);
    for variable in &mut recursion.state_variables {
        variable.is_finite |= finite.contains(&variable.inputs[0]);
    }
    if let Some((mdp, [_, next])) = mdp.zip(episode) {
        let is_continuous = |store: &&Store| {
            !finite.contains(&store.inputs[0])
                || recursion.graph.depends(&store.entries, &store.inputs)
                    && recursion
                        .state_variables
                        .iter()
                        .any(|variable| variable.inputs == store.inputs && variable.source.is_none())
        };
        environment::check_resets(
            mdp,
            &states
                .iter()
                .filter(is_continuous)
                .map(|store| store.variable.name.as_str())
                .collect::<Vec<_>>(),
        )?;
        recursion.remarks = environment::terminal_values(mdp, next, &context, &iterates);
    }
    guards::add(recursion, lines, &context, listed.as_deref().unwrap_or_default())?;
    let drifts = listed.and_then(|listed| drifts(recursion, lines, &iterates, &listed));
    let unknown = vec![recursion.graph.constant(f64::NAN); recursion.state.len()];
    recursion.no_mean = drifts.as_ref().err().cloned();
    [recursion.drift, recursion.actual_drift] = drifts.unwrap_or_else(|_| [unknown.clone(), unknown]);
    Ok(())
}

/// Adds the variables that are no iterates to the step.
fn keep_state(recursion: &mut Recursion, lines: &Lines, states: &[Store]) {
    for Store { variable, inputs, entries, line, .. } in states {
        let next = match &variable.projection {
            Some(region) => region.project(&mut recursion.graph, entries),
            None => entries.clone(),
        };
        let entry = |(at, next): (usize, Node)| StateEntry {
            input: inputs[at],
            next,
            start: vec![(variable.start[at], 1.0)],
        };
        recursion.update.state.extend(next.into_iter().enumerate().map(entry));
        recursion.state_variables.push(StateVariable {
            name: variable.name.clone(),
            line: quoted(lines, *line),
            inputs: inputs.clone(),
            is_finite: false,
            source: None,
        });
    }
}

/// Lays the iterates out in z, keeps the steps that are read, and sets where a step takes z.
fn arrange(recursion: &mut Recursion, iterates: &mut [(Store, Motion)]) {
    let slowest = iterates.iter().filter_map(|(_, motion)| motion.step).max();
    let has_two_scales = iterates.iter().any(|(_, motion)| motion.step.is_some() && motion.step != slowest);
    let part = |motion: &Motion| if has_two_scales && motion.step == slowest { Part::Y } else { Part::X };
    sort_by_key(iterates, |(_, motion)| part(motion));
    let parts: Vec<Part> = iterates.iter().map(|(_, motion)| part(motion)).collect();

    let next: Vec<Node> = iterates.iter().flat_map(|(store, _)| store.entries.clone()).collect();
    let roots = [next.clone(), noise_roots(recursion)].concat();
    let is_read = |&step: &usize| recursion.graph.depends(&roots, &[recursion.step_inputs[step]]);
    let read: Vec<usize> = (0..recursion.step_inputs.len()).filter(is_read).collect();
    recursion.schedule = recursion.schedule.only(&read);
    recursion.step_inputs = read.iter().map(|&step| recursion.step_inputs[step]).collect();
    recursion.step_inputs.resize_with(recursion.schedule.steps().len(), || recursion.graph.input());
    for (_, motion) in iterates.iter_mut() {
        motion.step = motion.step.and_then(|step| read.iter().position(|&kept| kept == step));
    }

    let declared = |((store, motion), part): (&(Store, Motion), Part)| Variable {
        step: motion.step.unwrap_or(0),
        part,
        ..store.variable.clone()
    };
    let mut variables: Vec<Variable> = iterates.iter().zip(parts).map(declared).collect();
    recursion.update.next = Layout::new(variables.clone()).project(&mut recursion.graph, &next);
    for (variable, (store, _)) in variables.iter_mut().zip(iterates.iter()) {
        variable.projection = store.region();
    }
    recursion.layout = Layout::new(variables);
    recursion.start = recursion.layout.start();
    recursion.state = iterates.iter().flat_map(|(store, _)| store.inputs.clone()).collect();
}

/// All that decides the noise: the probabilities, the laws that hold, and the next state.
fn noise_roots(recursion: &Recursion) -> Vec<Node> {
    let update = &recursion.update;
    let probabilities = update
        .laws()
        .flat_map(|source| source.probabilities())
        .filter(|&node| recursion.graph.value(node).is_none());
    probabilities
        .chain(update.choices.iter().map(|choice| choice.row))
        .chain(update.state.iter().map(|entry| entry.next))
        .collect()
}

/// F as the steps go to 0, and at their real sizes, in terms of the theory's sources.
fn drifts(
    recursion: &mut Recursion,
    lines: &Lines,
    iterates: &[(Store, Motion)],
    listed: &[(Node, Node)],
) -> Finding<[Vec<Node>; 2]> {
    chains::afford(recursion)?;
    let (mut limits, mut actual) = (Vec::new(), Vec::new());
    for (store, motion) in iterates {
        let place = quoted(lines, store.line);
        if let Some(fault) = &motion.fault {
            return Err(Withheld::inapplicable(format!(
                "Theory does not apply: in {place}, {} {fault}.",
                store.variable.name
            )));
        }

        let changes = store.possible_changes(&mut recursion.graph, listed);
        let step = recursion.step_inputs[motion.step.unwrap_or(0)];
        let [limit, own] = iterates::drifts(&mut recursion.graph, &changes, step, &recursion.step_inputs);
        limits.extend(limit);
        actual.extend(own);
    }
    if iterates.iter().any(|(store, _)| recursion.graph.depends(&store.change, &[recursion.step_index])) {
        recursion.timed_drift = Some(actual);
        return Err(reads_k(recursion, lines));
    }
    Ok([limits, actual])
}

fn reads_k(recursion: &Recursion, lines: &Lines) -> Withheld {
    let line = recursion
        .line_values
        .iter()
        .position(|value| recursion.graph.depends(&value.entries, &[recursion.step_index]));
    let place = line.map_or("the noise".into(), |line| quoted(lines, Some(line)));
    Withheld::inapplicable(format!(
        "Theory does not apply: {place} reads k, so the drift changes from step to step."
    ))
}

/// A line's number and its text, for a sentence.
fn quoted(lines: &Lines, line: Option<usize>) -> String {
    line.and_then(|line| lines.lines.get(line)).map_or("the update".into(), |line| lines.quote(line))
}
