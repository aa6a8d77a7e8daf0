//! Tables: variables of which a step changes only the entries at a drawn index.
//!
//! Their projection and their sums over the tail follow those entries alone, so a step costs the same whatever a
//! table's size. The sum of an entry over n steps is n times its last value, less each change times the steps that
//! came before it.

use std::ops::Range;

use crate::graph::{Graph, Node, Op, Write, Writes};
use crate::policy::MIN_TABLE_ENTRIES;

/// The tables among one replica's iterates.
#[derive(Default)]
pub(super) struct Tables {
    /// What a step writes to z, already projected.
    writes: Vec<Write>,
    /// The places in z that nothing else changes, in order. There are none without a write.
    pub entries: Vec<usize>,
    /// The interval that each coordinate of z is clipped to.
    pub limits: Vec<[f64; 2]>,
}

impl Tables {
    /// The tables of a step that takes `iterates` to `next`.
    pub fn new(graph: &mut Graph, iterates: &[Node], next: &[Node]) -> Self {
        let (moved, limits): (Vec<Node>, Vec<[f64; 2]>) =
            next.iter().map(|&next| graph.unclipped(next)).unzip();
        let Writes { mut writes, suffice } = graph.writes(iterates, &moved, MIN_TABLE_ENTRIES);
        for write in &mut writes {
            for (end, op) in [Op::Max, Op::Min].into_iter().enumerate() {
                let ends: Vec<f64> = write.span.places().map(|at| limits[at][end]).collect();
                if ends.iter().any(|end| end.is_finite()) {
                    let differ = ends.iter().any(|&end| end != ends[0]);
                    let (ends, row) =
                        (graph.parameters(if differ { &ends } else { &ends[..1] }), row(graph, write));
                    let limit = graph.pick(row, &ends);
                    write.value = graph.apply(op, &[write.value, limit]);
                }
            }
        }
        let entries = (0..iterates.len()).filter(|&at| suffice[at] && !writes.is_empty()).collect();
        Self { writes, entries, limits }
    }

    /// Whether one of the entries lies among these places.
    pub fn reach(&self, places: Range<usize>) -> bool {
        self.entries.iter().any(|at| places.contains(at))
    }

    /// `next`, with the entries as the writes leave them. That is the same once `iterates` are within their limits.
    pub fn after(&self, graph: &mut Graph, iterates: &[Node], next: &[Node]) -> Vec<Node> {
        let mut written = iterates.to_vec();
        self.writes.iter().for_each(|write| put(graph, write, write.value, &mut written));
        let mut after = next.to_vec();
        self.entries.iter().for_each(|&at| after[at] = written[at]);
        after
    }

    /// Each entry's place, with its slot of `sums` less `earlier` times the change that a step makes to it.
    pub fn sums(
        &self,
        graph: &mut Graph,
        iterates: &[Node],
        sums: &[Node],
        earlier: Node,
    ) -> Vec<(usize, Node)> {
        let (mut iterates, mut sums) = (iterates.to_vec(), sums.to_vec());
        for write in &self.writes {
            let row = row(graph, write);
            let [old, sum] = [&iterates, &sums]
                .map(|nodes| graph.pick(row, &write.span.places().map(|at| nodes[at]).collect::<Vec<_>>()));
            let loss = graph.sub(old, write.value);
            let sum = graph.mul_add(earlier, loss, sum);
            put(graph, write, write.value, &mut iterates);
            put(graph, write, sum, &mut sums);
        }
        self.entries.iter().map(|&at| (at, sums[at])).collect()
    }
}

/// The number of the place that `write` goes to, in its span.
fn row(graph: &mut Graph, write: &Write) -> Node {
    graph.with(Op::Sub, write.index, write.start as f64)
}

/// Puts `value` in `nodes`, where `write` goes.
fn put(graph: &mut Graph, write: &Write, value: Node, nodes: &mut [Node]) {
    for (place, at) in (write.start..).zip(write.span.places()) {
        nodes[at] = graph.placed(write.index, place, value, nodes[at]);
    }
}
