//! What can be said about a model without simulating it.
//!
//! A [`Theory`] finds each result when it is first asked for, and keeps it. A result that does not
//! apply, cannot be trusted or would cost too much is a [`Withheld`] with its reason.
//!
//! The results build on one another: the joint noise (`Outcomes`) gives the Poisson solution and
//! the noise covariance Γ, and the Jacobian gives the [`Reduction`] to the slow variable. From these come
//! the [`LimitCovariance`] under decaying steps, and the predictions of [`constant`] under constant
//! ones. A linear model also has exact moments at every step ([`ExactRun`]), and any model has a forecast ([`ForecastRun`]).

mod assumptions;
pub mod constant;
mod continuous;
mod draws;
mod entry;
mod exact;
mod forecast;
mod groups;
mod hoelder;
mod limit;
mod local;
mod memory;
mod mixing;
mod moments;
mod multiplier;
pub(crate) mod named;
mod poisson;
mod ratio;
mod regime;
mod report;
mod scales;
mod single_scale;
mod standing;
mod tuning;
mod values;
mod walls;

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use assumptions::Check;
pub use entry::Entry;
pub use exact::{ExactOutcome, ExactRun, ExactStationary, ExactTask};
pub use forecast::{Forecast, ForecastRun};
pub use limit::{Leading, LimitCovariance, Separated};
pub use local::{Blocks, Reduction};
pub use moments::{Moments, cross_term};
pub use named::NamedResult;
pub(crate) use outcomes::Outcomes;
pub(crate) use poisson::Poisson;

pub use crate::linalg::Matrix;
pub use ratio::{EigenvalueCurves, StableRatios};
pub use regime::Regime;
pub use report::report;
pub(crate) use report::report_with;
pub use scales::TimeScale;
pub use single_scale::Stability;
pub use standing::Standing;
pub use tuning::{BetaConstant, RemainderExponents};

use crate::graph::{Degree, Node};
use crate::model::{Memo, Model, outcomes};
use crate::noise::Source;
use crate::report::{Finding, Withheld};
use crate::scenario::{Problem, Scenario};

/// The MSE_y for which the sample size is given, unless another is set.
const DEFAULT_WANTED_ERROR: f64 = 1e-3;

/// The theory of one model.
pub struct Theory {
    /// The model.
    pub model: Rc<Model>,
    /// The MSE_y for which [`Self::sample_size`] is given.
    pub wanted_error: f64,
    /// How many points of sweeps share the budgets of exact results with it: 1 outside a sweep.
    pub(crate) sharers: usize,
    /// What the theory of constant steps keeps.
    pub(crate) constant: constant::Cache,
    found: Found,
    common: Rc<Common>,
    tables: Tables,
}

type Lazy<T> = OnceCell<Finding<T>>;

/// A key, and what a later module found for it.
type Remembered = (Vec<f64>, Box<dyn Any>);

/// What has an entry for each outcome of the noise. It is large, and only a means to the results.
#[derive(Default)]
struct Tables {
    outcomes: Lazy<Outcomes>,
    poisson: Lazy<Poisson>,
    state_noise: Lazy<continuous::StateNoise>,
}

/// The results that do not depend on the step sizes.
#[derive(Default)]
struct Common {
    linear: OnceCell<bool>,
    kinked: OnceCell<bool>,
    recurrent_states: OnceCell<f64>,
    mixing_rate: Lazy<f64>,
    jacobian: Lazy<Blocks>,
    noise_covariance: Lazy<Blocks>,
    reduction: Lazy<Reduction>,
    memory: Lazy<Vec<Vec<f64>>>,
    exact_system: Lazy<exact::System>,
    linearised_system: Lazy<exact::System>,
    multiplier: Lazy<multiplier::Multiplier>,
    dynamics: Lazy<Rc<forecast::Dynamics>>,
    remembered: RefCell<Vec<Remembered>>,
}

