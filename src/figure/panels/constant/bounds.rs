//! `bounds`: Theorem 1 of Lamouri, Baudry and Gast against k, term by term, over the simulation.

use super::fading;
use crate::figure::panels::common::{
    EXACT, SIMULATION, Subject, against_steps, exact, note_case, note_divergence, note_withheld, simulated,
    step_axis, subjects,
};
use crate::figure::panels::mse;
use crate::figure::panels::quantity::{Quantity, variables};
use crate::figure::{Axis, Figure, Role, Scale, Series, Shape};
use crate::report::Finding;
use crate::scenario::Panel;
use crate::simulate::Checkpoint;
use crate::study::Study;
use crate::theory::constant::{Guarantees, MseBound};

pub(in crate::figure::panels) fn draw(study: &Study, panel: &Panel) -> Finding<Figure> {
    let variables = variables(study, panel)?;
    let mut figure = Figure::new(
        "Theorem 1’s bound",
        step_axis(study, Scale::Log),
        Axis::log(&mse::axis_label(&variables)),
    );
    let subjects = subjects(study, &variables, &mse::name);
    for subject in &subjects {
        let (case, variable) = (subject.case, subject.quantity);
        note_divergence(&mut figure, case, subject.results);
        if let Some(reason) = mse::missing(variable, subject.model) {
            note_case(&mut figure, case, &reason.sentence);
            continue;
        }
        let curve = simulated(subject.results, &|at| mse::of(variable, &at.moments));
        figure.add(subject.series(Role::Estimate, SIMULATION, curve));
        let exact =
            exact(study, case, &|_, moments| if variable.fast { moments.mse_x } else { Some(moments.mse_y) });
        figure.series.extend(exact.map(|shape| subject.series(Role::Exact, EXACT, shape)));

        let found = case.theory.guarantees();
        match if variable.fast { &found.fast } else { &found.slow } {
            Ok(bound) => {
                figure.add(subject.series(
                    Role::Bound,
                    "bound",
                    against_steps(study, &|k| bound.at(k).total()),
                ));
                if subjects.len() == 1 {
                    add_terms(&mut figure, study, bound);
                }
                note_premise(&mut figure, subject, &found);
            }
            Err(reason) => note_withheld(&mut figure, case, &format!("bound on {}", subject.name), reason),
        }
    }
    Ok(figure)
}

fn add_terms(figure: &mut Figure, study: &Study, bound: &MseBound) {
    if bound.at(1.0).start > 0.0 {
        figure.add(Series::new(Role::Reference, "start", fading(study, &|k| bound.at(k).start)).unfitted());
    }
    let steady = &bound.steady;
    let terms = [("$α$ term", steady.alpha), ("$β$ term", steady.beta), ("$β^2/α^2$ term", steady.ratio)];
    for ((label, level), hue) in terms.into_iter().zip(2..).filter(|(term, _)| term.1 > 0.0) {
        figure.add(Series::new(Role::Reference, label, Shape::Horizontal(level)).in_hue(hue));
    }
}

/// Says where the bound's premise, that the iterates stay in the box, is false or unproved.
fn note_premise(figure: &mut Figure, subject: &Subject<Quantity>, found: &Guarantees) {
    let stays = |at: &Checkpoint| {
        [0, 1]
            .iter()
            .all(|&side| found.extent.holds(&at.extent.iter().map(|ends| ends[side]).collect::<Vec<_>>()))
    };
    if !subject.results.checkpoints.iter().all(stays) {
        note_case(
            figure,
            subject.case,
            "Some paths leave the box that the constants come from, so the bound is not proved.",
        );
    } else if found.exit.is_some() {
        note_case(
            figure,
            subject.case,
            "The bound takes the paths to stay in a box that a step could leave.",
        );
    }
}
