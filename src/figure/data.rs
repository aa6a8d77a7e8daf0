//! A figure as plain data.

use serde::{Deserialize, Serialize};

use super::{Scale, Series, label};

/// One set of axes and all that is drawn on it.
///
/// Every text is a *label*: words, with mathematics between dollar signs, as in
/// `$MSE_y$ against $α^{1.5}$`. There `_` and `^` lower and raise, a lone letter is italic, and a
/// word is upright. Any number may be infinite or NaN: drawing leaves it out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// What the figure shows, in a few words.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// What is drawn. Without any series, the figure shows only its title and notes.
    pub series: Vec<Series>,
    /// The groups and labels that the reader has switched off, without their dollar signs.
    pub hidden: Vec<String>,
    /// Short sentences under the axes: what was left out or does not apply, and why.
    pub notes: Vec<String>,
    /// Both axes measure a position, so series are named in a key and read by the nearest point.
    pub plane: bool,
    /// A unit is as long on one axis as on the other.
    pub equal_aspect: bool,
    /// The panel's `x_` keys and its curves' argument belong to the vertical axis, and its `y_` keys to the horizontal one.
    pub turned: bool,
    /// Where the reader can move the start of the run: the coordinate on each axis.
    pub start: Option<[Coordinate; 2]>,
}

/// One coordinate of the start, as the scenario spells it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coordinate {
    /// The key that holds it, such as `model.x0`.
    pub path: String,
    /// Its place in that list, from 0.
    pub index: usize,
    /// The whole list as it stands.
    pub values: Vec<f64>,
}

/// An axis. Its ends follow the data unless they are given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// What it measures.
    pub measures: Measured,
    /// The same, for the reader.
    pub label: String,
    /// Linear or logarithmic.
    pub scale: Scale,
    /// The ends, exactly. What lies beyond is clipped.
    pub range: Option<[f64; 2]>,
    /// Whether those ends are the reader's choice.
    pub zoomed: bool,
    /// Values that the axis reaches even if no data do, such as zero or the last step of the run.
    pub reach: Vec<f64>,
    /// Whether it stops at zero, whatever its data and its range are.
    pub never_negative: bool,
}

/// What an axis measures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Measured {
    /// The step index k.
    Step,
    /// The number with this name, at the points of a sweep.
    Swept(String),
    /// The number that formulas know by this name, such as `beta` or `y2`.
    Number(String),
    /// Something that formulas have no name for. The text only tells it from other such things.
    Other(String),
}

impl Default for Axis {
    fn default() -> Self {
        Self::linear("")
    }
}

impl Axis {
    /// An axis with the given spacing, for a quantity that has no name but its label.
    pub fn new(label: &str, scale: Scale) -> Self {
        Self {
            measures: Measured::Other(label.into()),
            label: label.into(),
            scale,
            range: None,
            zoomed: false,
            reach: Vec::new(),
            never_negative: false,
        }
    }

    /// A linear axis.
    pub fn linear(label: &str) -> Self {
        Self::new(label, Scale::Linear)
    }

    /// A logarithmic axis.
    pub fn log(label: &str) -> Self {
        Self::new(label, Scale::Log)
    }

    /// The same axis, for a quantity that has a name.
    pub fn measuring(self, measures: Measured) -> Self {
        Self { never_negative: measures == Measured::Step, measures, ..self }
    }

    /// The same axis, long enough to show `value`.
    pub fn reaching(mut self, value: f64) -> Self {
        self.reach.push(value);
        self
    }
}

impl Figure {
    /// Axes with nothing on them yet.
    pub fn new(title: &str, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, ..Self::default() }
    }

    /// A figure that only states why it is empty.
    pub fn empty(title: &str, reason: &str) -> Self {
        Self { title: title.into(), notes: vec![reason.into()], ..Self::default() }
    }

    /// Whether there is nothing to put on axes.
    pub fn is_empty(&self) -> bool {
        self.series.is_empty()
    }

    /// Adds a series.
    pub fn add(&mut self, series: Series) {
        self.series.push(series);
    }

    /// Adds a note, unless the figure already has it.
    pub fn note(&mut self, sentence: &str) {
        if !self.notes.iter().any(|note| note == sentence) {
            self.notes.push(sentence.into());
        }
    }

    /// Whether the reader has switched off the group or label `name`.
    pub fn hides(&self, name: &str) -> bool {
        !self.hidden.is_empty() && !name.is_empty() && self.hidden.contains(&label::plain(name))
    }

    /// Whether neither the group nor the label of `series` is switched off.
    pub fn shows(&self, series: &Series) -> bool {
        !self.hides(&series.group) && !self.hides(&series.label)
    }

    /// The series that are not switched off.
    pub fn shown(&self) -> impl Iterator<Item = &Series> {
        self.series.iter().filter(|series| self.shows(series))
    }

    /// Lays an earlier figure faintly under this one, if both show the same quantities.
    pub fn lay_over(&mut self, earlier: &Self) {
        if self.series.is_empty()
            || self.x.measures != earlier.x.measures
            || self.y.measures != earlier.y.measures
        {
            return;
        }
        let kept = earlier.shown().filter(|series| series.is_worth_pinning());
        self.series.extend(kept.map(|series| Series { pinned: true, ..series.clone() }));
    }
}
