//! How fast a simulated error falls with k: the slope of a line on log-log axes.

use super::Case;
use crate::linalg::{Line, fit_dependent_line};
use crate::policy::{FIT_ERRORS, SLOPE_SPAN};
use crate::report::{Finding, Withheld};
use crate::scenario::SlopeWindow;
use crate::simulate::{Estimate, Moments};

/// A line through log MSE against log k.
#[derive(Clone, Copy, Debug)]
pub struct Decay {
    /// The line. Its margin is for sampling alone, and is infinite where a point has no standard error.
    pub line: Line,
    /// The first and the last step that it was fitted to.
    pub steps: [u64; 2],
}

impl Case {
    /// The line through an error at the checkpoints within `window`.
    pub fn decay(&self, window: SlopeWindow, error: &dyn Fn(&Moments) -> Option<Estimate>) -> Finding<Decay> {
        let results = self.results().ok_or_else(|| Withheld::pending("Nothing has been simulated."))?;
        if let Some(cause) = results.divergence() {
            return Err(Withheld::diverged(&cause));
        }
        let last = results.latest().map_or(0.0, |latest| latest.step as f64);
        let [from, to] = match window {
            SlopeWindow::Late => [last / SLOPE_SPAN, last],
            SlopeWindow::Between(steps) => steps,
        };
        let within =
            || results.checkpoints.iter().filter(|at| (from.max(1.0)..=to).contains(&(at.step as f64)));
        let logarithms = |at: &crate::simulate::Checkpoint| {
            let Estimate { value, se } = error(&at.moments)?;
            (value > FIT_ERRORS * se.unwrap_or(0.0)).then(|| {
                (libm::log(at.step as f64), libm::log(value), se.map_or(f64::INFINITY, |se| se / value))
            })
        };
        let points: Vec<_> = within().map(logarithms).collect::<Option<_>>().ok_or_else(|| {
            Withheld::unreliable("At some steps of its window the error cannot be told from zero.")
        })?;
        let line = fit_dependent_line(&points).ok_or_else(|| {
            Withheld::inapplicable("Its window holds fewer than two of the steps that were read.")
        })?;
        Ok(Decay {
            line,
            steps: [within().next(), within().next_back()].map(|at| at.map_or(0, |at| at.step)),
        })
    }

    /// The window of the first panel that shows a slope against k.
    pub(super) fn slope_window(&self) -> SlopeWindow {
        self.scenario.panels.iter().find_map(|panel| panel.slope).unwrap_or(SlopeWindow::Late)
    }
}
