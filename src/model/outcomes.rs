//! Sources of noise as one chain, with its kernel frozen at a point.
//!
//! From a joint *state*, a transition draws a joint *outcome*, which fixes the noise values and the next
//! state. Both are numbered in mixed radix, with the first source's digit varying fastest. Continuous draws
//! add no states, and are averaged out before anything here sees them. The sources move independently, so the
//! joint transitions are listed only for those who ask.

use std::cell::OnceCell;
use std::rc::Rc;

use super::recursion::Recursion;
use crate::graph::{Evaluator, Graph, Node};
use crate::linalg::{self, Kernel, Matrix, SparseRows};
use crate::noise::Source;
use crate::policy::{MAX_JOINT_STATES, MAX_NOISE_SAMPLES};
use crate::report::{Finding, Withheld, number};

/// Points evaluated at a time.
const BATCH: usize = 256;

/// The joint noise.
pub struct Outcomes {
    /// The state after each outcome.
    pub next: Vec<usize>,
    /// The number of states that do not recur.
    pub transient: usize,
    /// The period of those that do.
    pub period: usize,
    /// π, the stationary probability of each state.
    pub law: Vec<f64>,
    /// The stationary probability of each outcome.
    pub weights: Vec<f64>,

    sources: Vec<Rc<Frozen>>,
    transitions: OnceCell<SparseRows>,
}

/// One source with its kernel frozen.
pub(crate) struct Frozen {
    /// For each state, the outcomes that it can draw, with their positive probabilities.
    transitions: SparseRows,
    next: Rc<[usize]>,
    pub kernel: Kernel,
    pub law: Vec<f64>,
    /// The input that holds its outcome.
    input: Node,
    /// The source's own number for the first outcome here.
    first: usize,
}

impl Frozen {
    pub fn new(recursion: &Recursion, source: &Source, point: &[f64]) -> Finding<Self> {
        let (law, transitions) =
            (recursion.stationary_at(source, point)?, transitions_at(recursion, source, point));
        let moves = |row: &Vec<(usize, f64)>| {
            row.iter().map(|&(outcome, probability)| (source.next[outcome], probability)).collect()
        };
        let kernel = Kernel::new(transitions.iter().map(moves).collect());
        Ok(Self { transitions, next: source.next.clone(), kernel, law, input: source.outcome, first: 0 })
    }

    /// The source that always draws one of this one's recurrent outcomes.
    pub fn held(&self) -> Self {
        let state = self.law.iter().position(|&mass| mass > 0.0).unwrap_or(0);
        let only = vec![vec![(0, 1.0)]];
        Self {
            kernel: Kernel::new(only.clone()),
            transitions: only,
            next: [0].into(),
            law: vec![1.0],
            input: self.input,
            first: self.transitions[state][0].0,
        }
    }
}

impl Outcomes {
    /// The noise of `recursion` while the iterates stay at `point`.
    pub fn new(recursion: &Recursion, point: &[f64]) -> Finding<Self> {
        recursion.require_drift()?;
        affordable(recursion.sources.iter().map(|source| (source.states(), source.next.len())))?;
        let frozen =
            recursion.sources.iter().map(|source| Frozen::new(recursion, source, point).map(Rc::new));
        Self::joining(frozen.collect::<Finding<_>>()?)
    }

    /// The noise of these `sources`, of which there is one for each of the model's.
    pub(crate) fn joining(sources: Vec<Rc<Frozen>>) -> Finding<Self> {
        affordable(sources.iter().map(|source| (source.law.len(), source.next.len())))?;
        let counts =
            sources.iter().map(|source| source.transitions.iter().map(Vec::len).sum::<usize>() as f64);
        within(counts.product(), (MAX_JOINT_STATES * MAX_JOINT_STATES) as f64, "possible transitions")?;

        let (mut law, mut next) = (vec![1.0], vec![0]);
        let (mut recurrent, mut phases, mut period) = (1, 1, 1);
        for source in &sources {
            let states = law.len();
            next =
                source.next.iter().flat_map(|high| next.iter().map(move |low| high * states + low)).collect();
            law = source.law.iter().flat_map(|mass| law.iter().map(move |earlier| earlier * mass)).collect();
            let structure = source.kernel.structure();
            recurrent *= source.law.len() - structure.transient;
            phases *= structure.period;
            period *= structure.period / linalg::common_divisor(period, structure.period);
        }
        if phases > period {
            return Err(Withheld::inapplicable(format!(
                "The noise has {} closed classes of states, so its long-run average depends on where it starts.",
                phases / period
            )));
        }
        let (transient, transitions) = (law.len() - recurrent, OnceCell::new());
        let mut noise = Self { next, transient, period, law, weights: Vec::new(), sources, transitions };
        noise.weights =
            noise.drawn(&Matrix::from_vec(1, noise.law.len(), noise.law.clone())).as_slice().to_vec();
        Ok(noise)
    }

    /// For each state, the outcomes that it can draw, with their positive probabilities.
    pub fn transitions(&self) -> &SparseRows {
        self.transitions.get_or_init(|| linalg::kronecker(&self.factors()))
    }

