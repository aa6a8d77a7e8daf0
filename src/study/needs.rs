//! Which calculations a goal needs.

use super::Moment;
use crate::scenario::{Problem, Scenario};

/// What a study is for.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// Whatever the scenario's panels draw, as the function tells. See
    /// [`figure::panels::GOAL`](crate::figure::panels::GOAL).
    Panels(fn(&Scenario) -> Needs),
    /// The `simulate` report.
    Simulate,
    /// The `simulate` report, with the moments at every checkpoint too.
    Curves,
    /// The `sweep` report.
    Sweep,
    /// The `sweep` report with exact moments alone, and no sampling.
    ExactSweep,
    /// The `theory` report.
    Theory,
    /// Only the models, which checks all that can be wrong with a scenario.
    Model,
}

/// The calculations that a study starts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Needs {
    /// Paths of the scenario itself.
    pub run: bool,
    /// Its exact moments, if it is linear.
    pub exact: bool,
    /// Its forecast, where it has no exact moments.
    pub forecast: bool,
    /// Its forecast even where it has, since only that gives the mean and the scatter of each coordinate.
    pub cloud: bool,
    /// Whether those are read at every checkpoint, or only at the end.
    pub curves: bool,
    /// Whether a panel shows the extrapolated iterate, whatever `[run]` says.
    pub extrapolate: bool,
    /// What a sweep samples until it is precise. With none, it samples nothing.
    pub swept: Vec<Moment>,
    /// Exact moments at each point of the sweep.
    pub exact_sweep: bool,
    /// A forecast at each point that has no exact moments.
    pub forecast_sweep: bool,
    /// A forecast at each point where a kink keeps the first-order prediction from applying.
    pub predicted_sweep: bool,
}

impl Needs {
    pub(super) fn new(scenario: &Scenario, goal: Goal) -> Result<Self, Problem> {
        let mut needs = Self::default();
        match goal {
            Goal::Sweep | Goal::ExactSweep if scenario.sweep.is_empty() => {
                let advice = "The scenario sweeps nothing. Add [sweep] with a line such as \
                              alpha = { from = 0.01, to = 0.1, points = 10, scale = \"log\" }.";
                return Err(Problem::at("sweep", advice));
            }
            Goal::Panels(of) => needs = of(scenario),
            Goal::Simulate | Goal::Curves => (needs.run, needs.curves) = (true, matches!(goal, Goal::Curves)),
            Goal::Sweep => {
                needs.swept = Moment::PLAIN.map(|(_, moment)| moment).into();
                needs.exact_sweep = !scenario.schedule.is_constant();
            }
            Goal::ExactSweep => needs.exact_sweep = true,
            Goal::Theory => (needs.exact, needs.cloud) = (true, true),
            Goal::Model => {}
        }
        Ok(needs)
    }

    /// What the panel that is shown first needs, if the goal has panels.
    pub(super) fn of_first_panel(scenario: &Scenario, goal: Goal) -> Self {
        let Goal::Panels(of) = goal else { return Self::default() };
        let mut alone = scenario.clone();
        alone.panels.truncate(1);
        of(&alone)
    }

    /// Whether there is anything to do at the points of a sweep.
    pub(super) fn sweeps(&self) -> bool {
        !self.swept.is_empty() || self.exact_sweep
    }

    /// All that either needs.
    pub fn union(mut self, other: Self) -> Self {
        for moment in other.swept {
            if !self.swept.contains(&moment) {
                self.swept.push(moment);
            }
        }
        Self {
            run: self.run || other.run,
            exact: self.exact || other.exact,
            forecast: self.forecast || other.forecast,
            cloud: self.cloud || other.cloud,
            curves: self.curves || other.curves,
            extrapolate: self.extrapolate || other.extrapolate,
            swept: self.swept,
            exact_sweep: self.exact_sweep || other.exact_sweep,
            forecast_sweep: self.forecast_sweep || other.forecast_sweep,
            predicted_sweep: self.predicted_sweep || other.predicted_sweep,
        }
    }
}
