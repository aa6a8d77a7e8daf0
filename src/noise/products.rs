//! The expectation of products of table entries, such as ρ φ(s) φ(s′)ᵀθ, under a law of plain numbers.
//!
//! Listing every outcome under each of d² products is too slow for a large source. But an entry depends on the outcome only
//! through its index, which has far fewer values. So the outcomes are summed into the values of one index first, and the cost is
//! d·outcomes + d²·states.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::graph::{Definition, Evaluator, Graph, Node, Op};
use crate::policy;

/// The table entries in a product, sorted. The node 1 fills the places that are left.
type Entries = [Node; 3];

/// `factor` · `free` · `weight` · `entries`.
#[derive(Clone, Copy)]
struct Product {
    factor: f64,
    /// It does not read the outcome.
    free: Node,
    /// It reads nothing but the outcome.
    weight: Node,
    entries: Entries,
}

/// The expectation of a weight times entries at two indices. Neighbours in this order share most of their work.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    weight: Node,
    indices: [Node; 2],
    /// The entries at the second index, and those at the first.
    far: Entries,
    near: Entries,
}

/// The expectation of each of `roots`, when the input `outcome` is i with probability `law[i]`. There is none unless they
/// are sums of such products, and few enough.
pub(super) fn average(graph: &mut Graph, roots: &[Node], outcome: Node, law: &[f64]) -> Option<Vec<Node>> {
    let mut expansion = Expansion { one: graph.constant(1.0), graph, outcome, count: 0 };
    let sums = expansion.sums(roots)?;
    let mut means = BTreeMap::new();
    for product in sums.iter().flatten() {
        means.insert(expansion.moment(product)?, 0.0);
    }
    integrate(expansion.graph, outcome, law, &mut means)?;
    let mean = |sum: &Vec<Product>| {
        let mut coefficients: BTreeMap<Node, f64> = BTreeMap::new();
        for product in sum {
            *coefficients.entry(product.free).or_default() +=
                product.factor * means[&expansion.moment(product)?];
        }
        let (free, coefficients): (Vec<Node>, Vec<f64>) = coefficients.into_iter().unzip();
        Some(expansion.graph.times(&[coefficients], &free)[0])
    };
    sums.iter().map(mean).collect()
}

struct Expansion<'a> {
    graph: &'a mut Graph,
    outcome: Node,
    one: Node,
    /// The products made so far.
    count: usize,
}

/// A node multiplied out, and what it reads.
struct Expanded {
    products: Vec<Product>,
    reads_outcome: bool,
    reads_others: bool,
    reads_entries: bool,
}

impl Expansion<'_> {
    /// Each of `roots` as a sum of products, if some have entries.
    fn sums(&mut self, roots: &[Node]) -> Option<Vec<Vec<Product>>> {
        let nodes = self.graph.reachable(roots);
        nodes.iter().find_map(|&node| self.index(node))?;
        let unit = Product { factor: 1.0, free: self.one, weight: self.one, entries: [self.one; 3] };
        let mut found: FxHashMap<Node, Expanded> = FxHashMap::default();
        for node in nodes {
            let definition = self.graph.definition(node);
            let any =
                |has: fn(&Expanded) -> bool| self.graph.operands(node).iter().any(|part| has(&found[part]));
            let reads_outcome = node == self.outcome || any(|part| part.reads_outcome);
            let reads_others =
                (definition == Definition::Input && !reads_outcome) || any(|part| part.reads_others);
            let is_entry = reads_outcome && !reads_others && self.index(node).is_some();
            let reads_entries = is_entry || any(|part| part.reads_entries);
            let whole = Product { weight: node, ..unit };
            let products = match (self.graph.value(node), definition) {
                (Some(factor), _) => vec![Product { factor, ..unit }],
                _ if !reads_outcome => vec![Product { free: node, ..unit }],
                _ if is_entry => vec![Product { entries: [node, self.one, self.one], ..unit }],
                (_, Definition::Apply(op, [a, b, _])) if reads_entries || reads_others => self
                    .applied(op, &found[&a].products, &found[&b].products)
                    .or_else(|| (!reads_others).then(|| vec![whole]))?,
                _ => vec![whole],
            };
            found.insert(node, Expanded { products, reads_outcome, reads_others, reads_entries });
        }
        let reads_entries = roots.iter().any(|root| found[root].reads_entries);
        reads_entries.then(|| roots.iter().map(|root| found[root].products.clone()).collect())
    }

    /// The index at which `node` reads a table, unless that is the outcome itself.
    fn index(&self, node: Node) -> Option<Node> {
        let Definition::Apply(Op::Lookup { .. }, [index, ..]) = self.graph.definition(node) else {
            return None;
        };
        (index != self.outcome).then_some(index)
    }

    fn applied(&mut self, op: Op, a: &[Product], b: &[Product]) -> Option<Vec<Product>> {
        self.count += if op == Op::Mul { a.len().saturating_mul(b.len()) } else { a.len() + b.len() }
            .min(policy::MAX_AVERAGING_PRODUCTS);
        if self.count >= policy::MAX_AVERAGING_PRODUCTS {
            return None;
        }
        let negated = |product: &Product| Product { factor: -product.factor, ..*product };
        match (op, b) {
            (Op::Add, _) => Some([a, b].concat()),
            (Op::Sub, _) => Some(a.iter().copied().chain(b.iter().map(negated)).collect()),
            (Op::Neg, _) => Some(a.iter().map(negated).collect()),
            (Op::Mul, _) => a
                .iter()
                .flat_map(|a| b.iter().map(move |b| (a, b)))
                .map(|(a, b)| self.product(a, b))
                .collect(),
            (Op::Div, &[divisor]) if divisor.entries == [self.one; 3] => {
                let [free, weight] =
                    [divisor.free, divisor.weight].map(|part| self.graph.div(self.one, part));
                self.applied(Op::Mul, a, &[Product { factor: 1.0 / divisor.factor, free, weight, ..divisor }])
            }
            _ => None,
        }
    }

    /// Fails where the product has two free parts, or too many entries.
    fn product(&mut self, a: &Product, b: &Product) -> Option<Product> {
        let (one, mut entries) = (self.one, a.entries);
        for &entry in b.entries.iter().filter(|&&entry| entry != one) {
            *entries.iter_mut().find(|place| **place == one)? = entry;
        }
        entries.sort_unstable();
        let mut times = |a: Node, b: Node| match (a == one, b == one) {
            (true, _) => b,
            (_, true) => a,
            _ => self.graph.mul(a, b),
        };
        (a.free == one || b.free == one).then(|| Product {
            factor: a.factor * b.factor,
            free: times(a.free, b.free),
            weight: times(a.weight, b.weight),
            entries,
        })
    }

    /// Fails where the entries have three indices. The node 1 stands for an index that there is not.
    fn moment(&self, product: &Product) -> Option<Moment> {
        let own = product.entries.map(|entry| self.index(entry));
        let [first, last] =
            [own.iter().flatten().min(), own.iter().flatten().max()].map(|index| index.copied());
        let at = |index: Option<Node>| {
            let mut entries =
                [0, 1, 2].map(|place| if own[place] == index { product.entries[place] } else { self.one });
            entries.sort_unstable();
            entries
        };
        let second = last.filter(|_| last != first);
        own.iter().all(|index| [None, first, last].contains(index)).then(|| Moment {
            weight: product.weight,
            indices: [first, second].map(|index| index.unwrap_or(self.one)),
            far: at(second),
            near: at(first),
        })
    }
}

