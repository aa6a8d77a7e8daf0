//! From a run's sums to its [`Results`].

use super::accumulator::CheckpointTotals;
use super::failure::Failure;
use super::observe::{self, Iterate, Quantity};
use super::plan::tail_marks;
use super::rarity::Undersampled;
use super::record::{Record, Time};
use super::results::{Bands, Checkpoint, Moments, Results, Sample, Tail, Trace};
use super::run::Run;
use super::summary::{Estimate, Summary};
use crate::linalg::largest;
use crate::policy::{DRIFT_ERRORS, DRIFT_SHARE, MIN_GAIN, MIN_PATHS_FOR_GAIN, OUTLIER, TAIL_ROUNDING};
use crate::scenario::Part;

impl Run {
    /// The statistics as they stand. Once the run is done they depend only on its settings and its target.
    pub fn results(&self) -> Results {
        let mut results = Results {
            trace: self.trace(),
            guard_causes: self.model.update.guards.iter().map(|guard| guard.cause.clone()).collect(),
            ..Results::default()
        };
        for checkpoint in self.accumulator.totals.iter().filter(|checkpoint| checkpoint.total.paths > 0) {
            let Time::Step(step) = checkpoint.time else {
                let last = self.plan.settings.steps;
                let steps = [tail_marks(last)[0] + 1, last];
                results.tail = Some(Reader::new(self, &self.legend.tail, &checkpoint.total, steps).tail());
                continue;
            };
            results.checkpoints.push(
                Reader::new(self, &self.legend.instant, &checkpoint.total, [step; 2])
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
    /// The first and the last step that the record is about.
    steps: [u64; 2],
    undersampled: Option<Undersampled>,
}

impl<'a> Reader<'a> {
    fn new(run: &'a Run, legend: &'a [Quantity], record: &'a Record, steps: [u64; 2]) -> Self {
        let undersampled =
            (record.paths > 1).then(|| run.rarity.lacking(&run.model, record.paths, steps)).flatten();
        Self { run, legend, record, steps, undersampled }
    }

    fn column(&self, quantity: Quantity) -> Option<usize> {
        self.legend.iter().position(|&named| named == quantity)
    }

    fn estimate(&self, quantity: Quantity) -> Option<Estimate> {
        self.mean(&self.record.summaries[self.column(quantity)?])
    }

    fn mean(&self, summary: &Summary) -> Option<Estimate> {
        let estimate = summary.estimate(self.run.random)?;
        Some(Estimate { se: estimate.se.filter(|_| self.undersampled.is_none()), ..estimate })
    }

    /// This goes by the iterates themselves. What the control variate leaves of them is rounding in a linear model, and
    /// otherwise a power of the noise, and either has outliers where the errors have none.
    fn is_heavy_tailed(&self) -> bool {
        let (model, plain) = (&self.run.model, self.summaries(Iterate::Plain, false));
        let rounding = |(summary, centre): (&Summary, f64)| {
            TAIL_ROUNDING * largest(&[centre, summary.low, summary.high])
        };
        let roundings: Vec<f64> = plain.iter().zip(observe::centre(model)).map(rounding).collect();
        let (x, y) = model.split(&roundings);
        let has_heavy_square = |(quantity, rounding): (Quantity, f64)| {
            let summary = self.column(quantity).map(|column| &self.record.summaries[column]);
            // At one step, even the square of a light-tailed error often has one such value.
            let is_far_out = |square: &&Summary| {
                self.steps[0] < self.steps[1] || square.high > OUTLIER * OUTLIER * square.mean
            };
            summary
                .filter(is_far_out)
                .is_some_and(|square| square.is_heavy_tailed(rounding * square.high.sqrt()))
        };
        let squares = [(Quantity::FastError, largest(x)), (Quantity::SlowError(Iterate::Plain), largest(y))];
        plain.iter().zip(&roundings).any(|(summary, &rounding)| summary.is_heavy_tailed(rounding))
            || squares.into_iter().any(has_heavy_square)
    }

    /// The summaries of all coordinates of one iterate, which lie side by side.
    fn summaries(&self, kind: Iterate, variance_reduced: bool) -> &[Summary] {
        let first = self.column(Quantity::Coordinate { kind, index: 0, variance_reduced });
        first.map_or(&[], |first| &self.record.summaries[first..][..self.run.plan.size])
    }

    /// The mean of each coordinate, less the centre, and the control variate's gain. Among survivors, w's mean is not zero.
    fn coordinates(&self, kind: Iterate) -> Option<(Vec<Estimate>, Vec<f64>)> {
        let (plain, variance_reduced) = (self.summaries(kind, false), self.summaries(kind, true));
        let trusted = self.record.diverged() == 0
            && self.record.paths >= MIN_PATHS_FOR_GAIN
            && self.run.rarity.balances_control_variate(&self.run.model, self.record.paths, self.steps);
        let better = |(index, plain): (usize, &Summary)| {
            let reduced = variance_reduced
                .get(index)
                .filter(|reduced| trusted && MIN_GAIN * reduced.scatter < plain.scatter);
            let gain = reduced.map_or(1.0, |reduced| plain.scatter / reduced.scatter);
            Some((self.mean(reduced.unwrap_or(plain))?, gain))
        };
        plain.iter().enumerate().map(better).collect::<Option<_>>().filter(|_| !plain.is_empty())
    }

    fn moments(&self) -> Moments {
        let model = &self.run.model;
        let (offsets, gain) = self.coordinates(Iterate::Plain).unwrap_or_default();
        let placed =
            |(offset, centre): (&Estimate, f64)| Estimate { value: centre + offset.value, ..*offset };
        let origin = model.origin();
        let has_bias = origin.iter().any(Option::is_some) && !offsets.is_empty();
        let as_bias = |offsets: Vec<Estimate>| -> Vec<Estimate> {
            let unknown = Estimate { value: f64::NAN, se: None };
            offsets
                .into_iter()
                .zip(&origin)
                .map(|(offset, origin)| origin.map_or(unknown, |_| offset))
                .collect()
        };
        let error = |(number, (_, places))| match places == model.layout.places(Part::Y) {
            true => self.estimate(Quantity::SlowError(Iterate::Plain)),
            false => self.estimate(Quantity::VariableError(number)),
        };
        Moments {
            mean: offsets.iter().zip(observe::centre(model)).map(placed).collect(),
            bias: has_bias.then(|| as_bias(offsets)),
            errors: model.layout.variables().enumerate().map(error).collect(),
            mse_x: self.estimate(Quantity::FastError),
            mse_y: self.estimate(Quantity::SlowError(Iterate::Plain)),
            extrapolated_bias: self
                .coordinates(Iterate::Extrapolated)
                .filter(|_| has_bias)
                .map(|found| as_bias(found.0)),
            extrapolated_mse_y: self.estimate(Quantity::SlowError(Iterate::Extrapolated)),
            gain,
            heavy_tailed: self.undersampled.is_none() && self.is_heavy_tailed(),
            undersampled: self.undersampled,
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
            state: (0..model.state_variables.len()).map(|number| self.state(number)).collect(),
            bands,
            extent: extent.map(|(summary, centre)| [centre + summary.low, centre + summary.high]).collect(),
            elsewhere: self.estimate(Quantity::Elsewhere).map_or(0.0, |share| share.value),
        }
    }

    /// The means of a state variable's entries, whose columns lie side by side.
    fn state(&self, number: usize) -> Vec<Estimate> {
        let size = self.run.model.state_variables[number].inputs.len();
        let own = self
            .column(Quantity::State(number, 0))
            .map_or(&[][..], |first| &self.record.summaries[first..][..size]);
        own.iter().map(|summary| self.mean(summary)).collect::<Option<_>>().unwrap_or_default()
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
            checks.retain(|check| !check.1.is_nan());
        }
        let steady = |(drift, size): &(Estimate, f64)| {
            Some(drift.value.abs() <= DRIFT_ERRORS * drift.se? + DRIFT_SHARE * size)
        };
        checks.iter().map(steady).reduce(|all, one| Some(all? && one?))?
    }
}
