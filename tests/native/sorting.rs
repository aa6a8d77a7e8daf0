//! The shared sorts against the standard ones.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::sorting::{distinct, sort_by_key};

#[test]
fn items_end_in_the_order_of_the_standard_stable_sort() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for count in [0, 1, 2, 3, 7, 21, 500] {
        let mut items: Vec<(u32, usize)> = (0..count).map(|place| (random.next_u32() % 9, place)).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        sort_by_key(&mut items, |item| item.0);
        assert_eq!(items, expected);
    }
}

#[test]
fn distinct_items_come_once_and_in_order() {
    assert_eq!(distinct(vec!["y", "x", "w", "y", "x"]), ["w", "x", "y"]);
}
