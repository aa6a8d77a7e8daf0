//! The mean of one quantity across paths, with its standard error.

use serde::{Deserialize, Serialize};

use crate::policy::MIN_PATHS_FOR_TAILS;

/// A mean across paths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean.
    pub value: f64,
    /// Its standard error: 0 for a model with no randomness, and otherwise `None` for a single path, or where
    /// rare outcomes were drawn too seldom.
    pub se: Option<f64>,
}

/// The first two moments and the range of some values. Deviations are kept, not squares, so nothing cancels.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Summary {
    pub count: u64,
    pub mean: f64,
    /// The sum of the squared deviations from the mean.
    pub scatter: f64,
    pub low: f64,
    pub high: f64,
}

impl Summary {
    pub fn of(values: &[f64]) -> Self {
        let first = values.first().copied().unwrap_or(f64::NAN);
        let (mut total, mut low, mut high) = (0.0, first, first);
        for &value in values {
            total += value - first;
            low = if value < low { value } else { low };
            high = if value > high { value } else { high };
        }
        let mean = first + total / values.len() as f64;
        let scatter = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        Self { count: values.len() as u64, mean, scatter, low, high }
    }

    /// Adds the values of `other` (Chan, Golub and LeVeque).
    pub fn merge(&mut self, other: &Self) {
        if self.count == 0 {
            *self = *other;
        } else if other.count > 0 {
            let (shift, share) =
                (other.mean - self.mean, other.count as f64 / (self.count + other.count) as f64);
            self.scatter += other.scatter + shift * shift * self.count as f64 * share;
            self.mean += shift * share;
            self.count += other.count;
            (self.low, self.high) = (self.low.min(other.low), self.high.max(other.high));
        }
    }

    /// `None` if there are no values, or one of them is not a finite number.
    pub fn estimate(&self, random: bool) -> Option<Estimate> {
        let count = self.count as f64;
        let se = if random {
            (self.count > 1).then(|| (self.scatter / (count - 1.0) / count).sqrt())
        } else {
            Some(0.0)
        };
        (self.mean.is_finite() && self.scatter.is_finite()).then_some(Estimate { value: self.mean, se })
    }

    /// Whether one value carries over half of the variance, and stands out by more than `rounding`.
    pub fn is_heavy_tailed(&self, rounding: f64) -> bool {
        let farthest = (self.high - self.mean).max(self.mean - self.low);
        self.count >= MIN_PATHS_FOR_TAILS && farthest > rounding && farthest * farthest > self.scatter / 2.0
    }
}
