//! Each noise source as numbers for a picture: its transitions and its stationary law.

use serde::Serialize;

use crate::model::Model;
use crate::noise::Source;
use crate::report::{Finding, Withheld, rounded};
use crate::scenario::System;
use crate::study::Study;

/// The most states whose transitions a diagram can show.
const MOST_DRAWN: usize = 12;
/// The most states whose stationary law is worked out for a picture.
const MOST_SOLVED: usize = 64;

/// A source with finitely many states. Each probability comes with its text.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Chain {
    /// Each state's number in the scenario, from 1. A terminal state is never occupied, and is left out.
    pub names: Vec<usize>,
    /// The possible transitions, between places in `names`. Empty if there are too many states to draw.
    pub transitions: Vec<(usize, usize, f64, String)>,
    /// The stationary law. Empty if `note` says why there is none.
    pub stationary: Vec<(f64, String)>,
    /// Where the probabilities were taken, or why something is missing.
    pub note: String,
}

/// The chain of each source that is not normal, in order. That of an MDP follows the behaviour policy.
pub(super) fn chains(study: &Study) -> Vec<Chain> {
    let case = &study.cases[0];
    let (scenario, model) = (&case.scenario, &case.theory.model);
    let describe = |source: &Source| {
        let names = match &scenario.system {
            System::Mdp(_, mdp) => (1..=mdp.states).filter(|state| !mdp.terminal[state - 1]).collect(),
            System::Formulas { .. } | System::Lines { .. } => (1..=source.states()).collect(),
        };
        let mut chain = Chain { names, ..Chain::default() };
        if let Err(reason) = chain.fill(source, model) {
            chain.note = reason.sentence;
        }
        if study.cases.len() > 1 {
            chain.note = format!("For the case “{}”. {}", case.label, chain.note);
        }
        chain
    };
    model.sources.iter().map(describe).collect()
}

impl Chain {
    fn fill(&mut self, source: &Source, model: &Model) -> Finding<()> {
        let states = self.names.len();
        if states > MOST_SOLVED {
            return Err(Withheld::too_costly(format!(
                "A chain with more than {MOST_SOLVED} states is not drawn."
            )));
        }
        let (point, place) = match &model.equilibrium {
            Ok(equilibrium) => (&equilibrium.point, "equilibrium"),
            Err(_) => (&model.start, "start"),
        };
        if source.is_controlled(&model.graph) {
            self.note = format!("The probabilities depend on x and y. These are the ones at the {place}.");
        }
        if states <= MOST_DRAWN {
            let transition = model.transition_at(source, point)?.dense();
            let pairs = (0..states * states).map(|pair| (pair / states, pair % states));
            let possible = pairs.filter(|&pair| transition[pair] > 0.0);
            self.transitions = possible
                .map(|pair| (pair.0, pair.1, transition[pair], rounded(transition[pair], 2)))
                .collect();
        }
        let law = model.stationary_at(source, point)?;
        self.stationary = law.into_iter().map(|probability| (probability, rounded(probability, 3))).collect();
        Ok(())
    }
}
