//! A figure in the making, whose notes are still data.

use std::ops::{Deref, DerefMut};

use crate::figure::{Figure, Shape};
use crate::report::{Reason, Withheld};
use crate::simulate::Results;
use crate::study::{Case, Study};

/// A sentence for under the axes.
struct Note {
    /// The labels of the compared cases that it concerns. With none, it concerns the figure.
    cases: Vec<String>,
    sentence: String,
    /// Whether it comes before the other notes.
    leads: bool,
    /// Why theory is withheld, if that is what it tells.
    withheld: Option<String>,
}

/// The reasons for withheld theory and bands that earlier panels of a figure gave, each with the cases that it concerned.
pub(super) type Told = Vec<(Vec<String>, String)>;

/// A [`Figure`] with the notes that [`Self::finish`] will word.
pub(super) struct Draft {
    figure: Figure,
    notes: Vec<Note>,
}

impl Draft {
    pub fn new(figure: Figure) -> Self {
        Self { figure, notes: Vec::new() }
    }

    /// Cases with the same sentence share one note.
    fn add_note(&mut self, case: Option<&Case>, sentence: &str, leads: bool) {
        let label = case.map(|case| &case.label).filter(|label| !label.is_empty());
        let is_same =
            |note: &&mut Note| note.sentence == sentence && note.cases.is_empty() == label.is_none();
        match self.notes.iter_mut().find(is_same) {
            Some(note) => note.cases.extend(label.filter(|label| !note.cases.contains(label)).cloned()),
            None => self.notes.push(Note {
                cases: label.into_iter().cloned().collect(),
                sentence: sentence.into(),
                leads,
                withheld: None,
            }),
        }
    }

    /// Adds a note about the whole figure.
    pub fn note(&mut self, sentence: &str) {
        self.add_note(None, sentence, false);
    }

    /// Adds a note about one case.
    pub fn note_case(&mut self, case: &Case, sentence: &str) {
        self.add_note(Some(case), sentence, false);
    }

    /// Says that a prediction is missing from the figure, and why.
    pub fn note_withheld(&mut self, case: &Case, what: &str, reason: &Withheld) {
        // Why there is no equilibrium is a long story, which the study's notices tell once for all panels.
        let sentence = match reason.kind {
            Reason::NoEquilibrium => format!("No {what} without an isolated equilibrium."),
            _ => format!("No {what}. {reason}"),
        };
        self.note_case(case, &sentence);
        for note in self.notes.iter_mut().filter(|note| note.sentence == sentence) {
            note.withheld = Some(reason.sentence.clone());
        }
    }

    /// Says that errors are measured from a declared solution, which theory does not describe.
    pub fn note_solution(&mut self, case: &Case) {
        let differs = if case.theory.point().is_ok() { ", which is not the equilibrium" } else { "" };
        self.note_case(case, &format!("Measured from the declared solution{differs}."));
    }

    /// States, before all other notes, that paths of a case diverged. Every figure of a run must.
    pub fn note_divergence(&mut self, case: &Case, results: &Results) {
        let Some(sentence) = results.divergence() else { return };
        let has_survivors = results.latest().is_some_and(|latest| latest.diverged < latest.paths);
        let rest = if has_survivors { " The rest are shown." } else { "" };
        self.add_note(Some(case), &format!("{sentence}{rest}"), true);
    }

    /// States where curves of means have no bands, unless an earlier panel has `told` it. The study's notice has the details.
    pub fn note_undersampling(&mut self, study: &Study, told: &mut Told) {
        if !self.series.iter().any(|series| matches!(series.shape, Shape::Curve(_))) {
            return;
        }
        for case in &study.cases {
            let checkpoints = case.results().map_or(&[][..], |results| &results.checkpoints);
            let Some(last) = checkpoints.iter().rfind(|at| at.moments.undersampled.is_some()) else {
                continue;
            };
            let sentence = format!(
                "Up to step {}, means may miss rare outcomes, so they may be far off and have no bands.",
                last.step
            );
            let said = (vec![case.label.clone()], sentence);
            if !told.contains(&said) {
                self.note_case(case, &said.1);
                told.push(said);
            }
        }
    }

    /// The figure with its notes in words. Of those that lead, the latest comes first.
    ///
    /// Why theory is withheld is left out where it has been `told`, or the lesson is about it, unless nothing else is to see.
    pub fn finish(self, study: &Study, told: &mut Told) -> Figure {
        let Self { mut figure, mut notes } = self;
        let reason = |note: &Note| Some((note.cases.clone(), note.withheld.clone()?));
        let is_known = |reason| study.scenario.explains("no-prediction") || told.contains(&reason);
        notes.retain(|note| figure.is_empty() || !reason(note).is_some_and(is_known));
        told.extend(notes.iter().filter_map(reason));
        let word = |note: &Note| {
            // A note about every case needs no list of them.
            if note.cases.is_empty() || note.cases.iter().eq(study.cases.iter().map(|case| &case.label)) {
                note.sentence.clone()
            } else {
                format!("{}: {}", note.cases.join("; "), note.sentence)
            }
        };
        let leading = notes.iter().rev().filter(|note| note.leads);
        figure.notes.extend(leading.chain(notes.iter().filter(|note| !note.leads)).map(word));
        figure
    }
}

impl Deref for Draft {
    type Target = Figure;

    fn deref(&self) -> &Figure {
        &self.figure
    }
}

impl DerefMut for Draft {
    fn deref_mut(&mut self) -> &mut Figure {
        &mut self.figure
    }
}
