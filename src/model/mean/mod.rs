//! The averaged drift F̄(z) = Σ π_z(o) E F(z, o, w), as nodes of the model's own graph.
//!
//! The noise is averaged out one part at a time: first the continuous draws w, then each source under its stationary
//! law. Since F̄ is a graph, its derivatives come from differentiating that, those of π_z included.

mod check;
mod field;
mod rounding;
mod tails;

pub use field::{Field, cube_point, lengths_at, limit_at, neighbours};

use check::QuadratureCheck;

use super::recursion::Recursion;
use crate::graph::Node;
use crate::noise::{Averaged, Averager, Chain, Source};
use crate::report::{Finding, Withheld};

/// The scores of two values of a draw that show how much it matters.
const HELD_DRAWS: [f64; 2] = [1.3, -0.6];

/// The drift with the noise averaged out.
#[derive(Clone, Debug)]
pub struct Mean {
    /// F̄ = (f̄, ḡ), as nodes of the recursion's `state`. ḡ is NaN if it is withheld.
    pub drift: Vec<Node>,
    /// F with only the continuous draws and state averaged out, as nodes of the `state` and the sources' outcomes.
    pub given_outcomes: Vec<Node>,
    /// Why there is no ḡ, where only f̄ could be averaged.
    pub slow_withheld: Option<Withheld>,
    /// Why continuous state may give the drift an infinite variance, if it does.
    pub bursts: Option<Withheld>,
    /// The level of the quadrature.
    pub level: usize,
    /// Present if a draw was averaged by a quadrature that is not exact.
    check: Option<QuadratureCheck>,
}

impl Recursion {
    /// Fails for lines that give no drift. Their noise is then not listed as sources either.
    pub(crate) fn require_drift(&self) -> Finding<()> {
        self.no_mean.clone().map_or(Ok(()), Err)
    }

    /// The long-run mean of `roots` over the continuous state, the draws and these `sources`, by the quadrature of `level`.
    pub(crate) fn average(&mut self, roots: &[Node], sources: &[Source], level: usize) -> Finding<Vec<Node>> {
        let roots = self.over_state(roots)?;
        let chains = Chain::read_by(&self.graph, sources, &roots)?;
        let mut averager = Averager::new(&mut self.graph);
        let given_outcomes = averager.over_draws(&roots, &self.draws, level)?.values;
        chains.iter().try_fold(given_outcomes, |values, chain| chain.average(&mut averager, &values))
    }
}

impl Mean {
    /// Adds the average of the first `count` coordinates of F to the recursion's graph, by the quadrature of `level`.
    pub(super) fn new(recursion: &mut Recursion, count: usize, level: usize) -> Finding<Self> {
        recursion.require_mean(&recursion.drift[..count])?;
        recursion.require_drift()?;
        let drift = recursion.drift[..count].to_vec();
        let drift =
            &recursion.over_state(&drift).map_err(|reason| reason.after("There is no averaged drift."))?[..];
        let bursts = recursion.bursts();
        let Recursion { graph, sources, state, draws, .. } = recursion;
        let chains = Chain::read_by(graph, sources, drift)
            .map_err(|reason| recursion.several_laws.clone().map_or(reason, Withheld::inapplicable))?;

        let mut averager = Averager::new(graph);
        let Averaged { values: given_outcomes, coarse } = averager.over_draws(drift, draws, level)?;
        let mut versions = [&given_outcomes[..], coarse.as_deref().unwrap_or_default()].concat();
        for &score in HELD_DRAWS.iter().filter(|_| coarse.is_some()) {
            let held = draws
                .iter()
                .map(|draw| (draw.input, averager.graph.constant(draw.distribution.at_score(score))));
            let held: Vec<(Node, Node)> = held.collect();
            versions.extend(averager.graph.substitute(drift, &held));
        }
        for chain in &chains {
            versions = chain.average(&mut averager, &versions)?;
        }
        let check = coarse.map(|_| {
            let (both, held) = versions.split_at(2 * count);
            QuadratureCheck::new(graph, state, both, held)
        });
        versions.truncate(count);
        Ok(Self { drift: versions, given_outcomes, slow_withheld: None, bursts, level, check })
    }

    /// Whether it needed no quadrature, or only exact ones.
    pub fn is_exact(&self) -> bool {
        self.check.is_none()
    }

    /// About the relative error of F̄ at `z`, and of its derivatives up to `order`.
    pub(super) fn error(&self, z: &[f64], order: usize) -> f64 {
        self.check.as_ref().map_or(0.0, |check| check.error(z, order))
    }
}
