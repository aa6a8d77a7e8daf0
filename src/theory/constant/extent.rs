//! The box of iterates over which assumptions are proved.

use crate::graph::Evaluator;
use crate::linalg::largest;
use crate::report::number;
use crate::theory::Theory;

/// Where a box comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The scenario gives it, or a projection does.
    Given,
    /// It holds the simulated paths.
    Paths,
    /// It holds the start and the equilibrium, or failing that h(y₀), with room for the noise.
    Guessed,
}

/// A box of iterates.
#[derive(Clone, Debug, PartialEq)]
pub struct Extent {
    /// The least and the greatest value of each coordinate of z.
    pub ranges: Vec<[f64; 2]>,
    /// Where the ranges come from that the scenario does not give.
    pub origin: Origin,
}

impl Extent {
    /// The user's ranges, else a projection's, else those `visited`, else a guess.
    pub(super) fn new(theory: &Theory, visited: Option<&[[f64; 2]]>) -> Self {
        let (model, limits) = (&theory.model, theory.model.layout.limits());
        let mut origin = Origin::Given;
        let mut room = None;
        let (x, y) = model.split(&model.start);
        let goal = theory
            .point()
            .map(<[f64]>::to_vec)
            .unwrap_or_else(|_| [&model.tracked(y, x).unwrap_or(x.to_vec()), y].concat());
        let mut range = |axis: usize| {
            let wanted = theory.constant.wanted_box.get(axis).and_then(Option::as_ref);
            if let Some(&given) = wanted.or(Some(&limits[axis]).filter(|ends| largest(*ends).is_finite())) {
                return given;
            }
            origin = if visited.is_some() { Origin::Paths } else { Origin::Guessed };
            let (start, centre) = (model.start[axis], goal[axis]);
            let [low, high] = visited.map(|ranges| ranges[axis]).unwrap_or_else(|| {
                let room: &Vec<f64> = room.get_or_insert_with(|| noise_room(theory));
                [start.min(centre) - room[axis], start.max(centre) + room[axis]]
            });
            let [low, high] = rounded_out(
                [low.min(centre).min(start - model.spread), high.max(centre).max(start + model.spread)],
                1.0,
            );
            [low.max(limits[axis][0]).min(high), high.min(limits[axis][1]).max(low)]
        };
        let ranges = (0..model.state.len()).map(&mut range).collect();
        Self { ranges, origin }
    }

    /// Whether the box holds `z`, up to rounding.
    pub fn holds(&self, z: &[f64]) -> bool {
        z.iter().zip(&self.ranges).all(|(value, ends)| {
            let slack = 1e-12 * largest(ends);
            (ends[0] - slack..=ends[1] + slack).contains(value)
        })
    }

    /// The box in words, such as "$x$ in [−1, 2] and $y$ in [0, 1]", for a model with `fast` fast variables.
    pub fn describe(&self, fast: usize) -> String {
        let side = |(name, ranges): (&str, &[[f64; 2]])| {
            let shown =
                ranges.iter().take(4).map(|&[low, high]| format!("[{}, {}]", number(low), number(high)));
            let shown: Vec<String> = shown.chain((ranges.len() > 4).then(|| "…".into())).collect();
            (!ranges.is_empty()).then(|| format!("${name}$ in {}", shown.join(" × ")))
        };
        let sides = [("x", &self.ranges[..fast]), ("y", &self.ranges[fast..])];
        sides.into_iter().filter_map(side).collect::<Vec<_>>().join(" and ")
    }
}

/// How far the noise may carry each coordinate: four predicted standard deviations, or failing that a
/// few times √step times the drift's size.
fn noise_room(theory: &Theory) -> Vec<f64> {
    let model = &theory.model;
    let axes = 0..model.state.len();
    if let Ok(predicted) = theory.first_order() {
        return axes.map(|axis| 4.0 * predicted.covariance[(axis, axis)].max(0.0).sqrt()).collect();
    }
    let mut size = 0.0_f64;
    if let (Ok(noise), Ok(mean)) = (theory.outcomes(), &model.mean) {
        let drift: Evaluator = noise.evaluator(&model.graph, &model.state, &mean.given_outcomes);
        noise.each(&drift, theory.point().unwrap_or(&model.start), &mut |_, values| {
            size = size.max(largest(values))
        });
    }
    let room = 3.0 * largest(&model.schedule.at(0)).sqrt() * size;
    vec![if room.is_finite() { room } else { 0.0 }; axes.len()]
}

/// A slightly wider range with round ends, so that it reads well and seldom changes. The ends keep about
/// so many `digits` of the width.
pub(super) fn rounded_out([low, high]: [f64; 2], digits: f64) -> [f64; 2] {
    if low >= high {
        let room = if low == 0.0 { 0.1 } else { 0.1 * low.abs() };
        return [low - room, low + room];
    }
    let per_unit = libm::pow(10.0, digits - libm::log10(high - low).round());
    [(low * per_unit).floor() / per_unit + 0.0, (high * per_unit).ceil() / per_unit + 0.0]
}
