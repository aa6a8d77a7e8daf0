//! A scenario's recursion as a graph.

use super::memo::Memo;
use super::update::{StateEntry, Update};
use crate::graph::{Evaluator, Graph, Node, Scope, Tensor, elaborate};
use crate::linalg::Kernel;
use crate::noise::{Draw, Source};
use crate::policy::Dimensions;
use crate::report::{Finding, Withheld, point};
use crate::scenario::{Formula, Layout, Part, PowerLaw, Problem, Schedule, Variable};

/// z ← z − Dₖ F(z, o), where z stacks the variables, o is the noise, and the diagonal Dₖ holds each variable's step size.
#[derive(Clone)]
pub struct Recursion {
    /// Holds every node below.
    pub(crate) graph: Graph,
    /// The variables, and their places in z.
    pub layout: Layout,
    /// The inputs z.
    pub(crate) state: Vec<Node>,
    /// F, of `state`, each source's `outcome`, and the `draws`.
    pub(crate) drift: Vec<Node>,
    /// F as a step takes it, which may also read the `step_inputs`. `drift` is its limit as they go to 0.
    pub(crate) actual_drift: Vec<Node>,
    /// The same where it reads k. Such a model has no F̄, and no theory but the forecast.
    pub(crate) timed_drift: Option<Vec<Node>>,
    /// For each of the schedule's steps, the input that holds its present size.
    pub(crate) step_inputs: Vec<Node>,
    /// The places in z that no step changes. See [`Self::anchor_constants`].
    pub(crate) constants: Vec<usize>,
    /// The input k.
    pub(crate) step_index: Node,
    /// The step as it is simulated. `drift` and `sources` are the same step as theory sees it.
    pub(crate) update: Update,
    /// Why theory does not apply, if the lines show that.
    pub(crate) no_mean: Option<Withheld>,
    /// The variables that are no iterates.
    pub(crate) state_variables: Vec<StateVariable>,
    /// The entries of those that are continuous and that the drift depends on, in terms of the `sources`.
    pub(crate) continuous: Vec<StateEntry>,
    /// For each source that lists a variable, the law of its first state. Any other starts from its stationary law.
    pub(crate) first_laws: Vec<Option<Vec<f64>>>,
    /// Whether a kernel reads the step sizes, as a policy does that reads new values. The `sources` are its limit as they go to 0.
    pub(crate) steps_steer_noise: bool,
    /// For each place in z, where it is declared to end.
    pub solution: Vec<Option<f64>>,
    /// What each update line leaves on its left side, in terms of the `update`. A function leaves nothing.
    pub(crate) line_values: Vec<Tensor>,
    /// What the author should know about the model as it is written.
    pub(crate) remarks: Vec<String>,
    /// The finite noise sources, independent given z.
    pub(crate) sources: Vec<Source>,
    /// The continuous draws.
    pub(crate) draws: Vec<Draw>,
    /// The centre of the starting points.
    pub start: Vec<f64>,
    /// Each coordinate starts uniformly within ± this of its centre.
    pub spread: f64,
    /// The step sizes.
    pub schedule: Schedule,
    /// The numbers that the drift and the kernel are written with: see [`Dimensions::terms`].
    pub(crate) terms: usize,
    /// More quantities of `state` to plot, by name.
    pub(crate) measures: Vec<(String, Node)>,
    /// The noise as the formulas name it, of the outcomes and the `draws`.
    pub(crate) noise_values: Vec<(String, Tensor)>,
    /// What to say in the scenario's own terms if the noise has several stationary laws.
    pub(crate) several_laws: Option<String>,
    /// The searches that it shares with other models.
    pub(crate) memo: Memo,
}

impl Recursion {
    /// The names of the measures, in the order in which results give them.
    pub fn measure_names(&self) -> impl Iterator<Item = &str> {
        self.measures.iter().map(|(name, _)| name.as_str())
    }

    /// The dimension of x. It is 0 for plain TD.
    pub fn dim_x(&self) -> usize {
        self.layout.places(Part::X).len()
    }

    /// The dimension of y, which may be 0.
    pub fn dim_y(&self) -> usize {
        self.layout.places(Part::Y).len()
    }

