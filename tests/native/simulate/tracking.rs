//! h(y), in closed form and by Newton's method.

use crate::compiler::Interpreter;
use crate::simulate::{Run, Settings};

use super::{plain, simulate, theory};

fn model(f: &str, x0: &str) -> crate::theory::Theory {
    theory(&format!("[model]\nf = {f}\ng = 'y - 2'\nx0 = {x0}\ny0 = 1\n[steps]\nalpha = 0.1\nbeta = 0.01"))
}

#[test]
fn h_is_found_from_far_starts_and_flat_slopes() {
    let cases = [
        ("'(2 + y)*x - 1'", 0.25, true),
        ("'x + x^3 - y'", 1.0, false),
        ("'x^3 - 4y'", 2.0, false),
        ("'tanh(x - y)'", 2.0, false),
        ("'log(x) - y'", libm::exp(2.0), false),
        ("'x - y + abs(x)/2'", 4.0 / 3.0, false),
    ];
    for (f, root, closed) in cases {
        let theory = model(f, "1");
        assert_eq!(theory.model.tracking.as_ref().unwrap().closed_form.is_some(), closed, "{f}");
        for guess in [-30.0, 0.0, 0.5, 9.0, 1e3] {
            let found =
                theory.model.tracked(&[2.0], &[guess]).unwrap_or_else(|| panic!("{f} from {guess}"))[0];
            assert!((found - root).abs() < 1e-7 * (1.0 + guess.abs()), "{f} from {guess}: {found}");
        }
    }
}

#[test]
fn vectors_are_solved_with_pivots_and_with_a_frozen_slope() {
    let swapped = model("['x2 - y', 'y*x1 - x2 + 1']", "[0, 0]");
    assert_eq!(swapped.model.tracked(&[4.0], &[9.0, 9.0]).unwrap(), [0.75, 4.0]);
    let affine = model("'2x - 3y + 1'", "[0, 0, 0, 0, 0, 0, 0, 0]");
    assert!(affine.model.tracked(&[5.0], &[3.0; 8]).unwrap().iter().all(|x| (x - 7.0).abs() < 1e-14));
    let wide = model("'x + tanh(x - y)/3 - y'", "[0, 0, 0, 0, 0, 0, 0, 0]");
    assert!(wide.model.tracked(&[0.5], &[3.0; 8]).unwrap().iter().all(|x| (x - 0.5).abs() < 1e-7));
}

#[test]
fn no_h_and_several_are_reported() {
    for f in ["'y'", "'x^2 + 1'"] {
        let theory = model(f, "0");
        assert!(theory.model.tracking.as_ref().unwrap_err().sentence.contains("h(y)"), "{f}");
        assert_eq!(simulate(&theory, plain(3, 1)).latest().unwrap().moments.mse_x, None);
    }
    assert!(
        model("'x^3 - y*x'", "1").model.tracking.as_ref().unwrap().note().unwrap().contains("not unique")
    );
}

#[test]
fn a_thinned_tracking_error_has_the_mean_of_the_whole_tail() {
    // Both have h(y) = y and the same paths, but only the first is seen to be affine.
    let [whole, thinned] = ["x - y + u", "max(x - y, -100) + u"].map(|f| {
        let theory = theory(&super::LAMBERT.replace("x - y + u", f));
        simulate(&theory, Settings { seed: 5, ..plain(8000, 128) }).tail.unwrap().moments
    });
    assert_ne!(whole.mse_x, thinned.mse_x);
    super::assert_covers(thinned.mse_x.unwrap(), whole.mse_x.unwrap().value);
}

#[test]
fn a_search_at_every_step_makes_tasks_shorter() {
    let [closed, searched] = ["'x - y'", "'x + x^3 - y'"].map(|f| {
        let mut run = Run::new(&model(f, "0"), plain(1 << 30, 1)).unwrap();
        let outcome = run.next_task().unwrap().run(&mut Interpreter);
        run.absorb(outcome);
        run.progress()
    });
    assert!(0.0 < searched && 50.0 * searched < closed, "{searched} and {closed}");
}

#[test]
fn an_h_that_jumps_is_not_taken_for_a_line() {
    // x stays at 0 and y below 1, so h(y) is 2 throughout, although h(y*) is 4.
    let text = "[model]\nf = 'x - 3 - sign(y - 1.9)'\ng = 'y - 2'\nx0 = 0\ny0 = -2\n[steps]\nalpha = 1e-300\nbeta = 0.25";
    let theory = theory(text);
    assert_eq!(theory.point().unwrap(), [4.0, 2.0]);
    assert_eq!(simulate(&theory, plain(4, 1)).tail.unwrap().moments.mse_x.unwrap().value, 4.0);
}

#[test]
fn with_no_y_the_target_is_the_only_equilibrium_or_else_the_nearest_root() {
    let single = |f: &str| theory(&format!("[model]\nf = '{f}'\nx0 = 0.5\n[steps]\nalpha = 0.1"));
    let (one, three) = (single("x + x^3 - 10"), single("x^3 - x"));
    for guess in [-3.0_f64, 0.9, 50.0] {
        assert!((one.model.tracked(&[], &[guess]).unwrap()[0] - 2.0).abs() < 1e-13);
        assert!((three.model.tracked(&[], &[guess]).unwrap()[0] - guess.signum()).abs() < 1e-6);
    }
}
