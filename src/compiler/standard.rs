//! The tables behind the elementary functions. Every thread makes its own when it first needs them.

use std::cell::OnceCell;
use std::f64::consts::{LN_2, TAU};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::graph::Table;

/// A unit has 2 to this power rows in [`Standard::FineExp`], and [`Standard::CoarseExp`] has as many.
pub(super) const EXP_BITS: u8 = 11;
/// The bits of a mantissa that pick its row in [`Standard::MantissaLog`].
pub(super) const LOG_BITS: u8 = 11;
/// The bits of the number near √½ at which log's mantissas start, so that no log is a small difference.
pub(super) const LOG_START: u64 = 0x3fe6_a000_0000_0000;
/// [`Standard::ExponentLog`] is NaN for exponents larger than this.
pub(super) const MAX_EXPONENT: i32 = 1000;
/// A unit has 2 to this power rows in [`Standard::Tanh`].
pub(super) const TANH_BITS: u8 = 7;
/// From here on, tanh rounds to 1.
pub(super) const TANH_END: f64 = 20.0;
/// A whole turn has 2 to this power rows in the table of sines.
pub const TURN_BITS: u8 = 9;

/// A table that is the same for every model.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Standard {
    /// 2eⁿ for whole n, the negative ones last. The 2 keeps one more digit of a subnormal.
    CoarseExp,
    /// eˣ/2 on [0, 1).
    FineExp,
    /// log x from [`LOG_START`] to twice that.
    MantissaLog,
    /// log 2ᵉ for each value of a number's top twelve bits.
    ExponentLog,
    /// tanh x and its slope, from −[`TANH_END`] to [`TANH_END`].
    Tanh,
    /// A sine and a cosine.
    Waves,
}

thread_local! {
    static MADE: [OnceCell<Table>; 6] = const { [const { OnceCell::new() }; 6] };
}

impl Standard {
    const ALL: [Self; 6] =
        [Self::CoarseExp, Self::FineExp, Self::MantissaLog, Self::ExponentLog, Self::Tanh, Self::Waves];

    pub fn table(self) -> Table {
        MADE.with(|made| made[self as usize].get_or_init(|| self.make()).clone())
    }

    /// The one that `table` is.
    pub fn of(table: &Table) -> Option<Self> {
        let is_it = |own: &Table| Rc::ptr_eq(&own.data, &table.data);
        MADE.with(|made| Self::ALL.into_iter().find(|&name| made[name as usize].get().is_some_and(is_it)))
    }

    fn make(self) -> Table {
        let (rows, columns, entry): (i32, i32, fn(i32, i32) -> f64) = match self {
            Self::CoarseExp => (1 << EXP_BITS, 1, coarse_exp),
            Self::FineExp => {
                (1 << EXP_BITS, 1, |j, _| libm::exp(f64::from(j) / f64::from(1 << EXP_BITS)) / 2.0)
            }
            Self::MantissaLog => (1 << LOG_BITS, 1, |j, _| {
                libm::log(f64::from_bits(LOG_START + ((j as u64) << (52 - LOG_BITS))))
            }),
            Self::ExponentLog => (1 << 12, 1, exponent_log),
            Self::Tanh => (((2 * TANH_END as i32) << TANH_BITS) + 1, 2, tanh),
            Self::Waves => (1 << TURN_BITS, 2, wave),
        };
        let data = (0..rows * columns).map(|place| entry(place / columns, place % columns)).collect();
        Table { columns: columns as usize, data }
    }
}

fn coarse_exp(row: i32, _: i32) -> f64 {
    let n = f64::from(row << (32 - EXP_BITS) >> (32 - EXP_BITS));
    let whole = libm::exp(n);
    if whole >= f64::MIN_POSITIVE {
        return 2.0 * whole;
    }
    // The 2 goes into the argument, and what that sum rounds away is put back.
    let shifted = n + LN_2;
    let near = libm::exp(shifted);
    near + near * (n - shifted + LN_2)
}

fn exponent_log(row: i32, _: i32) -> f64 {
    let exponent = row - 1023;
    if exponent.abs() <= MAX_EXPONENT { f64::from(exponent) * LN_2 } else { f64::NAN }
}

/// The row of 0 holds −0, the one zero that leaves the sign of whatever is added to it.
fn tanh(row: i32, column: i32) -> f64 {
    let value = -libm::tanh(TANH_END - f64::from(row) / f64::from(1 << TANH_BITS));
    if column == 0 { value } else { 1.0 - value * value }
}

/// Folding to a quarter turn makes the zeros exact.
fn wave(row: i32, column: i32) -> f64 {
    let quarter = 1 << (TURN_BITS - 2);
    let j = row + column * quarter;
    let within = j % (2 * quarter);
    let size = libm::sin(f64::from(within.min(2 * quarter - within)) * TAU / f64::from(1 << TURN_BITS));
    if j / (2 * quarter) % 2 == 1 { -size } else { size }
}
