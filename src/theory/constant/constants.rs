//! The constants of Lemma 1 and of Assumptions A.2 to A.4 in Lamouri, Baudry and Gast, as proved bounds over a box.

use super::manifold::Manifold;
use super::prover::{Proof, Prover};
use crate::graph::interval::Interval;
use crate::graph::{Node, Op};
use crate::report::{Finding, Withheld};

/// The constants of one drift, f or g.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sizes {
    /// M_f or M_g, which bounds its norm.
    pub size: f64,
    /// L_f or L_g, its Lipschitz constant in ‖Δx‖ + ‖Δy‖, for every outcome.
    pub lipschitz: f64,
    /// L_vf or L_vg, that of its Poisson solution.
    pub poisson_lipschitz: f64,
    /// μ_f or μ_g.
    pub monotonicity: f64,
}

/// Bounds that hold all over a box. One that could not be found is infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Constants {
    /// Of the fast drift.
    pub f: Sizes,
    /// Of the slow drift.
    pub g: Sizes,
    /// M_S, which bounds ‖x‖ and ‖y‖.
    pub iterates: f64,
    /// M_h, which bounds ‖h‖ and M_g L_f/μ_f.
    pub tracked: f64,
    /// M_ξ, which bounds the centred noise, v, and the inner product of v with the error.
    pub noise: f64,
    /// L_K, the Lipschitz constant of the kernel's entries.
    pub kernel_lipschitz: f64,
    /// L_R, which bounds the Taylor remainder of F̄ over the squared distance.
    pub taylor: f64,
    /// n, the number of the noise's outcomes.
    pub outcomes: usize,
}

impl Constants {
    /// n M_S M_ξ L_K, what the kernel's dependence on the iterates adds to a Lipschitz constant.
    pub(super) fn steering(&self) -> f64 {
        self.outcomes as f64 * self.iterates * self.noise * self.kernel_lipschitz
    }

    /// Completes what the proofs of the assumptions `found`, given L_K.
    pub(super) fn new(prover: &mut Prover, found: &Findings, kernel_lipschitz: f64) -> Finding<Self> {
        let (theory, model) = (prover.theory, &prover.theory.model);
        let mean = model.mean.as_ref().map_err(Withheld::clone)?;
        let (fast, size) = (model.dim_x(), model.state.len());
        let length = |sides: &[Interval]| Interval::squares(sides).sqrt().most();
        let iterates = length(&prover.domain[..fast]).max(length(&prover.domain[fast..]));
        let (drift, [centred, solution]) = (prover.at_outcomes(&model.drift)?, prover.poisson(&model.drift)?);
        let rows = |vectors: &[Vec<Node>], part: usize| -> Vec<Vec<Node>> {
            vectors.iter().map(|vector| vector[[0..fast, fast..size][part].clone()].to_vec()).collect()
        };

        let mut sizes = [Sizes::default(); 2];
        for (part, sizes) in sizes.iter_mut().enumerate() {
            let slopes = prover.jacobians(&rows(&solution, part))?;
            let lipschitz = found.lipschitz[part].as_ref().ok().copied();
            *sizes = Sizes {
                size: prover.longest(rows(&drift, part)),
                lipschitz: lipschitz.unwrap_or(f64::INFINITY),
                poisson_lipschitz: lipschitz.map_or(f64::INFINITY, |_| prover.steepest(&slopes)),
                monotonicity: found.monotonicity[part],
            };
        }
        let [f, g] = sizes;
        let taylor = found.smooth.as_ref().ok().and_then(|()| {
            let slopes = prover.jacobians(std::slice::from_ref(&mean.drift)).ok()?.concat().concat();
            let varying: Vec<Node> =
                slopes.into_iter().filter(|&node| prover.graph.value(node).is_none()).collect();
            let bends = prover.jacobians(&[varying]).ok()?.concat().concat();
            Some(prover.longest([bends]) / 2.0)
        });

        let (x, y) = model.split(&model.state);
        let (reach, lag) = match model.tracking.as_ref().ok().and_then(|found| found.closed_form.clone()) {
            Some(lag) => {
                let zero = prover.graph.constant(0.0);
                let opposite =
                    prover.graph.substitute(&lag, &x.iter().map(|&x| (x, zero)).collect::<Vec<_>>());
                (prover.longest([opposite]), lag)
            }
            // Without a formula, h is one more variable that may be anywhere in its range.
            None => {
                let range = if fast > 0 && f.monotonicity > 0.0 {
                    Manifold::new(prover, &mean.drift, found.confined).range()
                } else {
                    vec![Interval::UNKNOWN; fast]
                };
                let tracked = prover.graph.inputs(fast);
                prover.inputs.extend(&tracked);
                prover.domain.extend(&range);
                (length(&range), prover.graph.zip(Op::Sub, x, &tracked))
            }
        };
        let error = theory.point().ok().map(|root| {
            let root = prover.graph.parameters(&root[fast..]);
            prover.graph.zip(Op::Sub, y, &root)
        });
        let mut noise = Vec::new();
        for (part, error) in [Some(lag), error].into_iter().enumerate() {
            let solution = rows(&solution, part);
            if let Some(error) = error {
                noise.extend(solution.iter().map(|solution| vec![prover.graph.dot(solution, &error)]));
            }
            noise.extend(solution.into_iter().chain(rows(&centred, part)));
        }
        prover.afford(0)?;
        let chase =
            Interval::point(g.size) * Interval::point(f.lipschitz) / Interval::point(f.monotonicity.max(0.0));
        Ok(Self {
            f,
            g,
            iterates,
            tracked: if fast == 0 { 0.0 } else { reach.max(chase.most()) },
            noise: if reach.is_finite() { prover.longest(noise) } else { f64::INFINITY },
            kernel_lipschitz,
            taylor: taylor.unwrap_or(f64::INFINITY),
            outcomes: prover.noise.next.len(),
        })
    }
}

/// What the proofs have found of f and of g.
pub(super) struct Findings {
    pub lipschitz: [Proof<f64>; 2],
    /// Lower bounds on μ_f and μ_g.
    pub monotonicity: [f64; 2],
    /// That the drift and the kernel are twice differentiable.
    pub smooth: Proof<()>,
    /// Whether no step leaves the box. Then neither does the averaged step, which so has its fixed point h(y) in it.
    pub confined: bool,
}
