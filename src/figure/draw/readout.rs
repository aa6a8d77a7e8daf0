//! Reads the values under the pointer, and draws them over the picture.

use super::chart::Chart;
use super::painter::Painter;
use super::{Item, Picture, text};
use crate::figure::describe::value_text;
use crate::figure::label::{self, numeral};
use crate::figure::rows::Row;
use crate::figure::style::Pen;
use crate::figure::{AxisScale, Colour, Point, Role, Series, Shape};

/// A read-out lists at most this many series: those nearest to the pointer.
const MAX_LINES: usize = 8;
/// The type size of a read-out, as a share of the figure's.
const TYPE_SIZE: f64 = 0.9;

/// The values at one place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Readout {
    /// The cross-hair and the box of values, to draw over the picture.
    pub items: Vec<Item>,
    /// The same in words.
    pub text: String,
}

/// One line of a read-out.
struct Line {
    name: String,
    value: String,
    colour: Colour,
    /// The data point. A band has NaN for its height.
    point: Point,
}

fn point_of(row: &Row) -> Point {
    [row.x, row.y].map(|value| value.unwrap_or(f64::NAN))
}

impl Picture {
    /// Where a row lies, in fractions of the axes. Whole pixels could not tell crowded points apart.
    fn place(&self, row: &Row) -> Point {
        [0, 1].map(|side| self.scales[side].fraction(point_of(row)[side]))
    }

    /// The row of a series whose place has the least `distance`, with that distance.
    fn nearest(&self, series: &Series, distance: &dyn Fn(Point) -> f64) -> Option<(Row, f64)> {
        let rows = series.shape.rows().into_iter().filter(|row| !row.y.is_some_and(f64::is_nan));
        let measured = rows.map(|row| (row, distance(self.place(&row)))).filter(|found| !found.1.is_nan());
        measured.reduce(|best, next| if next.1 < best.1 { next } else { best })
    }

    fn line(&self, series: &Series, row: &Row, value: String) -> Line {
        let colour = Colour { opacity: 1.0, ..Pen::of(series, &self.figure, self.view.theme).colour };
        let name = if series.pinned { format!("{} (pinned)", series.name()) } else { series.name() };
        Line { name, value, colour, point: point_of(row) }
    }

    /// Every curve at the abscissa nearest to `at`: the heading, the lines, and that abscissa.
    fn read_curves(&self, at: Point) -> Option<(String, Vec<Line>, f64)> {
        let is_read = |series: &&Series| {
            let is_one_of_many = series.role == Role::Path && matches!(series.shape, Shape::Line(_));
            !is_one_of_many && !matches!(series.shape, Shape::Vertical(_) | Shape::Span(_))
        };
        let all: Vec<&Series> = self.figure.shown().filter(is_read).collect();
        let from = |x: f64| {
            move |place: Point| {
                if AxisScale::UNIT.contains(place[0]) { (place[0] - x).abs() } else { f64::NAN }
            }
        };
        // The cursor snaps to separate estimates, even where a curve has nearer points.
        let has_points = all.iter().any(|series| matches!(series.shape, Shape::Points(_)));
        let leaders = all.iter().filter(|series| !has_points || matches!(series.shape, Shape::Points(_)));
        let found = leaders.filter_map(|series| self.nearest(series, &from(at[0])));
        let chosen = found.reduce(|best, next| if next.1 < best.1 { next } else { best })?.0;
        let x = self.place(&chosen)[0];
        let mut lines = Vec::new();
        for series in all {
            let (row, elsewhere) = match (&series.shape, self.nearest(series, &from(x))) {
                (Shape::Horizontal(y), _) => (Row { x: chosen.x, y: Some(*y), ..Row::default() }, false),
                (_, Some((row, distance))) if distance < 0.02 => (row, distance > 1e-9),
                _ => continue,
            };
            let place = row.x.filter(|_| elsewhere).map(|x| format!(" at {}", numeral(x, 4)));
            lines.push(self.line(series, &row, value_text(&row) + &place.unwrap_or_default()));
        }
        while lines.len() > MAX_LINES {
            let distance =
                |index: &usize| (self.scales[1].fraction(lines[*index].point[1]) - at[1]).abs().min(f64::MAX);
            let furthest = (0..lines.len()).reduce(|a, b| if distance(&b) >= distance(&a) { b } else { a });
            lines.remove(furthest.unwrap_or(0));
        }
        Some((format!("{} = {}", self.figure.x.label, numeral(chosen.x?, 7)), lines, chosen.x?))
    }

