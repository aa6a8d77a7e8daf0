//! Reading and writing a table of nodes at an index that is known only at run time.
//!
//! Both are ordinary choices, so theory differentiates and averages them as it does anything else. The compiler
//! recognises their shape, and makes each one access to memory.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Definition, Graph, Node, Op};

/// The parts of a node that [`Graph::placed`] made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    /// Where the write goes.
    pub index: Node,
    /// The index at which it reaches this entry.
    pub place: usize,
    /// What it writes.
    pub value: Node,
    /// The entry before the write.
    pub entry: Node,
}

impl Graph {
    /// Entry number `index`, from 0, of at least one. An index that is out of range or not whole gives any value.
    ///
    /// It looks through the writes that [`Self::placed`] made, so that a read after a write stays one read.
    pub fn pick(&mut self, index: Node, entries: &[Node]) -> Node {
        let (mut entries, mut writes) = (entries.to_vec(), Vec::new());
        while self.value(index).is_none()
            && !self.exhausted()
            && let Some(write) = self.take_write(index, &mut entries)
        {
            writes.push(write);
        }
        let before = self.pick_as_they_are(index, &entries);
        writes.into_iter().rev().fold(before, |before, [is_hit, value]| self.select(is_hit, value, before))
    }

    /// `value` if `index` is `place`, else `entry`: one entry of a table after a write.
    pub fn placed(&mut self, index: Node, place: usize, value: Node, entry: Node) -> Node {
        if let Some(known) = self.value(index) {
            return if known == place as f64 { value } else { entry };
        }
        let is_hit = self.with(Op::Equal, index, place as f64);
        self.select(is_hit, value, entry)
    }

    /// The parts of `node`, if it is an entry after a write.
    pub fn as_placed(&self, node: Node) -> Option<Placed> {
        let Definition::Apply(Op::Select, [mask, value, entry]) = self.definition(node) else { return None };
        let Definition::Apply(Op::Equal, [index, place, _]) = self.definition(mask) else { return None };
        let place = self.literal(place).filter(|&place| place == f64::from(place as u32))? as usize;
        Some(Placed { index, place, value, entry })
    }

    /// The last of `runs` that starts at or before `index`. Each is the index at which it starts, and its value.
    pub fn pick_run(&mut self, index: Node, runs: &[(usize, Node)]) -> Node {
        if let [(_, only)] = runs {
            return *only;
        }
        let (early, late) = runs.split_at(runs.len() / 2);
        let is_late = self.apply(Op::IndexFrom(late[0].0 as u32), &[index]);
        let (early, late) = (self.pick_run(index, early), self.pick_run(index, late));
        self.select(is_late, late, early)
    }

    fn pick_as_they_are(&mut self, index: Node, entries: &[Node]) -> Node {
        if entries.iter().all(|&entry| entry == entries[0]) {
            entries[0]
        } else if self.literal(index).is_none() && entries.iter().all(|&entry| self.value(entry).is_some()) {
            let table = self.table_of(entries);
            self.apply(Op::Lookup { table, column: 0 }, &[index])
        } else if let Some(known) = self.value(index) {
            // A slider that is an index does change the graph's shape. Otherwise every entry would be computed.
            entries[(known as usize).min(entries.len() - 1)]
        } else {
            self.pick_run(index, &entries.iter().copied().enumerate().collect::<Vec<_>>())
        }
    }

    /// Undoes the last write to `entries`, or the one that reaches most of them. Gives the mask of its having gone
    /// to entry number `index`, and what it wrote there.
    fn take_write(&mut self, index: Node, entries: &mut [Node]) -> Option<[Node; 2]> {
        let writes: Vec<Option<Placed>> = entries.iter().map(|&entry| self.as_placed(entry)).collect();
        let mut reach: BTreeMap<Node, usize> = BTreeMap::new();
        writes.iter().flatten().for_each(|write| *reach.entry(write.index).or_default() += 1);
        let (written, _) = reach.into_iter().max_by_key(|pair| pair.1).filter(|pair| pair.1 > 1)?;

        // An entry that the write cannot reach has a place that no index has.
        let (mut places, mut kinds) = (vec![-1.0; entries.len()], vec![0.0; entries.len()]);
        let (mut values, mut numbers) = (Vec::new(), FxHashMap::default());
        for (at, write) in writes.into_iter().enumerate() {
            let Some(write) = write.filter(|write| write.index == written) else { continue };
            let kind = *numbers.entry(write.value).or_insert_with(|| {
                values.push(write.value);
                values.len() - 1
            });
            (entries[at], places[at], kinds[at]) = (write.entry, write.place as f64, kind as f64);
        }
        let [place, kind] = [places, kinds].map(|numbers| self.pick_number(index, &numbers));
        Some([self.apply(Op::Equal, &[written, place]), self.pick(kind, &values)])
    }

    /// One of two or more literals. Equally spaced ones need no table.
    fn pick_number(&mut self, index: Node, numbers: &[f64]) -> Node {
        let stride = numbers[1] - numbers[0];
        if numbers.windows(2).all(|two| two[1] - two[0] == stride) {
            let offset = self.with(Op::Mul, index, stride);
            return self.with(Op::Add, offset, numbers[0]);
        }
        let literals: Vec<Node> = numbers.iter().map(|&number| self.constant(number)).collect();
        self.pick_as_they_are(index, &literals)
    }
}
