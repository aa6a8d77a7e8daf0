//! `mse`: the mean squared errors against k, with all that theory says of them.

use super::axes::step_axis;
use super::draft::Draft;
use super::kind::{Group, Kind};
use super::labels::{EXACT, FIRST_ORDER_LIMIT, LEADING_TERM, SIMULATION};
use super::needs;
use super::quantity::{hue, parts};
use super::shapes::{against_steps, between, exact, reading, simulated};
use super::subject::{Subject, subjects};
use crate::figure::{Axis, Figure, Reading, Role, Scale, Shape};
use crate::model::Model;
use crate::report::{Finding, Withheld};
use crate::scenario::{Panel, Part};
use crate::simulate::{Band, Checkpoint, Estimate, Moments};
use crate::study::{Moment, Study};
use crate::theory::{self, Theory};

pub const KIND: Kind = Kind {
    name: "mse",
    group: Group::Run,
    caption: "Mean squared error",
    shows: "against the step k",
    needs: needs::run_and_exact,
    draw,
};

/// A Gaussian error's mean square is at most 2.2 times its median. This many times is a heavy tail,
/// if enough paths show it at enough steps.
const HEAVY: f64 = 8.0;
const ENOUGH_PATHS: u64 = 64;
const ENOUGH_STEPS: usize = 5;

/// The label of a part's mean squared error, and its hue.
pub(super) fn name(part: Part) -> (String, usize) {
    (format!("$MSE_{}$", part.name()), hue(part))
}

/// The label of an axis that holds the errors of `parts`.
pub(super) fn axis_label(parts: &[Part]) -> String {
    if let [only] = parts { name(*only).0 } else { "MSE".into() }
}

/// The simulated error of a part.
pub(super) fn of(part: Part, moments: &Moments) -> Option<Estimate> {
    part.pick(moments.mse_x, moments.mse_y)
}

/// The exact or predicted error of a part.
pub(super) fn computed(part: Part, moments: &theory::Moments) -> Option<f64> {
    part.pick(moments.mse_x, Some(moments.mse_y))
}

/// The error of a part, as a sweep follows it.
pub(super) fn moment(part: Part) -> Moment {
    part.pick(Moment::MseX, Moment::MseY)
}

/// Why a model has no such error, if it has none.
pub(super) fn missing(part: Part, model: &Model) -> Option<Withheld> {
    let reason = part.pick(model.tracking.as_ref().err(), model.equilibrium.as_ref().err());
    reason.map(|reason| reason.after(&format!("There is no {}.", name(part).0)))
}

/// The first-order prediction of a part's error in the steady state.
pub(super) fn first_order(part: Part, theory: &Theory) -> Finding<f64> {
    let predicted = theory.first_order()?;
    Ok(part.pick(predicted.moments.mse_x.unwrap_or(f64::NAN), predicted.mse_y()))
}

/// The leading term of a part's error after `step` decaying steps.
pub(super) fn leading_term(part: Part, theory: &Theory, step: f64) -> Finding<f64> {
    let (limit, leading) = (theory.limit(), theory.leading(step));
    let (sigma, term) = part.pick((&limit.fast, leading.mse_x), (&limit.slow, leading.mse_y));
    sigma.as_ref().map(|_| term.unwrap_or(f64::NAN)).map_err(Withheld::clone)
}

/// Adds the median, and in a figure with room the quartiles, where a few paths carry the mean.
pub(super) fn add_quantiles<Any>(
    figure: &mut Draft,
    subject: &Subject<Any>,
    with_band: bool,
    pick: &dyn Fn(&Checkpoint) -> Option<(Estimate, Band)>,
) {
    let results = subject.results;
    let is_heavy = |at: &&Checkpoint| {
        at.paths >= ENOUGH_PATHS
            && pick(at).is_some_and(|(mean, band)| band[2] > 0.0 && mean.value > HEAVY * band[2])
    };
    if results.checkpoints.iter().filter(is_heavy).count() < ENOUGH_STEPS {
        return;
    }
    let median = |at: &Checkpoint| match pick(at) {
        Some((_, band)) => Reading::new(at.step as f64, band[2], None),
        None => reading(at.step as f64, None),
    };
    figure.add(subject.series(
        Role::Path,
        "median",
        Shape::Curve(results.checkpoints.iter().map(median).collect()),
    ));
    if with_band {
        figure.add(
            subject
                .series(Role::Path, "middle half", between(results, [1, 3], &|at| Some(pick(at)?.1)))
                .unfitted(),
        );
    }
}

fn add_prediction(figure: &mut Draft, study: &Study, subject: &Subject<Part>) {
    let (case, part) = (subject.case, subject.quantity);
    let exact = exact(study, case, &|_, moments| computed(part, moments));
    figure.series.extend(exact.map(|shape| subject.series(Role::Exact, EXACT, shape)));
    let (label, noun, limit) = if case.scenario.schedule.is_constant() {
        (FIRST_ORDER_LIMIT, "prediction", first_order(part, &case.theory).map(Shape::Horizontal))
    } else {
        let height = |step: f64| leading_term(part, &case.theory, step);
        (
            LEADING_TERM,
            LEADING_TERM,
            height(1.0).map(|_| against_steps(study, &|step| height(step).unwrap_or(f64::NAN))),
        )
    };
    match limit {
        // Without noise the prediction is zero, which says nothing.
        Ok(Shape::Horizontal(0.0)) => {}
        Ok(shape) => figure.add(subject.series(Role::Asymptotic, label, shape)),
        Err(reason) => figure.note_withheld(case, noun, &reason),
    }
}

fn draw(study: &Study, panel: &Panel) -> Finding<Draft> {
    let parts = parts(study, panel)?;
    let mut figure = Draft::new(Figure::new(
        "Mean squared error",
        step_axis(study, Scale::Log),
        Axis::log(&axis_label(&parts)),
    ));
    let subjects = subjects(study, &parts, &name);
    for subject in subjects.iter().filter(|subject| !subject.model.layout.places(subject.quantity).is_empty())
    {
        let part = subject.quantity;
        figure.note_divergence(subject.case, subject.results);
        if let Some(reason) = missing(part, subject.model) {
            figure.note_case(subject.case, &reason.sentence);
            continue;
        }
        figure.add(subject.series(
            Role::Estimate,
            SIMULATION,
            simulated(subject.results, &|at| of(part, &at.moments)),
        ));
        add_prediction(&mut figure, study, subject);
        let band = |at: &Checkpoint| part.pick(at.bands.error_x, at.bands.error_y);
        add_quantiles(&mut figure, subject, subjects.len() <= 2, &|at| of(part, &at.moments).zip(band(at)));
    }
    Ok(figure)
}
