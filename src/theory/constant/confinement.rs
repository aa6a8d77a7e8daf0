//! Assumption A.1 of Lamouri, Baudry and Gast: a box that no step leaves, as far as samples show.

use super::Extent;
use super::extent::tidy;
use crate::graph::Evaluator;
use crate::theory::{Outcomes, Theory};

/// How often a box is widened in search of one that holds the iterates, and by what share each time.
const MAX_WIDENINGS: usize = 24;
const GROWTH: f64 = 0.15;
/// The points that decide which sides to move.
const FEW_POINTS: usize = 32;
/// With more coordinates the samples miss corners, and a search would end at a box that only fits them.
const MAX_COORDINATES: usize = 4;

/// Whether the iterates stay in a box.
#[derive(Default)]
pub(super) struct Confinement {
    /// A point from which a step can leave it.
    pub exit: Option<Vec<f64>>,
    /// A wider box that no step leaves, if it has an exit and such a box was found.
    pub wider: Option<Extent>,
}

impl Confinement {
    /// Steps from about `count` points of the box with every outcome. `drift` is F for `noise`.
    pub fn new(theory: &Theory, noise: &Outcomes, drift: &Evaluator, extent: &Extent, count: usize) -> Self {
        let (limits, steps) = (theory.model.layout.limits(), theory.model.step_sizes(0));
        // The first point with an exit, and for each coordinate whether a step passes its lower and its upper end.
        let exits = |extent: &Extent, count: usize| {
            let (mut first, mut sides) = (None, vec![[false; 2]; limits.len()]);
            for z in extent.points(count) {
                noise.each(drift, &z, &mut |_, values| {
                    for (axis, [low, high]) in extent.ranges.iter().enumerate() {
                        let next = z[axis] - values[axis] * steps[axis];
                        let slack = 1e-14 * low.abs().max(high.abs());
                        let below = next.is_nan() || next.max(limits[axis][0]) < low - slack;
                        let above = next.min(limits[axis][1]) > high + slack;
                        sides[axis] = [sides[axis][0] || below, sides[axis][1] || above];
                        if (below || above) && first.is_none() {
                            first = Some(z.clone());
                        }
                    }
                });
            }
            (first, sides)
        };

        let (exit, mut sides) = exits(extent, count);
        let mut wider = extent.clone();
        let searches = exit.is_some() && count > FEW_POINTS && limits.len() <= MAX_COORDINATES;
        for _ in (0..MAX_WIDENINGS).take_while(|_| searches) {
            for (range, [below, above]) in
                wider.ranges.iter_mut().zip(sides).filter(|pair| pair.1 != [false; 2])
            {
                let step = |passed: bool| if passed { GROWTH * (range[1] - range[0]) } else { 0.0 };
                *range = tidy([range[0] - step(below), range[1] + step(above)]);
            }
            let found = Some(exits(&wider, FEW_POINTS)).filter(|found| found.0.is_some());
            let (left_from, passed) = found.unwrap_or_else(|| exits(&wider, count));
            if left_from.is_none() {
                return Self { exit, wider: Some(wider) };
            }
            sides = passed;
        }
        Self { exit, wider: None }
    }
}