    /// The position under the pointer in a plane, or the cell or the notable point there: the heading,
    /// the lines, and the pixel of the cross-hair. The pointer is given in fractions and as a pixel.
    fn read_plane(&self, pointer: Point, mut pixel: Point) -> Option<(String, Vec<Line>, Point)> {
        let (chart, [width, height]) = (self.chart(), self.frame.size());
        let under = chart.point_at(pixel)?;
        let mut position = [0, 1].map(|side| self.scales[side].round(under[side], 0.003));
        let mut lines = Vec::new();
        let distance =
            |place: Point| libm::hypot((place[0] - pointer[0]) * width, (place[1] - pointer[1]) * height);
        for series in self.figure.shown().filter(|series| !series.pinned) {
            let reach = match series.shape {
                Shape::Heat(_) => f64::INFINITY,
                Shape::Marks(_) | Shape::Points(_) => 0.7 * self.view.font_size,
                _ => continue,
            };
            if let Some((row, _)) = self.nearest(series, &distance).filter(|found| found.1 < reach) {
                let value = if row.value.is_some() { value_text(&row) } else { String::new() };
                lines.push(self.line(series, &row, value));
                position = point_of(&row);
                pixel = chart.pixel(position);
            }
        }
        let [x, y] = position.map(|value| numeral(value, 5));
        Some((format!("{} = {x},  {} = {y}", self.figure.x.label, self.figure.y.label), lines, pixel))
    }

    fn draw_box(&self, painter: &Painter, heading: &str, lines: &[Line], beside: Point) {
        let (em, theme, [width, height]) = (painter.em, self.view.theme, self.view.size);
        let room = (width / em - 1.6) / TYPE_SIZE;
        let heading = text::line(heading, room);
        let values: Vec<_> = lines.iter().map(|line| text::line(&line.value, room * 0.7)).collect();
        let widest =
            |lines: &[Vec<label::Run>]| lines.iter().map(|line| text::width(line)).fold(0.0, f64::max);
        let names: Vec<_> =
            lines.iter().map(|line| text::line(&line.name, room - widest(&values) - 1.0)).collect();
        let wide = (text::width(&heading).max(widest(&names) + 1.0 + widest(&values)) * TYPE_SIZE + 1.2) * em;
        let tall = (lines.len() as f64 * 1.3 + 2.0) * em;
        let left =
            if beside[0] + em + wide < width { beside[0] + em } else { (beside[0] - em - wide).max(1.0) };
        let top = if beside[1] - em - tall > 0.0 { beside[1] - em - tall } else { beside[1] + em };
        let top = top.min(height - tall - 1.0).max(1.0);
        let (right, bottom) = (left + wide, top + tall);
        painter.rectangle([[left, top], [right, bottom]], theme.paper().faded(0.95));
        let outline = [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
        painter.line(&outline, Pen::hairline(theme.muted().towards(theme.paper(), 0.6)));
        painter.text(heading, [left + 0.6 * em, top + em], 0.0, TYPE_SIZE, theme.ink());
        for (index, ((line, name), value)) in lines.iter().zip(names).zip(values).enumerate() {
            let y = top + (2.3 + index as f64 * 1.3) * em;
            painter.text(name, [left + 0.6 * em, y], 0.0, TYPE_SIZE, line.colour);
            painter.text(value, [left + wide - 0.6 * em, y], 1.0, TYPE_SIZE, theme.ink());
        }
    }

    /// The values at a position, given in fractions of the axes. Empty where there are none.
    pub fn read(&self, at: Point) -> Readout {
        let (chart, fractions) = (self.chart(), Chart::new(self.frame, [AxisScale::UNIT; 2]));
        if self.figure.is_empty() || !fractions.contains(at) {
            return Readout::default();
        }
        let pointer = fractions.pixel(at);
        let found = if self.figure.plane {
            self.read_plane(at, pointer)
        } else {
            self.read_curves(at)
                .map(|(heading, lines, x)| (heading, lines, [chart.pixel([x; 2])[0], pointer[1]]))
        };
        let Some((heading, lines, [x, y])) = found else { return Readout::default() };
        let (painter, frame) = (self.painter(), &self.frame);
        let pen = Pen::hairline(self.view.theme.muted().faded(0.55));
        painter.line(&[[x, frame.top], [x, frame.bottom]], pen);
        if self.figure.plane {
            painter.line(&[[frame.left, y], [frame.right, y]], pen);
        }
        for line in lines.iter().filter(|line| chart.contains(line.point)) {
            painter.highlight(chart.pixel(line.point), [0.24, 0.34], line.colour);
        }
        self.draw_box(&painter, &heading, &lines, [x, y]);
        let mut words = heading;
        for line in &lines {
            words += &format!("; {} {}", line.name, line.value);
        }
        Readout { items: painter.finish(), text: label::plain(words.trim_end()) }
    }
}
