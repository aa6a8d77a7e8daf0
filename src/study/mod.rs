//! From a scenario to its results: which calculations to start, in what order, and what to report.
//!
//! A [`Study`] holds one [`Case`] for each compared variant, and starts only the work that its [`Goal`]
//! needs. [`Study::advance`] and [`Study::finish`] run it on this thread, and [`Study::finish_on`] on many, with
//! progress and cancellation.
//!
//! To run it on a pool of your own, pass what [`Study::next_task`] gives to [`Task::run`] anywhere, and the outcomes to
//! [`Study::absorb`] in any order. Both are serialisable, and the numbers come out the same.

mod case;
mod decay;
mod forecast;
mod live;
mod moment;
mod names;
mod needs;
mod notices;
mod recording;
mod report;
mod start;
mod sweep;
mod task;
#[cfg(not(target_arch = "wasm32"))]
mod threads;
mod transport;
mod values;

pub use case::Case;
pub use decay::Decay;
pub use live::Live;
pub use moment::Moment;
pub(crate) use moment::norm;
pub use needs::{Goal, Needs};
pub use notices::{Level, Notice};
pub use sweep::{Point, Sweep};
pub use task::{Outcome, Task};
pub use transport::Status;

pub use crate::linalg::Line;

use crate::compiler::Fastest;
use crate::model::Memo;
use crate::scenario::{self, Problem, Scenario, Value};

/// The operations of exact moments that a picture waits for when it replaces another, so that their curves do not
/// blink: about ten milliseconds.
const QUICK_EXACT: f64 = 1e8;

/// The keys of a scenario that change no result.
const PRESENTATION: [&str; 4] = ["title", "panel", "view", "lesson"];

/// A scenario's calculations, as far as they have come.
pub struct Study {
    /// What is studied.
    pub scenario: Scenario,
    /// One for each `[[compare]]`, or else just one. Never empty.
    pub cases: Vec<Case>,
    goal: Goal,
    needs: Needs,
    /// The part of those that the first panel has.
    first_panel: Needs,
    /// The formulas that are wanted besides what the goal needs.
    asked: Vec<String>,
    /// The step that the paths are held at, unless they run to their end.
    held: Option<u64>,
    /// Counts the fresh starts, so that an outcome from before one is known.
    epoch: u32,
    /// The case that is to give the next task.
    turn: usize,
    /// What its models share, also with those from before a [`Self::reload`].
    memo: Memo,
}

impl Study {
    /// Builds the models. Nothing is simulated yet.
    ///
    /// # Errors
    ///
    /// What only a model shows, such as an unknown name in f, and a goal that the scenario cannot serve. A model that
    /// diverges, or has no equilibrium, is no error: see [`Self::notices`].
    pub fn new(scenario: Scenario, goal: Goal) -> Result<Self, Problem> {
        let needs = needs_of(&scenario, goal, &[])?;
        let memo = Memo::default();
        let cases = Case::all(&scenario, &needs, &memo)?;
        let first_panel = Needs::of_first_panel(&scenario, goal);
        Ok(Self {
            scenario,
            cases,
            goal,
            needs,
            first_panel,
            asked: Vec::new(),
            held: None,
            epoch: 0,
            turn: 0,
            memo,
        })
    }

    /// Turns to another scenario, and tells whether the work so far could be kept: it is when only the
    /// presentation differs. One with the same title is held at the same step. After a problem the study is
    /// as it was.
    pub fn reload(&mut self, scenario: Scenario) -> Result<bool, Problem> {
        let needs = needs_of(&scenario, self.goal, &self.asked)?;
        let kept = needs == self.needs
            && scenario.numbers() == self.scenario.numbers()
            && substance(&scenario)? == substance(&self.scenario)?;
        if scenario.title != self.scenario.title && !kept {
            self.held = None;
        }
        if kept {
            for (case, (_, variant)) in self.cases.iter_mut().zip(scenario.cases()?) {
                case.scenario = variant;
            }
        } else {
            self.begin(Case::all(&scenario, &needs, &self.memo)?);
        }
        self.first_panel = Needs::of_first_panel(&scenario, self.goal);
        (self.scenario, self.needs) = (scenario, needs);
        Ok(kept)
    }

    /// Asks for these formulas in place of those asked for before, here and after any [`Self::reload`], so that the results
    /// which they quote are computed. Tells whether the work so far could be kept.
    pub fn ask(&mut self, formulas: Vec<String>) -> Result<bool, Problem> {
        self.asked = formulas;
        self.reload(self.scenario.clone())
    }

    /// The [live value](Self::live) of each formula that is asked for.
    pub fn answers(&self) -> Vec<Live> {
        self.asked.iter().map(|formula| self.live(formula)).collect()
    }

