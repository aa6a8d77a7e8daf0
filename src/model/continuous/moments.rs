//! The linear system for E[monomial · 1{state}], with an unknown for each monomial and each state of the finite noise.
//!
//! It is block triangular. The entries of a trace, and all their products, are blocks of one monomial that share one matrix.

use rustc_hash::FxHashMap;

use super::closure::{Closure, Coupling, Means, Transition, equation, means, transitions};
use super::contraction::{Contraction, is_even};
use super::polynomial::Monomial;
use crate::graph::Node;
use crate::linalg::{Factored, Failure, Matrix};
use crate::model::outcomes::Outcomes;
use crate::model::recursion::Recursion;
use crate::policy::{MAX_STATE_ENTRIES, MAX_STATE_OPERATIONS};
use crate::report::Finding;

/// The system of some monomials whose moments exist.
pub struct MomentSystem {
    pub closure: Closure,
    pub transitions: Vec<Transition>,
    /// About the steps in which these moments forget their past.
    pub forgetting_time: f64,
    means: Means,
    /// The places in each block, and the number of its equation.
    blocks: Vec<(Vec<usize>, usize)>,
    equations: Vec<Matrix>,
}

impl MomentSystem {
    /// The system that includes the `wanted` monomials. It adds to the graph of `recursion`.
    pub fn new(recursion: &mut Recursion, noise: &Outcomes, wanted: &[Monomial]) -> Finding<Self> {
        let (closure, transitions, states) =
            (Closure::new(recursion, wanted)?, transitions(noise), noise.law.len());
        let mut nodes: Vec<Node> = closure.next.iter().flatten().map(|term| term.1).collect();
        let (mut operations, mut entries) = (nodes.len() as f64 * transitions.len() as f64, 0.0);
        recursion.afford_moments(operations, MAX_STATE_OPERATIONS, "operations")?;
        nodes.sort_unstable();
        nodes.dedup();
        require_tails(recursion, &closure, &nodes)?;
        let means = means(recursion, noise, &nodes)?;

        let (mut blocks, mut equations, mut times) = (Vec::new(), Vec::new(), vec![0.0; closure.next.len()]);
        let mut solved: FxHashMap<(Coupling, bool), (usize, f64)> = FxHashMap::default();
        for block in closure.blocks() {
            let monomials: Vec<&Monomial> = block.iter().map(|&place| &closure.monomials[place]).collect();
            let key = (closure.coupling(&block), monomials.iter().any(|monomial| is_even(monomial)));
            let unknowns = (block.len() * states) as f64;
            let is_new = !solved.contains_key(&key);
            entries += unknowns * if is_new { unknowns } else { 1.0 };
            operations += unknowns * unknowns * if is_new { unknowns } else { 1.0 };
            recursion.afford_moments(entries, MAX_STATE_ENTRIES, "numbers")?;
            recursion.afford_moments(operations, MAX_STATE_OPERATIONS, "operations")?;
            if is_new {
                let own = equation(&key.0, [block.len(), states], &transitions, &|node| means[&node].clone());
                let factor = Contraction { noise, transitions: &transitions }
                    .factor(recursion, &monomials, &key.0, &own)?;
                let factor = factor.ok_or_else(|| {
                    let order = monomials[0].len();
                    let fault = format!(
                        "it does not contract in its moments of order {order}, so they may be infinite"
                    );
                    recursion.state_fault(monomials[0][order - 1], &fault)
                })?;
                solved.insert(key.clone(), (equations.len(), factor));
                equations.push(own);
            }
            let (number, factor) = solved[&key];
            let read = block.iter().flat_map(|&place| &closure.next[place]);
            let inherited = read.map(|term| times[term.0]).fold(0.0, f64::max);
            // A copy of an earlier value is one step later in forgetting.
            let time =
                if key.0.is_empty() { inherited + 1.0 } else { inherited.max(-1.0 / libm::log(factor)) };
            block.iter().for_each(|&place| times[place] = time);
            blocks.push((block, number));
        }
        let forgetting_time = times.into_iter().fold(0.0, f64::max);
        Ok(Self { closure, transitions, forgetting_time, means, blocks, equations })
    }

    /// The stationary moments: for each monomial, a row with a column for each state.
    pub fn stationary(&self, noise: &Outcomes) -> Finding<Vec<Matrix>> {
        let mut added = vec![Matrix::zeros(1, noise.law.len()); self.closure.next.len()];
        added[0].copy_from_slice(&noise.law);
        self.solve(added)
    }

    /// The moments that are their own image under a step plus those `added`, for each row of these. The first monomial's are given.
    pub fn solve(&self, added: Vec<Matrix>) -> Finding<Vec<Matrix>> {
        let withheld = |failure: Failure| failure.withholds("The continuous state’s moments");
        let factored: Vec<Factored> =
            self.equations.iter().map(Factored::new).collect::<Result<_, _>>().map_err(withheld)?;
        let ((rows, states), mut moments) = (added[0].shape(), added);
        for (block, number) in &self.blocks {
            let mut right = Vec::new();
            for &place in block {
                let mut sum = moments[place].as_slice().to_vec();
                let earlier =
                    self.closure.next[place].iter().filter(|term| block.binary_search(&term.0).is_err());
                for (read, node) in earlier {
                    let (read, means) = (moments[*read].as_slice(), &self.means[node]);
                    for step in &self.transitions {
                        let weight = step.probability * means[step.outcome];
                        (0..rows).for_each(|row| {
                            sum[step.to * rows + row] += weight * read[step.from * rows + row]
                        });
                    }
                }
                right.extend(sum);
            }
            let right = Matrix::from_vec(rows, block.len() * states, right).transpose();
            let solved = factored[*number].solve(&right).map_err(withheld)?.transpose();
            for (&place, own) in block.iter().zip(solved.as_slice().chunks(rows * states)) {
                moments[place].copy_from_slice(own);
            }
        }
        Ok(moments)
    }
}

/// Fails if a heavy-tailed draw leaves one of the coefficients, which are `nodes`, with no mean.
fn require_tails(recursion: &Recursion, closure: &Closure, nodes: &[Node]) -> Finding<()> {
    let heavy = |nodes: &[Node]| recursion.tail(nodes).filter(|tail| !tail.has_moment(1.0));
    let Some(tail) = heavy(nodes) else { return Ok(()) };
    let is_heavy =
        |place: &usize| heavy(&closure.next[*place].iter().map(|term| term.1).collect::<Vec<_>>()).is_some();
    let monomial = &closure.monomials[(1..closure.next.len()).find(is_heavy).unwrap_or(1)];
    let fault = format!("{} leaves it no moments of order {}", tail.draw(), monomial.len());
    Err(recursion.state_fault(monomial[0], &fault))
}
