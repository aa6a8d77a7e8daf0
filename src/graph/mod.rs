//! The scalar expression graph at the centre of the crate.
//!
//! A model is built once as a [`Graph`]. Equal subexpressions are shared and known values are folded
//! as it is built. Theory differentiates it ([`Graph::directional_derivatives`]) and evaluates it ([`Evaluator`]);
//! the simulator extends it to a whole step and compiles it.
//!
//! A known value is a *constant* or a *parameter*. A constant is a literal, and may simplify what is
//! around it, as in `0·x`. A parameter is a slider's value or a number derived from one. It never
//! changes the graph's shape, so the code compiled for one value serves for every other.

mod analyse;
mod arithmetic;
mod differentiate;
mod elaborate;
mod evaluate;
mod execute;
mod indexed;
pub mod interval;
mod op;
mod range;
mod simplify;
mod span;
mod store;
mod subgraph;
mod tape;
mod writes;

pub use analyse::Degree;
pub use elaborate::{
    Context, IndexUse, Possible, Scope, Selection, Tensor, count_terms, elaborate, elaborate_with, evaluate,
    evaluate_rows, select,
};
pub use evaluate::Evaluator;
pub use op::{Function, Op, Table};
pub use span::Span;
pub use store::{Definition, Graph, Node};
pub use subgraph::Subgraph;
pub use tape::{Instruction, Tape};
pub use writes::{Write, Writes};
