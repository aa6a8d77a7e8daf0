//! The user's own functions, and `grad`.
//!
//! A derivative is taken with respect to inputs. So in lines that use `grad`, a variable's new entries, a draw, and
//! whatever `grad` names are given *stand-ins*: fresh inputs, which are replaced by what they stand for as soon as a value
//! leaves the formulas.

use super::run::{Ran, Run};
use crate::formula::{Expr, FormulaError, GRAD, Kind, Span, excerpt, timed};
use crate::graph::{Definition, Node, Possible, Tensor};
use crate::scenario::limits;

impl Run<'_> {
    /// `value` in terms of the model's own inputs.
    pub fn real(&mut self, value: &Tensor) -> Tensor {
        if self.calls.real.is_empty() {
            return value.clone();
        }
        Tensor::matrix(
            value.rows,
            value.columns,
            self.recursion.graph.substitute(&value.entries, &self.calls.real),
        )
    }

    fn stand_ins(&mut self, value: &Tensor) -> Tensor {
        let (real, fresh) = (self.real(value), self.recursion.graph.inputs(value.entries.len()));
        self.calls.real.extend(fresh.iter().copied().zip(real.entries));
        Tensor::matrix(value.rows, value.columns, fresh)
    }

    /// `value` as something that `grad` holds fixed. An index is that already.
    pub fn held(&mut self, value: Tensor) -> Tensor {
        if self.calls.has_grad && !self.is_whole(&value) { self.stand_ins(&value) } else { value }
    }

    fn is_whole(&self, value: &Tensor) -> bool {
        let graph = &self.recursion.graph;
        value.as_scalar().is_some_and(|node| {
            graph.value(node).is_none() && Possible::of(graph, node, &self.context.domains).is_whole()
        })
    }

    /// `value` as what `name` is to stand for.
    pub fn opened(&mut self, name: &str, value: Tensor) -> Tensor {
        if self.calls.targets.contains(&timed(name).0) { self.open(value) } else { value }
    }

    fn open(&mut self, value: Tensor) -> Tensor {
        let fresh = self.stand_ins(&value);
        self.calls.open.push((fresh.entries.clone(), value.entries));
        fresh
    }

    /// Gives stand-ins to the params and constants that `grad` names.
    pub fn open_targets(&mut self) {
        for name in self.calls.targets.clone() {
            let is_input = |&node: &Node| self.recursion.graph.definition(node) == Definition::Input;
            if let Some(value) =
                self.scope.get(name).filter(|value| !value.entries.iter().all(is_input)).cloned()
            {
                let fresh = self.open(value);
                self.scope.insert(name, fresh);
            }
        }
    }

    /// Lets `name` stand for a variable's present entries.
    pub fn show_variable(&mut self, name: &str, store: usize) {
        let (current, before) = (self.stores[store].current(), self.scope.get(name).cloned());
        let shown = self.held(current);
        if self.calls.has_grad {
            self.calls.earlier.extend(
                shown.entries.iter().copied().zip(before.into_iter().flat_map(|before| before.entries)),
            );
        }
        self.scope.insert(name, shown);
    }

    /// The formula with a name in place of each call, and those names, which the scope now has.
    pub fn with_calls_named(&mut self, formula: &Expr) -> Ran<(Expr, Vec<String>)> {
        let (mut named, mut values) = (formula.clone(), Vec::new());
        let mut waiting = vec![&mut named];
        while let Some(expr) = waiting.pop() {
            let Kind::Apply(name, arguments) = &expr.kind else {
                waiting.extend(expr.parts_mut().into_iter().rev());
                continue;
            };
            let value = if name == GRAD {
                self.gradient(arguments, &expr.span)?
            } else {
                self.call(name, arguments, &expr.span, false)?.0
            };
            let name = format!(
                "{}{}",
                excerpt(self.lines.text.get(expr.span.clone()).unwrap_or_default()),
                "\u{200b}".repeat(values.len())
            );
            (expr.kind, expr.bracketed) = (Kind::Name(name.clone()), true);
            values.push((name, value));
        }
        values.iter().for_each(|(name, value)| self.scope.insert_as_spelt(name, value.clone()));
        Ok((named, values.into_iter().map(|(name, _)| name).collect()))
    }

    /// The value of a call, and what its first parameter stood for. That has stand-ins if `opens_first`.
    fn call(
        &mut self,
        name: &str,
        arguments: &[Expr],
        span: &Span,
        opens_first: bool,
    ) -> Ran<(Tensor, Tensor)> {
        let refuse = |message: String| Err(FormulaError::new(span, message));
        let Some(&(line, parameters)) = self.calls.functions.iter().find(|(line, _)| line.name == name)
        else {
            return refuse(format!(
                "{name} is used before it is defined. Move its definition above this line."
            ));
        };
        self.calls.count += 1;
        if self.calls.stack.iter().any(|(caller, _)| *caller == name) {
            return refuse(format!(
                "{name} calls itself. A function cannot do that, since a step has no loops."
            ));
        } else if self.calls.count > limits::CALLS || self.calls.stack.len() >= limits::CALL_DEPTH {
            let (calls, depth) = (limits::CALLS, limits::CALL_DEPTH);
            return refuse(format!(
                "The functions expand past the limit of {calls} calls in a step, {depth} within one another. Name a repeated value on a line of its own."
            ));
        } else if arguments.len() != parameters.len() {
            return refuse(format!("This does not have the arguments of {name}({}).", parameters.join(", ")));
        }
        let mut bound = Vec::new();
        for (at, (parameter, argument)) in parameters.iter().zip(arguments).enumerate() {
            let value = self.value(argument)?;
            bound.push((
                parameter.clone(),
                Some(if opens_first && at == 0 { self.open(value) } else { self.opened(parameter, value) }),
            ));
        }
        let first = bound[0].1.clone().unwrap_or_else(|| Tensor::vector(Vec::new()));
        // The body sees its own parameters, and not those of its caller.
        self.swap_parameters();
        self.calls.stack.push((&line.name, bound));
        self.swap_parameters();
        let value = self.value(&line.right);
        self.swap_parameters();
        self.calls.stack.pop();
        self.swap_parameters();
        Ok((value?, first))
    }

    /// Exchanges what the names of the innermost call's parameters stand for with what that call keeps.
    fn swap_parameters(&mut self) {
        for (name, kept) in self.calls.stack.last_mut().into_iter().flat_map(|(_, bound)| bound) {
            let other = std::mem::replace(kept, self.scope.get(name).cloned());
            match other {
                Some(value) => self.scope.insert(name, value),
                None => self.scope.remove(name),
            }
        }
    }

    /// `grad(formula, variable)`, or `grad(L(v))` for the derivative of L at v.
    fn gradient(&mut self, arguments: &[Expr], span: &Span) -> Ran<Tensor> {
        self.calls.depth += 1;
        if self.calls.depth > limits::GRAD_DEPTH {
            return Err(FormulaError::new(
                span,
                format!("grad is nested past the limit of {}.", limits::GRAD_DEPTH),
            ));
        }
        let (value, variable) = match arguments {
            [formula, variable] => (self.value(formula)?, self.value(variable)?),
            [Expr { kind: Kind::Apply(name, arguments), span, .. }] if name != GRAD => {
                self.call(name, arguments, span, true)?
            }
            _ => {
                return Err(FormulaError::new(
                    span,
                    "grad takes a formula and a variable, as in grad(L(x, y), x).",
                ));
            }
        };
        self.calls.depth -= 1;
        if variable.entries.iter().any(|&entry| self.recursion.graph.definition(entry) != Definition::Input) {
            let message = "grad differentiates by a name, such as a variable. For a row of the gradient, write grad(L, theta)[s, :].";
            return Err(FormulaError::new(&arguments[arguments.len() - 1].span, message));
        }
        let shape = match (value.as_scalar(), variable.as_scalar()) {
            (Some(_), _) => (variable.rows, variable.columns),
            (_, Some(_)) => (value.rows, value.columns),
            _ if value.as_vector().is_some() && variable.as_vector().is_some() => {
                (value.entries.len(), variable.entries.len())
            }
            _ => {
                return Err(FormulaError::new(
                    span,
                    format!(
                        "The gradient of {} by {} would have more than two indices.",
                        value.describe(),
                        variable.describe()
                    ),
                ));
            }
        };
        let pass = self.recursion.graph.reachable(&value.entries).len()
            + self.calls.open.iter().map(|(fresh, _)| 8 * fresh.len()).sum::<usize>();
        let mut columns = Vec::new();
        for &entry in &variable.entries {
            self.context.spend(&self.recursion.graph, pass, span)?;
            columns.push(self.derivatives(&value.entries, entry));
        }
        let entries =
            (0..value.entries.len()).flat_map(|row| columns.iter().map(move |column| column[row])).collect();
        Ok(Tensor::matrix(shape.0, shape.1, entries))
    }

    /// The derivatives of `roots` by one entry, whichever of its values in this step they read.
    fn derivatives(&mut self, roots: &[Node], entry: Node) -> Vec<Node> {
        let (graph, earlier) = (&mut self.recursion.graph, &self.calls.earlier);
        let [zero, one] = [0.0, 1.0].map(|rate| graph.constant(rate));
        let versions = std::iter::successors(Some(entry), |version| {
            earlier.get(version).copied().filter(|before| before < version)
        });
        let mut seeds: Vec<(Node, Node)> = versions.map(|version| (version, one)).collect();
        let first = seeds[seeds.len() - 1].0;
        for (fresh, values) in self.calls.open.iter().filter(|(fresh, _)| fresh[0] > first) {
            let rates = graph.directional_derivatives(values, &seeds);
            seeds.extend(fresh.iter().copied().zip(rates).filter(|&(_, rate)| rate != zero));
        }
        graph.directional_derivatives(roots, &seeds)
    }
}
