//! An error bar covers the truth or is withheld, however rare the outcomes that carry the variance.

use super::{plain, simulate, theory};
use crate::simulate::{Moments, Settings};

fn model(f: &str, g: &str, noise: &str) -> String {
    format!(
        "model = {{ f = '{f}', g = '{g}', x0 = 0, y0 = 0 }}\nsteps = {{ alpha = 0.25, beta = 0.1 }}\n\
         noise = [{noise}, {{ normal = {{ w = 1 }} }}]"
    )
}

const JUMP: &str = "{ probabilities = [0.999, 0.001], values = { u = [0, 100] } }";
/// No single value stands out much, but a visit lasts.
const VISIT: &str = "{ transition = [[0.9998, 0.0002], [0.1, 0.9]], values = { u = [0, 20] } }";

/// Of 100 seeds, how many give MSE_x an error bar and how many of those cover `truth`, at the end and in the tail.
fn coverage(text: &str, truth: f64, steps: u64, paths: u64) -> [[u32; 2]; 2] {
    let (theory, mut counts) = (theory(text), [[0; 2]; 2]);
    for seed in 0..100 {
        let results = simulate(&theory, Settings { seed, ..plain(steps, paths) });
        let windows: [&Moments; 2] =
            [&results.latest().unwrap().moments, &results.tail.as_ref().unwrap().moments];
        for (count, moments) in counts.iter_mut().zip(windows) {
            let found = moments.mse_x.unwrap();
            assert_eq!(found.se.is_none(), moments.undersampled.is_some());
            count[0] += u32::from(found.se.is_some());
            count[1] += u32::from(found.se.is_some_and(|se| (found.value - truth).abs() <= 1.96 * se));
        }
    }
    counts
}

fn exact_mse_x(text: &str) -> f64 {
    theory(text).exact_stationary().unwrap().moments.as_ref().unwrap().mse_x.unwrap()
}

#[test]
fn bars_are_withheld_until_they_cover() {
    // x is an autoregression whose noise has the variance 10.99, or 11 where u multiplies w.
    let cases = [
        (model("x - u + w", "y - x", JUMP), 10.99 / 7.0, 2000),
        (model("x - u + w", "1", JUMP), 10.99 / 7.0, 2000),
        (model("x + (1 + u)*w", "y - x", JUMP), 11.2 / 7.0, 2000),
        (model("x - u + w", "y - x", VISIT), exact_mse_x(&model("x - u + w", "y - x", VISIT)), 6000),
    ];
    for (text, truth, enough) in cases {
        assert_eq!(coverage(&text, truth, 100, 64), [[0, 0]; 2], "{text}");
        let [last, tail] = coverage(&text, truth, enough, 64);
        assert!(last[0] == 0 && tail[0] == 100 && tail[1] >= 90, "{last:?} {tail:?} {text}");
    }
    let [last, _] = coverage(&model("x - u + w", "y - x", JUMP), 10.99 / 7.0, 20, 13_000);
    assert!(last[0] == 100 && last[1] >= 90, "{last:?}");
}

#[test]
fn a_rare_factor_counts_although_it_vanishes_at_the_equilibrium() {
    let text =
        model("(1 + u)*x + w", "y - x", "{ probabilities = [0.999, 0.001], values = { u = [0, 50] } }");
    assert!(simulate(&theory(&text), plain(100, 64)).tail.unwrap().moments.undersampled.is_some());
}

#[test]
fn rare_outcomes_that_matter_little_cost_no_error_bar() {
    for noise in [
        "{ probabilities = [0.999999, 0.000001], values = { u = [0, 10] } }",
        "{ probabilities = [0.9, 0.1], values = { u = [0, 100] } }",
        "{ transition = [[0.999999, 0.000001], [0.000001, 0.999999]], values = { u = [-0.01, 0.01] } }",
    ] {
        let settings = Settings { curves: true, ..plain(200, 32) };
        let results = simulate(&theory(&model("x - u + w", "y - x", noise)), settings);
        assert_eq!(results.undersampling(), None, "{noise}");
        assert!(results.tail.unwrap().moments.mse_x.unwrap().se.is_some());
    }
}

#[test]
fn heavy_tails_are_told_where_they_are_and_hardly_elsewhere() {
    let told = |f: &str, g: &str, alpha: f64, steps: u64| {
        let theory = theory(&format!(
            "model = {{ f = '{f}', g = '{g}', x0 = 1, y0 = 1 }}\nsteps = {{ alpha = {alpha}, beta = 'alpha/10' }}\n\
             noise = [{{ probabilities = [0.5, 0.5], values = {{ u = [-1, 1] }} }}]"
        ));
        let is_told = |&seed: &u64| {
            let results = simulate(&theory, Settings { seed, steps, paths: 256, ..Settings::default() });
            results.notes(&theory.model).iter().any(|note| note.topic == "heavy tails")
        };
        (0..40).filter(is_told).count()
    };
    // The control variate leaves only rounding of the first, and the cube of the noise of the second.
    let light = [told("x - y + u", "2y - x", 0.5, 900), told("x + x^3/10 + u", "y - x^3", 0.1, 800)];
    // E (1 − α(1 + 5u))² = 1.06, so the errors have no variance.
    let heavy = told("(1 + 5u)*x + u", "y - x", 0.1, 800);
    assert!(light[0] == 0 && light[1] <= 2 && heavy >= 36, "{light:?} and {heavy} of 40");
}
