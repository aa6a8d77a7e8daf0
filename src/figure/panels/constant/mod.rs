//! Panels for the theory of constant steps.
