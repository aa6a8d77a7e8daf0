//! Live numbers: formulas over the params and the named results, as lessons and an author's own page quote them.

use serde::Serialize;

use super::names::{Named, numbered, source_of, vector};
use super::{Moment, Needs, Study};
use crate::formula::{Expr, FormulaError, excerpt, nearest};
use crate::graph::{Graph, Scope, elaborate};
use crate::report::rounded;
use crate::scenario::{Array, Part, Problem, Scenario, limits, live_formula};
use crate::theory::ForecastRun;
use crate::theory::named::Source;

/// The most entries of a vector, and rows of a matrix, that are written out.
const MOST_SHOWN: usize = 8;

/// What a formula gives, as the study stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Live {
    /// A number, a vector or a matrix.
    Value {
        /// Its entries, row after row.
        numbers: Vec<f64>,
        /// How prose shows it: `1.91`, `25000` or `(1.91, 3.64)`.
        text: String,
    },
    /// The study has not come far enough.
    Pending,
    /// The formula is sound, but has no value for this scenario.
    Missing {
        /// Why, as a sentence.
        reason: String,
    },
    /// The formula cannot be read, or names what is not known.
    Mistake {
        /// The cause and the way out.
        message: String,
    },
}

impl Study {
    /// The value of a formula over the params, the settings of the run and the [named results](Self::value).
    /// Results that no panel draws are there only if the lesson quotes them, or once they are [asked for](Self::ask).
    ///
    /// ```
    /// # use twoscale::{scenario::Scenario, study::{Goal, Live, Study}};
    /// let text = "format = 1\nmodel = { f = 'x - [3, 4]', x0 = [0, 0] }\nsteps = { alpha = 0.5 }";
    /// let study = Study::new(Scenario::parse(text)?, Goal::Model)?;
    /// assert_eq!(study.live("norm(x_star)"), Live::Value { numbers: vec![5.0], text: "5".into() });
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn live(&self, formula: &str) -> Live {
        live_formula(formula)
            .and_then(|expr| self.evaluated(&expr))
            .unwrap_or_else(|error| Live::Mistake { message: error.message.clone() })
    }

    /// The live numbers of the lesson that are mistakes, each at its place. They never keep a scenario from running.
    pub(super) fn mistakes_in_lesson(&self) -> Vec<Problem> {
        let quoted = self.scenario.lesson.iter().flat_map(|lesson| lesson.live_numbers());
        let mistake = |(path, start, formula): (String, usize, &str)| {
            let Live::Mistake { message } = self.live(formula) else { return None };
            let mut problem = Problem::at(&path, format!("In {{{{{}}}}}: {message}", excerpt(formula)));
            problem.span = Some(start as u32..(start + formula.len()) as u32);
            Some(problem)
        };
        quoted.filter_map(mistake).collect()
    }

    fn evaluated(&self, expr: &Expr) -> Result<Live, FormulaError> {
        let (graph, scope) = (&mut Graph::new(), &mut Scope::default());
        let (names, mut lacks) = (expr.names(), Vec::new());
        // A name may be a product, as `ab` is, or a component, as `b2` is.
        for (name, array) in settings(&self.scenario, &|own| names.iter().any(|name| name.contains(own))) {
            scope.insert_array(name, &array.shape, graph.parameters(&array.numbers));
        }
        let decaying = self.scenario.schedule.steps().iter().filter(|step| !step.is_constant);
        decaying.for_each(|step| scope.mark_decaying(&step.name));
        for &name in &names {
            if scope.is_taken(name) {
                continue;
            }
            let Some(named) = self.named(name) else {
                self.refuse_missing_case(name, expr)?;
                continue;
            };
            let array = named.value.clone().unwrap_or_else(|| vector(vec![f64::NAN]));
            scope.insert_array(name, &array.shape, graph.parameters(&array.numbers));
            if array.numbers.iter().any(|number| number.is_nan()) {
                lacks.push((array.numbers.iter().all(|number| number.is_nan()), self.lack(name, &named)));
            }
        }
        let found = elaborate(graph, expr, scope);
        if let Some(name) = found.as_ref().err().and_then(|error| error.unknown.as_ref()) {
            return Err(self.unknown(name, expr));
        }
        // What will never come is told before what has yet to come.
        let told = |whole: bool| {
            let mut lacks = lacks.iter().filter(|lack| lack.0 == whole).map(|lack| &lack.1);
            lacks.clone().find(|lack| **lack != Live::Pending).or(lacks.next()).cloned()
        };
        if let Some(lack) = told(true) {
            return Ok(lack);
        }
        let tensor = found?;
        let numbers: Vec<f64> =
            tensor.entries.iter().map(|&node| graph.value(node).unwrap_or(f64::NAN)).collect();
        if numbers.iter().any(|number| number.is_nan()) {
            let reason = "The formula is undefined at these values.".into();
            return Ok(told(false).unwrap_or(Live::Missing { reason }));
        }
        let text = match tensor.as_vector() {
            Some(_) => written(&numbers),
            None => listed(numbers.chunks(tensor.columns).map(written)),
        };
        Ok(Live::Value { numbers, text })
    }

