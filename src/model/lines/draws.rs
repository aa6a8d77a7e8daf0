//! A line's draw, as inputs of the graph.

use super::run::{Ran, Run};
use crate::formula::{Expr, FormulaError, Law, Line, Span};
use crate::graph::{Definition, Evaluator, Graph, Node, Op, Possible, Tensor};
use crate::model::update::{Choice, Guard};
use crate::noise::{Distribution, Draw, Source, Transition};
use crate::report::{number, point, rounded};
use crate::scenario::{LawFault, limits};

impl Run<'_> {
    /// One draw, or a vector of them.
    pub fn draw(&mut self, line: &Line, law: Law, arguments: &[Expr], size: Option<&Expr>) -> Ran<Tensor> {
        let values = arguments.iter().map(|argument| self.value(argument)).collect::<Ran<Vec<_>>>()?;
        let mut shapes: Vec<(usize, usize)> = values
            .iter()
            .filter(|_| law != Law::Categorical)
            .map(|value| (value.rows, value.columns))
            .collect();
        if let Some(size) = size {
            let count = self
                .value(size)?
                .as_scalar()
                .and_then(|node| self.recursion.graph.value(node))
                .filter(|count| *count >= 1.0 && count.fract() == 0.0);
            shapes.push((
                count
                    .ok_or_else(|| FormulaError::new(&size.span, "size is the number of draws, such as 3."))?
                    as usize,
                1,
            ));
        }
        shapes.retain(|&shape| shape != (1, 1));
        let ((rows, columns), span) = (shapes.first().copied().unwrap_or((1, 1)), &line.right.span);
        if shapes.iter().any(|&shape| shape != (rows, columns))
            || (law == Law::Normal && values[1].as_vector().is_none())
        {
            let message = "The sizes of the arguments do not fit. Each is a number, or has an entry for each draw. For correlated \
                           draws, multiply a vector of standard ones by a matrix.";
            return Err(FormulaError::new(span, message));
        }
        if (self.recursion.draws.len() + self.recursion.update.choices.len()).saturating_add(rows * columns)
            > limits::DRAWS
        {
            return Err(FormulaError::new(
                span,
                format!("This is past the limit of {} draws in a step.", limits::DRAWS),
            ));
        }
        let values: Vec<Tensor> = values.iter().map(|value| self.real(value)).collect();
        let mut entries = Vec::new();
        for at in 0..rows * columns {
            let own: Vec<Node> = match law {
                Law::Categorical if values[0].as_vector().is_none() => {
                    return Err(FormulaError::new(
                        span,
                        format!(
                            "The probabilities are a vector, but this is {}. For one row, write P[s, :].",
                            values[0].describe()
                        ),
                    ));
                }
                Law::Categorical => values[0].entries.clone(),
                _ => values.iter().map(|value| value.entries[at % value.entries.len()]).collect(),
            };
            entries.push(self.one_draw(law, &own, span, &self.lines.quote(line))?);
        }
        Ok(Tensor::matrix(rows, columns, entries))
    }

    fn one_draw(&mut self, law: Law, arguments: &[Node], span: &Span, place: &str) -> Ran<Node> {
        let graph = &mut self.recursion.graph;
        let [zero, half, one] = [0.0, 0.5, 1.0].map(|value| graph.constant(value));
        let known = |graph: &Graph, what: &str| {
            let value = graph.value(arguments[0]).filter(|value| *value > 0.0 && value.is_finite());
            value.ok_or_else(|| {
                FormulaError::new(
                    span,
                    format!("The {what} must be a number above 0 that is the same at every step."),
                )
            })
        };
        let (distribution, shift, scale) = match law {
            Law::Normal => (Distribution::Normal, arguments[0], arguments[1]),
            Law::Uniform => (Distribution::Uniform, arguments[0], graph.sub(arguments[1], arguments[0])),
            Law::Exponential => (Distribution::Exponential, zero, arguments[0]),
            Law::Student => (Distribution::Student(known(graph, "degrees of freedom")?), zero, one),
            Law::Pareto => (Distribution::Pareto(known(graph, "index")?), zero, one),
            Law::Bernoulli => {
                let probabilities = [graph.complement(arguments[0]), arguments[0]];
                return self.choose(&probabilities, span, place);
            }
            Law::Rademacher => {
                let outcome = self.choose(&[half, half], span, place)?;
                let [twice, less] = [2.0, -1.0].map(|value| self.recursion.graph.constant(value));
                return Ok(self.recursion.graph.mul_add(outcome, twice, less));
            }
            Law::Categorical => {
                let outcome = self.choose(arguments, span, place)?;
                return Ok(self.recursion.graph.add(outcome, one));
            }
        };
        if let Some(scale) = graph.value(scale).filter(|scale| !(0.0..f64::INFINITY).contains(scale)) {
            let what = match law {
                Law::Normal => "deviation",
                Law::Uniform => "upper end less the lower one",
                _ => "mean",
            };
            return Err(FormulaError::new(
                span,
                format!("The {what} is {}, but must be a finite number, 0 or more.", number(scale)),
            ));
        }
        let input = graph.input();
        self.recursion.draws.push(Draw { input, distribution });
        Ok(graph.mul_add(scale, input, shift))
    }

    /// The number, from 0, of an outcome that is drawn with these `probabilities`, which `place` gives.
    pub fn choose(&mut self, probabilities: &[Node], span: &Span, place: &str) -> Ran<Node> {
        let (zero, outcome) = (self.recursion.graph.constant(0.0), self.recursion.graph.input());
        let (row, transitions) = match tabled(&self.recursion.graph, probabilities) {
            Some((row, table)) => {
                let possible = row.map(|row| Possible::of(&self.recursion.graph, row, &self.context.domains));
                let rows = table.iter().enumerate().map(|(at, law)| {
                    let is_used = possible
                        .as_ref()
                        .and_then(Possible::values)
                        .is_none_or(|rows| rows.contains(&(at as f64)));
                    let law = if is_used { check(law, "The", span).map(|()| &law[..])? } else { &[1.0] };
                    let total: f64 = law.iter().sum();
                    let kept = law.iter().enumerate().filter(|&(at, &probability)| {
                        probability > 0.0 || (row.is_none() && probabilities[at] != zero)
                    });
                    Ok(kept
                        .map(|(outcome, probability)| Transition {
                            outcome,
                            probability: self.recursion.graph.parameter(probability.max(0.0) / total),
                        })
                        .collect())
                });
                (row.unwrap_or(zero), rows.collect::<Ran<_>>()?)
            }
            None => {
                self.check_at_start(probabilities, span)?;
                let possible =
                    probabilities.iter().enumerate().filter(|&(_, &probability)| probability != zero);
                (
                    zero,
                    vec![
                        possible.map(|(outcome, &probability)| Transition { outcome, probability }).collect(),
                    ],
                )
            }
        };
        let laws = Source::new(transitions, vec![0; probabilities.len()], outcome);
        if laws.is_controlled(&self.recursion.graph) {
            let is_broken = laws.check_law(&mut self.recursion.graph, row, zero);
            let cause = format!("the probabilities in {place} leave [0, 1] or do not add up to 1");
            self.recursion.update.guards.extend((is_broken != zero).then_some(Guard { is_broken, cause }));
        }
        Ok(self.add_choice(laws, row))
    }

    /// Adds a draw from law number `row` of `laws`, and gives its outcome.
    pub fn add_choice(&mut self, laws: Source, row: Node) -> Node {
        let mut outcomes: Vec<usize> = laws.transitions.iter().flatten().map(|step| step.outcome).collect();
        outcomes.sort_unstable();
        outcomes.dedup();
        let outcome = laws.outcome;
        self.context
            .domains
            .insert(outcome, Possible::Among(outcomes.into_iter().map(|outcome| outcome as f64).collect()));
        self.recursion.update.choices.push(Choice { laws, row });
        outcome
    }

    /// Refuses probabilities that are no law at the start, as far as they can be told before anything is drawn.
    fn check_at_start(&self, probabilities: &[Node], span: &Span) -> Ran<()> {
        let recursion = &self.recursion;
        let inputs = [&recursion.state[..], &recursion.step_inputs, &[recursion.step_index]].concat();
        let is_drawn =
            |node: &Node| recursion.graph.definition(*node) == Definition::Input && !inputs.contains(node);
        if recursion.graph.reachable(probabilities).iter().any(is_drawn) {
            return Ok(());
        }
        let point = [recursion.start.clone(), recursion.schedule.at(0), vec![0.0]].concat();
        check(&Evaluator::new(&recursion.graph, &inputs, probabilities).at(&point), "At the start, the", span)
    }
}

