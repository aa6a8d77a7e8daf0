//! Bindings for `crate::explain`.
