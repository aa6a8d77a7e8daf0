//! Matrices as they are pasted: from a spreadsheet, a CSV file, MATLAB, NumPy or LaTeX.

mod layout;
mod scan;

use layout::{cells, unwrapped};
use scan::{Glyphs, inside, span_of, spelt};

use super::error::ragged;
use super::glyphs::{Glyph, glyphs};
use super::numbers::plain_number;
use super::{FormulaError, Span, parse};

/// Splits a pasted matrix into rows of equal length. Each cell is the text of a formula, with a
/// decimal point whatever it had. A flat list gives one row.
///
/// A first row or column of labels is dropped, if all the other cells are numbers and it cannot be
/// meant as formulas: in brackets, or in one row, every cell counts.
pub fn parse_matrix(text: &str) -> Result<Vec<Vec<String>>, FormulaError> {
    let glyphs = glyphs(text)?;
    let (body, bracketed) = unwrapped(&glyphs);
    let mut rows = cells(body, bracketed)?;
    if !bracketed {
        drop_labels(&mut rows);
    }
    let Some(width) = rows.first().map(Vec::len).filter(|&width| width > 0) else {
        return Err(FormulaError::new(&(0..text.len()), "The matrix is empty."));
    };
    let decimal_comma = decimal_comma(&rows);
    let mut matrix = Vec::with_capacity(rows.len());
    for (row, cells) in rows.iter().enumerate() {
        let filled = || cells.iter().filter(|cell| !cell.is_empty()).map(|cell| span_of(cell));
        let whole =
            filled().next().zip(filled().next_back()).map_or(0..0, |(first, last)| first.start..last.end);
        if cells.len() != width {
            return Err(ragged(&whole, row, cells.len(), width));
        }
        let formulas = cells.iter().enumerate().map(|(column, cell)| {
            formula(text, cell, &whole, decimal_comma).map_err(|mut error| {
                error.message = format!("Row {}, column {}: {}", row + 1, column + 1, error.message);
                error
            })
        });
        matrix.push(formulas.collect::<Result<_, _>>()?);
    }
    Ok(matrix)
}

/// Whether text that stands where a number may is meant as several entries instead.
pub fn looks_like_matrix(text: &str) -> bool {
    let text = text.trim();
    let is_bracketed = text.starts_with('[') && text.ends_with(']');
    is_bracketed || text.contains(['\t', '\n', ';']) || text.contains("array(") || text.contains("\\begin")
}

/// Whether a cell has no letters but an exponent's.
fn is_numeric(cell: &Glyphs) -> bool {
    let allowed = |glyph: &Glyph| glyph.symbol.is_ascii_digit() || "+-.,/eE%() '".contains(glyph.symbol);
    cell.iter().all(allowed) && cell.iter().any(|glyph| glyph.symbol.is_ascii_digit())
}

/// Drops a header row, and with it a column of labels.
fn drop_labels(rows: &mut Vec<Vec<Glyphs>>) {
    let is_label = |cell: &Glyphs| {
        let text = spelt(cell);
        let is_formula =
            text.contains(['+', '-', '*', '/', '^', '{']) || text.replace(" (", "").contains('(');
        !is_formula
            && text
                .starts_with(|first: char| first.is_ascii_alphabetic() || ('À'..='\u{7ff}').contains(&first))
    };
    let [header, body @ ..] = rows.as_mut_slice() else { return };
    if body.is_empty() || !body.iter().all(|row| row.iter().skip(1).all(is_numeric)) {
        return;
    }
    let labelled_rows = body.iter().all(|row| row.len() > 1 && is_label(&row[0]));
    // pandas labels its columns 0, 1, 2, …. Any other numbers after an empty cell are data.
    let counts_from =
        |first: usize| header[1..].iter().zip(first..).all(|(cell, count)| spelt(cell) == count.to_string());
    let has_corner =
        header[0].is_empty() && (header[1..].iter().all(is_label) || counts_from(0) || counts_from(1));
    let has_header = has_corner
        || (header.iter().all(is_label) && (labelled_rows || body.iter().all(|row| is_numeric(&row[0]))));
    if has_header {
        if labelled_rows || has_corner {
            body.iter_mut().for_each(|row| drop(row.drain(..1)));
        }
        rows.remove(0);
    }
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
    let number = plain_number(cell, &span, decimal_comma)?;
    let written = text.get(span.clone()).unwrap_or_default();
    let formula = number.unwrap_or_else(|| written.into());
    match parse(&formula) {
        // Callers read such a cell as a matrix in turn, which must then be smaller than the cell.
        Ok(_) if looks_like_matrix(&formula) && inside(cell).is_none() => Err(FormulaError::new(
            &span,
            "an entry cannot calculate with a whole matrix. Write the calculation in each entry, or in f or g.",
        )),
        Ok(_) => Ok(formula),
        Err(error) if formula == written => {
            Err(FormulaError { span: span.start + error.span.start..span.start + error.span.end, ..error })
        }
        Err(error) => Err(FormulaError { span, ..error }),
    }
}
