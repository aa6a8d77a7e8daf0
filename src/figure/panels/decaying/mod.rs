//! Panels for the theory of decaying steps.
