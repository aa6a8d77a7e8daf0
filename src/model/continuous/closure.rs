//! Monomials of the continuous state that a step maps to combinations of one another.

use rustc_hash::FxHashMap;

use super::polynomial::{Expander, Monomial, Polynomial};
use crate::graph::{Evaluator, Node};
use crate::linalg::{Matrix, communicating_classes, identity, largest};
use crate::model::outcomes::Outcomes;
use crate::model::recursion::Recursion;
use crate::noise::{Averager, refine};
use crate::policy::{MAX_STATE_DEGREE, MAX_STATE_ENTRIES, MAX_STATE_OPERATIONS};
use crate::report::Finding;

/// The scores of two values of a draw that show how large a coefficient is.
const HELD_DRAWS: [f64; 2] = [1.3, -0.6];

/// The coefficients among the monomials of a block: a row, a column and a node for each.
pub type Coupling = Vec<(usize, usize, Node)>;

/// The mean of some nodes over the draws, at each outcome.
pub type Means = FxHashMap<Node, Vec<f64>>;

/// The monomials, of which the first is 1.
pub struct Closure {
    pub monomials: Vec<Monomial>,
    /// Each one after a step, as places and their coefficients, which read the outcomes and the draws.
    pub next: Vec<Vec<(usize, Node)>>,
    places: FxHashMap<Monomial, usize>,
}

impl Closure {
    /// The fewest monomials that include the `wanted` ones.
    pub fn new(recursion: &mut Recursion, wanted: &[Monomial]) -> Finding<Self> {
        let mut closure = Self { monomials: Vec::new(), next: Vec::new(), places: FxHashMap::default() };
        [Vec::new()].iter().chain(wanted).for_each(|monomial| _ = closure.admit(monomial));
        let (mut expander, mut updates) = (Expander::new(recursion), FxHashMap::default());
        while let Some(monomial) = closure.monomials.get(closure.next.len()).cloned() {
            if monomial.len() > MAX_STATE_DEGREE {
                let fault = format!("the moments needed go past the order {MAX_STATE_DEGREE}");
                return Err(recursion.state_fault(monomial[0], &fault));
            }
            let mut after: Polynomial = [(Vec::new(), recursion.graph.constant(1.0))].into();
            for &entry in &monomial {
                let update = match updates.remove(&entry) {
                    Some(update) => update,
                    None => update(recursion, &mut expander, entry)?,
                };
                after = expander.multiply(recursion, &after, &update)?;
                updates.insert(entry, update);
            }
            let terms = after.iter().map(|(monomial, &factor)| (closure.admit(monomial), factor)).collect();
            closure.next.push(terms);
        }
        Ok(closure)
    }

    pub fn place(&self, monomial: &Monomial) -> Option<usize> {
        self.places.get(monomial).copied()
    }

    /// The places but the first, in blocks that read one another. Each block comes after those that it reads.
    pub fn blocks(&self) -> Vec<Vec<usize>> {
        let reads: Vec<Vec<usize>> =
            self.next.iter().map(|terms| terms.iter().map(|term| term.0).collect()).collect();
        communicating_classes(&reads).into_iter().filter(|block| block[0] != 0).collect()
    }

    /// How the monomials of a block read one another.
    pub fn coupling(&self, block: &[usize]) -> Coupling {
        let mut coupling = Vec::new();
        for (row, &place) in block.iter().enumerate() {
            let own = |&(read, node): &(usize, Node)| Some((row, block.binary_search(&read).ok()?, node));
            coupling.extend(self.next[place].iter().filter_map(own));
        }
        coupling
    }

    fn admit(&mut self, monomial: &Monomial) -> usize {
        self.place(monomial).unwrap_or_else(|| {
            self.places.insert(monomial.clone(), self.monomials.len());
            self.monomials.push(monomial.clone());
            self.monomials.len() - 1
        })
    }
}

