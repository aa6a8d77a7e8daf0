//! What a run keeps for its functions and for `grad`.

use rustc_hash::FxHashMap;

use crate::formula::{Expr, GRAD, Kind, Line, timed};
use crate::graph::{Node, Tensor};
use crate::scenario::Lines;

/// Some names, each with what it stands for elsewhere.
type Shadowed = Vec<(String, Option<Tensor>)>;

#[derive(Default)]
pub(super) struct Calls<'a> {
    /// The functions so far, each with its parameters.
    pub functions: Vec<(&'a Line, &'a [String])>,
    /// The calls under way, each with what its parameters' names stood for before.
    pub stack: Vec<(&'a str, Shadowed)>,
    pub count: usize,
    /// How many `grad`s are under way.
    pub depth: usize,
    /// The names that some `grad` differentiates by.
    pub targets: Vec<&'a str>,
    pub has_grad: bool,
    /// Each stand-in, with its value in terms of the model's own inputs.
    pub real: Vec<(Node, Node)>,
    /// The stand-ins that `grad` looks through, with the values that they were given. It holds all others fixed.
    pub open: Vec<(Vec<Node>, Vec<Node>)>,
    /// For a stand-in of a variable's entry, what stood for that entry before it was changed in place.
    pub earlier: FxHashMap<Node, Node>,
}

impl<'a> Calls<'a> {
    pub fn new(lines: &'a Lines) -> Self {
        let mut calls = Self::default();
        let mut waiting: Vec<&Expr> = lines.lines.iter().flat_map(Line::formulas).collect();
        while let Some(expr) = waiting.pop() {
            if let Kind::Apply(name, arguments) = &expr.kind
                && name == GRAD
            {
                calls.has_grad = true;
                calls
                    .targets
                    .extend(arguments.get(1).into_iter().flat_map(Expr::names).map(|name| timed(name).0));
            }
            waiting.extend(expr.parts());
        }
        calls
    }

    pub fn define(&mut self, line: &'a Line, parameters: &'a [String]) {
        self.functions.retain(|(other, _)| other.name != line.name);
        self.functions.push((line, parameters));
    }
}
