//! The theory layer.

pub mod constant;
