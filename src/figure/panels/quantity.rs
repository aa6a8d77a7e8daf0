//! What a panel's `of` key names: a variable, one of the parts x and y, or a component of either.

use std::ops::Range;

use super::symbols;
use crate::figure::{Axis, FAST_HUE, Measured, SLOW_HUE};
use crate::model::Model;
use crate::report::{Finding, Withheld};
use crate::scenario::{Layout, Panel, Part, Variable, name_and_indices};
use crate::study::{Case, Study};

/// Some coordinates of z that have a name. Compared cases may hold them in different places, or lack them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quantity<'a> {
    /// The part that it is, or belongs to.
    pub part: Part,
    /// The name of its variable, or `None` if it is counted within the part.
    variable: Option<&'a str>,
    /// The component, from 0, or `None` for all of them.
    pub index: Option<usize>,
}

impl<'a> Quantity<'a> {
    /// All of x.
    pub const X: Self = Self::all_of(Part::X);
    /// All of y.
    pub const Y: Self = Self::all_of(Part::Y);

    pub const fn all_of(part: Part) -> Self {
        Self { part, variable: None, index: None }
    }

    /// What a name such as `y`, `theta2` or `Q(1, 2)` stands for, in the first case that has it.
    pub fn named(study: &'a Study, name: &str) -> Option<Self> {
        let found = study.cases.iter().filter_map(|case| Self::in_layout(&case.theory.model.layout, name));
        // A state variable or a constant that is called y is not the part y.
        let is_hidden = |found: &Self| found.variable.is_none() && is_no_iterate(study, found.part.name());
        found.filter(|found| !is_hidden(found)).min_by_key(|found| found.variable.is_none())
    }

    /// The same in one layout. A variable comes before a part of the same name.
    pub fn in_layout(layout: &'a Layout, text: &str) -> Option<Self> {
        if let Some((variable, index)) = layout.locate(text) {
            return Some(Self { part: variable.part, variable: Some(&variable.name), index });
        }
        let (name, indices) = name_and_indices(text).filter(|(name, _)| layout.refer(name).is_none())?;
        let (part, found) = Layout::refer_to_part(&name)?;
        match found.component.into_iter().chain(indices).collect::<Vec<_>>()[..] {
            [] => Some(Self::all_of(part)),
            [number] => Some(Self::all_of(part).component(number.checked_sub(1)?)),
            _ => None,
        }
    }

    /// One of its components, from 0.
    pub fn component(self, index: usize) -> Self {
        Self { index: Some(index), ..self }
    }

    /// The variable that it is or lies in, with its entry there, unless it is a whole part.
    fn resolved(self, study: &Study) -> Option<(&Variable, Option<usize>)> {
        if self.variable.is_none() && self.index.is_none() {
            return None;
        }
        study.cases.iter().find_map(|case| {
            let model = &case.theory.model;
            let (variable, index) = model.layout.coordinates().nth(self.places(model).next()?)?;
            let is_whole = self.index.is_none() || self.variable.is_none() && variable.start.len() == 1;
            Some((variable, (!is_whole).then_some(index)))
        })
    }

    /// The author's symbol, without dollar signs: `θ`, `V_{2}`, or `a, b` for a part that has two variables.
    pub fn symbol(self, study: &Study) -> String {
        match self.resolved(study) {
            Some((variable, index)) => symbols::of_variable(variable, index),
            None => symbols::of_part(study, self.part),
        }
    }

    /// A linear axis of its values.
    pub fn axis(self, study: &Study) -> Axis {
        let first = if self.size(study) == 1 && self.index.is_none() && self.variable.is_none() {
            self.component(0)
        } else {
            self
        };
        let name = match first.resolved(study) {
            Some((variable, Some(index))) => format!("{}{}", variable.name, index + 1),
            Some((variable, None)) => variable.name.clone(),
            None => self.part.name().into(),
        };
        Axis::linear(&format!("${}$", self.symbol(study))).measuring(Measured::Number(name))
    }

    /// The place in the layout of the variable that it is all of.
    pub fn whole_variable(self, model: &Model) -> Option<usize> {
        let own = self.places(model);
        model.layout.variables().position(|(_, places)| places == own)
    }

    /// The hue of its part.
    pub fn hue(self) -> usize {
        hue(self.part)
    }

    /// Its places in z. There are none if the model does not have it.
    pub fn places(self, model: &Model) -> Range<usize> {
        let whole = match self.variable {
            Some(name) => model.layout.variable(name).map_or(0..0, |(_, places)| places),
            None => model.layout.places(self.part),
        };
        match self.index {
            None => whole,
            Some(index) if index < whole.len() => whole.start + index..whole.start + index + 1,
            Some(_) => 0..0,
        }
    }

    /// The number of its coordinates, in the case that has most.
    pub fn size(self, study: &Study) -> usize {
        study.cases.iter().map(|case| self.places(&case.theory.model).len()).max().unwrap_or(0)
    }

