//! Labels as runs of one style, which a canvas or an SVG can draw with no typesetter.

use super::read::{Node, read};
use super::text::{parts, printable};
use crate::formula::unicode::greek_name;

/// Where a run stands on the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// On the line.
    Base,
    /// A subscript.
    Below,
    /// A superscript.
    Above,
}

/// Characters of one style.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// The characters.
    pub text: String,
    /// Whether they are variables.
    pub italic: bool,
    /// Where they stand.
    pub level: Level,
}

/// The runs of a label. Line breaks and other control characters become spaces.
pub fn runs(label: &str) -> Vec<Run> {
    let mut runs = Vec::new();
    for (part, is_notation) in parts(&printable(label)) {
        if is_notation {
            write_all(&mut runs, &read(part), Level::Base);
        } else {
            append(&mut runs, part, false, Level::Base);
        }
    }
    runs
}

/// Adds characters to a line of runs.
pub(crate) fn append(runs: &mut Vec<Run>, text: &str, italic: bool, level: Level) {
    match runs.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.italic == italic && last.level == level => last.text.push_str(text),
        _ => runs.push(Run { text: text.into(), italic, level }),
    }
}

fn write_all(runs: &mut Vec<Run>, nodes: &[Node], level: Level) {
    nodes.iter().for_each(|node| write(runs, node, level));
}

/// A script of a script has no level of its own: it is simply below or above the line.
fn write(runs: &mut Vec<Run>, node: &Node, level: Level) {
    let upright = |runs: &mut Vec<Run>, mark: char| append(runs, &mark.to_string(), false, level);
    match node {
        Node::Space => upright(runs, ' '),
        Node::Word(text) | Node::Number(text) => append(runs, text, false, level),
        Node::Letters(letters) => append(runs, letters, letters.chars().all(is_italic), level),
        Node::Symbol('∗') => upright(runs, '*'),
        Node::Symbol(symbol) => upright(runs, *symbol),
        Node::Group(inside) => write_all(runs, inside, level),
        Node::Root(inside) => {
            // There is no bar to show how far the root reaches.
            let is_long = inside.len() > 1;
            append(runs, if is_long { "√(" } else { "√" }, false, level);
            write_all(runs, inside, level);
            append(runs, if is_long { ")" } else { "" }, false, level);
        }
        Node::Accented(base, accent) => {
            write(runs, base, level);
            if let Some(last) = runs.last_mut() {
                last.text.push(*accent);
            }
        }
        Node::Scripted { base, below, above } => {
            write(runs, base, level);
            write_all(runs, below, Level::Below);
            write_all(runs, above, Level::Above);
        }
    }
}

fn is_italic(letter: char) -> bool {
    letter.is_ascii_alphabetic() || (greek_name(letter).is_some() && letter >= 'α')
}
