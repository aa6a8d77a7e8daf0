//! What a reader must be told before trusting a run's numbers.

use super::failure::Cause;
use super::results::{Checkpoint, Results};
use crate::linalg::largest;
use crate::model::Model;
use crate::policy::DIVERGENCE_BOUND;
use crate::report::{Remark, number, point};

/// An error below this share of the iterates' size has few correct digits left.
const ROUNDING: f64 = 1e-14;

impl Results {
    /// How many paths diverged, from which step and why, if any did.
    pub fn divergence(&self) -> Option<String> {
        let failure = self.failure.as_ref()?;
        let worst = self.checkpoints.iter().max_by_key(|checkpoint| checkpoint.diverged)?;
        let from = point(&failure.from);
        let cause = match failure.cause {
            Cause::Escaped => format!("it grew past {}", number(DIVERGENCE_BOUND)),
            Cause::Undefined => format!(
                "the drift at {from} is not a number, as with 0/0 or the logarithm or root of a negative number"
            ),
            Cause::Guard(number) => self.guard_causes[number].clone(),
            Cause::Kernel => {
                format!("at {from} a row of the noise’s kernel leaves [0, 1] or does not add up to 1")
            }
        };
        Some(match (worst.diverged, worst.paths) {
            (_, 1) => format!("The path diverged at step {}: {cause}.", failure.step),
            (diverged, paths) => {
                format!("{diverged} of {paths} paths diverged, the first at step {}: {cause}.", failure.step)
            }
        })
    }

    /// The last step at which rare outcomes were drawn too seldom for error bars, in words, if there is one.
    pub fn undersampling(&self) -> Option<String> {
        let mut backwards = self.checkpoints.iter().rev();
        let (step, lack) = backwards.find_map(|at| Some((at.step, at.moments.undersampled?)))?;
        let place = if self.checkpoints.len() > 1 { "Up to" } else { "At" };
        Some(format!("{place} step {step}: {}", lack.reason()))
    }

    /// The other warnings: heavy tails, another equilibrium, a lost h(y), and errors as small as rounding.
    pub fn notes(&self, model: &Model) -> Vec<Remark> {
        let Some(latest) = self.latest().filter(|latest| latest.diverged < latest.paths) else {
            return Vec::new();
        };
        let all_moments =
            || [Some(&latest.moments), self.tail.as_ref().map(|tail| &tail.moments)].into_iter().flatten();
        let mut notes = Vec::new();
        if let Some(text) = missing_moments(model) {
            notes.push(Remark::new("heavy tails", text));
        } else if let Some(reason) = model.mean.as_ref().ok().and_then(|mean| mean.bursts.as_ref()) {
            let loss = "Unless a projection holds the iterates, their MSE may then be infinite, and error bars do not hold.";
            notes.push(Remark::new("heavy tails", format!("{reason} {loss} The quantiles hold.")));
        } else if all_moments().any(|moments| moments.heavy_tailed) {
            notes.push(Remark::new("heavy tails", "The errors are heavy-tailed: one path carries over half of a variance. Means and their error \
                 bars may be far too small; the quantiles hold."));
        }
        if latest.elsewhere > 0.0 {
            notes.push(Remark::new("another equilibrium", format!(
                "{}% of the paths end nearer to another equilibrium than to the one that bias and MSE are measured from.",
                number(100.0 * latest.elsewhere)
            )));
        }
        if model.measures_tracking_error() && all_moments().any(|moments| moments.mse_x.is_none()) {
            notes.push(Remark::new(
                "lost target",
                "On some paths no h(y) was found, so the fast error has no mean there.",
            ));
        }
        if is_near_rounding(latest, model.dim_x()) {
            notes.push(Remark::new(
                "rounding",
                "An error is as small as the rounding of the iterates, so its value is not accurate.",
            ));
        }
        notes
    }
}

/// Which estimates lack the moments that they need, where a heavy-tailed draw reaches iterates that no projection holds.
fn missing_moments(model: &Model) -> Option<String> {
    let mut free = model.actual_drift.iter().enumerate().collect::<Vec<_>>();
    model.layout.projections().for_each(|(_, places)| free.retain(|(at, _)| !places.contains(at)));
    let tail = model.tail(&free.into_iter().map(|(_, &node)| node).collect::<Vec<_>>())?;
    let losses = [
        (1.0, "has no mean and an infinite MSE"),
        (2.0, "has an infinite MSE, and the error bar of its mean does not hold"),
        (4.0, "has an MSE whose error bar does not hold"),
    ];
    let (_, loss) = losses.into_iter().find(|&(order, _)| !tail.has_moment(order))?;
    Some(format!("{} So a variable that it moves {loss}. The quantiles hold.", tail.cause()))
}

fn is_near_rounding(checkpoint: &Checkpoint, fast: usize) -> bool {
    let (x, y) = checkpoint.extent.split_at(fast);
    [(checkpoint.moments.mse_x, x), (checkpoint.moments.mse_y, y)].into_iter().any(|(mse, extent)| {
        mse.is_some_and(|mse| mse.value > 0.0 && mse.value.sqrt() < ROUNDING * largest(extent.as_flattened()))
    })
}
