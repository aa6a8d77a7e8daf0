//! All results as one tree of plain data, which `twoscale theory` prints.

use super::{Blocks, Check, Entry, Moments, Regime, StableRatios, Standing, Theory};
use crate::linalg::Matrix;
use crate::report::{Finding, Withheld};
use crate::scenario::Variable;

/// The whole theory, given the `exact` moments at the end of the run.
///
/// A withheld result is `null`, and `reasons` maps its dotted path to why. `standing` says what each of the others is.
pub fn report(theory: &Theory, exact: Finding<&Moments>) -> Entry {
    report_with(theory, exact, Vec::new())
}

/// The same, with `more` parts.
pub(crate) fn report_with(
    theory: &Theory,
    exact: Finding<&Moments>,
    more: Vec<(&'static str, Entry)>,
) -> Entry {
    let fast = theory.model.dim_x();
    let equilibrium =
        theory.point().map(|z| Entry::record([("x", z[..fast].into()), ("y", z[fast..].into())]));
    let jacobian = theory.jacobian().map(|j| {
        let j = Blocks::new(theory.model.unanchored(&j.whole, 0), fast);
        Entry::record([
            ("xx", (&j.xx).into()),
            ("xy", (&j.xy).into()),
            ("yx", (&j.yx).into()),
            ("yy", (&j.yy).into()),
        ])
    });
    let stationary = theory.exact_stationary();
    let mean_square = stationary.clone().map(|found| {
        Entry::record([
            ("stable", found.moments.is_ok().into()),
            ("spectral_radius", theory.mean_square_radius().into()),
        ])
    });
    let mut parts = vec![
        ("linear", theory.model.require_drift().map(|()| theory.is_linear()).into()),
        ("equilibrium", equilibrium.into()),
        ("jacobian", jacobian.into()),
        (
            "delta",
            theory.reduction().map(|found| Entry::from(&theory.model.unanchored(&found.delta, fast))).into(),
        ),
        ("stationary_law", theory.outcomes().map(|noise| &noise.law[..]).into()),
        ("poisson", theory.poisson().map(|poisson| Entry::from(&poisson.ahead.transpose())).into()),
        ("noise_covariance", theory.noise_covariance().map(covariance).into()),
        ("stability", stability(theory).into()),
        ("asymptotic", asymptotic(theory).into()),
        ("single_scale", single_scale(theory).into()),
        ("exact", exact.into()),
        (
            "exact_stationary",
            stationary.and_then(|found| found.moments.as_ref().map_err(Withheld::clone)).into(),
        ),
        ("mean_square", mean_square.into()),
    ];
    parts.extend(super::constant::entries(theory));
    parts.extend(more);
    let mut reasons = Vec::new();
    parts.iter().for_each(|(name, part)| part.gather_reasons(name, &mut reasons));
    let given = parts.iter().filter(|(name, part)| {
        !matches!(part, Entry::Withheld(_)) && !["linear", "variables"].contains(name)
    });
    let mut standings: Vec<_> = given.map(|(name, _)| (*name, standing(name).name().into())).collect();
    let has_sample_size = !theory.model.schedule.is_constant() && theory.sample_size().is_ok();
    standings.extend(
        has_sample_size.then(|| ("asymptotic.sample_size", theory.sample_size_standing().name().into())),
    );
    parts.push(("standing", Entry::record(standings)));
    parts.push(("reasons", Entry::Record(reasons)));
    Entry::record(parts)
}

fn standing(key: &str) -> Standing {
    match key {
        "asymptotic" | "single_scale" | "thresholds" | "bounds" => Standing::Theorem,
        "first_order" | "forecast" | "forecast_stationary" => Standing::Approximation,
        _ => Standing::Exact,
    }
}

fn covariance(blocks: &Blocks) -> Entry {
    Entry::record([("x", (&blocks.xx).into()), ("xy", (&blocks.xy).into()), ("y", (&blocks.yy).into())])
}

fn stability(theory: &Theory) -> Finding<Entry> {
    let (classes, ratios) = (theory.stability()?, theory.stable_ratios());
    let intervals = |ratios: &StableRatios| {
        let interval =
            |&[from, to]: &[f64; 2]| Entry::List(vec![from.into(), to.is_finite().then_some(to).into()]);
        Entry::List(ratios.intervals.iter().map(interval).collect())
    };
    Ok(Entry::record([
        ("two_scale", classes.two_scale.into()),
        ("equal_steps", classes.equal_steps.into()),
        ("some_ratio", classes.some_ratio.clone().into()),
        ("ratios", ratios.clone().map(intervals).into()),
        ("ratios_scanned", ratios.ok().map(|ratios| ratios.scanned).into()),
    ]))
}

fn asymptotic(theory: &Theory) -> Finding<Entry> {
    if theory.model.schedule.is_constant() {
        theory.steps_decay_in_order()?;
    }
    let (limit, model) = (theory.limit(), &theory.model);
    let is_one_scale = theory.regime() == Ok(Regime::OneScale) && model.dim_x() > 0 && model.dim_y() > 0;
    let sigma = |sigma: &Finding<Matrix>| match is_one_scale {
        true => {
            Entry::Withheld(Withheld::inapplicable("Both steps decay at the same rate: see single_scale."))
        }
        false => sigma.as_ref().map_err(Withheld::clone).into(),
    };
    let remainder = theory.remainder_exponents().map(|found| {
        Entry::record([("x", found.fast.into()), ("xy", found.cross.into()), ("y", found.slow.into())])
    });
    let by_variable = model.has_several_fast_steps().then(|| {
        let named = |(variable, sigma): &(&Variable, Matrix)| (variable.name.clone(), sigma.into());
        theory.limit_by_variable().map(|all| Entry::Record(all.iter().map(named).collect()))
    });
    Ok(Entry::record([
        ("assumptions", Entry::List(theory.assumptions().iter().map(Entry::from).collect())),
        ("sigma_x", sigma(&limit.fast)),
        ("sigma_xy", sigma(&limit.cross)),
        ("sigma_y", sigma(&limit.slow)),
        ("sigma_by_variable", by_variable.into()),
        ("min_beta", theory.min_beta().into()),
        ("best_beta", theory.best_beta().into()),
        ("mse_constant", theory.mse_constant().into()),
        ("wanted_error", theory.wanted_error.into()),
        ("sample_size", theory.sample_size().into()),
        ("remainder_exponents", remainder.into()),
        ("averaged_covariance", theory.averaged_covariance().map(|sigma| Entry::from(&sigma)).into()),
    ]))
}

fn single_scale(theory: &Theory) -> Finding<Entry> {
    if theory.regime()? != Regime::OneScale {
        theory.single_scale()?;
    }
    let rate = theory.single_scale_rate()?;
    Ok(Entry::record([
        ("ratio", theory.ratio().into()),
        ("least_real_part", rate.into()),
        ("stable", (rate > 0.0).into()),
        ("min_beta", (rate > 0.0).then_some(0.5 / rate).into()),
        ("sigma", theory.single_scale().map(covariance).into()),
    ]))
}

impl From<&Check> for Entry {
    fn from(check: &Check) -> Self {
        let plain = |text: &str| Self::Text(crate::notation::plain(text));
        Self::record([
            ("name", check.name.into()),
            ("statement", plain(check.statement)),
            ("holds", check.holds.into()),
            ("evidence", plain(&check.evidence)),
        ])
    }
}
