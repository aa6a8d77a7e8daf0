//! One whole step of a path, as nodes: draw the noise, move the iterates, move their control variate.

use rustc_hash::FxHashMap;

use super::builder::StepBuilder;
use super::control_variate::ControlVariate;
use super::replica::{Replica, State};
use super::tables::Tables;
use crate::graph::{Definition, Graph, Node, Op};
use crate::model::Model;
use crate::noise::{Stream, Uniform};

use crate::policy::MAX_ENTRIES_WITH_CONTROL_VARIATE;
use crate::theory::Theory;

/// A factor counts as shared from this many uses on.
const MIN_COMMON: usize = 4;

/// A step of all replicas.
pub(super) struct Step {
    /// The input k.
    pub step_index: Node,
    /// The slots of the random stream's state.
    pub stream: [Node; 4],
    /// A slot that is set once a kernel has failed to be a law. There is none if no kernel can.
    pub fault: Option<Node>,
    pub replicas: Vec<Replica>,
    pub updates: Vec<(Node, Node)>,
}

impl Step {
    /// The first slots of `builder` are the model's own z.
    pub fn new(
        builder: &mut StepBuilder,
        theory: &Theory,
        variance_reduced: bool,
        extrapolated: bool,
    ) -> Self {
        let model: &Model = &theory.model;
        let control_variate =
            if variance_reduced { ControlVariate::new(&mut builder.graph, theory) } else { None };
        let stream_slots = [(); 4].map(|()| builder.slots(1)[0]);
        let fault = model.is_controlled().then(|| builder.slots(1)[0]);

        let graph = &mut builder.graph;
        let step_index = graph.input();
        let mut stream = Stream::new(stream_slots);
        let uniforms: Vec<Uniform> =
            model.sources.iter().map(|source| source.uniform(graph, &mut stream)).collect();
        let draws: Vec<(Node, Node)> = model
            .draws
            .iter()
            .map(|draw| (draw.input, draw.distribution.sample(graph, &mut stream)))
            .collect();
        let updates = stream_slots.into_iter().zip(stream.state).collect();
        let mut step = Self { step_index, stream: stream_slots, fault, replicas: Vec::new(), updates };

        for scale in if extrapolated { &[1.0, 2.0][..] } else { &[1.0] } {
            let iterates = if *scale == 1.0 { model.state.clone() } else { builder.slots(model.state.len()) };
            let mut replica = step.draw(builder, model, iterates, &uniforms);
            replica.bindings.extend(&draws);
            let sizes = step_sizes(&mut builder.graph, model, step_index, *scale);
            replica.bindings.extend(model.step_inputs.iter().copied().zip(sizes.iter().copied()));
            let sizes = model.layout.step_sizes(&sizes);
            let drift = builder.graph.substitute(&model.actual_drift, &replica.bindings);
            let moved = descend(&mut builder.graph, &replica.iterates, &sizes, &drift);
            replica.next_iterates = model.layout.project(&mut builder.graph, &moved);
            replica.tables = Tables::new(&mut builder.graph, &replica.iterates, &replica.next_iterates);
            let next = replica.tables.after(&mut builder.graph, &replica.iterates, &replica.next_iterates);
            if let Some(control_variate) = &control_variate
                && replica.tables.entries.len() <= MAX_ENTRIES_WITH_CONTROL_VARIATE
            {
                replica.control_variate = builder.slots(moved.len());
                let drift = control_variate.drift(&mut builder.graph, model, &replica);
                replica.next_control_variate =
                    descend(&mut builder.graph, &replica.control_variate, &sizes, &drift);
            }
            // The like components of different variables often read the same values, so they move side by side.
            let mut places: Vec<(usize, usize)> =
                model.layout.coordinates().map(|(_, index)| index).zip(0..).collect();
            places.sort_unstable();
            step.updates.extend(places.into_iter().map(|(_, at)| (replica.iterates[at], next[at])));
            step.updates.extend(
                replica.control_variate.iter().copied().zip(replica.next_control_variate.iter().copied()),
            );
            step.replicas.push(replica);
        }
        if let Some(fault) = fault {
            let faults = step.faults(&mut builder.graph, model, fault);
            step.updates.push((fault, faults));
        }
        step
    }

