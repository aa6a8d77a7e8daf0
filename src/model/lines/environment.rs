//! What `[mdp]` gives to lines: one transition at each step, under the names s, a, r, s′ and so on.

use std::rc::Rc;

use super::iterates::Motion;
use super::run::Run;
use super::store::Store;
use crate::graph::{
    Context, Evaluator, Graph, IndexUse, Node, Op, Possible, Selection, Tensor, elaborate_with,
};
use crate::model::mdp;
use crate::model::recursion::StateVariable;
use crate::model::update::StateEntry;
use crate::noise::{Source, Transition};
use crate::report::number;
use crate::scenario::{Array, Cell, Mdp, Policy, ProbabilityRows, Problem, Value};

/// The transition of this step. Its states and its action count from 0.
struct Drawn {
    from: Node,
    action: Node,
    to: Node,
    reward: Node,
    ratio: Node,
}

impl Run<'_> {
    /// Draws the transition, and names its parts. A param or a variable keeps its own name.
    pub fn enter(&mut self, mdp: &Mdp) -> Result<(), Problem> {
        let drawn = match &mdp.steered_behavior {
            Some(policy) => self.steered(mdp, policy)?,
            None => self.fixed(mdp)?,
        };
        let graph = &mut self.recursion.graph;
        let [s, a, next] = [drawn.from, drawn.action, drawn.to].map(|index| graph.with(Op::Add, index, 1.0));
        let done = listed(graph, drawn.to, mdp.terminal.iter().map(|&ends| usize::from(ends)));
        if mdp.terminal.contains(&true) {
            let half = graph.constant(0.5);
            self.episode = Some([graph.less(half, done), next]);
        }
        let numbers =
            [("s", s), ("a", a), ("r", drawn.reward), ("s'", next), ("rho", drawn.ratio), ("done", done)];
        let mut named: Vec<(&str, Tensor)> = numbers.map(|(name, node)| (name, Tensor::scalar(node))).into();
        if !mdp.features.numbers.is_empty() {
            named.extend(["phi", "phi'"].into_iter().zip(features(graph, mdp, [drawn.from, drawn.to])));
        }
        if !self.scope.is_taken("gamma") {
            self.scope.insert("gamma", Tensor::scalar(graph.parameter(mdp.discount)));
        }
        named.retain(|(name, _)| !self.scope.is_taken(name.trim_end_matches('\'')));
        for (name, value) in named {
            let shown = self.opened(name, value.clone());
            self.scope.insert_noise(name, shown);
            self.recursion.noise_values.push((name.into(), value));
        }
        Ok(())
    }

    /// Returns the variables in `reset` to their starts where an episode has ended.
    pub fn leave(&mut self, mdp: Option<&Mdp>) {
        let Some((reset, [ends, _])) = mdp.and_then(|mdp| mdp.reset.as_ref()).zip(self.episode) else {
            return;
        };
        for store in self.stores.iter_mut().filter(|store| reset.contains(&store.variable.name)) {
            let starts: Vec<Node> =
                store.variable.start.iter().map(|&start| self.recursion.graph.sparse(start)).collect();
            let (graph, had) = (&mut self.recursion.graph, store.current());
            let values: Vec<Node> = starts
                .iter()
                .zip(&had.entries)
                .map(|(&start, &entry)| graph.select(ends, start, entry))
                .collect();
            store.write(graph, &Selection::whole(&had), &had.entries, &values);
        }
    }

    /// Under a behaviour policy that is a table, the transitions are one source.
    fn fixed(&mut self, mdp: &Mdp) -> Result<Drawn, Problem> {
        let graph = &mut self.recursion.graph;
        let (source, samples) = mdp::source(graph, mdp);
        let (outcome, steps) =
            (source.outcome, || samples.iter().map(|sample| &mdp.transitions[sample.transition]));
        let from = listed(graph, outcome, steps().map(|step| step.from));
        let (action, to) = (
            listed(graph, outcome, steps().map(|step| step.action)),
            listed(graph, outcome, steps().map(|step| step.to)),
        );
        let row = |sample: &mdp::Sample| [sample.reward, sample.ratio];
        let numbers = graph.lookup(outcome, samples.len(), samples.iter().flat_map(row).collect::<Vec<_>>());
        self.recursion.several_laws =
            self.recursion.update.sources.is_empty().then(|| mdp::several_laws(mdp));
        self.recursion.update.sources.push(source);
        let ratio = match &mdp.steered_target {
            Some(policy) => {
                let target = self.policy(mdp, policy, from)?;
                let graph = &mut self.recursion.graph;
                let behavior = graph.lookup(from, mdp.states, &mdp.behavior.numbers[..]);
                let [wanted, taken] = [&target, &behavior].map(|policy| graph.pick(action, policy));
                graph.div(wanted, taken)
            }
            None => numbers[1],
        };
        Ok(Drawn { from, action, to, reward: numbers[0], ratio })
    }

    /// Under a policy that is a formula, s is state, and the action, the transition and a restart are drawn one by one.
    fn steered(&mut self, mdp: &Mdp, policy: &Policy) -> Result<Drawn, Problem> {
        let living: Vec<f64> =
            (0..mdp.states).filter(|&state| !mdp.terminal[state]).map(|state| state as f64).collect();
        let from = self.recursion.graph.input();
        self.context.domains.insert(from, Possible::Among(living.clone()));
        let behavior = self.policy(mdp, policy, from)?;
        let start = living.iter().copied().zip(self.first_law(mdp, policy, from, &behavior)?).collect();
        let action = self
            .choose(&behavior, &(0..0), "the behaviour policy")
            .map_err(|error| Problem::at(&policy.path, &error.message))?;
        let target = match &mdp.steered_target {
            Some(policy) => self.policy(mdp, policy, from)?,
            None => self.recursion.graph.lookup(from, mdp.states, &mdp.target.numbers[..]),
        };

        let graph = &mut self.recursion.graph;
        let mut laws = vec![Vec::new(); mdp.states * mdp.actions];
        for (outcome, step) in mdp.transitions.iter().enumerate() {
            laws[step.from * mdp.actions + step.action]
                .push(Transition { outcome, probability: graph.parameter(step.probability) });
        }
        let unused = Transition { outcome: 0, probability: graph.constant(1.0) };
        laws.iter_mut().filter(|law| law.is_empty()).for_each(|law| law.push(unused));
        let actions = graph.constant(mdp.actions as f64);
        let (row, laws) = (
            graph.mul_add(from, actions, action),
            Source::new(laws, vec![0; mdp.transitions.len()], graph.input()),
        );
        let outcome = self.add_choice(laws, row);
        let to = listed(&mut self.recursion.graph, outcome, mdp.transitions.iter().map(|step| step.to));
        let next = if mdp.start.is_empty() { to } else { self.restarted(mdp, to) };

        let graph = &mut self.recursion.graph;
        let reward = graph.lookup(
            outcome,
            mdp.transitions.len(),
            mdp.transitions.iter().map(|step| step.reward).collect::<Vec<_>>(),
        )[0];
        let [wanted, taken] = [&target, &behavior].map(|policy| graph.pick(action, policy));
        let ratio = if wanted == taken { graph.constant(1.0) } else { graph.div(wanted, taken) };
        self.recursion.update.state.push(StateEntry { input: from, next, start });
        self.recursion.state_variables.push(StateVariable {
            is_finite: true,
            name: "s".into(),
            line: "[mdp]".into(),
            inputs: vec![from],
            source: None,
        });
        Ok(Drawn { from, action, to, reward, ratio })
    }

    /// The state after a transition `to` one: that state, or the first of a new episode if it is terminal.
    fn restarted(&mut self, mdp: &Mdp, to: Node) -> Node {
        let graph = &mut self.recursion.graph;
        let starts = mdp.start.iter().enumerate().filter(|(_, probability)| **probability > 0.0);
        let starts: Vec<Transition> = starts
            .map(|(outcome, &probability)| Transition { outcome, probability: graph.parameter(probability) })
            .collect();
        let one = graph.constant(1.0);
        let law = |state: usize| {
            if mdp.terminal[state] {
                starts.clone()
            } else {
                vec![Transition { outcome: state, probability: one }]
            }
        };
        let laws = Source::new((0..mdp.states).map(law).collect(), vec![0; mdp.states], graph.input());
        self.add_choice(laws, to)
    }

    /// The probability of each action in the state `from`.
    fn policy(&mut self, mdp: &Mdp, policy: &Policy, from: Node) -> Result<Vec<Node>, Problem> {
        let (mut scope, mut entries) = (self.scope.clone(), Vec::new());
        let (graph, mut context) = (
            &mut self.recursion.graph,
            Context { domains: self.context.domains.clone(), ..Context::default() },
        );
        if !scope.is_taken("s") {
            scope.insert_noise("s", Tensor::scalar(graph.with(Op::Add, from, 1.0)));
        }
        for cell in &policy.cells {
            match cell {
                Cell::Number(number) => entries.push(graph.constant(*number)),
                Cell::Formula(formula) => {
                    let value = elaborate_with(graph, &formula.expr, &scope, &mut context)
                        .map_err(|error| Problem::in_formula(formula, error))?;
                    entries.extend(value.entries);
                }
            }
        }
        self.context
            .indices
            .extend(context.indices.into_iter().map(|index| IndexUse { span: 0..0, ..index }));
        let column =
            |action: usize| entries[action..].iter().copied().step_by(mdp.actions).collect::<Vec<_>>();
        let probabilities = match entries.len() {
            count if count == mdp.actions => entries,
            count if count == mdp.states * mdp.actions => {
                (0..mdp.actions).map(|action| graph.pick(from, &column(action))).collect()
            }
            count => {
                let message = format!(
                    "This gives {count} probabilities, but there are {} actions. Give one for each, as in \"softmax(theta[s, :])\".",
                    mdp.actions
                );
                return Err(Problem::at(&policy.path, message));
            }
        };
        Ok(self.real(&Tensor::vector(probabilities)).entries)
    }

    /// The stationary law of the states that are not terminal, under the `behavior` at the start, once that is checked.
    fn first_law(
        &mut self,
        mdp: &Mdp,
        policy: &Policy,
        from: Node,
        behavior: &[Node],
    ) -> Result<Vec<f64>, Problem> {
        let recursion = &mut *self.recursion;
        let inputs = [&[from, recursion.step_index], &recursion.step_inputs[..], &recursion.state].concat();
        let (evaluator, rest) = (
            Evaluator::new(&recursion.graph, &inputs, behavior),
            [vec![0.0], recursion.schedule.at(0), recursion.start.clone()].concat(),
        );
        let points: Vec<f64> = (0..mdp.states)
            .flat_map(|state| [state as f64].into_iter().chain(rest.iter().copied()))
            .collect();
        let mut numbers = evaluator.batch(mdp.states, &points);
        let meaning = "Each row lists the probabilities of the actions in one state.";
        let cells: Vec<Cell> = numbers.iter().map(|&number| Cell::Number(number)).collect();
        ProbabilityRows { path: &policy.path, cells: &cells, columns: mdp.actions, is_list: false, meaning }
            .settle(&mut numbers, &|state| !mdp.terminal[state])
            .map_err(|problem| Problem::at(&policy.path, format!("At the start: {}", problem.message)))?;
        let at_start =
            Mdp { behavior: Array { shape: vec![mdp.states, mdp.actions], numbers }, ..mdp.clone() };
        let (source, _) = mdp::source(&mut recursion.graph, &at_start);
        Ok(recursion.first_law(&source))
    }
}

