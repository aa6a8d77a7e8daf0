//! Exact moments against enumeration, closed forms and an independent table.

use crate::compiler::Interpreter;
use crate::linalg::{Matrix, Vector};
use crate::study::{Goal, Study};
use crate::theory::{ExactRun, ExactTask, Moments};

use super::random_model::RandomModel;
use super::{changed, exact, theory};
use crate::tests::linalg::assert_close;

fn flat(moments: &Moments) -> Vec<f64> {
    [&moments.bias_x[..], &moments.bias_y, &[moments.mse_x.unwrap(), moments.mse_y]].concat()
}

/// Bias and both mean squared errors after each of `sizes`, as sums over every path of the noise.
fn enumerate(model: &RandomModel, spread: f64, sizes: &[(f64, f64)]) -> Vec<f64> {
    // Each coordinate moved by ± spread·√(d/3) gives the uniform start's first two moments.
    let mut paths: Vec<(f64, usize, Matrix)> = Vec::new();
    for (state, mass) in model.law().into_iter().enumerate() {
        for corner in 0..2 * model.size {
            let mut start = model.start.clone();
            start[corner / 2] += [1.0, -1.0][corner % 2] * spread * (model.size as f64 / 3.0).sqrt();
            paths.push((mass / (2 * model.size) as f64, state, start));
        }
    }
    for &(alpha, beta) in sizes {
        let steps = Vector::from_fn(model.size, |row, _| if row < model.fast { alpha } else { beta });
        let mut longer = Vec::new();
        for (probability, from, z) in paths {
            for (to, (slope, offset)) in model.slopes.iter().zip(&model.offsets).enumerate() {
                let moved = &z - Matrix::from_diagonal(&steps) * (slope * &z - offset);
                longer.push((probability * model.transition[(from, to)], to, moved));
            }
        }
        paths = longer;
    }
    let (point, tracking) = (model.equilibrium(), model.tracking());
    let mut sums = vec![0.0; model.size + 2];
    for (probability, _, z) in paths {
        let error = z - &point;
        let squares = [
            (&tracking * &error).norm_squared(),
            error.rows(model.fast, model.size - model.fast).norm_squared(),
        ];
        sums.iter_mut()
            .zip(error.iter().chain(&squares))
            .for_each(|(sum, value)| *sum += probability * value);
    }
    sums
}

#[test]
fn moments_match_the_enumeration_of_all_noise_paths() {
    // The last shape is too large to compile, and so takes the plain loops.
    for (seed, (fast, slow, states)) in (0..).zip([(1, 2, 2), (3, 2, 3), (2, 4, 3), (13, 9, 2)]) {
        let mut model = RandomModel::new(seed, fast, slow, states);
        if seed == 2 {
            // Equal rows make all outcomes say the same about the state before.
            model.transition = model.transition.map_with_location(|_, to, _| model.transition[(0, to)]);
        }
        let theory = model
            .theory("spread = 0.7", "alpha = 0.8\nalpha_power = 0.6\nbeta = 0.5\nbeta_power = 1\noffset = 2");
        let sizes: Vec<(f64, f64)> =
            (2..7).map(f64::from).map(|time| (0.8 / time.powf(0.6), 0.5 / time)).collect();
        for (moments, steps) in exact(&theory, &[0, 1, 5]).iter().zip([0, 1, 5]) {
            assert_close(&flat(moments), &enumerate(&model, 0.7, &sizes[..steps]), 1e-11);
        }
    }
}

#[test]
fn the_papers_examples_match_an_independent_table() {
    let table = [
        ("xi-effect", 0.4, 1.0, [374.31, 20.833]),
        ("xi-effect", 2.0 / 3.0, 1.0, [69.877, 3.9709]),
        ("xi-effect", 0.75, 1.0, [125.04, 4.0364]),
        ("averaging", 0.75, 1.0, [16.854, 14.461]),
        ("averaging", 0.75, 0.4, [347.78, 923.29]),
    ];
    for (name, xi, beta, want) in table {
        let start = [("model.x0", 0.0), ("model.y0", 0.0), ("model.spread", 5.0)];
        let theory = changed(name, &[&start[..], &[("alpha_power", xi), ("beta", beta)]].concat());
        for ((moments, steps), want) in exact(&theory, &[1_000, 100_000]).iter().zip([1e3, 1e5]).zip(want) {
            assert_close(&[moments.mse_y * (steps + 1.0) / beta], &[want], 5e-5);
        }
    }
}

/// x ← x − α((1 + s·u)(x − centre) + n·w), with the noise `sources` and no slow variable.
fn scalar(centre: f64, scales: [f64; 2], sources: &str, alpha: f64) -> crate::theory::Theory {
    let f = format!("(1 + {}*u)*(x - {centre}) + {}*w", scales[0], scales[1]);
    theory(&format!(
        "[model]\nf = '{f}'\nx0 = {}\n{sources}\n[steps]\nalpha = {alpha}\nbeta = {alpha}",
        centre + 1.0
    ))
}

const NORMAL: &str = "[[noise]]\nnormal = { u = 1, w = 1 }";

