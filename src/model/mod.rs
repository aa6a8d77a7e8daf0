//! A scenario as mathematics: its recursion as a graph, its averaged drift and its equilibrium.

mod build;
mod equilibrium;
mod formulas;
mod mdp;
pub(crate) mod mean;
mod recursion;
mod tracking;

use std::ops::Deref;

pub use equilibrium::Equilibrium;
pub(crate) use mean::Mean;
pub use recursion::Recursion;
pub(crate) use tracking::{Tracker, Tracking};

use crate::report::{Finding, Withheld};
use crate::scenario::{Problem, Scenario};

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
        let mut recursion = Recursion::build(scenario)?;
        let mean = Mean::new(&mut recursion);
        let equilibrium =
            mean.as_ref().map_err(Clone::clone).and_then(|mean| Equilibrium::find(&recursion, mean));
        let equilibrium = equilibrium.map_err(|reason| Withheld::no_equilibrium(reason.sentence));
        let tracking = mean.as_ref().map_err(Clone::clone);
        let tracking =
            tracking.and_then(|mean| Tracking::new(&mut recursion, mean, equilibrium.as_ref().ok()));
        Ok(Self { recursion, mean, equilibrium, tracking })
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
