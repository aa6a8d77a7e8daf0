//! The exact mean and covariance of a linear model at every step, without sampling.
//!
//! When the drift is affine in z and the kernel is constant, one step multiplies e = (z − z*, 1) by a
//! matrix H that depends only on the noise's outcome. The model is then a Markov jump linear system, and
//! Q(s) = E[e eᵀ | noise state s] obeys a closed linear recursion. Working about z* keeps a small error
//! accurate beside a large equilibrium.
//!
//! `system` holds that recursion, `build` reads it off a model, `job` and `run` step through it, and
//! `stationary` finds its fixed point under constant steps.

mod build;
mod job;
mod polynomial;
mod run;
mod sample_size;
mod stationary;
mod system;

pub(super) use build::first_law;
pub use job::{ExactOutcome, ExactTask};
pub use run::ExactRun;
pub(super) use sample_size::sample_size;
pub use stationary::ExactStationary;
pub(super) use system::System;
