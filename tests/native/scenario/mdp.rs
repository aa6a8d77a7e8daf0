//! An MDP's recursion, against its matrices written out in full and against known problems.

use crate::graph::Evaluator;
use crate::linalg::{self, Matrix, Vector};
use crate::model::{Model, Recursion};
use crate::scenario::{Algorithm, Mdp, Scenario, set};

use super::{build, refusal};

const HEAD: &str = "format = 1\nsteps = { alpha = 0.05, beta = 0.005 }\n[mdp]\n";

fn random(algorithm: &str, size: &str) -> String {
    format!("{HEAD}algorithm = '{algorithm}'\ndiscount = 0.8\nrandom = {{ {size} }}")
}

fn problem(text: &str) -> Mdp {
    Scenario::parse(text).unwrap().system.mdp().unwrap().clone()
}

fn measures(recursion: &Recursion, theta: &[f64]) -> Vec<f64> {
    let nodes: Vec<_> = recursion.measures.iter().map(|(_, node)| *node).collect();
    Evaluator::new(&recursion.graph, recursion.split(&recursion.state).1, &nodes).at(theta)
}

fn assert_near(found: &[f64], wanted: &[f64], tolerance: f64) {
    assert_eq!(found.len(), wanted.len());
    assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < tolerance), "{found:?}\n{wanted:?}");
}

/// F averaged over the source's moves, by running its chain until it settles.
fn averaged_drift(recursion: &Recursion, z: &[f64]) -> Vec<f64> {
    let source = &recursion.sources[0];
    let mut law = vec![1.0 / source.states() as f64; source.states()];
    let mut weights = vec![0.0; source.next.len()];
    for _ in 0..2_000 {
        let mut next: Vec<f64> = law.iter().map(|probability| probability / 2.0).collect();
        for (state, transitions) in source.transitions.iter().enumerate() {
            for step in transitions {
                weights[step.outcome] = law[state] * recursion.graph.value(step.probability).unwrap();
                next[source.next[step.outcome]] += weights[step.outcome] / 2.0;
            }
        }
        law = next;
    }
    let drift = Evaluator::new(
        &recursion.graph,
        &[&recursion.state[..], &[source.outcome]].concat(),
        &recursion.drift,
    );
    let at = |outcome: usize| Vector::from_vec(drift.at(&[z, &[outcome as f64]].concat())) * weights[outcome];
    (0..weights.len()).map(at).sum::<Vector>().as_slice().to_vec()
}

#[test]
fn every_algorithm_is_its_matrices_at_every_transition_and_on_average() {
    for (name, algorithm) in Algorithm::NAMED {
        let text = random(name, "states = 5, actions = 3, features = 3");
        let (mdp, recursion) = (problem(&text), build(&text).unwrap());
        let (omega, theta) =
            (Vector::from_vec(vec![0.3, -1.0, 2.0]), Vector::from_vec(vec![1.5, 0.25, -0.7]));
        let z = [&omega.as_slice()[..recursion.dim_x()], theta.as_slice()].concat();
        let inputs = [&recursion.state[..], &[recursion.sources[0].outcome]].concat();
        let drift = Evaluator::new(&recursion.graph, &inputs, &recursion.drift);
        for (outcome, step) in mdp.transitions.iter().enumerate() {
            let phi = |state: usize| Vector::from_column_slice(&mdp.features.numbers[3 * state..][..3]);
            let (here, next, at) = (phi(step.from), phi(step.to), 3 * step.from + step.action);
            let rho = mdp.target.numbers[at] / mdp.behavior.numbers[at];
            let a = rho * &here * (&here - 0.8 * &next).transpose();
            let (b, c, r) =
                (0.8 * rho * next * here.transpose(), &here * here.transpose(), rho * step.reward * here);
            let (f, g) = match algorithm {
                Algorithm::Gtd => (&a * &theta + &omega - &r, -a.transpose() * &omega),
                Algorithm::Gtd2 => (&a * &theta + c * &omega - &r, -a.transpose() * &omega),
                Algorithm::Tdc => (&a * &theta + c * &omega - &r, &a * &theta + b * &omega - &r),
                Algorithm::TdAverage => (&a * &omega - &r, &theta - &omega),
                Algorithm::Td => (Vector::zeros(0), &a * &theta - &r),
            };
            assert_near(
                &drift.at(&[&z[..], &[outcome as f64]].concat()),
                &[f.as_slice(), g.as_slice()].concat(),
                1e-13,
            );
        }
        assert_near(&mean_drift(&text, &z), &averaged_drift(&recursion, &z), 1e-12);
    }
}

