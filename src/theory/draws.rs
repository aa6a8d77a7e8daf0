//! The mean and the covariance that the continuous draws give some formulas, at each joint outcome.
//!
//! The formulas are linear in a few *terms* that read the draws. So only the terms' own moments need quadrature, and only
//! for pairs that share a draw.

use super::outcomes::{Outcomes, within};
use crate::graph::{Evaluator, Graph, Node, Op};
use crate::linalg::{self, Matrix, largest};
use crate::model::Recursion;
use crate::noise::{Averaged, Averager, refine, terms};
use crate::policy::{self, MAX_COVARIANCE_OPERATIONS, MAX_NOISE_SAMPLES};
use crate::report::{Finding, Withheld};

/// The first two moments of some formulas at one outcome.
pub struct Spread {
    /// Their means.
    pub mean: Vec<f64>,
    /// Vectors whose outer products add up to their covariance.
    pub factors: Vec<Vec<f64>>,
}

impl Outcomes {
    /// Calls `visit` with each outcome and the spread of `roots` there. They read only the noise, and are nodes of `graph`.
    pub fn spreads(
        &self,
        model: &Recursion,
        mut graph: Graph,
        roots: &[Node],
        visit: &mut dyn FnMut(usize, Spread),
    ) -> Finding<()> {
        model.require_variance()?;
        let terms = terms(&graph, roots, &model.draws, false);
        let samples = self.next.len().saturating_mul(terms.len() + 1);
        within(samples as f64, MAX_NOISE_SAMPLES as f64, "outcomes and terms")?;
        within(
            policy::covariance_operations(model.dimensions(), samples),
            MAX_COVARIANCE_OPERATIONS,
            "operations in its average",
        )?;
        if terms.is_empty() {
            let mut plain =
                |outcome, mean: &[f64]| visit(outcome, Spread { mean: mean.to_vec(), factors: Vec::new() });
            self.each(&self.evaluator(&graph, &[], roots), &[], &mut plain);
            return Ok(());
        }
        let shares_draw =
            |&(p, q): &(usize, usize)| terms[p].draws.iter().any(|draw| terms[q].draws.contains(draw));
        let pairs: Vec<(usize, usize)> =
            (0..terms.len()).flat_map(|p| (0..=p).map(move |q| (p, q))).filter(shares_draw).collect();
        let nodes: Vec<Node> = terms.iter().map(|term| term.node).collect();
        let moments = refine(&mut |level| self.term_moments(model, graph.clone(), &nodes, &pairs, level))?;

        let (values, direction) = (graph.inputs(nodes.len()), graph.inputs(nodes.len()));
        let linear =
            graph.substitute(roots, &nodes.iter().copied().zip(values.iter().copied()).collect::<Vec<_>>());
        let slopes = graph.along(&linear, &values, &direction);
        let linear = self.evaluator(&graph, &values, &linear);
        let slopes = self.evaluator(&graph, &direction, &slopes);
        if graph.exhausted() {
            return Err(Withheld::too_costly("The model is too large to differentiate."));
        }
        let mut factored: (&[f64], Vec<Vec<f64>>) = (&[], Vec::new());
        for (outcome, moments) in moments.as_slice().chunks(moments.nrows()).enumerate() {
            let (means, covariances) = moments.split_at(nodes.len());
            if factored.0 != covariances {
                let mut covariance = Matrix::zeros(nodes.len(), nodes.len());
                pairs.iter().zip(covariances).for_each(|(&pair, &value)| covariance[pair] = value);
                factored = (covariances, linalg::covariance_factors(covariance));
            }
            let at = |evaluator: &Evaluator, fixed: &[f64]| evaluator.at(&self.point(fixed, outcome));
            let factors = factored.1.iter().map(|factor| at(&slopes, factor)).collect();
            visit(outcome, Spread { mean: at(&linear, means), factors });
        }
        Ok(())
    }

    /// For each outcome a column with the means of `terms` and then the covariances of `pairs`, and their relative error.
    fn term_moments(
        &self,
        model: &Recursion,
        mut graph: Graph,
        terms: &[Node],
        pairs: &[(usize, usize)],
        level: usize,
    ) -> Finding<(Matrix, f64)> {
        let mut averager = Averager::new(&mut graph);
        let means = averager.over_draws(terms, &model.draws, level)?;
        let centred = averager.graph.zip(Op::Sub, terms, &means.values);
        let products: Vec<Node> =
            pairs.iter().map(|&(p, q)| averager.graph.mul(centred[p], centred[q])).collect();
        let covariances = averager.over_draws(&products, &model.draws, level)?;
        let version = |pick: fn(&Averaged) -> &[Node]| {
            self.values(&self.evaluator(&graph, &[], &[pick(&means), pick(&covariances)].concat()), &[])
        };
        let fine = version(|averaged| &averaged.values);
        let coarse = version(|averaged| averaged.coarse.as_ref().unwrap_or(&averaged.values));

        let mut error = 0.0_f64;
        for outcome in 0..self.next.len() {
            let mut deviations = vec![0.0; terms.len()];
            for (row, &(p, _)) in (terms.len()..).zip(pairs).filter(|(_, (p, q))| p == q) {
                // A term that is constant but for rounding has no deviation to speak of.
                deviations[p] = fine[(row, outcome)].sqrt().max(1e-7 * fine[(p, outcome)].abs());
            }
            let scales =
                deviations.iter().copied().chain(pairs.iter().map(|&(p, q)| deviations[p] * deviations[q]));
            for (row, scale) in
                scales.enumerate().filter(|&(row, _)| fine[(row, outcome)] != coarse[(row, outcome)])
            {
                error = error.max(largest(&[(fine[(row, outcome)] - coarse[(row, outcome)]) / scale]));
            }
        }
        Ok((fine, error))
    }
}
