//! Labels that several kinds of panel use.

use crate::notation::of_name;
use crate::scenario::{SweepAxis, key_symbol};

/// The label of what is measured by simulation.
pub(super) const SIMULATION: &str = "simulation";
/// The label of exact moments.
pub(super) const EXACT: &str = "exact";
/// The label of the forecast.
pub(super) const FORECAST: &str = "≈ forecast";
/// The label of the first-order prediction under constant steps.
pub(super) const FIRST_ORDER: &str = "first order";
/// The same, as the level that a curve against k tends to.
pub(super) const FIRST_ORDER_LIMIT: &str = "first-order limit";
/// The label of the leading term under decaying steps.
pub(super) const LEADING_TERM: &str = "leading term";

/// The label of a swept number.
pub(super) fn swept_symbol(swept: &SweepAxis) -> String {
    swept.symbol.as_ref().map_or_else(|| symbol(&swept.name), |symbol| format!("${symbol}$"))
}

/// The label of a name, in the notation of the page.
pub(super) fn symbol(name: &str) -> String {
    format!("${}$", key_symbol(name).map_or_else(|| of_name(name, &[]), String::from))
}
