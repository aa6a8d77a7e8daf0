//! One step as it is simulated: what it draws, and where it takes the variables.

use rustc_hash::FxHashMap;

use crate::graph::{Definition, Graph, Node, Op};
use crate::noise::Source;

/// A factor counts as shared from this many uses on.
const MIN_COMMON: usize = 4;

/// The step, of the iterates, the state, the draws, the step sizes and k.
#[derive(Clone, Default)]
pub(crate) struct Update {
    /// The finite noise that keeps its own state.
    pub sources: Vec<Source>,
    /// The draws of an index whose law reads the state, or the draws before it.
    pub choices: Vec<Choice>,
    /// The numbers of the variables that are no iterates.
    pub state: Vec<StateEntry>,
    /// z after the step, projected.
    pub next: Vec<Node>,
    /// What must not happen in a step.
    pub guards: Vec<Guard>,
}

/// One draw among finitely many outcomes.
#[derive(Clone)]
pub(crate) struct Choice {
    /// Its laws, one for each state of this source. Where an outcome leads is of no concern.
    pub laws: Source,
    /// The number of the law that holds, from 0.
    pub row: Node,
}

/// One number of a variable that is state.
#[derive(Clone)]
pub(crate) struct StateEntry {
    /// The input that holds it before the step.
    pub input: Node,
    /// Its value after the step.
    pub next: Node,
    /// The values at which it may start, each with its probability.
    pub start: Vec<(f64, f64)>,
}

/// A fault that shows only as the model runs. It ends the path.
#[derive(Clone)]
pub(crate) struct Guard {
    /// The mask of the lanes that have it.
    pub is_broken: Node,
    /// What went wrong, as the end of a sentence.
    pub cause: String,
}

impl Update {
    /// Whether the theory's sources are these very ones, so that a step knows their outcomes.
    pub fn has_sources_only(&self) -> bool {
        self.choices.is_empty() && self.state.is_empty()
    }

    /// The sources, and then the laws of the choices.
    pub fn laws(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().chain(self.choices.iter().map(|choice| &choice.laws))
    }
}

/// `from` − `sizes`·`drift`. Where many coordinates share a factor, as a TD error, the size multiplies that once.
pub(crate) fn descend(graph: &mut Graph, from: &[Node], sizes: &[Node], drift: &[Node]) -> Vec<Node> {
    let one = graph.constant(1.0);
    let mut uses: FxHashMap<Node, usize> = FxHashMap::default();
    let products: Vec<Option<Vec<[Node; 2]>>> = drift.iter().map(|&entry| products(graph, entry)).collect();
    products.iter().flatten().flatten().flatten().for_each(|&factor| *uses.entry(factor).or_default() += 1);
    let moved = |at: usize| {
        let common_first = |&[a, b]: &[Node; 2]| {
            let factors = if uses[&a] < uses[&b] { [b, a] } else { [a, b] };
            (uses[&factors[0]] >= MIN_COMMON).then_some(factors)
        };
        let terms = products[at].as_ref().and_then(|terms| terms.iter().map(common_first).collect());
        let term = |[common, own]: [Node; 2]| {
            let scaled = graph.mul(sizes[at], common);
            graph.mul(scaled, own)
        };
        let terms: Vec<Node> =
            terms.unwrap_or_else(|| vec![[one, drift[at]]]).into_iter().map(term).collect();
        let change = graph.sum(&terms);
        graph.sub(from[at], change)
    };
    (0..from.len()).map(moved).collect()
}

/// The factors of each term, if `node` is a product or the sum of two.
fn products(graph: &Graph, node: Node) -> Option<Vec<[Node; 2]>> {
    let factors = |node: Node| match graph.definition(node) {
        Definition::Apply(Op::Mul, [a, b, _]) => Some([a, b]),
        _ => None,
    };
    match graph.definition(node) {
        Definition::Apply(Op::Add, [a, b, _]) => Some(vec![factors(a)?, factors(b)?]),
        _ => Some(vec![factors(node)?]),
    }
}
