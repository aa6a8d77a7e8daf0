//! The parts of a scenario that define the recursion: its drift and its noise.

use crate::formula::Expr;

/// A formula as typed, with the place that it came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    /// The text as typed.
    pub text: String,
    /// Its syntax tree.
    pub expr: Expr,
    /// Its dotted path in the document, such as `model.f.2`.
    pub path: String,
}

impl Formula {
    /// Whether it reads any name besides the constants e and π.
    pub fn has_names(&self) -> bool {
        self.expr.names().iter().any(|name| !matches!(*name, "e" | "pi"))
    }
}

/// Numbers in a rectangular block of any rank.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// The length along each index: none for a number, one for a vector, two for a matrix.
    pub shape: Vec<usize>,
    /// The entries, with the last index running fastest.
    pub numbers: Vec<f64>,
}

/// What drives the iterates.
#[derive(Clone, Debug, PartialEq)]
pub enum System {
    /// `[model]` and `[[noise]]`.
    Formulas {
        /// The fast drift f: one formula, or several whose values are stacked.
        f: Vec<Formula>,
        /// The slow drift g, likewise. Empty when there is no slow variable.
        g: Vec<Formula>,
        /// The noise sources, independent given (x, y).
        noise: Vec<Noise>,
    },
    /// `[mdp]`.
    Mdp(Mdp),
}

impl System {
    /// The formulas of the drift and of the kernels.
    pub(super) fn formulas(&self) -> Vec<&Formula> {
        let Self::Formulas { f, g, noise } = self else { return Vec::new() };
        let mut formulas: Vec<&Formula> = f.iter().chain(g).collect();
        for source in noise {
            let Noise::Finite { probabilities, .. } = source else { continue };
            formulas.extend(probabilities.iter().filter_map(|cell| match cell {
                Cell::Formula(formula) => Some(&**formula),
                Cell::Number(_) => None,
            }));
        }
        formulas
    }
}

/// One `[[noise]]` source.
#[derive(Clone, Debug, PartialEq)]
pub enum Noise {
    /// A Markov chain, or independent draws from a finite set.
    Finite {
        /// Given by `probabilities`, not by `transition`.
        independent: bool,
        /// The number of states, or of values to draw from.
        states: usize,
        /// The probabilities of leaving each state, row after row. Independent draws have a single row.
        probabilities: Vec<Cell>,
        /// Each name with its values. The first index is the state.
        values: Vec<(String, Array)>,
    },
    /// Standard normal draws: each name with its dimension.
    Normal(Vec<(String, usize)>),
}

/// An entry of a transition matrix or of a list of probabilities.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// A literal number.
    Number(f64),
    /// A formula over the params, x and y.
    Formula(Box<Formula>),
}

/// A policy evaluation problem with linear features.
#[derive(Clone, Debug, PartialEq)]
pub struct Mdp {
    /// The learning rule.
    pub algorithm: Algorithm,
    /// γ, in [0, 1].
    pub discount: f64,
    /// The number of states.
    pub states: usize,
    /// The number of actions.
    pub actions: usize,
    /// Every transition with a positive probability, ordered by state, action and next state.
    /// None leaves a terminal state.
    pub transitions: Vec<Transition>,
    /// φ, by (state, feature).
    pub features: Array,
    /// The behaviour policy, by (state, action).
    pub behavior: Array,
    /// The target policy, by (state, action).
    pub target: Array,
    /// For each state, whether an episode ends there.
    pub terminal: Vec<bool>,
    /// The law of an episode's first state. Empty for a continuing problem.
    pub start: Vec<f64>,
}

impl Mdp {
    /// What to say if some states that are not terminal are never left under the behaviour policy.
    pub(crate) fn absorbing_states(&self) -> Option<String> {
        let mut is_left = self.terminal.clone();
        for step in self.transitions.iter().filter(|step| step.to != step.from) {
            is_left[step.from] |= self.behavior.numbers[step.from * self.actions + step.action] > 0.0;
        }
        let states: Vec<String> =
            (0..self.states).filter(|&state| !is_left[state]).map(|state| (state + 1).to_string()).collect();
        (self.states > 1 && !states.is_empty()).then(|| {
            let listed = if states.len() > 12 { format!("{}, …", states[..12].join(", ")) } else { states.join(", ") };
            format!(
                "The MDP has absorbing states, where a path stays for ever and learns nothing of the others. If \
                 they end an episode, list them as terminal = [{listed}], and give a start."
            )
        })
    }

    /// The policy that picks every action alike.
    pub(super) fn uniform_policy(states: usize, actions: usize) -> Array {
        Array { shape: vec![states, actions], numbers: vec![1.0 / actions as f64; states * actions] }
    }
}

/// One transition of an [`Mdp`]. States and actions count from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    /// s.
    pub from: usize,
    /// a.
    pub action: usize,
    /// s′.
    pub to: usize,
    /// P(s′ | s, a).
    pub probability: f64,
    /// r(s, a, s′).
    pub reward: f64,
}

/// A temporal-difference rule. The fast variable x is ω and the slow variable y is θ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// GTD.
    Gtd,
    /// GTD2.
    Gtd2,
    /// TD with gradient correction.
    Tdc,
    /// TD in x, with its Polyak–Ruppert average in y.
    TdAverage,
    /// Plain TD in y, with no fast variable.
    Td,
}

impl Algorithm {
    /// Each rule with its name in a scenario.
    pub const NAMED: [(&str, Algorithm); 5] = [
        ("gtd", Algorithm::Gtd),
        ("gtd2", Algorithm::Gtd2),
        ("tdc", Algorithm::Tdc),
        ("td-average", Algorithm::TdAverage),
        ("td", Algorithm::Td),
    ];

    /// Its name in a scenario.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}
