//! Tables that are read and written at drawn indices, against plain loops.

use crate::compiler::{Backend, Interpreter, Lanes, Program, emit};
use crate::graph::{Evaluator, Graph, Node, Op, Subgraph};
use crate::noise::Averager;

use super::Dice;
use super::engine::Wasmi;

/// A part of a table, by the numbers of the indices that choose it.
#[derive(Clone, Copy)]
enum Part {
    Entry(usize, usize),
    Row(usize),
    Column(usize),
    /// An entry of a column that is written out.
    InColumn(usize, usize),
    Literal(usize),
    Whole,
}

/// `target` takes half of its own value, or none of it, plus the first entry of `source` and a number.
#[derive(Clone, Copy)]
struct Line {
    target: Part,
    source: Part,
    keeps: bool,
    number: f64,
}

/// The slots are two row indices, two column indices, the sum of all that was read, and the table.
struct Algorithm {
    shape: [usize; 2],
    lines: Vec<Line>,
}

const TABLE: usize = 5;

impl Algorithm {
    fn random(dice: &mut Dice) -> Self {
        let shape = [dice.pick(&[2, 3, 9, 21]), dice.pick(&[1, 2, 3, 7])];
        let part = |dice: &mut Dice| match (dice.below(12), dice.below(2), 2 + dice.below(2)) {
            (0..4, row, column) => Part::Entry(row, column),
            (4..7, row, _) => Part::Row(row),
            (7, _, column) => Part::Column(column),
            (8, row, _) => Part::InColumn(row, dice.below(shape[1])),
            (9..11, ..) => Part::Literal(dice.below(shape[0] * shape[1])),
            _ => Part::Whole,
        };
        let lines = (0..1 + dice.below(4)).map(|_| Line {
            target: part(dice),
            source: part(dice),
            keeps: dice.below(3) > 0,
            number: dice.pick(&[1.0, 0.3]),
        });
        Self { shape, lines: lines.collect() }
    }

    /// For each entry of `part`: its index, and the entries of the table that this chooses among.
    fn choices(&self, graph: &mut Graph, slots: &[Node], part: Part) -> Vec<(Node, Vec<usize>)> {
        let [rows, columns] = self.shape;
        let down = |column: usize| (0..rows).map(|row| row * columns + column).collect();
        match part {
            Part::Entry(row, column) => {
                let start = graph.with(Op::Mul, slots[row], columns as f64);
                vec![(graph.add(start, slots[column]), (0..rows * columns).collect())]
            }
            Part::Row(row) => (0..columns).map(|column| (slots[row], down(column))).collect(),
            Part::Column(column) => {
                (0..rows).map(|row| (slots[column], (row * columns..).take(columns).collect())).collect()
            }
            Part::InColumn(row, column) => vec![(slots[row], down(column))],
            Part::Literal(at) => vec![(graph.constant(at as f64), (0..rows * columns).collect())],
            Part::Whole => (0..rows * columns).map(|at| (graph.constant(0.0), vec![at])).collect(),
        }
    }

    fn program(&self) -> Program {
        let mut graph = Graph::new();
        let (slots, k) = (graph.inputs(TABLE + self.shape[0] * self.shape[1]), graph.input());
        let (mut table, mut total) = (slots[TABLE..].to_vec(), slots[4]);
        let read = |graph: &mut Graph, table: &[Node], (index, among): &(Node, Vec<usize>)| {
            graph.pick(*index, &among.iter().map(|&at| table[at]).collect::<Vec<_>>())
        };
        for line in &self.lines {
            let source = self.choices(&mut graph, &slots, line.source);
            let source = read(&mut graph, &table, &source[0]);
            total = graph.add(total, source);
            let (added, before) = (graph.with(Op::Add, source, line.number), table.clone());
            for choice in self.choices(&mut graph, &slots, line.target) {
                let own = read(&mut graph, &before, &choice);
                let kept = graph.with(Op::Mul, own, if line.keeps { 0.5 } else { 0.0 });
                let value = graph.add(kept, added);
                for (place, &at) in choice.1.iter().enumerate() {
                    table[at] = graph.placed(choice.0, place, value, table[at]);
                }
            }
        }
        // The first row follows the second, which follows k alone. The columns change places.
        let row = graph.parameters(&(0..8).map(|k| (k * 5 % self.shape[0]) as f64).collect::<Vec<_>>());
        let next = [&[slots[1], graph.pick(k, &row), slots[3], slots[2], total][..], &table].concat();
        let updates: Vec<(Node, Node)> = slots.iter().copied().zip(next).collect();
        Program::new(&mut graph, &slots, Some(k), &updates).unwrap()
    }

