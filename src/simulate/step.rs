//! One whole step of a path, as nodes: draw the noise, move the iterates, move their control variate.

use super::builder::StepBuilder;
use super::control_variate::ControlVariate;
use super::replica::{Replica, State};
use super::tables::Tables;
use crate::graph::{Graph, Node, Op};
use crate::model::Model;
use crate::model::update::descend;
use crate::noise::{Stream, Uniform};

use crate::policy::MAX_ENTRIES_WITH_CONTROL_VARIATE;
use crate::sorting::sort;
use crate::theory::Theory;

/// A step of all replicas.
pub(super) struct Step {
    /// The input k.
    pub step_index: Node,
    /// The slots of the random stream's state.
    pub stream: [Node; 4],
    /// A slot that is set once a kernel has failed to be a law. There is none if no kernel can.
    pub fault: Option<Node>,
    /// A slot that holds the number, from 1, of the first of the model's guards to break. There is none without guards.
    pub broken_guard: Option<Node>,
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
        let update = &model.update;
        let fault = update
            .sources
            .iter()
            .any(|source| source.is_controlled(&model.graph))
            .then(|| builder.slots(1)[0]);
        let broken_guard = (!update.guards.is_empty()).then(|| builder.slots(1)[0]);

        let graph = &mut builder.graph;
        let step_index = model.step_index;
        let mut stream = Stream::new(stream_slots);
        let uniforms: Vec<Uniform> = update.laws().map(|source| source.uniform(graph, &mut stream)).collect();
        let draws: Vec<(Node, Node)> = model
            .draws
            .iter()
            .map(|draw| (draw.input, draw.distribution.sample(graph, &mut stream)))
            .collect();
        let updates = stream_slots.into_iter().zip(stream.state).collect();
        let mut step =
            Self { step_index, stream: stream_slots, fault, broken_guard, replicas: Vec::new(), updates };

        for scale in if extrapolated { &[1.0, 2.0][..] } else { &[1.0] } {
            let sizes = step_sizes(&mut builder.graph, model, step_index, *scale);
            let given = draws
                .iter()
                .copied()
                .chain(model.step_inputs.iter().copied().zip(sizes.iter().copied()))
                .collect();
            let mut replica = step.draw(builder, model, given, &uniforms);
            replica.next_iterates = builder.graph.substitute(&update.next, &replica.bindings);
            replica.tables = Tables::new(&mut builder.graph, &replica.iterates, &replica.next_iterates);
            let next = replica.tables.after(&mut builder.graph, &replica.iterates, &replica.next_iterates);
            let next_state: Vec<Node> = update.state.iter().map(|entry| entry.next).collect();
            step.updates.extend(
                replica.state.iter().copied().zip(builder.graph.substitute(&next_state, &replica.bindings)),
            );
            if let Some(control_variate) = &control_variate
                && replica.tables.entries.len() <= MAX_ENTRIES_WITH_CONTROL_VARIATE
            {
                let sizes = model.layout.step_sizes(&sizes);
                replica.control_variate = builder.slots(sizes.len());
                let drift = control_variate.drift(&mut builder.graph, model, &replica);
                replica.next_control_variate =
                    descend(&mut builder.graph, &replica.control_variate, &sizes, &drift);
            }
            // The like components of different variables often read the same values, so they move side by side.
            let mut places: Vec<(usize, usize)> =
                model.layout.coordinates().map(|(_, index)| index).zip(0..).collect();
            sort(&mut places);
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
        if let Some(slot) = broken_guard {
            let number = step.first_broken_guard(&mut builder.graph, model, slot);
            step.updates.push((slot, number));
        }
        step
    }

    /// The tables of the first replica. Those of a second have the same entries.
    pub fn tables(&self) -> &Tables {
        &self.replicas[0].tables
    }

    /// A new replica whose sources have moved, and whose choices are drawn. `bindings` has the continuous draws and the step sizes.
    fn draw(
        &mut self,
        builder: &mut StepBuilder,
        model: &Model,
        mut bindings: Vec<(Node, Node)>,
        uniforms: &[Uniform],
    ) -> Replica {
        let update = &model.update;
        let inputs: Vec<Node> = update.state.iter().map(|entry| entry.input).collect();
        let (iterates, state) = if self.replicas.is_empty() {
            builder.slots.extend(&inputs);
            (model.state.clone(), inputs.clone())
        } else {
            (builder.slots(model.state.len()), builder.slots(inputs.len()))
        };
        bindings
            .extend(model.state.iter().chain(&inputs).copied().zip(iterates.iter().chain(&state).copied()));
        let mut states = Vec::new();
        for (source, &uniform) in update.sources.iter().zip(uniforms) {
            let state = State::new(builder, source);
            let outcome = source.sample(&mut builder.graph, state.index, uniform);
            let outcome = builder.graph.substitute(&[outcome], &bindings)[0];
            let next = source.next_state(&mut builder.graph, outcome);
            self.updates.extend(state.set(&mut builder.graph, next));
            states.push(state);
            bindings.push((source.outcome, outcome));
        }
        for (choice, &uniform) in update.choices.iter().zip(&uniforms[states.len()..]) {
            let outcome = choice.laws.sample(&mut builder.graph, choice.row, uniform);
            bindings.push((choice.laws.outcome, builder.graph.substitute(&[outcome], &bindings)[0]));
        }
        Replica {
            iterates,
            state,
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
        let sources = model.update.sources.iter().zip(&self.replicas[0].states);
        sources
            .filter(|(source, _)| source.is_controlled(&model.graph))
            .fold(fault, |fault, (source, state)| source.check_law(graph, state.index, fault))
    }

    /// `number` if that is not 0, and otherwise the number of the first guard that this step breaks, or 0.
    fn first_broken_guard(&self, graph: &mut Graph, model: &Model, number: Node) -> Node {
        let masks: Vec<Node> = model.update.guards.iter().map(|guard| guard.is_broken).collect();
        let (masks, zero) = (graph.substitute(&masks, &self.replicas[0].bindings), graph.constant(0.0));
        let now = masks.iter().enumerate().rfold(zero, |later, (at, &mask)| {
            let own = graph.constant(at as f64 + 1.0);
            graph.select(mask, own, later)
        });
        let is_set = graph.less(zero, number);
        graph.select(is_set, number, now)
    }
}

/// The size of each of the schedule's steps, times `scale`.
fn step_sizes(graph: &mut Graph, model: &Model, step_index: Node, scale: f64) -> Vec<Node> {
    let sizes = model.schedule.nodes(graph, step_index);
    sizes.into_iter().map(|size| graph.with(Op::Mul, size, scale)).collect()
}
