//! Cyclic, defective, clustered, badly scaled and singular matrices.

use crate::linalg::*;

use super::{Random, assert_close};

fn diagonal(entries: &[f64]) -> Matrix {
    Matrix::from_diagonal(&Vector::from_row_slice(entries))
}

fn jordan(size: usize, value: f64, coupling: f64) -> Matrix {
    identity(size) * value + Matrix::from_fn(size, size, |i, j| f64::from(j == i + 1) * coupling)
}

#[test]
fn cyclic_matrices_have_the_roots_of_unity() {
    for size in 2..=24 {
        let shift = Matrix::from_fn(size, size, |i, j| f64::from(j == (i + 1) % size));
        let got: Vec<f64> = eigenvalues(&shift).unwrap().iter().map(|value| value.re).collect();
        let mut want: Vec<f64> =
            (0..size).map(|j| (std::f64::consts::TAU * j as f64 / size as f64).cos()).collect();
        sort(&mut want);
        assert_close(&got, &want, 1e-13);
        assert_close(&[spectral_radius(&shift).unwrap()], &[1.0], 1e-13);
    }
}

#[test]
fn clusters_of_every_width_converge() {
    let mut random = Random::new(4);
    for size in [3, 6, 20] {
        for exponent in 1..18 {
            let width = 0.1_f64.powi(exponent);
            let want: Vec<f64> =
                (0..size).map(|i| f64::from(1 + i / 10) + width * f64::from(i % 10)).collect();
            let rotation = random.rotation(want.len());
            let matrix = &rotation * diagonal(&want) * rotation.transpose();
            assert_close(&symmetric_eigenvalues(&matrix).unwrap(), &want, 1e-7);
            let right = symmetrized(&random.matrix(want.len(), want.len()));
            let x = lyapunov(&matrix, &right).unwrap();
            assert_close((&matrix * &x + &x * &matrix).as_slice(), right.as_slice(), 1e-11);
        }
    }
}

#[test]
fn an_eigenvalue_on_the_axis_is_never_called_stable() {
    let mut random = Random::new(5);
    for size in (2..9).cycle().take(70) {
        let rotation = random.rotation(size);
        let skew = random.matrix(size, size);
        assert_eq!(least_real_part(&(&skew - skew.transpose())), Ok(0.0));
        assert!(
            least_real_part(&(&rotation * jordan(size, 0.0, 1.0) * rotation.transpose())).unwrap() <= 0.0
        );
        let near = &skew - skew.transpose() + identity(size) * 1e-9;
        assert_close(&[least_real_part(&near).unwrap()], &[1e-9], 1e-5);
    }
}

#[test]
fn sylvester_matches_the_kronecker_form() {
    let mut random = Random::new(6);
    for (rows, columns) in [(1, 1), (1, 4), (3, 2), (5, 7), (8, 3)] {
        let a = random.matrix(rows, rows) + identity(rows) * 2.0;
        let (b, c) = (random.matrix(columns, columns), random.matrix(rows, columns));
        let kronecker = identity(columns).kronecker(&a) + b.transpose().kronecker(&identity(rows));
        let want = kronecker.lu().solve(&Vector::from_row_slice(c.as_slice())).unwrap();
        assert_close(sylvester(&a, &b, &c).unwrap().as_slice(), want.as_slice(), 1e-12);
    }
}

#[test]
fn lyapunov_holds_on_defective_and_badly_scaled_matrices() {
    // For A = [1 c; 0 1] and C = I the solution is [½ + c²/4, −c/4; −c/4, ½].
    for c in [1.0, 1e3, 1e8] {
        let x = lyapunov(&jordan(2, 1.0, c), &identity(2)).unwrap();
        assert_close(x.as_slice(), &[0.5 + c * c / 4.0, -c / 4.0, -c / 4.0, 0.5], 1e-13);
    }
    let mut random = Random::new(7);
    let rotation = random.rotation(6);
    let a = &rotation * jordan(6, 1.0, 1.0) * rotation.transpose();
    let want = symmetrized(&random.matrix(6, 6));
    let right = &a * &want + &want * a.transpose();
    let units = diagonal(&[1e-6, 1.0, 1e5, 1e-3, 1e7, 1.0]);
    let back = inverse(&units).unwrap();
    let got = lyapunov(&(&units * a * &back), &(&units * right * &units)).unwrap();
    assert_close((&back * got * &back).as_slice(), want.as_slice(), 1e-10);
}

#[test]
fn untrustworthy_answers_are_failures() {
    let mut random = Random::new(8);
    let rotation = random.rotation(8);
    let far_from_normal = &rotation * jordan(8, 1e-3, 1.0) * rotation.transpose();
    assert_eq!(lyapunov(&far_from_normal, &identity(8)), Err(Failure::Singular));
    assert_eq!(
        lyapunov(&from_rows(&[vec![0.0, 1.0], vec![-1.0, 0.0]]), &identity(2)),
        Err(Failure::Singular)
    );
    let low_rank = random.matrix(5, 4) * random.matrix(4, 5);
    assert_eq!(solve(&low_rank, &(&low_rank * random.matrix(5, 1))), Err(Failure::Singular));
    for bad in [f64::NAN, f64::INFINITY] {
        let matrix = diagonal(&[1.0, bad, 2.0]);
        assert_eq!(eigenvalues(&matrix), Err(Failure::NotFinite));
        assert_eq!(inverse(&matrix), Err(Failure::NotFinite));
        assert_eq!(pseudo_inverse(&matrix), Err(Failure::NotFinite));
        assert_eq!(lyapunov(&identity(3), &matrix), Err(Failure::NotFinite));
        assert_eq!(operator_norm(&matrix), f64::INFINITY);
    }
}

#[test]
fn empty_and_zero_matrices_are_fine() {
    let empty = Matrix::zeros(0, 0);
    assert_eq!(solve(&empty, &Matrix::zeros(0, 2)).unwrap().shape(), (0, 2));
    assert_eq!(solve(&identity(2), &Matrix::zeros(2, 0)).unwrap().shape(), (2, 0));
    assert_eq!(sylvester(&empty, &identity(2), &Matrix::zeros(0, 2)).unwrap().shape(), (0, 2));
    assert_eq!(least_real_part(&empty), Ok(f64::INFINITY));
    assert_eq!(pseudo_inverse(&empty), Ok(empty));
    assert_eq!(pseudo_inverse(&Matrix::zeros(3, 2)), Ok(Matrix::zeros(2, 3)));
    assert_eq!(lyapunov(&identity(3), &Matrix::zeros(3, 3)), Ok(Matrix::zeros(3, 3)));
}

#[test]
fn norms_and_pseudo_inverses_follow_the_singular_values() {
    let mut random = Random::new(9);
    for (rows, columns) in [(3, 3), (3, 7), (9, 4), (16, 16)].into_iter().cycle().take(40) {
        let left = random.rotation(rows).columns(0, 2).into_owned();
        let right = random.rotation(columns).columns(0, 2).into_owned();
        let matrix = &left * diagonal(&[5.0, 1e-3]) * right.transpose();
        let want = &right * diagonal(&[0.2, 1e3]) * left.transpose();
        assert_close(pseudo_inverse(&matrix).unwrap().as_slice(), want.as_slice(), 1e-9);
        assert_close(&[operator_norm(&matrix)], &[5.0], 1e-13);
    }
}
