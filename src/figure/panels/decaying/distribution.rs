//! `distribution`: the latest errors over the root of the step, against their limiting Gaussian.

use std::f64::consts::TAU;

use crate::figure::panels::draft::Draft;
use crate::figure::panels::kind::{Group, Kind};
use crate::figure::panels::mse::missing;
use crate::figure::panels::needs;
use crate::figure::panels::quantity::{Quantity, chosen};
use crate::figure::panels::subject::{Subject, subjects};
use crate::figure::panels::symbols::error_of;
use crate::figure::{Axis, Figure, Role, Shape};
use crate::linalg::{self, Matrix};
use crate::notation::of_name;
use crate::report::{Finding, Withheld};
use crate::scenario::{Panel, Part};
use crate::simulate::Sample;
use crate::study::Study;

pub const KIND: Kind = Kind {
    name: "distribution",
    group: Group::Decaying,
    caption: "Distribution",
    shows: "scaled errors and their limiting Gaussian",
    needs: needs::run,
    draw,
};

/// A histogram reaches this many standard deviations to each side.
const REACH: f64 = 4.0;
const CURVE_POINTS: i32 = 60;
/// The median of a normal variable's absolute value, in standard deviations.
const MEDIAN_DEVIATION: f64 = 0.6745;

/// One case's errors in the shown coordinates, at the latest step.
struct Errors<'a> {
    subject: &'a Subject<'a, ()>,
    step: u64,
}

impl Errors<'_> {
    fn root_of_step(&self, coordinate: Quantity) -> f64 {
        let model = self.subject.model;
        model.step_sizes(self.step)[coordinate.places(model).start].sqrt()
    }

    fn scaled(&self, coordinate: Quantity) -> Vec<f64> {
        let place = coordinate.places(self.subject.model).start;
        let model = self.subject.model;
        let (centre, is_tracked) =
            (model.origin()[place].unwrap_or(f64::NAN), model.measures_tracking_error());
        let error = |sample: &Sample| match coordinate.part {
            Part::X if is_tracked => sample.tracking_error.get(place).copied().unwrap_or(f64::NAN),
            _ => sample.point[place] - centre,
        };
        let root = self.root_of_step(coordinate);
        self.subject.results.cloud.iter().map(|sample| error(sample) / root).collect()
    }

    /// The predicted covariance of two scaled errors.
    fn covariance(&self, a: Quantity, b: Quantity) -> Finding<f64> {
        let theory = &self.subject.case.theory;
        theory.model.agrees_with_solution()?;
        let (a, b) = b.part.pick((b, a), (a, b));
        let entry = |matrix: &Matrix| matrix[(a.index.unwrap_or(0), b.index.unwrap_or(0))];
        let (alpha, beta) = self.subject.model.alpha_beta(self.step);
        let unscaled = if theory.model.schedule.is_constant() {
            let blocks = theory.reduction()?.tracking_covariance(&theory.first_order()?.covariance);
            entry(match (a.part, b.part) {
                (_, Part::X) => &blocks.xx,
                (Part::X, Part::Y) => &blocks.xy,
                (Part::Y, Part::Y) => &blocks.yy,
            })
        } else {
            let limit = theory.limit();
            let (sigma, size) = match (a.part, b.part) {
                (_, Part::X) => (&limit.fast, alpha),
                (Part::X, Part::Y) => (&limit.cross, beta),
                (Part::Y, Part::Y) => (&limit.slow, beta),
            };
            entry(sigma.as_ref().map_err(Withheld::clone)?) * size
        };
        Ok(unscaled / (self.root_of_step(a) * self.root_of_step(b)))
    }

    fn add_histogram(&self, figure: &mut Draft, coordinate: Quantity) -> Finding<()> {
        let (values, variance) = (self.scaled(coordinate), self.covariance(coordinate, coordinate));
        let mut sizes: Vec<f64> = values.iter().map(|value| value.abs()).collect();
        linalg::sort(&mut sizes);
        let seen = sizes.get(sizes.len() / 2).map_or(0.0, |median| median / MEDIAN_DEVIATION);
        // The bins follow the prediction, and so hold still as paths arrive, unless the paths are far wider.
        let predicted = variance.as_ref().map_or(0.0, |variance| variance.sqrt());
        let reach = REACH * if seen > 1.5 * predicted { seen } else { predicted };
        if reach.is_normal() && !values.is_empty() {
            let bins = 2 * ((values.len() as f64).sqrt() as usize / 2).clamp(4, 20) + 1;
            let width = 2.0 * reach / bins as f64;
            let edge = |bin: usize| bin as f64 * width - reach;
            let mut bars: Vec<[f64; 3]> = (0..bins).map(|bin| [edge(bin), edge(bin + 1), 0.0]).collect();
            let mut outside = values.len();
            for value in values.iter().filter(|value| value.abs() <= reach) {
                bars[(((value + reach) / width) as usize).min(bins - 1)][2] +=
                    1.0 / (width * values.len() as f64);
                outside -= 1;
            }
            figure.add(self.subject.series(Role::Estimate, "simulation", Shape::Histogram(bars)));
            if outside > 0 {
                figure.note_case(
                    self.subject.case,
                    &format!("Outside the bins: {outside} of {} paths.", values.len()),
                );
            }
        } else if !values.is_empty() {
            figure.note_case(self.subject.case, "Most paths have no error to show.");
        }
        variance?;
        let density = |index: i32| {
            let deviations = REACH * f64::from(index) / f64::from(CURVE_POINTS);
            [deviations * predicted, libm::exp(-deviations * deviations / 2.0) / (predicted * TAU.sqrt())]
        };
        let curve = Shape::Line((-CURVE_POINTS..=CURVE_POINTS).map(density).collect());
        figure.series.extend(
            (predicted > 0.0).then(|| self.subject.series(Role::Asymptotic, "Gaussian limit", curve)),
        );
        Ok(())
    }

    fn add_cloud(&self, figure: &mut Draft, across: Quantity, up: Quantity) -> Finding<()> {
        let points = self.scaled(across).into_iter().zip(self.scaled(up)).map(<[f64; 2]>::from).collect();
        figure.add(self.subject.series(Role::Path, "paths", Shape::Cloud(points)));
        let covariance =
            [self.covariance(across, across)?, self.covariance(across, up)?, self.covariance(up, up)?];
        for share in [0.5, 0.95] {
            let ellipse = Shape::ellipse([0.0; 2], covariance, (-2.0 * libm::log(1.0 - share)).sqrt());
            figure.add(self.subject.series(Role::Asymptotic, "Gaussian limit: 50% and 95%", ellipse));
        }
        Ok(())
    }
}

