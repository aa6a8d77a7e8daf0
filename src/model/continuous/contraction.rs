//! Whether a block of moments forgets its past, and how fast.
//!
//! That the means contract is not enough: in u ← 3wu + 1 with a normal w they do so at once, while u has no mean. So the
//! test is on even powers, on coefficients that are not random, or on their absolute values.

use super::closure::{Closure, Coupling, Means, Transition, equation, means};
use super::polynomial::{Monomial, product};
use crate::graph::{Definition, Node, Op};
use crate::linalg::{self, Factored, Matrix, identity, largest};
use crate::model::outcomes::Outcomes;
use crate::model::recursion::Recursion;
use crate::policy::{MAX_SIGNED_STATE_UNKNOWNS, MAX_STATE_MEMORY};
use crate::report::Finding;

/// The steps of inverse iteration towards a spectral radius.
const ITERATIONS: usize = 24;

/// The finite noise that a block is tested under.
pub struct Contraction<'a> {
    pub noise: &'a Outcomes,
    pub transitions: &'a [Transition],
}

impl Contraction<'_> {
    /// The factor by which the moments of a block contract in a step, if they are shown to. `own` is its [`equation`].
    pub fn factor(
        &self,
        recursion: &mut Recursion,
        monomials: &[&Monomial],
        coupling: &Coupling,
        own: &Matrix,
    ) -> Finding<Option<f64>> {
        let size = monomials.len();
        let mut fixed = identity(size);
        let known = coupling.iter().try_for_each(|&(row, column, node)| {
            recursion.graph.value(node).map(|value| fixed[(row, column)] -= value)
        });
        if known.is_some() {
            return radius(recursion, &fixed);
        }
        if monomials.iter().any(|monomial| is_even(monomial)) {
            return radius(recursion, own);
        }
        match self.absolute(recursion, coupling, size) {
            Ok(Some(factor)) => Ok(Some(factor)),
            _ => Ok(self.of_square(recursion, monomials[0]).ok().flatten().map(f64::sqrt)),
        }
    }

    /// The factor with each coefficient's absolute value.
    fn absolute(&self, recursion: &mut Recursion, coupling: &Coupling, size: usize) -> Finding<Option<f64>> {
        let graph = &mut recursion.graph;
        let absolute = |&(row, column, node): &(usize, usize, Node)| match graph.definition(node) {
            Definition::Apply(Op::Mul, [a, b, _]) if a == b => (row, column, node),
            _ => (row, column, graph.apply(Op::Abs, &[node])),
        };
        let coupling: Coupling = coupling.iter().map(absolute).collect();
        self.of_means(recursion, &coupling, size)
    }

    /// The factor of the block of a monomial's square.
    fn of_square(&self, recursion: &mut Recursion, monomial: &Monomial) -> Finding<Option<f64>> {
        let closure = Closure::new(recursion, &[product(monomial, monomial)])?;
        let block = closure.blocks().into_iter().find(|block| block[0] == 1).unwrap_or_default();
        let unknowns = (block.len() * self.noise.law.len()) as f64;
        recursion.afford_moments(unknowns, MAX_SIGNED_STATE_UNKNOWNS as f64, "unknowns in one equation")?;
        self.of_means(recursion, &closure.coupling(&block), block.len())
    }

    fn of_means(&self, recursion: &Recursion, coupling: &Coupling, size: usize) -> Finding<Option<f64>> {
        let nodes: Vec<Node> = coupling.iter().map(|term| term.2).collect();
        recursion.require_mean(&nodes)?;
        let means: Means = means(recursion, self.noise, &nodes)?;
        radius(
            recursion,
            &equation(coupling, [size, self.noise.law.len()], self.transitions, &|node| means[&node].clone()),
        )
    }
}

pub fn is_even(monomial: &Monomial) -> bool {
    monomial.chunks(2).all(|pair| pair.len() == 2 && pair[0] == pair[1])
}

/// The spectral radius of M in the `equation` I − M, if it is below 1 by more than rounding.
fn radius(recursion: &Recursion, equation: &Matrix) -> Finding<Option<f64>> {
    let size = equation.nrows();
    let step = identity(size) - equation;
    let radius = if step.iter().all(|&entry| entry >= 0.0) {
        nonnegative_radius(equation)
    } else {
        recursion.afford_moments(
            size as f64,
            MAX_SIGNED_STATE_UNKNOWNS as f64,
            "unknowns in one equation",
        )?;
        Some(
            linalg::spectral_radius(&step)
                .map_err(|failure| failure.withholds("The continuous state’s memory"))?,
        )
    };
    Ok(radius.filter(|radius| (1.0 - radius) * MAX_STATE_MEMORY > 1.0))
}

/// A nonnegative M has a radius below 1 exactly when (I − M)⁻¹ keeps a positive vector positive. As that is repeated, the
/// vector comes to grow by the factor 1/(1 − radius).
fn nonnegative_radius(equation: &Matrix) -> Option<f64> {
    let factored = Factored::new(equation).ok()?;
    let (mut vector, mut growth) = (Matrix::from_element(equation.nrows(), 1, 1.0), 1.0);
    for iteration in 0..ITERATIONS {
        let next = factored.solve(&vector).ok()?;
        if iteration == 0 && next.iter().any(|&entry| entry < 0.5) {
            return None;
        }
        growth = largest(next.as_slice());
        vector = next / growth;
    }
    Some((1.0 - 1.0 / growth).max(0.0))
}
