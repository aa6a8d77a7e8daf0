//! Random linear models, as scenarios and as the plain matrices that a test computes with.

use crate::linalg::{Matrix, identity, rows};
use crate::theory::Theory;

use crate::tests::linalg::Random;

/// F(z, o) = A(o) z − b(o), where o follows the chain `transition`.
pub struct RandomModel {
    pub fast: usize,
    pub size: usize,
    pub transition: Matrix,
    pub slopes: Vec<Matrix>,
    pub offsets: Vec<Matrix>,
    pub start: Matrix,
}

impl RandomModel {
    pub fn new(seed: u64, fast: usize, slow: usize, states: usize) -> Self {
        let (mut random, size) = (Random::new(seed), fast + slow);
        Self {
            fast,
            size,
            transition: random.chain(states),
            slopes: (0..states)
                .map(|_| identity(size) + random.matrix(size, size) / (size as f64).sqrt() * 0.6)
                .collect(),
            offsets: (0..states).map(|_| random.matrix(size, 1)).collect(),
            start: random.matrix(size, 1),
        }
    }

    /// Its theory, given more keys of `[model]` and those of `[steps]`.
    pub fn theory(&self, model: &str, steps: &str) -> Theory {
        let span = |is_fast: bool| if is_fast { (0, self.fast) } else { (self.fast, self.size - self.fast) };
        let mut values = String::new();
        for (name, row_is_fast) in [("F", true), ("G", false)] {
            let (top, height) = span(row_is_fast);
            for (suffix, (left, width)) in [("a", span(true)), ("b", span(false))] {
                let block = |slope: &Matrix| rows(&slope.view((top, left), (height, width)).into_owned());
                values +=
                    &format!("{name}{suffix} = {:?}\n", self.slopes.iter().map(block).collect::<Vec<_>>());
            }
            let parts: Vec<_> =
                self.offsets.iter().map(|offset| &offset.as_slice()[top..top + height]).collect();
            values += &format!("{name}c = {parts:?}\n");
        }
        let (x0, y0) = self.start.as_slice().split_at(self.fast);
        super::theory(&format!(
            "[model]\nf = 'Fa*x + Fb*y - Fc'\ng = 'Ga*x + Gb*y - Gc'\nx0 = {x0:?}\ny0 = {y0:?}\n{model}\n\
             [[noise]]\ntransition = {:?}\n[noise.values]\n{values}[steps]\n{steps}",
            rows(&self.transition)
        ))
    }

    /// The stationary law, as a row of a high power of the transition matrix.
    pub fn law(&self) -> Vec<f64> {
        rows(&self.transition.pow(512)).swap_remove(0)
    }

    pub fn mean(&self, matrices: &[Matrix]) -> Matrix {
        matrices.iter().zip(self.law()).map(|(matrix, mass)| matrix * mass).sum()
    }

    pub fn equilibrium(&self) -> Matrix {
        self.mean(&self.slopes).try_inverse().unwrap() * self.mean(&self.offsets)
    }

    /// [I U₀], which takes z − z* to x − h(y).
    pub fn tracking(&self) -> Matrix {
        let mean = self.mean(&self.slopes);
        mean.view((0, 0), (self.fast, self.fast)).try_inverse().unwrap() * mean.rows(0, self.fast)
    }
}
