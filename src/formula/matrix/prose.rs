//! The lines around a pasted grid that are no rows, and the pastes that are no grids.

use crate::formula::FormulaError;

/// The most lines of prose that may stand above a grid, and below it.
const MOST_LINES: usize = 6;
const ELLIPSES: [&str; 9] = ["...", "…", "⋯", "⋮", "⋱", "\\dots", "\\cdots", "\\ldots", "\\vdots"];

/// The text with spaces for each `...` that continues a line of MATLAB, and for the line end after it.
pub(super) fn joined(text: String) -> String {
    let continued = |line: &str| {
        let head = line
            .trim_end()
            .strip_suffix("...")
            .filter(|head| !head.trim().is_empty() && !head.contains(".."))?;
        Some(format!("{head}{}", " ".repeat(line.len() - head.len())))
    };
    if !text.contains('[') {
        return text;
    }
    text.split_inclusive('\n').map(|line| continued(line).unwrap_or_else(|| line.into())).collect()
}

/// Refuses a printout that leaves entries out, and a dictionary.
pub(super) fn refuse_other_kinds(text: &str) -> Result<(), FormulaError> {
    if let Some(span) = ELLIPSES.iter().find_map(|dots| text.find(dots).map(|at| at..at + dots.len())) {
        let message = "Entries of this matrix are left out here, as in a shortened printout. Paste all of them: in \
                       Python, print P.tolist().";
        return Err(FormulaError::new(&span, message));
    }
    let key = text.split_once('{').and_then(|(_, rest)| rest.split_once(':'));
    match key.filter(|(key, _)| key.trim().trim_matches(['"', '\'']).parse::<u32>().is_ok()) {
        Some(_) => Err(FormulaError::new(&(0..text.len()), GYMNASIUM)),
        None => Ok(()),
    }
}

/// What to say of Gymnasium's table of transitions.
pub const GYMNASIUM: &str = "This looks like a Gymnasium P dictionary, which is no matrix. For each (p, next, r, done) in \
    P[s][a], add p to transition[a][s][next] and p*r to reward[s][a]. List the states that end an episode under \
    terminal, counting from 1.";

/// The last line of a pandas series.
pub(super) fn is_series_footer(line: &str) -> bool {
    line.starts_with("dtype: ") || (line.starts_with("Name: ") && line.contains("dtype: "))
}

/// Whether a line is a title, a prompt or a footer.
fn is_prose(line: &str) -> bool {
    let line = line.trim();
    let words = || line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    let long_words =
        words().filter(|word| word.chars().take_while(|letter| letter.is_alphabetic()).count() >= 3).count();
    let numbers = words().filter(|word| word.parse::<f64>().is_ok()).count();
    line.ends_with(':')
        || line.starts_with("```")
        || (line.starts_with('>') || line.starts_with("julia>")) && !line.contains('[')
        || (line.starts_with('[') && line.contains(" rows x "))
        || is_series_footer(line)
        || (long_words >= 1
            && words().count() == 1
            && line.chars().all(char::is_alphabetic)
            && line.starts_with(char::is_uppercase))
        || (long_words >= 2 && numbers <= 1 && !line.contains(['*', '+', '^', '[', '\\', '&']))
}

/// The text with blank lines for the prose below the grid, and for ever more of the prose above it. The last line above
/// goes last, since it may be a header.
pub(super) fn without_prose(text: &str) -> impl Iterator<Item = String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let filled: Vec<usize> = (0..lines.len())
        .filter(|&at| {
            lines[at].contains(|symbol: char| !symbol.is_whitespace() && !",;\u{feff}".contains(symbol))
        })
        .collect();
    let is_dressing = |at: &&usize| is_prose(lines[**at].trim_start_matches('\u{feff}'));
    let above = filled.iter().take(MOST_LINES).take_while(is_dressing).count();
    let below = filled.iter().rev().take(MOST_LINES).take_while(is_dressing).count();
    let tries = if above + below < filled.len() { usize::from(below == 0)..above + 1 } else { 0..0 };
    tries.map(move |dropped| {
        let kept = filled[dropped]..=filled[filled.len() - 1 - below];
        let line = |(at, line): (usize, &&str)| {
            if kept.contains(&at) { line.to_string() } else { "\n".repeat(line.len()) }
        };
        lines.iter().enumerate().map(line).collect()
    })
}
