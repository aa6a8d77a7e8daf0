//! Reads the moment recursion off a linear model.
//!
//! Outcomes that differ only in an action, an independent draw or a continuous draw fall into one branch,
//! which keeps their mean and a factor of their covariance. So the cost of a step follows the pairs of
//! states that are joined, and not the number of outcomes.

use super::polynomial::{Product, expand};
use super::system::{Branch, System, place, second_moments};
use crate::graph::Node;
use crate::linalg::{Matrix, beyond_rounding};
use crate::policy::{MAX_EXACT_ENTRIES, MAX_EXACT_SETUP};
use crate::report::{Finding, Withheld};
use crate::theory::draws::Spread;
use crate::theory::{Moments, Outcomes, Theory};

const FINITE_ONLY: &str = "exact moments need noise whose state is finite";

impl System {
    /// The recursion from a `first` law of the noise's joint states, or else from the stationary one.
    pub fn new(theory: &Theory, first: Option<&[f64]>) -> Finding<Self> {
        Self::applies(theory)?;
        let (products, drifts) = drift_matrices(theory, theory.outcomes()?, true)?;
        Self::of(theory, products, drifts, first)
    }

    /// Fails for a model whose moments obey no closed recursion.
    pub fn applies(theory: &Theory) -> Finding<()> {
        theory.model.require_drift()?;
        theory.model.require_finite_state(FINITE_ONLY)?;
        if !theory.is_linear() {
            return Err(Withheld::inapplicable(
                "Exact moments need a drift that is affine in x and y, and a constant kernel.",
            ));
        }
        if theory.model.layout.projections().next().is_some() {
            return Err(Withheld::inapplicable(
                "A projection makes the step nonlinear, so there are no exact moments.",
            ));
        }
        theory.model.require_kernel_free_of_steps()
    }

    /// The model linearised at its equilibrium, with the kernel frozen there. What the kernel's own slope adds to the Jacobian is
    /// added at every outcome.
    pub fn linearised(theory: &Theory) -> Finding<Self> {
        theory.model.require_finite_state(FINITE_ONLY)?;
        let (noise, jacobian) = (theory.outcomes()?, &theory.jacobian()?.whole);
        let ((products, mut drifts), size) = (drift_matrices(theory, noise, true)?, jacobian.nrows());
        let limits = theory.model.reads_steps().then(|| drift_matrices(theory, noise, false)).transpose()?;
        for (row, column) in (0..size * size).map(|at| (at / size, at % size)) {
            let at = row * (size + 1) + column;
            let possible = limits
                .as_ref()
                .map_or(&drifts, |limits| &limits.1)
                .iter()
                .zip(&noise.weights)
                .filter(|(_, weight)| **weight > 0.0);
            let missing = beyond_rounding(
                jacobian[(row, column)],
                possible.map(|(drift, weight)| weight * drift.mean[at]).sum(),
            );
            drifts.iter_mut().for_each(|drift| drift.mean[at] += missing);
        }
        Self::of(theory, products, drifts, None)
    }

