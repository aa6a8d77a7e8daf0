//! The parts of a formula that an average over the draws has to be taken of.

use rustc_hash::FxHashMap;

use crate::graph::{Definition, Graph, Node, Op};
use crate::noise::Draw;

/// A node that reads some draws, in a formula that is linear in it.
pub struct Term {
    /// The node.
    pub node: Node,
    /// The draws that it reads, in the order in which they were given.
    pub draws: Vec<Draw>,
}

/// The largest terms that `roots` are linear in, with coefficients that read no draw.
///
/// With `through_products`, it also looks into a product of factors that share no draw. The mean of `roots` is then still
/// their value at the terms' means.
pub fn terms(graph: &Graph, roots: &[Node], draws: &[Draw], through_products: bool) -> Vec<Term> {
    let order = graph.reachable(roots);
    // The places in `draws` of those that each node reads, in increasing order. A node that reads none has no entry.
    let mut reads: FxHashMap<Node, Vec<usize>> =
        draws.iter().enumerate().map(|(place, draw)| (draw.input, vec![place])).collect();
    for &node in &order {
        let mut places: Vec<usize> =
            graph.operands(node).iter().filter_map(|operand| reads.get(operand)).flatten().copied().collect();
        if !places.is_empty() {
            places.sort_unstable();
            places.dedup();
            reads.insert(node, places);
        }
    }
    let is_free = |node: Node| !reads.contains_key(&node);
    let are_independent = |a: Node, b: Node| reads[&a].iter().all(|place| !reads[&b].contains(place));
    let mut is_wanted = vec![false; graph.size()];
    roots.iter().for_each(|root| is_wanted[root.index()] = true);
    let mut found = Vec::new();
    for &node in order.iter().rev() {
        if !is_wanted[node.index()] || is_free(node) {
            continue;
        }
        let is_linear = match graph.definition(node) {
            Definition::Apply(Op::Add | Op::Sub | Op::Neg, _) => true,
            Definition::Apply(Op::Mul, [a, b, _]) => {
                is_free(a) || is_free(b) || (through_products && are_independent(a, b))
            }
            Definition::Apply(Op::Div, [_, divisor, _]) => is_free(divisor),
            Definition::Apply(Op::Select, [mask, ..]) => is_free(mask),
            _ => false,
        };
        if is_linear {
            graph.operands(node).iter().for_each(|operand| is_wanted[operand.index()] = true);
        } else {
            found.push(Term { node, draws: reads[&node].iter().map(|&place| draws[place]).collect() });
        }
    }
    found
}
