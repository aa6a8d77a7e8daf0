//! Bindings for `crate::study`. Tasks and their outcomes cross between threads as bytes.

use wasm_bindgen::prelude::*;

use super::backend::Compiler;
use super::scenario::plain;
use crate::scenario::Scenario;
use crate::study::{self, Goal, Task};
use crate::theory::Entry;

const GOALS: [(&str, Goal); 7] = [
    ("panels", Goal::Panels),
    ("simulate", Goal::Simulate),
    ("curves", Goal::Curves),
    ("sweep", Goal::Sweep),
    ("exact-sweep", Goal::ExactSweep),
    ("theory", Goal::Theory),
    ("model", Goal::Model),
];

/// A scenario's calculations. See `study::Study` for its methods.
#[wasm_bindgen]
pub struct Study {
    pub(super) inner: study::Study,
}

#[wasm_bindgen]
impl Study {
    /// Throws an `Error` whose `detail` is the problem, if the text is no scenario.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, goal: &str) -> Result<Study, JsValue> {
        let (_, goal) =
            GOALS.iter().find(|(name, _)| *name == goal).ok_or_else(|| JsError::new("unknown goal"))?;
        Ok(Self { inner: study::Study::new(Scenario::parse(text)?, *goal)? })
    }

    /// Turns to another text, and tells whether the tasks that are out still count. It throws as `new` does.
    pub fn reload(&mut self, text: &str) -> Result<bool, JsValue> {
        Ok(self.inner.reload(Scenario::parse(text)?)?)
    }

    /// Forgets all results, and the tasks that are out.
    pub fn restart(&mut self) -> Result<(), JsValue> {
        Ok(self.inner.restart()?)
    }

    /// The next task for `runTask`, unless all are done or out.
    #[wasm_bindgen(js_name = nextTask)]
    pub fn next_task(&mut self) -> Result<Option<Vec<u8>>, JsError> {
        self.inner.next_task().map(|task| postcard::to_allocvec(&task).map_err(garbled)).transpose()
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

    /// `{progress, step, steps, cost}`.
    pub fn status(&self) -> JsValue {
        plain(&self.inner.status())
    }

    /// A list of `{level, kind, text}`.
    pub fn notices(&self) -> JsValue {
        plain(&self.inner.notices())
    }

    /// The main results by name.
    pub fn values(&self) -> JsValue {
        plain(&Entry::Record(
            self.inner.values().into_iter().map(|(name, value)| (name, Entry::Number(value))).collect(),
        ))
    }

    /// The report of the study's goal.
    pub fn report(&self) -> JsValue {
        plain(&self.inner.report())
    }
}

/// Does one task of any study, compiled, and gives its outcome.
#[wasm_bindgen(js_name = runTask)]
pub fn run_task(task: &[u8]) -> Result<Vec<u8>, JsError> {
    let task: Task = postcard::from_bytes(task).map_err(garbled)?;
    postcard::to_allocvec(&task.run(&mut Compiler)).map_err(garbled)
}

fn garbled(_: postcard::Error) -> JsError {
    JsError::new("a task was garbled on its way between threads")
}
