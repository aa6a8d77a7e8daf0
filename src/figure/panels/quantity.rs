//! What a panel's `of` key names: a variable, one of the parts x and y, or a component of either.

use std::ops::Range;

use crate::figure::{Axis, FAST_HUE, Measured, SLOW_HUE};
use crate::formula::canonical_name;
use crate::model::Model;
use crate::report::{Finding, Withheld};
use crate::scenario::{Layout, Panel, Part};
use crate::study::Study;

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

    /// What a name such as `y`, `x2` or `x_2` stands for. A variable comes before a part of the same name.
    pub fn named(layout: &'a Layout, name: &str) -> Option<Self> {
        let name = canonical_name(name.trim());
        let (part, variable, component) = match layout.refer(&name) {
            Some(found) => (layout.variable(found.variable)?.0.part, Some(found.variable), found.component),
            None => Layout::refer_to_part(&name).map(|(part, found)| (part, None, found.component))?,
        };
        let index = match component {
            Some(number) => Some(number.checked_sub(1)?),
            None => None,
        };
        Some(Self { part, variable, index })
    }

    /// One of its components, from 0.
    pub fn component(self, index: usize) -> Self {
        Self { index: Some(index), ..self }
    }

    fn stem(self) -> &'a str {
        self.variable.unwrap_or(self.part.name())
    }

    /// The symbol, without dollar signs: `y` or `x_{2}`.
    pub fn symbol(self) -> String {
        self.index.map_or(self.stem().into(), |index| format!("{}_{{{}}}", self.stem(), index + 1))
    }

    /// A linear axis of its values.
    pub fn axis(self) -> Axis {
        let name = self.index.map_or(self.stem().into(), |index| format!("{}{}", self.stem(), index + 1));
        Axis::linear(&format!("${}$", self.symbol())).measuring(Measured::Number(name))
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
    pub fn within_part(self, layout: &Layout) -> Self {
        let part = layout.places(self.part);
        let index = match self.variable.and_then(|name| layout.variable(name)) {
            Some((_, places)) if places != part => Some(places.start - part.start + self.index.unwrap_or(0)),
            _ => self.index,
        };
        Self { index, ..Self::all_of(self.part) }
    }
}

/// A part's own hue.
pub(super) fn hue(part: Part) -> usize {
    part.pick(FAST_HUE, SLOW_HUE)
}

/// Whether a panel's `of` is just `keyword`, and no variable has that name.
pub(super) fn asks_for(study: &Study, panel: &Panel, keyword: &str) -> bool {
    matches!(&panel.of[..], [only] if only.trim() == keyword) && !study.scenario.layout.reserves(keyword)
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
        Quantity::named(&study.scenario.layout, name).filter(exists).ok_or_else(|| {
            let [fast, slow] = [Quantity::X, Quantity::Y].map(|part| part.size(study));
            Withheld::bad_input(format!(
                "The panel’s “of” names “{name}”, which is not x, y or one of their coordinates, such as y1. \
                 Here x has {fast} and y has {slow}."
            ))
        })
    };
    panel.of.iter().map(find).collect()
}

/// The whole parts that a panel names. Unless it does, one case shows x and y, and several show y.
pub(super) fn parts(study: &Study, panel: &Panel) -> Finding<Vec<Part>> {
    let chosen = usual_or_chosen(study, panel)?;
    match chosen.iter().find(|quantity| !quantity.fills_part(study)) {
        Some(one) => Err(Withheld::bad_input(format!(
            "This panel shows all of x or all of y, not ${}$ alone.",
            one.symbol()
        ))),
        None => Ok(chosen.into_iter().map(|quantity| quantity.part).collect()),
    }
}

/// Like [`parts`], for a panel that can also show single coordinates.
pub(super) fn usual_or_chosen<'a>(study: &'a Study, panel: &Panel) -> Finding<Vec<Quantity<'a>>> {
    let has_slow_error =
        study.cases.iter().any(|case| case.theory.model.dim_y() > 0 && case.theory.point().is_ok());
    let is_crowded = study.cases.len() > 1 || study.scenario.sweep.len() > 1;
    let usual: &[Quantity] = match (has_slow_error, is_crowded) {
        (true, true) => &[Quantity::Y],
        (false, _) if Quantity::X.size(study) > 0 => &[Quantity::X],
        _ => &[Quantity::X, Quantity::Y],
    };
    chosen(study, panel, usual)
}
