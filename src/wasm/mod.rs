//! The JavaScript bindings: the only module that knows wasm-bindgen, web-sys and js-sys.

mod backend;
mod data;
mod explain;
mod failure;
mod figure;
mod formula;
mod scenario;
mod study;
