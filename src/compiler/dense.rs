//! Finds matrix products in a scalar graph, so that they run as tight loops.
//!
//! Unrolled, a dense product outgrows the processor's instruction cache and takes the browser seconds to
//! compile. A *row* here is a sum, as [`Graph::sum`] builds it, of coefficients times values. Rows over the
//! same values make a matrix. Its coefficients are known numbers, or come from tables at one shared row.

use rustc_hash::FxHashMap;

use crate::graph::{Definition, Graph, Node, Op, Table};
use crate::sorting::{sort, sort_by_key};

/// A smaller matrix is faster unrolled.
const MIN_WIDTH: usize = 6;
const MIN_ENTRIES: usize = 100;
const MIN_HEIGHT: usize = 4;
/// A matrix stays unrolled if a table of all its values would hold more numbers than this.
const MAX_TABLE: usize = 1 << 21;

/// Sums of products over the same values.
struct Matrix {
    vector: Vec<Node>,
    /// The word that picks the row of the coefficients' tables, unless all are known.
    choice: Option<Node>,
    /// Each sum, with its coefficients.
    rows: Vec<(Node, Vec<Node>)>,
}

/// `roots`, which hold only primitives, with their matrix products made explicit. `anchor` is any slot.
pub(super) fn with_products(graph: &mut Graph, roots: &[Node], anchor: Node) -> Vec<Node> {
    let mut scratch = 0;
    let mut images: FxHashMap<Node, Node> = FxHashMap::default();
    let mut matrices = find(graph, roots);
    if matrices.is_empty() {
        return roots.to_vec();
    }
    // One product may feed another, and a graph's operands come before their users.
    sort_by_key(&mut matrices, |matrix| matrix.vector.iter().copied().chain(matrix.choice).max());
    for matrix in matrices {
        let earlier: Vec<(Node, Node)> = images.iter().map(|(&sum, &image)| (sum, image)).collect();
        let vector = graph.substitute(&matrix.vector, &earlier);
        let choice = matrix.choice.unwrap_or_else(|| graph.constant(0.0));
        let choice = graph.substitute(&[choice], &earlier)[0];
        let (at, width) = (scratch, vector.len() as u16);
        let stored = (at..)
            .zip(vector)
            .fold(anchor, |before, (at, value)| graph.apply(Op::ScratchStore(at), &[before, value]));
        let table = coefficients(graph, &matrix);
        let product = graph.apply(Op::Product { table, at, width }, &[stored, choice]);
        for (at, (sum, _)) in (at + u32::from(width)..).zip(&matrix.rows) {
            images.insert(*sum, graph.apply(Op::ScratchLoad(at), &[product]));
        }
        scratch += u32::from(width) + matrix.rows.len().next_multiple_of(2) as u32;
    }
    graph.substitute(roots, &images.into_iter().collect::<Vec<_>>())
}

fn find(graph: &mut Graph, roots: &[Node]) -> Vec<Matrix> {
    let order = graph.reachable(roots);
    let mut widths = vec![0_usize; graph.size()];
    let mut whole = vec![false; graph.size()];
    roots.iter().for_each(|root| whole[root.index()] = true);
    for &node in &order {
        widths[node.index()] = match graph.definition(node) {
            Definition::Apply(Op::Add, [a, b, _]) => match (widths[a.index()], widths[b.index()]) {
                (a, b) if a.min(b) > 0 && a.abs_diff(b) <= 1 && a + b <= usize::from(u16::MAX) => a + b,
                _ => 0,
            },
            _ => usize::from(term(graph, node).is_some()),
        };
        if widths[node.index()] < 2 {
            graph.operands(node).iter().for_each(|operand| whole[operand.index()] = true);
        }
    }

    let one = graph.constant(1.0);
    let mut matrices: Vec<Matrix> = Vec::new();
    for sum in order.into_iter().filter(|node| whole[node.index()] && widths[node.index()] >= MIN_WIDTH) {
        let (mut terms, mut pending) = (Vec::new(), vec![sum]);
        while let Some(node) = pending.pop() {
            match term(graph, node) {
                Some((coefficient, value)) => terms.push((value.unwrap_or(one), coefficient)),
                None => pending.extend(graph.operands(node)),
            }
        }
        sort(&mut terms);
        let (vector, row): (Vec<Node>, Vec<Node>) = terms.into_iter().unzip();
        let mut choices = row.iter().filter_map(|&coefficient| graph.operands(coefficient).first().copied());
        let choice = choices.next();
        if choices.any(|other| Some(other) != choice) {
            continue;
        }
        match matrices.iter_mut().find(|matrix| matrix.choice == choice && matrix.vector == vector) {
            Some(matrix) => matrix.rows.push((sum, row)),
            None => matrices.push(Matrix { vector, choice, rows: vec![(sum, row)] }),
        }
    }
    matrices.retain(|matrix| {
        let entries = matrix.rows.len() * matrix.vector.len();
        matrix.rows.len() >= MIN_HEIGHT
            && (MIN_ENTRIES..=MAX_TABLE / choices(graph, matrix)).contains(&entries)
    });
    matrices
}

/// The coefficient of a term, and the value that it multiplies, if any.
fn term(graph: &Graph, node: Node) -> Option<(Node, Option<Node>)> {
    let is_known = |node: Node| graph.value(node).is_some();
    let is_tabled = |node: Node| source(graph, node).is_some();
    match graph.definition(node) {
        Definition::Apply(Op::Mul, [a, b, _]) => {
            let first = is_known(a) || (is_tabled(a) && !is_known(b));
            let (coefficient, value) = if first { (a, b) } else { (b, a) };
            (is_known(coefficient) || is_tabled(coefficient)).then_some((coefficient, Some(value)))
        }
        _ => is_known(node).then_some((node, None)),
    }
}

/// The table and the column of a coefficient that is not known.
fn source(graph: &Graph, coefficient: Node) -> Option<(&Table, u32)> {
    match graph.definition(coefficient) {
        Definition::Apply(Op::Gather { table, column, shift: 0 }, _) => {
            Some((&graph.tables()[table as usize], column))
        }
        _ => None,
    }
}

/// The number of values that the matrix can take.
fn choices(graph: &Graph, matrix: &Matrix) -> usize {
    let all = matrix.rows.iter().flat_map(|row| &row.1);
    all.filter_map(|&coefficient| Some(source(graph, coefficient)?.0.rows())).max().unwrap_or(1)
}

/// A table with a matrix in each row, column after column, padded to an even height.
fn coefficients(graph: &mut Graph, matrix: &Matrix) -> u32 {
    let (height, width) = (matrix.rows.len().next_multiple_of(2), matrix.vector.len());
    let mut data = vec![0.0; choices(graph, matrix) * width * height];
    for (choice, entries) in data.chunks_exact_mut(width * height).enumerate() {
        for (i, (_, row)) in matrix.rows.iter().enumerate() {
            for (j, &node) in row.iter().enumerate() {
                let tabled =
                    source(graph, node).map(|(table, column)| table.entry(choice & table.row_mask(), column));
                entries[j * height + i] = tabled.or(graph.value(node)).unwrap_or(f64::NAN);
            }
        }
    }
    graph.add_table(width * height, data.into())
}