    fn step(&self, slots: &mut [f64], k: usize) {
        let [rows, columns] = self.shape;
        let indices: Vec<usize> = slots[..4].iter().map(|&index| index as usize).collect();
        let places = |part: Part| -> Vec<usize> {
            match part {
                Part::Entry(row, column) => vec![indices[row] * columns + indices[column]],
                Part::Row(row) => (indices[row] * columns..).take(columns).collect(),
                Part::Column(column) => (0..rows).map(|row| row * columns + indices[column]).collect(),
                Part::InColumn(row, column) => vec![indices[row] * columns + column],
                Part::Literal(at) => vec![at],
                Part::Whole => (0..rows * columns).collect(),
            }
        };
        for line in &self.lines {
            let source = slots[TABLE + places(line.source)[0]];
            slots[4] += source;
            for at in places(line.target) {
                let kept = if line.keeps { slots[TABLE + at] * 0.5 } else { 0.0 };
                slots[TABLE + at] = kept + (source + line.number);
            }
        }
        (slots[0], slots[1]) = (slots[1], (k * 5 % rows) as f64);
        slots.swap(2, 3);
    }

    fn start(&self, dice: &mut Dice) -> Vec<f64> {
        let mut slots: Vec<f64> = [0, 0, 1, 1].map(|axis| dice.below(self.shape[axis]) as f64).into();
        slots.extend((0..=self.shape[0] * self.shape[1]).map(|_| dice.between(-1.0, 1.0)));
        slots
    }
}

fn lanes_of(paths: &[Vec<f64>]) -> Lanes {
    let mut lanes = Lanes::new(paths[0].len(), paths.len());
    for (lane, path) in paths.iter().enumerate() {
        path.iter().enumerate().for_each(|(slot, &value)| lanes.set(slot, lane, value));
    }
    lanes
}

fn paths_of(lanes: &Lanes, slots: usize) -> Vec<Vec<f64>> {
    (0..lanes.count()).map(|lane| (0..slots).map(|slot| lanes.get(slot, lane)).collect()).collect()
}

#[test]
fn any_mix_of_reads_and_writes_gives_the_bits_of_a_plain_loop() {
    for seed in 0..400 {
        let mut dice = Dice::new(seed);
        let algorithm = Algorithm::random(&mut dice);
        let program = algorithm.program();
        let mut paths: Vec<Vec<f64>> =
            (0..dice.pick(&[1, 2, 7, 70])).map(|_| algorithm.start(&mut dice)).collect();
        let start = lanes_of(&paths);
        paths.iter_mut().for_each(|path| (0..6).for_each(|k| algorithm.step(path, k)));
        for backend in [&mut Interpreter as &mut dyn Backend, &mut Wasmi] {
            let mut lanes = start.clone();
            backend.load(&program).run(&mut lanes, 0, 6);
            assert_eq!(paths_of(&lanes, program.slots()), paths, "seed {seed}");
        }
    }
}

#[test]
fn a_table_of_known_values_is_one_lookup_that_gives_back_its_literals() {
    let mut graph = Graph::new();
    let ([index, other], [zero, two]) =
        ([(); 2].map(|()| graph.input()), [0.0, 2.0].map(|n| graph.constant(n)));
    let entries = [zero, graph.parameter(0.7), zero, two];
    let picks = [index, other].map(|index| graph.pick(index, &entries));
    assert_eq!((graph.reachable(&picks).len(), graph.tables().len()), (4, 1));
    assert_eq!(graph.substitute(&picks, &[(index, zero), (other, two)]), [zero; 2]);
}

#[test]
fn a_step_costs_the_same_whatever_the_size_of_its_table() {
    use Part::{Entry, InColumn, Literal, Row};
    let parts = [Entry(0, 2), Entry(1, 3), Row(0), Row(1), InColumn(1, 2), Literal(4)];
    for (first, second) in parts.iter().flat_map(|&first| parts.map(|second| (first, second))) {
        let [small, large] = [32, 1000].map(|rows| {
            let line = |target, source| Line { target, source, keeps: true, number: 0.3 };
            let lines = vec![line(first, second), line(second, first), line(Entry(1, 2), Row(0))];
            Algorithm { shape: [rows, 4], lines }.program()
        });
        assert!(
            large.cost() <= small.cost() + 20 && large.cost() < 1000,
            "{} after {}",
            large.cost(),
            small.cost()
        );
        assert!(emit(&large).len() < 2 * emit(&small).len());
    }
}

