//! The search for the isolated roots of a nonlinear averaged drift, and the reason if there are none.

use super::{distance, existence, flow, newton, shifted};
use crate::linalg::{self, Matrix, largest};
use crate::model::Recursion;
use crate::model::mean::{Field, cube_point, neighbours};
use crate::policy;
use crate::report::{Finding, Withheld, point};

/// The distances of further starts, in the model's own length.
const NEARBY: [f64; 3] = [1.0, 4.0, 16.0];
/// The distances of further starts in plain units: the first two always, the rest until a root is found.
const WIDER: [f64; 7] = [1.5, 6.0, 40.0, 1e-3, 1e3, 1e6, 1e9];

/// The distances of further starts, in the length over which F̄ bends.
const BEYOND_BEND: [f64; 4] = [2.0, -2.0, 10.0, -10.0];

/// An isolated root.
#[derive(Clone)]
pub(super) struct Root {
    pub point: Vec<f64>,
    /// None at a kink.
    pub jacobian: Option<Matrix>,
    pub attracting: bool,
    /// Whether the mean flow from the start ends there.
    pub reached: bool,
}

impl Root {
    /// A root of which it is not yet known whether it attracts.
    pub fn new(field: &Field, point: Vec<f64>) -> Self {
        Self { jacobian: field.true_jacobian(&point), point, attracting: false, reached: false }
    }

    /// Finds out whether it attracts the flow that has these `speeds`.
    pub fn judge(&mut self, field: &Field, speeds: &[f64]) {
        // Where the Jacobian leaves it open or is missing, those on every side decide.
        self.attracting =
            self.jacobian.as_ref().and_then(|jacobian| flow::attracts(jacobian, speeds)).unwrap_or_else(
                || {
                    neighbours(&self.point, 1e-4)
                        .iter()
                        .all(|beside| flow::attracts(&field.jacobian(beside), speeds) != Some(false))
                },
            );
    }
}

struct Search<'a> {
    field: &'a Field,
    start: &'a [f64],
    /// The dimension of x.
    fast: usize,
    roots: Vec<Root>,
    /// Why a point where F̄ seemed to vanish is no isolated root.
    obstacle: Option<Withheld>,
}

/// The isolated roots that were found, of which there is at least one.
pub(super) fn roots(recursion: &Recursion, field: &Field, speeds: &[f64]) -> Finding<Vec<Root>> {
    let (start, spread, fast) = (&recursion.start, recursion.spread, recursion.dim_x());
    let iterations = policy::search_iterations(start.len(), field.cost());
    let mut search = Search { field, start, fast, roots: Vec::new(), obstacle: None };
    (search.roots, search.obstacle) = recursion.memo.get(&(field, start, spread, fast), || {
        search.try_all_around(spread, iterations);
        (search.roots.clone(), search.obstacle.clone())
    });
    search.roots.iter_mut().for_each(|root| root.judge(field, speeds));

    // The flow has arrived once it is much closer to an attracting root than anything else of note is.
    let capture = |root: &Root| {
        let others = search.roots.iter().map(|other| distance(&other.point, &root.point));
        0.05 * others.filter(|&gap| gap > 0.0).fold(distance(start, &root.point), f64::min)
    };
    let traps: Vec<(&[f64], f64)> = search
        .roots
        .iter()
        .filter(|root| root.attracting)
        .map(|root| (&root.point[..], capture(root)))
        .collect();
    let arrived = |z: &[f64]| traps.iter().any(|&(root, radius)| distance(root, z) <= radius);
    let end = flow::follow(field, speeds, start, iterations.min(300), &arrived);
    let known = search.roots.len();
    if let Some(index) = search.try_from(&end, distance(&end, start)) {
        search.roots[known..].iter_mut().for_each(|root| root.judge(field, speeds));
        search.roots[index].reached = true;
    }

    // Paths that stay on a curve of roots are not described by a repelling point elsewhere.
    let telling = |root: &Root| root.attracting || search.obstacle.is_none();
    if search.roots.iter().any(telling) { Ok(search.roots) } else { Err(search.why_none(&end)) }
}

/// For each of the first `most` equations, how far from `root` it stops being nearly linear, along the line on which the
/// others hold. These lengths follow the model's units, whatever they are.
fn bends(field: &Field, root: &Root, most: usize) -> Vec<Vec<f64>> {
    let Some(Ok(inverse)) = root.jacobian.as_ref().map(linalg::inverse) else { return Vec::new() };
    let rounding = field.with_rounding(&root.point).1;
    let bend = |(row, line): (usize, &[f64])| {
        let is_bent = |&rise: &f64| {
            let misses = |rise: f64| {
                largest(&[field.at(&shifted(&root.point, rise, line))[row] - rise]) > 0.3 * rise.abs()
            };
            rise > 1e3 * rounding[row] && (misses(rise) || misses(-rise))
        };
        let rise = (-15..=15).map(|power| libm::exp10(power.into())).find(is_bent)?;
        Some(line.iter().map(|entry| rise * entry).collect())
    };
    inverse.as_slice().chunks(root.point.len()).enumerate().take(most).filter_map(bend).collect()
}

