//! The jumps that the finite noise gives the iterates at one point, and how likely each is.
//!
//! A transition's jump is the surprise in it: what it adds to the drift, now and over the steps that the iterates
//! remember, beyond what was expected from its state. Each source is taken apart, with the other noise held at a few
//! *backgrounds* drawn from its law.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use crate::graph::{Evaluator, Node};
use crate::linalg::{self, Kernel, Matrix};
use crate::model::Model;
use crate::noise::Source;
use crate::policy::{
    BACKGROUNDS, MAX_FOLLOWED_STATES, MAX_JUMP_OPERATIONS, MAX_SEPARATE_COORDINATES, RARE_JUMP,
};
use crate::scenario::Part;

/// A jump below this share of the drift is rounding.
const ROUNDING: f64 = 1e-13;

/// The jumps of at least some size.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rare {
    /// The probability of one in a step.
    pub probability: f64,
    /// Their share of the noise's variance.
    pub share: f64,
    /// The coordinates over which that variance is summed.
    pub coordinates: usize,
    /// The least number of steps for which one of their sources keeps its state.
    pub persistence: f64,
}

/// The noise at one point.
pub(super) struct Jumps {
    /// The variance of each coordinate of the drift, summed over the steps remembered.
    pub variances: Vec<f64>,
    /// For each group of coordinates, the largest jumps, then those and the next largest, and so on.
    pub rare: Vec<Rare>,
}

/// A source that the drift reads, with its kernel frozen.
struct Frozen<'a> {
    source: &'a Source,
    /// Its place among the evaluator's inputs.
    place: usize,
    /// The probability of each transition, state after state.
    probabilities: Vec<f64>,
    kernel: Kernel,
    law: Vec<f64>,
    /// The stationary probability of each outcome.
    weights: Vec<f64>,
}

/// One thing that can happen in a step, with its squared jump in each group of coordinates.
struct Event {
    probability: f64,
    persistence: f64,
    squares: Vec<f64>,
}

/// The drift of a model, ready to be tried at points.
pub(super) struct Probe<'a> {
    model: &'a Model,
    sources: Vec<Frozen<'a>>,
    drift: Evaluator,
    groups: Vec<Range<usize>>,
}

impl<'a> Frozen<'a> {
    fn new(model: &Model, source: &'a Source, place: usize, z: &[f64]) -> Option<Self> {
        let probabilities = model.probabilities_at(source, z);
        let kernel = source.checked_kernel(&probabilities, z).ok()?;
        // A chain with several stationary laws starts uniformly.
        let uniform = |_| vec![1.0 / source.states() as f64; source.states()];
        let law = model.stationary_at(source, z).unwrap_or_else(uniform);
        let mut frozen = Self { source, place, probabilities, kernel, law, weights: Vec::new() };
        let mut weights = vec![0.0; source.next.len()];
        frozen.moves().for_each(|(state, outcome, chance)| weights[outcome] += frozen.law[state] * chance);
        frozen.weights = weights;
        Some(frozen)
    }

    /// The state, the outcome and the probability of each transition that occurs in the long run.
    fn moves(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let rows = self.source.transitions.iter().enumerate();
        rows.flat_map(|(state, row)| row.iter().map(move |step| (state, step.outcome)))
            .zip(&self.probabilities)
            .map(|((state, outcome), &chance)| (state, outcome, chance))
            .filter(|&(state, _, chance)| self.law[state] * chance > 0.0)
    }

    /// The outcome at a quantile of the stationary law.
    fn outcome_at(&self, mut level: f64) -> usize {
        let is_passed = |weight: &f64| {
            level -= weight;
            level < 0.0
        };
        self.weights.iter().position(is_passed).unwrap_or(0)
    }

