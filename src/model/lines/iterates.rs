//! Which variables are iterates, which step moves each, and with what drift.

use rustc_hash::FxHashMap;

use super::store::Store;
use crate::graph::{Definition, Graph, Node, Op, Possible};
use crate::model::Recursion;
use crate::scenario::Region;

/// How an iterate moves.
pub(super) struct Motion {
    /// The place in the schedule of its step.
    pub step: Option<usize>,
    /// Why that is not the motion that theory describes, as the predicate of a sentence.
    pub fault: Option<String>,
}

/// The motion of each variable that is an iterate. One that has a declared `solution` counts as an iterate, and so does
/// every variable that holds more than whole numbers where there would otherwise be none.
pub(super) fn motions(
    recursion: &mut Recursion,
    stores: &[Store],
    domains: &FxHashMap<Node, Possible>,
    solution: &[(String, Vec<f64>)],
) -> Vec<Option<Motion>> {
    let mut motions: Vec<Option<Motion>> = stores.iter().map(|store| motion(recursion, store)).collect();
    let is_declared = |store: &Store| solution.iter().any(|(name, _)| *name == store.variable.name);
    let has_none = motions.iter().all(Option::is_none) && !stores.iter().any(is_declared);
    let is_whole = |store: &Store| Possible::of(&recursion.graph, store.entries[0], domains).is_whole();
    let any_holds_more = has_none && stores.iter().any(|store| !is_whole(store));
    for (store, motion) in stores.iter().zip(&mut motions).filter(|(_, motion)| motion.is_none()) {
        if is_declared(store) || (has_none && !(any_holds_more && is_whole(store))) {
            let step = recursion
                .step_inputs
                .iter()
                .rposition(|&step| recursion.graph.depends(&store.change, &[step]));
            *motion = Some(Motion {
                step,
                fault: Some("changes even where every step size under [steps] is 0".into()),
            });
        }
    }
    motions
}

fn motion(recursion: &mut Recursion, store: &Store) -> Option<Motion> {
    let (graph, steps) = (&mut recursion.graph, &recursion.step_inputs);
    if !vanishes(graph, &store.change, steps) {
        return None;
    }
    let name = |step: usize| &recursion.schedule.steps()[step].name;
    let read: Vec<usize> =
        (0..steps.len()).filter(|&step| graph.depends(&store.change, &[steps[step]])).collect();
    let own: Vec<usize> =
        read.iter().copied().filter(|&step| vanishes(graph, &store.change, &[steps[step]])).collect();
    let (step, fault) = match (&own[..], &read[..]) {
        (_, []) => (None, None),
        (&[step], _) => {
            let [limit, _] = drifts(graph, &store.change, steps[step], steps);
            let is_linear =
                !has_infinity(graph, &limit) && (!are_zero(graph, &limit) || are_zero(graph, &store.change));
            (Some(step), (!is_linear).then(|| format!("does not move in proportion to {}", name(step))))
        }
        (&[one, .., other], _) | ([], &[one, .., other]) => {
            (Some(other), Some(format!("moves with both {} and {}", name(one), name(other))))
        }
        ([], &[step]) => (Some(step), None),
    };
    let is_confined_twice =
        store.is_clipped() && matches!(store.variable.projection, Some(Region::Ball { .. }));
    Some(Motion {
        step,
        fault: fault
            .or_else(|| is_confined_twice.then(|| "is clipped, and is also projected onto a ball".into())),
    })
}

fn without(graph: &mut Graph, roots: &[Node], steps: &[Node]) -> Vec<Node> {
    let zero = graph.constant(0.0);
    graph.substitute(roots, &steps.iter().map(|&step| (step, zero)).collect::<Vec<_>>())
}

/// Whether the `changes` are 0 where these `steps` are.
fn vanishes(graph: &mut Graph, changes: &[Node], steps: &[Node]) -> bool {
    let left = without(graph, changes, steps);
    are_zero(graph, &left)
}

fn are_zero(graph: &Graph, nodes: &[Node]) -> bool {
    let is_zero = |node: Node| match graph.as_placed(node) {
        Some(write) => [write.value, write.entry].iter().all(|&part| graph.range(part) == [0.0; 2]),
        None => graph.value(node).map_or_else(|| graph.range(node) == [0.0; 2], |value| value == 0.0),
    };
    nodes.iter().copied().all(is_zero)
}

fn has_infinity(graph: &Graph, roots: &[Node]) -> bool {
    graph.reachable(roots).into_iter().any(|node| match graph.definition(node) {
        Definition::Apply(Op::Div, [_, divisor, _]) => graph.value(divisor) == Some(0.0),
        _ => graph.value(node).is_some_and(f64::is_infinite),
    })
}

/// −`changes`/`step`, as all `steps` go to 0 and as it is. The changes must vanish with `step`.
pub(super) fn drifts(graph: &mut Graph, changes: &[Node], step: Node, steps: &[Node]) -> [Vec<Node>; 2] {
    let (one, quotients) = (graph.constant(1.0), quotients(graph, changes, step));
    let limits = if graph.depends(&quotients, &[step]) {
        graph.along(changes, &[step], &[one])
    } else {
        quotients.clone()
    };
    [without(graph, &limits, steps), quotients]
        .map(|slopes| slopes.into_iter().map(|slope| graph.neg(slope)).collect())
}

/// (root − its value at `step` = 0)/`step` for each of `roots`. In sums and products nothing is subtracted, so no digit is lost.
fn quotients(graph: &mut Graph, roots: &[Node], step: Node) -> Vec<Node> {
    let (nodes, zero) = (graph.reachable(roots), graph.constant(0.0));
    let at_zero: FxHashMap<Node, Node> = nodes.iter().copied().zip(without(graph, &nodes, &[step])).collect();
    let mut found: FxHashMap<Node, Node> = [(step, graph.constant(1.0))].into_iter().collect();
    for node in nodes {
        let Definition::Apply(op, operands @ [a, b, _]) = graph.definition(node) else { continue };
        let [of_a, of_b, of_c] = operands.map(|operand| found.get(&operand).copied().unwrap_or(zero));
        let quotient = match op {
            _ if at_zero[&node] == node => continue,
            Op::Add | Op::Sub | Op::Neg => graph.apply(op, &[of_a, of_b]),
            Op::Mul if at_zero[&b] == zero => graph.mul(a, of_b),
            Op::Mul => graph.dot(&[of_a, at_zero[&a]], &[b, of_b]),
            Op::Div if at_zero[&b] == b => graph.div(of_a, b),
            Op::Select if at_zero[&a] == a => graph.select(a, of_b, of_c),
            _ => {
                let difference = graph.sub(node, at_zero[&node]);
                graph.div(difference, step)
            }
        };
        found.insert(node, quotient);
    }
    roots.iter().map(|root| found.get(root).copied().unwrap_or(zero)).collect()
}
