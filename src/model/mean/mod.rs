//! The averaged drift F̄(z) = Σ π_z(o) F(z, o), as nodes of the model's own graph.
//!
//! The noise is averaged out one variable at a time: first each source under its stationary law, then
//! each continuous draw. Since F̄ is a graph, its derivatives come from [`Graph::directional_derivatives`], those of π_z
//! included.
//!
//! [`Graph::directional_derivatives`]: crate::graph::Graph::directional_derivatives

mod draws;
mod field;

pub use field::{Field, cube_point, limit_at, neighbours};

use draws::QuadratureCheck;

use super::recursion::Recursion;
use crate::graph::Node;
use crate::noise::{Averager, Chain};
use crate::report::{Finding, Withheld};

/// The drift with the noise averaged out.
#[derive(Clone, Debug)]
pub struct Mean {
    /// F̄ = (f̄, ḡ), as nodes of the recursion's `state`. ḡ is NaN if it is withheld.
    pub drift: Vec<Node>,
    /// Why there is no ḡ, where only f̄ could be averaged.
    pub slow_withheld: Option<Withheld>,
    /// Present if a normal draw was averaged by a quadrature that is not exact.
    quadrature: Option<QuadratureCheck>,
}

impl Mean {
    /// Adds F̄ to the recursion's graph. If only g cannot be averaged, f̄ is still given.
    pub fn new(recursion: &mut Recursion) -> Finding<Self> {
        let (size, fast) = (recursion.drift.len(), recursion.dim_x());
        let reason = match Self::of_first(recursion, size) {
            Err(reason) if 0 < fast && fast < size => reason,
            whole => return whole,
        };
        let mut mean = Self::of_first(recursion, fast)?;
        mean.drift.resize(size, recursion.graph.constant(f64::NAN));
        mean.slow_withheld = Some(reason);
        Ok(mean)
    }

    /// Fails if F̄ rests on a quadrature that is too coarse at `z`.
    pub fn trusted_at(&self, z: &[f64]) -> Finding<()> {
        self.quadrature.as_ref().map_or(Ok(()), |check| check.at(z))
    }

    /// The average of the first `count` coordinates of F.
    fn of_first(recursion: &mut Recursion, count: usize) -> Finding<Self> {
        let Recursion { graph, sources, state, draws, .. } = recursion;
        let mut drift = recursion.drift[..count].to_vec();
        let chains = Chain::read_by(graph, sources, &drift)?;
        if let Some(known) = &recursion.known_mean {
            return Ok(Self { drift: known[..count].to_vec(), slow_withheld: None, quadrature: None });
        }
        let mut averager = Averager::new(graph);
        for chain in &chains {
            drift = chain.average(&mut averager, &drift)?;
        }
        let (drift, quadrature) = draws::average(&mut averager, &drift, draws, state)?;
        let mean = Self { drift, slow_withheld: None, quadrature };
        mean.trusted_at(&recursion.start)?;
        Ok(mean)
    }
}