    /// Calls `visit` with each event's probability and jumps. `values` has a column for each outcome.
    fn jumps(&self, values: &Matrix, forgetting: f64, visit: &mut dyn FnMut(f64, &[f64])) {
        let (rows, next) = (values.nrows(), &self.source.next);
        let mut jumps = vec![0.0; rows];
        let mut give = |probability: f64, outcome: usize, surprise: &dyn Fn(usize) -> f64| {
            for (row, jump) in jumps.iter_mut().enumerate() {
                *jump = Some(surprise(row))
                    .filter(|jump| jump.abs() > ROUNDING * values[(row, outcome)].abs())
                    .unwrap_or(0.0);
            }
            visit(probability, &jumps);
        };
        let mean = values * Matrix::from_vec(next.len(), 1, self.weights.clone());
        let Some(ahead) = self.ahead(values, forgetting) else {
            for (outcome, &weight) in self.weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
                give(weight, outcome, &|row| values[(row, outcome)] - mean[row]);
            }
            return;
        };
        for (state, outcome, chance) in self.moves() {
            let later = |row| (1.0 - forgetting) * ahead[(row, next[outcome])] - ahead[(row, state)];
            give(self.law[state] * chance, outcome, &|row| values[(row, outcome)] - mean[row] + later(row));
        }
    }

    /// From each state, the expected sum of the centred values to come, each step shrunk by the share `forgetting`.
    fn ahead(&self, values: &Matrix, forgetting: f64) -> Option<Matrix> {
        if !(2..=MAX_FOLLOWED_STATES).contains(&self.law.len()) {
            return None;
        }
        let mut expected = Matrix::zeros(values.nrows(), self.law.len());
        for (state, outcome, chance) in self.moves() {
            (0..values.nrows()).for_each(|row| expected[(row, state)] += chance * values[(row, outcome)]);
        }
        let restarting = self
            .kernel
            .dense()
            .map_with_location(|_, to, p| (1.0 - forgetting) * p + forgetting * self.law[to]);
        linalg::poisson(&restarting, &self.law, &expected).ok()
    }

    /// The steps between changes of state. Independent draws keep none.
    fn persistence(&self) -> f64 {
        let changes = self.moves().filter(|&(state, outcome, _)| self.source.next[outcome] != state);
        let leaving: f64 = changes.map(|(state, _, chance)| self.law[state] * chance).sum();
        let may_leave: f64 = self.law.iter().map(|mass| mass * (1.0 - mass)).sum();
        if leaving > 0.0 { (may_leave / leaving - 1.0).max(0.0) } else { 0.0 }
    }
}

impl<'a> Probe<'a> {
    /// The probe with the kernels frozen at `z`, unless no transition can be rare or there are too many to try.
    pub fn new(model: &'a Model, z: &[f64]) -> Option<Self> {
        let (size, mut graph) = (model.state.len(), model.graph.clone());
        let drift = model.jolted_drift(&mut graph);
        let read = || {
            let sources = model.sources.iter().zip(size..);
            sources.filter(|(source, _)| graph.depends(&drift, &[source.outcome]))
        };
        let outcomes: usize = read().map(|(source, _)| source.next.len()).sum();
        if outcomes as f64 * (model.terms + size) as f64 > MAX_JUMP_OPERATIONS {
            return None;
        }
        let sources: Vec<Frozen> =
            read().map(|(source, place)| Frozen::new(model, source, place, z)).collect::<Option<_>>()?;
        let may_be_rare = |frozen: &Frozen| {
            frozen.moves().any(|(state, _, chance)| frozen.law[state] * chance * RARE_JUMP * RARE_JUMP < 1.0)
        };
        if !model.is_controlled() && !sources.iter().any(may_be_rare) {
            return None;
        }
        let outcomes: Vec<Node> = model.sources.iter().map(|source| source.outcome).collect();
        let inputs = [&model.state[..], &outcomes, &model.draw_inputs()].concat();
        let mut groups = Vec::new();
        for part in [Part::X, Part::Y].map(|part| model.layout.places(part)) {
            if part.len() > MAX_SEPARATE_COORDINATES {
                groups.push(part);
            } else {
                groups.extend(part.map(|place| place..place + 1));
            }
        }
        Some(Self { model, sources, drift: Evaluator::new(&graph, &inputs, &drift), groups })
    }

    /// How steeply each coordinate's drift rises with that coordinate, from z − 1 to z + 1.
    pub fn slopes(&self, z: &[f64]) -> Vec<f64> {
        let slope = |place: usize| {
            let mut inputs = self.background(z, 0, 0);
            let [low, high] = [-1.0, 1.0].map(|shift| {
                inputs[place] = z[place] + shift;
                self.drift.at(&inputs)[place]
            });
            Some((high - low) / 2.0).filter(|slope| slope.is_finite()).unwrap_or(1.0)
        };
        (0..z.len()).map(slope).collect()
    }

