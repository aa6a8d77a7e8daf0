//! Where an axis has its ticks, and what they say.

use super::label::power_of_ten;
use super::scale::{decimal, round_step};
use super::{AxisScale, Scale};

/// No axis has more labelled ticks than this.
const MAX_TICKS: usize = 40;
/// Labels with more digits than this count from an origin.
const MAX_DIGITS: u32 = 6;

/// The ticks of one axis, ascending.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ticks {
    /// The labelled ticks: each value with its label.
    pub major: Vec<(f64, String)>,
    /// The small ticks between them.
    pub minor: Vec<f64>,
    /// What to add to the axis' label where the labels count from an origin, such as ` − 1000000`.
    pub offset: String,
}

/// The label of `digits` × 10^`exponent`, in full or with a power of ten.
fn tick_label(digits: i64, exponent: i32, in_full: bool) -> String {
    let value = decimal(digits, exponent);
    let label = match format!("{value:e}").split_once('e') {
        _ if digits == 0 => "0".into(),
        Some((mantissa, power)) if !in_full => power_of_ten(mantissa, power),
        _ => format!("{value:.*}", (-exponent).max(0) as usize),
    };
    label.replace('-', "−")
}

/// Whether numbers up to `size`, with a last digit worth 10^`exponent`, read best in full.
fn reads_in_full(size: f64, exponent: i32) -> bool {
    size < 1e6 && (exponent >= -3 || size >= 2e-3)
}

fn linear_ticks(scale: &AxisScale, wanted: usize) -> Ticks {
    let [low, high] = scale.ends();
    let (factor, exponent) = round_step((high / 2.0 - low / 2.0) / wanted as f64 * 2.0);
    let step = decimal(factor, exponent);
    let [first, last] = [(low / step - 1e-9).ceil(), (high / step + 1e-9).floor()].map(|index| index as i64);
    let far = first.abs().max(last.abs()) * factor >= 10_i64.pow(MAX_DIGITS);
    // The roundest multiple of the step that is near the axis.
    let origin = if far { (first * factor + last * factor + 100).div_euclid(200) * 100 } else { 0 };
    let size = decimal((first * factor - origin).abs().max((last * factor - origin).abs()), exponent);
    let tick = |index: i64| {
        let label = tick_label(index * factor - origin, exponent, reads_in_full(size, exponent));
        (decimal(index * factor, exponent), label)
    };
    let mut ticks = Ticks { major: (first..=last).take(MAX_TICKS).map(tick).collect(), ..Ticks::default() };
    ticks.major.retain(|tick| scale.kind.shows(tick.0));
    if far {
        let (sign, size) = (if origin > 0 { '−' } else { '+' }, decimal(origin.abs(), exponent));
        let label = if (1e-3..1e7).contains(&size) {
            format!("{size}")
        } else {
            tick_label(origin.abs(), exponent, false)
        };
        ticks.offset = format!(" {sign} {label}");
    }
    ticks
}

/// The given multiples of the powers of ten that lie on the scale, as (multiple, exponent).
fn multiples(scale: &AxisScale, factors: &[i64], stride: i32) -> Vec<(i64, i32)> {
    let [low, high] = scale.transformed_ends();
    let exponents = (low.floor() as i32..=high.ceil() as i32).filter(|exponent| exponent % stride == 0);
    let all = exponents.flat_map(|exponent| factors.iter().map(move |&factor| (factor, exponent)));
    all.filter(|&(factor, exponent)| scale.contains(decimal(factor, exponent))).collect()
}

fn log_ticks(scale: &AxisScale, wanted: usize) -> Ticks {
    let decades = 2.0 * scale.half_length();
    let per_tick = decades / wanted as f64;
    let (factor, exponent) = round_step(per_tick.max(1.0));
    let stride = if (2.0..3.0).contains(&per_tick) { 3 } else { factor as i32 * 10_i32.pow(exponent as u32) };
    let mut major = multiples(scale, &[1], stride);
    let by_decades = major.len() >= 3 || per_tick > 0.5;
    if !by_decades {
        major = multiples(scale, if per_tick > 0.31 { &[1, 3] } else { &[1, 2, 5] }, 1);
        if major.len() < 3 && decades < 1.0 {
            return linear_ticks(scale, wanted);
        }
    }
    let in_full = !by_decades && major.iter().all(|tick| (-4..5).contains(&tick.1));
    let minor = match stride {
        1 if per_tick < 0.9 => multiples(scale, &[1, 2, 3, 4, 5, 6, 7, 8, 9], 1),
        1..=5 => multiples(scale, &[1], 1),
        _ => Vec::new(),
    };
    let minor = minor.into_iter().filter(|tick| !major.contains(tick)).map(|tick| decimal(tick.0, tick.1));
    let label = |&(factor, exponent): &(i64, i32)| match exponent {
        0 | 1 => tick_label(factor, exponent, true),
        _ => tick_label(factor, exponent, in_full),
    };
    Ticks {
        minor: minor.collect(),
        major: major.iter().map(|tick| (decimal(tick.0, tick.1), label(tick))).collect(),
        offset: String::new(),
    }
}

impl Ticks {
    /// Round ticks that divide the scale into at most about `wanted` intervals, and at least two ticks.
    pub fn new(scale: &AxisScale, wanted: usize) -> Self {
        let choose = if scale.kind == Scale::Log { log_ticks } else { linear_ticks };
        let mut choices = (wanted.clamp(2, MAX_TICKS / 2)..MAX_TICKS).map(|wanted| choose(scale, wanted));
        choices.find(|ticks| ticks.major.len() >= 2).unwrap_or_default()
    }
}
