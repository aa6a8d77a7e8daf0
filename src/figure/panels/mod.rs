//! The kinds of panel: each turns a study's results into a [`Figure`].
//!
//! A kind only chooses series and default axes. What a panel's keys ask for is applied here, once.

mod bias;
mod common;
mod constant;
mod curves;
mod decaying;
mod focus;
mod gap;
mod map;
mod measure;
mod mse;
mod paths;
mod phase;
mod pursuit;
mod quantity;
mod sweep;

use super::Figure;
use crate::report::Finding;
use crate::scenario::{Panel, PanelKind};
use crate::study::Study;

/// The figure of one panel, from the study's results as they stand.
pub fn draw(study: &Study, panel: &Panel) -> Figure {
    let mut figure =
        of_kind(study, panel).unwrap_or_else(|reason| Figure::empty("Nothing to draw", &reason.sentence));
    // A note about every case needs no list of them.
    let labels: Vec<&str> = study.cases.iter().map(|case| &*case.label).collect();
    let everyone = format!("{}: ", labels.join("; "));
    for note in figure.notes.iter_mut().filter(|note| note.starts_with(&everyone)) {
        note.drain(..everyone.len());
    }
    settle_axes(&mut figure, study, panel);
    if !figure.is_empty() {
        curves::add(&mut figure, study, panel);
    }
    figure
}

/// The figures of all of a study's panels.
pub fn draw_all(study: &Study) -> Vec<Figure> {
    study.scenario.panels.iter().map(|panel| draw(study, panel)).collect()
}

fn of_kind(study: &Study, panel: &Panel) -> Finding<Figure> {
    match panel.kind {
        PanelKind::Paths => paths::draw(study, panel),
        PanelKind::Phase if panel.of == ["error"] => gap::draw(study),
        PanelKind::Phase => phase::draw(study, panel),
        PanelKind::Pursuit => pursuit::draw(study),
        PanelKind::Mse => mse::draw(study, panel),
        PanelKind::Bias => bias::draw(study, panel),
        PanelKind::Measure => measure::draw(study, panel),
        PanelKind::SweepMse => sweep::mse(study, panel),
        PanelKind::SweepBias => sweep::bias(study, panel),
        PanelKind::Map => map::draw(study, panel),

        PanelKind::Scaled => decaying::scaled::draw(study, panel),
        PanelKind::Distribution => decaying::distribution::draw(study, panel),
        PanelKind::Eigenvalues => decaying::eigenvalues::draw(study),
        PanelKind::BetaConstant => decaying::beta_constant::draw(study),
        PanelKind::Remainder => decaying::remainder::draw(study, panel),

        PanelKind::Bounds => constant::bounds::draw(study, panel),
        PanelKind::Decoupled => constant::decoupled::draw(study, panel),
        PanelKind::Extrapolation => constant::extrapolation::draw(study, panel),
    }
}

/// Does all that decides the ends of the axes.
fn settle_axes(figure: &mut Figure, study: &Study, panel: &Panel) {
    apply_keys(figure, panel);
    if focus::is_needed(study) && (figure.plane || figure.x.label == common::STEP) {
        focus::apply(figure);
    }
}

/// Gives a figure the panel's title, scales, ranges and hidden series.
fn apply_keys(figure: &mut Figure, panel: &Panel) {
    if let Some(title) = &panel.title {
        figure.title.clone_from(title);
    }
    let axes = [(&mut figure.x, panel.x_scale, panel.x_range), (&mut figure.y, panel.y_scale, panel.y_range)];
    for (axis, scale, range) in axes {
        // A range that the kind chose was meant for the kind's own scale.
        let own_range = axis.range.filter(|_| scale.is_none_or(|scale| scale == axis.scale));
        (axis.scale, axis.range) = (scale.unwrap_or(axis.scale), range.or(own_range));
        axis.zoomed = range.is_some();
    }
    figure.hidden.clone_from(&panel.hide);
}
