//! Reduces Unicode and LaTeX to a small alphabet, keeping each character's place in the text.
//!
//! `x²` becomes `x^{2}`, `\alpha` becomes `α`, and `\left(` becomes `(`.

use super::error::excerpt;
use super::unicode::{self, BREAK};
use super::{FormulaError, Span};

// Marks that have no character of their own take those of Unicode's pictures of control codes.
/// `\frac`.
pub(super) const FRACTION: char = '␀';
/// A bar that is known to open, such as `\left|`. The next three are its kin.
pub(super) const OPEN_BAR: char = '␁';
pub(super) const CLOSE_BAR: char = '␂';
pub(super) const OPEN_NORM: char = '␃';
pub(super) const CLOSE_NORM: char = '␄';
/// `\begin{pmatrix}` and the like. Inside, `&` stays and `\\` becomes `;`.
pub(super) const OPEN_TABLE: char = '␅';
pub(super) const CLOSE_TABLE: char = '␆';
/// A bold 1, which is a vector of ones or an indicator.
pub(super) const BOLD_ONE: char = '␇';

/// Commands that only space or size what follows.
const LAYOUT: &str = "displaystyle textstyle limits nolimits big Big bigg Bigg middle hline rm bf it \
    toprule midrule bottomrule";
/// Commands that only choose a font for their argument.
const FONTS: &str = "mathrm mathbf mathit mathsf mathcal mathbb mathbbm mathds boldsymbol bm vec text textrm textbf textit \
    operatorname mathop";
const TABLES: &str = "matrix pmatrix bmatrix Bmatrix smallmatrix psmallmatrix bsmallmatrix array tabular";
const DISPLAYS: &str = "equation displaymath math";

/// A character of the small alphabet, and the text that gave it.
#[derive(Clone)]
pub(super) struct Glyph {
    pub symbol: char,
    pub span: Span,
}

/// Whether `word` is in a list of words with spaces between them.
pub(super) fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

pub(super) fn glyphs(text: &str) -> Result<Vec<Glyph>, FormulaError> {
    let mut reader = Reader { text, start: 0, at: 0, glyphs: Vec::with_capacity(text.len()) };
    while let Some(character) = reader.rest().chars().next() {
        reader.start = reader.at;
        reader.at += character.len_utf8();
        reader.character(character)?;
    }
    Ok(reader.glyphs)
}

