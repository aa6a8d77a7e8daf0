//! The JavaScript bindings: the only module that knows wasm-bindgen, web-sys and js-sys.

mod backend;
mod explain;
mod figure;
mod formula;
mod scenario;
mod study;
