//! Each noise source as numbers for a picture: its transitions and its stationary law.

use serde::Serialize;

use crate::graph::Definition;
use crate::model::Model;
use crate::noise::Source;
use crate::report::{Finding, Withheld, rounded};
use crate::scenario::Noise;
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

/// The chain of each `[[noise]]` that is not normal, in order, and then that of the MDP under its behaviour policy.
pub(super) fn chains(study: &Study) -> Vec<Chain> {
    let case = &study.cases[0];
    let (system, model) = (&case.scenario.system, &case.theory.model);
    let declared = system.noise().iter().filter(|noise| matches!(noise, Noise::Finite { .. })).count();
    let own = model.update.sources.iter().take(declared);
    let mut sources: Vec<_> = own.map(|source| (Some(source), (1..=source.states()).collect())).collect();
    if let Some(mdp) = system.mdp() {
        let living: Vec<usize> = (1..=mdp.states).filter(|state| !mdp.terminal[state - 1]).collect();
        let source = match mdp.steered_behavior {
            None => model.update.sources.get(declared),
            Some(_) => model.state_variables.first().and_then(|state| model.sources.get(state.source?)),
        };
        sources.push((source.filter(|source| source.states() == living.len()), living));
    }
    let describe = |(source, names): (Option<&Source>, Vec<usize>)| {
        let mut chain = Chain { names, ..Chain::default() };
        match source
            .filter(|source| reads_only_iterates(source, model))
            .map(|source| chain.fill(source, model))
        {
            Some(Ok(())) => {}
            Some(Err(reason)) => chain.note = reason.sentence,
            None => {
                chain.note = "This is not drawn, since it is no chain by itself that theory lists.".into()
            }
        }
        if study.cases.len() > 1 {
            chain.note = format!("For the case “{}”. {}", case.label, chain.note);
        }
        chain
    };
    sources.into_iter().map(describe).collect()
}

fn reads_only_iterates(source: &Source, model: &Model) -> bool {
    let read = model.graph.reachable(&source.probabilities());
    read.into_iter()
        .all(|node| model.graph.definition(node) != Definition::Input || model.state.contains(&node))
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
            self.note =
                format!("The probabilities depend on the iterates. These are the ones at the {place}.");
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
