//! `[mdp]`.

use super::array::describe;
use super::field::{Field, Read};
use super::random_mdp;
use crate::formula::{GYMNASIUM, Surroundings, canonical_name, excerpt, parse_lines};
use crate::scenario::problem::suggestion;
use crate::scenario::{
    Algorithm, Array, Cell, Lines, Mdp, Policy, ProbabilityRows, Problem, System, Transition, Value, limits,
};

/// The keys of the problem, and those that only a named algorithm has.
const KEYS: [&str; 9] =
    ["discount", "transition", "reward", "features", "behavior", "target", "terminal", "start", "random"];
const ALGORITHM_KEYS: [&str; 5] = ["algorithm", "x0", "y0", "spread", "projection"];

/// A named algorithm on its problem, and the starts of x and y.
pub fn system(field: &Field) -> Read<(System, [Vec<f64>; 2])> {
    field.only(&[&ALGORITHM_KEYS[..1], &KEYS, &ALGORITHM_KEYS[1..]].concat())?;
    let names = Algorithm::NAMED.map(|(name, _)| name);
    let algorithm = Algorithm::NAMED[field
        .need("algorithm", "algorithm = \"tdc\", or your own update lines under [model]")?
        .choice(&names)?]
    .1;
    let mdp = problem(field, true)?;
    let features = mdp.features.shape[1];
    let point = |key: &str| field.get(key).map_or(Ok(vec![0.0; features]), |point| point.vector_of(features));
    let x = if algorithm == Algorithm::Td { Vec::new() } else { point("x0")? };
    let (path, text) = (field.section("algorithm").path, algorithm.text());
    let others = [supplied_names(&mdp), &["alpha", "beta"]].concat();
    let lines =
        parse_lines(text, &Surroundings { variables: &["x", "y"], arrays: &["x", "y"], others: &others })
            .map_err(|error| Problem::in_text(&path, text, error))?;
    let lines = Lines { path, text: text.into(), lines, taken: Vec::new() };
    let system =
        System::Lines { lines, noise: Vec::new(), mdp: Some(Box::new(mdp)), algorithm: Some(algorithm) };
    Ok((system, [x, point("y0")?]))
}

/// The names that a problem gives to lines.
pub fn supplied_names(mdp: &Mdp) -> &'static [&'static str] {
    let all = &["s", "a", "r", "s'", "gamma", "rho", "done", "phi", "phi'"];
    if mdp.features.numbers.is_empty() { &all[..7] } else { all }
}

/// The problem that update lines with these `variables` read.
pub fn for_lines(field: &Field, variables: &[&str]) -> Read<Mdp> {
    if let Some(key) = ALGORITHM_KEYS.iter().find_map(|key| field.get(key)) {
        return key.refuse("With update lines there is no named algorithm. Starts go under [variables], and spread and projection under [model]. Remove this.");
    }
    field.only(&[&KEYS[..], &["reset"]].concat())?;
    let mut mdp = problem(field, false)?;
    if let Some(reset) = field.get("reset") {
        mdp.reset = Some(field.each("reset", limits::KEYS, &|item| match canonical_name(&item.text()?) {
            name if variables.contains(&name.as_str()) => Ok(name),
            name => item.refuse(format!(
                "“{}” is not a variable. {}",
                excerpt(&name),
                suggestion(&name, variables)
            )),
        })?);
        if mdp.start.is_empty() && mdp.reset != Some(Vec::new()) {
            return reset.refuse("Only episodes have a reset. List the terminal states too, or remove it.");
        }
    }
    Ok(mdp)
}

/// The problem, for update lines or for a named algorithm, which `needs_features` and policies that are tables.
fn problem(field: &Field, needs_features: bool) -> Read<Mdp> {
    let discount = field.need("discount", "discount = 0.9")?;
    let discount = discount.number_where(|value| (0.0..=1.0).contains(&value), "between 0 and 1")?;
    let mut mdp = match field.get("random") {
        Some(random) => {
            let clash = ["transition", "reward", "features", "terminal", "start"].map(|key| field.get(key));
            if let Some(given) = clash.iter().flatten().next() {
                return given.refuse("A random MDP draws this itself. Remove it, or remove random.");
            }
            random_mdp::generate(&random, needs_features, discount)?
        }
        None => written(field, needs_features, discount)?,
    };
    policies(field, &mut mdp, !needs_features)?;
    let restarts = mdp.start.iter().filter(|&&probability| probability > 0.0).count();
    let outcomes = mdp.transitions.iter().map(|step| if mdp.terminal[step.to] { restarts } else { 1 });
    field.at_most(outcomes.fold(0, usize::saturating_add), limits::TRANSITIONS, "transitions")?;
    Ok(mdp)
}

