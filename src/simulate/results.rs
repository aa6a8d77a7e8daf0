//! The statistics of a run, as they stand.

use super::accumulator::CheckpointTotals;
use super::failure::Failure;
use super::observe::{self, Iterate, Quantity};
use super::record::{Record, Time};
use super::run::Run;
use super::summary::{Estimate, Summary};

/// The levels of a [`Band`].
pub const QUANTILES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];

/// The control variate is used for an estimate where it cuts the variance at least this many times, which luck
/// alone seldom does, as seen on at least so many paths.
const MIN_GAIN: f64 = 3.0;
const MIN_PATHS_FOR_GAIN: u64 = 8;
/// A run has not settled if a mean moves between the halves of the tail by more than this many standard
/// errors plus this share of its size.
const DRIFT_ERRORS: f64 = 4.0;
const DRIFT_SHARE: f64 = 0.02;

/// The [`QUANTILES`] of a quantity over the first 1,024 paths.
pub type Band = [f64; 5];

/// Means across the paths that have not diverged. What the model does not define is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moments {
    /// E z, for x and then y. It is empty if every path has diverged.
    pub mean: Vec<Estimate>,
    /// E z − z*.
    pub bias: Option<Vec<Estimate>>,
    /// E‖x − h(y)‖². It is also `None` if no h(y) was found on some path.
    pub mse_x: Option<Estimate>,
    /// E‖y − y*‖².
    pub mse_y: Option<Estimate>,
    /// The bias of the Richardson–Romberg iterate 2z₁ − z₂, if it was asked for.
    pub extrapolated_bias: Option<Vec<Estimate>>,
    /// Its E‖y − y*‖². In the tail, that of the extrapolated tail averages.
    pub extrapolated_mse_y: Option<Estimate>,
    /// For each coordinate, the factor by which the control variate cut the variance of the mean: 1 where it was not used.
    pub gain: Vec<f64>,
}

/// Quantiles at one step. All are missing in a run without curves.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bands {
    /// Of each coordinate of z. Only the first four of x and of y have them.
    pub coordinates: Vec<Option<Band>>,
    /// Of ‖x − h(y)‖².
    pub error_x: Option<Band>,
    /// Of ‖y − y*‖².
    pub error_y: Option<Band>,
    /// Of each of the model's measures.
    pub measures: Vec<Band>,
}

/// The paths at one step.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    /// k.
    pub step: u64,
    /// The paths that have been read here so far.
    pub paths: u64,
    /// Those of them that have diverged. All else is over the others, and whoever shows it must say so.
    pub diverged: u64,
    /// The means.
    pub moments: Moments,
    /// E Σᵢ (x − h(y))ᵢ (y − y*)ᵢ, over the coordinates that both have.
    pub cross: Option<Estimate>,
    /// The mean of each of the model's measures, or `None` where it is undefined on some path.
    pub measures: Vec<Option<Estimate>>,
    /// The quantiles.
    pub bands: Bands,
    /// The least and the greatest value of each coordinate.
    pub extent: Vec<[f64; 2]>,
    /// The share of the paths that are nearer to another equilibrium than to z*.
    pub elsewhere: f64,
}

/// Averages over the second half of the steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Tail {
    /// The paths that have reached the end so far.
    pub paths: u64,
    /// Those of them that have diverged, and are left out.
    pub diverged: u64,
    /// The moments, averaged over the tail.
    pub moments: Moments,
    /// E‖x̄ − x*‖² for each path's tail average x̄.
    pub averaged_mse_x: Option<Estimate>,
    /// E‖ȳ − y*‖² for each path's tail average ȳ.
    pub averaged_mse_y: Option<Estimate>,
    /// Whether bias and MSE agree between the halves of the tail. One random path, or one step, cannot tell.
    pub settled: Option<bool>,
}

/// The first few paths, at the checkpoints and at about a thousand evenly spread steps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// The steps.
    pub steps: Vec<u64>,
    /// `paths[path][coordinate]` runs along `steps`. It is NaN once the path has diverged.
    pub paths: Vec<Vec<Vec<f64>>>,
}

