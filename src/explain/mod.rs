//! What stands beside a figure, as plain data: the typeset recursion, the sliders, the lesson with its
//! live numbers, the worked step, and the theory sheet.

mod sheet;

pub use sheet::{Item, Section, Verdict};
