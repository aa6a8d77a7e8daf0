//! A proved constant is never beaten by a dense sample. The samples come from the models written out again in plain Rust.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{boxed, scenario, theory};

/// What differences over `STEP` may be off by.
const SLACK: f64 = 1e-6;
const STEP: f64 = 1e-4;

/// The central difference of `of` along x (`axis` 0) or y.
fn slope(of: &dyn Fn(f64, f64) -> f64, axis: usize, x: f64, y: f64) -> f64 {
    let [dx, dy] = [[STEP, 0.0], [0.0, STEP]][axis];
    (of(x + dx, y + dy) - of(x - dx, y - dy)) / (2.0 * STEP)
}

/// The root of an increasing function.
fn root(of: &dyn Fn(f64) -> f64) -> f64 {
    let halve = |[low, high]: [f64; 2], _| {
        let middle = (low + high) / 2.0;
        if of(middle) < 0.0 { [middle, high] } else { [low, middle] }
    };
    (0..60).fold([-20.0, 20.0], halve)[0]
}

#[test]
fn in_nonlinear_models_whose_kernel_follows_the_iterates() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for round in 0..8 {
        let [a, b, c, d, e, w] =
            [0.2, 0.5, 0.3, 0.4, 1.0, 3.0].map(|most: f64| random.random_range(-most..most));
        // Every other kernel is constant, and every fourth f is affine in x.
        let (e, a) = (if round % 2 == 0 { e } else { 0.0 }, if round % 4 == 1 { 0.0 } else { a });
        let leaves = format!("0.2 + 0.5*sigmoid(({e})*(x - y))");
        let lines = format!(
            "f = '2x + ({a})*sin(({w})*x + y) + ({b})*y + u*(0.5 + ({c})*tanh(y))'\n\
             g = '1.5y + ({d})*cos(x) + ({b})*x - 0.3 + u*({c})*x'\nx0 = 0\ny0 = 0\n\
             [[noise]]\ntransition = [['1 - ({leaves})', '{leaves}'], [0.4, 0.6]]\nvalues = {{ u = [-1, 1] }}"
        );
        let drift = |part: usize, u: f64, x: f64, y: f64| match part {
            0 => 2.0 * x + a * (w * x + y).sin() + b * y + u * (0.5 + c * y.tanh()),
            _ => 1.5 * y + d * x.cos() + b * x - 0.3 + u * c * x,
        };
        let leaves = |x: f64, y: f64| 0.2 + 0.5 / (1.0 + (-e * (x - y)).exp());
        let mean = |part, x, y| {
            (0.4 * drift(part, -1.0, x, y) + leaves(x, y) * drift(part, 1.0, x, y)) / (0.4 + leaves(x, y))
        };
        let solution = |part, u, x, y| (drift(part, u, x, y) - mean(part, x, y)) / (0.4 + leaves(x, y));
        let h = |y: f64| root(&|x| mean(0, x, y));
        let rest = root(&|y| mean(1, h(y), y));

        let found = boxed(&scenario(0.01, 0.001, &lines), [-1.0, 1.0], [-1.0, 1.0]).guarantees();
        assert!(found.assumptions.iter().all(|check| check.holds == Some(true)), "{:?}", found.assumptions);
        let proved = found.constants.clone().unwrap();
        let mut closest = std::collections::BTreeMap::new();
        let mut below = |name: &'static str, sample: f64, bound: f64| {
            assert!(sample.abs() <= bound + SLACK, "{name}: {sample} beats {bound} in\n{lines}");
            let share: &mut f64 = closest.entry(name).or_default();
            *share = share.max((sample.abs() + SLACK) / (bound + SLACK));
        };
        let grid = |axis: usize| {
            let [low, high] = found.extent.ranges[axis];
            (0..=100).map(move |place| low + (high - low) * f64::from(place) / 100.0)
        };
        for y in grid(1) {
            let h = h(y);
            below(
                "M_h",
                h.abs().max(proved.g.size * proved.f.lipschitz / proved.f.monotonicity),
                proved.tracked,
            );
            below("μ_g", (y - rest) / mean(1, h, y), 1.0 / proved.g.monotonicity);
            for x in grid(0) {
                below("μ_f", 1.0 / slope(&|x, y| mean(0, x, y), 0, x, y), 1.0 / proved.f.monotonicity);
                let mut bends = 0.0;
                for (part, axis, other) in (0..8).map(|bits| (bits & 1, bits >> 1 & 1, bits >> 2)) {
                    let (u, sizes) = ([-1.0, 1.0][other], [proved.f, proved.g][part]);
                    let (v, error) = (solution(part, u, x, y), [x - h, y - rest][part]);
                    let next = [x, y][part] - [0.01, 0.001][part] * drift(part, u, x, y);
                    assert!((found.extent.ranges[part][0]..=found.extent.ranges[part][1]).contains(&next));
                    below(["M_f", "M_g"][part], drift(part, u, x, y), sizes.size);
                    below(
                        ["L_f", "L_g"][part],
                        slope(&|x, y| drift(part, u, x, y), axis, x, y),
                        sizes.lipschitz,
                    );
                    below("L_v", slope(&|x, y| solution(part, u, x, y), axis, x, y), sizes.poisson_lipschitz);
                    below("L_K", slope(&leaves, axis, x, y), proved.kernel_lipschitz);
                    for noise in [v, v * error, drift(part, u, x, y) - mean(part, x, y)] {
                        below("M_ξ", noise, proved.noise);
                    }
                    bends += slope(&|x, y| slope(&|x, y| mean(part, x, y), axis, x, y), other, x, y).powi(2);
                }
                below("L_R", bends.sqrt() / 2.0, proved.taylor);
            }
        }
        // A bound that is merely huge would pass all of the above.
        assert!(closest.values().all(|&share| share > 0.7), "{closest:?}");
    }
}

