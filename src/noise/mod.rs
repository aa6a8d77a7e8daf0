//! The laws of the noise. Each type owns both its sampling and its averaging, as nodes of a graph.
//!
//! A [`Source`] has finitely many outcomes, and may be a Markov chain. A [`Distribution`] is continuous, and is drawn
//! afresh at each step. Both sample from a path's [`Stream`], and both give an [`Averager`] weighted values that
//! stand for them.

mod average;
mod distribution;
mod products;
mod quadrature;
mod source;
mod stream;

pub use average::{Averager, Law};
pub use distribution::{Distribution, Draw};
pub use quadrature::{Averaged, refine, terms};
pub use source::{Chain, Source, Transition};
pub use stream::{Stream, Uniform, first_state};
