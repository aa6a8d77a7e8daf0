//! What the kinds of panel share: names and colours for cases, curves against k, and notes.

use std::sync::OnceLock;

use crate::figure::{Axis, Figure, Point, Reading, Role, Scale, Series, Shape};
use crate::model::Model;
use crate::report::{Reason, Withheld};
use crate::simulate::{Band, Checkpoint, Estimate, Results};
use crate::study::{Case, Study};
use crate::theory::Moments;

/// The label of the axis of steps.
pub(super) const STEP: &str = "step $k$";
/// The label of what is measured by simulation.
pub(super) const SIMULATION: &str = "simulation";
/// The label of exact moments.
pub(super) const EXACT: &str = "exact";
/// The label of the first-order prediction under constant steps.
pub(super) const FIRST_ORDER: &str = "first order";
/// The same, as the level that a curve against k tends to.
pub(super) const FIRST_ORDER_LIMIT: &str = "first-order limit";
/// The label of the leading term under decaying steps.
pub(super) const LEADING_TERM: &str = "leading term";

/// One quantity of one case: what has a colour and a name of its own in a figure.
pub(super) struct Subject<'a, Quantity> {
    pub case: &'a Case,
    pub model: &'a Model,
    /// The results of the case's run, which are empty if it has none.
    pub results: &'a Results,
    pub quantity: Quantity,
    /// The quantity's label.
    pub name: String,
    pub group: String,
    pub hue: usize,
}

/// Every quantity of every case. `name` gives a quantity's label and its own hue, which it keeps
/// where there is one case and no other quantity has that hue.
pub(super) fn subjects<'a, Quantity: Copy>(
    study: &'a Study,
    quantities: &[Quantity],
    name: &dyn Fn(Quantity) -> (String, usize),
) -> Vec<Subject<'a, Quantity>> {
    let (mut subjects, mut taken) = (Vec::new(), Vec::new());
    for case in &study.cases {
        for &quantity in quantities {
            let (name, own_hue) = name(quantity);
            let (group, hue) = group_and_hue(study, case, (&name, own_hue), quantities.len(), &taken);
            taken.push(hue);
            subjects.push(Subject {
                case,
                model: &case.theory.model,
                results: results_of(case),
                quantity,
                name,
                group,
                hue,
            });
        }
    }
    subjects
}

fn group_and_hue(
    study: &Study,
    case: &Case,
    (name, own_hue): (&str, usize),
    count: usize,
    taken: &[usize],
) -> (String, usize) {
    let free = (0..).find(|hue| !taken.contains(hue)).unwrap_or(0);
    match (study.cases.len(), count) {
        (1, _) if !taken.contains(&own_hue) => (name.into(), own_hue),
        // The first two hues stand for y and for x, so further coordinates take later ones while they last.
        (1, _) => (name.into(), (2..8).find(|hue| !taken.contains(hue)).unwrap_or(free)),
        (_, 1) => (case.label.clone(), free),
        _ => (format!("{}, {name}", case.label), free),
    }
}

/// The results of a case's run, which are empty if it has none.
pub(super) fn results_of(case: &Case) -> &Results {
    static NONE: OnceLock<Results> = OnceLock::new();
    case.results().unwrap_or_else(|| NONE.get_or_init(Results::default))
}

impl<Quantity> Subject<'_, Quantity> {
    /// A series with this subject's name and colour.
    pub fn series(&self, role: Role, label: &str, shape: Shape) -> Series {
        Series::new(role, label, shape).in_group(&self.group, self.hue)
    }
}

/// An estimate as a reading at `at`. A missing one leaves a gap.
pub(super) fn reading(at: f64, estimate: Option<Estimate>) -> Reading {
    estimate
        .map_or(Reading::new(at, f64::NAN, None), |estimate| Reading::new(at, estimate.value, estimate.se))
}

/// An estimate against k, with its band.
pub(super) fn simulated(results: &Results, pick: &dyn Fn(&Checkpoint) -> Option<Estimate>) -> Shape {
    Shape::Curve(results.checkpoints.iter().map(|at| reading(at.step as f64, pick(at))).collect())
}

/// The area between two of the quantiles against k, given by their places in a [`Band`].
pub(super) fn between(
    results: &Results,
    [low, high]: [usize; 2],
    pick: &dyn Fn(&Checkpoint) -> Option<Band>,
) -> Shape {
    let slice = |at: &Checkpoint| {
        let band = pick(at).unwrap_or([f64::NAN; 5]);
        [at.step as f64, band[low], band[high]]
    };
    Shape::Band(results.checkpoints.iter().map(slice).collect())
}

