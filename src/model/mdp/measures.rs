//! The errors of an MDP as measures: `rmspbe` and `rmsve` by themselves, and as functions in the author's own.

use std::cell::OnceCell;

use super::errors::Errors;
use crate::formula::{FormulaError, Kind};
use crate::graph::{Graph, Node, Scope, Tensor, elaborate};
use crate::model::Recursion;
use crate::scenario::{Formula, Mdp, Part, Problem, Variable};

/// The errors, worked out when first asked for.
pub(in crate::model) struct Measures<'a> {
    mdp: &'a Mdp,
    errors: OnceCell<Result<Errors<'a>, String>>,
}

impl<'a> Measures<'a> {
    pub fn new(mdp: &'a Mdp) -> Self {
        Self { mdp, errors: OnceCell::new() }
    }

    /// The errors that exist of the slowest iterate that has the features' length, if there is just one.
    pub fn of_weights(&self, recursion: &mut Recursion) -> Vec<(String, Node)> {
        let speed = |variable: &Variable| (variable.part == Part::Y, variable.step);
        let mut fitting: Vec<_> = recursion.layout.variables().collect();
        fitting.retain(|(variable, _)| self.mdp.are_weights(variable));
        let slowest = fitting.iter().map(|(variable, _)| speed(variable)).max();
        fitting.retain(|(variable, _)| Some(speed(variable)) == slowest);
        let [(_, places)] = &fitting[..] else { return Vec::new() };
        let theta = &recursion.state[places.clone()];
        let measure = |name: &str| Some((name.into(), self.error(&mut recursion.graph, name, theta).ok()?));
        Mdp::ERRORS.into_iter().filter_map(measure).collect()
    }

    /// The formula with a name in place of each call of an error. The `scope` gains those names.
    pub fn with_calls_named(
        &self,
        graph: &mut Graph,
        formula: &Formula,
        scope: &mut Scope,
    ) -> Result<Formula, Problem> {
        let mut named = formula.clone();
        let mut waiting = vec![&mut named.expr];
        while let Some(expr) = waiting.pop() {
            let (name, arguments) = match &expr.kind {
                Kind::Apply(name, arguments) if Mdp::ERRORS.contains(&name.as_str()) => (name, arguments),
                _ => {
                    waiting.extend(expr.parts_mut());
                    continue;
                }
            };
            let refusal = |predicate: &str| {
                Problem::in_formula(formula, FormulaError::new(&expr.span, format!("{name} {predicate}")))
            };
            let [argument] = &arguments[..] else {
                return Err(refusal(&format!("takes one vector, as in {name}(theta).")));
            };
            let value =
                elaborate(graph, argument, scope).map_err(|error| Problem::in_formula(formula, error))?;
            let vector = value
                .as_vector()
                .ok_or_else(|| refusal(&format!("takes a vector, not {}.", value.describe())))?;
            let error = self.error(graph, name, vector).map_err(|reason| refusal(&reason))?;
            let call = formula.text[expr.span.clone()].to_string();
            scope.insert_as_spelt(&call, Tensor::scalar(error));
            (expr.kind, expr.bracketed) = (Kind::Name(call), true);
        }
        Ok(named)
    }

    /// The error that has this `name`, or why there is none, as the predicate of a sentence.
    fn error(&self, graph: &mut Graph, name: &str, vector: &[Node]) -> Result<Node, String> {
        let errors = self.errors.get_or_init(|| Errors::new(self.mdp)).as_ref()?;
        if name == "rmspbe" { errors.rmspbe(graph, vector) } else { errors.rmsve(graph, vector) }
    }
}
