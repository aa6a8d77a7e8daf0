//! Tests of formula.
