//! `extrapolation`: the Richardson–Romberg iterate 2z₁ − z₂ and the tail average, beside the plain iterate.
//!
//! The panel shows the bias, or with `of = ["mse"]` the mean squared error of y. Either runs over the
//! sweep if there is one, and else against k.

use crate::figure::panels::axes::step_axis;
use crate::figure::panels::bias::{self, Bias, is_rounding};
use crate::figure::panels::draft::Draft;
use crate::figure::panels::kind::{Group, Kind};
use crate::figure::panels::labels::{FIRST_ORDER, SIMULATION};
use crate::figure::panels::quantity::{Quantity, asks_for, hue, parts};
use crate::figure::panels::shapes::{reading, simulated};
use crate::figure::panels::subject::{Subject, subjects};
use crate::figure::panels::sweep::{line_over, note_gaps, point_reading, slope_words, swept, swept_axis};
use crate::figure::panels::{mse, needs};
use crate::figure::{Axis, Figure, Role, Scale, Series, Shape};
use crate::report::{Finding, Withheld};
use crate::scenario::{Panel, Part, Scenario};
use crate::simulate::{Estimate, Tail};
use crate::study::{Moment, Needs, Point, Study, Sweep};
use crate::theory::Theory;

pub const KIND: Kind = Kind {
    name: "extrapolation",
    group: Group::Constant,
    caption: "Extrapolation",
    shows: "Richardson–Romberg and tail averaging",
    needs,
    draw,
};

fn needs(scenario: &Scenario, panel: &Panel) -> Needs {
    let plain = if scenario.sweep.is_empty() {
        needs::run(scenario, panel)
    } else {
        needs::sweep(scenario, panel, extrapolated_bias)
    };
    Needs { extrapolate: true, ..plain }
}

fn extrapolated_bias(part: Part) -> Moment {
    part.pick(Moment::ExtrapolatedBiasX, Moment::ExtrapolatedBiasY)
}

/// One curve.
#[derive(Clone, Copy)]
enum Shown {
    /// The bias of a part.
    Bias(Part),
    /// That of its extrapolation.
    ExtrapolatedBias(Part),
    /// MSE_y of one iterate.
    Iterate,
    /// MSE_y of a path's tail average.
    Averaged,
    /// MSE_y of the extrapolated tail averages.
    Extrapolated,
}

impl Shown {
    fn name(self) -> (String, usize) {
        match self {
            Self::Bias(part) => ("plain".into(), hue(part)),
            Self::Iterate => ("plain".into(), hue(Part::Y)),
            Self::Averaged => ("averaged".into(), 3),
            Self::ExtrapolatedBias(_) => ("extrapolated".into(), 2),
            Self::Extrapolated => ("averaged and extrapolated".into(), 2),
        }
    }

    /// The moment, unless it is an error that only a whole tail has.
    fn moment(self) -> Option<Moment> {
        match self {
            Self::Bias(part) => Some(bias::moment(part)),
            Self::ExtrapolatedBias(part) => Some(extrapolated_bias(part)),
            Self::Iterate => Some(Moment::MseY),
            Self::Averaged | Self::Extrapolated => None,
        }
    }

    fn of_tail(self, tail: &Tail) -> Option<Estimate> {
        if matches!(self, Self::Averaged) { tail.averaged_mse_y } else { tail.moments.extrapolated_mse_y }
    }

    fn at(self, point: &Point) -> Option<Estimate> {
        match self.moment() {
            Some(moment) => point.estimate(moment),
            None => self.of_tail(point.results()?.tail.as_ref().filter(|_| !point.has_diverged())?),
        }
    }

