//! Matrices as they are pasted. A grid amid labels, comments, rules and wrappers is that grid, with any common factor.

mod labels;
mod layout;
mod prose;
mod scan;
mod wrappers;

use labels::{Clues, INDEX_OR_DATA, drop_labels};
use layout::cells;
pub use prose::GYMNASIUM;
use scan::{Glyphs, inside, is_numeric, span_of, spelt};
pub(super) use wrappers::is_container;
use wrappers::{Fold, unwrapped};

use super::comments::{Holds, uncommented};
use super::error::ragged;
use super::glyphs::{among, glyphs};
use super::numbers::plain_number;
use super::{Expr, FormulaError, Function, Kind, Span, number_field, parse, parse_among};

type Rows = Vec<Vec<String>>;

/// Splits a pasted matrix into rows of equal length. Each cell is the text of a formula, with a
/// decimal point whatever it had. A flat list gives one row.
///
/// A first row or column of labels is dropped, if all the other cells are numbers and it cannot be
/// meant as formulas: in brackets, or in one row, every cell counts.
pub fn parse_matrix(text: &str) -> Result<Rows, FormulaError> {
    parse_matrix_among(text, &|_| true)
}

/// As [`parse_matrix`], where the defined names are known. Words that are not defined may then label the rows.
pub fn parse_matrix_among(text: &str, is_defined: &dyn Fn(&str) -> bool) -> Result<Rows, FormulaError> {
    let text = prose::joined(uncommented(text, Holds::Matrix));
    prose::refuse_other_kinds(&text)?;
    let has_index = text.trim_end().lines().next_back().is_some_and(prose::is_series_footer);
    let mut read = grid(&text, has_index, is_defined);
    for shorter in prose::without_prose(&text) {
        // Dropping a header as prose must not settle the doubt that it raised.
        if !read.as_ref().is_err_and(|error| error.message != INDEX_OR_DATA) {
            break;
        }
        read = grid(&shorter, has_index, is_defined);
    }
    read
}

fn grid(text: &str, has_index: bool, is_defined: &dyn Fn(&str) -> bool) -> Result<Rows, FormulaError> {
    let glyphs = glyphs(text)?;
    let found = unwrapped(text, &glyphs)?;
    let mut rows = cells(found.body, found.bracketed)?;
    if found.fold.is_some() {
        rows = vec![rows.concat()];
    }
    drop_labels(&mut rows, &Clues { text, bracketed: found.bracketed, has_index, is_defined })?;
    let Some(width) = rows.first().map(Vec::len).filter(|&width| width > 0) else {
        return Err(FormulaError::new(&(0..text.len()), "The matrix is empty."));
    };
    let decimal_comma = decimal_comma(&rows);
    let mut matrix: Rows = Vec::with_capacity(rows.len());
    for (row, cells) in rows.iter().enumerate() {
        let filled = || cells.iter().filter(|cell| !cell.is_empty()).map(|cell| span_of(cell));
        let whole =
            filled().next().zip(filled().next_back()).map_or(0..0, |(first, last)| first.start..last.end);
        if cells.len() != width {
            return Err(ragged(&whole, row, cells.len(), width));
        }
        let formulas = cells.iter().enumerate().map(|(column, cell)| {
            formula(text, cell, &whole, decimal_comma).map_err(|mut error| {
                error.message = format!(
                    "The matrix cannot be read. Row {}, column {}: {}",
                    row + 1,
                    column + 1,
                    error.message
                );
                error
            })
        });
        matrix.push(formulas.collect::<Result<_, _>>()?);
    }
    if let Some([front, back]) = &found.factor {
        if front.len() + back.len() > LONGEST_FACTOR {
            let message =
                format!("A matrix's common factor may have {LONGEST_FACTOR} characters. Make it a param.");
            return Err(FormulaError::new(&(0..text.len()), message));
        }
        for cell in matrix.iter_mut().flatten() {
            *cell = format!("{front}({cell}){back}");
            parse(cell).map_err(|error| FormulaError::new(&(0..text.len()), &error.message))?;
        }
    }
    if let Some(fold) = &found.fold {
        matrix = folded(&matrix[0], fold).ok_or_else(|| {
            FormulaError::new(
                &span_of(found.body),
                format!("These {width} entries do not fill a matrix of this nrow and ncol."),
            )
        })?;
    }
    Ok(if found.transposed { transposed(&matrix) } else { matrix })
}

/// The longest common factor, since each entry gets a copy.
const LONGEST_FACTOR: usize = 100;

