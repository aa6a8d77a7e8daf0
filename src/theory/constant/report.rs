//! The constant-step results as parts of the theory's report.

use super::{BiasBound, Constants, Guarantees, MseBound, Origin, Thresholds};
use crate::report::{Finding, Withheld};
use crate::theory::{Entry, Theory};

/// The name of a number in a report, and how to read it.
type Field<Of> = (&'static str, fn(&Of) -> f64);

/// The report's `first_order`, `decoupling`, `thresholds` and `bounds`.
pub fn entries(theory: &Theory) -> Vec<(&'static str, Entry)> {
    let fast = theory.model.dim_x();
    let parts = |z: &[f64]| Entry::record([("x", z[..fast].into()), ("y", z[fast..].into())]);
    let first_order = theory.first_order().map(|found| {
        let more = [
            ("memory", parts(&found.memory)),
            ("curvature", parts(&found.curvature)),
            ("steps", parts(&found.steps)),
            ("covariance", (&found.covariance).into()),
        ];
        extended((&found.moments).into(), more.into())
    });
    let decoupling = theory.decoupling().map(|found| {
        Entry::record([
            ("riccati", (&found.riccati).into()),
            ("sylvester", (&found.sylvester).into()),
            ("fast_block", (&theory.model.unanchored(&found.fast, 0)).into()),
            ("slow_block", (&theory.model.unanchored(&found.slow, fast)).into()),
        ])
    });
    let thresholds = theory.thresholds().map(|found| {
        let norms = [
            ("lyapunov_fast", (&found.fast.lyapunov).into()),
            ("lyapunov_slow", (&found.slow.lyapunov).into()),
        ];
        extended(numbers(&Thresholds::NAMED.map(|(name, read)| (name, read(found)))), norms.into())
    });
    let bounds =
        theory.constant_steps().and(theory.is_as_in_the_paper()).map(|()| bounds(&theory.guarantees(), fast));
    vec![
        ("first_order", first_order.into()),
        ("decoupling", decoupling.into()),
        ("thresholds", thresholds.into()),
        ("bounds", bounds.into()),
    ]
}

fn bounds(found: &Guarantees, fast: usize) -> Entry {
    let ranges = |ranges: &[[f64; 2]]| Entry::List(ranges.iter().map(|ends| ends[..].into()).collect());
    let origin = match found.extent.origin {
        Origin::Given => "given",
        Origin::Paths => "paths",
        Origin::Guessed => "guessed",
    };
    let (x, y) = found.extent.ranges.split_at(fast);
    let mse = |bound: &Finding<MseBound>| {
        let entry = |bound: MseBound| {
            extended(numbers(&bound.named()), vec![("constants", bound.constants[..].into())])
        };
        Entry::from(bound.clone().map(entry))
    };
    Entry::record([
        (
            "box",
            Entry::record([
                ("x", ranges(x)),
                ("y", ranges(y)),
                ("origin", origin.into()),
                ("exit", found.exit.as_deref().into()),
            ]),
        ),
        ("assumptions", Entry::List(found.assumptions.iter().map(Entry::from).collect())),
        (
            "constants",
            found
                .constants
                .clone()
                .map(|constants| numbers(&Constants::NAMED.map(|(name, read)| (name, read(&constants)))))
                .into(),
        ),
        ("mse_x", mse(&found.fast)),
        ("mse_y", mse(&found.slow)),
        ("bias", found.bias.as_ref().map_err(Withheld::clone).map(|bound| numbers(&bound.named())).into()),
    ])
}

fn numbers(named: &[(&'static str, f64)]) -> Entry {
    Entry::record(named.iter().map(|&(name, value)| (name, value.into())).collect::<Vec<_>>())
}

/// A record with more parts.
fn extended(mut record: Entry, more: Vec<(&str, Entry)>) -> Entry {
    if let Entry::Record(parts) = &mut record {
        parts.extend(more.into_iter().map(|(name, part)| (name.into(), part)));
    }
    record
}

impl Constants {
    pub(crate) const NAMED: [Field<Self>; 14] = [
        ("mu_f", |found| found.f.monotonicity),
        ("mu_g", |found| found.g.monotonicity),
        ("lipschitz_f", |found| found.f.lipschitz),
        ("lipschitz_g", |found| found.g.lipschitz),
        ("lipschitz_vf", |found| found.f.poisson_lipschitz),
        ("lipschitz_vg", |found| found.g.poisson_lipschitz),
        ("lipschitz_kernel", |found| found.kernel_lipschitz),
        ("taylor", |found| found.taylor),
        ("size_f", |found| found.f.size),
        ("size_g", |found| found.g.size),
        ("size_iterates", |found| found.iterates),
        ("size_h", |found| found.tracked),
        ("size_noise", |found| found.noise),
        ("noise_outcomes", |found| found.outcomes as f64),
    ];
}

impl Thresholds {
    pub(crate) const NAMED: [Field<Self>; 11] = [
        ("alpha_star", |found| found.alpha),
        ("beta_star", |found| found.beta),
        ("omega_star", |found| found.omega),
        ("riccati_radius", |found| found.riccati_radius),
        ("sylvester_radius", |found| found.sylvester_radius),
        ("epsilon_0", |found| found.ratios[0]),
        ("epsilon_1", |found| found.ratios[1]),
        ("epsilon_2", |found| found.ratios[2]),
        ("epsilon_5", |found| found.ratios[3]),
        ("rate_fast", |found| found.fast.rate),
        ("rate_slow", |found| found.slow.rate),
    ];
}

impl MseBound {
    fn named(&self) -> [(&'static str, f64); 5] {
        let terms = &self.steady;
        [
            ("limit", terms.total()),
            ("start", self.start.0),
            ("alpha_term", terms.alpha),
            ("beta_term", terms.beta),
            ("ratio_term", terms.ratio),
        ]
    }
}

impl BiasBound {
    fn named(&self) -> [(&'static str, f64); 5] {
        [
            ("limit", self.scale * self.steady),
            ("f1", self.memory),
            ("f2", self.curvature),
            ("remainder", self.remainder),
            ("scale", self.scale),
        ]
    }
}
