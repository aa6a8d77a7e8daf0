//! Bindings for `crate::figure`.
