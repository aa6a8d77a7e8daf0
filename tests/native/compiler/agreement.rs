//! The emitted module against the interpreter, on random programs.

use crate::compiler::{Backend, Interpreter, Lanes, Program, emit};
use crate::graph::{Evaluator, Function, Graph, Node, Op};

use super::Dice;
use super::engine::Wasmi;

/// Slots that are read, overwritten, swapped, copied and indexed in any order, through every operation of formulas.
fn random_program(dice: &mut Dice, slider: f64) -> Program {
    use Op::{Abs, Add, Div, Max, Min, Mul, Neg, Sigmoid, Sign, Sqrt, Sub};
    let ops = [
        &[Add, Sub, Mul, Add, Sub, Mul, Div, Neg, Abs, Sqrt, Min, Max, Sign, Sigmoid][..],
        &Function::ALL.map(Op::Call),
    ]
    .concat();
    let mut graph = Graph::new();
    let (slots, step_index) = (graph.inputs(1 + dice.below(40)), graph.input());
    let mut nodes = [&slots[..], &[step_index]].concat();
    let (mut table, mut writes) = (slots.clone(), 0);
    for _ in 0..dice.pick(&[3, 30, 400]) {
        let (a, b) = (dice.pick(&nodes), dice.pick(&nodes));
        let node = match dice.below(12) {
            0 => graph.parameter(slider * dice.between(-2.0, 2.0)),
            1 => graph.constant(dice.pick(&[0.0, 1.0, -1.0, 0.5, 3.0])),
            2 => {
                let [mask, one, other] =
                    [graph.less(a, b), graph.constant(1.0), graph.constant(dice.pick(&[0.0, 2.0]))];
                let (row, entries) =
                    (graph.select(mask, one, other), (0..60).map(|_| dice.between(-1.0, 1.0)));
                graph.lookup(row, 3, entries.collect::<Vec<f64>>())[dice.below(20)]
            }
            3 => {
                // Some of these indices are out of range, and some not whole.
                let (index, stride) = (graph.add(a, slots[0]), 1 + dice.below(3));
                let index = graph.with(Op::Mul, index, 4.0);
                let places: Vec<usize> = (dice.below(slots.len())..slots.len()).step_by(stride).collect();
                let entries: Vec<Node> = places.iter().map(|&at| table[at]).collect();
                for (place, &at) in places.iter().enumerate().filter(|_| writes < 3) {
                    table[at] = graph.placed(index, place, b, table[at]);
                }
                writes += 1;
                graph.pick(index, &entries)
            }
            _ => graph.apply(dice.pick(&ops), &[a, b]),
        };
        nodes.push(node);
    }
    let written = dice.pick(&[0, 7]);
    let mut update = |(&slot, entry)| (slot, if dice.below(8) < written { entry } else { dice.pick(&nodes) });
    let updates: Vec<(Node, Node)> = slots.iter().zip(table).map(&mut update).collect();
    Program::new(&mut graph, &slots, Some(step_index), &updates).unwrap()
}

#[test]
fn the_back_ends_agree_bit_for_bit() {
    let mut numbers = 0;
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let program = random_program(&mut dice, 1.0);
        let (count, first) = (dice.pick(&[1, 2, 7, 11, 70]), dice.pick(&[0, 5, 1 << 33]));
        let steps = if count < 10 { dice.pick(&[1, 3, 64, 131]) } else { 3 };
        let mut interpreted = Lanes::new(program.slots(), count);
        let places: Vec<_> =
            (0..program.slots()).flat_map(|slot| (0..count).map(move |lane| (slot, lane))).collect();
        places.iter().for_each(|&(slot, lane)| interpreted.set(slot, lane, dice.between(-1.0, 3.0)));
        let mut emitted = interpreted.clone();
        Interpreter.load(&program).run(&mut interpreted, first, steps);
        Wasmi.load(&program).run(&mut emitted, first, steps);
        for (slot, lane) in places {
            let (want, got) = (interpreted.get(slot, lane), emitted.get(slot, lane));
            assert!(
                want.to_bits() == got.to_bits() || (want.is_nan() && got.is_nan()),
                "seed {seed}: {got} for {want}"
            );
            numbers += usize::from(want.is_finite());
        }
    }
    assert!(numbers > 50_000, "most values should be numbers, not {numbers}");
}

