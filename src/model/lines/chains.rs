//! The finite noise of the lines as ordinary sources, which is all that theory knows.
//!
//! Finite state, declared sources and choices that read one another make a *group*. The joint states that a group can reach
//! are listed from its start, and each way to leave one is an outcome.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{drop_dependants, drop_variable};
use crate::formula::{Line, Statement};
use crate::graph::{Definition, Evaluator, Graph, Node, Possible, Tensor};
use crate::model::Recursion;
use crate::model::update::{Choice, StateEntry, Update};
use crate::noise::{Source, Transition};
use crate::policy;
use crate::report::{Finding, Withheld};
use crate::scenario::{Lines, limits};
use crate::sorting::{distinct, sort};

/// Sets the recursion's sources to the noise that the `changes` of the iterates read, and its continuous state to the rest.
/// Gives each input of the finite noise as a function of those sources' outcomes.
pub(super) fn list(
    recursion: &mut Recursion,
    lines: &Lines,
    finite: &mut FxHashSet<Node>,
    changes: &[Node],
) -> Finding<Vec<(Node, Node)>> {
    let (graph, update) = (&recursion.graph, &mut recursion.update);
    let is_plain = |choice: &Choice| {
        inputs_of(graph, &steering(graph, &choice.laws, Some(choice.row)))
            .iter()
            .all(|input| recursion.state.contains(input))
    };
    if update.state.is_empty() && update.choices.iter().all(is_plain) {
        update.sources.extend(update.choices.drain(..).map(|choice| choice.laws));
        recursion.sources = update.sources.clone();
        return Ok(Vec::new());
    }
    afford(recursion)?;
    let update = recursion.update.clone();
    'afresh: loop {
        let (mut sources, mut first_laws, mut listed) = (Vec::new(), Vec::new(), Vec::new());
        let (groups, read) = groups(&recursion.graph, &update, finite, changes);
        for members in groups {
            let group = Group::of(&update, &members);
            match (&group.sources[..], group.choices.len() + group.state.len()) {
                ([only], 0) if !group.reads_steps(recursion) => {
                    sources.push((*only).clone());
                    first_laws.push(None);
                }
                _ => match group.list(recursion, lines, &mut listed) {
                    Ok((source, first_law)) => {
                        sources.push(source);
                        first_laws.push(Some(first_law).filter(|_| !group.state.is_empty()));
                    }
                    Err(Overflow::Grows(input)) => {
                        drop_variable(recursion, finite, input);
                        drop_dependants(recursion, finite);
                        continue 'afresh;
                    }
                    Err(Overflow::Withheld(reason)) => return Err(reason),
                },
            }
            for variable in
                recursion.state_variables.iter_mut().filter(|variable| members.contains(&variable.inputs[0]))
            {
                variable.source = Some(sources.len() - 1);
            }
        }
        let continuous =
            update.state.iter().filter(|entry| read.contains(&entry.input) && !finite.contains(&entry.input));
        recursion.continuous = continuous
            .map(|entry| StateEntry {
                next: recursion.graph.substitute(&[entry.next], &listed)[0],
                ..entry.clone()
            })
            .collect();
        (recursion.sources, recursion.first_laws) = (sources, first_laws);
        return Ok(listed);
    }
}

/// Fails if the iterates are too many for theory.
pub(super) fn afford(recursion: &Recursion) -> Finding<()> {
    let (count, limit) = (recursion.state.len(), policy::MAX_THEORY_NUMBERS);
    if count <= limit {
        return Ok(());
    }
    Err(Withheld::too_costly(format!(
        "The iterates have {count} numbers, and theory is worked out for up to {limit}."
    )))
}

fn inputs_of(graph: &Graph, roots: &[Node]) -> Vec<Node> {
    graph.reachable(roots).into_iter().filter(|&node| graph.definition(node) == Definition::Input).collect()
}

/// What decides the law of a draw.
fn steering(graph: &Graph, source: &Source, row: Option<Node>) -> Vec<Node> {
    source.probabilities().into_iter().filter(|&node| graph.value(node).is_none()).chain(row).collect()
}

