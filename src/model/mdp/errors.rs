//! How far a value function is from the target policy's, weighted by the behaviour policy's stationary law.

use std::cell::OnceCell;

use super::{living, samples};
use crate::graph::{Graph, Node};
use crate::linalg::{self, Kernel, Matrix};
use crate::scenario::Mdp;

/// A feature counts as a combination of the others if less than this share of it is left over.
const DEPENDENT: f64 = 1e-9;

/// An error as a node, or why there is none.
type Measured = Result<Node, String>;

/// What the errors are made of. States count only those that are not terminal.
pub struct Errors<'a> {
    mdp: &'a Mdp,
    living: Vec<usize>,
    /// √π. Weighting each state's row by it turns means over the states into plain products.
    weights: Vec<f64>,
    /// Under the target policy: each state's mean reward, the rows of γP, and the values if they are finite.
    rewards: Vec<f64>,
    discounted: Vec<Vec<(usize, f64)>>,
    values: Option<Vec<f64>>,
    /// Each error of θ is the norm of such a matrix times (θ, 1).
    bellman: OnceCell<Matrix>,
    value: OnceCell<Matrix>,
}

impl<'a> Errors<'a> {
    /// Fails with the reason if the policies fix no one weighting of the states.
    pub fn new(mdp: &'a Mdp) -> Result<Self, String> {
        if mdp.is_steered() {
            return Err("needs fixed policies, but here a policy reads the state or the variables. Give behavior and target as tables.".into());
        }
        let living = living(mdp);
        let (mut chain, mut rewards) = (vec![Vec::new(); living.len()], vec![0.0; living.len()]);
        let mut discounted = chain.clone();
        for sample in samples(mdp, &living) {
            let probability = sample.probability * sample.ratio;
            chain[sample.from].push((sample.to, sample.probability));
            discounted[sample.from].push((sample.to, probability * sample.discount));
            rewards[sample.from] += probability * sample.reward;
        }
        let law = Kernel::new(chain).stationary().map_err(|_| {
            "weights the states by the behaviour policy's stationary law, but there are several. Let all states reach each other, or list the terminal ones."
        })?;
        Ok(Self {
            values: Kernel::new(discounted.clone()).discounted_values(&rewards).ok(),
            weights: law.into_iter().map(libm::sqrt).collect(),
            bellman: OnceCell::new(),
            value: OnceCell::new(),
            mdp,
            living,
            rewards,
            discounted,
        })
    }

    /// RMSPBE = √((b − Aθ)ᵀ C⁺ (b − Aθ)).
    pub fn rmspbe(&self, graph: &mut Graph, theta: &[Node]) -> Measured {
        let (size, count) = (self.mdp.features.shape[1], theta.len());
        if size == 0 {
            return Err("needs features under [mdp]. For a table of values, use rmsve.".into());
        } else if count != size {
            return Err(format!("takes a weight for each of the {size} features, but this has {count}."));
        }
        let matrix = self.bellman.get_or_init(|| {
            let errors = self.weighted(size + 1, &|state| {
                let mut row = [self.features(state), &[-self.rewards[state]]].concat();
                for &(to, share) in &self.discounted[state] {
                    row.iter_mut().zip(self.features(to)).for_each(|(entry, next)| *entry -= share * next);
                }
                row
            });
            orthonormal_rows(&self.weighted(size, &|state| self.features(state).into())) * errors
        });
        Ok(norm_of_product(graph, matrix, theta))
    }

    /// RMSVE, the error of Φθ if `estimate` has the features' length, and else of a table with an entry for each state.
    pub fn rmsve(&self, graph: &mut Graph, estimate: &[Node]) -> Measured {
        let (size, states, count) = (self.mdp.features.shape[1], self.mdp.states, estimate.len());
        let values = self.values.as_ref().ok_or(
            "needs the target policy's values, which are not finite. Use a discount below 1, or episodes that end.",
        )?;
        if count == size {
            let matrix = self.value.get_or_init(|| {
                let errors =
                    self.weighted(size + 1, &|state| [self.features(state), &[-values[state]]].concat());
                orthonormal_rows(&errors) * errors
            });
            return Ok(norm_of_product(graph, matrix, estimate));
        } else if count != states {
            let other = if size == 0 {
                String::new()
            } else {
                format!(" or a weight for each of the {size} features")
            };
            return Err(format!(
                "takes a value for each of the {states} states{other}, but this has {count}."
            ));
        }
        let error = |(at, &state): (usize, &usize)| {
            let (value, weight) = (graph.parameter(values[at]), graph.parameter(self.weights[at]));
            let error = graph.sub(estimate[state], value);
            graph.mul(weight, error)
        };
        let errors: Vec<Node> = self.living.iter().enumerate().map(error).collect();
        Ok(norm(graph, &errors))
    }

    fn features(&self, state: usize) -> &[f64] {
        let size = self.mdp.features.shape[1];
        &self.mdp.features.numbers[self.living[state] * size..][..size]
    }

    /// The matrix that has each state's `row` times √π.
    fn weighted(&self, columns: usize, row: &dyn Fn(usize) -> Vec<f64>) -> Matrix {
        let rows: Vec<Vec<f64>> = (0..self.living.len()).map(row).collect();
        Matrix::from_fn(rows.len(), columns, |state, at| self.weights[state] * rows[state][at])
    }
}

fn norm(graph: &mut Graph, vector: &[Node]) -> Node {
    let square = graph.dot(vector, vector);
    graph.sqrt(square)
}

/// The norm of `matrix` times (θ, 1).
fn norm_of_product(graph: &mut Graph, matrix: &Matrix, theta: &[Node]) -> Node {
    let extended = [theta, &[graph.constant(1.0)]].concat();
    let product = graph.times(&linalg::rows(matrix), &extended);
    norm(graph, &product)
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
