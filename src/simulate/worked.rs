//! The latest update of the first path, with all its numbers.

use super::run::Run;
use crate::graph::{Evaluator, Node};

/// Of a line that writes a whole table, this many entries are worked out.
const MAX_ENTRIES: usize = 16;

/// The update from k to k + 1.
#[derive(Clone, Debug, PartialEq)]
pub struct WorkedStep {
    /// k.
    pub step: u64,
    /// z before.
    pub before: Vec<f64>,
    /// The outcome that each finite source drew, from 0.
    pub outcomes: Vec<usize>,
    /// The entries of each of the model's `noise_values`, in its order.
    pub noise: Vec<Vec<f64>>,
    /// The first entries of each of the model's `state_variables`, before.
    pub state: Vec<Vec<f64>>,
    /// The first entries of what each update line left on its left side.
    pub lines: Vec<Vec<f64>>,
    /// F = (f, g). Empty where the step has state or choices, since F is then in terms of other sources.
    pub drift: Vec<f64>,
    /// The size of each of the schedule's steps.
    pub sizes: Vec<f64>,
    /// z after, projected if the model has a projection.
    pub after: Vec<f64>,
}

impl Run {
    /// The update that brought the first path to the target, once it is there.
    pub fn worked_step(&self) -> Option<WorkedStep> {
        let (arrived, slots) = self.last_but_one.as_ref().filter(|(step, _)| *step == self.target())?;
        let (model, builder, replica) = (&self.model, &self.legend.builder, &self.legend.step.replicas[0]);
        let mut graph = builder.graph.clone();
        let inputs = [&builder.slots[..], &[self.legend.step.step_index]].concat();
        let point = [&slots[..], &[(arrived - 1) as f64]].concat();
        let after = Evaluator::new(&graph, &inputs, &replica.next_iterates).at(&point);
        let mut values = |nodes: &[Node]| {
            let bound = graph.substitute(nodes, &replica.bindings);
            Evaluator::new(&graph, &inputs, &bound).at(&point)
        };
        let outcomes: Vec<Node> = model.update.sources.iter().map(|source| source.outcome).collect();
        Some(WorkedStep {
            step: arrived - 1,
            before: slots[..self.plan.size].to_vec(),
            outcomes: values(&outcomes).into_iter().map(|outcome| outcome as usize).collect(),
            noise: model.noise_values.iter().map(|(_, tensor)| values(&tensor.entries)).collect(),
            state: model.state_variables.iter().map(|variable| values(first(&variable.inputs))).collect(),
            lines: model.line_values.iter().map(|value| values(first(&value.entries))).collect(),
            drift: if model.update.has_sources_only() { values(&model.actual_drift) } else { Vec::new() },
            sizes: model.schedule.at(arrived - 1),
            after,
        })
    }
}

fn first(entries: &[Node]) -> &[Node] {
    &entries[..entries.len().min(MAX_ENTRIES)]
}
