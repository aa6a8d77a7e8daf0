//! Sparse transition matrices.
//!
//! A large chain that mixes quickly is solved by iteration, at a cost that follows its transitions. Any other goes to
//! the elimination, which is accurate however slowly the chain mixes.

use super::chain::ChainStructure;
use super::dense::{Failure, Matrix, centred, difference, finite_size, identity, largest, scattered};
use super::{elimination, solve_vector};

/// Up to this many states, an elimination costs no more than trying to do without.
pub(super) const FEW_STATES: usize = 128;
/// An iteration makes this share of each move. Standing still otherwise removes any period.
const MOVED: f64 = 0.9;
/// A chain has mixed once a function's range has shrunk to this share of what it was.
const MIXED: f64 = 1e-17;
/// The most steps that it may take to do so.
const MAX_MIXING_STEPS: usize = 2000;
/// The share of their size that iteration may leave out of discounted values.
const VALUE_ERROR: f64 = 1e-13;

/// For each row, its columns and their entries.
pub type SparseRows = Vec<Vec<(usize, f64)>>;

/// A transition matrix, whose rows are the states left, as its positive entries.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub(super) rows: SparseRows,
}

impl Kernel {
    /// The kernel with these moves from each state. Moves to the same state add up.
    pub fn new(mut rows: SparseRows) -> Self {
        let mut sums = vec![0.0; rows.len()];
        for row in &mut rows {
            row.iter().for_each(|&(to, probability)| sums[to] += probability);
            row.retain_mut(|(to, probability)| {
                *probability = std::mem::take(&mut sums[*to]);
                *probability != 0.0
            });
        }
        Self { rows }
    }

    /// The kernel with this transition matrix.
    #[cfg(test)]
    pub fn of(transition: &Matrix) -> Self {
        Self::new(super::rows(transition).into_iter().map(|row| (0..).zip(row).collect()).collect())
    }

    /// The number of states.
    pub fn states(&self) -> usize {
        self.rows.len()
    }

    /// The number of positive entries.
    pub fn entries(&self) -> usize {
        self.rows.iter().map(Vec::len).sum()
    }

    /// The whole matrix.
    pub fn dense(&self) -> Matrix {
        let mut matrix = Matrix::zeros(self.states(), self.states());
        for (from, row) in self.rows.iter().enumerate() {
            row.iter().for_each(|&(to, probability)| matrix[(from, to)] = probability);
        }
        matrix
    }

    /// The recurrent states and the period.
    pub fn structure(&self) -> ChainStructure {
        let successors = |row: &Vec<(usize, f64)>| row.iter().map(|entry| entry.0).collect();
        ChainStructure::new(&self.rows.iter().map(successors).collect::<Vec<_>>())
    }

    /// The chain backwards in time, under its stationary `law`. A transient state leads to that law.
    pub fn reversed(&self, law: &[f64]) -> Self {
        let from_law = |&mass: &f64| if mass > 0.0 { Vec::new() } else { (0..).zip(law.to_vec()).collect() };
        let mut rows: SparseRows = law.iter().map(from_law).collect();
        for (from, row) in self.rows.iter().enumerate() {
            for &(to, probability) in row.iter().filter(|entry| law[entry.0] > 0.0) {
                rows[to].push((from, law[from] * probability / law[to]));
            }
        }
        Self::new(rows)
    }

    /// The stationary law π. It fails as [`Failure::Singular`] unless the chain has exactly one closed class.
    pub fn stationary(&self) -> Result<Vec<f64>, Failure> {
        self.iterated_law().map_or_else(|| elimination::stationary(&self.dense()), Ok)
    }

    /// The solution of u(s) = r(s) − E_π r + Σ K(s, s′) u(s′) with E_π u = 0, where π is `law`.
    ///
    /// `rewards` and the solution have one column for each state.
    pub fn poisson(&self, law: &[f64], rewards: &Matrix) -> Result<Matrix, Failure> {
        let Some(steps) = self.mixing_steps(rewards.nrows()) else {
            return elimination::poisson(&self.dense(), law, rewards);
        };
        let mut term = centred(rewards, law) * MOVED;
        let mut solution = term.clone();
        for _ in 0..steps {
            term = self.lazy_step(&term);
            solution += &term;
        }
        finite_size(&solution)?;
        Ok(centred(&solution, law))
    }

