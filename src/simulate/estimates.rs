//! From a run's sums to its [`Results`].

use super::accumulator::CheckpointTotals;
use super::failure::Failure;
use super::observe::{self, Iterate, Quantity};
use super::record::{Record, Time};
use super::results::{Bands, Checkpoint, Moments, Results, Sample, Tail, Trace};
use super::run::Run;
use super::summary::{Estimate, Summary};
use crate::policy::{DRIFT_ERRORS, DRIFT_SHARE, MIN_GAIN, MIN_PATHS_FOR_GAIN};
use crate::scenario::Part;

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
        for (part, level) in [(Part::X, moments.mse_x), (Part::Y, moments.mse_y)] {
            checks.extend(self.estimate(Quantity::ErrorDrift(part)).zip(level.map(|level| level.value)));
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
