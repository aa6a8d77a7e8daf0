//! Formulas as polynomials in the step sizes.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::graph::{Definition, Graph, Node, Op};
use crate::policy::MAX_STEP_PRODUCTS;
use crate::report::{Finding, Withheld};
use crate::sorting::distinct;

/// A product of step sizes, as their places in the schedule in increasing order.
pub type Product = Vec<usize>;

type Polynomial = BTreeMap<Product, Node>;

/// The products of `steps` that `roots` are sums of, with the empty one first. Then, product after product, each root's coefficient.
pub fn expand(graph: &mut Graph, roots: &[Node], steps: &[Node]) -> Finding<(Vec<Product>, Vec<Node>)> {
    let (zero, one) = (graph.constant(0.0), graph.constant(1.0));
    // A node that reads no step has no entry.
    let mut found: FxHashMap<Node, Polynomial> =
        steps.iter().enumerate().map(|(place, &step)| (step, [(vec![place], one)].into())).collect();
    let of = |found: &FxHashMap<Node, Polynomial>, node: Node| {
        found.get(&node).cloned().unwrap_or_else(|| [(Vec::new(), node)].into())
    };
    for node in graph.reachable(roots) {
        let Definition::Apply(op, operands @ [a, b, c]) = graph.definition(node) else { continue };
        let polynomial = match (op, operands.map(|operand| found.contains_key(&operand))) {
            (_, [false, false, false]) => continue,
            (Op::Add | Op::Sub | Op::Neg, _) => {
                by_terms([of(&found, a), of(&found, b)], zero, &mut |pair| graph.apply(op, &pair))
            }
            (Op::Select, [false, ..]) => {
                by_terms([of(&found, b), of(&found, c)], zero, &mut |[yes, no]| graph.select(a, yes, no))
            }
            (Op::Div, [_, false, _]) => {
                let mut quotient = of(&found, a);
                quotient.values_mut().for_each(|top| *top = graph.div(*top, b));
                quotient
            }
            (Op::Mul, _) => multiplied(graph, &of(&found, a), &of(&found, b)),
            _ => {
                return Err(Withheld::inapplicable(
                    "Under steps that change with k, exact moments need an update that is a polynomial in the step sizes.",
                ));
            }
        };
        affordable(polynomial.len())?;
        found.insert(node, polynomial);
    }
    let polynomials: Vec<Polynomial> = roots.iter().map(|&root| of(&found, root)).collect();
    let products =
        distinct(polynomials.iter().flat_map(Polynomial::keys).cloned().chain([Vec::new()]).collect());
    affordable(products.len())?;
    let coefficients = products
        .iter()
        .flat_map(|product| polynomials.iter().map(move |root| root.get(product).copied().unwrap_or(zero)))
        .collect();
    Ok((products, coefficients))
}

fn by_terms(pair: [Polynomial; 2], zero: Node, combine: &mut dyn FnMut([Node; 2]) -> Node) -> Polynomial {
    let term = |product: &Product| {
        (product.clone(), combine(pair.each_ref().map(|side| side.get(product).copied().unwrap_or(zero))))
    };
    let mut combined = Polynomial::new();
    combined.extend(pair.iter().flat_map(Polynomial::keys).map(term));
    combined
}

fn multiplied(graph: &mut Graph, left: &Polynomial, right: &Polynomial) -> Polynomial {
    let (mut total, zero) = (Polynomial::new(), graph.constant(0.0));
    for ((first, &a), (second, &b)) in left.iter().flat_map(|one| right.iter().map(move |other| (one, other)))
    {
        let mut product = [&first[..], second].concat();
        product.sort_unstable();
        let sum = total.entry(product).or_insert(zero);
        *sum = graph.mul_add(a, b, *sum);
    }
    total
}

fn affordable(products: usize) -> Finding<()> {
    if products <= MAX_STEP_PRODUCTS {
        return Ok(());
    }
    Err(Withheld::too_costly(format!(
        "Exact moments are given for an update with at most {MAX_STEP_PRODUCTS} different products of step sizes."
    )))
}
