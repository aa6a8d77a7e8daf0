//! The noise has the law that the scenario states. With α = 1 and f = x − φ, x is φ of the latest draw.

use crate::simulate::Settings;

use super::{assert_covers, plain, simulate, theory};

fn long_run_means(noise: &str, functions: &[&str], steps: u64) -> Vec<crate::simulate::Estimate> {
    let drift: Vec<String> =
        functions.iter().zip(1..).map(|(function, i)| format!("x{i} - ({function})")).collect();
    let start = vec![0; functions.len()];
    let theory =
        theory(&format!("[model]\nf = {drift:?}\nx0 = {start:?}\n{noise}\n[steps]\nalpha = 1\nbeta = 0"));
    simulate(&theory, plain(steps, 400_000 / steps)).tail.unwrap().moments.mean
}

#[test]
fn normal_draws_have_normal_moments_and_are_independent() {
    let functions = ["w1", "w1^2", "w2^2", "w2^4", "w1*w2", "w1^2*w2^2", "w2*w3", "cos(2*w3)", "w1^2*x1^2"];
    let truths = [0.0, 1.0, 1.0, 3.0, 0.0, 1.0, 0.0, libm::exp(-2.0), 1.0];
    let means = long_run_means("[[noise]]\nnormal = { w = 3 }", &functions, 1000);
    means.into_iter().zip(truths).for_each(|(mean, truth)| assert_covers(mean, truth));
}

#[test]
fn chains_start_stationary_and_move_by_their_rows() {
    // π = (1/4, 1/2, 1/4) and (2/3, 1/3). x1 holds the previous u, and x2 the previous v.
    let noise = "[[noise]]\ntransition = [[0.5, 0.5, 0], [0.25, 0.5, 0.25], [0, 0.5, 0.5]]\nvalues = { u = [0, 1, 4] }\n\
                 [[noise]]\ntransition = [[0.9, 0.1], [0.2, 0.8]]\nvalues = { v = [0, 1] }";
    let functions = ["u", "v", "u*v", "u*x1", "v*x2"];
    let truths = [1.5, 1.0 / 3.0, 0.5, 3.25, 0.8 / 3.0];
    long_run_means(noise, &functions, 1000)
        .into_iter()
        .zip(truths)
        .for_each(|(mean, truth)| assert_covers(mean, truth));
    long_run_means(noise, &functions[..3], 1)
        .into_iter()
        .zip(truths)
        .for_each(|(mean, truth)| assert_covers(mean, truth));
}

#[test]
fn a_controlled_chain_starts_from_the_law_at_each_paths_own_start() {
    // P(u = 1 | y) = y², so E u = 1/3 for y uniform on [−1, 1]. At the centre it would be 0.
    let text = "[model]\nf = 'x - u'\ng = 'y'\nx0 = 0\ny0 = 0\nspread = 1\n[[noise]]\n\
                transition = [['1 - y^2/100', 'y^2/100'], ['(1 - y^2)/100', '1 - (1 - y^2)/100']]\n\
                values = { u = [0, 1] }\n[steps]\nalpha = 1\nbeta = 0";
    assert_covers(simulate(&theory(text), plain(1, 20_000)).latest().unwrap().moments.mean[0], 1.0 / 3.0);
}

#[test]
fn random_starts_are_uniform_and_their_quantiles_are_right() {
    let text = "[model]\nf = 'x - 3'\nx0 = 3\nspread = 2\n[steps]\nalpha = 0\nbeta = 0";
    let results = simulate(&theory(text), Settings { curves: true, ..plain(1, 5000) });
    let start = &results.checkpoints[0];
    assert_covers(start.moments.mse_x.unwrap(), 4.0 / 3.0);
    let band = start.bands.coordinates[0].unwrap();
    assert!(
        band.iter().zip([1.2, 2.0, 3.0, 4.0, 4.8]).all(|(got, want)| (got - want).abs() < 0.25),
        "{band:?}"
    );
    assert!(1.0 <= start.extent[0][0] && start.extent[0][1] <= 5.0);
}

#[test]
fn projections_keep_the_iterates_in_their_regions() {
    let text = "[model]\nf = 'x - 5'\ng = ['y1 - 30', 'y2 - 40']\nx0 = 0\ny0 = [0, 0]\n\
                projection = { x = { min = -1, max = 2 }, y = { radius = 1 } }\n[steps]\nalpha = 0.5\nbeta = 0.5";
    let means = simulate(&theory(text), plain(50, 1)).latest().unwrap().moments.mean.clone();
    means.into_iter().zip([2.0, 0.6, 0.8]).for_each(|(mean, truth)| assert_covers(mean, truth));
}

#[test]
fn noise_with_no_mean_gives_no_bias() {
    let theory = theory(
        "[model]\nf = 'x - 1/w'\nx0 = 0\n[[noise]]\nnormal = { w = 1 }\n[steps]\nalpha = 0.1\nbeta = 0",
    );
    assert!(theory.point().unwrap_err().sentence.contains("does not converge"));
    let moments =
        simulate(&theory, Settings { variance_reduction: true, ..plain(100, 50) }).tail.unwrap().moments;
    assert!(moments.bias.is_none() && moments.mean[0].se.unwrap() > 0.01);
}

#[test]
fn a_drift_reads_the_present_step() {
    let theory =
        theory("[model]\nf = 'alpha_k*(x + 1)'\nx0 = 0\n[steps]\nalpha = 0.5\nalpha_power = 1\nbeta = 0");
    let expected = (1.0 - 0.25) * (1.0 - 0.25 / 4.0) * (1.0 - 0.25 / 9.0) - 1.0;
    let found = simulate(&theory, plain(3, 1)).latest().unwrap().moments.mean[0].value;
    assert!((found - expected).abs() < 1e-15);
}

/// The bump's mean is known in closed form. Variance reduction must leave the error bar that its randomness makes.
#[test]
fn a_quadrature_does_not_reach_the_simulated_mean() {
    let theory = theory(
        "[model]\nf = 'x - exp(-1000(w - 0.35)^2) + w'\nx0 = 0\n[[noise]]\nnormal = { w = 1 }\n[steps]\nalpha = 0.05\nbeta = 0",
    );
    let moments =
        simulate(&theory, Settings { variance_reduction: true, ..plain(1000, 64) }).tail.unwrap().moments;
    assert_covers(moments.mean[0], (-122.5_f64 / 2001.0).exp() / 2001_f64.sqrt());
    assert!(moments.gain[0] > 20.0 && moments.mean[0].se.unwrap() > 1e-4);
}
