//! Other names in a formula, a matrix or update lines.
//!
//! The syntax tree says which tokens are names and what each stands for. Those tokens are spelt anew, and all else stays as
//! written. The new text is then read again, and counts only if its tree is the old one under the new names.

mod spelling;

use spelling::{Style, respelt};

use super::comments::{Holds, uncommented};
use super::lines::line_tokens;
use super::resolve::settled;
use super::tokens::{Lexeme, Token, tokens};
use super::{
    Expr, Kind, Line, Operator, Sign, Statement, Surroundings, Vocabulary, looks_like_matrix, matrix_formula,
    parse_among, parse_lines, parse_matrix_among, timed,
};

/// The most names in one text that nothing defines. With more, it counts as unreadable.
const MOST_UNDEFINED: usize = 32;

/// How a text is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    /// One formula.
    Formula,
    /// A formula, or a matrix in any spelling.
    Entries,
    /// A matrix in any spelling, where no single number may stand. Here `c(a, b)` is R's list, whatever c is.
    Matrix,
    /// Update lines.
    Lines,
}

/// Where a name gets its meaning.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It is a param, a step key, a noise value or a measure.
    Key,
    /// It is a variable.
    Variable,
    /// It is there without being written, as k is.
    Supplied,
    /// The text itself defines it, or nothing does.
    Local,
}

/// A name that a text may read. Of two that are spelt alike, the earlier one is meant.
#[derive(Clone)]
pub struct Name {
    /// Its canonical spelling.
    pub name: String,
    /// What it is to be called, if that changes.
    pub new: Option<String>,
    /// Its rows and columns.
    pub shape: (usize, usize),
    /// Where it gets its meaning.
    pub origin: Origin,
}

impl Name {
    /// A name that stays. Since its shape is not known, it may have components.
    pub fn new(name: &str, origin: Origin) -> Self {
        Self { name: name.into(), new: None, shape: (2, 1), origin }
    }
}

/// The text under the new `names`, or `None` if no spelling of it would read as it does now.
///
/// A text that cannot be read has no reading to keep, and gets the new names wherever its tokens have the old ones.
pub fn renamed(text: &str, syntax: Syntax, names: &[Name]) -> Option<String> {
    let is_concerned = |written: &str| {
        names.iter().any(|own| {
            own.new.as_ref().is_some_and(|new| written.contains(&own.name) || written.contains(new))
        })
    };
    if names_in(text, syntax).is_some_and(|written| !written.iter().any(|name| is_concerned(name))) {
        return Some(text.into());
    }
    let mut names = names.to_vec();
    let trees = trees(text, syntax, &mut names);
    let spelt = |style| respelt(text, syntax, &names, trees.as_deref(), style);
    let spellings = [
        text.into(),
        spelt(Style::Close),
        spelt(Style::Starred),
        spelt(Style::Latex),
        spelt(Style::Bracketed),
    ];
    // A name that nothing defines may be the very one that the text is waiting for.
    let may_adopt = spellings[1] == text;
    let Some(before) = trees.and_then(|trees| meaning(trees, &mut names, may_adopt)) else {
        return spellings.into_iter().nth(2);
    };
    let changed = names.iter().filter_map(|own| Some(Name { name: own.new.clone()?, ..own.clone() }));
    let names: Vec<Name> = changed.chain(names.iter().filter(|own| own.new.is_none()).cloned()).collect();
    spellings.into_iter().find(|spelling| {
        let names = &mut names.clone();
        self::trees(spelling, syntax, names).and_then(|trees| meaning(trees, names, false)).as_ref()
            == Some(&before)
    })
}

/// The text with other words for some of its `names`, whatever it then reads as. They may be formulas in brackets.
pub fn substituted(text: &str, syntax: Syntax, names: &[Name]) -> String {
    let mut names = names.to_vec();
    let trees = trees(text, syntax, &mut names);
    respelt(text, syntax, &names, trees.as_deref(), Style::Close)
}

/// The canonical spelling of each name in a text, those of functions included. `None` if it has a character that no formula may.
pub fn names_in(text: &str, syntax: Syntax) -> Option<Vec<String>> {
    let name = |token: Token| if let Lexeme::Name(name) = token.lexeme { Some(name) } else { None };
    Some(tokens_in(text, syntax)?.into_iter().filter_map(name).collect())
}

fn tokens_in(text: &str, syntax: Syntax) -> Option<Vec<Token>> {
    match syntax {
        Syntax::Formula => tokens(text).ok(),
        Syntax::Entries | Syntax::Matrix => tokens(&uncommented(text, Holds::Matrix)).ok(),
        Syntax::Lines => line_tokens(text),
    }
}

/// One formula of a text.
struct Tree {
    expr: Expr,
    /// The parameters of the function whose body it is.
    bound: Vec<Name>,
    /// Whether its spans are places in the text. Those of a matrix's cell are not.
    has_places: bool,
}

/// The names that one tree sees.
struct Scope<'a>(&'a [Name], &'a [Name]);

impl Scope<'_> {
    /// A name's next value goes with the name.
    fn find(&self, name: &str) -> Option<&Name> {
        let named = |name: &str| self.0.iter().chain(self.1).find(|own| own.name == name);
        name.strip_suffix('\'').and_then(named).or_else(|| named(name))
    }
}

