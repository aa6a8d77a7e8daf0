//! Results as single named numbers.

type Reader<Of> = Box<dyn Fn(&Of) -> Option<f64> + Send + Sync>;

/// A result that goes by a name in lessons, in an author's own page and in the crate.
pub struct NamedResult<Of> {
    /// The name.
    pub name: String,
    /// What it means. Results that are documented together share this.
    pub meaning: &'static str,
    read: Reader<Of>,
}

impl<Of> NamedResult<Of> {
    pub(crate) fn new(
        name: String,
        meaning: &'static str,
        read: impl Fn(&Of) -> Option<f64> + Send + Sync + 'static,
    ) -> Self {
        Self { name, meaning, read: Box::new(read) }
    }

    /// The result, if it applies and is there by now.
    pub fn of(&self, subject: &Of) -> Option<f64> {
        (self.read)(subject)
    }
}

/// Some results that share a meaning, each with its name and how to read it.
pub(crate) type Group<Of> = (&'static str, &'static [(&'static str, fn(&Of) -> Option<f64>)]);

/// The results of `groups`, in order.
pub(crate) fn from_groups<Of>(groups: &'static [Group<Of>]) -> Vec<NamedResult<Of>> {
    let mut results = Vec::new();
    for &(meaning, members) in groups {
        results.extend(members.iter().map(|&(name, read)| NamedResult::new(name.into(), meaning, read)));
    }
    results
}
