//! Vectors and matrices, written as nested lists or as text in MATLAB, NumPy or LaTeX spelling.

use super::field::{Field, Read, value_of};
use crate::formula::{looks_like_matrix, matrix_formula, parse_matrix_among};
use crate::graph::evaluate_rows;
use crate::scenario::{Array, Cell, Problem, Value, limits};

/// An array whose formulas are not yet evaluated.
pub struct Cells {
    pub shape: Vec<usize>,
    pub cells: Vec<Cell>,
}

impl Cells {
    pub fn evaluate(&self, numbers: &[(&str, f64)]) -> Read<Array> {
        let mut values = Vec::with_capacity(self.cells.len());
        for cell in &self.cells {
            values.push(match cell {
                Cell::Number(number) => *number,
                Cell::Formula(formula) => value_of(formula, numbers)?,
            });
        }
        Ok(Array { shape: self.shape.clone(), numbers: values })
    }
}

/// A shape in words: `a number`, `a list of 3`, `2 × 3`.
pub fn describe(shape: &[usize]) -> String {
    let sizes: Vec<String> = shape.iter().map(usize::to_string).collect();
    match shape {
        [] => "a number".into(),
        [length] => format!("a list of {length}"),
        _ => sizes.join(" × "),
    }
}

/// Whether a value is a vector or a matrix, as opposed to a number or a formula for one.
pub fn is_array(field: &Field) -> bool {
    match field.value {
        Value::Text(text) => {
            looks_like_matrix(text) || matrix_formula(text, &|name| field.defines(name)).is_some()
        }
        other => matches!(other, Value::List(_)),
    }
}

fn listed<T>(rows: Vec<Vec<T>>, value: fn(T) -> Value) -> Vec<Value> {
    rows.into_iter().map(|row| Value::List(row.into_iter().map(value).collect())).collect()
}

impl Field<'_> {
    /// An array of any rank. Text is a matrix if it looks like one, or if at least `rank` indices are due.
    pub fn cells(&self, rank: usize) -> Read<Cells> {
        let mut cells = Vec::new();
        let shape = self.gather(rank, &mut cells)?;
        Ok(Cells { shape, cells })
    }

    fn gather(&self, rank: usize, cells: &mut Vec<Cell>) -> Read<Vec<usize>> {
        match self.value {
            Value::List(items) => self.gather_items(items, rank.saturating_sub(1), cells),
            Value::Text(text) if rank > 0 || is_array(self) => self.gather_text(text, rank, cells),
            _ => {
                cells.push(self.cell()?);
                Ok(Vec::new())
            }
        }
    }

    fn cell(&self) -> Read<Cell> {
        let literal = match self.value {
            Value::Number(number) => Some(*number),
            Value::Text(text) => text.parse().ok(),
            _ => None,
        };
        match literal.filter(|number: &f64| number.is_finite()) {
            Some(number) => Ok(Cell::Number(number)),
            None => Ok(Cell::Formula(Box::new(self.formula()?))),
        }
    }

    fn gather_items(&self, items: &[Value], rank: usize, cells: &mut Vec<Cell>) -> Read<Vec<usize>> {
        let mut first: Option<Vec<usize>> = None;
        for (at, item) in items.iter().enumerate() {
            let shape = match item {
                Value::Number(number) if number.is_finite() => {
                    cells.push(Cell::Number(*number));
                    Vec::new()
                }
                _ => self.within(&(at + 1).to_string(), item).gather(rank, cells)?,
            };
            let first = first.get_or_insert_with(|| shape.clone());
            if *first != shape {
                let (found, wanted) = (describe(&shape), describe(first));
                return self.refuse(format!(
                    "Entry {} is {found}, but entry 1 is {wanted}. All must have the same size.",
                    at + 1
                ));
            }
        }
        let Some(mut shape) = first else { return self.refuse("This list is empty. Give it an entry.") };
        shape.insert(0, items.len());
        Ok(shape)
    }

    fn gather_text(&self, text: &str, rank: usize, cells: &mut Vec<Cell>) -> Read<Vec<usize>> {
        let is_defined = |name: &str| self.defines(name);
        let rows = match matrix_formula(text, &is_defined) {
            Some(expr) => evaluate_rows(&expr, self.numbers).map(|rows| listed(rows, Value::Number)),
            None => parse_matrix_among(text, &is_defined).map(|rows| listed(rows, Value::Text)),
        };
        let rows = rows.map_err(|error| Problem::in_text(&self.path, text, error))?;
        let first_new = cells.len();
        // A few letters can ask for more entries than a whole scenario could spell out.
        let width = if let Value::List(row) = &rows[0] { row.len() } else { 1 };
        self.at_most(first_new + rows.len() * width, limits::TEXT_BYTES / 2, "entries")?;
        let shape = self.gather_items(&rows, 0, cells)?;
        // MATLAB has no way to tell a vector from a matrix with one row or column. NumPy does: [[1, 2]].
        let is_vector = rank < 2 && shape.contains(&1) && !text.contains("[[");
        Ok(if is_vector { vec![cells.len() - first_new] } else { shape })
    }

    /// An array of any rank, evaluated.
    pub fn array(&self) -> Read<Array> {
        self.cells(0)?.evaluate(self.numbers)
    }

    /// A list of numbers, or a single one. A matrix with one row or one column will do.
    pub fn vector(&self) -> Read<Vec<f64>> {
        let array = self.array()?;
        if array.shape.iter().filter(|&&size| size > 1).count() > 1 {
            return self
                .refuse(format!("This should be a number or a list, not {}.", describe(&array.shape)));
        }
        Ok(array.numbers)
    }

    /// The start of x or y, whose length sets the dimension.
    pub fn point(&self) -> Read<Vec<f64>> {
        let point = self.vector()?;
        self.at_most(point.len(), limits::DIMENSION, "variables")?;
        Ok(point)
    }

    /// `length` numbers, or one that stands for them all.
    pub fn vector_of(&self, length: usize) -> Read<Vec<f64>> {
        match self.vector()? {
            numbers if numbers.len() == length => Ok(numbers),
            numbers if numbers.len() == 1 => Ok(vec![numbers[0]; length]),
            numbers => self.refuse(format!("This has {} entries, and needs 1 or {length}.", numbers.len())),
        }
    }

    /// `[min, max]` for each of `length` coordinates, or one pair that stands for them all.
    pub fn ranges(&self, length: usize) -> Read<Vec<[f64; 2]>> {
        let Array { shape, numbers } = self.array()?;
        if shape != [2] && shape != [length, 2] {
            return self.refuse(format!("This should be [min, max], not {}.", describe(&shape)));
        }
        if numbers.chunks(2).any(|pair| pair[0] >= pair[1]) {
            return self.refuse("The first end of a range must be below the second.");
        }
        Ok(numbers.chunks(2).cycle().take(length).map(|pair| [pair[0], pair[1]]).collect())
    }
}
