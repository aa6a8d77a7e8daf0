//! The order of a step's operations.

use crate::graph::{Graph, Node};

/// A value with more readers than this is a common factor, which stays in a register.
const MAX_FOLLOWED: usize = 4;

/// The nodes that `roots` need above `leaves`. As far as they can, a value's readers follow it at once, while
/// it is still in a register.
pub(super) fn order(graph: &Graph, roots: &[Node], leaves: &[Node]) -> Vec<Node> {
    let nodes = graph.reachable_above(roots, leaves);
    let mut order = Vec::new();
    let mut waiting = vec![false; graph.size()];
    let mut readers = vec![(0, [None; MAX_FOLLOWED]); graph.size()];
    for &node in &nodes {
        if graph.operands(node).is_empty() {
            order.push(node);
            continue;
        }
        waiting[node.index()] = true;
        for operand in graph.operands(node) {
            let (count, first) = &mut readers[operand.index()];
            first[*count % MAX_FOLLOWED] = Some(node);
            *count += 1;
        }
    }
    let mut pending: Vec<Node> = nodes.into_iter().rev().collect();
    while let Some(node) = pending.pop() {
        if waiting[node.index()] && !graph.operands(node).iter().any(|operand| waiting[operand.index()]) {
            waiting[node.index()] = false;
            order.push(node);
            let (count, first) = &readers[node.index()];
            pending.extend(first.get(..*count).unwrap_or(&[]).iter().rev().flatten());
        }
    }
    order
}