/// One path at the latest checkpoint.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// z.
    pub point: Vec<f64>,
    /// x − h(y), or nothing if the model has no h.
    pub tracking_error: Vec<f64>,
}

/// All that a run has found so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    /// The checkpoints reached, in order, and the target if it lies between two.
    pub checkpoints: Vec<Checkpoint>,
    /// The tail, once some paths have reached the end.
    pub tail: Option<Tail>,
    /// Sample paths.
    pub trace: Trace,
    /// Up to 2,048 paths at the latest checkpoint.
    pub cloud: Vec<Sample>,
    /// The first path to diverge.
    pub failure: Option<Failure>,
}

impl Results {
    /// The last step that has been read. In a finished run these are the final moments.
    pub fn latest(&self) -> Option<&Checkpoint> {
        self.checkpoints.last()
    }
}

impl Run {
    /// The statistics as they stand. Once the run is done they depend only on its settings and its target.
    pub fn results(&self) -> Results {
        let mut results = Results { trace: self.trace(), ..Results::default() };
        for checkpoint in self.accumulator.totals.iter().filter(|checkpoint| checkpoint.total.paths > 0) {
            let Time::Step(step) = checkpoint.time else {
                results.tail =
                    Some(Reader { run: self, legend: &self.legend.tail, record: &checkpoint.total }.tail());
                continue;
            };
            results.checkpoints.push(
                Reader { run: self, legend: &self.legend.instant, record: &checkpoint.total }
                    .checkpoint(step, checkpoint),
            );
            results.failure = Failure::first(results.failure, checkpoint.total.failure.clone());
            let sample = |values: &Vec<f64>| {
                let (point, error) = values.split_at(self.plan.size);
                Sample { point: point.to_vec(), tracking_error: error.to_vec() }
            };
            results.cloud = checkpoint.total.cloud.iter().map(sample).collect();
        }
        results
    }

    fn trace(&self) -> Trace {
        let size = self.plan.size;
        let along = |place: usize| self.frames.iter().map(|frame| frame.1[place]).collect();
        let paths = 0..self.frames.first().map_or(0, |frame| frame.1.len() / size);
        Trace {
            steps: self.frames.iter().map(|frame| frame.0).collect(),
            paths: paths.map(|path| (path * size..(path + 1) * size).map(along).collect()).collect(),
        }
    }
}

/// A record, with the names of its columns.
struct Reader<'a> {
    run: &'a Run,
    legend: &'a [Quantity],
    record: &'a Record,
}