    /// Forgets all results, and the tasks that are out.
    pub fn restart(&mut self) -> Result<(), Problem> {
        self.begin(Case::all(&self.scenario, &self.needs, &self.memo)?);
        Ok(())
    }

    /// The next piece of work, unless all of it is done or out. The cases take turns.
    ///
    /// Any number of tasks may be out at once. After `None`, absorbing an outcome may make more work, so ask again until
    /// the study [is done](Self::is_done). The numbers do not depend on the order of the outcomes.
    ///
    /// ```
    /// # use twoscale::{compiler::Interpreter, scenario::Scenario, study::{Goal, Study}};
    /// let text = "format = 1\nmodel = { f = 'x - 1', x0 = 0 }\nsteps = { alpha = 0.5, beta = 0 }";
    /// let mut study = Study::new(Scenario::parse(text)?, Goal::Simulate)?;
    /// while !study.is_done() {
    ///     let tasks: Vec<_> = std::iter::from_fn(|| study.next_task()).collect();
    ///     tasks.into_iter().rev().for_each(|task| study.absorb(task.run(&mut Interpreter)));
    /// }
    /// assert_eq!(study.value("mean_x"), Some(1.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn next_task(&mut self) -> Option<Task> {
        self.task(false)
    }

    /// As [`Self::next_task`], but only work that the first, rough [picture](Self::picture) waits for. Any other would take
    /// the cores from that.
    pub fn next_task_for_picture(&mut self) -> Option<Task> {
        self.task(true)
    }

    fn task(&mut self, rough_only: bool) -> Option<Task> {
        let max_awaited_cost = if self.epoch > 0 { QUICK_EXACT / self.cases.len() as f64 } else { 0.0 };
        (0..self.cases.len()).find_map(|_| {
            let case = self.turn;
            self.turn = (case + 1) % self.cases.len();
            let (point, work) = self.cases[case].next_work(max_awaited_cost, rough_only)?;
            Some(Task { address: task::Address { epoch: self.epoch, case, point }, work })
        })
    }

    /// Takes in the outcome of one of this study's tasks.
    pub fn absorb(&mut self, Outcome { address, found }: Outcome) {
        if address.epoch == self.epoch {
            self.cases[address.case].absorb(address.point, found);
        }
    }

    /// Whether nothing is left to do, up to the step that the paths are held at.
    pub fn is_done(&self) -> bool {
        self.cases.iter().all(Case::is_done)
    }

    /// Takes the paths `steps` beyond where they are held, or from the start, on this thread.
    ///
    /// The numbers do not depend on how the steps are divided among calls.
    ///
    /// ```
    /// # use twoscale::{scenario::Scenario, study::{Goal, Study}};
    /// let text = "format = 1\nmodel = { f = 'x - 1', x0 = 0 }\nsteps = { alpha = 0.5, beta = 0 }";
    /// let mut study = Study::new(Scenario::parse(text)?, Goal::Simulate)?;
    /// study.advance(1);
    /// study.advance(1);
    /// assert_eq!(study.value("mean_x"), Some(0.75));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn advance(&mut self, steps: u64) {
        let from = self.held.unwrap_or(if self.is_done() { self.steps() } else { 0 });
        self.work_to(from.saturating_add(steps));
    }

    /// Does all that is left, on this thread.
    pub fn finish(&mut self) {
        self.work_to(u64::MAX);
    }

    fn work_to(&mut self, step: u64) {
        self.set_target(step);
        while let Some(task) = self.next_task() {
            self.absorb(task.run(&mut Fastest::default()));
        }
    }

    fn begin(&mut self, cases: Vec<Case>) {
        (self.cases, self.turn) = (cases, 0);
        self.epoch += 1;
        self.set_target(self.held.unwrap_or(u64::MAX));
    }
}

/// What the goal needs, and the formulas that are `asked` for. Panels come with the live numbers of their lesson.
fn needs_of(scenario: &Scenario, goal: Goal, asked: &[String]) -> Result<Needs, Problem> {
    let mut needs = Needs::new(scenario, goal)?;
    if let (Goal::Panels(_), Some(lesson)) = (goal, &scenario.lesson) {
        lesson.live_numbers().iter().for_each(|(.., formula)| needs.add_quoted(scenario, formula));
    }
    asked.iter().for_each(|formula| needs.add_quoted(scenario, formula));
    Ok(needs)
}

/// The parts of a scenario's document that results depend on.
fn substance(scenario: &Scenario) -> Result<Vec<(String, Value)>, Problem> {
    let Value::Table(mut entries) = scenario::document(&scenario.text)? else { return Ok(Vec::new()) };
    entries.retain(|(key, _)| !PRESENTATION.contains(&key.as_str()));
    Ok(entries)
}
