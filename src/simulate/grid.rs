//! The steps at which a run stops to look.

use crate::policy;
use crate::sorting::distinct;

/// The checkpoints spread evenly over k, and those spread evenly over log k.
const EVEN: u64 = 160;
const LOGARITHMIC: u32 = 96;
/// The evenly spread steps at which sample paths are kept. They include the even checkpoints.
const FRAMES: u64 = 6 * EVEN;

/// The checkpoints of a run with curves, from 0 to `steps`: dense on a linear axis and on a logarithmic one.
pub fn checkpoints(steps: u64) -> Vec<u64> {
    spread(steps, EVEN)
}

/// The checkpoints of a model with `size` coordinates, and the steps at which its sample paths are kept, which
/// include those.
pub(super) fn stops(steps: u64, size: usize) -> (Vec<u64>, Vec<u64>) {
    match policy::thinning(size) {
        1 => (checkpoints(steps), spread(steps, FRAMES)),
        thinning => {
            let mut kept: Vec<u64> =
                checkpoints(steps).into_iter().step_by(thinning).chain([steps]).collect();
            kept.dedup();
            (kept.clone(), kept)
        }
    }
}

fn spread(steps: u64, even: u64) -> Vec<u64> {
    let mut grid: Vec<u64> = (0..=even).map(|i| steps * i / even).collect();
    // The logarithmic ones stop where the even checkpoints lie closer together.
    let ratio = libm::pow(steps as f64, 1.0 / f64::from(LOGARITHMIC));
    let early = (0..LOGARITHMIC).map(|i| libm::pow(ratio, f64::from(i)));
    grid.extend(early.take_while(|k| k * (ratio - 1.0) < (steps / EVEN) as f64).map(|k| k.round() as u64));
    distinct(grid)
}
