//! The document that describes a model and a run: its types, validation, limits, editing and links.
//!
//! TOML text becomes a plain [`Value`] tree, and that becomes a [`Scenario`], in which every number that
//! depends only on the params is evaluated. The text stays the one source of truth: a change is an
//! [`edit`] of the text, which is then read again.

mod algorithm;
mod assign;
mod choose;
mod edit;
mod idle;
mod layout;
mod lesson;
pub mod limits;
pub mod link;
mod pasted;
mod positions;
mod power_law;
mod probabilities;
mod problem;
mod read;
mod rename;
mod schedule;
mod settings;
mod symbols;
mod system;
mod template;
mod toml;
mod value;
mod variant;
mod view;

use std::rc::Rc;

pub use algorithm::Algorithm;
pub use edit::{edit, set, to_text, written_at};
pub use idle::{Purpose, check_changes};
pub(crate) use layout::name_and_indices;
pub use layout::{Layout, Part, Reference, Region, Variable};
pub use lesson::Lesson;
pub(crate) use lesson::{live_formula, live_spans};
pub use power_law::PowerLaw;
pub(crate) use probabilities::{LawFault, ProbabilityRows};
pub use problem::{Fix, Problem, ProblemDetails};
pub(crate) use read::default_panels;
pub(crate) use rename::{rename, respell_iterate};
pub use schedule::{Schedule, StepSize};
pub use settings::{Param, RunSettings, SweepAxis, TheorySettings};
pub use symbols::Symbols;
pub(crate) use symbols::key_symbol;
pub use system::{Array, Cell, Formula, Lines, Mdp, Noise, Policy, System, Transition};
pub(crate) use template::Template;
pub use toml::document;
pub use value::Value;
pub(crate) use value::spell;
pub use variant::Variant;
pub use view::{Curve, Panel, Scale, Slider, SlopeWindow, Theme};

/// The version of the format that this release reads and writes.
pub const FORMAT: u64 = 1;

/// A model, how to run it and what to show.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// The TOML that it was read from, with any changes made by [`Scenario::with`].
    pub text: Rc<str>,
    /// Its title, which may be empty.
    pub title: String,
    /// The numbers of `[params]` in the order written, and then the five step keys.
    pub params: Vec<Param>,
    /// The vectors and matrices of `[params]`.
    pub constants: Vec<(String, Array)>,
    /// What the params are called on sliders and axes.
    pub symbols: Symbols,
    /// The drift and the noise.
    pub system: System,
    /// The variables. With update lines they are all here as declared, and the model says which are iterates.
    pub layout: Layout,
    /// Each coordinate starts uniformly within ± this of its centre.
    pub spread: f64,
    /// More quantities of x and y to plot, by name.
    pub measures: Vec<(String, Formula)>,
    /// The step sizes.
    pub schedule: Schedule,
    /// The steps that are written as formulas of k, by name.
    pub step_formulas: Vec<(String, Formula)>,
    /// `[run]`.
    pub run: RunSettings,
    /// `[theory]`.
    pub theory: TheorySettings,
    /// The swept numbers: none, one or two.
    pub sweep: Vec<SweepAxis>,
    /// The cases to compare. See [`Scenario::cases`].
    pub compare: Vec<Variant>,
    /// The sliders: those chosen, or else one for each number that is neither tied nor swept.
    pub sliders: Vec<Slider>,
    /// The colours.
    pub theme: Theme,
    /// The panels in the order shown: those chosen, or else ones that suit the scenario. Never empty.
    pub panels: Vec<Panel>,
    /// The lesson, if there is one.
    pub lesson: Option<Lesson>,
    /// The kinds that a panel may have, here and after any change. `None` allows all names.
    panel_kinds: Option<&'static [&'static str]>,
}

