//! Interval arithmetic against plain numbers, and against exact results.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::graph::interval::{Enclosure, Interval};
use crate::graph::{Evaluator, Function, Graph, Op};

#[test]
fn results_are_rounded_outwards_unless_they_are_exact() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let whole = |range: Interval| range.low as i128..=range.high as i128;
    for _ in 0..2000 {
        let [a, b] = [53, 30].map(|bits| random.random_range(-(1_i64 << bits)..1 << bits) | 1);
        let [first, second] = [a, b].map(|value| Interval::point(value as f64));
        let (product, exact) = (first * second, i128::from(a) * i128::from(b));
        assert!(whole(product).contains(&exact) && product.high <= product.low.next_up());
        assert!(
            whole(first * Interval::point(1024.0) + second).contains(&(1024 * i128::from(a) + i128::from(b)))
        );
        // A fused product has the sign of the exact one.
        let (quotient, root) = (first / second.abs(), first.abs().sqrt());
        let excess = |end: f64| end.mul_add(b.abs() as f64, -a as f64);
        assert!(excess(quotient.low) <= 0.0 && excess(quotient.high) >= 0.0);
        let excess = |end: f64| end.mul_add(end, -a.abs() as f64);
        assert!(excess(root.low) <= 0.0 && excess(root.high) >= 0.0);
    }
    let [two, three] = [2.0, 3.0].map(Interval::point);
    assert_eq!((three / two * three - two).square().sqrt(), Interval::point(2.5));
}

#[test]
fn random_formulas_and_their_difference_quotients_stay_in_their_enclosures() {
    use Op::{Abs, Add, Div, Max, Min, Mul, Neg, Select, Sigmoid, Sign, Sqrt, Sub};
    let plain = [Add, Sub, Mul, Div, Neg, Abs, Sqrt, Min, Max, Sign, Sigmoid, Select];
    let operations: Vec<Op> = plain.into_iter().chain(Function::ALL.map(Op::Call)).collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut bounded = 0;
    for _ in 0..2000 {
        let mut graph = Graph::new();
        let inputs = graph.inputs(2);
        let mut nodes = [inputs.clone(), graph.parameters(&[-2.0, 0.7, 3.0]), inputs.clone()].concat();
        for _ in 0..6 {
            let op = operations[random.random_range(0..operations.len())];
            let [a, b, c] = [0; 3].map(|_| nodes[random.random_range(0..nodes.len())]);
            let first = if op == Select { graph.less(a, inputs[0]) } else { a };
            nodes.push(graph.apply(op, &[first, b, c]));
        }
        let cell = [0; 2].map(|_| {
            Interval::point(random.random_range(-3.0..3.0))
                .widened(10_f64.powf(random.random_range(-2.0..0.7)))
        });
        let found = Enclosure::new(&graph, &inputs, &nodes[7..]).over(&cell);
        let numbers = Evaluator::new(&graph, &inputs, &nodes[7..]);
        for axis in [0, 1].repeat(8) {
            let here = cell.map(|side| random.random_range(side.low..side.high));
            let mut there = here;
            there[axis] = random.random_range(cell[axis].low..cell[axis].high);
            for (output, (a, b)) in numbers.at(&here).into_iter().zip(numbers.at(&there)).enumerate() {
                let (range, slope) = (found.values[output], found.slopes[output][axis]);
                let rounding = 1e-11 * (1.0 + a.abs() + b.abs());
                assert!(!range.is_known() || range.widened(rounding).holds(a), "{a} is not in {range:?}");
                if range.is_known() && slope.is_known() {
                    let change = slope * Interval::point(there[axis] - here[axis]);
                    assert!(change.widened(rounding).holds(b - a), "{} is not in {change:?}", b - a);
                    bounded += 1;
                }
            }
        }
    }
    assert!(bounded > 100_000, "only {bounded} of 192,000 had bounds");
}
