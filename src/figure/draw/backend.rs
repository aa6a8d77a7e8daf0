//! The display list, and the plotters back end that records it.
//!
//! Plotters works in whole pixels. It is given sixteen of them to each pixel of the screen, and
//! what it draws is kept as a list that a canvas or an SVG file can replay at any resolution.

use std::convert::Infallible;

use plotters_backend::{BackendColor, BackendCoord, BackendStyle, DrawingBackend, DrawingErrorKind};

use crate::figure::label::Run;
use crate::figure::{Colour, Point};

/// The units of plotters in one pixel.
pub(super) const SUBPIXELS: f64 = 16.0;

/// One line of text.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// What it says.
    pub runs: Vec<Run>,
    /// A point on its baseline.
    pub at: Point,
    /// The share of its width that lies left of that point: 0, ½ or 1.
    pub anchor: f64,
    /// The type size.
    pub size: f64,
    /// The colour.
    pub colour: Colour,
    /// Whether its upright runs are bold.
    pub bold: bool,
}

/// One thing to draw. Lengths are in CSS pixels from the top left corner.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// A line with round ends and corners.
    Line {
        /// Its corners.
        points: Vec<Point>,
        /// Its colour.
        colour: Colour,
        /// Its width.
        width: f64,
        /// The lengths of dashes and gaps in turn, or none.
        dashes: Vec<f64>,
        /// How far into its dashes it starts.
        phase: f64,
    },
    /// A filled polygon.
    Area(Vec<Point>, Colour),
    /// Filled circles of one radius.
    Discs(Vec<Point>, f64, Colour),
    /// Text.
    Text(Text),
}

/// The back end: it records what plotters draws as items.
pub(super) struct Recorder {
    pub size: (u32, u32),
    pub items: Vec<Item>,
    /// The dashes of the next lines and their phase, which plotters' styles cannot carry.
    pub dashes: (Vec<f64>, f64),
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

/// A position of plotters, in CSS pixels.
pub(super) fn pixels((x, y): BackendCoord) -> Point {
    [f64::from(x) / SUBPIXELS, f64::from(y) / SUBPIXELS]
}

fn colour(BackendColor { rgb: (red, green, blue), alpha }: BackendColor) -> Colour {
    Colour { rgb: [red, green, blue], opacity: alpha.min(1.0) }
}

impl DrawingBackend for Recorder {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, color: BackendColor) -> Drawn {
        self.draw_circle(point, 1, &color, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    /// Always filled, up to the outer edge of its outline.
    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        _: bool,
    ) -> Drawn {
        let outline = style.stroke_width() as i32 / 2;
        let [left, top, right, bottom] = [from.0 - outline, from.1 - outline, to.0 + outline, to.1 + outline];
        self.fill_polygon([(left, top), (right, top), (right, bottom), (left, bottom)], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        let mut points: Vec<Point> = path.into_iter().map(pixels).collect();
        points.dedup();
        let (width, (dashes, phase)) = (f64::from(style.stroke_width()) / SUBPIXELS, self.dashes.clone());
        self.items.push(Item::Line { points, colour: colour(style.color()), width, dashes, phase });
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        self.items.push(Item::Area(corners.into_iter().map(pixels).collect(), colour(style.color())));
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        center: BackendCoord,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Drawn {
        let look = (f64::from(radius) / SUBPIXELS, colour(style.color()));
        match self.items.last_mut() {
            Some(Item::Discs(centres, radius, colour)) if (*radius, *colour) == look => {
                centres.push(pixels(center))
            }
            _ => self.items.push(Item::Discs(vec![pixels(center)], look.0, look.1)),
        }
        Ok(())
    }
}