/// The other results.
#[derive(Default)]
struct Found {
    stability: Lazy<Stability>,
    stable_ratios: Lazy<StableRatios>,
    eigenvalue_curves: Lazy<EigenvalueCurves>,
    separated: Lazy<Separated>,
    single_scale: Lazy<Blocks>,
    limit: OnceCell<LimitCovariance>,
    on_scales: Lazy<Matrix>,
    system_from_start: Lazy<exact::System>,
    exact_system: Lazy<exact::System>,
    linearised_system: Lazy<exact::System>,
    beta_constant: Lazy<BetaConstant>,
    best_beta: Lazy<f64>,
    sample_size: Lazy<f64>,
    exact_stationary: Lazy<ExactStationary>,
    mean_square_radius: OnceCell<Option<f64>>,
}

fn cached<T>(cell: &Lazy<T>, find: impl FnOnce() -> Finding<T>) -> Finding<&T> {
    cell.get_or_init(find).as_ref().map_err(Withheld::clone)
}

impl Theory {
    /// The theory of `model`, with nothing computed yet.
    pub fn new(model: Rc<Model>) -> Self {
        Self {
            model,
            wanted_error: DEFAULT_WANTED_ERROR,
            sharers: 1,
            constant: constant::Cache::default(),
            found: Found::default(),
            common: Rc::default(),
            tables: Tables::default(),
        }
    }

    /// The theory of a scenario's model, with its `[theory]` settings.
    ///
    /// This builds the model and seeks its equilibrium. All else waits until it is asked for.
    ///
    /// # Errors
    ///
    /// A fault in the drift or the noise, such as an unknown name. Having no equilibrium is no error: the results that
    /// need one are withheld.
    pub fn of(scenario: &Scenario) -> Result<Self, Problem> {
        Self::sharing(scenario, &Memo::default())
    }

    /// As [`Self::of`], without the searches that other models of this `memo` have made.
    pub(crate) fn sharing(scenario: &Scenario, memo: &Memo) -> Result<Self, Problem> {
        Ok(Self::with_settings(Model::sharing(scenario, memo)?, scenario))
    }

    /// As [`Self::of`], for a scenario with [the same model](Scenario::has_model_of) as this theory's. The two share all
    /// that does not depend on the steps. There is none if the new steps lead to another equilibrium.
    pub(crate) fn with_steps_of(&self, scenario: &Scenario) -> Option<Self> {
        let model = self.model.with_schedule(&scenario.schedule)?;
        Some(Self { common: self.common.clone(), ..Self::with_settings(model, scenario) })
    }

    /// Another theory of the same model, which shares what does not depend on the steps.
    pub(crate) fn twin(&self) -> Self {
        Self { common: self.common.clone(), ..Self::new(self.model.clone()) }
    }

    fn with_settings(model: Model, scenario: &Scenario) -> Self {
        let mut theory = Self::new(Rc::new(model));
        theory.wanted_error = scenario.theory.wanted_error.unwrap_or(DEFAULT_WANTED_ERROR);
        theory.constant.wanted_box = theory.model.layout.arranged(&scenario.theory.region);
        theory
    }

    /// What `find` gives, found once for each `key` among the theories that share a model. It may read the steps only
    /// through the key.
    pub(crate) fn remembered<T: Any + Clone>(&self, key: &[f64], find: impl FnOnce() -> T) -> T {
        let matching = |(own, found): &Remembered| found.downcast_ref::<T>().filter(|_| own == key).cloned();
        let known = self.common.remembered.borrow().iter().find_map(matching);
        known.unwrap_or_else(|| {
            let found = find();
            self.common.remembered.borrow_mut().push((key.to_vec(), Box::new(found.clone())));
            found
        })
    }

    /// Frees all but the results. Whatever needs the rest again works it out anew.
    pub(crate) fn keep_only_results(&mut self) {
        self.tables = Tables::default();
    }

    /// Whether the drift is affine in z and the kernel is constant.
    pub fn is_linear(&self) -> bool {
        let (graph, state) = (&self.model.graph, &self.model.state);
        *self.common.linear.get_or_init(|| {
            self.model.require_drift().is_ok()
                && graph.degree(&[&self.model.drift[..], &self.model.actual_drift].concat(), state)
                    <= Degree::Affine
                && graph.degree(&self.probabilities(), state) == Degree::Free
        })
    }

    /// Whether the drift or the kernel may fail to be smooth in z somewhere.
    pub(crate) fn has_kinks(&self) -> bool {
        *self.common.kinked.get_or_init(|| {
            let roots = [&self.model.drift[..], &self.probabilities()].concat();
            !self.model.graph.clone().kinks(&roots, &self.model.state).is_empty()
        })
    }