#[test]
fn independent_noise_of_every_kind_has_the_closed_form() {
    let coin = "[[noise]]\nprobabilities = [0.5, 0.5]\nvalues = { w = [-1, 1] }";
    let mixed = format!("[[noise]]\nnormal = {{ u = 1 }}\n{coin}");
    let chained =
        format!("[[noise]]\ntransition = [[0.5, 0.5], [0.5, 0.5]]\nvalues = {{ u = [-1, 1] }}\n{coin}");
    for sources in [NORMAL, &mixed, &chained] {
        let theory = scalar(2.0, [3.0, 2.0], sources, 0.1);
        let factor: f64 = 0.9 * 0.9 + 0.01 * 9.0;
        let limit = 0.01 * 4.0 / (1.0 - factor);
        for (moments, steps) in exact(&theory, &[3, 20]).iter().zip([3, 20]) {
            let want = [0.9_f64.powi(steps), limit + (1.0 - limit) * factor.powi(steps), 0.0];
            assert_close(&flat(moments), &want, 1e-12);
        }
        let stationary = theory.exact_stationary().unwrap();
        assert_close(&flat(stationary.moments.as_ref().unwrap()), &[0.0, limit, 0.0], 1e-12);
        assert_close(&[theory.mean_square_radius().unwrap()], &[factor], 1e-12);
    }
}

#[test]
fn a_stable_mean_with_unstable_squares_has_no_steady_state() {
    // (1 − α)² + 9α² passes 1 at α = 0.2.
    let moments = |alpha| scalar(0.0, [3.0, 1.0], NORMAL, alpha).exact_stationary().unwrap().moments.clone();
    assert!(moments(0.199).is_ok());
    assert!(scalar(0.0, [3.0, 1.0], NORMAL, 1e-13).exact_stationary().is_err());
    assert!(moments(0.201).unwrap_err().sentence.contains("mean square"));
    let mut run = ExactRun::new(&scalar(0.0, [3.0, 1.0], NORMAL, 0.9), &[10_000]).unwrap();
    run.finish(&mut Interpreter);
    assert!(run.last().unwrap_err().sentence.contains("largest number"));
}

#[test]
fn a_tiny_error_survives_beside_a_large_equilibrium() {
    let moments = exact(&scalar(1e8, [0.0, 1e-6], NORMAL, 0.5), &[1_000]);
    assert_close(&[moments[0].mse_x.unwrap()], &[1e-12 / 3.0], 1e-9);
}

#[test]
fn squaring_agrees_with_stepping_and_reaches_any_step() {
    let model = RandomModel::new(5, 2, 1, 3);
    let constant = model.theory("spread = 1", "alpha = 0.01\nbeta = 0.001");
    let squared = exact(&constant, &[0, 777, 10_000_000_000]);
    assert_close(&flat(&squared[1]), &flat(&exact(&constant, &[777])[0]), 1e-11);
    assert_close(
        &flat(&squared[2]),
        &flat(constant.exact_stationary().unwrap().moments.as_ref().unwrap()),
        1e-9,
    );
}

#[test]
fn tasks_travel_as_bytes_and_the_grid_changes_nothing() {
    let theory = changed("rectangular", &[]);
    let mut run = ExactRun::new(&theory, &[1, 2, 500, 150_000]).unwrap();
    let mut progress = vec![run.progress()];
    while let Some(task) = run.next_task() {
        assert!(run.next_task().is_none());
        let task: ExactTask = postcard::from_bytes(&postcard::to_allocvec(&task).unwrap()).unwrap();
        run.absorb(
            postcard::from_bytes(&postcard::to_allocvec(&task.run(&mut Interpreter)).unwrap()).unwrap(),
        );
        progress.push(run.progress());
    }
    assert!(progress.len() > 2 && progress.is_sorted() && run.is_done());
    assert_eq!(run.last().unwrap(), &exact(&theory, &[150_000])[0]);
}

#[test]
fn what_is_not_linear_or_costs_too_much_is_refused_with_its_reason() {
    let reason =
        |name, changes: &[_], steps| ExactRun::new(&changed(name, changes), &[steps]).err().unwrap().sentence;
    assert!(reason("lambert", &[], 10).contains("affine"));
    assert!(reason("xi-effect", &[("model.projection.x.radius", 9.0)], 10).contains("projection"));
    assert!(reason("xi-effect", &[], 10_000_000_000).contains("at most"));
}

#[test]
fn the_simulator_measures_the_same_three_second_moments() {
    let scenario =
        super::case("rectangular").with(&[("steps", 40.0.into()), ("paths", 4000.0.into())]).unwrap();
    let mut study = Study::new(scenario, Goal::Simulate).unwrap();
    study.finish();
    let want = &exact(&study.cases[0].theory, &[40])[0];
    for (name, want) in [("mse_x", want.mse_x), ("mse_y", Some(want.mse_y)), ("cross", want.cross)] {
        let (got, se) = (study.value(name).unwrap(), study.value(&format!("se_{name}")).unwrap());
        assert!(
            (got - want.unwrap()).abs() < 4.0 * se && se < 0.1 * got.abs(),
            "{name}: {got} ± {se}, not {want:?}"
        );
    }
}
