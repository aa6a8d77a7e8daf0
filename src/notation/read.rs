//! Notation → a tree. It is read symbol by symbol, and any text is some tree.

use crate::formula::unicode;

/// Deeper groups are read flat, which bounds the recursion of the reader and of the writers.
const MAX_DEPTH: usize = 12;
/// Pairs of letters that are one word. Any other pair is two variables.
const SHORT_WORDS: [&str; 7] = ["ln", "tr", "Re", "Im", "TD", "RR", "of"];

/// A piece of notation. The spellings of one symbol, such as `alpha`, `\alpha` and `α`, give the same piece.
pub(super) enum Node {
    /// White space.
    Space,
    /// An upright name in ASCII letters, such as `MSE` or `tr`.
    Word(String),
    /// One variable, or two that touch, such as the `xy` of a cross term.
    Letters(String),
    /// Digits and decimal points.
    Number(String),
    /// An operator, a bracket or any other mark. A quotient keeps its slash, as suits a line of prose.
    Symbol(char),
    /// Pieces that take a script together. Brackets, if it has any, are among them.
    Group(Vec<Node>),
    /// A square root.
    Root(Vec<Node>),
    /// A piece with a combining accent.
    Accented(Box<Node>, char),
    /// A piece with a subscript, a superscript or both. The base is never itself `Scripted`.
    Scripted { base: Box<Node>, below: Vec<Node>, above: Vec<Node> },
}

/// The pieces of `notation`, in order.
pub(super) fn read(notation: &str) -> Vec<Node> {
    Reader { rest: notation, depth: 0 }.row(None).0
}

