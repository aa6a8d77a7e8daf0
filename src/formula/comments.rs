//! The comments that come along with pasted code.

/// The text with spaces for its comments, so that every place stays where it was.
///
/// `#` starts one unless it is a spreadsheet's `#N/A` or `####`, or a column's name. `%` starts one only where
/// `per_cent` allows, and where words follow or nothing comes before, since it is also a sign after a number.
pub(super) fn uncommented(text: &str, per_cent: bool) -> String {
    let mut blanked = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let starts_comment = |&(at, mark): &(usize, &str)| {
            let (before, after) = (&line[..at], &line[at + 1..]);
            match mark {
                _ if before.ends_with('\\') => false,
                "#" => {
                    !before.ends_with('#')
                        && after
                            .trim_start_matches('#')
                            .starts_with(|next: char| next == ' ' || next.is_lowercase())
                }
                _ => {
                    per_cent
                        && (before.trim_end().is_empty()
                            || after.trim_start_matches(' ').starts_with(char::is_alphabetic))
                }
            }
        };
        let start = line.match_indices(['#', '%']).find(starts_comment).map_or(line.len(), |(at, _)| at);
        blanked += &line[..start];
        blanked.extend(
            line[start..].bytes().map(|byte| if byte.is_ascii_control() { char::from(byte) } else { ' ' }),
        );
    }
    blanked
}
