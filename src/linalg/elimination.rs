//! The stationary law and the Poisson equation, by Grassmann–Taksar–Heyman elimination.
//!
//! States are removed one by one, and the chain is watched only on those that remain. No step
//! subtracts, so the law keeps its relative accuracy when the chain almost splits.

use super::chain::ChainStructure;
use super::dense::{Failure, Matrix, centred, finite_size, largest};

/// The operations that the elimination needs, so that it runs on numbers and on graph nodes alike.
pub trait Arithmetic {
    /// A number, or what stands for one.
    type Number: Copy;
    /// The number `value`. The elimination asks only for 0 and 1.
    fn literal(&mut self, value: f64) -> Self::Number;
    /// Whether `a` is known to be 0, so that work on it can be skipped.
    fn is_zero(&self, a: Self::Number) -> bool;
    /// a + b.
    fn add(&mut self, a: Self::Number, b: Self::Number) -> Self::Number;
    /// a · b.
    fn mul(&mut self, a: Self::Number, b: Self::Number) -> Self::Number;
    /// a / b.
    fn div(&mut self, a: Self::Number, b: Self::Number) -> Self::Number;
}

/// Plain floating-point arithmetic.
pub struct Floats;

impl Arithmetic for Floats {
    type Number = f64;

    fn literal(&mut self, value: f64) -> f64 {
        value
    }

    fn is_zero(&self, a: f64) -> bool {
        a == 0.0
    }

    fn add(&mut self, a: f64, b: f64) -> f64 {
        a + b
    }

    fn mul(&mut self, a: f64, b: f64) -> f64 {
        a * b
    }

    fn div(&mut self, a: f64, b: f64) -> f64 {
        a / b
    }
}

/// A chain after elimination, with the state that was kept to the end swapped into place 0.
struct Reduced<N> {
    /// Left of the diagonal, where each state goes once it moves to an earlier one. Right of it, the
    /// probabilities of moving to each later state at the time when that state was removed.
    probabilities: Vec<Vec<N>>,
    /// The probability that each state moves to an earlier one before it returns.
    exits: Vec<N>,
}

fn eliminate<A: Arithmetic>(
    numbers: &mut A,
    mut probabilities: Vec<Vec<A::Number>>,
    kept: usize,
) -> Reduced<A::Number> {
    probabilities.swap(0, kept);
    probabilities.iter_mut().for_each(|row| row.swap(0, kept));
    let zero = numbers.literal(0.0);
    let mut exits = vec![zero; probabilities.len()];
    for state in (1..probabilities.len()).rev() {
        let (earlier, rest) = probabilities.split_at_mut(state);
        let onward = &mut rest[0][..state];
        exits[state] = onward.iter().fold(zero, |sum, &probability| numbers.add(sum, probability));
        for probability in onward.iter_mut() {
            if !numbers.is_zero(*probability) {
                *probability = numbers.div(*probability, exits[state]);
            }
        }
        for row in earlier {
            let enters = row[state];
            if numbers.is_zero(enters) {
                continue;
            }
            for (direct, &leaves) in row.iter_mut().zip(onward.iter()) {
                let detour = numbers.mul(enters, leaves);
                *direct = numbers.add(*direct, detour);
            }
        }
    }
    Reduced { probabilities, exits }
}

/// The stationary law of the chain with the rows `probabilities`, in any arithmetic.
///
/// The chain must have one closed class, and `recurrent` must be a state of it: see
/// [`ChainStructure`]. The diagonal does not affect the result.
pub fn stationary_in<A: Arithmetic>(
    numbers: &mut A,
    probabilities: Vec<Vec<A::Number>>,
    recurrent: usize,
) -> Vec<A::Number> {
    let Reduced { probabilities, exits } = eliminate(numbers, probabilities, recurrent);
    let mut law = vec![numbers.literal(1.0)];
    for (state, &exit) in exits.iter().enumerate().skip(1) {
        let mut inflow = numbers.literal(0.0);
        for (&mass, row) in law.iter().zip(&probabilities) {
            let flow = numbers.mul(mass, row[state]);
            inflow = numbers.add(inflow, flow);
        }
        // Normalising at every state keeps a long chain with a strong drift from overflowing.
        let total = numbers.add(inflow, exit);
        let remaining = numbers.div(exit, total);
        law.iter_mut().for_each(|mass| *mass = numbers.mul(*mass, remaining));
        law.push(numbers.div(inflow, total));
    }
    law.swap(0, recurrent);
    law
}

