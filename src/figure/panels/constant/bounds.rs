//! `bounds`: Theorem 1 of Lamouri, Baudry and Gast against k, term by term, over the simulation.

use crate::figure::panels::axes::step_axis;
use crate::figure::panels::draft::Draft;
use crate::figure::panels::kind::{Group, Kind};
use crate::figure::panels::labels::{EXACT, SIMULATION};
use crate::figure::panels::quantity::parts;
use crate::figure::panels::shapes::{against_steps, exact, fading, simulated};
use crate::figure::panels::subject::subjects;
use crate::figure::panels::symbols::written;
use crate::figure::panels::{mse, needs};
use crate::figure::{Axis, Figure, Role, Scale, Series, Shape};
use crate::report::Finding;
use crate::scenario::Panel;
use crate::study::Study;
use crate::theory::constant::MseBound;

pub const KIND: Kind = Kind {
    name: "bounds",
    group: Group::Constant,
    caption: "Bounds",
    shows: "the finite-time bounds over the truth",
    needs: needs::run_and_exact,
    draw,
};

fn draw(study: &Study, panel: &Panel) -> Finding<Draft> {
    let parts = parts(study, panel)?;
    let mut figure = Draft::new(Figure::new(
        "Theorem 1’s bound",
        step_axis(study, Scale::Log),
        Axis::log(&mse::axis_label(study, &parts)),
    ));
    let subjects = subjects(study, &parts, &|part| mse::name(study, part));
    for subject in &subjects {
        let (case, part) = (subject.case, subject.quantity);
        figure.note_divergence(case, subject.results);
        if let Some(reason) = mse::missing(study, part, subject.model) {
            figure.note_case(case, &reason.sentence);
            continue;
        }
        let curve = simulated(subject.results, &|at| mse::of(part, &at.moments));
        figure.add(subject.series(Role::Estimate, SIMULATION, curve));
        let exact = exact(study, case, &|_, moments| mse::computed(part, moments));
        figure.series.extend(exact.map(|shape| subject.series(Role::Exact, EXACT, shape)));

        let found = case.theory.guarantees();
        match part.pick(&found.fast, &found.slow) {
            Ok(bound) => {
                figure.add(subject.series(
                    Role::Bound,
                    "bound",
                    against_steps(study, &|k| bound.at(k).total()),
                ));
                if subjects.len() == 1 {
                    add_terms(&mut figure, study, bound);
                }
            }
            Err(reason) => figure.note_withheld(case, &format!("bound on {}", subject.name), reason),
        }
    }
    Ok(figure)
}

fn add_terms(figure: &mut Draft, study: &Study, bound: &MseBound) {
    if bound.at(1.0).start > 0.0 {
        figure.add(Series::new(Role::Reference, "start", fading(study, &|k| bound.at(k).start)).unfitted());
    }
    let steady = &bound.steady;
    let terms =
        [("$<α>$ term", steady.alpha), ("$<β>$ term", steady.beta), ("$<β>^2/<α>^2$ term", steady.ratio)];
    for ((label, level), hue) in terms.into_iter().zip(2..).filter(|(term, _)| term.1 > 0.0) {
        figure
            .add(Series::new(Role::Reference, &written(study, label), Shape::Horizontal(level)).in_hue(hue));
    }
}