fn transposed(rows: &[Vec<String>]) -> Rows {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].clone()).collect()).collect()
}

fn folded(entries: &[String], fold: &Fold) -> Option<Rows> {
    let rows = fold.rows.unwrap_or(entries.len() / fold.columns.unwrap_or(1));
    let columns = fold.columns.or(entries.len().checked_div(rows))?;
    let chunks = |length| entries.chunks(length).map(<[String]>::to_vec).collect::<Rows>();
    (rows.checked_mul(columns) == Some(entries.len()))
        .then(|| if fold.by_row { chunks(columns) } else { transposed(&chunks(rows)) })
}

/// The formula, if the text builds a matrix by a function, as `np.eye(3)` and `ones(3, 3)/3` do.
pub fn matrix_formula(text: &str, is_defined: &dyn Fn(&str) -> bool) -> Option<Expr> {
    let builds = |part: &Expr| matches!(&part.kind, Kind::Call(Function::Eye | Function::Diag | Function::Ones | Function::Zeros, sizes) if !sizes.is_empty());
    let is_called = ["eye", "identity", "diag", "ones", "zeros"].iter().any(|name| text.contains(name));
    is_called.then(|| parse_among(text, is_defined).ok())?.filter(|expr| expr.any(&builds))
}

/// Whether text that stands where a number may is meant as several entries instead.
pub fn looks_like_matrix(text: &str) -> bool {
    let text = uncommented(text, Holds::Formula);
    let text = text.trim();
    let is_bracketed = text.starts_with('[') && text.ends_with(']');
    let is_called = ["rray(", "ensor(", "matrix(", "bind(", "\\begin"].iter().any(|call| text.contains(call));
    // `1 0.5 0.2`, `c(1, 2)` and `[1 2]/3` are no formulas for a number.
    let has_entries = || {
        text.contains([' ', ','])
            && (text.contains('[') || text.starts_with("c(") || number_field(text).is_err())
            && grid_of_numbers(text)
    };
    is_bracketed || is_called || text.contains(['\t', '\n', ';']) || has_entries()
}

/// Whether the text has several cells, and only numbers in them.
fn grid_of_numbers(text: &str) -> bool {
    let Ok(glyphs) = glyphs(text) else { return false };
    let rows = unwrapped(text, &glyphs).and_then(|found| cells(found.body, found.bracketed));
    let is_number = |cell: &Glyphs| is_numeric(cell) && !spelt(cell).contains(',');
    rows.is_ok_and(|rows| rows.concat().len() > 1 && rows.iter().flatten().all(is_number))
}

/// Whether the numbers that can be read in one way only have decimal commas or decimal points.
fn decimal_comma(rows: &[Vec<Glyphs>]) -> Option<bool> {
    rows.iter().flatten().filter(|cell| is_numeric(cell)).find_map(|cell| {
        let text = spelt(cell);
        let mark = text.rfind(['.', ','])?;
        let digits_after = text[mark + 1..].bytes().take_while(u8::is_ascii_digit).count();
        let whole = text[..mark].trim_start_matches(['+', '-']);
        (digits_after != 3 || whole.starts_with('0')).then(|| text[mark..].starts_with(','))
    })
}

fn formula(
    text: &str,
    cell: Glyphs,
    row: &Span,
    decimal_comma: Option<bool>,
) -> Result<String, FormulaError> {
    let span = span_of(cell);
    if cell.is_empty() {
        return Err(FormulaError::new(row, "the cell is empty. Write 0 if that is meant."));
    }
    if among(&spelt(cell), "NaN nan NA N/A n/a #N/A None null inf Inf -inf -Inf") {
        return Err(FormulaError::new(&span, format!("{} is no finite number.", spelt(cell))));
    }
    let number = plain_number(cell, &span, decimal_comma)?;
    let written = text.get(span.clone()).unwrap_or_default();
    let formula = number.unwrap_or_else(|| written.into());
    match parse(&formula).or_else(|error| parse_among(&formula, &|_| true).or(Err(error))) {
        // Callers read such a cell as a matrix in turn, which must then be smaller than the cell.
        Ok(_) if looks_like_matrix(&formula) && inside(cell).is_none() => Err(FormulaError::new(
            &span,
            "an entry cannot calculate with a whole matrix. Write the calculation in each entry, or in f or g.",
        )),
        Ok(_) => Ok(formula),
        Err(error) if formula == written => {
            let within = span.start + error.span.start..span.start + error.span.end;
            Err(error.moved_to(within))
        }
        Err(error) => Err(error.moved_to(span)),
    }
}
