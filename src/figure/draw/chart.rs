//! The area within the axes, and plotters' map between its data and its pixels.

use plotters::coord::types::RangedCoordf64;
use plotters::coord::{CoordTranslate, ReverseCoordTranslate};
use plotters::prelude::Cartesian2d;

use super::backend::{SUBPIXELS, pixels};
use crate::figure::{AxisScale, Point};

/// A coordinate system of plotters. A log axis is a linear one of logarithms.
pub(super) type Coordinates = Cartesian2d<RangedCoordf64, RangedCoordf64>;

/// A rectangle in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// The left edge.
    pub left: f64,
    /// The upper edge.
    pub top: f64,
    /// The right edge.
    pub right: f64,
    /// The lower edge.
    pub bottom: f64,
}

impl Frame {
    /// The width and the height.
    pub fn size(&self) -> [f64; 2] {
        [self.right - self.left, self.bottom - self.top]
    }

    pub(super) fn centre(&self) -> Point {
        [self.left.midpoint(self.right), self.top.midpoint(self.bottom)]
    }

    /// The coordinate system in which `x` runs from left to right, and `y` from bottom to top.
    pub(super) fn coordinates(&self, [x, y]: [[f64; 2]; 2]) -> Coordinates {
        let [left, top, right, bottom] =
            [self.left, self.top, self.right, self.bottom].map(|edge| (edge * SUBPIXELS) as i32);
        Cartesian2d::new(x[0]..x[1], y[0]..y[1], (left..right, bottom..top))
    }
}

/// Two axes in a frame.
pub struct Chart {
    pub(super) frame: Frame,
    pub(super) scales: [AxisScale; 2],
    pub(super) coordinates: Coordinates,
}

impl Chart {
    pub(super) fn new(frame: Frame, scales: [AxisScale; 2]) -> Self {
        Self { frame, scales, coordinates: frame.coordinates(scales.map(|scale| scale.bounds())) }
    }

    /// Whether a data point lies within both axes.
    pub(super) fn contains(&self, [x, y]: Point) -> bool {
        self.scales[0].contains(x) && self.scales[1].contains(y)
    }

    /// The pixel of a data point. A value beyond an axis is put at its nearer end, and one that
    /// cannot be plotted at its lower end.
    pub fn pixel(&self, point: Point) -> Point {
        let within = [0, 1].map(|side| {
            let [low, high] = self.scales[side].bounds();
            self.scales[side].coordinate(point[side]).max(low).min(high)
        });
        pixels(self.coordinates.translate(&within.into()))
    }

    /// The data point at a pixel, if that lies within the frame.
    pub fn point_at(&self, pixel: Point) -> Option<Point> {
        let subpixel = pixel.map(|position| (position * SUBPIXELS) as i32);
        let (x, y) = self.coordinates.reverse_translate(subpixel.into())?;
        Some([self.scales[0].value_at(x), self.scales[1].value_at(y)])
    }
}