    fn of(
        theory: &Theory,
        products: Vec<Product>,
        drifts: Vec<Spread>,
        first: Option<&[f64]>,
    ) -> Finding<Self> {
        let (noise, size) = (theory.outcomes()?, theory.model.state.len());

        // A state that the reference law leaves out is never seen.
        let (reference, weights) = match first {
            None => (noise.law.clone(), noise.weights.clone()),
            Some(first) => {
                let reference = Matrix::from_vec(1, first.len(), even_where_reached(noise, first));
                (reference.as_slice().to_vec(), noise.drawn(&reference).as_slice().to_vec())
            }
        };
        let mut numbering = vec![0; noise.law.len()];
        let mut law = Vec::new();
        let mut sources = vec![Vec::new(); noise.next.len()];
        for (state, &mass) in reference.iter().enumerate().filter(|(_, mass)| **mass > 0.0) {
            numbering[state] = law.len();
            for &(outcome, probability) in &noise.transitions()[state] {
                sources[outcome].push((law.len(), mass * probability / weights[outcome]));
            }
            law.push(mass);
        }
        let mut groups: Vec<Vec<Vec<usize>>> = vec![Vec::new(); law.len()];
        for outcome in (0..noise.next.len()).filter(|&outcome| weights[outcome] > 0.0) {
            let groups = &mut groups[numbering[noise.next[outcome]]];
            match groups.iter_mut().find(|group| alike(&sources[group[0]], &sources[outcome])) {
                Some(group) => group.push(outcome),
                None => groups.push(vec![outcome]),
            }
        }

        let weight = |group: &Vec<usize>| group.iter().map(|&outcome| weights[outcome]).sum::<f64>();
        let mut branches = Vec::new();
        for (target, groups) in groups.iter().enumerate() {
            let arrivals: f64 = if first.is_some() { law[target] } else { groups.iter().map(weight).sum() };
            for group in groups {
                let total = weight(group);
                let members: Vec<_> =
                    group.iter().map(|&outcome| (weights[outcome] / total, &drifts[outcome])).collect();
                let sources = std::mem::take(&mut sources[group[0]]);
                branches.push(Branch {
                    sources,
                    target,
                    share: total / arrivals,
                    factors: factors(&members),
                });
            }
        }
        let steps = theory.model.layout.coordinates().map(|(variable, _)| variable.step).collect();
        let densities = |first: &[f64]| {
            first
                .iter()
                .zip(&reference)
                .filter(|pair| *pair.1 > 0.0)
                .map(|(mass, reference)| mass / reference)
                .collect()
        };
        Ok(Self { steps, products, size, law, first: first.map(densities), branches })
    }

    /// The state at the start, with each coordinate uniform within ± `spread` of `offset`.
    pub fn start(&self, offset: &[f64], spread: f64) -> Vec<f64> {
        let mut part = Vec::new();
        for (i, value) in offset.iter().enumerate() {
            part.extend(offset[..i].iter().map(|other| value * other));
            part.push(value * value + spread * spread / 3.0);
        }
        part.extend(offset);
        let Some(first) = &self.first else { return part.repeat(self.law.len()) };
        part.push(1.0);
        first.iter().flat_map(|density| part.iter().map(move |entry| density * entry)).collect()
    }
}

/// The law of the noise's first joint state, unless that is the stationary one.
pub(in crate::theory) fn first_law(theory: &Theory) -> Finding<Option<Vec<f64>>> {
    let model = &theory.model;
    if model.first_laws.iter().all(Option::is_none) {
        return Ok(None);
    }
    let (noise, mut joint) = (theory.outcomes()?, vec![1.0]);
    for (source, given) in model.sources.iter().zip(&model.first_laws) {
        let law = given.clone().map_or_else(|| model.stationary_at(source, &model.start), Ok)?;
        joint = law.iter().flat_map(|mass| joint.iter().map(move |earlier| earlier * mass)).collect();
    }
    let differs =
        joint.iter().zip(&noise.law).any(|(&first, &stationary)| beyond_rounding(first, stationary) != 0.0);
    Ok(differs.then_some(joint))
}

/// The uniform law on the states that can be reached from a `first` law.
fn even_where_reached(noise: &Outcomes, first: &[f64]) -> Vec<f64> {
    let mut is_reached = vec![false; first.len()];
    let mut pending: Vec<usize> = (0..first.len()).filter(|&state| first[state] > 0.0).collect();
    while let Some(state) = pending.pop() {
        if !std::mem::replace(&mut is_reached[state], true) {
            pending.extend(noise.transitions()[state].iter().map(|&(outcome, _)| noise.next[outcome]));
        }
    }
    let count = is_reached.iter().filter(|&&is_reached| is_reached).count() as f64;
    is_reached.into_iter().map(|is_reached| f64::from(is_reached) / count).collect()
}

/// The moments in a pooled `part` of the state, for `size` variables and U₀ = `slope`.
pub fn moments(fast: usize, size: usize, slope: Option<&Matrix>, part: &[f64]) -> Moments {
    Moments::new(fast, slope, &part[place(size, 0)..][..size], &second_moments(size, part))
}

