//! A scenario as mathematics: its recursion as a graph, its averaged drift and its equilibrium.

mod build;
mod constants;
pub(crate) mod continuous;
mod equilibrium;
mod formulas;
mod lines;
mod mdp;
pub(crate) mod mean;
mod memo;
mod origin;
pub(crate) mod outcomes;
mod recursion;
mod tracker;
mod tracking;
pub(crate) mod update;

use std::ops::Deref;

pub use equilibrium::Equilibrium;
pub(crate) use mean::Mean;
pub(crate) use memo::Memo;
pub use recursion::Recursion;
pub(crate) use tracker::Tracker;
pub(crate) use tracking::Tracking;

use crate::noise::refine;
use crate::report::{Finding, Withheld};
use crate::scenario::{Problem, Scenario, Schedule};

/// A recursion with all that follows from averaging out its noise.
pub struct Model {
    /// The recursion itself.
    pub recursion: Recursion,
    /// F̄, the drift with the noise averaged out.
    pub(crate) mean: Finding<Mean>,
    /// z*, where F̄ vanishes.
    pub equilibrium: Finding<Equilibrium>,
    /// How to get the tracking error x − h(y).
    pub(crate) tracking: Finding<Tracking>,
}

impl Model {
    /// The model of a scenario. Having no averaged drift or no equilibrium is a finding, not a problem.
    pub fn new(scenario: &Scenario) -> Result<Self, Problem> {
        Self::sharing(scenario, &Memo::default())
    }

    /// The same, sooner if another model of this `memo` has the same averaged drift.
    pub(crate) fn sharing(scenario: &Scenario, memo: &Memo) -> Result<Self, Problem> {
        let recursion = Recursion { memo: memo.clone(), ..Recursion::build(scenario)? };
        let anchored = |mut recursion: Recursion, rates: [f64; 2]| {
            recursion.anchor_constants(rates);
            Self::of(recursion)
        };
        if recursion.constants.is_empty() {
            return Ok(Self::of(recursion));
        }
        let first = anchored(recursion.clone(), [1.0; 2]);
        Ok(match first.equilibrium.as_ref().map(|found| &found.jacobian) {
            Ok(Ok(jacobian)) => anchored(recursion, first.slowest_rates(jacobian)),
            _ => first,
        })
    }

    /// The model of a recursion whose constants are anchored.
    pub(crate) fn of(recursion: Recursion) -> Self {
        let (size, fast) = (recursion.state.len(), recursion.dim_x());
        let mut model = match refine(&mut |level| Self::averaged(&recursion, None, level)) {
            // If only g cannot be averaged, f̄ still gives h(y).
            Err(reason) if 0 < fast && fast < size => {
                refine(&mut |level| Self::averaged(&recursion, Some(&reason), level))
            }
            whole => whole,
        }
        .unwrap_or_else(|reason| Self {
            recursion,
            mean: Err(reason.clone()),
            equilibrium: Err(reason.clone()),
            tracking: Err(reason),
        });
        if let Ok(mean) = &model.mean {
            model.tracking = Tracking::new(&mut model.recursion, mean, model.equilibrium.as_ref().ok());
        }
        model.equilibrium = model.equilibrium.map_err(|reason| Withheld::no_equilibrium(reason.sentence));
        model
    }

    /// The model up to its equilibrium by the quadrature of one `level`, and the error of that where it is used. With a reason
    /// why ḡ is withheld, only f is averaged.
    fn averaged(
        recursion: &Recursion,
        slow_withheld: Option<&Withheld>,
        level: usize,
    ) -> Finding<(Self, f64)> {
        let mut recursion = recursion.clone();
        let size = recursion.state.len();
        let count = if slow_withheld.is_some() { recursion.dim_x() } else { size };
        let mut mean = Mean::new(&mut recursion, count, level)?;
        mean.drift.resize(size, recursion.graph.constant(f64::NAN));
        mean.slow_withheld = slow_withheld.cloned();
        let equilibrium = Equilibrium::find(&recursion, &mean);
        let at_rest = equilibrium.as_ref().map_or(0.0, |found| mean.error(&found.point, 2));
        let error = mean.error(&recursion.start, 0).max(at_rest);
        let tracking = Err(Withheld::pending("h(y) has not been sought."));
        Ok((Self { recursion, mean: Ok(mean), equilibrium, tracking }, error))
    }

    /// The same model under another `schedule`, which its formulas must not read. There is none if the new ratio of the
    /// steps leads to another equilibrium.
    pub(crate) fn with_schedule(&self, schedule: &Schedule) -> Option<Self> {
        let used: Vec<usize> =
            self.schedule.steps().iter().filter_map(|step| schedule.place(&step.name)).collect();
        let recursion = Recursion { schedule: schedule.only(&used), ..self.recursion.clone() };
        let equilibrium = match &self.mean {
            Ok(mean) => Equilibrium::find_again(&recursion, mean, self.equilibrium.as_ref().ok())
                .map_err(|reason| Withheld::no_equilibrium(reason.sentence)),
            Err(_) => self.equilibrium.clone(),
        };
        let is_same = match (&equilibrium, &self.equilibrium) {
            (Ok(new), Ok(old)) => new.point == old.point && new.jacobian == old.jacobian,
            (new, old) => new.is_err() && old.is_err(),
        };
        is_same.then(|| Self {
            recursion,
            mean: self.mean.clone(),
            equilibrium,
            tracking: self.tracking.clone(),
        })
    }

    /// About how many bytes it takes.
    pub(crate) fn bytes(&self) -> usize {
        let transitions = self.sources.iter().flat_map(|source| source.transitions.iter().map(Vec::len));
        self.graph.bytes() + 32 * transitions.sum::<usize>()
    }

    /// h(y), searched from `guess`.
    pub fn tracked(&self, y: &[f64], guess: &[f64]) -> Option<Vec<f64>> {
        self.tracking.as_ref().ok()?.tracker.solve(&[[guess, y].concat()]).pop()?
    }
}

impl Deref for Model {
    type Target = Recursion;

    fn deref(&self) -> &Recursion {
        &self.recursion
    }
}
