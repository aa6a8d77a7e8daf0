//! The one table of named results, which lessons, an author's own page and the docs share.

use std::sync::LazyLock;

use super::{Case, Line, Moment, Point, Study};
use crate::scenario::{Layout, Variable};
use crate::simulate::{Checkpoint, Estimate, Moments, Results};
use crate::theory::named::{Group, from_groups};
use crate::theory::{self, NamedResult, Theory};

/// The names that [`Study::values`] lists. None needs any theory beyond the equilibrium.
const MAIN: &str = "x_star y_star k diverged_paths mean_x mean_y bias_x bias_y mse_x mse_y se_mse_x se_mse_y \
    tail_bias_x tail_bias_y tail_mse_x tail_mse_y exact_mse_x exact_mse_y exact_best \
    slope_bias_x slope_bias_y slope_mse_x slope_mse_y slope_extrapolated_bias_y";

/// One number of a run's moments, given the dimension of x.
type OfMoments = fn(&Moments, usize) -> Option<Estimate>;

const MOMENTS: [(&str, OfMoments); 9] = [
    ("mean_x", |moments, fast| x(&moments.mean, fast)),
    ("mean_y", |moments, fast| y(&moments.mean, fast)),
    ("bias_x", |moments, fast| x(moments.bias.as_ref()?, fast)),
    ("bias_y", |moments, fast| y(moments.bias.as_ref()?, fast)),
    ("mse_x", |moments, _| moments.mse_x),
    ("mse_y", |moments, _| moments.mse_y),
    ("extrapolated_bias_x", |moments, fast| x(moments.extrapolated_bias.as_ref()?, fast)),
    ("extrapolated_bias_y", |moments, fast| y(moments.extrapolated_bias.as_ref()?, fast)),
    ("extrapolated_mse_y", |moments, _| moments.extrapolated_mse_y),
];

/// A prefix of the names in [`MOMENTS`], its meaning, and the moments that it stands for.
type Window = (&'static str, &'static str, fn(&Results) -> Option<&Moments>);

const WINDOWS: [Window; 2] = [
    ("", "Simulated, at the latest step", |results| Some(&results.latest()?.moments)),
    ("tail_", "Simulated, over the tail", |results| Some(&results.tail.as_ref()?.moments)),
];

const AVERAGED: &str = "The squared error of each path's tail average";

/// An estimate's name, its meaning, and how to read it.
type OfResults = (&'static str, &'static str, fn(&Results) -> Option<Estimate>);

const OTHER_ESTIMATES: [OfResults; 3] = [
    ("cross", "The cross term, at the latest step", |results| results.latest()?.cross),
    ("averaged_mse_x", AVERAGED, |results| results.tail.as_ref()?.averaged_mse_x),
    ("averaged_mse_y", AVERAGED, |results| results.tail.as_ref()?.averaged_mse_y),
];

const GROUPS: &[Group<Case>] = &[
    (
        "The latest step, the paths that have diverged by then, and the step at which the first did",
        &[
            ("k", |case| Some(latest(case)?.step as f64)),
            ("diverged_paths", |case| Some(latest(case)?.diverged as f64)),
            ("diverged_step", |case| Some(case.results()?.failure.as_ref()?.step as f64)),
        ],
    ),
    (
        "Exact, after the last step",
        &[
            ("exact_bias_x", |case| exact(case)?.bias_x.first().copied()),
            ("exact_bias_y", |case| exact(case)?.bias_y.first().copied()),
            ("exact_mse_x", |case| exact(case)?.mse_x),
            ("exact_mse_y", |case| Some(exact(case)?.mse_y)),
            ("exact_cross", |case| exact(case)?.cross),
        ],
    ),
    (
        "The log-log slope of the simulated MSE against k, and half its 95% interval",
        &[
            ("k_slope_mse_x", |case| Some(decay(case, &|moments| moments.mse_x)?.slope)),
            ("k_slope_mse_y", |case| Some(decay(case, &|moments| moments.mse_y)?.slope)),
            ("k_margin_mse_x", |case| margin(decay(case, &|moments| moments.mse_x)?)),
            ("k_margin_mse_y", |case| margin(decay(case, &|moments| moments.mse_y)?)),
        ],
    ),
    ("The swept value with the least exact MSE_y", &[("exact_best", exact_best)]),
];

/// A prefix of a swept moment's name, its meaning, and how to read it.
type OfSweep = (&'static str, &'static str, fn(&super::Sweep, Moment) -> Option<f64>);

