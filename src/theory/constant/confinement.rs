//! Assumption A.1 of Lamouri, Baudry and Gast: a set that holds the start, and that no step leaves.

use super::extent::rounded_out;
use super::matrices::SPECTRAL_ERROR;
use super::prover::{Measure, Prover, estimate, goal, too_large};
use super::{Extent, length};
use crate::graph::interval::{Enclosure, Goal, Interval, maximise};
use crate::graph::{Evaluator, Node};
use crate::linalg::{self, Matrix, largest, operator_norm};
use crate::policy::{
    BOX_GROWTH, MAX_DECIDING_OPERATIONS, MAX_FIRST_LOOK_OPERATIONS, MAX_SHARPENING_OPERATIONS, MAX_WIDENINGS,
};
use crate::report::{Finding, Withheld, point};
use crate::scenario::Region;
use crate::theory::Theory;

/// What keeps the iterates in a box.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keeper {
    /// No step leaves it, and no projection acts in it.
    Drift,
    /// The same holds of an ellipsoid inside it.
    Ellipsoid,
    /// A projection does, and may act.
    Projection,
}

/// The box over which all else is proved.
pub(super) struct Confinement {
    /// One that holds the iterates, or failing that the one asked for.
    pub extent: Extent,
    pub keeper: Finding<Keeper>,
    /// A point from which a step leaves the box that was asked for.
    pub exit: Option<Vec<f64>>,
}

/// One step, at every outcome.
struct Steps {
    /// F at each outcome.
    drift: Vec<Vec<Node>>,
    /// For each coordinate and each of its two ends, how far a step passes that end, which is one more input.
    overshoots: Vec<[Vec<Enclosure>; 2]>,
}

impl Confinement {
    pub fn new(theory: &Theory, mut prover: Finding<&mut Prover>, asked: &Extent) -> Self {
        let (model, limits) = (&theory.model, theory.model.layout.limits());
        let steps = prover.as_deref_mut().map_err(|reason| reason.clone()).and_then(Steps::new);
        let with_start = |ranges: &[[f64; 2]]| -> Vec<[f64; 2]> {
            let side = |axis: usize| {
                let (start, [low, high], [least, most]) = (model.start[axis], ranges[axis], limits[axis]);
                [low.max(least).min(start - model.spread), high.min(most).max(start + model.spread)]
            };
            (0..ranges.len()).map(side).collect()
        };
        let mut exit = None;
        let mut found = None;
        if let (Ok(steps), Ok(prover)) = (&steps, prover) {
            let free = |ranges: &Vec<[f64; 2]>| is_unprojected(theory, ranges);
            found = steps.widen(with_start(&asked.ranges), &limits, false, &mut exit).filter(free);
            if found.is_none() && model.layout.projections().next().is_some() {
                // The drift may hold the iterates well inside the region.
                let small: Vec<[f64; 2]> = model.start.iter().map(|&at| rounded_out([at, at], 1.0)).collect();
                found = steps.widen(with_start(&small), &limits, false, &mut None).filter(free);
            }
            if found.is_none()
                && let Some(ranges) = steps.around_ellipsoid(prover).filter(free)
            {
                return Self { extent: Extent { ranges, ..*asked }, keeper: Ok(Keeper::Ellipsoid), exit };
            }
        }
        exit = exit.filter(|z| asked.holds(z));
        if let Some(ranges) = found {
            return Self { extent: Extent { ranges, ..*asked }, keeper: Ok(Keeper::Drift), exit };
        }

        // A ball pulls a point towards its centre, so only the box around the whole ball is safe from it.
        let mut ranges = asked.ranges.clone();
        for (region, places) in model.layout.projections() {
            if matches!(region, Region::Ball { .. }) || steps.is_err() {
                ranges[places.clone()].copy_from_slice(&limits[places]);
            }
        }
        let walled = ranges == limits || (steps.is_ok() && model.layout.projections().next().is_some());
        let projected = walled.then(|| with_start(&ranges)).and_then(|ranges| match &steps {
            Ok(steps) => steps.widen(ranges, &limits, true, &mut None),
            Err(_) => largest(ranges.as_flattened()).is_finite().then_some(ranges),
        });
        if let Some(ranges) = projected {
            return Self { extent: Extent { ranges, ..*asked }, keeper: Ok(Keeper::Projection), exit };
        }
        let reason = steps.err().unwrap_or_else(|| {
            let leaves = exit.as_ref().map(|z| format!(" A step from {} leaves this one.", point(z)));
            Withheld::unreliable(format!(
                "No box was found that holds the iterates.{}",
                leaves.unwrap_or_default()
            ))
        });
        Self { extent: asked.clone(), keeper: Err(reason), exit }
    }
}

