//! A scenario as the part of a link after `#`.
//!
//! A changed gallery entry is written to be read, as `example=tracking&alpha=0.05`. Anything else is
//! packed, as `s=…`. Reading undoes what Markdown, LaTeX, mail and web sites do to links on their way.
//!
//! ```
//! use twoscale::scenario::link;
//!
//! let gallery = [("demo", "format = 1\n[steps]\nalpha = 0.1\n")];
//! let text = link::read("https://example.org/#example=demo&alpha=0.05.", &gallery)?.unwrap();
//! assert_eq!(link::write(&text, &gallery)?, "example=demo&alpha=0.05");
//! # Ok::<(), twoscale::scenario::Problem>(())
//! ```

mod packed;
mod readable;
mod site;

use percent_encoding::percent_decode_str;

use super::choose::panel_of_kind;
use super::edit::path_of;
use super::problem::suggestion;
use super::read::SECTIONS;
use super::toml::{document, syntax};
use super::{Problem, Purpose, Value, check_changes, limits};
use crate::formula::excerpt;
pub use site::Site;

/// The entries that short links lean on: each id with its text.
pub type Gallery<'a> = [(&'a str, &'a str)];

/// The link to any text, be it a valid scenario or a draft, unless it is too large for a safe link.
pub fn write(text: &str, gallery: &Gallery) -> Result<String, Problem> {
    let too_large = || Problem::at("", "This scenario is too large for a safe link. Share it as a file.");
    if text.len() > limits::LINK_BYTES {
        return Err(too_large());
    }
    // What an editor on Windows adds to a file is no part of the scenario.
    let text = &text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let packed = format!("s={}", packed::pack(text));
    let readable = readable::write(text, gallery).filter(|link| link.len() <= packed.len().max(200));
    Some(readable.unwrap_or(packed)).filter(|link| link.len() <= limits::LINK_LENGTH).ok_or_else(too_large)
}

/// The text that a link holds, or `None` if it names no scenario. `link` is a whole address, or only
/// its part after `#` or `?`.
pub fn read(link: &str, gallery: &Gallery) -> Result<Option<String>, Problem> {
    if link.len() > limits::LINK_BYTES {
        return Err(too_long());
    }
    let link = unmangled(link)?;
    let Some(mut pairs) = pairs(&link)? else { return Ok(None) };
    let is_source = |name: &str| name == "example" || name == "s";
    let Some(at) = pairs.iter().position(|(name, _)| is_source(name)) else {
        return Err(damaged("it names no example"));
    };
    check_last_number(&pairs)?;
    let text = match pairs.remove(at) {
        // What the page puts in its address in place of a link that would be too long.
        ("s", "file") => {
            return Err(Problem::at(
                "",
                "This scenario was too large for a link. Ask its author for the file.",
            ));
        }
        ("s", packed) => packed::unpack(packed)?,
        (_, id) => entry(id, gallery)?.into(),
    };
    pairs.splice(..0, query_changes(&link, &text));
    if pairs.len() > limits::LINK_CHANGES {
        return Err(Problem::at("", format!("A link may change at most {} values.", limits::LINK_CHANGES)));
    }
    if pairs.is_empty() {
        return Ok(Some(text));
    }
    let changes: Vec<_> = pairs.iter().map(|&(name, value)| change(name, value, &text)).collect();
    let changed = super::set(&text, &changes)
        .map_err(|cause| Problem::at("", format!("This link is cut or mistyped. {cause}")))?;
    let names: Vec<&str> = pairs.iter().map(|&(name, _)| name).collect();
    check_changes(&text, &changed, &names, Purpose::Link)?;
    Ok(Some(changed))
}

/// What a link's pair changes in `text`.
///
/// Released entries have gained leading panels, at the position where `panel.3.kind=mse` appended one. It still gives a plain panel.
fn change<'a>(name: &'a str, written: &str, text: &str) -> (&'a str, Value) {
    let value = Value::from_written(written);
    let leads = |panel: &&str| document(text).is_ok_and(|all| all.get(&format!("{panel}.lead")).is_some());
    match name.strip_suffix(".kind").filter(leads) {
        Some(panel) => (panel, panel_of_kind(value)),
        None => (name, value),
    }
}

/// The changes in the query of a link whose scenario, `text`, is named after `#`. Sites add names of their own
/// there, so only those count that the scenario knows.
fn query_changes<'a>(link: &'a str, text: &str) -> Vec<(&'a str, &'a str)> {
    let query = link.split_once('#').and_then(|(address, _)| address.split_once('?'));
    let query = query.map(|(_, query)| query).filter(|query| !has_source(query));
    let Some((query, document)) = query.and_then(|query| Some((query, syntax(text).ok()?))) else {
        return Vec::new();
    };
    let is_known = |name: &str| match name.split_once('.') {
        Some((section, _)) => SECTIONS.contains(&section),
        None => {
            name == "unset"
                || (!SECTIONS.contains(&name) && path_of(document.as_item(), name, &0.0.into()).is_ok())
        }
    };
    query.split('&').filter_map(|pair| pair.split_once('=')).filter(|(name, _)| is_known(name)).collect()
}

fn has_source(part: &str) -> bool {
    part.split('&').any(|pair| pair.starts_with("example=") || pair.starts_with("s="))
}

