//! The figure layer.
