//! Which theorem a schedule of steps belongs to.

use super::Theory;
use crate::graph::{Graph, Node};
use crate::model::Schedule;
use crate::report::{Finding, Withheld, number};

/// A family of decaying steps αₖ = α/(k + K₀)^ξ and βₖ = β/(k + K₀)^ν with a known limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regime {
    /// ½ < ξ < 1 and ν = 1: Haque, Khodadadian and Maguluri, Assumption 3.3.
    Harmonic,
    /// ν/2 < ξ < ν < 1: Konda and Tsitsiklis.
    Polynomial,
    /// ξ = ν ≤ 1, or only one kind of variable.
    OneScale,
}

impl Theory {
    /// Whether the steps that the model uses stay the same at every k.
    pub fn has_constant_steps(&self) -> bool {
        self.powers() == (0.0, 0.0)
    }

    /// (ξ, ν). A missing variable takes the other's exponent.
    pub(super) fn powers(&self) -> (f64, f64) {
        let (model, schedule) = (&self.model, &self.model.schedule);
        let fast = if model.fast == 0 { schedule.beta_power } else { schedule.alpha_power };
        (fast, if model.slow == 0 { fast } else { schedule.beta_power })
    }

    /// (α, β). A missing variable takes the other's step.
    pub(super) fn steps(&self) -> (f64, f64) {
        let (model, schedule) = (&self.model, &self.model.schedule);
        let fast = if model.fast == 0 { schedule.beta } else { schedule.alpha };
        (fast, if model.slow == 0 { fast } else { schedule.beta })
    }

    /// The family of the model's steps, or why they belong to none.
    pub fn regime(&self) -> Finding<Regime> {
        let ((fast, slow), (alpha, beta)) = (self.powers(), self.steps());
        let (xi, nu) = (number(fast), number(slow));
        Err(Withheld::inapplicable(if self.has_constant_steps() {
            "The steps are constant, so the error levels off and does not decay.".into()
        } else if alpha <= 0.0 || beta <= 0.0 {
            "A step is 0, so its variable never moves.".into()
        } else if fast.max(slow) > 1.0 {
            let power = number(fast.max(slow));
            format!(
                "Steps with the exponent {power} have a finite sum, so the iterates stop short of the equilibrium."
            )
        } else if fast == slow {
            return Ok(Regime::OneScale);
        } else if fast > slow {
            format!(
                "αₖ decays faster than βₖ (exponents {xi} and {nu}), so in the long run x is the slow variable."
            )
        } else if fast <= slow / 2.0 {
            let half = number(slow / 2.0);
            format!("ξ = {xi} is not above {half}, so the bias of x can outweigh the noise of y.")
        } else {
            return Ok(if slow == 1.0 { Regime::Harmonic } else { Regime::Polynomial });
        }))
    }
}

impl Schedule {
    /// αₖ and βₖ as nodes of the step's number `step_index`.
    pub fn nodes(&self, graph: &mut Graph, step_index: Node) -> [Node; 2] {
        let offset = graph.parameter(self.offset);
        let time = graph.add(step_index, offset);
        [(self.alpha, self.alpha_power), (self.beta, self.beta_power)].map(|(size, power)| {
            // The exponents 0 and 1 are common enough to get a program of their own, without `pow`.
            let power =
                if power == 0.0 || power == 1.0 { graph.constant(power) } else { graph.parameter(power) };
            let (size, decay) = (graph.parameter(size), graph.pow(time, power));
            graph.div(size, decay)
        })
    }
}