fn too_long() -> Problem {
    let kilobytes = limits::LINK_BYTES / 1_000;
    Problem::at(
        "",
        format!("This link holds more than the limit of {kilobytes} kB. Ask its author for the file."),
    )
}

fn damaged(cause: &str) -> Problem {
    Problem::at(
        "",
        format!("This link is cut or damaged: {cause}. Copy the whole link again from its source."),
    )
}

fn entry<'a>(id: &str, gallery: &Gallery<'a>) -> Result<&'a str, Problem> {
    gallery.iter().find(|(known, _)| *known == id).map(|(_, text)| *text).ok_or_else(|| {
        let ids: Vec<&str> = gallery.iter().map(|(known, _)| *known).collect();
        let (id, advice) = (excerpt(id), suggestion(id, &ids));
        Problem::at("", format!("The gallery has no example “{id}”, so this link may be cut. {advice}"))
    })
}

/// The link without escapes and without the punctuation of the sentence around it.
///
/// Links that are written here never hold `&`, `#` or `%` within a value. So the whole link may be decoded
/// before it is split, and as often as sites have encoded it.
fn unmangled(link: &str) -> Result<String, Problem> {
    let mut link = link.trim();
    for _ in 0..8 {
        let Some(last) = link.chars().next_back() else { break };
        let is_unmatched = |open: char| link.matches(last).count() > link.matches(open).count();
        let is_stray = match last {
            ')' => is_unmatched('('),
            ']' => is_unmatched('['),
            '}' => is_unmatched('{'),
            '"' | '\'' => link.matches(last).count() % 2 == 1,
            _ => ".,;:!?*_~>`…”’»。".contains(last),
        };
        if !is_stray {
            break;
        }
        link = &link[..link.len() - last.len_utf8()];
    }
    let mut link = link.to_string();
    for (escaped, plain) in [("\\#", "#"), ("\\%", "%"), ("\\&", "&"), ("\\_", "_")] {
        link = link.replace(escaped, plain);
    }
    link = with_query_first(&link).unwrap_or(link);
    for _ in 0..3 {
        link = percent_decode_str(&link).decode_utf8_lossy().replace("&amp;", "&");
    }
    let state = link.rsplit(['#', '?']).next().unwrap_or_default();
    let tail = state.rsplit_once('%').map(|(_, tail)| tail);
    if state.ends_with('\u{fffd}') || tail.is_some_and(|tail| tail.len() < 2) {
        return Err(damaged("it ends in the middle of a character"));
    }
    Ok(link)
}

/// The link with a query that a site has added after the fragment put in its place. None if there is no such query.
///
/// Links that are written here escape each `?` within a value, so this is done before they are decoded.
fn with_query_first(link: &str) -> Option<String> {
    let (address, fragment) = link.split_once('#')?;
    let (fragment, query) = fragment.split_once('?')?;
    let (name, _) = query.split_once('=')?;
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    let joint = if address.contains('?') { '&' } else { '?' };
    (is_name && has_source(fragment)).then(|| format!("{address}{joint}{query}#{fragment}"))
}

/// The names and values after `#`, or else after `?`. None if neither part speaks of a scenario.
fn pairs(link: &str) -> Result<Option<Vec<(&str, &str)>>, Problem> {
    let (address, fragment) = link.split_once('#').unwrap_or((link, ""));
    let is_bare = address.split(['?', '/']).next().is_some_and(|start| start.contains('='));
    let query = if is_bare { address } else { address.split_once('?').map_or("", |(_, query)| query) };
    let is_stump = |part: &str| !part.is_empty() && ("example".starts_with(part) || part == "s");
    let state = match [fragment, query].into_iter().find(|part| has_source(part)) {
        Some(state) => state,
        None if is_stump(fragment) || is_stump(query) || fragment.contains('=') => fragment,
        None => return Ok(None),
    };
    let is_tracker = |name: &str| name.starts_with("utm_") || name.ends_with("clid");
    let mut pairs = Vec::new();
    // In `?example=tracking#alpha=0.05`, the fragment goes on with the changes.
    let more = Some(fragment).filter(|&fragment| fragment != state && fragment.contains('='));
    for pair in [state].into_iter().chain(more).flat_map(|part| part.split('&')) {
        // A site may add its own query to a link that has one, or that is encoded as a whole.
        let pair = pair.split_once("?utm_").map_or(pair, |(own, _)| own);
        match pair.split_once('=') {
            // After a last `&`, or a last `&amp;` whose semicolon passed for the sentence's.
            None if (pair.is_empty() || pair == "amp") && !pairs.is_empty() => {}
            Some((name, _)) if is_tracker(name) => {}
            Some((name, value)) if !value.is_empty() => pairs.push((name, value)),
            _ => return Err(damaged(&format!("a value is missing after “{}”", excerpt(pair)))),
        }
    }
    Ok(Some(pairs))
}

/// Refuses a link that ends in `0.0`, which is how `0.05` looks when it is cut.
fn check_last_number(pairs: &[(&str, &str)]) -> Result<(), Problem> {
    match pairs.last() {
        Some((name, value))
            if value.strip_prefix("0.").is_some_and(|rest| rest.bytes().all(|digit| digit == b'0')) =>
        {
            let (name, value) = (excerpt(name), excerpt(value));
            let message =
                format!("This link looks cut, as it ends in {name}={value}. If zero is meant, write 0.");
            Err(Problem::at("", message))
        }
        _ => Ok(()),
    }
}
