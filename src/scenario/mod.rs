//! The scenario layer.