    /// The x and the y of anything that has an entry for each coordinate of z.
    pub fn split<'a, T>(&self, z: &'a [T]) -> (&'a [T], &'a [T]) {
        z.split_at(self.dim_x())
    }

    /// The name of the step that moves an iterate, unless its update reads none.
    pub fn step_of(&self, variable: &Variable) -> Option<&str> {
        let (_, places) = self.layout.variable(&variable.name)?;
        let is_read = self.graph.depends(&self.update.next[places], &[self.step_inputs[variable.step]]);
        is_read.then(|| self.schedule.steps()[variable.step].name.as_str())
    }

    /// The entries of a state variable as formulas see them. The state of an `[mdp]` counts from 0 in its input.
    pub(crate) fn state_values<'a>(&'a self, variable: &'a StateVariable) -> &'a [Node] {
        let shown = self.noise_values.iter().find(|(name, _)| *name == variable.name);
        shown.map_or(&variable.inputs, |(_, value)| &value.entries)
    }

    /// The diagonal of Dₖ.
    pub fn step_sizes(&self, k: u64) -> Vec<f64> {
        self.layout.step_sizes(&self.schedule.at(k))
    }

    /// (αₖ, βₖ), the step sizes of x and of y. A missing part takes the other's, and an x with several takes the least.
    pub fn alpha_beta(&self, k: u64) -> (f64, f64) {
        let sizes = self.schedule.at(k);
        let [alpha, beta] = self.layout.steps_of_parts().map(|step| sizes[step]);
        (self.layout.steps_of_x().into_iter().map(|step| sizes[step]).fold(alpha, f64::min), beta)
    }

    /// Whether x has several steps, as it does on three time scales.
    pub fn has_several_fast_steps(&self) -> bool {
        self.layout.steps_of_x().len() > 1
    }

    /// Fails if x has several steps.
    pub fn require_one_fast_step(&self) -> Finding<()> {
        if !self.has_several_fast_steps() {
            return Ok(());
        }
        let steps =
            self.layout.steps_of_x().into_iter().map(|step| self.schedule.steps()[step].name.as_str());
        Err(Withheld::inapplicable(format!(
            "This result is for at most two step sizes, and here the faster variables alone have {}.",
            steps.collect::<Vec<_>>().join(" and ")
        )))
    }

    /// The power laws of the one step of x and of that of y.
    pub fn power_laws(&self) -> Finding<[PowerLaw; 2]> {
        self.require_one_fast_step()?;
        Ok([self.schedule.steps()[self.layout.steps_of_parts()[0]].law()?, self.slow_law()?])
    }

    /// The power law of the step of y.
    pub fn slow_law(&self) -> Finding<PowerLaw> {
        self.schedule.steps()[self.layout.steps_of_parts()[1]].law()
    }

    /// F at the sizes that the steps have at the start, as nodes of `graph`.
    pub(crate) fn drift_at_first_steps(&self, graph: &mut Graph) -> Vec<Node> {
        let sizes = graph.parameters(&self.schedule.at(0));
        graph.substitute(&self.actual_drift, &self.step_inputs.iter().copied().zip(sizes).collect::<Vec<_>>())
    }

    /// The sizes that the [`policy`](crate::policy) goes by.
    pub(crate) fn dimensions(&self) -> Dimensions {
        Dimensions { x: self.dim_x(), y: self.dim_y(), terms: self.terms }
    }

    /// The inputs that hold the continuous draws.
    pub(crate) fn draw_inputs(&self) -> Vec<Node> {
        self.draws.iter().map(|draw| draw.input).collect()
    }

    /// `roots`, which are nodes of `graph`, with the iterates held at `z`.
    pub(crate) fn at_point(&self, graph: &mut Graph, roots: &[Node], z: &[f64]) -> Vec<Node> {
        let held: Vec<(Node, Node)> = self.state.iter().copied().zip(graph.parameters(z)).collect();
        graph.substitute(roots, &held)
    }

    /// Whether the drift reads a step size, as it does where a line reads a new value.
    pub(crate) fn reads_steps(&self) -> bool {
        self.graph.depends(&self.actual_drift, &self.step_inputs)
    }

    /// Fails if a kernel reads the step sizes, for a result that needs the kernel at the real steps.
    pub(crate) fn require_kernel_free_of_steps(&self) -> Finding<()> {
        if !self.steps_steer_noise {
            return Ok(());
        }
        Err(Withheld::inapplicable(
            "This result needs draws whose probabilities read no new value and no step size. Draw before the update.",
        ))
    }

    /// Whether the kernel of some source depends on the iterates.
    pub fn is_controlled(&self) -> bool {
        self.sources.iter().any(|source| source.is_controlled(&self.graph))
    }

    /// The probability of each transition of `source` at `z`.
    pub(crate) fn probabilities_at(&self, source: &Source, z: &[f64]) -> Vec<f64> {
        let nodes = source.probabilities();
        let known: Option<Vec<f64>> = nodes.iter().map(|&node| self.graph.value(node)).collect();
        known.unwrap_or_else(|| Evaluator::new(&self.graph, &self.state, &nodes).at(z))
    }

    /// The transition matrix K(z) of `source`. It fails where a row is no law.
    pub(crate) fn transition_at(&self, source: &Source, z: &[f64]) -> Finding<Kernel> {
        source.checked_kernel(&self.probabilities_at(source, z), z)
    }

    /// The stationary law π_z of the states of `source`.
    pub(crate) fn stationary_at(&self, source: &Source, z: &[f64]) -> Finding<Vec<f64>> {
        if let Some(law) = source.constant_law.get() {
            return Ok(law.clone());
        }
        let law = self.transition_at(source, z)?.stationary().map_err(|_| {
            Withheld::inapplicable(format!("At {}, the noise has more than one stationary law.", point(z)))
        })?;
        Ok(if source.is_controlled(&self.graph) {
            law
        } else {
            source.constant_law.get_or_init(|| law).clone()
        })
    }

    /// The law of the first state of `source`: the stationary one at the start, or a uniform one where there are several.
    pub(crate) fn first_law(&self, source: &Source) -> Vec<f64> {
        self.stationary_at(source, &self.start)
            .unwrap_or_else(|_| vec![1.0 / source.states() as f64; source.states()])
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

/// A variable that is no iterate.
#[derive(Clone)]
pub(crate) struct StateVariable {
    pub name: String,
    /// The line that sets it, as a sentence quotes it.
    pub line: String,
    /// The inputs that hold its entries.
    pub inputs: Vec<Node>,
    /// Whether it holds only drawn indices.
    pub is_finite: bool,
    /// If it is finite and the drift depends on it, the place of the source whose states list its values.
    pub source: Option<usize>,
}
