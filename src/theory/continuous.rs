//! Γ and the noise's memory where the noise has continuous state.
//!
//! Write F = Σ cₘ ψₘ, where the ψₘ are monomials of that state and the cₘ read z and the step's noise. Let Rₘ(s) be the sum over
//! all earlier steps of E[(F − F̄) ψₘ 1{state s}], with F from the earlier step. It solves the same linear system as the moments of
//! the ψₘ. Weighting cₘ by it gives the sum of F's autocovariances, and weighting ∇cₘ by it gives E[(∇u) D F].

use std::cell::OnceCell;

use super::{Outcomes, Theory, cached};
use crate::graph::{Degree, Graph, Node};
use crate::linalg::{self, Failure, Matrix};
use crate::model::Recursion;
use crate::model::continuous::{Expander, MomentSystem, Monomial, product};
use crate::noise::Averager;
use crate::policy::{MAX_STATE_ENTRIES, MAX_STATE_OPERATIONS};
use crate::report::{Finding, Reason, Withheld};
use crate::sorting::distinct;

/// The drift as a polynomial in the continuous state, with the moments that its square needs.
pub(super) struct StateNoise {
    /// The model, with the nodes below in its graph.
    model: Recursion,
    /// For each term of F its coordinate, and its monomial as a place in `read`.
    terms: Vec<(usize, usize)>,
    coefficients: Vec<Node>,
    /// The places in the `system` of the monomials that F reads. The first is 1.
    read: Vec<usize>,
    system: MomentSystem,
    /// For each state, the moments of each monomial of the `system` (row) times each one that F reads.
    products: Vec<Matrix>,
    /// For each outcome, the states that draw it and their probabilities of doing so.
    origins: Vec<Vec<(usize, f64)>>,
    at_equilibrium: OnceCell<Finding<LongRun>>,
    fourth_moments: OnceCell<Finding<()>>,
}

/// What a polynomial in the state adds up to over time.
struct LongRun {
    covariance: Matrix,
    /// Rₘ for each monomial, with a column for each state.
    earlier: Vec<Matrix>,
}

impl Theory {
    pub(super) fn state_noise(&self) -> Finding<&StateNoise> {
        cached(&self.tables.state_noise, || {
            self.point()?;
            StateNoise::new(self.model.recursion.clone(), self.outcomes()?)
                .map_err(|reason| reason.after("There is no noise covariance."))
        })
    }
}

impl StateNoise {
    fn new(mut model: Recursion, noise: &Outcomes) -> Finding<Self> {
        let drift = model.drift.clone();
        let polynomials =
            Expander::new(&mut model).expand(&mut model, &drift, "the drift is no polynomial in it")?;
        let own: Vec<Monomial> = distinct(
            polynomials.iter().flat_map(|terms| terms.keys().cloned()).chain([Vec::new()]).collect(),
        );
        let (mut terms, mut coefficients) = (Vec::new(), Vec::new());
        for (row, polynomial) in polynomials.iter().enumerate() {
            terms.extend(
                polynomial.keys().map(|monomial| (row, own.partition_point(|other| other < monomial))),
            );
            coefficients.extend(polynomial.values());
        }
        let system = MomentSystem::new(&mut model, noise, &own)?;
        let all = &system.closure.monomials;
        let entries = own.len() as f64 * all.len() as f64 * noise.law.len() as f64;
        model.afford_moments(entries, MAX_STATE_ENTRIES, "numbers")?;
        let pairs: Vec<Monomial> = own.iter().flat_map(|a| all.iter().map(|b| product(a, b))).collect();
        let second = MomentSystem::new(&mut model, noise, &pairs)?;
        let moments = second.stationary(noise)?;
        let places: Vec<usize> = pairs.iter().filter_map(|pair| second.closure.place(pair)).collect();
        let in_state = |state: usize| {
            Matrix::from_vec(
                all.len(),
                own.len(),
                places.iter().map(|&place| moments[place][state]).collect(),
            )
        };
        let products = (0..noise.law.len()).map(in_state).collect();
        let mut origins = vec![Vec::new(); noise.next.len()];
        system.transitions.iter().for_each(|step| origins[step.outcome].push((step.from, step.probability)));
        let read = own.iter().filter_map(|monomial| system.closure.place(monomial)).collect();
        let (at_equilibrium, fourth_moments) = (OnceCell::new(), OnceCell::new());
        Ok(Self {
            model,
            terms,
            coefficients,
            read,
            system,
            products,
            origins,
            at_equilibrium,
            fourth_moments,
        })
    }

