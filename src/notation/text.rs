//! The text around notation: where the dollar signs divide it, and how it reads without them.

/// The parts of a text, each with whether it is notation. As in Pandoc, notation starts and
/// ends without a space and no digit follows it, so that prices stay prices.
pub fn parts(text: &str) -> Vec<(&str, bool)> {
    let (mut parts, mut rest) = (Vec::new(), text);
    while let Some((before, inside)) = rest.split_once('$') {
        let Some((notation, after)) = inside.split_once('$') else { break };
        let tight = !notation.is_empty() && !notation.starts_with(' ') && !notation.ends_with(' ');
        if tight && !after.starts_with(|next: char| next.is_ascii_digit()) {
            parts.extend([(before, false), (notation, true)]);
            rest = after;
        } else {
            parts.push((&rest[..=before.len()], false));
            rest = inside;
        }
    }
    parts.push((rest, false));
    parts
}

/// `text` with a space for each character that XML or a single line cannot hold.
pub(crate) fn printable(text: &str) -> String {
    let unprintable = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.chars().map(|letter| if unprintable(letter) { ' ' } else { letter }).collect()
}

/// A label as plain text, for tables, screen readers and the `hide` key: `MSE_y`, `α^1.5`.
///
/// Notation keeps the spelling that was typed, less its braces, because links name hidden series by this text.
pub fn plain(label: &str) -> String {
    let mut text = String::new();
    for (part, is_notation) in parts(&printable(label)) {
        text.extend(part.chars().filter(|&letter| !(is_notation && matches!(letter, '{' | '}'))));
    }
    text
}
