//! The forecast and the first-order limit as series against k, each held against the simulation.

use super::axes::last_step;
use super::disagreement::{Comparison, Miss};
use super::draft::Draft;
use super::labels::{FIRST_ORDER_LIMIT, FORECAST};
use super::subject::Subject;
use crate::figure::{Role, Series, Shape};
use crate::policy::{BANDED_PATHS, MIN_PATHS_FOR_GAIN, MIN_STEPS_FOR_BAND};
use crate::report::{Reason, Withheld};
use crate::simulate::{Checkpoint, Estimate, Moments};
use crate::study::{Case, Study};
use crate::theory::Forecast;

/// A Gaussian lies within this many standard deviations with a probability of 90%.
pub(super) const BAND_RADIUS: f64 = 1.645;
/// A Gaussian in the plane lies within this many standard deviations with a probability of 95%.
pub(super) const ELLIPSE_RADIUS: f64 = 2.448;

/// The forecast at the latest step of a case's run.
pub(super) fn latest(case: &Case) -> Option<Forecast> {
    case.forecast().ok()?.at(case.results()?.latest()?.step).ok()
}

/// A number of the forecast against k, as far as the axis of steps goes.
pub(super) fn line(study: &Study, case: &Case, pick: &dyn Fn(u64, &Forecast) -> f64) -> Option<Shape> {
    let shown = case.forecast().ok()?.points().filter(|point| point.0 as f64 <= last_step(study));
    let line: Vec<_> =
        shown.map(|(step, found)| [step as f64, found.map_or(f64::NAN, |found| pick(step, found))]).collect();
    line.iter().any(|point| point[0] > 0.0 && !point[1].is_nan()).then_some(Shape::Line(line))
}

/// Where the forecast misses the estimates of a finished run, as `compare` judges each checkpoint.
pub(super) fn miss(
    case: &Case,
    compare: &dyn Fn(&Checkpoint, &Forecast) -> Option<Comparison>,
) -> Option<Miss> {
    let results = case.results().filter(|_| case.run.as_ref().is_some_and(|run| run.is_done()))?;
    let mut forecasts = case.forecast().ok()?.points().peekable();
    let mut compared = Vec::new();
    // A few paths, or a heavy tail, give a standard error that cannot be trusted.
    let is_exact =
        results.checkpoints.iter().flat_map(|at| &at.moments.mean).all(|mean| mean.se == Some(0.0));
    let is_trusted = |at: &&Checkpoint| {
        at.diverged == 0 && !at.moments.heavy_tailed && (at.paths >= MIN_PATHS_FOR_GAIN || is_exact)
    };
    for at in results.checkpoints.iter().filter(is_trusted) {
        while forecasts.next_if(|point| point.0 < at.step).is_some() {}
        let found = forecasts.peek().filter(|point| point.0 == at.step).and_then(|point| point.1);
        compared.extend(found.and_then(|found| compare(at, found)).map(|comparison| (at.step, comparison)));
    }
    Miss::along(&compared)
}

/// Where it misses the mean of one coordinate or the width of its band, with the name of what it misses.
pub(super) fn miss_of_cloud(case: &Case, place: usize, name: &str) -> Option<(String, Miss)> {
    let of_mean = |at: &Checkpoint, found: &Forecast| {
        let distance = Some(found.bias[place])
            .filter(|bias| !bias.is_nan())
            .unwrap_or(found.mean[place] - case.theory.model.start[place]);
        Some(Comparison::of_mean(
            found.mean[place],
            *at.moments.mean.get(place)?,
            distance.abs() + found.deviation(place),
        ))
    };
    // A sum of few draws, or of few rare ones, need not have a Gaussian's quantiles.
    let is_summed = |at: &&Checkpoint| at.step >= MIN_STEPS_FOR_BAND && at.moments.undersampled.is_none();
    let of_width = |at: &Checkpoint, found: &Forecast| {
        let at = Some(at).filter(is_summed)?;
        let ([low, .., high], predicted) =
            ((*at.bands.coordinates.get(place)?)?, 2.0 * BAND_RADIUS * found.deviation(place));
        // That of the distance between two quantiles of a Gaussian.
        let se = 0.9 * predicted.max(high - low) / (at.paths.min(BANDED_PATHS) as f64).sqrt();
        Some(Comparison::of_mean(
            predicted,
            Estimate { value: high - low, se: Some(se) },
            high - low + 1e-10 * high.abs(),
        ))
    };
    let mean = miss(case, &of_mean).map(|miss| (format!("the mean of {name}"), miss));
    mean.or_else(|| Some((format!("the width of the band of {name}"), miss(case, &of_width)?)))
}

/// Adds the forecast of a subject's number, and says why if it ends.
pub(super) fn add<Any>(
    figure: &mut Draft,
    study: &Study,
    subject: &Subject<Any>,
    name: &str,
    pick: &dyn Fn(u64, &Forecast) -> f64,
    compare: &dyn Fn(&Checkpoint, &Forecast) -> Option<Comparison>,
) {
    let case = subject.case;
    if let Some(line) = line(study, case, pick) {
        // It may fall to nothing, far below all that a simulation can see.
        let series = subject.series(Role::Forecast, FORECAST, line).unfitted();
        figure.add_prediction(case, series, ["forecast", name], miss(case, compare).as_ref());
    }
    note_end(figure, case);
}

/// Says why there is no forecast at the last step. That a model has no F̄ is told beside its recursion.
pub(super) fn note_end(figure: &mut Draft, case: &Case) {
    if let Some(reason) =
        why_none(case).filter(|reason| case.theory.model.mean.as_ref().err() != Some(reason))
    {
        figure.note_case(case, &reason.sentence);
    }
}

/// Adds a first-order limit. `compare` holds it against the moments of a steady state.
pub(super) fn add_limit<Any>(
    figure: &mut Draft,
    subject: &Subject<Any>,
    name: &str,
    level: f64,
    compare: &dyn Fn(&Moments) -> Option<Comparison>,
) {
    let compared = subject.case.settled_tail().filter(|tail| !tail.heavy_tailed).and_then(compare);
    let miss = compared.filter(|found| found.differs).map(|found| Miss("in the steady state".into(), found));
    let series: Series = subject.series(Role::Asymptotic, FIRST_ORDER_LIMIT, Shape::Horizontal(level));
    figure.add_prediction(subject.case, series, ["first-order value", name], miss.as_ref());
}

/// Says why there is no first-order limit, unless the forecast stands in for it.
pub(super) fn note_no_limit(figure: &mut Draft, case: &Case, reason: &Withheld) {
    if case.forecast().is_err()
        || case.exact.is_some()
        || case.theory.model.mean.is_err() && why_none(case).is_some()
    {
        figure.note_withheld(case, "prediction", reason);
    }
}

/// Why there is no forecast at the last step, if that is settled.
fn why_none(case: &Case) -> Option<Withheld> {
    case.forecast().ok()?.last().err().filter(|reason| reason.kind != Reason::Pending)
}
