//! Named ways to add an operation to a graph.

use super::{Function, Graph, Node, Op};

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident($($operand:ident),+) = $op:expr;)+) => {
        impl Graph {
            $($(#[$doc])* pub fn $name(&mut self, $($operand: Node),+) -> Node {
                self.apply($op, &[$($operand),+])
            })+
        }
    };
}

operations! {
    /// a + b.
    add(a, b) = Op::Add;
    /// a − b.
    sub(a, b) = Op::Sub;
    /// a · b.
    mul(a, b) = Op::Mul;
    /// a / b.
    div(a, b) = Op::Div;
    /// −a.
    neg(a) = Op::Neg;
    /// |a|.
    abs(a) = Op::Abs;
    /// √a.
    sqrt(a) = Op::Sqrt;
    /// −1, 0 or 1.
    sign(a) = Op::Sign;
    /// The smaller of the two.
    min(a, b) = Op::Min;

    /// eᵃ.
    exp(a) = Op::Call(Function::Exp);
    /// The natural logarithm.
    log(a) = Op::Call(Function::Log);
    /// The hyperbolic tangent.
    tanh(a) = Op::Call(Function::Tanh);
    /// The sine.
    sin(a) = Op::Call(Function::Sin);
    /// The cosine.
    cos(a) = Op::Call(Function::Cos);
    /// 1 / (1 + e⁻ᵃ).
    sigmoid(a) = Op::Sigmoid;
    /// aᵇ. A small whole literal exponent gives a product, and ½ a root.
    pow(a, b) = Op::Call(Function::Pow);
    /// The mask of a < b, for [`Self::select`].
    less(a, b) = Op::Less;
    /// `yes` where `mask` is set, else `no`.
    select(mask, yes, no) = Op::Select;
    /// The bits set in both.
    and(a, b) = Op::And;
    /// The bits set in either.
    or(a, b) = Op::Or;
    /// The bits set in just one.
    xor(a, b) = Op::Xor;
}

impl Graph {
    /// A function of one argument.
    pub fn call(&mut self, function: Function, a: Node) -> Node {
        self.apply(Op::Call(function), &[a])
    }

    /// `op` on a node and a literal.
    pub fn with(&mut self, op: Op, a: Node, literal: f64) -> Node {
        let b = self.constant(literal);
        self.apply(op, &[a, b])
    }

    /// `op` on a node and a literal word.
    pub fn with_bits(&mut self, op: Op, a: Node, bits: u64) -> Node {
        self.with(op, a, f64::from_bits(bits))
    }

    /// One column of a table, in the row that the low bits of `word` give.
    pub fn gather(&mut self, table: u32, column: u32, word: Node) -> Node {
        self.apply(Op::Gather { table, column, shift: 0 }, &[word])
    }

    /// 1 − a.
    pub fn complement(&mut self, a: Node) -> Node {
        let one = self.constant(1.0);
        self.sub(one, a)
    }

    /// sin(πa), which changes sign wherever floor(a) jumps.
    pub fn zero_where_whole(&mut self, a: Node) -> Node {
        let angle = self.with(Op::Mul, a, std::f64::consts::PI);
        self.sin(angle)
    }

    /// a · b + c, rounded twice.
    pub fn mul_add(&mut self, a: Node, b: Node, c: Node) -> Node {
        let product = self.mul(a, b);
        self.add(product, c)
    }

    /// A whole power, by repeated squaring.
    pub fn powi(&mut self, base: Node, exponent: i32) -> Node {
        let one = self.constant(1.0);
        let (mut power, mut square, mut rest) = (one, base, exponent.unsigned_abs());
        while rest > 0 {
            if rest % 2 == 1 {
                power = self.mul(power, square);
            }
            square = self.mul(square, square);
            rest /= 2;
        }
        if exponent < 0 { self.div(one, power) } else { power }
    }

    /// The sum of `terms`, in pairs, which rounds less than a running sum and runs in parallel.
    pub fn sum(&mut self, terms: &[Node]) -> Node {
        match terms {
            [] => self.constant(0.0),
            [only] => *only,
            _ => {
                let (left, right) = terms.split_at(terms.len() / 2);
                let (left, right) = (self.sum(left), self.sum(right));
                self.add(left, right)
            }
        }
    }

    /// `op` on each pair of `a` and `b`.
    pub fn zip(&mut self, op: Op, a: &[Node], b: &[Node]) -> Vec<Node> {
        a.iter().zip(b).map(|(&a, &b)| self.apply(op, &[a, b])).collect()
    }

    /// The product of a matrix of parameters, given by its `rows`, and `vector`.
    pub fn times(&mut self, rows: &[Vec<f64>], vector: &[Node]) -> Vec<Node> {
        let entry = |row: &Vec<f64>| {
            let row = self.parameters(row);
            self.dot(&row, vector)
        };
        rows.iter().map(entry).collect()
    }

    /// The inner product.
    pub fn dot(&mut self, a: &[Node], b: &[Node]) -> Node {
        let products = self.zip(Op::Mul, a, b);
        self.sum(&products)
    }
}
