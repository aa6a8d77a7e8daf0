//! Labels as LaTeX that plain pdflatex accepts. No character of a label becomes a command.

use crate::figure::label::{self, Level, Run, greek_name, is_accent};

/// Characters that need mathematics mode, and what they are there.
const SYMBOLS: &str = "− -|× \\times|· \\cdot|± \\pm|≤ \\le|≥ \\ge|≈ \\approx|≠ \\ne|∞ \\infty|→ \\to|← \\leftarrow|\
    ‖ \\Vert|√ \\surd|∝ \\propto|∼ \\sim|∂ \\partial|∇ \\nabla|∈ \\in|⟨ \\langle|⟩ \\rangle|′ '|∗ *|⊤ \\top|< <|> >|\
    ϵ \\epsilon|ϕ \\phi|µ \\mu|ℓ \\ell|° ^\\circ|½ \\frac12|² ^2|³ ^3|¹ ^1|⁻ ^-|ˣ ^x|ʸ ^y|ᵀ ^\\top|ₖ _k|ₓ _x|ᵧ _y|\
    \\ \\backslash|~ \\sim|^ \\hat{\\ }|{ \\{|} \\}|$ \\$|ŷ \\hat y|ȳ \\bar y|ẑ \\hat z";
/// Characters that text mode has, and what they are there.
const MARKS: &str = "# \\#|% \\%|& \\&|_ \\_|… \\dots{}|– --|— ---|‘ `|’ '|“ ``|” ''|\" ''|\u{a0} ~";

fn look_up(table: &'static str, letter: char) -> Option<&'static str> {
    table.split('|').find_map(|pair| pair.strip_prefix(letter)?.strip_prefix(' '))
}

/// A character in mathematics mode, if it needs that mode.
fn symbol(letter: char) -> Option<String> {
    let shifted = |by: u32| char::from_u32((letter as u32).wrapping_add(by)).unwrap_or('?');
    Some(match letter {
        '|' => "\\vert".into(),
        'ο' => "o".into(),
        'α'..='ω' => format!("\\{}", greek_name(letter)?),
        'Γ' | 'Δ' | 'Θ' | 'Λ' | 'Ξ' | 'Π' | 'Σ' | 'Υ' | 'Φ' | 'Ψ' | 'Ω' => {
            let name = greek_name(shifted(32))?.trim_start_matches("var");
            format!("\\{}{}", name[..1].to_ascii_uppercase(), &name[1..])
        }
        '₀'..='₉' => format!("_{}", letter as u32 - '₀' as u32),
        '⁰' | '⁴'..='⁹' => format!("^{}", letter as u32 - '⁰' as u32),
        _ => look_up(SYMBOLS, letter)?.into(),
    })
}

/// A character in text mode. One that the standard fonts lack is given by its code point.
fn letter(letter: char) -> String {
    match (symbol(letter), look_up(MARKS, letter)) {
        (Some(symbol), _) => format!("${symbol}$"),
        (_, Some(mark)) => mark.into(),
        _ if letter.is_ascii() => letter.into(),
        _ if matches!(letter, 'À'..='ÿ' | 'Ł' | 'ł' | 'Č' | 'č' | 'Š' | 'š' | 'Ž' | 'ž' | 'ő')
            && !"ÐÞðþ".contains(letter) =>
        {
            letter.into()
        }
        _ => format!("[U+{:04X}]", letter as u32),
    }
}

/// A run in text mode.
fn run_text(run: &Run) -> String {
    let mut letters = run.text.chars().peekable();
    let mut text = String::new();
    while let Some(next) = letters.next() {
        let variable = symbol(next).or((next.is_ascii_alphabetic()).then(|| next.into()));
        text += &match (letters.next_if(|&mark| is_accent(mark)), variable) {
            (Some('\u{302}'), Some(variable)) => format!("$\\hat{{{variable}}}$"),
            (Some('\u{303}'), Some(variable)) => format!("$\\tilde{{{variable}}}$"),
            (Some('\u{304}' | '\u{305}'), Some(variable)) => format!("$\\bar{{{variable}}}$"),
            (_, Some(variable)) if run.italic => format!("${variable}$"),
            _ => letter(next),
        };
    }
    text
}

/// A label, for use in text mode.
pub fn tex(label: &str) -> String {
    let part = |run: &Run| match run.level {
        Level::Base => run_text(run),
        Level::Below => format!("\\textsubscript{{{}}}", run_text(run)),
        Level::Above => format!("\\textsuperscript{{{}}}", run_text(run)),
    };
    label::runs(label).iter().map(part).collect()
}
