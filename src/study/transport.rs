//! Moving a study through its steps, and telling how far it has come.

use serde::Serialize;

use super::{Case, Study, Sweep};

/// How long playing takes from the first step to the last.
const PLAY_SECONDS: f64 = 10.0;
/// A slow frame slows the playing, and does not skip.
const LONGEST_FRAME_SECONDS: f64 = 0.1;
/// Exact moments make no updates of paths. For the cost, so many of their operations count as one.
const OPERATIONS_PER_UPDATE: f64 = 100.0;

/// How far a study has come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Status {
    /// The share of the work that is done, from 0 to 1.
    pub progress: f64,
    /// The step that the paths have been sent to.
    pub step: u64,
    /// The last step, or 0 if the study has no run.
    pub steps: u64,
    /// All the work, in updates of one path. A sweep's grows as it finds out what it needs.
    pub cost: f64,
}

impl Study {
    /// The last step of the longest run, or 0 if there is no run.
    pub fn steps(&self) -> u64 {
        self.cases.iter().filter_map(|case| Some(case.run.as_ref()?.settings().steps)).max().unwrap_or(0)
    }

    /// The step that the paths are going to, or stand at.
    pub fn target(&self) -> u64 {
        self.held.unwrap_or_else(|| self.steps())
    }

    /// The target, if it lies before the last step.
    pub fn held_at(&self) -> Option<u64> {
        self.held
    }

    /// Aims the paths for `step`, or for their last one. Sweeps and exact moments always run to their end.
    pub fn set_target(&mut self, step: u64) {
        self.held = Some(step).filter(|&step| step < self.steps());
        self.cases.iter_mut().for_each(|case| case.set_target(step));
    }

    /// Moves the target on by what `seconds` of playing are worth, and by one step at least.
    ///
    /// The pace rises, since most happens early: geometrically under decaying steps, whose plots have a
    /// logarithmic k, and otherwise quadratically.
    pub fn play_on(&mut self, seconds: f64) {
        let (step, steps) = (self.target() as f64, self.steps() as f64);
        let share = seconds.clamp(0.0, LONGEST_FRAME_SECONDS) / PLAY_SECONDS;
        let next = if self.cases[0].theory.model.schedule.is_constant() {
            let root = step.sqrt() + share * steps.sqrt();
            root * root
        } else {
            step * libm::pow(steps, share)
        };
        self.set_target((next as u64).max(self.target() + 1));
    }

    /// The progress and the cost.
    pub fn status(&self) -> Status {
        let parts: Vec<[f64; 2]> = self.cases.iter().flat_map(Case::workloads).collect();
        let cost: f64 = parts.iter().map(|[cost, _]| cost).sum();
        let done: f64 = parts.iter().map(|[cost, progress]| cost * progress).sum();
        let progress = if self.is_done() { 1.0 } else { done / cost.max(1.0) };
        Status { progress, step: self.target(), steps: self.steps(), cost: cost.round() }
    }

    /// How much of a first, rough picture there is: 0 while the first panel has nothing of the first case to draw, and 1 once
    /// all is there. Paths that are held at a step are drawn only once they all stand there.
    pub fn picture(&self) -> f64 {
        if self.held.is_some() && self.cases.iter().flat_map(|case| &case.run).any(|run| !run.is_done()) {
            return 0.0;
        }
        let lacks = |(share, is_drawn): (Option<f64>, bool)| is_drawn && share == Some(0.0);
        if self.cases[0]
            .pictures()
            .into_iter()
            .zip([self.first_panel.run, self.first_panel.sweeps()])
            .any(lacks)
        {
            return 0.0;
        }
        self.cases.iter().map(Case::picture).sum::<f64>() / self.cases.len() as f64
    }
}

impl Case {
    /// The cost and the progress of each calculation.
    fn workloads(&self) -> Vec<[f64; 2]> {
        let run = self.run.as_ref().map(|run| [run.updates(), run.progress()]);
        let exact = self.exact.as_ref().map(|exact| [exact.cost() / OPERATIONS_PER_UPDATE, exact.progress()]);
        let sweep = self.sweep.as_ref().map(|sweep| [sweep.updates(), sweep.progress()]);
        [run, exact, sweep].into_iter().flatten().collect()
    }

    /// How much of a rough picture the paths give, and the sweep.
    fn pictures(&self) -> [Option<f64>; 2] {
        let paths = self.run.as_ref().zip(self.results()).map(|(run, results)| {
            results.latest().map_or(0.0, |latest| (latest.step + 1) as f64 / (run.target() + 1) as f64)
        });
        [paths, self.sweep.as_ref().map(Sweep::picture)]
    }

    fn picture(&self) -> f64 {
        let parts: Vec<f64> = self.pictures().into_iter().flatten().collect();
        if parts.is_empty() { 1.0 } else { parts.iter().sum::<f64>() / parts.len() as f64 }
    }
}
