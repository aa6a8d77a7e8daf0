//! Places the legend: names at the ends of their curves where there is room, and in a key otherwise.

use serde::Serialize;

use super::chart::{Chart, Frame};
use super::painter::Painter;
use super::text;
use crate::figure::label::Run;
use crate::figure::legend::Entry;
use crate::figure::style::Pen;
use crate::figure::{AxisScale, Point, Series};

/// The type size of names, as a share of the figure's.
const TYPE_SIZE: f64 = 0.92;
/// The height of a row of the key, in type sizes.
pub(super) const ROW_HEIGHT: f64 = 1.3;
/// The room between two names in a row.
const GAP: f64 = 0.9;
/// The height of a line of a name at a curve's end.
const LINE_HEIGHT: f64 = 1.08;
/// A name at a curve's end wraps at this width.
const WRAP_WIDTH: f64 = 7.2;
/// The opacity of a name whose series are hidden.
const HIDDEN_OPACITY: f64 = 0.38;

/// A name that the reader can press to hide or show its series.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Switch {
    /// The name, as the panel's `hide` key lists it.
    pub name: String,
    /// Whether the series are shown.
    pub on: bool,
    /// Left, top, width and height, in pixels.
    pub place: [f64; 4],
}

fn swatch_width(entry: &Entry) -> f64 {
    if entry.swatch.line.is_some() || entry.swatch.area.is_some() { 1.45 } else { 0.8 }
}

fn opacity(entry: &Entry) -> f64 {
    if entry.on == Some(false) { HIDDEN_OPACITY } else { 1.0 }
}

fn switch(entry: &Entry, place: [f64; 4]) -> Option<Switch> {
    entry.on.map(|on| Switch { name: entry.key(), on, place })
}

/// The row of each of several widths, in as few rows of the width `room` as can be, filled about evenly.
fn rows_of(widths: &[f64], room: f64) -> Vec<usize> {
    let fewest = filled_rows(widths, room);
    let mut narrower = (5..10).map(|tenths| filled_rows(widths, room * f64::from(tenths) / 10.0));
    narrower.find(|rows| rows.last() == fewest.last()).unwrap_or(fewest)
}

fn filled_rows(widths: &[f64], room: f64) -> Vec<usize> {
    let (mut used, mut row) = (0.0, 0);
    let place = |&width: &f64| {
        if used > 0.0 && used + width > room + GAP {
            (used, row) = (0.0, row + 1);
        }
        used += width;
        row
    };
    widths.iter().map(place).collect()
}

/// Draws a key at the top of `room`, and returns the rows that it takes together with the label of
/// the vertical axis, which is `indent` type sizes wide. What `room` has no row for is left out.
pub(super) fn draw_key(
    painter: &Painter,
    entries: &[&Entry],
    room: &Frame,
    indent: f64,
    switches: &mut Vec<Switch>,
) -> usize {
    let em = painter.em;
    let [width, height] = room.size().map(|length| length / em);
    let names: Vec<Vec<Run>> =
        entries.iter().map(|entry| text::line(&entry.text(), (width - 2.0) / TYPE_SIZE)).collect();
    let length = |(entry, name): (&&Entry, &Vec<Run>)| {
        swatch_width(entry) + 0.35 + text::width(name) * TYPE_SIZE + GAP
    };
    let widths: Vec<f64> = entries.iter().zip(&names).map(length).collect();
    // The key stands beside the axis' label, flush right, unless standing above it saves rows.
    let [beside, above] = [width - indent, width].map(|room| rows_of(&widths, room));
    let fits = widths.iter().all(|&length| length <= width - indent + GAP);
    let is_beside = fits && beside.last().is_none_or(|&last| last <= above[above.len() - 1] + 1);
    let rows = if is_beside { beside } else { above };
    let count = rows.last().map_or(1, |last| last + 1).min((height / ROW_HEIGHT).max(1.0) as usize);
    for (index, (entry, name)) in entries.iter().zip(names).enumerate().filter(|item| rows[item.0] < count) {
        let in_row = |others: std::ops::Range<usize>| -> f64 {
            others.filter(|&other| rows[other] == rows[index]).map(|other| widths[other]).sum()
        };
        let x = room.left
            + em * if is_beside { width + GAP - in_row(index..rows.len()) } else { in_row(0..index) };
        let y = room.top + (rows[index] as f64 + 0.5) * ROW_HEIGHT * em;
        painter.swatch(&entry.swatch, [x, y], swatch_width(entry), opacity(entry));
        let colour = if entry.is_group { entry.colour } else { painter.theme.muted() };
        painter.text(
            name,
            [x + (swatch_width(entry) + 0.35) * em, y],
            0.0,
            TYPE_SIZE,
            colour.faded(opacity(entry)),
        );
        let place =
            [x - 0.3 * em, y - ROW_HEIGHT * em / 2.0, (widths[index] - GAP + 0.6) * em, ROW_HEIGHT * em];
        switches.extend(switch(entry, place));
    }
    count + usize::from(!is_beside)
}

fn lines(entry: &Entry) -> Vec<Vec<Run>> {
    let mut lines = text::wrap(entry.name, WRAP_WIDTH / TYPE_SIZE, 3);
    lines.extend(text::wrap(entry.remark, 1.2 * WRAP_WIDTH / TYPE_SIZE, 2));
    lines
}

