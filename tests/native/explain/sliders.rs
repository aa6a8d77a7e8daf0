use crate::explain::{slider_stops, slider_text};
use crate::scenario::Scale;

#[test]
fn stops_increase_from_end_to_end_and_are_short_to_write() {
    let ranges = [
        (0.001, 0.1, Scale::Log),
        (1e-12, 1e9, Scale::Log),
        (0.01, 0.99, Scale::Linear),
        (-3.0, 7.0, Scale::Linear),
        (1000.0, 1001.0, Scale::Linear),
    ];
    for (min, max, scale) in ranges {
        let stops = slider_stops(min, max, scale, false);
        assert_eq!((stops[0], stops[stops.len() - 1]), (min, max));
        assert!(stops.len() > 80 && stops.windows(2).all(|pair| pair[0] < pair[1]), "{stops:?}");
        assert!(stops.iter().all(|stop| format!("{stop:e}").len() <= 10), "{stops:?}");
        assert!(
            stops.iter().all(|&stop| slider_text(stop).replace('−', "-").parse() == Ok(stop)),
            "{stops:?}"
        );
    }
}

#[test]
fn round_values_can_be_reached() {
    let stops = slider_stops(0.001, 0.1, Scale::Log, false);
    assert!([0.002, 0.005, 0.01, 0.02, 0.05].iter().all(|value| stops.contains(value)), "{stops:?}");
    assert!(slider_stops(-1.0, 2.0, Scale::Linear, false).contains(&0.0));
    assert_eq!(slider_stops(1.0, 5.0, Scale::Log, true), [1.0, 2.0, 3.0, 4.0, 5.0]);
}