    /// z*, the equilibrium.
    pub fn point(&self) -> Finding<&[f64]> {
        Ok(&self.model.equilibrium.as_ref().map_err(Withheld::clone)?.point)
    }

    /// The joint noise at the equilibrium. A constant kernel needs no equilibrium.
    pub(crate) fn outcomes(&self) -> Finding<&Outcomes> {
        cached(&self.tables.outcomes, || {
            let model = &self.model;
            let is_constant = || model.graph.degree(&self.probabilities(), &model.state) == Degree::Free;
            let point =
                self.point().or_else(|reason| if is_constant() { Ok(&model.start[..]) } else { Err(reason) });
            Outcomes::new(model, point?)
        })
    }

    /// The number of joint states that recur, counting all of a source's where its kernel is no proper chain.
    fn recurrent_states(&self) -> f64 {
        let z = self.point().unwrap_or(&self.model.start);
        let recurrent = |source: &Source| {
            let transient =
                self.model.transition_at(source, z).map_or(0, |kernel| kernel.structure().transient);
            (source.states() - transient) as f64
        };
        *self.common.recurrent_states.get_or_init(|| self.model.sources.iter().map(recurrent).product())
    }

    /// The solution of the Poisson equation at the equilibrium.
    pub(crate) fn poisson(&self) -> Finding<&Poisson> {
        cached(&self.tables.poisson, || {
            let point = self.point()?;
            self.model
                .require_finite_state("the Poisson solution is a function of it, which no table can list")?;
            Poisson::new(&self.model, self.outcomes()?, point)
        })
    }

    /// J, the Jacobian of the mean drift at the equilibrium. There is none at a kink.
    pub fn jacobian(&self) -> Finding<&Blocks> {
        cached(&self.common.jacobian, || {
            let equilibrium = self.model.equilibrium.as_ref().map_err(Withheld::clone)?;
            Ok(Blocks::new(equilibrium.jacobian.clone()?, self.model.dim_x()))
        })
    }

    /// Γ, the long-run covariance of the noise at the equilibrium.
    pub fn noise_covariance(&self) -> Finding<&Blocks> {
        cached(&self.common.noise_covariance, || {
            Ok(Blocks::new(poisson::covariance(self)?, self.model.dim_x()))
        })
    }

    /// The rate per step at which the noise that the drift reads forgets its state, at the equilibrium or else at
    /// the start. It is infinite for independent draws.
    pub fn mixing_rate(&self) -> Finding<f64> {
        cached(&self.common.mixing_rate, || self.mixing_rate_at(self.point().unwrap_or(&self.model.start)))
            .copied()
    }

    /// The same while the iterates stay at `z`.
    pub(crate) fn mixing_rate_at(&self, z: &[f64]) -> Finding<f64> {
        mixing::rate_at(&self.model, z)
    }

    /// E[(∇u) D F], which the noise's memory adds to the mean drift, per unit of each of the schedule's steps.
    pub(crate) fn memory(&self) -> Finding<&Vec<Vec<f64>>> {
        cached(&self.common.memory, || memory::by_step(self))
    }

    /// F̄ and the noise as functions of z.
    fn dynamics(&self) -> Finding<Rc<forecast::Dynamics>> {
        cached(&self.common.dynamics, || forecast::Dynamics::new(self).map(Rc::new)).cloned()
    }

    /// Whether the model is of the kind that has exact moments. They may still cost too much.
    pub fn has_exact_moments(&self) -> bool {
        self.model.mean.is_ok() && exact::System::applies(self).is_ok()
    }

    /// The recursion of a linear model's moments.
    fn exact_system(&self) -> Finding<&exact::System> {
        self.model.agrees_with_solution()?;
        let cell =
            if self.model.reads_steps() { &self.found.exact_system } else { &self.common.exact_system };
        cached(cell, || exact::System::new(self, None))
    }

