//! Sweeps: the steady state at each value of one or two numbers.
//!
//! Each [`Point`] is a model of its own, built when its turn comes (`models`). It chooses its length from its own
//! slowest rate (`length`), and is refined in rounds (`rounds`). What a round does depends only on the
//! finished round before it, so the numbers do not depend on the workers. The earliest rounds go first:
//! all points are there roughly before any is sharp.

mod length;
mod models;
mod point;
mod rounds;

use std::rc::Rc;

pub(super) use length::Relaxation;

pub use point::Point;

use super::Moment;
use super::needs::Needs;
use super::start::exact_run;
use super::task::{Found, Work};
use crate::linalg::{Line, fit_line};
use crate::policy::{self, FIT_ERRORS};
use crate::report::{Finding, Withheld, number};
use crate::scenario::{Problem, Scenario, SweepAxis};
use crate::simulate::{Estimate, Settings};
use crate::theory::{ExactRun, Theory};
use models::Models;

/// The points that are built for each task, so that their predictions run ahead of their estimates.
const BUILT_AHEAD: usize = 2;
/// The bytes that the runs under way may take. Past that, they end before more points are built.
const OPEN_BYTES: f64 = 128e6;
/// About the bytes of a small model's run.
const RUN_BYTES: f64 = 3e4;
/// So many runs may always be under way, to keep the workers busy.
const MIN_OPEN: usize = 4;

/// A case's sweep.
///
/// ```
/// # use twoscale::{scenario::Scenario, study::{Goal, Moment, Study}};
/// let text = "format = 1\nmodel = { f = 'x + w', x0 = 0 }\nnoise = [{ normal = { w = 1 } }]\n\
///             steps = { alpha = 0.1, beta = 0 }\nsweep = { alpha = [0.01, 0.02, 0.04] }";
/// let mut study = Study::new(Scenario::parse(text)?, Goal::Sweep)?;
/// study.finish();
/// // The steady-state MSE is α/(2 − α).
/// let line = study.cases[0].sweep.as_ref().unwrap().slope(Moment::MseX).unwrap();
/// assert!((line.slope - 1.0).abs() < 0.2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Sweep {
    /// The one or two swept numbers.
    pub axes: Vec<SweepAxis>,
    /// Every combination of their values. The last axis runs fastest.
    pub points: Vec<Point>,
    shared: Shared,
    models: Models,
    built: usize,
    /// The points that are built and not final, in the order of their building.
    open: Vec<usize>,
    /// The most points that may be under way at once.
    max_open: usize,
}

/// What all points have in common.
struct Shared {
    scenario: Rc<Scenario>,
    needs: Needs,
    /// The points of all cases.
    points: usize,
    /// The updates of one path that each point may spend.
    budget: f64,
}

impl Shared {
    /// Exact moments that only go beside a simulation share one run's budget.
    fn exact_run(&self, theory: &Theory, settings: Settings) -> Finding<ExactRun> {
        let share = policy::MAX_EXACT_OPERATIONS / self.points as f64;
        if !self.needs.swept.is_empty() && ExactRun::least_cost(theory, settings.steps) > share {
            return Err(Withheld::too_costly(format!(
                "Exact moments would take more than this point’s share of the {} operations that a sweep may spend on them. \
                 Use fewer points or fewer steps.",
                number(policy::MAX_EXACT_OPERATIONS)
            )));
        }
        exact_run(theory, settings)
    }
}

impl Sweep {
    /// The sweep of one of `cases` cases, if there is one and it is needed.
    pub(super) fn new(
        scenario: &Scenario,
        theory: &Theory,
        needs: &Needs,
        cases: usize,
    ) -> Result<Option<Self>, Problem> {
        if scenario.sweep.is_empty() || !needs.sweeps() {
            return Ok(None);
        }
        let mut grid = vec![Vec::new()];
        for axis in &scenario.sweep {
            let extended = |at: &Vec<f64>| {
                axis.values.iter().map(|&value| [&at[..], &[value]].concat()).collect::<Vec<_>>()
            };
            grid = grid.iter().flat_map(extended).collect();
        }
        let (scenario, points) = (Rc::new(scenario.clone()), cases * grid.len());
        let models = Models::new(&scenario, theory, cases)?;
        let budget = policy::point_budget(theory.model.dimensions(), scenario.run.precision, points);
        Ok(Some(Self {
            axes: scenario.sweep.clone(),
            points: grid.into_iter().map(Point::new).collect(),
            shared: Shared { scenario, needs: needs.clone(), points, budget },
            max_open: MIN_OPEN.max((OPEN_BYTES / cases as f64 / (RUN_BYTES + 3.0 * models.bytes)) as usize),
            models,
            built: 0,
            open: Vec::new(),
        }))
    }