/// The next value of an entry, if it is a polynomial that reads only the noise and is affine in that entry.
fn update(recursion: &mut Recursion, expander: &mut Expander, entry: usize) -> Finding<Polynomial> {
    let next = [recursion.continuous[entry].next];
    let outside = [
        (&recursion.state[..], "its update reads the iterates"),
        (&recursion.step_inputs, "its update reads a step size"),
        (&[recursion.step_index], "its update reads k"),
    ];
    if let Some((_, fault)) = outside.iter().find(|(inputs, _)| recursion.graph.depends(&next, inputs)) {
        return Err(recursion.state_fault(entry, fault));
    }
    let update = expander.expand(recursion, &next, "the state’s update is no polynomial in it")?.remove(0);
    if update.keys().any(|monomial| monomial.iter().filter(|&&own| own == entry).count() > 1) {
        return Err(recursion.state_fault(entry, "its update is not affine in it"));
    }
    Ok(update)
}

/// A transition of the finite noise from a state that recurs.
#[derive(Clone, Copy)]
pub struct Transition {
    pub from: usize,
    pub outcome: usize,
    pub to: usize,
    pub probability: f64,
}

/// All those transitions.
pub fn transitions(noise: &Outcomes) -> Vec<Transition> {
    let mut transitions = Vec::new();
    for (from, row) in noise.transitions().iter().enumerate().filter(|(from, _)| noise.law[*from] > 0.0) {
        let to = |&(outcome, probability): &(usize, f64)| Transition {
            from,
            outcome,
            to: noise.next[outcome],
            probability,
        };
        transitions.extend(row.iter().map(to));
    }
    transitions
}

/// The means of `nodes`, which must have some.
pub fn means(recursion: &Recursion, noise: &Outcomes, nodes: &[Node]) -> Finding<Means> {
    let (count, outcomes) = (nodes.len(), noise.next.len() as f64);
    recursion.afford_moments(count as f64 * outcomes, MAX_STATE_ENTRIES, "numbers")?;
    let columns = refine(&mut |level| {
        let mut graph = recursion.graph.clone();
        let averaged = Averager::new(&mut graph).over_draws(nodes, &recursion.draws, level)?;
        let mut versions = averaged.values;
        if let Some(coarse) = averaged.coarse {
            versions.extend(coarse);
            for score in HELD_DRAWS {
                let held = recursion
                    .draws
                    .iter()
                    .map(|draw| (draw.input, graph.constant(draw.distribution.at_score(score))));
                let held: Vec<(Node, Node)> = held.collect();
                versions.extend(graph.substitute(nodes, &held));
            }
        }
        let evaluator: Evaluator = noise.evaluator(&graph, &[], &versions);
        recursion.afford_moments(evaluator.cost() as f64 * outcomes, MAX_STATE_OPERATIONS, "operations")?;
        let (mut columns, mut error) = (vec![vec![0.0; noise.next.len()]; count], 0.0_f64);
        noise.each(&evaluator, &[], &mut |outcome, values| {
            for (at, column) in columns.iter_mut().enumerate().filter(|_| noise.weights[outcome] > 0.0) {
                column[outcome] = values[at];
                if values.len() > count && values[at] != values[count + at] {
                    let scale =
                        values[at..].iter().step_by(count).fold(0.0, |most, value| value.abs().max(most));
                    error = error.max(largest(&[(values[at] - values[count + at]) / scale]));
                }
            }
        });
        Ok((columns, error))
    })?;
    if columns.iter().any(|column| largest(column).is_infinite()) {
        return Err(recursion.state_fault(0, "the state’s update is undefined at some outcome"));
    }
    Ok(nodes.iter().copied().zip(columns).collect())
}

/// I − M, where M takes the moments of a block of `size` monomials through a step, with a row for each monomial and state.
pub fn equation(
    coupling: &Coupling,
    [size, states]: [usize; 2],
    transitions: &[Transition],
    coefficient: &dyn Fn(Node) -> Vec<f64>,
) -> Matrix {
    let mut equation = identity(size * states);
    for &(row, column, node) in coupling {
        let by_outcome = coefficient(node);
        for step in transitions {
            equation[(row * states + step.to, column * states + step.from)] -=
                step.probability * by_outcome[step.outcome];
        }
    }
    equation
}