fn axis(study: &Study, coordinate: Quantity) -> Axis {
    let index = coordinate.index.map_or(String::new(), |index| format!("_{{{}}}", index + 1));
    let own_step = study.cases.iter().find_map(|case| {
        let model = &case.theory.model;
        let (variable, _) = model.layout.coordinates().nth(coordinate.places(model).next()?)?;
        Some(model.schedule.steps()[variable.step].name.as_str())
    });
    let step = of_name(own_step.unwrap_or(coordinate.part.pick("alpha", "beta")), &["k".into()]);
    Axis::linear(&format!("$({}){index}/{step}^{{1/2}}$", error_of(study, coordinate.part)))
}

fn draw(study: &Study, panel: &Panel) -> Finding<Draft> {
    let usual = if Quantity::Y.size(study) > 0 { Quantity::Y } else { Quantity::X };
    let coordinates = chosen(study, panel, &[usual])?.into_iter().flat_map(|found| found.coordinates(study));
    let shown: Vec<Quantity> = coordinates.take(2).map(|found| found.within_part(study)).collect();
    let (&across, up) = (shown.first().unwrap_or(&usual), shown.get(1).copied());
    let up_axis = up.map_or(Axis::linear("density").reaching(0.0), |up| axis(study, up));
    let mut figure = Draft::new(Figure {
        plane: up.is_some(),
        ..Figure::new("Scaled errors", axis(study, across), up_axis)
    });

    for subject in &subjects(study, &[()], &|()| (String::new(), across.hue())) {
        if shown.iter().any(|coordinate| coordinate.places(subject.model).is_empty()) {
            continue;
        }
        figure.note_divergence(subject.case, subject.results);
        if let Some(reason) = shown.iter().find_map(|found| missing(study, found.part, subject.model)) {
            figure.note_case(subject.case, &reason.sentence);
            continue;
        }
        let errors = Errors { subject, step: subject.results.latest().map_or(0, |latest| latest.step) };
        figure.title = format!("Scaled errors at step {}", errors.step);
        let predicted = match up {
            Some(up) => errors.add_cloud(&mut figure, across, up),
            None => errors.add_histogram(&mut figure, across),
        };
        if let Err(reason) = predicted {
            figure.note_withheld(subject.case, "Gaussian limit", &reason);
        }
    }
    Ok(figure)
}
