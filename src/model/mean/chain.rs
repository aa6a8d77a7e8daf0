//! The stationary law of a noise source: as numbers at one point, and as nodes of the iterates.

use super::average::Averager;
use crate::graph::{Evaluator, Graph, Node};
use crate::linalg::{self, Arithmetic, ChainStructure, Matrix};
use crate::model::{Recursion, Source, Transition};
use crate::report::{Finding, Withheld, number, point};

/// How far a probability that depends on the iterates may stray from [0, 1], and a row's sum from 1.
pub const SLACK: f64 = 1e-6;

impl Source {
    /// Whether some probability depends on the iterates.
    pub fn is_controlled(&self, graph: &Graph) -> bool {
        self.transitions.iter().flatten().any(|step| graph.value(step.probability).is_none())
    }

    /// The probability of every move, state after state.
    pub fn probabilities(&self) -> Vec<Node> {
        self.transitions.iter().flatten().map(|step| step.probability).collect()
    }

    /// The values of those probabilities at `z`.
    pub fn probabilities_at(&self, recursion: &Recursion, z: &[f64]) -> Vec<f64> {
        Evaluator::new(&recursion.graph, &recursion.state, &self.probabilities()).at(z)
    }

    /// The transition matrix K(z), whose rows are the states left. It fails where a row is no law.
    pub fn transition_at(&self, recursion: &Recursion, z: &[f64]) -> Finding<Matrix> {
        let probabilities = self.probabilities_at(recursion, z);
        let mut rest = &probabilities[..];
        for (state, transitions) in self.transitions.iter().enumerate() {
            let row;
            (row, rest) = rest.split_at(transitions.len());
            let (stray, total) =
                (row.iter().find(|p| !(-SLACK..=1.0 + SLACK).contains(*p)), row.iter().sum());
            let fault = match stray {
                Some(&probability) => format!("has the probability {}", number(probability)),
                None if f64::abs(total - 1.0) > SLACK => format!("adds up to {}, not 1", number(total)),
                None => continue,
            };
            return Err(Withheld::inapplicable(format!(
                "At {}, row {} of the noise’s kernel {fault}.",
                point(z),
                state + 1
            )));
        }
        Ok(self.transition(&probabilities))
    }

    /// The stationary law π_z of the source's states.
    pub fn stationary_at(&self, recursion: &Recursion, z: &[f64]) -> Finding<Vec<f64>> {
        linalg::stationary(&self.transition_at(recursion, z)?).map_err(|_| {
            Withheld::inapplicable(format!("At {}, the noise has more than one stationary law.", point(z)))
        })
    }

    /// The same law as nodes of the iterates, added to `graph`.
    pub fn stationary_nodes(&self, graph: &mut Graph) -> Finding<Vec<Node>> {
        let structure = self.structure(graph);
        if structure.closed_classes.len() > 1 {
            return Err(Withheld::inapplicable("The noise has more than one stationary law."));
        }
        self.eliminate(&mut Averager::new(graph), &structure)
    }

    fn eliminate(&self, averager: &mut Averager, structure: &ChainStructure) -> Finding<Vec<Node>> {
        let count = self.transitions.len();
        averager.afford(count.saturating_mul(count))?;
        let mut rows = vec![vec![averager.graph.constant(0.0); count]; count];
        for (row, transitions) in rows.iter_mut().zip(&self.transitions) {
            for step in transitions {
                let entry = &mut row[self.next[step.outcome]];
                *entry = averager.graph.add(*entry, step.probability);
            }
        }
        let law = linalg::stationary_in(averager, rows, structure.closed_classes[0][0]);
        averager.afford(0).map(|()| law)
    }

    /// The classes of the chain, where a probability that depends on the iterates counts as positive.
    fn structure(&self, graph: &Graph) -> ChainStructure {
        let successors = |transitions: &Vec<Transition>| {
            let possible =
                transitions.iter().filter(|step| graph.value(step.probability).is_none_or(|p| p > 0.0));
            possible.map(|step| self.next[step.outcome]).collect()
        };
        ChainStructure::new(&self.transitions.iter().map(successors).collect::<Vec<_>>())
    }

