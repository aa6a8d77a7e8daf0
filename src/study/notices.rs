//! What a reader must know before trusting a study's numbers.

use serde::Serialize;

use super::{Case, Goal, Point, Study, Sweep};
use crate::formula::unicode::greek_letter;
use crate::model::Model;
use crate::notation::plain;
use crate::policy::MAX_UNASKED_SECOND_MOMENTS;
use crate::report::{Remark, number};
use crate::scenario::Variable;
use crate::simulate::{Results, Tail};
use crate::sorting::sort_by_key;
use crate::theory::Theory;

/// How much a notice matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Something is left out, for a reason.
    Info,
    /// A number does not mean what it seems to.
    Warning,
}

/// One thing to know.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Notice {
    /// How much it matters.
    pub level: Level,
    /// A stable name, such as `diverged`.
    pub kind: &'static str,
    /// Whole sentences.
    pub text: String,
    /// Whether the lesson beside the figure is about it. Then it is no warning, and the page folds it away.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub explained: bool,
    /// What it is about, more finely than its kind. Notices with one topic differ only in their details.
    #[serde(skip)]
    topic: &'static str,
}

fn info(kind: &'static str, text: impl Into<String>) -> Notice {
    Notice { level: Level::Info, kind, text: text.into(), explained: false, topic: kind }
}

fn warning(kind: &'static str, text: impl Into<String>) -> Notice {
    Notice { level: Level::Warning, ..info(kind, text) }
}

fn remarked(kind: &'static str, remark: Remark) -> Notice {
    Notice { topic: remark.topic, ..warning(kind, remark.text) }
}

impl Study {
    /// The notices of all cases, warnings first. Each is given once, and names its cases unless all share it.
    pub fn notices(&self) -> Vec<Notice> {
        let by_case: Vec<Vec<Notice>> = self.cases.iter().map(|case| case.notices(self.goal)).collect();
        let mut notices = Vec::new();
        for notice in by_case.iter().flatten() {
            let sharing = self.cases.iter().zip(&by_case).filter(|(_, own)| own.contains(notice));
            let labels: Vec<&str> = sharing.map(|(case, _)| case.label.as_str()).collect();
            let mut notice = notice.clone();
            if labels.len() < self.cases.len() {
                notice.text = format!("{}: {}", labels.join("; "), notice.text);
            }
            if matches!(self.goal, Goal::Panels(_)) && self.scenario.explains(notice.kind) {
                (notice.level, notice.explained) = (Level::Info, true);
            }
            if !notices.contains(&notice) {
                notices.push(notice);
            }
        }
        if let Goal::Panels(_) = self.goal {
            notices.extend(self.of_lesson());
        }
        let (mut warnings, infos): (Vec<_>, Vec<_>) =
            notices.into_iter().partition(|notice| notice.level == Level::Warning);
        warnings.extend(infos);
        warnings
    }

    /// The first mistake among the lesson's live numbers.
    fn of_lesson(&self) -> Option<Notice> {
        let mistakes = self.mistakes_in_lesson();
        let first = self.scenario.locate(mistakes.first()?.clone());
        let others = match mistakes.len() {
            1 => String::new(),
            count => format!(" The lesson has {count} such mistakes."),
        };
        Some(warning("live-number", format!("{first}{others}")))
    }
}

impl Case {
    fn notices(&self, goal: Goal) -> Vec<Notice> {
        let model = &self.theory.model;
        let mut notices = Vec::new();
        notices.extend(self.no_run.as_ref().map(|reason| warning("too-large", &reason.sentence)));
        if let (Some(mdp), Ok(_)) = (self.scenario.system.mdp(), &model.mean) {
            notices.extend(mdp.absorbing_states().map(|text| warning("absorbing", text)));
        }
        if let Some(results) = self.results() {
            notices.extend(of_paths(results, model));
            let lasts = results.latest().is_some_and(|latest| latest.moments.undersampled.is_some());
            let level = if lasts { Level::Warning } else { Level::Info };
            notices
                .extend(results.undersampling().map(|text| Notice { level, ..info("rare-outcomes", text) }));
            let tail = results.tail.as_ref().filter(|_| !matches!(goal, Goal::Panels(_)));
            let lack = tail.and_then(|tail| tail.moments.undersampled);
            notices.extend(
                lack.map(|lack| warning("rare-outcomes", lack.reason().after("In the tail:").sentence)),
            );
            notices.extend(tail.and_then(|tail| self.of_tail(results, tail)));
        }
        // A sweep replaces the scenario's own values, which then say nothing about what is shown.
        if self.run.is_some() || self.sweep.is_none() {
            notices.extend(of_model(model));
            notices.extend(model.remarks.iter().map(|remark| warning("terminal-value", remark)));
            notices.extend(of_steps(model, self.scenario.run.steps_or_default()));
        }
        if self.run.is_some() || matches!(goal, Goal::Theory) {
            notices.extend(of_mean_square(&self.theory));
        }
        notices.extend(self.sweep.iter().flat_map(Sweep::notices));
        notices
    }