/// Whether the box lies in every projection's region.
fn is_unprojected(theory: &Theory, ranges: &[[f64; 2]]) -> bool {
    theory.model.layout.projections().all(|(region, places)| {
        let sides = ranges[places].iter().map(|&[low, high]| Interval::new(low, high));
        match region {
            Region::Box { min, max } => {
                sides.zip(min.iter().zip(max)).all(|(side, (&min, &max))| min <= side.low && side.high <= max)
            }
            Region::Ball { center, radius } => {
                let offsets: Vec<Interval> =
                    sides.zip(center).map(|(side, &at)| side - Interval::point(at)).collect();
                Interval::squares(&offsets).sqrt().high <= *radius
            }
        }
    })
}

impl Steps {
    fn new(prover: &mut Prover) -> Finding<Self> {
        let model = &prover.theory.model;
        if model.graph.depends(&model.drift, &model.draw_inputs()) {
            return Err(Withheld::unreliable(
                "A continuous draw may carry the iterates out of any box. A projection would prevent that.",
            ));
        }
        let drift = prover.at_outcomes(&model.drift)?;
        let graph = &mut prover.graph;
        let end = graph.input();
        let inputs = [&model.state[..], &[end]].concat();
        let (mut overshoots, mut cost) = (Vec::new(), 0);
        for (axis, size) in graph.parameters(&model.step_sizes(0)).into_iter().enumerate() {
            let mut pulls: Vec<Node> = drift.iter().map(|drift| drift[axis]).collect();
            pulls.sort_unstable();
            pulls.dedup();
            let mut sides = [Vec::new(), Vec::new()];
            for pull in pulls {
                let (room, step) = (graph.sub(end, model.state[axis]), graph.mul(size, pull));
                let below = graph.add(room, step);
                for (side, overshoot) in sides.iter_mut().zip([below, graph.neg(below)]) {
                    side.push(Enclosure::new(graph, &inputs, &[overshoot]));
                }
            }
            cost += sides.iter().flatten().map(Enclosure::cost).sum::<usize>();
            if cost > MAX_FIRST_LOOK_OPERATIONS {
                return Err(too_large());
            }
            overshoots.push(sides);
        }
        prover.afford(0).map(|()| Self { drift, overshoots })
    }

