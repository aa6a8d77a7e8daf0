//! Draws the axes, their grid and the colour bar of a map.

use super::painter::{Frame, Painter};
use super::text;
use crate::figure::label;
use crate::figure::style::Pen;
use crate::figure::{AxisScale, Colour, Scale, Ticks};

/// The type size of the ticks' labels, as a share of the figure's.
const TYPE_SIZE: f64 = 0.88;
/// The length of a labelled tick, in type sizes.
const TICK: f64 = 0.32;
/// The room between an axis and its labels.
const GAP: f64 = 0.55;
/// The room that a colour bar takes, without its labels.
const BAR: f64 = 1.7;

fn widest_label(ticks: &Ticks) -> f64 {
    ticks.major.iter().map(|tick| text::width(&label::runs(&tick.1)) * TYPE_SIZE).fold(0.0, f64::max)
}

/// The ticks of a vertical axis that is `length` type sizes long.
pub(in crate::figure) fn y_ticks(scale: &AxisScale, length: f64) -> Ticks {
    let apart = if scale.kind == Scale::Log { 1.7 } else { 2.1 };
    Ticks::new(scale, (length / apart).clamp(3.0, 8.0) as usize)
}

/// The ticks of a horizontal axis that is `length` type sizes long: as many as keep their labels apart.
pub(in crate::figure) fn x_ticks(scale: &AxisScale, length: f64) -> Ticks {
    let has_room = |ticks: &Ticks| {
        let needed = widest_label(ticks) + 1.0;
        ticks
            .major
            .windows(2)
            .all(|pair| (scale.fraction(pair[1].0) - scale.fraction(pair[0].0)) * length >= needed)
    };
    let most = (length / 3.6).clamp(3.0, 9.0) as usize;
    (3..=most)
        .rev()
        .map(|wanted| Ticks::new(scale, wanted))
        .find(has_room)
        .unwrap_or_else(|| Ticks::new(scale, 2))
}

/// The room that the labels of a vertical axis take, in type sizes.
pub(super) fn room_for(ticks: &Ticks) -> f64 {
    // Rounded up, so that the frame holds still while the labels change.
    GAP + (widest_label(ticks) / 0.75).ceil().max(2.0) * 0.75
}

/// The room that a colour bar takes with its labels.
pub(super) fn room_for_bar(ticks: &Ticks) -> f64 {
    BAR + room_for(ticks)
}

/// The middle of the pixel, so that a thin line is sharp.
fn sharp(position: f64) -> f64 {
    position.floor() + 0.5
}

/// Draws the faint lines behind the data. Zero, where an axis crosses it, is a little stronger.
pub(super) fn draw_grid(
    painter: &Painter,
    frame: &Frame,
    [x, y]: &[AxisScale; 2],
    ticks: &[Ticks; 2],
    plane: bool,
) {
    let pen = |value: f64| Pen::hairline(painter.theme.muted().faded(if value == 0.0 { 0.3 } else { 0.11 }));
    for &(value, _) in &ticks[1].major {
        let height = sharp(frame.pixel([0.0, y.fraction(value)])[1]);
        if !plane || value == 0.0 {
            painter.line(&[[frame.left, height], [frame.right, height]], pen(value));
        }
    }
    if plane && (0.01..0.99).contains(&x.fraction(0.0)) {
        let across = sharp(frame.pixel([x.fraction(0.0), 0.0])[0]);
        painter.line(&[[across, frame.top], [across, frame.bottom]], pen(0.0));
    }
}

fn lengths(ticks: &Ticks) -> impl Iterator<Item = (f64, f64)> {
    ticks.major.iter().map(|tick| (tick.0, TICK)).chain(ticks.minor.iter().map(|&value| (value, TICK * 0.55)))
}

/// Draws a vertical axis at `x`, with ticks and labels to the left (`side` = −1) or to the right (1).
fn draw_upright(painter: &Painter, frame: &Frame, (x, side): (f64, f64), scale: &AxisScale, ticks: &Ticks) {
    let (em, colour) = (painter.em, painter.theme.muted());
    let (x, pen) = (sharp(x), Pen::hairline(colour.towards(painter.theme.paper(), 0.25)));
    let height = |value: f64| sharp(frame.pixel([0.0, scale.fraction(value)])[1]);
    painter.line(&[[x, sharp(frame.top)], [x, sharp(frame.bottom)]], pen);
    for (value, length) in lengths(ticks) {
        painter.line(&[[x, height(value)], [x + side * length * em, height(value)]], pen);
    }
    for (value, name) in &ticks.major {
        painter.text(
            label::runs(name),
            [x + side * GAP * em, height(*value)],
            (1.0 - side) / 2.0,
            TYPE_SIZE,
            colour,
        );
    }
}

/// Draws both axes. `width` is that of the whole picture, which no label may leave.
pub(super) fn draw_axes(
    painter: &Painter,
    frame: &Frame,
    scales: &[AxisScale; 2],
    ticks: &[Ticks; 2],
    width: f64,
) {
    draw_upright(painter, frame, (frame.left, -1.0), &scales[1], &ticks[1]);
    let (em, colour) = (painter.em, painter.theme.muted());
    let (y, pen) = (sharp(frame.bottom), Pen::hairline(colour.towards(painter.theme.paper(), 0.25)));
    let across = |value: f64| sharp(frame.pixel([scales[0].fraction(value), 0.0])[0]);
    painter.line(&[[sharp(frame.left), y], [sharp(frame.right), y]], pen);
    for (value, length) in lengths(&ticks[0]) {
        painter.line(&[[across(value), y], [across(value), y + length * em]], pen);
    }
    for (value, name) in &ticks[0].major {
        let runs = label::runs(name);
        let reach = text::width(&runs) * TYPE_SIZE * em / 2.0 + 1.0;
        painter.text(
            runs,
            [across(*value).min(width - reach).max(reach), y + 1.15 * em],
            0.5,
            TYPE_SIZE,
            colour,
        );
    }
}

/// Draws the colour bar to the right of the frame.
pub(super) fn draw_bar(painter: &Painter, frame: &Frame, scale: &AxisScale, ticks: &Ticks) {
    const SLICES: usize = 48;
    let (left, right) = (frame.right + 0.9 * painter.em, frame.right + BAR * painter.em);
    let height = |slice: usize| frame.pixel([0.0, slice as f64 / SLICES as f64])[1];
    for slice in 0..SLICES {
        let colour = Colour::viridis((slice as f64 + 0.5) / SLICES as f64);
        painter.tile(&Frame { left, top: height(slice + 1), right, bottom: height(slice) }.corners(), colour);
    }
    draw_upright(painter, frame, (right, 1.0), scale, ticks);
}
