//! Assumptions A.1 to A.4 and B.1 of Lamouri, Baudry and Gast, each with its constant or a point against it.

use super::Extent;
use super::confinement::Confinement;

use super::survey::Survey;
use crate::linalg::largest;
use crate::report::{Finding, Withheld, number, point};
use crate::theory::{Check, Theory};

/// An assumption, checked over a box.
#[derive(Clone, Debug, PartialEq)]
pub struct Assumption {
    /// The verdict and its evidence.
    pub check: Check,
    /// Whether it is only known to hold at the sampled points.
    pub sampled: bool,
}

/// What the evidence shows.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Holds,
    Sampled,
    Fails,
    Open,
}

type Verdict = Finding<(Standing, String)>;

impl Assumption {
    fn new(name: &'static str, statement: &'static str, verdict: Verdict) -> Self {
        let (standing, evidence) = verdict.unwrap_or_else(|reason| (Standing::Open, reason.sentence));
        let sampled = standing == Standing::Sampled;
        let holds = (standing != Standing::Open).then_some(standing != Standing::Fails);
        Self { check: Check { name, statement, holds, evidence }, sampled }
    }

    /// Fails unless a bound that needs this assumption may be given. An open A.1 is the bounds' own premise.
    pub(super) fn allows(&self) -> Finding<()> {
        let Check { name, holds, evidence, .. } = &self.check;
        let evidence = crate::notation::plain(evidence);
        let evidence = evidence.trim_end_matches('.');
        match holds {
            Some(true) => Ok(()),
            None if *name == "A.1" => Ok(()),
            None => Err(Withheld::unreliable(format!("Assumption {name} could not be checked. {evidence}."))),
            Some(false) => Err(Withheld::inapplicable(format!("Assumption {name} fails: {evidence}."))),
        }
    }
}

pub(super) fn check(theory: &Theory, extent: &Extent, survey: &Finding<Survey>) -> [Assumption; 5] {
    let survey = || survey.as_ref().map_err(Withheld::clone);
    [
        Assumption::new("A.1", "the iterates stay in a bounded set", bounded(theory, extent, survey())),
        Assumption::new(
            "A.2",
            "the noise is a finite unichain with a Lipschitz kernel",
            noise(theory, survey()),
        ),
        Assumption::new(
            "A.3",
            "$f$ is Lipschitz, and strongly monotone in $x$",
            survey().and_then(|survey| fast(theory, survey)),
        ),
        Assumption::new(
            "A.4",
            "$g$ is Lipschitz, and pulls $y$ towards $y^*$",
            survey().and_then(|survey| slow(theory, extent, survey)),
        ),
        Assumption::new(
            "B.1",
            "the drift is twice differentiable, with $−J_{xx}$ and $−Δ$ Hurwitz",
            smooth(theory, survey()),
        ),
    ]
}

fn fails(evidence: String) -> Verdict {
    Ok((Standing::Fails, evidence))
}

/// A linear model's slopes are the same everywhere, so for it the samples prove the point.
fn holds(theory: &Theory, evidence: String) -> Verdict {
    Ok((if theory.is_linear() { Standing::Holds } else { Standing::Sampled }, evidence))
}

fn bounded(theory: &Theory, extent: &Extent, survey: Finding<&Survey>) -> Verdict {
    let (model, limits) = (&theory.model, theory.model.layout.limits());
    let corner = |sign: f64| model.start.iter().map(|start| start + sign * model.spread).collect::<Vec<_>>();
    if !(extent.holds(&corner(-1.0)) && extent.holds(&corner(1.0))) {
        return fails(format!("the box does not hold the start, {}", point(&model.start)));
    }
    let ends = |side: usize| limits.iter().map(|ends| ends[side]).collect::<Vec<_>>();
    if extent.holds(&ends(0)) && extent.holds(&ends(1)) {
        return Ok((Standing::Holds, "the projection keeps them in the box".into()));
    }
    let confined = largest(limits.as_flattened()).is_finite();
    if !confined && model.graph.depends(&model.drift, &model.draw_inputs()) {
        return Err(Withheld::unreliable(
            "Normal noise has no bound, so it may leave any box. A projection would prevent that.",
        ));
    }
    let Confinement { exit, wider } = &survey?.confinement;
    match (exit, wider) {
        (None, _) => Ok((Standing::Sampled, "no step leaves the box".into())),
        (_, Some(wider)) => Ok((
            Standing::Sampled,
            format!("no step leaves the wider box with {}", wider.describe(model.dim_x())),
        )),
        (Some(exit), None) => Err(Withheld::unreliable(format!(
            "A step from {} can leave the box, and no wider box was found that holds the iterates. A \
             projection would keep them in one.",
            point(exit)
        ))),
    }
}