/// The inputs of each group that `changes` read, and all the noise that they read, directly or not.
fn groups(
    graph: &Graph,
    update: &Update,
    finite: &FxHashSet<Node>,
    changes: &[Node],
) -> (Vec<Vec<Node>>, FxHashSet<Node>) {
    let mut roots: FxHashMap<Node, Vec<Node>> =
        update.state.iter().map(|entry| (entry.input, vec![entry.next])).collect();
    roots.extend(update.sources.iter().map(|source| (source.outcome, steering(graph, source, None))));
    roots.extend(
        update
            .choices
            .iter()
            .map(|choice| (choice.laws.outcome, steering(graph, &choice.laws, Some(choice.row)))),
    );
    let is_finite =
        |input: &Node| finite.contains(input) || update.laws().any(|source| source.outcome == *input);
    let (mut groups, mut read): (Vec<Vec<Node>>, _) = (Vec::new(), FxHashSet::default());
    let mut wave = inputs_of(graph, changes);
    while !wave.is_empty() {
        wave.retain(|input| roots.contains_key(input) && read.insert(*input));
        for &input in wave.iter().filter(|input| is_finite(input)) {
            let mut members: Vec<Node> =
                inputs_of(graph, &roots[&input]).into_iter().filter(is_finite).chain([input]).collect();
            let (joined, apart): (Vec<_>, Vec<_>) =
                groups.into_iter().partition(|group| group.iter().any(|member| members.contains(member)));
            members.extend(joined.concat());
            members.sort_unstable();
            members.dedup();
            groups = [apart, vec![members]].concat();
        }
        wave = inputs_of(graph, &wave.iter().flat_map(|input| &roots[input]).copied().collect::<Vec<_>>());
    }
    sort(&mut groups);
    (groups, read)
}

/// Why a group cannot be listed.
enum Overflow {
    /// This entry of the state takes more values than a chain may have states.
    Grows(Node),
    Withheld(Withheld),
}

struct Group<'a> {
    state: Vec<&'a StateEntry>,
    sources: Vec<&'a Source>,
    choices: Vec<&'a Choice>,
}

/// The states found so far. Each has the values of the finite state, and then the state of each source.
#[derive(Default)]
struct States {
    listed: Vec<Vec<f64>>,
    numbers: FxHashMap<Vec<u64>, usize>,
}

impl States {
    fn number(&mut self, state: Vec<f64>) -> usize {
        *self.numbers.entry(state.iter().map(|value| (value + 0.0).to_bits()).collect()).or_insert_with(
            || {
                self.listed.push(state);
                self.listed.len() - 1
            },
        )
    }
}

impl<'a> Group<'a> {
    fn of(update: &'a Update, members: &[Node]) -> Self {
        Self {
            state: update.state.iter().filter(|entry| members.contains(&entry.input)).collect(),
            sources: update.sources.iter().filter(|source| members.contains(&source.outcome)).collect(),
            choices: update.choices.iter().filter(|choice| members.contains(&choice.laws.outcome)).collect(),
        }
    }

    fn laws(&self) -> impl Iterator<Item = (&'a Source, Option<Node>)> {
        self.sources
            .iter()
            .map(|&source| (source, None))
            .chain(self.choices.iter().map(|choice| (&choice.laws, Some(choice.row))))
    }

    /// Its inputs: the state, then the outcomes in the order in which they are drawn.
    fn inputs(&self) -> Vec<Node> {
        self.state
            .iter()
            .map(|entry| entry.input)
            .chain(self.laws().map(|(source, _)| source.outcome))
            .collect()
    }

    /// The inputs from outside the group that its laws read.
    fn steered_by(&self, graph: &Graph) -> Vec<Node> {
        let (own, roots): (_, Vec<Node>) =
            (self.inputs(), self.laws().flat_map(|(source, row)| steering(graph, source, row)).collect());
        inputs_of(graph, &roots).into_iter().filter(|input| !own.contains(input)).collect()
    }

    fn reads_steps(&self, recursion: &Recursion) -> bool {
        self.steered_by(&recursion.graph).iter().any(|input| !recursion.state.contains(input))
    }

