//! What a panel's `of` key names: the fast or the slow variable, or one coordinate of either.

use std::ops::Range;

use crate::figure::{FAST_HUE, SLOW_HUE};
use crate::formula::canonical_name;
use crate::model::Model;
use crate::report::{Finding, Withheld};
use crate::scenario::Panel;
use crate::study::Study;

/// x, y, or one coordinate of either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quantity {
    /// Whether it is, or belongs to, x.
    pub fast: bool,
    /// The coordinate, from 0, or `None` for the whole variable.
    pub index: Option<usize>,
}

impl Quantity {
    /// The fast variable.
    pub const X: Self = Self { fast: true, index: None };
    /// The slow variable.
    pub const Y: Self = Self { fast: false, index: None };

    /// The quantity with a name such as `y`, `x2` or `x_2`.
    pub fn named(name: &str) -> Option<Self> {
        let name = canonical_name(name.trim());
        let (letter, number) = name.split_at_checked(1).filter(|parts| matches!(parts.0, "x" | "y"))?;
        let index =
            if number.is_empty() { None } else { Some(number.parse::<usize>().ok()?.checked_sub(1)?) };
        Some(Self { fast: letter == "x", index })
    }

    /// `x` or `y`.
    pub fn letter(self) -> &'static str {
        if self.fast { "x" } else { "y" }
    }

    /// The symbol, without dollar signs: `y` or `x_{2}`.
    pub fn symbol(self) -> String {
        self.index.map_or(self.letter().into(), |index| format!("{}_{{{}}}", self.letter(), index + 1))
    }

    /// The variable's own hue.
    pub fn hue(self) -> usize {
        if self.fast { FAST_HUE } else { SLOW_HUE }
    }

    /// Its places in z. There are none if the model does not have it.
    pub fn places(self, model: &Model) -> Range<usize> {
        let whole = if self.fast { 0..model.dim_x() } else { model.dim_x()..model.dim_x() + model.dim_y() };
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

    /// Its coordinates, each as a quantity. A variable of one dimension is its own coordinate.
    pub fn coordinates(self, study: &Study) -> Vec<Self> {
        match self.size(study) {
            1 => vec![self],
            size => (0..size).map(|index| Self { index: Some(index), ..self }).collect(),
        }
    }
}

/// The quantities that a panel names, or else those of `usual` that the model has.
pub(super) fn chosen(study: &Study, panel: &Panel, usual: &[Quantity]) -> Finding<Vec<Quantity>> {
    let exists = |quantity: &Quantity| quantity.size(study) > 0;
    if panel.of.is_empty() {
        return Ok(usual.iter().copied().filter(exists).collect());
    }
    let find = |name: &String| {
        Quantity::named(name).filter(exists).ok_or_else(|| {
            let [fast, slow] = [Quantity::X, Quantity::Y].map(|variable| variable.size(study));
            Withheld::bad_input(format!(
                "The panel’s “of” names “{name}”, which is not x, y or one of their coordinates, such as y1. \
                 Here x has {fast} and y has {slow}."
            ))
        })
    };
    panel.of.iter().map(find).collect()
}

/// The whole variables that a panel names. Unless it does, one case shows x and y, and several show y.
pub(super) fn variables(study: &Study, panel: &Panel) -> Finding<Vec<Quantity>> {
    let chosen = usual_or_chosen(study, panel)?;
    match chosen
        .iter()
        .find(|quantity| quantity.index.is_some() && Quantity { index: None, ..**quantity }.size(study) > 1)
    {
        Some(one) => Err(Withheld::bad_input(format!(
            "This panel shows all of x or all of y, not ${}$ alone.",
            one.symbol()
        ))),
        None => Ok(chosen.into_iter().map(|quantity| Quantity { index: None, ..quantity }).collect()),
    }
}

/// Like [`variables`], for a panel that can also show single coordinates.
pub(super) fn usual_or_chosen(study: &Study, panel: &Panel) -> Finding<Vec<Quantity>> {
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
