//! Simulation and theory for two-time-scale stochastic approximation:
//!
//! ```text
//! x ← x − αₖ f(x, y, o)        fast
//! y ← y − βₖ g(x, y, o)        slow
//! ```
//!
//! Data flows one way. Each module below imports only from those before it.

pub mod report;

pub mod policy;

pub mod formula;

pub mod notation;

pub mod graph;

pub mod compiler;

pub mod linalg;

pub mod noise;

pub mod scenario;

pub mod model;

pub mod theory;

pub mod simulate;

pub mod study;

pub mod figure;

pub mod explain;

#[cfg(target_arch = "wasm32")]
mod wasm;
