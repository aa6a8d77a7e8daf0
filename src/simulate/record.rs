//! What some paths show at one step, or over the tail, in a form that adds up across blocks.

use serde::{Deserialize, Serialize};

use super::failure::Failure;
use super::summary::Summary;

/// When a record was taken. The tail comes after every step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Time {
    Step(u64),
    Tail,
}

/// The quantities of some paths. Those that have diverged are counted, and left out of all else.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub paths: u64,
    pub failure: Option<Failure>,
    /// One for each column.
    pub summaries: Vec<Summary>,
    /// For each banded column, the values of the first paths.
    pub samples: Vec<Vec<f64>>,
    /// z and then x − h(y), for each of the first paths.
    pub cloud: Vec<Vec<f64>>,
}

impl Record {
    pub fn merge(&mut self, other: Self) {
        if self.paths == 0 {
            *self = other;
            return;
        }
        self.paths += other.paths;
        self.failure = Failure::first(self.failure.take(), other.failure);
        self.summaries.iter_mut().zip(&other.summaries).for_each(|(own, other)| own.merge(other));
        self.samples.iter_mut().zip(other.samples).for_each(|(own, other)| own.extend(other));
        self.cloud.extend(other.cloud);
    }

    pub fn diverged(&self) -> u64 {
        self.paths - self.summaries[0].count
    }
}
