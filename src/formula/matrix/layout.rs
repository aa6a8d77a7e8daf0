//! Finds the rows and cells of a paste, whatever parts them.

use super::scan::{Glyphs, has, inside, is_blank, outermost, span_of, spelt, split, split_at, trimmed};
use crate::formula::FormulaError;
use crate::formula::marks::{doubtful_comma, thousands};
use crate::formula::unicode::BREAK;

/// The rows that are not blank.
fn lines(body: Glyphs, bracketed: bool) -> Vec<Glyphs> {
    let is_filler = |symbol| is_blank(symbol) || matches!(symbol, ',' | ';');
    // `(1 - p)` is one entry, and `[1; 2]` is a column.
    let is_row = |bracket, inner| (bracket != '(' || has(inner, ',')) && !has(inner, ';');
    let lists = split(body, &|place| is_filler(body[place].symbol));
    let lists: Option<Vec<Glyphs>> = lists
        .into_iter()
        .filter(|list| !list.is_empty())
        .map(|list| match list {
            // R's `c(1, 2)`.
            [name, rest @ ..] if name.symbol == 'c' && bracketed => {
                inside(rest).filter(|inner| has(inner, ','))
            }
            _ => inside(list).filter(|inner| is_row(list[0].symbol, inner)),
        })
        .collect();
    let mut lines = lists.unwrap_or_else(|| {
        let filled: Vec<Glyphs> =
            split_at(body, '\n').into_iter().map(|line| trimmed(line, is_filler)).collect();
        // Without brackets, semicolons within several lines part cells, as in a European CSV file.
        let is_table = has(body, '&');
        let is_csv = !(bracketed || is_table)
            && filled.iter().filter(|line| !line.is_empty()).count() > 1
            && filled.iter().any(|line| has(line, ';'));
        let newlines_part = !(is_table && has(body, ';'));
        split(body, &|place| match body[place].symbol {
            '\n' => newlines_part,
            ';' => !is_csv,
            _ => false,
        })
    });
    lines.retain(|line| !trimmed(line, is_filler).is_empty() && !is_rule(line));
    lines
}

/// A line that is drawn between the rows of a table.
fn is_rule(line: Glyphs) -> bool {
    let draws = |symbol| matches!(symbol, '-' | '=' | '_' | '\u{2500}'..='\u{257f}');
    line.iter().filter(|glyph| draws(glyph.symbol)).count() >= 3
        && line.iter().all(|glyph| {
            draws(glyph.symbol) || is_blank(glyph.symbol) || matches!(glyph.symbol, '|' | '+' | ':')
        })
}

/// Splits at the one kind of separator that the whole matrix uses.
pub(super) fn cells(body: Glyphs, bracketed: bool) -> Result<Vec<Vec<Glyphs>>, FormulaError> {
    let lines = lines(body, bracketed);
    let used = |symbol| lines.iter().any(|line| has(trimmed(line, is_blank), symbol));
    let is_digit =
        |line: Glyphs, place: usize| line.get(place).is_some_and(|glyph| glyph.symbol.is_ascii_digit());
    let only_between_digits = |line: &Glyphs| {
        let mut commas = outermost(line).into_iter().filter(|&place| line[place].symbol == ',');
        commas.all(|place| is_digit(line, place.wrapping_sub(1)) && is_digit(line, place + 1))
    };
    let tight = lines.iter().all(only_between_digits);
    let spaced = |line: &Glyphs| words(line).len() > 1;
    // Bars part cells as in Markdown, unless they may be absolute values.
    let has_letter = |line: &Glyphs| line.iter().any(|glyph| glyph.symbol.is_alphabetic());
    let is_drawn = !bracketed
        && lines.iter().all(|line| has(line, '|'))
        && (split_at(body, '\n').into_iter().any(is_rule)
            || !lines.iter().skip(1).any(has_letter) && lines.len() > 1);
    let mut separator = match ['&', ';', '\t'].into_iter().find(|&symbol| used(symbol)) {
        _ if is_drawn => Some('|'),
        Some('\t') if !tight => Some(','),
        Some(symbol) => Some(symbol),
        None if !used(',') || (tight && lines.iter().all(spaced)) => None,
        None => Some(','),
    };
    if separator == Some(',') && !commas_part_cells(&lines, bracketed)? {
        separator = None;
    }
    let split_line = |line| {
        let Some(separator) = separator else { return words(line) };
        let mut cells: Vec<Glyphs> = split_at(line, separator);
        cells.iter_mut().for_each(|cell| *cell = trimmed(cell, |symbol| is_blank(symbol) || symbol == '"'));
        while cells.pop_if(|last| last.is_empty()).is_some() {}
        cells
    };
    let mut rows: Vec<Vec<Glyphs>> =
        lines.iter().copied().map(split_line).filter(|row| row.iter().any(|cell| !cell.is_empty())).collect();
    let margin =
        rows.iter().map(|row| row.iter().take_while(|cell| cell.is_empty()).count()).min().unwrap_or(0);
    rows.iter_mut().for_each(|row| drop(row.drain(..margin)));
    Ok(rows)
}

