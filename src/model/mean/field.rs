//! A function of the iterates as numbers: its values, their rounding, its Jacobian and its kinks.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;

use super::rounding::with_rounding;
use crate::graph::{Evaluator, Graph, Node, Tape};
use crate::linalg::{Matrix, largest};

/// The relative distances from which [`limit_at`] looks at a point.
const NEAR: f64 = 1e-11;
const FAR: f64 = 1e-7;
/// The angle at which a point lies beside a kink.
const TILT: f64 = 1e-3;
/// The most kinks through one point whose two sides are both examined.
const MAX_EXAMINED_KINKS: usize = 16;

/// Some nodes as a differentiable function of the iterates z.
#[derive(Clone, Debug, Serialize)]
pub struct Field {
    tape: Tape,
    /// From z and a direction to the derivative in that direction.
    slopes: Evaluator,
    /// From z to numbers that are zero wherever the function may not be smooth.
    switches: Evaluator,
}

impl Field {
    /// The function from `state` to `outputs`. Its derivatives are added to `graph`.
    pub fn new(graph: &mut Graph, state: &[Node], outputs: &[Node]) -> Self {
        let direction = graph.inputs(state.len());
        let slopes = graph.along(outputs, state, &direction);
        let switches: Vec<Node> = graph.kinks(outputs, state).iter().map(|kink| kink.switch).collect();
        Self {
            tape: Tape::new(graph, state, outputs),
            slopes: Evaluator::new(graph, &[state, &direction].concat(), &slopes),
            switches: Evaluator::new(graph, state, &switches),
        }
    }

    /// The operations in one Jacobian.
    pub fn cost(&self) -> usize {
        (self.slopes.cost() + self.tape.outputs.len()).saturating_mul(self.tape.inputs)
    }

    /// The values at `z`.
    pub fn at(&self, z: &[f64]) -> Vec<f64> {
        let mut registers = self.tape.fresh_registers(1);
        registers[..z.len()].copy_from_slice(z);
        self.tape.execute(&mut registers, 1);
        self.tape.outputs.iter().map(|&output| registers[output as usize]).collect()
    }

    /// The values at `z`, and how far rounding in `z` and in every operation could have moved each.
    pub fn with_rounding(&self, z: &[f64]) -> (Vec<f64>, Vec<f64>) {
        with_rounding(&self.tape, z)
    }

    /// The Jacobian at `z`. On a kink it is one side's, or has zeros or NaN.
    pub fn jacobian(&self, z: &[f64]) -> Matrix {
        let size = z.len();
        let mut points = vec![0.0; 2 * size * size];
        for (axis, point) in points.chunks_mut(2 * size.max(1)).enumerate() {
            point[..size].copy_from_slice(z);
            point[size + axis] = 1.0;
        }
        Matrix::from_vec(self.tape.outputs.len(), size, self.slopes.batch(size, &points))
    }

    /// The switches that are zero at `z`, or within rounding of it.
    fn closed_switches(&self, z: &[f64]) -> Vec<usize> {
        let here = self.switches.at(z);
        if here.is_empty() {
            return Vec::new();
        }
        let around: Vec<Vec<f64>> =
            neighbours(z, NEAR).iter().map(|beside| self.switches.at(beside)).collect();
        let closes =
            |&at: &usize| around.iter().any(|beside| here[at].abs() <= (beside[at] - here[at]).abs());
        (0..here.len()).filter(closes).collect()
    }

    /// Whether the formulas switch branch at `z`.
    pub fn switches_at(&self, z: &[f64]) -> bool {
        !self.closed_switches(z).is_empty()
    }