#[test]
fn an_index_out_of_range_stays_within_its_table() {
    let (mut graph, count) = (Graph::new(), 9);
    let slots = graph.inputs(count + 3);
    let ([index, read], table) = ([slots[0], slots[1]], &slots[2..=count + 1]);
    let (mut updates, seven) = (vec![(read, graph.pick(index, table))], graph.constant(7.0));
    updates.extend(
        table.iter().enumerate().map(|(place, &slot)| (slot, graph.placed(index, place, seven, slot))),
    );
    let program = Program::new(&mut graph, &slots, None, &updates).unwrap();
    let indices = [-1.0, 9.0, 10.0, 1e9, -1e9, 1e300, f64::INFINITY, 2.5];
    let paths: Vec<Vec<f64>> =
        indices.iter().map(|&index| [&[index, 0.0], &[1.0; 9][..], &[2.0]].concat()).collect();
    let [interpreted, emitted] = [&mut Interpreter as &mut dyn Backend, &mut Wasmi].map(|backend| {
        let mut lanes = lanes_of(&paths);
        backend.load(&program).run(&mut lanes, 0, 1);
        paths_of(&lanes, slots.len())
    });
    assert_eq!(interpreted, emitted);
    for (path, index) in emitted.iter().zip(indices) {
        assert_eq!([path[0], path[1], path[count + 2]], [index, 1.0, 2.0]);
    }
}

#[test]
fn a_subgraph_takes_its_tables_along() {
    let (mut graph, mut other) = (Graph::new(), Graph::new());
    let (index, entries) = (graph.input(), graph.parameters(&[0.5, 0.25, 4.0]));
    graph.lookup(index, 1, [9.0]);
    let picked = graph.pick(index, &entries);
    let (subgraph, k) = (Subgraph::new(&graph, &[index], &[picked]), other.input());
    let added = subgraph.add_to(&mut other, &[k]);
    assert_eq!([subgraph.at(&[2.0]), Evaluator::new(&other, &[k], &added).at(&[1.0])], [[4.0], [0.25]]);
}

/// Q-learning's step on a ring of 200 states with two actions, whose 1,200 outcomes are equally likely.
#[test]
fn an_average_visits_only_the_entries_that_an_outcome_touches() {
    let (mut graph, mut dice, states) = (Graph::new(), Dice::new(3), 200);
    let (table, outcome) = (graph.inputs(2 * states), graph.input());
    let moves: Vec<[usize; 2]> = (0..6 * states).map(|at| [at / 3, (at / 6 + at % 3) % states]).collect();
    let rows: Vec<f64> = moves.iter().flatten().map(|&index| index as f64).collect();
    let [entry, next] = graph.lookup(outcome, moves.len(), rows)[..] else { panic!("two columns") };
    let [left, right] = [0, 1]
        .map(|action| graph.pick(next, &table[action..].iter().copied().step_by(2).collect::<Vec<_>>()));
    let (best, own) = (graph.apply(Op::Max, &[left, right]), graph.pick(entry, &table));
    let (error, zero) = (graph.sub(best, own), graph.constant(0.0));
    let mut roots: Vec<Node> = (0..2 * states).map(|at| graph.placed(entry, at, error, zero)).collect();
    roots.extend((0..2 * states).map(|at| graph.placed(entry, at, best, table[at])));

    let (share, before) = (graph.parameter(1.0 / moves.len() as f64), graph.size());
    let law = (0..moves.len()).map(|outcome| (outcome as f64, share)).collect();
    let averages = Averager::new(&mut graph).average(&roots, outcome, &law).unwrap();
    assert!(graph.size() - before < 20 * moves.len(), "{} nodes", graph.size() - before);

    let values: Vec<f64> = table.iter().map(|_| dice.between(-1.0, 1.0)).collect();
    let mut errors = vec![0.0; values.len()];
    for &[entry, next] in &moves {
        errors[entry] += (values[2 * next].max(values[2 * next + 1]) - values[entry]) / moves.len() as f64;
    }
    let wanted = errors.iter().copied().chain(errors.iter().zip(&values).map(|(error, value)| value + error));
    let found = Evaluator::new(&graph, &table, &averages).at(&values);
    assert!(found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 1e-15));
}

#[test]
fn the_two_sides_of_a_softmax_share_one_exponential() {
    let mut graph = Graph::new();
    let slots = graph.inputs(4);
    let gaps = graph.zip(Op::Sub, &[slots[0], slots[1]], &[slots[1], slots[0]]);
    let updates = [0, 1].map(|side| (slots[2 + side], graph.exp(gaps[side])));
    let [one, both] = [1, 2].map(|count| Program::new(&mut graph, &slots, None, &updates[..count]).unwrap());
    assert_eq!(both.cost(), one.cost() + 2);
    let paths = [0.0, 0.3, -17.0, 700.0, -700.0, 800.0, -800.0].map(|gap| vec![gap, 0.0, 0.0, 0.0]);
    let mut lanes = lanes_of(&paths);
    Interpreter.load(&both).run(&mut lanes, 0, 1);
    for path in paths_of(&lanes, 4) {
        for (found, wanted) in [(path[2], path[0].exp()), (path[3], (-path[0]).exp())] {
            assert!(found == wanted || (found / wanted - 1.0).abs() < 1e-15, "{found} for {wanted}");
        }
    }
}
