//! The continuous laws: their samples and their averages, against closed forms.

use std::f64::consts::{E, PI};
use std::rc::Rc;

use super::{assert_near, assert_withheld, scenario};
use crate::compiler::Interpreter;
use crate::graph::{Evaluator, Graph};
use crate::model::{Model, Recursion};
use crate::noise::Distribution::{self, Exponential, Normal, Pareto, Student, Uniform};
use crate::noise::{Stream, first_state};
use crate::simulate::{Results, Run, Settings};
use crate::theory::Theory;

/// The theory of some lines under `[model]`, in which w has this law and v is normal.
fn theory(law: Distribution, lines: &str) -> Theory {
    let scenario = scenario(0.05, 0.01, &format!("{lines}\n[[noise]]\nnormal = {{ w = 1, v = 1 }}"));
    let mut recursion = Recursion::build(&scenario).unwrap();
    recursion.draws[0].distribution = law;
    Theory::new(Rc::new(Model::of(recursion)))
}

fn single(law: Distribution, f: &str, start: f64) -> Theory {
    theory(law, &format!("f = '{f}'\nx0 = {start:e}"))
}

fn simulate(theory: &Theory, variance_reduction: bool) -> Results {
    let mut run =
        Run::new(theory, Settings { steps: 1500, paths: 128, variance_reduction, ..Settings::default() })
            .unwrap();
    run.advance(1500, &mut Interpreter);
    run.results()
}

/// The distribution function, for the laws that have an elementary one.
fn below(law: Distribution, at: f64) -> f64 {
    match law {
        Normal => libm::erfc(-at / 2_f64.sqrt()) / 2.0,
        Uniform => at,
        Exponential => 1.0 - (-at).exp(),
        Pareto(index) => 1.0 - at.powf(-index),
        Student(1.0) => 0.5 + at.atan() / PI,
        Student(2.0) => 0.5 + at / (2.0 * (2.0 + at * at).sqrt()),
        // With w = √ν tan θ, the angle has a density proportional to cos^(ν − 1) θ, which Simpson's rule integrates.
        Student(nu) => {
            let width = (at / nu.sqrt()).atan() / 400.0;
            let term = |i: i32| (f64::from(i) * width).cos().powf(nu - 1.0);
            let sum: f64 = (0..200).map(|i| term(2 * i) + 4.0 * term(2 * i + 1) + term(2 * i + 2)).sum();
            0.5 + density(law, 0.0) * nu.sqrt() * sum * width / 3.0
        }
    }
}

fn density(law: Distribution, at: f64) -> f64 {
    match law {
        Normal => (-at * at / 2.0).exp() / (2.0 * PI).sqrt(),
        Uniform => 1.0,
        Exponential => (-at).exp(),
        Pareto(index) => index * at.powf(-index - 1.0),
        Student(nu) => {
            let peak = (libm::lgamma(nu / 2.0 + 0.5) - libm::lgamma(nu / 2.0)).exp() / (nu * PI).sqrt();
            peak * (1.0 + at * at / nu).powf(-nu / 2.0 - 0.5)
        }
    }
}

#[test]
fn samples_and_their_antithetic_twins_have_the_law() {
    const COUNT: usize = 20_000;
    for law in [Uniform, Exponential, Student(1.0), Student(2.0), Student(6.5), Pareto(0.5), Pareto(4.5)] {
        let mut graph = Graph::new();
        let state = [(); 4].map(|()| graph.input());
        let draw = law.sample(&mut graph, &mut Stream::new(state));
        let twin = law.antithetic(&mut graph, draw);
        let states: Vec<f64> =
            (0..COUNT as u64).flat_map(|path| first_state(5, path)).map(f64::from_bits).collect();
        let [draws, twins] =
            [draw, twin].map(|node| Evaluator::new(&graph, &state, &[node]).batch(COUNT, &states));
        for (draw, twin) in draws.iter().zip(twins).take(500) {
            assert!((below(law, *draw) + below(law, twin) - 1.0).abs() < 1e-9, "{law:?}");
        }
        let mut levels: Vec<f64> = draws.iter().map(|&draw| below(law, draw)).collect();
        levels.sort_by(f64::total_cmp);
        let gaps =
            levels.iter().enumerate().map(|(at, level)| (level - (at as f64 + 0.5) / COUNT as f64).abs());
        // Kolmogorov's distance passes this once in a thousand samples.
        assert!(gaps.fold(0.0, f64::max) * (COUNT as f64).sqrt() < 1.95, "{law:?}");
        if law.tail_index() > 4.0 {
            let mean = law.mean().unwrap();
            let variance = draws.iter().map(|draw| (draw - mean).powi(2)).sum::<f64>() / COUNT as f64;
            let error = draws.iter().sum::<f64>() / COUNT as f64 - mean;
            assert!(error.abs() < 4.0 * (variance / COUNT as f64).sqrt(), "{law:?}");
        }
    }
}

