//! How the theory averages and searches, and the sizes past which it withholds a result.
//!
//! An *operation* here is one on numbers in the model's own formulas, as the graph holds them before any compiling.

use super::Dimensions;

/// The most nodes that averaging may add to a graph.
pub const MAX_AVERAGING_NODES: usize = 300_000;
/// The most nodes that the average over one variable may visit, those that it finds made already included.
pub const MAX_AVERAGING_VISITS: usize = 3_000_000;
/// The most products into which a drift is multiplied out, so as to average its table entries index by index.
pub const MAX_AVERAGING_PRODUCTS: usize = 2_000_000;
/// The most operations on plain numbers in the average over one variable.
pub const MAX_AVERAGING_OPERATIONS: usize = 200_000_000;
/// The highest degree of a polynomial in a draw that gets its own exact rule.
pub const MAX_POLYNOMIAL_DEGREE: usize = 64;
/// The same between the jumps and kinks of a term in a normal draw. At a higher one, the exact rule would lose digits far out.
pub const MAX_PIECEWISE_DEGREE: usize = 2;
/// The points of the fine and of the coarse Gauss rule, when one, two, three or more draws meet in one term.
pub const GAUSS_ORDERS: [[usize; 2]; 4] = [[48, 37], [28, 21], [14, 11], [8, 7]];
/// The spacing of the fine and of the coarse rule that is split at breaks, in the draw's score.
pub const SPLIT_SPACINGS: [f64; 2] = [0.4, 0.5];
/// The most breaks of one term in one draw.
pub const MAX_BREAKS: usize = 16;
/// The levels of quadrature. Each has about twice the points of the one before.
pub const QUADRATURE_LEVELS: usize = 3;
/// The level rises until the fine and the coarse rules agree to this share.
pub const WANTED_QUADRATURE_ERROR: f64 = 1e-6;
/// The last level that can be afforded must reach this, or the average is withheld.
pub const ACCEPTED_QUADRATURE_ERROR: f64 = 1e-4;
/// How fast a formula grows in a heavy-tailed draw is measured between one of these sizes of the draw and its square.
pub const TAIL_PROBES: [f64; 3] = [1e20, 1e5, 1e2];
/// It is measured at so many values of all else that the formula reads.
pub const TAIL_SAMPLES: usize = 16;

/// The most joint states of the noise.
pub const MAX_JOINT_STATES: usize = 2048;
/// The most joint outcomes, each counting once more for every term that reads a continuous draw.
pub const MAX_NOISE_SAMPLES: usize = 1 << 18;
/// The most joint outcomes times coordinates in the solution of the Poisson equation.
pub const MAX_POISSON_ENTRIES: f64 = (1 << 22) as f64;
/// Past this many joint outcomes, sources whose effects add up are solved apart, and the limits hold for each group.
pub const MAX_UNGROUPED_OUTCOMES: f64 = 16.0;
/// The most operations in one pass of the drift and its covariance over the outcomes and the draws.
pub const MAX_COVARIANCE_OPERATIONS: f64 = 5e9;

/// The highest order of a moment of continuous state.
pub const MAX_STATE_DEGREE: usize = 16;
/// The most terms in multiplying out the drift, or the monomials of one system of moments, as polynomials in that state.
pub const MAX_STATE_TERMS: usize = 400_000;
/// The most numbers in one table of such a system.
pub const MAX_STATE_ENTRIES: f64 = (1 << 24) as f64;
/// The most operations in one pass over it.
pub const MAX_STATE_OPERATIONS: f64 = 3e9;
/// The most moments that read one another with coefficients of both signs, whose contraction takes eigenvalues to show.
pub const MAX_SIGNED_STATE_UNKNOWNS: usize = 300;
/// State that takes more steps than this to forget its past counts as never doing so.
pub const MAX_STATE_MEMORY: f64 = 1e9;

/// The most variables for which the stable ratios α/β are sought.
pub const MAX_RATIO_SIZE: usize = 32;
/// The most variables for which their ends are solved for, and not only scanned for.
pub const MAX_SOLVED_RATIO_SIZE: usize = 12;

/// The most numbers in the drift matrices from which exact moments are built.
pub const MAX_EXACT_ENTRIES: usize = 1 << 21;
/// The most different products of changing step sizes in a drift that has exact moments.
pub const MAX_STEP_PRODUCTS: usize = 32;
/// The most operations in setting up exact moments, or their fixed point.
pub const MAX_EXACT_SETUP: f64 = 1e9;
/// The most operations in stepping exact moments through a run: some ten seconds.
pub const MAX_EXACT_OPERATIONS: f64 = 5e10;
/// The most operations in a step of exact moments that is compiled.
pub const MAX_COMPILED_EXACT_STEP: f64 = 3e4;
/// An operation of a larger step counts this many times.
pub const UNCOMPILED_WEIGHT: f64 = 5.0;
/// The most unknown moments for repeated squaring.
pub const MAX_SQUARED_UNKNOWNS: usize = 300;
/// The most unknown moments in the exact steady state.
pub const MAX_STATIONARY_UNKNOWNS: usize = 600;
/// The points of a study's sweeps share this many operations for their exact steady states, each the cube of its unknowns.
pub const MAX_SWEPT_STATIONARY_OPERATIONS: f64 = 1e10;
/// The most unknown moments for which the spectral radius is given.
pub const MAX_RADIUS_UNKNOWNS: usize = 100;
/// The most unknown moments for which a sample size is given.
pub const MAX_SAMPLE_SIZE_UNKNOWNS: usize = 120;
/// The largest sample size, which is the longest run.
pub const MAX_SAMPLE_SIZE: f64 = 1e12;
/// The error must stay down until this many times the step at which it got there, and at which its leading term does.
pub const SAMPLE_SIZE_CONFIRMATION: f64 = 4.0;
/// The first-order prediction is checked against the linearised model's exact steady state up to so many unknown moments.
pub const MAX_CHECKED_UNKNOWNS: usize = 120;
/// It is withheld where a check puts a mean squared error off by more than this share.
pub const MAX_PREDICTION_ERROR: f64 = 1.0 / 3.0;
/// In a larger model the noise that multiplies the error is measured at a sample of so many outcomes.
pub const MULTIPLIER_SAMPLES: usize = 128;
/// With fewer outcomes, or with continuous draws, it is measured at every outcome, in at most so many directions.
pub const MAX_MULTIPLIER_DIRECTIONS: usize = 8;
/// The prediction is also withheld with a kink or a wall within this many predicted standard deviations.
pub const CLEAR_DEVIATIONS: f64 = 3.0;
/// Stability in mean square is checked unasked only for so many second moments, which takes no time.
pub const MAX_UNASKED_SECOND_MOMENTS: f64 = 64.0;

/// The Newton iterations that the search for equilibria may take, given the operations in one Jacobian.
pub fn search_iterations(size: usize, jacobian_operations: usize) -> usize {
    400_000_000 / (jacobian_operations + 4 * size * size * size).max(1)
}

/// The operations that the drift and its covariance count for at so many `samples` of the noise.
pub fn covariance_operations(model: Dimensions, samples: usize) -> f64 {
    samples as f64 * (2 * model.terms + model.size() * model.size()) as f64
}

/// The most numbers in the iterates of update lines for which theory is worked out. f and g can have as many.
pub const MAX_THEORY_NUMBERS: usize = 256;
/// The most entries of a state variable that may count as finite. A larger one is a table of counts.
pub const MAX_FINITE_ENTRIES: usize = 8;
