//! From a cloud to the errors that a simulation measures.

use std::ops::Range;

use super::cloud::Cloud;
use super::cubature::NEAR;
use crate::linalg::{self, Matrix};
use crate::model::{Model, Tracking};
use crate::report::{Finding, Withheld};
use crate::scenario::Part;
use crate::theory::Entry;

/// The forecast after some number of steps. An error that the model does not have is NaN.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// E z.
    pub mean: Vec<f64>,
    /// The covariance of z.
    pub covariance: Matrix,
    /// E z − z*, or the same from the declared solution.
    pub bias: Vec<f64>,
    /// The mean square of each coordinate of that error.
    squares: Vec<f64>,
    /// E‖x − h(y)‖², or the same from the declared solution.
    mse_x: f64,
    /// The cross term of x − h(y) and y − y*: see [`cross_term`](crate::theory::cross_term).
    pub cross: f64,
    /// The means of the first two coordinates of (x − h(y), y).
    pub(crate) tracking_mean: Vec<f64>,
    /// The variance of the first, their covariance, and the variance of the second.
    pub(crate) tracking_covariance: Vec<f64>,
    fast: usize,
}

impl Forecast {
    /// The readings of some clouds. Their searches for h(y) run side by side.
    pub(super) fn of_all(model: &Model, clouds: Vec<Cloud>) -> Vec<Self> {
        let tracking = model.tracking.as_ref().ok().filter(|_| model.measures_tracking_error());
        let axes: Vec<_> = clouds
            .iter()
            .map(|cloud| {
                tracking.map_or(Vec::new(), |_| linalg::covariance_factors(cloud.covariance.clone()))
            })
            .collect();
        let mut points = Vec::new();
        for (cloud, axes) in clouds.iter().zip(&axes) {
            let along = |axis: &Vec<f64>, score: f64| {
                cloud.mean.iter().zip(axis).map(|(mean, entry)| mean + score * entry).collect()
            };
            points.push(cloud.mean.as_slice().to_vec());
            points.extend(axes.iter().flat_map(|axis| [along(axis, NEAR), along(axis, -NEAR)]));
        }
        let (fast, origin) = (model.dim_x(), model.origin());
        let counts: Vec<usize> = axes.iter().map(|axes| 2 * axes.len() + 1).collect();
        let targets = tracking
            .filter(|_| !points.is_empty())
            .map_or(vec![None; points.len()], |tracking| targets(tracking, &points, &counts));
        // x − h(y), and as much of y as makes two coordinates.
        let error = |(z, target): (&Vec<f64>, Option<Vec<f64>>)| -> Vec<f64> {
            let error = z.iter().zip(target.unwrap_or(vec![f64::NAN; fast])).map(|(x, target)| x - target);
            error.chain(z[fast..].iter().copied()).chain([f64::NAN]).take(fast.max(2)).collect()
        };
        let mut errors = points.iter().zip(targets).map(error);

        let read = |(Cloud { mean, covariance }, axes): (Cloud, &Vec<Vec<f64>>)| {
            let bias: Vec<f64> =
                mean.iter().zip(&origin).map(|(mean, origin)| mean - origin.unwrap_or(f64::NAN)).collect();
            let squares: Vec<f64> =
                (0..bias.len()).map(|at| bias[at] * bias[at] + covariance[(at, at)].max(0.0)).collect();
            let errors: Vec<Vec<f64>> = errors.by_ref().take(2 * axes.len() + 1).collect();
            // Each coordinate of x − h(y) is taken as a parabola along each axis.
            let slope = |pair: &[Vec<f64>], row: usize| (pair[0][row] - pair[1][row]) / (2.0 * NEAR);
            let bend = |pair: &[Vec<f64>], row: usize| {
                (pair[0][row].midpoint(pair[1][row]) - errors[0][row]) / (NEAR * NEAR)
            };
            let pairs = || errors[1..].chunks(2);
            let mean_of = |row: usize| pairs().fold(errors[0][row], |mean, pair| mean + bend(pair, row));
            let covariance_of = |a: usize, b: usize| {
                pairs().fold(0.0, |sum, pair| {
                    sum + slope(pair, a) * slope(pair, b) + 2.0 * bend(pair, a) * bend(pair, b)
                })
            };
            let (mut mse_x, mut cross) = (0.0, 0.0);
            for row in 0..fast {
                let mean = mean_of(row);
                mse_x += covariance_of(row, row) + mean * mean;
                if let Some(paired) = bias.get(fast + row) {
                    let add = |sum, (pair, axis): (_, &Vec<f64>)| sum + slope(pair, row) * axis[fast + row];
                    cross = pairs().zip(axes).fold(cross, add) + mean * paired;
                }
            }
            if model.measures_x_from_solution() {
                mse_x = squares[..fast].iter().sum();
            }
            Self {
                mean: mean.as_slice().to_vec(),
                covariance,
                bias,
                squares,
                mse_x,
                cross,
                tracking_mean: vec![mean_of(0), mean_of(1)],
                tracking_covariance: vec![covariance_of(0, 0), covariance_of(0, 1), covariance_of(1, 1)],
                fast,
            }
        };
        clouds.into_iter().zip(&axes).map(read).collect()
    }

