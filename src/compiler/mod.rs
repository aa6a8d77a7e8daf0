//! Recursions on a graph, run many times over on many lanes.
//!
//! A [`Program`] says how one step updates some *slots*. Building it tabulates what depends on a
//! finite choice alone, expands `exp`, `log` and the other functions into primitive operations
//! (`elementary`), finds the matrix products and the tables of slots, and orders the operations. Two back ends know only the
//! primitives, and so agree bit for bit: the [`Interpreter`], which is the reference and the native
//! path, and the WebAssembly SIMD module that `emit` writes, which the page and the command run.
//!
//! A user of the crate needs only the [`Interpreter`], to pass to [`Task::run`](crate::study::Task::run).

mod cuts;
mod dense;
pub(crate) mod elementary;
mod emit;
mod frame;
mod indexed;
mod interpret;
mod lanes;
mod lower;
mod order;
mod power;
mod program;
mod serialise;
mod simd;
mod stages;
mod standard;
mod tabulate;
mod writer;

pub(crate) use emit::{emit, libm_fallback};
pub use interpret::Interpreter;
pub use lanes::Lanes;
pub(crate) use lanes::Pair;
pub(crate) use program::Shape;
pub use program::{Backend, Executable, Program};
pub(crate) use serialise::sharing_tables;
