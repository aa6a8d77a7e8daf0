//! Recursions on a graph, run many times over on many lanes.
//!
//! A [`Program`] says how one step updates some *slots*. Building it tabulates what depends on a
//! finite choice alone, expands `exp`, `log` and the other functions into primitive operations
//! (`elementary`), finds the matrix products and the tables of slots, and orders the operations. Two back ends know only the
//! primitives, and so agree bit for bit: the [`Interpreter`], which is the reference, and the WebAssembly SIMD
//! module that `emit` writes. The page and the command run that module, and so does the back end `Wasmtime`, which
//! comes with the Cargo feature `wasmtime`.
//!
//! A user of the crate needs only a back end such as [`Fastest`], to pass to [`Task::run`](crate::study::Task::run).

mod cache;
mod cuts;
mod dense;
pub(crate) mod elementary;
mod emit;
mod frame;
mod indexed;
mod interpret;
mod lanes;
mod lower;
#[cfg(all(feature = "wasmtime", not(target_arch = "wasm32")))]
mod native;
mod order;
mod power;
mod program;
mod serialise;
mod simd;
mod softmax;
mod stages;
mod standard;
mod tabulate;
mod writer;

pub(crate) use cache::Cache;
pub(crate) use emit::{emit, libm_fallback};
pub use interpret::Interpreter;
pub use lanes::Lanes;
pub(crate) use lanes::Pair;
#[cfg(all(feature = "wasmtime", not(target_arch = "wasm32")))]
pub use native::Wasmtime;
pub use program::{Backend, Executable, Program};
pub(crate) use serialise::sharing_tables;

/// The back end that a study runs itself on: `Wasmtime` with that feature, and otherwise the [`Interpreter`].
#[cfg(not(all(feature = "wasmtime", not(target_arch = "wasm32"))))]
pub type Fastest = Interpreter;
/// The back end that a study runs itself on: [`Wasmtime`] with that feature, and otherwise the [`Interpreter`].
#[cfg(all(feature = "wasmtime", not(target_arch = "wasm32")))]
pub type Fastest = Wasmtime;
