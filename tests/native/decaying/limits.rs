//! Theorems 4.1 to 4.3 and their assumptions.

use crate::linalg::{Matrix, identity};
use crate::theory::Theory;

use super::random_model::RandomModel;
use super::{changed, exact, report, theory};
use crate::tests::linalg::assert_close;

const HARMONIC: &str = "alpha = 1\nalpha_power = 0.7\nbeta = 2\nbeta_power = 1\noffset = 10";

fn models() -> impl Iterator<Item = RandomModel> {
    let shapes = [(1, 2, 2), (3, 2, 4), (2, 5, 3), (4, 1, 6)];
    (0..12)
        .zip(shapes.into_iter().cycle())
        .map(|(seed, (fast, slow, states))| RandomModel::new(seed, fast, slow, states))
}

fn verdicts(theory: &Theory) -> Vec<bool> {
    theory.assumptions().iter().map(|check| check.holds.unwrap()).collect()
}

#[test]
fn the_noise_covariance_is_the_series_of_proposition_4_1() {
    for model in models() {
        let (point, law) = (model.equilibrium(), model.law());
        let columns: Vec<Matrix> =
            model.slopes.iter().zip(&model.offsets).map(|(a, b)| a * &point - b).collect();
        let noise = Matrix::from_fn(model.size, law.len(), |row, state| columns[state][row]);
        let mut weighted = noise.map_with_location(|_, state, value| value * law[state]);
        let mut series = &weighted * noise.transpose();
        for _ in 0..400 {
            weighted *= &model.transition;
            series += &weighted * noise.transpose() + &noise * weighted.transpose();
        }
        let theory = model.theory("", HARMONIC);
        assert_close(theory.noise_covariance().unwrap().whole.as_slice(), series.as_slice(), 1e-10);
    }
}

#[test]
fn the_slow_noise_is_the_projection_of_proposition_4_2() {
    for model in models() {
        let theory = model.theory("", HARMONIC);
        let (j, slow) = (theory.jacobian().unwrap(), model.size - model.fast);
        let mut w = Matrix::zeros(slow, model.size);
        w.columns_mut(0, model.fast).copy_from(&(-&j.yx * j.xx.clone().try_inverse().unwrap()));
        w.columns_mut(model.fast, slow).copy_from(&identity(slow));
        let want = &w * &theory.noise_covariance().unwrap().whole * w.transpose();
        assert_close(theory.separated().unwrap().slow_noise.as_slice(), want.as_slice(), 1e-11);
    }
}

#[test]
fn a_measure_carried_onward_weighs_rewards_as_it_weighs_their_poisson_solution() {
    let theory = RandomModel::new(1, 2, 1, 5).theory("", HARMONIC);
    let (noise, poisson) = (theory.outcomes().unwrap(), theory.poisson().unwrap());
    let measures = crate::tests::linalg::Random::new(2).matrix(2, 5);
    let got = &poisson.drift * noise.onward(&measures).unwrap().transpose();
    assert_close(got.as_slice(), (&poisson.solution * measures.transpose()).as_slice(), 1e-12);
}

#[test]
fn exact_moments_tend_to_the_leading_terms() {
    let schedules = [
        HARMONIC,
        "alpha = 1\nalpha_power = 0.45\nbeta = 0.5\nbeta_power = 0.7\noffset = 10",
        "alpha = 3\nalpha_power = 1\nbeta = 2\nbeta_power = 1\noffset = 10",
        "alpha = 1\nalpha_power = 0.6\nbeta = 0.5\nbeta_power = 0.6\noffset = 10",
    ];
    for (seed, schedule) in (0..).zip(schedules) {
        let theory = RandomModel::new(seed, 2, 1, 3).theory("", schedule);
        let steps = [1_000, 200_000];
        let gaps: Vec<f64> = (exact(&theory, &steps).iter().zip(steps))
            .map(|(exact, step)| {
                let leading = theory.leading(step as f64);
                let (x, y) =
                    (exact.mse_x.unwrap() / leading.mse_x.unwrap(), exact.mse_y / leading.mse_y.unwrap());
                (x - 1.0).abs()
                    + (y - 1.0).abs()
                    + (exact.cross.unwrap() - leading.cross.unwrap()).abs() / exact.mse_y
            })
            .collect();
        assert!(gaps[1] < 0.1 && gaps[1] < gaps[0] / 2.5, "{schedule}: {gaps:?}");
    }
}

#[test]
fn the_best_beta_is_a_minimum() {
    for model in models() {
        let theory = model.theory("", HARMONIC);
        let (constant, best) = (theory.beta_constant().unwrap(), theory.best_beta().unwrap());
        assert!([0.9999, 1.0001].iter().all(|factor| constant.at(best * factor) > constant.at(best)));
        assert_close(&[constant.at(2.0).unwrap()], &[theory.mse_constant().unwrap()], 1e-12);
        assert_eq!(constant.at(theory.min_beta().unwrap() * 0.9), None);
    }
}

#[test]
fn averaging_follows_its_closed_forms() {
    let theory = changed("averaging", &[("theory.wanted_error", 0.01)]);
    assert!(theory.is_averaging() && !changed("xi-effect", &[]).is_averaging());
    assert_close(theory.averaged_covariance().unwrap().as_slice(), &[14.0], 1e-13);

    for beta in [0.6, 1.0, 7.0] {
        let want = 14.0 * beta * beta / (2.0 * beta - 1.0);
        assert_close(&[theory.beta_constant().unwrap().at(beta).unwrap()], &[want], 1e-12);
    }
    let remainder = theory.remainder_exponents().unwrap();
    assert_eq!([remainder.fast, remainder.cross, remainder.slow], [1.0, 1.25, 1.25]);
}

