//! Numbers, vectors and matrices of nodes, and the names that they go by.

use rustc_hash::FxHashMap;

use crate::formula::{Vocabulary, canonical_name};
use crate::graph::Node;
use crate::sorting::sort_by_key;

/// A matrix of nodes. A vector is one column, and a number is 1 × 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Tensor {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub columns: usize,
    /// The entries, row after row.
    pub entries: Vec<Node>,
}

impl Tensor {
    /// A number.
    pub fn scalar(node: Node) -> Self {
        Self::vector(vec![node])
    }

    /// A column vector.
    pub fn vector(entries: Vec<Node>) -> Self {
        Self::matrix(entries.len(), 1, entries)
    }

    /// A matrix from its entries, row after row.
    pub fn matrix(rows: usize, columns: usize, entries: Vec<Node>) -> Self {
        assert_eq!(entries.len(), rows * columns, "a matrix needs all its entries");
        Self { rows, columns, entries }
    }

    /// The array of this shape, whose last index runs fastest. With three indices, its matrices lie one below another.
    pub fn shaped(shape: &[usize], entries: Vec<Node>) -> Self {
        match *shape {
            [_, .., columns] => Self::matrix(entries.len() / columns, columns, entries),
            _ => Self::vector(entries),
        }
    }

    /// The lengths of its axes, where it is given `indices` of them. A row or a column takes one.
    pub(super) fn axes(&self, indices: usize) -> Vec<usize> {
        if indices == 1 && self.as_vector().is_some() {
            vec![self.entries.len()]
        } else {
            vec![self.rows, self.columns]
        }
    }

    /// The only entry, if there is just one.
    pub fn as_scalar(&self) -> Option<Node> {
        if let [only] = self.entries[..] { Some(only) } else { None }
    }

    /// The entries, if they make one column or one row.
    pub fn as_vector(&self) -> Option<&[Node]> {
        (self.rows == 1 || self.columns == 1).then_some(&self.entries)
    }

    /// Its shape, for a message: "a number", "a vector of 3" or "a 2×3 matrix".
    pub fn describe(&self) -> String {
        match (self.rows, self.columns) {
            (1, 1) => "a number".into(),
            (rows, 1) => format!("a vector of {rows}"),
            (1, columns) => format!("a row of {columns}"),
            (rows, columns) => format!("a {rows}×{columns} matrix"),
        }
    }

    pub(super) fn row(&self, row: usize) -> &[Node] {
        &self.entries[row * self.columns..][..self.columns]
    }

    pub(super) fn transposed(&self) -> Self {
        let column = |column| self.entries.iter().skip(column).step_by(self.columns).copied();
        Self::matrix(self.columns, self.rows, (0..self.columns).flat_map(column).collect())
    }
}

/// What the names in a formula stand for.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    tensors: FxHashMap<String, Tensor>,
    variables: Vec<String>,
    noises: Vec<String>,
    decaying: Vec<String>,
    /// The shape of each array that has three indices.
    layered: Vec<(String, Vec<usize>)>,
    step_index: Option<Node>,
}

impl Scope {
    /// Defines `name`, in any of its spellings, in place of what it stood for before.
    pub fn insert(&mut self, name: &str, tensor: Tensor) {
        self.tensors.insert(canonical_name(name), tensor);
    }

    /// Defines a `name` that no formula could spell, and that is in the syntax tree as it is here.
    pub fn insert_as_spelt(&mut self, name: &str, tensor: Tensor) {
        self.tensors.insert(name.into(), tensor);
    }

    /// Forgets a name in its canonical spelling.
    pub fn remove(&mut self, name: &str) {
        self.tensors.remove(name);
    }

    /// Defines `name` as an array with up to three indices.
    pub fn insert_array(&mut self, name: &str, shape: &[usize], entries: Vec<Node>) {
        self.layered.extend((shape.len() == 3).then(|| (canonical_name(name), shape.into())));
        self.insert(name, Tensor::shaped(shape, entries));
    }

    /// Defines k, unless that name is taken.
    pub fn insert_step_index(&mut self, node: Node) {
        if !self.is_taken("k") {
            self.step_index = Some(node);
            self.insert("k", Tensor::scalar(node));
        }
    }

    /// Defines `name` and `name_k` as the present size of a step.
    pub fn insert_step_size(&mut self, name: &str, size: Node) {
        self.decaying.retain(|step| step != name);
        self.insert(name, Tensor::scalar(size));
    }

    /// Whether a name in its canonical spelling is defined.
    pub fn is_taken(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The shape of `name`, if it has three indices.
    pub(super) fn layered(&self, name: &str) -> Option<&[usize]> {
        let found = self.layered.iter().find(|(own, _)| own == name);
        found.map(|(_, shape)| &shape[..]).filter(|shape| {
            self.get(name).is_some_and(|tensor| tensor.entries.len() == shape.iter().product::<usize>())
        })
    }

    /// Defines `name` as a variable of the model.
    pub fn insert_variable(&mut self, name: &str, tensor: Tensor) {
        self.variables.push(canonical_name(name));
        self.insert(name, tensor);
    }

    /// Defines `name` as noise.
    pub fn insert_noise(&mut self, name: &str, tensor: Tensor) {
        self.noises.push(canonical_name(name));
        self.insert(name, tensor);
    }

    /// Notes that `name` is the constant of a step size that decays. `name_k` then needs its own definition.
    pub fn mark_decaying(&mut self, name: &str) {
        self.decaying.push(canonical_name(name));
    }

    /// What a name in its canonical spelling stands for.
    pub fn get(&self, name: &str) -> Option<&Tensor> {
        self.tensors.get(name).filter(|tensor| !tensor.entries.is_empty())
    }
}

impl Vocabulary for Scope {
    fn shape(&self, name: &str) -> Option<(usize, usize)> {
        self.get(name).map(|tensor| (tensor.rows, tensor.columns))
    }

    fn is_variable(&self, name: &str) -> bool {
        self.variables.iter().any(|variable| variable == name)
    }

    fn is_noise(&self, name: &str) -> bool {
        self.noises.iter().any(|noise| noise == name) && !self.is_taken(&format!("{name}'"))
    }

    fn is_step_index(&self, name: &str) -> bool {
        name == "k" && self.step_index.is_some()
    }

    fn decays(&self, name: &str) -> bool {
        self.decaying.iter().any(|step| step == name)
    }

    fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> =
            self.tensors.keys().map(String::as_str).filter(|name| self.get(name).is_some()).collect();
        // The short ones first: x, y and the noise.
        sort_by_key(&mut names, |name| (name.len(), *name));
        names
    }
}
