//! Tests of constant.
