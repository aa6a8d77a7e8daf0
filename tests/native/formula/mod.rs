//! Tests of reading, typesetting and elaborating formulas and matrices.

mod indices;
mod limits;
mod matrices;
mod properties;
mod refusals;
mod spellings;
mod typesetting;

use crate::formula::{FormulaError, parse};
use crate::graph::{Graph, Scope, Tensor, elaborate};

const X: f64 = 0.7;
const Y: f64 = -1.3;
const ALPHA: f64 = 0.04;

/// The entries of a formula over the numbers `x`, `y`, `alpha` and `flip`, the vectors `u` = (1, 2) and
/// `v` = (3, −4), and the matrices `A` = [1 2; 3 4] and `B12` = [1 0 2; 0 1 0].
fn entries(text: &str) -> Result<Vec<f64>, FormulaError> {
    let (mut graph, mut scope) = (Graph::new(), Scope::default());
    let definitions: [(&str, usize, &[f64]); 8] = [
        ("x", 1, &[X]),
        ("y", 1, &[Y]),
        ("α", 1, &[ALPHA]),
        ("flip", 1, &[0.25]),
        ("u", 2, &[1.0, 2.0]),
        ("v", 2, &[3.0, -4.0]),
        ("A", 2, &[1.0, 2.0, 3.0, 4.0]),
        ("B_12", 2, &[1.0, 0.0, 2.0, 0.0, 1.0, 0.0]),
    ];
    for (name, rows, values) in definitions {
        let tensor = Tensor::matrix(rows, values.len() / rows, graph.parameters(values));
        if ["x", "y"].contains(&name) {
            scope.insert_variable(name, tensor)
        } else {
            scope.insert(name, tensor)
        }
    }
    let tensor = elaborate(&mut graph, &parse(text)?, &scope)?;
    Ok(tensor.entries.iter().map(|&node| graph.value(node).unwrap()).collect())
}

/// Asserts that each of the formulas, with `¦` between them, has these entries.
#[track_caller]
fn all_give(formulas: &str, expected: &[f64]) {
    for text in formulas.split('¦') {
        let found = entries(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        let close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-14 * b.abs().max(1.0);
        assert!(found.len() == expected.len() && found.iter().zip(expected).all(close), "{text}: {found:?}");
    }
}
