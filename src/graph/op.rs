//! The graph's operations, and what each one means on numbers.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Span;

/// A function that is not one machine instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Function {
    /// eᵃ.
    Exp,
    /// The natural logarithm.
    Log,
    /// The hyperbolic tangent.
    Tanh,
    /// The sine.
    Sin,
    /// The cosine.
    Cos,
    /// aᵇ, the only one with two arguments.
    Pow,
    /// The inverse tangent.
    Atan,
    /// The inverse hyperbolic sine.
    Asinh,
    /// log(1 + a), with all its digits near 0.
    Log1p,
    /// eᵃ − 1, with all its digits near 0.
    Expm1,
    /// The error function.
    Erf,
    /// 1 − erf(a), with all its digits in the tail.
    Erfc,
    /// The greatest whole number that is at most a.
    Floor,
}

impl Function {
    /// Every function, in the order of `function as usize`.
    pub const ALL: [Self; 13] = [
        Self::Exp,
        Self::Log,
        Self::Tanh,
        Self::Sin,
        Self::Cos,
        Self::Pow,
        Self::Atan,
        Self::Asinh,
        Self::Log1p,
        Self::Expm1,
        Self::Erf,
        Self::Erfc,
        Self::Floor,
    ];

    /// How many arguments it takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Exp | Self::Log | Self::Tanh | Self::Sin | Self::Cos => 1,
            Self::Atan | Self::Asinh | Self::Log1p | Self::Expm1 | Self::Erf | Self::Erfc | Self::Floor => 1,
            Self::Pow => 2,
        }
    }

    /// The value by `libm`, which gives the same bits on every machine.
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Exp => libm::exp(a),
            Self::Log => libm::log(a),
            Self::Tanh => libm::tanh(a),
            Self::Sin => libm::sin(a),
            Self::Cos => libm::cos(a),
            Self::Pow => libm::pow(a, b),
            Self::Atan => libm::atan(a),
            Self::Asinh => libm::asinh(a),
            Self::Log1p => libm::log1p(a),
            Self::Expm1 => libm::expm1(a),
            Self::Erf => libm::erf(a),
            Self::Erfc => libm::erfc(a),
            Self::Floor => libm::floor(a),
        }
    }
}

/// Rows of numbers that a node chooses among at run time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The numbers in each row.
    pub columns: usize,
    /// The rows, one after another.
    pub data: Rc<[f64]>,
}

impl Table {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.data.len() / self.columns
    }

    /// The bits of a word that [`Op::Gather`] reads as the row's number.
    pub fn row_mask(&self) -> usize {
        self.rows().next_power_of_two() - 1
    }

    /// [`Op::Gather`] of one column, as a function of the word.
    pub fn gatherer(&self, column: u32, shift: u8) -> impl Fn(f64) -> f64 {
        let mask = self.row_mask();
        move |word| self.entry((word.to_bits() >> shift) as usize & mask, column)
    }

    /// One entry, or NaN past the last row.
    pub fn entry(&self, row: usize, column: u32) -> f64 {
        self.data.get(row * self.columns + column as usize).copied().unwrap_or(f64::NAN)
    }
}

/// An operation on up to three 64-bit words `a`, `b`, `c`. A *mask* is a word of all ones or all zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    /// a + b.
    Add,
    /// a − b.
    Sub,
    /// a · b.
    Mul,
    /// a / b.
    Div,
    /// −a.
    Neg,
    /// |a|.
    Abs,
    /// √a.
    Sqrt,
    /// The mask of a < b.
    Less,
    /// The mask of a = b, for indices. These are whole numbers, so it jumps only where they do.
    Equal,
    /// b where the mask a is set, else c.
    Select,

    // Formulas also use these. The compiler expands them into the others.
    /// The smaller of a and b, or NaN if either is.
    Min,
    /// The larger of a and b, or NaN if either is.
    Max,
    /// −1, 0 or 1.
    Sign,
    /// 1 / (1 + e⁻ᵃ).
    Sigmoid,
    /// A function of a, or of a and b.
    Call(Function),
    /// The mask of the index a being this number or more.
    IndexFrom(u32),
    /// An entry of a table, in row a.
    Lookup {
        /// The table's number in the graph.
        table: u32,
        /// The column, from 0.
        column: u32,
    },

    // Only compiled programs use these.
    /// b if b < a, else a.
    Lower,
    /// b if a < b, else a.
    Higher,
    /// Bitwise and.
    And,
    /// Bitwise a and not b.
    AndNot,
    /// Bitwise or.
    Or,
    /// Bitwise exclusive or.
    Xor,
    /// The wrapping sum of two integers.
    IntAdd,
    /// The mask of a < b, for signed integers.
    IntLess,
    /// The bits of a, moved left.
    ShiftLeft(u8),
    /// The bits of a, moved right.
    ShiftRight(u8),
    /// An entry of a table, in the row that some bits of a give.
    Gather {
        /// The table's number in the graph.
        table: u32,
        /// The column, from 0.
        column: u32,
        /// The lowest of those bits, which all lie in one half of the word.
        shift: u8,
    },
    /// An entry of a table, in the row that some masks give. The table is laid out for a pair of lanes: each mask
    /// gives the row's number a bit for each lane, and each entry stands as the first lane's and the second's.
    Choose {
        /// The table's number in the graph.
        table: u32,
        /// The column, from 0. It takes two places in a row.
        column: u32,
        /// The number of masks, from 1 to 3.
        masks: u8,
    },
    /// a, unless it is NaN: then the function of b and c. It backs up an expansion outside its range.
    LibmFallback(Function),
    /// One of a lane's slots: the one whose number in the span is the low half of the word a, or else the last. b is
    /// any slot, and only says that lanes differ.
    Load(Span),

    // A matrix product works in a tape's scratch memory. Each a only says what must come first.
    /// Puts b in a place of the scratch memory.
    ScratchStore(u32),
    /// Multiplies a vector in the scratch memory by a matrix, and stores the result right after it.
    Product {
        /// A table with a matrix in each row, column after column. The low bits of b give the row.
        table: u32,
        /// The vector's first place.
        at: u32,
        /// The vector's length.
        width: u16,
    },
    /// What is in a place of the scratch memory.
    ScratchLoad(u32),
}