    fn of_tail(&self, results: &Results, tail: &Tail) -> Option<Notice> {
        if !self.theory.model.schedule.is_constant() || tail.diverged > 0 {
            return None;
        }
        let (relaxation, steps) = (self.relaxation(results), self.scenario.run.steps_or_default());
        (tail.settled == Some(false) || relaxation.is_too_short(steps)).then(|| {
            let cause = relaxation.slow_noise(steps);
            warning(
                "unsettled",
                format!("The run has not settled, so its tail is no steady state. {cause}Run more steps."),
            )
        })
    }
}

fn of_model(model: &Model) -> Vec<Notice> {
    let mut notices = match &model.equilibrium {
        Ok(equilibrium) => {
            equilibrium.notes().into_iter().map(|note| remarked("equilibrium", note)).collect()
        }
        Err(reason) => vec![info("no-equilibrium", format!("{reason} {}", without_equilibrium(model)))],
    };
    notices
        .extend(model.agrees_with_solution().err().map(|reason| warning("other-solution", reason.sentence)));
    match &model.tracking {
        Ok(tracking) => notices.extend(tracking.note().map(|note| warning("several-targets", note))),
        Err(reason) if model.dim_x() > 0 && model.mean.is_ok() && !model.measures_x_from_solution() => {
            notices.push(info("no-target", &reason.sentence))
        }
        Err(_) => {}
    }
    notices
}

fn without_equilibrium(model: &Model) -> String {
    let undeclared = model.layout.variables().filter(|(_, places)| model.has_origin(places.clone()).is_err());
    let names: Vec<String> = undeclared.map(|(variable, _)| symbol(&variable.name)).collect();
    if !model.declares_solution() {
        "Without an equilibrium there is no bias and no slow error, unless [theory] declares a solution."
            .into()
    } else if names.is_empty() {
        "Errors are measured from the declared solution.".into()
    } else {
        format!("Errors are measured from the declared solution, which leaves out {}.", names.join(", "))
    }
}

fn symbol(name: &str) -> String {
    greek_letter(name).map_or(name.into(), String::from)
}

/// Paths can all settle while the mean square grows without bound, carried by paths too rare to sample.
fn of_mean_square(theory: &Theory) -> Option<Notice> {
    let model = &theory.model;
    let attracts = model.equilibrium.as_ref().is_ok_and(|equilibrium| equilibrium.attracting);
    let states: f64 = model.sources.iter().map(|source| source.states() as f64).product();
    if !attracts || states * (model.state.len() * model.state.len()) as f64 > MAX_UNASKED_SECOND_MOMENTS {
        return None;
    }
    theory.exact_stationary().ok()?.moments.as_ref().err()?;
    let growth = theory.mean_square_radius().filter(|&radius| radius > 1.0 + 1e-9)?;
    let text = format!(
        "The recursion is not stable in mean square: the exact MSE grows by a factor of {} with each step. \
         A sample can miss the rare paths that carry it. Use smaller steps.",
        number(growth)
    );
    Some(warning("mean-square", text))
}