fn mean_drift(text: &str, z: &[f64]) -> Vec<f64> {
    let model = Model::new(&Scenario::parse(text).unwrap()).unwrap();
    Evaluator::new(&model.graph, &model.state, &model.mean.as_ref().unwrap().drift).at(z)
}

fn typed(size: &str, features: usize, update: &str) -> String {
    format!(
        "{HEAD}discount = 0.8\nrandom = {{ {size}, features = {features} }}
        [variables]\nw = 'zeros({features})'\nu = 'zeros({features})'\n[model]\nupdate = \"{update}\""
    )
}

#[test]
fn products_of_features_are_averaged_however_they_are_written() {
    for change in [
        "rho*(r + gamma*dot(u, phi') - dot(u, phi))*phi/2",
        "phi .* phi' .* phi .* u/(1 + r^2) - w",
        "dot(phi, w)*phi/(1 + dot(phi, phi)) + tanh(u)",
        "dot(phi, phi')^2*u + exp(phi)*w(1)",
        "dot(phi, w)*dot(phi', u)*phi + tanh(dot(phi, u))*phi'",
    ] {
        let text = typed("states = 5", 2, &format!("w += alpha*({change}); u += beta*(r*phi - u)"));
        let z = [0.3, -1.0, 1.5, 0.25];
        assert_near(&mean_drift(&text, &z), &averaged_drift(&build(&text).unwrap(), &z), 1e-12);
    }
}

#[test]
fn typed_lines_on_a_large_problem_have_the_mean_of_the_named_algorithm() {
    let size = "states = 300, actions = 20";
    let update = "delta = r + gamma*dot(u, phi') - dot(u, phi); \
                  u += beta*rho*(delta*phi - gamma*dot(phi, w)*phi'); w += alpha*(rho*delta - dot(phi, w))*phi";
    let z: Vec<f64> = (0..160).map(|at| f64::from(at).sin()).collect();
    let named = mean_drift(&random("tdc", &format!("{size}, features = 80")), &z);
    assert_near(&mean_drift(&typed(size, 80, update), &z), &named, 1e-13);
}

#[test]
fn params_do_not_reach_the_lines_of_a_named_algorithm() {
    for (name, _) in Algorithm::NAMED {
        let text = random(name, "states = 5, features = 2");
        let crowded =
            format!("{text}\n[params]\nr = 9\nrho = 9\ngamma = 9\ns = 9\nphi = 9\ndelta = 9\ndot = 9");
        let z = &[0.3, -1.0, 1.5, 0.25][..build(&text).unwrap().state.len()];
        assert_eq!(mean_drift(&crowded, z), mean_drift(&text, z));
    }
}

#[test]
fn the_manual_shows_the_lines_of_each_algorithm() {
    for (name, algorithm) in Algorithm::NAMED {
        assert!(
            include_str!("../../../docs/scenario.md").contains(&format!("# {name}\n{}\n", algorithm.text()))
        );
    }
}

#[test]
fn a_step_costs_in_proportion_to_the_features_and_their_table_is_held_once() {
    let measure = |features: usize| {
        let recursion = build(&random("tdc", &format!("states = 100, features = {features}"))).unwrap();
        let held: usize = recursion.graph.tables().iter().map(|table| table.rows()).sum();
        (recursion.graph.reachable(&recursion.drift).len(), held)
    };
    let ((small, _), (large, rows)) = (measure(6), measure(60));
    assert!(large <= 10 * small, "{small} and {large} operations");
    // The features by state, and by transition its numbers, its states and its action.
    assert_eq!(rows, 100 + 4 * (100 * 2 * 3));
}

