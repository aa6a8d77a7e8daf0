//! One update of the first path, with its numbers filled in.

use std::ops::Range;

use serde::Serialize;

use super::layout::{DIGITS, ITERATE_DIGITS, nearest_decimal, shortened, stacked};
use super::prose::{Prose, Run};
use super::recursion::is_printable;
use super::worked_lines::worked_lines;
use crate::formula::{Expr, mathml, name_mathml};
use crate::model::Recursion;
use crate::notation;
use crate::scenario::{Formula, Scenario, System, Variable};
use crate::simulate::WorkedStep;
use crate::study::Study;

const EQUALS: &str = "<mo form=\"infix\">=</mo>";
/// Longer vectors are cut short, and larger matrices stay as their names.
const MAX_ROWS: usize = 3;

/// A worked step, ready to show.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StepText {
    /// Which step it is, and the noise that it drew.
    pub caption: Prose,
    /// The update of each variable or each update line, as pieces of MathML between which a line may break.
    pub lines: Vec<Vec<String>>,
}

pub(super) fn last_step(study: &Study) -> Option<StepText> {
    study.held_at()?;
    let case = study.cases.first()?;
    let step = case.run.as_ref()?.worked_step()?;
    let worked = Worked { scenario: &case.scenario, model: &case.theory.model, step: &step };
    let lines = match &case.scenario.system {
        System::Lines { lines, .. } => worked_lines(worked.scenario, lines, worked.model, &step),
        _ => {
            worked.model.layout.variables().map(|(variable, places)| worked.line(variable, places)).collect()
        }
    };
    Some(StepText { caption: worked.caption(&case.label), lines })
}

struct Worked<'a> {
    scenario: &'a Scenario,
    model: &'a Recursion,
    step: &'a WorkedStep,
}

impl Worked<'_> {
    fn caption(&self, label: &str) -> Prose {
        let case = if label.is_empty() { Vec::new() } else { super::prose(&format!(" of {label}")) };
        let mut caption =
            [vec![Run::Text(format!("Step {} of the first path", self.step.step + 1))], case].concat();
        let drawn = self.model.noise_values.iter().filter_map(|(name, _)| Some((name, self.value(name)?)));
        let is_noise = |name: &String| self.model.noise_values.iter().any(|(own, _)| own == name);
        let state = (self.model.state_variables.iter().zip(&self.step.state))
            .filter(|(variable, entries)| entries.len() == 1 && !is_noise(&variable.name))
            .map(|(variable, entries)| (&variable.name, shortened(std::slice::from_ref(entries))));
        let read = self.scenario.system.names();
        let is_shown = |name: &str| {
            let is_an_aside = self.scenario.system.mdp().is_some() && ["rho", "done"].contains(&name);
            !is_an_aside || read.iter().any(|own| own.contains(name))
        };
        let drawn = state.chain(drawn).filter(|(name, _)| is_shown(name));
        for (at, (name, rows)) in drawn.take(8).enumerate() {
            let equation =
                format!("<mrow>{}<mo>=</mo>{}</mrow>", name_mathml(name), mathml(&Expr::matrix(&rows)));
            caption.extend([Run::Text(if at == 0 { ", with " } else { ", " }.into()), Run::Math(equation)]);
        }
        caption
    }

    /// x₁ = x₀ − α (f with its numbers) = x₀ − α · f = x₁.
    fn line(&self, variable: &Variable, range: Range<usize>) -> Vec<String> {
        let size = column(&[self.step.sizes[variable.step]], DIGITS);
        let start = format!("{}<mo>−</mo>{size}", column(&self.step.before[range.clone()], ITERATE_DIGITS));
        let mut sides = Vec::new();
        if let Some(formulas) = self.formulas(variable) {
            let rows = formulas.iter().map(|formula| mathml(&formula.expr.filled(&|name| self.value(name))));
            sides.push(format!("{start}{}", stacked(&rows.collect::<Vec<_>>())));
        }
        let drift = column(&self.step.drift[range.clone()], DIGITS);
        sides.push(start + &if range.len() == 1 { stacked(&[drift]) } else { drift });

        let mut pieces = vec![notation::mathml(&format!("{}_{{{}}}", variable.name, self.step.step + 1))];
        pieces.extend(sides.iter().map(|side| format!("<mrow>{EQUALS}{side}</mrow>")));
        let link = if variable.projection.is_some() { "<mtext>, projected to&#160;</mtext>" } else { EQUALS };
        pieces.push(format!("<mrow>{link}{}</mrow>", column(&self.step.after[range], ITERATE_DIGITS)));
        pieces
    }

    /// The formulas of f or g, if they are few and their variables short.
    fn formulas(&self, variable: &Variable) -> Option<&[Formula]> {
        let System::Formulas { f, g, .. } = &self.scenario.system else { return None };
        let formulas = variable.part.pick(f, g);
        (self.model.dim_x().max(self.model.dim_y()) <= MAX_ROWS && is_printable(formulas)).then_some(formulas)
    }

    /// What a name stood for in this step, unless that is too large to print.
    fn value(&self, name: &str) -> Option<Vec<Vec<f64>>> {
        let noise = self.model.noise_values.iter().zip(&self.step.noise).find(|((own, _), _)| own == name);
        let param = self.scenario.params.iter().find(|param| param.name == name);
        let constant = self.scenario.constants.iter().find(|(own, _)| own == name);
        let (entries, columns): (&[f64], usize) =
            match (self.model.layout.variable(name), noise, param, constant) {
                (Some((variable, places)), ..) => {
                    (&self.step.before[places], variable.shape.get(1).copied().unwrap_or(1))
                }
                (_, Some(((_, tensor), entries)), ..) => (entries, tensor.columns),
                (_, _, Some(param), _) => (std::slice::from_ref(&param.value), 1),
                (_, _, _, Some((_, array))) => (&array.numbers, array.shape.get(1).copied().unwrap_or(1)),
                _ => return None,
            };
        let fits = (1..=MAX_ROWS).contains(&columns) && (1..=MAX_ROWS * columns).contains(&entries.len());
        fits.then(|| shortened(&entries.chunks(columns).map(Vec::from).collect::<Vec<_>>()))
    }
}

/// A number, or the first entries of a vector.
fn column(entries: &[f64], digits: usize) -> String {
    let number = |&entry: &f64| mathml(&Expr::number(nearest_decimal(entry, digits)));
    let mut rows: Vec<String> = entries.iter().take(MAX_ROWS).map(number).collect();
    if entries.len() > MAX_ROWS {
        rows.push("<mi>⋮</mi>".into());
    }
    if rows.len() == 1 { rows.remove(0) } else { stacked(&rows) }
}
