//! Pieces of MathML and rounding that several explanations share.

use crate::formula::{Expr, mathml};

/// Enough to see a slow iterate move.
pub(super) const ITERATE_DIGITS: usize = 6;
pub(super) const DIGITS: usize = 4;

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

/// An array of `count` entries, of which these are the first: a number, a small matrix, or a list on one line.
pub(super) fn listed(entries: &[f64], count: usize, columns: usize, digits: usize) -> String {
    let entries: Vec<f64> = entries.iter().take(9).map(|&entry| nearest_decimal(entry, digits)).collect();
    if count == 1 || (2..=3).contains(&columns) && (2..=3).contains(&(count / columns)) {
        return mathml(&Expr::matrix(&entries.chunks(columns).map(Vec::from).collect::<Vec<_>>()));
    }
    let mut shown: Vec<String> = entries.iter().take(4).map(|&entry| mathml(&Expr::number(entry))).collect();
    shown.extend((count > shown.len()).then(|| "<mi>…</mi>".into()));
    stacked(&[shown.join("<mo>,</mo>")])
}
