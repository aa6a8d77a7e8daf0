//! The pieces of mathematical type, in MathML Core and in LaTeX.
//!
//! Nothing here needs escaping: names hold only ASCII letters, digits, underscores and the + of k + 1.

use super::glyphs::among;
use super::tokens::NEXT;
use super::unicode::greek_letter;
use super::{Function, Ornament, ornamented};

/// The functions for which LaTeX has a command of the same name.
const LATEX_FUNCTIONS: &str = "exp log sin cos tan sinh cosh tanh min max";

/// A language to typeset in. In MathML, each method returns one element.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Notation {
    MathMl,
    Latex,
}

/// A symbol, as a character and as LaTeX.
#[derive(Clone, Copy)]
pub(super) struct Mark(&'static str, &'static str);

pub(super) const PLUS: Mark = Mark("+", "+");
pub(super) const MINUS: Mark = Mark("−", "-");
pub(super) const DOT: Mark = Mark("⋅", "\\cdot");
pub(super) const TIMES: Mark = Mark("×", "\\times");
pub(super) const EACH: Mark = Mark("⊙", "\\odot");
pub(super) const EQUALS: Mark = Mark("=", "=");
pub(super) const COMMA: Mark = Mark(",", ",");
pub(super) const COLON: Mark = Mark(":", ":");
const PRIME: Mark = Mark("′", "'");
pub(super) const FLOOR: [Mark; 2] = [Mark("⌊", "\\lfloor "), Mark("⌋", "\\rfloor")];
pub(super) const CEILING: [Mark; 2] = [Mark("⌈", "\\lceil "), Mark("⌉", "\\rceil")];
pub(super) const ROUND: [Mark; 2] = [Mark("(", "("), Mark(")", ")")];
pub(super) const SQUARE: [Mark; 2] = [Mark("[", "["), Mark("]", "]")];
pub(super) const BARS: [Mark; 2] = [Mark("|", "\\lvert "), Mark("|", "\\rvert")];
pub(super) const NORM: [Mark; 2] = [Mark("‖", "\\lVert "), Mark("‖", "\\rVert")];
pub(super) const ANGLES: [Mark; 2] = [Mark("⟨", "\\langle "), Mark("⟩", "\\rangle")];

/// The sign of a comparison.
pub(super) fn relation(function: Function) -> Option<Mark> {
    Some(match function {
        Function::Less => Mark("&lt;", "<"),
        Function::LessEqual => Mark("≤", "\\le"),
        Function::Greater => Mark("&gt;", ">"),
        Function::GreaterEqual => Mark("≥", "\\ge"),
        Function::Equal => EQUALS,
        Function::NotEqual => Mark("≠", "\\ne"),
        _ => return None,
    })
}

/// An operator as MathML that keeps its spaces at the start of a row.
pub(super) fn infix(mark: Mark) -> String {
    format!("<mo form=\"infix\">{}</mo>", mark.0)
}

/// Brackets as MathML that do not grow, for the two ends of what may break across lines.
pub(super) fn plain_fences(marks: [Mark; 2]) -> [String; 2] {
    marks.map(rigid)
}

fn rigid(mark: Mark) -> String {
    format!("<mo stretchy=\"false\" lspace=\"0\" rspace=\"0\">{}</mo>", mark.0)
}

use Notation::{Latex, MathMl};

impl Notation {
    fn pick(self, mathml: &str, latex: &str) -> String {
        if self == MathMl { mathml } else { latex }.into()
    }

    /// Parts side by side.
    pub fn row(self, mut parts: Vec<String>) -> String {
        match self {
            _ if parts.len() == 1 => parts.remove(0),
            MathMl => format!("<mrow>{}</mrow>", parts.concat()),
            Latex => parts.join(" ").replace(" ,", ","),
        }
    }

    pub fn operator(self, mark: Mark) -> String {
        self.pick(&format!("<mo>{}</mo>", mark.0), mark.1)
    }

    /// An operator with no space around it.
    pub fn tight(self, mark: Mark) -> String {
        self.pick(&format!("<mo lspace=\"0\" rspace=\"0\">{}</mo>", mark.0), mark.1)
    }

    pub fn negative(self, operand: String) -> String {
        match self {
            MathMl => self.row(vec![self.operator(MINUS), operand]),
            Latex => format!("-{operand}"),
        }
    }

