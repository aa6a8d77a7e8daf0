//! Panels for the theory of constant steps.

pub(super) mod bounds;
pub(super) mod decoupled;
pub(super) mod extrapolation;
