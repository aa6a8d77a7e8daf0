//! Matrices as they are pasted: from a spreadsheet, a CSV file, MATLAB, NumPy or LaTeX.

use super::glyphs::{CLOSE_TABLE, Glyph, OPEN_TABLE, among, glyphs};
use super::numbers::plain_number;
use super::unicode::BREAK;
use super::{FormulaError, Span, parse};

type Glyphs<'a> = &'a [Glyph];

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
    let Some(width) = rows.first().map(Vec::len) else {
        return Err(FormulaError::new(&(0..text.len()), "The matrix is empty."));
    };
    let decimal_comma = decimal_comma(&rows);
    let mut matrix = Vec::with_capacity(rows.len());
    for (row, cells) in rows.iter().enumerate() {
        let whole = span_of(
            &cells
                .iter()
                .flat_map(|cell| cell.first().into_iter().chain(cell.last()))
                .cloned()
                .collect::<Vec<_>>(),
        );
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

/// Row number `row`, from 0, has another length than the first.
pub(super) fn ragged(span: &Span, row: usize, length: usize, first: usize) -> FormulaError {
    let entries = if length == 1 { "entry" } else { "entries" };
    let message = format!(
        "Row {} has {length} {entries}, but row 1 has {first}. All rows need the same length.",
        row + 1
    );
    FormulaError::new(span, message)
}

fn span_of(glyphs: Glyphs) -> Span {
    glyphs.first().zip(glyphs.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end)
}

fn spelt(glyphs: Glyphs) -> String {
    glyphs.iter().map(|glyph| glyph.symbol).collect()
}

fn is_blank(symbol: char) -> bool {
    matches!(symbol, ' ' | '\t' | '\n' | BREAK)
}

fn trimmed(mut glyphs: Glyphs, unwanted: fn(char) -> bool) -> Glyphs {
    while let Some((_, rest)) = glyphs.split_first().filter(|(first, _)| unwanted(first.symbol)) {
        glyphs = rest;
    }
    while let Some((_, rest)) = glyphs.split_last().filter(|(last, _)| unwanted(last.symbol)) {
        glyphs = rest;
    }
    glyphs
}

/// The places of the glyphs that no bracket or quotation mark encloses, those marks included.
fn outermost(glyphs: Glyphs) -> Vec<usize> {
    let (mut depth, mut quoted, mut places) = (0_usize, false, Vec::new());
    for (place, glyph) in glyphs.iter().enumerate() {
        let was_outside = depth == 0 && !quoted;
        match glyph.symbol {
            '"' => quoted = !quoted,
            '(' | '[' | '{' | OPEN_TABLE => depth += 1,
            ')' | ']' | '}' | CLOSE_TABLE => depth = depth.saturating_sub(1),
            _ => {}
        }
        if was_outside || (depth == 0 && !quoted) {
            places.push(place);
        }
    }
    places
}

fn has(glyphs: Glyphs, symbol: char) -> bool {
    outermost(glyphs).into_iter().any(|place| glyphs[place].symbol == symbol)
}

/// The pieces between the outermost glyphs for which `parts` holds.
fn split<'a>(glyphs: Glyphs<'a>, parts: &dyn Fn(usize) -> bool) -> Vec<Glyphs<'a>> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for place in outermost(glyphs).into_iter().filter(|&place| parts(place)) {
        pieces.push(&glyphs[start..place]);
        start = place + 1;
    }
    pieces.push(&glyphs[start..]);
    pieces
}

fn split_at(glyphs: Glyphs, symbol: char) -> Vec<Glyphs> {
    split(glyphs, &|place| glyphs[place].symbol == symbol)
}

/// What is inside, if one pair of brackets encloses all the glyphs.
fn inside(glyphs: Glyphs) -> Option<Glyphs> {
    let [first, inner @ .., last] = glyphs else { return None };
    let pair = matches!(
        (first.symbol, last.symbol),
        ('(', ')') | ('[', ']') | ('{', '}') | (OPEN_TABLE, CLOSE_TABLE)
    );
    (pair && outermost(glyphs) == [0, glyphs.len() - 1]).then(|| trimmed(inner, is_blank))
}

