//! Tests of decaying.
