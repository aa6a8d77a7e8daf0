//! Seeded random MDPs, in the manner of Garnet problems.
//!
//! Links name a problem by its seed, so the order of the draws here must never change.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::field::{Field, Read};

use crate::scenario::{Array, Mdp, Transition, limits};

struct Draws(Xoshiro256PlusPlus);

impl Draws {
    /// Uniform on [0, 1).
    fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform on [−1, 1).
    fn signed(&mut self) -> f64 {
        2.0 * self.unit() - 1.0
    }

    /// A law on `count` points, none more than three times as likely as another.
    fn law(&mut self, count: usize) -> Vec<f64> {
        let weights: Vec<f64> = (0..count).map(|_| 0.5 + self.unit()).collect();
        let sum: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / sum).collect()
    }

    /// `count` different states in increasing order, among them `certain` if it is given.
    fn successors(&mut self, states: usize, count: usize, certain: Option<usize>) -> Vec<usize> {
        let mut chosen: Vec<usize> = certain.into_iter().collect();
        while chosen.len() < count {
            // The draw counts only the states that are still free.
            let mut state = (self.unit() * (states - chosen.len()) as f64) as usize;
            let mut at = 0;
            while chosen.get(at).is_some_and(|&taken| taken <= state) {
                (state, at) = (state + 1, at + 1);
            }
            chosen.insert(at, state);
        }
        chosen
    }
}

/// The problem that `random = { states, actions, features, branching, seed }` describes.
pub fn generate(field: &Field, needs_features: bool, discount: f64) -> Read<Mdp> {
    field.only(&["states", "actions", "features", "branching", "seed"])?;
    let states = field.need("states", "states = 20")?.count(limits::STATES)?;
    let dimension = if needs_features || field.get("features").is_some() {
        field.need("features", "features = 4")?.count(limits::DIMENSION)?
    } else {
        0
    };
    let actions = field.get("actions").map_or(Ok(2), |actions| actions.count(limits::ACTIONS))?;
    let branching = field.get("branching").map_or(Ok(states.min(3)), |branching| branching.count(states))?;
    let seed = field.get("seed").map_or(Ok(1), |seed| seed.whole(0, limits::SEED))?;
    field.at_most((states * actions).saturating_mul(branching), limits::TRANSITIONS, "transitions")?;

    let mut draws = Draws(Xoshiro256PlusPlus::seed_from_u64(seed));
    let mut transitions = Vec::new();
    let mut target = Mdp::uniform_policy(states, actions);
    for (from, policy) in target.numbers.chunks_mut(actions).enumerate() {
        policy.copy_from_slice(&draws.law(actions));
        for action in 0..actions {
            // The first action can always reach the next state, so that every state is visited.
            let successors =
                draws.successors(states, branching, (action == 0).then_some((from + 1) % states));
            let reward = draws.signed();
            for (to, probability) in successors.into_iter().zip(draws.law(branching)) {
                transitions.push(Transition { from, action, to, probability, reward });
            }
        }
    }
    // With this scale E‖φ‖² = 1, so the same step sizes suit any number of features.
    let scale = libm::sqrt(3.0 / dimension as f64);
    let numbers = (0..states * dimension).map(|_| scale * draws.signed()).collect();
    let features = Array { shape: vec![states, dimension], numbers };
    Ok(Mdp { target, ..Mdp::continuing(discount, [states, actions], transitions, features) })
}
