//! Works out in advance whatever depends on one finite choice alone.
//!
//! A noise value, a multiple or a function of it, and the state that its outcome leads to are all known once the
//! outcome is. Each such value that the rest of the step reads becomes a column of one table.

use rustc_hash::FxHashMap;

use super::standard::Standard;
use crate::graph::{Definition, Evaluator, Graph, Node, Op, Table};

/// The most masks that pick a row.
const MAX_MASKS: usize = 3;
/// A table is folded into another only if that takes at most this many numbers, which stay in the nearest cache.
const MAX_FOLDED: usize = 1024;
/// The most numbers in a new table.
const MAX_TABLE: usize = 1 << 18;
/// The entries of a wider table are not copied, and so stay together as a matrix.
const MAX_COPIED: usize = 32;

/// All that a value depends on.
#[derive(Clone, PartialEq)]
enum Choice {
    /// Some masks, in order. A known value has none.
    Masks(Vec<Node>),
    /// A word that picks one of so many rows.
    Row(Node, usize),
}

impl Choice {
    fn join(self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Masks(mut masks), Self::Masks(more)) => {
                for &mask in more {
                    if let Err(place) = masks.binary_search(&mask) {
                        masks.insert(place, mask);
                    }
                }
                (masks.len() <= MAX_MASKS).then_some(Self::Masks(masks))
            }
            (one, other) if one == *other || other.nodes().is_empty() => Some(one),
            (one, other) => one.nodes().is_empty().then(|| other.clone()),
        }
    }

    fn nodes(&self) -> &[Node] {
        match self {
            Self::Masks(masks) => masks,
            Self::Row(word, _) => std::slice::from_ref(word),
        }
    }

    /// The numbers in one column of its table.
    fn height(&self) -> usize {
        match self {
            Self::Masks(masks) => 2 << (2 * masks.len()),
            Self::Row(_, rows) => *rows,
        }
    }
}

/// `roots`, with tables in place of operations wherever that is less work.
pub(super) fn tabulate(graph: &mut Graph, roots: &[Node]) -> Vec<Node> {
    let mut readings: FxHashMap<Node, (Op, Vec<Node>)> = FxHashMap::default();
    for (choice, columns) in columns(graph, roots) {
        if choice.height() * columns.len() <= MAX_TABLE && saves_work(graph, &choice, &columns) {
            let table = table(graph, &choice, &columns);
            for (column, node) in (0..).zip(columns) {
                let op = match &choice {
                    Choice::Masks(masks) => Op::Choose { table, column, masks: masks.len() as u8 },
                    Choice::Row(..) => Op::Gather { table, column, shift: 0 },
                };
                readings.insert(node, (op, choice.nodes().to_vec()));
            }
        }
    }
    // What makes one choice may itself be a column of an earlier one.
    let mut images: FxHashMap<Node, Node> = FxHashMap::default();
    graph.rewrite(roots, &[], &mut |graph, node, op, operands| {
        let image = match readings.get(&node) {
            Some((op, choosers)) => {
                graph.apply(*op, &choosers.iter().map(|at| *images.get(at).unwrap_or(at)).collect::<Vec<_>>())
            }
            None if graph.operands(node) == &operands[..op.arity()] => return None,
            None => graph.apply(op, &operands),
        };
        images.insert(node, image);
        Some(image)
    })
}

/// Each choice, with the values that depend on it alone and are read by something that does not.
fn columns(graph: &Graph, roots: &[Node]) -> Vec<(Choice, Vec<Node>)> {
    let order = graph.reachable(roots);
    let mut choices: FxHashMap<Node, Choice> = FxHashMap::default();
    let mut read = vec![false; graph.size()];
    roots.iter().for_each(|root| read[root.index()] = true);
    for &node in &order {
        let Definition::Apply(op, _) = graph.definition(node) else { continue };
        let joined = |start: Choice, operands: &[Node]| {
            let mut varying = operands.iter().filter(|&&operand| graph.value(operand).is_none());
            varying.try_fold(start, |choice, operand| choice.join(choices.get(operand)?))
        };
        let operands = graph.operands(node);
        let table = table_of(graph, node);
        let inherited = joined(Choice::Masks(Vec::new()), operands).filter(|choice| {
            table.is_none_or(|table| {
                table.columns <= MAX_COPIED && choice.height() * table.columns <= MAX_FOLDED
            })
        });
        let choice = inherited.or_else(|| {
            let own = match op {
                Op::Select => joined(Choice::Masks(vec![operands[0]]), &operands[1..]),
                _ => table.map(|table| Choice::Row(operands[0], table.rows())),
            };
            operands
                .iter()
                .take(if own.is_some() { 1 } else { 3 })
                .for_each(|operand| read[operand.index()] = true);
            own
        });
        choices.extend(choice.map(|choice| (node, choice)));
    }

    let mut groups: Vec<(Choice, Vec<Node>)> = Vec::new();
    for node in order.iter().copied().filter(|node| read[node.index()]) {
        let Some(choice) = choices.remove(&node) else { continue };
        if graph.operands(node) == choice.nodes()
            && table_of(graph, node).is_some_and(|table| table.columns > MAX_COPIED)
        {
            continue;
        }
        match groups.iter_mut().find(|group| group.0 == choice) {
            Some(group) => group.1.push(node),
            None => groups.push((choice, vec![node])),
        }
    }
    groups
}

/// The model's own table that `node` reads.
fn table_of(graph: &Graph, node: Node) -> Option<&Table> {
    let Definition::Apply(Op::Gather { table, shift: 0, .. }, _) = graph.definition(node) else {
        return None;
    };
    Some(&graph.tables()[table as usize]).filter(|table| Standard::of(table).is_none())
}

/// Counts machine instructions, roughly. Finding a table's row is counted with its first column.
fn saves_work(graph: &Graph, choice: &Choice, columns: &[Node]) -> bool {
    let work = |node: Node| match graph.definition(node) {
        Definition::Apply(Op::Gather { column: 0, .. }, _) => 5,
        Definition::Apply(Op::Gather { .. } | Op::Select, _) => 2,
        Definition::Apply(Op::Call(_) | Op::Sigmoid, _) => 20,
        Definition::Apply(..) => 1,
        _ => 0,
    };
    let before: usize = graph.reachable_above(columns, choice.nodes()).into_iter().map(work).sum();
    before
        > match choice {
            Choice::Masks(masks) => 2 * masks.len() + columns.len(),
            Choice::Row(..) => 3 + 2 * columns.len(),
        }
}

/// The table of `columns`, as [`Op::Choose`] or [`Op::Gather`] reads it.
fn table(graph: &mut Graph, choice: &Choice, columns: &[Node]) -> u32 {
    let evaluator = Evaluator::new(graph, choice.nodes(), columns);
    let Choice::Masks(masks) = choice else {
        let words: Vec<f64> = (0..choice.height() as u64).map(f64::from_bits).collect();
        return graph.add_table(columns.len(), evaluator.batch(words.len(), &words).into());
    };
    let mut data = Vec::new();
    for row in 0..choice.height() as u64 / 2 {
        let mask = |lane: usize, mask: usize| f64::from_bits((row >> (2 * mask + lane) & 1).wrapping_neg());
        let points: Vec<f64> =
            (0..2 * masks.len()).map(|at| mask(at / masks.len(), at % masks.len())).collect();
        let values = evaluator.batch(2, &points);
        data.extend((0..values.len()).map(|at| values[at % 2 * columns.len() + at / 2]));
    }
    graph.add_table(2 * columns.len(), data.into())
}