/// The one of some whole `numbers` at `index`.
fn listed(graph: &mut Graph, index: Node, numbers: impl Iterator<Item = usize>) -> Node {
    let literals: Vec<Node> = numbers.map(|number| graph.constant(number as f64)).collect();
    graph.pick(index, &literals)
}

/// The features of two states. A terminal state has none. One that no state has is a literal 0, which shows that no step
/// changes its weight.
fn features(graph: &mut Graph, mdp: &Mdp, states: [Node; 2]) -> [Tensor; 2] {
    let size = mdp.features.shape[1];
    let table: Rc<[f64]> = mdp
        .features
        .numbers
        .iter()
        .enumerate()
        .map(|(at, &feature)| if mdp.terminal[at / size] { 0.0 } else { feature })
        .collect();
    let is_used = |at: usize| table[at..].iter().step_by(size).any(|&feature| feature != 0.0);
    states.map(|state| {
        let (zero, row) = (graph.constant(0.0), graph.lookup(state, mdp.states, table.clone()));
        Tensor::vector(
            row.into_iter().enumerate().map(|(at, node)| if is_used(at) { node } else { zero }).collect(),
        )
    })
}

/// Refuses episodes that leave open what becomes of the `continuous` state, and resets of iterates.
pub(super) fn check_resets(mdp: &Mdp, continuous: &[&str]) -> Result<(), Problem> {
    if mdp.reset.is_some() || mdp.start.is_empty() || continuous.is_empty() {
        return Ok(());
    }
    let message = format!(
        "Say what becomes of {0} when an episode ends. A trace returns to its start, with reset = [\"{1}\"], and a counter goes on, with reset = [].",
        continuous.join(" and "),
        continuous[0]
    );
    let all = Value::List(continuous.iter().map(|&name| name.into()).collect());
    Err(Problem::at("mdp.reset", message)
        .with_fix(format!("Reset {}", continuous.join(" and ")), "mdp.reset".into(), all)
        .with_fix("Reset nothing", "mdp.reset".into(), Value::List(Vec::new())))
}

/// A sentence for each table that is read at the `next` state, and does not start at 0 in a terminal one.
pub(super) fn terminal_values(
    mdp: &Mdp,
    next: Node,
    context: &Context,
    iterates: &[(Store, Motion)],
) -> Vec<String> {
    let remark = |(store, _): &(Store, Motion)| {
        let variable = &store.variable;
        let is_read = context.indices.iter().any(|index| index.node == next && index.name == variable.name);
        let rows = variable
            .start
            .chunks(variable.start.len() / variable.shape[0])
            .zip(1..)
            .zip(&mdp.terminal)
            .filter(|_| is_read && variable.shape[0] == mdp.states);
        let (value, state) = rows
            .filter(|(_, ends)| **ends)
            .find_map(|((row, state), _)| Some((*row.iter().find(|value| **value != 0.0)?, state)))?;
        Some(format!(
            "{} starts at {} in the terminal state {state}, and keeps that value. For the usual values, start it at 0 there.",
            variable.name,
            number(value)
        ))
    };
    iterates.iter().filter_map(remark).collect()
}