#[test]
fn bairds_star_starts_with_its_known_errors() {
    let feature = |state: usize, at: usize| match (state, at) {
        (6, 7) => 2.0,
        (6, 6) | (_, 7) => 1.0,
        _ => 2.0 * f64::from(state == at),
    };
    let features = linalg::rows(&Matrix::from_fn(7, 8, feature));
    let dashed = vec![["1/6", "1/6", "1/6", "1/6", "1/6", "1/6", "0"]; 7];
    let text = format!(
        "{HEAD}algorithm = 'tdc'\ndiscount = 0.99\ntransition = [{dashed:?}, {:?}]\nreward = 0\n\
         features = {features:?}\nbehavior = ['6/7', '1/7']\ntarget = [0, 1]",
        vec![[0, 0, 0, 0, 0, 0, 1]; 7]
    );
    let found = measures(&build(&text).unwrap(), &[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 10.0, 1.0]);
    assert_near(&found, &[8.221408, 5.318432], 1e-6);
}

fn boyan() -> String {
    let probability = |from: usize, to: usize| match to.wrapping_sub(from) {
        1 if from == 11 => 1.0,
        1 | 2 => 0.5,
        _ => 0.0,
    };
    let hat = |state: usize, at: usize| (1.0 - (state as f64 / 4.0 - at as f64).abs()).max(0.0);
    let rewards: Vec<i32> = (0..13).map(|state| if state == 11 { -2 } else { -3 }).collect();
    format!(
        "{HEAD}algorithm = 'td'\ndiscount = 1\nterminal = 13\nstart = 1\ntransition = {:?}\nreward = {rewards:?}\n\
         features = {:?}",
        linalg::rows(&Matrix::from_fn(13, 13, probability)),
        linalg::rows(&Matrix::from_fn(13, 4, hat))
    )
}

#[test]
fn boyans_chain_rests_at_its_true_values_wherever_episodes_start() {
    let solution = [-24.0, -16.0, -8.0, 0.0];
    let spread = crate::scenario::Value::from_written("[0.5, 0, 0.25, 0, 0, 0, 0, 0.25, 0, 0, 0, 0, 0]");
    for text in [boyan(), set(&boyan(), &[("mdp.start", spread)]).unwrap()] {
        let recursion = build(&text).unwrap();
        assert_near(&averaged_drift(&recursion, &solution), &[0.0; 4], 1e-12);
        assert_near(&measures(&recursion, &solution), &[0.0; 2], 1e-12);
        // Every value is off by 1.
        assert_near(&measures(&recursion, &solution.map(|value| value + 1.0))[1..], &[1.0], 1e-12);
    }
}

#[test]
fn a_problem_that_cannot_be_sampled_is_refused() {
    let unseen = random("gtd", "states = 3, features = 2") + "\nbehavior = [1, 0]";
    assert!(refusal(&unseen).message.contains("importance ratio"));
    assert!(refusal(&boyan().replace("start = 1", "start = 13")).message.contains("terminal"));
    assert_eq!(refusal(&boyan().replace("terminal = 13\nstart = 1", "")).path, "mdp.transition");
}

#[test]
fn a_seed_always_draws_the_same_problem() {
    let mdp = problem(&random("td", "states = 9, features = 2, seed = 7"));
    let last = mdp.transitions[53];
    let drawn =
        [last.to as f64, last.probability, last.reward, mdp.target.numbers[0], mdp.features.numbers[17]];
    assert_eq!(
        drawn,
        [8.0, 0.46397224703360296, 0.3482979159254862, 0.45244086633980435, -0.09027205725121322]
    );
    assert!(mdp.transitions.chunks(3).all(|transitions| transitions[0].to < transitions[1].to && transitions[1].to < transitions[2].to));
    assert_ne!(problem(&random("td", "states = 9, features = 2, seed = 8")).features, mdp.features);
}