impl Vocabulary for Scope<'_> {
    fn shape(&self, name: &str) -> Option<(usize, usize)> {
        self.find(name).map(|own| own.shape)
    }

    fn is_variable(&self, name: &str) -> bool {
        self.find(name).is_some_and(|own| own.origin == Origin::Variable)
    }

    fn is_step_index(&self, name: &str) -> bool {
        name == "k" && self.find(name).is_some_and(|own| own.origin == Origin::Supplied)
    }

    fn is_noise(&self, _: &str) -> bool {
        true
    }
}

/// The formulas of a text, if it can be read. What it defines joins the `names`.
fn trees(text: &str, syntax: Syntax, names: &mut Vec<Name>) -> Option<Vec<Tree>> {
    let tree = |expr, has_places| Tree { expr, bound: Vec::new(), has_places };
    if syntax == Syntax::Lines {
        let lines = lines(text, names)?;
        names.extend(definitions(&lines));
        let mut trees = Vec::new();
        for line in &lines {
            let mut bound = Vec::new();
            if let Statement::Function(parameters) = &line.statement {
                bound.extend(parameters.iter().map(|name| Name::new(name, Origin::Local)));
                trees.push(tree(Expr::new(Kind::Name(line.name.clone()), 0..0), true));
            }
            trees.extend(
                line.formulas()
                    .into_iter()
                    .map(|expr| Tree { bound: bound.clone(), ..tree(expr.clone(), true) }),
            );
        }
        return Some(trees);
    }
    let is_defined = |name: &str| names.iter().any(|own| own.name == name && own.origin != Origin::Local);
    let formula = parse_among(text, &is_defined);
    let is_grid = syntax == Syntax::Matrix || looks_like_matrix(text);
    let may_be_matrix = syntax != Syntax::Formula
        && (formula.is_err() || (is_grid && matrix_formula(text, &is_defined).is_none()));
    match may_be_matrix.then(|| parse_matrix_among(text, &is_defined)) {
        Some(Ok(rows)) => rows
            .iter()
            .flatten()
            .map(|cell| Some(tree(parse_among(cell, &is_defined).ok()?, false)))
            .collect(),
        _ => Some(vec![tree(formula.ok()?, true)]),
    }
}

fn lines(text: &str, names: &[Name]) -> Option<Vec<Line>> {
    let (mut variables, mut arrays, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for own in names {
        match own.origin {
            Origin::Variable => {
                variables.push(own.name.as_str());
                arrays.extend((own.shape != (1, 1)).then_some(own.name.as_str()));
            }
            Origin::Key | Origin::Supplied => others.push(own.name.as_str()),
            Origin::Local => {}
        }
    }
    parse_lines(text, &Surroundings { variables: &variables, arrays: &arrays, others: &others }).ok()
}

/// The names that lines define. One that is read before it is set is no definition: it waits to be made a variable.
fn definitions(lines: &[Line]) -> Vec<Name> {
    let (mut read, mut defined) = (Vec::new(), Vec::new());
    for line in lines {
        if !matches!(line.statement, Statement::Function(_)) {
            read.extend(line.right.names().into_iter().map(|name| timed(name).0));
        }
        let name = timed(&line.name).0;
        if !read.contains(&name) && !matches!(line.sign, Sign::Changes(_)) {
            defined.push(Name::new(name, Origin::Local));
        }
    }
    defined
}

/// The trees, rid of all that only their spelling decides. The names that nothing defines join the `names`, and where
/// `may_adopt`, one that is a new name is taken to be it.
fn meaning(trees: Vec<Tree>, names: &mut Vec<Name>, may_adopt: bool) -> Option<Vec<Expr>> {
    let (mut meant, most) = (Vec::new(), names.len() + MOST_UNDEFINED);
    for tree in trees {
        let mut expr = loop {
            match settled(&tree.expr, &Scope(&tree.bound, names)) {
                Ok(expr) => break expr,
                Err(error) => {
                    let mut undefined = Name::new(
                        timed(error.unknown.as_ref().filter(|_| names.len() < most)?).0,
                        Origin::Local,
                    );
                    let is_new = names.iter().any(|own| own.new.as_ref() == Some(&undefined.name));
                    undefined.new = (may_adopt && is_new).then(|| undefined.name.clone());
                    names.push(undefined);
                }
            }
        };
        normalise(&mut expr, &Scope(&tree.bound, names));
        meant.push(expr);
    }
    Some(meant)
}

/// Drops places and brackets, opens products within products, and marks the names that change.
fn normalise(expr: &mut Expr, scope: &Scope) {
    expr.parts_mut().into_iter().for_each(|part| normalise(part, scope));
    (expr.span, expr.bracketed) = (0..0, false);
    match &mut expr.kind {
        Kind::Name(name) => {
            if let Some(Name { name: old, new: Some(new), .. }) = scope.find(name) {
                *name = format!("→{new}{}", &name[old.len()..]);
            }
        }
        Kind::Product(factors) => {
            for (operator, factor) in std::mem::take(factors) {
                match factor.kind {
                    Kind::Product(inner)
                        if operator == Operator::Times && inner.iter().all(|(own, _)| *own == operator) =>
                    {
                        factors.extend(inner)
                    }
                    _ => factors.push((operator, factor)),
                }
            }
        }
        _ => {}
    }
}
