//! Temporal-difference learning on an MDP, as an ordinary recursion.
//!
//! The notation follows Haque, Khodadadian and Maguluri, section 4.4: x is ω, y is θ, and at a transition
//!
//! ```text
//! A = ρ φ (φ − γφ′)ᵀ      B = γρ φ′φᵀ      C = φφᵀ      b = ρ r φ
//! ```
//!
//! The matrices have rank one and are never formed, so a step costs O(d). The noise state is s alone.
//! An episode's end is a transition to a starting state whose discount is 0.

mod averages;
mod errors;
mod measures;

pub(super) use measures::Measures;

use std::rc::Rc;

use super::recursion::Recursion;
use crate::graph::{Graph, Node, Op, Tensor};
use crate::noise::{Source, Transition};
use crate::policy;
use crate::scenario::{Algorithm, Mdp};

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

/// The products that the algorithms are made of, at one transition or on average.
trait Products {
    /// Av − b.
    fn residual(&self, graph: &mut Graph, v: &[Node]) -> Vec<Node>;
    /// Aθ + Cω − b.
    fn corrected(&self, graph: &mut Graph, omega: &[Node], theta: &[Node]) -> Vec<Node>;
    /// −Aᵀω.
    fn gradient(&self, graph: &mut Graph, omega: &[Node]) -> Vec<Node>;
    /// Bω.
    fn correction(&self, graph: &mut Graph, omega: &[Node]) -> Vec<Node>;
}

/// F = (f, g).
fn drift(
    graph: &mut Graph,
    algorithm: Algorithm,
    of: &dyn Products,
    omega: &[Node],
    theta: &[Node],
) -> Vec<Node> {
    let (f, g) = match algorithm {
        Algorithm::Gtd => {
            let residual = of.residual(graph, theta);
            (graph.zip(Op::Add, &residual, omega), of.gradient(graph, omega))
        }
        Algorithm::Gtd2 => (of.corrected(graph, omega, theta), of.gradient(graph, omega)),
        Algorithm::Tdc => {
            let (residual, correction) = (of.residual(graph, theta), of.correction(graph, omega));
            (of.corrected(graph, omega, theta), graph.zip(Op::Add, &residual, &correction))
        }
        Algorithm::TdAverage => (of.residual(graph, omega), graph.zip(Op::Sub, theta, omega)),
        Algorithm::Td => (Vec::new(), of.residual(graph, theta)),
    };
    [f, g].concat()
}

/// The transition that the outcome names.
struct Observed {
    features: Vec<Node>,
    next_features: Vec<Node>,
    ratio: Node,
    reward: Node,
    discount: Node,
}

fn scaled(graph: &mut Graph, factor: Node, vector: &[Node]) -> Vec<Node> {
    vector.iter().map(|&entry| graph.mul(factor, entry)).collect()
}

impl Observed {
    /// ρ((φ − γφ′)ᵀv − r), which is minus the weighted TD error.
    fn error(&self, graph: &mut Graph, v: &[Node]) -> Node {
        let ahead = scaled(graph, self.discount, &self.next_features);
        let change = graph.zip(Op::Sub, &self.features, &ahead);
        let fall = graph.dot(&change, v);
        let error = graph.sub(fall, self.reward);
        graph.mul(self.ratio, error)
    }

    /// ρφᵀω.
    fn weighted(&self, graph: &mut Graph, omega: &[Node]) -> Node {
        let estimate = graph.dot(&self.features, omega);
        graph.mul(self.ratio, estimate)
    }
}

impl Products for Observed {
    fn residual(&self, graph: &mut Graph, v: &[Node]) -> Vec<Node> {
        let error = self.error(graph, v);
        scaled(graph, error, &self.features)
    }

    fn corrected(&self, graph: &mut Graph, omega: &[Node], theta: &[Node]) -> Vec<Node> {
        let (error, estimate) = (self.error(graph, theta), graph.dot(&self.features, omega));
        let factor = graph.add(error, estimate);
        scaled(graph, factor, &self.features)
    }

    fn gradient(&self, graph: &mut Graph, omega: &[Node]) -> Vec<Node> {
        let factor = self.weighted(graph, omega);
        let (next, here) = (self.correction(graph, omega), scaled(graph, factor, &self.features));
        graph.zip(Op::Sub, &next, &here)
    }

    fn correction(&self, graph: &mut Graph, omega: &[Node]) -> Vec<Node> {
        let weighted = self.weighted(graph, omega);
        let factor = graph.mul(self.discount, weighted);
        scaled(graph, factor, &self.next_features)
    }
}

/// The algorithm's drift. Adds the problem's source, and where its chain has one stationary law, F̄ and the measures.
pub fn add(recursion: &mut Recursion, algorithm: Algorithm, mdp: &Mdp) -> Vec<Node> {
    let living = living(mdp);
    let (source, samples) = source(&mut recursion.graph, mdp);
    let rows: Vec<&[f64]> = mdp.features.numbers.chunks(recursion.dim_y()).collect();
    let features: Rc<[f64]> = living.iter().flat_map(|&state| rows[state]).copied().collect();
    let (omega, theta) = recursion.split(&recursion.state);
    let (omega, theta) = (omega.to_vec(), theta.to_vec());
    recursion.several_laws = Some(several_laws(mdp));
    recursion.terms = policy::TERMS_PER_FEATURE * theta.len();

    let graph = &mut recursion.graph;
    let outcome = source.outcome;
    let row = |sample: &Sample| {
        [sample.from as f64, sample.to as f64, sample.ratio, sample.reward, sample.discount]
    };
    let table: Vec<f64> = samples.iter().flat_map(row).collect();
    let [from, to, ratio, reward, discount] = graph.lookup(outcome, samples.len(), table)[..] else {
        unreachable!("each row has five columns")
    };
    // A feature that no state has is a literal 0, which shows that no step changes its weight.
    let is_used = |at: usize| features[at..].iter().step_by(theta.len()).any(|&feature| feature != 0.0);
    let features_at = |graph: &mut Graph, state: Node| {
        let (zero, row) = (graph.constant(0.0), graph.lookup(state, living.len(), features.clone()));
        row.into_iter().enumerate().map(|(at, node)| if is_used(at) { node } else { zero }).collect()
    };
    let observed = Observed {
        features: features_at(graph, from),
        next_features: features_at(graph, to),
        ratio,
        reward,
        discount,
    };
    let own = drift(graph, algorithm, &observed, &omega, &theta);
    if let Some(averages) = averages::Averages::new(&samples, &features, living.len()) {
        recursion.known_mean = Some(drift(graph, algorithm, &averages, &omega, &theta));
    }
    recursion.update.sources.push(source);
    recursion.noise_values = vec![
        ("phi".into(), Tensor::vector(observed.features)),
        ("phi_next".into(), Tensor::vector(observed.next_features)),
        ("rho".into(), Tensor::scalar(observed.ratio)),
        ("r".into(), Tensor::scalar(observed.reward)),
        ("gamma".into(), Tensor::scalar(observed.discount)),
    ];
    own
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