/// Whether the commas part cells, as opposed to being the decimal marks of a single column.
fn commas_part_cells(lines: &[Glyphs], bracketed: bool) -> Result<bool, FormulaError> {
    let is_decimal = |glyphs: Glyphs| {
        let text = spelt(glyphs);
        text.contains(',')
            && !text.starts_with(',')
            && !text.ends_with(',')
            && text.replacen(',', ".", 1).parse::<f64>().is_ok()
    };
    let lines: Vec<Glyphs> = lines.iter().map(|line| trimmed(line, is_blank)).collect();
    let with_commas: Vec<Glyphs> = lines.iter().copied().filter(|line| has(line, ',')).collect();
    let mut doubtful = None;
    if !bracketed && with_commas.iter().all(|line| is_decimal(line)) {
        // Rows of two cells would be ragged, or would be (0, 25), (0, 5) and the like.
        let texts: Vec<String> = lines.iter().map(|line| spelt(line)).collect();
        let all_small = texts.iter().all(|text| text.trim_start_matches('-').starts_with("0,"));
        if with_commas.len() < lines.len()
            || (all_small && texts.len() > 1 && texts.iter().any(|text| text != "0,1"))
        {
            return Ok(false);
        }
        doubtful = with_commas.first().copied();
    }
    // In `0,5, 0,5` the commas are of two kinds.
    for line in with_commas {
        let pieces = split(line, &|place| {
            line[place].symbol == ',' && line.get(place + 1).is_some_and(|next| next.symbol == ' ')
        });
        let decimal = pieces.iter().map(|piece| trimmed(piece, is_blank)).find(|piece| is_decimal(piece));
        doubtful = doubtful.or(decimal.filter(|_| pieces.len() > 1));
    }
    let Some(cell) = doubtful else { return Ok(true) };
    let written = spelt(cell);
    if let Some(readings) = thousands(&written).filter(|_| written.contains(",0")) {
        return Err(doubtful_comma(&span_of(cell), &written, readings));
    }
    let mut error =
        FormulaError::ambiguous(&span_of(cell), &written, [".", ", "].map(|mark| written.replace(',', mark)));
    error.message += " The comma may be a decimal mark, or part two entries.";
    Err(error)
}

/// Splits at spaces as MATLAB does: `1 -p` is two entries, and `1 - p` is one.
pub(super) fn words(line: Glyphs) -> Vec<Glyphs> {
    let line = trimmed(line, is_blank);
    let symbol = |place: usize| line.get(place).map_or(' ', |glyph| glyph.symbol);
    let is_operator = |symbol| matches!(symbol, '*' | '/' | '^' | '·' | '+' | '-');
    let parts = |place: usize| {
        if !is_blank(symbol(place)) || symbol(place) == BREAK || is_blank(symbol(place - 1)) {
            return false;
        }
        let next = place + line[place..].iter().take_while(|glyph| is_blank(glyph.symbol)).count();
        let is_sign = matches!(symbol(next), '+' | '-') && !is_blank(symbol(next + 1));
        !is_operator(symbol(place - 1)) && (is_sign || !is_operator(symbol(next)))
    };
    split(line, &parts)
        .into_iter()
        .map(|word| trimmed(word, |symbol| is_blank(symbol) || symbol == '"'))
        .collect()
}
