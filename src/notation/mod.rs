//! Text with loose mathematical notation between dollar signs, as in labels, lessons and the theory sheet.
//!
//! Unlike a formula, notation is only shown, so it is never refused: `‖x − h(y)‖²`, `Σ^{xy}`,
//! `O(alpha + beta^2/alpha^2)`. [`parts`] finds it in a text, one reader makes a tree of it, and three
//! writers set that tree: as [`mathml`], as [`latex`], and as the [`runs`] of a figure's label.
//! Whatever a user types stays text in each.

mod latex;
mod mathml;
mod name;
mod read;
mod runs;
mod tex;
mod text;

pub use latex::{latex, prose_latex};
pub use mathml::mathml;
pub(crate) use mathml::text_mathml;
pub(crate) use name::of_name;
pub(crate) use read::is_accent;
pub(crate) use runs::append;
pub use runs::{Level, Run, runs};
pub use tex::tex_label;
pub(crate) use text::printable;
pub use text::{parts, plain};
