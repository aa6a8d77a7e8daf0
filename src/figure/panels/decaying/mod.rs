//! Panels for the theory of decaying steps.

pub(super) mod beta_constant;
pub(super) mod distribution;
pub(super) mod eigenvalues;
pub(super) mod remainder;
pub(super) mod scaled;
