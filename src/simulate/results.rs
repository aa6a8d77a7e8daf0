//! The statistics of a run, as they stand.

use super::failure::Failure;
use super::rarity::Undersampled;
use super::summary::Estimate;

/// The levels of a [`Band`].
pub const QUANTILES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];

/// The [`QUANTILES`] of a quantity over the first 1,024 paths.
pub type Band = [f64; 5];

/// Means across the paths that have not diverged. What the model does not define is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moments {
    /// E z, for x and then y. It is empty if every path has diverged.
    pub mean: Vec<Estimate>,
    /// E z − z*, where z* is the model's origin. An entry that has none is NaN.
    pub bias: Option<Vec<Estimate>>,
    /// E‖x − h(y)‖². It is also `None` if no h(y) was found on some path.
    pub mse_x: Option<Estimate>,
    /// E‖y − y*‖².
    pub mse_y: Option<Estimate>,
    /// E‖v − v*‖² for each variable of the layout.
    pub errors: Vec<Option<Estimate>>,
    /// The bias of the Richardson–Romberg iterate 2z₁ − z₂, if it was asked for.
    pub extrapolated_bias: Option<Vec<Estimate>>,
    /// Its E‖y − y*‖². In the tail, that of the extrapolated tail averages.
    pub extrapolated_mse_y: Option<Estimate>,
    /// For each coordinate, the factor by which the control variate cut the variance of the mean: 1 where it was not used.
    pub gain: Vec<f64>,
    /// Whether one path carries over half of the variance of a coordinate or of a squared error.
    pub heavy_tailed: bool,
    /// Present if rare outcomes were drawn too seldom. No mean over these steps then has a standard error.
    pub undersampled: Option<Undersampled>,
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
    /// The mean of each state variable's entries. It is empty for one that is undefined on some path.
    pub state: Vec<Vec<Estimate>>,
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
    /// Whether bias and MSE agree between the halves of the tail. With no standard errors, or one step, it cannot be told.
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
    /// What it means to break each of the model's guards.
    pub(super) guard_causes: Vec<String>,
}

impl Results {
    /// The last step that has been read. In a finished run these are the final moments.
    pub fn latest(&self) -> Option<&Checkpoint> {
        self.checkpoints.last()
    }
}