    /// The [`neighbours`] of `z`, and points just on either side of each kink through it. Kinks cut the space around `z` into
    /// wedges, and these points reach the narrow ones.
    fn around(&self, z: &[f64], radius: f64) -> Vec<Vec<f64>> {
        let (plain, lengths) = (neighbours(z, radius), lengths_at(z));
        let moved = |shares: &dyn Fn(usize) -> f64| {
            (0..z.len()).map(|axis| z[axis] + shares(axis) * lengths[axis]).collect::<Vec<_>>()
        };
        let along_axes: Vec<Vec<f64>> =
            (0..z.len()).map(|axis| self.switches.at(&moved(&|at| FAR * f64::from(at == axis)))).collect();
        let (here, mut points) = (self.switches.at(z), plain.clone());
        for switch in self.closed_switches(z).into_iter().take(MAX_EXAMINED_KINKS) {
            let normal: Vec<f64> = along_axes.iter().map(|there| there[switch] - here[switch]).collect();
            let length = normal.iter().copied().fold(0.0, libm::hypot);
            for point in plain.iter().filter(|_| length.is_normal()) {
                let shares: Vec<f64> =
                    (0..z.len()).map(|axis| (point[axis] - z[axis]) / lengths[axis]).collect();
                let height: f64 =
                    shares.iter().zip(&normal).map(|(share, normal)| share * normal / length).sum();
                for side in [-TILT, TILT] {
                    points
                        .push(moved(&|axis| shares[axis] + (side * radius - height) * normal[axis] / length));
                }
            }
        }
        points
    }

    /// The Jacobian at `z`, if the function is differentiable there, as x·|x| is at 0 and |x| is not.
    pub fn true_jacobian(&self, z: &[f64]) -> Option<Matrix> {
        let plain = self.jacobian(z);
        if largest(plain.as_slice()).is_finite() && !self.switches_at(z) {
            return Some(plain);
        }
        let points = [NEAR, FAR].map(|radius| self.around(z, radius));
        limit_over(&points, &|z| self.at(z), None)?;
        let entries = limit_over(&points, &|z| self.jacobian(z).as_slice().to_vec(), Some(plain.as_slice()))?;
        Some(Matrix::from_vec(plain.nrows(), plain.ncols(), entries))
    }
}

/// Point `index` of a fixed sequence that is scattered over the unit cube, and so lines up with nothing.
pub fn cube_point(index: usize, size: usize) -> Vec<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(index as u64);
    (0..size).map(|_| random.random()).collect()
}

/// A length for each coordinate of `z`: its own size, or that of the others where it is next to nothing.
pub fn lengths_at(z: &[f64]) -> Vec<f64> {
    let fallback = Some(largest(z)).filter(|&size| size > 0.0).unwrap_or(1.0);
    z.iter().map(|centre| if centre.abs() > 1e-13 * fallback { centre.abs() } else { fallback }).collect()
}

/// Four points on all sides of `z`, at about the relative distance `radius`.
pub fn neighbours(z: &[f64], radius: f64) -> Vec<Vec<f64>> {
    let lengths = lengths_at(z);
    let neighbour = |(index, length): (usize, f64)| {
        let moved = |(axis, (&centre, share)): (usize, (&f64, f64))| {
            let sign = if index == 1 && axis % 2 == 1 { -1.0 } else { 1.0 };
            centre + radius * length * sign * (0.5 + share) * lengths[axis]
        };
        z.iter().zip(cube_point(index, z.len())).enumerate().map(moved).collect()
    };
    [(0, 1.0), (0, -0.6), (1, 1.0), (1, -0.6)].into_iter().map(neighbour).collect()
}

/// The limit of `function` at `z`, if it is finite and the same from all sides.
pub fn limit_at(z: &[f64], function: &dyn Fn(&[f64]) -> Vec<f64>) -> Option<Vec<f64>> {
    limit_over(&[NEAR, FAR].map(|radius| neighbours(z, radius)), function, None)
}

/// The limit that `function` shows on some near and some far points. Where it agrees with `expected`, it is that exactly.
fn limit_over(
    points: &[Vec<Vec<f64>>; 2],
    function: &dyn Fn(&[f64]) -> Vec<f64>,
    expected: Option<&[f64]>,
) -> Option<Vec<f64>> {
    let [near, far] =
        points.each_ref().map(|points| points.iter().map(|point| function(point)).collect::<Vec<_>>());
    let spread = |samples: &[Vec<f64>], entry: usize| {
        largest(&samples.iter().map(|sample| sample[entry] - samples[0][entry]).collect::<Vec<_>>())
    };
    let size = largest(&near[0]);
    let limit = |(entry, &value): (usize, &f64)| {
        let left = spread(&near, entry);
        let closes = left.is_finite() && left <= 0.5 * spread(&far, entry) + 1e-12 * size;
        let candidates = expected.map(|expected| expected[entry]).into_iter().chain([0.0]);
        closes.then(|| {
            candidates.into_iter().find(|exact| (value - exact).abs() <= 4.0 * left).unwrap_or(value)
        })
    };
    near[0].iter().enumerate().map(limit).collect()
}
