//! `eigenvalues`: where a single time scale is stable, as the ratio of the steps varies.

use crate::figure::panels::draft::Draft;
use crate::figure::panels::kind::{Group, Kind};
use crate::figure::panels::symbols::written;
use crate::figure::{Axis, Figure, Role, Series, Shape};
use crate::report::Finding;
use crate::scenario::Panel;
use crate::study::{Case, Needs, Study};

pub const KIND: Kind = Kind {
    name: "eigenvalues",
    group: Group::Decaying,
    caption: "Eigenvalues",
    shows: "as the ratio of the steps varies",
    needs: |_, _| Needs::default(),
    draw,
};

fn draw(study: &Study, _: &Panel) -> Finding<Draft> {
    let mut figure = Draft::new(Figure::new(
        "Eigenvalues on one time scale",
        Axis::log(&written(study, "$κ = <α>/<β>$")),
        Axis::linear("$Re λ(A_κ)$"),
    ));
    let jacobian = |case: &Case| case.theory.jacobian().ok().map(|jacobian| jacobian.whole.clone());
    // Cases that differ only in their steps share one set of curves.
    let is_shared = study.cases.iter().all(|case| jacobian(case) == jacobian(&study.cases[0]));
    let mut height: f64 = 0.0;
    for (hue, case) in study.cases.iter().enumerate().take(if is_shared { 1 } else { usize::MAX }) {
        let curves = match case.theory.eigenvalue_curves() {
            Ok(curves) => curves,
            Err(reason) if is_shared => return Err(reason),
            Err(reason) => {
                figure.note_case(case, &reason.sentence);
                continue;
            }
        };
        let own = |series: Series| if is_shared { series } else { series.in_group(&case.label, hue) };
        for &interval in &case.theory.stable_ratios()?.intervals {
            figure.add(own(Series::new(Role::Reference, "stable", Shape::Span(interval))).unfitted());
        }
        for branch in &curves.branches {
            figure.add(own(Series::new(Role::Exact, "real parts", Shape::Line(branch.clone()))));
        }
        height = height.max(curves.height);
    }
    figure.y.range = height.is_normal().then_some([-1.25 * height, 1.25 * height]);
    figure.add(Series::new(Role::Reference, "", Shape::Horizontal(0.0)));
    for (hue, case) in study.cases.iter().enumerate() {
        let is_one_scale = case.theory.model.power_laws().is_ok_and(|[fast, slow]| fast.power == slow.power);
        if is_one_scale && case.theory.ratio().is_normal() {
            let label = if case.label.is_empty() { "this ratio" } else { &case.label };
            figure.add(
                Series::new(Role::Reference, "", Shape::Vertical(case.theory.ratio())).in_group(label, hue),
            );
        }
    }
    Ok(figure)
}