const SWEPT: [OfSweep; 4] = [
    ("slope", "A sweep's log-log slope", |sweep, moment| Some(sweep.slope(moment)?.slope)),
    ("margin", "Half the 95% interval of that slope", |sweep, moment| Some(sweep.slope(moment)?.margin)),
    ("first", "At a sweep's first point, with a bias as its norm", |sweep, moment| {
        Some(sweep.points.first()?.estimate(moment)?.value)
    }),
    ("last", "The same at its last point", |sweep, moment| {
        Some(sweep.points.last()?.estimate(moment)?.value)
    }),
];

static NAMED: LazyLock<Vec<NamedResult<Case>>> = LazyLock::new(|| {
    let mut results = Vec::new();
    for (prefix, meaning, window) in WINDOWS {
        for (name, read) in MOMENTS {
            let estimate = move |case: &Case| read(window(undiverged(case)?)?, case.theory.model.dim_x());
            results.extend(with_error(&format!("{prefix}{name}"), meaning, estimate));
        }
    }
    for (name, meaning, read) in OTHER_ESTIMATES {
        results.extend(with_error(name, meaning, move |case| read(undiverged(case)?)));
    }
    results.extend(from_groups(GROUPS));
    for (prefix, meaning, read) in SWEPT {
        for &(name, moment) in Moment::PLAIN.iter().chain(&Moment::EXTRAPOLATED) {
            let read = move |case: &Case| read(case.sweep.as_ref()?, moment);
            results.push(NamedResult::new(format!("{prefix}_{name}"), meaning, read));
        }
    }
    let of_theory = |result: &'static NamedResult<Theory>| {
        NamedResult::new(result.name.clone(), result.meaning, |case: &Case| result.of(&case.theory))
    };
    results.extend(Theory::named_results().iter().map(of_theory));
    results
});

/// An estimate under `name`, and its standard error under that name after `se_`.
fn with_error(
    name: &str,
    meaning: &'static str,
    estimate: impl Fn(&Case) -> Option<Estimate> + Copy + Send + Sync + 'static,
) -> [NamedResult<Case>; 2] {
    [
        NamedResult::new(name.into(), meaning, move |case| Some(estimate(case)?.value)),
        NamedResult::new(format!("se_{name}"), "The standard errors of those estimates", move |case| {
            estimate(case)?.se
        }),
    ]
}

impl Study {
    /// Every name that [`Self::value`] knows, besides a scenario's own measures. docs/results.md lists them.
    pub fn named_results() -> &'static [NamedResult<Case>] {
        &NAMED
    }

    /// The number called `name`, if there is one by now. A vector gives its first coordinate.
    ///
    /// It is one of [`Self::named_results`] or a measure, and belongs to the first case. `mse_y_2` belongs to the second,
    /// and so on. A variable's name may stand in the place of `x` or `y`, as in `mse_theta` and `mean_Q(1, 2)`.
    pub fn value(&self, name: &str) -> Option<f64> {
        let of_numbered_case = |(case, number): (&Case, usize)| {
            let stem = name.strip_suffix(&number.to_string())?;
            case.value(stem.strip_suffix('_').unwrap_or(stem))
        };
        let found =
            self.cases[0].value(name).or_else(|| self.cases.iter().zip(1..).find_map(of_numbered_case));
        found.filter(|value| !value.is_nan())
    }

    /// The main values of every case, and the measures.
    pub fn values(&self) -> Vec<(String, f64)> {
        let mut values = Vec::new();
        for (index, case) in self.cases.iter().enumerate() {
            let suffix = if index == 0 { String::new() } else { format!("_{}", index + 1) };
            let measures = case.theory.model.measure_names();
            let named = |name| Some((format!("{name}{suffix}"), case.listed_value(name)?));
            values.extend(MAIN.split(' ').chain(measures).filter_map(named));
        }
        values
    }
}

