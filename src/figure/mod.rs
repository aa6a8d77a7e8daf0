//! From results to pictures.
//!
//! [`panels`] turns a study into a [`Figure`]: plain data, with no pixels and no colours, that can
//! be sent from a worker to the page.

mod data;
pub mod panels;
mod series;

pub use data::{Axis, Coordinate, Figure, Scale};
pub use series::{FAST_HUE, Heat, Point, Reading, Role, SLOW_HUE, Series, Shape};
