//! Bindings for `crate::formula`.
