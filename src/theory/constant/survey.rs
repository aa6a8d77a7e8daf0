//! The constants of Lemma 1 and of Assumptions A.2 to A.4 in Lamouri, Baudry and Gast, as extremes over
//! sampled points of a box.
//!
//! Slopes are differences over a tiny share of the box, since those of the Poisson solution v would
//! otherwise need the kernel's derivatives at every point.

use super::confinement::Confinement;
use super::roughness::{self, Roughness};
use super::{Extent, length};
use crate::graph::Evaluator;
use crate::linalg::{self, Matrix, largest, operator_norm};
use crate::model::mean::Field;
use crate::report::{Finding, Withheld};
use crate::theory::{Blocks, Outcomes, Theory};

/// Roughly the operations that a survey should take, and those that it may take for its fewest points.
const BUDGET: f64 = 3e7;
const LIMIT: f64 = 6e8;
/// The fewest and the most points.
const POINTS: [f64; 2] = [4.0, 121.0];
/// The step of a difference, as a share of the box's width.
const NUDGE: f64 = 1e-7;

/// The constants of one drift, f or g.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sizes {
    /// M_f or M_g, which bounds its norm.
    pub size: f64,
    /// L_f or L_g, its Lipschitz constant in ‖Δx‖ + ‖Δy‖, for every outcome.
    pub lipschitz: f64,
    /// L_vf or L_vg, that of its Poisson solution.
    pub poisson_lipschitz: f64,
    /// μ_f or μ_g.
    pub monotonicity: f64,
}

/// The extremes over a box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Constants {
    /// Of the fast drift.
    pub f: Sizes,
    /// Of the slow drift.
    pub g: Sizes,
    /// M_S, which bounds ‖x‖ and ‖y‖.
    pub iterates: f64,
    /// M_h, which bounds ‖h‖ and M_g L_f/μ_f.
    pub tracked: f64,
    /// M_ξ, which bounds the centred noise, v, and the inner product of v with the error.
    pub noise: f64,
    /// L_K, the Lipschitz constant of the kernel's entries.
    pub kernel_lipschitz: f64,
    /// L_R, which bounds the Taylor remainder of F̄ over the squared distance.
    pub taylor: f64,
    /// n, the number of the noise's outcomes.
    pub outcomes: usize,
    /// The number of points sampled.
    pub points: usize,
}

impl Constants {
    /// n M_S M_ξ L_K, what the kernel's dependence on the iterates adds to a Lipschitz constant.
    pub(super) fn steering(&self) -> f64 {
        self.outcomes as f64 * self.iterates * self.noise * self.kernel_lipschitz
    }
}

/// The constants, and the points that speak against an assumption.
#[derive(Default)]
pub(super) struct Survey {
    pub constants: Constants,
    /// Where μ_f and μ_g are least.
    pub weakest: [Vec<f64>; 2],
    pub confinement: Confinement,
    /// Why the noise is no proper chain at some point.
    pub broken_noise: Option<Withheld>,
    /// A y for which h(y) was not found.
    pub untracked: Option<Vec<f64>>,
    /// A y whose h(y) the projection keeps x from reaching.
    pub barred: Option<Vec<f64>>,
    pub roughness: Roughness,
}

/// The model at one point.
struct Sample {
    /// F, with a column for each outcome.
    drift: Matrix,
    /// v, likewise.
    solution: Matrix,
    /// The probability of each outcome from each state, if it depends on the iterates.
    probabilities: Vec<f64>,
    /// The Jacobian of F̄.
    jacobian: Matrix,
}

struct Sampler<'a> {
    theory: &'a Theory,
    noise: &'a Outcomes,
    drift: Evaluator,
    /// Whether the kernel depends on the iterates.
    controlled: bool,
    mean: Field,
}

