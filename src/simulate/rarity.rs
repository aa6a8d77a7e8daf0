//! Whether a sample has drawn the noise's rare outcomes often enough for a standard error.
//!
//! A sample that has missed them looks tame, so this goes by their probabilities, and never by the sample.

use super::jumps::{Probe, Rare};
use super::observe::centre;
use crate::linalg::largest;
use crate::model::Model;
use crate::policy::{
    BURN_IN, MAX_PERSISTENCE_CREDIT, MAX_UNROUNDED_OUTCOMES, RARE_DRAWS, RARE_DRAWS_PER_PATH,
};
use crate::report::{Withheld, rounded};
use crate::theory::Theory;

/// Rare outcomes that a mean depends on, and that its paths are not expected to have drawn often enough.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Undersampled {
    /// Their probability in one step.
    pub probability: f64,
    /// How often all paths together are expected to have drawn them, in the steps that the mean depends on.
    pub draws: f64,
}

impl Undersampled {
    /// How many times as large the sample has to be.
    pub fn factor(&self) -> f64 {
        RARE_DRAWS / self.draws
    }

    /// Why there is no standard error.
    pub fn reason(&self) -> Withheld {
        Withheld::unreliable(format!(
            "Rare outcomes of the noise, with a probability of {} in a step, were drawn too seldom for an error bar, \
             and the value may be far off. It takes about {} times as many paths.",
            rounded(self.probability, 2),
            rounded(self.factor(), 2)
        ))
    }
}

/// The rare outcomes of a model.
#[derive(Default)]
pub(super) struct Rarity {
    /// At the centre, and one deviation from it, where noise that multiplies the iterates shows.
    lasting: Vec<Rare>,
    /// At the start.
    early: Vec<Rare>,
    /// How steeply each coordinate's drift rises with that coordinate.
    slopes: Vec<f64>,
    /// The mixing time, where a kernel depends on the iterates.
    steered_time: Option<f64>,
}

impl Rarity {
    /// Those of a run of `steps` steps.
    pub fn new(theory: &Theory, steps: u64) -> Self {
        let (model, centre) = (&theory.model, &centre(&theory.model)[..]);
        let Some(probe) = Probe::new(model, centre) else { return Self::default() };
        let slopes = match model.equilibrium.as_ref().ok().and_then(|found| found.jacobian.as_ref().ok()) {
            Some(jacobian) => (0..centre.len()).map(|place| jacobian[(place, place)]).collect(),
            None => probe.slopes(centre),
        };
        let steered_time = model.is_controlled().then(|| theory.mixing_rate().map_or(0.0, f64::recip));
        let mut rarity = Self { slopes, steered_time, ..Self::default() };
        let mut scales =
            [vec![1.0 / rarity.memory(model, steps), steps as f64], model.step_sizes(steps)].concat();
        let outcomes: usize = model.sources.iter().map(|source| source.next.len()).sum();
        [rarity.lasting, rarity.early] = if outcomes <= MAX_UNROUNDED_OUTCOMES {
            rarity.probed(model, &probe, &scales)
        } else {
            scales.iter_mut().for_each(|scale| *scale = libm::exp2((2.0 * libm::log2(*scale)).round() / 2.0));
            theory.remembered(&scales, || rarity.probed(model, &probe, &scales))
        };
        rarity
    }

    /// The lasting and the early jumps. `scales` are the share of the past that a step forgets, the steps, and the diagonal of D.
    fn probed(&self, model: &Model, probe: &Probe, scales: &[f64]) -> [Vec<Rare>; 2] {
        let (centre, forgetting, steps, sizes) =
            (&centre(model)[..], scales[0].min(1.0), scales[1], &scales[2..]);
        let at_centre = probe.jumps(centre, forgetting);

        let deviation = |((size, slope), variance): ((f64, &f64), &f64)| {
            size * (variance / (2.0 * size * slope.abs()).max(1.0 / steps)).sqrt()
        };
        let deviations: Vec<f64> =
            sizes.iter().copied().zip(&self.slopes).zip(&at_centre.variances).map(deviation).collect();
        // With no noise at the centre, only the proportions of the jumps around it matter.
        let widest = Some(largest(&deviations)).filter(|&widest| widest > 0.0).unwrap_or(1.0);
        let shifted = |(place, &deviation): (usize, &f64)| {
            // Alternating signs keep a difference such as x − y from vanishing.
            centre[place] + [1.0, -1.0][place % 2] * if deviation > 0.0 { deviation } else { widest }
        };
        let nearby: Vec<f64> = deviations.iter().enumerate().map(shifted).collect();
        let early =
            if model.start == centre { Vec::new() } else { probe.jumps(&model.start, forgetting).rare };
        [[at_centre.rare, probe.jumps(&nearby, forgetting).rare].concat(), early]
    }

    /// What `paths` paths lack for a mean over the steps from `first` to `last`.
    pub fn lacking(&self, model: &Model, paths: u64, [first, last]: [u64; 2]) -> Option<Undersampled> {
        if last == 0 || (self.lasting.is_empty() && self.early.is_empty()) {
            return None;
        }
        let (paths, memory) = (paths as f64, self.memory(model, last));
        let window = (last - first) as f64 + memory;
        let rate = |(size, slope): (f64, &f64)| size * if *slope == 0.0 { 1.0 } else { slope.abs() };
        let rates = model.step_sizes(first).into_iter().zip(&self.slopes).map(rate);
        let is_early = rates.filter(|&rate| rate > 0.0).any(|rate| rate * (first as f64) < BURN_IN[0]);

        let lack = |rare: &Rare| {
            // A chain starts from its stationary law, as if it had been running before.
            let credited = window + rare.persistence.min(MAX_PERSISTENCE_CREDIT * window);
            let draws = paths * credited * rare.probability;
            // As shares of a mean square: the error that these outcomes cause, and the standard error without them.
            let error = rare.share / draws.max(1.0).sqrt();
            let usual =
                (1.0 - rare.share) * (2.0 * memory / (paths * window * rare.coordinates as f64)).sqrt();
            // The estimate is as skewed as a count with this mean: the other noise dilutes the skew of the rare outcomes.
            let dilution = 1.0 + (usual / error) * (usual / error);
            let effective = draws.max(1.0) * dilution * dilution * dilution;
            (effective < RARE_DRAWS && draws < RARE_DRAWS_PER_PATH * paths)
                .then_some(Undersampled { probability: rare.probability, draws })
        };
        let all = self.lasting.iter().chain(self.early.iter().filter(|_| is_early));
        all.filter_map(lack).min_by(|one, other| one.draws.total_cmp(&other.draws))
    }

    /// Whether the control variate has a mean near zero in such a sample. Where a kernel depends on the iterates, it jumps
    /// by up to the mixing time when the chain moves, and drifts back in between. So the paths must have seen those moves.
    pub fn balances_control_variate(&self, model: &Model, paths: u64, steps: [u64; 2]) -> bool {
        self.steered_time.is_none_or(|time| {
            let window = (steps[1] - steps[0]) as f64 + self.memory(model, steps[1]);
            paths as f64 * window >= RARE_DRAWS * time && self.lacking(model, paths, steps).is_none()
        })
    }

    /// The steps that the fastest coordinate remembers at step `k`.
    fn memory(&self, model: &Model, k: u64) -> f64 {
        let rates: Vec<f64> =
            model.step_sizes(k).iter().zip(&self.slopes).map(|(size, slope)| size * slope).collect();
        (1.0 / largest(&rates)).min(k as f64).max(1.0)
    }
}
