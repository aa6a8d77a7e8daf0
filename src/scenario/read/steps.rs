//! `[steps]`: each step size as a number with a power, or as any formula of k.

use super::field::{Field, Read};
use crate::formula::{excerpt, timed};
use crate::graph::{Graph, Scope, Tensor, elaborate};
use crate::report::number;
use crate::scenario::problem::suggestion;
use crate::scenario::{Formula, Param, PowerLaw, Problem, Scenario, Schedule, Value};

/// The keys that have a value even where they are not written.
const DEFAULTS: [(&str, f64); 3] = [("alpha_power", 0.0), ("beta_power", 0.0), ("offset", 1.0)];

/// The keys of `[steps]`, as written or by default.
pub struct StepKeys(pub Vec<(String, Formula)>);

impl StepKeys {
    pub fn read(steps: &Field) -> Read<Self> {
        let mut keys: Vec<(String, Formula)> = Vec::new();
        for (name, field) in steps.named_entries()? {
            if keys.iter().any(|(earlier, _)| *earlier == name) {
                return field.refuse(format!("{name} is defined twice. Remove one of them."));
            }
            keys.push((name, field.formula()?));
        }
        for (key, default) in DEFAULTS {
            let written = keys.iter().position(|(name, _)| name == key).map(|at| keys.remove(at));
            keys.push(written.map_or_else(
                || steps.within(key, &Value::Number(default)).formula().map(|formula| (key.into(), formula)),
                Ok,
            )?);
        }
        Ok(Self(keys))
    }

    /// Whether `name` is a step size, and no exponent or offset.
    pub fn is_step(&self, name: &str) -> bool {
        self.0.iter().any(|(key, _)| key == name) && name != "offset" && !name.ends_with("_power")
    }

    /// The step sizes, in the order written.
    pub fn steps(&self) -> impl Iterator<Item = &(String, Formula)> {
        self.0.iter().filter(|(name, _)| self.is_step(name))
    }

    /// The schedule of every step. `varying` are those that read k, each after those that it reads. Each of them that is a
    /// power law joins the `params`, with its constant.
    pub fn schedule(&self, varying: &[&(String, Formula)], params: &mut Vec<Param>) -> Read<Schedule> {
        let (mut graph, mut scope) = (Graph::new(), Scope::default());
        let step_index = graph.input();
        for param in params.iter() {
            scope.insert(&param.name, Tensor::scalar(graph.parameter(param.value)));
        }
        scope.insert_step_index(step_index);
        for (name, formula) in varying {
            let value = elaborate(&mut graph, &formula.expr, &scope)
                .map_err(|error| Problem::in_formula(formula, error))?;
            if value.as_scalar().is_none() {
                return Err(Problem::at(
                    &formula.path,
                    format!("A step size is a number, but this is {}.", value.describe()),
                ));
            }
            scope.insert(name, value);
        }
        let mut sizes = Vec::new();
        for (name, formula) in self.steps() {
            let value =
                |key: &str| params.iter().find(|param| param.name == key).map_or(0.0, |param| param.value);
            let decay =
                PowerLaw { scale: 1.0, power: value(&format!("{name}_power")), offset: value("offset") };
            let own = scope.get(name).map_or(step_index, |value| value.entries[0]);
            let (size, law) = decay.times(&mut graph, own, step_index);
            if let Some(law) = law.filter(|_| varying.iter().any(|(varies, _)| varies == name)) {
                params.push(Param {
                    name: name.clone(),
                    value: law.scale,
                    tie: Some(formula.clone()),
                    is_step_key: true,
                });
            }
            sizes.push((name.as_str(), size, law));
        }
        Ok(Schedule::new(&graph, step_index, &sizes))
    }

    /// Refuses a key that nothing reads, which is most likely a slip. `names` are those that the model reads.
    pub fn refuse_unused(&self, names: &[&str]) -> Read<()> {
        let own = self.0.iter().flat_map(|(_, formula)| formula.expr.names());
        let read: Vec<&str> = own.chain(names.iter().copied()).collect();
        let is_used = |key: &str| {
            Schedule::KEYS.contains(&key)
                || key.strip_suffix("_power").is_some_and(|step| self.is_step(step))
                || read.iter().any(|name| timed(name).0.contains(key))
        };
        match self.0.iter().find(|(key, _)| !is_used(key)) {
            Some((key, formula)) => {
                let message = format!(
                    "“{}” is not a key here, since no formula reads it as a step size. {}",
                    excerpt(key),
                    suggestion(key, &Schedule::KEYS)
                );
                Err(Problem::at(&formula.path, message))
            }
            None => Ok(()),
        }
    }
}

/// Refuses a step that is negative or no number, at the first steps of a run and at some hundreds of later ones.
pub fn check(scenario: &Scenario) -> Read<()> {
    let (schedule, steps) = (&scenario.schedule, scenario.run.steps_or_default());
    let later = std::iter::successors(Some(0_u64), |&k| Some(k + 1 + k / 16)).take_while(|&k| k < steps);
    let is_plain = schedule.steps().iter().all(|step| step.power_law.is_some());
    for k in later.chain([steps - 1]).take(if is_plain { 1 } else { usize::MAX }) {
        let faulty = schedule
            .steps()
            .iter()
            .zip(schedule.at(k))
            .find(|(_, size)| !(0.0..f64::INFINITY).contains(size));
        let Some((step, size)) = faulty else { continue };
        let rule = match k {
            _ if size < 0.0 => "a step cannot be negative",
            0 => {
                "a step must be a finite number. k starts at 0, so a decaying step needs an offset above 0, as in 1/(k + 1)"
            }
            _ => "a step must be a finite number",
        };
        let key = if k == 0 && scenario.numbers().contains(&("offset", 0.0)) { "offset" } else { &step.name };
        return Err(Problem::at(
            &format!("steps.{key}"),
            format!("At k = {k}, {} is {}, but {rule}.", step.name, number(size)),
        ));
    }
    Ok(())
}
