//! Finds the writes that [`Graph::placed`] spread over the entries of a table.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::indexed::Placed;
use super::{Graph, Node, Span};
use crate::sorting::sort_by_key;

/// `value` goes to place number `index` − `start` of `span`, if it has one.
#[derive(Clone, Copy, Debug)]
pub struct Write {
    /// Where it goes.
    pub index: Node,
    /// The index of the span's first place.
    pub start: usize,
    /// The places that it may reach.
    pub span: Span,
    /// What it writes.
    pub value: Node,
}

/// How a list of nodes changes.
#[derive(Clone, Debug, Default)]
pub struct Writes {
    /// In the order in which they happen.
    pub writes: Vec<Write>,
    /// For each place, whether they give its new value. If not, that replaces whatever they leave there.
    pub suffice: Vec<bool>,
}

impl Graph {
    /// The writes that take `before` to `after`, of those that may reach at least `least` places.
    pub fn writes(&self, before: &[Node], after: &[Node], least: usize) -> Writes {
        let histories: Vec<Option<Vec<Placed>>> =
            before.iter().zip(after).map(|(&before, &after)| self.history(before, after)).collect();
        let mut writes = likely_writes(&histories, least);

        // What each place has yet to go through, as long as the writes match its history.
        let mut rests: Vec<Option<&[Placed]>> = histories.iter().map(Option::as_deref).collect();
        for write in &writes {
            for (place, at) in (write.start..).zip(write.span.places()) {
                let is_next =
                    |next: &Placed| (next.index, next.place, next.value) == (write.index, place, write.value);
                rests[at] = rests[at]
                    .and_then(|rest| rest.split_first())
                    .filter(|split| is_next(split.0))
                    .map(|split| split.1);
            }
        }
        let suffice: Vec<bool> = rests.iter().map(|rest| rest.is_some_and(<[Placed]>::is_empty)).collect();
        writes.retain(|write| write.span.places().any(|at| suffice[at]));
        Writes { writes, suffice }
    }

    /// The writes that make `after` of `before`, the earliest first, unless something else does.
    fn history(&self, before: Node, mut after: Node) -> Option<Vec<Placed>> {
        let mut history: Vec<Placed> = Vec::new();
        while after != before {
            let write = self.as_placed(after)?;
            if !history.iter().any(|later| (later.index, later.place) == (write.index, write.place)) {
                history.push(write);
            }
            after = write.entry;
        }
        history.reverse();
        Some(history)
    }
}

/// Sorts the steps of `histories` into writes. An unusual history may not match them.
fn likely_writes(histories: &[Option<Vec<Placed>>], least: usize) -> Vec<Write> {
    let mut groups: Vec<(Placed, Vec<(usize, usize)>)> = Vec::new();
    let (mut numbers, mut repeats, mut orders) =
        (FxHashMap::default(), FxHashMap::default(), BTreeSet::new());
    for (at, history) in histories.iter().enumerate() {
        let mut earlier = None;
        for &step in history.iter().flatten() {
            // One value may go to a whole row, which is a write for each column.
            let column: &mut usize = repeats.entry((step.index, step.value, step.place)).or_default();
            let group = *numbers.entry((step.index, step.value, *column)).or_insert_with(|| {
                groups.push((step, Vec::new()));
                groups.len() - 1
            });
            *column += 1;
            groups[group].1.push((step.place, at));
            orders.extend(earlier.replace(group).map(|earlier| (earlier, group)));
        }
    }
    let mut turns = vec![0; groups.len()];
    for _ in 0..groups.len() {
        let before = turns.clone();
        orders.iter().for_each(|&(earlier, later)| turns[later] = turns[later].max(turns[earlier] + 1));
        if turns == before {
            break;
        }
    }
    let mut groups: Vec<_> = turns.into_iter().zip(groups).collect();
    sort_by_key(&mut groups, |group| group.0);
    let write = |(_, (step, points)): (usize, (Placed, Vec<_>))| {
        Span::through(&points, least).map(|(start, span)| Write {
            index: step.index,
            start,
            span,
            value: step.value,
        })
    };
    groups.into_iter().filter_map(write).collect()
}