#[test]
fn in_models_with_two_fast_and_two_slow_variables() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    for _ in 0..4 {
        let [a, b, c] = [0; 3].map(|_| random.random_range(-0.4..0.4_f64));
        let lines = format!(
            "f = ['2x1 + ({a})*sin(x2) - y1/2', '2x2 + ({b})*tanh(x1) + ({c})*y2']\n\
             g = ['y1 + ({c})*sin(x2 + y2)', 'y2 + ({a})*x1']\nx0 = [1, -1]\ny0 = [-1, 1]"
        );
        let found = theory(&scenario(0.01, 0.001, &lines)).guarantees();
        assert!(found.assumptions.iter().all(|check| check.holds == Some(true)), "{:?}", found.assumptions);
        let proved = found.constants.clone().unwrap();
        let f = |[x1, x2, y1, y2]: [f64; 4]| {
            [2.0 * x1 + a * x2.sin() - y1 / 2.0, 2.0 * x2 + b * x1.tanh() + c * y2]
        };
        let g = |[x1, x2, y1, y2]: [f64; 4]| [y1 + c * (x2 + y2).sin(), y2 + a * x1];
        let length = |[a, b]: [f64; 2]| a.hypot(b);
        let gap = |a: &[f64], b: &[f64]| [a[0] - b[0], a[1] - b[1]];
        let pull = |drift: [f64; 2], error: [f64; 2]| {
            (drift[0] * error[0] + drift[1] * error[1]) / length(error).powi(2)
        };
        for _ in 0..20_000 {
            let [z, other] = [0; 2].map(|_| {
                [0, 1, 2, 3].map(|axis| {
                    let [low, high] = found.extent.ranges[axis];
                    random.random_range(low..high)
                })
            });
            assert!(length(f(z)) <= proved.f.size && length(g(z)) <= proved.g.size);
            for moved in [[other[0], other[1], z[2], z[3]], [z[0], z[1], other[2], other[3]]] {
                let distance = length(gap(&z, &moved)) + length(gap(&z[2..], &moved[2..]));
                assert!(length(gap(&f(z), &f(moved))) <= proved.f.lipschitz * distance);
                assert!(length(gap(&g(z), &g(moved))) <= proved.g.lipschitz * distance);
            }
            let moved = [other[0], other[1], z[2], z[3]];
            assert!(pull(gap(&f(z), &f(moved)), gap(&z, &moved)) >= proved.f.monotonicity);
            let tracked = (0..25).fold(z, |z, _| [z[0] - f(z)[0] / 2.0, z[1] - f(z)[1] / 2.0, z[2], z[3]]);
            assert!(pull(g(tracked), [z[2], z[3]]) >= proved.g.monotonicity);
        }
    }
}
