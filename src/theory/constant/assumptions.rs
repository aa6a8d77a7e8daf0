//! Assumptions A.1 to A.4 and B.1 of Lamouri, Baudry and Gast. Each is proved, refuted at a point, or undecided.

use super::confinement::{Confinement, Keeper};
use super::constants::Findings;
use super::manifold::Manifold;
use super::prover::{Doubt, Measure, Proof, Prover, goal};
use super::{Constants, Extent};
use crate::graph::Node;
use crate::graph::interval::{Interval, Maximum};
use crate::model::Mean;
use crate::policy::LEAST_MONOTONICITY;
use crate::report::{Finding, Withheld, number, point};
use crate::theory::{Check, Outcomes, Theory};

const STATEMENTS: [(&str, &str); 5] = [
    ("A.1", "the iterates stay in a bounded set"),
    ("A.2", "the noise is a finite unichain with a Lipschitz kernel"),
    ("A.3", "$f$ is Lipschitz, and strongly monotone in $x$"),
    ("A.4", "$g$ is Lipschitz, and pulls $y$ towards $y^*$"),
    ("B.1", "the drift is twice differentiable, with $−J_{xx}$ and $−Δ$ Hurwitz"),
];
const NAMES: [&str; 2] = ["$f$", "$g$"];

/// Finds a box from the one `asked` for, and decides the assumptions over it.
pub(super) fn check(theory: &Theory, asked: &Extent) -> (Confinement, [Check; 5], Finding<Constants>) {
    let at_start = theory.outcomes().is_err().then(|| Outcomes::new(&theory.model, &theory.model.start));
    let noise =
        at_start.as_ref().map_or_else(|| theory.outcomes(), |found| found.as_ref().map_err(Withheld::clone));
    let noise = theory.model.require_finite_state("the theorems are for a finite chain").and(noise);
    let mut prover = noise.map(|noise| Prover::new(theory, noise));
    let confinement = Confinement::new(theory, borrowed(&mut prover), asked);
    let extent = &confinement.extent;
    if let Ok(prover) = &mut prover {
        prover.domain = extent.ranges.iter().map(|&[low, high]| Interval::new(low, high)).collect();
    }

    let kernel = kernel(theory, borrowed(&mut prover));
    let mut found = Findings::new(borrowed(&mut prover), confinement.keeper == Ok(Keeper::Drift));
    let outcomes = prover.as_ref().map_or(0, |prover| prover.noise.next.len());
    let proofs = [
        bounded(&confinement, asked),
        kernel.clone().map(|steepest| format!("$n$ = {outcomes}, $L_K$ = {}", number(steepest))),
        found.fast(theory, borrowed(&mut prover)),
        found.slow(theory, borrowed(&mut prover), extent),
        found.stable(theory),
    ];
    let checks: [Check; 5] = std::array::from_fn(|index| {
        let (holds, evidence) = match proofs[index].clone() {
            Ok(evidence) => (Some(true), evidence),
            Err(Doubt::Refuted(evidence)) => (Some(false), evidence),
            Err(Doubt::Undecided(evidence)) => (None, evidence),
        };
        Check { name: STATEMENTS[index].0, statement: STATEMENTS[index].1, holds, evidence }
    });
    let constants = proved(&checks[1])
        .and_then(|()| Constants::new(borrowed(&mut prover)?, &found, kernel.unwrap_or(f64::INFINITY)));
    (confinement, checks, constants)
}

/// Fails unless the assumption is proved.
pub(super) fn proved(Check { name, holds, evidence, .. }: &Check) -> Finding<()> {
    let evidence = crate::notation::plain(evidence);
    let evidence = evidence.trim_end_matches('.');
    match holds {
        Some(true) => Ok(()),
        None => Err(Withheld::unreliable(format!("Assumption {name} is not proved. {evidence}."))),
        Some(false) => Err(Withheld::inapplicable(format!("Assumption {name} fails: {evidence}."))),
    }
}

