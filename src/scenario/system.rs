//! The parts of a scenario that define the recursion: its drift and its noise.

use std::rc::Rc;

use super::{Algorithm, Variable};
use crate::formula::{Expr, Line, excerpt};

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
    /// The `update` of `[model]`, or the `algorithm` of `[mdp]`.
    Lines {
        /// The lines.
        lines: Lines,
        /// The `[[noise]]` that they may read.
        noise: Vec<Noise>,
        /// The problem whose transitions they may read.
        mdp: Option<Box<Mdp>>,
        /// The algorithm whose text they are, unless the author typed them.
        algorithm: Option<Algorithm>,
    },
}

impl System {
    /// Its decision process, if it has one.
    pub fn mdp(&self) -> Option<&Mdp> {
        match self {
            Self::Formulas { .. } => None,
            Self::Lines { mdp, .. } => mdp.as_deref(),
        }
    }

    /// Its `[[noise]]`.
    pub fn noise(&self) -> &[Noise] {
        let (Self::Formulas { noise, .. } | Self::Lines { noise, .. }) = self;
        noise
    }

    /// Whether it is update lines that the author typed.
    pub fn has_own_lines(&self) -> bool {
        matches!(self, Self::Lines { algorithm: None, .. })
    }

    /// The named algorithm that it is, if any.
    pub fn algorithm(&self) -> Option<Algorithm> {
        if let Self::Lines { algorithm, .. } = self { *algorithm } else { None }
    }

    /// The formulas of f and g and of the kernels.
    pub(super) fn formulas(&self) -> Vec<&Formula> {
        let (mut formulas, noise): (Vec<&Formula>, _) = match self {
            Self::Formulas { f, g, noise } => (f.iter().chain(g).collect(), noise),
            Self::Lines { noise, .. } => (Vec::new(), noise),
        };
        for source in noise {
            let Noise::Finite { probabilities, .. } = source else { continue };
            formulas.extend(probabilities.iter().filter_map(Cell::formula));
        }
        formulas
    }

    /// The names that the author's drift, lines and policies read.
    pub(crate) fn names(&self) -> Vec<&str> {
        match self {
            Self::Formulas { f, g, .. } => {
                f.iter().chain(g).flat_map(|formula| formula.expr.names()).collect()
            }
            Self::Lines { algorithm: Some(_), .. } => Vec::new(),
            Self::Lines { lines, mdp, .. } => {
                let cells = mdp
                    .iter()
                    .flat_map(|mdp| mdp.steered_behavior.iter().chain(&mdp.steered_target))
                    .flat_map(|policy| &policy.cells);
                let policies = cells.filter_map(Cell::formula).map(|formula| &formula.expr);
                lines.lines.iter().flat_map(Line::formulas).chain(policies).flat_map(Expr::names).collect()
            }
        }
    }
}

/// Update lines as typed.
#[derive(Clone, Debug, PartialEq)]
pub struct Lines {
    /// Their dotted path in the document.
    pub path: String,
    /// The text as typed.
    pub text: String,
    /// Its statements.
    pub lines: Vec<Line>,
    /// The names that no line may define, each with the section that defines it.
    pub taken: Vec<(String, &'static str)>,
}

impl Lines {
    /// One of the lines by its number and its text, for a sentence.
    pub fn quote(&self, line: &Line) -> String {
        let words: Vec<&str> = self.text[line.span.clone()].split_whitespace().collect();
        format!("line {} (“{}”)", line.number, excerpt(&words.join(" ")))
    }
}

impl Noise {
    /// The names that it defines.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Finite { values, .. } => values.iter().map(|(name, _)| name.as_str()).collect(),
            Self::Normal(draws) => draws.iter().map(|(name, _)| name.as_str()).collect(),
        }
    }
}

/// A policy that reads the state or the variables: the probabilities of the actions, in the present state or in each.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    /// Its dotted path in the document.
    pub path: String,
    /// Its entries. A formula may give several.
    pub cells: Vec<Cell>,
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

impl Cell {
    fn formula(&self) -> Option<&Formula> {
        if let Self::Formula(formula) = self { Some(formula) } else { None }
    }
}

/// A Markov decision process, with its policies.
#[derive(Clone, Debug, PartialEq)]
pub struct Mdp {
    /// γ, in [0, 1].
    pub discount: f64,
    /// The number of states.
    pub states: usize,
    /// The number of actions.
    pub actions: usize,
    /// Every transition with a positive probability, ordered by state, action and next state.
    /// None leaves a terminal state.
    pub transitions: Rc<[Transition]>,
    /// φ, by (state, feature). Update lines may do without.
    pub features: Array,
    /// The behaviour policy, by (state, action).
    pub behavior: Array,
    /// The target policy, by (state, action).
    pub target: Array,
    /// The behaviour policy where it is a formula. It then takes the place of the table.
    pub steered_behavior: Option<Policy>,
    /// The target policy, likewise.
    pub steered_target: Option<Policy>,
    /// The variables that return to their starts when an episode ends, if that is said.
    pub reset: Option<Vec<String>>,
    /// For each state, whether an episode ends there.
    pub terminal: Vec<bool>,
    /// The law of an episode's first state. Empty for a continuing problem.
    pub start: Vec<f64>,
}

impl Mdp {
    /// A problem with no episodes, whose policies are uniform.
    pub(super) fn continuing(
        discount: f64,
        [states, actions]: [usize; 2],
        transitions: Vec<Transition>,
        features: Array,
    ) -> Self {
        Self {
            steered_behavior: None,
            steered_target: None,
            reset: None,
            discount,
            states,
            actions,
            transitions: transitions.into(),
            features,
            behavior: Self::uniform_policy(states, actions),
            target: Self::uniform_policy(states, actions),
            terminal: vec![false; states],
            start: Vec::new(),
        }
    }

    /// The errors of a value function that measures may use.
    pub(crate) const ERRORS: [&str; 2] = ["rmspbe", "rmsve"];

    /// Whether a policy is a formula of the state or the variables.
    pub(crate) fn is_steered(&self) -> bool {
        self.steered_behavior.is_some() || self.steered_target.is_some()
    }

    /// Whether a variable is a vector of the features' length.
    pub(crate) fn are_weights(&self, variable: &Variable) -> bool {
        variable.start.len() == self.features.shape[1] && variable.shape.contains(&variable.start.len())
    }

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
