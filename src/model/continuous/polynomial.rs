//! Nodes as polynomials in the continuous state, with coefficients that read anything else.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::graph::{Definition, Graph, Node, Op};
use crate::model::recursion::Recursion;
use crate::policy::MAX_STATE_TERMS;
use crate::report::Finding;

/// The entries of the continuous state that are multiplied, in order and with repeats.
pub type Monomial = Vec<usize>;

/// The coefficient of each monomial.
pub type Polynomial = BTreeMap<Monomial, Node>;

/// The product of two monomials.
pub fn product(a: &[usize], b: &[usize]) -> Monomial {
    let mut entries = [a, b].concat();
    entries.sort_unstable();
    entries
}

/// Multiplies nodes out, within a budget of terms.
pub struct Expander {
    /// The nodes so far that read the state, each with an entry that it reads.
    found: FxHashMap<Node, (Polynomial, usize)>,
    terms: usize,
}

impl Expander {
    pub fn new(recursion: &mut Recursion) -> Self {
        let one = recursion.graph.constant(1.0);
        let entries = recursion.continuous.iter().enumerate();
        let found = entries.map(|(at, entry)| (entry.input, ([(vec![at], one)].into(), at))).collect();
        Self { found, terms: 0 }
    }

    /// The polynomial of a node under the roots so far, if it reads the state.
    pub fn known(&self, node: Node) -> Option<&Polynomial> {
        self.found.get(&node).map(|found| &found.0)
    }

    /// The polynomial of each of `roots`. `fault` ends the reason if one is none.
    pub fn expand(
        &mut self,
        recursion: &mut Recursion,
        roots: &[Node],
        fault: &str,
    ) -> Finding<Vec<Polynomial>> {
        for node in recursion.graph.reachable(roots) {
            let Definition::Apply(op, operands) = recursion.graph.definition(node) else { continue };
            let read = operands.map(|operand| self.found.get(&operand).map(|found| found.1));
            let Some(&entry) = read.iter().flatten().next().filter(|_| self.known(node).is_none()) else {
                continue;
            };
            let ([a, b, c], graph) = (operands.map(|operand| self.of(operand)), &mut recursion.graph);
            let polynomial = match (op, read) {
                (Op::Add | Op::Sub | Op::Neg, _) => {
                    termwise(graph, &a, &b, |graph, a, b| graph.apply(op, &[a, b]))
                }
                (Op::Div, [_, None, _]) => termwise(graph, &a, &a, |graph, a, _| graph.div(a, operands[1])),
                (Op::Select, [None, ..]) => {
                    termwise(graph, &b, &c, |graph, b, c| graph.select(operands[0], b, c))
                }
                (Op::Mul, _) => self.multiply(recursion, &a, &b)?,
                (Op::Div, [_, Some(entry), _]) => return Err(recursion.state_fault(entry, fault)),
                _ => return Err(recursion.state_fault(entry, fault)),
            };
            self.spend(recursion, polynomial.len())?;
            self.found.insert(node, (polynomial, entry));
        }
        Ok(roots.iter().map(|&root| self.of(root)).collect())
    }

    /// The product of two polynomials.
    pub fn multiply(
        &mut self,
        recursion: &mut Recursion,
        a: &Polynomial,
        b: &Polynomial,
    ) -> Finding<Polynomial> {
        self.spend(recursion, a.len() * b.len())?;
        let (graph, mut terms) = (&mut recursion.graph, Polynomial::new());
        for (left, &first) in a {
            for (right, &second) in b {
                if graph.value(first) != Some(0.0) && graph.value(second) != Some(0.0) {
                    let term = graph.mul(first, second);
                    terms
                        .entry(product(left, right))
                        .and_modify(|sum| *sum = graph.add(*sum, term))
                        .or_insert(term);
                }
            }
        }
        Ok(terms)
    }

    fn of(&self, node: Node) -> Polynomial {
        self.known(node).cloned().unwrap_or_else(|| [(Vec::new(), node)].into())
    }

    fn spend(&mut self, recursion: &Recursion, terms: usize) -> Finding<()> {
        self.terms = self.terms.saturating_add(terms);
        recursion.afford_moments(self.terms as f64, MAX_STATE_TERMS as f64, "terms")
    }
}

/// `combine` on the two coefficients of each monomial.
fn termwise(
    graph: &mut Graph,
    a: &Polynomial,
    b: &Polynomial,
    combine: impl Fn(&mut Graph, Node, Node) -> Node,
) -> Polynomial {
    let (zero, mut terms) = (graph.constant(0.0), Polynomial::new());
    for monomial in a.keys().chain(b.keys().filter(|monomial| !a.contains_key(*monomial))) {
        let [first, second] = [a, b].map(|side| side.get(monomial).copied().unwrap_or(zero));
        let coefficient = combine(graph, first, second);
        if graph.value(coefficient) != Some(0.0) {
            terms.insert(monomial.clone(), coefficient);
        }
    }
    terms
}
