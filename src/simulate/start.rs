//! The start of a path, as nodes: its iterates, and the first state of each source.

use super::step::Step;
use crate::graph::{Graph, Node, Op};
use crate::model::Model;
use crate::noise::{Source, Stream};

/// The updates that take freshly seeded slots to step 0.
pub(super) fn updates(graph: &mut Graph, model: &Model, step: &Step) -> Vec<(Node, Node)> {
    let mut stream = Stream::new(step.stream);
    let width = graph.parameter(2.0 * model.spread);
    // The draws are made even with no spread, so that changing it leaves the rest of the stream in place. Those
    // for a table would be too many.
    let coordinate = |(at, &centre): (usize, &f64)| {
        if model.spread == 0.0 && step.tables().entries.binary_search(&at).is_ok() {
            return graph.parameter(centre);
        }
        let [centre, uniform] = [graph.parameter(centre), stream.fine(graph).number(graph)];
        let centred = graph.with(Op::Sub, uniform, 1.5);
        graph.mul_add(width, centred, centre)
    };
    let start: Vec<Node> = model.start.iter().enumerate().map(coordinate).collect();
    let at_start: Vec<(Node, Node)> = model.state.iter().copied().zip(start.iter().copied()).collect();

    let mut updates = Vec::new();
    for (index, source) in model.update.sources.iter().enumerate().filter(|(_, source)| source.states() > 1) {
        let law = first_law(graph, model, source);

        let (only, uniform) = (graph.constant(0.0), stream.fine(graph));
        let state = Source::independent(&law, source.outcome).sample(graph, only, uniform);
        let state = graph.substitute(&[state], &at_start)[0];
        updates.extend(step.replicas.iter().filter_map(|replica| replica.states[index].set(graph, state)));
    }
    for (at, entry) in model.update.state.iter().enumerate() {
        let (values, law): (Vec<f64>, Vec<f64>) = entry.start.iter().copied().unzip();
        let (values, law, only) = (graph.parameters(&values), graph.parameters(&law), graph.constant(0.0));
        let drawn = (law.len() > 1)
            .then(|| stream.fine(graph))
            .map_or(only, |uniform| Source::independent(&law, only).sample(graph, only, uniform));
        let value = graph.pick(drawn, &values);
        updates.extend(step.replicas.iter().map(|replica| (replica.state[at], value)));
    }
    for replica in &step.replicas {
        updates.extend(replica.iterates.iter().copied().zip(start.iter().copied()));
    }
    updates.extend(step.stream.into_iter().zip(stream.state));
    updates
}

/// The updates that clip the entries of tables which may start outside their limits. They end the first step.
pub(super) fn first_projection(graph: &mut Graph, model: &Model, step: &Step) -> Vec<(Node, Node)> {
    let mut updates = Vec::new();
    for &at in &step.tables().entries {
        let [low, high] = step.tables().limits[at];
        if model.start[at] - model.spread < low || model.start[at] + model.spread > high {
            let [low, high] = [low, high].map(|limit| graph.parameter(limit));
            for slot in step.replicas.iter().map(|replica| replica.iterates[at]) {
                let raised = graph.apply(Op::Max, &[slot, low]);
                updates.push((slot, graph.min(raised, high)));
            }
        }
    }
    updates
}

/// The stationary law at the path's own start. A chain with several such laws starts uniformly.
fn first_law(graph: &mut Graph, model: &Model, source: &Source) -> Vec<Node> {
    let varies = model.spread > 0.0
        && source.is_controlled(graph)
        && model.stationary_at(source, &model.start).is_ok();
    let own = if varies { source.stationary_nodes(graph).ok() } else { None };
    own.unwrap_or_else(|| graph.parameters(&model.first_law(source)))
}
