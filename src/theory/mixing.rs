//! How fast the noise forgets its state.

use crate::linalg;
use crate::model::Recursion;
use crate::noise::Source;
use crate::report::{Finding, Withheld, point};

/// A gap this near to 1 is that of independent draws, up to rounding.
const ROUNDING: f64 = 1e-12;

/// −log(1 − gap) for the slowest of the sources that the drift reads, while the iterates stay at `z`. For a chain
/// with two states and the eigenvalue λ > 0, it is −log λ. Continuous state lowers it to its own rate, where that is known.
pub(crate) fn rate_at(recursion: &Recursion, z: &[f64]) -> Finding<f64> {
    let roots = recursion.drift_and_state();
    let is_read = |source: &&Source| recursion.graph.depends(&roots, &[source.outcome]);
    let mut gap: f64 = 1.0;
    for source in recursion.sources.iter().filter(|source| source.states() > 1).filter(is_read) {
        let never =
            |_| Withheld::inapplicable(format!("At {}, the noise never forgets its first state.", point(z)));
        gap = gap.min(linalg::spectral_gap(&recursion.transition_at(source, z)?).map_err(never)?);
    }
    let rate = if gap > 1.0 - ROUNDING { f64::INFINITY } else { -libm::log1p(-gap) };
    Ok(recursion.forgetting_time().map_or(rate, |time| rate.min(time.recip())))
}
