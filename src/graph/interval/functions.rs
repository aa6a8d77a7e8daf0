//! The functions of formulas, on intervals.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::{Interval, around, product_lack};
use crate::graph::Function;

/// The relative error allowed to `libm`, which is good to a few units in the last place.
const LIBM_ERROR: f64 = 8.0 * f64::EPSILON;

impl Interval {
    /// |a|.
    pub fn abs(self) -> Self {
        Self::new(self.low.max(-self.high).max(0.0), self.high.max(-self.low))
    }

    /// a².
    pub fn square(self) -> Self {
        let product = self.abs() * self.abs();
        Self::new(product.low.max(0.0), product.high)
    }

    /// √a.
    pub fn sqrt(self) -> Self {
        self.at_ends(|a| {
            let root = a.sqrt();
            around(root, a - root * root - product_lack(root, root))
        })
    }

    pub(super) fn sign(self) -> Self {
        self.at_ends(|a| Self::point(if a == 0.0 { 0.0 } else { a.signum() }))
    }

    pub(super) fn sigmoid(self) -> Self {
        let of = |a: f64| {
            let small = Self::point(-a.abs()).call(Function::Exp, Self::ZERO);
            (if a < 0.0 { small } else { Self::ONE }) / (Self::ONE + small)
        };
        self.at_ends(of).within(0.0, 1.0)
    }

    /// `function` of it, and of `second` if that takes two arguments.
    pub(super) fn call(self, function: Function, second: Self) -> Self {
        let at = |a: f64, b: f64| {
            let value = function.apply(a, b);
            let exact = a == 0.0 || (a == 1.0 && matches!(function, Function::Log | Function::Pow));
            Self::point(value).widened(if exact { 0.0 } else { LIBM_ERROR * value.abs() + f64::MIN_POSITIVE })
        };
        let ends = || self.at_ends(|a| at(a, second.low));
        match function {
            _ if !self.is_known() => Self::UNKNOWN,
            Function::Exp => ends().within(0.0, f64::MAX),
            Function::Log | Function::Log1p | Function::Expm1 | Function::Atan | Function::Asinh => ends(),
            Function::Erfc => ends().within(0.0, 2.0),
            Function::Floor => self.at_ends(|a| Self::point(a.floor())),
            Function::Tanh | Function::Erf => ends().within(-1.0, 1.0),
            Function::Sin => self.wave(ends(), FRAC_PI_2),
            Function::Cos => self.wave(ends(), 0.0),
            Function::Pow if !second.is_known() => Self::UNKNOWN,
            Function::Pow if second.width() == 0.0 && second.low.fract() == 0.0 => {
                if self.holds(0.0) {
                    ends().hull(at(0.0, second.low))
                } else {
                    ends()
                }
            }
            Function::Pow if self.low >= 0.0 => self.corners(second, at).within(0.0, f64::MAX),
            Function::Pow => Self::UNKNOWN,
        }
    }

    /// The range of a sine or a cosine that has a crest at `crest`, given its values at the `ends`.
    fn wave(self, ends: Self, crest: f64) -> Self {
        let slack = 1e-14 * (1.0 + self.abs().high);
        let passes = |at: f64| ((self.low - at) / TAU - slack).ceil() <= (self.high - at) / TAU + slack;
        let low = if passes(crest + PI) { -1.0 } else { ends.low };
        Self::new(low, if passes(crest) { 1.0 } else { ends.high }).within(-1.0, 1.0)
    }

    fn at_ends(self, of: impl Fn(f64) -> Self) -> Self {
        self.corners(Self::ZERO, |a, _| of(a))
    }

    fn within(self, low: f64, high: f64) -> Self {
        self.ends_with(Self { low, high }, f64::max, f64::min)
    }
}
