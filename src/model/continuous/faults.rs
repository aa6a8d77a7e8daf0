//! Why continuous state keeps a result from being given.

use crate::model::recursion::Recursion;
use crate::report::{Finding, Withheld, number};

impl Recursion {
    /// A reason that names the variable with this `entry` of the continuous state, and its line. `fault` ends the sentence.
    pub(crate) fn state_fault(&self, entry: usize, fault: &str) -> Withheld {
        let input = self.continuous[entry].input;
        let variable = self.state_variables.iter().find(|variable| variable.inputs.contains(&input));
        let (name, line) = variable.map_or(("a variable", "the update"), |own| (&own.name, &own.line));
        Withheld::inapplicable(format!(
            "The noise has the continuous state {name}, which {line} sets, and {fault}."
        ))
    }

    /// Fails if the noise has continuous state. `fault` ends the sentence.
    pub(crate) fn require_finite_state(&self, fault: &str) -> Finding<()> {
        if self.continuous.is_empty() { Ok(()) } else { Err(self.state_fault(0, fault)) }
    }

    /// Fails if the moments of the continuous state take more than `limit` of `what`.
    pub(crate) fn afford_moments(&self, count: f64, limit: f64, what: &str) -> Finding<()> {
        if count <= limit && !self.graph.exhausted() {
            return Ok(());
        }
        let fault = format!("its moments take more than {} {what}", number(limit));
        Err(Withheld::too_costly(self.state_fault(0, &fault).sentence))
    }
}
