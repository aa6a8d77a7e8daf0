//! The records of all blocks, merged in the order of the blocks whatever the order in which they arrive.

use super::record::{Record, Time};
use super::results::{Band, QUANTILES};
use crate::policy::BANDED_PATHS;

/// The total at one time.
#[derive(Debug)]
pub(super) struct CheckpointTotals {
    pub time: Time,
    pub total: Record,
    /// The quantiles of each banded column.
    pub bands: Vec<Band>,
    /// The paths that the quantiles were last taken from.
    banded: u64,
    /// The blocks merged so far.
    merged: usize,
    /// Records that came before their turn, with their blocks' numbers.
    waiting: Vec<(usize, Record)>,
}

/// The totals, in the order of their times.
#[derive(Debug, Default)]
pub(super) struct Accumulator {
    pub totals: Vec<CheckpointTotals>,
}

impl Accumulator {
    /// Enters the record of one block of a run of `paths` paths.
    pub fn enter(&mut self, time: Time, block: usize, record: Record, paths: u64) {
        let place =
            self.totals.binary_search_by_key(&time, |checkpoint| checkpoint.time).unwrap_or_else(|place| {
                let total = Record::default();
                self.totals.insert(
                    place,
                    CheckpointTotals {
                        time,
                        total,
                        bands: Vec::new(),
                        banded: 0,
                        merged: 0,
                        waiting: Vec::new(),
                    },
                );
                place
            });
        let checkpoint = &mut self.totals[place];
        checkpoint.waiting.push((block, record));
        while let Some(due) = checkpoint.waiting.iter().position(|waiting| waiting.0 == checkpoint.merged) {
            checkpoint.total.merge(checkpoint.waiting.swap_remove(due).1);
            checkpoint.merged += 1;
        }
        // Quantiles are costly, so they are taken again only when the sample has grown fourfold or is whole.
        let sampled = checkpoint.total.paths.min(BANDED_PATHS);
        if sampled > checkpoint.banded
            && (sampled >= 4 * checkpoint.banded || sampled == paths.min(BANDED_PATHS))
        {
            checkpoint.bands = checkpoint.total.samples.iter_mut().map(|values| quantiles(values)).collect();
            checkpoint.banded = sampled;
        }
    }
}

/// The quantiles, interpolated between neighbouring values. The values are left in another order.
fn quantiles(mut values: &mut [f64]) -> Band {
    if values.is_empty() || values.iter().any(|value| value.is_nan()) {
        return [f64::NAN; QUANTILES.len()];
    }
    let (last, mut passed) = (values.len() - 1, 0);
    QUANTILES.map(|level| {
        let place = level * last as f64;
        let (_, &mut lower, above) = values.select_nth_unstable_by(place as usize - passed, f64::total_cmp);
        let upper = above.iter().copied().reduce(f64::min).unwrap_or(lower);
        values = &mut std::mem::take(&mut values)[place as usize - passed..];
        passed = place as usize;
        lower + place.fract() * (upper - lower)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_interpolate_between_ranks() {
        let mut values: Vec<f64> = (0..11).map(|i| f64::from(i * 7 % 11)).collect();
        assert_eq!(quantiles(&mut values), [0.5, 2.5, 5.0, 7.5, 9.5]);
        assert_eq!(quantiles(&mut [3.0]), [3.0; 5]);
    }
}
