//! Proposition 4.3, and the ratios at which one time scale is stable.

use crate::linalg::{from_rows, identity, least_real_part};
use crate::theory::{Blocks, StableRatios};

use super::{changed, theory};
use crate::tests::linalg::{Random, assert_close};

#[test]
fn the_five_matrices_of_the_proof_get_their_classes() {
    // In two dimensions the only end is where the trace A₁₁ + κA₂₂ changes sign.
    let matrices: [([i32; 4], [bool; 3], &[f64]); 5] = [
        ([-4, -2, -1, -3], [false, false, false], &[]),
        ([2, -4, 3, -5], [false, false, true], &[0.0, 0.4]),
        ([3, 4, -1, -1], [false, true, true], &[0.0, 3.0]),
        ([-5, 3, -4, 2], [true, false, true], &[2.5, f64::INFINITY]),
        ([4, 2, 1, 3], [true, true, true], &[0.0, f64::INFINITY]),
    ];
    for ([a11, a12, a21, a22], classes, ends) in matrices {
        let drift = format!("f = '{a21}*y + ({a22})*x'\ng = '{a11}*y + ({a12})*x'");
        let theory = theory(&format!("[model]\n{drift}\nx0 = 1\ny0 = 1\n[steps]\nalpha = 0.1\nbeta = 0.1"));
        let found = theory.stability().unwrap();
        assert_eq!([found.two_scale, found.equal_steps, found.some_ratio.clone().unwrap()], classes);
        let got = theory.stable_ratios().unwrap().intervals.concat();
        assert_eq!(got.len(), ends.len());
        assert!(got.iter().zip(ends).all(|(got, want)| got == want || (got - want).abs() < 1e-11), "{got:?}");
    }
}

#[test]
fn figure_3_is_stable_above_4_and_reaches_the_rate_later() {
    assert_close(&[changed("single-scale", &[]).stable_ratios().unwrap().intervals[0][0]], &[4.0], 1e-12);
    let reason = |alpha| {
        changed("single-scale", &[("alpha", alpha)]).single_scale().err().map(|reason| reason.sentence)
    };
    assert!(reason(3.9).unwrap().contains("does not attract"));
    assert!(reason(4.5).unwrap().contains("more slowly than 1/k"));
    assert_eq!(reason(5.5), None);
    for (alpha, want) in [(3.9, [false, false]), (4.5, [true, false]), (5.5, [true, true])] {
        let checks = changed("single-scale", &[("alpha", alpha)]).assumptions();
        assert_eq!([checks[4].holds, checks[5].holds], want.map(Some));
    }
}

#[test]
fn a_very_narrow_interval_is_found() {
    // Two uncoupled pairs: one is stable for κ > 2, the other for κ < 2.001.
    let rows = [[1.0, 0.0, -1.0, 0.0], [0.0, -1.0, 0.0, -1.0], [6.0, 0.0, -2.0, 0.0], [0.0, 4.0, 0.0, 2.001]];
    let found = StableRatios::new(&Blocks::new(from_rows(&rows.map(Vec::from)), 2)).unwrap();
    assert_close(&found.intervals.concat(), &[2.0, 2.001], 1e-11);
}

#[test]
fn the_intervals_agree_with_the_eigenvalues_at_any_ratio() {
    let mut random = Random::new(11);
    let mut with_ends = 0;
    for (size, fast) in [(3, 1), (4, 3), (5, 2), (7, 3)].into_iter().cycle().take(60) {
        let jacobian = Blocks::new(random.matrix(size, size) + identity(size) * 0.6, fast);
        let intervals = StableRatios::new(&jacobian).unwrap().intervals;
        with_ends += usize::from(intervals.concat().iter().any(|end| end.is_normal()));
        for ratio in random.matrix(30, 1).iter().map(|exponent| 1e3_f64.powf(*exponent)) {
            let is_stable = least_real_part(&jacobian.scaled_rows(ratio, 1.0)).unwrap() > 0.0;
            assert_eq!(intervals.iter().any(|[from, to]| (*from..*to).contains(&ratio)), is_stable);
        }
    }
    assert!(with_ends >= 5);
}