    pub fn thin_space(self) -> String {
        self.pick("<mspace width=\"0.1667em\"></mspace>", "\\,")
    }

    pub fn slash(self) -> String {
        self.pick("<mo lspace=\"0\" rspace=\"0\" stretchy=\"false\">/</mo>", "/")
    }

    pub fn transpose_mark(self) -> String {
        self.pick("<mi mathvariant=\"normal\">⊤</mi>", "\\top")
    }

    pub fn bold_one(self) -> String {
        self.pick("<mn>𝟏</mn>", "\\mathbf{1}")
    }

    pub fn nabla(self) -> String {
        self.pick("<mi mathvariant=\"normal\">∇</mi>", "\\nabla")
    }

    pub fn digits(self, digits: &str) -> String {
        self.pick(&format!("<mn>{digits}</mn>"), digits)
    }

    /// A number that is not negative, with a power of ten if it is very large or small.
    pub fn number(self, value: f64) -> String {
        if !value.is_finite() {
            return if value.is_nan() {
                self.word("undefined")
            } else {
                self.pick("<mi>∞</mi>", "\\infty")
            };
        }
        let scientific = format!("{value:e}");
        let Some((mantissa, exponent)) = scientific.split_once('e').filter(|_| is_scientific(value)) else {
            return self.digits(&value.to_string());
        };
        let exponent = match exponent.strip_prefix('-') {
            Some(size) => self.negative(self.digits(size)),
            None => self.digits(exponent),
        };
        let power = self.superscript(&self.digits("10"), &exponent);
        if mantissa == "1" {
            power
        } else {
            self.row(vec![self.digits(mantissa), self.operator(TIMES), power])
        }
    }

    /// A name with its subscript: `A21` is A₂₁, `alpha_k` is αₖ, and `x_bar` is x̄.
    pub fn name(self, name: &str) -> String {
        if let Some(plain) = name.strip_suffix('\'') {
            // The font's prime is raised already.
            return match self {
                MathMl => self.row(vec![self.name(plain), self.tight(PRIME)]),
                Latex => format!("{{{}'}}", self.name(plain)),
            };
        }
        let (name, ornament) = ornamented(name);
        let (head, tail) = name.split_once('_').unwrap_or((&name, ""));
        let base = head.trim_end_matches(|last: char| last.is_ascii_digit());
        let mut below = Vec::new();
        for part in [&head[base.len()..]].into_iter().chain(tail.split('_')).filter(|part| !part.is_empty()) {
            below.extend((!below.is_empty()).then(|| self.operator(COMMA)));
            below.push(if part.bytes().all(|byte| byte.is_ascii_digit()) {
                self.digits(part)
            } else if let Some(index) = part.strip_suffix(NEXT) {
                self.row(vec![self.word(index), self.tight(PLUS), self.digits("1")])
            } else {
                self.word(part)
            });
        }
        let letter = match ornament {
            Some(Ornament::Bar) => self.accented(base, Mark("¯", "\\bar")),
            Some(Ornament::Hat) => self.accented(base, Mark("ˆ", "\\hat")),
            Some(Ornament::Tilde) => self.accented(base, Mark("˜", "\\tilde")),
            Some(Ornament::Star) | None => self.word(base),
        };
        let whole = if below.is_empty() { letter } else { self.subscript(&letter, &self.row(below)) };
        if ornament != Some(Ornament::Star) {
            return whole;
        }
        // An exponent may follow, and LaTeX refuses two superscripts.
        let starred = self.superscript(&whole, &self.tight(Mark("∗", "*")));
        if self == Latex { format!("{{{starred}}}") } else { starred }
    }

    fn accented(self, letter: &str, accent: Mark) -> String {
        match self {
            MathMl => format!("<mover accent=\"true\">{}{}</mover>", self.word(letter), rigid(accent)),
            Latex => format!("{}{{{}}}", accent.1, self.word(letter)),
        }
    }

