//! One model with its theory, and the calculations that are started for it.

use std::cell::OnceCell;

use super::Sweep;
use super::forecast::Turns;
use super::needs::Needs;
use super::start::{exact_run, grid, last_exact, settings, split};
use super::sweep::Relaxation;
use super::task::{Found, Work};
use crate::model::Memo;
use crate::report::{Finding, Withheld};
use crate::scenario::{Problem, Scenario};
use crate::simulate::{self, Results, Run};
use crate::theory::{ExactRun, ForecastRun, Moments, Theory};

/// The scenario, or one of its `[[compare]]` variants.
pub struct Case {
    /// Its label, which is empty unless cases are compared.
    pub label: String,
    /// The scenario with the variant's changes made.
    pub scenario: Scenario,
    /// The model and its theory.
    pub theory: Theory,
    /// Its paths, if the goal needs them. Read them through [`Self::results`].
    pub run: Option<Run>,
    /// Its exact moments, if the goal needs them and the model has them.
    pub exact: Option<ExactRun>,
    /// Its sweep, if the goal needs it.
    pub sweep: Option<Sweep>,
    /// Why there is no run, although one is needed.
    pub(super) no_run: Option<Withheld>,
    no_exact: Option<Withheld>,
    forecast: Turns,
    results: OnceCell<Results>,
}

impl Case {
    pub(super) fn all(scenario: &Scenario, needs: &Needs, memo: &Memo) -> Result<Vec<Self>, Problem> {
        let variants = scenario.cases()?;
        let count = variants.len();
        variants.into_iter().map(|(label, variant)| Self::new(label, variant, needs, count, memo)).collect()
    }

    fn new(
        label: String,
        scenario: Scenario,
        needs: &Needs,
        cases: usize,
        memo: &Memo,
    ) -> Result<Self, Problem> {
        let theory = Theory::sharing(&scenario, memo).map_err(|problem| match label.as_str() {
            "" => problem,
            label => problem.reworded(|cause| format!("In the case “{label}”: {cause}")),
        })?;
        let settings = settings(&scenario, needs);
        let (run, no_run) = split(needs.run.then(|| Run::new(&theory, settings)));
        let (exact, no_exact) = split(needs.exact.then(|| exact_run(&theory, settings)));
        let forecast =
            needs.cloud || needs.forecast && exact.is_none() && (needs.exact || !theory.has_exact_moments());
        let forecast = Turns::new(&theory, forecast.then(|| ForecastRun::new(&theory, &grid(settings))));
        let sweep = Sweep::new(&scenario, &theory, needs, cases)?;
        Ok(Self {
            label,
            scenario,
            theory,
            run,
            exact,
            sweep,
            no_run,
            no_exact,
            forecast,
            results: OnceCell::new(),
        })
    }

    /// The statistics of the run as they stand, if there is a run.
    pub fn results(&self) -> Option<&Results> {
        self.run.as_ref().map(|run| self.results.get_or_init(|| run.results()))
    }

    /// The moments over the tail of a finished run with constant steps, if that is a steady state.
    pub fn settled_tail(&self) -> Option<&simulate::Moments> {
        let results = self.results().filter(|_| {
            self.theory.model.schedule.is_constant() && self.run.as_ref().is_some_and(Run::is_done)
        })?;
        let tail = results.tail.as_ref().filter(|tail| tail.settled == Some(true) && tail.diverged == 0)?;
        (!self.relaxation(results).is_too_short(self.scenario.run.steps_or_default()))
            .then_some(&tail.moments)
    }

    pub(super) fn relaxation(&self, results: &Results) -> Relaxation {
        let mut relaxation = Relaxation::new(&self.theory);
        relaxation.observe(&self.theory, results);
        relaxation
    }

    /// The exact moments after the last step.
    pub fn exact_moments(&self) -> Finding<&Moments> {
        last_exact(self.exact.as_ref(), self.no_exact.as_ref())
    }

    /// Its forecast as far as it has come, if the goal needs one.
    pub fn forecast(&self) -> Finding<&ForecastRun> {
        self.forecast.run()
    }

    /// Whether nothing is left to do, up to the run's target.
    pub fn is_done(&self) -> bool {
        self.run.as_ref().is_none_or(Run::is_done)
            && self.exact.as_ref().is_none_or(ExactRun::is_done)
            && self.forecast.is_done()
            && self.sweep.as_ref().is_none_or(Sweep::is_done)
    }

    pub(super) fn set_target(&mut self, step: u64) {
        if let Some(run) = &mut self.run {
            run.set_target(step);
            self.results.take();
        }
    }

    /// Exact tasks follow one another, so they lead once the paths have a rough picture, and from the start if they
    /// cost at most `max_awaited_cost` operations. Paths and sweep share the rest by their progress, but paths that are
    /// held at a step go first. With `rough_only`, all that would follow the first block of paths is held back.
    pub(super) fn next_work(
        &mut self,
        max_awaited_cost: f64,
        rough_only: bool,
    ) -> Option<(Option<usize>, Work)> {
        let pictured = self.run.as_ref().is_none_or(|run| run.has_first_block() && !rough_only);
        let replaces = max_awaited_cost > 0.0;
        if let Some(turn) = self.forecast.next_work(pictured, replaces) {
            return Some((None, turn));
        }
        let due = self.exact.as_mut().filter(|exact| pictured || exact.cost() <= max_awaited_cost);
        if let Some(task) = due.and_then(ExactRun::next_task) {
            return Some((None, Work::Exact(Box::new(task))));
        }
        let run_leads = self.run.as_ref().zip(self.sweep.as_ref()).is_some_and(|(run, sweep)| {
            run.target() == run.settings().steps && run.progress() > sweep.progress()
        });
        let is_due = |run: &&mut Run| !(rough_only && (run.has_first_block() || run.has_tasks_out()));
        let mut paths = || Some((None, Work::Paths(self.run.as_mut().filter(is_due)?.next_task()?)));
        let mut swept = || self.sweep.as_mut()?.next_work(replaces).map(|(point, work)| (Some(point), work));
        if run_leads { swept().or_else(paths) } else { paths().or_else(swept) }
    }

    pub(super) fn absorb(&mut self, point: Option<usize>, found: Found) {
        match (point.zip(self.sweep.as_mut()), found, &mut self.run, &mut self.exact) {
            (Some((point, sweep)), found, ..) => sweep.absorb(point, found),
            (None, Found::Forecast, ..) => self.forecast.take(&self.theory),
            (None, Found::Exact(outcome), _, Some(exact)) => exact.absorb(*outcome),
            (None, Found::Paths(outcome), Some(run), _) => {
                run.absorb(outcome);
                self.results.take();
                if run.is_done() && run.target() == run.settings().steps {
                    self.tell_extent();
                }
            }
            _ => {}
        }
    }

    /// The assumptions are checked over where the paths went, unless the scenario gives a box.
    fn tell_extent(&self) {
        let mut extent = vec![[f64::INFINITY, f64::NEG_INFINITY]; self.theory.model.state.len()];
        for checkpoint in self.results().iter().flat_map(|results| &results.checkpoints) {
            for (whole, [low, high]) in extent.iter_mut().zip(&checkpoint.extent) {
                *whole = [whole[0].min(*low), whole[1].max(*high)];
            }
        }
        self.theory.paths_went(&extent);
    }
}