fn noise(theory: &Theory, survey: Finding<&Survey>) -> Verdict {
    let model = &theory.model;
    if model.graph.depends(&model.drift, &model.draw_inputs()) {
        return fails("normal noise has infinitely many values".into());
    }
    if let Some(reason) = model
        .sources
        .iter()
        .filter(|_| survey.is_err())
        .find_map(|source| model.stationary_at(source, &model.start).err())
    {
        return fails(reason.sentence);
    }
    let survey = survey?;
    if let Some(reason) = &survey.broken_noise {
        return fails(reason.sentence.clone());
    }
    if let Some(fault) = not_lipschitz(survey, 2, "the kernel") {
        return fails(fault);
    }
    let evidence =
        format!("$n$ = {}, $L_K$ = {}", survey.constants.outcomes, number(survey.constants.kernel_lipschitz));
    let controlled = model.is_controlled();
    Ok((if controlled { Standing::Sampled } else { Standing::Holds }, evidence))
}

/// Why f (`part` 0), g (1) or the kernel (2) is not Lipschitz over the box.
fn not_lipschitz(survey: &Survey, part: usize, name: &str) -> Option<String> {
    let (undefined, steep) = (&survey.roughness.undefined[part], &survey.roughness.steep[part]);
    match (undefined, steep) {
        (Some(z), Some(same)) if z == same => {
            Some(format!("{name} is undefined at {}, and not Lipschitz around it", point(z)))
        }
        (Some(z), _) => Some(format!("{name} is infinite or undefined at {}", point(z))),
        (_, Some(z)) => Some(format!("{name} is not Lipschitz near {}", point(z))),
        _ => None,
    }
}

fn fast(theory: &Theory, survey: &Survey) -> Verdict {
    let f = &survey.constants.f;
    if theory.model.dim_x() == 0 {
        return Ok((Standing::Holds, "there is no fast variable".into()));
    }
    if let Some(fault) = not_lipschitz(survey, 0, "$f$") {
        return fails(fault);
    }
    if f.monotonicity <= 1e-12 * f.lipschitz {
        return fails(format!("$μ_f$ = {} at {}", number(f.monotonicity), point(&survey.weakest[0])));
    }
    tracked(survey)?;
    if f.monotonicity.is_infinite() {
        return Err(Withheld::unreliable("The drift could not be evaluated anywhere in the box."));
    }
    holds(
        theory,
        format!("$L_f$ = {}, $μ_f$ = {}{}", number(f.lipschitz), number(f.monotonicity), averaged(theory)),
    )
}

fn slow(theory: &Theory, extent: &Extent, survey: &Survey) -> Verdict {
    let (model, g) = (&theory.model, &survey.constants.g);
    if model.dim_y() == 0 {
        return Ok((Standing::Holds, "there is no slow variable".into()));
    }
    if let Some(fault) = not_lipschitz(survey, 1, "$g$") {
        return fails(fault);
    }
    if let Some(reason) = model.mean.as_ref().ok().and_then(|mean| mean.slow_withheld.clone()) {
        return Err(reason);
    }
    let Ok(root) = theory.point() else { return fails("there is no single $y^*$".into()) };
    if !extent.holds(root) {
        return fails(format!("the box does not hold the equilibrium, {}", point(root)));
    }
    let rival = model.equilibrium.iter().flat_map(|found| &found.others).find(|other| extent.holds(other));
    if let Some(other) = rival {
        return fails(format!("the box holds a second equilibrium, {}", point(other)));
    }
    if g.monotonicity <= 1e-12 * g.lipschitz {
        return fails(format!("$μ_g$ = {} at $y$ = {}", number(g.monotonicity), point(&survey.weakest[1])));
    }
    tracked(survey)?;
    holds(
        theory,
        format!("$L_g$ = {}, $μ_g$ = {}{}", number(g.lipschitz), number(g.monotonicity), averaged(theory)),
    )
}

fn tracked(survey: &Survey) -> Finding<()> {
    survey
        .untracked
        .as_ref()
        .map_or(Ok(()), |y| Err(Withheld::unreliable(format!("No h(y) was found at y = {}.", point(y)))))
}

fn averaged(theory: &Theory) -> &'static str {
    if theory.model.draws.is_empty() { "" } else { ", with the normal draws averaged out" }
}

fn smooth(theory: &Theory, survey: Finding<&Survey>) -> Verdict {
    if let Ok(Survey { roughness, .. }) = survey {
        for (part, name) in ["$f$", "$g$", "the kernel"].into_iter().enumerate() {
            if let Some(z) = roughness.bent[part].as_ref().or(roughness.undefined[part].as_ref()) {
                return fails(format!("{name} is not twice differentiable at {}", point(z)));
            }
        }
    }
    theory.point()?;
    let reduction = match theory.reduction() {
        Ok(reduction) => reduction,
        Err(reason) => return fails(reason.sentence),
    };
    let rates = [("J_{xx}", reduction.fast_rate()?), ("Δ", reduction.slow_rate()?)];
    let shown = rates.iter().filter(|rate| rate.1.is_finite());
    let shown: Vec<String> =
        shown.map(|(name, rate)| format!("$min Re λ({name})$ = {}", number(*rate))).collect();
    if rates.iter().any(|rate| rate.1 <= 0.0) {
        return fails(shown.join(", "));
    }
    if !theory.is_linear() {
        survey?;
    }
    holds(theory, shown.join(", "))
}
