//! Draws lines, areas, markers and text through plotters onto the recorder.

use std::cell::RefCell;
use std::rc::Rc;

use plotters::coord::Shift;
use plotters::prelude::{Circle, DrawingArea, PathElement, Polygon, RGBAColor, ShapeStyle};

use super::backend::{FINE, Item, Recorder, Text};
use crate::figure::geometry::{Marker, Primitive};
use crate::figure::label::Run;
use crate::figure::legend::Swatch;
use crate::figure::style::Pen;
use crate::figure::{Colour, Point, Theme};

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

    /// The pixel at a point of the unit square, whose origin is the lower left corner.
    pub fn pixel(&self, [across, up]: Point) -> Point {
        [self.left + across * self.size()[0], self.bottom - up * self.size()[1]]
    }

    /// The inverse of [`Self::pixel`].
    pub fn fraction(&self, [x, y]: Point) -> Point {
        [(x - self.left) / self.size()[0], (self.bottom - y) / self.size()[1]]
    }

    pub(super) fn corners(&self) -> [Point; 4] {
        [[self.left, self.top], [self.right, self.top], [self.right, self.bottom], [self.left, self.bottom]]
    }
}

/// A surface to draw on, in pixels.
pub(super) struct Painter {
    recorder: Rc<RefCell<Recorder>>,
    surface: DrawingArea<Recorder, Shift>,
    /// The type size, which is the unit of all other sizes.
    pub em: f64,
    pub theme: Theme,
}

fn fine([x, y]: Point) -> (i32, i32) {
    ((x * FINE).round() as i32, (y * FINE).round() as i32)
}

fn style(colour: Colour, width: f64) -> ShapeStyle {
    let [red, green, blue] = colour.rgb;
    let stroke_width = (width * FINE).round() as u32;
    ShapeStyle { color: RGBAColor(red, green, blue, colour.opacity), filled: true, stroke_width }
}

// Plotters reports only the errors of its back end, and the recorder has none.
impl Painter {
    pub fn new(size: [f64; 2], em: f64, theme: Theme) -> Self {
        let (width, height) = fine(size);
        let recorder =
            Recorder { size: (width as u32, height as u32), items: Vec::new(), dashes: (Vec::new(), 0.0) };
        let recorder = Rc::new(RefCell::new(recorder));
        Self { surface: DrawingArea::from(&recorder), recorder, em, theme }
    }

    /// All that has been drawn.
    pub fn finish(self) -> Vec<Item> {
        std::mem::take(&mut self.recorder.borrow_mut().items)
    }

    pub fn line(&self, points: &[Point], pen: Pen) {
        let dashes = pen.dashes.iter().map(|length| length * self.em).collect();
        self.recorder.borrow_mut().dashes = (dashes, pen.phase * self.em);
        let points: Vec<_> = points.iter().copied().map(fine).collect();
        self.surface.draw(&PathElement::new(points, style(pen.colour, pen.width * self.em))).ok();
    }

    pub fn area(&self, corners: &[Point], colour: Colour) {
        let corners: Vec<_> = corners.iter().copied().map(fine).collect();
        self.surface.draw(&Polygon::new(corners, style(colour, 0.0))).ok();
    }

    /// A filled circle whose radius is given in type sizes.
    pub fn disc(&self, centre: Point, radius: f64, colour: Colour) {
        let radius = (radius * self.em * FINE).round() as i32;
        self.surface.draw(&Circle::new(fine(centre), radius, style(colour, 0.0))).ok();
    }

    /// One line of text, `scale` times the type size, with the middle of its digits at the height of `at`.
    pub fn text(&self, runs: Vec<Run>, at: Point, anchor: f64, scale: f64, colour: Colour) {
        self.weighted_text(runs, at, (anchor, false), scale, colour);
    }

    /// Like [`Self::text`], where `anchor` also says whether the text is bold.
    pub fn weighted_text(
        &self,
        runs: Vec<Run>,
        [x, y]: Point,
        (anchor, bold): (f64, bool),
        scale: f64,
        colour: Colour,
    ) {
        let size = scale * self.em;
        if !runs.is_empty() {
            let text = Text { runs, at: [x, y + 0.35 * size], anchor, size, colour, bold };
            self.recorder.borrow_mut().items.push(Item::Text(text));
        }
    }

