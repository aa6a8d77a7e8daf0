//! Assumption A.2 of Lamouri, Baudry and Gast, and the Poisson solution as formulas of the iterates.

use rustc_hash::FxHashMap;

use super::identity::is_one;
use super::prover::{Doubt, Measure, Proof, Prover, goal};
use crate::graph::interval::Goal;
use crate::graph::{Definition, Node, Op};
use crate::linalg::{self, Arithmetic, largest};
use crate::noise::Averager;
use crate::policy::KERNEL_SLACK;
use crate::report::{Finding, point};
use crate::theory::Outcomes;

/// For each joint state, the outcomes that it can draw, with their probabilities.
type Kernel = Vec<Vec<(usize, Node)>>;

impl Prover<'_> {
    /// Proves that the kernel is a Lipschitz unichain all over the box, and gives L_K.
    pub(super) fn unichain(&mut self) -> Proof<f64> {
        let model = &self.theory.model;
        let against = |z: &[f64], what: &str| match Outcomes::new(model, z) {
            Err(reason) => Doubt::Refuted(reason.sentence),
            Ok(_) => Doubt::Undecided(format!("It was not shown that {what} near {}.", point(z))),
        };
        let probabilities = self.theory.probabilities();
        self.lipschitz(&probabilities, "the kernel")?;

        let mut faults: Vec<Node> = probabilities.iter().map(|&node| self.graph.neg(node)).collect();
        for row in model.sources.iter().flat_map(|source| source.transitions.iter()) {
            let total = self.graph.sum(&row.iter().map(|step| step.probability).collect::<Vec<_>>());
            if !is_one(&self.graph, total) {
                let lack = self.graph.complement(total);
                faults.extend([lack, self.graph.neg(lack)]);
            }
        }
        let faults = faults.into_iter().map(|fault| (Measure::Value, vec![fault])).collect();
        let worst = self.maximum(faults, Goal { sharpening: 0, ..goal(KERNEL_SLACK) });
        if worst.bound > KERNEL_SLACK {
            let z = if worst.attained > KERNEL_SLACK { worst.at } else { worst.loosest };
            return Err(against(&z, "each row of the kernel is a probability law"));
        }

        // There is one closed class if some state is reached from all others in a finite expected time.
        let kernel = self.kernel()?;
        let ones = vec![vec![self.graph.constant(1.0); kernel.len()]];
        let (rows, home) = (self.state_rows(&kernel), self.home());
        let mut averager = Averager::new(&mut self.graph);
        let times = linalg::totals_until(&mut averager, rows, home, ones).concat();
        averager.afford(0)?;
        if let Some(rough) = self.rough(&times) {
            return Err(against(&rough.at, "the noise has one closed class"));
        }
        let entries: Vec<Vec<Node>> = kernel.iter().flatten().map(|entry| vec![entry.1]).collect();
        let slopes = self.jacobians(&entries)?;
        Ok(self.steepest(&slopes))
    }

    /// F − F̄ and its Poisson solution v, each at every outcome.
    pub(super) fn poisson(&mut self, drift: &[Node]) -> Finding<[Vec<Vec<Node>>; 2]> {
        let noisy = self.noisy_terms(drift);
        let (mut centred, kernel) = (self.at_outcomes(&noisy)?, self.kernel()?);
        let (rows, home) = (self.state_rows(&kernel), self.home());
        let mut averager = Averager::new(&mut self.graph);
        averager.afford(kernel.iter().map(Vec::len).sum::<usize>() * drift.len())?;
        let law = linalg::stationary_in(&mut averager, rows.clone(), home);
        let mut rewards = Vec::new();
        for axis in 0..drift.len() {
            let graph = &mut *averager.graph;
            let expected = |row: &Vec<(usize, Node)>| {
                let terms: Vec<Node> =
                    row.iter().map(|&(to, probability)| graph.mul(probability, centred[to][axis])).collect();
                graph.sum(&terms)
            };
            let next: Vec<Node> = kernel.iter().map(expected).collect();
            let mean = graph.dot(&law, &next);
            centred.iter_mut().for_each(|values| values[axis] = graph.sub(values[axis], mean));
            rewards.push(next.iter().map(|&value| graph.sub(value, mean)).collect());
        }
        let mut solution = centred.clone();
        for (axis, totals) in linalg::totals_until(&mut averager, rows, home, rewards).iter().enumerate() {
            let graph = &mut *averager.graph;
            let mean = graph.dot(&law, totals);
            for (values, &state) in solution.iter_mut().zip(&self.noise.next) {
                let ahead = graph.sub(totals[state], mean);
                values[axis] = graph.add(values[axis], ahead);
            }
        }
        averager.afford(0).map(|()| [centred, solution])
    }

    /// `roots` without their terms that are the same at every outcome. Those would cancel, but not as intervals.
    fn noisy_terms(&mut self, roots: &[Node]) -> Vec<Node> {
        let (sources, graph) = (&self.theory.model.sources, &mut self.graph);
        let zero = graph.constant(0.0);
        let mut noisy: FxHashMap<Node, Node> =
            sources.iter().map(|source| (source.outcome, source.outcome)).collect();
        for node in graph.reachable(roots) {
            let Definition::Apply(op, operands) = graph.definition(node) else { continue };
            let terms = match (op, operands.map(|operand| noisy.get(&operand).copied())) {
                (_, [None, None, None]) => continue,
                (Op::Add | Op::Sub | Op::Neg, [a, b, _]) => {
                    graph.apply(op, &[a.unwrap_or(zero), b.unwrap_or(zero)])
                }
                (Op::Mul | Op::Div, [Some(a), None, _]) => graph.apply(op, &[a, operands[1]]),
                (Op::Mul, [None, Some(b), _]) => graph.mul(operands[0], b),
                _ => node,
            };
            noisy.insert(node, terms);
        }
        roots.iter().map(|root| noisy.get(root).copied().unwrap_or(zero)).collect()
    }

    fn kernel(&mut self) -> Finding<Kernel> {
        let states = self.noise.law.len();
        let mut averager = Averager::new(&mut self.graph);
        averager.afford(states * states)?;
        let mut kernel = Vec::new();
        for state in 0..states {
            let (mut row, mut radix) = (vec![(0, averager.literal(1.0))], 1);
            for (source, own) in self.theory.model.sources.iter().zip(self.noise.source_states(state)) {
                averager.afford(row.len() * source.transitions[own].len())?;
                let pairs =
                    source.transitions[own].iter().flat_map(|step| row.iter().map(move |&low| (step, low)));
                row = pairs
                    .map(|(step, (low, probability))| {
                        (step.outcome * radix + low, averager.mul(probability, step.probability))
                    })
                    .collect();
                radix *= source.next.len();
            }
            kernel.push(row);
        }
        Ok(kernel)
    }

    /// The probabilities from state to state.
    fn state_rows(&mut self, kernel: &Kernel) -> Vec<Vec<Node>> {
        let mut rows = vec![vec![self.graph.constant(0.0); kernel.len()]; kernel.len()];
        for (row, draws) in rows.iter_mut().zip(kernel) {
            for &(outcome, probability) in draws {
                let entry = &mut row[self.noise.next[outcome]];
                *entry = self.graph.add(*entry, probability);
            }
        }
        rows
    }

    /// The likeliest state.
    fn home(&self) -> usize {
        let most = largest(&self.noise.law);
        self.noise.law.iter().position(|&mass| mass == most).unwrap_or(0)
    }
}
