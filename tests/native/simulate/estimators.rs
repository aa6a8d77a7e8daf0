//! Error bars, the control variate, extrapolation and tail averages.

use crate::simulate::Settings;

use super::{CONTROLLED, LAMBERT, assert_covers, plain, simulate, theory};

/// x ← x − α(x − c + u) with u = ±1 is an autoregression, and y follows x² − c².
fn squares(centre: f64, alpha: f64) -> String {
    format!(
        "[model]\nf = 'x - {centre} + u'\ng = 'y - (x - {centre})^2 + u'\nx0 = {centre}\ny0 = 0\n\
         [[noise]]\nprobabilities = [0.5, 0.5]\nvalues = {{ u = [-1, 1] }}\n[steps]\nalpha = {alpha}\nbeta = {alpha}"
    )
}

/// The stationary E (x − c)², which is also the bias of y.
fn stationary_square(alpha: f64) -> f64 {
    alpha / (2.0 - alpha)
}

#[test]
fn intervals_cover_95_percent_with_and_without_the_control_variate() {
    let theory = theory(&squares(0.0, 0.1));
    for variance_reduction in [false, true] {
        let mut covered = [0; 2];
        for seed in 0..400 {
            let moments = simulate(&theory, Settings { seed, variance_reduction, ..plain(300, 64) })
                .tail
                .unwrap()
                .moments;
            assert_eq!(moments.gain[1] > 1.0, variance_reduction);
            for (count, estimate) in
                covered.iter_mut().zip([moments.bias.unwrap()[1], moments.mse_x.unwrap()])
            {
                *count +=
                    i32::from((estimate.value - stationary_square(0.1)).abs() <= 1.96 * estimate.se.unwrap());
            }
        }
        // 380 are expected, with a standard deviation of 4.4.
        assert!(covered.iter().all(|count| (366..=394).contains(count)), "{covered:?} of 400");
    }
}

#[test]
fn a_tiny_error_around_a_large_equilibrium_keeps_its_digits() {
    let moments = simulate(&theory(&squares(1e8, 0.01)), plain(4000, 200)).tail.unwrap().moments;
    assert_covers(moments.mse_x.unwrap(), stationary_square(0.01));
    assert!(moments.mse_x.unwrap().se.unwrap() < 0.03 * stationary_square(0.01));
}

#[test]
fn the_control_variate_cuts_the_variance_and_leaves_the_mean() {
    for (text, least_gain) in [(LAMBERT, 500.0), (CONTROLLED, 50.0)] {
        let [without, with] = [false, true].map(|variance_reduction| {
            simulate(&theory(text), Settings { variance_reduction, ..plain(6000, 256) }).tail.unwrap().moments
        });
        assert!(with.gain.iter().all(|&gain| gain > least_gain), "{:?}", with.gain);
        without
            .bias
            .unwrap()
            .into_iter()
            .zip(with.bias.unwrap())
            .for_each(|(rough, fine)| assert_covers(rough, fine.value));
        assert_eq!(without.mse_y, with.mse_y);
    }
}

#[test]
fn the_control_variate_is_dropped_where_it_does_not_help() {
    // The slope at the equilibrium is a hundredth of what the paths feel, so the control variate strays far wider than they do.
    let text = squares(0.0, 0.1).replace("f = 'x - 0 + u'", "f = 'x/100 + tanh(x)^3 + u'");
    let [without, with] = [false, true].map(|variance_reduction| {
        simulate(&theory(&text), Settings { variance_reduction, ..plain(2000, 64) }).tail.unwrap().moments
    });
    assert_eq!((with.gain[0], with.mean[0]), (1.0, without.mean[0]));
}

#[test]
fn extrapolation_raises_the_order_of_the_bias() {
    let (mut steps, mut plain_bias, mut extrapolated) = (Vec::new(), Vec::new(), Vec::new());
    for alpha in [0.02, 0.04, 0.08] {
        let settings = Settings { steps: 20_000, paths: 256, extrapolate: true, ..Settings::default() };
        let moments = simulate(&theory(&squares(0.0, alpha)), settings).tail.unwrap().moments;
        let combined = moments.extrapolated_bias.unwrap()[1];
        assert_covers(combined, 2.0 * stationary_square(alpha) - stationary_square(2.0 * alpha));
        steps.push(libm::log(alpha));
        plain_bias.push(libm::log(moments.bias.unwrap()[1].value));
        extrapolated.push(libm::log(-combined.value));
    }
    let [first, second] = [plain_bias, extrapolated].map(|logs| (logs[2] - logs[0]) / (steps[2] - steps[0]));
    assert!((first - 1.0).abs() < 0.1 && (second - 2.0).abs() < 0.25, "slopes {first} and {second}");
}

#[test]
fn the_tail_is_the_second_half_and_says_whether_it_has_settled() {
    let theory = theory("[model]\nf = 'x - 1'\nx0 = 0\n[steps]\nalpha = 0.5\nbeta = 0");
    let tail = simulate(&theory, plain(5, 7)).tail.unwrap();
    let bias = -(1.0 / 8.0 + 1.0 / 16.0 + 1.0 / 32.0) / 3.0;
    assert_covers(tail.moments.bias.unwrap()[0], bias);
    assert_covers(tail.averaged_mse_x.unwrap(), bias * bias);
    assert_eq!((tail.paths, tail.settled, tail.moments.mse_x.unwrap().se), (7, Some(false), Some(0.0)));

    let lambert = super::theory(LAMBERT);
    let settled = [(200, 512), (4000, 64), (4000, 1)]
        .map(|(steps, paths)| simulate(&lambert, plain(steps, paths)).tail.unwrap().settled);
    assert_eq!(settled, [Some(false), Some(true), None]);
}

#[test]
fn heavy_tails_are_flagged() {
    let text = "[model]\nf = 'x*exp(w)/4 - x/3'\nx0 = 1\n[[noise]]\nnormal = { w = 1 }\n[steps]\nalpha = 1\nbeta = 0";
    let [heavy, light] = [text, LAMBERT].map(|text| {
        let theory = theory(text);
        simulate(&theory, plain(200, 500))
            .notes(&theory.model)
            .into_iter()
            .map(|note| note.text)
            .collect::<String>()
    });
    assert!(heavy.contains("heavy-tailed") && light.is_empty(), "{heavy} / {light}");
}
