//! Formulas as people write them: text → syntax tree with spans → MathML or LaTeX.
//!
//! Reading has four stages. `glyphs` reduces Unicode and LaTeX to a small alphabet, `tokens` finds
//! the numbers and names in it, `parser` builds the tree, and `resolve` settles what depends on
//! which names exist (is `Ax` a name or a product?). Each stage keeps its place in the original
//! text, and refuses what has two readings.

mod comments;
mod error;
mod fill;
mod function;
mod glyphs;
mod lines;
mod marks;
mod matrix;
mod names;
mod notation;
mod numbers;
mod parser;
mod rename;
mod resolve;
mod suggest;
mod syntax;
mod tokens;
mod typeset;
pub(crate) mod unicode;

pub(crate) use error::excerpt;
pub use error::{FormulaError, Span};
pub use function::Function;
pub use lines::{Law, Line, MAX_LINES, Sign, Statement, Surroundings, parse_lines};
pub use matrix::{GYMNASIUM, looks_like_matrix, matrix_formula, parse_matrix, parse_matrix_among};
pub use names::{Ornament, Time, canonical_name, check_name, nearest, ornamented, timed};
pub use numbers::number_field;
#[cfg(test)]
pub use parser::MAX_DEPTH;
pub use parser::{parse, parse_among, parse_calling};
pub use rename::{Name, Origin, Syntax, names_in, renamed, substituted};
pub use resolve::{Vocabulary, resolve};
pub use syntax::{Brackets, Expr, GRAD, Kind, Operator};
pub use typeset::{latex, line_mathml, mathml, name_mathml};