/// G = [∂F/∂z, F(z*)] row after row, with its spread over the draws, for every outcome. F is taken `at_real_steps`, or as they go to 0.
///
/// Where F reads steps that change with k, G has a coefficient for each of some products of them, one after another.
fn drift_matrices(
    theory: &Theory,
    noise: &Outcomes,
    at_real_steps: bool,
) -> Finding<(Vec<Product>, Vec<Spread>)> {
    let (model, point) = (&theory.model, theory.point()?);
    let (size, samples) = (point.len(), noise.next.len() * (model.draws.len() + 1));
    let too_large =
        Withheld::too_costly("The model has too many variables and noise outcomes for exact moments.");
    let is_large = |entries: usize| {
        let factoring = samples as f64 * entries as f64 * entries.min(samples / noise.law.len()) as f64;
        samples as f64 * entries as f64 > MAX_EXACT_ENTRIES as f64 || factoring > MAX_EXACT_SETUP
    };
    if is_large(size * (size + 1)) {
        return Err(too_large);
    }
    let mut graph = model.graph.clone();
    let drift = if !(at_real_steps && model.reads_steps()) {
        model.drift.clone()
    } else if model.schedule.is_constant() {
        let drift = model.drift_at_first_steps(&mut graph);
        model.anchored(&mut graph, &drift)
    } else {
        model.anchored(&mut graph, &model.actual_drift)
    };
    let mut columns = graph.partial_derivatives(&drift, &model.state);
    columns.push(drift);
    let matrix: Vec<Node> = (0..size).flat_map(|row| columns.iter().map(move |column| column[row])).collect();
    let matrix = model.at_point(&mut graph, &matrix, point);
    let (products, matrix) = expand(&mut graph, &matrix, &model.step_inputs)?;
    if graph.exhausted()
        || is_large(matrix.len())
        || samples as f64 * graph.reachable(&matrix).len() as f64 > MAX_EXACT_SETUP
    {
        return Err(too_large);
    }
    let mut matrices = Vec::new();
    noise.spreads(model, graph, &matrix, &mut |_, spread| matrices.push(spread))?;
    Ok((products, matrices))
}

fn alike(a: &[(usize, f64)], b: &[(usize, f64)]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() <= 1e-14 * a.1)
}

/// The weighted mean of `members`, then as few vectors as have their covariance.
fn factors(members: &[(f64, &Spread)]) -> Vec<Vec<f64>> {
    // Sums are taken about the first member, so that an entry on which all agree is kept exactly.
    let first = &members[0].1.mean;
    let shift = |at: usize| {
        members.iter().map(|(probability, member)| probability * (member.mean[at] - first[at])).sum::<f64>()
    };
    let mean: Vec<f64> = (0..first.len()).map(|at| beyond_rounding(first[at], -shift(at))).collect();

    // Givens rotations fold each deviation into a triangular factor.
    let mut triangle = vec![Vec::new(); mean.len()];
    let deviations = members.iter().flat_map(|&(probability, member)| {
        let offset =
            member.mean.iter().zip(&mean).map(|(value, mean)| beyond_rounding(*value, *mean)).collect();
        [offset].into_iter().chain(member.factors.iter().cloned()).map(move |row| (probability.sqrt(), row))
    });
    for (weight, mut row) in deviations {
        row.iter_mut().for_each(|entry| *entry *= weight);
        for (pivot, kept) in triangle.iter_mut().enumerate() {
            if row[pivot] == 0.0 {
                continue;
            }
            if kept.is_empty() {
                *kept = row;
                break;
            }
            let length = libm::hypot(kept[pivot], row[pivot]);
            let (cos, sin) = (kept[pivot] / length, row[pivot] / length);
            for (kept, new) in kept.iter_mut().zip(&mut row).skip(pivot) {
                (*kept, *new) = (cos * *kept + sin * *new, beyond_rounding(cos * *new, sin * *kept));
            }
        }
    }
    triangle.retain(|row| !row.is_empty());
    triangle.insert(0, mean);
    triangle
}
