//! What stands around a pasted grid: a name, a call, brackets, a common factor and a transpose.

use super::layout::words;
use super::scan::{Glyphs, inside, is_blank, outermost, span_of, spelt, split_at, trimmed};
use crate::formula::glyphs::{CLOSE_TABLE, OPEN_TABLE, among};
use crate::formula::unicode::BREAK;
use crate::formula::{FormulaError, Kind, parse};

/// The calls that only hold a grid, in lower case. Any other, such as `inv`, may change it.
const CONTAINERS: &str =
    "array asarray devicearray matrix mat tensor constant dataframe series c rbind cbind";

/// Whether a call of `name` only holds a grid.
pub(in crate::formula) fn is_container(name: &str) -> bool {
    among(&name.to_ascii_lowercase(), CONTAINERS)
}

/// A grid, and what its wrappers do to it.
#[derive(Default)]
pub(super) struct Unwrapped<'a> {
    pub body: Glyphs<'a>,
    /// Whether it stood in brackets, where every cell counts.
    pub bracketed: bool,
    /// What to write before and after each entry, such as `(1/10)*`.
    pub factor: Option<[String; 2]>,
    /// How R's `matrix(…)` folds a flat list.
    pub fold: Option<Fold>,
    pub transposed: bool,
}

pub(super) struct Fold {
    pub rows: Option<usize>,
    pub columns: Option<usize>,
    pub by_row: bool,
}

pub(super) fn unwrapped<'a>(text: &str, glyphs: Glyphs<'a>) -> Result<Unwrapped<'a>, FormulaError> {
    let right_side = without_name(glyphs);
    let whole = trimmed(right_side, |symbol| is_blank(symbol) || symbol == ';');
    if let Some(found) = enclosed(whole)? {
        return Ok(found);
    }
    // The grid is a bracket with what is spelt right before it, or else the lines below MATLAB's `1.0e-01 *`.
    let places = outermost(whole);
    for pair in
        places.windows(2).filter(|pair| matches!(whole[pair[1]].symbol, ']' | ')' | CLOSE_TABLE)).take(4)
    {
        let (start, end) = (pair[0] - call_before(&whole[..pair[0]]).len(), pair[1] + 1);
        let is_group = whole[start].symbol == '('
            && !whole[start..end].iter().any(|glyph| matches!(glyph.symbol, '[' | OPEN_TABLE));
        if !is_group
            && let Some(found) = enclosed(&whole[start..end])?
            && let Some(scaled) = scaled(text, found, &whole[..start], &whole[end..])
        {
            return Ok(scaled);
        }
    }
    // Leading tabs stay: they are the empty corner of a table with labels.
    let bare = |body| Unwrapped {
        body: trimmed(body, |symbol| matches!(symbol, '\n' | BREAK)),
        ..Unwrapped::default()
    };
    let (first, rest) = whole.split_at(whole.iter().position(|glyph| glyph.symbol == '\n').unwrap_or(0));
    let has_factor = trimmed(first, is_blank).last().is_some_and(|last| last.symbol == '*');
    Ok(scaled(text, bare(rest), first, &[]).filter(|_| has_factor).unwrap_or_else(|| bare(right_side)))
}

/// What follows `P =`, `P <-` or `Out[3]:`.
fn without_name(glyphs: Glyphs) -> Glyphs {
    let is_named = |&place: &usize| match glyphs[place].symbol {
        '=' => true,
        '-' => place > 0 && glyphs[place - 1].symbol == '<',
        ':' => place > 0 && glyphs[place - 1].symbol == ']',
        _ => false,
    };
    let Some(place) = outermost(glyphs).into_iter().find(is_named) else { return glyphs };
    let (name, rest) = (
        trimmed(&glyphs[..place], |symbol| is_blank(symbol) || "<>:".contains(symbol)),
        &glyphs[place + 1..],
    );
    if words(name).len() == 1 && !name.is_empty() && split_at(rest, '=').len() == 1 { rest } else { glyphs }
}

/// The name of a container at the end of `glyphs`, with its library.
fn call_before(glyphs: Glyphs) -> Glyphs {
    let length = glyphs
        .iter()
        .rev()
        .take_while(|glyph| glyph.symbol.is_ascii_alphabetic() || glyph.symbol == '.')
        .count();
    let name = &glyphs[glyphs.len() - length..];
    if is_container(&last_word(name)) { name } else { &[] }
}

fn last_word(name: Glyphs) -> String {
    spelt(name).rsplit('.').next().unwrap_or_default().to_ascii_lowercase()
}

