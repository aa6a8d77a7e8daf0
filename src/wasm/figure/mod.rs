//! Figures in JavaScript. A figure travels as bytes, and becomes a picture or a file.

mod canvas;

use js_sys::{Reflect, Uint8Array};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use web_sys::CanvasRenderingContext2d as Context;

use super::data::plain;
use super::study::Study;
use crate::figure::draw::Switch;
use crate::figure::{self, Figure, Scale, Theme, View, export};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** How to draw figures. The size is that of one panel, in CSS pixels. */
export interface FigureOptions {
  width?: number;
  height?: number;
  fontSize?: number;
  theme?: "light" | "dark";
  /** The data alone, for a thumbnail. */
  bare?: boolean;
  /** Panels in each row of an export. */
  columns?: number;
  /** The link that an export carries. */
  link?: string;
}
"#;

#[wasm_bindgen]
extern "C" {
    /// The options of a drawing.
    #[wasm_bindgen(typescript_type = "FigureOptions")]
    pub type FigureOptions;
}

impl FigureOptions {
    fn get(&self, key: &str) -> JsValue {
        Reflect::get(self, &key.into()).unwrap_or_default()
    }

    fn view(&self) -> View {
        let usual = View::default();
        let number = |key: &str, usual: f64| self.get(key).as_f64().unwrap_or(usual);
        View {
            size: [number("width", usual.size[0]), number("height", usual.size[1])],
            font_size: number("fontSize", usual.font_size),
            theme: if self.get("theme") == "dark" { Theme::Dark } else { Theme::Light },
            bare: self.get("bare").is_truthy(),
        }
    }
}

fn decode(bytes: &[u8]) -> Result<Figure, JsError> {
    postcard::from_bytes(bytes)
        .map_err(|_| JsError::new("These bytes are not a figure of this version of twoscale."))
}

fn encode(figure: &Figure) -> Uint8Array {
    Uint8Array::from(&postcard::to_allocvec(figure).unwrap_or_default()[..])
}

pub(super) fn decode_all(figures: &[Uint8Array]) -> Result<Vec<Figure>, JsError> {
    figures.iter().map(|bytes| decode(&bytes.to_vec())).collect()
}

#[wasm_bindgen]
impl Study {
    /// The figure of each panel, as bytes.
    pub fn figures(&self) -> Vec<Uint8Array> {
        figure::panels::draw_all(&self.inner).iter().map(encode).collect()
    }
}

/// `figure` with the `pinned` one faintly under it.
#[wasm_bindgen(js_name = overPinned)]
pub fn over_pinned(figure: &[u8], pinned: &[u8]) -> Result<Uint8Array, JsError> {
    let mut figure = decode(figure)?;
    figure.lay_over(&decode(pinned)?);
    Ok(encode(&figure))
}

/// `figure` with one more sentence under its axes.
#[wasm_bindgen(js_name = withNote)]
pub fn with_note(figure: &[u8], sentence: &str) -> Result<Uint8Array, JsError> {
    let mut figure = decode(figure)?;
    figure.note(sentence);
    Ok(encode(&figure))
}

/// What the controls around a picture need to know.
#[derive(Serialize, Tsify)]
pub struct Facts<'a> {
    /// The figure in a few sentences.
    summary: String,
    /// Whether it only states why there is nothing to draw.
    empty: bool,
    /// The area within the axes: left, top, width and height, in CSS pixels.
    frame: [f64; 4],
    /// The names in the legend that hide and show series.
    switches: &'a [Switch],
    hidden: &'a [String],
    scales: [Scale; 2],
    /// Whether each axis has its ends given.
    ranged: [bool; 2],
    /// Whether the panel's `x_` keys belong to the vertical axis, and its `y_` keys to the horizontal one.
    turned: bool,
    /// Whether the reader can move the start of the run.
    pickable: bool,
    /// Where that start lies, if it is in view.
    start: Option<[f64; 2]>,
}

/// A figure, laid out in a box. Positions on it are fractions of the axes, from the lower left.
#[wasm_bindgen]
pub struct Picture(figure::Picture);

#[wasm_bindgen]
impl Picture {
    /// Lays out `figure`.
    #[wasm_bindgen(constructor)]
    pub fn new(figure: &[u8], options: &FigureOptions) -> Result<Picture, JsError> {
        Ok(Self(figure::Picture::new(decode(figure)?, options.view())))
    }

