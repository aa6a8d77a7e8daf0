//! Pieces of MathML and rounding that several explanations share.

/// Rows one above another, in round brackets that grow only around what is taller than a line.
pub(super) fn stacked(rows: &[String]) -> String {
    let inside = match rows {
        [only] => only.clone(),
        _ => format!("<mtable><mtr><mtd>{}</mtd></mtr></mtable>", rows.join("</mtd></mtr><mtr><mtd>")),
    };
    let tall = inside.contains("<mfrac") || inside.contains("<mtable");
    let fence = |mark| format!("<mo stretchy=\"{tall}\" lspace=\"0\" rspace=\"0\">{mark}</mo>");
    format!("<mrow>{}{inside}{}</mrow>", fence('('), fence(')'))
}

/// The number nearest to `value` that has at most `digits` significant digits.
pub(super) fn nearest_decimal(value: f64, digits: usize) -> f64 {
    format!("{:.*e}", digits - 1, value + 0.0).parse().unwrap_or(value)
}

/// Each entry to four significant digits.
pub(super) fn shortened(rows: &[Vec<f64>]) -> Vec<Vec<f64>> {
    rows.iter().map(|row| row.iter().map(|&entry| nearest_decimal(entry, 4)).collect()).collect()
}