/// The stationary law π of a transition matrix whose rows are the states left.
///
/// It fails as [`Failure::Singular`] unless the chain has exactly one closed class.
pub fn stationary(transition: &Matrix) -> Result<Vec<f64>, Failure> {
    finite_size(transition)?;
    let [class] = &ChainStructure::of(transition).closed_classes[..] else {
        return Err(Failure::Singular);
    };
    let law = stationary_in(&mut Floats, super::rows(transition), class[0]);
    if largest(&law).is_finite() { Ok(law) } else { Err(Failure::NotFinite) }
}

/// For each list of `rewards`, one for each state, their expected total from each state until the chain with the rows
/// `probabilities` reaches `kept`. It works in any arithmetic.
pub fn totals_until<A: Arithmetic>(
    numbers: &mut A,
    probabilities: Vec<Vec<A::Number>>,
    kept: usize,
    rewards: Vec<Vec<A::Number>>,
) -> Vec<Vec<A::Number>> {
    let reduced = eliminate(numbers, probabilities, kept);
    totals(numbers, &reduced, kept, rewards)
}

fn totals<A: Arithmetic>(
    numbers: &mut A,
    Reduced { probabilities, exits }: &Reduced<A::Number>,
    kept: usize,
    mut rewards: Vec<Vec<A::Number>>,
) -> Vec<Vec<A::Number>> {
    for values in &mut rewards {
        values.swap(0, kept);
        for state in (1..exits.len()).rev() {
            values[state] = numbers.div(values[state], exits[state]);
            for earlier in 0..state {
                let detour = numbers.mul(probabilities[earlier][state], values[state]);
                values[earlier] = numbers.add(values[earlier], detour);
            }
        }
        values[0] = numbers.literal(0.0);
        for state in 1..exits.len() {
            let mut onward = values[0];
            for (&value, &probability) in values[..state].iter().zip(&probabilities[state]) {
                let term = numbers.mul(value, probability);
                onward = numbers.add(onward, term);
            }
            values[state] = numbers.add(values[state], onward);
        }
        values.swap(0, kept);
    }
    rewards
}

/// The solution of u(s) = r(s) − E_π r + Σ K(s, s′) u(s′) with E_π u = 0, where π is `law`.
///
/// `rewards` and the solution have one column for each state.
pub fn poisson(transition: &Matrix, law: &[f64], rewards: &Matrix) -> Result<Matrix, Failure> {
    PoissonSolver::new(transition, law)?.solve(rewards)
}

/// One elimination, for solving [`poisson`] many times.
pub(super) struct PoissonSolver {
    law: Vec<f64>,
    kept: usize,
    reduced: Reduced<f64>,
}

impl PoissonSolver {
    pub fn new(transition: &Matrix, law: &[f64]) -> Result<Self, Failure> {
        // Rewards add up until the kept state is reached, so the likeliest state cancels the least.
        let most = largest(law);
        let kept = law.iter().position(|&mass| mass == most).ok_or(Failure::NotFinite)?;
        let reduced = eliminate(&mut Floats, super::rows(transition), kept);
        Ok(Self { law: law.to_vec(), kept, reduced })
    }

    pub fn solve(&self, rewards: &Matrix) -> Result<Matrix, Failure> {
        let solution =
            totals(&mut Floats, &self.reduced, self.kept, super::rows(&centred(rewards, &self.law)));
        let solution = Matrix::from_vec(self.law.len(), rewards.nrows(), solution.concat()).transpose();
        finite_size(&solution)?;
        Ok(centred(&solution, &self.law))
    }
}