impl Survey {
    pub fn new(theory: &Theory, extent: &Extent) -> Finding<Self> {
        let model = &theory.model;
        let mean = model.mean.as_ref().map_err(Withheld::clone)?;
        mean.slow_withheld.clone().map_or(Ok(()), Err)?;
        let at_start;
        let noise = match theory.outcomes() {
            Ok(noise) => noise,
            Err(_) => {
                at_start = Outcomes::new(model, &model.start)?;
                &at_start
            }
        };
        let mut graph = model.graph.clone();
        let controlled = model.is_controlled();
        let sampler = Sampler {
            theory,
            noise,
            drift: noise.evaluator(&graph, &model.state, &mean.given_outcomes),
            controlled,
            mean: Field::new(&mut graph, &model.state, &mean.drift),
        };
        let count = sampler.affordable_points()?;
        let mut points = extent.points(count);
        points.extend(
            [theory.point().ok(), Some(&model.start[..])]
                .into_iter()
                .flatten()
                .filter(|z| extent.holds(z))
                .map(<[f64]>::to_vec),
        );

        let confinement = Confinement::new(theory, noise, &sampler.drift, extent, count);
        let mut survey = Self { confinement, ..Self::default() };
        let corner: Vec<f64> = extent.ranges.iter().map(|ends| largest(ends)).collect();
        let constants = &mut survey.constants;
        constants.iterates = length(&corner[..model.dim_x()]).max(length(&corner[model.dim_x()..]));
        (constants.f.monotonicity, constants.g.monotonicity) = (f64::INFINITY, f64::INFINITY);
        (constants.outcomes, constants.points) = (noise.next.len(), points.len());
        if let (Ok(z), Ok(reduction)) = (theory.point(), theory.reduction()) {
            survey.weaken(1, least_eigenvalue(&reduction.delta), &z[model.dim_x()..]);
        }

        let mut on_manifold: Vec<Vec<f64>> = Vec::new();
        for (index, z) in points.iter().enumerate() {
            let y = &z[model.dim_x()..];
            if on_manifold.last().is_none_or(|last| last[model.dim_x()..] != *y) {
                on_manifold.extend(survey.visit_manifold(&sampler, z));
            }
            let target = on_manifold.last().filter(|last| last[model.dim_x()..] == *y);
            // A linear model has the same slopes everywhere.
            let visited =
                survey.visit(&sampler, extent, z, target.map(|z| &z[..]), index == 0 || !theory.is_linear());
            survey.broken_noise = survey.broken_noise.or(visited.err());
        }
        let Constants { f, g, tracked, .. } = &mut survey.constants;
        raise(tracked, g.size * f.lipschitz / f.monotonicity);
        if !theory.is_linear() {
            points.extend(on_manifold.into_iter().filter(|z| extent.holds(z)));
            survey.roughness = roughness::find(theory, &mut graph, noise, extent, &points)?;
        }
        Ok(survey)
    }

    /// Takes h and μ_g at the y of `z`, and returns (h(y), y).
    fn visit_manifold(&mut self, sampler: &Sampler, z: &[f64]) -> Option<Vec<f64>> {
        let (theory, fast) = (sampler.theory, sampler.theory.model.dim_x());
        let (x, y) = z.split_at(fast);
        let Some(target) = (if fast == 0 { Some(Vec::new()) } else { theory.model.tracked(y, x) }) else {
            self.untracked.get_or_insert_with(|| y.to_vec());
            return None;
        };
        raise(&mut self.constants.tracked, length(&target));
        let mut regions = theory.model.layout.projections().filter(|(_, places)| places.end <= fast);
        if regions.any(|(region, places)| region.depth(&target[places]) < -1e-12 * largest(&target)) {
            self.barred.get_or_insert_with(|| y.to_vec());
        }
        let place = [&target, y].concat();
        // The proof needs f̄ to be monotone all the way to h(y), which may lie outside the box.
        self.weaken_fast(&sampler.mean.jacobian(&place), fast, &place);
        if let Ok(root) = theory.point() {
            let error = gap(y, &root[fast..]);
            if largest(&error) > 1e-9 * largest(y) {
                self.weaken(1, dot(&sampler.mean.at(&place)[fast..], &error) / dot(&error, &error), y);
            }
        }
        Some(place)
    }

    fn visit(
        &mut self,
        sampler: &Sampler,
        extent: &Extent,
        z: &[f64],
        target: Option<&[f64]>,
        slopes: bool,
    ) -> Finding<()> {
        let fast = sampler.theory.model.dim_x();
        let Some(here) = sampler.sample(z)? else { return Ok(()) };
        let mean = sampler.mean.at(z);
        let errors = [
            target.map(|target| gap(&z[..fast], &target[..fast])),
            sampler.theory.point().ok().map(|root| gap(&z[fast..], &root[fast..])),
        ];
        for (drift, solution) in
            here.drift.as_slice().chunks(z.len()).zip(here.solution.as_slice().chunks(z.len()))
        {
            let Constants { f, g, noise, .. } = &mut self.constants;
            for ((sizes, rows), error) in [f, g].into_iter().zip([0..fast, fast..z.len()]).zip(&errors) {
                let (drift, solution) = (&drift[rows.clone()], &solution[rows.clone()]);
                let product = error.as_ref().map_or(0.0, |error| dot(error, solution).abs());
                raise(&mut sizes.size, length(drift));
                raise(noise, length(&gap(drift, &mean[rows])).max(length(solution)).max(product));
            }
        }
        self.weaken_fast(&here.jacobian, fast, z);
        if slopes { self.visit_slopes(sampler, extent, z, &here) } else { Ok(()) }
    }

