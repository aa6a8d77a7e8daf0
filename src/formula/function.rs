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
}

use Function::*;

/// Each function's spellings. The first is the one that is typeset.
pub(super) const SPELLINGS: &[(Function, &str)] = &[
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

impl Function {
    /// The function that `name` spells, in upper or lower case.
    pub(super) fn named(name: &str) -> Option<Self> {
        let spells = |spellings: &str| spellings.split(' ').any(|known| known.eq_ignore_ascii_case(name));
        SPELLINGS.iter().find(|(_, spellings)| spells(spellings)).map(|&(function, _)| function)
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        let spellings = SPELLINGS.iter().find(|(function, _)| *function == self);
        spellings.and_then(|(_, spellings)| spellings.split(' ').next()).unwrap_or("norm")
    }

    /// How many arguments it takes.
    pub(super) fn arity(self) -> RangeInclusive<usize> {
        match self {
            Min | Max => 1..=usize::MAX,
            Pow | Dot | Outer => 2..=2,
            Clip => 3..=3,
            _ => 1..=1,
        }
    }

    /// Whether print leaves out its brackets, as in `sin x`. The names of the other functions are
    /// free for params, since only a bracket makes them a call.
    pub(super) fn may_go_bare(self) -> bool {
        matches!(self, Exp | Log | Log2 | Log10 | Sqrt | Cbrt | Sin | Cos | Tan | Sinh | Cosh | Tanh)
    }
}
