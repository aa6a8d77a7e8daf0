//! Assumptions 3.1 to 3.3 of Haque, Khodadadian and Maguluri, each with the number that decides it.

use super::local::rate;
use super::{Outcomes, Regime, Theory};
use crate::linalg;
use crate::report::{Finding, number};
use crate::scenario::PowerLaw;

/// The most noise states for which the second eigenvalue of K is given.
const MAX_MIXING_STATES: usize = 64;

/// An assumption, checked. Its texts have notation between dollar signs.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    /// Its number in the paper, or that of its section.
    pub name: &'static str,
    /// What it asks.
    pub statement: &'static str,
    /// Whether it holds, if that could be decided.
    pub holds: Option<bool>,
    /// The number that decides it, or why there is none.
    pub evidence: String,
}

impl Check {
    fn new(name: &'static str, statement: &'static str, verdict: Finding<(bool, String)>) -> Self {
        let (holds, evidence) =
            verdict.map_or_else(|reason| (None, reason.sentence), |(holds, text)| (Some(holds), text));
        Self { name, statement, holds, evidence }
    }
}

impl Theory {
    /// The assumptions of Theorem 4.1 that concern the variables which the model has, and under steps that
    /// decay alike, those of a single time scale.
    pub fn assumptions(&self) -> Vec<Check> {
        if self.model.has_several_fast_steps() {
            return self.assumptions_on_several_scales();
        }
        let (model, (xi, nu), beta) = (&self.model, self.powers(), self.scales().1);
        let positive =
            |matrix: &str, rate: f64| (rate > 0.0, format!("$min Re λ({matrix})$ = {}", number(rate)));
        let mut checks = Vec::new();
        if model.dim_x() > 0 {
            let rate = self.jacobian().and_then(|jacobian| rate(&jacobian.xx));
            checks.push(Check::new("3.1", "$−J_{xx}$ is Hurwitz", rate.map(|rate| positive("J_{xx}", rate))));
        }
        let slow_rate = self.reduction().and_then(|reduction| reduction.slow_rate());
        if model.dim_y() > 0 {
            checks.push(Check::new(
                "3.1",
                "$−Δ$ is Hurwitz",
                slow_rate.clone().map(|rate| positive("Δ", rate)),
            ));
        }
        let noise =
            model.require_finite_state("the theorem is for a finite chain").and_then(|()| self.outcomes());
        checks.push(Check::new("3.2", "the noise is irreducible and aperiodic", noise.map(mixing)));
        if let (Ok([law, _]), true) = (model.power_laws(), model.dim_x() > 0 && model.dim_y() > 0) {
            let offset = law.offset;
            let evidence = format!("$ξ$ = {}, $ν$ = {}, $K_0$ = {}", number(xi), number(nu), number(offset));
            let holds = 0.5 < xi && xi < 1.0 && nu == 1.0 && offset >= 1.0;
            checks.push(Check::new(
                "3.3",
                "$α_k ∝ k^{−ξ}$ with ½ < $ξ$ < 1, and $β_k ∝ 1/k$",
                Ok((holds, evidence)),
            ));
        }
        if let Err(reason) = model.power_laws() {
            checks.push(Check::new("3.3", "the steps are powers of $k$", Ok((false, reason.sentence))));
        }
        if self.regime() == Ok(Regime::OneScale) && model.dim_x() > 0 {
            let rate = self.single_scale_rate();
            let verdict = rate.clone().map(|rate| positive("A_κ", rate));
            checks.extend(
                (model.dim_y() > 0)
                    .then(|| Check::new("4.2", "on one time scale, $−A_κ$ is Hurwitz", verdict)),
            );
            let verdict = rate.map(|rate| {
                (
                    beta * rate > 0.5,
                    format!(
                        "the step’s constant times $min Re λ$ is {}, and must be above ½",
                        number(beta * rate)
                    ),
                )
            });
            checks.extend(
                (nu == 1.0)
                    .then(|| Check::new("4.2", "the steps are large enough for the rate $1/k$", verdict)),
            );
        } else if model.dim_y() > 0 && nu == 1.0 {
            let verdict = slow_rate.map(|rate| {
                let evidence = format!("$β$ = {} must be above {}", number(beta), number(0.5 / rate));
                (beta * rate > 0.5, if rate > 0.0 { evidence } else { "no $β$ is large enough".into() })
            });
            checks.push(Check::new("3.3", "$−(Δ − I/2β)$ is Hurwitz", verdict));
        }
        checks
    }

    /// What stands in for them where x has several steps.
    fn assumptions_on_several_scales(&self) -> Vec<Check> {
        let rates = self.time_scales().and_then(|scales| {
            scales.iter().map(|scale| Ok((scale.names.clone(), scale.rate()?))).collect::<Finding<Vec<_>>>()
        });
        let stable = rates.as_ref().map_err(Clone::clone).map(|rates| {
            let each: Vec<String> =
                rates.iter().map(|(names, rate)| format!("{} for {names}", number(*rate))).collect();
            (rates.iter().all(|rate| rate.1 > 0.0), format!("$min Re λ$ = {}", each.join(", ")))
        });
        let decay = self
            .steps_decay_in_order()
            .map_or_else(|reason| (false, reason.sentence), |()| (true, String::new()));
        let mut checks = vec![
            Check::new("3.1", "each time scale is stable once the faster ones have settled", stable),
            Check::new("3.2", "the noise is irreducible and aperiodic", self.outcomes().map(mixing)),
            Check::new(
                "3.3",
                "the steps’ exponents are at most 1, and each is above half of the slowest’s",
                Ok(decay),
            ),
        ];
        if let (Ok(PowerLaw { scale, power: 1.0, .. }), Some(&(_, rate))) =
            (self.model.slow_law(), rates.iter().flatten().last())
        {
            let evidence =
                format!("its constant times $min Re λ$ is {}, and must be above ½", number(scale * rate));
            checks.push(Check::new(
                "3.3",
                "the slowest step is large enough for the rate $1/k$",
                Ok((scale * rate > 0.5, evidence)),
            ));
        }
        checks
    }
}

fn mixing(noise: &Outcomes) -> (bool, String) {
    let states = noise.law.len();
    let still = "The limits below do not need this, but the bounds on the remainder are proved with it.";
    if noise.period > 1 {
        return (false, format!("The period is {}. {still}", noise.period));
    }
    if noise.transient > 0 {
        return (false, format!("Transient states: {} of {states}. {still}", noise.transient));
    }
    if states == 1 {
        return (true, "no step depends on an earlier one’s noise".into());
    }
    let memory = || {
        noise.transition_matrix().map_with_location(|_, state, probability| probability - noise.law[state])
    };
    match (states <= MAX_MIXING_STATES).then(|| linalg::spectral_radius(&memory())) {
        Some(Ok(radius)) => (true, format!("{states} states, $|λ_2|$ = {}", number(radius))),
        _ => (true, format!("{states} states, period 1")),
    }
}