    /// The solution of v = r + K v, where discounting has left the rows of K adding up to at most 1.
    pub fn discounted_values(&self, rewards: &[f64]) -> Result<Vec<f64>, Failure> {
        let states = self.states();
        if states > FEW_STATES {
            let [least, most] = range(&self.times(&vec![1.0; states]));
            if least > 1.0 - VALUE_ERROR {
                return Err(Failure::Singular);
            }
            // MacQueen's bounds: the terms after any one add up to between these multiples of its extremes.
            let gains = [least, most].map(|sum| sum / (1.0 - sum));
            let (mut values, mut term) = (rewards.to_vec(), rewards.to_vec());
            for _ in 0..if most < 1.0 { self.affordable_steps(1) } else { 0 } {
                let [low, high] = range(&term);
                let [low, high] = range(&[low * gains[0], low * gains[1], high * gains[0], high * gains[1]]);
                if high - low <= VALUE_ERROR * largest(&values).max(low.abs()) {
                    return Ok(values.iter().map(|value| value + (low + high) / 2.0).collect());
                }
                term = self.times(&term);
                values.iter_mut().zip(&term).for_each(|(value, term)| *value += term);
            }
        }
        Ok(solve_vector(&difference(&identity(states), &self.dense()), rewards)?.as_slice().to_vec())
    }

    /// K f, for a function f of the state.
    pub(super) fn times(&self, values: &[f64]) -> Vec<f64> {
        let mean = |row: &Vec<(usize, f64)>| row.iter().map(|&(to, share)| share * values[to]).sum();
        self.rows.iter().map(mean).collect()
    }

    /// Power iteration, until even the smallest mass has come to rest.
    fn iterated_law(&self) -> Option<Vec<f64>> {
        let steps = self.mixing_steps(1)?;
        let [class] = &self.structure().closed_classes[..] else { return None };
        let mut law = vec![0.0; self.states()];
        class.iter().for_each(|&state| law[state] = 1.0);
        for step in 0..2 * steps {
            let mut flows = vec![0.0; law.len()];
            for (from, row) in self.rows.iter().enumerate() {
                let mut out = 0.0;
                for &(to, probability) in row {
                    flows[to] += law[from] * probability;
                    out += probability;
                }
                flows[from] -= law[from] * out;
            }
            law.iter_mut().zip(&flows).for_each(|(mass, flow)| *mass += MOVED * flow);
            if step >= steps && law.iter().zip(&flows).all(|(mass, flow)| flow.abs() <= 1e-14 * mass) {
                let total: f64 = law.iter().sum();
                return Some(law.iter().map(|mass| mass / total).collect());
            }
        }
        None
    }

    /// The lazy steps after which the chain has forgotten its start, if taking them with `width` functions costs less
    /// than an elimination. Functions with no pattern hold some of every slow mode, however weakly it is coupled.
    fn mixing_steps(&self, width: usize) -> Option<usize> {
        let states = self.states();
        if states <= FEW_STATES {
            return None;
        }
        let mut probes = Matrix::from_vec(2, states, scattered(2 * states, 1));
        (1..=self.affordable_steps(width).min(MAX_MIXING_STEPS)).find(|_| {
            let moved = self.lazy_step(&probes);
            probes = moved.map_with_location(|row, _, value| value - moved[(row, 0)]);
            largest(probes.as_slice()) <= MIXED
        })
    }

    /// The steps with `width` functions that cost as much as an elimination.
    fn affordable_steps(&self, width: usize) -> usize {
        let (states, width) = (self.states() as f64, width as f64);
        (states * states * (states / 3.0 + 2.0 * width) / (self.entries() as f64 * (width + 8.0))) as usize
    }

    /// The expected `values` after a lazy step, with a column for each state. The diagonal does not affect them.
    fn lazy_step(&self, values: &Matrix) -> Matrix {
        let (width, mut next) = (values.nrows(), values.clone());
        let column = |state: usize| &values.as_slice()[state * width..][..width];
        for (from, sums) in next.as_mut_slice().chunks_mut(width.max(1)).enumerate() {
            for &(to, probability) in &self.rows[from] {
                for ((sum, there), here) in sums.iter_mut().zip(column(to)).zip(column(from)) {
                    *sum += MOVED * probability * (there - here);
                }
            }
        }
        next
    }
}

/// The least and the greatest of `values`.
pub(super) fn range(values: &[f64]) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], &value: &f64| [low.min(value), high.max(value)];
    values.iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}