/// Fills in the `means`. Fails where that is too costly, or an index is out of range.
fn integrate(graph: &Graph, outcome: Node, law: &[f64], means: &mut BTreeMap<Moment, f64>) -> Option<()> {
    // An outcome that never comes up must not count, even where it would give NaN.
    let outcomes: Vec<f64> = (0..law.len()).filter(|&at| law[at] != 0.0).map(|at| at as f64).collect();
    let (mut columns, mut left) =
        (Columns { graph, found: FxHashMap::default() }, policy::MAX_AVERAGING_OPERATIONS);
    let mut spend = |operations: usize| left.checked_sub(operations).map(|rest| left = rest);
    let mut means: Vec<(&Moment, &mut f64)> = means.iter_mut().collect();
    for group in means.chunk_by_mut(|(a, _), (b, _)| (a.weight, a.indices) == (b.weight, b.indices)) {
        let Moment { weight, indices: [first, second], .. } = *group[0].0;
        let evaluator = Evaluator::new(graph, &[outcome], &[weight, first, second]);
        spend((evaluator.cost() + 1).saturating_mul(outcomes.len()))?;
        let values = evaluator.batch(outcomes.len(), &outcomes);
        let point = |(row, &outcome): (&[f64], &f64)| {
            (law[outcome as usize] * row[0], row[1] as usize, row[2] as usize)
        };
        let points: Vec<(f64, usize, usize)> = values.chunks(3).zip(&outcomes).map(point).collect();
        let last = points.iter().fold([0; 2], |last, point| [last[0].max(point.1), last[1].max(point.2)]);
        for alike in group.chunk_by_mut(|(a, _), (b, _)| a.far == b.far) {
            spend(last[0].saturating_add(1).saturating_mul(alike.len()).saturating_add(points.len()))?;
            spend(last[1])?;
            let (far, mut sums) =
                (columns.times(&alike[0].0.far, vec![1.0; last[1] + 1])?, vec![0.0; last[0] + 1]);
            // Neighbours mostly add to one sum, which need not pass through memory between them.
            let (mut at, mut sum) = (0, 0.0);
            for &(mass, first, second) in &points {
                if first != at {
                    sums[at] = sum;
                    (at, sum) = (first, sums[first]);
                }
                sum += mass * far[second];
            }
            sums[at] = sum;
            for (moment, mean) in alike {
                **mean = columns.times(&moment.near, sums.clone())?.iter().sum();
            }
        }
    }
    Some(())
}

/// The columns of the tables, each in one piece.
struct Columns<'a> {
    graph: &'a Graph,
    found: FxHashMap<Node, Vec<f64>>,
}

impl Columns<'_> {
    /// Each of `values` times the `entries` at its place.
    fn times(&mut self, entries: &Entries, mut values: Vec<f64>) -> Option<Vec<f64>> {
        for &entry in entries {
            let Definition::Apply(Op::Lookup { table, column }, _) = self.graph.definition(entry) else {
                continue;
            };
            let table = &self.graph.tables()[table as usize];
            let all = || (0..table.rows()).map(|row| table.entry(row, column)).collect();
            let column = self.found.entry(entry).or_insert_with(all).get(..values.len())?;
            values
                .iter_mut()
                .zip(column)
                .filter(|(value, _)| **value != 0.0)
                .for_each(|(value, entry)| *value *= entry);
        }
        Some(values)
    }
}
