//! Which theorem a schedule of steps belongs to.

use super::Theory;
use crate::graph::Node;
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
    /// (ξ, ν), which are NaN for steps that are no powers of k.
    pub(super) fn powers(&self) -> (f64, f64) {
        self.model.power_laws().map_or([f64::NAN; 2], |laws| laws.map(|law| law.power)).into()
    }

    /// (α, β), likewise.
    pub(super) fn scales(&self) -> (f64, f64) {
        self.model.power_laws().map_or([f64::NAN; 2], |laws| laws.map(|law| law.scale)).into()
    }

    /// Fails unless each step that `drift` reads falls faster than the scatter that a step with this `power` leaves. The limits
    /// take those steps as 0.
    pub(super) fn read_steps_fade(&self, drift: &[Node], power: f64) -> Finding<()> {
        let model = &self.model;
        let mut lasting = model
            .schedule
            .steps()
            .iter()
            .zip(&model.step_inputs)
            .filter(|(step, _)| step.power_law.is_none_or(|law| law.power <= power / 2.0));
        match lasting.find(|&(_, &input)| model.steps_steer_noise || model.graph.depends(drift, &[input])) {
            None => Ok(()),
            Some((step, _)) => Err(Withheld::inapplicable(format!(
                "The drift reads {}, which is no power of k with an exponent above {}, so what it adds can outweigh the noise.",
                step.name,
                number(power / 2.0)
            ))),
        }
    }

    /// The family of the model's steps, or why they belong to none.
    pub fn regime(&self) -> Finding<Regime> {
        self.model.power_laws()?;
        let ((fast, slow), (alpha, beta)) = (self.powers(), self.scales());
        let (xi, nu) = (number(fast), number(slow));
        Err(Withheld::inapplicable(if self.model.schedule.is_constant() {
            "The steps are constant, so the error levels off and does not decay.".into()
        } else if alpha <= 0.0 || beta <= 0.0 {
            "A step is 0, so its variable never moves.".into()
        } else if fast.max(slow) > 1.0 {
            let power = number(fast.max(slow));
            format!(
                "Steps with the exponent {power} have a finite sum, so the iterates stop short of the equilibrium."
            )
        } else if fast == slow {
            return self.read_steps_fade(&self.model.actual_drift, slow).map(|()| Regime::OneScale);
        } else if fast > slow {
            format!(
                "αₖ decays faster than βₖ (exponents {xi} and {nu}), so in the long run x is the slow variable."
            )
        } else if fast <= slow / 2.0 {
            let half = number(slow / 2.0);
            format!("ξ = {xi} is not above {half}, so the bias of x can outweigh the noise of y.")
        } else {
            self.read_steps_fade(&self.model.actual_drift, slow)?;
            return Ok(if slow == 1.0 { Regime::Harmonic } else { Regime::Polynomial });
        }))
    }
}