    fn visit_slopes(&mut self, sampler: &Sampler, extent: &Extent, z: &[f64], here: &Sample) -> Finding<()> {
        let (size, fast) = (z.len(), sampler.theory.model.dim_x());
        // Additive noise leaves v the same everywhere, but for this much.
        let rounding = 1e-14 * (largest(here.drift.as_slice()) + largest(here.solution.as_slice()));
        let mut slopes = Vec::new();
        for (axis, [low, high]) in extent.ranges.iter().enumerate() {
            let reach = if sampler.theory.is_linear() { 0.5 } else { NUDGE } * (high - low);
            let mut beside = z.to_vec();
            beside[axis] +=
                reach.max(1e-10 * z[axis].abs()).max(1e-100).copysign((low + high) / 2.0 - z[axis]);
            let (step, Some(there)) = (beside[axis] - z[axis], sampler.sample(&beside)?) else {
                return Ok(());
            };
            slopes.push(Sample {
                drift: (there.drift - &here.drift) / step,
                solution: (there.solution - &here.solution)
                    .map(|change| if change.abs() < rounding { 0.0 } else { change })
                    / step,
                probabilities: gap(&there.probabilities, &here.probabilities)
                    .iter()
                    .map(|change| change / step)
                    .collect(),
                jacobian: (there.jacobian - &here.jacobian) / step,
            });
        }
        let Constants { f, g, kernel_lipschitz, taylor, outcomes, .. } = &mut self.constants;
        for outcome in 0..*outcomes {
            let norms = |part: &dyn Fn(&Sample) -> &Matrix| {
                let columns =
                    slopes.iter().flat_map(|slope| &part(slope).as_slice()[outcome * size..][..size]);
                let blocks = Blocks::new(Matrix::from_vec(size, size, columns.copied().collect()), fast);
                [[&blocks.xx, &blocks.xy], [&blocks.yx, &blocks.yy]]
                    .map(|[x, y]| operator_norm(x).max(operator_norm(y)))
            };
            let (drift, solution) = (norms(&|slope| &slope.drift), norms(&|slope| &slope.solution));
            for (part, sizes) in [&mut *f, &mut *g].into_iter().enumerate() {
                raise(&mut sizes.lipschitz, drift[part]);
                raise(&mut sizes.poisson_lipschitz, solution[part]);
            }
        }
        for entry in 0..here.probabilities.len() {
            let gradient: Vec<f64> = slopes.iter().map(|slope| slope.probabilities[entry]).collect();
            raise(kernel_lipschitz, length(&gradient[..fast]).max(length(&gradient[fast..])));
        }
        let bends: Vec<f64> = slopes.iter().map(|slope| length(slope.jacobian.as_slice())).collect();
        raise(taylor, length(&bends) / 2.0);
        Ok(())
    }

    fn weaken_fast(&mut self, jacobian: &Matrix, fast: usize, place: &[f64]) {
        self.weaken(0, least_eigenvalue(&linalg::block(jacobian, (0, 0), (fast, fast))), place);
    }

    /// Lowers μ_f (`part` 0) or μ_g (`part` 1) to `value`, found at `place`.
    fn weaken(&mut self, part: usize, value: f64, place: &[f64]) {
        let sizes = if part == 0 { &mut self.constants.f } else { &mut self.constants.g };
        if value < sizes.monotonicity {
            (sizes.monotonicity, self.weakest[part]) = (value, place.to_vec());
        }
    }
}

impl Sampler<'_> {
    fn affordable_points(&self) -> Finding<usize> {
        let (size, noise) = (self.theory.model.state.len() as f64, self.noise);
        let (outcomes, states) = (noise.next.len() as f64, noise.law.len() as f64);
        let sample =
            outcomes * self.drift.cost() as f64 + states * states * (states + size) + self.mean.cost() as f64;
        let slopes = size * sample + 4.0 * outcomes * size * size * size;
        let (once, each) = if self.theory.is_linear() { (slopes, sample) } else { (0.0, sample + slopes) };
        let each = each + 10.0 * size * size * size;
        if once + POINTS[0] * each > LIMIT {
            return Err(Withheld::too_costly("The model is too large to be sampled over a box."));
        }
        Ok((BUDGET / each).clamp(POINTS[0], POINTS[1]) as usize)
    }

    /// Nothing where the drift is undefined, and an error where the noise is no proper chain.
    fn sample(&self, z: &[f64]) -> Finding<Option<Sample>> {
        let moved = self.controlled.then(|| Outcomes::new(&self.theory.model, z)).transpose()?;
        let noise = moved.as_ref().unwrap_or(self.noise);
        let drift = noise.values(&self.drift, z);
        let centred = noise.centred(&drift);
        let Ok(ahead) = noise.ahead(&centred) else { return Ok(None) };
        let solution =
            centred.map_with_location(|row, outcome, value| value + ahead[(row, noise.next[outcome])]);
        let mut probabilities = Vec::new();
        if self.controlled {
            probabilities.resize(noise.law.len() * noise.next.len(), 0.0);
            for (row, transitions) in probabilities.chunks_mut(noise.next.len()).zip(&noise.transitions) {
                transitions.iter().for_each(|&(outcome, probability)| row[outcome] = probability);
            }
        }
        Ok(Some(Sample { drift, solution, probabilities, jacobian: self.mean.jacobian(z) }))
    }
}

/// The least eigenvalue of the symmetric part: infinite of no rows, and NaN if there is none.
fn least_eigenvalue(matrix: &Matrix) -> f64 {
    linalg::symmetric_eigenvalues(matrix)
        .map_or(f64::NAN, |values| values.first().copied().unwrap_or(f64::INFINITY))
}

/// Raises `most` to `value`, unless that is undefined.
fn raise(most: &mut f64, value: f64) {
    *most = most.max(value);
}

fn gap(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
