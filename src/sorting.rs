//! Stable sorts that share one copy of the standard sort.
//!
//! The standard sorts add 1 to 2 kB to the download for each type and each comparison. These sort the items' places
//! instead. Lists of `usize`, `f64` or graph nodes are common enough to call `sort_unstable` itself.

use std::cmp::Ordering;

/// Sorts in increasing order.
pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

/// Sorts in increasing order of `key`.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

/// Sorts in the order of `compare`.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let sources = sorted_places(items.len(), &|a, b| compare(&items[a], &items[b]));
    permute(sources, &mut |a, b| items.swap(a, b));
}

/// The distinct `items`, in increasing order.
pub fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    sort(&mut items);
    items.dedup();
    items
}

#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Brings to each place the item from its source, one cycle of the permutation after another.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..sources.len() {
        let mut place = first;
        while sources[place] != first {
            swap(place, sources[place]);
            place = std::mem::replace(&mut sources[place], place);
        }
        sources[place] = place;
    }
}
