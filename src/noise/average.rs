//! The expectation of some nodes over one random variable.
//!
//! It is pushed through sums and through factors that do not read the variable, and the variable's
//! values are listed only under what is left. So the average of a linear drift is as small as the drift,
//! however many states the noise has.

use rustc_hash::FxHashMap;

use crate::graph::{Definition, Evaluator, Graph, Node, Op};
use crate::policy;
use crate::report::{Finding, Withheld};

/// The values of a random variable, each with its probability.
pub type Law = Vec<(f64, Node)>;

/// E[weight · node], where the weight reads no input but the variable.
type Term = (Node, Node);

/// How a [`Term`] is found.
#[derive(Clone, Copy)]
enum Plan {
    /// It is this node, which does not read the variable.
    Known(Node),
    /// By listing the variable's values in this node.
    Listed(Node),
    /// By an operation on two simpler terms.
    Split(Op, [Term; 2]),
}

/// Which inputs a node reads.
#[derive(Clone, Copy, Default)]
struct Reads {
    variable: bool,
    others: bool,
}

/// Adds averages to a graph, within a budget of nodes.
pub struct Averager<'a> {
    /// The graph that the averages are added to.
    pub graph: &'a mut Graph,
    limit: usize,
}

impl<'a> Averager<'a> {
    /// An averager with its whole budget.
    pub fn new(graph: &'a mut Graph) -> Self {
        let limit = (graph.size() + policy::MAX_AVERAGING_NODES).min(Graph::MAX_NODES * 3 / 4);
        Self { graph, limit }
    }

    /// Fails unless there is room for `nodes` more.
    pub fn afford(&self, nodes: usize) -> Finding<()> {
        let fits = self.graph.size().saturating_add(nodes) <= self.limit && !self.graph.exhausted();
        if fits { Ok(()) } else { Err(too_costly()) }
    }

    /// The expectation of each of `roots` when the input `variable` has the given law.
    pub fn average(&mut self, roots: &[Node], variable: Node, law: &Law) -> Finding<Vec<Node>> {
        let one = self.graph.constant(1.0);
        let plans = self.plans(roots, variable)?;
        let listed =
            |(_, plan): &(Term, Plan)| if let Plan::Listed(node) = plan { Some(*node) } else { None };
        let leaves: Vec<Node> = plans.iter().filter_map(listed).collect();
        // A value that never comes up must not count, even where it would give NaN.
        let law: Law = law.iter().copied().filter(|pair| self.graph.value(pair.1) != Some(0.0)).collect();
        let averages = self.list(&leaves, variable, &law)?;

        let mut found: FxHashMap<Term, Node> = FxHashMap::default();
        for (term, plan) in plans {
            let node = match plan {
                Plan::Known(node) => node,
                Plan::Listed(leaf) => averages[&leaf],
                Plan::Split(op, parts) => self.graph.apply(op, &parts.map(|part| found[&part])),
            };
            found.insert(term, node);
        }
        self.afford(0)?;
        Ok(roots.iter().map(|&root| found[&(one, root)]).collect())
    }

    /// Every term that `roots` need, each after its parts.
    fn plans(&mut self, roots: &[Node], variable: Node) -> Finding<Vec<(Term, Plan)>> {
        let one = self.graph.constant(1.0);
        let reads = reads(self.graph, roots, variable);
        let mut planned: FxHashMap<Term, Plan> = FxHashMap::default();
        let mut order = Vec::new();
        let mut pending: Vec<(Term, bool)> = roots.iter().map(|&root| ((one, root), false)).collect();
        while let Some((term, ready)) = pending.pop() {
            if ready {
                order.push((term, planned[&term]));
            } else if !planned.contains_key(&term) {
                self.afford(planned.len())?;
                let plan = plan(self.graph, &reads, term);
                planned.insert(term, plan);
                pending.push((term, true));
                if let Plan::Split(_, parts) = plan {
                    pending.extend(parts.map(|part| (part, false)));
                }
            }
        }
        Ok(order)
    }

    /// The average of each leaf, as a weighted sum over the law.
    fn list(&mut self, leaves: &[Node], variable: Node, law: &Law) -> Finding<FxHashMap<Node, Node>> {
        let probabilities: Option<Vec<f64>> = law.iter().map(|pair| self.graph.value(pair.1)).collect();
        let reads = reads(self.graph, leaves, variable);
        let (numeric, symbolic): (Vec<Node>, Vec<Node>) =
            leaves.iter().partition(|leaf| probabilities.is_some() && !reads[leaf.index()].others);

        let numbers = weighted_sums(self.graph, &numeric, variable, law, &probabilities.unwrap_or_default())?;
        let mut sums = self.graph.parameters(&numbers);

        if !symbolic.is_empty() {
            self.afford(law.len())?;
            let points: Vec<(Node, Node)> =
                law.iter().map(|&(value, weight)| (self.graph.constant(value), weight)).collect();
            sums.extend(self.weighted_copies(&symbolic, variable, &points)?);
        }
        Ok(numeric.into_iter().chain(symbolic).zip(sums).collect())
    }

