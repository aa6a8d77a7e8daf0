//! The constant-step results as parts of the theory's report, and as named numbers.

use super::{Assumption, BiasBound, Constants, Guarantees, MseBound, Origin, Thresholds};
use crate::report::{Finding, Withheld};
use crate::theory::{Entry, Theory};

/// The report's `first_order`, `decoupling`, `thresholds` and `bounds`.
pub fn entries(theory: &Theory) -> Vec<(&'static str, Entry)> {
    let fast = theory.model.fast;
    let parts = |z: &[f64]| Entry::record([("x", z[..fast].into()), ("y", z[fast..].into())]);
    let first_order = theory.first_order().map(|found| {
        let more = [
            ("memory", parts(&found.memory)),
            ("curvature", parts(&found.curvature)),
            ("covariance", (&found.covariance).into()),
        ];
        extended((&found.moments).into(), more.into())
    });
    let decoupling = theory.decoupling().map(|found| {
        Entry::record([
            ("riccati", (&found.riccati).into()),
            ("sylvester", (&found.sylvester).into()),
            ("fast_block", (&found.fast).into()),
            ("slow_block", (&found.slow).into()),
        ])
    });
    let thresholds = theory.thresholds().map(|found| {
        let norms = [
            ("lyapunov_fast", (&found.fast.lyapunov).into()),
            ("lyapunov_slow", (&found.slow.lyapunov).into()),
        ];
        extended(numbers(&found.named()), norms.into())
    });
    let bounds = theory.constant_steps().map(|_| bounds(&theory.guarantees(), fast));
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
    let assumption =
        |found: &Assumption| extended((&found.check).into(), vec![("sampled", found.sampled.into())]);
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
        ("assumptions", Entry::List(found.assumptions.iter().map(assumption).collect())),
        ("constants", found.constants.clone().map(|constants| numbers(&constants.named())).into()),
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

/// The number called `name`. A vector gives its first coordinate, and a matrix its first entry.
///
/// | Names | Meaning |
/// |---|---|
/// | `predicted_mse_x`, `predicted_mse_y` | To first order, the second with the bias's square |
/// | `predicted_bias_x`, `memory_x`, `curvature_x`, and the same with `y` | The bias and its parts |
/// | `riccati`, `sylvester` | U and X |
/// | `alpha_star`, `beta_star`, `omega_star`, … | The report's `thresholds` |
/// | `mu_f`, `lipschitz_g`, … | The report's `bounds.constants` |
/// | `bound_mse_x`, `bound_mse_y`, `bound_bias` | The bounds as k → ∞ |
pub fn value(theory: &Theory, name: &str) -> Option<f64> {
    let (predicted, fast) = (|| theory.first_order().ok(), theory.model.fast);
    let coordinate =
        |z: &[f64]| if name.ends_with('x') { z[..fast].first().copied() } else { z.get(fast).copied() };
    let among = |named: &[(&str, f64)]| named.iter().find(|pair| pair.0 == name).map(|pair| pair.1);
    match name {
        "predicted_mse_x" => predicted()?.moments.mse_x,
        "predicted_mse_y" => Some(predicted()?.mse_y()),
        "predicted_bias_x" | "predicted_bias_y" => {
            Some(coordinate(&predicted()?.memory)? + coordinate(&predicted()?.curvature)?)
        }
        "memory_x" | "memory_y" => coordinate(&predicted()?.memory),
        "curvature_x" | "curvature_y" => coordinate(&predicted()?.curvature),
        "riccati" => Some(theory.decoupling().ok()?.riccati[0]),
        "sylvester" => Some(theory.decoupling().ok()?.sylvester[0]),
        "bound_mse_x" => Some(theory.guarantees().fast.as_ref().ok()?.steady.total()),
        "bound_mse_y" => Some(theory.guarantees().slow.as_ref().ok()?.steady.total()),
        "bound_bias" => theory.guarantees().bias.as_ref().ok().map(|bound| bound.scale * bound.steady),
        _ if among(&Constants::default().named()).is_some() => {
            among(&theory.guarantees().constants.as_ref().ok()?.named())
        }
        _ => among(&theory.thresholds().ok()?.named()),
    }
}

impl Constants {
    fn named(&self) -> [(&'static str, f64); 15] {
        [
            ("mu_f", self.f.monotonicity),
            ("mu_g", self.g.monotonicity),
            ("lipschitz_f", self.f.lipschitz),
            ("lipschitz_g", self.g.lipschitz),
            ("lipschitz_vf", self.f.poisson_lipschitz),
            ("lipschitz_vg", self.g.poisson_lipschitz),
            ("lipschitz_kernel", self.kernel_lipschitz),
            ("taylor", self.taylor),
            ("size_f", self.f.size),
            ("size_g", self.g.size),
            ("size_iterates", self.iterates),
            ("size_h", self.tracked),
            ("size_noise", self.noise),
            ("noise_outcomes", self.outcomes as f64),
            ("sampled_points", self.points as f64),
        ]
    }
}

impl Thresholds {
    fn named(&self) -> [(&'static str, f64); 11] {
        [
            ("alpha_star", self.alpha),
            ("beta_star", self.beta),
            ("omega_star", self.omega),
            ("riccati_radius", self.riccati_radius),
            ("sylvester_radius", self.sylvester_radius),
            ("epsilon_0", self.ratios[0]),
            ("epsilon_1", self.ratios[1]),
            ("epsilon_2", self.ratios[2]),
            ("epsilon_5", self.ratios[3]),
            ("rate_fast", self.fast.rate),
            ("rate_slow", self.slow.rate),
        ]
    }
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
