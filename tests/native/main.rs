//! The native tests, as one program so that they link once.

mod constant;
mod decaying;
mod explain;
mod figure;
mod formula;
mod kernel;
mod linalg;
mod model;
mod scenario;
mod simulate;
mod study;