    /// The mean squared error of x or of y.
    pub fn mse(&self, part: Part) -> f64 {
        part.pick(self.mse_x, self.squared_error(self.fast..self.bias.len()))
    }

    /// The mean squared distance of some coordinates from the equilibrium, or from the declared solution.
    pub fn squared_error(&self, places: Range<usize>) -> f64 {
        self.squares[places].iter().sum::<f64>() + 0.0
    }

    /// The standard deviation of one coordinate.
    pub fn deviation(&self, place: usize) -> f64 {
        self.covariance[(place, place)].max(0.0).sqrt()
    }

    /// The reading in which each number lies `share` of the way to `other`'s.
    pub(super) fn towards(&self, other: &Self, share: f64) -> Self {
        let mix = |own: f64, other: f64| own + share * (other - own);
        let mixed = |own: &[f64], other: &[f64]| {
            own.iter().zip(other).map(|(&own, &other)| mix(own, other)).collect()
        };
        Self {
            mean: mixed(&self.mean, &other.mean),
            covariance: self.covariance.zip_map(&other.covariance, mix),
            bias: mixed(&self.bias, &other.bias),
            squares: mixed(&self.squares, &other.squares),
            mse_x: mix(self.mse_x, other.mse_x),
            cross: mix(self.cross, other.cross),
            tracking_mean: mixed(&self.tracking_mean, &other.tracking_mean),
            tracking_covariance: mixed(&self.tracking_covariance, &other.tracking_covariance),
            fast: self.fast,
        }
    }

    /// Its part of a report.
    pub(crate) fn entry(&self, model: &Model) -> Entry {
        let bias = |part: Part| {
            model.has_origin(model.layout.places(part)).map(|()| &self.bias[model.layout.places(part)])
        };
        let mse = |part: Part| -> Finding<f64> {
            model.has_error(part)?;
            Some(self.mse(part))
                .filter(|mse| !mse.is_nan())
                .ok_or_else(|| Withheld::unreliable("There is no single h(y) over the cloud of paths."))
        };
        let (x, y) = model.split(&self.mean);
        Entry::record([
            ("bias_x", bias(Part::X).into()),
            ("bias_y", bias(Part::Y).into()),
            ("mse_x", mse(Part::X).into()),
            ("mse_y", mse(Part::Y).into()),
            ("mean_x", x.into()),
            ("mean_y", y.into()),
            ("covariance", (&linalg::tidy_covariance(&self.covariance)).into()),
        ])
    }
}

/// h(y) at each of the `points`, of which each cloud has so many `counts`, its centre first. Where f̄ has several roots, a point
/// has none unless the search from its cloud's own root ends at the same one.
fn targets(tracking: &Tracking, points: &[Vec<f64>], counts: &[usize]) -> Vec<Option<Vec<f64>>> {
    let found = tracking.tracker.solve(points);
    if tracking.note().is_none() {
        return found;
    }
    let (mut restarts, mut first) = (points.to_vec(), 0);
    for count in counts {
        for (point, root) in restarts[first..first + count]
            .iter_mut()
            .filter_map(|point| Some((point, found[first].as_ref()?)))
        {
            point[..root.len()].copy_from_slice(root);
        }
        first += count;
    }
    let distance = |a: &[f64], b: &[f64]| a.iter().zip(b).fold(0.0, |most, (a, b)| (a - b).abs().max(most));
    let is_same = |own: &[f64], other: &[f64], point: &[f64]| {
        distance(own, other) <= 0.01 * distance(own, point) + 1e-9 * linalg::largest(own)
    };
    let both = found.into_iter().zip(tracking.tracker.solve(&restarts)).zip(points);
    both.map(|((own, other), point)| own.filter(|own| other.is_some_and(|other| is_same(own, &other, point))))
        .collect()
}