/// The grid, if `glyphs` are one pair of brackets or one container's call.
fn enclosed(glyphs: Glyphs) -> Result<Option<Unwrapped>, FormulaError> {
    let opens = glyphs
        .iter()
        .position(|glyph| !glyph.symbol.is_ascii_alphabetic() && glyph.symbol != '.')
        .unwrap_or(0);
    let (function, Some(inner)) = (last_word(&glyphs[..opens]), inside(&glyphs[opens..])) else {
        return Ok(None);
    };
    let found = |body| Unwrapped { body, bracketed: true, ..Unwrapped::default() };
    if opens == 0 {
        let is_table = inner.first().is_some_and(|first| first.symbol == OPEN_TABLE);
        return Ok(Some(found(inside(inner).filter(|_| is_table).unwrap_or(inner))));
    }
    if !is_container(&function) {
        return Ok(None);
    }
    if among(&function, "rbind cbind") {
        return Ok(Some(Unwrapped { transposed: function == "cbind", ..found(inner) }));
    }
    // What follows the list is an option such as `dtype=float`.
    let arguments = split_at(inner, ',');
    let first = trimmed(arguments[0], is_blank);
    Ok(Some(
        match first.split_first().filter(|(name, _)| name.symbol == 'c').and_then(|(_, list)| inside(list)) {
            Some(list) if function == "matrix" => {
                Unwrapped { fold: Some(fold(&arguments[1..])?), ..found(list) }
            }
            _ => found(inside(first).filter(|_| function != "c").unwrap_or(inner)),
        },
    ))
}

/// R's `nrow`, `ncol` and `byrow`, by name or in that order.
fn fold(options: &[Glyphs]) -> Result<Fold, FormulaError> {
    let mut fold = Fold { rows: None, columns: None, by_row: false };
    for option in options {
        let written = spelt(option).replace(is_blank, "");
        let unnamed = if fold.rows.is_none() { "nrow" } else { "ncol" };
        let (name, value) = written.split_once('=').unwrap_or((unnamed, &written));
        match (name, value, value.parse().ok().filter(|&count: &usize| count > 0)) {
            ("nrow", _, Some(count)) => fold.rows = Some(count),
            ("ncol", _, Some(count)) => fold.columns = Some(count),
            ("byrow", "TRUE" | "T" | "FALSE" | "F", _) => fold.by_row = value.starts_with('T'),
            ("dimnames", ..) => {}
            _ => {
                let message =
                    "R's matrix(…) is read with whole numbers for nrow and ncol, and byrow = TRUE or FALSE.";
                return Err(FormulaError::new(&span_of(option), message));
            }
        }
    }
    Ok(fold)
}

/// The grid with what stands `before` and `after` it, if those are only factors and a transpose.
fn scaled<'a>(text: &str, mut grid: Unwrapped<'a>, before: Glyphs, after: Glyphs) -> Option<Unwrapped<'a>> {
    let is_filler = |symbol| is_blank(symbol) || matches!(symbol, '*' | '·' | '⊙' | '.' | ',');
    let mut after = trimmed(after, |symbol| is_blank(symbol) || symbol == ',');
    let marks = ["'", ".'", ".T", "^T", "^⊤", "^{T}", "^{⊤}"];
    if let Some(mark) = marks.into_iter().find(|mark| spelt(after).starts_with(mark)) {
        (grid.transposed, after) = (!grid.transposed, trimmed(&after[mark.chars().count()..], is_blank));
    }
    let written = |glyphs| text.get(span_of(glyphs)).unwrap_or_default();
    let is_factor = |formula: &str| {
        parse(formula).is_ok_and(|expr| {
            (expr.bracketed || !matches!(expr.kind, Kind::Sum(_)))
                && !expr.is_comparison()
                && !expr.any(&|part| matches!(part.kind, Kind::Matrix(_)))
        })
    };
    let end = before.iter().rposition(|glyph| !is_filler(glyph.symbol)).map_or(0, |last| last + 1);
    let front = match written(trimmed(&before[..end], is_blank)) {
        "" => String::new(),
        "-" => "-".into(),
        factor => is_factor(factor).then(|| format!("({factor})*"))?,
    };
    let back = match spelt(after).trim_start_matches('.').chars().next() {
        None => "",
        Some('*' | '/' | '·') if is_factor(&format!("x{}", written(after))) => written(after),
        _ => return None,
    };
    grid.factor = (!front.is_empty() || !back.is_empty()).then(|| [front, back.into()]);
    Some(grid)
}
