//! The many ways in which PDFs and word processors encode the same character.

/// The Greek letters that do not look like Latin ones, in the order of `GREEK_NAMES`.
const GREEK_LETTERS: &str = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ";
const GREEK_NAMES: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho \
    sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega";

/// One alphabet of the block of mathematical Greek letters, which repeats in five styles.
const MATHEMATICAL_GREEK: &str = "ABΓΔEZHΘIKΛMNΞOΠPΘΣTYΦXΨΩ∇αβγδεζηθικλμνξoπρσστυφχψω∂εθκφρπ";
/// The lower-case letters of the Symbol font, which word processors leave in the private use area.
const SYMBOL_FONT: &str = "αβχδεφγηιφκλμνoπθρστυπωξψζ";

const SUPERSCRIPTS: [&str; 2] =
    ["⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾˙ᐟᵃᵇᶜᵈᵉⁱᵏᵐⁿᵖᵗᵘᵛˣʸᵅᵝᵞᵀ", "0123456789+-()./abcdeikmnptuvxyαβγ⊤"];
const SUBSCRIPTS: [&str; 2] = ["₀₁₂₃₄₅₆₇₈₉₊₋ₐₑᵢⱼₖₘₙₛₜₓ", "0123456789+-aeijkmnstx"];
const VARIANTS: [&str; 2] = ["µϵϑϰϖϱςϕ∆\u{2126}ℎℓℯⅇοΑΒ⊺", "μεθκπρσφΔΩhleeoAB⊤"];

fn translate([from, to]: [&str; 2], character: char) -> Option<char> {
    if character.is_ascii() {
        None
    } else {
        to.chars().nth(from.chars().position(|known| known == character)?)
    }
}

/// The name of a Greek letter.
pub(crate) fn greek_name(letter: char) -> Option<&'static str> {
    if letter.is_ascii() {
        return None;
    }
    GREEK_NAMES.split(' ').nth(GREEK_LETTERS.chars().position(|known| known == letter)?)
}

/// The Greek letter of a name.
pub(crate) fn greek_letter(name: &str) -> Option<char> {
    GREEK_LETTERS.chars().nth(GREEK_NAMES.split(' ').position(|known| known == name)?)
}

/// The character that a raised one stands for.
pub(crate) fn superscript(character: char) -> Option<char> {
    translate(SUPERSCRIPTS, character)
}

/// The character that a lowered one stands for.
pub(crate) fn subscript(character: char) -> Option<char> {
    translate(SUBSCRIPTS, character)
}

/// The text of a ligature or a fraction.
pub(super) fn expansion(character: char) -> Option<&'static str> {
    const LIGATURES: [&str; 5] = ["ff", "fi", "fl", "ffi", "ffl"];
    const FRACTIONS: &str = "(1/4) (1/2) (3/4) (1/7) (1/9) (1/10) (1/3) (2/3) (1/5) (2/5) (3/5) (4/5) \
        (1/6) (5/6) (1/8) (3/8) (5/8) (7/8)";
    let code = character as usize;
    match character {
        'ﬀ'..='ﬄ' => Some(LIGATURES[code - 0xFB00]),
        '¼'..='¾' => FRACTIONS.split(' ').nth(code - 0xBC),
        '⅐'..='⅞' => FRACTIONS.split(' ').nth(code - 0x2150 + 3),
        _ => None,
    }
}

/// The plain form of a character, or `None` for one that is invisible and means nothing.
pub(super) fn plain(character: char) -> Option<char> {
    let code = character as u32;
    let nth = |alphabet: &str, index: u32| alphabet.chars().nth(index as usize);
    Some(match character {
        '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        '~' => ' ',
        '\0'..='\u{7f}' => character,
        '\u{a0}' | '\u{1680}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => ' ',
        '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => {
            return None;
        }
        '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => return None,
        '\u{2061}' | '\u{2062}' => BREAK,
        '\u{2063}' | '、' => ',',
        '\u{2010}'..='\u{2015}' | '−' | '˗' | '⁃' | '─' | '➖' | '﹘' | '﹣' => '-',
        '\u{2064}' | '➕' | '﹢' => '+',
        '×' | '∗' | '⁎' | '✕' | '✖' | '⨉' | '⨯' | '﹡' | '\u{f0b4}' => '*',
        '⋅' | '∙' | '•' | '\u{387}' | '・' | '\u{f0d7}' => '·',
        '÷' | '∕' | '⁄' | '⧸' => '/',
        'ˆ' | '˄' | '∧' => '^',
        '’' | '′' | 'ʹ' | 'ʼ' | '´' => '\'',
        '∣' | '│' | 'ǀ' | '⏐' => '|',
        '∥' | 'ǁ' => '‖',
        '\u{2329}' | '\u{3008}' => '⟨',
        '\u{232a}' | '\u{3009}' => '⟩',
        '〖' => '{',
        '〗' => '}',
        '∘' | '○' => '⊙',
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(code - 0xFEE0)?,
        '\u{f020}' | '\u{f028}'..='\u{f039}' | '\u{f05b}' | '\u{f05d}' | '\u{f07c}' => {
            char::from_u32(code - 0xF000)?
        }
        '\u{f061}'..='\u{f07a}' => nth(SYMBOL_FONT, code - 0xF061)?,
        '\u{1d400}'..='\u{1d6a3}' => {
            let index = ((code - 0x1D400) % 52) as u8;
            char::from(if index < 26 { b'A' + index } else { b'a' + index - 26 })
        }
        '\u{1d6a8}'..='\u{1d7c9}' => nth(MATHEMATICAL_GREEK, (code - 0x1D6A8) % 58)?,
        '\u{1d7ce}'..='\u{1d7ff}' => char::from_digit((code - 0x1D7CE) % 10, 10)?,
        _ => translate(VARIANTS, character).unwrap_or(character),
    })
}

/// Ends a name or a number without being a space: Unicode's invisible times.
pub(super) const BREAK: char = '\u{2062}';
