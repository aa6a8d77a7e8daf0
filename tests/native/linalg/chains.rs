//! Chains that almost split, drift far, cycle, or have transient states.

use crate::linalg::{ChainStructure, Failure, Matrix, from_rows, identity, poisson, stationary};

use super::{Random, assert_close};

#[test]
fn a_chain_that_almost_splits_keeps_its_accuracy() {
    let leak = 1e-18;
    let chain = from_rows(&[vec![1.0, leak], vec![3.0 * leak, 1.0]]);
    let law = stationary(&chain).unwrap();
    assert_close(&law, &[0.75, 0.25], 1e-15);
    let solution = poisson(&chain, &law, &from_rows(&[vec![1.0, -3.0]])).unwrap();
    assert_close(solution.as_slice(), &[0.25 / leak, -0.75 / leak], 1e-14);
}

#[test]
fn a_long_drifting_walk_neither_overflows_nor_cancels() {
    let states = 400;
    let mut chain = Matrix::zeros(states, states);
    for state in 0..states {
        chain[(state, (state + 1).min(states - 1))] += 0.9;
        chain[(state, state.saturating_sub(1))] += 0.1;
    }
    let law = stationary(&chain).unwrap();
    for depth in [0, 1, 200] {
        assert_close(&[law[states - 1 - depth]], &[8.0 / 9.0 / 9.0_f64.powi(depth as i32)], 1e-12);
    }
    assert_poisson(&chain, &Random::new(1).matrix(2, states));
}

fn assert_poisson(chain: &Matrix, rewards: &Matrix) {
    let law = stationary(chain).unwrap();
    let weights = Matrix::from_fn(law.len(), law.len(), |state, _| law[state]);
    assert_close((chain.transpose() * &weights).as_slice(), weights.as_slice(), 1e-13);
    let solution = poisson(chain, &law, rewards).unwrap();
    let left = &solution * (identity(law.len()) - chain.transpose() + &weights);
    assert_close(left.as_slice(), (rewards - rewards * weights).as_slice(), 1e-11);
}

#[test]
fn periodic_chains_and_transient_states_are_solved() {
    let mut chain = Matrix::zeros(5, 5);
    for (from, to, probability) in
        [(0, 0, 0.5), (0, 1, 0.5), (1, 3, 1.0), (2, 3, 1.0), (3, 4, 1.0), (4, 2, 1.0)]
    {
        chain[(from, to)] = probability;
    }
    let structure = ChainStructure { closed_classes: vec![vec![2, 3, 4]], transient: 2, period: 3 };
    assert_eq!(ChainStructure::of(&chain), structure);
    assert_close(&stationary(&chain).unwrap(), &[0.0, 0.0, 1.0 / 3.0, 1.0 / 3.0, 1.0 / 3.0], 1e-15);
    assert_poisson(&chain, &Random::new(2).matrix(3, 5));
    assert_eq!(stationary(&identity(2)), Err(Failure::Singular));
}

#[test]
fn closed_classes_match_the_transitive_closure() {
    let mut random = Random::new(3);
    for size in (1..9).cycle().take(300) {
        let mut transitions = random.matrix(size, size).map(|entry| f64::from(entry > 0.6));
        for state in 0..size {
            transitions[(state, state)] += f64::from(transitions.row(state).sum() == 0.0);
        }
        let reach = (&transitions + identity(size)).pow(8);
        let reached = |from: usize| (0..size).filter(|&to| reach[(from, to)] > 0.0).collect::<Vec<_>>();
        let recurs = |&from: &usize| reached(from).iter().all(|&to| reach[(to, from)] > 0.0);
        let mut want: Vec<_> = (0..size).filter(recurs).map(reached).collect();
        want.sort();
        want.dedup();
        assert_eq!(ChainStructure::of(&transitions).closed_classes, want);
        if want.len() == 1 && size > 1 {
            let chain = transitions.map_with_location(|row, _, entry| entry / transitions.row(row).sum());
            assert_poisson(&chain, &random.matrix(2, size));
        }
    }
}
