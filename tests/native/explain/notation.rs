use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use twoscale::explain::{Run, prose, typeset};

use super::seen;

#[test]
fn spellings_of_one_symbol_agree() {
    for spellings in [["alpha_k", "α_k", "\\alpha_k"], ["x - y", "x−y", "x − y"], ["y*", "y^*", "y^*"]] {
        assert_eq!(spellings.map(typeset), [spellings[0]; 3].map(typeset), "{spellings:?}");
    }
    assert_eq!(typeset("A⁻¹"), typeset("A^{-1}"));
    assert_eq!(typeset("k^(2ξ)"), typeset("k^{2xi}"));
}

#[test]
fn scripts_attach_to_what_stands_before_them() {
    assert_eq!(
        typeset("MSE_y"),
        "<mrow><msub><mi>MSE</mi><mrow><mrow><mi>y</mi></mrow></mrow></msub></mrow>"
    );
    assert!(typeset("α^1.5").contains("<msup><mi>α</mi><mrow><mn>1.5</mn></mrow></msup>"));
    assert!(typeset("J_{xx}^{−1}").starts_with("<mrow><msubsup>"));
    assert_eq!(seen(&typeset("u ∈ {-1, 1}")), "u∈{−1,1}");
    assert_eq!(seen(&typeset("ξ ∈ (0.5, 1]")), "ξ∈(0.5,1]");
    assert_eq!(seen(&typeset("1.5e−7 <= 2*y")), "1.5×10−7≤2⋅y");
}

#[test]
fn punctuation_stays_with_its_mathematics_and_prices_stay_text() {
    let runs = prose("So ($x$), then");
    assert!(matches!(&runs[..], [Run::Text(_), Run::Math(_), Run::Text(_)]));
    assert_eq!([runs[0].text(), &seen(runs[1].text()), runs[2].text()], ["So ", "(x),", " then"]);
    assert_eq!(prose("from $5 to $6").iter().map(Run::text).collect::<String>(), "from $5 to $6");
}

/// Whatever is typed, the tags are balanced and are only those that the typesetter writes.
#[test]
fn any_text_gives_well_formed_mathml() {
    const TAGS: [&str; 11] =
        ["mrow", "mi", "mn", "mo", "mtext", "mspace", "msub", "msup", "msubsup", "msqrt", "mover"];
    let pieces: Vec<&str> =
        "<img src=x>|</math>|&|\"|^|_|{|}|(|)|[|\\|sqrt|√|*|-|x|alpha|1e|2.|²|ₖ|\u{304}|′| |<=|𝑥"
            .split('|')
            .collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut texts: Vec<String> = (0..3000)
        .map(|_| {
            (0..random.random_range(0..14)).map(|_| pieces[random.random_range(0..pieces.len())]).collect()
        })
        .collect();
    texts.extend(["(", "x^{", "√", "sqrt ", "x^-", "x^", "-"].map(|piece| piece.repeat(20_000)));
    texts.push(format!("x^{}", "-".repeat(20_000)));
    for text in texts {
        let mathml = typeset(&text);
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
