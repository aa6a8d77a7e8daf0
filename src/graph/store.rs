//! The nodes of a graph: adding, sharing, folding and walking them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Op, Table};

/// One value in a [`Graph`]. It stays valid in every later clone of that graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

impl Node {
    /// Its place in the graph. Operands come before their users.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a node is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Definition {
    /// A literal number.
    Constant(f64),
    /// A known number that must not shape the graph.
    Parameter(f64),
    /// A variable.
    Input,
    /// An operation. Operands past its arity repeat the first.
    Apply(Op, [Node; 3]),
}

/// See [`Graph::rewrite`].
pub type Rule<'a> = dyn FnMut(&mut Graph, Node, Op, [Node; 3]) -> Option<Node> + 'a;

/// A set of scalar expressions that share their common parts. A clone copies nothing until it grows.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Rc<Vec<Definition>>,
    constants: Rc<FxHashMap<u64, Node>>,
    applied: Rc<FxHashMap<(Op, [Node; 3]), Node>>,
    tables: Vec<Table>,
    /// The entries of each table that was made of known nodes, by the table's number, and the reverse.
    entries: FxHashMap<u32, Rc<[Node]>>,
    numbers: FxHashMap<Rc<[Node]>, u32>,
    operations: usize,
}

impl Graph {
    /// The most nodes that a graph may hold.
    pub const MAX_NODES: usize = 1_000_000;
    /// The most operations that may be asked of it, those that fold away included.
    const MAX_OPERATIONS: usize = 10 * Self::MAX_NODES;

    /// An empty graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// About how many bytes it takes.
    pub fn bytes(&self) -> usize {
        let numbers: usize = self.tables.iter().map(|table| table.data.len()).sum();
        24 * self.nodes.len() + 40 * self.applied.len() + 8 * numbers
    }

    /// Whether the graph has outgrown its budget. From then on every operation gives NaN at once, so
    /// code that builds from user input must check this before it trusts what it built.
    pub fn exhausted(&self) -> bool {
        self.nodes.len() > Self::MAX_NODES || self.operations > Self::MAX_OPERATIONS
    }

    /// A new variable.
    pub fn input(&mut self) -> Node {
        self.push(Definition::Input)
    }

    /// `count` new variables.
    pub fn inputs(&mut self, count: usize) -> Vec<Node> {
        (0..count).map(|_| self.input()).collect()
    }

    /// A literal number.
    pub fn constant(&mut self, value: f64) -> Node {
        if let Some(&node) = self.constants.get(&value.to_bits()) {
            return node;
        }
        let node = self.push(Definition::Constant(value));
        Rc::make_mut(&mut self.constants).insert(value.to_bits(), node);
        node
    }

    /// A number that a slider may change.
    pub fn parameter(&mut self, value: f64) -> Node {
        self.push(Definition::Parameter(value))
    }

    /// An entry of a given matrix. Zeros are literal, so that a sparse matrix costs only its entries.
    pub fn sparse(&mut self, value: f64) -> Node {
        if value == 0.0 { self.constant(0.0) } else { self.parameter(value) }
    }

    /// One parameter for each of `values`.
    pub fn parameters(&mut self, values: &[f64]) -> Vec<Node> {
        values.iter().map(|&value| self.parameter(value)).collect()
    }

    /// Adds a table, given row after row, and returns its number. Clones of one `Rc` share a number.
    pub fn add_table(&mut self, columns: usize, data: Rc<[f64]>) -> u32 {
        let same = |table: &Table| table.columns == columns && Rc::ptr_eq(&table.data, &data);
        let number = self.tables.iter().position(same).unwrap_or_else(|| {
            self.tables.push(Table { columns, data });
            self.tables.len() - 1
        });
        number as u32
    }

    /// The number of the table whose one column is these known values.
    pub(super) fn table_of(&mut self, entries: &[Node]) -> u32 {
        if let Some(&table) = self.numbers.get(entries) {
            return table;
        }
        let data = entries.iter().map(|&entry| self.value(entry).unwrap_or(f64::NAN)).collect();
        let (table, entries) = (self.add_table(1, data), Rc::<[Node]>::from(entries));
        self.numbers.insert(entries.clone(), table);
        self.entries.insert(table, entries);
        table
    }

    /// The node in one row of a table that [`Self::table_of`] made.
    pub(super) fn entry_of(&self, table: u32, row: usize) -> Option<Node> {
        self.entries.get(&table)?.get(row).copied()
    }

    /// The tables, by number.
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// Row `index` (from 0) of a table with `rows` rows, given row after row: one node for each column.
    /// Pass clones of one `Rc` to read the same table at several indices.
    pub fn lookup(&mut self, index: Node, rows: usize, data: impl Into<Rc<[f64]>>) -> Vec<Node> {
        let data = data.into();
        let columns = data.len() / rows.max(1);
        let table = self.add_table(columns.max(1), data);
        (0..columns as u32).map(|column| self.apply(Op::Lookup { table, column }, &[index])).collect()
    }

