//! The check that rows of probabilities add up to 1, with the offers to normalise and to transpose.

use super::{Cell, Problem, Value};
use crate::report::{number, rounded};

/// How far a row's sum may be from 1. NumPy prints eight digits, and such rows should pass.
const TOLERANCE: f64 = 1e-6;

/// Why some numbers are no probability law.
pub(crate) enum LawFault {
    /// The entry at this index is negative beyond rounding, or is not a number.
    Entry(usize),
    /// The entries have this sum.
    Sum(f64),
}

impl LawFault {
    /// What is wrong with `probabilities`, if anything is.
    pub fn of(probabilities: &[f64]) -> Option<Self> {
        let sum = probabilities.iter().sum();
        let stray =
            probabilities.iter().position(|&probability| probability.is_nan() || probability < -1e-12);
        stray.map(Self::Entry).or((!is_one(sum)).then_some(Self::Sum(sum)))
    }
}

/// A matrix whose rows are laws, or a single law.
pub(crate) struct ProbabilityRows<'a> {
    /// Where it stands in the document.
    pub path: &'a str,
    /// The entries as written, row after row.
    pub cells: &'a [Cell],
    /// The length of a row.
    pub columns: usize,
    /// Whether it is written as a plain list, not as a matrix.
    pub is_list: bool,
    /// A sentence on what a row means.
    pub meaning: &'a str,
}

impl ProbabilityRows<'_> {
    /// Checks the entries' `values` in each row that `is_used`, and takes the rounding out of its sum.
    pub fn settle(&self, values: &mut [f64], is_used: &dyn Fn(usize) -> bool) -> Result<(), Problem> {
        for (row, probabilities) in values.chunks(self.columns).enumerate().filter(|(row, _)| is_used(*row)) {
            let name = if self.is_list { "The list".into() } else { format!("Row {}", row + 1) };
            match LawFault::of(probabilities) {
                Some(LawFault::Entry(at)) => {
                    let (entry, probability) = (at + 1, number(probabilities[at]));
                    let message = format!(
                        "{name} has {probability} as entry {entry}. A probability lies between 0 and 1."
                    );
                    return Err(Problem::at(self.path, message));
                }
                Some(LawFault::Sum(sum)) => {
                    return Err(
                        self.wrong_sum(&format!("{name} adds up to {}, not 1.", rounded(sum, 7)), values)
                    );
                }
                None => {}
            }
        }
        for (_, probabilities) in values.chunks_mut(self.columns).enumerate().filter(|(row, _)| is_used(*row))
        {
            let sum: f64 = probabilities.iter().sum();
            let scale = if (sum - 1.0).abs() < 1e-15 { 1.0 } else { sum };
            probabilities.iter_mut().for_each(|probability| *probability = probability.max(0.0) / scale);
        }
        Ok(())
    }

    fn wrong_sum(&self, fault: &str, values: &[f64]) -> Problem {
        let size = self.columns;
        let column_sum = |column: usize| values.iter().skip(column).step_by(size).sum();
        if !self.is_list && values.len() == size * size && (0..size).all(|at| is_one(column_sum(at))) {
            let message = format!("{fault} The columns do, so it may need transposing. {}", self.meaning);
            let transposed = self.rewritten(&|row, column| self.written(column * size + row));
            return Problem::at(self.path, message).with_fix("Transpose", self.path.into(), transposed);
        }
        let problem = Problem::at(self.path, format!("{fault} {}", self.meaning));
        let sums: Vec<f64> = values.chunks(size).map(|row| row.iter().sum()).collect();
        // Dividing would replace a formula by its value now, and so cut it off from its slider.
        let can_divide = self.cells.chunks(size).zip(&sums).all(|(row, &sum)| {
            let is_named = |cell: &Cell| matches!(cell, Cell::Formula(cell) if cell.has_names());
            is_one(sum) || (sum > 0.0 && sum.is_finite() && !row.iter().any(is_named))
        });
        if !can_divide {
            return problem;
        }
        let normalised = self.rewritten(&|row, column| match row * size + column {
            at if is_one(sums[row]) => self.written(at),
            at => Value::Number(values[at] / sums[row]),
        });
        let message = format!("{} Correct it, or normalise it by dividing by the sum.", problem.message);
        problem.reworded(|_| message).with_fix("Normalise", self.path.into(), normalised)
    }

    fn written(&self, at: usize) -> Value {
        match &self.cells[at] {
            Cell::Number(number) => Value::Number(*number),
            Cell::Formula(formula) => Value::Text(formula.text.clone()),
        }
    }

    fn rewritten(&self, entry: &dyn Fn(usize, usize) -> Value) -> Value {
        let row = |row: usize| Value::List((0..self.columns).map(|column| entry(row, column)).collect());
        if self.is_list {
            row(0)
        } else {
            Value::List((0..self.cells.len() / self.columns).map(row).collect())
        }
    }
}

fn is_one(sum: f64) -> bool {
    (sum - 1.0).abs() <= TOLERANCE
}