    /// Draws the figure.
    pub fn paint(&self, context: &Context) -> Result<(), JsValue> {
        canvas::replay(context, &self.0.items)
    }

    /// Draws the same with both axes zoomed to a stretch.
    #[wasm_bindgen(js_name = paintZoomed)]
    pub fn paint_zoomed(
        &self,
        context: &Context,
        left: f64,
        right: f64,
        bottom: f64,
        top: f64,
    ) -> Result<(), JsValue> {
        canvas::replay(context, &self.0.preview([[left, right], [bottom, top]]).items)
    }

    /// Draws the values at a position.
    #[wasm_bindgen(js_name = paintReadout)]
    pub fn paint_readout(&self, context: &Context, across: f64, up: f64) -> Result<(), JsValue> {
        canvas::replay(context, &self.0.read([across, up]).items)
    }

    /// The values at a position, in words.
    pub fn read(&self, across: f64, up: f64) -> String {
        self.0.read([across, up]).text
    }

    /// The summary, the frame, the legend's switches and the state of the axes.
    pub fn facts(&self) -> Ts<Facts<'static>> {
        let figure::Picture { figure, frame, switches, .. } = &self.0;
        Ts::new_unchecked(plain(&Facts {
            summary: figure::summary(figure),
            empty: figure.is_empty(),
            frame: [frame.left, frame.top, frame.size()[0], frame.size()[1]],
            switches,
            hidden: &figure.hidden,
            scales: [figure.x.scale, figure.y.scale],
            ranged: [figure.x.zoomed, figure.y.zoomed],
            turned: figure.turned,
            pickable: figure.start.is_some(),
            start: self.0.start(),
        }))
    }

    /// One table for each series.
    #[wasm_bindgen(unchecked_return_type = "Table[]")]
    pub fn tables(&self) -> JsValue {
        plain(&figure::tables(&self.0.figure))
    }

    /// The ends of an axis (0 horizontal, 1 vertical) that shows only the given stretch.
    pub fn zoomed(&self, side: usize, from: f64, to: f64) -> Option<Vec<f64>> {
        self.0.zoomed(side, [from, to]).map(Vec::from)
    }

    /// The pairs of a scenario's key and its new list that start the run at a position.
    #[wasm_bindgen(js_name = startAt, unchecked_return_type = "[path: string, values: number[]][]")]
    pub fn start_at(&self, across: f64, up: f64) -> JsValue {
        plain(&self.0.start_at([across, up]))
    }
}

/// Figures side by side on one page.
#[wasm_bindgen]
pub struct FigureSheet(export::Sheet);

#[wasm_bindgen]
impl FigureSheet {
    /// Lays out the figures.
    #[wasm_bindgen(constructor)]
    pub fn new(figures: Vec<Uint8Array>, options: &FigureOptions) -> Result<FigureSheet, JsError> {
        let columns = options.get("columns").as_f64().map(|columns| columns as usize);
        Ok(Self(export::Sheet::new(&decode_all(&figures)?, options.view(), columns)))
    }

    /// The width and the height, in CSS pixels.
    pub fn size(&self) -> Vec<f64> {
        self.0.size.into()
    }

    /// Draws the page with its background.
    pub fn paint(&self, context: &Context) -> Result<(), JsValue> {
        canvas::fill(context, self.0.size, self.0.paper);
        for ([x, y], picture) in &self.0.pictures {
            context.translate(*x, *y)?;
            canvas::replay(context, &picture.items)?;
            context.translate(-x, -y)?;
        }
        Ok(())
    }
}

/// Figures as one SVG document.
#[wasm_bindgen(js_name = figuresSvg)]
pub fn figures_svg(figures: Vec<Uint8Array>, options: &FigureOptions) -> Result<String, JsError> {
    let link = options.get("link").as_string().unwrap_or_default();
    Ok(export::svg(&FigureSheet::new(figures, options)?.0, &link))
}

/// The numbers of figures as one CSV table.
#[wasm_bindgen(js_name = figuresCsv)]
pub fn figures_csv(figures: Vec<Uint8Array>, link: &str) -> Result<String, JsError> {
    Ok(export::csv(&decode_all(&figures)?, link))
}

/// Figures as pgfplots pictures.
#[wasm_bindgen(js_name = figuresTex)]
pub fn figures_tex(figures: Vec<Uint8Array>, link: &str) -> Result<String, JsError> {
    Ok(export::pgfplots(&decode_all(&figures)?, link))
}