#[test]
fn absorbing_states_and_dictionaries_are_named_as_such() {
    let text = |transition: &str| {
        format!(
            "format = 1\nsteps = {{ alpha = 0.1, beta = 0.1 }}\n[mdp]\nalgorithm = 'td'\ndiscount = 0.5
            reward = 0\nfeatures = 'eye(3)'\ntransition = {transition}"
        )
    };
    let scenario = crate::scenario::Scenario::parse(&text("'[1 0 0; 0.5 0 0.5; 0 0 1]'")).unwrap();
    let reason =
        crate::theory::Theory::of(&scenario).unwrap().model.equilibrium.as_ref().err().cloned().unwrap();
    assert!(reason.sentence.contains("terminal = [1, 3]"), "{reason}");
    for dictionary in ["'{0: {0: [(1.0, 1, 0.0, False)]}}'", "{ 0 = { 0 = [[1.0, 1, 0.0, false]] } }"] {
        assert!(
            crate::scenario::Scenario::parse(&text(dictionary)).unwrap_err().message.contains("Gymnasium")
        );
    }
}

/// Two states that are visited alike and have the values 3 and 1, with one feature.
fn two_states(variables: &str, update: &str, measures: &str) -> String {
    format!(
        "{HEAD}discount = 0.5\ntransition = [[0.5, 0.5], [0.5, 0.5]]\nreward = [2, 0]\nfeatures = [1, 2]
        [variables]\n{variables}\n[model]\nupdate = \"{update}\"\n[measures]\n{measures}"
    )
}

#[test]
fn lines_have_the_errors_of_their_slowest_weights_and_of_any_that_they_name() {
    let text = two_states(
        "theta = 0\nw = 0\nV = [0, 0]",
        "w += alpha*(r - w); V[s] += alpha*(r - V[s]); theta += beta*(w - theta)",
        "fast = 'rmspbe(w)'\ntable = '2 rmsve(V)^2 + rmsve(2*w)'",
    );
    let recursion = build(&text).unwrap();
    assert_eq!(recursion.measure_names().collect::<Vec<_>>(), ["rmspbe", "rmsve", "fast", "table"]);
    let nodes: Vec<_> = recursion.measures.iter().map(|(_, node)| *node).collect();
    let found = Evaluator::new(&recursion.graph, &recursion.state, &nodes).at(&[0.5, 4.0, 4.0, 2.0]);
    // A = 11/8, b = 1 and C = 5/2.
    let rmspbe = |theta: f64| (1.0 - 1.375 * theta).abs() / 2.5_f64.sqrt();
    assert_near(&found, &[rmspbe(2.0), 5.0_f64.sqrt(), rmspbe(0.5), 10.0 + 2.5_f64.sqrt()], 1e-13);
    assert_eq!(Scenario::parse(&text).unwrap().panels[0].kind, "measure");
}

#[test]
fn errors_are_not_guessed_and_take_only_vectors_that_fit() {
    let tied = |measures| two_states("u = 0\nw = 0", "w += alpha*(r - w); u += alpha*(w - u)", measures);
    assert_eq!(build(&tied("")).unwrap().measure_names().count(), 0);
    assert_eq!(Scenario::parse(&tied("")).unwrap().panels[0].kind, "paths");
    assert_eq!(build(&tied("rmsve = 'rmsve(u)'")).unwrap().measure_names().collect::<Vec<_>>(), ["rmsve"]);
    assert!(refusal(&tied("e1 = 'rmspbe([u; w])'")).message.contains("1 features, but this has 2"));
    let endless = tied("e1 = 'rmsve(u)'").replace("discount = 0.5", "discount = 1");
    assert!(refusal(&endless).message.contains("not finite"));
}
