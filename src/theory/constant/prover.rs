//! The model at each outcome of the noise, and proved extremes of its formulas over a box.

use super::matrices::{greatest_eigenvalue, norm};
use crate::graph::interval::{Enclosed, Enclosure, Estimate, Goal, Interval, Maximum, maximise};
use crate::graph::{Graph, Node};
use crate::policy;
use crate::report::{Finding, Withheld};
use crate::sorting::sort;
use crate::theory::{Outcomes, Theory};

/// Why an assumption is not proved.
#[derive(Clone)]
pub(super) enum Doubt {
    Refuted(String),
    Undecided(String),
}

impl From<Withheld> for Doubt {
    fn from(reason: Withheld) -> Self {
        Self::Undecided(reason.sentence)
    }
}

pub(super) type Proof<T> = Result<T, Doubt>;

/// What is maximised of some nodes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Measure {
    /// The one node itself.
    Value,
    /// The Euclidean norm.
    Length,
    /// The operator norm of a matrix with so many rows, given column after column.
    Norm(usize),
    /// The greatest eigenvalue of the symmetric part of such a matrix.
    Eigenvalue(usize),
}

pub(super) type Objective = (Measure, Vec<Node>);

/// A search that tells whether the maximum is above `threshold`, and then sharpens its bound.
pub(super) fn goal(threshold: f64) -> Goal {
    Goal {
        threshold,
        deciding: policy::MAX_DECIDING_OPERATIONS,
        tolerance: policy::CONSTANT_TOLERANCE,
        sharpening: policy::MAX_SHARPENING_OPERATIONS,
    }
}

pub(super) fn too_large() -> Withheld {
    Withheld::too_costly("The model is too large for a proof over a box.")
}

pub(super) struct Prover<'a> {
    pub theory: &'a Theory,
    pub noise: &'a Outcomes,
    /// The model's graph, with all that the proofs add.
    pub graph: Graph,
    /// The iterates, and any other variables that bounds are taken over.
    pub inputs: Vec<Node>,
    /// The range of each.
    pub domain: Vec<Interval>,
}

/// The derivatives of some vectors: for each vector, a column for each coordinate of z.
pub(super) type Jacobians = Vec<Vec<Vec<Node>>>;

impl<'a> Prover<'a> {
    /// A prover whose domain is yet to be set.
    pub fn new(theory: &'a Theory, noise: &'a Outcomes) -> Self {
        let model = &theory.model;
        Self { theory, noise, graph: model.graph.clone(), inputs: model.state.clone(), domain: Vec::new() }
    }

    /// `nodes` at each outcome of the noise.
    pub fn at_outcomes(&mut self, nodes: &[Node]) -> Finding<Vec<Vec<Node>>> {
        self.afford(self.graph.reachable(nodes).len().saturating_mul(self.noise.next.len()))?;
        let copy = |outcome| {
            let digits = self.theory.model.sources.iter().zip(self.noise.source_outcomes(outcome));
            let fixed: Vec<(Node, Node)> =
                digits.map(|(source, digit)| (source.outcome, self.graph.constant(digit as f64))).collect();
            self.graph.substitute(nodes, &fixed)
        };
        let copies = (0..self.noise.next.len()).map(copy).collect();
        self.afford(0).map(|()| copies)
    }

    /// The Jacobian of each of `vectors`.
    pub fn jacobians(&mut self, vectors: &[Vec<Node>]) -> Finding<Jacobians> {
        let all = vectors.concat();
        self.afford(self.graph.reachable(&all).len().max(all.len()))?;
        let mut jacobians = vec![Vec::new(); vectors.len()];
        for column in self.graph.partial_derivatives(&all, &self.theory.model.state) {
            let mut slopes = column.into_iter();
            for (jacobian, vector) in jacobians.iter_mut().zip(vectors) {
                jacobian.push(slopes.by_ref().take(vector.len()).collect());
            }
        }
        self.afford(0).map(|()| jacobians)
    }

    /// Fails unless so many `nodes` can be differentiated along every coordinate.
    pub fn afford(&self, nodes: usize) -> Finding<()> {
        if nodes.saturating_mul(self.inputs.len()) > policy::MAX_PROOF_SIZE || self.graph.exhausted() {
            return Err(too_large());
        }
        Ok(())
    }

    pub fn enclosure(&self, nodes: &[Node]) -> Enclosure {
        Enclosure::new(&self.graph, &self.inputs, nodes)
    }

