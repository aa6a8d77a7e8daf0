//! A scenario's recursion as a graph.

use super::{formulas, mdp};
use crate::graph::{Graph, Node, Scope, Tensor, elaborate};
use crate::scenario::{Array, Formula, Problem, Region, Scenario, Schedule, System};

/// z ← z − Dₖ F(z, o), with z = (x, y), F = (f, g), noise o and Dₖ = diag(αₖ I, βₖ I).
#[derive(Clone)]
pub struct Recursion {
    /// Holds every node below.
    pub graph: Graph,
    /// The dimension of x. It is 0 for plain TD.
    pub fast: usize,
    /// The dimension of y, which may be 0.
    pub slow: usize,
    /// The inputs z.
    pub state: Vec<Node>,
    /// F, of `state`, each source's `outcome`, and `normals`.
    pub drift: Vec<Node>,
    /// The finite noise sources, independent given z.
    pub sources: Vec<Source>,
    /// Inputs that are standard normal, and drawn afresh at each step.
    pub normals: Vec<Node>,
    /// The centre of the starting points.
    pub start: Vec<f64>,
    /// Each coordinate starts uniformly within ± this of its centre.
    pub spread: f64,
    /// The step sizes.
    pub schedule: Schedule,
    /// The sets that x and y are projected onto after each step.
    pub projection: [Option<Region>; 2],
    /// More quantities of `state` to plot, by name.
    pub measures: Vec<(String, Node)>,
    /// The noise as the formulas name it, of the outcomes and `normals`.
    pub noise_values: Vec<(String, Tensor)>,
    /// F̄ as nodes of `state`, where it is known without averaging the graph, as for an MDP.
    pub known_mean: Option<Vec<Node>>,
}

/// A finite noise source. From a state, a move draws an outcome, and the outcome fixes the noise values
/// and the next state.
///
/// A Markov chain's outcome is its next state. Independent draws have a single state. An MDP's outcome
/// is the transition (s, a, s′).
#[derive(Clone, Debug)]
pub struct Source {
    /// The moves from each state.
    pub transitions: Vec<Vec<Transition>>,
    /// The state after each outcome.
    pub next: Vec<usize>,
    /// The input that holds the outcome's number, from 0.
    pub outcome: Node,
}

/// One way to leave a state. A move whose probability is a literal 0 is left out.
#[derive(Clone, Copy, Debug)]
pub struct Transition {
    /// The outcome that it draws.
    pub outcome: usize,
    /// Its probability, which may depend on the iterates.
    pub probability: Node,
}

impl Recursion {
    /// Builds the graph, and refuses what only the graph shows: unknown names, sizes that do not
    /// match, and probabilities that are no law at the start.
    pub fn build(scenario: &Scenario) -> Result<Self, Problem> {
        Self::assemble(scenario).map_err(|problem| scenario.locate(problem))
    }

    fn assemble(scenario: &Scenario) -> Result<Self, Problem> {
        let mut graph = Graph::new();
        let (fast, slow) = (scenario.start.x.len(), scenario.start.y.len());
        let mut recursion = Self {
            state: graph.inputs(fast + slow),
            graph,
            fast,
            slow,
            drift: Vec::new(),
            sources: Vec::new(),
            normals: Vec::new(),
            start: [&scenario.start.x[..], &scenario.start.y].concat(),
            spread: scenario.start.spread,
            schedule: scenario.schedule,
            projection: scenario.projection.clone(),
            measures: Vec::new(),
            noise_values: Vec::new(),
            known_mean: None,
        };
        let mut scope = recursion.scope(scenario);
        match &scenario.system {
            System::Formulas { f, g, noise } => formulas::add(&mut recursion, [f, g], noise, &scope)?,
            System::Mdp(problem) => mdp::add(&mut recursion, problem),
        }
        for (name, node) in &recursion.measures {
            scope.insert(name, Tensor::scalar(*node));
        }
        for (name, formula) in &scenario.measures {
            if recursion.measures.iter().any(|(taken, _)| taken == name) {
                return Err(Problem::at(
                    &formula.path,
                    format!("{name} is a measure already. Choose another name."),
                ));
            }
            let measure = recursion.scalar(formula, &scope, "A measure")?;
            recursion.measures.push((name.clone(), measure));
        }
        Ok(recursion)
    }

    /// The fast inputs x.
    pub fn x(&self) -> &[Node] {
        &self.state[..self.fast]
    }

    /// The slow inputs y.
    pub fn y(&self) -> &[Node] {
        &self.state[self.fast..]
    }

    /// The names that every formula may use: the params and the iterates.
    fn scope(&mut self, scenario: &Scenario) -> Scope {
        let mut scope = Scope::default();
        for param in &scenario.params {
            scope.insert(&param.name, Tensor::scalar(self.graph.parameter(param.value)));
        }
        for (name, Array { shape, numbers }) in &scenario.constants {
            let nodes = numbers.iter().map(|&number| self.known(number)).collect();
            scope.insert(name, tensor(shape, nodes));
        }
        for (name, nodes) in [("x", self.x()), ("y", self.y())] {
            if !nodes.is_empty() {
                scope.insert(name, tensor(&[nodes.len()], nodes.to_vec()));
            }
        }
        scope
    }

    /// An entry of a given matrix. Zeros are literal, so that a sparse matrix costs only its entries.
    pub(super) fn known(&mut self, number: f64) -> Node {
        if number == 0.0 { self.graph.constant(0.0) } else { self.graph.parameter(number) }
    }

    /// The formula's value, added to the graph.
    pub(super) fn elaborate(&mut self, formula: &Formula, scope: &Scope) -> Result<Tensor, Problem> {
        elaborate(&mut self.graph, &formula.expr, scope).map_err(|error| {
            let is_noise = |name: &String| self.noise_values.iter().any(|(noise, _)| noise == name);
            match error.unknown.as_ref().filter(|name| is_noise(name)) {
                Some(name) => Problem::at(
                    &formula.path,
                    format!("{name} is noise, which only f and g can use. Here, use x, y and the params."),
                ),
                None => Problem::in_formula(formula, error),
            }
        })
    }

    /// As [`Self::elaborate`], for a formula that must give one number. `what` starts the refusal.
    pub(super) fn scalar(&mut self, formula: &Formula, scope: &Scope, what: &str) -> Result<Node, Problem> {
        match self.elaborate(formula, scope)?.entries[..] {
            [node] => Ok(node),
            ref nodes => {
                let count = nodes.len();
                let advice = "Use a component such as x1, or norm(…).";
                Err(Problem::at(
                    &formula.path,
                    format!("{what} is one number, but this gives {count}. {advice}"),
                ))
            }
        }
    }
}

/// The number, vector or matrix of this shape, whose entries run row after row.
pub(super) fn tensor(shape: &[usize], nodes: Vec<Node>) -> Tensor {
    match *shape {
        [rows, columns] => Tensor::matrix(rows, columns, nodes),
        _ => Tensor::vector(nodes),
    }
}
