//! Recursions on a graph, run many times over on many lanes.
//!
//! A [`Program`] says how one step updates some *slots*. Building it tabulates what depends on a
//! finite choice alone, expands `exp`, `log` and the other functions into primitive operations
//! ([`elementary`]), finds the matrix products, and orders the operations. Two back ends know only the
//! primitives, and so agree bit for bit: the [`Interpreter`], which is the reference and the native
//! path, and the WebAssembly SIMD module that [`emit`] writes, which the page and the command run.
//!
//! ```
//! use twoscale::graph::Graph;
//! use twoscale::compiler::{Backend, Interpreter, Lanes, Program};
//!
//! let mut graph = Graph::new();
//! let (total, k) = (graph.input(), graph.input());
//! let next = graph.add(total, k);
//! let program = Program::new(&mut graph, &[total], Some(k), &[(total, next)])?;
//! let mut lanes = Lanes::new(1, 1);
//! Interpreter.load(&program).run(&mut lanes, 0, 101);
//! assert_eq!(lanes.get(0, 0), 5050.0);
//! # Ok::<(), twoscale::report::Withheld>(())
//! ```

mod cuts;
mod dense;
pub mod elementary;
mod emit;
mod frame;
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

pub use emit::{emit, libm_fallback};
pub use interpret::Interpreter;
pub use lanes::{Lanes, Pair};
pub use program::{Backend, Executable, Program, Shape};