#[test]
fn parameters_do_not_reach_the_code() {
    for seed in 0..50 {
        let [one, other] = [1.0, 0.37].map(|slider| random_program(&mut Dice::new(seed), slider));
        assert_eq!(emit(&one), emit(&other), "seed {seed}");
        assert_eq!(one.shape(), other.shape());
        assert_ne!(one.shape(), random_program(&mut Dice::new(seed + 50), 1.0).shape());
    }
}

#[test]
fn a_program_travels_whole_without_the_standard_tables() {
    for seed in 0..50 {
        let program = random_program(&mut Dice::new(seed), 1.0);
        let arrived: Program = postcard::from_bytes(&postcard::to_allocvec(&program).unwrap()).unwrap();
        let bits = |program: &Program| {
            program.numbers().iter().flat_map(|pair| pair.0.map(f64::to_bits)).collect::<Vec<_>>()
        };
        assert!(emit(&arrived) == emit(&program) && bits(&arrived) == bits(&program), "seed {seed}");
    }
    let mut graph = Graph::new();
    let x = graph.input();
    let bent = graph.tanh(x);
    let program = Program::new(&mut graph, &[x], None, &[(x, bent)]).unwrap();
    assert!(postcard::to_allocvec(&program).unwrap().len() < 500);
}

/// Arithmetic on choices and on tables that lead to other tables is worked out in advance. It must stay exact.
#[test]
fn tabulated_steps_give_what_the_plain_graph_does() {
    let mut saved = 0;
    for seed in 0..200 {
        let (mut graph, mut dice) = (Graph::new(), Dice::new(seed));
        let (row, numbers) = (graph.input(), graph.inputs(6));
        let mut masks: Vec<Node> =
            numbers.windows(2).take(1 + dice.below(5)).map(|two| graph.less(two[0], two[1])).collect();
        let (mut rows, mut nodes) = (vec![row], graph.parameters(&[0.5, -3.0, 7.0]));
        for _ in 0..40 {
            let [a, b] = [(); 2].map(|()| dice.pick(&nodes[nodes.len().saturating_sub(6)..]));
            let (mask, index) = (dice.pick(&masks), dice.pick(&rows));
            let mut table =
                |columns: usize| (0..5 * columns).map(|_| dice.below(5) as f64).collect::<Vec<f64>>();
            let (narrow, wide) = (table(2), table(70));
            match dice.below(12) {
                0 => masks.push(graph.less(a, b)),
                1 => rows.extend(graph.lookup(index, 5, narrow)),
                2 => rows.push(graph.select(mask, index, dice.pick(&rows))),
                3 => nodes.extend(graph.lookup(index, 5, narrow)),
                4 => nodes.push(graph.lookup(index, 5, wide)[dice.below(70)]),
                5 => nodes.push(dice.pick(&numbers)),
                6..9 => nodes.push(graph.select(mask, a, b)),
                _ => nodes.push(graph.apply(dice.pick(&[Op::Add, Op::Sub, Op::Mul]), &[a, b])),
            }
        }
        let (inputs, results) = ([&[row], &numbers[..]].concat(), graph.inputs(4));
        let values: Vec<Node> = results.iter().map(|_| dice.pick(&nodes[nodes.len() - 12..])).collect();
        let plain = Evaluator::new(&graph, &inputs, &values);
        let updates: Vec<(Node, Node)> = results.iter().copied().zip(values).collect();
        let program = Program::new(&mut graph, &[inputs, results].concat(), None, &updates).unwrap();
        saved += usize::from(program.cost() < plain.cost());

        let points: Vec<f64> = (0..7 * 21).map(|_| dice.below(5) as f64).collect();
        for backend in [&mut Interpreter as &mut dyn Backend, &mut Wasmi] {
            let mut lanes = Lanes::new(program.slots(), 21);
            points.iter().enumerate().for_each(|(at, &value)| lanes.set(at % 7, at / 7, value));
            backend.load(&program).run(&mut lanes, 0, 1);
            let found: Vec<f64> = (0..4 * 21).map(|at| lanes.get(7 + at % 4, at / 4)).collect();
            assert_eq!(found, plain.batch(21, &points), "seed {seed}");
        }
    }
    assert!(saved > 10, "only {saved} steps became shorter");
}

#[test]
fn the_step_index_counts_past_32_bits() {
    let mut graph = Graph::new();
    let (seen, step_index) = (graph.input(), graph.input());
    let program = Program::new(&mut graph, &[seen], Some(step_index), &[(seen, step_index)]).unwrap();
    for backend in [&mut Interpreter as &mut dyn Backend, &mut Wasmi] {
        let mut lanes = Lanes::new(1, 1);
        backend.load(&program).run(&mut lanes, (1 << 32) - 2, 6);
        assert_eq!(lanes.get(0, 0), 4_294_967_299.0);
    }
}

