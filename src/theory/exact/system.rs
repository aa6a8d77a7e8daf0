//! One step of the moment recursion, written once for numbers and for graph nodes.
//!
//! The recursion's *state* lists, for each noise state s, the lower triangle of Q(s) row by row,
//! without its last entry, which is always 1. So second moments come first, and means last.
//!
//! If the noise does not start from its stationary law, Q(s) is E[e eᵀ 1{state = s}] over a fixed reference probability of s.
//! Its last entry then moves too, and is listed.

use serde::{Deserialize, Serialize};

use super::polynomial::Product;
use crate::linalg::{Arithmetic, Floats, Matrix};

/// The outcomes that lead to one state and say the same about the state before.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Branch {
    /// The states before, with their probabilities given the branch.
    pub sources: Vec<(usize, f64)>,
    /// The state after.
    pub target: usize,
    /// The probability of the branch given that state.
    pub share: f64,
    /// The drift is G e. First comes the mean of G, then matrices N with Cov(G e) = Σ N e eᵀ Nᵀ. Each
    /// is a polynomial in the step sizes, with a coefficient for each of the system's `products`, stored row after row.
    pub factors: Vec<Vec<f64>>,
}

/// The recursion, on the noise states that are ever seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct System {
    /// For each coordinate, the place of its step size in the schedule.
    pub steps: Vec<usize>,
    /// The products of step sizes that the drift reads. The first is the empty one.
    pub products: Vec<Product>,
    /// The dimension of z.
    pub size: usize,
    /// The stationary law, or the reference law where there is a `first`.
    pub law: Vec<f64>,
    /// The law of the first state over the reference law, unless it is the stationary one.
    pub first: Option<Vec<f64>>,
    pub branches: Vec<Branch>,
}

/// The place of Q's entry (i, j) in one noise state's part of the state.
pub fn place(i: usize, j: usize) -> usize {
    i.max(j) * (i.max(j) + 1) / 2 + i.min(j)
}

impl System {
    /// The length of one noise state's part of the state.
    pub fn part(&self) -> usize {
        place(self.size, self.size) + usize::from(self.first.is_some())
    }

    /// The length of the state.
    pub fn unknowns(&self) -> usize {
        self.law.len() * self.part()
    }

    /// About how many operations a step takes.
    pub fn cost(&self) -> f64 {
        let width = (self.size + 1) as f64;
        let filled = |factor: &Vec<f64>| factor.iter().filter(|entry| **entry != 0.0).count() as f64;
        let cost = |branch: &Branch| {
            let products: f64 =
                branch.factors.iter().map(|factor| (2.0 * filled(factor) + width) * width).sum();
            products + width * width * branch.sources.len() as f64
        };
        self.branches.iter().map(cost).sum()
    }

    /// The state after one step with the schedule's `sizes`. `one` stands for each Q's last entry.
    pub fn step<A: Arithmetic>(
        &self,
        numbers: &mut A,
        state: &[A::Number],
        one: A::Number,
        sizes: &[A::Number],
    ) -> Vec<A::Number> {
        let (part, zero) = (self.part(), numbers.literal(0.0));
        let mut next = vec![zero; state.len()];
        for branch in &self.branches {
            let mut mixed = vec![zero; part];
            for &(source, probability) in &branch.sources {
                let probability = numbers.literal(probability);
                add_multiple(numbers, &mut mixed, probability, &state[source * part..]);
            }
            let moved = self.moved(numbers, branch, mixed, one, sizes);
            let share = numbers.literal(branch.share);
            add_multiple(numbers, &mut next[branch.target * part..], share, &moved);
        }
        next
    }

