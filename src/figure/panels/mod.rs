//! The kinds of panel: each turns a study's results into a [`Figure`].
//!
//! Each kind's file declares a [`Kind`], and [`KINDS`] lists them. A kind only chooses series and default axes.
//! What a panel's keys ask for is applied here, once.

mod axes;
mod bias;
mod constant;
mod curves;
mod decaying;
mod disagreement;
mod draft;
mod focus;
mod forecast;
mod former_names;
mod kind;
mod labels;
mod map;
mod measure;
mod mse;
mod needs;
mod paths;
mod phase;
mod pursuit;
mod quantity;
mod shapes;
mod subject;
mod sweep;
mod sweep_bias;
mod sweep_mse;
mod symbols;
mod tracking_error;

use std::sync::LazyLock;

use draft::{Draft, Told};
pub use kind::{Group, Kind};

use super::Figure;
use crate::report::{Finding, Withheld};
use crate::scenario::{Panel, Problem, Scenario};
use crate::study::{Goal, Needs, Study};

/// Every kind of panel.
pub const KINDS: &[Kind] = &[
    paths::KIND,
    phase::KIND,
    pursuit::KIND,
    mse::KIND,
    bias::KIND,
    measure::KIND,
    sweep_mse::KIND,
    sweep_bias::KIND,
    map::KIND,
    decaying::scaled::KIND,
    decaying::distribution::KIND,
    decaying::eigenvalues::KIND,
    decaying::beta_constant::KIND,
    decaying::remainder::KIND,
    constant::bounds::KIND,
    constant::decoupled::KIND,
    constant::extrapolation::KIND,
];

/// The goal of a study whose panels are to be drawn.
pub const GOAL: Goal = Goal::Panels(all_needs);

/// As [`Scenario::parse`], and refuses a panel whose kind is not among [`KINDS`].
pub fn parse(text: &str) -> Result<Scenario, Problem> {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| KINDS.iter().map(|kind| kind.name).collect());
    Scenario::parse_with_panel_kinds(text, &NAMES)
}

/// The figure of one panel, from the study's results as they stand.
pub fn draw(study: &Study, panel: &Panel) -> Figure {
    draw_after(study, panel, &mut Told::new())
}

fn draw_after(study: &Study, panel: &Panel, told: &mut Told) -> Figure {
    let mut figure = kind_of(panel)
        .and_then(|kind| (kind.draw)(study, panel))
        .unwrap_or_else(|reason| Draft::new(Figure::empty("Nothing to draw", &reason.sentence)));
    figure.note_undersampling(study, told);
    axes::settle_axes(&mut figure, study, panel);
    if !figure.is_empty() {
        curves::add(&mut figure, study, panel);
    }
    figure.finish(study, told)
}

/// The figures of all of a study's panels. Each reason for withheld theory is given once.
pub fn draw_all(study: &Study) -> Vec<Figure> {
    let mut told = Told::new();
    study.scenario.panels.iter().map(|panel| draw_after(study, panel, &mut told)).collect()
}

fn kind_of(panel: &Panel) -> Finding<&'static Kind> {
    let unknown = || Withheld::bad_input(format!("There is no kind of panel called “{}”.", panel.kind));
    KINDS.iter().find(|kind| kind.name == panel.kind).ok_or_else(unknown)
}

fn all_needs(scenario: &Scenario) -> Needs {
    let each = scenario.panels.iter().filter_map(|panel| Some((kind_of(panel).ok()?.needs)(scenario, panel)));
    each.fold(Needs { curves: true, ..Needs::default() }, Needs::union)
}
