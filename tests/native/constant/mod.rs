//! The theory of constant steps.

mod assumptions;
mod bounds;
mod constants;
mod decoupling;
mod panels;
mod prediction;
mod validity;

use crate::scenario::Scenario;
use crate::theory::Theory;

use crate::tests::model::{assert_near, assert_withheld, case, scenario};

fn theory(scenario: &Scenario) -> Theory {
    Theory::of(scenario).unwrap()
}

/// The theory of a model in one fast and one slow variable, over the given box.
fn boxed(scenario: &Scenario, x: [f64; 2], y: [f64; 2]) -> Theory {
    let mut theory = theory(scenario);
    theory.constant.wanted_box = vec![Some(x), Some(y)];
    theory
}

/// A box that equation 102 never leaves.
fn equation_102(alpha: f64) -> Theory {
    boxed(&case("lambert").with(&[("alpha", alpha.into())]).unwrap(), [-1.5, 3.2], [-0.5, 2.2])
}