    /// Γ.
    pub fn covariance(&self, theory: &Theory) -> Finding<Matrix> {
        Ok(self.at_equilibrium(theory)?.covariance.clone())
    }

    fn at_equilibrium(&self, theory: &Theory) -> Finding<&LongRun> {
        cached(&self.at_equilibrium, || self.long_run(theory, self.model.graph.clone(), &self.coefficients))
    }

    /// E[(∇u) D F] per unit of each of the schedule's steps.
    pub fn memory(&self, theory: &Theory) -> Finding<Vec<Vec<f64>>> {
        let (model, noise, earlier) =
            (&self.model, theory.outcomes()?, &self.at_equilibrium(theory)?.earlier);
        let (mut graph, size) = (model.graph.clone(), model.state.len());
        let level = theory.model.mean.as_ref().map_err(Withheld::clone)?.level;
        let means = Averager::new(&mut graph).over_draws(&self.coefficients, &model.draws, level)?.values;
        let direction = graph.inputs(size);
        let mut slopes = vec![vec![graph.constant(0.0); size]; self.read.len()];
        for (&(row, monomial), slope) in self.terms.iter().zip(graph.along(&means, &model.state, &direction))
        {
            slopes[monomial][row] = slope;
        }
        if graph.exhausted() {
            return Err(Withheld::too_costly("The model is too large to differentiate twice."));
        }
        let inputs = [&model.state[..], &direction].concat();
        let slopes: Vec<_> = slopes.iter().map(|slopes| noise.evaluator(&graph, &inputs, slopes)).collect();
        let cost: usize = slopes.iter().map(|slopes| slopes.cost() + size).sum();
        model.afford_moments(cost as f64 * noise.next.len() as f64, MAX_STATE_OPERATIONS, "operations")?;

        let steps: Vec<usize> = model.layout.coordinates().map(|(variable, _)| variable.step).collect();
        let outcomes: Vec<usize> =
            (0..noise.next.len()).filter(|&outcome| noise.weights[outcome] > 0.0).collect();
        let term = |step: usize, z: &[f64]| {
            let mut terms = Matrix::zeros(size, outcomes.len());
            for (slopes, &place) in slopes.iter().zip(&self.read) {
                let own = earlier[place]
                    .map_with_location(|row, _, entry| if steps[row] == step { entry } else { 0.0 });
                let directions = noise.drawn(&own);
                let point = |&outcome: &usize| {
                    noise.point(&[z, &directions.as_slice()[outcome * size..][..size]].concat(), outcome)
                };
                let points: Vec<f64> = outcomes.iter().flat_map(point).collect();
                terms += Matrix::from_vec(size, outcomes.len(), slopes.batch(outcomes.len(), &points));
            }
            terms.as_slice().to_vec()
        };
        (0..model.schedule.steps().len()).map(|step| theory.sum_at_equilibrium(&|z| term(step, z))).collect()
    }

    /// The long-run covariance of (∇F − J) e at the equilibrium, averaged over these `errors` e, unless the noise is additive.
    pub fn multiplied(&self, theory: &Theory, errors: &[Matrix]) -> Finding<Option<Matrix>> {
        let model = &self.model;
        if model.graph.degree(&self.coefficients, &model.state) == Degree::Free {
            return Ok(None);
        }
        cached(&self.fourth_moments, || self.require_fourth_moments(theory))?;
        let mut total = Matrix::zeros(model.state.len(), model.state.len());
        for error in errors {
            let mut graph = model.graph.clone();
            let direction = graph.parameters(error.as_slice());
            let slopes = graph.along(&self.coefficients, &model.state, &direction);
            total += self.long_run(theory, graph, &slopes)?.covariance / errors.len() as f64;
        }
        Ok(Some(total))
    }

    /// State that multiplies the error has also driven it, so the square of that product needs the state's fourth moments.
    fn require_fourth_moments(&self, theory: &Theory) -> Finding<()> {
        let degrees = self.model.graph.degrees(&self.coefficients, &self.model.state);
        let multiplying = self.terms.iter().zip(degrees).filter(|(_, degree)| *degree > Degree::Free);
        let fourth_power = |(&(_, monomial), _): (&(usize, usize), Degree)| {
            product(&self.system.closure.monomials[self.read[monomial]].repeat(4), &[])
        };
        let wanted: Vec<Monomial> = multiplying.map(fourth_power).collect();
        if self.model.has_every_moment() {
            return Ok(());
        }
        MomentSystem::new(&mut self.model.clone(), theory.outcomes()?, &wanted).map(drop).map_err(|reason| {
            reason.after(if reason.kind == Reason::Inapplicable {
                "There is no first-order prediction: rare bursts of the noise multiply the error."
            } else {
                "The first-order prediction cannot be checked."
            })
        })
    }

