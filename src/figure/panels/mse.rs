//! `mse`: the mean squared errors against k, with all that theory says of them.

use super::common::{
    EXACT, FIRST_ORDER_LIMIT, LEADING_TERM, SIMULATION, Subject, against_steps, between, exact, note_case,
    note_divergence, note_withheld, reading, simulated, step_axis, subjects,
};
use super::quantity::{Quantity, variables};
use crate::figure::{Axis, Figure, Reading, Role, Scale, Shape};
use crate::model::Model;
use crate::report::{Finding, Withheld};
use crate::scenario::Panel;
use crate::simulate::{Band, Checkpoint, Estimate, Moments};
use crate::study::Study;
use crate::theory::Theory;

/// A Gaussian error's mean square is at most 2.2 times its median. This many times is a heavy tail,
/// if enough paths show it at enough steps.
const HEAVY: f64 = 8.0;
const ENOUGH_PATHS: u64 = 64;
const ENOUGH_STEPS: usize = 5;

/// The label of a variable's mean squared error, and its hue.
pub(super) fn name(variable: Quantity) -> (String, usize) {
    (format!("$MSE_{}$", variable.letter()), variable.hue())
}

/// The label of an axis that holds the errors of `variables`.
pub(super) fn axis_label(variables: &[Quantity]) -> String {
    if let [only] = variables { name(*only).0 } else { "MSE".into() }
}

/// The simulated error of a variable.
pub(super) fn of(variable: Quantity, moments: &Moments) -> Option<Estimate> {
    if variable.fast { moments.mse_x } else { moments.mse_y }
}

/// Why a model has no such error, if it has none.
pub(super) fn missing(variable: Quantity, model: &Model) -> Option<Withheld> {
    let reason = if variable.fast { model.tracking.as_ref().err() } else { model.equilibrium.as_ref().err() };
    reason.map(|reason| reason.after(&format!("There is no {}.", name(variable).0)))
}

/// The first-order prediction of a variable's error in the steady state.
pub(super) fn first_order(variable: Quantity, theory: &Theory) -> Finding<f64> {
    let predicted = theory.first_order()?;
    Ok(if variable.fast { predicted.moments.mse_x.unwrap_or(f64::NAN) } else { predicted.mse_y() })
}

/// The leading term of a variable's error after `step` decaying steps.
pub(super) fn leading_term(variable: Quantity, theory: &Theory, step: f64) -> Finding<f64> {
    let (limit, leading) = (theory.limit(), theory.leading(step));
    let (sigma, term) =
        if variable.fast { (&limit.fast, leading.mse_x) } else { (&limit.slow, leading.mse_y) };
    sigma.as_ref().map(|_| term.unwrap_or(f64::NAN)).map_err(Withheld::clone)
}

/// Adds the median, and in a figure with room the quartiles, where a few paths carry the mean.
pub(super) fn add_quantiles<Any>(
    figure: &mut Figure,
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

fn add_prediction(figure: &mut Figure, study: &Study, subject: &Subject<Quantity>) {
    let (case, variable) = (subject.case, subject.quantity);
    let pick = |fast: Option<f64>, slow: Option<f64>| if variable.fast { fast } else { slow };
    let exact = exact(study, case, &|_, moments| pick(moments.mse_x, Some(moments.mse_y)));
    figure.series.extend(exact.map(|shape| subject.series(Role::Exact, EXACT, shape)));
    let (label, limit) = if case.scenario.schedule.is_constant() {
        (FIRST_ORDER_LIMIT, first_order(variable, &case.theory).map(Shape::Horizontal))
    } else {
        let height = |step: f64| leading_term(variable, &case.theory, step);
        (LEADING_TERM, height(1.0).map(|_| against_steps(study, &|step| height(step).unwrap_or(f64::NAN))))
    };
    match limit {
        // Without noise the prediction is zero, which says nothing.
        Ok(Shape::Horizontal(0.0)) => {}
        Ok(shape) => figure.add(subject.series(Role::Asymptotic, label, shape)),
        Err(reason) => note_withheld(
            figure,
            case,
            if label == FIRST_ORDER_LIMIT { "prediction" } else { label },
            &reason,
        ),
    }
}

pub(super) fn draw(study: &Study, panel: &Panel) -> Finding<Figure> {
    let variables = variables(study, panel)?;
    let mut figure =
        Figure::new("Mean squared error", step_axis(study, Scale::Log), Axis::log(&axis_label(&variables)));
    let subjects = subjects(study, &variables, &name);
    for subject in subjects.iter().filter(|subject| !subject.quantity.places(subject.model).is_empty()) {
        let variable = subject.quantity;
        note_divergence(&mut figure, subject.case, subject.results);
        if let Some(reason) = missing(variable, subject.model) {
            note_case(&mut figure, subject.case, &reason.sentence);
            continue;
        }
        figure.add(subject.series(
            Role::Estimate,
            SIMULATION,
            simulated(subject.results, &|at| of(variable, &at.moments)),
        ));
        add_prediction(&mut figure, study, subject);
        let band = |at: &Checkpoint| if variable.fast { at.bands.error_x } else { at.bands.error_y };
        add_quantiles(&mut figure, subject, subjects.len() <= 2, &|at| {
            of(variable, &at.moments).zip(band(at))
        });
    }
    Ok(figure)
}
