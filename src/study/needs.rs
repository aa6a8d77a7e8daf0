//! Which calculations a goal needs.

use super::Moment;
use crate::scenario::{Panel, PanelKind, Problem, Scenario};

/// What a study is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Whatever the scenario's panels draw.
    Panels,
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

#[derive(Clone, Default, PartialEq)]
pub(super) struct Needs {
    /// Paths of the scenario itself.
    pub run: bool,
    /// Its exact moments, if it is linear.
    pub exact: bool,
    /// Whether those two are read at every checkpoint, or only at the end.
    pub curves: bool,
    /// Whether a panel shows the extrapolated iterate, whatever `[run]` says.
    pub extrapolate: bool,
    /// What a sweep samples until it is precise. With none, it samples nothing.
    pub swept: Vec<Moment>,
    /// Exact moments at each point of the sweep.
    pub exact_sweep: bool,
}

impl Needs {
    pub fn new(scenario: &Scenario, goal: Goal) -> Result<Self, Problem> {
        let mut needs = Self::default();
        match goal {
            Goal::Sweep | Goal::ExactSweep if scenario.sweep.is_empty() => {
                let advice = "The scenario sweeps nothing. Add [sweep] with a line such as \
                              alpha = { from = 0.01, to = 0.1, points = 10, scale = \"log\" }.";
                return Err(Problem::at("sweep", advice));
            }
            Goal::Panels => scenario.panels.iter().for_each(|panel| needs.add(scenario, panel)),
            Goal::Simulate | Goal::Curves => (needs.run, needs.curves) = (true, goal == Goal::Curves),
            Goal::Sweep => {
                needs.swept = Moment::PLAIN.map(|(_, moment)| moment).into();
                needs.exact_sweep = !scenario.schedule.is_constant();
            }
            Goal::ExactSweep => needs.exact_sweep = true,
            Goal::Theory => needs.exact = true,
            Goal::Model => {}
        }
        Ok(needs)
    }

    fn add(&mut self, scenario: &Scenario, panel: &Panel) {
        use PanelKind::*;
        let sweeps = !scenario.sweep.is_empty();
        self.curves = true;
        self.extrapolate |= panel.kind == Extrapolation;
        match panel.kind {
            Paths | Phase | Pursuit | Measure | Distribution => self.run = true,
            Mse | Bias | Scaled | Bounds | Decoupled => (self.run, self.exact) = (true, true),
            Extrapolation if !sweeps => self.run = true,
            SweepMse | Map => self.sweep_for(panel, [Moment::MseX, Moment::MseY]),
            SweepBias => self.sweep_for(panel, [Moment::BiasX, Moment::BiasY]),
            Extrapolation => self.sweep_for(panel, [Moment::ExtrapolatedBiasX, Moment::ExtrapolatedBiasY]),
            Remainder => self.exact_sweep = true,
            BetaConstant => self.exact_sweep |= scenario.sweep.iter().any(|axis| axis.name == "beta"),
            Eigenvalues => {}
        }
        self.exact_sweep |= !self.swept.is_empty() && !scenario.schedule.is_constant();
    }

    /// Wants the moments of x and of y, or of the one that the panel is confined to.
    fn sweep_for(&mut self, panel: &Panel, moments: [Moment; 2]) {
        for (moment, other) in moments.into_iter().zip(['y', 'x']) {
            let left_out = !panel.of.is_empty() && panel.of.iter().all(|name| name.starts_with(other));
            if !left_out && !self.swept.contains(&moment) {
                self.swept.push(moment);
            }
        }
    }
}