impl Reader<'_> {
    fn column(&self, quantity: Quantity) -> Option<usize> {
        self.legend.iter().position(|&named| named == quantity)
    }

    fn estimate(&self, quantity: Quantity) -> Option<Estimate> {
        self.record.summaries[self.column(quantity)?].estimate(self.run.random)
    }

    /// The summaries of all coordinates of one iterate, which lie side by side.
    fn summaries(&self, kind: Iterate, variance_reduced: bool) -> &[Summary] {
        let first = self.column(Quantity::Coordinate { kind, index: 0, variance_reduced });
        first.map_or(&[], |first| &self.record.summaries[first..][..self.run.plan.size])
    }

    /// The mean of each coordinate, less the centre, and the control variate's gain. Among survivors, w's mean is not zero.
    fn coordinates(&self, kind: Iterate) -> Option<(Vec<Estimate>, Vec<f64>)> {
        let (plain, variance_reduced) = (self.summaries(kind, false), self.summaries(kind, true));
        let trusted = self.record.diverged() == 0 && self.record.paths >= MIN_PATHS_FOR_GAIN;
        let better = |(index, plain): (usize, &Summary)| {
            let reduced = variance_reduced
                .get(index)
                .filter(|reduced| trusted && MIN_GAIN * reduced.scatter < plain.scatter);
            let gain = reduced.map_or(1.0, |reduced| plain.scatter / reduced.scatter);
            Some((reduced.unwrap_or(plain).estimate(self.run.random)?, gain))
        };
        plain.iter().enumerate().map(better).collect::<Option<_>>().filter(|_| !plain.is_empty())
    }

    fn moments(&self) -> Moments {
        let model = &self.run.model;
        let (offsets, gain) = self.coordinates(Iterate::Plain).unwrap_or_default();
        let placed =
            |(offset, centre): (&Estimate, &f64)| Estimate { value: centre + offset.value, ..*offset };
        let has_bias = model.equilibrium.is_ok() && !offsets.is_empty();
        Moments {
            mean: offsets.iter().zip(observe::centre(model)).map(placed).collect(),
            bias: has_bias.then_some(offsets),
            mse_x: self.estimate(Quantity::FastError),
            mse_y: self.estimate(Quantity::SlowError(Iterate::Plain)),
            extrapolated_bias: self
                .coordinates(Iterate::Extrapolated)
                .filter(|_| has_bias)
                .map(|found| found.0),
            extrapolated_mse_y: self.estimate(Quantity::SlowError(Iterate::Extrapolated)),
            gain,
        }
    }

    /// The paths read and those that diverged, counting every copy of a path with no randomness.
    fn counts(&self) -> [u64; 2] {
        let copies = self.run.paths / self.run.simulated_paths();
        [self.record.paths * copies, self.record.diverged() * copies]
    }

    fn checkpoint(&self, step: u64, checkpoint: &CheckpointTotals) -> Checkpoint {
        let (model, [paths, diverged]) = (&self.run.model, self.counts());
        let centre = observe::centre(model);
        let mut bands = Bands { coordinates: vec![None; centre.len()], ..Bands::default() };
        for (&column, &band) in self.run.plan.banded.iter().zip(&checkpoint.bands) {
            match self.legend[column] {
                Quantity::Coordinate { index, .. } => {
                    bands.coordinates[index] = Some(band.map(|value| centre[index] + value))
                }
                Quantity::FastError => bands.error_x = Some(band),
                Quantity::SlowError(_) => bands.error_y = Some(band),
                _ => bands.measures.push(band),
            }
        }
        let extent = self.summaries(Iterate::Plain, false).iter().zip(centre);
        Checkpoint {
            step,
            paths,
            diverged,
            moments: self.moments(),
            cross: self.estimate(Quantity::Cross),
            measures: (0..model.measures.len())
                .map(|index| self.estimate(Quantity::Measure(index)))
                .collect(),
            bands,
            extent: extent.map(|(summary, centre)| [centre + summary.low, centre + summary.high]).collect(),
            elsewhere: self.estimate(Quantity::Elsewhere).map_or(0.0, |share| share.value),
        }
    }

    fn tail(&self) -> Tail {
        let (moments, [paths, diverged]) = (self.moments(), self.counts());
        Tail {
            paths,
            diverged,
            averaged_mse_x: self.estimate(Quantity::AveragedFastError),
            averaged_mse_y: self.estimate(Quantity::SlowError(Iterate::Averaged)),
            settled: self.settled(&moments),
            moments,
        }
    }

    fn settled(&self, moments: &Moments) -> Option<bool> {
        let mut checks = Vec::new();
        for (fast, level) in [(true, moments.mse_x), (false, moments.mse_y)] {
            checks.extend(self.estimate(Quantity::ErrorDrift { fast }).zip(level.map(|level| level.value)));
        }
        // A drift of the mean that is tiny beside the scatter of the paths matters to nobody.
        let floor = 1e-4 * checks.iter().map(|check| check.1).sum::<f64>().sqrt();
        if let Some((bias, (drifts, _))) = moments.bias.as_ref().zip(self.coordinates(Iterate::Drift)) {
            checks.extend(drifts.into_iter().zip(bias.iter().map(|bias| bias.value.abs() + floor)));
        }
        let steady = |(drift, size): &(Estimate, f64)| {
            Some(drift.value.abs() <= DRIFT_ERRORS * drift.se? + DRIFT_SHARE * size)
        };
        checks.iter().map(steady).reduce(|all, one| Some(all? && one?))?
    }
}