    /// Whether it is all of its part, in every case.
    pub fn fills_part(self, study: &Study) -> bool {
        let mut models = study.cases.iter().map(|case| &case.theory.model);
        models.all(|model| self.places(model).len() == model.layout.places(self.part).len())
    }

    /// Its coordinates, each as a quantity. One of one dimension is its own coordinate.
    pub fn coordinates(self, study: &Study) -> Vec<Self> {
        match self.size(study) {
            1 => vec![self],
            size => (0..size).map(|index| self.component(index)).collect(),
        }
    }

    /// A coordinate, counted within its part as the theory counts it.
    pub fn within_part(self, study: &Study) -> Self {
        let place = |case: &Case| {
            let model = &case.theory.model;
            self.places(model).next()?.checked_sub(model.layout.places(self.part).start)
        };
        let index = study.cases.iter().find_map(place).filter(|_| !self.fills_part(study));
        Self { index, ..Self::all_of(self.part) }
    }
}

/// A part's own hue.
pub(super) fn hue(part: Part) -> usize {
    part.pick(FAST_HUE, SLOW_HUE)
}

/// Whether a panel's `of` is just `keyword`, and no variable has that name.
pub(super) fn asks_for(study: &Study, panel: &Panel, keyword: &str) -> bool {
    matches!(&panel.of[..], [only] if only.trim() == keyword) && Quantity::named(study, keyword).is_none()
}

/// Whether `name` is a variable that is state or constant.
fn is_no_iterate(study: &Study, name: &str) -> bool {
    study.scenario.system.has_own_lines()
        && study.scenario.layout.variable(name).is_some()
        && study.cases.iter().all(|case| case.theory.model.layout.variable(name).is_none())
}

/// Why a panel's `of` cannot name `text`.
fn unknown(study: &Study, text: &str) -> String {
    let declared = study.scenario.layout.locate(text);
    if declared.is_some_and(|(variable, _)| is_no_iterate(study, &variable.name)) {
        return format!(
            "“{text}” is no iterate. To plot it, name it in a formula under [measures], and add a measure panel."
        );
    }
    let layout = &study.cases[0].theory.model.layout;
    if layout.is_x_and_y() {
        let [fast, slow] = [Quantity::X, Quantity::Y].map(|part| part.size(study));
        return format!(
            "The panel’s “of” names “{text}”, which is not x, y or one of their coordinates, such as y1. \
             Here x has {fast} and y has {slow}."
        );
    }
    let sized = |(variable, _): (&Variable, _)| {
        let lengths: Vec<String> = variable.shape.iter().map(usize::to_string).collect();
        format!("{} ({})", variable.name, lengths.join(" × "))
    };
    format!(
        "The panel’s “of” names “{text}”, which is no iterate or entry of one. Indices count from 1, and the iterates \
         with their sizes are {}.",
        layout.variables().map(sized).collect::<Vec<_>>().join(", ")
    )
}

/// The quantities that a panel names, or else those of `usual` that the model has.
pub(super) fn chosen<'a>(
    study: &'a Study,
    panel: &Panel,
    usual: &[Quantity<'a>],
) -> Finding<Vec<Quantity<'a>>> {
    let exists = |quantity: &Quantity| quantity.size(study) > 0;
    if panel.of.is_empty() {
        return Ok(usual.iter().copied().filter(exists).collect());
    }
    let find = |name: &String| {
        Quantity::named(study, name).filter(exists).ok_or_else(|| Withheld::bad_input(unknown(study, name)))
    };
    panel.of.iter().map(find).collect()
}

/// The whole parts that a panel names. Unless it does, one case shows x and y, and several show y.
pub(super) fn parts(study: &Study, panel: &Panel) -> Finding<Vec<Part>> {
    let chosen = usual_or_chosen(study, panel)?;
    match chosen.iter().find(|quantity| !quantity.fills_part(study)) {
        Some(one) => Err(Withheld::bad_input(format!(
            "This panel shows all of {}, not ${}$ alone.",
            symbols::written(study, one.part.pick("$<x>$", "$<y>$")),
            one.symbol(study)
        ))),
        None => Ok(chosen.into_iter().map(|quantity| quantity.part).collect()),
    }
}

/// Like [`parts`], for a panel that can also show single coordinates.
pub(super) fn usual_or_chosen<'a>(study: &'a Study, panel: &Panel) -> Finding<Vec<Quantity<'a>>> {
    let has_slow_error = study
        .cases
        .iter()
        .any(|case| case.theory.model.dim_y() > 0 && case.theory.model.has_error(Part::Y).is_ok());
    let is_crowded = study.cases.len() > 1 || study.scenario.sweep.len() > 1;
    let usual: &[Quantity] = match (has_slow_error, is_crowded) {
        (true, true) => &[Quantity::Y],
        (false, _) if Quantity::X.size(study) > 0 => &[Quantity::X],
        _ => &[Quantity::X, Quantity::Y],
    };
    chosen(study, panel, usual)
}
