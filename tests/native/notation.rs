//! The three writers of notation, each on the same texts.

use crate::explain::{Run, prose};
use crate::notation::{Level, latex, mathml, plain, prose_latex, runs, tex_label};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::tests::explain::seen;

/// The runs of notation, with `_⟦…⟧` around those below the line and `^⟦…⟧` around those above it.
fn drawn(notation: &str) -> String {
    let runs = runs(&format!("${notation}$"));
    let written = runs.chunk_by(|one, next| one.level == next.level).map(|runs| {
        let text: String = runs.iter().map(|run| run.text.as_str()).collect();
        match runs[0].level {
            Level::Base => text,
            Level::Below => format!("_⟦{text}⟧"),
            Level::Above => format!("^⟦{text}⟧"),
        }
    });
    written.collect()
}

#[test]
fn each_writer_sets_the_same_notation() {
    // The notation, the characters of its MathML, its LaTeX and its runs.
    for [notation, expected @ ..] in [
        ["MSE_y", "MSEy", r"\operatorname{MSE}_y", "MSE_⟦y⟧"],
        ["α^1.5", "α1.5", r"\alpha^{1.5}", "α^⟦1.5⟧"],
        ["J_{xx}^{−1}", "Jxx−1", "J_{xx}^{-1}", "J_⟦xx⟧^⟦−1⟧"],
        ["tr Σ^y", "trΣy", r"\operatorname{tr} \Sigma^y", "tr Σ^⟦y⟧"],
        ["u ∈ {-1, 1}", "u∈{−1,1}", r"u \in \{-1, 1\}", "u ∈ {−1, 1}"],
        ["ξ ∈ (0.5, 1]", "ξ∈(0.5,1]", r"\xi \in (0.5, 1]", "ξ ∈ (0.5, 1]"],
        ["1.5e−7 <= 2*y", "1.5×10−7≤2⋅y", r"1.5\times 10^{-7} \le 2\cdot y", "1.5×10^⟦−7⟧ ≤ 2·y"],
        ["‖y − y*‖²", "‖y−y∗‖2", r"\Vert y - y^*\Vert^2", "‖y − y^⟦*⟧‖^⟦2⟧"],
        ["(β/α)^(2/γ)", "(β/α)2/γ", r"(\beta /\alpha )^{2/\gamma}", "(β/α)^⟦2/γ⟧"],
        ["sqrt(k + 1)/√α", "k+1/α", r"\sqrt{k + 1}/\sqrt{\alpha}", "√(k + 1)/√α"],
        ["ȳ_k", "y¯k", r"\bar{y}_k", "y\u{304}_⟦k⟧"],
        ["x1^2", "x12", "x_1^2", "x_⟦1⟧^⟦2⟧"],
        ["^2", "2", "{}^2", "^⟦2⟧"],
        ["x^2'", "x2′", "x^2{}'", "x^⟦2⟧′"],
        [r"\input{a}%", "input{a}%", r"\operatorname{input}\{a\}\text{\%}", "input{a}%"],
        ["<b>&", "<b>&", r"<b>\text{\&}", "<b>&"],
    ] {
        assert_eq!([seen(&mathml(notation)), latex(notation), drawn(notation)], expected, "{notation}");
    }
}

#[test]
fn spellings_of_one_symbol_agree_in_each_writer() {
    for [one, other] in [
        ["alpha_k", "αₖ"],
        ["\\alpha_k", "α_{k}"],
        ["x - y", "x  −  y"],
        ["y*", "y^*"],
        ["A⁻¹", "A^{-1}"],
        ["A^-1", "A^(−1)"],
        ["k^(2ξ)", "k^{2xi}"],
        ["sqrt x", "√x"],
        ["ŷ", "y\u{302}"],
    ] {
        for write in [mathml, latex, drawn] {
            assert_eq!(write(one), write(other), "{one}");
        }
    }
}

#[test]
fn mathml_attaches_scripts_and_spaces_words() {
    let scripted = "<mrow><msub><mi>MSE</mi><mrow><mn>1</mn></mrow></msub></mrow>";
    assert_eq!(mathml("MSE_1"), scripted);
    assert!(mathml("J_{xx}^{−1}").starts_with("<mrow><msubsup>"));
    assert!(mathml("tr Σ").contains("<mspace") && !mathml("β Σ").contains("<mspace"));
}

