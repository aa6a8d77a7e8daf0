//! The records of all blocks, merged in the order of the blocks whatever the order in which they arrive.

use super::record::{BANDED_PATHS, Moment, Record};
use super::results::{Band, QUANTILES};

/// The total at one moment.
#[derive(Debug)]
pub(super) struct Page {
    pub moment: Moment,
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

/// The totals, in the order of their moments.
#[derive(Debug, Default)]
pub(super) struct Ledger {
    pub pages: Vec<Page>,
}

impl Ledger {
    /// Enters the record of one block of a run of `paths` paths.
    pub fn enter(&mut self, moment: Moment, block: usize, record: Record, paths: u64) {
        let place = self.pages.binary_search_by_key(&moment, |page| page.moment).unwrap_or_else(|place| {
            let total = Record::default();
            self.pages.insert(
                place,
                Page { moment, total, bands: Vec::new(), banded: 0, merged: 0, waiting: Vec::new() },
            );
            place
        });
        let page = &mut self.pages[place];
        page.waiting.push((block, record));
        while let Some(due) = page.waiting.iter().position(|waiting| waiting.0 == page.merged) {
            page.total.merge(page.waiting.swap_remove(due).1);
            page.merged += 1;
        }
        // Quantiles are costly, so they are taken again only when the sample has grown fourfold or is whole.
        let sampled = page.total.paths.min(BANDED_PATHS);
        if sampled > page.banded && (sampled >= 4 * page.banded || sampled == paths.min(BANDED_PATHS)) {
            page.bands = page.total.samples.iter_mut().map(|values| quantiles(values)).collect();
            page.banded = sampled;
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
