//! Numbers as they are written around the world: decimal commas, thousands marks and per cent.

use super::glyphs::{Glyph, glyphs};
use super::marks::{doubtful_comma, thousands, with_decimal_mark};
use super::unicode::BREAK;
use super::{FormulaError, Span, parse};

/// Reads what was typed into a field for one number, and returns it as a formula: `0,5` gives `0.5`,
/// `10 000` gives `10000`, and `5%` gives `0.05`. A formula such as `1/3` is returned as it is.
pub fn number_field(text: &str) -> Result<String, FormulaError> {
    let cleaned = plain_number(&glyphs(text)?, &(0..text.len()), None)?;
    let formula = cleaned.unwrap_or_else(|| text.trim_ascii().into());
    // A fault's place must be one in the text as it was typed.
    let in_text = |error: FormulaError| parse(text).err().unwrap_or(error.moved_to(0..text.len()));
    parse(&formula).map(|_| formula).map_err(in_text)
}

/// The glyphs as a number that Rust, JavaScript and formulas all read, or `None` if they are not
/// a number. `decimal_comma` says what the neighbouring numbers show a comma to be.
pub(super) fn plain_number(
    glyphs: &[Glyph],
    span: &Span,
    decimal_comma: Option<bool>,
) -> Result<Option<String>, FormulaError> {
    let text: String = glyphs.iter().map(|glyph| glyph.symbol).filter(|&symbol| symbol != BREAK).collect();
    let text = text.replace("{,}", ",");
    let text = text.trim_ascii();
    let (text, per_cent) = text.strip_suffix('%').map_or((text, false), |number| (number.trim_ascii(), true));
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text).trim_ascii();
    let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    if !digits.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',' | b' ' | b'\'' | b'_')) {
        return Ok(None);
    }
    // 1.000 is 1 unless its neighbours have decimal commas: that is what a formula makes of it.
    let as_english = with_decimal_mark(digits, '.');
    let as_continental = with_decimal_mark(digits, ',');
    let digits = match (as_english, as_continental, decimal_comma) {
        (Some(_), Some(_), None) if digits.contains(',') => {
            let readings = thousands(digits).unwrap_or_default();
            return Err(doubtful_comma(
                span,
                text,
                readings.iter().map(|digits| format!("{sign}{digits}{exponent}")).collect(),
            ));
        }
        (_, Some(continental), Some(true)) | (None, Some(continental), _) => continental,
        (Some(english), ..) => english,
        (None, None, _) => return Ok(None),
    };
    let number = format!("{sign}{digits}{exponent}");
    Ok(match number.parse::<f64>() {
        Ok(_) if per_cent => format!("{number}e-2").parse::<f64>().ok().map(|value| value.to_string()),
        Ok(_) => Some(number),
        Err(_) => None,
    })
}