    /// The line through `reading` of each point, (x, y), on log-log axes. Points that have not settled, or
    /// whose y has no standard error or cannot be told from zero, are left out.
    pub fn fit(&self, reading: &dyn Fn(&Point) -> Option<(f64, Estimate)>) -> Option<Line> {
        let logarithms = |(x, y): (f64, Estimate)| {
            let se = y.se?;
            (x > 0.0 && y.value.abs() > FIT_ERRORS * se)
                .then(|| (libm::log(x), libm::log(y.value.abs()), se / y.value.abs()))
        };
        let settled = self.points.iter().filter(|point| point.settled() != Some(false));
        fit_line(&settled.filter_map(reading).filter_map(logarithms).collect::<Vec<_>>())
    }

    /// How a moment scales with the swept number, if just one is swept.
    pub fn slope(&self, moment: Moment) -> Option<Line> {
        self.fit(&|point| Some((point.at[0], point.estimate(moment).filter(|_| self.axes.len() == 1)?)))
    }

    /// Whether every point is final.
    pub fn is_done(&self) -> bool {
        self.built == self.points.len() && self.open.is_empty()
    }

    /// About what share of the work is done.
    pub fn progress(&self) -> f64 {
        self.mean(&Point::progress)
    }

    /// The updates of one path in the rounds begun so far, with the points yet to be built at the same cost.
    pub(super) fn updates(&self) -> f64 {
        let begun: f64 = self.points.iter().map(|point| point.steps as f64 * point.paths.max(1) as f64).sum();
        begun * self.points.len() as f64 / self.built.max(1) as f64
    }

    /// The share of the points that have something to draw.
    pub(super) fn picture(&self) -> f64 {
        self.mean(&|point| f64::from(point.is_drawable()))
    }

    /// `replaces` tells whether the picture replaces another.
    pub(super) fn next_work(&mut self, replaces: bool) -> Option<(usize, Work)> {
        loop {
            let room = self.max_open.saturating_sub(self.open.len());
            for turn in (self.built..self.points.len()).take(BUILT_AHEAD.min(room)) {
                // From the last point down: the largest steps usually come last, and settle soonest.
                let index = self.points.len() - 1 - turn;
                self.points[index].build(&self.shared, &mut self.models, index);
                self.built += 1;
                self.open.extend((!self.points[index].is_done()).then_some(index));
                // With no equilibrium there is nothing to predict, and the search for one was slow.
                if self.points[index].theory().is_some_and(|theory| theory.point().is_err()) {
                    break;
                }
            }
            // While points are still to be built, a later round would be ahead of their first.
            let unbuilt = room > 0 && self.built < self.points.len();
            let rounds = self.open.iter().map(|&index| self.points[index].round());
            let last_round = if unbuilt { 0 } else { rounds.max()? };
            let work = (0..=last_round).find_map(|round| {
                self.open.iter().find_map(|&index| {
                    let point = Some(&mut self.points[index]).filter(|point| point.round() == round)?;
                    Some((index, point.next_work(replaces)?))
                })
            });
            if work.is_some() || !unbuilt {
                return work;
            }
        }
    }

    pub(super) fn absorb(&mut self, point: usize, found: Found) {
        self.points[point].absorb(&self.shared, found);
        if self.points[point].is_done() {
            self.open.retain(|&index| index != point);
        }
    }

    fn mean(&self, share: &dyn Fn(&Point) -> f64) -> f64 {
        self.points.iter().map(share).sum::<f64>() / self.points.len() as f64
    }
}
