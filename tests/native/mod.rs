//! The native tests. They are a module of the crate, so they reach what is private, and they link once.

mod compiler;
mod constant;
mod continuous;
mod decaying;
mod explain;
mod figure;
mod forecast;
mod formula;
mod interval;
mod linalg;
mod model;
mod notation;
mod scenario;
mod simulate;
mod sorting;
mod study;
