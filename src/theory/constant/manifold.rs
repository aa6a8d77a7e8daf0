//! Bounds on h(y), and on the slow drift along it: G(y) = ḡ(h(y), y).
//!
//! h is enclosed by the interval Newton method, which also proves that it exists. The slopes of G are those of
//! Δ = ∂ḡ/∂y − ∂ḡ/∂x (∂f̄/∂x)⁻¹ ∂f̄/∂y.

use std::cell::Cell;

use super::matrices::{Solver, greatest_eigenvalue};
use super::prover::{Prover, goal};
use crate::graph::Node;
use crate::graph::interval::{Enclosure, Estimate, Goal, Interval, Maximum, maximise};
use crate::policy::EQUILIBRIUM_SLACK;
use crate::theory::Theory;

/// The most times that a guess at the range of h is widened.
const MAX_INFLATIONS: usize = 6;

pub(super) struct Manifold<'a> {
    theory: &'a Theory,
    /// F̄.
    mean: Enclosure,
    /// The box's x and y.
    fast: Vec<Interval>,
    slow: Vec<Interval>,
    /// Whether h(y) is known to lie in the box, so that a root outside it is another.
    confined: bool,
    work: Cell<usize>,
}

/// What holds for all y of a cell.
struct Patch {
    tracked: Vec<Interval>,
    /// G.
    drift: Vec<Interval>,
    /// Δ, column after column.
    slopes: Vec<Interval>,
}

impl<'a> Manifold<'a> {
    pub fn new(prover: &Prover<'a>, mean: &[Node], confined: bool) -> Self {
        let theory = prover.theory;
        let (fast, slow) = theory.model.split(&prover.domain);
        let (fast, slow) = (fast.to_vec(), slow.to_vec());
        Self { theory, mean: prover.enclosure(mean), fast, slow, confined, work: Cell::new(0) }
    }

    /// The range of each coordinate of h.
    pub fn range(&self) -> Vec<Interval> {
        let whole = goal(f64::MAX);
        let shares = 2 * self.fast.len();
        let goal = Goal { deciding: whole.deciding / shares, sharpening: whole.sharpening / shares, ..whole };
        let end = |axis: usize, sign: f64| {
            let of = |patch: Option<Patch>| {
                patch.map_or(Interval::UNKNOWN, |patch| patch.tracked[axis] * Interval::point(sign))
            };
            let found = maximise(&self.slow, 1, goal, &mut |_, cell| {
                let Some((y, x)) = self.anchor(cell) else { return self.lost() };
                let there = of(self.patch(&Interval::points(&y), &x)).low;
                self.estimate(cell, of(self.patch(cell, &x)).most(), (y, there))
            });
            sign * found.bound
        };
        (0..self.fast.len()).map(|axis| Interval::new(end(axis, -1.0), end(axis, 1.0))).collect()
    }

    /// The greatest −⟨G(y), y − y*⟩/‖y − y*‖², which is −μ_g. Next to y* that is 0/0, but it is at most the greatest
    /// eigenvalue of −Δ on the way from y*.
    pub fn weakest_pull(&self, root: &[f64], threshold: f64) -> Maximum {
        let size = root.len();
        let around =
            |(&at, side): (&f64, &Interval)| Interval::point(at).widened(EQUILIBRIUM_SLACK * side.abs().high);
        let goal_cell: Vec<Interval> = root.iter().zip(&self.slow).map(around).collect();
        let push = |slopes: Vec<Interval>| {
            greatest_eigenvalue(&slopes.iter().map(|&slope| -slope).collect::<Vec<_>>(), size)
        };
        let quotient = |cell: &[Interval], drift: &[Interval]| {
            let error: Vec<Interval> = cell.iter().zip(&goal_cell).map(|(&y, &root)| y - root).collect();
            match (drift, &error[..]) {
                (&[drift], &[error]) => -drift / error,
                _ => -Interval::dot(drift.iter().copied(), error.iter().copied()) / Interval::squares(&error),
            }
        };
        let at_root = self.theory.reduction().map(|found| push(Interval::points(found.delta.as_slice())).low);
        let at_root = at_root.unwrap_or(f64::NEG_INFINITY);

        maximise(&self.slow, 1, goal(threshold), &mut |_, cell| {
            let Some((y, x)) = self.anchor(cell) else { return self.lost() };
            let centre = Interval::points(&y);
            let Some(there) = self.patch(&centre, &x) else { return self.lost() };
            let mut bound = self.patch(cell, &x).map_or(f64::INFINITY, |patch| {
                let narrowed = |row: usize| {
                    let offsets = cell.iter().zip(&centre).map(|(&side, &centre)| side - centre);
                    let slopes = patch.slopes.iter().skip(row).step_by(size).copied();
                    patch.drift[row].meet(there.drift[row] + Interval::dot(slopes, offsets))
                };
                quotient(cell, &(0..size).map(narrowed).collect::<Vec<_>>()).most()
            });
            let way: Vec<Interval> =
                cell.iter().zip(&goal_cell).map(|(side, &root)| side.hull(root)).collect();
            if let Some(patch) = self.patch(&way, &x) {
                bound = bound.min(push(patch.slopes).most());
            }
            let value = quotient(&centre, &there.drift).low;
            self.estimate(cell, bound, if value > at_root { (y, value) } else { (root.to_vec(), at_root) })
        })
    }