fn written(field: &Field, needs_features: bool, discount: f64) -> Read<Mdp> {
    let transition = field.need("transition", "a matrix of probabilities for each action, or use random")?;
    if matches!(transition.value, Value::Table(_)) {
        return transition.refuse(GYMNASIUM);
    }
    let cells = transition.cells(1)?;
    let (actions, states) = match cells.shape[..] {
        [actions, from, to] if from == to => (actions, from),
        [from, to] if from == to => (1, from),
        _ => {
            let found = describe(&cells.shape);
            return transition.refuse(format!("This should be actions × states × states, not {found}."));
        }
    };
    transition.at_most(states, limits::STATES, "states")?;
    transition.at_most(actions, limits::ACTIONS, "actions")?;
    let (terminal, start) = episodes(field, states)?;
    let mut probabilities = cells.evaluate(field.numbers)?.numbers;
    let matrices = cells.cells.chunks(states * states).zip(probabilities.chunks_mut(states * states));
    for (action, (written, values)) in matrices.enumerate() {
        let suffix = if cells.shape.len() == 3 { format!(".{}", action + 1) } else { String::new() };
        let (path, meaning) =
            (&(transition.path.clone() + &suffix), "Each row lists the probabilities of leaving one state.");
        let rows = ProbabilityRows { path, cells: written, columns: states, is_list: false, meaning };
        rows.settle(values, &|state| !terminal[state])?;
    }

    let reward = field.need("reward", "a reward for each state and action, or reward = 0")?;
    let rewards = reward.array()?;
    // How far apart the rewards lie along the action, the state and the next state.
    let strides = match rewards.shape[..] {
        [] => [0, 0, 0],
        [rows] if rows == states => [0, 1, 0],
        [rows, columns] if [rows, columns] == [states, actions] => [1, actions, 0],
        _ if rewards.shape == cells.shape || rewards.shape == [actions, states, states] => {
            [states * states, states, 1]
        }
        _ => {
            return reward.refuse(format!(
                "This should be {states} × {actions} (state, action) or {actions} × {states} × {states} \
                 (action, state, next), not {}.",
                describe(&rewards.shape)
            ));
        }
    };
    let mut transitions = Vec::new();
    for from in (0..states).filter(|&state| !terminal[state]) {
        for (action, to) in (0..actions * states).map(|at| (at / states, at % states)) {
            let probability = probabilities[(action * states + from) * states + to];
            let reward = rewards.numbers[action * strides[0] + from * strides[1] + to * strides[2]];
            if probability > 0.0 {
                transitions.push(Transition { from, action, to, probability, reward });
            }
        }
    }
    let features = match field.get("features") {
        None if !needs_features => Array { shape: vec![states, 0], numbers: Vec::new() },
        _ => features(&field.need("features", "a row of features for each state")?, states)?,
    };
    Ok(Mdp { terminal, start, ..Mdp::continuing(discount, [states, actions], transitions, features) })
}

fn features(field: &Field, states: usize) -> Read<Array> {
    let mut features = field.cells(1)?.evaluate(field.numbers)?;
    if features.shape.len() == 1 {
        features.shape.push(1);
    }
    if features.shape.len() != 2 || features.shape[0] != states {
        let found = describe(&features.shape);
        return field.refuse(format!("This needs a row for each of the {states} states, but is {found}."));
    }
    field.at_most(features.shape[1], limits::DIMENSION, "features")?;
    Ok(features)
}

