//! Notation → LaTeX as one would write it by hand, for amsmath. No character of it becomes a command.

use super::read::{Node, read};
use super::tex::{accent_command, symbol, tex_label};
use super::text::parts;

/// Text with `$notation$`, for text mode.
pub fn prose_latex(text: &str) -> String {
    let part = |(part, is_notation)| match is_notation {
        // With nothing between them, the dollar signs would open a display.
        true => {
            Some(latex(part)).filter(|set| !set.is_empty()).map_or(String::new(), |set| format!("${set}$"))
        }
        false => tex_label(part),
    };
    parts(text).into_iter().map(part).collect()
}

/// Notation, for mathematics mode.
pub fn latex(notation: &str) -> String {
    row(&read(notation))
}

fn row(nodes: &[Node]) -> String {
    let (mut row, mut takes_prime) = (String::new(), false);
    for node in nodes {
        let piece = write(node);
        // A prime is a superscript, and TeX refuses a second one on the same base.
        if piece.starts_with('\'') && !takes_prime {
            row += "{}";
        }
        if !(piece == " " && row.ends_with(' ')) {
            row += &piece;
        }
        takes_prime = matches!(node, Node::Letters(_) | Node::Symbol('′'));
    }
    row.trim().into()
}

fn write(node: &Node) -> String {
    match node {
        Node::Space => " ".into(),
        Node::Word(word) => format!("\\operatorname{{{word}}}"),
        Node::Letters(text) | Node::Number(text) => text.chars().map(character).collect(),
        Node::Symbol(mark) => character(*mark),
        Node::Group(inside) => row(inside),
        Node::Root(inside) => format!("\\sqrt{{{}}}", row(inside)),
        Node::Accented(base, accent) => {
            format!("{}{{{}}}", accent_command(*accent).unwrap_or("\\bar"), write(base).trim_end())
        }
        Node::Scripted { base, below, above } => {
            let written = write(base);
            // A group that ends in no bracket may be empty, or end in a script of its own.
            let needs_braces = matches!(&**base, Node::Group(inside)
                if !matches!(inside.last(), Some(Node::Symbol(')' | ']' | '}' | '⟩'))));
            let base = if needs_braces { format!("{{{written}}}") } else { written.trim_end().into() };
            // The superscript of a prime must follow it at once.
            match base.as_str() {
                "'" => base + &script('^', above) + &script('_', below),
                _ => base + &script('_', below) + &script('^', above),
            }
        }
    }
}

fn script(mark: char, nodes: &[Node]) -> String {
    let script = row(nodes);
    match script.as_bytes() {
        [] => script,
        [one] if one.is_ascii_alphanumeric() || *one == b'*' => format!("{mark}{script}"),
        _ => format!("{mark}{{{script}}}"),
    }
}

fn character(character: char) -> String {
    match symbol(character) {
        Some(script) if script.starts_with(['^', '_']) => format!("{{{script}}}"),
        Some(command) if command.ends_with(char::is_alphabetic) => command + " ",
        Some(symbol) => symbol,
        None if character.is_ascii_alphanumeric() || "+/=()[],.;:!".contains(character) => character.into(),
        None => format!("\\text{{{}}}", tex_label(&character.to_string())),
    }
}