    /// The greatest of `objectives` over the domain. It has no bound if one look at each matrix would cost too much.
    pub fn maximum(&self, mut objectives: Vec<Objective>, goal: Goal) -> Maximum {
        sort(&mut objectives);
        objectives.dedup();
        let (mut parts, mut cost) = (Vec::new(), 0_usize);
        for (measure, nodes) in &objectives {
            let enclosure = self.enclosure(nodes);
            if let Measure::Norm(rows) | Measure::Eigenvalue(rows) = *measure {
                let order = rows.min(nodes.len() / rows);
                cost = cost.saturating_add(enclosure.cost() + policy::SPECTRUM_OPERATIONS * order.pow(3));
            }
            if cost > policy::MAX_FIRST_LOOK_OPERATIONS {
                return Maximum::unknown(&self.domain);
            }
            parts.push((*measure, enclosure));
        }
        maximise(&self.domain, parts.len(), goal, &mut |part, cell| {
            estimate(parts[part].0, &parts[part].1, cell)
        })
    }

    /// A bound on the Euclidean norm of all `vectors`.
    pub fn longest(&self, vectors: impl IntoIterator<Item = Vec<Node>>) -> f64 {
        let objectives = vectors.into_iter().map(|vector| (Measure::Length, vector)).collect();
        self.maximum(objectives, goal(f64::MAX)).bound.max(0.0)
    }

    /// A Lipschitz constant in ‖Δx‖ + ‖Δy‖, for continuous functions with these Jacobians.
    pub fn steepest(&self, jacobians: &Jacobians) -> f64 {
        let blocks = jacobians.iter().flat_map(|columns| <[_; 2]>::from(self.theory.model.split(columns)));
        let objective = |block: &[Vec<Node>]| {
            let rows = block.first()?.len();
            Some((
                if rows.min(block.len()) <= 1 { Measure::Length } else { Measure::Norm(rows) },
                block.concat(),
            ))
        };
        self.maximum(blocks.filter_map(objective).collect(), goal(f64::MAX)).bound.max(0.0)
    }
}

/// One look at `measure` over `cell`. Along a side where it is monotone, the cell shrinks to the higher end.
pub(super) fn estimate(measure: Measure, function: &Enclosure, cell: &mut [Interval]) -> Estimate {
    let of = |values: &[Interval]| match measure {
        Measure::Value => values[0],
        Measure::Length => Interval::squares(values).sqrt(),
        Measure::Norm(rows) => norm(values, rows),
        Measure::Eigenvalue(rows) => greatest_eigenvalue(values, rows),
    };
    let mut work = 0;
    loop {
        let found = function.over(cell);
        work += function.cost();
        let (mut range, rises) = (of(&found.values), rises(measure, &found, cell.len()));
        let mut shrunk = false;
        for (side, rise) in cell.iter_mut().zip(&rises).filter(|pair| pair.0.width() > 0.0) {
            let end = match (rise.low >= 0.0, rise.high <= 0.0) {
                (true, true) => side.simplest(),
                (true, false) => side.high,
                (false, true) => side.low,
                (false, false) => continue,
            };
            (*side, shrunk) = (Interval::point(end), true);
        }
        if shrunk {
            continue;
        }
        if measure == Measure::Length {
            let half = found.change(cell, &rises);
            range = range.meet((Interval::squares(&found.at_centre) + half + half).abs().sqrt());
        }
        // Right on a kink, the formula of a derivative need not be the slope on either side.
        let steady = |found: &Enclosed| found.slopes.iter().flatten().all(|slope| slope.is_known());
        let beside = |&at: &f64| Interval::point(at).widened(1e-15 * at.abs() + f64::MIN_POSITIVE);
        let trusted = steady(&found) || {
            work += function.cost();
            steady(&function.over(&found.centre.iter().map(beside).collect::<Vec<_>>()))
        };
        let weight = |(side, rise): (&Interval, &Interval)| {
            if side.width() > 0.0 { side.width() * rise.abs().high } else { 0.0 }
        };
        return Estimate {
            bound: range.most(),
            witness: trusted.then(|| (found.centre, of(&found.at_centre).low)),
            weights: cell.iter().zip(&rises).map(weight).collect(),
            work,
        };
    }
}

/// Along each side, the slope of the measure. For a length it is that of half its square, and for a matrix only a size.
fn rises(measure: Measure, found: &Enclosed, sides: usize) -> Vec<Interval> {
    let rise = |axis: usize| {
        let slopes = found.slopes.iter().map(|slopes| slopes[axis]);
        match measure {
            Measure::Value => found.slopes[0][axis],
            Measure::Length => Interval::dot(found.values.iter().copied(), slopes),
            Measure::Norm(_) | Measure::Eigenvalue(_) => {
                Interval::ZERO.widened(slopes.map(|slope| slope.abs().high).sum())
            }
        }
    };
    (0..sides).map(rise).collect()
}