    /// Why a name that is known has no value.
    fn lack(&self, name: &str, Named { case, source, .. }: &Named) -> Live {
        let cause = match source {
            Source::Forecast | Source::Prediction if case.forecast().is_ok_and(|run| !run.is_done()) => {
                return Live::Pending;
            }
            Source::Forecast => case
                .forecast()
                .and_then(ForecastRun::last)
                .err()
                .map(|reason| reason.sentence)
                .unwrap_or_default(),
            Source::Theory | Source::Prediction => {
                "The theory sheet tells which results apply to this model and its steps.".into()
            }
            Source::Paths if case.results().is_some_and(|results| results.failure.is_some()) => {
                "Paths diverged.".into()
            }
            Source::Paths if case.run.is_some() && (!case.is_done() || self.held_at().is_some()) => {
                return Live::Pending;
            }
            Source::Paths => case.no_run.as_ref().map_or("The run gives none.".into(), ToString::to_string),
            Source::ExactMoments if case.exact.as_ref().is_some_and(|exact| !exact.is_done()) => {
                return Live::Pending;
            }
            Source::ExactMoments => {
                case.exact_moments().err().map(|reason| reason.sentence).unwrap_or_default()
            }
            Source::Sweep | Source::ExactSweep => match &case.sweep {
                Some(sweep) if !sweep.is_done() => return Live::Pending,
                Some(_) => "The sweep's points give none.".into(),
                None => "The scenario sweeps nothing.".into(),
            },
        };
        Live::Missing { reason: format!("{name} has no value. {cause}").trim_end().into() }
    }

    fn refuse_missing_case(&self, name: &str, expr: &Expr) -> Result<(), FormulaError> {
        let Some((stem, number)) = numbered(name).filter(|(stem, _)| self.named(stem).is_some()) else {
            return Ok(());
        };
        let message = format!(
            "{name} would be {stem} in case {number}, and there is no such [[compare]]. For an entry, write {stem}({number})."
        );
        Err(FormulaError::new(&expr.span, message))
    }

    fn unknown(&self, name: &str, expr: &Expr) -> FormulaError {
        let mut known: Vec<&str> =
            settings(&self.scenario, &|_| true).iter().map(|(name, _)| *name).collect();
        known.extend(Self::named_results().iter().map(|result| result.name.as_str()));
        known.extend(self.cases[0].theory.model.measure_names());
        let advice = match nearest(name, &known) {
            _ if self.named(&format!("mean_{name}")).is_some() => {
                format!("For its mean over the paths, write mean_{name}.")
            }
            Some(near) => format!("Did you mean {near}?"),
            None => "Name a param, a measure or a result, such as mse_y.".into(),
        };
        FormulaError::new(&expr.span, format!("{} is not a known number. {advice}", excerpt(name)))
    }
}

/// The `wanted` ones of the scenario's own numbers. Of two with one name, the later counts.
fn settings<'a>(scenario: &'a Scenario, wanted: &dyn Fn(&str) -> bool) -> Vec<(&'a str, Array)> {
    let (run, layout) = (&scenario.run, &scenario.layout);
    let counts = [("steps", run.steps_or_default()), ("paths", run.paths_or_default()), ("seed", run.seed)];
    let numbers = counts.map(|(name, count)| (name, count as f64)).into_iter().chain(scenario.numbers());
    let mut settings = Vec::new();
    for (name, part) in ["x0", "y0"].into_iter().zip(Part::ALL).filter(|(name, _)| wanted(name)) {
        settings
            .extend(layout.variable(part.name()).map(|(variable, _)| (name, vector(variable.start.clone()))));
    }
    settings
        .extend(numbers.filter(|(name, _)| wanted(name)).map(|(name, value)| (name, vector(vec![value]))));
    let arrays = scenario
        .constants
        .iter()
        .filter(|(name, array)| wanted(name) && array.numbers.len() <= limits::NUMBERS);
    settings.extend(arrays.map(|(name, array)| (name.as_str(), array.clone())));
    settings
}

/// A number or a vector. A whole number keeps all its digits, and any other gets three.
fn written(numbers: &[f64]) -> String {
    let one = |&number: &f64| {
        let is_whole = number.fract() == 0.0 && number.abs() <= limits::STEPS as f64;
        if is_whole { format!("{}", number + 0.0).replace('-', "−") } else { rounded(number, 3) }
    };
    if let [only] = numbers { one(only) } else { listed(numbers.iter().map(one)) }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<String> = items.take(MOST_SHOWN + 1).collect();
    if let Some(beyond) = shown.get_mut(MOST_SHOWN) {
        *beyond = "…".into();
    }
    format!("({})", shown.join(", "))
}

impl Needs {
    /// Adds the calculations that `formula` quotes. A sweep that samples anyway is left as it is, and so are its numbers.
    pub(super) fn add_quoted(&mut self, scenario: &Scenario, formula: &str) {
        let Ok(expr) = live_formula(formula) else { return };
        let is_param = |name: &str| scenario.params.iter().any(|param| param.name == name);
        for name in expr.names().into_iter().filter(|name| !is_param(name)) {
            let source = source_of(name, scenario);
            self.extrapolate |= source != Source::Theory && name.contains("extrapolated_");
            match source {
                Source::Theory => {}
                Source::Paths => self.run = true,
                Source::ExactMoments => self.exact = true,
                Source::Forecast => self.cloud = true,
                Source::Prediction => self.forecast = true,
                Source::ExactSweep => self.exact_sweep = true,
                Source::Sweep if self.swept.is_empty() => {
                    let alike =
                        Moment::PLAIN.iter().filter(|(_, moment)| moment.is_bias() == name.contains("bias"));
                    self.swept.extend(alike.map(|(_, moment)| moment));
                }
                Source::Sweep => {}
            }
        }
    }
}
