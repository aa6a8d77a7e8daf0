//! The models of a sweep's points. Those that differ only in their steps share all that does not depend on them.

use std::rc::Rc;

use crate::model::Memo;
use crate::policy;
use crate::scenario::{Problem, Scenario, Template, Value};
use crate::theory::Theory;

pub(super) struct Models {
    scenario: Rc<Scenario>,
    template: Option<Template>,
    /// The axes that were seen to change the model. This only says where to look for one to share.
    entering: Vec<usize>,
    /// The latest model that was built for each combination of their values.
    built: Vec<(Vec<f64>, Scenario, Theory)>,
    memo: Memo,
    /// About how many bytes one takes.
    pub bytes: f64,
}

impl Models {
    /// Fails if the sweep, with those of the other `cases`, would keep too much.
    pub fn new(scenario: &Rc<Scenario>, theory: &Theory, cases: usize) -> Result<Self, Problem> {
        let enters = |&axis: &usize| {
            let axis = &scenario.sweep[axis];
            let values = [0, axis.values.len() / 2, axis.values.len() - 1].map(|place| axis.values[place]);
            let changed =
                values.iter().filter_map(|&value| scenario.with(&[(&axis.name, value.into())]).ok());
            changed.into_iter().any(|changed| !changed.has_model_of(scenario))
        };
        let entering: Vec<usize> = (0..scenario.sweep.len()).filter(enters).collect();
        let count = |axis: usize| scenario.sweep[axis].values.len() as f64;
        let points: f64 = (0..scenario.sweep.len()).map(count).product();
        let models = if entering.is_empty() { 0.0 } else { entering.iter().copied().map(count).product() };

        let (size, bytes) = (theory.model.dimensions(), theory.model.bytes() as f64);
        let kept = cases as f64 * policy::sweep_bytes(size, scenario.text.len(), bytes, [points, models]);
        if kept > policy::MAX_SWEEP_BYTES {
            let message = format!(
                "A model of this size can be swept over at most {} points, since a sweep may keep {} MB. Use fewer.",
                (points * policy::MAX_SWEEP_BYTES / kept).floor(),
                policy::MAX_SWEEP_BYTES / 1e6
            );
            return Err(scenario.locate(Problem::at("sweep", message)));
        }
        let own = entering.is_empty().then(|| (Vec::new(), Scenario::clone(scenario), theory.twin()));
        Ok(Self {
            scenario: scenario.clone(),
            template: None,
            entering,
            built: own.into_iter().collect(),
            memo: theory.model.memo.clone(),
            bytes,
        })
    }

    /// The theory at these swept values, and what a [`Template`] gives of the scenario.
    pub fn at(&mut self, at: &[f64]) -> Result<(Scenario, Theory), Problem> {
        let template = match &mut self.template {
            Some(template) => template,
            none => none.insert(Template::new(&self.scenario, &changes(&self.scenario, at))?),
        };
        let scenario = template.at(at)?;
        let key: Vec<f64> = self.entering.iter().map(|&axis| at[axis]).collect();
        let alike = self.built.iter().find(|built| built.0 == key && scenario.has_model_of(&built.1));
        if let Some(theory) = alike.and_then(|built| built.2.with_steps_of(&scenario)) {
            return Ok((scenario, theory));
        }
        let theory = Theory::sharing(&scenario, &self.memo)?;
        if key.len() < at.len() {
            self.built.retain(|built| built.0 != key);
            self.built.push((key, scenario.clone(), theory.twin()));
        }
        Ok((scenario, theory))
    }
}

/// `scenario` with its swept numbers set to `at`.
pub(super) fn scenario_at(scenario: &Scenario, at: &[f64]) -> Result<Scenario, Problem> {
    scenario.with(&changes(scenario, at))
}

fn changes<'a>(scenario: &'a Scenario, at: &[f64]) -> Vec<(&'a str, Value)> {
    scenario.sweep.iter().zip(at).map(|(axis, &value)| (axis.name.as_str(), value.into())).collect()
}
