//! From a scenario to its results: which calculations to start, in what order, and what to report.
//!
//! A [`Study`] holds one [`Case`] for each compared variant, and starts only the work that its [`Goal`]
//! needs. To run it on this thread:
//!
//! ```
//! use twoscale::scenario::Scenario;
//! use twoscale::study::{Goal, Study};
//!
//! let scenario = Scenario::parse(
//!     r#"
//!     format = 1
//!     model = { f = "x - y + w", g = "2y - x - 1", x0 = 0, y0 = 0 }
//!     noise = [{ normal = { w = 1 } }]
//!     steps = { alpha = 0.1, beta = 0.02 }
//!     run = { steps = 2000, paths = 64 }
//!     "#,
//! )?;
//! let mut study = Study::new(scenario, Goal::Simulate)?;
//! study.advance(10);
//! assert!(study.value("mean_y").unwrap() < 0.5);
//! study.finish();
//! let (simulated, exact) = (study.value("tail_mse_y").unwrap(), study.value("stationary_mse_y").unwrap());
//! assert!((simulated / exact - 1.0).abs() < 0.2);
//! println!("{}", serde_json::to_string(&study.report())?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To run it on many, pass what [`Study::next_task`] gives to [`Task::run`] anywhere, and the outcomes to
//! [`Study::absorb`] in any order. Both are serialisable, and the numbers come out the same.

mod case;
mod needs;
mod notices;
mod report;
mod sweep;
mod task;
mod transport;
mod values;

pub use case::Case;
pub use needs::Goal;
pub use notices::{Level, Notice};
pub use sweep::{Moment, Point, Sweep};
pub use task::{Outcome, Task};
pub use transport::Status;

use crate::compiler::Interpreter;
use crate::scenario::{self, Problem, Scenario, Value};
use needs::Needs;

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
    /// The step that the paths are held at, unless they run to their end.
    held: Option<u64>,
    /// Counts the fresh starts, so that an outcome from before one is known.
    epoch: u32,
    /// The case that gave the last task.
    turn: usize,
}

impl Study {
    /// Builds the models. Nothing is simulated yet.
    pub fn new(scenario: Scenario, goal: Goal) -> Result<Self, Problem> {
        let needs = Needs::new(&scenario, goal)?;
        let cases = Case::all(&scenario, &needs)?;
        Ok(Self { scenario, cases, goal, needs, held: None, epoch: 0, turn: 0 })
    }

    /// Turns to another scenario, and tells whether the work so far could be kept: it is when only the
    /// presentation differs. One with the same title is held at the same step. After a problem the study is
    /// as it was.
    pub fn reload(&mut self, scenario: Scenario) -> Result<bool, Problem> {
        let needs = Needs::new(&scenario, self.goal)?;
        let kept = needs == self.needs && substance(&scenario)? == substance(&self.scenario)?;
        if scenario.title != self.scenario.title && !kept {
            self.held = None;
        }
        if kept {
            for (case, (_, variant)) in self.cases.iter_mut().zip(scenario.cases()?) {
                case.scenario = variant;
            }
        } else {
            self.begin(Case::all(&scenario, &needs)?);
        }
        (self.scenario, self.needs) = (scenario, needs);
        Ok(kept)
    }

    /// Forgets all results, and the tasks that are out.
    pub fn restart(&mut self) -> Result<(), Problem> {
        self.begin(Case::all(&self.scenario, &self.needs)?);
        Ok(())
    }

    /// The next piece of work, unless all of it is done or out. The cases take turns.
    pub fn next_task(&mut self) -> Option<Task> {
        let max_awaited_cost = if self.epoch > 0 { QUICK_EXACT / self.cases.len() as f64 } else { 0.0 };
        (0..self.cases.len()).find_map(|_| {
            self.turn = (self.turn + 1) % self.cases.len();
            let (point, work) = self.cases[self.turn].next_work(max_awaited_cost)?;
            Some(Task { address: task::Address { epoch: self.epoch, case: self.turn, point }, work })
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
            self.absorb(task.run(&mut Interpreter));
        }
    }

    fn begin(&mut self, cases: Vec<Case>) {
        self.cases = cases;
        self.epoch += 1;
        self.set_target(self.held.unwrap_or(u64::MAX));
    }
}

/// The parts of a scenario's document that results depend on.
fn substance(scenario: &Scenario) -> Result<Vec<(String, Value)>, Problem> {
    let Value::Table(mut entries) = scenario::document(&scenario.text)? else { return Ok(Vec::new()) };
    entries.retain(|(key, _)| !PRESENTATION.contains(&key.as_str()));
    Ok(entries)
}
