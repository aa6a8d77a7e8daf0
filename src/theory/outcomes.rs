//! All sources of noise as one chain, with its kernel frozen at a point.
//!
//! From a joint *state*, a transition draws a joint *outcome*, which fixes the noise values and the next
//! state. Both are numbered in mixed radix, with the first source's digit varying fastest. Continuous draws
//! add no states, and are averaged out before anything here sees them.

use crate::graph::{Evaluator, Graph, Node};
use crate::linalg::{ChainStructure, Matrix};
use crate::model::Recursion;
use crate::noise::Source;
use crate::policy::{MAX_JOINT_STATES, MAX_NOISE_SAMPLES};
use crate::report::{Finding, Withheld, number};

/// Points evaluated at a time.
const BATCH: usize = 256;

/// The joint noise.
pub struct Outcomes {
    /// For each state, the outcomes that it can draw, with their positive probabilities.
    pub transitions: Vec<Vec<(usize, f64)>>,
    /// The state after each outcome.
    pub next: Vec<usize>,
    /// K, from state (row) to state.
    pub transition: Matrix,
    /// The recurrent states and the period.
    pub structure: ChainStructure,
    /// π, the stationary probability of each state.
    pub law: Vec<f64>,
    /// The stationary probability of each outcome.
    pub weights: Vec<f64>,

    /// The numbers of states and of outcomes of each source.
    sizes: Vec<(usize, usize)>,
    /// Each source's outcome.
    inputs: Vec<Node>,
}

impl Outcomes {
    /// The noise of `recursion` while the iterates stay at `point`.
    pub fn new(recursion: &Recursion, point: &[f64]) -> Finding<Self> {
        let sizes: Vec<_> =
            recursion.sources.iter().map(|source| (source.states(), source.next.len())).collect();
        let states: f64 = sizes.iter().map(|size| size.0 as f64).product();
        let outcomes: f64 = sizes.iter().map(|size| size.1 as f64).product();
        within(states, MAX_JOINT_STATES as f64, "joint states")?;
        within(outcomes, MAX_NOISE_SAMPLES as f64, "joint outcomes")?;

        let mut law = vec![1.0];
        for source in &recursion.sources {
            let masses = recursion.stationary_at(source, point)?;
            law = masses.iter().flat_map(|mass| law.iter().map(move |earlier| earlier * mass)).collect();
        }
        let (mut transitions, mut next) = (vec![vec![(0, 1.0)]], vec![0]);
        for source in &recursion.sources {
            (transitions, next) =
                joined(&transitions, &next, &transitions_at(recursion, source, point), &source.next)?;
        }
        let mut transition = Matrix::zeros(transitions.len(), transitions.len());
        for (state, row) in transitions.iter().enumerate() {
            row.iter().for_each(|&(outcome, probability)| transition[(state, next[outcome])] += probability);
        }
        let structure = ChainStructure::of(&transition);
        if structure.closed_classes.len() > 1 {
            return Err(Withheld::inapplicable(format!(
                "The noise has {} closed classes of states, so its long-run average depends on where it starts.",
                structure.closed_classes.len()
            )));
        }
        let mut weights = vec![0.0; next.len()];
        for (row, mass) in transitions.iter().zip(&law) {
            row.iter().for_each(|&(outcome, probability)| weights[outcome] += mass * probability);
        }
        let inputs = recursion.sources.iter().map(|source| source.outcome).collect();
        Ok(Self { transitions, next, transition, structure, law, weights, sizes, inputs })
    }

    /// The state of each source in a joint state.
    pub fn source_states(&self, state: usize) -> Vec<usize> {
        self.digits(state, |size| size.0)
    }

    /// The outcome of each source in a joint outcome.
    pub fn source_outcomes(&self, outcome: usize) -> Vec<usize> {
        self.digits(outcome, |size| size.1)
    }

    /// `outputs` as a function of the inputs `fixed` and of the noise, for the methods below.
    pub fn evaluator(&self, graph: &Graph, fixed: &[Node], outputs: &[Node]) -> Evaluator {
        Evaluator::new(graph, &[fixed, &self.inputs].concat(), outputs)
    }

