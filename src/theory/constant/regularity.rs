//! Whether some formulas are Lipschitz over the box: they are if it splits into cells on which their slopes have bounds.

use super::prover::{Doubt, Proof, Prover, goal};
use crate::graph::interval::{Enclosure, Estimate, Interval, maximise};
use crate::graph::{Evaluator, Node};
use crate::linalg::largest;
use crate::model::mean::cube_point;
use crate::policy::{STEEP_DISTANCES, STEEP_GROWTH};
use crate::report::point;

/// A point around which no bound on the slopes was found.
pub(super) struct Rough {
    pub at: Vec<f64>,
    /// A value there is infinite or undefined.
    undefined: bool,
    /// The difference quotients grow without end towards it.
    steep: bool,
}

impl Prover<'_> {
    /// Proves that `nodes`, which are called `name`, are Lipschitz.
    pub(super) fn lipschitz(&self, nodes: &[Node], name: &str) -> Proof<()> {
        let Some(Rough { at, undefined, steep }) = self.rough(nodes) else { return Ok(()) };
        let at = point(&at);
        Err(match (undefined, steep) {
            (true, true) => {
                Doubt::Refuted(format!("{name} is undefined at {at}, and not Lipschitz around it"))
            }
            (true, false) => Doubt::Refuted(format!("{name} is infinite or undefined at {at}")),
            (false, true) => Doubt::Refuted(format!("{name} is not Lipschitz near {at}")),
            (false, false) => {
                Doubt::Undecided(format!("No bound on the slope of {name} was found near {at}."))
            }
        })
    }

    /// Proves that a Lipschitz function with these `derivatives` is twice differentiable. The derivative of every operation
    /// that has a kink has a jump, so bounds on the derivatives' slopes rule kinks out.
    pub(super) fn smooth(&self, derivatives: &[Node], name: &str) -> Proof<()> {
        let Some(Rough { at, steep, .. }) = self.rough(derivatives) else { return Ok(()) };
        Err(if steep {
            Doubt::Refuted(format!("{name} is not twice differentiable at {}", point(&at)))
        } else {
            Doubt::Undecided(format!("No bound on the curvature of {name} was found near {}.", point(&at)))
        })
    }

    /// Nothing if `nodes` are Lipschitz.
    pub(super) fn rough(&self, nodes: &[Node]) -> Option<Rough> {
        let (function, numbers) = (self.enclosure(nodes), Evaluator::new(&self.graph, &self.inputs, nodes));
        let found = maximise(&self.domain, 1, goal(f64::MAX), &mut |_, cell| {
            let found = function.over(cell);
            let bounded = found.slopes.iter().flatten().chain(&found.values).all(|range| range.is_known());
            let z: Vec<f64> = cell.iter().map(|side| side.simplest()).collect();
            let undefined = !bounded && !largest(&numbers.at(&z)).is_finite();
            let matters = |axis: usize| f64::from(found.slopes.iter().any(|slopes| !slopes[axis].is_known()));
            Estimate {
                bound: if bounded { 0.0 } else { f64::INFINITY },
                witness: Some((z, if undefined { f64::INFINITY } else { 0.0 })),
                weights: (0..cell.len()).map(matters).collect(),
                work: function.cost(),
            }
        });
        let undefined = found.attained > 0.0;
        let at = if undefined { found.at } else { found.loosest };
        (found.bound > 0.0).then(|| Rough { steep: self.is_steep(&function, &at), at, undefined })
    }

    fn is_steep(&self, function: &Enclosure, z: &[f64]) -> bool {
        let direction = cube_point(0, z.len());
        let beside = |distance: f64| {
            let moved = z.iter().zip(&self.domain).zip(&direction).map(|((at, side), share)| {
                Interval::point(
                    (at + distance * (0.5 + share) * side.abs().high).max(side.low).min(side.high),
                )
            });
            function.values(&moved.collect::<Vec<_>>())
        };
        let quotients = STEEP_DISTANCES.map(|distance| {
            let pairs = beside(distance).into_iter().zip(beside(-0.6 * distance));
            pairs.map(|(a, b)| (a - b).abs() / Interval::point(distance)).collect::<Vec<_>>()
        });
        let grows = |entry: usize| {
            quotients.windows(2).all(|pair| pair[1][entry].low > STEEP_GROWTH * pair[0][entry].high)
        };
        (0..quotients[0].len()).any(grows)
    }
}
