//! Constant steps: Lamouri, Baudry and Gast, *The Bias of Nonlinear Two-Time-scale Stochastic
//! Approximation under Constant Step-Sizes*, and the constants behind their orders.
//!
//! The [`FirstOrder`] prediction and the [`Decoupling`] need only the equilibrium. The assumptions and
//! the bounds of Theorems 1 and 3 rest on extremes over a box of iterates, and come together as
//! [`Guarantees`].

mod assumptions;
mod bias_bound;
mod confinement;
mod decoupling;
mod extent;
mod mse_bound;
mod prediction;
mod report;
mod roughness;
mod survey;
mod thresholds;
mod validity;

use std::cell::RefCell;
use std::rc::Rc;

pub use assumptions::Assumption;
pub use bias_bound::BiasBound;
pub use decoupling::Decoupling;
pub use extent::{Extent, Origin};
pub use mse_bound::{MseBound, Terms};
pub use prediction::FirstOrder;
pub(super) use report::entries;
pub use survey::{Constants, Sizes};
pub use thresholds::{Contraction, Thresholds};

use super::{Lazy, Theory, cached};
use crate::report::{Finding, Withheld, point};
use survey::Survey;

/// The settings of the constant-step theory, and what it has found so far.
#[derive(Default)]
pub(crate) struct Cache {
    /// The user's box: each coordinate's least and greatest value, where they are given.
    pub wanted_box: Vec<Option<[f64; 2]>>,
    visited: RefCell<Option<Vec<[f64; 2]>>>,
    first_order: Lazy<FirstOrder>,
    decoupling: Lazy<Decoupling>,
    thresholds: Lazy<Thresholds>,
    guarantees: RefCell<Option<Rc<Guarantees>>>,
}

/// What the paper proves for a model while its iterates stay in a box.
pub struct Guarantees {
    /// The box.
    pub extent: Extent,
    /// A point from which a step can leave it. The bounds then hold only if the paths stay inside.
    pub exit: Option<Vec<f64>>,
    /// The extremes over the box.
    pub constants: Finding<Constants>,
    /// A.1 to A.4 and B.1, in that order.
    pub assumptions: [Assumption; 5],
    /// Theorem 1 for the fast iterate.
    pub fast: Finding<MseBound>,
    /// Theorem 1 for the slow iterate.
    pub slow: Finding<MseBound>,
    /// Theorem 3.
    pub bias: Finding<BiasBound>,
}

impl Guarantees {
    fn new(theory: &Theory, extent: Extent) -> Self {
        let survey = Survey::new(theory, &extent);
        let assumptions = assumptions::check(theory, &extent, &survey);
        let exit = survey.as_ref().ok().and_then(|survey| survey.confinement.exit.clone());
        let barred = survey.as_ref().ok().and_then(|survey| survey.barred.clone());
        let constants = survey.map(|survey| survey.constants);
        let given = |needed: usize| {
            theory.steps_on_two_scales()?;
            assumptions[..needed].iter().try_for_each(Assumption::allows)?;
            if let Some(y) = &barred {
                return Err(Withheld::inapplicable(format!(
                    "The projection keeps x from reaching h(y) at y = {}.",
                    point(y)
                )));
            }
            constants.as_ref().map_err(Withheld::clone)
        };
        let fast = given(3).and_then(|constants| MseBound::fast(theory, constants));
        let slow = given(4).and_then(|constants| MseBound::slow(theory, constants, &fast.clone()?));
        let bias =
            given(5).and_then(|constants| BiasBound::new(theory, constants, [fast.clone()?, slow.clone()?]));
        Self { extent, exit, constants, assumptions, fast, slow, bias }
    }
}

impl Theory {
    /// The steady state to first order in the steps.
    pub fn first_order(&self) -> Finding<&FirstOrder> {
        cached(&self.constant.first_order, || FirstOrder::new(self))
    }

    /// The coordinates in which the linearised recursion splits into a fast and a slow part.
    pub fn decoupling(&self) -> Finding<&Decoupling> {
        cached(&self.constant.decoupling, || Decoupling::new(self))
    }

    /// The steps below which those two parts provably contract.
    pub fn thresholds(&self) -> Finding<&Thresholds> {
        cached(&self.constant.thresholds, || Thresholds::new(self))
    }

    /// The assumptions and the bounds: over the user's box, else over one around the paths, else over
    /// one around the start and the equilibrium.
    pub fn guarantees(&self) -> Rc<Guarantees> {
        let extent = Extent::new(self, self.constant.visited.borrow().as_deref());
        let mut kept = self.constant.guarantees.borrow_mut();
        kept.take_if(|kept| kept.extent != extent);
        kept.get_or_insert_with(|| Rc::new(Guarantees::new(self, extent))).clone()
    }

    /// Tells where simulated paths went: the least and greatest value of each coordinate of z.
    pub fn paths_went(&self, ranges: &[[f64; 2]]) {
        let usable =
            ranges.len() == self.model.state.len() && ranges.as_flattened().iter().all(|end| end.is_finite());
        self.constant.visited.replace(usable.then(|| ranges.to_vec()));
    }

    /// The diagonal of D, if it is constant and positive.
    fn constant_steps(&self) -> Finding<Vec<f64>> {
        if !self.model.schedule.is_constant() {
            return Err(Withheld::inapplicable("This result is for constant steps, and here they decay."));
        }
        let steps = self.model.step_sizes(0);
        if steps.contains(&0.0) {
            return Err(Withheld::inapplicable("A step size is 0, so that variable never leaves its start."));
        }
        Ok(steps)
    }

    /// (α, β), if they are constant and positive and each moves a variable.
    fn steps_on_two_scales(&self) -> Finding<(f64, f64)> {
        self.constant_steps()?;
        if self.model.dim_x() == 0 || self.model.dim_y() == 0 {
            return Err(Withheld::inapplicable("This result needs both a fast and a slow variable."));
        }
        Ok(self.model.alpha_beta(0))
    }
}

/// The Euclidean norm.
pub(crate) fn length(vector: &[f64]) -> f64 {
    vector.iter().map(|entry| entry * entry).sum::<f64>().sqrt()
}

/// (1 − rate)ᵏ, also for a rate far below rounding.
fn decay(rate: f64, k: f64) -> f64 {
    libm::exp(k * libm::log1p(-rate))
}
