//! Update lines as a paper's algorithm box would print them, with the variables' starts.

use serde::Serialize;

use super::layout::listed;
use super::prose::{MAX_SHOWN, Prose, Run};
use super::textbook::{printed_lines, printed_name};
use crate::formula::{Line, line_mathml, name_mathml, timed};
use crate::model::Recursion;
use crate::scenario::{Lines, Part, Scenario, Variable};

/// The most starts that are shown.
const MAX_STARTS: usize = 12;

/// Update lines, typeset.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AlgorithmBox {
    /// Whether the lines are the author's own, and so can be edited.
    pub is_own: bool,
    /// The statements.
    pub lines: Vec<TypesetLine>,
    /// Where the variables start.
    pub starts: Prose,
    /// The names of the iterates that make up x, and those of y.
    pub parts: Vec<Vec<String>>,
}

/// One statement, as MathML.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TypesetLine {
    /// The line of the text on which it starts, from 1.
    pub number: usize,
    /// The left side.
    pub left: String,
    /// The sign and the right side, as pieces between which the line may break.
    pub right: Vec<String>,
    /// `fast`, `middle` or `slow` if it moves an iterate, and else empty. With one time scale, all iterates are fast.
    pub speed: &'static str,
}

pub(super) fn algorithm_box(scenario: &Scenario, lines: &Lines, model: &Recursion) -> AlgorithmBox {
    let fastest = model.layout.variables().map(|(variable, _)| variable.step).min();
    let typeset = |line: &Line| {
        let (left, mut right) = line_mathml(line);
        if line.span.len() > MAX_SHOWN {
            right = vec!["<mrow><mo form=\"infix\">←</mo><mi>…</mi></mrow>".into()];
        }
        let speed = moved_by(line, scenario, model).map_or("", |iterate| {
            iterate.part.pick(if Some(iterate.step) == fastest { "fast" } else { "middle" }, "slow")
        });
        TypesetLine { number: line.number, left, right, speed }
    };
    let starts = scenario.layout.variables().take(MAX_STARTS).enumerate().flat_map(|(at, (variable, _))| {
        [Run::Text(if at == 0 { "From " } else { ",\u{2002}" }.into()), Run::Math(start(scenario, variable))]
    });
    let names_in = |part: Part| {
        let own = model.layout.variables().filter(|(variable, _)| variable.part == part);
        own.map(|(variable, _)| variable.name.clone()).collect()
    };
    AlgorithmBox {
        is_own: lines.path == "model.update",
        lines: printed_lines(scenario, lines).lines.iter().map(typeset).collect(),
        starts: starts.collect(),
        parts: Part::ALL.map(names_in).into(),
    }
}

/// The iterate that a printed line moves, if it moves one.
pub(super) fn moved_by<'a>(line: &Line, scenario: &Scenario, model: &'a Recursion) -> Option<&'a Variable> {
    let mut iterates = model.layout.variables().map(|(variable, _)| variable);
    iterates.find(|variable| printed_name(scenario, &variable.name) == timed(&line.name).0)
}

/// `x = 1`, `w = (1, 2)`, or `Q = 0 ∈ ℝ³ˣ²` for an array of zeros.
fn start(scenario: &Scenario, variable: &Variable) -> String {
    let name = name_mathml(printed_name(scenario, &variable.name));
    if variable.start.len() == 1 || variable.start.iter().any(|&entry| entry != 0.0) {
        let columns = variable.shape.get(1).copied().unwrap_or(1);
        let value = listed(&variable.start, variable.start.len(), columns, 4);
        return format!("<mrow>{name}<mo>=</mo>{value}</mrow>");
    }
    let sizes: Vec<String> = variable.shape.iter().map(|size| format!("<mn>{size}</mn>")).collect();
    format!(
        "<mrow>{name}<mo>=</mo><mn>0</mn><mo>∈</mo><msup><mi mathvariant=\"normal\">ℝ</mi><mrow>{}</mrow></msup></mrow>",
        sizes.join("<mo lspace=\"0\" rspace=\"0\">×</mo>")
    )
}