/// Which states are terminal, and the law of an episode's first state.
fn episodes(field: &Field, states: usize) -> Read<(Vec<bool>, Vec<f64>)> {
    let state = |field: &Field| match field.count(limits::STATES)? {
        state if state <= states => Ok(state - 1),
        state => field.refuse(format!("There is no state {state}. They count from 1 to {states}.")),
    };
    let mut terminal = vec![false; states];
    for at in field.each("terminal", limits::STATES, &state)? {
        terminal[at] = true;
    }
    if !terminal.contains(&true) {
        return match field.get("start") {
            Some(start) => {
                start.refuse("Only episodes have a start. List the terminal states too, or remove it.")
            }
            None => Ok((terminal, Vec::new())),
        };
    }
    let start = field.need("start", "the state in which an episode starts, such as start = 1")?;
    let cells = start.cells(0)?;
    let mut law = vec![0.0; states];
    if cells.shape.is_empty() {
        law[state(&start)?] = 1.0;
    } else if cells.shape == [states] {
        law = cells.evaluate(field.numbers)?.numbers;
        let meaning = "It gives each state's probability of starting an episode.";
        ProbabilityRows { path: &start.path, cells: &cells.cells, columns: states, is_list: true, meaning }
            .settle(&mut law, &|_| true)?;
    } else {
        return start
            .refuse(format!("This should be a state's number, or a list of {states} probabilities."));
    }
    match (0..states).find(|&at| terminal[at] && law[at] > 0.0) {
        Some(at) => start.refuse(format!("An episode cannot start in state {}, which is terminal.", at + 1)),
        None => Ok((terminal, law)),
    }
}

/// Reads the policies that are given. A written problem with no target is on-policy.
fn policies(field: &Field, mdp: &mut Mdp, may_steer: bool) -> Read<()> {
    let steered =
        |key: &str| field.get(key).filter(|_| may_steer).map_or(Ok(None), |policy| steered(&policy));
    (mdp.steered_behavior, mdp.steered_target) = (steered("behavior")?, steered("target")?);
    if let Some(behavior) = field.get("behavior").filter(|_| mdp.steered_behavior.is_none()) {
        mdp.behavior = policy(&behavior, mdp)?;
    }
    match field.get("target") {
        Some(_) if mdp.steered_target.is_some() => mdp.target = mdp.behavior.clone(),
        Some(target) => mdp.target = policy(&target, mdp)?,
        None if field.get("random").is_none() => {
            (mdp.target, mdp.steered_target) = (mdp.behavior.clone(), mdp.steered_behavior.clone())
        }
        None => {}
    }
    let is_unseen = |&at: &usize| {
        !mdp.terminal[at / mdp.actions] && mdp.target.numbers[at] > 0.0 && mdp.behavior.numbers[at] == 0.0
    };
    match (0..mdp.states * mdp.actions).find(is_unseen) {
        Some(at) => field.section("behavior").refuse(format!(
            "The target takes action {} in state {}, but the behaviour never does, so its importance ratio \
             is infinite. Give that action a probability above 0.",
            at % mdp.actions + 1,
            at / mdp.actions + 1
        )),
        None => Ok(()),
    }
}

/// The policy, if it reads more than the numbers of `[params]`.
fn steered(field: &Field) -> Read<Option<Policy>> {
    let cells = match (field.cells(0), field.value) {
        (Ok(cells), _) if cells.evaluate(field.numbers).is_ok() => return Ok(None),
        (Ok(cells), Value::List(_)) => cells.cells,
        (Err(problem), Value::List(_)) => return Err(problem),
        _ => vec![Cell::Formula(Box::new(field.formula()?))],
    };
    Ok(Some(Policy { path: field.path.clone(), cells }))
}

/// A row for each state, or one row that every state shares.
fn policy(field: &Field, mdp: &Mdp) -> Read<Array> {
    let (states, actions) = (mdp.states, mdp.actions);
    let cells = field.cells(0)?;
    let is_list = cells.shape == [actions];
    let is_column = actions == 1 && cells.shape == [states] && matches!(field.value, Value::Text(_));
    if !is_list && !is_column && cells.shape != [states, actions] {
        let found = describe(&cells.shape);
        return field.refuse(format!("This should be {states} × {actions} (state, action), not {found}."));
    }
    let mut probabilities = cells.evaluate(field.numbers)?.numbers;
    let meaning = "Each row lists the probabilities of the actions in one state.";
    ProbabilityRows { path: &field.path, cells: &cells.cells, columns: actions, is_list, meaning }
        .settle(&mut probabilities, &|state| is_list || !mdp.terminal[state])?;
    Ok(Array {
        shape: vec![states, actions],
        numbers: probabilities.repeat(if is_list { states } else { 1 }),
    })
}