fn borrowed<T>(finding: &mut Finding<T>) -> Finding<&mut T> {
    finding.as_mut().map_err(|reason| reason.clone())
}

fn bounded(found: &Confinement, asked: &Extent) -> Proof<String> {
    Ok(match (found.keeper.clone()?, &found.exit) {
        (Keeper::Projection, _) => "the projection keeps them in the box".into(),
        (Keeper::Ellipsoid, _) => "no step leaves an ellipsoid inside the box".into(),
        (Keeper::Drift, Some(exit)) if found.extent != *asked => {
            format!("no step leaves the box, which replaces one that a step from {} leaves", point(exit))
        }
        (Keeper::Drift, _) => "no step leaves the box".into(),
    })
}

/// A.2, with L_K.
fn kernel(theory: &Theory, prover: Finding<&mut Prover>) -> Proof<f64> {
    let model = &theory.model;
    if model.graph.depends(&model.drift, &model.draw_inputs()) {
        return Err(Doubt::Refuted("a continuous draw has infinitely many values".into()));
    }
    let broken = || model.sources.iter().find_map(|source| model.stationary_at(source, &model.start).err());
    let prover =
        prover.map_err(|reason| broken().map_or(reason.into(), |fault| Doubt::Refuted(fault.sentence)))?;
    if model.is_controlled() { prover.unichain() } else { Ok(0.0) }
}

/// The averaged drift, if it is a formula that proofs can rest on.
fn exact_mean(theory: &Theory, part: usize) -> Finding<&Mean> {
    let mean = theory.model.mean.as_ref().map_err(Withheld::clone)?;
    mean.slow_withheld.clone().filter(|_| part == 1).map_or(Ok(()), Err)?;
    if !mean.is_exact() {
        return Err(Withheld::unreliable(
            "The averaged drift comes from a quadrature, which proves nothing.",
        ));
    }
    Ok(mean)
}

impl Findings {
    fn new(mut prover: Finding<&mut Prover>, confined: bool) -> Self {
        let mut derivatives: [Vec<Node>; 2] = Default::default();
        let lipschitz = [0, 1].map(|part| {
            let prover = borrowed(&mut prover)?;
            let (f, g) = prover.theory.model.split(&exact_mean(prover.theory, part)?.given_outcomes);
            let drift = prover.at_outcomes([f, g][part])?;
            let slopes = prover.jacobians(&drift)?;
            prover.lipschitz(&drift.concat(), NAMES[part])?;
            derivatives[part] = slopes.concat().concat();
            Ok(prover.steepest(&slopes))
        });
        let smooth = prover.map_err(Doubt::from).and_then(|prover| {
            lipschitz.iter().try_for_each(|proof: &Proof<f64>| proof.clone().map(|_| ()))?;
            let kernel = prover.jacobians(&[prover.theory.probabilities()])?.concat().concat();
            for (mut nodes, name) in derivatives.into_iter().zip(NAMES).chain([(kernel, "the kernel")]) {
                nodes.retain(|&node| prover.graph.value(node).is_none());
                prover.smooth(&nodes, name)?;
            }
            Ok(())
        });
        Self { lipschitz, monotonicity: [f64::NEG_INFINITY; 2], smooth, confined }
    }

    /// A.3.
    fn fast(&mut self, theory: &Theory, prover: Finding<&mut Prover>) -> Proof<String> {
        let fast = theory.model.dim_x();
        if fast == 0 {
            self.monotonicity[0] = f64::INFINITY;
            return Ok("there is no fast variable".into());
        }
        let (lipschitz, prover) = (self.lipschitz[0].clone()?, prover?);
        let mean = &exact_mean(theory, 0)?.drift[..fast];
        // An average of Lipschitz functions can still jump with its weights.
        if theory.model.is_controlled() {
            prover.lipschitz(mean, "the average of $f$")?;
        }
        let slopes = prover.jacobians(&[mean.to_vec()])?[0][..fast].concat();
        let pushes = slopes.into_iter().map(|slope| prover.graph.neg(slope)).collect();
        let measure = if fast == 1 { Measure::Value } else { Measure::Eigenvalue(fast) };
        let weakest = prover.maximum(vec![(measure, pushes)], goal(threshold(lipschitz)));
        self.monotone(theory, 0, lipschitz, &weakest)
    }

