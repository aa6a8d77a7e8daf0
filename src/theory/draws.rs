//! Weighted points that stand for the normal noise in an average.

use super::Outcomes;
use super::outcomes::{MAX_SAMPLES, within};
use crate::graph::Degree;
use crate::linalg;
use crate::model::Recursion;
use crate::report::{Finding, Withheld};

/// The most operations in one pass of the drift and its covariance over all outcomes and draws.
const MAX_WORK: f64 = 5e9;
/// The most draws of a Gauss–Hermite rule, and the most along one axis.
const MAX_DRAWS: usize = 1 << 14;
const MAX_ORDER: usize = 40;
/// How closely two Gauss–Hermite rules must agree.
const QUADRATURE_TOLERANCE: f64 = 1e-7;

impl Outcomes {
    /// Sigma points where they are exact, else a Gauss–Hermite rule that a coarser one confirms.
    pub(super) fn choose_draws(&mut self, recursion: &Recursion, point: &[f64]) -> Finding<()> {
        let count = recursion.normals.len();
        let drift = self.evaluator(&recursion.graph, &recursion.state, &recursion.drift);
        let work_per_draw = (self.next.len() * (drift.cost() + point.len() * point.len())) as f64;
        if recursion.graph.degree(&recursion.drift, &recursion.normals) <= Degree::Affine {
            self.draws = sigma_points(count);
            within((self.next.len() * self.draws.len()) as f64, MAX_SAMPLES as f64, "outcomes and draws")?;
            return within(work_per_draw * self.draws.len() as f64, MAX_WORK, "operations in its average");
        }
        let affordable =
            (MAX_DRAWS.min(MAX_SAMPLES / self.next.len()) as f64).min(MAX_WORK / 4.0 / work_per_draw);
        let order = ((libm::pow(affordable, 1.0 / count as f64) + 1e-9) as usize).min(MAX_ORDER);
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
            self.draws = product_rule(order, count)?;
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
        let differs = |(coarse, fine): (&f64, &f64)| (coarse - fine).abs() > QUADRATURE_TOLERANCE * fine;
        if coarse.iter().zip(fine).any(differs) { Err(too_coarse) } else { Ok(()) }
    }
}

/// The points ±√n on each of n axes, which have the normal law's first three moments.
fn sigma_points(count: usize) -> Vec<(Vec<f64>, f64)> {
    let point = |index: usize| {
        let mut draw = vec![0.0; count];
        draw[index / 2] = (count as f64).sqrt() * [1.0, -1.0][index % 2];
        (draw, 0.5 / count as f64)
    };
    if count == 0 { vec![(Vec::new(), 1.0)] } else { (0..2 * count).map(point).collect() }
}

/// The Gauss–Hermite rule of `order` points on each of `count` axes.
fn product_rule(order: usize, count: usize) -> Finding<Vec<(Vec<f64>, f64)>> {
    let axis = linalg::gauss_hermite(order).map_err(|failure| failure.withholds("The normal quadrature"))?;
    let mut draws = vec![(Vec::new(), 1.0)];
    for _ in 0..count {
        let mut longer = Vec::new();
        for (draw, weight) in &draws {
            longer.extend(axis.iter().map(|&(node, share)| ([&draw[..], &[node]].concat(), weight * share)));
        }
        draws = longer;
    }
    Ok(draws)
}
