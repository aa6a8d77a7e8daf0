//! Entries of the variables that no step changes, such as the weight of a feature that no state has.
//!
//! Such an entry gives the Jacobian a row of zeros. So the theory works on a model in which it is a constant in all other
//! rows, and is pulled back to its start in its own. That model has the same paths, since the entry never leaves its start.

use super::recursion::Recursion;
use crate::graph::{Degree, Evaluator, Graph, Node};
use crate::linalg::{self, Matrix};
use crate::scenario::{Part, Region};

impl Recursion {
    /// The places at which the drift is 0 whatever it reads. A start that is random, or that a projection may move, is no constant.
    pub(super) fn find_constants(&self) -> Vec<usize> {
        let outcomes: Vec<Node> = self.sources.iter().map(|source| source.outcome).collect();
        let inputs = [
            &self.state[..],
            &outcomes,
            &self.draw_inputs(),
            &self.step_inputs,
            &self.continuous.iter().map(|entry| entry.input).collect::<Vec<_>>(),
        ]
        .concat();
        let (degrees, limits) = (self.graph.degrees(&self.actual_drift, &inputs), self.layout.limits());
        let value = |place: usize| {
            Evaluator::new(&self.graph, &inputs, &[self.actual_drift[place]]).at(&vec![0.0; inputs.len()])[0]
        };
        let stays = |place: usize, projection: &Option<Region>| {
            !matches!(projection, Some(Region::Ball { .. }))
                && (limits[place][0]..=limits[place][1]).contains(&self.start[place])
        };
        let is_constant = |place: usize, projection| {
            degrees[place] == Degree::Free
                && self.spread == 0.0
                && stays(place, projection)
                && value(place) == 0.0
        };
        self.layout
            .coordinates()
            .enumerate()
            .filter(|(place, (variable, _))| is_constant(*place, &variable.projection))
            .map(|found| found.0)
            .collect()
    }

    /// Makes the theory's drift pull each constant to its start, at the first of `rates` in x and at the second in y.
    pub(super) fn anchor_constants(&mut self, rates: [f64; 2]) {
        let (fast, graph) = (self.dim_x(), &mut self.graph);
        let held: Vec<(Node, Node)> = self
            .constants
            .iter()
            .map(|&place| (self.state[place], graph.parameter(self.start[place])))
            .collect();
        if !held.is_empty() {
            let drift = &mut self.drift;
            *drift = graph.substitute(drift, &held);
            for (&place, &(entry, start)) in self.constants.iter().zip(&held) {
                let (rate, offset) =
                    (graph.parameter(rates[usize::from(place >= fast)]), graph.sub(entry, start));
                drift[place] = graph.mul(rate, offset);
            }
        }
    }

    /// Another version of the `drift`, with the anchors of the theory's own.
    pub(crate) fn anchored(&self, graph: &mut Graph, drift: &[Node]) -> Vec<Node> {
        let start = |&place: &usize| (self.state[place], graph.parameter(self.start[place]));
        let held: Vec<(Node, Node)> = self.constants.iter().map(start).collect();
        let mut drift = graph.substitute(drift, &held);
        self.constants.iter().for_each(|&place| drift[place] = self.drift[place]);
        drift
    }

    /// The places of a part that some step changes.
    pub(crate) fn moving(&self, part: Part) -> Vec<usize> {
        self.layout.places(part).filter(|place| !self.constants.contains(place)).collect()
    }

    /// The least rates of the moving entries of x and of y, given the `jacobian` with any anchors. Anchors at these rates
    /// leave every rate, and every condition on the steps, as the moving entries have it.
    pub(super) fn slowest_rates(&self, jacobian: &Matrix) -> [f64; 2] {
        let [x, y] = Part::ALL.map(|part| self.moving(part));
        let block = |rows: &[usize], columns: &[usize]| linalg::entries(jacobian, rows, columns);
        let delta =
            linalg::solve(&block(&x, &x), &block(&x, &y)).map(|slope| block(&y, &y) - block(&y, &x) * slope);
        [Ok(block(&x, &x)), delta].map(|matrix| {
            let rate = matrix.and_then(|matrix| linalg::least_real_part(&matrix));
            rate.ok().filter(|rate| rate.is_finite() && *rate > 0.0).unwrap_or(1.0)
        })
    }

    /// A square `matrix` over the places from `first` on, as it is shown: with the zeros that the anchors stand in for.
    pub(crate) fn unanchored(&self, matrix: &Matrix, first: usize) -> Matrix {
        matrix.map_with_location(
            |row, _, entry| if self.constants.contains(&(first + row)) { 0.0 } else { entry },
        )
    }
}