    /// What the first-order prediction says of it. A long average keeps the bias's square.
    fn predicted(self, study: &Study, theory: &Theory) -> Option<f64> {
        let found = theory.first_order().ok()?;
        let bias = |part| {
            Bias::new(study, Quantity::all_of(part), Scale::Log).computed(&theory.model, &found.moments)
        };
        let bias = |part| Some(bias(part)).filter(|&size| !is_rounding(size, theory));
        match self {
            Self::Bias(part) => bias(part),
            Self::Iterate => Some(found.mse_y()),
            Self::Averaged => bias(Part::Y).map(|size| size * size),
            Self::ExtrapolatedBias(_) | Self::Extrapolated => None,
        }
    }
}

fn add_sweep(figure: &mut Draft, study: &Study, subject: &Subject<Shown>, sweep: &Sweep) {
    let shown = subject.quantity;
    let readings = sweep.points.iter().map(|point| point_reading(point, shown.at(point))).collect();
    // An average's error depends on the length of the run, so it has no order in the swept number.
    let fit = shown.moment().filter(|_| figure.x.scale == Scale::Log).and_then(|moment| sweep.slope(moment));
    let remark = fit.map(|line| slope_words(&line)).unwrap_or_default();
    figure.add(Series { remark, ..subject.series(Role::Estimate, SIMULATION, Shape::Points(readings)) });
    let points: Vec<&Point> = sweep.points.iter().collect();
    let line = line_over(&points, &|_, theory| shown.predicted(study, theory));
    figure.series.extend(line.map(|shape| subject.series(Role::Asymptotic, FIRST_ORDER, shape)));
    note_gaps(figure, subject.case, sweep);
}

fn add_run(figure: &mut Draft, study: &Study, subject: &Subject<Shown>) {
    let (shown, results) = (subject.quantity, subject.results);
    figure.note_divergence(subject.case, results);
    let shape = match shown.moment() {
        Some(moment) => simulated(results, &|at| moment.of(&at.moments, subject.model.dim_x())),
        None => {
            let end = results.latest().zip(results.tail.as_ref());
            Shape::Points(
                end.map(|(last, tail)| reading(last.step as f64, shown.of_tail(tail))).into_iter().collect(),
            )
        }
    };
    figure.add(subject.series(Role::Estimate, SIMULATION, shape));
    let level = shown.predicted(study, &subject.case.theory).filter(|&level| level > 0.0);
    figure
        .series
        .extend(level.map(|level| subject.series(Role::Asymptotic, FIRST_ORDER, Shape::Horizontal(level))));
}

fn draw(study: &Study, panel: &Panel) -> Finding<Draft> {
    let (title, label, shown) = if asks_for(study, panel, "mse") {
        (
            "Error of the tail average",
            mse::name(study, Part::Y).0,
            vec![Shown::Iterate, Shown::Averaged, Shown::Extrapolated],
        )
    } else {
        let part = parts(study, panel)?.pop().unwrap_or(Part::Y);
        let label = Bias::new(study, Quantity::all_of(part), Scale::Log).formula();
        ("Bias with extrapolation", label, vec![Shown::Bias(part), Shown::ExtrapolatedBias(part)])
    };
    let across = match swept(study) {
        Ok([only]) => swept_axis(only),
        Ok(_) => return Err(Withheld::bad_input("This panel needs a sweep over one number, or no sweep.")),
        Err(_) => step_axis(study, Scale::Log),
    };
    let mut figure = Draft::new(Figure::new(title, across, Axis::log(&label)));
    for subject in subjects(study, &shown, &Shown::name) {
        let part = if let Shown::Bias(part) | Shown::ExtrapolatedBias(part) = subject.quantity {
            part
        } else {
            Part::Y
        };
        match (subject.model.has_origin(subject.model.layout.places(part)), &subject.case.sweep) {
            (Err(reason), _) => figure.note_case(subject.case, &format!("There is no bias. {reason}")),
            (Ok(_), Some(sweep)) => add_sweep(&mut figure, study, &subject, sweep),
            (Ok(_), None) => add_run(&mut figure, study, &subject),
        }
    }
    Ok(figure)
}
