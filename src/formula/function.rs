//! The functions that a formula may call, and their spellings.

use std::ops::RangeInclusive;

/// A built-in function. Those of one number apply to each entry of a vector or matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Exp,
    Log,
    Log2,
    Log10,
    Sqrt,
    Cbrt,
    Abs,
    Sign,
    Sin,
    Cos,
    Tan,
    Sinh,
    Cosh,
    Tanh,
    /// 1/(1 + e⁻ˣ).
    Sigmoid,
    /// log(1 + eˣ).
    Softplus,
    /// max(x, 0).
    Relu,
    /// The power of each entry, also of a matrix.
    Pow,
    /// Of several arguments entry by entry, or of the entries of one.
    Min,
    Max,
    /// `clip(x, low, high)`.
    Clip,
    Sum,
    Mean,
    Softmax,
    Dot,
    Outer,
    /// The Euclidean norm.
    Norm,
    /// `|x|`: the same as `Norm`, and typeset with single bars.
    Bars,
    Transpose,
    /// The diagonal matrix of a vector.
    Diag,
    /// The identity matrix of a given size.
    Eye,
    Asin,
    Acos,
    Atan,
    Asinh,
    Acosh,
    Atanh,
    /// log(1 + x).
    Log1p,
    /// eˣ − 1.
    Expm1,
    Erf,
    Erfc,
    Floor,
    Ceil,
    /// `mod(a, b)`, which has the sign of b.
    Mod,
    /// The place of the first greatest entry, from 1.
    Argmax,
    Argmin,
    /// `onehot(place, length)`.
    Onehot,
    LogSumExp,
    Zeros,
    /// Print's bold 1 has no argument until its formula is resolved.
    Ones,
    /// `if(test, a, b)`.
    If,
    /// This and the next five are comparisons, which give 1 or 0.
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
}

use Function::*;

/// Spellings that are a call whatever is defined. A function's first spelling is the one that is typeset.
const RESERVED: &[(Function, &str)] = &[
    (Exp, "exp"),
    (Log, "log ln"),
    (Log2, "log2"),
    (Log10, "log10"),
    (Sqrt, "sqrt"),
    (Cbrt, "cbrt"),
    (Abs, "abs fabs absolute"),
    (Sign, "sign sgn"),
    (Sin, "sin"),
    (Cos, "cos"),
    (Tan, "tan"),
    (Sinh, "sinh"),
    (Cosh, "cosh"),
    (Tanh, "tanh"),
    (Sigmoid, "sigmoid expit logistic"),
    (Softplus, "softplus"),
    (Relu, "relu"),
    (Pow, "pow power"),
    (Min, "min minimum"),
    (Max, "max maximum"),
    (Clip, "clip clamp"),
    (Sum, "sum"),
    (Mean, "mean"),
    (Softmax, "softmax"),
    (Dot, "dot inner matmul"),
    (Outer, "outer"),
    (Norm, "norm"),
    (Transpose, "transpose"),
    (Diag, "diag"),
    (Eye, "eye identity"),
];

/// Spellings that give way to a defined name, so that a new function changes no scenario. New ones go here.
const YIELDING: &[(Function, &str)] = &[
    (Min, "amin pmin"),
    (Max, "amax pmax"),
    (Asin, "asin arcsin"),
    (Acos, "acos arccos"),
    (Atan, "atan arctan"),
    (Asinh, "asinh arcsinh arsinh"),
    (Acosh, "acosh arccosh arcosh"),
    (Atanh, "atanh arctanh artanh"),
    (Log1p, "log1p"),
    (Expm1, "expm1"),
    (Erf, "erf"),
    (Erfc, "erfc"),
    (Floor, "floor"),
    (Ceil, "ceil ceiling"),
    (Mod, "mod"),
    (Argmax, "argmax"),
    (Argmin, "argmin"),
    (Onehot, "onehot"),
    (LogSumExp, "logsumexp"),
    (Zeros, "zeros"),
    (Ones, "ones"),
    (If, "if where ifelse"),
    (Less, "less"),
    (LessEqual, "less_equal"),
    (Greater, "greater"),
    (GreaterEqual, "greater_equal"),
    (Equal, "equal"),
    (NotEqual, "not_equal"),
];

fn find(table: &[(Function, &str)], name: &str) -> Option<Function> {
    let spells = |spellings: &str| spellings.split(' ').any(|known| known.eq_ignore_ascii_case(name));
    table.iter().find(|(_, spellings)| spells(spellings)).map(|&(function, _)| function)
}

impl Function {
    /// Every function. Some come twice.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        RESERVED.iter().chain(YIELDING).map(|&(function, _)| function)
    }

    /// Whether `name` spells a function even where it is also defined.
    pub(super) fn is_reserved(name: &str) -> bool {
        find(RESERVED, name).is_some()
    }

    pub(super) fn is_comparison(self) -> bool {
        matches!(self, Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual)
    }

    /// Whether it works along a vector, so that NumPy gives it an axis.
    pub(super) fn has_axis(self) -> bool {
        matches!(self, Min | Max | Sum | Mean | Softmax | Norm | Argmax | Argmin | LogSumExp)
    }

    /// The function that `name` spells, in upper or lower case.
    pub(super) fn named(name: &str) -> Option<Self> {
        find(RESERVED, name).or_else(|| find(YIELDING, name))
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        let spellings = RESERVED.iter().chain(YIELDING).find(|(function, _)| *function == self);
        spellings.and_then(|(_, spellings)| spellings.split(' ').next()).unwrap_or("norm")
    }

    /// How many arguments it takes.
    pub(super) fn arity(self) -> RangeInclusive<usize> {
        match self {
            Min | Max => 1..=usize::MAX,
            Pow | Dot | Outer | Mod | Onehot => 2..=2,
            _ if self.is_comparison() => 2..=2,
            Zeros | Ones => 1..=2,
            Clip | If => 3..=3,
            _ => 1..=1,
        }
    }

    /// Whether print leaves out its brackets, as in `sin x`. The names of the other functions are
    /// free for params, since only a bracket makes them a call.
    pub(super) fn may_go_bare(self) -> bool {
        matches!(self, Exp | Log | Log2 | Log10 | Sqrt | Cbrt | Sin | Cos | Tan | Sinh | Cosh | Tanh)
    }
}
