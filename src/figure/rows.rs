//! Any shape as rows of numbers: what axes are fitted to, and what tables and read-outs show.

use super::{Point, Reading, Shape};

/// One datum of a series. A part that the shape does not have is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Row {
    /// The horizontal position.
    pub x: Option<f64>,
    /// The vertical position.
    pub y: Option<f64>,
    /// The value of a cell of a map.
    pub value: Option<f64>,
    /// The edges of a band, a bar or a span.
    pub edges: Option<[f64; 2]>,
    /// The estimate behind `y` or `value`.
    pub reading: Option<Reading>,
}

impl Row {
    fn at(&[x, y]: &Point) -> Self {
        Self { x: Some(x), y: Some(y), ..Self::default() }
    }
}

impl Shape {
    /// The data, in order. A flow has none, since its arrows only show directions.
    pub(super) fn rows(&self) -> Vec<Row> {
        let blank = Row::default();
        match self {
            Self::Line(points) | Self::Cloud(points) | Self::Marks(points) | Self::Trail(points) => {
                points.iter().map(Row::at).collect()
            }
            Self::Curve(readings) | Self::Points(readings) => readings
                .iter()
                .map(|read| Row { reading: Some(*read), ..Row::at(&[read.at, read.value]) })
                .collect(),
            Self::Band(slices) => slices
                .iter()
                .map(|&[x, low, high]| Row { x: Some(x), edges: Some([low, high]), ..blank })
                .collect(),
            Self::Histogram(bars) => {
                let row = |&[left, right, height]: &[f64; 3]| Row {
                    edges: Some([left, right]),
                    ..Row::at(&[left / 2.0 + right / 2.0, height])
                };
                bars.iter().map(row).collect()
            }
            Self::Arrows(_) => Vec::new(),
            Self::Horizontal(y) => vec![Row { y: Some(*y), ..blank }],
            Self::Vertical(x) => vec![Row { x: Some(*x), ..blank }],
            Self::Span(edges) => vec![Row { edges: Some(*edges), ..blank }],
            Self::Heat(heat) => {
                let centres = heat.rows.iter().flat_map(|&y| heat.columns.iter().map(move |&x| [x, y]));
                let row = |(centre, cell): (Point, &Reading)| Row {
                    value: Some(cell.value),
                    reading: Some(*cell),
                    ..Row::at(&centre)
                };
                centres.zip(&heat.cells).map(row).collect()
            }
        }
    }
}
