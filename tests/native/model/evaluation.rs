//! Many points at once give what each gives alone.

use std::cell::Cell;

use crate::graph::{Evaluator, Graph, Op};
use crate::model::{Memo, Model};
use crate::scenario::Scenario;

#[test]
fn a_batch_of_any_size_gives_the_values_of_plain_arithmetic() {
    let mut graph = Graph::new();
    let [x, y] = [graph.input(), graph.input()];
    let (power, least, below) = (graph.pow(x, y), graph.apply(Op::Min, &[x, y]), graph.less(x, y));
    let outputs = [power, graph.select(below, power, least), graph.exp(x)];
    let evaluator = Evaluator::new(&graph, &[x, y], &outputs);
    for count in [0, 1, 2, 3, 4, 5, 63, 64, 65, 131] {
        // Neighbours share x, or y, or both.
        let points: Vec<[f64; 2]> =
            (0..count).map(|at| [f64::from(at / 3 % 5), f64::from(at / 2 % 4)]).collect();
        let plain =
            |&[x, y]: &[f64; 2]| [libm::pow(x, y), if x < y { libm::pow(x, y) } else { y }, libm::exp(x)];
        let expected: Vec<f64> = points.iter().flat_map(plain).collect();
        assert_eq!(evaluator.batch(points.len(), points.as_flattened()), expected, "{count}");
    }
}

#[test]
fn a_search_for_the_target_does_not_depend_on_the_others_beside_it() {
    let text = "format = 1\nmodel = { f = 'tanh(x - y + w) + (x - y)/1000', g = 'y', x0 = 0, y0 = 0 }\n\
                noise = [{ normal = { w = 1 } }]\nsteps = { alpha = 0.1, beta = 0.01 }";
    let model = Model::new(&Scenario::parse(text).unwrap()).unwrap();
    let tracker = &model.tracking.as_ref().unwrap().tracker;
    // These take from one iteration to dozens.
    let points: Vec<Vec<f64>> =
        (0..37).map(|at| vec![0.5 + f64::from(at * 7 % 13).powi(3) / 20.0, 0.5]).collect();
    for (point, found) in points.iter().zip(tracker.solve(&points)) {
        assert_eq!(found, tracker.solve(std::slice::from_ref(point))[0]);
        assert!((found.unwrap()[0] - 0.5).abs() < 1e-6);
    }
}

#[test]
fn a_memo_tells_keys_apart_by_their_bits_and_forgets_the_oldest() {
    let (memo, searches) = (Memo::default(), Cell::new(0));
    let get = |key: f64| memo.get(&key, || searches.replace(searches.get() + 1));
    assert_eq!([0.0, -0.0, f64::NAN, 0.0, f64::NAN].map(get), [0, 1, 2, 0, 2]);
    (1..=100).for_each(|key| _ = get(key.into()));
    assert_eq!([100.0, 0.0].map(get), [102, 103]);
}
