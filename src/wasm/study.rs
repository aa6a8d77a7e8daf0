//! Bindings for `crate::study`.
