//! The parts of a scenario that say what to show.

use serde::{Deserialize, Serialize};

use super::{Formula, Variant};

/// How an axis or a slider is spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// Evenly.
    Linear,
    /// Evenly in the logarithm.
    Log,
}

/// The colours of a figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    /// The reader's preference.
    #[default]
    Auto,
    /// Dark on light.
    Light,
    /// Light on dark.
    Dark,
}

/// A control for one number.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Slider {
    /// A param, a step key, `steps` or `paths`.
    pub name: String,
    /// Its value now, which may lie past the ends.
    pub value: f64,
    /// The left end.
    pub min: f64,
    /// The right end.
    pub max: f64,
    /// The spacing.
    pub scale: Scale,
    /// Whether it takes whole numbers only.
    pub whole: bool,
}

/// What a panel draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PanelKind {
    /// Trajectories against k.
    Paths,
    /// The phase plane.
    Phase,
    /// The fast iterate chasing its target, animated.
    Pursuit,
    /// Mean squared error against k.
    Mse,
    /// Bias against k.
    Bias,
    /// The `[measures]` against k.
    Measure,
    /// Steady-state mean squared error over a sweep.
    SweepMse,
    /// Steady-state bias over a sweep.
    SweepBias,
    /// A sweep over two numbers.
    Map,
    /// Second moments divided by the step size.
    Scaled,
    /// Scaled errors against their limiting Gaussian.
    Distribution,
    /// Eigenvalues as the ratio of the steps varies.
    Eigenvalues,
    /// The constant of the slow error against β.
    BetaConstant,
    /// The exact remainder over a sweep.
    Remainder,
    /// The finite-time bounds under constant steps.
    Bounds,
    /// The bias in decoupled coordinates.
    Decoupled,
    /// The extrapolated and the tail-averaged iterate beside the plain one.
    Extrapolation,
}

impl PanelKind {
    /// Each kind with its name in a scenario.
    pub const NAMED: [(&str, PanelKind); 17] = [
        ("paths", PanelKind::Paths),
        ("phase", PanelKind::Phase),
        ("pursuit", PanelKind::Pursuit),
        ("mse", PanelKind::Mse),
        ("bias", PanelKind::Bias),
        ("measure", PanelKind::Measure),
        ("sweep-mse", PanelKind::SweepMse),
        ("sweep-bias", PanelKind::SweepBias),
        ("map", PanelKind::Map),
        ("scaled", PanelKind::Scaled),
        ("distribution", PanelKind::Distribution),
        ("eigenvalues", PanelKind::Eigenvalues),
        ("beta-constant", PanelKind::BetaConstant),
        ("remainder", PanelKind::Remainder),
        ("bounds", PanelKind::Bounds),
        ("decoupled", PanelKind::Decoupled),
        ("extrapolation", PanelKind::Extrapolation),
    ];

    /// Its name in a scenario.
    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

/// One `[[panel]]`.
#[derive(Clone, Debug)]
pub struct Panel {
    /// What it draws.
    pub kind: PanelKind,
    /// The quantities to show, such as `y` or `x2`. Empty leaves the choice to the panel.
    pub of: Vec<String>,
    /// A title in place of the panel's own.
    pub title: Option<String>,
    /// The horizontal spacing, if chosen.
    pub x_scale: Option<Scale>,
    /// The vertical spacing, if chosen.
    pub y_scale: Option<Scale>,
    /// The horizontal range, if chosen. It is increasing.
    pub x_range: Option<[f64; 2]>,
    /// The vertical range, if chosen. It is increasing.
    pub y_range: Option<[f64; 2]>,
    /// The labels of hidden series.
    pub hide: Vec<String>,
    /// Reference curves.
    pub curves: Vec<Curve>,
}

impl Panel {
    /// A panel with every choice left to its kind.
    pub fn new(kind: PanelKind) -> Self {
        Self {
            kind,
            of: Vec::new(),
            title: None,
            x_scale: None,
            y_scale: None,
            x_range: None,
            y_range: None,
            hide: Vec::new(),
            curves: Vec::new(),
        }
    }
}

/// A reference curve that the user typed.
#[derive(Clone, Debug)]
pub struct Curve {
    /// Its label, which is the formula's text unless one is given.
    pub label: String,
    /// Its height.
    pub formula: Formula,
}

/// `[lesson]`. Each text is plain, with `$formula$` to typeset and `{{formula}}` for a live number.
/// A text that is not given is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Lesson {
    /// The group that it belongs to in a course.
    pub chapter: String,
    /// Its place in the course.
    pub order: f64,
    /// The question that it answers.
    pub question: String,
    /// What to look at.
    pub text: String,
    /// What is proved.
    pub proved: String,
    /// What is only seen numerically.
    pub seen: String,
    /// What is open.
    pub open: String,
    /// The citation.
    pub source: String,
    /// Things to try.
    pub tries: Vec<Variant>,
}
