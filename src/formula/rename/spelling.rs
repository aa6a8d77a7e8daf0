//! Writes new names into a text, and keeps the tokens around them apart.

use super::{Name, Scope, Syntax, Tree, tokens_in};
use crate::formula::glyphs::FRACTION;
use crate::formula::matrix::is_container;
use crate::formula::resolve::symbols;
use crate::formula::tokens::{Lexeme, Token};
use crate::formula::{Function, Kind, canonical_name};

/// How far a new spelling departs from the old one, in order to be read alike.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// `Az` for `Ax`, and `z₁` for `x₁`.
    Close,
    /// `A*rate`, and `b2(1)`.
    Starred,
    /// `\mathit{w}` for `\theta`, since a text with no command left would not be read as LaTeX.
    Latex,
    /// `(A*rate)`.
    Bracketed,
}

pub(super) fn respelt(
    text: &str,
    syntax: Syntax,
    names: &[Name],
    trees: Option<&[Tree]>,
    style: Style,
) -> String {
    let placed = trees.filter(|trees| trees.iter().all(|tree| tree.has_places));
    // For each byte of a name in a tree, the parameters around it.
    let mut bound_at: Vec<Option<&[Name]>> = vec![None; text.len()];
    for tree in placed.unwrap_or_default() {
        let mut waiting = vec![&tree.expr];
        while let Some(expr) = waiting.pop() {
            if let Some(bytes) = bound_at.get_mut(expr.span.clone()).filter(|_| expr.name().is_some()) {
                bytes.fill(Some(&tree.bound));
            }
            waiting.extend(expr.parts());
        }
    }
    let tokens = tokens_in(text, syntax).unwrap_or_default();
    let (bare_arguments, lists) = (bare_arguments(&tokens), lists(&tokens));
    let (mut result, mut copied) = (String::new(), 0);
    for (place, token) in tokens.iter().enumerate() {
        let Lexeme::Name(name) = &token.lexeme else { continue };
        let bound = match placed {
            Some(_) => bound_at.get(token.span.start).copied().flatten(),
            // R's `c(1, 2)` holds a list, which no product does.
            None if lists[place + 1] && is_container(name) => None,
            None => (!Function::is_reserved(name)).then_some(&[][..]),
        };
        // In `Ax^2`, the exponent belongs to the last factor, so the product takes no brackets.
        let is_raised = matches!(tokens[place + 1].lexeme, Lexeme::Symbol('^' | '\''));
        let style = if style == Style::Bracketed && is_raised { Style::Starred } else { style };
        let written = text.get(token.span.clone()).unwrap_or_default();
        let Some(word) = bound.and_then(|bound| word(written, name, &Scope(bound, names), style)) else {
            continue;
        };
        result += text.get(copied..token.span.start).unwrap_or_default();
        copied = token.span.end;
        if bare_arguments[place] {
            result += &format!("{{{word}}}");
            continue;
        }
        // In `αx` and `\cdot\alpha`, only the change of alphabet keeps the two apart.
        let gap = if style == Style::Close { " " } else { "*" };
        match place.checked_sub(1).map(|before| &tokens[before].lexeme).filter(|_| !token.spaced) {
            _ if result.ends_with([' ', '*']) => {}
            Some(Lexeme::Name(before)) => {
                result += if before == "T" || Function::is_reserved(before) { " " } else { gap }
            }
            Some(Lexeme::Number(_)) => result += gap.trim(),
            _ if result.ends_with(|last: char| last.is_ascii_alphabetic()) => result += " ",
            _ => {}
        }
        result += &word;
        if matches!(
            tokens[place + 1],
            Token { lexeme: Lexeme::Name(_) | Lexeme::Number(_), spaced: false, .. }
        ) {
            result += gap;
        }
        // Where a matrix may stand, `c(1 - p)` would be R's list.
        let opens = matches!(tokens[place + 1].lexeme, Lexeme::Symbol('(' | '['));
        let is_number = || names.iter().any(|own| own.name == *name && own.shape == (1, 1));
        if matches!(syntax, Syntax::Entries | Syntax::Matrix) && opens && is_container(&word) && is_number() {
            result += "*";
        }
    }
    result + &text[copied..]
}

/// For each token, whether it is an argument of LaTeX's that has no braces, as both are in `\frac c2`.
fn bare_arguments(tokens: &[Token]) -> Vec<bool> {
    // How many arguments are still to come, here and after each open bracket.
    let (mut due, mut outer) = (0_u8, Vec::new());
    let is_bare = |(place, token): (usize, &Token)| {
        let is_due = due > 0;
        due = due.saturating_sub(1);
        match token.lexeme {
            Lexeme::Symbol(FRACTION) => due = 2,
            Lexeme::Symbol('√') if tokens[place + 1].lexeme == Lexeme::Symbol('[') => due = 2,
            Lexeme::Symbol('{' | '[') => outer.push(std::mem::take(&mut due)),
            Lexeme::Symbol('}' | ']') => due = outer.pop().unwrap_or(0),
            _ => {}
        }
        is_due
    };
    tokens.iter().enumerate().map(is_bare).collect()
}

/// For each token, whether it opens a bracket whose contents a comma divides.
fn lists(tokens: &[Token]) -> Vec<bool> {
    let (mut lists, mut open) = (vec![false; tokens.len()], Vec::new());
    for (place, token) in tokens.iter().enumerate() {
        match (&token.lexeme, open.last()) {
            (Lexeme::Symbol('(' | '[' | '{'), _) => open.push(place),
            (Lexeme::Symbol(')' | ']' | '}'), Some(_)) => open.truncate(open.len() - 1),
            (Lexeme::Symbol(','), Some(&bracket)) => lists[bracket] = true,
            _ => {}
        }
    }
    lists
}

/// The new spelling of the token that is `written` for `name`, if it holds a name that changes.
fn word(written: &str, name: &str, scope: &Scope, style: Style) -> Option<String> {
    let (mut words, mut change) = (Vec::new(), None);
    for (symbol, kind) in symbols(name, scope)? {
        let (whole, indices) = match &kind {
            Kind::Index(whole, indices) => (whole.name()?, &indices[..]),
            Kind::Name(whole) => (whole.as_str(), &[][..]),
            _ => return None,
        };
        let Some(Name { name: old, new: Some(new), .. }) = scope.find(whole) else {
            words.push(symbol.to_string());
            continue;
        };
        change = Some((old, new));
        let ending = symbol.get(old.len()..)?;
        let (digits, time) = ending.split_at(ending.find('_').unwrap_or(ending.len()));
        let time = if time.contains('+') { format!("_{{{}}}", &time[1..]) } else { time.into() };
        words.push(if !indices.is_empty() && new.ends_with(|last: char| last.is_ascii_digit()) {
            format!("{new}{time}({})", indices.iter().map(usize::to_string).collect::<Vec<_>>().join(","))
        } else {
            format!("{new}{digits}{time}")
        });
    }
    let (old, new) = change?;
    let mut ends = written.char_indices().map(|(at, letter)| at + letter.len_utf8()).take(80);
    Some(match (style, words.len()) {
        (Style::Close | Style::Latex, 1) => match ends.find(|&end| canonical_name(&written[..end]) == *old) {
            Some(end) if style == Style::Latex && written.starts_with('\\') => {
                format!("\\mathit{{{new}}}{}", &written[end..])
            }
            Some(end) => format!("{new}{}", &written[end..]),
            None => words.concat(),
        },
        (Style::Close, _) | (_, 1) => words.concat(),
        (Style::Starred | Style::Latex, _) => words.join("*"),
        (Style::Bracketed, _) => format!("({})", words.join("*")),
    })
}