    /// A marker. An arrow's direction is given in pixels.
    pub fn marker(&self, at: Point, marker: Marker, colour: Colour) {
        let paper = self.theme.paper();
        let around = |offsets: &[Point], size: f64| -> Vec<Point> {
            offsets
                .iter()
                .map(|by| [at[0] + by[0] * size * self.em, at[1] + by[1] * size * self.em])
                .collect()
        };
        let triangle = [[-0.87, -0.5], [0.87, -0.5], [0.0, 1.0]];
        let square = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let diamond = [[-1.0, 0.0], [0.0, -1.0], [1.0, 0.0], [0.0, 1.0]];
        match marker {
            Marker::Dot => self.disc(at, 0.115, colour),
            Marker::Disc(settled) => {
                self.disc(at, 0.29, colour);
                if !settled {
                    self.disc(at, 0.19, paper);
                }
            }
            Marker::Square(settled) => {
                self.area(&around(&square, 0.22), colour);
                if !settled {
                    self.area(&around(&square, 0.13), paper);
                }
            }
            Marker::Triangle(settled) => {
                self.area(&around(&triangle, 0.42), colour);
                if !settled {
                    self.area(&around(&triangle, 0.23), paper);
                }
            }
            Marker::Diamond => {
                self.area(&around(&diamond, 0.48), paper.faded(colour.opacity));
                self.area(&around(&diamond, 0.35), colour);
            }
            Marker::Cross => {
                let pen = Pen { width: 0.12, ..Pen::hairline(colour) };
                self.line(&around(&[[-1.0, -1.0], [1.0, 1.0]], 0.25), pen);
                self.line(&around(&[[-1.0, 1.0], [1.0, -1.0]], 0.25), pen);
            }
            Marker::Arrow([x, y]) => {
                let outline = [[-1.0, 0.0], [1.0, 0.0], [0.45, 0.33], [1.0, 0.0], [0.45, -0.33]];
                let turned = outline.map(|[along, across]| [along * x - across * y, along * y + across * x]);
                self.line(&around(&turned, 0.45 / libm::hypot(x, y)), Pen::hairline(colour));
            }
        }
    }

    /// Draws primitives, whose unit square is `frame`.
    pub fn primitives(&self, primitives: &[Primitive], frame: &Frame) {
        let pixels = |points: &[Point]| points.iter().map(|&point| frame.pixel(point)).collect::<Vec<_>>();
        let [width, height] = frame.size();
        for primitive in primitives {
            match primitive {
                Primitive::Line(points, pen) => self.line(&pixels(points), *pen),
                Primitive::Area(corners, colour) if colour.opacity == 1.0 => {
                    self.tile(&pixels(corners), *colour)
                }
                Primitive::Area(corners, colour) => self.area(&pixels(corners), *colour),
                Primitive::Markers(points, marker, colour) => {
                    let marker = match *marker {
                        Marker::Arrow([across, up]) => Marker::Arrow([across * width, -up * height]),
                        other => other,
                    };
                    pixels(points).into_iter().for_each(|at| self.marker(at, marker, *colour));
                }
            }
        }
    }

    /// An opaque area that reaches a little past its edges, so that no seam shows between neighbours.
    pub fn tile(&self, corners: &[Point], colour: Colour) {
        let centre =
            [0, 1].map(|side| corners.iter().map(|corner| corner[side]).sum::<f64>() / corners.len() as f64);
        let grown =
            |corner: &Point| [0, 1].map(|side| corner[side] + 0.4_f64.copysign(corner[side] - centre[side]));
        self.area(&corners.iter().map(grown).collect::<Vec<_>>(), colour);
    }

    /// The sample beside a name: it starts at `at` and is `width` type sizes wide.
    pub fn swatch(&self, swatch: &Swatch, [left, y]: Point, width: f64, opacity: f64) {
        let (right, reach) = (left + width * self.em, 0.33 * self.em);
        if let Some(colour) = swatch.area {
            self.area(
                &Frame { left, top: y - reach, right, bottom: y + reach }.corners(),
                colour.faded(opacity),
            );
        }
        if let Some(pen) = swatch.line {
            let inset = pen.width * self.em / 2.0;
            self.line(&[[left + inset, y], [right - inset, y]], Pen { phase: 0.0, ..pen.faded(opacity) });
        }
        let middle = (left + right) / 2.0;
        match swatch.marker {
            Some((Marker::Dot, colour)) => {
                for [across, down] in [[-0.24, 0.16], [0.0, -0.2], [0.24, 0.1]] {
                    self.marker(
                        [middle + across * self.em, y + down * self.em],
                        Marker::Dot,
                        colour.faded(opacity),
                    );
                }
            }
            Some((marker, colour)) => self.marker([middle, y], marker, colour.faded(opacity)),
            None => {}
        }
    }
}