#[track_caller]
fn assert_mean(law: Distribution, f: &str, x: f64, expected: f64, tolerance: f64) -> bool {
    let model = single(law, f, x).model;
    let mean = model.mean.as_ref().unwrap_or_else(|reason| panic!("{law:?}, {f}: {reason}"));
    let found = Evaluator::new(&model.graph, &model.state, &mean.drift).at(&[x])[0];
    assert!((found / expected - 1.0).abs() < tolerance, "{law:?}, {f}: {found} is not {expected}");
    mean.is_exact()
}

#[test]
fn polynomials_are_averaged_exactly_up_to_the_last_finite_moment() {
    for (law, f, expected) in [
        (Uniform, "(x + w)^7", (3_f64.powi(8) - 256.0) / 8.0),
        (Exponential, "x*w^6 + w^3", 1446.0),
        (Exponential, "(x*w + v)^2", 9.0),
        (Student(2.5), "(x + w)^2", 9.0),
        (Student(4.5), "(x + w)^4", 16.0 + 24.0 * 1.8 + 3.0 * 4.5 * 4.5 / 1.25),
        (Pareto(1.25), "x*w", 10.0),
        (Pareto(3.0), "(x + w)^2", 13.0),
        (Pareto(5.5), "x*w^5 + w^4", 22.0 + 5.5 / 1.5),
    ] {
        assert!(assert_mean(law, f, 2.0, expected, 1e-12));
    }
}

#[test]
fn other_functions_match_their_closed_forms() {
    for (law, f, expected) in [
        (Uniform, "exp(x*w)", (E * E - 1.0) / 2.0),
        (Uniform, "x + log(w) + log(1 - w)/2", 0.5),
        (Uniform, "x/sqrt(w)", 4.0),
        (Uniform, "max(x - w, 0)", 1.5),
        (Uniform, "sign(x/8 - w^2) + x", 2.0),
        (Uniform, "x + sign(w^3 - w/4)*w", 2.25),
        (Uniform, "x + sign(w + v - 0.5)", 2.0),
        (Exponential, "x + cos(x*w)", 2.2),
        (Exponential, "exp(x*w/4)", 2.0),
        (Exponential, "min(w, x)", 1.0 - E.powi(-2)),
        (Exponential, "x*sqrt(w)", PI.sqrt()),
        (Student(1.0), "1/(x^2 + w^2)", 1.0 / 6.0),
        (Student(1.0), "clip(x + w, 0, 4)", 2.0),
        (Student(1.0), "x*sqrt(|w|)", 8_f64.sqrt()),
        (Student(0.5), "x + tanh(w)", 2.0),
        (Student(2.0), "|x - w|", 6_f64.sqrt()),
        (Student(1e6), "sign(x - w)", 2.0 * below(Student(1e6), 2.0) - 1.0),
        (Pareto(0.5), "x*log(w)", 4.0),
        (Pareto(1.0), "min(w, x)", 1.0 + 2_f64.ln()),
        (Pareto(1.2), "max(w - x, 0)", 2_f64.powf(-0.2) / 0.2),
    ] {
        assert_mean(law, f, 2.0, expected, 1e-6);
    }
}

#[test]
fn a_quantile_and_the_mean_beyond_it_under_every_law() {
    let lines = "f = '(1 + sign(x - w))/2 - 0.9'\ng = 'y - x - 10max(w - x, 0)'\nx0 = 0\ny0 = 0";
    for law in [Uniform, Exponential, Student(2.5), Student(30.0), Pareto(1.5), Pareto(2.5)] {
        let theory = theory(law, lines);
        let &[q, c] = theory.point().unwrap_or_else(|reason| panic!("{law:?}: {reason}")) else { panic!() };
        // The mean of w − q beyond q, and that of its square.
        let (excess, square) = match law {
            Uniform => (0.05, 0.01 / 3.0),
            Pareto(a) => (q / (a - 1.0), 2.0 * q * q / ((a - 1.0) * (a - 2.0))),
            Student(nu) => {
                let first = 10.0 * density(law, q) * (nu + q * q) / (nu - 1.0);
                (first - q, (nu + (nu - 1.0) * q * first) / (nu - 2.0) - 2.0 * q * first + q * q)
            }
            _ => (1.0, 2.0),
        };
        let slope = theory.jacobian().unwrap().xx[0];
        assert_near(&[below(law, q), c, slope], &[0.9, q + excess, density(law, q)], 1e-6);
        if law.tail_index() > 2.0 {
            let noise = theory.noise_covariance().unwrap();
            let expected = [0.09, 0.9 * excess, 10.0 * square - excess * excess];
            assert_near(&[noise.xx[0], noise.xy[0], noise.yy[0]], &expected, 1e-6);
        } else {
            assert_withheld(&theory.noise_covariance(), "infinite variance");
        }
    }
}

