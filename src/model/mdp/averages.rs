//! An MDP's mean matrices under the behaviour policy's stationary law, and the errors built on them.

use super::{Products, Sample};
use crate::graph::{Graph, Node, Op};
use crate::linalg::{self, Kernel, Matrix};

/// The stationary means of A, B, C and b, and what the two errors need.
pub struct Averages {
    /// [A, −b], so that Aθ − b is this times (θ, 1).
    residual: Matrix,
    /// B.
    correction: Matrix,
    /// C.
    covariance: Matrix,
}

impl Averages {
    /// None if the chain has no single stationary law.
    pub fn new(samples: &[Sample], features: &[f64], states: usize) -> Option<Self> {
        let size = features.len() / states;
        let feature = |state: usize, at: usize| features[state * size + at];
        let mut chain = vec![Vec::new(); states];
        // Under the target policy: γP, the mean reward r, and γPΦ with a column for each state.
        let mut rewards = vec![0.0; states];
        let mut ahead = Matrix::zeros(size, states);
        for sample in samples {
            let probability = sample.probability * sample.ratio;
            chain[sample.from].push((sample.to, sample.probability));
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
        let across = basis.transpose();
        Some(Self {
            residual: &across * &errors,
            correction: weighted(size, &|state, at| ahead[(state, at)]).transpose() * &basis,
            covariance: &across * &basis,
        })
    }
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
