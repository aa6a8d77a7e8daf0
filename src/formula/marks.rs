//! The marks within a number: which one is the decimal mark, and which ones group thousands.

use super::{FormulaError, Span, excerpt};

/// What to write for digits whose commas may mark thousands, the likelier first. `10,000` is not offered as
/// `10.000`, which looks like the same number and is not.
pub(super) fn thousands(digits: &str) -> Option<Vec<String>> {
    let whole = with_decimal_mark(digits, '.').filter(|_| digits.contains(','))?;
    let decimal = with_decimal_mark(digits, ',').map(|decimal| decimal.trim_end_matches('0').to_string());
    Some([whole].into_iter().chain(decimal.filter(|decimal| !decimal.ends_with('.'))).collect())
}

/// Refuses `written`, whose comma may mark thousands or decimals.
pub(super) fn doubtful_comma(span: &Span, written: &str, readings: Vec<String>) -> FormulaError {
    let message = format!(
        "{} is ambiguous: the comma may mark thousands, or be a decimal mark. Write {}.",
        excerpt(written),
        excerpt(&readings.join(" or "))
    );
    FormulaError::new(span, message).offering(readings)
}

/// `digits` with a point for `mark` and no marks of thousands, if those stand where they should.
pub(super) fn with_decimal_mark(digits: &str, mark: char) -> Option<String> {
    let (whole, part) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split(|symbol: char| !symbol.is_ascii_digit()).collect();
    let leads = (1..=3).contains(&groups[0].len()) && !whole.starts_with('0');
    let grouped = groups.len() == 1 || (leads && groups[1..].iter().all(|group| group.len() == 3));
    let point = if part.is_empty() { "" } else { "." };
    (grouped && part.bytes().all(|byte| byte.is_ascii_digit()))
        .then(|| format!("{}{point}{part}", groups.concat()))
}
