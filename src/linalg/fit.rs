//! The least-squares line through points, with an interval for its slope.

/// The 97.5% point of the standard normal law.
const NORMAL_QUANTILE: f64 = 1.959_963_984_540_054;

/// A fitted line y = intercept + slope·x.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// The slope.
    pub slope: f64,
    /// The value at x = 0.
    pub intercept: f64,
    /// Half the width of the slope's 95% interval: the wider of what the points' standard errors imply
    /// and what their scatter about the line implies.
    pub margin: f64,
}

/// The line through `points`, each (x, y, standard error of y), with 0 for an error that is not known.
///
/// All points weigh the same, so that the slope of a slightly bent curve does not depend on where it was
/// measured best. There is no line without two different x, or with a value that is not finite.
pub fn fit_line(points: &[(f64, f64, f64)]) -> Option<Line> {
    let count = points.len() as f64;
    let total =
        |term: &dyn Fn(f64, f64, f64) -> f64| points.iter().map(|&(x, y, se)| term(x, y, se)).sum::<f64>();
    let square = |value: f64| value * value;
    let (mean_x, mean_y) = (total(&|x, _, _| x) / count, total(&|_, y, _| y) / count);
    let spread = total(&|x, _, _| square(x - mean_x));
    let slope = total(&|x, y, _| (x - mean_x) * (y - mean_y)) / spread;
    let intercept = mean_y - slope * mean_x;

    let mut margin = NORMAL_QUANTILE * total(&|x, _, se| square((x - mean_x) * se)).sqrt() / spread;
    if points.len() > 2 {
        let variance = total(&|x, y, _| square(y - intercept - slope * x)) / (count - 2.0);
        margin = margin.max(student_quantile(points.len() - 2) * (variance / spread).sqrt());
    }
    let distinct = points.iter().any(|point| point.0 != points[0].0);
    (distinct && slope.is_finite() && margin.is_finite()).then_some(Line { slope, intercept, margin })
}

/// As [`fit_line`], for points whose errors depend on one another, as do those of the same paths at several steps.
///
/// The margin holds however they correlate. It is infinite if an error is, and the scatter about the line plays no part.
pub fn fit_dependent_line(points: &[(f64, f64, f64)]) -> Option<Line> {
    let line = fit_line(&points.iter().map(|&(x, y, _)| (x, y, 0.0)).collect::<Vec<_>>())?;
    let mean = points.iter().map(|point| point.0).sum::<f64>() / points.len() as f64;
    let spread: f64 = points.iter().map(|point| (point.0 - mean) * (point.0 - mean)).sum();
    let weighted = points.iter().filter(|point| point.0 != mean).map(|&(x, _, se)| (x - mean).abs() * se);
    Some(Line { margin: NORMAL_QUANTILE * weighted.sum::<f64>() / spread, ..line })
}

/// The 97.5% point of Student's law, to three digits: a table, then the Cornish–Fisher expansion.
fn student_quantile(freedom: usize) -> f64 {
    let inverse = 1.0 / freedom as f64;
    let expansion = NORMAL_QUANTILE + inverse * (2.372_271 + inverse * (2.822_499 + inverse * 2.555_850));
    [12.706, 4.303, 3.182, 2.776, 2.571].get(freedom - 1).copied().unwrap_or(expansion)
}
