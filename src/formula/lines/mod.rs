//! Update lines as pseudocode, Python or LaTeX prints them: text → statements whose parts are formulas.
//!
//! `split` cuts the text into statements, `spelling` rewrites the tokens that only lines have, and `laws` reads a draw.

mod advice;
mod laws;
mod spelling;
mod split;
mod statement;

pub use laws::Law;
pub use split::Sign;
pub(super) use statement::line_tokens;
pub use statement::{Line, MAX_LINES, Statement, Surroundings, parse_lines};
