//! Exact moments and predictions for the real step: with new values, any schedule, and a given first state.

use super::{exact, theory};
use crate::scenario::Scenario;
use crate::tests::model::{assert_near, assert_withheld};
use crate::theory::{ExactRun, Moments, Theory};

const CHAIN: &str = "[[noise]]\ntransition = [[0.7, 0.3], [0.4, 0.6]]\nvalues = { u = [-1, 1] }";

fn lines(variables: &str, update: &str, rest: &str) -> Theory {
    theory(&format!("[variables]\n{variables}\n[model]\nupdate = '''\n{update}\n'''\n{rest}"))
}

/// y moves by the x of after its own update.
fn alternating(steps: &str) -> Theory {
    let update = "x -= alpha*((1 + u/2)*x - y + u)\ny -= beta*(y + (1 + u)*x/2 - 1)";
    lines("x = 2\ny = -1", update, &format!("{CHAIN}\n[steps]\n{steps}"))
}

#[test]
fn exact_moments_follow_the_real_map_under_decaying_steps() {
    let theory = alternating("alpha = 0.8\nbeta = 0.6\nalpha_power = 0.6\nbeta_power = 1\noffset = 2");
    let mut paths = vec![(4.0 / 7.0, 0, 2.0, -1.0), (3.0 / 7.0, 1, 2.0, -1.0)];
    for time in (2..10).map(f64::from) {
        let step = |(mass, from, x, y): (f64, usize, f64, f64)| {
            [(0, -1.0), (1, 1.0)].map(|(to, u)| {
                let x = x - 0.8 / time.powf(0.6) * ((1.0 + u / 2.0) * x - y + u);
                (
                    mass * [[0.7, 0.3], [0.4, 0.6]][from][to],
                    to,
                    x,
                    y - 0.6 / time * (y + (1.0 + u) * x / 2.0 - 1.0),
                )
            })
        };
        paths = paths.into_iter().flat_map(step).collect();
    }
    let mean =
        |power: i32| paths.iter().map(|path| path.0 * (path.3 - 85.0 / 133.0).powi(power)).sum::<f64>();
    let found = &exact(&theory, &[8])[0];
    assert_near(&[found.bias_y[0], found.mse_y], &[mean(1), mean(2)], 1e-12);
    assert_withheld(&theory.remainder_exponents(), "new value");
}

#[test]
fn the_sample_size_follows_the_real_map() {
    let theory = alternating("alpha = 0.8\nbeta = 2\nalpha_power = 0.6\nbeta_power = 1\noffset = 2");
    let steps = theory.sample_size().unwrap() as u64;
    assert_near(&[exact(&theory, &[steps])[0].mse_y], &[theory.wanted_error], 0.01);
}

#[test]
fn a_changing_step_inside_a_function_leaves_no_exact_moments() {
    let theory = theory("[model]\nf = 'x/(1 + alpha_k)'\nx0 = 1\n[steps]\nalpha = 1\nalpha_power = 1");
    assert_withheld(&ExactRun::new(&theory, &[5]), "polynomial in the step sizes");
}

#[test]
fn the_first_order_bias_has_the_term_of_the_new_values() {
    let small = alternating("alpha = 1e-4\nbeta = 2e-5");
    let (predicted, exact) = (small.first_order().unwrap(), small.exact_stationary().unwrap());
    let exact = exact.moments.as_ref().unwrap();
    let biases = |moments: &Moments| [moments.bias_x[0], moments.bias_y[0]];
    assert_near(&biases(&predicted.moments), &biases(exact), 1e-3);
    assert!(predicted.steps[1] > 0.75 * exact.bias_y[0]);
    assert_withheld(&small.guarantees().slow, "new value");

    // The reference value is from an independent solve.
    let larger = alternating("alpha = 0.01\nbeta = 0.002");
    assert_near(
        &larger.exact_stationary().unwrap().moments.as_ref().unwrap().bias_y,
        &[0.005_855_468_583_35],
        1e-9,
    );
}

#[test]
fn theories_that_share_a_model_do_not_share_its_real_map() {
    let text = |alpha: f64| {
        format!(
            "format = 1\n[variables]\nx = 0\ny = 0\n[model]\nupdate = '''\nx -= alpha*(x + u)\ny -= beta*(y - u*x)\n'''\n{CHAIN}\n[steps]\nalpha = {alpha}\nbeta = 0.01"
        )
    };
    let [first, second] = [0.1, 0.2].map(|alpha| Scenario::parse(&text(alpha)).unwrap());
    let steady = |theory: &Theory| theory.exact_stationary().unwrap().moments.clone().unwrap();
    let first = Theory::of(&first).unwrap();
    steady(&first);
    assert_eq!(steady(&first.with_steps_of(&second).unwrap()), steady(&Theory::of(&second).unwrap()));
}

