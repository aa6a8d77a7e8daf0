//! Results as single named numbers, for the text of a lesson and for an author's own page.

use super::{Case, Moment, Point, Study, Sweep};
use crate::simulate::{Estimate, Moments};
use crate::theory;

/// The names that [`Study::values`] lists. None needs any theory beyond the equilibrium.
const LISTED: &str = "x_star y_star k diverged_paths mean_x mean_y bias_x bias_y mse_x mse_y se_mse_x se_mse_y \
                      tail_bias_x tail_bias_y tail_mse_x tail_mse_y exact_mse_x exact_mse_y exact_best \
                      slope_bias_x slope_bias_y slope_mse_x slope_mse_y slope_extrapolated_bias_y";

impl Study {
    /// The number called `name`, if there is one by now. A vector gives its first coordinate.
    ///
    /// | Names | Meaning |
    /// |---|---|
    /// | `mean_x`, `mean_y`, `bias_x`, `bias_y`, `mse_x`, `mse_y`, `extrapolated_bias_x`, `extrapolated_bias_y`, `extrapolated_mse_y` | At the latest step. None once a path has diverged |
    /// | `tail_` before those | Over the tail |
    /// | `cross`, a measure's name | At the latest step |
    /// | `averaged_mse_x`, `averaged_mse_y` | Of each path's tail average |
    /// | `se_` before any of the above | Its standard error |
    /// | `k`, `diverged_paths`, `diverged_step` | The latest step, the paths lost by then, and when the first was |
    /// | `exact_` before a bias or an MSE | Exact, after the last step |
    /// | `slope_`, `margin_` before a bias or an MSE | A sweep's log-log slope, and half its 95% interval |
    /// | `first_`, `last_` before a bias or an MSE | At a sweep's first and last point, with a bias as its norm |
    /// | `exact_best` | The swept value with the least exact MSE_y |
    /// | Those of [`theory::Theory::value`] | |
    ///
    /// These are of the first case. `mse_y_2` is of the second, and so on.
    pub fn value(&self, name: &str) -> Option<f64> {
        let of_later_case = || {
            let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
            let case = self.cases.get(name[stem.len()..].parse::<usize>().ok()?.checked_sub(1)?)?;
            case.value(stem.trim_end_matches('_'))
        };
        self.cases[0].value(name).or_else(of_later_case).filter(|value| !value.is_nan())
    }

    /// The main values of every case, and the measures.
    pub fn values(&self) -> Vec<(String, f64)> {
        let mut values = Vec::new();
        for (index, case) in self.cases.iter().enumerate() {
            let suffix = if index == 0 { String::new() } else { format!("_{}", index + 1) };
            let measures = case.theory.model.measures.iter().map(|(name, _)| name.as_str());
            let named = |name| Some((format!("{name}{suffix}"), case.value(name)?));
            values.extend(LISTED.split(' ').chain(measures).filter_map(named));
        }
        values
    }
}

impl Case {
    fn value(&self, name: &str) -> Option<f64> {
        self.estimate(name)
            .map(|estimate| estimate.value)
            .or_else(|| self.estimate(name.strip_prefix("se_")?)?.se)
            .or_else(|| self.count(name).map(|count| count as f64))
            .or_else(|| exact(self.exact_moments().ok()?, name.strip_prefix("exact_")?))
            .or_else(|| self.sweep.as_ref()?.value(name))
            .or_else(|| self.theory.value(name))
    }

    fn estimate(&self, name: &str) -> Option<Estimate> {
        let (model, results) =
            (&self.theory.model, self.results().filter(|results| results.failure.is_none())?);
        let (latest, tail) = (results.latest()?, results.tail.as_ref());
        if let Some(measure) = model.measures.iter().position(|(measure, _)| measure == name) {
            return latest.measures[measure];
        }
        match (name, name.strip_prefix("tail_")) {
            (_, Some(name)) => simulated(&tail?.moments, model.fast, name),
            ("averaged_mse_x", _) => tail?.averaged_mse_x,
            ("averaged_mse_y", _) => tail?.averaged_mse_y,
            ("cross", _) => latest.cross,
            _ => simulated(&latest.moments, model.fast, name),
        }
    }

    fn count(&self, name: &str) -> Option<u64> {
        let results = self.results()?;
        match name {
            "k" => Some(results.latest()?.step),
            "diverged_paths" => Some(results.latest()?.diverged),
            "diverged_step" => Some(results.failure.as_ref()?.step),
            _ => None,
        }
    }
}

impl Sweep {
    fn value(&self, name: &str) -> Option<f64> {
        if name == "exact_best" {
            let error = |point: &Point| Some((point.at[0], point.exact_moments().ok()?.mse_y));
            let errors = self.points.iter().filter(|_| self.is_done()).filter_map(error);
            return errors.min_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0);
        }
        let (reading, name) = name.split_once('_')?;
        let moment = Moment::PLAIN.iter().chain(&Moment::EXTRAPOLATED).find(|(known, _)| *known == name)?.1;
        match reading {
            "slope" => Some(self.slope(moment)?.slope),
            "margin" => Some(self.slope(moment)?.margin),
            "first" => Some(self.points.first()?.estimate(moment)?.value),
            "last" => Some(self.points.last()?.estimate(moment)?.value),
            _ => None,
        }
    }
}

fn simulated(moments: &Moments, fast: usize, name: &str) -> Option<Estimate> {
    let (vector, variable) = match name.rsplit_once('_')? {
        ("mse", "x") => return moments.mse_x,
        ("mse", "y") => return moments.mse_y,
        ("extrapolated_mse", "y") => return moments.extrapolated_mse_y,
        ("mean", variable) => (&moments.mean, variable),
        ("bias", variable) => (moments.bias.as_ref()?, variable),
        ("extrapolated_bias", variable) => (moments.extrapolated_bias.as_ref()?, variable),
        _ => return None,
    };
    match variable {
        "x" if fast > 0 => vector.first().copied(),
        "y" => vector.get(fast).copied(),
        _ => None,
    }
}

fn exact(moments: &theory::Moments, name: &str) -> Option<f64> {
    match name {
        "bias_x" => moments.bias_x.first().copied(),
        "bias_y" => moments.bias_y.first().copied(),
        "mse_x" => moments.mse_x,
        "mse_y" => Some(moments.mse_y),
        "cross" => moments.cross,
        _ => None,
    }
}
