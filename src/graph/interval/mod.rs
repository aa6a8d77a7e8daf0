//! Interval arithmetic: bounds that hold at every point of a box, rounding included.
//!
//! An [`Enclosure`] bounds some nodes and their slopes over a box, and [`maximise`] sharpens such bounds by bisection.

mod enclosure;
mod functions;
mod search;

use std::ops::{Add, Div, Mul, Neg, Sub};

pub use enclosure::{Enclosed, Enclosure};
pub use search::{Estimate, Goal, Maximum, maximise};

/// The numbers from `low` to `high`. Results are rounded outwards, unless they are exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The least.
    pub low: f64,
    /// The greatest.
    pub high: f64,
}

impl Interval {
    /// What may be infinite or undefined.
    pub const UNKNOWN: Self = Self { low: f64::NAN, high: f64::NAN };
    /// Just 0.
    pub const ZERO: Self = Self { low: 0.0, high: 0.0 };
    /// Just 1.
    pub const ONE: Self = Self { low: 1.0, high: 1.0 };

    /// The interval with these ends, which is unknown unless both are finite.
    pub fn new(low: f64, high: f64) -> Self {
        if low.is_finite() && high.is_finite() { Self { low, high } } else { Self::UNKNOWN }
    }

    /// One number.
    pub fn point(value: f64) -> Self {
        Self::new(value, value)
    }

    /// The box that holds only `point`.
    pub fn points(point: &[f64]) -> Vec<Self> {
        point.iter().map(|&value| Self::point(value)).collect()
    }

    /// Whether it has ends.
    pub fn is_known(self) -> bool {
        !self.low.is_nan()
    }

    /// Whether it is known to hold `value`.
    pub fn holds(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    /// The distance between the ends.
    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// The number halfway.
    pub fn middle(self) -> f64 {
        self.low + self.width() / 2.0
    }

    /// The upper end, which is infinite if it is unknown.
    pub fn most(self) -> f64 {
        if self.is_known() { self.high } else { f64::INFINITY }
    }

    /// With `room` more on each side.
    pub fn widened(self, room: f64) -> Self {
        self + Self::new(-room, room)
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        self.ends_with(other, f64::min, f64::max)
    }

    /// What two bounds on the same thing say together.
    pub fn meet(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// The number in it with the fewest digits.
    pub fn simplest(self) -> f64 {
        if self.holds(0.0) {
            return 0.0;
        }
        let coarsest = libm::log10(self.width()).ceil();
        let multiple = |exponent: f64| {
            let scale = libm::pow(10.0, exponent.abs());
            if exponent < 0.0 {
                (self.middle() * scale).round() / scale
            } else {
                (self.middle() / scale).round() * scale
            }
        };
        [coarsest, coarsest - 1.0]
            .into_iter()
            .map(multiple)
            .find(|&at| self.holds(at))
            .unwrap_or(self.middle())
    }

    /// A number with few digits in the middle third. Splitting there meets the round numbers at which formulas are special.
    pub fn centre(self) -> f64 {
        let third = self.width() / 3.0;
        if third > 0.0 { Self::new(self.low + third, self.high - third).simplest() } else { self.low }
    }

    /// The inner product.
    pub fn dot(a: impl IntoIterator<Item = Self>, b: impl IntoIterator<Item = Self>) -> Self {
        a.into_iter().zip(b).fold(Self::ZERO, |sum, (a, b)| sum + a * b)
    }

    /// The square of the Euclidean norm.
    pub fn squares(vector: &[Self]) -> Self {
        vector.iter().fold(Self::ZERO, |sum, entry| sum + entry.square())
    }

    fn ends_with(self, other: Self, low: fn(f64, f64) -> f64, high: fn(f64, f64) -> f64) -> Self {
        if !(self.is_known() && other.is_known()) {
            return Self::UNKNOWN;
        }
        Self { low: low(self.low, other.low), high: high(self.high, other.high) }
    }

    /// The hull of `of` at the corners, for a function that is monotone in each argument.
    #[inline(always)]
    fn corners(self, other: Self, of: impl Fn(f64, f64) -> Self) -> Self {
        let side = |a: f64| {
            let first = of(a, other.low);
            if other.low == other.high { first } else { first.hull(of(a, other.high)) }
        };
        if self.low == self.high { side(self.low) } else { side(self.low).hull(side(self.high)) }
    }
}

/// The floats around a true result, given the `nearest` and the sign of what that lacks. NaN is either sign.
fn around(nearest: f64, lack: f64) -> Interval {
    let low = if lack >= 0.0 { nearest } else { nearest.next_down() };
    Interval::new(low, if lack <= 0.0 { nearest } else { nearest.next_up() })
}

/// By Knuth's error-free sum.
fn sum(a: f64, b: f64) -> Interval {
    let nearest = a + b;
    let part = nearest - a;
    around(nearest, (a - (nearest - part)) + (b - part))
}

/// What the rounded a · b lacks, by Dekker's error-free product. It is NaN near underflow and overflow.
fn product_lack(a: f64, b: f64) -> f64 {
    let halves = |value: f64| {
        let scaled = 134_217_729.0 * value;
        let head = scaled - (scaled - value);
        (head, value - head)
    };
    if !(1e-280..1e280).contains(&(a * b).abs()) {
        return if a == 0.0 || b == 0.0 { 0.0 } else { f64::NAN };
    }
    let ((a_head, a_tail), (b_head, b_tail)) = (halves(a), halves(b));
    a_head * b_head - a * b + a_head * b_tail + a_tail * b_head + a_tail * b_tail
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(sum(self.low, other.low).low, sum(self.high, other.high).high)
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low }
    }
}

impl Sub for Interval {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.corners(other, |a, b| around(a * b, product_lack(a, b)))
    }
}

impl Div for Interval {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        if other.holds(0.0) {
            return Self::UNKNOWN;
        }
        self.corners(other, |a, b| {
            let nearest = a / b;
            around(nearest, (a - nearest * b - product_lack(nearest, b)) * b.signum())
        })
    }
}