    /// The sums over time at the equilibrium, for F with other `coefficients`, which are nodes of `graph`.
    fn long_run(&self, theory: &Theory, mut graph: Graph, coefficients: &[Node]) -> Finding<LongRun> {
        let (model, noise, next) = (&self.model, theory.outcomes()?, &self.system.closure.next);
        let (size, states, count) = (model.state.len(), noise.law.len(), self.terms.len());
        let mut roots = model.at_point(&mut graph, coefficients, theory.point()?);
        roots.extend(next.iter().flatten().map(|term| term.1));
        if let Some(tail) = model.tail(&roots[count..]).filter(|tail| !tail.has_moment(2.0)) {
            return Err(model.state_fault(0, &format!("{} gives it an infinite variance", tail.draw())));
        }
        let pass = (roots.len() * (size + next.len()) * (model.draws.len() + 1)) as f64;
        let operations = pass * noise.next.len() as f64
            + (self.products[0].len() as f64) * self.system.transitions.len() as f64;
        model.afford_moments(operations, MAX_STATE_OPERATIONS, "operations")?;
        model.afford_moments(
            (count + size * next.len()) as f64 * states as f64,
            MAX_STATE_ENTRIES,
            "numbers",
        )?;

        // E F Fᵀ, E[F ψ 1{state}] with ψ and the state after the step, and each coefficient's mean from each state.
        let mut square = Matrix::zeros(size, size);
        let mut arrivals = vec![Matrix::zeros(size, states); next.len()];
        let mut expected = Matrix::zeros(count, states);
        noise.spreads(model, graph, &roots, &mut |outcome, spread| {
            if self.origins[outcome].is_empty() {
                return;
            }
            let mut products = Matrix::zeros(next.len(), self.read.len());
            for &(state, probability) in &self.origins[outcome] {
                add(products.as_mut_slice(), probability, self.products[state].as_slice());
                add(column(&mut expected, state), probability, &spread.mean[..count]);
            }
            for values in spread.factors.iter().chain([&spread.mean]) {
                let mut with_state = Matrix::zeros(next.len(), size);
                for (&(row, monomial), &value) in self.terms.iter().zip(values) {
                    add(column(&mut with_state, row), value, column(&mut products, monomial));
                }
                let mut with_state = with_state.transpose();
                for (&(row, monomial), &value) in self.terms.iter().zip(values) {
                    add(column(&mut square, row), value, column(&mut with_state, self.read[monomial]));
                }
                let moves = next
                    .iter()
                    .enumerate()
                    .flat_map(|(to, terms)| terms.iter().map(move |term| (to, term.0)));
                for ((to, from), &value) in moves.zip(&values[count..]) {
                    add(column(&mut arrivals[to], noise.next[outcome]), value, column(&mut with_state, from));
                }
            }
        })?;

        let mean = &arrivals[0] * Matrix::from_element(states, 1, 1.0);
        for (place, arrivals) in arrivals.iter_mut().enumerate() {
            let independent =
                arrivals.map_with_location(|row, state, _| mean[row] * self.products[state][place]);
            *arrivals = linalg::difference(arrivals, &independent);
        }
        arrivals[0] = if states > 1 { noise.onward(&arrivals[0])? } else { Matrix::zeros(size, 1) };
        let earlier = self.system.solve(arrivals)?;
        let mut lagged = Matrix::zeros(size, size);
        for (term, &(row, monomial)) in self.terms.iter().enumerate() {
            for (state, own) in earlier[self.read[monomial]].as_slice().chunks(size).enumerate() {
                add(column(&mut lagged, row), expected[(term, state)], own);
            }
        }
        let covariance =
            linalg::difference(&square, &(&mean * mean.transpose() - &lagged - lagged.transpose()));
        if linalg::largest(covariance.as_slice()).is_infinite() {
            return Err(Failure::NotFinite.withholds("The noise covariance"));
        }
        Ok(LongRun { covariance: linalg::tidy_covariance(&covariance), earlier })
    }
}

fn column(matrix: &mut Matrix, column: usize) -> &mut [f64] {
    let rows = matrix.nrows();
    &mut matrix.as_mut_slice()[column * rows..][..rows]
}

fn add(sum: &mut [f64], weight: f64, values: &[f64]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
}
