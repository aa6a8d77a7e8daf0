//! The `sweep` report.

use super::variables::{Source, variables};
use super::{Parts, explained, simulation};
use crate::report::Withheld;
use crate::scenario::Layout;
use crate::study::{Moment, Point, Sweep};
use crate::theory::Entry;

pub(super) fn parts(sweep: &Sweep, declared: &Layout) -> Parts {
    let points = sweep.points.iter().map(|found| point(sweep, found, declared));
    vec![("points", Entry::List(points.collect())), ("slopes", slopes(sweep))]
}

fn point(sweep: &Sweep, point: &Point, declared: &Layout) -> Entry {
    let at = sweep.axes.iter().zip(&point.at).map(|(axis, &value)| (axis.name.clone(), value.into()));
    let mut parts = vec![("at", Entry::Record(at.collect()))];
    let Some(theory) = point.theory() else {
        parts.extend(simulation::missing(point.withheld()));
        return explained(parts);
    };
    let run = point.results().map(|results| ([point.steps, point.paths], results));
    parts.extend(simulation::parts(&theory.model, run, point.withheld(), false));
    let stationary =
        theory.exact_stationary().and_then(|found| found.moments.as_ref().map_err(Withheld::clone));
    parts.extend([
        ("settled", point.settled().into()),
        (
            "residue",
            Entry::record([
                ("bias", point.residue(Moment::BiasY).into()),
                ("mse", point.residue(Moment::MseY).into()),
            ]),
        ),
        ("first_order", theory.first_order().map(|predicted| &predicted.moments).into()),
        ("exact_stationary", stationary.into()),
        ("exact", point.exact_moments().into()),
        (
            "variables",
            variables(declared, &theory.model, point.results().map_or(Source::Nothing, Source::Paths)),
        ),
    ]);
    explained(parts)
}

fn slopes(sweep: &Sweep) -> Entry {
    if sweep.axes.len() > 1 {
        return Entry::Withheld(Withheld::inapplicable("Slopes are fitted to a sweep over one number."));
    }
    let extrapolates = sweep
        .points
        .iter()
        .any(|point| point.moments().is_some_and(|found| found.extrapolated_bias.is_some()));
    let slope = |&(name, moment): &(&'static str, Moment)| {
        let too_few = || {
            Withheld::inapplicable(
                "Fewer than two simulated points have settled at a value that has an error bar and can be told from zero.",
            )
        };
        let interval = sweep.slope(moment).ok_or_else(too_few).map(|line| {
            let (low, high) = (line.slope - line.margin, line.slope + line.margin);
            Entry::record([("slope", line.slope.into()), ("low", low.into()), ("high", high.into())])
        });
        (name, interval.into())
    };
    let moments = Moment::PLAIN.iter().chain(Moment::EXTRAPOLATED.iter().filter(|_| extrapolates));
    Entry::record(moments.map(slope).collect::<Parts>())
}
