//! Divergence: telling which paths have left, and finding the step at which the first one did.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::compiler::Lanes;
use crate::policy::{DIVERGENCE_BOUND, EXAMINATION_WINDOW};

/// Why a path ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// A coordinate reached 10⁶⁰.
    Escaped,
    /// The drift was not a number, as with 0/0 or the logarithm of a negative number.
    Undefined,
    /// A row of a kernel left [0, 1] or stopped adding up to 1.
    Kernel,
    /// It broke the model's guard with this number, from 0.
    Guard(usize),
}

/// The first path to diverge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// The first k at which it had diverged.
    pub step: u64,
    /// Its number, from 0.
    pub path: u64,
    /// Why.
    pub cause: Cause,
    /// Its z one step earlier.
    pub from: Vec<f64>,
}

impl Failure {
    /// The earlier of two.
    pub(super) fn first(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        one.into_iter().chain(other).min_by_key(|failure| (failure.step, failure.path))
    }

    /// Repeats `steps`, at whose start `lanes` stand, until a path has diverged. Many steps go in strides at first.
    pub(super) fn trace(
        plan: &Plan,
        run: &mut dyn FnMut(&mut Lanes, Range<u64>),
        mut lanes: Lanes,
        steps: Range<u64>,
        first_path: u64,
    ) -> Option<Self> {
        let stride = (steps.end - steps.start).div_ceil(EXAMINATION_WINDOW).max(1);
        let (mut before, mut taken) = (lanes.clone(), steps.start..steps.start);
        loop {
            let found = (0..lanes.count()).find_map(|lane| Some((lane, cause(plan, &lanes, lane)?)));
            match found {
                Some(_) if taken.end - taken.start > 1 => {
                    return Self::trace(plan, run, before, taken, first_path);
                }
                Some((lane, cause)) => {
                    let from = (0..plan.size).map(|slot| before.get(slot, lane)).collect();
                    return Some(Self { step: taken.end, path: first_path + lane as u64, cause, from });
                }
                None if taken.end == steps.end => return None,
                None => taken = taken.end..steps.end.min(taken.end + stride),
            }
            before.clone_from(&lanes);
            run(&mut lanes, taken.clone());
        }
    }
}

/// What is wrong with one lane as it stands, if anything.
pub(super) fn cause(plan: &Plan, lanes: &Lanes, lane: usize) -> Option<Cause> {
    if plan.fault.is_some_and(|slot| lanes.get(slot, lane) != 0.0) {
        return Some(Cause::Kernel);
    }
    if let Some(number) = plan.broken_guard.map(|slot| lanes.get(slot, lane)).filter(|&number| number != 0.0)
    {
        return Some(Cause::Guard(number as usize - 1));
    }
    let mut found = None;
    for slot in 0..plan.size {
        let size = lanes.get(slot, lane).abs();
        if size >= DIVERGENCE_BOUND {
            return Some(Cause::Escaped);
        }
        found = if size.is_nan() { Some(Cause::Undefined) } else { found };
    }
    found
}
