//! The names by which links and files of release 0.1.0 hide series that are now called otherwise.

use super::labels::{FIRST_ORDER, FORECAST, swept_symbol, symbol};
use crate::figure::Figure;
use crate::figure::label::plain;
use crate::scenario::{Panel, key_symbol};
use crate::study::Study;

/// Puts today's name in the place of each former one that the figure hides, so that the legend can also show it again.
pub(super) fn update(figure: &mut Figure, study: &Study, panel: &Panel) {
    let is_present = |name: &str| {
        figure.series.iter().any(|series| plain(&series.group) == name || plain(&series.label) == name)
    };
    for name in figure.hidden.iter_mut().filter(|name| !is_present(name)) {
        let today = todays(name, study, panel);
        if is_present(&today) {
            *name = today;
        }
    }
}

fn todays(former: &str, study: &Study, panel: &Panel) -> String {
    match former {
        // Where the first-order prediction is now withheld, a map's contours are the forecast's.
        FIRST_ORDER if panel.kind == "map" => return plain(FORECAST),
        // With no y, the target stands still.
        "h(y), the target" => return "x^*, the target".into(),
        _ => {}
    }
    // A case with no label and no change had no name.
    let case = if former.starts_with(", ") { "unchanged" } else { "" };
    let mut today = format!("{case}{former}");
    // A curve of a sweep over two numbers was called by the second one's name, and is now called by its symbol.
    if let Some(second) = study.scenario.sweep.get(1)
        && let Some((before, value)) = today.rsplit_once(" = ")
        && let Some(before) = before.strip_suffix(&spelling(&second.name))
    {
        today = format!("{before}{} = {value}", plain(&swept_symbol(second)));
    }
    // A measure's name kept its Greek letters and its accent spelt out.
    for (name, _) in &study.scenario.measures {
        let before = today.strip_suffix(&spelling(name));
        if let Some(before) = before.filter(|before| before.is_empty() || before.ends_with(", ")) {
            return format!("{before}{}", plain(&symbol(name)));
        }
    }
    today
}

/// How a name was written: `rate_2` for `rate2`.
fn spelling(name: &str) -> String {
    let subscript = name.find(|letter: char| letter == '_' || letter.is_ascii_digit());
    match (key_symbol(name), subscript.map(|at| name.split_at(at))) {
        (Some(symbol), _) => symbol.into(),
        (None, Some((stem, index))) => format!("{stem}_{}", index.trim_start_matches('_').replace('_', " ")),
        (None, None) => name.into(),
    }
}
