//! The emitted module against the interpreter, on random programs.

use twoscale::graph::{Function, Graph, Node, Op};
use twoscale::kernel::{Backend, Interpreter, Lanes, Program, emit};

use super::Dice;
use super::engine::Wasmi;

/// Slots that are read, overwritten, swapped and copied in any order, through every operation of formulas.
fn random_program(dice: &mut Dice, slider: f64) -> Program {
    use Op::{Abs, Add, Div, Max, Min, Mul, Neg, Sigmoid, Sign, Sqrt, Sub};
    let ops = [
        &[Add, Sub, Mul, Add, Sub, Mul, Div, Neg, Abs, Sqrt, Min, Max, Sign, Sigmoid][..],
        &Function::ALL.map(Op::Call),
    ]
    .concat();
    let mut graph = Graph::new();
    let (slots, clock) = (graph.inputs(1 + dice.below(40)), graph.input());
    let mut nodes = [&slots[..], &[clock]].concat();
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
            _ => graph.apply(dice.pick(&ops), &[a, b]),
        };
        nodes.push(node);
    }
    let updates: Vec<(Node, Node)> = slots.iter().map(|&slot| (slot, dice.pick(&nodes))).collect();
    Program::new(&mut graph, &slots, Some(clock), &updates).unwrap()
}

#[test]
fn the_back_ends_agree_bit_for_bit() {
    let mut numbers = 0;
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let program = random_program(&mut dice, 1.0);
        let (count, first) = (dice.pick(&[1, 2, 7, 70]), dice.pick(&[0, 5, 1 << 33]));
        let mut interpreted = Lanes::new(program.slots(), count);
        let places: Vec<_> =
            (0..program.slots()).flat_map(|slot| (0..count).map(move |lane| (slot, lane))).collect();
        places.iter().for_each(|&(slot, lane)| interpreted.set(slot, lane, dice.between(-1.0, 3.0)));
        let mut emitted = interpreted.clone();
        Interpreter.load(&program).run(&mut interpreted, first, 3);
        Wasmi.load(&program).run(&mut emitted, first, 3);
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
    }
}

#[test]
fn the_clock_counts_past_32_bits() {
    let mut graph = Graph::new();
    let (seen, clock) = (graph.input(), graph.input());
    let program = Program::new(&mut graph, &[seen], Some(clock), &[(seen, clock)]).unwrap();
    for backend in [&mut Interpreter as &mut dyn Backend, &mut Wasmi] {
        let mut lanes = Lanes::new(1, 1);
        backend.load(&program).run(&mut lanes, (1 << 32) - 2, 6);
        assert_eq!(lanes.get(0, 0), 4_294_967_299.0);
    }
}
