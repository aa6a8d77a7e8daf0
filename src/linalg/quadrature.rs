//! Gauss quadrature, from the recurrence of a law's orthogonal polynomials (Golub and Welsch).

use super::dense::{Failure, Matrix};
use super::symmetric::symmetric_eigenvalues;

/// Pairs (node, weight), one for each row [aₙ, bₙ] of the recurrence pₙ₊₁ = (w − aₙ)pₙ − bₙpₙ₋₁, in which b₀ is not read.
///
/// Their weighted sum gives E p(w) exactly for every polynomial p of degree below twice their number. Nodes increase, and
/// mirror each other exactly if every aₙ is 0.
pub fn gauss_rule(recurrence: &[[f64; 2]]) -> Result<Vec<(f64, f64)>, Failure> {
    // The solver takes the symmetric part, which halves the entries below the diagonal.
    let mut matrix = Matrix::zeros(recurrence.len(), recurrence.len());
    for (degree, &[centre, square]) in recurrence.iter().enumerate() {
        matrix[(degree, degree)] = centre;
        if degree > 0 {
            matrix[(degree, degree - 1)] = 2.0 * square.sqrt();
        }
    }
    let mut nodes = symmetric_eigenvalues(&matrix)?;
    if recurrence.iter().all(|row| row[0] == 0.0) {
        nodes =
            nodes.iter().zip(nodes.iter().rev()).map(|(root, opposite)| (root - opposite) / 2.0).collect();
    }
    Ok(nodes.into_iter().map(|node| (node, weight(node, recurrence))).collect())
}

/// The Gauss rule with `count` points for the standard normal law.
pub fn gauss_hermite(count: usize) -> Result<Vec<(f64, f64)>, Failure> {
    gauss_rule(&(0..count).map(|degree| [0.0, degree as f64]).collect::<Vec<_>>())
}

/// 1/Σ pₖ(node)² over the orthonormal polynomials, which stays accurate far out in the tails.
fn weight(node: f64, recurrence: &[[f64; 2]]) -> f64 {
    let (mut behind, mut current, mut squares) = (0.0, 1.0, 1.0);
    for rows in recurrence.windows(2) {
        let link = rows[1][1].sqrt();
        (behind, current) = (link * current, ((node - rows[0][0]) * current - behind) / link);
        squares += current * current;
    }
    1.0 / squares
}
