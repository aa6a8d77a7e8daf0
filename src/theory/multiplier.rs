//! The noise that multiplies the error: (∇F − J) e at the equilibrium, for an error e.

use super::{Outcomes, Theory, cached};
use crate::graph::{Degree, Evaluator, Graph, Node};
use crate::linalg::{self, Matrix};
use crate::model::mean::cube_point;
use crate::policy::{MAX_MULTIPLIER_DIRECTIONS, MULTIPLIER_SAMPLES};
use crate::report::Finding;

/// All that does not depend on the error's covariance.
pub(super) enum Multiplier {
    /// The noise is additive.
    None,
    /// (∇F) e as nodes of the `direction` e and of the noise, to be summed over all outcomes.
    Whole { graph: Graph, direction: Vec<Node>, slopes: Vec<Node> },
    /// The same as a function, with the inputs and the weights of a sample of the outcomes. Each has a column of `signs`.
    Sampled { slopes: Evaluator, samples: Vec<(Vec<f64>, f64)>, signs: Matrix },
}

impl Theory {
    /// About the covariance of (∇F − J) e for an error e with the covariance of these `factors`, unless the noise is additive.
    pub(super) fn multiplied_noise(&self, factors: &[Vec<f64>]) -> Finding<Option<Matrix>> {
        if factors.is_empty() {
            return Ok(None);
        }
        if !self.model.continuous.is_empty() {
            return self.state_noise()?.multiplied(self, &errors(self.outcomes()?, factors));
        }
        match cached(&self.common.multiplier, || Multiplier::new(self))? {
            Multiplier::None => Ok(None),
            Multiplier::Whole { graph, direction, slopes } => {
                whole(self, graph, direction, slopes, factors).map(Some)
            }
            Multiplier::Sampled { slopes, samples, signs } => {
                let (size, count) = (signs.nrows(), samples.len());
                let errors = Matrix::from_vec(size, factors.len(), factors.concat())
                    * linalg::block(signs, (0, 0), (factors.len(), count));
                let points = errors.as_slice().chunks(size).zip(samples);
                let points: Vec<f64> =
                    points.flat_map(|(error, sample)| [error, &sample.0].concat()).collect();
                let offsets = Matrix::from_vec(size, count, slopes.batch(count, &points))
                    - &self.jacobian()?.whole * errors;
                let weighted = offsets.map_with_location(|_, sample, offset| offset * samples[sample].1);
                Ok(Some(weighted * offsets.transpose()))
            }
        }
    }
}

impl Multiplier {
    fn new(theory: &Theory) -> Finding<Self> {
        let (model, size) = (&theory.model, theory.model.state.len());
        let mut graph = model.graph.clone();
        let direction = graph.inputs(size);
        let slopes = graph.along(&model.drift, &model.state, &direction);
        let slopes = model.at_point(&mut graph, &slopes, theory.point()?);
        let noise_inputs: Vec<Node> =
            model.sources.iter().map(|source| source.outcome).chain(model.draw_inputs()).collect();
        if graph.degree(&slopes, &noise_inputs) == Degree::Free {
            return Ok(Self::None);
        }
        let noise = theory.outcomes()?;
        if noise.next.len() <= MULTIPLIER_SAMPLES || graph.depends(&slopes, &model.draw_inputs()) {
            return Ok(Self::Whole { graph, direction, slopes });
        }
        let slopes = noise.evaluator(&graph, &direction, &slopes);
        let samples = importance_sample(noise, &slopes, &theory.jacobian()?.whole);
        let signs = (0..samples.len()).flat_map(|sample| signs(sample, size));
        Ok(Self::Sampled { slopes, signs: Matrix::from_vec(size, samples.len(), signs.collect()), samples })
    }
}

/// A systematic sample of the outcomes that favours those with large `slopes`, so that a rare one which matters is in it.
fn importance_sample(noise: &Outcomes, slopes: &Evaluator, jacobian: &Matrix) -> Vec<(Vec<f64>, f64)> {
    let mut sizes = vec![0.0; noise.next.len()];
    for probe in 0..2 {
        let error: Vec<f64> = cube_point(probe, jacobian.nrows()).iter().map(|share| share - 0.5).collect();
        let mean = jacobian * Matrix::from_vec(error.len(), 1, error.clone());
        noise.each(slopes, &error, &mut |outcome, slopes| {
            let square: f64 = slopes.iter().zip(mean.as_slice()).map(|(a, b)| (a - b) * (a - b)).sum();
            sizes[outcome] +=
                if noise.weights[outcome] > 0.0 { noise.weights[outcome] * square } else { 0.0 };
        });
    }
    let total = sizes.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let (mut samples, mut passed) = (Vec::new(), 0.5);
    for (outcome, (size, weight)) in sizes.iter().zip(&noise.weights).enumerate() {
        let expected = MULTIPLIER_SAMPLES as f64 * (size / total + weight) / 2.0;
        passed += expected;
        while passed >= 1.0 {
            samples.push((noise.point(&[], outcome), weight / expected));
            passed -= 1.0;
        }
    }
    samples
}

/// A sum of factors with these signs has, on average over `index`, their covariance.
fn signs(index: usize, count: usize) -> impl Iterator<Item = f64> {
    cube_point(index, count).into_iter().map(|share| 1_f64.copysign(share - 0.5))
}

/// Errors that have about the covariance of these `factors`. The more outcomes there are, the fewer.
fn errors(noise: &Outcomes, factors: &[Vec<f64>]) -> Vec<Matrix> {
    let size = factors[0].len();
    let error = |pass: usize| {
        signs(pass, factors.len()).zip(factors).fold(Matrix::zeros(size, 1), |sum, (sign, factor)| {
            sum + Matrix::from_vec(size, 1, factor.clone()) * sign
        })
    };
    (0..(4096 / noise.next.len()).clamp(1, MAX_MULTIPLIER_DIRECTIONS)).map(error).collect()
}

fn whole(
    theory: &Theory,
    graph: &Graph,
    direction: &[Node],
    slopes: &[Node],
    factors: &[Vec<f64>],
) -> Finding<Matrix> {
    let (model, size) = (&theory.model, direction.len());
    let (noise, mut total) = (theory.outcomes()?, Matrix::zeros(size, size));
    let errors = errors(noise, factors);
    let passes = errors.len();
    for error in errors {
        let mut graph = graph.clone();
        let given: Vec<(Node, Node)> =
            direction.iter().copied().zip(graph.parameters(error.as_slice())).collect();
        let (slopes, expected) = (graph.substitute(slopes, &given), &theory.jacobian()?.whole * error);
        noise.spreads(model, graph, &slopes, &mut |outcome, spread| {
            let offset =
                spread.mean.iter().zip(expected.as_slice()).map(|(slope, mean)| slope - mean).collect();
            let weight = noise.weights[outcome] / passes as f64;
            spread
                .factors
                .into_iter()
                .chain([offset])
                .for_each(|factor| linalg::add_outer_product(&mut total, weight, &factor));
        })?;
    }
    Ok(total)
}
