//! Constant steps.
