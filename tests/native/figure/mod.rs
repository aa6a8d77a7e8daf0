//! Axes, drawing and exports.

mod axes;
mod drawing;
mod exports;
mod panels;
mod specimens;