    /// The values of an evaluator's inputs: `fixed`, and then the outcome of each source.
    pub fn point(&self, fixed: &[f64], outcome: usize) -> Vec<f64> {
        fixed
            .iter()
            .copied()
            .chain(self.source_outcomes(outcome).into_iter().map(|digit| digit as f64))
            .collect()
    }

    /// Calls `visit` with each outcome in turn, and the outputs there. `fixed` holds the values of the evaluator's other inputs.
    pub fn each(&self, evaluator: &Evaluator, fixed: &[f64], visit: &mut dyn FnMut(usize, &[f64])) {
        for first in (0..self.next.len()).step_by(BATCH) {
            let batch = first..self.next.len().min(first + BATCH);
            let points: Vec<f64> = batch.clone().flat_map(|outcome| self.point(fixed, outcome)).collect();
            let results = evaluator.batch(batch.len(), &points);
            let width = results.len() / batch.len();
            batch.zip(results.chunks(width.max(1))).for_each(|(outcome, outputs)| visit(outcome, outputs));
        }
    }

    /// The outputs, with a column for each outcome. Where an outcome that has no stationary probability gives an undefined
    /// value, it counts as 0.
    pub fn values(&self, evaluator: &Evaluator, fixed: &[f64]) -> Matrix {
        let mut values = Vec::new();
        self.each(evaluator, fixed, &mut |outcome, outputs| {
            let counts = |output: f64| output.is_finite() || self.weights[outcome] > 0.0;
            values.extend(outputs.iter().map(|&output| if counts(output) { output } else { 0.0 }));
        });
        Matrix::from_vec(values.len() / self.next.len(), self.next.len(), values)
    }

    fn digits(&self, mut index: usize, radix: fn(&(usize, usize)) -> usize) -> Vec<usize> {
        let digit = |size| {
            let digit = index % radix(size);
            index /= radix(size);
            digit
        };
        self.sizes.iter().map(digit).collect()
    }
}

pub(super) fn within(count: f64, limit: f64, what: &str) -> Finding<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Withheld::too_costly(format!(
        "The noise has {} {what}, and the theory’s limit is {}.",
        number(count),
        number(limit)
    )))
}

type Transitions = Vec<Vec<(usize, f64)>>;

/// One source's possible transitions at `point`, with each row adding up to 1.
fn transitions_at(recursion: &Recursion, source: &Source, point: &[f64]) -> Transitions {
    let probabilities = recursion.probabilities_at(source, point);
    let mut rest = &probabilities[..];
    let mut transitions = Vec::new();
    for row in &source.transitions {
        let own;
        (own, rest) = rest.split_at(row.len());
        let total: f64 = own.iter().map(|probability| probability.max(0.0)).sum();
        let possible = row.iter().zip(own).filter(|(_, probability)| **probability > 0.0);
        transitions.push(possible.map(|(step, probability)| (step.outcome, probability / total)).collect());
    }
    transitions
}

/// The moves and next states of two independent chains as one, with the first varying fastest.
fn joined(
    first: &Transitions,
    first_next: &[usize],
    second: &Transitions,
    second_next: &[usize],
) -> Finding<(Transitions, Vec<usize>)> {
    let count = |transitions: &Transitions| transitions.iter().map(Vec::len).sum::<usize>() as f64;
    within(
        count(first) * count(second),
        (MAX_JOINT_STATES * MAX_JOINT_STATES) as f64,
        "possible transitions",
    )?;
    let mut transitions = Vec::new();
    for outer in second {
        for inner in first {
            let mut row = Vec::with_capacity(outer.len() * inner.len());
            for &(high, probability) in outer {
                row.extend(
                    inner.iter().map(|&(low, other)| (high * first_next.len() + low, probability * other)),
                );
            }
            transitions.push(row);
        }
    }
    let next = second_next.iter().flat_map(|high| first_next.iter().map(move |low| high * first.len() + low));
    Ok((transitions, next.collect()))
}
