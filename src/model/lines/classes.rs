//! Which state is finite.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Definition, Node, Possible};
use crate::model::Recursion;
use crate::policy;

/// The inputs of the state variables that may be finite: they hold a few whole numbers, which only such variables and finite
/// draws decide. A counter passes this test, and is told apart when its states are listed.
pub(super) fn finite_state(recursion: &Recursion, domains: &FxHashMap<Node, Possible>) -> FxHashSet<Node> {
    let (graph, update) = (&recursion.graph, &recursion.update);
    let next: FxHashMap<Node, Node> = update.state.iter().map(|entry| (entry.input, entry.next)).collect();
    let is_whole =
        |input: &Node| domains.contains_key(input) && Possible::of(graph, next[input], domains).is_whole();
    let mut candidates: Vec<&[Node]> =
        recursion.state_variables.iter().map(|variable| &variable.inputs[..]).collect();
    candidates.retain(|inputs| inputs.len() <= policy::MAX_FINITE_ENTRIES && inputs.iter().all(is_whole));
    let mut finite = candidates.concat().into_iter().collect();
    drop_dependants(recursion, &mut finite);
    finite
}

/// Takes the variables out of `finite` whose next value reads anything but such variables and finite draws.
pub(super) fn drop_dependants(recursion: &Recursion, finite: &mut FxHashSet<Node>) {
    let (graph, update) = (&recursion.graph, &recursion.update);
    loop {
        let is_listed = |node: &Node| {
            graph.definition(*node) != Definition::Input
                || finite.contains(node)
                || update.laws().any(|source| source.outcome == *node)
        };
        let stray = update.state.iter().find(|entry| {
            finite.contains(&entry.input) && !graph.reachable(&[entry.next]).iter().all(is_listed)
        });
        let Some(entry) = stray else { return };
        drop_variable(recursion, finite, entry.input);
    }
}

/// Takes the variable that has the entry `input` out of `finite`.
pub(super) fn drop_variable(recursion: &Recursion, finite: &mut FxHashSet<Node>, input: Node) {
    for variable in recursion.state_variables.iter().filter(|variable| variable.inputs.contains(&input)) {
        finite.retain(|own| !variable.inputs.contains(own));
    }
}
