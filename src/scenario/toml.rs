//! TOML text to a tree of [`Value`]s, and paths back to places in the text.

use toml_edit::{Document, Item, TableLike};

use super::value::position;
use super::{Problem, Value, limits};

/// LaTeX commands whose first letter TOML reads as an escape between double quotes.
const SWALLOWED: [(char, char, &[&str]); 6] = [
    ('\n', 'n', &["u", "abla", "e", "eq", "icefrac"]),
    ('\u{8}', 'b', &[]),
    ('\u{c}', 'f', &[]),
    ('\u{1b}', 'e', &[]),
    ('\t', 't', &["an", "anh", "au", "ext", "extbf", "extrm", "frac", "heta", "imes", "op"]),
    ('\r', 'r', &["angle", "ceil", "floor", "ho", "ight", "vert", "Vert"]),
];

/// Parses the text, which need not be a valid scenario.
pub(super) fn syntax(text: &str) -> Result<Document<&str>, Problem> {
    limits::check_text(text.len())?;
    Document::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let problem = Problem::at("", "").at_offset(text, offset);
        let line = problem.line.and_then(|line| text.lines().nth(line as usize - 1)).unwrap_or_default();
        let message = format!("This is not valid TOML: {}.{}", error.message(), advice(line));
        problem.reworded(|_| message)
    })
}

/// The way out of the usual slips in a line that TOML refuses.
fn advice(line: &str) -> &'static str {
    let (key, value) = line.split_once('=').unwrap_or(("", line));
    let value = value.trim();
    let has_comma = |three: &[u8]| three[1] == b',' && three[0].is_ascii_digit() && three[2].is_ascii_digit();
    if line.trim_start().starts_with("```") {
        " Remove the ``` lines, which belong to the Markdown around the scenario."
    } else if line.contains('\r') {
        " The lines end as on an old Mac. Save the file with Unix or Windows line ends."
    } else if line.contains(['“', '”', '‘', '’', '„']) {
        " Use straight quotes (\") in place of curly ones."
    } else if line
        .contains(|letter: char| letter == '\u{200b}' || (letter.is_whitespace() && !letter.is_ascii()))
    {
        " The line holds a special space, as word processors write. Type it again with plain spaces."
    } else if !key.is_ascii() && !key.contains(['"', '\'']) {
        " Spell a Greek key out, as in alpha = 0.01."
    } else if value.starts_with('"') && value.contains('\\') {
        " Put LaTeX between single quotes, as in '\\sqrt{x}'."
    } else if value.contains(['−', '–']) && !value.contains(['"', '\'']) {
        " Type the minus sign as a plain hyphen, or put the number in quotes."
    } else if key.is_empty() || value.starts_with(['"', '\'']) {
        ""
    } else if !value.starts_with(['[', '{']) && value.as_bytes().windows(3).any(has_comma) {
        " Write a number with a decimal point and no comma, as in 0.01 or 10000."
    } else {
        " A number is written like 0.5 or -1e-3. A formula, a fraction or a MATLAB matrix goes in quotes."
    }
}

/// The document as a plain tree. It must be valid TOML, but need not be a valid scenario.
pub fn document(text: &str) -> Result<Value, Problem> {
    let document = syntax(text)?;
    // Only an editable document remembers how each string was written.
    Ok(if text.contains("\\n") { plain(document.into_mut().as_item()) } else { plain(document.as_item()) })
}

pub(super) fn plain(item: &Item) -> Value {
    match item {
        Item::None => Value::Table(Vec::new()),
        Item::Value(value) => plain_value(value),
        Item::Table(table) => plain_table(table),
        Item::ArrayOfTables(tables) => Value::List(tables.iter().map(|table| plain_table(table)).collect()),
    }
}

fn plain_table(table: &dyn TableLike) -> Value {
    Value::Table(table.iter().map(|(key, item)| (key.into(), plain(item))).collect())
}

fn plain_value(value: &toml_edit::Value) -> Value {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => {
            let written = text.as_repr().and_then(|repr| repr.as_raw().as_str());
            Value::Text(with_backslashes(text.value(), written.unwrap_or_default()))
        }
        Toml::Integer(number) => Value::Number(*number.value() as f64),
        Toml::Float(number) => Value::Number(*number.value()),
        Toml::Boolean(flag) => Value::Bool(*flag.value()),
        // No key takes a date. As a number that is none, it is refused wherever it stands.
        Toml::Datetime(_) => Value::Number(f64::NAN),
        Toml::Array(items) => Value::List(items.iter().map(plain_value).collect()),
        Toml::InlineTable(table) => plain_table(table),
    }
}

/// Gives `"\frac"` and `"\tanh"` back the backslash that TOML read as part of an escape. A line end is such an
/// escape only if the string was `written` with one, as `"\nu"` is.
fn with_backslashes(text: &str, written: &str) -> String {
    let is_escaped = |ending: &&str| {
        written.starts_with('"') && written.replace("\\\\", "").contains(&format!("\\n{ending}"))
    };
    let after_line_end: Vec<&str> =
        SWALLOWED[0].2.iter().copied().filter(|_| text.contains('\n')).filter(is_escaped).collect();
    let mut restored = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let is_command = |(control, _, endings): &&(char, char, &[&str])| {
            let word = || text[at + 1..].split(|next: char| !next.is_ascii_alphabetic()).next();
            let known = if letter == '\n' { &after_line_end[..] } else { endings };
            *control == letter && (endings.is_empty() || word().is_some_and(|word| known.contains(&word)))
        };
        match SWALLOWED.iter().find(is_command) {
            Some(&(_, first, _)) => restored.extend(['\\', first]),
            None => restored.push(letter),
        }
    }
    restored
}

/// Adds the line and column of the problem's path, or of as much of it as the text has.
pub(super) fn locate(problem: Problem, text: &str) -> Problem {
    let Ok(document) = syntax(text) else { return problem };
    let mut item = document.as_item();
    let mut found = None;
    for part in problem.path.split('.') {
        let Some(child) = item.get(part).or_else(|| item.get(position(part)?)) else { break };
        item = child;
        found = item.span().or(found);
    }
    let Some(place) = found else { return problem };
    let within = problem
        .span
        .as_ref()
        .zip(item.as_str())
        .and_then(|(span, value)| offset_within(&text[place.clone()], value, span.start as usize));
    problem.at_offset(text, place.start + within.unwrap_or(0))
}

/// The place in the `written` string of byte `offset` of its `value`. It carries over only along lines that have no escapes.
fn offset_within(written: &str, value: &str, offset: usize) -> Option<usize> {
    let is_long = written.starts_with("'''") || written.starts_with("\"\"\"");
    let inside = if is_long {
        written[3..].strip_prefix("\r\n").or(written[3..].strip_prefix('\n')).unwrap_or(&written[3..])
    } else {
        &written[1..]
    };
    let before = value.get(..offset)?;
    let (row, column) = (before.matches('\n').count(), before.rsplit('\n').next()?);
    let skipped: usize = inside.split_inclusive('\n').take(row).map(str::len).sum();
    inside[skipped..].starts_with(column).then_some(written.len() - inside.len() + skipped + column.len())
}

impl Value {
    /// A value as it is written in a link or on a command line. What is no TOML value is a formula or
    /// other text, which needs no quotes there.
    pub fn from_written(written: &str) -> Self {
        match written.trim().parse::<toml_edit::Value>() {
            Ok(value) => plain_value(&value),
            Err(_) => Value::Text(written.into()),
        }
    }
}