/// An exact moment against k, as far as the axis of steps goes, if the case has exact moments.
pub(super) fn exact(
    study: &Study,
    case: &Case,
    pick: &dyn Fn(f64, &Moments) -> Option<f64>,
) -> Option<Shape> {
    let (points, last) = (case.exact.as_ref()?.points(), last_step(study));
    let point =
        |(step, moments): &(u64, Moments)| [*step as f64, pick(*step as f64, moments).unwrap_or(f64::NAN)];
    Some(Shape::Line(points.iter().map(point).filter(|point| point[0] <= last).collect()))
}

/// A line through points from left to right. A sweep's list may give them in any order.
pub(super) fn ascending(points: impl IntoIterator<Item = Point>) -> Shape {
    let mut line: Vec<Point> = Vec::new();
    for point in points {
        line.insert(line.partition_point(|other| other[0] <= point[0]), point);
    }
    Shape::Line(line)
}

/// A function of k, along the whole axis of steps.
pub(super) fn against_steps(study: &Study, height: &dyn Fn(f64) -> f64) -> Shape {
    let steps = crate::simulate::checkpoints(last_step(study) as u64);
    Shape::Line(steps.into_iter().map(|step| [step as f64, height(step as f64)]).collect::<Vec<Point>>())
}

/// The end of the axis of steps: that of the run, or a power of ten while a run is held far from its end.
pub(super) fn last_step(study: &Study) -> f64 {
    let runs = || study.cases.iter().filter_map(|case| case.run.as_ref());
    let steps = runs().map(|run| run.settings().steps).max().unwrap_or(study.scenario.run.steps_or_default());
    let target = runs().map(|run| run.target()).max().unwrap_or(steps);
    let power = 10_u64.pow(target.saturating_sub(1).max(1).ilog10() + 1);
    (if power * 10 > steps { steps } else { power }) as f64
}

/// The axis of steps. It is whole from the start, so that curves grow along it.
pub(super) fn step_axis(study: &Study, scale: Scale) -> Axis {
    Axis::new(STEP, scale).reaching(0.0).reaching(1.0).reaching(last_step(study))
}

/// The usual scale for k: logarithmic where steps decay, since all then moves by powers of k.
pub(super) fn natural_scale(study: &Study) -> Scale {
    if study.cases.iter().all(|case| case.scenario.schedule.is_constant()) {
        Scale::Linear
    } else {
        Scale::Log
    }
}

/// Adds a note about one case, with its label if it has one. Cases with the same note share it.
pub(super) fn note_case(figure: &mut Figure, case: &Case, sentence: &str) {
    if case.label.is_empty() {
        return figure.note(sentence);
    }
    let ending = format!(": {sentence}");
    match figure.notes.iter_mut().find(|note| note.ends_with(&ending)) {
        Some(note) if note.replace(&ending, "").split("; ").any(|label| label == case.label) => {}
        Some(note) => note.insert_str(note.len() - ending.len(), &format!("; {}", case.label)),
        None => figure.notes.push(format!("{}{ending}", case.label)),
    }
}

/// Says that a prediction is missing from the figure, and why.
pub(super) fn note_withheld(figure: &mut Figure, case: &Case, what: &str, reason: &Withheld) {
    // Why there is no equilibrium is a long story, which the study's notices tell once for all panels.
    match reason.kind {
        Reason::NoEquilibrium => {
            note_case(figure, case, &format!("No {what} without an isolated equilibrium."))
        }
        _ => note_case(figure, case, &format!("No {what}. {reason}")),
    }
}

/// States, before all other notes, that paths of a case diverged. Every figure of a run must.
pub(super) fn note_divergence(figure: &mut Figure, case: &Case, results: &Results) {
    let Some(sentence) = results.divergence() else { return };
    let has_survivors = results.latest().is_some_and(|latest| latest.diverged < latest.paths);
    let count = figure.notes.len();
    note_case(
        figure,
        case,
        &format!("{sentence}{}", if has_survivors { " The rest are shown." } else { "" }),
    );
    if figure.notes.len() > count {
        figure.notes.rotate_right(1);
    }
}

/// The label of a param or a step key, in the notation of the page.
pub(super) fn symbol(name: &str) -> String {
    match name {
        "alpha_power" => "$ξ$".into(),
        "beta_power" => "$ν$".into(),
        "offset" => "$K_0$".into(),
        _ => match name
            .find(|letter: char| letter == '_' || letter.is_ascii_digit())
            .map(|at| name.split_at(at))
        {
            Some((stem, index)) => {
                format!("${stem}_{{{}}}$", index.trim_start_matches('_').replace('_', " "))
            }
            None => format!("${name}$"),
        },
    }
}