    /// Moves each end outwards, as far as its limit, until no step passes any. If `walled`, an end at its limit is safe.
    fn widen(
        &self,
        mut ranges: Vec<[f64; 2]>,
        limits: &[[f64; 2]],
        walled: bool,
        exit: &mut Option<Vec<f64>>,
    ) -> Option<Vec<[f64; 2]>> {
        let (size, mut work) = (ranges.len(), 0);
        for round in 0..=MAX_WIDENINGS {
            let mut domain: Vec<Interval> =
                ranges.iter().map(|&[low, high]| Interval::new(low, high)).collect();
            let deciding =
                if round == 0 { MAX_DECIDING_OPERATIONS / size } else { MAX_SHARPENING_OPERATIONS };
            let (mut wider, mut holds) = (ranges.clone(), true);
            for (axis, side) in (0..size).flat_map(|axis| [(axis, 0), (axis, 1)]) {
                let (end, limit, outwards) = (ranges[axis][side], limits[axis][side], [-1.0, 1.0][side]);
                let at_limit = outwards * end >= outwards * limit;
                if walled && at_limit {
                    continue;
                }
                let parts = &self.overshoots[axis][side];
                domain.truncate(size);
                domain.push(Interval::point(end));
                let goal = Goal { deciding, sharpening: 0, ..goal(0.0) };
                let found = maximise(&domain, parts.len(), goal, &mut |part, cell| {
                    estimate(Measure::Value, &parts[part], cell)
                });
                work += found.work;
                if found.bound <= 0.0 {
                    continue;
                }
                holds = false;
                if round == 0 && found.attained > 0.0 {
                    exit.get_or_insert_with(|| found.at[..size].to_vec());
                }
                if !at_limit {
                    let mut moved = ranges[axis];
                    moved[side] += outwards * BOX_GROWTH * domain[axis].width();
                    wider[axis][side] =
                        outwards * (outwards * rounded_out(moved, 2.0)[side]).min(outwards * limit);
                }
            }
            if holds {
                return Some(ranges);
            } else if wider == ranges || work > MAX_DECIDING_OPERATIONS {
                break;
            }
            ranges = wider;
        }
        None
    }

    /// For a linear model, the box around an ellipsoid ‖T(z − z*)‖ ≤ R that no step leaves. There is one if every outcome's
    /// step contracts in the norm that the averaged step's Lyapunov equation gives.
    fn around_ellipsoid(&self, prover: &mut Prover) -> Option<Vec<[f64; 2]>> {
        let (theory, model) = (prover.theory, &prover.theory.model);
        let equilibrium = model.equilibrium.as_ref().ok().filter(|_| theory.is_linear())?;
        let (root, size, steps) = (&equilibrium.point, model.state.len(), model.step_sizes(0));
        let scaled = |matrix: &Matrix| matrix.map_with_location(|row, _, entry| steps[row] * entry);
        let pull = scaled(equilibrium.jacobian.as_ref().ok()?);
        let lyapunov = linalg::lyapunov(&pull.transpose(), &scaled(&linalg::identity(size))).ok()?;
        let (values, vectors) = linalg::symmetric_eigen(&lyapunov).ok()?;
        let least =
            Some(values.iter().copied().fold(f64::INFINITY, f64::min)).filter(|&least| least > 0.0)?;
        let forward = vectors.transpose().map_with_location(|row, _, entry| entry * values[row].sqrt());
        let backward = vectors.map_with_location(|_, column, entry| entry / values[column].sqrt());
        let rounding = SPECTRAL_ERROR * size as f64 * largest(&values) / least;
        let size_of = |vector: Matrix| length((&forward * vector).as_slice());

        let offset = Matrix::from_vec(size, 1, theory.start_error().ok()?);
        let mut radius = size_of(offset) + operator_norm(&forward) * model.spread * (size as f64).sqrt();
        let pushes = Evaluator::new(&prover.graph, &model.state, &self.drift.concat()).at(root);
        for (columns, push) in prover.jacobians(&self.drift).ok()?.iter().zip(pushes.chunks(size)) {
            let slopes: Option<Vec<f64>> =
                columns.iter().flatten().map(|&node| prover.graph.value(node)).collect();
            let step = linalg::identity(size) - scaled(&Matrix::from_vec(size, size, slopes?));
            let loss = Some(1.0 - operator_norm(&(&forward * step * &backward)) - rounding)
                .filter(|&loss| loss > 0.0)?;
            radius = radius.max(size_of(scaled(&Matrix::from_vec(size, 1, push.to_vec()))) / loss);
        }
        let side = |(row, centre): (&Vec<f64>, &f64)| {
            let reach = (1.0 + rounding) * radius * length(row);
            rounded_out([centre - reach, centre + reach], 2.0)
        };
        let ranges: Vec<[f64; 2]> = linalg::rows(&backward).iter().zip(root).map(side).collect();
        largest(ranges.as_flattened()).is_finite().then_some(ranges)
    }
}