    /// For each of `roots`, the sum over `points` of a weight times its value with `variable` at that point.
    pub(super) fn weighted_copies(
        &mut self,
        roots: &[Node],
        variable: Node,
        points: &[(Node, Node)],
    ) -> Finding<Vec<Node>> {
        let reads = reads(self.graph, roots, variable);
        let copied = self.graph.reachable(roots).iter().filter(|node| reads[node.index()].variable).count();
        self.afford((copied + 2 * roots.len()).saturating_mul(points.len()))?;
        let mut terms = vec![Vec::new(); roots.len()];
        for &(value, weight) in points {
            for (terms, copy) in terms.iter_mut().zip(self.graph.substitute(roots, &[(variable, value)])) {
                terms.push(self.graph.mul(weight, copy));
            }
        }
        Ok(terms.iter().map(|terms| self.graph.sum(terms)).collect())
    }
}

fn plan(graph: &mut Graph, reads: &[Reads], (weight, node): Term) -> Plan {
    let one = graph.constant(1.0);
    let free = |node: Node| !reads[node.index()].variable;
    let pure = |node: Node| !reads[node.index()].others;
    match graph.definition(node) {
        _ if free(node) && weight == one => Plan::Known(node),
        _ if free(node) => Plan::Split(Op::Mul, [(one, node), (one, weight)]),
        _ if pure(node) => Plan::Listed(graph.mul(weight, node)),
        Definition::Apply(op @ (Op::Add | Op::Sub | Op::Neg), [a, b, _]) => {
            Plan::Split(op, [(weight, a), (weight, b)])
        }
        Definition::Apply(op @ (Op::Mul | Op::Div), [a, b, _]) if free(b) => {
            Plan::Split(op, [(weight, a), (one, b)])
        }
        Definition::Apply(Op::Mul, [a, b, _]) if free(a) => Plan::Split(Op::Mul, [(one, a), (weight, b)]),
        // Only one factor becomes a weight, or nested products could give exponentially many terms.
        Definition::Apply(Op::Mul, [a, b, _]) if weight == one && (pure(a) || pure(b)) => {
            Plan::Split(Op::Mul, [if pure(a) { (a, b) } else { (b, a) }, (one, one)])
        }
        _ => Plan::Listed(graph.mul(weight, node)),
    }
}

/// What each node under `roots` reads, by its index.
fn reads(graph: &Graph, roots: &[Node], variable: Node) -> Vec<Reads> {
    let mut reads = vec![Reads::default(); graph.size()];
    for node in graph.reachable(roots) {
        let input = graph.definition(node) == Definition::Input;
        let mut found = Reads { variable: node == variable, others: input && node != variable };
        for operand in graph.operands(node) {
            found.variable |= reads[operand.index()].variable;
            found.others |= reads[operand.index()].others;
        }
        reads[node.index()] = found;
    }
    reads
}

/// The averages of nodes that read only `variable`. One that cancels down to rounding is exactly 0.
fn weighted_sums(
    graph: &Graph,
    nodes: &[Node],
    variable: Node,
    law: &Law,
    probabilities: &[f64],
) -> Finding<Vec<f64>> {
    let evaluator = Evaluator::new(graph, &[variable], nodes);
    if evaluator.cost().saturating_mul(law.len()) > policy::MAX_AVERAGING_OPERATIONS {
        return Err(too_costly());
    }
    let mut sums = vec![(0.0, 0.0); nodes.len()];
    for (&(value, _), probability) in law.iter().zip(probabilities) {
        for ((sum, size), number) in sums.iter_mut().zip(evaluator.at(&[value])) {
            *sum += probability * number;
            *size += (probability * number).abs();
        }
    }
    Ok(sums.into_iter().map(|(sum, size)| if sum.abs() < 1e-15 * size { 0.0 } else { sum }).collect())
}

fn too_costly() -> Withheld {
    Withheld::too_costly(
        "The averaged drift is too costly to work out: too many values of the noise enter it nonlinearly, \
         or a chain that depends on the iterates has too many states.",
    )
}