/// Whether the starts at plain distances have already searched as far as a bend, in every coordinate that it moves.
fn is_covered(bend: &[f64], length: f64) -> bool {
    let farthest = WIDER[1].max(NEARBY[2] * length);
    bend.iter().all(|entry| *entry == 0.0 || (0.05..=farthest).contains(&entry.abs()))
}

impl Search<'_> {
    /// Tries the start, whose paths `spread` so far, and points around the first root. The step sizes play no part in this.
    fn try_all_around(&mut self, spread: f64, iterations: usize) {
        let (field, start, size) = (self.field, self.start, self.start.len());
        self.try_from(start, 0.0);

        let centre = self.roots.first().map_or(start, |root| &root.point).to_vec();
        let length = distance(&centre, start).max(largest(&centre)).max(spread);
        let nearby = NEARBY.iter().map(|factor| factor * length).filter(|&radius| radius > 0.0);
        for (index, radius) in nearby.chain(WIDER).enumerate().take(iterations / 40) {
            if WIDER[2..].contains(&radius) && !(self.roots.is_empty() && self.obstacle.is_none()) {
                break;
            }
            let away = |share: f64| if share < 0.5 { share - 1.0 } else { share };
            let direction: Vec<f64> = cube_point(index, size).into_iter().map(away).collect();
            self.try_from(&shifted(&centre, radius, &direction), radius);
            self.try_from(&shifted(&centre, -radius, &direction), radius);
        }

        let bends = self.roots.first().map(|root| bends(field, root, iterations / 160)).unwrap_or_default();
        for bend in bends.iter().filter(|bend| !is_covered(bend, length)) {
            for factor in BEYOND_BEND {
                self.try_from(&shifted(&centre, factor, bend), factor.abs() * largest(bend));
            }
        }
    }

    /// Runs Newton's method from `start`, and returns the number of the isolated root that it ends at.
    fn try_from(&mut self, start: &[f64], scale: f64) -> Option<usize> {
        let found = newton::solve(self.field, start, start.len(), scale)?;
        let joined = |root: &Root| {
            let between = shifted(&found, 0.381_966, &shifted(&root.point, -1.0, &found));
            newton::is_root(self.field, &between, 4.0)
        };
        if let Some(known) = self.roots.iter().position(joined) {
            return Some(known);
        }
        let root = Root::new(self.field, found);
        if let Some(obstacle) = self
            .undefined_beside(&root.point)
            .or_else(|| self.not_isolated(&root))
            .or_else(|| self.only_fades(&root.point))
        {
            self.obstacle.get_or_insert(obstacle);
            return None;
        }
        self.roots.push(root);
        Some(self.roots.len() - 1)
    }

    /// The reason to give if ḡ is undefined where f̄ vanishes for the y of `z`.
    fn undefined_beside(&self, z: &[f64]) -> Option<Withheld> {
        let tracked = newton::solve(self.field, z, self.fast, 0.0)?;
        (!largest(&self.field.at(&tracked)).is_finite()).then(|| {
            Withheld::no_equilibrium("There is no isolated equilibrium: g is undefined where x = h(y).")
        })
    }

    /// The reason to give if a search that starts beside `root` ends at another root just as near.
    fn not_isolated(&self, root: &Root) -> Option<Withheld> {
        if root.jacobian.as_ref().is_some_and(|jacobian| linalg::inverse(jacobian).is_ok()) {
            return None;
        }
        let strays = |beside: &Vec<f64>| {
            let reach = distance(beside, &root.point);
            let found = newton::solve(self.field, beside, beside.len(), reach);
            found.is_some_and(|found| (0.05 * reach..5.0 * reach).contains(&distance(&found, &root.point)))
        };
        neighbours(&root.point, 0.01).iter().any(strays).then(|| {
            Withheld::no_equilibrium(format!(
                "There is no isolated equilibrium: the averaged drift vanishes on a whole curve or region, \
                 which holds {}.",
                point(&root.point)
            ))
        })
    }

    /// The reason to give if F̄ is zero at `z` only to within rounding, and stays so on some side.
    fn only_fades(&self, z: &[f64]) -> Option<Withheld> {
        (!existence::is_enclosed(self.field, z)).then(|| {
Withheld::no_equilibrium(format!("No equilibrium was found. The averaged drift fades towards 0, as at {}, but is not seen to reach it.", point(z)))
})
    }

    fn why_none(&self, end: &[f64]) -> Withheld {
        let start = self.start;
        if !largest(&self.field.at(start)).is_finite() && self.obstacle.is_none() {
            return Withheld::no_equilibrium(format!(
                "No equilibrium was found. The averaged drift is infinite or undefined at the start, {}.",
                point(start)
            ));
        }
        self.undefined_beside(start).or_else(|| self.obstacle.clone()).unwrap_or_else(|| {
            Withheld::no_equilibrium(format!(
                "No equilibrium was found, from the start or from points around it. The mean flow was \
                 followed as far as {}.",
                point(end)
            ))
        })
    }
}
