//! From a scenario to its recursion.

use super::recursion::Recursion;
use super::update::{Update, descend};
use super::{formulas, lines, mdp};
use crate::graph::{Graph, Node, Scope, Tensor};
use crate::policy;
use crate::scenario::{Array, Problem, Scenario, System};

impl Recursion {
    /// Builds the graph, and refuses what only the graph shows: unknown names, sizes that do not
    /// match, and probabilities that are no law at the start.
    pub fn build(scenario: &Scenario) -> Result<Self, Problem> {
        Self::assemble(scenario).map_err(|problem| scenario.locate(problem))
    }

    fn assemble(scenario: &Scenario) -> Result<Self, Problem> {
        let mut graph = Graph::new();
        let start = scenario.layout.start();
        let mut recursion = Self {
            state: graph.inputs(start.len()),
            step_inputs: graph.inputs(scenario.schedule.steps().len()),
            step_index: graph.input(),
            update: Update::default(),
            no_mean: None,
            state_variables: Vec::new(),
            continuous: Vec::new(),
            first_laws: Vec::new(),
            steps_steer_noise: false,
            solution: Vec::new(),
            line_values: Vec::new(),
            remarks: Vec::new(),
            actual_drift: Vec::new(),
            timed_drift: None,
            constants: Vec::new(),
            graph,
            layout: scenario.layout.clone(),
            terms: 0,
            drift: Vec::new(),
            sources: Vec::new(),
            draws: Vec::new(),
            start,
            spread: scenario.spread,
            schedule: scenario.schedule.clone(),
            measures: Vec::new(),
            noise_values: Vec::new(),
            several_laws: None,
            memo: Default::default(),
        };
        let mut scope = recursion.scope(scenario);
        match &scenario.system {
            System::Formulas { f, g, noise } => {
                formulas::add_noise(&mut recursion, noise, &scope)?;
                let drift = formulas::drift(&mut recursion, [f, g], &scope)?;
                recursion.descend_along(drift);
            }
            System::Lines { lines, mdp, algorithm: Some(_), .. } => {
                // The params are the author's, and these lines are not.
                lines::add(&mut recursion, scenario, lines, mdp.as_deref(), &mut Scope::default())?;
                recursion.terms = policy::TERMS_PER_FEATURE * recursion.dim_y();
            }
            System::Lines { lines, noise, mdp, algorithm: None } => {
                formulas::add_noise(&mut recursion, noise, &scope)?;
                lines::add(&mut recursion, scenario, lines, mdp.as_deref(), &mut scope)?;
            }
        }
        recursion.solution = recursion.layout.arranged(&scenario.theory.solution);
        if recursion.no_mean.is_none() {
            recursion.constants = recursion.find_constants();
        }
        scope.insert_step_index(recursion.step_index);
        for variable in &recursion.state_variables {
            if !scope.is_taken(&variable.name) {
                scope.insert(&variable.name, Tensor::scalar(recursion.state_values(variable)[0]));
            }
        }
        let errors = scenario.system.mdp().map(mdp::Measures::new);
        if let Some(errors) = &errors {
            recursion.measures = errors.of_weights(&mut recursion);
        }
        if scenario.system.algorithm().is_none() {
            let is_own = |name: &String| scenario.measures.iter().any(|(own, _)| own == name);
            recursion.measures.retain(|(name, _)| !is_own(name) && !scope.is_taken(name));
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
            let named = errors
                .as_ref()
                .map(|errors| errors.with_calls_named(&mut recursion.graph, formula, &mut scope));
            let measure =
                recursion.scalar(named.transpose()?.as_ref().unwrap_or(formula), &scope, "A measure")?;
            recursion.measures.push((name.clone(), measure));
        }
        Ok(recursion)
    }

    /// Makes the step z ← z − D·`drift`, projected.
    fn descend_along(&mut self, drift: Vec<Node>) {
        let (graph, sizes) = (&mut self.graph, self.layout.step_sizes(&self.step_inputs));
        let (moved, zero) = (descend(graph, &self.state, &sizes, &drift), graph.constant(0.0));
        let vanished: Vec<(Node, Node)> = self.step_inputs.iter().map(|&input| (input, zero)).collect();
        (self.update.next, self.sources) = (self.layout.project(graph, &moved), self.update.sources.clone());
        (self.drift, self.actual_drift) = (graph.substitute(&drift, &vanished), drift);
    }

    /// The names that every formula may use: the params and the iterates.
    fn scope(&mut self, scenario: &Scenario) -> Scope {
        let mut scope = Scope::default();
        for param in &scenario.params {
            scope.insert(&param.name, Tensor::scalar(self.graph.parameter(param.value)));
            if let Some(step) =
                param.name.strip_suffix("_power").filter(|_| param.is_step_key && param.value != 0.0)
            {
                scope.mark_decaying(step);
            }
        }
        for (name, Array { shape, numbers }) in &scenario.constants {
            let nodes = numbers.iter().map(|&number| self.graph.sparse(number)).collect();
            scope.insert_array(name, shape, nodes);
        }
        for (variable, places) in self.layout.variables() {
            scope.insert_variable(
                &variable.name,
                Tensor::shaped(&variable.shape, self.state[places].to_vec()),
            );
        }
        scope
    }
}
