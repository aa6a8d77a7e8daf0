//! What a point does after a round: run longer, add paths, or rest.

use super::Shared;
use super::point::{Point, Round};
use crate::policy::{
    FIRST_PATHS, GROWTH, LENGTHENING, MAX_LENGTHENINGS, MAX_STEP_SHORTFALL, PREVIEW_STEPS_DIVISOR,
    SAMPLING_BUDGET_FACTOR, SETTLING_BUDGET_FACTOR,
};
use crate::scenario::limits;
use crate::simulate::Undersampled;
use crate::study::Moment;

impl Point {
    /// The rare outcomes that the last round drew too seldom for the point's moments to have error bars.
    pub fn undersampled(&self) -> Option<Undersampled> {
        self.moments()?.undersampled
    }

    /// A sentence and a space if the noise is too slow for the point's steps, and otherwise nothing.
    pub(in crate::study) fn slow_noise(&self) -> String {
        self.relaxation.slow_noise(self.steps)
    }

    /// The round to follow the finished one, if any.
    pub(super) fn next_round(&self, shared: &Shared) -> Option<Round> {
        let run = self.run_settings()?;
        // With no standard errors, nothing shows whether the moments drift.
        let lack = self
            .undersampled()
            .filter(|_| self.settled().is_none() || !self.relaxation.is_too_short(self.steps));
        if let Some(round) = lack.and_then(|lack| self.larger_sample(shared, lack.factor())) {
            return Some(round);
        }
        let unsettled = self.settled() == Some(false);
        if unsettled && !self.has_diverged() && run.steps.is_none() && self.lengthenings < MAX_LENGTHENINGS {
            let longer =
                (LENGTHENING * self.steps).max(self.relaxation.steps()).min(self.affordable_steps(shared));
            if longer >= 2 * self.steps && !self.cannot_settle(shared) {
                return Some(Round::Longer(longer));
            }
        }
        let wanted = match run.paths {
            Some(paths) => paths,
            // More paths cannot mend either.
            None if unsettled || self.has_diverged() => return None,
            None => {
                let shortfall = self.shortfall(shared);
                let needed =
                    (self.paths as f64 * shortfall * shortfall).min(limits::PATHS as f64).ceil() as u64;
                let affordable = ((shared.budget / self.steps as f64) as u64).clamp(1, limits::PATHS);
                needed.next_power_of_two().min(1 << affordable.ilog2())
            }
        };
        (wanted > self.paths).then(|| Round::Wider(wanted.min(GROWTH * self.paths)))
    }

    /// A round on the way to a sample `factor` times as large, if that can be had: more paths, or else a longer tail.
    fn larger_sample(&self, shared: &Shared, factor: f64) -> Option<Round> {
        let run = self.run_settings()?;
        let (needed, most) = (self.paths as f64 * factor, run.paths.unwrap_or(limits::PATHS));
        if needed * self.steps as f64 > SAMPLING_BUDGET_FACTOR * shared.budget {
            return None;
        }
        if needed <= most as f64 {
            let wanted = run.paths.unwrap_or((needed.ceil() as u64).next_power_of_two().min(most));
            return (wanted > self.paths).then(|| Round::Wider(wanted.min(GROWTH * self.paths)));
        }
        let longer = self.steps.saturating_mul(2 * (needed / most as f64).ceil() as u64);
        let has_tail = self.settled().is_some();
        (has_tail && run.steps.is_none() && longer <= limits::STEPS && self.lengthenings < MAX_LENGTHENINGS)
            .then_some(Round::Longer(longer))
    }

    /// The longest first round that the budget allows.
    pub(super) fn affordable_steps(&self, shared: &Shared) -> u64 {
        ((SETTLING_BUDGET_FACTOR * shared.budget / FIRST_PATHS as f64) as u64).clamp(1, limits::STEPS)
    }

    /// The steps of a point that cannot afford those it needs. One that cannot hope to settle spends little.
    pub(super) fn shortened_steps(&self, shared: &Shared) -> u64 {
        let affordable = self.affordable_steps(shared);
        if self.cannot_settle(shared) { affordable.div_ceil(PREVIEW_STEPS_DIVISOR) } else { affordable }
    }

    fn cannot_settle(&self, shared: &Shared) -> bool {
        self.relaxation.steps() / MAX_STEP_SHORTFALL > self.affordable_steps(shared)
    }

    /// The factor by which the worst standard error is above the wanted precision.
    pub(super) fn shortfall(&self, shared: &Shared) -> f64 {
        let of = |&moment: &Moment| {
            let estimate = moment.of(self.moments()?, self.theory()?.model.dim_x())?;
            let se = estimate.se.filter(|&se| se > self.residue(moment))?;
            Some(se / (shared.scenario.run.precision * estimate.value))
        };
        shared.needs.swept.iter().filter_map(of).fold(0.0, f64::max)
    }
}
