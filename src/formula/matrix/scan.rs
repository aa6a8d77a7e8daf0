//! Cutting a run of glyphs at the marks that stand outside all brackets.

use crate::formula::Span;
use crate::formula::glyphs::{CLOSE_TABLE, Glyph, OPEN_TABLE};
use crate::formula::unicode::BREAK;

pub(super) type Glyphs<'a> = &'a [Glyph];

pub(super) fn span_of(glyphs: Glyphs) -> Span {
    glyphs.first().zip(glyphs.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end)
}

pub(super) fn spelt(glyphs: Glyphs) -> String {
    glyphs.iter().map(|glyph| glyph.symbol).collect()
}

pub(super) fn is_blank(symbol: char) -> bool {
    matches!(symbol, ' ' | '\t' | '\n' | BREAK)
}

pub(super) fn trimmed(mut glyphs: Glyphs, unwanted: fn(char) -> bool) -> Glyphs {
    while let Some((_, rest)) = glyphs.split_first().filter(|(first, _)| unwanted(first.symbol)) {
        glyphs = rest;
    }
    while let Some((_, rest)) = glyphs.split_last().filter(|(last, _)| unwanted(last.symbol)) {
        glyphs = rest;
    }
    glyphs
}

/// The places of the glyphs that no bracket or quotation mark encloses, those marks included.
pub(super) fn outermost(glyphs: Glyphs) -> Vec<usize> {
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

pub(super) fn has(glyphs: Glyphs, symbol: char) -> bool {
    outermost(glyphs).into_iter().any(|place| glyphs[place].symbol == symbol)
}

/// The pieces between the outermost glyphs for which `parts` holds.
pub(super) fn split<'a>(glyphs: Glyphs<'a>, parts: &dyn Fn(usize) -> bool) -> Vec<Glyphs<'a>> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for place in outermost(glyphs).into_iter().filter(|&place| parts(place)) {
        pieces.push(&glyphs[start..place]);
        start = place + 1;
    }
    pieces.push(&glyphs[start..]);
    pieces
}

pub(super) fn split_at(glyphs: Glyphs, symbol: char) -> Vec<Glyphs> {
    split(glyphs, &|place| glyphs[place].symbol == symbol)
}

/// What is inside, if one pair of brackets encloses all the glyphs.
pub(super) fn inside(glyphs: Glyphs) -> Option<Glyphs> {
    let [first, inner @ .., last] = glyphs else { return None };
    let pair = matches!(
        (first.symbol, last.symbol),
        ('(', ')') | ('[', ']') | ('{', '}') | (OPEN_TABLE, CLOSE_TABLE)
    );
    (pair && outermost(glyphs) == [0, glyphs.len() - 1]).then(|| trimmed(inner, is_blank))
}

/// Whether a cell has no letters but an exponent's.
pub(super) fn is_numeric(cell: &Glyphs) -> bool {
    let allowed = |glyph: &Glyph| glyph.symbol.is_ascii_digit() || "+-.,/eE%() '".contains(glyph.symbol);
    cell.iter().all(allowed) && cell.iter().any(|glyph| glyph.symbol.is_ascii_digit())
}
