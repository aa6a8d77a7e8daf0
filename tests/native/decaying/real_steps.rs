//! Drifts that read the step sizes, as they do where the slow update sees the new x.

use super::{exact, theory};
use crate::tests::model::{assert_near, assert_withheld};
use crate::theory::{ExactRun, Theory};

/// y moves by the x of after its own update.
fn alternating(steps: &str) -> Theory {
    theory(&format!(
        "[model]\nf = '(1 + u/2)*x - y + u'\ng = 'y + (1 + u)*(x - alpha_k*((1 + u/2)*x - y + u))/2 - 1'\nx0 = 2\ny0 = -1\n\
         [[noise]]\ntransition = [[0.7, 0.3], [0.4, 0.6]]\nvalues = {{ u = [-1, 1] }}\n[steps]\n{steps}"
    ))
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
