//! The native tests, as one program so that they link once.

mod compiler;
mod constant;
mod decaying;
mod explain;
mod figure;
mod formula;
mod linalg;
mod model;
mod notation;
mod scenario;
mod simulate;
mod study;
