//! Gauss–Hermite quadrature for the standard normal law.

use super::dense::{Failure, Matrix};
use super::symmetric::symmetric_eigenvalues;

/// `count` pairs (node, weight) whose weighted sum gives E p(w) exactly, for a standard normal w and
/// every polynomial p of degree below 2·`count`. Nodes increase, and mirror each other exactly.
pub fn gauss_hermite(count: usize) -> Result<Vec<(f64, f64)>, Failure> {
    // The nodes are the eigenvalues of the Hermite polynomials' recurrence (Golub and Welsch).
    let mut recurrence = Matrix::zeros(count, count);
    for degree in 1..count {
        recurrence[(degree, degree - 1)] = 2.0 * (degree as f64).sqrt();
    }
    let roots = symmetric_eigenvalues(&recurrence)?;
    let nodes = roots.iter().zip(roots.iter().rev()).map(|(root, opposite)| (root - opposite) / 2.0);
    Ok(nodes.map(|node| (node, weight(node, count))).collect())
}

/// 1/Σ pₖ(node)² over the orthonormal polynomials, which stays accurate far out in the tails.
fn weight(node: f64, count: usize) -> f64 {
    let (mut previous, mut current, mut squares) = (0.0, 1.0, 0.0);
    for degree in (0..count).map(|degree| degree as f64) {
        squares += current * current;
        (previous, current) = (current, (node * current - degree.sqrt() * previous) / (degree + 1.0).sqrt());
    }
    1.0 / squares
}
