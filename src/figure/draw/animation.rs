//! The moving part of an animated figure, drawn over the still picture.

use super::{Item, Picture};
use crate::figure::geometry::Geometry;
use crate::figure::label::{self, numeral};
use crate::figure::style::Pen;
use crate::figure::{Point, Shape};

/// The tail behind a moving point, as a share of the whole timeline.
const TAIL: f64 = 0.06;
/// The tail fades in this many pieces.
const PIECES: usize = 8;

impl Picture {
    /// The moving points at `time`, from 0 at the start of the timeline to 1 at its end.
    pub fn moving(&self, time: f64) -> Vec<Item> {
        let (figure, painter) = (&self.figure, self.painter());
        let Some(last) = figure.timeline.len().checked_sub(1) else { return Vec::new() };
        let index = |time: f64| ((time * last as f64).round() as usize).min(last);
        let mut geometry = Geometry::new(self.scales);
        let mut heads: Vec<(Point, Pen)> = Vec::new();
        for series in figure.shown() {
            let Shape::Trail(points) = &series.shape else { continue };
            let pen = Pen::of(series, figure, self.view.theme);
            for piece in 0..PIECES {
                let [from, to] =
                    [piece + 1, piece].map(|back| index(time - TAIL * back as f64 / PIECES as f64));
                if let Some(stretch) = points.get(from..=to).filter(|_| from < to) {
                    geometry.line(stretch, pen.faded(1.0 - piece as f64 / PIECES as f64));
                }
            }
            heads.extend(points.get(index(time)).map(|&point| (point, pen)));
        }
        let chart = self.chart();
        painter.plot(&chart, &geometry.primitives);
        for (point, pen) in heads.into_iter().filter(|head| chart.contains(head.0)) {
            painter.highlight(chart.pixel(point), [0.31, 0.37], pen.colour);
        }
        if !self.view.bare {
            let step = label::runs(&format!("$k$ = {}", numeral(figure.timeline[index(time)], 7)));
            let at = [self.frame.left + 0.6 * painter.em, self.frame.top + 0.6 * painter.em];
            painter.text(step, at, 0.0, 0.92, self.view.theme.muted());
        }
        painter.finish()
    }
}
