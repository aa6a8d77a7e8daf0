//! Continuous state, such as a trace or autoregressive noise, averaged out through its stationary moments.
//!
//! The drift is a polynomial in the state (`polynomial`). A step takes each of its monomials to a polynomial again, and if
//! finitely many monomials come of that (`closure`), their moments in each state of the finite noise solve a linear system
//! (`moments`), provided that it contracts (`contraction`).

mod closure;
mod contraction;
mod faults;
mod moments;
mod polynomial;

pub(crate) use moments::MomentSystem;
pub(crate) use polynomial::{Expander, Monomial, product};

use std::rc::Rc;

use super::outcomes::{Frozen, Outcomes};
use super::recursion::Recursion;
use super::update::StateEntry;
use crate::graph::{Graph, Node, Op};
use crate::report::{Finding, Reason, Withheld};

impl Recursion {
    /// The mean of `roots` over the continuous state in the long run, given z, the step's outcomes and its draws.
    pub(crate) fn over_state(&mut self, roots: &[Node]) -> Finding<Vec<Node>> {
        let inputs: Vec<Node> = self.continuous.iter().map(|entry| entry.input).collect();
        if inputs.is_empty() || !self.graph.depends(roots, &inputs) {
            return Ok(roots.to_vec());
        }
        let mut expander = Expander::new(self);
        let polynomials = expander.expand(self, roots, "the drift is no polynomial in it")?;
        let wanted: Vec<Monomial> = polynomials.iter().flat_map(|terms| terms.keys().cloned()).collect();
        let noise = self.noise_of_state()?;
        let system = MomentSystem::new(&mut self.clone(), &noise, &wanted)?;
        let by_outcome: Vec<_> =
            system.stationary(&noise)?.iter().map(|moment| noise.drawn(moment)).collect();
        let mut table = Vec::new();
        for (outcome, &weight) in noise.weights.iter().enumerate() {
            table.extend(
                by_outcome.iter().map(|mass| if weight > 0.0 { mass[outcome] / weight } else { 0.0 }),
            );
        }

        let graph = &mut self.graph;
        let (outcome, zero) = (noise.joint_outcome(graph), graph.constant(0.0));
        let mut means = graph.lookup(outcome, noise.next.len(), table);
        means[0] = graph.constant(1.0);
        // A monomial that the system lacks has a factor of 0 in every root.
        let mean = |monomial: &Monomial| system.closure.place(monomial).map_or(zero, |place| means[place]);
        let entries: Vec<(Node, Node)> =
            inputs.iter().enumerate().map(|(entry, &input)| (input, mean(&vec![entry]))).collect();
        // All but the products of state with state is linear in it, and keeps its form.
        Ok(graph.rewrite(roots, &entries, &mut |graph, node, op, _| {
            let is_product =
                op == Op::Mul && graph.operands(node).iter().all(|&factor| expander.known(factor).is_some());
            let terms = expander.known(node).filter(|_| is_product)?.iter();
            let terms: Vec<Node> =
                terms.map(|(monomial, &factor)| graph.mul(factor, mean(monomial))).collect();
            Some(graph.sum(&terms))
        }))
    }

    /// About the steps in which the continuous state forgets its past: in its second moments, or else in its first.
    pub(crate) fn forgetting_time(&self) -> Finding<f64> {
        if self.continuous.is_empty() {
            return Ok(0.0);
        }
        let noise = self.noise_of_state()?;
        let up_to = |order: usize| {
            let powers = |entry| (1..=order).map(move |power| vec![entry; power]);
            let wanted: Vec<Monomial> = (0..self.continuous.len()).flat_map(powers).collect();
            MomentSystem::new(&mut self.clone(), &noise, &wanted).map(|system| system.forgetting_time)
        };
        if self.has_every_moment() { up_to(1) } else { up_to(2).or_else(|_| up_to(1)) }
    }

    /// Why the continuous state may give the drift an infinite variance, if it does. The drift must have a mean.
    pub(crate) fn bursts(&self) -> Option<Withheld> {
        if self.continuous.is_empty() || self.has_every_moment() {
            return None;
        }
        let mut own = self.clone();
        let polynomials = Expander::new(&mut own).expand(&mut own, &self.drift, "").ok()?;
        let squares: Vec<Monomial> =
            polynomials.iter().flatten().map(|term| product(term.0, term.0)).collect();
        let reason = MomentSystem::new(&mut own, &self.noise_of_state().ok()?, &squares).err()?;
        (reason.kind == Reason::Inapplicable).then_some(reason)
    }

    /// Whether the continuous state has all moments if it has the first: it is linear with fixed coefficients, and no draw has
    /// a heavy tail.
    pub(crate) fn has_every_moment(&self) -> bool {
        let (mut own, next) = (self.clone(), &self.drift_and_state()[self.drift.len()..]);
        let updates = Expander::new(&mut own).expand(&mut own, next, "");
        let is_fixed = |(monomial, &factor): (&Monomial, &Node)| {
            monomial.is_empty() || monomial.len() == 1 && own.graph.value(factor).is_some()
        };
        self.tail(next).is_none() && updates.is_ok_and(|updates| updates.iter().flatten().all(is_fixed))
    }

    /// The drift with the continuous state one step from its start, on the same noise. That is no average, but it shows
    /// which outcomes jolt the drift, at once or through the state.
    pub(crate) fn jolted_drift(&self, graph: &mut Graph) -> Vec<Node> {
        let start = |entry: &StateEntry| (entry.input, graph.parameter(entry.start[0].0));
        let (starts, all): (Vec<_>, _) =
            (self.continuous.iter().map(start).collect(), self.drift_and_state());
        let moved = graph.substitute(&all[self.drift.len()..], &starts);
        graph.substitute(&self.drift, &starts.iter().map(|start| start.0).zip(moved).collect::<Vec<_>>())
    }

    /// The drift, and the next values of the continuous state: all that the noise acts on.
    pub(crate) fn drift_and_state(&self) -> Vec<Node> {
        self.drift.iter().copied().chain(self.continuous.iter().map(|entry| entry.next)).collect()
    }

    /// The joint noise of the sources that move the continuous state, with the others held still.
    fn noise_of_state(&self) -> Finding<Outcomes> {
        if self.is_controlled() || self.steps_steer_noise {
            return Err(self.state_fault(0, "the noise’s probabilities depend on the iterates"));
        }
        let next: Vec<Node> = self.continuous.iter().map(|entry| entry.next).collect();
        let mut sources = Vec::new();
        for source in &self.sources {
            let frozen = Frozen::new(self, source, &self.start)?;
            let is_read = self.graph.depends(&next, &[source.outcome]);
            sources.push(Rc::new(if is_read { frozen } else { frozen.held() }));
        }
        Outcomes::joining(sources)
    }
}
