//! Bindings for `crate::study`. Tasks and their outcomes cross between threads as bytes.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::backend::Compiler;
use super::data::{plain, typed};
use crate::figure::panels;
use crate::study::{self, Status, Task};
use crate::theory::Entry;

/// What a study computes: what its panels draw, one of the reports, or only its models.
#[wasm_bindgen]
pub enum Goal {
    Panels = "panels",
    Simulate = "simulate",
    Curves = "curves",
    Sweep = "sweep",
    ExactSweep = "exact-sweep",
    Theory = "theory",
    Model = "model",
}

impl Goal {
    fn inner(self) -> Option<study::Goal> {
        Some(match self {
            Goal::Panels => panels::GOAL,
            Goal::Simulate => study::Goal::Simulate,
            Goal::Curves => study::Goal::Curves,
            Goal::Sweep => study::Goal::Sweep,
            Goal::ExactSweep => study::Goal::ExactSweep,
            Goal::Theory => study::Goal::Theory,
            Goal::Model => study::Goal::Model,
            _ => return None,
        })
    }

    /// The goal that JavaScript has this name for.
    pub(super) fn named(name: &str) -> Option<study::Goal> {
        Self::from_str(name)?.inner()
    }
}

/// A scenario's calculations. See `study::Study` for its methods.
#[wasm_bindgen]
pub struct Study {
    pub(super) inner: study::Study,
}

#[wasm_bindgen]
impl Study {
    /// Throws an `Error` whose `detail` is the problem, if the text is no scenario.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, goal: Goal) -> Result<Study, JsValue> {
        let goal = goal.inner().ok_or_else(|| JsError::new("unknown goal"))?;
        Ok(Self { inner: study::Study::new(panels::parse(text)?, goal)? })
    }

    /// Turns to another text, and tells whether the tasks that are out still count. It throws as `new` does.
    pub fn reload(&mut self, text: &str) -> Result<bool, JsValue> {
        Ok(self.inner.reload(panels::parse(text)?)?)
    }

    /// Forgets all results, and the tasks that are out.
    pub fn restart(&mut self) -> Result<(), JsValue> {
        Ok(self.inner.restart()?)
    }

    /// The next task for `runTask`, unless all are done or out. `for_picture` asks only for those that a first picture waits for.
    #[wasm_bindgen(js_name = nextTask)]
    pub fn next_task(&mut self, for_picture: Option<bool>) -> Result<Option<Vec<u8>>, JsError> {
        let task = if for_picture == Some(true) {
            self.inner.next_task_for_picture()
        } else {
            self.inner.next_task()
        };
        task.map(|task| task.packed().map_err(garbled)).transpose()
    }

    /// Takes in what `runTask` gave.
    pub fn absorb(&mut self, outcome: &[u8]) -> Result<(), JsError> {
        self.inner.absorb(postcard::from_bytes(outcome).map_err(garbled)?);
        Ok(())
    }

    /// Whether nothing is left to do, up to the target.
    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(&self) -> bool {
        self.inner.is_done()
    }

    /// Whether the target is the last step.
    #[wasm_bindgen(js_name = isAtEnd)]
    pub fn is_at_end(&self) -> bool {
        self.inner.held_at().is_none()
    }

    /// Aims the paths for a step.
    #[wasm_bindgen(js_name = setTarget)]
    pub fn set_target(&mut self, step: f64) {
        self.inner.set_target(step as u64);
    }

    /// Moves the target on by what `seconds` of playing are worth.
    #[wasm_bindgen(js_name = playOn)]
    pub fn play_on(&mut self, seconds: f64) {
        self.inner.play_on(seconds);
    }

    /// How much of a first, rough picture there is, from 0 to 1.
    pub fn picture(&self) -> f64 {
        self.inner.picture()
    }

    /// How far the study has come.
    pub fn status(&self) -> Ts<Status> {
        typed(&self.inner.status())
    }

    /// What the reader must know to trust the numbers.
    #[wasm_bindgen(unchecked_return_type = "Notice[]")]
    pub fn notices(&self) -> JsValue {
        plain(&self.inner.notices())
    }

    /// The main results by name.
    #[wasm_bindgen(unchecked_return_type = "Record<string, number>")]
    pub fn values(&self) -> JsValue {
        plain(&Entry::Record(
            self.inner.values().into_iter().map(|(name, value)| (name, Entry::Number(value))).collect(),
        ))
    }

    /// Asks for these formulas or names, such as `best_beta` and `norm(x_star)`, in place of those asked for before. The
    /// results that they quote are then computed, also after a `reload`. Tells whether the tasks that are out still count.
    pub fn ask(&mut self, formulas: Vec<String>) -> Result<bool, JsValue> {
        Ok(self.inner.ask(formulas)?)
    }

    /// What each formula of `ask` gives by now, in its order.
    #[wasm_bindgen(unchecked_return_type = "Live[]")]
    pub fn answers(&self) -> JsValue {
        plain(&self.inner.answers())
    }

    /// The report of the study's goal. Its shape depends on the goal, and www/api/reports.ts declares it.
    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn report(&self) -> JsValue {
        plain(&self.inner.report())
    }
}

/// Does one task of any study, compiled, and gives its outcome.
#[wasm_bindgen(js_name = runTask)]
pub fn run_task(bytes: Vec<u8>) -> Result<Vec<u8>, JsError> {
    Task::run_packed(bytes, &mut Compiler::JavaScript).map_err(garbled)
}

fn garbled(_: postcard::Error) -> JsError {
    JsError::new("a task was garbled on its way between threads")
}
