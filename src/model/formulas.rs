//! `[model]` and `[[noise]]` as a graph.

use super::recursion::Recursion;
use crate::graph::{Evaluator, Node, Scope, Tensor, count_terms};
use crate::noise::{Distribution, Draw, Source, Transition};
use crate::scenario::{Array, Cell, Formula, Noise, ProbabilityRows, Problem};

/// Adds the `[[noise]]` sources.
pub fn add_noise(recursion: &mut Recursion, noise: &[Noise], scope: &Scope) -> Result<(), Problem> {
    for (at, source) in noise.iter().enumerate() {
        match source {
            Noise::Finite { independent, states, probabilities, values } => {
                let outcome = recursion.graph.input();
                for (name, array) in values {
                    let nodes = value_at(recursion, outcome, array);
                    recursion.noise_values.push((name.clone(), Tensor::shaped(&array.shape[1..], nodes)));
                }
                let (key, meaning) = match independent {
                    true => ("probabilities", "It gives the probability of each value."),
                    false => ("transition", "Each row lists the probabilities of leaving one state."),
                };
                let path = &format!("noise.{}.{key}", at + 1);
                let rows = ProbabilityRows {
                    path,
                    cells: probabilities,
                    columns: *states,
                    is_list: *independent,
                    meaning,
                };
                let transitions = transitions(recursion, &rows, scope)?;
                let next = if *independent { vec![0; *states] } else { (0..*states).collect() };
                recursion.update.sources.push(Source::new(transitions, next, outcome));
            }
            Noise::Normal(draws) => {
                for (name, dimension) in draws {
                    let nodes = recursion.graph.inputs(*dimension);
                    recursion.draws.extend(
                        nodes.iter().map(|&input| Draw { input, distribution: Distribution::Normal }),
                    );
                    recursion.noise_values.push((name.clone(), Tensor::shaped(&[*dimension], nodes)));
                }
            }
        }
    }
    Ok(())
}

/// The drift whose formulas are `[f, g]`.
pub fn drift(recursion: &mut Recursion, drift: [&[Formula]; 2], scope: &Scope) -> Result<Vec<Node>, Problem> {
    let mut scope = scope.clone();
    for (name, value) in &recursion.noise_values {
        scope.insert_noise(name, value.clone());
    }
    for (place, step) in recursion.schedule.steps().iter().enumerate() {
        let size = if step.is_constant {
            recursion.graph.parameter(recursion.schedule.at(0)[place])
        } else {
            recursion.step_inputs[place]
        };
        for name in ["k", "n", "t"].map(|index| format!("{}_{index}", step.name)) {
            if scope.get(&name).is_none() {
                scope.insert(&name, Tensor::scalar(size));
            }
        }
    }
    let f = stacked(recursion, drift[0], &scope, ("f", "x0", recursion.dim_x()))?;
    let g = stacked(recursion, drift[1], &scope, ("g", "y0", recursion.dim_y()))?;
    Ok([f, g].concat())
}

/// A noise value's entries at `outcome`. One that is the same in every state needs no look-up.
fn value_at(recursion: &mut Recursion, outcome: Node, values: &Array) -> Vec<Node> {
    let states = values.shape[0];
    let mut nodes = recursion.graph.lookup(outcome, states, &values.numbers[..]);
    let size = nodes.len();
    for (at, node) in nodes.iter_mut().enumerate() {
        if values.numbers[at..].iter().step_by(size).all(|&value| value == values.numbers[at]) {
            *node = recursion.graph.sparse(values.numbers[at]);
        }
    }
    nodes
}

/// The transitions of each row, once its probabilities are checked at the start.
fn transitions(
    recursion: &mut Recursion,
    rows: &ProbabilityRows,
    scope: &Scope,
) -> Result<Vec<Vec<Transition>>, Problem> {
    let mut nodes = Vec::with_capacity(rows.cells.len());
    for cell in rows.cells {
        nodes.push(match cell {
            Cell::Number(number) => recursion.graph.constant(*number),
            Cell::Formula(formula) => {
                let node = recursion.scalar(formula, scope, "A probability")?;
                if recursion.graph.value(node).is_none() {
                    recursion.terms += count_terms(&recursion.graph, &formula.expr, scope);
                }
                node
            }
        });
    }
    let graph = &mut recursion.graph;
    let known: Option<Vec<f64>> = nodes.iter().map(|&node| graph.value(node)).collect();
    let is_controlled = known.is_none();
    let mut values =
        known.unwrap_or_else(|| Evaluator::new(graph, &recursion.state, &nodes).at(&recursion.start));
    rows.settle(&mut values, &|_| true).map_err(|problem| match is_controlled {
        true => problem.reworded(|cause| format!("At the start, (x0, y0): {cause}")),
        false => problem,
    })?;

    let mut transitions = Vec::new();
    for (row, settled) in nodes.chunks(rows.columns).zip(values.chunks(rows.columns)) {
        let is_literal = row.iter().all(|&node| graph.literal(node).is_some());
        let is_known = row.iter().all(|&node| graph.value(node).is_some());
        let mut from_here = Vec::new();
        for (outcome, (&node, &value)) in row.iter().zip(settled).enumerate() {
            let probability = match (is_literal, is_known) {
                _ if graph.literal(node) == Some(0.0) => continue,
                (true, _) => graph.constant(value),
                (false, true) => graph.parameter(value),
                (false, false) => node,
            };
            from_here.push(Transition { outcome, probability });
        }
        transitions.push(from_here);
    }
    Ok(transitions)
}

/// The values of `formulas` one after another, which must be as many as the start has.
fn stacked(
    recursion: &mut Recursion,
    formulas: &[Formula],
    scope: &Scope,
    (name, start, dimension): (&str, &str, usize),
) -> Result<Vec<Node>, Problem> {
    let mut nodes = Vec::new();
    for formula in formulas {
        let value = recursion.elaborate(formula, scope)?;
        recursion.terms += count_terms(&recursion.graph, &formula.expr, scope);
        if value.rows > 1 && value.columns > 1 {
            let (rows, columns) = (value.rows, value.columns);
            let message =
                format!("This is a {rows} × {columns} matrix, but {name} must be a number or a vector.");
            return Err(Problem::at(&formula.path, message));
        }
        nodes.extend(value.entries);
    }
    if nodes.len() == dimension {
        return Ok(nodes);
    }
    let count = |count: usize| if count == 1 { "1 component".into() } else { format!("{count} components") };
    let message = format!(
        "{name} has {}, but {start} has {}. {start} sets the dimension: give it one number for each \
         component of {name}.",
        count(nodes.len()),
        count(dimension)
    );
    Err(Problem::at(&format!("model.{name}"), message))
}