    /// The group as one source, and the law of its first state. Its inputs join the `listed` ones.
    fn list(
        &self,
        recursion: &mut Recursion,
        lines: &Lines,
        listed: &mut Vec<(Node, Node)>,
    ) -> Result<(Source, Vec<f64>), Overflow> {
        let outside = self.steered_by(&recursion.graph);
        if let Some(&input) = outside
            .iter()
            .find(|input| !recursion.state.contains(input) && !recursion.step_inputs.contains(input))
        {
            let reads_it = |&(source, row): &(&Source, Option<Node>)| {
                recursion.graph.depends(&steering(&recursion.graph, source, row), &[input])
            };
            let outcome: Vec<Node> = self.laws().filter(reads_it).map(|(source, _)| source.outcome).collect();
            let is_draw = |(line, value): &(&Line, &Tensor)| {
                matches!(line.statement, Statement::Draw { .. })
                    && recursion.graph.depends(&value.entries, &outcome)
            };
            let place = lines
                .lines
                .iter()
                .zip(&recursion.line_values)
                .find(is_draw)
                .map_or("the noise".into(), |(line, _)| lines.quote(line));
            let what =
                if input == recursion.step_index { "k" } else { "a continuous draw or continuous state" };
            return Err(Overflow::Withheld(Withheld::inapplicable(format!(
                "Theory does not apply: the probabilities in {place} read {what}."
            ))));
        }
        recursion.steps_steer_noise |= outside.iter().any(|input| recursion.step_inputs.contains(input));
        let (inputs, mut states) = (self.inputs(), States::default());
        let mut first_law: Vec<f64> = self
            .starts(recursion)?
            .into_iter()
            .map(|(state, probability)| (states.number(state), probability).1)
            .collect();
        let next = Evaluator::new(
            &recursion.graph,
            &inputs,
            &self.state.iter().map(|entry| entry.next).collect::<Vec<_>>(),
        );
        let (mut transitions, mut arrivals, outcome) = (Vec::new(), Vec::new(), recursion.graph.input());
        let (mut columns, limit) =
            (vec![Vec::new(); inputs.len()], recursion.graph.size() + policy::MAX_AVERAGING_NODES);
        let rows: Vec<Option<Evaluator>> =
            self.laws().map(|(_, row)| Some(Evaluator::new(&recursion.graph, &inputs, &[row?]))).collect();
        while let Some(state) = states.listed.get(transitions.len()).cloned() {
            let mut from_here = Vec::new();
            for (values, probability) in self.outcomes(recursion, &state, &rows)? {
                let moved = self
                    .sources
                    .iter()
                    .zip(&values[self.state.len()..])
                    .map(|(source, &outcome)| source.next[outcome as usize] as f64);
                from_here.push(Transition { outcome: arrivals.len(), probability });
                arrivals.push(states.number(next.at(&values).into_iter().chain(moved).collect()));
                columns
                    .iter_mut()
                    .zip(&values)
                    .for_each(|(column, &value)| column.push(recursion.graph.constant(value)));
            }
            if from_here.is_empty() {
                let reason =
                    "Theory does not apply: as the steps go to 0, all the probabilities of a draw are 0.";
                return Err(Overflow::Withheld(Withheld::inapplicable(reason)));
            }
            transitions.push(from_here);
            if states.listed.len() > limits::STATES
                || arrivals.len() > limits::TRANSITIONS
                || recursion.graph.size() > limit
            {
                return Err(self.overflow(&recursion.graph, &states));
            }
        }
        first_law.resize(states.listed.len(), 0.0);
        listed.extend(
            inputs
                .iter()
                .zip(&columns)
                .map(|(&input, column)| (input, recursion.graph.pick(outcome, column))),
        );
        Ok((Source::new(transitions, arrivals, outcome), first_law))
    }

    /// The states in which it can start, with their probabilities. A declared source starts from its stationary law.
    fn starts(&self, recursion: &Recursion) -> Result<Vec<(Vec<f64>, f64)>, Overflow> {
        let stationary =
            self.sources.iter().map(|source| (0..).map(f64::from).zip(recursion.first_law(source)).collect());
        let mut starts = vec![(Vec::new(), 1.0)];
        for law in self.state.iter().map(|entry| entry.start.clone()).chain(stationary) {
            if starts.len() * law.len() > limits::STATES {
                return Err(Overflow::Withheld(too_many_states()));
            }
            let extended = |(state, mass): &(Vec<f64>, f64)| {
                law.iter()
                    .map(|&(value, share)| ([&state[..], &[value]].concat(), mass * share))
                    .collect::<Vec<_>>()
            };
            starts = starts.iter().flat_map(extended).collect();
        }
        Ok(starts)
    }

