//! The step sizes, as expressions in the step index k.

use serde::{Deserialize, Serialize};

use crate::graph::{Graph, Node, Subgraph};

/// The step sizes that a model uses, the fastest first. A key of `[steps]` that moves no variable is not among them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    steps: Vec<StepSize>,
    /// From k to each size.
    sizes: Subgraph,
}

/// What is known of one step size, besides its values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepSize {
    /// Its key in `[steps]`.
    pub name: String,
    /// Whether it is the same at every k.
    pub is_constant: bool,
    /// Its power law, if it has one. The theory of decaying steps needs it.
    pub power_law: Option<PowerLaw>,
}

/// The step size `scale` / (k + `offset`)^`power`, for k from 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PowerLaw {
    /// α or β.
    pub scale: f64,
    /// ξ or ν. It is 0 for a constant step.
    pub power: f64,
    /// K₀.
    pub offset: f64,
}

impl PowerLaw {
    fn node(self, graph: &mut Graph, step_index: Node) -> Node {
        // The exponents 0 and 1 are common enough to get a program of their own, without `pow`.
        let is_plain = self.power == 0.0 || self.power == 1.0;
        let power = if is_plain { graph.constant(self.power) } else { graph.parameter(self.power) };
        let [scale, offset] = [self.scale, self.offset].map(|value| graph.parameter(value));
        let time = graph.add(step_index, offset);
        let decay = graph.pow(time, power);
        graph.div(scale, decay)
    }
}

impl Schedule {
    /// The keys of `[steps]`.
    pub const KEYS: [&str; 5] = ["alpha", "beta", "alpha_power", "beta_power", "offset"];

    /// The schedule of some named power laws.
    pub(super) fn of_power_laws(laws: &[(&str, PowerLaw)]) -> Self {
        let mut graph = Graph::new();
        let step_index = graph.input();
        let sizes: Vec<Node> = laws.iter().map(|(_, law)| law.node(&mut graph, step_index)).collect();
        let step = |(&(name, law), &size): (&(&str, PowerLaw), &Node)| StepSize {
            name: name.into(),
            is_constant: graph.value(size).is_some(),
            power_law: Some(law),
        };
        let steps = laws.iter().zip(&sizes).map(step).collect();
        Self { steps, sizes: Subgraph::new(&graph, &[step_index], &sizes) }
    }

    /// The step sizes. A [`Variable`](super::Variable) names its own by its place here.
    pub fn steps(&self) -> &[StepSize] {
        &self.steps
    }

    /// Each size in the update from k to k + 1.
    pub fn at(&self, k: u64) -> Vec<f64> {
        self.sizes.at(&[k as f64])
    }

    /// Whether no size changes with k.
    pub fn is_constant(&self) -> bool {
        self.steps.iter().all(|step| step.is_constant)
    }

    /// Each size as a node of `step_index`.
    pub(crate) fn nodes(&self, graph: &mut Graph, step_index: Node) -> Vec<Node> {
        self.sizes.add_to(graph, &[step_index])
    }
}

impl StepSize {
    /// The key in `[steps]` of its exponent.
    pub fn power_key(&self) -> String {
        format!("{}_power", self.name)
    }
}

/// The papers' symbol for a step key whose name is not itself one.
pub(crate) fn key_symbol(name: &str) -> Option<&'static str> {
    match name {
        "alpha_power" => Some("ξ"),
        "beta_power" => Some("ν"),
        "offset" => Some("K_0"),
        _ => None,
    }
}
