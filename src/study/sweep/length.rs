//! How long a model with constant steps takes to forget its start.

use crate::linalg::{self, largest};
use crate::policy::{BURN_IN, LEAST_BURN_IN, LEFT_OF_START, MIN_STEPS, WANDERING_BURN_IN};
use crate::report::{Finding, rounded};
use crate::simulate::Results;
use crate::study::Moment;
use crate::theory::Theory;

/// Below this share of the equilibrium's size, an error is rounding.
const ROUNDING: f64 = 1e-13;

/// The approach to the steady state.
#[derive(Clone, Copy, Default)]
pub(in crate::study) struct Relaxation {
    /// The slowest rate of the linearised recursion, per step, if there is one and it is stable.
    rate: Option<f64>,
    /// The step size that stands in for a rate that is not known.
    nominal_rate: f64,
    /// How far from the equilibrium the paths start, and the size of rounding there.
    distance: f64,
    rounding: f64,
    /// The steps in which the noise forgets its state: at the equilibrium, and where the paths were last seen.
    mixing_times: [f64; 2],
    /// The steps that should bring a tail in the steady state, if the noise is where the theory expects it.
    planned: u64,
}

impl Relaxation {
    pub fn new(theory: &Theory) -> Self {
        // The start says little about a kernel that the iterates carry away from it.
        let is_known = theory.point().is_ok() || !theory.model.is_controlled();
        let mixing_time = if is_known { time(theory.mixing_rate()) } else { 0.0 };
        Self { mixing_times: [mixing_time, 0.0], ..Self::of_iterates(theory) }
    }

    /// Takes in where a run's paths are. A kernel that depends on the iterates may hold them where it mixes far more
    /// slowly than at the equilibrium.
    pub fn observe(&mut self, theory: &Theory, results: &Results) {
        let Some((tail, last)) = results.tail.as_ref().zip(results.latest()) else { return };
        if theory.model.is_controlled() && tail.diverged == 0 && !tail.moments.mean.is_empty() {
            let mean: Vec<f64> = tail.moments.mean.iter().map(|mean| mean.value).collect();
            let [low, high] = [0, 1].map(|end| last.extent.iter().map(|ends| ends[end]).collect());
            self.mixing_times[1] = largest(&[mean, low, high].map(|z| time(theory.mixing_rate_at(&z))));
        }
    }

    /// The steps that should bring a tail in the steady state.
    pub fn steps(&self) -> u64 {
        self.planned.max(steps(BURN_IN[0] * self.mixing_time()))
    }

    /// A sentence and a space if a run is too short for its noise, and otherwise nothing.
    pub fn slow_noise(&self, steps: u64) -> String {
        if self.outlasts_noise(steps) {
            return String::new();
        }
        format!("The noise takes about {} steps to forget its state. ", rounded(self.mixing_time(), 2))
    }

    fn mixing_time(&self) -> f64 {
        largest(&self.mixing_times)
    }

    fn outlasts_noise(&self, steps: u64) -> bool {
        steps as f64 / 2.0 >= LEAST_BURN_IN * self.mixing_time()
    }

    fn of_iterates(theory: &Theory) -> Self {
        let model = &theory.model;
        let sizes = model.schedule.at(0);
        let used = || sizes.iter().copied().filter(|&size| size > 0.0);
        let (smallest, greatest) =
            (used().reduce(f64::min).unwrap_or(1.0), used().reduce(f64::max).unwrap_or(1.0));
        let Ok(point) = theory.point() else {
            let burn_in = (2.0 * BURN_IN[0] / greatest).max(WANDERING_BURN_IN / smallest);
            return Self { planned: steps(burn_in), nominal_rate: greatest, ..Self::default() };
        };
        let offset: Vec<f64> = model.start.iter().zip(point).map(|(start, rest)| start - rest).collect();
        let distance = largest(&offset) + model.spread;
        let times = libm::log(distance / (LEFT_OF_START * smallest)).clamp(BURN_IN[0], BURN_IN[1]);
        // A chain starts from its law at the start. Only a constant kernel has the same law at the equilibrium.
        let mixing = theory.mixing_rate().ok().filter(|_| model.is_controlled()).unwrap_or(f64::INFINITY);
        let rate = slowest_rate(theory).map(|rate| rate.min(mixing));
        Self {
            rate,
            nominal_rate: smallest,
            distance,
            rounding: ROUNDING * largest(point),
            planned: steps(times / rate.unwrap_or(smallest)),
            ..Self::default()
        }
    }

    /// Whether a run is too short to settle. Its paths may move too slowly to show that.
    pub fn is_too_short(&self, steps: u64) -> bool {
        self.rate.unwrap_or(self.nominal_rate) * (steps as f64 / 2.0) < LEAST_BURN_IN
            || !self.outlasts_noise(steps)
    }

    /// The relaxation times in the burn-in of a run, where the rate is known.
    pub fn burn_in(&self, steps: u64) -> Option<f64> {
        Some(self.rate? * steps as f64 / 2.0)
    }

    /// What the start and rounding may still add to a moment of the tail. A value this small is none.
    pub fn residue(&self, moment: Moment, steps: u64) -> f64 {
        let times = self.burn_in(steps).unwrap_or(f64::INFINITY);
        let left = self.distance * libm::exp(-times);
        if moment.is_bias() {
            self.rounding + left / times.max(1.0)
        } else {
            self.rounding * self.rounding + left * left / times.max(1.0)
        }
    }
}

/// Noise that never forgets its state has nothing to wait for.
fn time(rate: Finding<f64>) -> f64 {
    rate.map_or(0.0, f64::recip)
}

fn steps(burn_in: f64) -> u64 {
    ((2.0 * burn_in) as u64).max(MIN_STEPS)
}

/// −log of the spectral radius of I − DJ.
fn slowest_rate(theory: &Theory) -> Option<f64> {
    let steps = theory.model.step_sizes(0);
    let pull = theory.jacobian().ok()?.whole.map_with_location(|row, _, entry| entry * steps[row]);
    let radius = linalg::spectral_radius(&(linalg::identity(pull.nrows()) - pull)).ok()?;
    (radius < 1.0 - ROUNDING).then(|| (-libm::log(radius)).min(1.0))
}
