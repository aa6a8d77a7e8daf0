//! A piece of a run that any worker can do.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::block::{Block, Findings, Machine};
use super::plan::Plan;
use crate::compiler::Backend;

/// Some blocks of paths, each with the step to take it to. It holds all it needs, and takes milliseconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PathsTask {
    #[serde(with = "crate::compiler::sharing_tables")]
    pub(super) plan: Rc<Plan>,
    pub(super) epoch: u32,
    pub(super) target: u64,
    pub(super) legs: Vec<(Block, u64)>,
}

/// What a [`PathsTask`] brings back.
#[derive(Debug, Serialize, Deserialize)]
pub struct PathsOutcome {
    pub(super) epoch: u32,
    pub(super) target: u64,
    pub(super) legs: Vec<(Block, Findings)>,
}

impl PathsTask {
    /// Does the work.
    pub fn run(self, backend: &mut dyn Backend) -> PathsOutcome {
        let mut machine = Machine::new(&self.plan, backend);
        let leg = |(mut block, until): (Block, u64)| {
            let findings = machine.advance(&mut block, until, self.target);
            if block.step == self.plan.settings.steps {
                block.retire();
            }
            (block, findings)
        };
        PathsOutcome {
            epoch: self.epoch,
            target: self.target,
            legs: self.legs.into_iter().map(leg).collect(),
        }
    }
}
