//! A scenario as mathematics: its recursion as a graph, its averaged drift and its equilibrium.

mod formulas;
mod mdp;
mod recursion;

use std::ops::Deref;

pub use recursion::{Move, Recursion, Source};

use crate::scenario::{Problem, Scenario};
pub use crate::scenario::{Region, Schedule};

/// A recursion with all that follows from averaging out its noise.
pub struct Model {
    /// The recursion itself.
    pub recursion: Recursion,
}

impl Model {
    /// The model of a scenario. Having no averaged drift or no equilibrium is a finding, not a problem.
    pub fn new(scenario: &Scenario) -> Result<Self, Problem> {
        let recursion = Recursion::build(scenario)?;
        Ok(Self { recursion })
    }
}

impl Deref for Model {
    type Target = Recursion;

    fn deref(&self) -> &Recursion {
        &self.recursion
    }
}