    fn word(self, word: &str) -> String {
        match (self, greek_letter(word)) {
            (MathMl, Some(letter @ 'Α'..='Ω')) => format!("<mi mathvariant=\"normal\">{letter}</mi>"),
            (MathMl, Some(letter)) => format!("<mi>{letter}</mi>"),
            (MathMl, None) if word.len() == 2 => {
                self.row(word.chars().map(|letter| format!("<mi>{letter}</mi>")).collect())
            }
            (MathMl, None) => format!("<mi>{word}</mi>"),
            (Latex, Some('ε' | 'φ')) => format!("\\var{word}"),
            (Latex, Some(_)) => format!("\\{word}"),
            (Latex, None) if word.len() <= 2 => word.into(),
            (Latex, None) => format!("\\mathrm{{{word}}}"),
        }
    }

    pub fn function_name(self, name: &str) -> String {
        let base = if name.starts_with("log") {
            name.trim_end_matches(|last: char| last.is_ascii_digit())
        } else {
            name
        };
        let word = match self {
            MathMl => format!("<mi>{base}</mi>"),
            Latex if among(base, LATEX_FUNCTIONS) => format!("\\{base}"),
            Latex => format!("\\operatorname{{{base}}}"),
        };
        if base == name { word } else { self.subscript(&word, &self.digits(&name[base.len()..])) }
    }

    pub fn applied(self, function: String, arguments: String) -> String {
        match self {
            MathMl => self.row(vec![function, "<mo>\u{2061}</mo>".into(), arguments]),
            Latex => function + &arguments,
        }
    }

    /// Brackets, which grow only around what is taller than a line.
    pub fn fenced(self, [open, close]: [Mark; 2], inside: &str) -> String {
        let tall = ["<mfrac", "<mtable", "\\frac", "\\begin"].iter().any(|piece| inside.contains(piece));
        let fence = |mark: Mark, form: &str| {
            format!("<mo form=\"{form}\" stretchy=\"{tall}\" lspace=\"0\" rspace=\"0\">{}</mo>", mark.0)
        };
        match self {
            MathMl => self.row(vec![fence(open, "prefix"), inside.into(), fence(close, "postfix")]),
            Latex if tall => format!("\\left{}{inside}\\right{}", open.1, close.1),
            Latex => format!("{}{inside}{}", open.1, close.1),
        }
    }

    pub fn fraction(self, above: &str, below: &str) -> String {
        match self {
            MathMl => format!("<mfrac>{above}{below}</mfrac>"),
            Latex => format!("\\frac{{{above}}}{{{below}}}"),
        }
    }

    pub fn subscript(self, base: &str, below: &str) -> String {
        match self {
            MathMl => format!("<msub>{base}{below}</msub>"),
            Latex => format!("{base}_{{{below}}}"),
        }
    }

    pub fn superscript(self, base: &str, above: &str) -> String {
        match (self, base.strip_prefix("<msub>").and_then(|inside| inside.strip_suffix("</msub>"))) {
            (MathMl, Some(inside)) => format!("<msubsup>{inside}{above}</msubsup>"),
            (MathMl, None) => format!("<msup>{base}{above}</msup>"),
            (Latex, _) => format!("{base}^{{{above}}}"),
        }
    }

    pub fn root(self, radicand: &str, cube: bool) -> String {
        match (self, cube) {
            (MathMl, false) => format!("<msqrt>{radicand}</msqrt>"),
            (MathMl, true) => format!("<mroot>{radicand}<mn>3</mn></mroot>"),
            (Latex, false) => format!("\\sqrt{{{radicand}}}"),
            (Latex, true) => format!("\\sqrt[3]{{{radicand}}}"),
        }
    }

    pub fn matrix(self, rows: &[Vec<String>]) -> String {
        let join = |between_cells: &str, between_rows: &str| {
            rows.iter().map(|row| row.join(between_cells)).collect::<Vec<_>>().join(between_rows)
        };
        match self {
            MathMl => {
                let cells = join("</mtd><mtd>", "</mtd></mtr><mtr><mtd>");
                self.fenced(SQUARE, &format!("<mtable><mtr><mtd>{cells}</mtd></mtr></mtable>"))
            }
            Latex => format!("\\begin{{bmatrix}} {} \\end{{bmatrix}}", join(" & ", " \\\\ ")),
        }
    }
}

/// Whether a number is set with a power of ten.
pub(super) fn is_scientific(value: f64) -> bool {
    value != 0.0 && !(1e-4..1e7).contains(&value)
}
