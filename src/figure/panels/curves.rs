//! The reference curves that a user types into a panel.

use super::draft::Draft;
use super::shapes::ascending;
use crate::figure::{Figure, Measured, Point, Role, Series, Shape, fit};
use crate::graph::evaluate;
use crate::report::{Finding, Withheld};
use crate::scenario::{Curve, Panel};
use crate::study::Study;

/// The points on a curve that does not follow a sweep.
const POINTS: usize = 65;

/// A place on the horizontal axis, with the numbers that a formula sees there.
type Place<'a> = (f64, Vec<(&'a str, f64)>);

/// Along a sweep, tied numbers follow the swept one, so a curve goes through the sweep's own points.
fn along_sweep(study: &Study) -> Option<Vec<Place<'_>>> {
    let sweep = study.cases[0].sweep.as_ref()?;
    let stride = sweep.axes.get(1).map_or(1, |second| second.values.len());
    let points = sweep.points.iter().step_by(stride);
    Some(points.filter_map(|point| Some((point.at[0], point.numbers()?))).collect())
}

/// Any other axis gives its position to the formula as `t`, and under its own name if it has one.
fn along_axis<'a>(study: &'a Study, figure: &Figure, name: Option<&'a str>) -> Vec<Place<'a>> {
    let (scale, numbers) =
        (fit::scales(figure)[usize::from(figure.turned)], study.cases[0].scenario.numbers());
    let place = |index: usize| {
        let at = scale.value(index as f64 / (POINTS - 1) as f64);
        let mut known: Vec<(&str, f64)> =
            numbers.iter().copied().filter(|number| Some(number.0) != name).collect();
        known.extend(name.map(|name| (name, at)));
        if known.iter().all(|number| number.0 != "t") {
            known.push(("t", at));
        }
        (at, known)
    };
    (0..POINTS).map(place).collect()
}

/// The curve's heights. It may be undefined in places, but not everywhere.
fn heights(curve: &Curve, places: &[Place]) -> Finding<Vec<Point>> {
    let found: Vec<_> = places.iter().map(|place| evaluate(&curve.formula.expr, &place.1)).collect();
    match found.first() {
        Some(Err(error)) if found.iter().all(Result::is_err) => {
            Err(Withheld::bad_input(error.message.clone()))
        }
        _ => Ok(places
            .iter()
            .zip(found)
            .map(|(place, height)| [place.0, height.unwrap_or(f64::NAN)])
            .collect()),
    }
}

/// Adds a panel's curves, or notes on those that cannot be drawn.
pub(super) fn add(figure: &mut Draft, study: &Study, panel: &Panel) {
    if panel.curves.is_empty() {
        return;
    }
    let measures = if figure.turned { &figure.y } else { &figure.x }.measures.clone();
    let places = match &measures {
        Measured::Step => along_axis(study, figure, Some("k")),
        Measured::Swept(_) => along_sweep(study).unwrap_or_default(),
        Measured::Number(name) => along_axis(study, figure, Some(name)),
        Measured::Other(_) => along_axis(study, figure, None),
    };
    for (index, curve) in panel.curves.iter().enumerate() {
        let label = match (&curve.label, &curve.formula.text) {
            (Some(label), _) => label.clone(),
            // A label cannot typeset LaTeX's commands.
            (None, formula) if formula.contains('\\') => formula.clone(),
            (None, formula) => format!("${}$", formula.trim().replace("**", "^")),
        };
        match heights(curve, &places) {
            Ok(points) => {
                let turn = |&[at, height]: &Point| [height, at];
                let line = if figure.turned {
                    Shape::Line(points.iter().map(turn).collect())
                } else {
                    ascending(points)
                };
                let mut series = Series::new(Role::Reference, &label, line);
                // Several curves share one look, so they take colours from the far end of the palette.
                series.hue = (index > 0).then(|| [3, 4, 6, 5][(index - 1) % 4]);
                series.fitted = !figure.plane;
                figure.add(series);
            }
            Err(reason) => figure.note(&format!("The curve {label} is not drawn: {reason}")),
        }
    }
}
