//! For which ratios κ = α/β a single time scale is stable.
//!
//! Haque, Khodadadian and Maguluri, section 4.2.1. A_κ is the Jacobian with its fast rows times κ. Its
//! determinant keeps its sign, so stability changes only where two eigenvalues add up to zero. Those κ
//! solve a generalised eigenvalue problem, which shows even a very narrow interval.

use super::local::rate;
use super::{Blocks, Theory};
use crate::linalg::{self, Matrix};
use crate::policy::{MAX_RATIO_SIZE, MAX_SOLVED_RATIO_SIZE};
use crate::report::{Finding, Withheld};
use crate::scenario::Part;

/// The scan covers this many decades to each side of the natural ratio, with this many points in each.
const DECADES: i32 = 7;
const POINTS_PER_DECADE: i32 = 4;
const BISECTIONS: usize = 44;
const CURVE_POINTS: i32 = 240;

/// The ratios κ for which −A_κ is Hurwitz.
#[derive(Clone, Debug, PartialEq)]
pub struct StableRatios {
    /// Open intervals in increasing order. The first may start at 0, and the last end at infinity.
    pub intervals: Vec<[f64; 2]>,
    /// True if they come from a scan alone, which can miss an interval narrower than a quarter decade.
    pub scanned: bool,
}

impl StableRatios {
    /// The intervals for `jacobian`.
    pub fn new(jacobian: &Blocks) -> Finding<Self> {
        let size = jacobian.whole.nrows();
        if jacobian.xy.is_empty() {
            return Err(Withheld::inapplicable(
                "The model has only one step size, so there is no ratio to choose.",
            ));
        }
        if size > MAX_RATIO_SIZE {
            return Err(Withheld::too_costly(format!(
                "The stable ratios α/β are sought for at most {MAX_RATIO_SIZE} variables."
            )));
        }
        let natural = natural_ratio(jacobian);
        let reach = DECADES * POINTS_PER_DECADE;
        // Off the round numbers, where worked examples have their ends.
        let on_grid =
            |step: i32| natural * libm::exp10((f64::from(step) + 0.123) / f64::from(POINTS_PER_DECADE));
        let mut probes: Vec<f64> = (-reach..=reach).map(on_grid).collect();
        let (lowest, highest) = (on_grid(-reach), on_grid(reach));
        let crossings = (size <= MAX_SOLVED_RATIO_SIZE).then(|| crossings(jacobian, on_grid(0))).flatten();
        let between = crossings.iter().flat_map(|crossings| crossings.windows(2));
        probes.extend(
            between.map(|pair| (pair[0] * pair[1]).sqrt()).filter(|at| (lowest..highest).contains(at)),
        );
        linalg::sort(&mut probes);

        let is_stable = |ratio: f64| Ok(rate(&jacobian.scaled_rows(ratio, 1.0))? > 0.0);
        let mut stable = is_stable(lowest)?;
        let mut ends = if stable { vec![0.0] } else { Vec::new() };
        for pair in probes.windows(2) {
            if is_stable(pair[1])? == stable {
                continue;
            }
            let (mut low, mut high) = (pair[0], pair[1]);
            for _ in 0..BISECTIONS {
                let middle = (low + high) / 2.0;
                *(if is_stable(middle)? == stable { &mut low } else { &mut high }) = middle;
            }
            ends.push((low + high) / 2.0);
            stable = !stable;
        }
        ends.extend(stable.then_some(f64::INFINITY));
        Ok(Self {
            intervals: ends.chunks(2).map(|pair| [pair[0], pair[1]]).collect(),
            scanned: crossings.is_none(),
        })
    }
}

/// The real parts of A_κ's eigenvalues, over the ratios at which they change.
#[derive(Clone, Debug)]
pub struct EigenvalueCurves {
    /// For the eigenvalue with the least real part, the next, and so on: points (κ, real part).
    pub branches: Vec<Vec<[f64; 2]>>,
    /// The size of the real parts that stay bounded as κ grows.
    pub height: f64,
}

impl EigenvalueCurves {
    pub(super) fn new(theory: &Theory) -> Finding<Self> {
        let (ratios, [x, y]) = (theory.stable_ratios()?, Part::ALL.map(|part| theory.model.moving(part)));
        let moving = [&x[..], &y].concat();
        let jacobian = &Blocks::new(linalg::entries(&theory.jacobian()?.whole, &moving, &moving), x.len());
        let mut marks = ratios.intervals.concat();
        marks.extend([natural_ratio(jacobian), theory.ratio(), 1.0]);
        marks.retain(|mark| mark.is_normal());
        linalg::sort(&mut marks);
        let (from, to) = (marks[0] / 20.0, marks[marks.len() - 1] * 20.0);

        let mut branches = vec![Vec::new(); jacobian.whole.nrows()];
        for index in 0..=CURVE_POINTS {
            let ratio = from * libm::pow(to / from, f64::from(index) / f64::from(CURVE_POINTS));
            let values = linalg::eigenvalues(&jacobian.scaled_rows(ratio, 1.0)).unwrap_or_default();
            branches.iter_mut().zip(values).for_each(|(branch, value)| branch.push([ratio, value.re]));
        }
        let radius = |matrix: &Matrix| linalg::spectral_radius(matrix).unwrap_or(0.0);
        let height =
            radius(&jacobian.yy).max(theory.reduction().map_or(0.0, |reduction| radius(&reduction.delta)));
        Ok(Self { branches, height: if height > 0.0 { height } else { radius(&jacobian.whole) } })
    }
}

/// The ratio at which the fast and the slow dynamics are alike in speed.
fn natural_ratio(jacobian: &Blocks) -> f64 {
    let size = |matrix: &Matrix| linalg::largest(matrix.as_slice());
    // The diagonal blocks and the loop through both do not depend on the units of x and y.
    let (fast, slow, coupling) =
        (size(&jacobian.xx), size(&jacobian.yy), size(&(&jacobian.yx * &jacobian.xy)));
    let candidates = [(slow * fast).max(coupling) / (fast * fast), slow * slow / coupling];
    candidates.into_iter().find(|ratio| ratio.is_normal()).unwrap_or(1.0)
}

/// The positive κ, in increasing order, at which two eigenvalues of A_κ may add up to zero.
fn crossings(jacobian: &Blocks, base: f64) -> Option<Vec<f64>> {
    let at_base = pair_sums(&jacobian.scaled_rows(base, 1.0));
    let change = linalg::solve(&at_base, &pair_sums(&jacobian.scaled_rows(1.0, 0.0))).ok()?;
    let values = linalg::eigenvalues(&change).ok()?;
    let ratios = values.iter().map(|value| base - value.re / (value.re * value.re + value.im * value.im));
    let mut ratios: Vec<f64> = ratios.filter(|ratio| ratio.is_normal() && *ratio > 0.0).collect();
    linalg::sort(&mut ratios);
    ratios.dedup();
    Some(ratios)
}

/// X ↦ A X + X Aᵀ on skew-symmetric X, whose eigenvalues are the sums of two eigenvalues of A.
fn pair_sums(a: &Matrix) -> Matrix {
    let pairs: Vec<(usize, usize)> = (0..a.nrows()).flat_map(|i| (0..i).map(move |j| (i, j))).collect();
    let term = |row, column, present: bool| if present { a[(row, column)] } else { 0.0 };
    Matrix::zeros(pairs.len(), pairs.len()).map_with_location(|row, column, _| {
        let ((i, j), (k, l)) = (pairs[row], pairs[column]);
        term(i, k, j == l) + term(j, l, i == k) - term(i, l, j == k) - term(j, k, i == l)
    })
}
