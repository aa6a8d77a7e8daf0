//! The labels of a grid of numbers: a header, and a column that names or counts the rows.

use super::scan::{Glyphs, is_numeric, span_of, spelt};
use crate::formula::FormulaError;
use crate::formula::glyphs::among;
use crate::formula::unicode::greek_letter;
use crate::sorting::distinct;

/// Headers of a column that only counts the rows, in lower case.
const INDEX_NAMES: &str = "index idx id row no no. # unnamed:0";

/// The refusal of a first column that has two readings.
pub(super) const INDEX_OR_DATA: &str = "The first column of this matrix numbers the rows, so it may be an index or data. For \
    an index, head it “index” or delete it. For data, delete the header.";

/// What the text around a grid shows of its labels.
pub(super) struct Clues<'a> {
    /// The text, in which to see how far a header is indented.
    pub text: &'a str,
    /// Whether the grid stood in brackets, where only an empty corner shows labels.
    pub bracketed: bool,
    /// Whether a footer shows that pandas printed it, which always prints an index.
    pub has_index: bool,
    pub is_defined: &'a dyn Fn(&str) -> bool,
}

/// Drops the labels, if all the other cells are numbers.
pub(super) fn drop_labels(rows: &mut Vec<Vec<Glyphs>>, clues: &Clues) -> Result<(), FormulaError> {
    // pandas gives the name of its index a line below the header.
    if rows.len() > 2 && rows[1].len() == 1 && rows[2].len() == rows[0].len() + 1 && is_label(&rows[1][0]) {
        rows.remove(1);
    }
    // R prints a vector in lines that start with the place of their first entry.
    if !clues.bracketed
        && rows
            .iter()
            .all(|row| row.len() > 1 && is_r_label(&row[0], "", "") && row[1..].iter().all(is_numeric))
    {
        *rows = vec![rows.iter().flat_map(|row| &row[1..]).copied().collect()];
    }
    let [header, body @ ..] = &rows[..] else { return Ok(()) };
    if body.is_empty() || !body.iter().all(|row| row.iter().skip(1).all(is_numeric)) {
        return Ok(());
    }
    let first_column: Vec<Glyphs> = body.iter().map(|row| row[0]).collect();
    let is_wide = body.iter().all(|row| row.len() > 1);
    let (is_named, is_counted) =
        (is_wide && first_column.iter().all(is_label), is_wide && counts(&first_column));
    let is_heading = |cells: &[Glyphs]| cells.iter().all(is_label) || counts(cells);
    let is_short = header.len() + 1 == body[0].len();
    let corner = spelt(header[0]).to_ascii_lowercase().replace(' ', "");
    let has_plain_header = header.iter().all(is_label) && (is_named || first_column.iter().all(is_numeric));
    let lacks_corner = is_short
        && is_heading(header)
        && (is_named || clues.indented(header[0], body[0][0]) || (is_counted && header.len() > 1));
    let heads_index = is_counted && among(&corner, INDEX_NAMES) && is_heading(&header[1..]);
    let heads_counts = is_counted && header.len() > 2 && is_word(&header[0]) && counts(&header[1..]);

    let (has_header, has_labels) = if header[0].is_empty() {
        (is_heading(&header[1..]), is_heading(&header[1..]))
    } else if clues.bracketed {
        (false, false)
    } else if lacks_corner || heads_index || heads_counts {
        (true, true)
    } else if has_plain_header {
        if is_counted && !clues.has_index && (body.len() > 2 || is_short || corner == "state") {
            return Err(FormulaError::new(&span_of(header[0]), INDEX_OR_DATA));
        }
        (true, is_named || (is_wide && clues.has_index))
    } else {
        (false, is_wide && header[1..].iter().all(is_numeric) && (clues.has_index || clues.names_rows(rows)))
    };
    rows.drain(..usize::from(has_header));
    rows.iter_mut().for_each(|row| drop(row.drain(..usize::from(has_labels))));
    Ok(())
}

impl Clues<'_> {
    /// Whether `upper` starts to the right of where `lower` ends, each on its own line.
    fn indented(&self, upper: Glyphs, lower: Glyphs) -> bool {
        let column = |at: usize| self.text[..at].chars().rev().take_while(|&symbol| symbol != '\n').count();
        column(span_of(upper).start) > column(span_of(lower).end)
    }

    /// Whether each row starts with a word of its own that no formula could mean.
    fn names_rows(&self, rows: &[Vec<Glyphs>]) -> bool {
        let names = distinct(rows.iter().map(|row| spelt(row[0])).collect());
        names.len() == rows.len()
            && rows.iter().all(|row| is_word(&row[0]))
            && names.iter().all(|name| name.ends_with(':') || !(self.is_defined)(name))
    }
}

fn is_label(cell: &Glyphs) -> bool {
    let text = spelt(cell);
    let text = text.strip_prefix("**").and_then(|bold| bold.strip_suffix("**")).unwrap_or(&text);
    let is_formula = text.contains(['+', '-', '*', '/', '^', '{']) || text.replace(" (", "").contains('(');
    let is_worded =
        text.starts_with(|first: char| first.is_ascii_alphabetic() || ('À'..='\u{7ff}').contains(&first));
    (is_worded && !is_formula) || is_r_label(cell, ",", "") || is_r_label(cell, "", ",")
}

/// Whether it starts with three letters, and is no call and no Greek letter's name.
fn is_word(cell: &Glyphs) -> bool {
    let text = spelt(cell);
    text.chars().take_while(|letter| letter.is_alphabetic()).count() >= 3
        && !text.contains(['(', '*', '+', '-', '^'])
        && greek_letter(&text).is_none()
}

/// `[1]`, `[,1]` or `[1,]`, with the marks `before` and `after` the number.
fn is_r_label(cell: &Glyphs, before: &str, after: &str) -> bool {
    let number = |text: &str| {
        text.strip_prefix('[')?
            .strip_prefix(before)?
            .strip_suffix(']')?
            .strip_suffix(after)?
            .parse::<u32>()
            .ok()
    };
    number(&spelt(cell)).is_some()
}

/// Whether the cells are 0, 1, 2, … or 1, 2, 3, ….
fn counts(cells: &[Glyphs]) -> bool {
    [0, 1]
        .into_iter()
        .any(|first: usize| cells.iter().zip(first..).all(|(cell, count)| spelt(cell) == count.to_string()))
}
