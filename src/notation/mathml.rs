//! Notation → MathML.

use super::read::{Node, read};

/// `notation` as one MathML element. Whatever it holds stays text.
pub fn mathml(notation: &str) -> String {
    row(&read(notation))
}

/// `text` as upright words within MathML.
pub(crate) fn text_mathml(text: &str) -> String {
    element("mtext", &escaped(text))
}

/// MathML spaces its operators itself. A typed space is kept only beside a word, as in `tr Σ`.
fn row(nodes: &[Node]) -> String {
    let (mut row, mut spaced, mut last) = (String::new(), false, None);
    for node in nodes {
        if matches!(node, Node::Space) {
            spaced = true;
            continue;
        }
        let (next, after_operand) = (bare(node), last.is_some_and(is_operand));
        let is_term = matches!(next, Node::Word(_) | Node::Letters(_) | Node::Number(_));
        if spaced && after_operand && is_term && (is_word(next) || last.is_some_and(is_word)) {
            row += "<mspace width=\"0.2em\"></mspace>";
        }
        row += &write(node, after_operand);
        (spaced, last) = (false, Some(next));
    }
    element("mrow", &row)
}

/// `node` without its accent and its scripts.
fn bare(node: &Node) -> &Node {
    match node {
        Node::Accented(base, _) | Node::Scripted { base, .. } => bare(base),
        _ => node,
    }
}

fn is_operand(node: &Node) -> bool {
    !matches!(node, Node::Symbol(symbol) if !")]}⟩|‖′".contains(*symbol))
}

fn is_word(node: &Node) -> bool {
    matches!(node, Node::Word(text) | Node::Letters(text) if text.chars().nth(1).is_some())
}

fn write(node: &Node, after_operand: bool) -> String {
    match node {
        Node::Space => String::new(),
        Node::Word(word) => element("mi", word),
        Node::Letters(letters) => element("mrow", &letters.chars().map(letter).collect::<String>()),
        Node::Number(digits) => element("mn", digits),
        Node::Symbol(mark) => symbol(*mark, after_operand),
        Node::Group(inside) => row(inside),
        Node::Root(inside) => element("msqrt", &row(inside)),
        Node::Accented(base, accent) => {
            let mark = match accent {
                '\u{302}' => 'ˆ',
                '\u{303}' => '˜',
                '\u{307}' => '˙',
                _ => '¯',
            };
            format!("<mover accent=\"true\">{}{}</mover>", write(base, after_operand), tight(mark))
        }
        Node::Scripted { base, below, above } => {
            let base = write(base, after_operand);
            match (below.is_empty(), above.is_empty()) {
                (_, true) => element("msub", &(base + &row(below))),
                (true, _) => element("msup", &(base + &row(above))),
                _ => element("msubsup", &(base + &row(below) + &row(above))),
            }
        }
    }
}

fn symbol(mark: char, after_operand: bool) -> String {
    match mark {
        _ if "()[]{}⟨⟩|‖/∇∂…′".contains(mark) => tight(mark),
        '−' | '+' | '±' | '∗' if !after_operand => tight(mark),
        '·' => element("mo", "⋅"),
        _ => format!("<mo stretchy=\"false\">{}</mo>", escaped(&mark.to_string())),
    }
}

fn letter(letter: char) -> String {
    match letter {
        'Α'..='Ω' => format!("<mi mathvariant=\"normal\">{letter}</mi>"),
        _ => format!("<mi>{letter}</mi>"),
    }
}

/// A mark that takes no space around it and does not grow.
fn tight(mark: char) -> String {
    format!("<mo lspace=\"0\" rspace=\"0\" stretchy=\"false\">{mark}</mo>")
}

fn element(tag: &str, inside: &str) -> String {
    format!("<{tag}>{inside}</{tag}>")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