    /// What `branch` makes of one part of the state.
    fn moved<A: Arithmetic>(
        &self,
        numbers: &mut A,
        branch: &Branch,
        mut mixed: Vec<A::Number>,
        one: A::Number,
        sizes: &[A::Number],
    ) -> Vec<A::Number> {
        let (size, width, part) = (self.size, self.size + 1, self.part());
        let (zero, unit) = (numbers.literal(0.0), numbers.literal(1.0));
        mixed.resize(place(size, size) + 1, one);
        let mixed: Vec<_> = (0..width * width).map(|at| mixed[place(at / width, at % width)]).collect();

        let weight =
            |product: &Product| product.iter().fold(unit, |weight, &step| numbers.mul(weight, sizes[step]));
        let weights: Vec<_> = self.products.iter().map(weight).collect();

        let mut moved = vec![zero; part];
        for (index, factor) in branch.factors.iter().enumerate() {
            // H = I − D G for the mean, and −D N for the rest.
            let mut entries = vec![zero; size * width];
            for (&weight, coefficients) in weights.iter().zip(factor.chunks(size * width)) {
                let coefficients: Vec<_> = coefficients.iter().map(|entry| numbers.literal(-entry)).collect();
                add_multiple(numbers, &mut entries, weight, &coefficients);
            }
            let mut h = Vec::with_capacity(entries.len());
            for (at, entry) in entries.into_iter().enumerate() {
                let row = at / width;
                let change = numbers.mul(sizes[self.steps[row]], entry);
                h.push(if index == 0 && at % width == row { numbers.add(unit, change) } else { change });
            }
            let mut half = vec![zero; size * width];
            for (at, &entry) in h.iter().enumerate() {
                let row = &mut half[at / width * width..][..width];
                add_multiple(numbers, row, entry, &mixed[at % width * width..]);
            }
            let turned: Vec<_> = (0..width * size).map(|at| half[at % size * width + at / size]).collect();
            for (at, &entry) in h.iter().enumerate() {
                let row = &mut moved[place(at / width, 0)..][..=at / width];
                add_multiple(numbers, row, entry, &turned[at % width * size..]);
            }
            if index == 0 {
                moved[place(size, 0)..][..size].copy_from_slice(&turned[size * size..]);
            }
        }
        if self.first.is_some() {
            moved[part - 1] = mixed[width * width - 1];
        }
        moved
    }

    /// The step with constant `sizes` as a matrix that acts on the state followed by a 1.
    pub fn matrix(&self, sizes: &[f64]) -> Matrix {
        let (count, part) = (self.unknowns(), self.part());
        let mut matrix = Matrix::zeros(count + 1, count + 1);
        matrix[(count, count)] = 1.0;
        for (branch, entry) in
            self.branches.iter().flat_map(|branch| (0..=part).map(move |entry| (branch, entry)))
        {
            let probe = (0..part).map(|at| f64::from(at == entry)).collect();
            let moved = self.moved(&mut Floats, branch, probe, f64::from(entry == part), sizes);
            let mut add = |column: usize, probability: f64| {
                let sums = &mut matrix.as_mut_slice()[column * (count + 1) + branch.target * part..];
                add_multiple(&mut Floats, sums, branch.share * probability, &moved);
            };
            if entry == part {
                add(count, 1.0);
            } else {
                branch
                    .sources
                    .iter()
                    .for_each(|&(source, probability)| add(source * part + entry, probability));
            }
        }
        matrix
    }
}

/// E (z − z*)(z − z*)ᵀ, from one part of the state.
pub fn second_moments(size: usize, part: &[f64]) -> Matrix {
    Matrix::from_vec(size, size, (0..size * size).map(|at| part[place(at / size, at % size)]).collect())
}

/// The mean of Q over the noise states, as one part.
pub fn pooled(law: &[f64], part: usize, state: &[f64]) -> Vec<f64> {
    let mut total = vec![0.0; part];
    for (&mass, moments) in law.iter().zip(state.chunks(part)) {
        add_multiple(&mut Floats, &mut total, mass, moments);
    }
    total
}

/// sums += factor · terms, as far as both go.
fn add_multiple<A: Arithmetic>(
    numbers: &mut A,
    sums: &mut [A::Number],
    factor: A::Number,
    terms: &[A::Number],
) {
    if numbers.is_zero(factor) {
        return;
    }
    for (sum, &term) in sums.iter_mut().zip(terms) {
        let product = numbers.mul(factor, term);
        *sum = numbers.add(*sum, product);
    }
}
