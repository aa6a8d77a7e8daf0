//! Weighted points that stand for the continuous draws in an average.

use super::outcomes::{Outcomes, within};
use crate::graph::Degree;
use crate::model::Recursion;
use crate::noise::Draw;
use crate::policy::{self, MAX_COVARIANCE_OPERATIONS, MAX_NOISE_SAMPLES, SECOND_MOMENT_TOLERANCE};
use crate::report::{Finding, Withheld};

impl Outcomes {
    /// Sigma points where they are exact, else a Gauss rule that a coarser one confirms.
    pub(super) fn choose_draws(&mut self, recursion: &Recursion, point: &[f64]) -> Finding<()> {
        let (draws, dimensions) = (&recursion.draws, recursion.dimensions());
        let drift = self.evaluator(&recursion.graph, &recursion.state, &recursion.drift);
        let work_per_draw = policy::covariance_operations(dimensions, self.next.len());
        if recursion.graph.degree(&recursion.drift, &recursion.draw_inputs()) <= Degree::Affine {
            self.draws = sigma_points(draws);
            within(
                (self.next.len() * self.draws.len()) as f64,
                MAX_NOISE_SAMPLES as f64,
                "outcomes and draws",
            )?;
            return within(
                work_per_draw * self.draws.len() as f64,
                MAX_COVARIANCE_OPERATIONS,
                "operations in its average",
            );
        }
        let order = policy::covariance_order(dimensions, self.next.len(), draws.len());
        let too_coarse = Withheld::unreliable(
            "The drift is not affine in its normal noise, and no affordable quadrature averages it accurately.",
        );
        if order < 3 {
            return Err(too_coarse);
        }
        // A second point shows the noise that multiplies the distance from the first. It stays near
        // unless the model is linear, whose exact moments need the rule to hold everywhere.
        let is_affine = recursion.graph.degree(&recursion.drift, &recursion.state) <= Degree::Affine;
        let distance = if is_affine { 1.0 } else { 1e-3 };
        let aside: Vec<f64> = point.iter().map(|value| value + distance * (1.0 + value.abs())).collect();
        let mut squares = Vec::new();
        for order in [order - 1, order] {
            self.draws = product_rule(order, draws)?;
            for place in [point, &aside] {
                let mut sums = vec![0.0; point.len()];
                self.each(&drift, place, &mut |outcome, weight, values| {
                    let weight = weight * self.weights[outcome];
                    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value * value);
                });
                squares.extend(sums);
            }
        }
        let (coarse, fine) = squares.split_at(squares.len() / 2);
        let differs = |(coarse, fine): (&f64, &f64)| (coarse - fine).abs() > SECOND_MOMENT_TOLERANCE * fine;
        if coarse.iter().zip(fine).any(differs) { Err(too_coarse) } else { Ok(()) }
    }
}

/// For each of n draws, the two points at ±√n deviations from the mean. They have the draws' first two moments.
fn sigma_points(draws: &[Draw]) -> Vec<(Vec<f64>, f64)> {
    let count = draws.len();
    let point = |index: usize| {
        let mut values: Vec<f64> = draws.iter().map(|draw| draw.distribution.mean()).collect();
        values[index / 2] +=
            (count as f64).sqrt() * [1.0, -1.0][index % 2] * draws[index / 2].distribution.deviation();
        (values, 0.5 / count as f64)
    };
    if count == 0 { vec![(Vec::new(), 1.0)] } else { (0..2 * count).map(point).collect() }
}

/// The Gauss rule of `order` points for each draw.
fn product_rule(order: usize, draws: &[Draw]) -> Finding<Vec<(Vec<f64>, f64)>> {
    let mut points = vec![(Vec::new(), 1.0)];
    for draw in draws {
        let (axis, mut longer) = (draw.distribution.gauss_rule(order)?, Vec::new());
        for (values, weight) in &points {
            longer
                .extend(axis.iter().map(|&(node, share)| ([&values[..], &[node]].concat(), weight * share)));
        }
        points = longer;
    }
    Ok(points)
}
