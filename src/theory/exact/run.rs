//! Exact moments on a grid of steps, as a job that fills in while workers do its tasks.

use super::build::moments;
use super::{ExactOutcome, ExactTask};
use crate::compiler::Backend;
use crate::linalg::Matrix;
use crate::policy::{MAX_COMPILED_EXACT_STEP, UNCOMPILED_WEIGHT};
use crate::report::{Finding, Withheld};
use crate::theory::{Moments, Theory};

/// The exact moments at chosen steps. Its tasks follow one another, so one is out at a time.
pub struct ExactRun {
    fast: usize,
    size: usize,
    slope: Option<Matrix>,
    waiting: Option<ExactTask>,
    work: f64,
    work_left: f64,
    wanted: usize,
    points: Vec<(u64, Moments)>,
}

impl ExactRun {
    /// The job of finding the moments after each number of `steps`, which must increase.
    pub fn new(theory: &Theory, steps: &[u64]) -> Finding<Self> {
        if !steps.is_sorted() {
            return Err(Withheld::bad_input("The steps at which exact moments are wanted must increase."));
        }
        let (model, system) = (&theory.model, theory.exact_system_from_start()?);
        let offset: Vec<f64> =
            model.start.iter().zip(theory.point()?).map(|(start, rest)| start - rest).collect();
        let start = system.start(&offset, model.spread);
        let task = ExactTask::new(system, &model.schedule, start, steps.to_vec())?;
        Ok(Self {
            fast: model.dim_x(),
            size: offset.len(),
            slope: theory.reduction().ok().map(|reduction| reduction.slope.clone()),
            work: task.work(),
            work_left: task.work(),
            waiting: (!task.is_finished()).then_some(task),
            wanted: steps.len(),
            points: Vec::new(),
        })
    }

    /// About the fewest operations that the job takes for so many decaying steps, by the model's sizes alone.
    pub(crate) fn least_cost(theory: &Theory, steps: u64) -> f64 {
        let model = &theory.model;
        if model.schedule.is_constant() || !theory.is_linear() {
            return 0.0;
        }
        let chains = model.sources.iter().filter(|source| source.states() > 1);
        let moves = chains.map(|source| source.probabilities().len().min(source.states().pow(2)) as f64);
        let (width, states) = ((model.state.len() + 1) as f64, theory.recurrent_states());
        let cost = width * width * (moves.product::<f64>() + states * width);
        steps as f64 * if cost <= MAX_COMPILED_EXACT_STEP { cost } else { cost * UNCOMPILED_WEIGHT }
    }

    /// The next task, unless one is out or the job is done.
    pub fn next_task(&mut self) -> Option<ExactTask> {
        self.waiting.take()
    }

    /// Takes in what the last task found.
    pub fn absorb(&mut self, outcome: ExactOutcome) {
        for (step, part) in outcome.reached {
            self.points.push((step, moments(self.fast, self.size, self.slope.as_ref(), &part)));
        }
        self.work_left = outcome.rest.work();
        self.waiting = (!outcome.rest.is_finished()).then_some(outcome.rest);
    }

    /// Does all that is left, here and now.
    pub fn finish(&mut self, backend: &mut dyn Backend) {
        while let Some(task) = self.next_task() {
            self.absorb(task.run(backend));
        }
    }

    /// Whether every step has been reached.
    pub fn is_done(&self) -> bool {
        self.points.len() == self.wanted
    }

    /// The share of the work that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.is_done() { 1.0 } else { 1.0 - (self.work_left + 1.0) / (self.work + 1.0) }
    }

    /// About how many operations of a compiled program the whole job takes.
    pub fn cost(&self) -> f64 {
        self.work
    }

    /// The steps reached so far, with their moments. Those of a diverging model may have overflowed.
    pub fn points(&self) -> &[(u64, Moments)] {
        &self.points
    }

    /// The moments at the last step.
    pub fn last(&self) -> Finding<&Moments> {
        match self.points.last().filter(|_| self.is_done()) {
            Some((_, moments)) if moments.is_finite() => Ok(moments),
            Some(_) => {
                Err(Withheld::unreliable("The exact moments grow past the largest number that can be held."))
            }
            None => Err(Withheld::pending("The exact moments are still being computed.")),
        }
    }
}