impl Scenario {
    /// Reads and checks a scenario. Faults that show only in the drift's graph, such as an unknown name
    /// in f, are found when the model is built. The panels' kinds are not checked: for that, use
    /// [`figure::panels::parse`](crate::figure::panels::parse).
    ///
    /// # Errors
    ///
    /// The first [`Problem`] in the text, with its line. A scenario past one of the [`limits`] is refused too.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        Self::read(text, &document(text)?, None)
    }

    /// As [`Self::parse`], and refuses a panel that is of none of the `kinds`.
    pub(crate) fn parse_with_panel_kinds(
        text: &str,
        kinds: &'static [&'static str],
    ) -> Result<Self, Problem> {
        Self::read(text, &document(text)?, Some(kinds))
    }

    fn read(
        text: &str,
        document: &Value,
        panel_kinds: Option<&'static [&'static str]>,
    ) -> Result<Self, Problem> {
        read::scenario(text, document, panel_kinds)
            .map_err(|problem| pasted::offering_lines(problem, text, document))
            .map_err(|problem| toml::locate(problem.keeping_free(&Layout::default()), text))
    }

    /// The scenario with changes made. A name is a param, a step key, a run key or a dotted path.
    ///
    /// Numbers that are tied to a changed one follow it, and the text keeps its comments.
    ///
    /// ```
    /// # use twoscale::scenario::Scenario;
    /// let text = "format = 1\nmodel = { f = 'x - 1', x0 = 0 }\nsteps = { alpha = 0.5, beta = 0 }";
    /// let changed = Scenario::parse(text)?.with(&[("alpha", "1/8".into()), ("model.x0", 3.0.into())])?;
    /// assert_eq!((changed.schedule.at(0), changed.layout.start()), (vec![0.125], vec![3.0]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with(&self, changes: &[(&str, Value)]) -> Result<Self, Problem> {
        let (text, document) = edit::changed(&self.text, changes)?;
        Self::read(&text, &document, self.panel_kinds)
    }

    /// One labelled scenario for each `[[compare]]`, or else this one with an empty label.
    pub fn cases(&self) -> Result<Vec<(String, Self)>, Problem> {
        if self.compare.is_empty() {
            return Ok(vec![(String::new(), self.clone())]);
        }
        let changed = |variant: &Variant| {
            let (case, names) =
                (self.with(&variant.changes())?, variant.set.iter().map(|(name, _)| name.as_str()));
            check_changes(&self.text, &case.text, &names.collect::<Vec<_>>(), Purpose::Panels).map(|()| case)
        };
        let case = |(at, variant): (usize, &Variant)| match changed(variant) {
            Ok(case) => Ok((variant.label.clone(), Self { compare: Vec::new(), ..case })),
            Err(inner) => {
                let cause = inner.without_line();
                Err(self.locate(Problem::at(&format!("compare.{}.set", at + 1), cause)))
            }
        };
        self.compare.iter().enumerate().map(case).collect()
    }

    /// Whether the two give the same model but for its schedule: its numbers agree, and no formula may read one that differs.
    pub(crate) fn has_model_of(&self, other: &Self) -> bool {
        let differs = |(own, other): &(&Param, &Param)| own.value != other.value || own.name != other.name;
        let mut changed: Vec<&str> =
            self.params.iter().zip(&other.params).filter(differs).map(|pair| &*pair.0.name).collect();
        let steps = self.schedule.steps().iter().zip(other.schedule.steps());
        changed.extend(
            steps.filter(|(own, other)| own != other || own.power_law.is_none()).map(|pair| &*pair.0.name),
        );
        // A name may be a product, as `ab` is, or carry a subscript.
        let reads_one = |formula: &Formula| {
            formula.expr.names().iter().any(|name| changed.iter().any(|changed| name.contains(changed)))
        };
        let measures = self.measures.iter().map(|(_, formula)| formula);
        // Lines read a step size as it is at each step, so its value is no part of their model.
        let numbers = changed.iter().filter(|name| self.schedule.place(name).is_none());
        let lines_read_one = self.system.has_own_lines() && { numbers }
            .any(|changed| self.system.names().iter().any(|name| name.contains(changed)));
        (&self.system, &self.constants, &self.layout) == (&other.system, &other.constants, &other.layout)
            && (self.spread, &self.measures, self.params.len())
                == (other.spread, &other.measures, other.params.len())
            && !self.system.formulas().into_iter().chain(measures).any(reads_one)
            && !lines_read_one
            && self.theory.solution == other.theory.solution
    }

    /// Whether its lesson is about notices of this kind.
    pub fn explains(&self, kind: &str) -> bool {
        self.lesson.as_ref().is_some_and(|lesson| lesson.explains.contains(&kind))
    }

    /// The params and the step keys with their values, as formulas see them.
    pub fn numbers(&self) -> Vec<(&str, f64)> {
        self.params.iter().map(|param| (param.name.as_str(), param.value)).collect()
    }

    /// The problem with the line and column of its path in this scenario's text.
    pub fn locate(&self, problem: Problem) -> Problem {
        toml::locate(problem.keeping_free(&self.layout), &self.text)
    }
}
