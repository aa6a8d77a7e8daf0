//! Iteration on sparse chains and doubling on independent ones, against the elimination.

use super::Random;
use crate::linalg::{
    Kernel, Matrix, SparseRows, identity, joint_kernel, joint_poisson, largest, poisson, solve_vector,
    stationary,
};

#[track_caller]
fn assert_agree(got: &[f64], want: &[f64], share: f64) {
    let errors: Vec<f64> = got.iter().zip(want).map(|(got, want)| got - want).collect();
    assert!(
        got.len() == want.len() && largest(&errors) <= share * largest(want),
        "off by {}",
        largest(&errors)
    );
}

/// A chain on 200 states from `first` on that mixes quickly.
fn expander(first: usize) -> SparseRows {
    let row = |state: usize| {
        let moves = [(state + 1, 0.2), (state * state + 3, 0.3), (7 * state + state / 9, 0.5)];
        moves.map(|(to, probability)| (first + to % 200, probability)).into()
    };
    (0..200).map(row).collect()
}

#[test]
fn large_chains_agree_with_the_elimination_however_they_mix() {
    let mut almost_split = [expander(0), expander(200)].concat();
    almost_split[0].push((200, 1e-18));
    almost_split[200].push((0, 3e-18));
    let mut with_rare_and_transient = [expander(0), vec![vec![(5, 1.0)]; 2]].concat();
    with_rare_and_transient[0].push((200, 1e-200));
    let periodic = [expander(200), expander(0)].concat();
    let cycle = (0..200).map(|state| vec![((state + 1) % 200, 1.0)]).collect();
    for rows in [expander(0), almost_split, with_rare_and_transient, periodic, cycle] {
        let kernel = Kernel::new(rows);
        let (law, want) = (kernel.stationary().unwrap(), stationary(&kernel.dense()).unwrap());
        law.iter().zip(&want).for_each(|(&mass, &want)| assert_agree(&[mass], &[want], 1e-12));
        let rewards = Random::new(1).matrix(2, law.len());
        let want = poisson(&kernel.dense(), &law, &rewards).unwrap();
        assert_agree(kernel.poisson(&law, &rewards).unwrap().as_slice(), want.as_slice(), 1e-11);
    }
    assert!(Kernel::new([expander(0), expander(200)].concat()).stationary().is_err());
}

#[test]
fn discounted_values_agree_with_a_dense_solution() {
    let rewards = Random::new(2).matrix(200, 1);
    let discounted = |discount: f64, ending: usize| {
        let mut rows = expander(0);
        rows.iter_mut().flatten().for_each(|entry| entry.1 *= discount);
        rows[..ending].fill(Vec::new());
        Kernel::new(rows)
    };
    for (discount, ending) in [(0.0, 0), (0.9, 0), (0.9999, 0), (0.9, 10), (1.0, 10)] {
        let kernel = discounted(discount, ending);
        let want = solve_vector(&(identity(200) - kernel.dense()), rewards.as_slice()).unwrap();
        assert_agree(&kernel.discounted_values(rewards.as_slice()).unwrap(), want.as_slice(), 1e-10);
    }
    assert!(discounted(1.0, 0).discounted_values(rewards.as_slice()).is_err());
}

#[test]
fn independent_chains_agree_with_their_product() {
    let flipping = |p: f64, q: f64| Kernel::of(&Matrix::from_row_slice(2, 2, &[1.0 - p, p, q, 1.0 - q]));
    for last in [flipping(0.5, 0.1), flipping(1e-5, 3e-5), flipping(1.0, 1.0), flipping(0.0, 0.5)] {
        let kernels: Vec<Kernel> =
            (1..8).map(|at| flipping(0.1 * f64::from(at), 0.3)).chain([last]).collect();
        let kernels: Vec<&Kernel> = kernels.iter().collect();
        let (product, rewards) = (joint_kernel(&kernels).dense(), Random::new(3).matrix(2, 256));
        let law = stationary(&product).unwrap();
        let want = poisson(&product, &law, &rewards).unwrap();
        assert_agree(joint_poisson(&kernels, &law, &rewards).unwrap().as_slice(), want.as_slice(), 1e-10);
    }
}
