//! A simulation in progress: it hands out tasks and takes in their outcomes.

use std::rc::Rc;

use super::accumulator::{Accumulator, CheckpointTotals};
use super::block::Block;
use super::grid;
use super::plan::{Legend, Plan, Settings, is_random};
use super::rarity::Rarity;
use super::record::Time;
use super::task::{PathsOutcome, PathsTask};
use crate::compiler::Backend;
use crate::graph::Graph;
use crate::model::Model;
use crate::report::Finding;
use crate::theory::Theory;

/// The operations in a task of a run that someone is watching: about five milliseconds, compiled.
const WATCHED_TASK: f64 = 1e8;
/// The operations in any other task.
const UNWATCHED_TASK: f64 = 4e8;
/// Sending and loading a plan costs about a tenth of this many operations for each operation or number in it.
const SERIALISATION_COST: f64 = 2000.0;
/// The operations that reading one column of one path at a checkpoint is worth.
const READING: f64 = 80.0;

/// A stepwise simulation.
///
/// Blocks of paths go to the target one after another, so a whole rough curve comes first and then sharpens.
pub struct Run {
    pub(super) model: Rc<Model>,
    pub(super) plan: Rc<Plan>,
    pub(super) legend: Legend,
    pub(super) random: bool,
    pub(super) rarity: Rarity,
    pub(super) paths: u64,
    pub(super) accumulator: Accumulator,
    pub(super) frames: Vec<(u64, Vec<f64>)>,
    /// A step, and the first path's slots one step before it.
    pub(super) last_but_one: Option<(u64, Vec<f64>)>,
    /// The paths themselves, if they were asked for.
    pub(super) recorded: Vec<f64>,
    checkpoints: Vec<u64>,
    target: u64,
    /// Counts the resets, so that an outcome from before one is known.
    epoch: u32,
    /// The blocks that are neither finished nor out with a task, in order.
    resting: Vec<Block>,
    /// The blocks made so far.
    created: usize,
    /// The steps of single paths that have come back, and the tasks that have not.
    work_done: f64,
    tasks_out: usize,
}

impl Run {
    /// A run that aims for its last step. It fails only if a step is too large to compile.
    pub fn new(theory: &Theory, settings: Settings) -> Finding<Self> {
        let settings = Settings { steps: settings.steps.max(1), paths: settings.paths.max(1), ..settings };
        let (plan, legend) = Plan::new(theory, settings)?;
        Ok(Self {
            model: theory.model.clone(),
            plan: Rc::new(plan),
            legend,
            random: is_random(&theory.model),
            rarity: Rarity::new(theory, settings.steps),
            paths: settings.paths,
            accumulator: Accumulator::default(),
            frames: Vec::new(),
            last_but_one: None,
            recorded: Vec::new(),
            checkpoints: if settings.curves {
                grid::stops(settings.steps, theory.model.state.len()).0
            } else {
                vec![settings.steps]
            },
            target: settings.steps,
            epoch: 0,
            resting: Vec::new(),
            created: 0,
            work_done: 0.0,
            tasks_out: 0,
        })
    }

    /// The run without the step's graph, which only the worked step reads.
    pub(crate) fn without_worked_step(mut self) -> Self {
        self.legend.builder.graph = Graph::new();
        self
    }

    /// The settings, with the present number of paths.
    pub fn settings(&self) -> Settings {
        Settings { paths: self.paths, ..self.plan.settings }
    }

    /// The step that the paths are going to, or stand at.
    pub fn target(&self) -> u64 {
        self.target
    }

    /// Aims for step `target`, or the last one if that is earlier. Aiming back starts the paths afresh.
    pub fn set_target(&mut self, target: u64) {
        let target = target.min(self.plan.settings.steps);
        if target < self.target {
            self.restart();
        }
        self.target = target;
    }

    /// Goes back to step 0, and aims for it.
    pub fn reset(&mut self) {
        self.set_target(0);
    }

    /// Changes the number of paths. The results are those of a run that had this many from the start. Work
    /// is kept when the number grows from a power of two of at least 32, at the last step.
    pub fn set_paths(&mut self, paths: u64) {
        let whole_blocks = self.plan.paths_of(self.created).start <= self.simulated_paths();
        let grows =
            paths > self.paths && (whole_blocks || !self.random) && self.target == self.plan.settings.steps;
        if !grows && paths != self.paths {
            self.restart();
        }
        self.paths = paths.max(1);
    }

    /// The share of the work up to the target that is done.
    pub fn progress(&self) -> f64 {
        if self.is_done() {
            1.0
        } else {
            self.work_done / (self.simulated_paths() as f64 * self.target.max(1) as f64)
        }
    }

    /// Whether every path stands at the target.
    pub fn is_done(&self) -> bool {
        self.tasks_out == 0
            && !self.has_fresh_paths()
            && !self.resting.iter().any(|block| block.is_short_of(self.target))
    }