    /// The centre of `cell`, and about h there.
    fn anchor(&self, cell: &[Interval]) -> Option<(Vec<f64>, Vec<f64>)> {
        let y: Vec<f64> = cell.iter().map(|side| side.centre()).collect();
        let guess: Vec<f64> = self.fast.iter().map(|side| side.middle()).collect();
        let x = if guess.is_empty() { guess } else { self.theory.model.tracked(&y, &guess)? };
        let inside =
            |(&x, side): (&f64, &Interval)| side.widened(EQUILIBRIUM_SLACK * side.abs().high).holds(x);
        (!self.confined || x.iter().zip(&self.fast).all(inside)).then_some((y, x))
    }

    /// Encloses the root of f̄(·, y) near `x`, for every y of `cell`.
    fn patch(&self, cell: &[Interval], x: &[f64]) -> Option<Patch> {
        let (fast, from) = (x.len(), Interval::points(x));
        let over = |x: &[Interval]| {
            self.work.set(self.work.get() + self.mean.cost() + fast * fast * (fast + cell.len()));
            self.mean.over(&[x, cell].concat())
        };
        let mut found = over(&from);
        let residual = found.values[..fast].to_vec();
        let mut trial = from.clone();
        for _ in 0..MAX_INFLATIONS {
            let solver = Solver::new(&found.slopes[..fast])?;
            let tracked: Vec<Interval> =
                from.iter().zip(solver.solve(&residual)).map(|(&x, step)| x - step).collect();
            if tracked.iter().zip(&trial).all(|(new, old)| old.low < new.low && new.high < old.high) {
                let (f, g) = found.slopes.split_at(fast);
                let column = |axis: usize| {
                    let follows = solver.solve(&f.iter().map(|row| row[axis]).collect::<Vec<_>>());
                    g.iter().map(move |row| {
                        row[axis] - Interval::dot(row.iter().copied(), follows.iter().copied())
                    })
                };
                let slopes = (fast..fast + cell.len()).flat_map(column).collect();
                return Some(Patch { tracked, drift: found.values[fast..].to_vec(), slopes });
            }
            let inflated = |(new, &x): (&Interval, &Interval)| {
                let both = new.hull(x);
                both.widened(0.1 * both.width() + 4.0 * f64::EPSILON * both.abs().high + 1e-200)
            };
            trial = tracked.iter().zip(&from).map(inflated).collect();
            found = over(&trial);
        }
        None
    }

    fn estimate(&self, cell: &[Interval], bound: f64, witness: (Vec<f64>, f64)) -> Estimate {
        let weights = cell.iter().zip(&self.slow).map(|(side, whole)| side.width() / whole.width()).collect();
        Estimate { bound, witness: Some(witness), weights, work: self.work.take() }
    }

    /// For a cell at whose centre there is no h(y). Splitting it would not help.
    fn lost(&self) -> Estimate {
        let weights = vec![0.0; self.slow.len()];
        Estimate { bound: f64::INFINITY, witness: None, weights, work: self.work.take() }
    }
}
