//! Indices that a run decides, the index of a step, and the brackets that stay products.

use crate::formula::{latex, parse};
use crate::graph::Evaluator;
use crate::model::Recursion;
use crate::scenario::Scenario;

use super::{X, Y, all_give, entries};

/// A formula's entries at y = (10, 20, 30), when the noise (s, a) is (3, 1) and when it is (1, 2).
fn by_outcome(formula: &str, size: usize) -> Result<[Vec<f64>; 2], String> {
    let text = format!(
        "format = 1
        params = {{ Q = [[1, 2], [3, 4], [5, 6]], b = [7, 8, 9], i = 2, floor = 3 }}
        noise = [{{ probabilities = [0.5, 0.5], values = {{ s = [3, 1], a = [1, 2], d = [0, 1], u = [-1, 1] }} }}]
        steps = {{ alpha = 0.1, beta = 0 }}
        [model]
        f = {formula:?}
        g = '0*y'
        x0 = {:?}
        y0 = [10, 20, 30]",
        vec![0; size]
    );
    let built = Scenario::parse(&text).and_then(|scenario| Recursion::build(&scenario));
    let recursion = built.map_err(|problem| problem.to_string())?;
    let inputs = [&recursion.state[size..], &[recursion.sources[0].outcome]].concat();
    let evaluator = Evaluator::new(&recursion.graph, &inputs, &recursion.drift[..size]);
    Ok([0.0, 1.0].map(|outcome| evaluator.at(&[10.0, 20.0, 30.0, outcome])))
}

#[test]
fn noise_picks_entries_rows_and_columns() {
    let cases: [(&str, [&[f64]; 2]); 14] = [
        (
            r"y[s] ¦ y(s) ¦ y_k[s_k] ¦ y\left[s\right] ¦ y[s_{k+1}] ¦ (2y)[s]/2 ¦ dot(onehot(s, 3), y)",
            [&[30.0], &[10.0]],
        ),
        ("Q[s, a] ¦ Q(s, a) ¦ Q[s][a] ¦ Q'[a, s] ¦ Q[:, a][s]", [&[5.0], &[2.0]]),
        ("Q[s, :] ¦ Q(s, :) ¦ Q[s]", [&[5.0, 6.0], &[1.0, 2.0]]),
        ("Q[:, a]", [&[1.0, 3.0, 5.0], &[2.0, 4.0, 6.0]]),
        ("y[s]^2 ¦ y(s)^2 ¦ y(s)y(s)", [&[900.0], &[100.0]]),
        ("60/y[s]", [&[2.0], &[6.0]]),
        ("b[s + a - 1] ¦ b[3 - d]", [&[9.0], &[8.0]]),
        ("Q(s, 1) ¦ Q(s, end) - 1", [&[5.0], &[1.0]]),
        (
            "b[i] ¦ b[max(argmax(y) - 1, 1)] ¦ b[mod(ceil(y1), 3) + 1] ¦ b(argmin(|y1|*[2, 1, 3]))",
            [&[8.0], &[8.0]],
        ),
        ("b(1 - d)", [&[7.0, 8.0, 9.0], &[0.0, 0.0, 0.0]]),
        ("b(u) ¦ b*u", [&[-7.0, -8.0, -9.0], &[7.0, 8.0, 9.0]]),
        ("i[s + 1]^2 ¦ (i[s + 1]^2) ¦ 2[s + 1]^2", [&[32.0], &[8.0]]),
        ("floor(s + 1)^2 ¦ floor*(s + 1)^2", [&[48.0], &[12.0]]),
        ("max(Q[s, :])", [&[6.0], &[2.0]]),
    ];
    for (formulas, expected) in cases {
        for formula in formulas.split('¦') {
            assert_eq!(by_outcome(formula, expected[0].len()), Ok(expected.map(Vec::from)), "{formula}");
        }
    }
    assert!(by_outcome("b[ceil(y1)]", 1).unwrap()[0][0].is_nan());
}

#[test]
fn a_faulty_index_is_named() {
    let cases = [
        ("y[d]", "d can be 0"),
        ("y(d)", "d can be 0"),
        ("Q[a, s]", "s can be 3"),
        ("y[s + 1]", "can be 4"),
        ("y[y1]", "whole number"),
        ("Q[b]", "write * before"),
        ("y[-1]", "y(end)"),
        ("Q[s, 1]", "ambiguous"),
        ("y[0] + y[s]", "Python's [0]"),
        ("y[s']", "prime"),
        ("y(d + 1)", "ambiguous"),
        ("y(i)", "y[…] for an entry"),
        ("1/i[s + 1]", "ambiguous"),
        ("s_k + s_{k+1}", "both"),
        ("u - 0.9u'", "next value"),
        ("sum(b - y')", "prime is a transpose"),
    ];
    for (formula, cause) in cases {
        let message = by_outcome(formula, 1).expect_err(formula);
        assert!(message.contains(cause), "{formula}: {message}");
    }
}

#[test]
fn literal_indices_follow_any_value() {
    all_give("(A*u)[0] ¦ u[0] + u[-1] + 2 ¦ A(:, end)'u - 5 ¦ sum(A[:, 0]) + 1 ¦ v(end) + 9", &[5.0]);
    all_give("x[1 - y] ¦ (x)[1 - y] ¦ x(1 - y)", &[X * (1.0 - Y)]);
    assert!(entries("softmax(u)[1]").unwrap_err().message.contains("ambiguous"));
}

#[test]
fn indices_keep_their_brackets_in_print() {
    let set = |text| latex(&parse(text).unwrap()).replace(' ', "");
    assert_eq!(["Q[s, :]", "Q(s, a)", "w_{k+1}"].map(set), ["Q[s,:]", "Q(s,a)", "w_{k+1}"]);
}

#[test]
fn a_step_that_decays_is_never_read_as_its_constant() {
    let built = |power: f64, beta: &str, measure: &str| {
        let text = format!(
            "format = 1\nparams.c = 2\nmodel = {{ f = 'c_k x + alpha_t', x0 = 0 }}\nmeasures.m = '{measure}'
            steps = {{ alpha = 0.1, beta = '{beta}', alpha_power = {power} }}"
        );
        Scenario::parse(&text).and_then(|scenario| Recursion::build(&scenario)).map(drop)
    };
    assert_eq!((built(0.0, "alpha_k^2", "alpha_k x"), built(0.5, "alpha^2", "x")), (Ok(()), Ok(())));
    for refused in [built(0.5, "alpha_k^2", "x"), built(0.5, "0", "alpha_k x")] {
        assert!(refused.unwrap_err().message.contains("changes with k"));
    }
}
