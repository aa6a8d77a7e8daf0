//! How long each point of a sweep runs, and with how many paths.

use super::Dimensions;

/// The updates of one path of a small model that a study's sweeps share: a few seconds of one core.
const BUDGET: f64 = 1e9;
/// The precision that this budget is for. A finer one raises it as the work needed rises, with the square.
const BUDGET_PRECISION: f64 = 0.05;
/// A model is small up to this many coordinates and terms together.
const SMALL_MODEL: usize = 32;

/// The first half of a run is burn-in. It lasts between so many relaxation times.
pub const BURN_IN: [f64; 2] = [8.0, 40.0];
/// The burn-in shrinks the start to this share of the smallest step, which is the order of the smallest bias.
pub const LEFT_OF_START: f64 = 0.005;
/// With no equilibrium to approach, the slowest variable gets this many of its time scales.
pub const WANDERING_BURN_IN: f64 = 4.0;
/// A burn-in of fewer relaxation times than this has not settled.
pub const LEAST_BURN_IN: f64 = 3.0;
/// A burn-in of this many has settled, where a lone random path cannot tell.
pub const AMPLE_BURN_IN: f64 = 7.0;
/// The fewest steps that a point chooses.
pub const MIN_STEPS: u64 = 256;

/// The paths of a first round: enough for a rough standard error.
pub const FIRST_PATHS: u64 = 32;
/// A round has at most this many times the paths of the one before, whose standard error may be off.
pub const GROWTH: u64 = 8;
/// A point that has not settled starts again this many times as long.
pub const LENGTHENING: u64 = 4;
/// It does so at most this often.
pub const MAX_LENGTHENINGS: u32 = 3;
/// Settling comes before precision: for its first paths a point may spend this many times its budget.
pub const SETTLING_BUDGET_FACTOR: f64 = 16.0;
/// So does an error bar: a point goes on if this many times its budget draws its rare outcomes often enough.
pub const SAMPLING_BUDGET_FACTOR: f64 = 2.0;
/// A point that needs this many times the steps that it can afford will not settle.
pub const MAX_STEP_SHORTFALL: u64 = 8;
/// It then runs this many times fewer, only to show where it stands.
pub const PREVIEW_STEPS_DIVISOR: u64 = 256;
/// A value enters a fitted slope only if it is this many standard errors above zero.
pub const FIT_ERRORS: f64 = 3.0;

/// The updates of one path that each of `points` points may spend on reaching `precision`.
///
/// A larger model gets fewer. Its size counts in powers of two, so that a small edit seldom changes a result.
pub fn point_budget(model: Dimensions, precision: f64, points: usize) -> f64 {
    let finer = (BUDGET_PRECISION / precision).max(1.0);
    let weight = (model.size() + model.terms).div_ceil(SMALL_MODEL).next_power_of_two();
    BUDGET * finer * finer / (weight * points) as f64
}

/// The most that a study's sweeps may keep, in bytes.
pub const MAX_SWEEP_BYTES: f64 = 256e6;

/// About the bytes that a sweep keeps for its `points`, and for the `models` that they need of their own. Each point reads the
/// scenario's text anew, so that counts too.
pub fn sweep_bytes(
    model: Dimensions,
    text_bytes: usize,
    model_bytes: f64,
    [points, models]: [f64; 2],
) -> f64 {
    let matrix = (8 * model.size() * model.size()) as f64;
    points * (4.0 * matrix + 12.0 * text_bytes as f64) + models * (model_bytes + 5.0 * matrix)
}
