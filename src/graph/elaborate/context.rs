//! What the formulas of one model keep between them: their budget, and what is known of their indices.

use rustc_hash::FxHashMap;

use super::Possible;
use crate::formula::{FormulaError, Span};
use crate::graph::{Graph, Node};

/// The most entries that all the parts of the formulas may have together.
const MAX_ENTRIES: usize = 4 * Graph::MAX_NODES;

/// What the formulas of one model share as they are elaborated.
#[derive(Default)]
pub struct Context {
    /// The entries made so far. Copying them costs time even where it adds no node.
    pub entries: usize,
    /// The values that some inputs can take.
    pub domains: FxHashMap<Node, Possible>,
    /// Each index that is known only at run time.
    pub indices: Vec<IndexUse>,
    /// For each row that has been picked, its index, and the rows that it was picked from, one after another.
    pub rows: FxHashMap<Vec<Node>, (Node, Vec<Node>)>,
}

/// An index into something.
pub struct IndexUse {
    /// Its value, from 1.
    pub node: Node,
    /// The greatest that it may be.
    pub length: usize,
    /// What it is an index of.
    pub name: String,
    /// Where it is written.
    pub span: Span,
}

impl Context {
    /// Accounts for `count` more entries or operations, before they are made.
    pub fn spend(&mut self, graph: &Graph, count: usize, span: &Span) -> Result<(), FormulaError> {
        self.entries = self.entries.saturating_add(count);
        if self.entries <= MAX_ENTRIES && !graph.exhausted() {
            return Ok(());
        }
        let limit = Graph::MAX_NODES;
        let message = format!(
            "The model is too large: the limit is {limit} operations on numbers. A product of matrices \
             is cheaper from the right, as in A*(B*x)."
        );
        Err(FormulaError::new(span, message))
    }
}