/// Whether `mark` is an accent that belongs to the character before it.
pub(crate) fn is_accent(mark: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&mark)
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn skip(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: &dyn Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|next| !wanted(next)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Everything up to `close`, which is consumed, and whether `close` came before the end.
    fn row(&mut self, close: Option<char>) -> (Vec<Node>, bool) {
        let mut row = Vec::new();
        self.depth += 1;
        let closed = loop {
            let node = match self.peek() {
                None => break false,
                Some(next) if Some(next) == close => break self.skip(next),
                Some(next) if next.is_whitespace() => {
                    self.take_while(&char::is_whitespace);
                    Node::Space
                }
                // A script of nothing, as in `m$^2$`.
                Some('_' | '^') => self.scripted(Node::Group(Vec::new())),
                Some(_) => {
                    let base = self.atom();
                    self.scripted(base)
                }
            };
            row.push(node);
        };
        self.depth -= 1;
        (row, closed)
    }

    /// One word, number, mark or bracketed group. There must be a character left.
    fn atom(&mut self) -> Node {
        self.skip('\\');
        let Some(first) = self.peek() else { return Node::Symbol('\\') };
        if first.is_ascii_digit() {
            return self.number();
        }
        if first.is_ascii_alphabetic() {
            return self.word();
        }
        self.skip(first);
        let accented = |letter: &str, accent| Node::Accented(Node::Letters(letter.into()).into(), accent);
        match first {
            '(' | '[' | '{' | '⟨' if self.depth < MAX_DEPTH => self.bracketed(first),
            '√' if self.depth < MAX_DEPTH => Node::Root(self.argument()),
            'ḡ' => accented("g", '\u{304}'),
            'ȳ' => accented("y", '\u{304}'),
            'ŷ' => accented("y", '\u{302}'),
            '\'' => Node::Symbol('′'),
            '-' => Node::Symbol('−'),
            '*' | '⋅' => Node::Symbol('·'),
            '<' if self.skip('=') => Node::Symbol('≤'),
            '>' if self.skip('=') => Node::Symbol('≥'),
            _ if first.is_alphanumeric() || first == '∞' => Node::Letters(first.into()),
            _ => Node::Symbol(first),
        }
    }

    /// A group with its brackets. An interval such as (0, 1] never closes, and shows its own ends.
    fn bracketed(&mut self, open: char) -> Node {
        let (mut row, closed) = self.row(Some(closer(open)));
        row.insert(0, Node::Symbol(open));
        if closed {
            row.push(Node::Symbol(closer(open)));
        }
        Node::Group(row)
    }

    /// A number. `2e-7` is 2×10⁻⁷, and `1e-7` is 10⁻⁷.
    fn number(&mut self) -> Node {
        let mantissa = self.take_while(&|next| next.is_ascii_digit() || next == '.');
        let after_e = self.rest.strip_prefix('e').unwrap_or_default();
        let digits = after_e.strip_prefix(['-', '−']).unwrap_or(after_e);
        if !digits.starts_with(|next: char| next.is_ascii_digit()) {
            return Node::Number(mantissa.into());
        }
        self.rest = digits;
        let mut above = vec![Node::Number(self.take_while(&|next| next.is_ascii_digit()).into())];
        if digits.len() < after_e.len() {
            above.insert(0, Node::Symbol('−'));
        }
        let power = Node::Scripted { base: Node::Number("10".into()).into(), below: Vec::new(), above };
        Node::Group(match mantissa {
            "1" => vec![power],
            _ => vec![Node::Number(mantissa.into()), Node::Symbol('×'), power],
        })
    }

    /// Letters, with any digits after them as a subscript.
    fn word(&mut self) -> Node {
        let word = self.take_while(&|next| next.is_ascii_alphabetic());
        let base = match unicode::greek_letter(word) {
            Some(greek) => Node::Letters(greek.into()),
            None if word == "sqrt" && self.depth < MAX_DEPTH => return Node::Root(self.argument()),
            None if word.len() > 2 || SHORT_WORDS.contains(&word) => Node::Word(word.into()),
            None => Node::Letters(word.into()),
        };
        match self.take_while(&|next| next.is_ascii_digit()) {
            "" => base,
            digits => Node::Scripted {
                base: base.into(),
                below: vec![Node::Number(digits.into())],
                above: Vec::new(),
            },
        }
    }

    /// What follows `_`, `^` or a root: one atom with its sign, or a group without its brackets.
    fn argument(&mut self) -> Vec<Node> {
        self.take_while(&char::is_whitespace);
        self.depth += 1;
        let argument = match self.peek() {
            None => Vec::new(),
            Some(open @ ('{' | '(')) if self.depth < MAX_DEPTH && self.skip(open) => {
                self.row(Some(closer(open))).0
            }
            Some('*') if self.skip('*') => vec![Node::Symbol('∗')],
            Some(minus @ ('-' | '−')) if self.depth < MAX_DEPTH && self.skip(minus) => {
                let mut signed = self.argument();
                signed.insert(0, Node::Symbol('−'));
                signed
            }
            Some(_) => vec![self.atom()],
        };
        self.depth -= 1;
        argument
    }

    /// `base` with the accent and the scripts that follow it.
    fn scripted(&mut self, base: Node) -> Node {
        let (mut base, mut below, mut above) = match base {
            Node::Scripted { base, below, above } => (*base, below, above),
            base => (base, Vec::new(), Vec::new()),
        };
        if let Some(accent) = self.take_while(&is_accent).chars().next() {
            base = Node::Accented(base.into(), accent);
        }
        // A star with nothing to multiply marks an equilibrium.
        let is_star = |after: &str| !after.starts_with(|next: char| next.is_alphanumeric() || next == '(');
        loop {
            if let Some(mut lowered) = self.small_characters(unicode::subscript) {
                below.append(&mut lowered);
            } else if let Some(mut raised) = self.small_characters(unicode::superscript) {
                above.append(&mut raised);
            } else if self.skip('_') {
                below.append(&mut self.argument());
            } else if self.skip('^') || self.rest.strip_prefix('*').is_some_and(is_star) {
                above.append(&mut self.argument());
            } else if below.is_empty() && above.is_empty() {
                return base;
            } else {
                return Node::Scripted { base: base.into(), below, above };
            }
        }
    }

    /// A run of Unicode's own raised or lowered characters, such as the ⁻¹ of A⁻¹, if one comes next.
    fn small_characters(&mut self, meaning: fn(char) -> Option<char>) -> Option<Vec<Node>> {
        let plain: String =
            self.take_while(&|next| meaning(next).is_some()).chars().filter_map(meaning).collect();
        (!plain.is_empty()).then(|| Reader { rest: &plain, depth: self.depth }.row(None).0)
    }
}

fn closer(open: char) -> char {
    match open {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        _ => '⟩',
    }
}
