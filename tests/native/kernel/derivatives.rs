//! Automatic derivatives against differences, and what a graph tells from its shape.

use twoscale::graph::{Degree, Evaluator, Function, Graph, Op};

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
        let slope = graph.tangents(&[value], &[(x, one)])[0];
        let bend = graph.tangents(&[slope], &[(x, one)])[0];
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
fn a_squared_absolute_value_has_no_kink() {
    let mut graph = Graph::new();
    let x = graph.input();
    let size = graph.abs(x);
    let square = graph.powi(size, 2);
    assert_eq!([size, square].map(|root| graph.kinks(&[root], &[x]).len()), [1, 0]);
}
