//! Puts numbers in the place of a formula's names, as the worked step shows it.

use super::{Expr, Kind, Vocabulary, resolve};
use crate::report::rounded;

/// Gives the rows of numbers that a name stands for.
type Values<'a> = &'a dyn Fn(&str) -> Option<Vec<Vec<f64>>>;

impl Vocabulary for Values<'_> {
    fn shape(&self, name: &str) -> Option<(usize, usize)> {
        self(name).map(|rows| (rows.len(), rows.first().map_or(0, Vec::len)))
    }

    /// A formula that is filled in has been accepted, so any component that it names exists.
    fn is_variable(&self, _: &str) -> bool {
        true
    }

    fn is_noise(&self, _: &str) -> bool {
        true
    }
}

impl Expr {
    /// The formula with numbers, to four digits, in place of the names that `values` knows.
    /// A vector has one number in each row.
    pub fn filled(&self, values: Values) -> Expr {
        let mut filled = resolve(self, &values).unwrap_or_else(|_| self.clone());
        filled.fill(values);
        filled
    }

    fn fill(&mut self, values: Values) {
        let rows = match &self.kind {
            Kind::Name(name) => values(name),
            Kind::Index(base, indices) => base.name().and_then(values).and_then(|rows| {
                let width = rows.first()?.len();
                let place =
                    indices.iter().try_fold(0, |place, index| Some(place * width + index.checked_sub(1)?))?;
                Some(vec![vec![*rows.concat().get(place)?]])
            }),
            _ => None,
        };
        let Some(mut rows) = rows else {
            return self.parts_mut().into_iter().for_each(|part| part.fill(values));
        };
        for value in rows.iter_mut().flatten() {
            *value = rounded(*value, 4).replace('−', "-").parse().unwrap_or(*value);
        }
        *self = Self::matrix(&rows);
    }
}