/// With x' = (1 − αd)x − αy, the matrix of a step has the determinant 1 − αd if y sees x', and α² more if it sees x.
#[test]
fn alternating_steps_can_be_stable_where_simultaneous_ones_are_not() {
    for (update, determinant) in [
        ("x -= alpha*(0.1x + y)\ny += alpha*x", 0.95),
        ("old = x\nx -= alpha*(0.1x + y)\ny += alpha*old", 1.2),
    ] {
        let theory = lines("x = 1\ny = 1", update, "[steps]\nalpha = 0.5");
        let found = theory.exact_stationary().unwrap();
        assert_near(&[theory.mean_square_radius().unwrap()], &[determinant], 1e-9);
        assert_eq!(found.moments.is_ok(), determinant < 1.0);
    }
}

#[test]
fn exact_moments_follow_any_schedule_and_any_law() {
    let update = "u ~ uniform(0, 2)\nw ~ exponential(mean = 3)\nx += alpha*(w - u*x)";
    let theory = lines("x = 1", update, "[steps]\nalpha = '0.4*0.5^floor(k/3)'");
    // With e = x − 3, a step is e ← (1 − αu)e + α(w − 3u), and u has the variance 1/3.
    let (mut mean, mut square) = (-2.0, 4.0);
    for k in 0..10 {
        let alpha = 0.4 * 0.5_f64.powi(k / 3);
        square =
            (1.0 - 2.0 * alpha + alpha * alpha * 4.0 / 3.0) * square + alpha * alpha * (2.0 * mean + 12.0);
        mean *= 1.0 - alpha;
    }
    let found = &exact(&theory, &[10])[0];
    assert_near(&[found.bias_x[0], found.mse_x.unwrap()], &[mean, square], 1e-12);
    assert_withheld(&theory.limit().fast, "powers of k");
    assert_withheld(&theory.first_order(), "constant steps");
}

#[test]
fn exact_moments_start_from_the_given_state() {
    // State 3 is left for good.
    let kernel = [[0.7, 0.3, 0.0], [0.4, 0.6, 0.0], [0.1, 0.1, 0.8]];
    let update = "x += alpha*(s + u - s*x)\ns ~ categorical(P[s, :])";
    for (start, steps, power) in
        [(1, "alpha = 0.3", 0), (3, "alpha = 0.3", 0), (3, "alpha = '0.3/(k + 1)'", 1)]
    {
        let rest = format!("[params]\nP = {kernel:?}\n{CHAIN}\n[steps]\n{steps}");
        let theory = lines(&format!("x = 5\ns = {start}"), update, &rest);
        let mut paths = vec![(4.0 / 7.0, start - 1, 0, 5.0), (3.0 / 7.0, start - 1, 1, 5.0)];
        for k in 1..=5 {
            let alpha = 0.3 / f64::from(k).powi(power);
            let step = |(mass, s, u, x): (f64, usize, usize, f64)| {
                (0..6).map(move |at| {
                    let (next, drawn, value) = (at / 2, at % 2, s as f64 + 1.0);
                    let moved = x + alpha * (value + [-1.0, 1.0][drawn] - value * x);
                    (mass * kernel[s][next] * kernel[u][drawn], next, drawn, moved)
                })
            };
            paths = paths.into_iter().flat_map(step).collect();
        }
        let mean = |power: i32| paths.iter().map(|path| path.0 * (path.3 - 0.9).powi(power)).sum::<f64>();
        let found = exact(&theory, &[5, 100_000]);
        assert_near(&[found[0].bias_x[0], found[0].mse_x.unwrap()], &[mean(1), mean(2)], 1e-12);
        if let Ok(steady) = theory.exact_stationary() {
            assert_near(&found[1].bias_x, &steady.moments.as_ref().unwrap().bias_x, 1e-8);
        }
    }
}

#[test]
fn a_kernel_that_reads_a_new_value_leaves_no_first_order_bias() {
    let update = "x += alpha*(b - x)\nb ~ bernoulli(sigmoid(-x))";
    let theory = lines("x = 0\nb = 0", update, "[steps]\nalpha = 0.01");
    assert!(theory.noise_covariance().is_ok());
    assert_withheld(&theory.first_order(), "new value");
}

#[test]
fn a_step_that_the_drift_reads_must_fade_faster_than_the_noise() {
    let with = |power: f64| {
        let steps = format!("[steps]\nalpha = '1/(k + 1)^0.8'\nc = '1/(k + 1)^{power}'");
        lines("x = 0", "w ~ normal(0, 1)\nx -= alpha*(x + c + w)", &steps)
    };
    assert_withheld(&with(0.2).limit().fast, "reads c");
    let fading = with(0.7);
    assert_near(fading.limit().fast.as_ref().unwrap().as_slice(), &[0.5], 1e-12);
    assert_near(&exact(&fading, &[2])[0].bias_x, &[-1.0 + 2_f64.powf(-0.8) - 2_f64.powf(-1.5)], 1e-12);
}
