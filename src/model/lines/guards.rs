//! Indices that may leave their range: refused where that can be told, and watched as the model runs where it cannot.

use rustc_hash::FxHashSet;

use crate::formula::{FormulaError, excerpt};
use crate::graph::{Context, Function, Node, Op, Possible};
use crate::model::Recursion;
use crate::model::update::Guard;
use crate::report::number;
use crate::scenario::{Lines, Problem};

fn unbracketed(index: &str) -> &str {
    index.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(index)
}

/// Checks each index in the `context` against the values of the state, or against the `listed` noise.
pub(super) fn add(
    recursion: &mut Recursion,
    lines: &Lines,
    context: &Context,
    listed: &[(Node, Node)],
) -> Result<(), Problem> {
    let mut domains = context.domains.clone();
    for entry in recursion
        .update
        .state
        .iter()
        .filter(|entry| {
            context.domains.contains_key(&entry.input)
                && context.indices.iter().any(|index| recursion.graph.depends(&[index.node], &[entry.input]))
        })
        .take(64)
    {
        if let Some(values) = Possible::of(&recursion.graph, entry.next, &context.domains).values() {
            let mut values: Vec<f64> =
                values.iter().copied().chain(entry.start.iter().map(|start| start.0)).collect();
            values.sort_unstable_by(f64::total_cmp);
            values.dedup();
            domains.insert(entry.input, Possible::Among(values));
        }
    }
    let (graph, mut seen) = (&mut recursion.graph, FxHashSet::default());
    for index in context.indices.iter().filter(|index| seen.insert((index.node, index.length))) {
        let stray = |values: &[f64]| {
            values
                .iter()
                .copied()
                .find(|value| !(1.0..=index.length as f64).contains(value) || value.fract() != 0.0)
        };
        if Possible::of(graph, index.node, &domains).values().is_some_and(|values| stray(values).is_none()) {
            continue;
        }
        let (subject, range) = (
            excerpt(unbracketed(lines.text.get(index.span.clone()).unwrap_or_default())),
            format!("{} has indices from 1 to {} here", index.name, index.length),
        );
        let by_outcome = graph.substitute(&[index.node], listed)[0];
        if let Possible::ByOutcome(_, values) = Possible::of(graph, by_outcome, &Default::default()) {
            let Some(value) = stray(&values) else { continue };
            let message = format!("{subject} can be {}, which is out of range. {range}.", number(value));
            return Err(lines.problem(FormulaError::new(&index.span, message)));
        }
        let [clear, set, one, last] =
            [0.0, f64::from_bits(u64::MAX), 1.0, index.length as f64].map(|value| graph.constant(value));
        let (whole, raised) =
            (graph.apply(Op::Call(Function::Floor), &[index.node]), graph.apply(Op::Max, &[index.node, one]));
        let nearest = graph.min(raised, last);
        let is_fine = graph.apply(Op::Equal, &[whole, nearest]);
        let line = lines.lines.iter().find(|line| line.span.contains(&index.span.start));
        let place = line.map_or("the policy".into(), |line| lines.quote(line));
        let cause = format!("the index {subject} in {place} is out of range: {range}");
        recursion.update.guards.push(Guard { is_broken: graph.select(is_fine, clear, set), cause });
    }
    Ok(())
}