    /// A.4.
    fn slow(&mut self, theory: &Theory, prover: Finding<&mut Prover>, extent: &Extent) -> Proof<String> {
        let model = &theory.model;
        if model.dim_y() == 0 {
            self.monotonicity[1] = f64::INFINITY;
            return Ok("there is no slow variable".into());
        }
        let (lipschitz, prover) = (self.lipschitz[1].clone()?, prover?);
        let root = theory.point().map_err(|_| Doubt::Refuted("there is no single $y^*$".into()))?;
        if !extent.holds(root) {
            return Err(Doubt::Undecided(format!("The box does not hold the equilibrium, {}.", point(root))));
        }
        let mut others = model.equilibrium.iter().flat_map(|found| &found.others);
        if let Some(other) = others.find(|other| extent.holds(other)) {
            return Err(Doubt::Refuted(format!("the box holds a second equilibrium, {}", point(other))));
        }
        if self.monotonicity[0] <= 0.0
            && !model.tracking.as_ref().is_ok_and(|found| found.closed_form.is_some())
        {
            return Err(Doubt::Undecided("Without A.3 there need be no single $h(y)$.".into()));
        }
        let manifold = Manifold::new(prover, &exact_mean(theory, 1)?.drift, self.confined);
        self.monotone(theory, 1, lipschitz, &manifold.weakest_pull(model.split(root).1, threshold(lipschitz)))
    }

    /// The verdict on μ_f (`part` 0) or μ_g (1), given the maximum of its negative.
    fn monotone(&mut self, theory: &Theory, part: usize, lipschitz: f64, weakest: &Maximum) -> Proof<String> {
        let (letter, place) = [("f", ""), ("g", "$y$ = ")][part];
        self.monotonicity[part] = 0.0 - weakest.bound;
        if weakest.attained > threshold(lipschitz) {
            let least = if weakest.attained.abs() <= -threshold(lipschitz) { 0.0 } else { -weakest.attained };
            return Err(Doubt::Refuted(format!(
                "$μ_{letter}$ = {} at {place}{}",
                number(least),
                point(&weakest.at)
            )));
        } else if weakest.bound > threshold(lipschitz) {
            let near = point(&weakest.loosest);
            return Err(Doubt::Undecided(format!("No positive $μ_{letter}$ was shown near {place}{near}.")));
        }
        let averaged =
            if theory.model.draws.is_empty() { "" } else { ", with the continuous draws averaged out" };
        Ok(format!(
            "$L_{letter}$ = {}, $μ_{letter}$ = {}{averaged}",
            number(lipschitz),
            number(-weakest.bound)
        ))
    }

    /// B.1.
    fn stable(&self, theory: &Theory) -> Proof<String> {
        if let Err(refuted @ Doubt::Refuted(_)) = &self.smooth {
            return Err(refuted.clone());
        }
        theory.point()?;
        let reduction = theory.reduction().map_err(|reason| Doubt::Refuted(reason.sentence))?;
        let rates = [("J_{xx}", reduction.fast_rate()?), ("Δ", reduction.slow_rate()?)];
        let shown = rates.iter().filter(|rate| rate.1.is_finite());
        let shown: Vec<String> =
            shown.map(|(name, rate)| format!("$min Re λ({name})$ = {}", number(*rate))).collect();
        if rates.iter().any(|rate| rate.1 <= 0.0) {
            return Err(Doubt::Refuted(shown.join(", ")));
        }
        if !theory.is_linear() {
            self.smooth.clone()?;
        }
        Ok(shown.join(", "))
    }
}

/// −μ must not be above this.
fn threshold(lipschitz: f64) -> f64 {
    -(LEAST_MONOTONICITY * lipschitz.min(f64::MAX)).max(f64::MIN_POSITIVE)
}
