//! Bindings for `crate::formula`: what the editor's fields need as they are typed into.

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::data::plain;
use crate::formula::{self, FormulaError};

/// Why text was refused. `start` and `end` index the text, and each rewrite may replace that part.
#[derive(Serialize, Tsify)]
pub struct Refusal {
    message: String,
    start: usize,
    end: usize,
    rewrites: Vec<String>,
}

/// What a text was read as, or why it was not.
#[derive(Serialize, Tsify)]
#[serde(untagged)]
pub enum Reading<T> {
    Read { value: T },
    Refused(Refusal),
}

fn reading<T: Serialize>(text: &str, result: Result<T, FormulaError>) -> JsValue {
    let in_utf16 = |byte: usize| text.get(..byte).unwrap_or(text).encode_utf16().count();
    plain(&match result {
        Ok(value) => Reading::Read { value },
        Err(error) => Reading::Refused(Refusal {
            message: error.message.clone(),
            start: in_utf16(error.span.start),
            end: in_utf16(error.span.end),
            rewrites: error.rewrites.clone(),
        }),
    })
}

/// A formula as MathML, without the `<math>` around it.
#[wasm_bindgen(js_name = typesetFormula, unchecked_return_type = "Reading<string>")]
pub fn typeset_formula(text: &str) -> JsValue {
    reading(text, formula::parse(text).map(|expr| formula::mathml(&expr)))
}

/// A typed number in plain spelling, or the formula that was typed in its place.
#[wasm_bindgen(js_name = readNumber, unchecked_return_type = "Reading<string>")]
pub fn read_number(text: &str) -> JsValue {
    reading(text, formula::number_field(text))
}

/// The value of a typed number such as `0,5` or `1/3`, or `undefined` if it has no finite one by itself.
#[wasm_bindgen(js_name = numberValue)]
pub fn number_value(text: &str) -> Option<f64> {
    let expr = formula::parse(&formula::number_field(text).ok()?).ok()?;
    crate::graph::evaluate(&expr, &[]).ok().filter(|value| value.is_finite())
}

/// The cells of a pasted matrix.
#[wasm_bindgen(js_name = readMatrix, unchecked_return_type = "Reading<string[][]>")]
pub fn read_matrix(text: &str) -> JsValue {
    let spelt = |row: Vec<f64>| row.into_iter().map(crate::scenario::spell).collect();
    reading(
        text,
        match formula::matrix_formula(text, &|_| false) {
            Some(expr) => {
                crate::graph::evaluate_rows(&expr, &[]).map(|rows| rows.into_iter().map(spelt).collect())
            }
            None => formula::parse_matrix(text),
        },
    )
}

/// Whether text is meant as several entries, as `[1 2; 3 4]` and the lines of a spreadsheet are.
#[wasm_bindgen(js_name = looksLikeMatrix)]
pub fn looks_like_matrix(text: &str) -> bool {
    formula::looks_like_matrix(text) || formula::matrix_formula(text, &|_| false).is_some()
}

/// The names in a formula, in their canonical spelling.
#[wasm_bindgen(js_name = namesIn)]
pub fn names_in(text: &str) -> Vec<String> {
    formula::names_in(text, formula::Syntax::Formula).unwrap_or_default()
}