    /// Each way to leave `state`: the values of the inputs, and its probability as the steps go to 0.
    fn outcomes(
        &self,
        recursion: &mut Recursion,
        state: &[f64],
        rows: &[Option<Evaluator>],
    ) -> Result<Vec<(Vec<f64>, Node)>, Overflow> {
        let (graph, inputs, kept) = (&mut recursion.graph, self.inputs(), self.state.len());
        let mut start = state[..kept].to_vec();
        start.resize(inputs.len(), 0.0);
        let mut outcomes = vec![(start, graph.constant(1.0))];
        for (at, ((source, row), evaluator)) in self.laws().zip(rows).enumerate() {
            let is_steered =
                row.is_some_and(|row| inputs_of(graph, &[row]).iter().any(|input| !inputs.contains(input)));
            let mut longer = Vec::new();
            for (values, so_far) in outcomes {
                let held: Vec<(Node, Node)> = (inputs
                    .iter()
                    .zip(values.iter().copied())
                    .chain(recursion.step_inputs.iter().zip(std::iter::repeat(0.0))))
                .map(|(&input, value)| (input, graph.constant(value)))
                .collect();
                let law = match (row, evaluator) {
                    (Some(row), _) if is_steered => {
                        let row = graph.substitute(&[row], &held)[0];
                        mixed(graph, source, row)
                    }
                    (_, Some(evaluator)) => source.transitions
                        [(evaluator.at(&values)[0] as usize).min(source.states() - 1)]
                    .clone(),
                    _ => source.transitions[state[kept + at] as usize].clone(),
                };
                let mut probabilities: Vec<Node> = law.iter().map(|step| step.probability).collect();
                if probabilities.iter().any(|&node| graph.value(node).is_none()) {
                    probabilities = graph.substitute(&probabilities, &held);
                }
                for (step, probability) in law.iter().zip(probabilities) {
                    if graph.value(probability) != Some(0.0) {
                        let mut values = values.clone();
                        values[kept + at] = step.outcome as f64;
                        longer.push((values, graph.mul(so_far, probability)));
                    }
                }
                if longer.len() > limits::TRANSITIONS || graph.exhausted() {
                    return Err(Overflow::Withheld(too_many_states()));
                }
            }
            outcomes = longer;
        }
        Ok(outcomes)
    }

    /// The entry that reads itself and has taken the most values, if there is one.
    fn overflow(&self, graph: &Graph, states: &States) -> Overflow {
        let counters =
            self.state.iter().enumerate().filter(|(_, entry)| graph.depends(&[entry.next], &[entry.input]));
        let values =
            |at: usize| states.listed.iter().map(|state| state[at].to_bits()).collect::<FxHashSet<_>>().len();
        counters
            .max_by_key(|&(at, _)| values(at))
            .map_or(Overflow::Withheld(too_many_states()), |(_, entry)| Overflow::Grows(entry.input))
    }
}

/// The law of `source` from state `row`, where that depends on the iterates, as a greedy action does.
fn mixed(graph: &mut Graph, source: &Source, row: Node) -> Vec<Transition> {
    let possible = Possible::of(graph, row, &FxHashMap::default());
    let rows: Vec<usize> = possible.values().map_or_else(
        || (0..source.states()).collect(),
        |rows| rows.iter().map(|&row| row as usize).collect(),
    );
    let (zero, mut law) = (graph.constant(0.0), BTreeMap::new());
    for at in distinct(rows.iter().copied().filter(|&at| at < source.states()).collect()) {
        for step in &source.transitions[at] {
            let (share, total) =
                (graph.placed(row, at, step.probability, zero), law.entry(step.outcome).or_insert(zero));
            *total = graph.add(*total, share);
        }
    }
    law.into_iter().map(|(outcome, probability)| Transition { outcome, probability }).collect()
}

fn too_many_states() -> Withheld {
    Withheld::too_costly(format!(
        "The finite state is too large for theory: the limits are {} joint states and {} transitions.",
        limits::STATES,
        limits::TRANSITIONS
    ))
}
