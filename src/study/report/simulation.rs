//! The `simulate` report, which is also the core of each point of the `sweep` report.

use super::{Parts, count};
use crate::model::Model;
use crate::report::Withheld;
use crate::scenario::Part;
use crate::simulate::{Checkpoint, Estimate, Moments, Results, Tail};
use crate::theory::Entry;

/// The report of a run with these [steps, paths] and results, or of one that is `withheld`.
pub(super) fn parts(
    model: &Model,
    run: Option<([u64; 2], &Results)>,
    withheld: Option<&Withheld>,
    curves: bool,
) -> Parts {
    let Some(([steps, paths], results)) = run else { return missing(withheld) };
    let reader = Reader { model, results };
    let latest = results.latest();
    let not_reached = || Entry::Withheld(Withheld::pending("The run has not reached its last step."));
    let windows = |last: &dyn Fn(&Checkpoint) -> Parts, tail: &dyn Fn(&Tail) -> Parts| {
        let last = latest.map_or_else(not_reached, |latest| Entry::record(last(latest)));
        vec![
            ("final", last),
            ("tail", results.tail.as_ref().map_or_else(not_reached, |found| Entry::record(tail(found)))),
        ]
    };
    let plain = || windows(&|last| reader.checkpoint(last), &|tail| reader.tail(tail));

    let mut parts = vec![("steps", count(steps)), ("paths", count(paths))];
    parts.extend(plain().into_iter().map(|(name, window)| (name, reader.unless_diverged(window))));
    parts.push(("diverged_paths", count(latest.map_or(0, |latest| latest.diverged))));
    if let Some((failure, cause)) = results.failure.as_ref().zip(results.divergence()) {
        parts.push((
            "divergence",
            Entry::record([("first_step", count(failure.step)), ("cause", Entry::Text(cause))]),
        ));
        let any = latest.is_some_and(|latest| latest.diverged < latest.paths);
        parts.push(("survivors", any.then(|| Entry::record(plain())).into()));
    } else if latest.is_some_and(|latest| latest.moments.extrapolated_bias.is_some()) {
        let extrapolated =
            windows(&|last| reader.extrapolated(&last.moments), &|tail| reader.extrapolated(&tail.moments));
        parts.push(("extrapolated", Entry::record(extrapolated)));
    }
    if curves {
        let reading = |at: &Checkpoint| {
            Entry::record(
                [vec![("k", count(at.step)), ("diverged_paths", count(at.diverged))], reader.checkpoint(at)]
                    .concat(),
            )
        };
        parts.push(("curves", Entry::List(results.checkpoints.iter().map(reading).collect())));
    }
    parts
}

/// The keys of a run that there is none of.
pub(super) fn missing(withheld: Option<&Withheld>) -> Parts {
    let reason = withheld.cloned().unwrap_or_else(|| Withheld::pending("Nothing has been simulated."));
    ["final", "tail", "diverged_paths"].map(|name| (name, Entry::Withheld(reason.clone()))).into()
}

struct Reader<'a> {
    model: &'a Model,
    results: &'a Results,
}

impl Reader<'_> {
    fn checkpoint(&self, at: &Checkpoint) -> Parts {
        let mut parts = self.moments(&at.moments);
        let named = |((name, _), &mean): (&(String, _), &Option<Estimate>)| {
            (name.clone(), scalar(mean, &at.moments, None))
        };
        parts.push((
            "measures",
            Entry::Record(self.model.measures.iter().zip(&at.measures).map(named).collect()),
        ));
        parts
    }

    fn tail(&self, tail: &Tail) -> Parts {
        let mut parts = self.moments(&tail.moments);
        parts.push((
            "averaged_mse_x",
            scalar(tail.averaged_mse_x, &tail.moments, self.no_origin(Part::X).as_ref()),
        ));
        parts.push((
            "averaged_mse_y",
            scalar(tail.averaged_mse_y, &tail.moments, self.no_origin(Part::Y).as_ref()),
        ));
        parts
    }

    fn moments(&self, moments: &Moments) -> Parts {
        let [bias_x, bias_y] = self.vectors(moments, moments.bias.as_deref());
        let [mean_x, mean_y] = self.vectors(moments, Some(&moments.mean));
        vec![
            ("bias_x", bias_x),
            ("bias_y", bias_y),
            ("mse_x", scalar(moments.mse_x, moments, self.model.has_error(Part::X).err().as_ref())),
            ("mse_y", scalar(moments.mse_y, moments, self.no_origin(Part::Y).as_ref())),
            ("mean_x", mean_x),
            ("mean_y", mean_y),
        ]
    }

    fn extrapolated(&self, moments: &Moments) -> Parts {
        let [bias_x, bias_y] = self.vectors(moments, moments.extrapolated_bias.as_deref());
        vec![
            ("bias_x", bias_x),
            ("bias_y", bias_y),
            ("mse_y", scalar(moments.extrapolated_mse_y, moments, None)),
        ]
    }

    /// The parts for x and for y of estimates over z.
    fn vectors(&self, moments: &Moments, estimates: Option<&[Estimate]>) -> [Entry; 2] {
        Part::ALL.map(|part| {
            let own = estimates.filter(|all| !all.is_empty()).map(|all| &all[self.model.layout.places(part)]);
            let Some(part) = own.filter(|own| own.iter().all(|estimate| !estimate.value.is_nan())) else {
                return scalar(None, moments, self.no_origin(part).as_ref());
            };
            let values: Vec<f64> = part.iter().map(|estimate| estimate.value).collect();
            let errors: Option<Vec<f64>> = part.iter().map(|estimate| estimate.se).collect();
            Entry::record([("value", values[..].into()), ("se", error(errors.as_deref().into(), moments))])
        })
    }

    /// A mean over the survivors alone must not pass for the mean.
    fn unless_diverged(&self, window: Entry) -> Entry {
        match (window, self.results.divergence()) {
            (Entry::Record(moments), Some(cause)) => Entry::Record(
                moments
                    .into_iter()
                    .map(|(name, _)| (name, Entry::Withheld(Withheld::diverged(&cause))))
                    .collect(),
            ),
            (window, _) => window,
        }
    }

    fn no_origin(&self, part: Part) -> Option<Withheld> {
        self.model.has_origin(self.model.layout.places(part)).err()
    }
}

/// A standard error of one of `moments`, or why they have none.
pub(super) fn error(se: Entry, moments: &Moments) -> Entry {
    match (se, moments.undersampled) {
        (Entry::Absent, Some(lack)) => Entry::Withheld(lack.reason()),
        (se, _) => se,
    }
}

pub(super) fn scalar(estimate: Option<Estimate>, moments: &Moments, reason: Option<&Withheld>) -> Entry {
    let undefined = || Withheld::inapplicable("The model does not define it on every path.");
    match estimate {
        Some(estimate) => {
            Entry::record([("value", estimate.value.into()), ("se", error(estimate.se.into(), moments))])
        }
        None => Entry::Withheld(reason.cloned().unwrap_or_else(undefined)),
    }
}
