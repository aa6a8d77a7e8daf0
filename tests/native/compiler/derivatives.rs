//! Automatic derivatives against differences, and what a graph tells from its shape.

use crate::graph::{Degree, Evaluator, Function, Graph, Op};

use super::Dice;

#[test]
fn first_and_second_derivatives_match_central_differences() {
    use Op::{Abs, Add, Div, Max, Min, Mul, Neg, Sigmoid, Sign, Sqrt, Sub};
    for op in
        [&[Add, Sub, Mul, Div, Neg, Abs, Sqrt, Min, Max, Sign, Sigmoid][..], &Function::ALL.map(Op::Call)]
            .concat()
    {
        let mut graph = Graph::new();
        let (x, one) = (graph.input(), graph.constant(1.0));
        let operands = [graph.mul_add(x, x, one), graph.powi(x, 3)];
        let value = graph.apply(op, &operands);
        let slope = graph.directional_derivatives(&[value], &[(x, one)])[0];
        let bend = graph.directional_derivatives(&[slope], &[(x, one)])[0];
        let evaluator = Evaluator::new(&graph, &[x], &[value, slope, bend]);
        for x in [-0.7, 0.4, 1.6] {
            let [below, here, above] = [x - 1e-6, x, x + 1e-6].map(|x| evaluator.at(&[x]));
            for order in 0..2 {
                let (difference, exact) = ((above[order] - below[order]) / 2e-6, here[order + 1]);
                assert!(
                    (difference - exact).abs() < 1e-7 * (1.0 + exact.abs()),
                    "{op:?} at {x}: {exact}, not {difference}"
                );
            }
        }
    }
}

#[test]
fn a_slider_at_zero_makes_a_model_affine_without_changing_its_graph() {
    let [(off, size), (on, other_size)] = [0.0, 0.3].map(|value| {
        let mut graph = Graph::new();
        let (x, slider) = (graph.input(), graph.parameter(value));
        let cube = graph.powi(x, 3);
        let drift = graph.mul_add(slider, cube, x);
        (graph.degree(&[drift], &[x]), graph.size())
    });
    assert_eq!((off, on, size), (Degree::Affine, Degree::Nonlinear, other_size));
}

#[test]
fn ranges_hold_every_value_and_let_equal_terms_cancel() {
    use Op::{Abs, Add, Div, Mul, Neg, Sigmoid, Sign, Sqrt, Sub};
    let ops =
        [&[Add, Sub, Add, Sub, Mul, Div, Neg, Abs, Sqrt, Sign, Sigmoid][..], &Function::ALL.map(Op::Call)]
            .concat();
    let (mut dice, mut bounded) = (Dice::new(1), 0);
    for _ in 0..500 {
        let mut graph = Graph::new();
        let x = graph.input();
        let mut nodes = vec![x, graph.parameter(dice.between(-2.0, 2.0)), graph.sigmoid(x), graph.tanh(x)];
        for _ in 0..8 {
            nodes.push(graph.apply(dice.pick(&ops), &[dice.pick(&nodes), dice.pick(&nodes)]));
        }
        let (evaluator, values) = (Evaluator::new(&graph, &[x], &nodes), [-30.0, -1.0, -0.1, 0.3, 2.0, 30.0]);
        for (value, &node) in evaluator.batch(values.len(), &values).into_iter().zip(nodes.iter().cycle()) {
            let [low, high] = graph.range(node);
            assert!(!(value < low - 1e-9 || value > high + 1e-9), "{value} is outside [{low}, {high}]");
            bounded += usize::from((high - low).is_finite());
        }
    }
    assert!(bounded > 15_000, "{bounded}");

    let mut graph = Graph::new();
    let x = graph.input();
    let odds = graph.sigmoid(x);
    let leaving = graph.with(Op::Mul, odds, 0.75);
    let staying = graph.complement(leaving);
    let total = graph.add(staying, leaving);
    assert_eq!([staying, total].map(|node| graph.range(node)), [[0.25, 1.0], [1.0, 1.0]]);
}

#[test]
fn a_squared_absolute_value_has_no_kink() {
    let mut graph = Graph::new();
    let x = graph.input();
    let size = graph.abs(x);
    let square = graph.powi(size, 2);
    assert_eq!([size, square].map(|root| graph.kinks(&[root], &[x]).len()), [1, 0]);
}