    /// K, from state (row) to state.
    pub fn transition_matrix(&self) -> Matrix {
        linalg::joint_kernel(&self.chains().map(|source| &source.kernel).collect::<Vec<_>>()).dense()
    }

    /// The mean of `values`, which have a column for each outcome, after a transition from each state.
    pub fn expected(&self, values: &Matrix) -> Matrix {
        linalg::pull_back(&self.factors(), values)
    }

    /// The mass that a transition gives each outcome, from `measures` with a column for each state.
    pub fn drawn(&self, measures: &Matrix) -> Matrix {
        linalg::push_forward(&self.factors(), measures)
    }

    /// The sources that have a memory.
    pub(crate) fn chains(&self) -> impl Iterator<Item = &Frozen> {
        self.sources.iter().map(|source| &**source).filter(|source| source.law.len() > 1)
    }

    /// The state of each source in a joint state.
    pub fn source_states(&self, state: usize) -> Vec<usize> {
        self.digits(state, |source| source.law.len()).collect()
    }

    /// The outcome of each source in a joint outcome.
    pub fn source_outcomes(&self, outcome: usize) -> Vec<usize> {
        let digits = self.digits(outcome, |source| source.next.len());
        digits.zip(&self.sources).map(|(digit, source)| source.first + digit).collect()
    }

    /// The number of the joint outcome, as a node of the sources' own.
    pub fn joint_outcome(&self, graph: &mut Graph) -> Node {
        let varying = self.sources.iter().rev().filter(|source| source.next.len() > 1);
        varying.fold(graph.constant(0.0), |higher, source| {
            let radix = graph.constant(source.next.len() as f64);
            graph.mul_add(higher, radix, source.input)
        })
    }

    /// `outputs` as a function of the inputs `fixed` and of the noise, for the methods below.
    pub fn evaluator(&self, graph: &Graph, fixed: &[Node], outputs: &[Node]) -> Evaluator {
        let inputs = fixed.iter().copied().chain(self.sources.iter().map(|source| source.input));
        Evaluator::new(graph, &inputs.collect::<Vec<_>>(), outputs)
    }

    /// The values of an evaluator's inputs: `fixed`, and then the outcome of each source.
    pub fn point(&self, fixed: &[f64], outcome: usize) -> Vec<f64> {
        let mut point = Vec::new();
        self.push_point(fixed, outcome, &mut point);
        point
    }

    fn push_point(&self, fixed: &[f64], outcome: usize, points: &mut Vec<f64>) {
        points.extend_from_slice(fixed);
        self.source_outcomes(outcome).into_iter().for_each(|digit| points.push(digit as f64));
    }

    /// Calls `visit` with each outcome in turn, and the outputs there. `fixed` holds the values of the evaluator's other inputs.
    pub fn each(&self, evaluator: &Evaluator, fixed: &[f64], visit: &mut dyn FnMut(usize, &[f64])) {
        for first in (0..self.next.len()).step_by(BATCH) {
            let batch = first..self.next.len().min(first + BATCH);
            let mut points = Vec::with_capacity(batch.len() * (fixed.len() + self.sources.len()));
            batch.clone().for_each(|outcome| self.push_point(fixed, outcome, &mut points));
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

    fn digits(&self, mut index: usize, radix: fn(&Frozen) -> usize) -> impl Iterator<Item = usize> {
        self.sources.iter().map(move |source| {
            let digit = index % radix(source);
            index /= radix(source);
            digit
        })
    }

    fn factors(&self) -> Vec<linalg::Factor<'_>> {
        let varying = self.sources.iter().filter(|source| source.next.len() > 1 || source.law.len() > 1);
        varying.map(|source| (&source.transitions, source.next.len())).collect()
    }
}

/// Fails for too many sources with these numbers of states and of outcomes.
fn affordable(sizes: impl Iterator<Item = (usize, usize)> + Clone) -> Finding<()> {
    within(sizes.clone().map(|size| size.0 as f64).product(), MAX_JOINT_STATES as f64, "joint states")?;
    within(sizes.map(|size| size.1 as f64).product(), MAX_NOISE_SAMPLES as f64, "joint outcomes")
}

pub(crate) fn within(count: f64, limit: f64, what: &str) -> Finding<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Withheld::too_costly(format!(
        "The noise has {} {what}, and the theory’s limit is {}.",
        number(count),
        number(limit)
    )))
}

/// One source's possible transitions at `point`, with each row adding up to 1.
fn transitions_at(recursion: &Recursion, source: &Source, point: &[f64]) -> SparseRows {
    let probabilities = recursion.probabilities_at(source, point);
    let mut rest = &probabilities[..];
    let mut transitions = Vec::new();
    for row in source.transitions.iter() {
        let own;
        (own, rest) = rest.split_at(row.len());
        let total: f64 = own.iter().map(|probability| probability.max(0.0)).sum();
        let possible = row.iter().zip(own).filter(|(_, probability)| **probability > 0.0);
        transitions.push(possible.map(|(step, probability)| (step.outcome, probability / total)).collect());
    }
    transitions
}