/// Released links hide series by these names.
#[test]
fn plain_text_keeps_the_typed_spelling() {
    assert_eq!(plain("$beta = α^{1.5}$, {a}, $5 or $6"), "beta = α^1.5, {a}, $5 or $6");
}

#[test]
fn punctuation_stays_with_its_mathematics_and_prices_stay_text() {
    let runs = prose("So ($x$), then");
    assert!(matches!(&runs[..], [Run::Text(_), Run::Math(_), Run::Text(_)]));
    assert_eq!([runs[0].text(), &seen(runs[1].text()), runs[2].text()], ["So ", "(x),", " then"]);
    assert_eq!(prose("from $5 to $6").iter().map(Run::text).collect::<String>(), "from $5 to $6");
}

/// Seeded jumbles of markup and notation, and very deep nests.
fn hostile_texts() -> Vec<String> {
    let pieces: Vec<&str> =
        "<img src=x>|</math>|&|\"|^|_|{|}|(|)|[|\\|\\input|%|#|$|~|\n|\0|°|sqrt|√|*|-|x|alpha|\
        1e|2.|²|ₖ|\u{304}|′| |<=|𝑥"
            .split('|')
            .collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut texts: Vec<String> = (0..3000)
        .map(|_| {
            (0..random.random_range(0..14)).map(|_| pieces[random.random_range(0..pieces.len())]).collect()
        })
        .collect();
    texts.extend(["(", "x^{", "√", "sqrt ", "x^-", "x^", "-", "⁽"].map(|piece| piece.repeat(20_000)));
    texts.push(format!("x^{}", "-".repeat(20_000)));
    texts
}

#[test]
fn any_text_gives_balanced_mathml_with_only_the_writers_tags() {
    const TAGS: [&str; 10] =
        ["mrow", "mi", "mn", "mo", "mspace", "msub", "msup", "msubsup", "msqrt", "mover"];
    for text in hostile_texts() {
        let mathml = mathml(&text);
        let mut open = Vec::new();
        for piece in mathml.split('<').skip(1) {
            let tag = piece.split([' ', '>']).next().unwrap();
            match tag.strip_prefix('/') {
                Some(closing) => assert_eq!(open.pop(), Some(closing), "{text}"),
                None => open.push(tag),
            }
            assert!(TAGS.contains(&tag.trim_start_matches('/')) && open.len() < 100, "{text}");
        }
        assert!(open.is_empty(), "{text}");
    }
}

#[test]
fn any_text_gives_balanced_latex_with_only_the_writers_commands() {
    const COMMANDS: &str = "alpha backslash bar cdot circ hat le operatorname sim sqrt surd text textsubscript \
        textsuperscript times";
    for text in hostile_texts() {
        let label = format!("${text}$");
        for written in [format!("${} $", latex(&text)), prose_latex(&label), tex_label(&label)] {
            let (mut depth, mut dollars, mut rest) = (0, 0, written.as_str());
            while let Some(next) = rest.chars().next() {
                rest = &rest[next.len_utf8()..];
                match next {
                    '\\' => {
                        let name = rest.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap();
                        let is_escape = rest.starts_with(['{', '}', '$', '%', '#', '&', '_', ' ']);
                        assert!(is_escape || COMMANDS.split(' ').any(|known| known == name), "{written}");
                        rest = &rest[name.len().max(1)..];
                    }
                    '{' => depth += 1,
                    '}' => depth -= 1,
                    '$' => dollars += 1,
                    _ => assert!(!"%#&".contains(next) && !next.is_control(), "{written}"),
                }
                assert!((0..100).contains(&depth), "{written}");
            }
            assert!(depth == 0 && dollars % 2 == 0 && !written.contains("^^"), "{written}");
        }
    }
}

#[test]
fn any_text_gives_runs_for_one_line_that_keep_every_x() {
    for text in hostile_texts() {
        let drawn = drawn(&text);
        assert!(!drawn.contains(char::is_control), "{text}");
        assert_eq!(drawn.matches('x').count(), text.matches('x').count(), "{text}");
    }
}