    /// `op` on `operands`: folded if they are known, simplified, and shared with an equal node.
    pub fn apply(&mut self, op: Op, operands: &[Node]) -> Node {
        self.operations += 1;
        if self.exhausted() {
            return self.constant(f64::NAN);
        }
        let mut operands = [0, 1, 2].map(|i| operands[if i < op.arity() { i } else { 0 }]);
        if matches!(op, Op::Add | Op::Mul) && operands[1] < operands[0] {
            operands = [operands[1], operands[0], operands[1]];
        }
        let reads_table = matches!(op, Op::Lookup { .. });
        if let ([Some(a), Some(b), Some(c)], false) = (operands.map(|node| self.literal(node)), reads_table) {
            return self.constant(op.apply([a, b, c], &self.tables));
        }
        if let Some(node) =
            self.simplified(op, operands).or_else(|| self.applied.get(&(op, operands)).copied())
        {
            return node;
        }
        let node = match operands.map(|node| self.value(node)) {
            [Some(a), Some(b), Some(c)] => self.parameter(op.apply([a, b, c], &self.tables)),
            _ => self.push(Definition::Apply(op, operands)),
        };
        Rc::make_mut(&mut self.applied).insert((op, operands), node);
        node
    }

    /// What `node` is.
    pub fn definition(&self, node: Node) -> Definition {
        self.nodes[node.index()]
    }

    /// The operands of `node`, if it is an operation.
    pub fn operands(&self, node: Node) -> &[Node] {
        match &self.nodes[node.index()] {
            Definition::Apply(op, operands) => &operands[..op.arity()],
            _ => &[],
        }
    }

    /// The value of a constant or a parameter.
    pub fn value(&self, node: Node) -> Option<f64> {
        match self.definition(node) {
            Definition::Constant(value) | Definition::Parameter(value) => Some(value),
            _ => None,
        }
    }

    /// The value of a constant, which no slider can change.
    pub fn literal(&self, node: Node) -> Option<f64> {
        match self.definition(node) {
            Definition::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The nodes that `roots` need, each after its operands and close before its first user.
    pub fn reachable(&self, roots: &[Node]) -> Vec<Node> {
        self.reachable_above(roots, &[])
    }

    /// As [`Self::reachable`], but leaving out `leaves` and what only they need.
    pub fn reachable_above(&self, roots: &[Node], leaves: &[Node]) -> Vec<Node> {
        let mut seen = vec![0_u8; self.size().div_ceil(8)];
        let mut is_new = |node: Node| {
            let (bits, own) = (&mut seen[node.index() / 8], 1 << (node.index() % 8));
            std::mem::replace(bits, *bits | own) & own == 0
        };
        leaves.iter().for_each(|&leaf| _ = is_new(leaf));
        let mut order = Vec::new();
        let mut pending: Vec<(Node, bool)> = roots.iter().rev().map(|&root| (root, false)).collect();
        while let Some((node, ready)) = pending.pop() {
            if ready {
                order.push(node);
            } else if is_new(node) {
                let Definition::Apply(_, [a, b, c]) = self.nodes[node.index()] else {
                    order.push(node);
                    continue;
                };
                pending.push((node, true));
                for operand in [c, b] {
                    if operand != a {
                        pending.push((operand, false));
                    }
                }
                pending.push((a, false));
            }
        }
        order
    }

    /// `roots` with each first node of `replacements` replaced by the second.
    pub fn substitute(&mut self, roots: &[Node], replacements: &[(Node, Node)]) -> Vec<Node> {
        self.rewrite(roots, replacements, &mut |_, _, _, _| None)
    }

    /// As [`Self::substitute`], and `rule` may rebuild any operation, given its node and its rewritten operands.
    pub fn rewrite(&mut self, roots: &[Node], replacements: &[(Node, Node)], rule: &mut Rule) -> Vec<Node> {
        let replaced: Vec<Node> = replacements.iter().map(|pair| pair.0).collect();
        let mut images: FxHashMap<Node, Node> = replacements.iter().copied().collect();
        let image = |images: &FxHashMap<Node, Node>, node: Node| images.get(&node).copied().unwrap_or(node);
        for node in self.reachable_above(roots, &replaced) {
            let Definition::Apply(op, [a, b, c]) = self.definition(node) else { continue };
            let operands = [image(&images, a), image(&images, b), image(&images, c)];
            let rebuilt = rule(self, node, op, operands)
                .or_else(|| (operands != [a, b, c]).then(|| self.apply(op, &operands)));
            if let Some(rebuilt) = rebuilt {
                images.insert(node, rebuilt);
            }
        }
        roots.iter().map(|&root| image(&images, root)).collect()
    }

    fn push(&mut self, definition: Definition) -> Node {
        // A plain copy would be full, and so be copied again at once.
        if Rc::strong_count(&self.nodes) > 1 {
            let mut own = Vec::with_capacity(self.nodes.len() * 5 / 4 + 256);
            own.extend_from_slice(&self.nodes);
            self.nodes = Rc::new(own);
        }
        Rc::make_mut(&mut self.nodes).push(definition);
        Node(self.nodes.len() as u32 - 1)
    }
}
