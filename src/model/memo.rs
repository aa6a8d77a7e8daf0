//! The results of costly searches, kept for the models that would repeat them.
//!
//! Compared cases, the points of a sweep and the model after a slider's move often have the same averaged drift. A result is
//! kept under every bit that it was computed from, so it cannot matter which models came before.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use serde::Serialize;

/// The most results, and the most bytes in their keys.
const MAX_RESULTS: usize = 64;
const MAX_BYTES: usize = 2_000_000;

type Kept = (Vec<u8>, Box<dyn Any>);

/// Results by their keys, the most recently used last. Clones share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memo(Rc<RefCell<Vec<Kept>>>);

impl Memo {
    /// What `find` gives. It may read nothing that is not in `key`.
    pub fn get<T: Any + Clone>(&self, key: &impl Serialize, find: impl FnOnce() -> T) -> T {
        let Ok(key) = postcard::to_extend(key, Vec::new()) else { return find() };
        let found = self.take(&key).and_then(|kept| kept.downcast().ok()).map_or_else(find, |kept| *kept);
        self.keep(key, Box::new(found.clone()));
        found
    }

    fn take(&self, key: &[u8]) -> Option<Box<dyn Any>> {
        let mut kept = self.0.borrow_mut();
        let place = kept.iter().position(|(own, _)| own == key)?;
        Some(kept.remove(place).1)
    }

    fn keep(&self, key: Vec<u8>, found: Box<dyn Any>) {
        let mut kept = self.0.borrow_mut();
        kept.push((key, found));
        while kept.len() > MAX_RESULTS || kept.iter().map(|(key, _)| key.len()).sum::<usize>() > MAX_BYTES {
            kept.remove(0);
        }
    }
}