fn of_steps(model: &Model, steps: u64) -> Option<Notice> {
    // The last update is the one from k = steps − 1.
    let (sizes, schedule) = (model.schedule.at(steps.saturating_sub(1)), model.schedule.steps());
    let mut moved: Vec<&Variable> = model.layout.variables().map(|found| found.0).collect();
    moved.retain(|variable| model.step_of(variable).is_some() || sizes[variable.step] == 0.0);
    let names =
        |variable: &Variable| [&schedule[variable.step].name, &variable.name].map(|name| symbol(name));
    if let Some(variable) = moved.iter().find(|variable| sizes[variable.step] == 0.0) {
        let [step, name] = names(variable);
        // Where theory does not apply, something else may move the variable.
        let text = match (schedule[variable.step].is_constant, model.no_mean.is_none()) {
            (true, true) => format!("{step} is 0, so {name} never moves."),
            (true, false) => format!("{step} is 0, so it does not move {name}."),
            (false, _) => format!("{step} is 0 at the end of the run, so it no longer moves {name}."),
        };
        return Some(warning("zero-step", text));
    }
    sort_by_key(&mut moved, |variable| variable.step);
    let pair = moved.windows(2).find(|pair| sizes[pair[1].step] > sizes[pair[0].step])?;
    let ([fast_step, fast], [slow_step, slow]) = (names(pair[0]), names(pair[1]));
    let when = if model.schedule.is_constant() { "The" } else { "At the end of the run, the" };
    let advice = if model.layout.is_x_and_y() { "" } else { " List the fastest step first under [steps]." };
    let text = format!(
        "{when} step of {slow} is larger than that of {fast}, so {slow} is not the slow variable. \
         Results for two time scales need {slow_step} ≤ {fast_step}.{advice}"
    );
    Some(info("reversed-steps", text))
}

fn of_paths(results: &Results, model: &Model) -> Vec<Notice> {
    let mut notices: Vec<Notice> =
        results.divergence().map(|text| warning("diverged", text)).into_iter().collect();
    notices.extend(results.notes(model).into_iter().map(|note| remarked("estimate", note)));
    if results.latest().is_some_and(|latest| {
        latest.moments.undersampled.is_none()
            && latest.moments.mean.first().is_some_and(|mean| mean.se.is_none())
    }) {
        notices.push(info("one-path", "One path gives no error bars, and its squared error is not a mean."));
    }
    notices
}

impl Sweep {
    /// Notices that have one topic are given once: the first point's, with how many have one.
    fn notices(&self) -> Vec<Notice> {
        let mut kinds: Vec<(Notice, &Point, usize)> = Vec::new();
        for point in &self.points {
            for notice in point.notices() {
                match kinds.iter_mut().find(|(seen, ..)| seen.topic == notice.topic) {
                    Some((.., count)) => *count += 1,
                    None => kinds.push((notice, point, 1)),
                }
            }
        }
        let placed = |(notice, first, count): (Notice, &Point, usize)| {
            let values = self.axes.iter().zip(&first.at).map(|(axis, &value)| {
                format!(
                    "{} = {}",
                    axis.symbol.as_ref().map_or_else(|| symbol(&axis.name), |own| plain(&format!("${own}$"))),
                    number(value)
                )
            });
            let at = values.collect::<Vec<_>>().join(", ");
            let text = match count {
                _ if count == self.points.len() && notice.kind != "diverged" => notice.text,
                1 => format!("At {at}: {}", notice.text),
                _ => format!("At {count} points, such as {at}: {}", notice.text),
            };
            Notice { text, ..notice }
        };
        kinds.into_iter().map(placed).collect()
    }
}

impl Point {
    fn notices(&self) -> Vec<Notice> {
        let mut notices: Vec<Notice> =
            self.withheld().map(|reason| warning("withheld", &reason.sentence)).into_iter().collect();
        let Some(theory) = self.theory() else { return notices };
        notices.extend(of_model(&theory.model));
        notices.extend(self.results().and_then(|_| of_mean_square(theory)));
        notices.extend(of_steps(&theory.model, self.steps));
        notices.extend(self.results().into_iter().flat_map(|results| of_paths(results, &theory.model)));
        if let Some(lack) = self.undersampled().filter(|_| self.is_done()) {
            notices.push(warning(
                "rare-outcomes",
                format!("{} The point is left out of the slopes.", lack.reason()),
            ));
        }
        if self.is_done() && self.settled() == Some(false) && !self.has_diverged() {
            let advice = match self.run_settings().and_then(|run| run.steps) {
                Some(_) => "Raise run.steps, or remove it to let each point choose.",
                None => "Set run.steps to run longer.",
            };
            notices.push(warning(
                "unsettled",
                format!(
                    "The run has not settled, and is left out of the slopes. {}{advice}",
                    self.slow_noise()
                ),
            ));
        } else if self.is_imprecise() {
            notices.push(info(
                "imprecise",
                "The budget ran out before the wanted precision, as it must for a bias of zero. \
                 A smaller run.precision raises the budget.",
            ));
        }
        notices
    }
}
