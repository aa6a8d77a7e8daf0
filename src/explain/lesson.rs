//! A scenario's lesson, with its numbers taken from the running study.

use serde::Serialize;

use super::prose::{Prose, live_prose};
use crate::formula::parse;
use crate::graph::evaluate;
use crate::report::rounded;
use crate::study::Study;

/// A lesson, ready to show.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LessonText {
    /// The group that it belongs to in a course.
    pub chapter: String,
    /// The question that it answers.
    pub question: Prose,
    /// What to look at.
    pub paragraphs: Vec<Prose>,
    /// The label of each thing to try.
    pub tries: Vec<Prose>,
    /// What is proved, what is seen and what is open, each under its heading.
    pub standing: Vec<(&'static str, Prose)>,
    /// The citation.
    pub source: Prose,
}

/// What stands for a number that the study does not have, or not yet.
const NO_NUMBER: &str = "…";

pub(super) fn lesson(study: &Study) -> Option<LessonText> {
    let lesson = study.scenario.lesson.as_ref()?;
    let number =
        |formula: &str| live_number(study, formula).map_or(NO_NUMBER.into(), |value| rounded(value, 3));
    let read = |text: &str| live_prose(text.trim(), &number);
    let lines: Vec<&str> = lesson.text.lines().map(str::trim).collect();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    let standing = [("Proved", &lesson.proved), ("Seen", &lesson.seen), ("Open", &lesson.open)];
    Some(LessonText {
        chapter: lesson.chapter.clone(),
        question: read(&lesson.question),
        paragraphs: paragraphs.map(|lines| read(&lines.join(" "))).collect(),
        tries: lesson.tries.iter().map(|variant| read(&variant.label)).collect(),
        standing: standing
            .iter()
            .filter(|part| !part.1.is_empty())
            .map(|part| (part.0, read(part.1)))
            .collect(),
        source: read(&lesson.source),
    })
}

/// The value of a formula over the params and the study's named results. A param hides a result.
fn live_number(study: &Study, formula: &str) -> Option<f64> {
    let expr = parse(formula).ok()?;
    let mut known = study.scenario.numbers();
    for name in expr.names() {
        if known.iter().all(|(taken, _)| *taken != name) {
            known.extend(study.value(name).map(|value| (name, value)));
        }
    }
    evaluate(&expr, &known).ok().filter(|value| !value.is_nan())
}
