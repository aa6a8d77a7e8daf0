//! Bindings for `crate::scenario`.