/// The `probabilities` as rows of numbers, if they are known or are one row of a table. The node gives that row's number.
fn tabled(graph: &Graph, probabilities: &[Node]) -> Option<(Option<Node>, Vec<Vec<f64>>)> {
    let looked_up = |&node: &Node| match graph.definition(node) {
        Definition::Apply(Op::Lookup { table, column }, [row, ..]) => {
            Some((row, &graph.tables()[table as usize], column))
        }
        _ => None,
    };
    let first = probabilities.iter().find_map(looked_up);
    let entry = |node: &Node, at: usize| match looked_up(node) {
        Some((row, table, column)) => first.filter(|first| first.0 == row).map(|_| table.entry(at, column)),
        None => graph.value(*node),
    };
    let rows = (0..first.map_or(1, |first| first.1.rows()))
        .map(|at| probabilities.iter().map(|node| entry(node, at)).collect());
    Some((first.map(|first| first.0), rows.collect::<Option<_>>()?))
}

/// Refuses numbers that are no law. The sentence starts with `lead`.
fn check(law: &[f64], lead: &str, span: &Span) -> Ran<()> {
    let fault = match LawFault::of(law) {
        Some(LawFault::Entry(at)) => {
            format!("include {}. A probability lies between 0 and 1", number(law[at]))
        }
        Some(LawFault::Sum(total)) => {
            format!("add up to {}, not 1. For weights w, write w/sum(w)", rounded(total, 7))
        }
        None => return Ok(()),
    };
    Err(FormulaError::new(span, format!("{lead} probabilities {} {fault}.", point(law))))
}
