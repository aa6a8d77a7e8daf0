//! `remainder`: how far the exact MSE_y/βₖ is from its limit, over a sweep and with no sampling.

use crate::figure::panels::draft::Draft;
use crate::figure::panels::kind::{Group, Kind};
use crate::figure::panels::labels::EXACT;
use crate::figure::panels::quantity::{Quantity, asks_for};
use crate::figure::panels::sweep::{swept, swept_axis};
use crate::figure::panels::symbols::written;
use crate::figure::{Axis, Figure, Role, SLOW_HUE, Series, Shape};
use crate::report::{Finding, Withheld};
use crate::scenario::{Panel, Part};
use crate::study::{Needs, Point, Study, Sweep};

pub const KIND: Kind = Kind {
    name: "remainder",
    group: Group::Sweep,
    caption: "Exact remainder",
    shows: "of a linear model, with no sampling",
    needs: |_, _| Needs { exact_sweep: true, ..Needs::default() },
    draw,
};

/// A shorter run is this many times shorter than the next.
const STRETCH: u64 = 10;

/// The step nearest below `horizon` plus K₀, and the remainder there, once the point has got so far.
fn remainder(point: &Point, horizon: u64) -> Option<(f64, f64)> {
    let (theory, reached) = (point.theory()?, point.exact()?.points());
    reached.last().filter(|last| last.0 >= horizon)?;
    let (step, moments) = reached.iter().rfind(|found| found.0 <= horizon)?;
    let slow = theory.model.slow_law().ok()?;
    let limit = theory.limit().slow.as_ref().ok()?.trace();
    Some((*step as f64 + slow.offset, moments.mse_y / theory.model.alpha_beta(*step).1 - limit))
}

/// The p for which the remainder falls like k^−p over the last stretch. There is none if its sign changes.
fn exponent(point: &Point, steps: u64) -> Option<f64> {
    let (early, late) = (remainder(point, steps / STRETCH)?, remainder(point, steps)?);
    Some(libm::log(early.1 / late.1) / libm::log(late.0 / early.0))
}

fn line(sweep: &Sweep, height: &dyn Fn(&Point) -> Option<f64>) -> Shape {
    Shape::Line(sweep.points.iter().map(|point| [point.at[0], height(point).unwrap_or(f64::NAN)]).collect())
}

fn draw(study: &Study, panel: &Panel) -> Finding<Draft> {
    let [axis] = swept(study)? else {
        return Err(Withheld::bad_input(
            "This panel needs a sweep over one number, such as alpha_power or beta.",
        ));
    };
    let across = swept_axis(axis);
    let is_y = |name: &String| {
        Quantity::named(study, name)
            .is_some_and(|found| found.part == Part::Y && found.index.is_none() && found.fills_part(study))
    };
    let shows_exponent = asks_for(study, panel, "exponent");
    let (title, up) = if shows_exponent {
        ("How fast it falls", Axis::linear("$p$ in $k^{−p}$").reaching(0.0))
    } else if panel.of.len() <= 1 && panel.of.iter().all(is_y) {
        ("Distance from the limit", Axis::log(&written(study, "|$MSE_<y>/<β_k>$ − $tr Σ^<y>$|")))
    } else {
        return Err(Withheld::bad_input("This panel’s “of” can be “y” or “exponent”."));
    };
    let mut figure = Draft::new(Figure::new(title, across, up));
    for (hue, case) in study.cases.iter().enumerate() {
        let Some(sweep) = case.sweep.as_ref().filter(|_| case.theory.model.dim_y() > 0) else {
            figure.note_case(case, "The model has no slow variable.");
            continue;
        };
        let steps = case.scenario.run.steps_or_default();
        let distance = |horizon| line(sweep, &|point| Some(remainder(point, horizon)?.1.abs()));
        if shows_exponent {
            let hue = if study.cases.len() == 1 { SLOW_HUE } else { hue };
            let proved = line(sweep, &|point| Some(point.theory()?.remainder_exponents().ok()?.slow - 1.0));
            let seen = line(sweep, &|point| exponent(point, steps));
            figure.add(Series::new(Role::Exact, EXACT, seen).in_group(&case.label, hue));
            figure.add(Series::new(Role::Bound, "proved, in the limit", proved).in_group(&case.label, hue));
        } else if study.cases.len() > 1 {
            figure.add(Series::new(Role::Exact, EXACT, distance(steps)).in_group(&case.label, hue));
        } else {
            let horizons = [steps, steps / STRETCH, steps / STRETCH / STRETCH];
            for (hue, horizon) in horizons.into_iter().filter(|&horizon| horizon > 0).enumerate() {
                let name = match horizon.ilog10() {
                    power if power > 2 && 10_u64.pow(power) == horizon => format!("$k = 10^{{{power}}}$"),
                    _ => format!("$k$ = {horizon}"),
                };
                figure.add(Series::new(Role::Exact, EXACT, distance(horizon)).in_group(&name, hue));
            }
        }
        let no_exact = |point: &Point| point.exact_moments().err().filter(|_| point.is_done());
        let no_limit = |point: &Point| point.theory()?.limit().slow.as_ref().err().cloned();
        if let Some(reason) =
            sweep.points.iter().find_map(|point| no_exact(point).or_else(|| no_limit(point)))
        {
            figure.note_withheld(case, "remainder at some points", &reason);
        }
    }
    Ok(figure)
}
