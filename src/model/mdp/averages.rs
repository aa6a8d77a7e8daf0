//! An MDP's mean matrices under the behaviour policy's stationary law, and the errors built on them.

use super::{Products, Sample};
use crate::graph::{Graph, Node, Op};
use crate::linalg::{self, Kernel, Matrix};

/// A feature counts as a combination of the others if less than this share of it is left over.
const DEPENDENT: f64 = 1e-9;

/// The stationary means of A, B, C and b, and what the two errors need.
pub struct Averages {
    /// [A, −b], so that Aθ − b is this times (θ, 1).
    residual: Matrix,
    /// B.
    correction: Matrix,
    /// C.
    covariance: Matrix,
    /// The projected Bellman error is the norm of this times (θ, 1).
    bellman: Matrix,
    /// The value error likewise, if the target policy has finite values.
    value: Option<Matrix>,
}

impl Averages {
    /// None if the chain has no single stationary law.
    pub fn new(samples: &[Sample], features: &[f64], states: usize) -> Option<Self> {
        let size = features.len() / states;
        let feature = |state: usize, at: usize| features[state * size + at];
        let mut chain = vec![Vec::new(); states];
        // Under the target policy: γP, the mean reward r, and γPΦ with a column for each state.
        let mut discounted = vec![Vec::new(); states];
        let mut rewards = vec![0.0; states];
        let mut ahead = Matrix::zeros(size, states);
        for sample in samples {
            let probability = sample.probability * sample.ratio;
            chain[sample.from].push((sample.to, sample.probability));
            discounted[sample.from].push((sample.to, probability * sample.discount));
            rewards[sample.from] += probability * sample.reward;
            let sums = ahead.as_mut_slice()[sample.from * size..][..size].iter_mut();
            for (sum, feature) in sums.zip(&features[sample.to * size..]) {
                *sum += probability * sample.discount * feature;
            }
        }
        let ahead = ahead.transpose();
        let law = Kernel::new(chain).stationary().ok()?;
        // Weighting each state's row by √π turns means over the states into plain products.
        let weighted = |columns: usize, entry: &dyn Fn(usize, usize) -> f64| {
            Matrix::from_fn(states, columns, |state, at| libm::sqrt(law[state]) * entry(state, at))
        };
        let basis = weighted(size, &feature);
        let errors = weighted(size + 1, &|state, at| match at < size {
            true => feature(state, at) - ahead[(state, at)],
            false => -rewards[state],
        });
        let value = Kernel::new(discounted).discounted_values(&rewards).ok().map(|values| {
            let errors =
                weighted(size + 1, &|state, at| if at < size { feature(state, at) } else { -values[state] });
            orthonormal_rows(&errors) * errors
        });
        let across = basis.transpose();
        Some(Self {
            residual: &across * &errors,
            correction: weighted(size, &|state, at| ahead[(state, at)]).transpose() * &basis,
            covariance: &across * &basis,
            bellman: orthonormal_rows(&basis) * errors,
            value,
        })
    }

    /// RMSPBE = √((b − Aθ)ᵀ C⁺ (b − Aθ)), and RMSVE, the error of Φθ weighted by the stationary law.
    pub fn measures(&self, graph: &mut Graph, theta: &[Node]) -> Vec<(String, Node)> {
        let errors = [("rmspbe", Some(&self.bellman)), ("rmsve", self.value.as_ref())];
        let measure = |(name, matrix): (&str, Option<&Matrix>)| {
            let errors = affine(graph, matrix?, theta);
            let square = graph.dot(&errors, &errors);
            Some((name.to_string(), graph.sqrt(square)))
        };
        errors.into_iter().filter_map(measure).collect()
    }
}

/// An orthonormal basis of the span of a matrix's columns, as rows, by Gram–Schmidt taken twice. Working
/// on Φ and not on C = ΦᵀDΦ keeps the digits that squaring would lose.
fn orthonormal_rows(matrix: &Matrix) -> Matrix {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut basis: Vec<Vec<f64>> = Vec::new();
    for column in matrix.as_slice().chunks(matrix.nrows()) {
        let mut rest = column.to_vec();
        for unit in basis.iter().chain(&basis) {
            let share = dot(unit, &rest);
            rest.iter_mut().zip(unit).for_each(|(entry, along)| *entry -= share * along);
        }
        let length = libm::sqrt(dot(&rest, &rest));
        if length > DEPENDENT * libm::sqrt(dot(column, column)) {
            basis.push(rest.iter().map(|entry| entry / length).collect());
        }
    }
    Matrix::from_fn(basis.len(), matrix.nrows(), |row, at| basis[row][at])
}

/// The matrix times `vector`, plus its last column if it has one more than the vector has entries.
fn affine(graph: &mut Graph, matrix: &Matrix, vector: &[Node]) -> Vec<Node> {
    let mut extended = vector.to_vec();
    extended.resize(matrix.ncols(), graph.constant(1.0));
    graph.times(&linalg::rows(matrix), &extended)
}

impl Products for Averages {
    fn residual(&self, graph: &mut Graph, v: &[Node]) -> Vec<Node> {
        affine(graph, &self.residual, v)
    }

    fn corrected(&self, graph: &mut Graph, omega: &[Node], theta: &[Node]) -> Vec<Node> {
        let (residual, estimate) = (self.residual(graph, theta), affine(graph, &self.covariance, omega));
        graph.zip(Op::Add, &residual, &estimate)
    }

    fn gradient(&self, graph: &mut Graph, omega: &[Node]) -> Vec<Node> {
        let size = omega.len();
        affine(graph, &Matrix::from_fn(size, size, |row, at| -self.residual[(at, row)]), omega)
    }

    fn correction(&self, graph: &mut Graph, omega: &[Node]) -> Vec<Node> {
        affine(graph, &self.correction, omega)
    }
}