    /// The transition matrix, given the probability of every move in order.
    fn transition(&self, probabilities: &[f64]) -> Matrix {
        let mut transition = Matrix::zeros(self.transitions.len(), self.transitions.len());
        let mut probabilities = probabilities.iter();
        for (from, transitions) in self.transitions.iter().enumerate() {
            for (step, probability) in transitions.iter().zip(&mut probabilities) {
                transition[(from, self.next[step.outcome])] += probability.max(0.0);
            }
        }
        transition
    }
}

/// A source with one closed class.
pub(super) struct Chain<'a> {
    pub source: &'a Source,
    /// Its number in the scenario, from 1.
    number: usize,
    structure: ChainStructure,
}

/// The sources that `drift` reads. Together they must have one closed class.
pub(super) fn read_by<'a>(graph: &Graph, sources: &'a [Source], drift: &[Node]) -> Finding<Vec<Chain<'a>>> {
    let mut chains: Vec<Chain> = Vec::new();
    for (source, number) in sources.iter().zip(1..).filter(|pair| graph.depends(drift, &[pair.0.outcome])) {
        let structure = source.structure(graph);
        if let [first, second, ..] = &structure.closed_classes[..] {
            return Err(Withheld::inapplicable(format!(
                "There is no averaged drift: noise {number} has more than one closed class (states {} and {} \
                 never reach each other), so its long-run law depends on where it starts.",
                first[0] + 1,
                second[0] + 1
            )));
        }
        let in_step = |other: &&Chain| {
            (2..=structure.period)
                .any(|d| structure.period.is_multiple_of(d) && other.structure.period.is_multiple_of(d))
        };
        if let Some(other) = chains.iter().find(in_step) {
            return Err(Withheld::inapplicable(format!(
                "There is no averaged drift: noises {} and {number} have periods {} and {}, so they stay in \
                 step for ever, and together they have more than one closed class.",
                other.number, other.structure.period, structure.period
            )));
        }
        chains.push(Chain { source, number, structure });
    }
    Ok(chains)
}

impl Chain<'_> {
    /// The long-run probability of each outcome.
    pub fn outcome_law(&self, averager: &mut Averager) -> Finding<Vec<Node>> {
        let source = self.source;
        let known: Option<Vec<f64>> =
            source.transitions.iter().flatten().map(|step| averager.graph.value(step.probability)).collect();
        let Some(probabilities) = known else { return self.controlled_law(averager) };
        let states = linalg::stationary(&source.transition(&probabilities))
            .map_err(|failure| failure.withholds("The stationary law"))?;
        let mut law = vec![0.0; source.next.len()];
        let mut probabilities = probabilities.iter();
        for (mass, transitions) in states.iter().zip(&source.transitions) {
            transitions
                .iter()
                .zip(&mut probabilities)
                .for_each(|(step, probability)| law[step.outcome] += mass * probability);
        }
        Ok(averager.graph.parameters(&law))
    }

    fn controlled_law(&self, averager: &mut Averager) -> Finding<Vec<Node>> {
        let source = self.source;
        let states = source.eliminate(averager, &self.structure)?;
        let mut law = vec![averager.graph.constant(0.0); source.next.len()];
        for (&mass, transitions) in states.iter().zip(&source.transitions) {
            for step in transitions {
                let flow = averager.mul(mass, step.probability);
                law[step.outcome] = averager.add(law[step.outcome], flow);
            }
        }
        averager.afford(0)?;
        Ok(law)
    }
}

/// Past the budget every product and quotient is zero, which ends the elimination quickly.
impl Arithmetic for Averager<'_> {
    type Number = Node;

    fn literal(&mut self, value: f64) -> Node {
        self.graph.constant(value)
    }

    fn is_zero(&self, a: Node) -> bool {
        self.graph.literal(a) == Some(0.0) || self.afford(0).is_err()
    }

    fn add(&mut self, a: Node, b: Node) -> Node {
        if self.is_zero(b) { a } else { self.graph.add(a, b) }
    }

    fn mul(&mut self, a: Node, b: Node) -> Node {
        if self.is_zero(a) || self.is_zero(b) { self.literal(0.0) } else { self.graph.mul(a, b) }
    }

    fn div(&mut self, a: Node, b: Node) -> Node {
        if self.is_zero(a) { self.literal(0.0) } else { self.graph.div(a, b) }
    }
}
