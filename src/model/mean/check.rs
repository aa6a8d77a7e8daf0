//! Whether the quadrature behind an averaged drift has converged.

use super::field::cube_point;
use super::rounding::with_rounding;
use crate::graph::{Graph, Node, Tape};
use crate::linalg::largest;

/// F̄ by the fine rules and by the coarse ones, and what their difference is measured against.
#[derive(Clone, Debug)]
pub(super) struct QuadratureCheck {
    /// From z and a direction to both versions of F̄, one after the other: their values, their first derivatives and
    /// their second ones.
    derivatives: [Tape; 3],
    /// From z to F̄ with the draws held at two values.
    held: Tape,
}

impl QuadratureCheck {
    /// `both` is the fine version followed by the coarse one, and `held` is F̄ with the draws held at two values.
    pub fn new(graph: &Graph, state: &[Node], both: &[Node], held: &[Node]) -> Self {
        let mut graph = graph.clone();
        let direction = graph.inputs(state.len());
        let slopes = graph.along(both, state, &direction);
        let bends = graph.along(&slopes, state, &direction);
        let inputs = [state, &direction].concat();
        let derivatives = [both, &slopes, &bends].map(|outputs| Tape::new(&graph, &inputs, outputs));
        Self { derivatives, held: Tape::new(&graph, state, held) }
    }

    /// The largest relative difference between the two versions at `z`, in their derivatives up to `order`.
    pub fn error(&self, z: &[f64], order: usize) -> f64 {
        let direction = cube_point(0, z.len()).into_iter().map(|share| 0.5 + share);
        let point: Vec<f64> = z.iter().copied().chain(direction).collect();
        let found: Vec<_> =
            self.derivatives[..=order].iter().map(|tape| with_rounding(tape, &point)).collect();
        let held = with_rounding(&self.held, z).0;
        let (size, mut worst) = (held.len() / 2, 0.0_f64);
        for row in 0..size {
            let fine = |order: usize| found[order].0[row];
            // What the draws do to the value sets its scale, and with the slope, that of the curvature.
            let effects = [held[row], held[size + row]].map(|value| value - fine(0));
            let effect =
                effects.iter().map(|effect| effect.abs()).filter(|effect| effect.is_finite()).sum::<f64>();
            for (order, (values, rounding)) in found.iter().enumerate() {
                let coarse = values[size + row];
                if !fine(order).is_finite() && !coarse.is_finite() {
                    continue;
                }
                let scale = match order {
                    0 => effect,
                    1 => fine(1).abs(),
                    _ => fine(2).abs().max(fine(1) * fine(1) / effect),
                };
                let excess =
                    largest(&[fine(order) - coarse]) - (rounding[row] + rounding[size + row]).min(f64::MAX);
                worst = if excess > 0.0 { worst.max(largest(&[excess / scale])) } else { worst };
            }
        }
        worst
    }
}