/// The entries without `P =`, `np.array(…)` and the outer brackets, and whether there were brackets.
fn unwrapped(glyphs: Glyphs) -> (Glyphs, bool) {
    let right_side = split_at(glyphs, '=').pop().unwrap_or_default();
    let mut body = trimmed(right_side, |symbol| is_blank(symbol) || symbol == ';');
    let called =
        body.iter().take_while(|glyph| glyph.symbol.is_ascii_alphabetic() || glyph.symbol == '.').count();
    let function = spelt(&body[..called]);
    if among(function.rsplit('.').next().unwrap_or_default(), "array asarray matrix Matrix tensor c")
        && let Some(arguments) = inside(&body[called..])
    {
        // What follows the list is an option such as `dtype=float`.
        let first = split_at(arguments, ',')[0];
        return (inside(trimmed(first, is_blank)).unwrap_or(arguments), true);
    }
    if let Some(inner) = inside(body) {
        body = if inner.first().is_some_and(|first| first.symbol == OPEN_TABLE) {
            inside(inner).unwrap_or(inner)
        } else {
            inner
        };
        return (body, true);
    }
    // Leading tabs stay: they are the empty corner of a table with labels.
    (trimmed(right_side, |symbol| matches!(symbol, '\n' | BREAK)), false)
}

/// The rows that are not blank.
fn lines(body: Glyphs, bracketed: bool) -> Vec<Glyphs> {
    let is_filler = |symbol| is_blank(symbol) || matches!(symbol, ',' | ';');
    // `(1 - p)` is one entry, and `[1; 2]` is a column.
    let is_row = |bracket, inner| (bracket != '(' || has(inner, ',')) && !has(inner, ';');
    let lists = split(body, &|place| is_filler(body[place].symbol));
    let lists: Option<Vec<Glyphs>> = lists
        .into_iter()
        .filter(|list| !list.is_empty())
        .map(|list| inside(list).filter(|inner| is_row(list[0].symbol, inner)))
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
    lines.retain(|line| !trimmed(line, is_filler).is_empty());
    lines
}

/// Splits at the one kind of separator that the whole matrix uses.
fn cells(body: Glyphs, bracketed: bool) -> Result<Vec<Vec<Glyphs>>, FormulaError> {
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
    let mut separator = match ['&', ';', '\t'].into_iter().find(|&symbol| used(symbol)) {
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
        lines.iter().copied().map(split_line).filter(|row| !row.is_empty()).collect();
    let margin =
        rows.iter().map(|row| row.iter().take_while(|cell| cell.is_empty()).count()).min().unwrap_or(0);
    rows.iter_mut().for_each(|row| drop(row.drain(..margin)));
    Ok(rows)
}

/// Whether the commas part cells, as opposed to being the decimal marks of a single column.
fn commas_part_cells(lines: &[Glyphs], bracketed: bool) -> Result<bool, FormulaError> {
    let is_decimal = |glyphs: Glyphs| {
        let text = spelt(glyphs);
        text.contains(',') && !text.starts_with(',') && text.replacen(',', ".", 1).parse::<f64>().is_ok()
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
    let mut error =
        FormulaError::ambiguous(&span_of(cell), &written, [".", ", "].map(|mark| written.replace(',', mark)));
    error.message += " The comma may be a decimal mark, or part two entries.";
    Err(error)
}

/// Splits at spaces as MATLAB does: `1 -p` is two entries, and `1 - p` is one.
fn words(line: Glyphs) -> Vec<Glyphs> {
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
    let has_corner = header[0].is_empty() && header.len() > 1;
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
        Ok(_) => Ok(formula),
        Err(error) if formula == written => {
            Err(FormulaError { span: span.start + error.span.start..span.start + error.span.end, ..error })
        }
        Err(error) => Err(FormulaError { span, ..error }),
    }
}
