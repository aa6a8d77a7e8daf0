//! An MDP's transitions as a noise source, and the errors of its value functions.
//!
//! The noise state is s alone. An episode's end is a transition to a starting state whose discount is 0.

mod errors;
mod measures;

pub(super) use measures::Measures;

use crate::graph::Graph;
use crate::noise::{Source, Transition};
use crate::scenario::Mdp;

/// One outcome of a step under the behaviour policy. States count only those that are not terminal.
pub(super) struct Sample {
    /// Its place among the problem's transitions.
    pub transition: usize,
    from: usize,
    to: usize,
    probability: f64,
    /// ρ, the importance ratio.
    pub ratio: f64,
    pub reward: f64,
    /// γ, or 0 where an episode ends.
    discount: f64,
}

/// Why there is no averaged drift, if the behaviour policy's chain has several stationary laws.
pub(super) fn several_laws(mdp: &Mdp) -> String {
    let cause = mdp.absorbing_states().unwrap_or_else(|| {
"Under the behaviour policy, some states of the MDP never reach each other, so what is learnt depends on where a path starts.".into()
});
    format!("There is no averaged drift. {cause}")
}

/// The transitions under the behaviour policy as a source, and the sample of each outcome.
pub(super) fn source(graph: &mut Graph, mdp: &Mdp) -> (Source, Vec<Sample>) {
    let living = living(mdp);
    let (samples, outcome) = (samples(mdp, &living), graph.input());
    let mut transitions = vec![Vec::new(); living.len()];
    for (at, sample) in samples.iter().enumerate() {
        transitions[sample.from]
            .push(Transition { outcome: at, probability: graph.parameter(sample.probability) });
    }
    (Source::new(transitions, samples.iter().map(|sample| sample.to).collect(), outcome), samples)
}

/// The states that are not terminal.
pub(super) fn living(mdp: &Mdp) -> Vec<usize> {
    (0..mdp.states).filter(|&state| !mdp.terminal[state]).collect()
}

fn samples(mdp: &Mdp, living: &[usize]) -> Vec<Sample> {
    let number = |state: usize| living.partition_point(|&other| other < state);
    let starts: Vec<(usize, f64)> =
        mdp.start.iter().copied().enumerate().filter(|start| start.1 > 0.0).collect();
    let mut samples = Vec::new();
    for (transition, step) in mdp.transitions.iter().enumerate() {
        let at = step.from * mdp.actions + step.action;
        let (behavior, target) = (mdp.behavior.numbers[at], mdp.target.numbers[at]);
        let onward = [(step.to, 1.0)];
        let (nexts, discount) =
            if mdp.terminal[step.to] { (&starts[..], 0.0) } else { (&onward[..], mdp.discount) };
        samples.extend(nexts.iter().filter(|_| behavior > 0.0).map(|&(to, share)| Sample {
            transition,
            from: number(step.from),
            to: number(to),
            probability: behavior * step.probability * share,
            ratio: target / behavior,
            reward: step.reward,
            discount,
        }));
    }
    samples
}