#[test]
fn a_moment_that_does_not_exist_is_withheld_with_that_reason() {
    for (law, f) in [
        (Student(1.0), "x + w"),
        (Student(1.0), "x + sign(w) + 1e-9w"),
        (Student(2.0), "x + w^2"),
        (Student(30.0), "x + exp(w)"),
        (Pareto(0.9), "x + max(w - x, 0)"),
        (Pareto(1.0), "x*w*v"),
    ] {
        assert_withheld(&single(law, f, 0.0).model.mean, "no mean");
    }
    for (law, f) in [(Exponential, "x + exp(w)"), (Uniform, "x + 1/w"), (Uniform, "x + 1/(1 - w)")] {
        assert_withheld(&single(law, f, 0.0).model.mean, "does not converge");
    }
    for (law, f, root) in
        [(Student(2.0), "x + w - 1", 1.0), (Student(4.0), "x - w^2", 2.0), (Pareto(1.5), "x*w + v", 0.0)]
    {
        let theory = single(law, f, 0.0);
        assert_near(theory.point().unwrap(), &[root], 1e-12);
        assert_withheld(&theory.noise_covariance(), "infinite variance");
        assert_withheld(&theory.exact_stationary(), "infinite variance");
        let results = simulate(&theory, true);
        assert!(results.notes(&theory.model).iter().any(|note| note.text.contains("infinite MSE")));
        assert_eq!(results.tail.unwrap().moments.mean, simulate(&theory, false).tail.unwrap().moments.mean);
    }
}

#[test]
fn a_bounded_function_of_a_cauchy_draw_has_every_moment() {
    for (f, slope, variance) in [("sign(x + w)", 2.0 / PI, 1.0), ("clip(x + w, -1, 1)", 0.5, 2.0 / PI)] {
        let theory = single(Student(1.0), f, 3.0);
        assert!(theory.point().unwrap()[0].abs() < 1e-9);
        let found = [theory.jacobian().unwrap().xx[0], theory.noise_covariance().unwrap().xx[0]];
        assert_near(&found, &[slope, variance], 1e-6);
    }
}

#[test]
fn exact_moments_hold_for_a_draw_that_multiplies_the_iterate() {
    for (law, mean, square) in [(Uniform, 0.5, 1.0 / 3.0), (Exponential, 1.0, 2.0), (Pareto(3.0), 1.5, 3.0)] {
        // With e = x − 1/E w, a step is e ← (1 − αw)e − α(w/E w − 1).
        let expected = 0.05 * (square / (mean * mean) - 1.0) / (2.0 * mean - 0.05 * square);
        let theory = single(law, "w*x - 1", 0.0);
        let found = theory.exact_stationary().unwrap().moments.as_ref().unwrap().mse_x.unwrap();
        assert_near(&[found], &[expected], 1e-10);
    }
}

#[test]
fn the_control_variate_keeps_the_mean_and_narrows_it_under_a_skewed_law() {
    for law in [Uniform, Exponential, Pareto(1.5)] {
        let theory = single(law, "sign(x - w)", law.at_score(0.0));
        let [plain, reduced] = [false, true].map(|on| simulate(&theory, on).tail.unwrap().moments.mean[0]);
        assert!((plain.value - reduced.value).abs() < 4.0 * plain.se.unwrap(), "{plain:?}, {reduced:?}");
        assert!(reduced.se.unwrap() < 0.7 * plain.se.unwrap(), "{plain:?}, {reduced:?}");
    }
}

#[test]
fn the_edge_of_a_law_is_a_kink() {
    let near_the_edge = single(Uniform, "(1 + sign(x - w))/2 - 0.98", 0.5);
    assert_withheld(&near_the_edge.first_order(), "kink");
    assert!(single(Uniform, "sign(x - w)/4", 0.3).first_order().is_ok());
    assert_withheld(&single(Exponential, "x + 1 + sign(x - w)", 0.0).jacobian(), "");
}
