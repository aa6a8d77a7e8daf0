//! How a run estimates its moments, and when it distrusts them.

use super::Dimensions;

/// A path has diverged once a coordinate is not a number or is this large. Its fourth power is still finite.
pub const DIVERGENCE_BOUND: f64 = 1e60;
/// Paths with no tables are examined for divergence after every so many steps, and whenever they are read.
pub const EXAMINATION_WINDOW: u64 = 256;
/// How far a probability that depends on the iterates may stray from [0, 1], and a row's sum from 1.
pub const KERNEL_SLACK: f64 = 1e-6;

/// Quantiles come from this many paths, the first ones.
pub const BANDED_PATHS: u64 = 1024;
/// The components of each variable that get quantiles.
pub const BANDED_COMPONENTS: usize = 4;
/// The cloud shows this many paths.
const CLOUD_PATHS: u64 = 2048;
/// A model with more coordinates than this keeps less for its plots.
const MAX_FULLY_PLOTTED: usize = 256;

/// A write at a drawn index makes a table of the coordinates that it may reach, if they are at least so many.
pub const MIN_TABLE_ENTRIES: usize = 8;
/// Whatever looks at all entries of the tables does so once in this many steps for each entry.
const STEPS_PER_ENTRY: usize = 16;
/// With more entries than this there is no control variate, which would move them all at every step.
pub const MAX_ENTRIES_WITH_CONTROL_VARIATE: usize = 16;

/// The control variate is used for an estimate where it cuts the variance at least this many times, which luck alone
/// seldom does.
pub const MIN_GAIN: f64 = 3.0;
/// That gain must be seen on at least this many paths.
pub const MIN_PATHS_FOR_GAIN: u64 = 8;
/// With fewer paths than this, one path's share of the variance says little about the tails.
pub const MIN_PATHS_FOR_TAILS: u64 = 250;
/// An error at one step shows a heavy tail only if it is this many times the root mean square.
pub const OUTLIER: f64 = 7.0;
/// A path that stands out by less than this share of the iterates' size shows rounding, and no heavy tail.
pub const TAIL_ROUNDING: f64 = 1e-11;
/// A run has not settled if a mean moves between the halves of the tail by more than this many standard errors, plus
/// [`DRIFT_SHARE`] of its size.
pub const DRIFT_ERRORS: f64 = 4.0;
/// See [`DRIFT_ERRORS`].
pub const DRIFT_SHARE: f64 = 0.02;

/// A transition of the noise is rare if its jump is over this many standard deviations of all the noise.
pub const RARE_JUMP: f64 = 4.0;
/// A standard error needs so many expected draws of the rare transitions, over all paths, or as little skew as those give.
pub const RARE_DRAWS: f64 = 50.0;
/// This many on each path are enough too.
pub const RARE_DRAWS_PER_PATH: f64 = 4.0;
/// The steps for which a chain keeps its first state count as drawn, up to this many times those that a mean depends on.
pub const MAX_PERSISTENCE_CREDIT: f64 = 2.0;
/// The jumps of one source are averaged over this many values of the other noise. It is a power of two.
pub const BACKGROUNDS: usize = 8;
/// Up to this many coordinates of x, or of y, each has its own rare jumps. With more, a jump counts by its norm.
pub const MAX_SEPARATE_COORDINATES: usize = 4;
/// Up to this many states, a transition's jump includes what the chain goes on to do.
pub const MAX_FOLLOWED_STATES: usize = 256;
/// Rare jumps are sought while the outcomes of all sources, times the model's coordinates and terms, are at most this.
pub const MAX_JUMP_OPERATIONS: f64 = 2e7;
/// With more outcomes than this, jumps are sought at steps rounded to a power of √2, so that nearby points of a sweep share them.
pub const MAX_UNROUNDED_OUTCOMES: usize = 256;

/// Up to this many fast coordinates, the search for h(y) inverts ∂f̄/∂x at every point. With more, it does so once.
pub const MAX_PIVOTED: usize = 6;
/// A sampled tracking error has at least this many samples in the tail, or one at every step of a shorter tail.
const MIN_TAIL_SAMPLES: u64 = 128;
/// The same with tables, whose entries seldom change.
const MIN_TAIL_SAMPLES_OF_TABLES: u64 = 8;

/// What finding h(y) takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A formula about as long as f.
    Formula,
    /// A formula with a term for each value of a finite noise.
    Sum,
    /// Newton's method.
    Searched,
    /// A quadrature over continuous draws, at each point that is tried.
    Quadrature,
}

/// Whether the tail's MSE_x is summed at every step. Otherwise it is sampled.
pub fn sums_tracking_error(model: Dimensions, target: Target) -> bool {
    target == Target::Formula && model.x <= 2 && model.y <= 2
}

/// The steps that one sample of the tracking error stands for, in a run of `steps` steps with so many `entries` in tables.
pub fn tracking_stride(model: Dimensions, entries: usize, target: Target, steps: u64) -> u64 {
    let base = match target {
        Target::Formula | Target::Sum => 16,
        Target::Searched => 64,
        Target::Quadrature => 1024,
    };
    let stride = (base * model.x.div_ceil(4)).max(STEPS_PER_ENTRY * entries) as u64;
    let samples = if entries > 0 { MIN_TAIL_SAMPLES_OF_TABLES } else { MIN_TAIL_SAMPLES };
    stride.min(steps / 2 / samples).max(1)
}

/// The steps between examinations for divergence, with so many `entries` in tables.
pub fn examination_window(entries: usize) -> u64 {
    EXAMINATION_WINDOW.max((STEPS_PER_ENTRY * entries) as u64)
}

/// A model with `size` coordinates is read at one in so many checkpoints.
pub fn thinning(size: usize) -> usize {
    size.div_ceil(MAX_FULLY_PLOTTED).clamp(1, 4)
}

/// The paths in the cloud of a model with `size` coordinates.
pub fn cloud_paths(size: usize) -> u64 {
    CLOUD_PATHS / size.div_ceil(MAX_FULLY_PLOTTED).max(1) as u64
}

/// Whether the control variate is worth its products: at most about four times the model's own work.
/// `steered_transitions` is the number of the noise's joint transitions if a kernel depends on the iterates, else 0.
pub fn has_control_variate(model: Dimensions, steered_transitions: f64) -> bool {
    let size = model.size() as f64;
    2.0 * size * size + steered_transitions * (2.0 * size + 4.0) <= 12.0 * model.terms as f64 + 400.0
}

/// The paths in a block, with so many `entries` in tables. Sums are taken block by block, so this decides their last digits.
pub fn block_paths(model: Dimensions, entries: usize) -> usize {
    let by_entries = (8192 / entries.max(1)).next_power_of_two().max(32);
    (1024 / (model.size() - entries + 2)).next_power_of_two().min(by_entries).clamp(8, 128)
}

/// A declared solution agrees with z* if each entry is within this share of it, plus [`SOLUTION_FLOOR`].
pub const SOLUTION_TOLERANCE: f64 = 1e-6;
/// See [`SOLUTION_TOLERANCE`].
pub const SOLUTION_FLOOR: f64 = 1e-12;

/// Unless a panel gives a window, a slope against k is fitted from the latest step divided by this.
pub const SLOPE_SPAN: f64 = 10.0;
