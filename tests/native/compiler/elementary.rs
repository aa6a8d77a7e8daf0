//! The expansions against libm, on both back ends.

use crate::compiler::{Backend, Interpreter, Lanes, Program};
use crate::graph::{Evaluator, Function, Graph, Node, Op};

use super::Dice;
use super::engine::Wasmi;

const SPECIAL: [f64; 16] = [
    0.0,
    5e-324,
    1e-310,
    1e-300,
    0.5,
    1.0,
    2.0,
    3.0,
    709.782,
    709.783,
    745.13,
    745.14,
    1e5,
    f64::MAX,
    f64::INFINITY,
    f64::NAN,
];

fn specials() -> impl Iterator<Item = f64> {
    SPECIAL.into_iter().flat_map(|value| [value, -value])
}

/// Asserts that `close(got, want)` at every point, and that NaN and the infinities are exact.
fn check(op: Op, points: &[[f64; 2]], close: impl Fn(f64, f64) -> bool) {
    check_formula(&format!("{op:?}"), &|graph, arguments| graph.apply(op, arguments), points, close);
}

fn check_formula(
    name: &str,
    formula: &dyn Fn(&mut Graph, &[Node]) -> Node,
    points: &[[f64; 2]],
    close: impl Fn(f64, f64) -> bool,
) {
    let mut graph = Graph::new();
    let slots = graph.inputs(3);
    let value = formula(&mut graph, &slots[..2]);
    let by_libm = Evaluator::new(&graph, &slots[..2], &[value]).batch(points.len(), points.as_flattened());
    let program = Program::new(&mut graph, &slots, None, &[(slots[2], value)]).unwrap();
    for backend in [&mut Interpreter as &mut dyn Backend, &mut Wasmi] {
        let mut lanes = Lanes::new(3, points.len());
        points
            .iter()
            .enumerate()
            .for_each(|(lane, point)| (0..2).for_each(|slot| lanes.set(slot, lane, point[slot])));
        backend.load(&program).run(&mut lanes, 0, 1);
        for (lane, &[a, b]) in points.iter().enumerate() {
            let (got, want) = (lanes.get(2, lane), by_libm[lane]);
            let agrees = got.to_bits() == want.to_bits()
                || (got.is_nan() && want.is_nan())
                || (got.is_finite() && want.is_finite() && close(got, want));
            assert!(agrees, "{name}({a:e}, {b:e}) gave {got:e}, not {want:e}");
        }
    }
}

/// The special values, arbitrary bit patterns, and many draws from each range.
fn arguments(ranges: &[(f64, f64)]) -> Vec<[f64; 2]> {
    let mut dice = Dice::new(1);
    let mut values: Vec<f64> = specials().chain((0..20_000).map(|_| dice.word())).collect();
    for &(low, high) in ranges {
        values.extend((0..100_000).map(|_| dice.between(low, high)));
    }
    values.into_iter().map(|value| [value; 2]).collect()
}

fn within_4_ulp(got: f64, want: f64) -> bool {
    got.to_bits().abs_diff(want.to_bits()) <= 4
}

#[test]
fn exp_is_within_4_ulp() {
    check(Op::Call(Function::Exp), &arguments(&[(-750.0, 712.0), (-2.0, 2.0), (-1e-3, 1e-3)]), within_4_ulp);
}

#[test]
fn log_is_within_4_ulp() {
    check(Op::Call(Function::Log), &arguments(&[(0.0, 4.0), (0.98, 1.02), (0.0, 1e6)]), within_4_ulp);
}

#[test]
fn tanh_is_within_4_ulp() {
    check(Op::Call(Function::Tanh), &arguments(&[(-22.0, 22.0), (-1.2, 1.2), (-0.05, 0.05)]), within_4_ulp);
}

#[test]
fn a_minus_sign_in_the_argument_costs_no_accuracy() {
    for function in [Function::Exp, Function::Tanh] {
        let of_opposite = |graph: &mut Graph, arguments: &[Node]| {
            let opposite = graph.neg(arguments[0]);
            graph.apply(Op::Call(function), &[opposite])
        };
        check_formula(
            &format!("{function:?}∘Neg"),
            &of_opposite,
            &arguments(&[(-760.0, 760.0), (-2.0, 2.0)]),
            within_4_ulp,
        );
    }
}

#[test]
fn sin_and_cos_are_within_1e_minus_15() {
    for function in [Function::Sin, Function::Cos] {
        let points = arguments(&[(-7.0, 7.0), (-1.1e5, 1.1e5), (-1e-2, 1e-2)]);
        check(Op::Call(function), &points, |got, want| (got - want).abs() <= 1e-15 && got.abs() <= 1.0);
    }
}

#[test]
fn pow_is_within_its_relative_bound() {
    let mut dice = Dice::new(2);
    let mut points: Vec<[f64; 2]> =
        specials().flat_map(|base| specials().map(move |power| [base, power])).collect();
    for _ in 0..100_000 {
        let base = libm::exp(dice.between(-700.0, 700.0) * dice.pick(&[1.0, 0.01, 1e-5]));
        points.push([base, dice.between(-720.0, 720.0) / libm::log(base)]);
        points.push([dice.between(-3.0, 3.0), dice.below(9) as f64 / 2.0 - 2.0]);
    }
    check(Op::Call(Function::Pow), &points, within_pows_bound);
}

fn within_pows_bound(got: f64, want: f64) -> bool {
    (got - want).abs() <= 3e-13 * want.abs() + 5e-324
}

#[test]
fn known_powers_are_within_the_same_bound() {
    let mut dice = Dice::new(4);
    let mut bases: Vec<f64> = specials().collect();
    bases.extend(
        (0..3000).flat_map(|_| [dice.word(), dice.between(0.0, 4.0), libm::exp(dice.between(-60.0, 60.0))]),
    );
    let points: Vec<[f64; 2]> = bases.into_iter().map(|base| [base, 0.3]).collect();
    for exponent in [-40.5, -11.0, -2.0, -0.999, -0.45, 0.0, 1e-9, 1.0, 1.5, 3.0, 10.9, 11.1, f64::NAN] {
        for known in [Graph::constant, Graph::parameter] {
            let power = |graph: &mut Graph, arguments: &[Node]| {
                let exponent = known(graph, exponent);
                graph.pow(arguments[0], exponent)
            };
            check_formula(&format!("^{exponent}"), &power, &points, within_pows_bound);
        }
        // Only the first root is of something that cannot be negative.
        for op in [Op::Add, Op::Sub] {
            let of_root = |graph: &mut Graph, arguments: &[Node]| {
                let squares = graph.zip(Op::Mul, arguments, arguments);
                let (inside, exponent) = (graph.apply(op, &squares), graph.parameter(exponent));
                let root = graph.sqrt(inside);
                graph.pow(root, exponent)
            };
            check_formula(&format!("√{op:?}^{exponent}"), &of_root, &points, within_pows_bound);
        }
    }
}

#[test]
fn the_other_expansions_match_their_definitions() {
    let pairs: Vec<[f64; 2]> = specials().flat_map(|a| specials().map(move |b| [a, b])).collect();
    for op in [Op::Min, Op::Max, Op::Sign] {
        check(op, &pairs, |got, want| got == want);
    }
    check(Op::Sigmoid, &arguments(&[(-40.0, 40.0)]), |got, want| (got - want).abs() <= 1e-15 * want + 5e-324);
}