/// The room between the frame and a name at a curve's end, which holds a leader line or a swatch.
fn leader_width(entry: &Entry) -> f64 {
    if entry.is_group { 0.95 } else { 0.75 + swatch_width(entry) }
}

/// The width and the height that names at the ends of their curves take, in type sizes.
pub(super) fn room_at_ends(entries: &[&Entry]) -> [f64; 2] {
    entries.iter().fold([0.0; 2], |[width, height], entry| {
        let lines = lines(entry);
        let widest = lines.iter().map(|line| text::width(line)).fold(0.0, f64::max);
        [width.max(leader_width(entry) + widest * TYPE_SIZE), height + lines.len() as f64 * LINE_HEIGHT + 0.2]
    })
}

/// The last point of a curve that is not beyond the right end of the horizontal axis.
fn end_of(curve: &Series, [x, y]: &[AxisScale; 2]) -> Option<Point> {
    curve.shape.rows().iter().rev().find_map(|row| {
        let near_zero = row.reading.filter(|reading| reading.may_be_zero() && !y.kind.shows(0.0));
        let height = near_zero.map_or(row.y, |reading| Some(reading.interval()[1]))?;
        let is_past_end = row.x.is_some_and(|at| !(x.contains(at) || x.fraction(at) < 0.0));
        (!is_past_end && y.kind.shows(height)).then_some([row.x.unwrap_or(x.ends()[1]), height])
    })
}

/// Moves boxes of the given heights as little as possible from their wanted, ascending centres,
/// so that none overlap and all lie between `top` and `bottom` (by pooling adjacent violators).
pub(super) fn separate_labels(wanted: &[(f64, f64)], [top, bottom]: [f64; 2]) -> Vec<f64> {
    // Each block: the number of boxes, their height, and the sum of the tops that they want for the block.
    let mut blocks: Vec<(f64, f64, f64)> = Vec::new();
    let top_of = |&(count, height, target): &(f64, f64, f64)| (target / count).min(bottom - height).max(top);
    for &(centre, height) in wanted {
        let mut block = (1.0, height, centre - height / 2.0);
        while let Some(above) = blocks.pop_if(|above| top_of(above) + above.1 > top_of(&block)) {
            block = (above.0 + block.0, above.1 + block.1, above.2 + block.2 - block.0 * above.1);
        }
        blocks.push(block);
    }
    let (mut centres, mut boxes) = (Vec::new(), wanted.iter());
    for block in &blocks {
        let mut y = top_of(block);
        for (_, height) in boxes.by_ref().take(block.0 as usize) {
            centres.push(y + height / 2.0);
            y += height;
        }
    }
    centres
}

/// Draws names to the right of the frame, each as near to the end of its curve as the others allow.
pub(super) fn draw_at_ends(painter: &Painter, entries: &[&Entry], chart: &Chart, switches: &mut Vec<Switch>) {
    let (em, Chart { frame, scales, .. }) = (painter.em, chart);
    let mut names: Vec<(&Entry, Option<Point>, f64)> = Vec::new();
    for &entry in entries {
        let end = entry.curve.and_then(|curve| end_of(curve, scales));
        let y = end.map_or(frame.bottom, |end| chart.pixel(end)[1]);
        // A simulation and its theory keep their order where they end together, whatever the noise does.
        let slack = if entry.is_group { 0.0 } else { 0.5 * em };
        let place = names.iter().rposition(|name| name.2 <= y + slack).map_or(0, |above| above + 1);
        names.insert(place, (entry, end, y));
    }
    let heights = names.iter().map(|name| (name.2, (lines(name.0).len() as f64 * LINE_HEIGHT + 0.2) * em));
    let wanted: Vec<(f64, f64)> = heights.collect();
    let centres = separate_labels(&wanted, [frame.top - 0.4 * em, frame.bottom + 0.3 * em]);
    for (((entry, end, target), y), (_, height)) in names.into_iter().zip(centres).zip(wanted) {
        let (left, colour) = (frame.right + leader_width(entry) * em, entry.colour.faded(opacity(entry)));
        let first = y - height / 2.0 + (LINE_HEIGHT / 2.0 + 0.1) * em;
        let ends_here = end.is_some_and(|end| scales[0].fraction(end[0]) > 0.9 && scales[1].contains(end[1]));
        if !entry.is_group {
            painter.swatch(
                &entry.swatch,
                [frame.right + 0.45 * em, first],
                swatch_width(entry),
                opacity(entry),
            );
        } else if ends_here && entry.on == Some(true) {
            let leader = [[frame.right + 0.2 * em, target], [left - 0.25 * em, y]];
            painter.line(&leader, Pen::hairline(colour.faded(0.6)));
        }
        for (index, line) in lines(entry).into_iter().enumerate() {
            painter.text(line, [left, first + index as f64 * LINE_HEIGHT * em], 0.0, TYPE_SIZE, colour);
        }
        let width = room_at_ends(&[entry])[0] * em;
        switches.extend(switch(entry, [frame.right + 0.2 * em, y - height / 2.0, width, height]));
    }
}