    /// The tables of the first replica. Those of a second have the same entries.
    pub fn tables(&self) -> &Tables {
        &self.replicas[0].tables
    }

    /// A replica whose sources have moved.
    fn draw(
        &mut self,
        builder: &mut StepBuilder,
        model: &Model,
        iterates: Vec<Node>,
        uniforms: &[Uniform],
    ) -> Replica {
        let own: Vec<(Node, Node)> = model.state.iter().copied().zip(iterates.iter().copied()).collect();
        let (mut states, mut bindings) = (Vec::new(), own.clone());
        for (source, &uniform) in model.sources.iter().zip(uniforms) {
            let state = State::new(builder, source);
            let outcome = source.sample(&mut builder.graph, state.index, uniform);
            let outcome = builder.graph.substitute(&[outcome], &own)[0];
            let next = source.next_state(&mut builder.graph, outcome);
            self.updates.extend(state.set(&mut builder.graph, next));
            states.push(state);
            bindings.push((source.outcome, outcome));
        }
        Replica {
            iterates,
            states,
            control_variate: Vec::new(),
            bindings,
            next_iterates: Vec::new(),
            tables: Tables::default(),
            next_control_variate: Vec::new(),
        }
    }

    /// `fault`, or NaN where a kernel that depends on the iterates is not a law.
    fn faults(&self, graph: &mut Graph, model: &Model, fault: Node) -> Node {
        let sources = model.sources.iter().zip(&self.replicas[0].states);
        sources
            .filter(|(source, _)| source.is_controlled(&model.graph))
            .fold(fault, |fault, (source, state)| source.check_law(graph, state.index, fault))
    }
}

/// The size of each of the schedule's steps, times `scale`.
fn step_sizes(graph: &mut Graph, model: &Model, step_index: Node, scale: f64) -> Vec<Node> {
    let sizes = model.schedule.nodes(graph, step_index);
    sizes.into_iter().map(|size| graph.with(Op::Mul, size, scale)).collect()
}

/// `from` − `sizes`·`drift`. Where many coordinates share a factor, as a TD error, the size multiplies that once.
fn descend(graph: &mut Graph, from: &[Node], sizes: &[Node], drift: &[Node]) -> Vec<Node> {
    let one = graph.constant(1.0);
    let mut uses: FxHashMap<Node, usize> = FxHashMap::default();
    let products: Vec<Option<Vec<[Node; 2]>>> = drift.iter().map(|&entry| products(graph, entry)).collect();
    products.iter().flatten().flatten().flatten().for_each(|&factor| *uses.entry(factor).or_default() += 1);
    let moved = |at: usize| {
        let common_first = |&[a, b]: &[Node; 2]| {
            let factors = if uses[&a] < uses[&b] { [b, a] } else { [a, b] };
            (uses[&factors[0]] >= MIN_COMMON).then_some(factors)
        };
        let terms = products[at].as_ref().and_then(|terms| terms.iter().map(common_first).collect());
        let term = |[common, own]: [Node; 2]| {
            let scaled = graph.mul(sizes[at], common);
            graph.mul(scaled, own)
        };
        let terms: Vec<Node> =
            terms.unwrap_or_else(|| vec![[one, drift[at]]]).into_iter().map(term).collect();
        let change = graph.sum(&terms);
        graph.sub(from[at], change)
    };
    (0..from.len()).map(moved).collect()
}

/// The factors of each term, if `node` is a product or the sum of two.
fn products(graph: &Graph, node: Node) -> Option<Vec<[Node; 2]>> {
    let factors = |node: Node| match graph.definition(node) {
        Definition::Apply(Op::Mul, [a, b, _]) => Some([a, b]),
        _ => None,
    };
    match graph.definition(node) {
        Definition::Apply(Op::Add, [a, b, _]) => Some(vec![factors(a)?, factors(b)?]),
        _ => Some(vec![factors(node)?]),
    }
}
