//! Replays a display list on a canvas.

use std::f64::consts::TAU;

use js_sys::Array;
use wasm_bindgen::JsValue;
use web_sys::CanvasRenderingContext2d as Context;

use crate::figure::draw::{ITALIC_FONTS, Item, Text, UPRIGHT_FONTS};
use crate::figure::label::Run;
use crate::figure::{Colour, Point};

fn trace(context: &Context, points: &[Point]) {
    context.begin_path();
    for &[x, y] in points {
        context.line_to(x, y);
    }
}

fn set_fill(context: &Context, colour: Colour) {
    context.set_global_alpha(colour.opacity);
    context.set_fill_style_str(&colour.hex());
}

fn write(context: &Context, text: &Text) -> Result<(), JsValue> {
    let set_font = |run: &Run| {
        let (style, fonts) = if run.italic { ("italic", ITALIC_FONTS) } else { ("", UPRIGHT_FONTS) };
        let weight = if text.bold { 600 } else { 400 };
        context.set_font(&format!(
            "{style} {weight} {}px {fonts}",
            (run.scale() * text.size * 100.0).round() / 100.0
        ));
    };
    let mut widths = Vec::new();
    for run in &text.runs {
        set_font(run);
        widths.push(context.measure_text(&run.text)?.width());
    }
    set_fill(context, text.colour);
    let mut x = text.at[0] - text.anchor * widths.iter().sum::<f64>();
    for (run, width) in text.runs.iter().zip(widths) {
        set_font(run);
        context.fill_text(&run.text, x, text.at[1] + run.baseline_shift() * text.size)?;
        x += width;
    }
    Ok(())
}

/// Draws `items` in the context's own units.
pub(super) fn replay(context: &Context, items: &[Item]) -> Result<(), JsValue> {
    context.set_line_cap("round");
    context.set_line_join("round");
    context.set_text_align("left");
    for item in items {
        match item {
            Item::Line { points, colour, width, dashes, phase } => {
                context.set_global_alpha(colour.opacity);
                context.set_stroke_style_str(&colour.hex());
                context.set_line_width(*width);
                context.set_line_dash_offset(*phase);
                context.set_line_dash(&dashes.iter().copied().map(JsValue::from).collect::<Array>())?;
                trace(context, points);
                context.stroke();
            }
            Item::Area(corners, colour) => {
                set_fill(context, *colour);
                trace(context, corners);
                context.fill();
            }
            Item::Discs(centres, radius, colour) => {
                set_fill(context, *colour);
                // Each is filled alone, so that a cloud darkens where it is dense.
                for &[x, y] in centres {
                    context.begin_path();
                    context.arc(x, y, *radius, 0.0, TAU)?;
                    context.fill();
                }
            }
            Item::Text(text) => write(context, text)?,
        }
    }
    Ok(())
}

/// Fills the rectangle from the origin to `size`.
pub(super) fn fill(context: &Context, [width, height]: [f64; 2], colour: Colour) {
    set_fill(context, colour);
    trace(context, &[[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]]);
    context.fill();
}