/// The operations that only compiled programs use, as a pattern. A match that names these and has no wildcard
/// stops compiling when formulas gain an operation.
macro_rules! machine_operations {
    () => {
        Op::Lower
            | Op::Higher
            | Op::And
            | Op::AndNot
            | Op::Or
            | Op::Xor
            | Op::IntAdd
            | Op::IntLess
            | Op::ShiftLeft(_)
            | Op::ShiftRight(_)
            | Op::Gather { .. }
            | Op::Choose { .. }
            | Op::LibmFallback(_)
            | Op::Load(_)
            | Op::ScratchStore(_)
            | Op::Product { .. }
            | Op::ScratchLoad(_)
    };
}
pub(super) use machine_operations;

impl Op {
    /// How many operands it reads.
    pub fn arity(self) -> usize {
        match self {
            Self::Select | Self::LibmFallback(_) => 3,
            Self::Choose { masks, .. } => masks.into(),
            Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Less | Self::Min | Self::Max => 2,
            Self::Lower | Self::Higher | Self::And | Self::AndNot | Self::Or | Self::Xor | Self::IntAdd => 2,
            Self::IndexFrom(_) => 1,
            Self::Equal | Self::IntLess | Self::Load(_) | Self::ScratchStore(_) | Self::Product { .. } => 2,
            Self::Neg | Self::Abs | Self::Sqrt | Self::Sign | Self::Sigmoid | Self::Lookup { .. } => 1,
            Self::ShiftLeft(_) | Self::ShiftRight(_) | Self::Gather { .. } | Self::ScratchLoad(_) => 1,
            Self::Call(function) => function.arity(),
        }
    }

    /// The result on numbers. This is the definition that every back end must match.
    #[inline(always)]
    pub fn apply(self, [a, b, c]: [f64; 3], tables: &[Table]) -> f64 {
        let (i, j, word) = (a.to_bits(), b.to_bits(), f64::from_bits);
        let pick = |first: bool, yes: f64, no: f64| if first { yes } else { no };
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Neg => -a,
            Self::Abs => a.abs(),
            Self::Sqrt => a.sqrt(),
            Self::Less => word(u64::from(a < b).wrapping_neg()),
            Self::Equal => word(u64::from(a == b).wrapping_neg()),
            Self::IndexFrom(first) => word(u64::from(f64::from(first) - 0.5 < a).wrapping_neg()),
            Self::Select => word((i & j) | (!i & c.to_bits())),
            Self::Min => pick(b < a || b.is_nan(), b, a),
            Self::Max => pick(a < b || b.is_nan(), b, a),
            Self::Sign => pick(a == 0.0, a, a.signum()),
            Self::Sigmoid => 1.0 / (1.0 + libm::exp(-a)),
            Self::Call(function) => function.apply(a, b),
            Self::Lookup { table, column } => tables[table as usize].entry(a as usize, column),
            Self::Lower => pick(b < a, b, a),
            Self::Higher => pick(a < b, b, a),
            Self::And => word(i & j),
            Self::AndNot => word(i & !j),
            Self::Or => word(i | j),
            Self::Xor => word(i ^ j),
            Self::IntAdd => word(i.wrapping_add(j)),
            Self::IntLess => word(u64::from((i as i64) < j as i64).wrapping_neg()),
            Self::ShiftLeft(bits) => word(i << bits),
            Self::ShiftRight(bits) => word(i >> bits),
            Self::Gather { table, column, shift } => tables[table as usize].gatherer(column, shift)(a),
            Self::Choose { table, column, masks } => {
                let row = (i & 0b11 | j & 0b1100 | c.to_bits() & 0b11_0000) as usize;
                tables[table as usize].entry(row & ((1 << (2 * masks)) - 1), 2 * column)
            }
            Self::LibmFallback(function) if a.is_nan() => function.apply(b, c),
            Self::Load(_) => f64::NAN,
            Self::LibmFallback(_) | Self::ScratchStore(_) | Self::Product { .. } | Self::ScratchLoad(_) => a,
        }
    }
}