    /// The jumps at `z`, for iterates that lose the share `forgetting` of their past in each step.
    pub fn jumps(&self, z: &[f64], forgetting: f64) -> Jumps {
        let count = if self.sources.len() + self.model.draws.len() > 1 { BACKGROUNDS } else { 1 };
        let (size, mut variances, mut events) = (z.len(), self.variances_of_draws(z), Vec::new());
        let backgrounds: Vec<Vec<f64>> = (0..count).map(|index| self.background(z, index, index)).collect();
        for own in &self.sources {
            let moved = own
                .source
                .is_controlled(&self.model.graph)
                .then(|| Frozen::new(self.model, own.source, own.place, z));
            let Some(frozen) = moved.as_ref().map_or(Some(own), Option::as_ref) else { continue };
            let persistence = frozen.persistence();
            frozen.jumps(&self.values(frozen, &backgrounds), forgetting, &mut |probability, jumps| {
                let square = |place: usize| {
                    jumps[place..].iter().step_by(size).map(|jump| jump * jump).sum::<f64>() / count as f64
                };
                (0..size).for_each(|place| variances[place] += probability * square(place));
                let squares = self.groups.iter().map(|group| group.clone().map(square).sum()).collect();
                events.push(Event { probability, persistence, squares });
            });
        }
        let of_group =
            |(index, group): (usize, &Range<usize>)| rare(&events, index, &variances[group.clone()]);
        Jumps { rare: self.groups.iter().enumerate().flat_map(of_group).collect(), variances }
    }

    /// The drift with a column for each outcome of one source, in which the backgrounds follow one another.
    fn values(&self, frozen: &Frozen, backgrounds: &[Vec<f64>]) -> Matrix {
        let (rows, mut values) = (backgrounds.len() * self.model.state.len(), Vec::new());
        for outcomes in (0..frozen.weights.len()).collect::<Vec<_>>().chunks(64) {
            let mut points = Vec::new();
            for &outcome in outcomes {
                for background in backgrounds {
                    let first = points.len();
                    points.extend_from_slice(background);
                    points[first + frozen.place] = outcome as f64;
                }
            }
            values.extend(self.drift.batch(outcomes.len() * backgrounds.len(), &points));
        }
        // A drift that is undefined ends a path, which is told elsewhere.
        Matrix::from_vec(rows, frozen.weights.len(), values)
            .map(|value| if value.is_finite() { value } else { 0.0 })
    }

    /// Roughly the variance that the continuous draws give each coordinate.
    fn variances_of_draws(&self, z: &[f64]) -> Vec<f64> {
        let mut variances = vec![0.0; z.len()];
        for index in (0..BACKGROUNDS).filter(|_| !self.model.draws.is_empty()) {
            let [one, other] =
                [index, index + 1].map(|draws| self.drift.at(&self.background(z, index, draws)));
            for (variance, (one, other)) in variances.iter_mut().zip(one.iter().zip(other)) {
                *variance += ((one - other) * (one - other) / (2 * BACKGROUNDS) as f64).max(0.0);
            }
        }
        variances
    }

    /// The evaluator's inputs, with the outcomes of one background and the draws of another.
    fn background(&self, z: &[f64], outcomes: usize, draws: usize) -> Vec<f64> {
        let mut inputs = [z, &vec![0.0; self.model.sources.len()]].concat();
        for frozen in &self.sources {
            inputs[frozen.place] = frozen.outcome_at(level(outcomes, frozen.place)) as f64;
        }
        for draw in &self.model.draws {
            // A sine of a uniform angle has the variance 1/2.
            let standard = SQRT_2 * libm::sin(std::f64::consts::TAU * level(draws, inputs.len()));
            inputs.push(draw.distribution.at_score(standard));
        }
        inputs
    }
}

/// The middle of one of [`BACKGROUNDS`] equal parts of [0, 1]. Each input goes through them all, in an order of its own.
fn level(background: usize, input: usize) -> f64 {
    ((background * (2 * input + 1) + input + input / 4) % BACKGROUNDS) as f64 / BACKGROUNDS as f64
        + 0.5 / BACKGROUNDS as f64
}

/// The rare jumps of one group of coordinates, gathered by the power of two in their square, the largest first.
fn rare(events: &[Event], group: usize, variances: &[f64]) -> Vec<Rare> {
    let variance: f64 = variances.iter().sum();
    let power = |event: &Event| libm::ilogb(event.squares[group]);
    let mut large: Vec<&Event> =
        events.iter().filter(|event| event.squares[group] > RARE_JUMP * RARE_JUMP * variance).collect();
    let mut sum = Rare { coordinates: variances.len(), persistence: f64::INFINITY, ..Rare::default() };
    let mut sums = Vec::new();
    while let Some(highest) = large.iter().map(|event| power(event)).max() {
        for event in large.extract_if(.., |event| power(event) == highest) {
            sum.probability += event.probability;
            sum.share += event.probability * event.squares[group] / variance;
            sum.persistence = sum.persistence.min(event.persistence);
        }
        sums.push(sum);
    }
    sums
}