/// Two products in a row, the first with a matrix that a table picks, of sizes that leave odd remainders.
#[test]
fn matrix_products_run_as_loops_and_keep_their_values() {
    for (width, height) in [(6, 17), (12, 12), (33, 35)] {
        let (mut graph, mut dice) = (Graph::new(), Dice::new(width as u64));
        let (choice, vector, results) = (graph.input(), graph.inputs(width), graph.inputs(width));
        let mut numbers = |count: usize| (0..count).map(|_| dice.between(-1.0, 1.0)).collect::<Vec<f64>>();
        let first = graph.lookup(choice, 3, numbers(3 * height * width));
        let second = graph.parameters(&numbers(width * height));
        let hidden: Vec<Node> = first.chunks(width).map(|row| graph.dot(row, &vector)).collect();
        let hidden: Vec<Node> = hidden.into_iter().map(|sum| graph.abs(sum)).collect();
        let values: Vec<Node> = second.chunks(height).map(|row| graph.dot(row, &hidden)).collect();

        let inputs = [&[choice], &vector[..]].concat();
        let unrolled = Evaluator::new(&graph, &inputs, &values);
        let updates: Vec<(Node, Node)> = results.iter().copied().zip(values).collect();
        let program = Program::new(&mut graph, &[inputs, results].concat(), None, &updates).unwrap();
        assert!(emit(&program).len() < 2500 + 150 * (width + height), "{width} × {height} is unrolled");

        let points: Vec<Vec<f64>> =
            (0..5).map(|lane| [vec![f64::from(lane % 3)], numbers(width)].concat()).collect();
        let [interpreted, emitted] = [&mut Interpreter as &mut dyn Backend, &mut Wasmi].map(|backend| {
            let mut lanes = Lanes::new(program.slots(), points.len());
            for (lane, point) in points.iter().enumerate() {
                point.iter().enumerate().for_each(|(slot, &value)| lanes.set(slot, lane, value));
            }
            backend.load(&program).run(&mut lanes, 0, 1);
            (0..5)
                .flat_map(|lane| (0..width).map(move |i| (1 + width + i, lane)))
                .map(|(slot, lane)| lanes.get(slot, lane))
                .collect::<Vec<f64>>()
        });
        assert_eq!(interpreted, emitted);
        let wanted = unrolled.batch(points.len(), &points.concat());
        assert!(emitted.iter().zip(wanted).all(|(got, want)| (got - want).abs() < 1e-13));
    }
}

#[test]
fn a_softmax_keeps_its_values_and_costs_in_proportion_to_its_scores() {
    let cost = |count: usize| {
        let (mut graph, mut dice) = (Graph::new(), Dice::new(count as u64));
        let scores = graph.inputs(count);
        let share = |&own: &Node| {
            let gaps = graph.zip(Op::Sub, &scores, &vec![own; count]);
            let odds: Vec<Node> = gaps.into_iter().map(|gap| graph.exp(gap)).collect();
            let total = graph.sum(&odds);
            (own, graph.powi(total, -1))
        };
        let updates: Vec<(Node, Node)> = scores.iter().map(share).collect();
        let program = Program::new(&mut graph, &scores, None, &updates).unwrap();
        for (centre, width) in [(0.0, 1.0), (5e3, 30.0), (-5e3, 2e3)] {
            let values: Vec<f64> = (0..count).map(|_| centre + dice.between(-width, width)).collect();
            let mut lanes = Lanes::new(count, 1);
            values.iter().enumerate().for_each(|(slot, &value)| lanes.set(slot, 0, value));
            Interpreter.load(&program).run(&mut lanes, 0, 1);
            for (slot, own) in values.iter().enumerate() {
                let expected = 1.0 / values.iter().map(|other| (other - own).exp()).sum::<f64>();
                assert!(
                    (lanes.get(slot, 0) - expected).abs() <= 1e-13 * expected + 1e-300,
                    "{count}: {slot}"
                );
            }
        }
        let mut lanes = Lanes::new(count, 1);
        lanes.set(count - 1, 0, f64::NAN);
        Interpreter.load(&program).run(&mut lanes, 0, 1);
        assert!((0..count).all(|slot| lanes.get(slot, 0).is_nan()));
        program.cost()
    };
    let costs = [2, 3, 4, 40].map(cost);
    assert!(costs[3] <= 11 * costs[2], "{costs:?}");
}
