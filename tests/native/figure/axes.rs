//! Properties of scales and ticks, over the whole range of floating-point numbers.

use crate::figure::label::plain;
use crate::figure::{AxisScale, Scale, Ticks};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// A number of any sign and size.
pub fn any_number(random: &mut Xoshiro256PlusPlus) -> f64 {
    let reach = [3.0, 20.0, 308.0][random.random_range(0..3)];
    libm::pow(10.0, random.random_range(-reach..reach)) * if random.random_bool(0.3) { -1.0 } else { 1.0 }
}

/// Pairs of ends: unrelated, near one another, equal, or at the edge of what numbers can do.
fn any_ends() -> impl Iterator<Item = (Scale, [f64; 2])> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let edges =
        [[5e-324, 1e-323], [5e-324, f64::MAX], [f64::MAX; 2], [-f64::MAX, f64::MAX], [0.0, 1e-310], [0.0; 2]];
    let drawn = (0..3000).map(move |round| {
        let first = any_number(&mut random);
        let near = first * (1.0 - libm::pow(10.0, -random.random_range(0.0..17.0)));
        [first, [any_number(&mut random), near, near, first][round % 4]]
    });
    let scaled = edges.into_iter().chain(drawn).flat_map(|ends| [(Scale::Linear, ends), (Scale::Log, ends)]);
    scaled.filter(|(kind, ends)| ends.iter().all(|&end| kind.shows(end)))
}

/// The number that a label such as `−2.5×10^−7` states.
fn stated(label: &str) -> f64 {
    let text = plain(label).replace('−', "-").replace(' ', "").replace("×10^", "e").replace("10^", "1e");
    text.parse().unwrap_or_else(|_| panic!("{label} is not a number"))
}

#[test]
fn a_scale_holds_its_data_in_order() {
    for (kind, ends) in any_ends() {
        let scale = AxisScale::between(kind, ends);
        let [low, high] = [ends[0].min(ends[1]), ends[0].max(ends[1])].map(|end| scale.fraction(end));
        assert!(0.0 <= low && low <= high && high <= 1.0, "{ends:?} lie at {low} and {high} of {scale:?}");
        assert!(scale.ends().iter().all(|end| end.is_finite()), "{scale:?}");
    }
}

#[test]
fn ticks_ascend_within_the_axis_and_say_where_they_are() {
    for (round, (kind, ends)) in any_ends().enumerate() {
        let scale = AxisScale::between(kind, ends);
        let ticks = Ticks::new(&scale, 2 + round % 9);

        assert!((2..=14).contains(&ticks.major.len()), "{scale:?} has {ticks:?}");
        assert!(
            ticks.major.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 != pair[1].1),
            "{ticks:?}"
        );
        let origin = if ticks.offset.is_empty() { 0.0 } else { -stated(&ticks.offset) };
        for (value, label) in &ticks.major {
            assert!((-0.002..1.002).contains(&scale.fraction(*value)), "{value} is off {scale:?}");
            let error = (stated(label) + origin - value).abs();
            assert!(error <= 4.0 * f64::EPSILON * value.abs(), "{label}{} stands at {value}", ticks.offset);
            assert!(plain(label).chars().count() <= 17, "{label} is long");
        }
    }
}

#[test]
fn familiar_ranges_get_familiar_ticks() {
    let labels = |kind, ends, wanted| {
        let ticks = Ticks::new(&AxisScale::between(kind, ends), wanted);
        ticks.major.iter().map(|tick| plain(&tick.1)).collect::<Vec<_>>().join(" ") + &ticks.offset
    };
    assert_eq!(labels(Scale::Linear, [-0.45, 0.61], 6), "−0.4 −0.2 0 0.2 0.4 0.6");
    assert_eq!(labels(Scale::Linear, [0.0, 3e6], 4), "0 10^6 2×10^6 3×10^6");
    assert_eq!(labels(Scale::Log, [1e-3, 10.0], 6), "10^−3 10^−2 10^−1 1 10");
    assert_eq!(labels(Scale::Log, [0.01, 0.1], 6), "0.01 0.02 0.05 0.1");
    assert_eq!(labels(Scale::Log, [2.0, 3.0], 5), "2.0 2.2 2.4 2.6 2.8 3.0");
    assert_eq!(labels(Scale::Log, [1e-30, 1e-18], 4), "10^−30 10^−25 10^−20");
    assert_eq!(labels(Scale::Linear, [1e6 - 0.2, 1e6 + 0.2], 2), "−0.2 0 0.2 − 1000000");
}
