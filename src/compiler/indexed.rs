//! Finds the reads and writes of tables of slots, so that each is one access to a lane's memory.
//!
//! [`Graph::pick`] makes a tree of choices, which becomes a *load*. [`Graph::placed`] makes a choice for each entry,
//! and together they become a *scatter*. Loads see the old slots, since scatters come at the end of the step.

use rustc_hash::FxHashMap;

use super::elementary::ROUNDER;
use crate::graph::{Definition, Graph, Node, Op, Span};

/// A smaller table is faster as choices.
const MIN_ENTRIES: usize = 5;

/// The updates of a step, with its tables in memory.
pub(super) struct Indexed {
    /// The slots that each scatter may reach.
    pub scatters: Vec<Span>,
    /// The slots that get a value of their own, after the scatters.
    pub targets: Vec<usize>,
    /// The value of each target, then the word and the value of each scatter.
    pub values: Vec<Node>,
}

/// A tree of choices, most of whose leaves are the slots of one span.
struct Read {
    index: Node,
    /// The index of the span's first slot.
    start: usize,
    span: Span,
    /// The indices from which it reads the span, or some other node.
    runs: Vec<(usize, Option<Node>)>,
}

impl Indexed {
    pub fn new(graph: &mut Graph, slots: &[Node], updates: &[(Node, Node)]) -> Self {
        let places: FxHashMap<Node, usize> = slots.iter().copied().zip(0..).collect();
        let mut after = slots.to_vec();
        updates.iter().for_each(|(slot, value)| after[places[slot]] = *value);
        let found = graph.writes(slots, &after, MIN_ENTRIES);

        // A slot that must not change is put back if a scatter may reach it.
        let is_set = |at: usize| after[at] != slots[at];
        let changed = updates.iter().map(|update| places[&update.0]).filter(|&at| is_set(at));
        let kept = (0..slots.len()).filter(|&at| !is_set(at));
        let targets: Vec<usize> = changed.chain(kept).filter(|&at| !found.suffice[at]).collect();
        let mut values: Vec<Node> = targets.iter().map(|&at| after[at]).collect();
        for write in &found.writes {
            values.extend([word(graph, write.index, write.start), write.value]);
        }
        let scatters = found.writes.iter().map(|write| write.span).collect();
        Self { scatters, targets, values: with_loads(graph, &values, &places, slots[0]) }
    }
}

/// The word with `index` − `start` in its low bits.
fn word(graph: &mut Graph, index: Node, start: usize) -> Node {
    graph.with(Op::Add, index, ROUNDER - start as f64)
}

/// `roots` with loads in place of trees of choices. `anchor` is any slot.
fn with_loads(graph: &mut Graph, roots: &[Node], places: &FxHashMap<Node, usize>, anchor: Node) -> Vec<Node> {
    let order = graph.reachable(roots);
    let (mut needed, mut reads) = (vec![false; graph.size()], FxHashMap::default());
    roots.iter().for_each(|root| needed[root.index()] = true);
    for &node in order.iter().rev() {
        if !needed[node.index()] {
            continue;
        }
        if let Some(read) = Read::new(graph, node, places) {
            let others = read.runs.iter().filter_map(|run| run.1);
            others.chain([read.index]).for_each(|other| needed[other.index()] = true);
            reads.insert(node, read);
        } else {
            graph.operands(node).iter().for_each(|operand| needed[operand.index()] = true);
        }
    }

    let mut images: FxHashMap<Node, Node> = FxHashMap::default();
    for node in order.into_iter().filter(|node| needed[node.index()]) {
        let image = |node: Node| images.get(&node).copied().unwrap_or(node);
        let rebuilt = match (reads.get(&node), graph.definition(node)) {
            (Some(read), _) => read.build(graph, &image, anchor),
            (_, Definition::Apply(op, operands)) if operands.map(image) != operands => {
                graph.apply(op, &operands.map(image))
            }
            _ => continue,
        };
        images.insert(node, rebuilt);
    }
    roots.iter().map(|root| *images.get(root).unwrap_or(root)).collect()
}

impl Read {
    fn new(graph: &Graph, root: Node, places: &FxHashMap<Node, usize>) -> Option<Self> {
        let (index, ..) = fork(graph, root)?;
        let (mut leaves, mut pending) = (Vec::new(), vec![(root, 0..usize::MAX)]);
        while let Some((node, range)) = pending.pop() {
            match fork(graph, node).filter(|fork| fork.0 == index) {
                _ if range.is_empty() => {}
                Some((_, edge, [early, late])) => pending.extend([
                    (late, range.start.max(edge)..range.end),
                    (early, range.start..range.end.min(edge)),
                ]),
                None => leaves.push((node, range)),
            }
        }
        // The first and the last leaf also take all the indices beyond them, as a load does.
        let point = |(node, range): &(Node, std::ops::Range<usize>)| {
            let is_single = range.len() == 1 || range.start == 0 || range.end == usize::MAX;
            let at = if range.end == usize::MAX { range.start } else { range.end - 1 };
            places.get(node).filter(|_| is_single).map(|&place| (at, place))
        };
        let (start, span) = Span::through(&leaves.iter().filter_map(point).collect::<Vec<_>>(), MIN_ENTRIES)?;
        let is_on = |(at, place): (usize, usize)| at >= start && span.place(at - start) == Some(place);
        let run = |leaf: &(Node, std::ops::Range<usize>)| {
            (leaf.1.start, (!point(leaf).is_some_and(is_on)).then_some(leaf.0))
        };
        let mut runs: Vec<(usize, Option<Node>)> = leaves.iter().map(run).collect();
        runs.dedup_by_key(|run| run.1);
        Some(Self { index, start, span, runs })
    }

    fn build(&self, graph: &mut Graph, image: &dyn Fn(Node) -> Node, anchor: Node) -> Node {
        let index = image(self.index);
        let raised = if self.start > 0 { graph.with(Op::Higher, index, self.start as f64) } else { index };
        let word = word(graph, raised, self.start);
        let load = graph.apply(Op::Load(self.span), &[word, anchor]);
        let runs: Vec<(usize, Node)> =
            self.runs.iter().map(|&(from, other)| (from, other.map_or(load, image))).collect();
        graph.pick_run(index, &runs)
    }
}

/// The index that `node` chooses by, the first index of its later side, and both sides.
fn fork(graph: &Graph, node: Node) -> Option<(Node, usize, [Node; 2])> {
    let Definition::Apply(Op::Select, [mask, late, early]) = graph.definition(node) else { return None };
    let Definition::Apply(Op::IndexFrom(edge), [index, ..]) = graph.definition(mask) else { return None };
    Some((index, edge as usize, [early, late]))
}