    /// Whether the first block, which gives a rough picture, stands at the target.
    pub(crate) fn has_first_block(&self) -> bool {
        let is_there = |checkpoint: &CheckpointTotals| {
            checkpoint.time == Time::Step(self.target) && checkpoint.total.paths > 0
        };
        self.accumulator.totals.iter().any(is_there) || self.is_done()
    }

    /// Whether any of its tasks has yet to come back.
    pub(crate) fn has_tasks_out(&self) -> bool {
        self.tasks_out > 0
    }

    /// The updates of single paths in the whole run.
    pub fn updates(&self) -> f64 {
        self.simulated_paths() as f64 * self.plan.settings.steps as f64
    }

    /// The next piece of work, unless all of it is done or out.
    pub fn next_task(&mut self) -> Option<PathsTask> {
        let plan = Rc::clone(&self.plan);
        let base = if plan.settings.curves { WATCHED_TASK } else { UNWATCHED_TASK };
        let mut budget = base.max(SERIALISATION_COST * plan.payload_size() as f64);
        let mut legs = Vec::new();
        while let Some(block) = self.next_block() {
            // A few lanes cannot hide each other's latency, so they take about as long as eight.
            let lanes = block.paths.max(8) as f64;
            let per_step = plan.step_cost(lanes);
            let until = self.target.min(block.step + (budget / per_step) as u64 + 1);
            let readings =
                self.checkpoints.iter().filter(|&&step| block.step <= step && step <= until).count() + 2;
            let recorded = |step: u64| plan.recorded_steps.partition_point(|&other| other <= step);
            let readings = readings + recorded(until) - recorded(block.step);
            let per_reading =
                lanes * (READING * plan.instant.columns as f64 + plan.instant.program.cost() as f64);
            let spent = (until - block.step) as f64 * per_step + readings as f64 * per_reading;
            let is_first = block.index == 0;
            legs.push((block, until));
            budget -= spent;
            if budget < spent || is_first {
                break;
            }
        }
        self.tasks_out += usize::from(!legs.is_empty());
        (!legs.is_empty()).then_some(PathsTask { plan, epoch: self.epoch, target: self.target, legs })
    }

    /// Takes in the outcome of one of this run's tasks, in any order.
    pub fn absorb(&mut self, outcome: PathsOutcome) {
        if outcome.epoch != self.epoch {
            return;
        }
        self.tasks_out -= 1;
        let paths = self.simulated_paths();
        for (block, findings) in outcome.legs {
            self.work_done += block.paths as f64 * findings.steps as f64;
            for (time, record) in findings.records {
                self.accumulator.enter(time, block.index, record, paths);
            }
            self.keep_recorded(block.index, block.paths, block.step, &findings.recorded);
            self.frames.extend(findings.frames);
            self.last_but_one =
                findings.last_but_one.map(|slots| (outcome.target, slots)).or(self.last_but_one.take());
            if block.step < self.plan.settings.steps {
                let place = self.resting.partition_point(|other| other.index < block.index);
                self.resting.insert(place, block);
            }
        }
        self.forget_passed_targets();
    }

    /// Takes every path `steps` further than it has been, on this thread.
    pub fn advance(&mut self, steps: u64, backend: &mut dyn Backend) {
        let reached = if self.created == 0 { 0 } else { self.target };
        self.set_target(reached.saturating_add(steps));
        while let Some(task) = self.next_task() {
            self.absorb(task.run(backend));
        }
    }

    /// With no randomness, one path stands for all.
    pub(crate) fn simulated_paths(&self) -> u64 {
        if self.random { self.paths } else { 1 }
    }

    fn has_fresh_paths(&self) -> bool {
        self.plan.paths_of(self.created).start < self.simulated_paths()
    }

    fn next_block(&mut self) -> Option<Block> {
        if let Some(place) = self.resting.iter().position(|block| block.is_short_of(self.target)) {
            return Some(self.resting.remove(place));
        }
        let paths = self.has_fresh_paths().then(|| self.plan.paths_of(self.created))?;
        self.created += 1;
        Some(Block::new(self.created - 1, (paths.end.min(self.simulated_paths()) - paths.start) as usize))
    }

    /// What was read only because it was a target goes once a later step has been read.
    fn forget_passed_targets(&mut self) {
        let totals = &mut self.accumulator.totals;
        let latest = totals
            .iter()
            .filter(|checkpoint| checkpoint.total.paths > 0 && checkpoint.time != Time::Tail)
            .map(|checkpoint| checkpoint.time)
            .max();
        totals.retain_mut(|checkpoint| match checkpoint.time {
            Time::Step(step) if Some(checkpoint.time) < latest => {
                checkpoint.total.cloud = Vec::new();
                self.checkpoints.binary_search(&step).is_ok()
            }
            _ => true,
        });
    }

    fn restart(&mut self) {
        self.epoch += 1;
        (self.accumulator, self.frames, self.last_but_one, self.resting) = Default::default();
        (self.created, self.work_done, self.tasks_out) = (0, 0.0, 0);
    }
}
