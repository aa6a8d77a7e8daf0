//! `decoupled`: the bias in the coordinates of Theorem 3 of Lamouri, Baudry and Gast, where its fast and its
//! slow part each fall at one rate.

use std::ops::Range;

use crate::figure::panels::axes::step_axis;
use crate::figure::panels::draft::Draft;
use crate::figure::panels::kind::{Group, Kind};
use crate::figure::panels::labels::{EXACT, SIMULATION};
use crate::figure::panels::needs;
use crate::figure::panels::quantity::{Quantity, chosen};
use crate::figure::panels::shapes::{against_steps, exact, fading, simulated};
use crate::figure::panels::subject::subjects;
use crate::figure::panels::symbols::written;
use crate::figure::{Axis, Figure, Role, Scale, Series};
use crate::report::{Finding, rounded};
use crate::scenario::Panel;
use crate::simulate::Estimate;
use crate::study::Study;
use crate::theory::constant::{Decoupling, length};

pub const KIND: Kind = Kind {
    name: "decoupled",
    group: Group::Constant,
    caption: "Decoupled bias",
    shows: "in coordinates that part fast from slow",
    needs: needs::run_and_exact,
    draw,
};

fn name(study: &Study, quantity: Quantity) -> (String, usize) {
    (written(study, quantity.part.pick("|$s^<x>$|", "|$s^<y>$|")), quantity.hue())
}

/// The length of some `rows` of S T times a simulated bias. Its error holds however the coordinates correlate.
fn estimate(decoupling: &Decoupling, rows: Range<usize>, bias: &[Estimate]) -> Estimate {
    let values: Vec<f64> = bias.iter().map(|part| part.value).collect();
    let error = |row: usize| -> Option<f64> {
        bias.iter()
            .enumerate()
            .map(|(column, part)| Some(decoupling.forward[(row, column)].abs() * part.se?))
            .sum()
    };
    Estimate {
        value: length(&decoupling.transform(&values)[rows.clone()]),
        se: rows.map(error).collect::<Option<Vec<f64>>>().map(|errors| length(&errors)),
    }
}

fn draw(study: &Study, panel: &Panel) -> Finding<Draft> {
    let parts = chosen(study, panel, &[Quantity::X, Quantity::Y])?;
    let mut figure = Draft::new(Figure::new(
        "Bias in decoupled coordinates",
        step_axis(study, Scale::Log),
        Axis::log("size of the bias"),
    ));
    for subject in subjects(study, &parts, &|one| name(study, one)) {
        let (case, theory, rows) =
            (subject.case, &subject.case.theory, subject.quantity.places(subject.model));
        figure.note_divergence(case, subject.results);
        let (decoupling, start) = match theory
            .model
            .agrees_with_solution()
            .and(theory.decoupling())
            .and_then(|found| Ok((found, theory.start_error()?)))
        {
            Ok(found) => found,
            Err(reason) => {
                figure.note_withheld(case, "decoupled coordinates", &reason);
                continue;
            }
        };
        let curve = simulated(subject.results, &|at| {
            Some(estimate(decoupling, rows.clone(), at.moments.bias.as_ref()?))
        });
        figure.add(subject.series(Role::Estimate, SIMULATION, curve));
        let exact = exact(study, case, &|_, moments| {
            Some(length(
                &decoupling.transform(&[&moments.bias_x[..], &moments.bias_y].concat())[rows.clone()],
            ))
        });
        figure.series.extend(exact.map(|shape| subject.series(Role::Exact, EXACT, shape).unfitted()));
        let linearised = fading(study, &|k| length(&decoupling.after(k as u64, &start)[rows.clone()]));
        figure.add(subject.series(Role::Asymptotic, "linearised", linearised).unfitted());
    }
    for case in study.cases.iter().filter(|case| case.theory.decoupling().is_ok()) {
        match &case.theory.guarantees().bias {
            Ok(bound) => {
                // It is mostly so far above the curves that showing it would flatten them.
                let line = against_steps(study, &|k| bound.at(k));
                figure.add(Series::new(Role::Bound, "Theorem 3", line).unfitted());
                let level = rounded(bound.steady, 2);
                figure.note_case(
                    case,
                    &written(
                        study,
                        &format!("Theorem 3’s bound on |$s^<x>$| + |$s^<y>$| levels off at {level}."),
                    ),
                );
            }
            Err(reason) => figure.note_withheld(case, "bound", reason),
        }
    }
    Ok(figure)
}