    /// The same from the law that the noise starts with, which need not be the stationary one.
    fn exact_system_from_start(&self) -> Finding<&exact::System> {
        exact::System::applies(self)?;
        self.model.agrees_with_solution()?;
        let Some(first) = exact::first_law(self)? else { return self.exact_system() };
        cached(&self.found.system_from_start, || exact::System::new(self, Some(&first)))
    }

    /// That of the model linearised at its equilibrium.
    fn linearised_system(&self) -> Finding<&exact::System> {
        let cell = if self.model.reads_steps() {
            &self.found.linearised_system
        } else {
            &self.common.linearised_system
        };
        cached(cell, || exact::System::linearised(self))
    }

    /// U₀ and Δ.
    pub fn reduction(&self) -> Finding<&Reduction> {
        cached(&self.common.reduction, || Reduction::new(self.jacobian()?))
    }

    /// The classes of Proposition 4.3 that the Jacobian is in.
    pub fn stability(&self) -> Finding<&Stability> {
        cached(&self.found.stability, || Stability::new(self))
    }

    /// The ratios α/β at which a single time scale is stable.
    pub fn stable_ratios(&self) -> Finding<&StableRatios> {
        cached(&self.found.stable_ratios, || {
            self.model.require_one_fast_step()?;
            StableRatios::new(self.jacobian()?)
        })
    }

    /// The eigenvalues of a single time scale as α/β varies.
    pub fn eigenvalue_curves(&self) -> Finding<&EigenvalueCurves> {
        cached(&self.found.eigenvalue_curves, || EigenvalueCurves::new(self))
    }

    /// The part of Theorem 4.1 that holds for every pair of steps on two time scales.
    pub fn separated(&self) -> Finding<&Separated> {
        cached(&self.found.separated, || Separated::new(self))
    }

    /// Σ, the limit of E (z − z*)(z − z*)ᵀ/βₖ when both steps decay at the same rate.
    pub fn single_scale(&self) -> Finding<&Blocks> {
        cached(&self.found.single_scale, || single_scale::covariance(self))
    }

    /// Σˣ, Σˣʸ and Σʸ for the model's own steps, in any [`Regime`].
    pub fn limit(&self) -> &LimitCovariance {
        self.found.limit.get_or_init(|| LimitCovariance::new(self))
    }

    /// The limit covariances within each time scale, where x has several steps.
    fn limit_on_scales(&self) -> Finding<&Matrix> {
        cached(&self.found.on_scales, || scales::covariances(self))
    }

    /// The constant of MSE_y as a function of β.
    pub fn beta_constant(&self) -> Finding<&BetaConstant> {
        self.model.agrees_with_solution()?;
        cached(&self.found.beta_constant, || BetaConstant::new(self))
    }

    /// The β that makes that constant least.
    pub fn best_beta(&self) -> Finding<f64> {
        cached(&self.found.best_beta, || self.beta_constant()?.best()).copied()
    }

    /// The steps after which MSE_y stays below `wanted_error`: by the exact moments, or else by the forecast.
    pub fn sample_size(&self) -> Finding<f64> {
        let find = || {
            let leading =
                libm::pow(self.mse_constant()? / self.wanted_error, 1.0 / self.model.slow_law()?.power);
            if self.has_exact_moments() {
                exact::sample_size(self, leading)
            } else {
                forecast::sample_size(self, leading)
            }
        };
        cached(&self.found.sample_size, find).copied()
    }

    /// Whether that comes from exact moments.
    pub fn sample_size_standing(&self) -> Standing {
        if self.has_exact_moments() { Standing::Exact } else { Standing::Approximation }
    }

    /// The exact steady state of a linear model under constant steps.
    pub fn exact_stationary(&self) -> Finding<&ExactStationary> {
        cached(&self.found.exact_stationary, || ExactStationary::new(self))
    }

    /// The factor by which a step shrinks the start's share of that state's second moments in the long run. It is below 1
    /// exactly for a recursion that is stable in mean square. Given for small models, and at a point of a sweep only if it is
    /// not below 1.
    pub fn mean_square_radius(&self) -> Option<f64> {
        *self.found.mean_square_radius.get_or_init(|| self.exact_stationary().ok()?.radius(self))
    }

    /// The probability of every transition of every source.
    fn probabilities(&self) -> Vec<Node> {
        self.model.sources.iter().flat_map(Source::probabilities).collect()
    }
}