impl Case {
    /// A variable's name comes before that of a part.
    fn value(&self, name: &str) -> Option<f64> {
        let (model, is_measure) =
            (&self.theory.model, |own: &str| self.theory.model.measure_names().any(|name| name == own));
        let (stem, ending) = match name.split_once("_star") {
            Some((variable, indices)) => (format!("star_{variable}{indices}"), true),
            None => (name.into(), false),
        };
        let mut splits = stem.match_indices('_').map(|(at, _)| (&stem[..at], &stem[at + 1..]));
        let found = splits.find_map(|(result, rest)| {
            let (variable, entry) = model.layout.locate(rest)?;
            // In `mse_y2`, the digit has always been the number of a case.
            let is_part = variable.name == variable.part.name() && self.fills_part(variable);
            let is_numbered = entry.is_some() && !rest.ends_with([')', ']']);
            let is_entry = !is_numbered || !is_part && variable.start.len() > 1;
            (is_entry && (!is_part || entry.is_some()) && (result == "star") == ending)
                .then_some((result, variable, entry))
        });
        match found.filter(|_| !is_measure(name) && !name.strip_prefix("se_").is_some_and(is_measure)) {
            Some((result, variable, entry)) => self.of_variable(result, variable, entry).or_else(|| {
                self.listed_value(name).filter(|_| Layout::refer_to_part(&variable.name).is_none())
            }),
            None => self.listed_value(name),
        }
    }

    fn fills_part(&self, variable: &Variable) -> bool {
        variable.start.len() == self.theory.model.layout.places(variable.part).len()
    }

    /// A `result` such as `se_tail_bias`, of a variable or of one of its entries.
    fn of_variable(&self, result: &str, variable: &Variable, entry: Option<usize>) -> Option<f64> {
        let layout = &self.theory.model.layout;
        let (number, (_, places)) =
            layout.variables().enumerate().find(|(_, found)| found.0.name == variable.name)?;
        let place = places.start + entry.unwrap_or(0);
        if result == "star" {
            return Some(self.theory.point().ok()?[place]);
        } else if entry.is_none() && self.fills_part(variable) {
            return self.listed_value(&format!("{result}_{}", variable.part.name()));
        }
        let error = |moments: &Moments| moments.errors[number].filter(|_| entry.is_none());
        match result {
            "k_slope_mse" => return Some(decay(self, &error)?.slope),
            "k_margin_mse" => return margin(decay(self, &error)?),
            "exact_bias" => {
                return exact(self)
                    .and_then(|found| found.bias_x.iter().chain(&found.bias_y).nth(place).copied());
            }
            _ => {}
        }
        let moment = result.strip_prefix("se_").unwrap_or(result);
        let (prefix, _, window) = WINDOWS.into_iter().rfind(|window| moment.starts_with(window.0))?;
        let moments = window(undiverged(self)?)?;
        let estimate = match &moment[prefix.len()..] {
            "mean" => *moments.mean.get(place)?,
            "bias" => moments.bias.as_ref()?[place],
            "mse" => error(moments)?,
            _ => return None,
        };
        if moment == result { Some(estimate.value) } else { estimate.se }
    }

    /// A measure's name comes before the table's.
    fn listed_value(&self, name: &str) -> Option<f64> {
        for (index, measure) in self.theory.model.measure_names().enumerate() {
            let estimate = || undiverged(self)?.latest()?.measures[index];
            if name == measure {
                return Some(estimate()?.value);
            } else if name == format!("se_{measure}") {
                return estimate()?.se;
            }
        }
        NAMED.iter().find(|result| result.name == name)?.of(self)
    }
}

/// A mean over the survivors alone must not pass for the mean.
fn undiverged(case: &Case) -> Option<&Results> {
    case.results().filter(|results| results.failure.is_none())
}

fn decay(case: &Case, error: &dyn Fn(&Moments) -> Option<Estimate>) -> Option<Line> {
    Some(case.decay(case.slope_window(), error).ok()?.line)
}

fn margin(line: Line) -> Option<f64> {
    Some(line.margin).filter(|margin| margin.is_finite())
}

fn latest(case: &Case) -> Option<&Checkpoint> {
    case.results()?.latest()
}

fn exact(case: &Case) -> Option<&theory::Moments> {
    case.exact_moments().ok()
}

fn exact_best(case: &Case) -> Option<f64> {
    let sweep = case.sweep.as_ref().filter(|sweep| sweep.is_done())?;
    let error = |point: &Point| Some((point.at[0], point.exact_moments().ok()?.mse_y));
    sweep.points.iter().filter_map(error).min_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
}

fn x(z: &[Estimate], fast: usize) -> Option<Estimate> {
    z.get(..fast)?.first().copied().filter(|first| !first.value.is_nan())
}

fn y(z: &[Estimate], fast: usize) -> Option<Estimate> {
    z.get(fast).copied().filter(|first| !first.value.is_nan())
}
