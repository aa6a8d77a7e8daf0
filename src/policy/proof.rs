//! How hard the assumptions under constant steps are tried. An *operation* here is one on intervals.

/// The most operations in the drift at all outcomes of the noise, times the number of variables.
pub const MAX_PROOF_SIZE: usize = 5_000_000;
/// The eigenvalues of a matrix of order n count as this many times n³ operations.
pub const SPECTRUM_OPERATIONS: usize = 10;
/// The most operations in one look at the steps out of a box, or at a Jacobian over it, for all outcomes.
pub const MAX_FIRST_LOOK_OPERATIONS: usize = 100_000_000;
/// The most operations in deciding one inequality over a box.
pub const MAX_DECIDING_OPERATIONS: usize = 4_000_000;
/// A constant is sharpened until it is within this share of a value that is attained,
pub const CONSTANT_TOLERANCE: f64 = 1e-6;
/// or its search has taken so many operations.
pub const MAX_SHARPENING_OPERATIONS: usize = 200_000;
/// A μ below this share of its Lipschitz constant counts as 0.
pub const LEAST_MONOTONICITY: f64 = 1e-12;
/// The computed equilibrium is taken to be right to this share of the box's coordinates.
pub const EQUILIBRIUM_SLACK: f64 = 1e-12;

/// The share of its width by which the side of a box moves out when a step passes it.
pub const BOX_GROWTH: f64 = 0.15;
/// The most times that a box is widened.
pub const MAX_WIDENINGS: usize = 100;

/// Where a slope has no bound, difference quotients are taken over these shares of the box's coordinates.
pub const STEEP_DISTANCES: [f64; 3] = [1e-5, 1e-9, 1e-13];
/// They refute a Lipschitz constant if each is over this many times the one before.
pub const STEEP_GROWTH: f64 = 10.0;
/// The most terms into which the sum of a kernel's row is multiplied out.
pub const MAX_IDENTITY_TERMS: usize = 1024;