struct Reader<'a> {
    text: &'a str,
    /// Where the character or command being read began.
    start: usize,
    at: usize,
    glyphs: Vec<Glyph>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn push(&mut self, symbol: char) {
        self.glyphs.push(Glyph { symbol, span: self.start..self.at });
    }

    fn push_all(&mut self, symbols: &str) {
        symbols.chars().for_each(|symbol| self.push(symbol));
    }

    fn skip(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn skip_spaces(&mut self) {
        while self.skip(" ") {}
    }

    fn refuse(&self, message: impl Into<String>) -> Result<(), FormulaError> {
        Err(FormulaError::new(&(self.start..self.at), message))
    }

    fn character(&mut self, character: char) -> Result<(), FormulaError> {
        match character {
            '\\' => return self.command(),
            '$' => {}
            '\u{304}' | '\u{305}' => self.push_all("_bar"),
            '\u{302}' => self.push_all("_hat"),
            '\u{303}' => self.push_all("_tilde"),
            '~' if self.skip("=") => self.push('≠'),
            '⌊' => self.rounding("floor"),
            '⌈' => self.rounding("ceil"),
            '⌋' | '⌉' => self.push(')'),
            '𝟏' | '𝟙' if self.stands_alone() => self.push(BOLD_ONE),
            '\u{ad}' => {
                return self.refuse(
                    "There is an invisible soft hyphen here, which some PDFs give for a minus sign. \
                     Type - in its place, or delete it.",
                );
            }
            FRACTION..=BOLD_ONE => {
                return self.refuse(format!("{character} has no meaning in a formula."));
            }
            _ if unicode::superscript(character).is_some() => self.script("^{", unicode::superscript),
            _ if unicode::subscript(character).is_some() => self.script("_{", unicode::subscript),
            _ => match (unicode::expansion(character), unicode::plain(character)) {
                (Some(text), _) => self.push_all(text),
                (None, Some(symbol)) => self.push(symbol),
                (None, None) => {}
            },
        }
        Ok(())
    }

    /// Whether the digit just read is no part of a longer number, a script or a quotient.
    fn stands_alone(&self) -> bool {
        let neighbours = [self.text[..self.start].chars().next_back(), self.rest().chars().next()];
        let joins = |symbol: char| symbol.is_ascii_digit() || matches!(symbol, '.' | '/');
        !neighbours.into_iter().flatten().filter_map(unicode::plain).any(joins)
            && !self.text[..self.start].ends_with(['^', '_'])
    }

    /// The bracket that opens a floor or a ceiling.
    fn rounding(&mut self, function: &str) {
        self.push(BREAK);
        self.push_all(function);
        self.push('(');
    }

    /// Passes over the `[4pt]` that widens the gap between two rows.
    fn skip_gap(&mut self) {
        let gap = self.rest().strip_prefix('[').and_then(|rest| {
            let unit =
                rest.trim_start_matches(|symbol: char| symbol.is_ascii_digit() || "-. ".contains(symbol));
            (among(unit.get(..2)?, "pt em ex mm cm in") && unit[2..].starts_with(']')).then(|| unit.len() - 3)
        });
        self.at = gap.map_or(self.at, |left| self.text.len() - left);
    }

    /// Reads a run of raised or lowered characters.
    fn script(&mut self, opening: &str, meaning: fn(char) -> Option<char>) {
        self.push_all(opening);
        self.at = self.start;
        while let Some(character) = self.rest().chars().next() {
            // No raised decimal point is in common use: α¹·⁵ and α¹.⁵ stand in for one.
            let after = self.rest()[character.len_utf8()..].chars().next().and_then(meaning);
            let is_point = matches!(character, '.' | '·' | '⋅') && after.is_some_and(|c| c.is_ascii_digit());
            let Some(symbol) = meaning(character).or(is_point.then_some('.')) else { break };
            self.start = self.at;
            self.at += character.len_utf8();
            self.push(symbol);
        }
        self.push('}');
    }

    fn command(&mut self) -> Result<(), FormulaError> {
        let rest = self.rest();
        let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
        let name = &rest[..letters.max(rest.chars().next().map_or(0, char::len_utf8))];
        self.at += name.len();
        match name {
            "," | ";" | ":" | " " | "quad" | "qquad" => self.push(' '),
            "!" | "(" | ")" | "[" | "]" => self.push(BREAK),
            "{" | "}" | "_" | "%" => self.push_all(name),
            "\\" | "cr" => {
                self.skip_gap();
                self.push(';');
            }
            "le" | "leq" | "leqslant" => self.push('≤'),
            "ge" | "geq" | "geqslant" => self.push('≥'),
            "ne" | "neq" => self.push('≠'),
            "lt" => self.push('<'),
            "gt" => self.push('>'),
            "lfloor" => self.rounding("floor"),
            "lceil" => self.rounding("ceil"),
            "rfloor" | "rceil" => self.push(')'),
            "dots" | "ldots" | "cdots" | "vdots" | "ddots" => self.push('…'),
            "|" | "Vert" => self.push('‖'),
            "vert" | "mid" => self.push('|'),
            "lvert" => self.push(OPEN_BAR),
            "rvert" => self.push(CLOSE_BAR),
            "lVert" => self.push(OPEN_NORM),
            "rVert" => self.push(CLOSE_NORM),
            "langle" => self.push('⟨'),
            "rangle" => self.push('⟩'),
            "cdot" => self.push('·'),
            "times" | "ast" => self.push('*'),
            "div" => self.push('/'),
            "odot" | "circ" => self.push('⊙'),
            "top" | "intercal" => self.push('⊤'),
            "infty" => self.push('∞'),
            "sqrt" => self.push('√'),
            "frac" | "dfrac" | "tfrac" | "cfrac" | "nicefrac" => self.fraction(),
            "left" | "bigl" | "Bigl" | "biggl" | "Biggl" => self.fence(OPEN_BAR, OPEN_NORM),
            "right" | "bigr" | "Bigr" | "biggr" | "Biggr" => self.fence(CLOSE_BAR, CLOSE_NORM),
            "begin" => return self.environment(OPEN_TABLE),
            "end" => return self.environment(CLOSE_TABLE),
            "bar" | "overline" => return self.accented("bar"),
            "hat" | "widehat" => return self.accented("hat"),
            "tilde" | "widetilde" => return self.accented("tilde"),
            _ if among(name, LAYOUT) => self.push(BREAK),
            _ if among(name, FONTS) => self.font(name),
            _ => return self.named(name),
        }
        Ok(())
    }

    /// `\bar{x}` or `\hat\theta` as the name `x_bar` or `theta_hat`.
    fn accented(&mut self, accent: &str) -> Result<(), FormulaError> {
        self.skip_spaces();
        let rest = self.rest();
        let bare = if let Some(command) = rest.strip_prefix('\\') {
            1 + command.bytes().take_while(u8::is_ascii_alphabetic).count()
        } else {
            rest.chars().next().map_or(0, char::len_utf8)
        };
        let (letter, length) =
            self.argument().map_or((&rest[..bare], bare), |argument| (argument.trim(), argument.len() + 2));
        self.at += length;
        let greek = letter.strip_prefix('\\').and_then(unicode::greek_letter).map(String::from);
        let letter = greek.as_deref().unwrap_or(letter);
        if letter.is_empty() || !letter.chars().all(char::is_alphabetic) {
            return self.refuse(format!(
                "An accent goes on one letter, as in \\{accent}{{x}}, which is the name x_{accent}."
            ));
        }
        self.word(&format!("{letter}_{accent}"));
        Ok(())
    }

    /// A Greek letter or a function.
    fn named(&mut self, name: &str) -> Result<(), FormulaError> {
        if let Some(letter) = unicode::greek_letter(name.strip_prefix("var").unwrap_or(name)) {
            self.word(letter.encode_utf8(&mut [0; 4]));
        } else if super::Function::named(name).is_some() {
            self.word(name);
        } else {
            return self
                .refuse(format!("\\{} is not a LaTeX command that a formula can use.", excerpt(name)));
        }
        Ok(())
    }

    /// A word that stays apart from its neighbours, but keeps its subscript.
    fn word(&mut self, word: &str) {
        if !matches!(self.glyphs.last(), Some(Glyph { symbol: '_', .. })) {
            self.push(BREAK);
        }
        self.push_all(word);
        if !self.rest().starts_with('_') {
            self.push(BREAK);
        }
    }

    /// In `\frac12`, each character is an argument.
    fn fraction(&mut self) {
        self.push(FRACTION);
        for _ in 0..2 {
            self.skip_spaces();
            let Some(byte) = self.rest().bytes().next().filter(u8::is_ascii_alphanumeric) else { return };
            self.start = self.at;
            self.at += 1;
            self.push(char::from(byte));
            self.push(BREAK);
        }
    }

    fn fence(&mut self, bar: char, norm: char) {
        self.skip_spaces();
        if self.skip("|") || self.skip("\\vert") {
            self.push(bar);
        } else if self.skip("\\|") || self.skip("\\Vert") {
            self.push(norm);
        } else {
            self.skip(".");
            self.push(BREAK);
        }
    }

    /// The argument in braces that comes next, if it is short and holds no other braces.
    fn argument(&self) -> Option<&'a str> {
        let inside = self.rest().strip_prefix('{')?;
        let length = inside.bytes().take(200).position(|byte| byte == b'{' || byte == b'}')?;
        inside[length..].starts_with('}').then(|| &inside[..length])
    }

    fn font(&mut self, font: &str) {
        self.skip_spaces();
        let is_indicator = font == "mathbb"
            && ["{I}\\{", "{I}\\left\\{", "{I}_{\\{"].iter().any(|start| self.rest().starts_with(start));
        if among(font, "mathbf mathbb mathbbm mathds boldsymbol bm vec")
            && (self.skip("{1}") || self.skip("1") || (is_indicator && self.skip("{I}")))
        {
            return self.push(BOLD_ONE);
        }
        let Some(argument) = self.argument() else { return self.push(BREAK) };
        let greek = argument.strip_prefix('\\').and_then(unicode::greek_letter).map(String::from);
        if greek.is_some() || argument.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            self.at += argument.len() + 2;
            self.word(greek.as_deref().unwrap_or(argument));
        }
    }

    fn environment(&mut self, mark: char) -> Result<(), FormulaError> {
        let argument = self.argument();
        self.at += argument.map_or(0, |argument| argument.len() + 2);
        let name = argument.unwrap_or_default().trim_end_matches('*');
        if among(name, TABLES) {
            if mark == OPEN_TABLE && among(name, "array tabular") {
                self.at += self.argument().map_or(0, |columns| columns.len() + 2);
            }
            self.push(mark);
        } else if !among(name, DISPLAYS) {
            return self
                .refuse("Of LaTeX's environments, only matrices can be read, such as \\begin{pmatrix}.");
        }
        Ok(())
    }
}