#[test]
fn gtd2_and_tdc_share_their_slow_covariance() {
    for seed in 1..6 {
        let sigma = |algorithm: &str| {
            let random = format!("{{ states = 9, actions = 3, features = 3, branching = 4, seed = {seed} }}");
            let mdp = format!("[mdp]\nalgorithm = '{algorithm}'\ndiscount = 0.7\nrandom = {random}");
            let theory =
                theory(&format!("{mdp}\n[steps]\nalpha = 1\nalpha_power = 0.75\nbeta = 1e5\nbeta_power = 1"));
            theory.limit().slow.clone().unwrap()
        };
        assert_close(sigma("gtd2").as_slice(), sigma("tdc").as_slice(), 1e-9);
        assert!((sigma("gtd") - sigma("tdc")).amax() > 1e-3 * sigma("tdc").amax());
    }
}

#[test]
fn a_failed_assumption_withholds_what_needs_it() {
    assert_eq!(verdicts(&changed("xi-effect", &[])), [true; 5]);
    for (change, failing, reason) in
        [(("alpha_power", 0.4), 3, "ξ = 0.4"), (("beta", 0.5), 4, "still converge")]
    {
        let theory = changed("xi-effect", &[change]);
        assert_eq!(verdicts(&theory), [0, 1, 2, 3, 4].map(|index| index != failing));
        let limit = theory.limit();
        assert!(limit.fast.is_err() && limit.cross.is_err());
        assert!(limit.slow.as_ref().unwrap_err().sentence.contains(reason));
        // Where f is free of y, x keeps its own limit.
        assert_close(
            changed("averaging", &[change]).limit().fast.as_ref().unwrap().as_slice(),
            &[7.0],
            1e-13,
        );
    }
}

fn scalar(f: &str, g: &str, noise: &str) -> Theory {
    theory(&format!(
        "[model]\nf = '{f}'\ng = '{g}'\nx0 = 0.3\ny0 = 0.2\n[[noise]]\n{noise}\n[steps]\n{HARMONIC}"
    ))
}

#[test]
fn hard_chains_get_a_result_or_a_reason() {
    let periodic = scalar("x + u", "y - x", "transition = [[0, 1], [1, 0]]\nvalues = { u = [-1, 1] }");
    assert_eq!(verdicts(&periodic), [true, true, false, true, true]);
    assert_eq!(periodic.noise_covariance().unwrap().xx[0], 0.0);

    let sticky = "transition = [['1 - 1e-12', 1e-12], [1e-12, '1 - 1e-12']]\nvalues = { u = [-1, 1] }";
    assert_close(
        scalar("x + u", "y - x", sticky).noise_covariance().unwrap().xx.as_slice(),
        &[1e12 - 1.0],
        1e-12,
    );

    let entered = "transition = [[0.5, 0.5, 0], [0, 0.5, 0.5], [0, 0.5, 0.5]]\nvalues = { u = [100, -1, 1] }";
    let transient = scalar("x + u", "y - x", entered);
    assert!(!verdicts(&transient)[2]);
    assert_close(transient.noise_covariance().unwrap().xx.as_slice(), &[1.0], 1e-12);

    let split =
        report(&scalar("x + u", "y - x", "transition = [[1, 0], [0, 1]]\nvalues = { u = [-1, 1] }"), 10);
    assert!(split["asymptotic"]["sigma_y"].is_null());
    assert!(split["reasons"]["asymptotic.sigma_y"].as_str().unwrap().contains("closed class"));
}

#[test]
fn normal_noise_is_averaged_or_withheld() {
    let variance =
        |f: &str| scalar(f, "y - x", "normal = { w = 1 }").noise_covariance().map(|gamma| gamma.xx[0]);
    assert_close(&[variance("x + w^2").unwrap()], &[2.0], 1e-12);
    assert_close(&[variance("x + exp(w)").unwrap()], &[(1.0_f64.exp() - 1.0) * 1.0_f64.exp()], 1e-10);
    let mean_sign = libm::erf(0.3 / 2_f64.sqrt());
    assert_close(&[variance("x + sign(w - 0.3)").unwrap()], &[1.0 - mean_sign * mean_sign], 1e-9);
    assert_close(&[variance("(1 + |w|)*x + 9*w").unwrap()], &[81.0], 1e-9);
    assert_close(&[variance("x + |w| + w").unwrap()], &[2.0 - 2.0 / std::f64::consts::PI], 1e-9);
    // The mean exists, and the variance does not.
    assert!(variance("x + |w|^-0.5").is_err() && variance("x + exp(0.3w^2)").is_err());
}

#[test]
fn a_kink_and_an_unstable_equilibrium_have_no_limit() {
    let noise = "probabilities = [0.5, 0.5]\nvalues = { u = [-1, 1] }";
    for (f, g, reason) in
        [("x + u", "y - |x|", "kink"), ("u - x", "y - x", "x is not drawn"), ("x + u", "x - y", "y is not")]
    {
        let found = scalar(f, g, noise).limit().slow.clone().unwrap_err();
        assert!(found.sentence.contains(reason), "{found}");
    }
}
