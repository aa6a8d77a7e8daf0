//! Statistics that follow only the entries that change, against plain loops and against twins that have no table.

use super::{assert_covers, plain, simulate, theory};
use crate::compiler::{Backend, Executable, Interpreter, Lanes, Program};
use crate::simulate::{Cause, Estimate, Run, Settings};
use crate::tests::compiler::engine::Wasmi;

use std::cell::Cell;
use std::rc::Rc;

/// Q-learning on a ring, whose two actions move one or two states on, or stay.
fn ring(states: usize, last_line: &str, more: &str) -> String {
    let rewards: Vec<[f64; 2]> =
        (0..states).map(|state| [0, 1].map(|action| reward(state, action))).collect();
    format!(
        r#"[params]
none = 0
R = {rewards:?}
[variables]
s = 1
Q = "zeros({states}, 2)"
[steps]
alpha = 0.2
[model]
update = """
a ~ categorical([0.5, 0.5])
moves ~ bernoulli(0.7)
s' = mod(s - 1 + a*moves, {states}) + 1
Q[s, a] += alpha*(R[s, a] + 0.5*max(Q[s', :]) - Q[s, a])
s <- s'
{last_line}
"""
{more}"#
    )
}

fn reward(state: usize, action: usize) -> f64 {
    (state * 7 % 11) as f64 / 10.0 + if state % 2 == action { 0.83 } else { 0.0 }
}

/// A line that changes nothing, but that every entry goes through.
const UNTABLED: &str = "Q -= alpha*none*Q";

fn assert_close(found: &[Estimate], wanted: impl IntoIterator<Item = f64>) {
    let wanted: Vec<f64> = wanted.into_iter().collect();
    assert_eq!(found.len(), wanted.len());
    found
        .iter()
        .zip(wanted)
        .for_each(|(found, wanted)| assert!((found.value - wanted).abs() < 1e-12, "{found:?} for {wanted}"));
}

#[test]
fn a_projected_table_with_two_writes_has_the_means_of_a_plain_loop() {
    let theory = theory(
        r#"[variables]
V = [9, 0, 0, 0, -9, 0, 0, 0, 0, 0, 9]
[steps]
alpha = 0.3
[model]
update = """
i = mod(k*k + 1, 11) + 1
j = mod(3*k + 2, 7) + 1
V[i] += alpha*(j - V[j])
V[j] -= alpha*(V[i] + 2*V[j])
"""
projection = { V = { min = -0.5, max = 2 } }"#,
    );
    for steps in [1, 2, 3, 1001] {
        let (mut v, mut sums) = ([9.0, 0.0, 0.0, 0.0, -9.0, 0.0, 0.0, 0.0, 0.0, 0.0, 9.0_f64], [0.0; 11]);
        for k in 0..steps {
            let (i, j) = ((k * k + 1) % 11, (3 * k + 2) % 7);
            v[i] += 0.3 * ((j + 1) as f64 - v[j]);
            v[j] -= 0.3 * (v[i] + 2.0 * v[j]);
            v = v.map(|entry| entry.clamp(-0.5, 2.0));
            sums.iter_mut().zip(v).filter(|_| k >= steps / 2).for_each(|(sum, entry)| *sum += entry);
        }
        let results = simulate(&theory, plain(steps as u64, 1));
        assert_close(&results.latest().unwrap().moments.mean, v);
        assert_close(&results.tail.unwrap().moments.mean, sums.map(|sum| sum / (steps - steps / 2) as f64));
    }
}

#[test]
fn both_replicas_of_a_table_have_the_means_of_a_twin_without_one() {
    let settings = Settings { extrapolate: true, ..plain(3000, 40) };
    let [tabled, twin] = ["", UNTABLED].map(|line| theory(&ring(9, line, "spread = 0.5")));
    let [found, wanted] = [&tabled, &twin].map(|theory| simulate(theory, settings).tail.unwrap().moments);
    assert_close(&found.mean, wanted.mean.iter().map(|mean| mean.value));
    assert_close(
        &found.extrapolated_bias.unwrap(),
        wanted.extrapolated_bias.unwrap().iter().map(|bias| bias.value),
    );
    assert_covers(found.mse_x.unwrap(), wanted.mse_x.unwrap().value);

    let [interpreted, emitted] = [&mut Interpreter as &mut dyn Backend, &mut Wasmi].map(|backend| {
        let mut run = Run::new(&tabled, Settings { steps: 300, paths: 5, ..settings }).unwrap();
        run.advance(300, backend);
        run.results()
    });
    assert_eq!(interpreted, emitted);
}

#[test]
fn a_divergence_is_traced_to_its_step_through_a_long_window() {
    let [found, wanted] = ["", UNTABLED].map(|line| {
        let text = ring(40, line, "spread = 0.5").replace("alpha = 0.2", "alpha = 30");
        simulate(&theory(&text), plain(6000, 4)).failure.unwrap()
    });
    assert_eq!((found.cause, found.step > 300), (Cause::Escaped, true));
    assert_eq!(found, wanted);
}

#[test]
fn q_learning_settles_where_value_iteration_does() {
    let states = 60;
    let mut q = vec![0.0_f64; 2 * states];
    for _ in 0..60 {
        let best = |state: usize| q[2 * (state % states)].max(q[2 * (state % states) + 1]);
        let value =
            |at: usize| reward(at / 2, at % 2) + 0.5 * (0.3 * best(at / 2) + 0.7 * best(at / 2 + 1 + at % 2));
        q = (0..2 * states).map(value).collect();
    }
    let theory = theory(&ring(states, "", ""));
    let found = &theory.model.equilibrium.as_ref().unwrap().point;
    assert!(found.iter().zip(q).all(|(found, wanted)| (found - wanted).abs() < 1e-9));
}

/// Counts the operations that it is asked for, and does none.
struct Counter(Rc<Cell<usize>>, usize);

impl Backend for Counter {
    fn load(&mut self, program: &Program) -> Box<dyn Executable> {
        Box::new(Self(self.0.clone(), program.cost()))
    }
}

impl Executable for Counter {
    fn run(&mut self, lanes: &mut Lanes, _: u64, steps: u32) {
        self.0.set(self.0.get() + self.1 * lanes.count() * steps as usize);
    }
}

#[test]
fn a_run_takes_as_many_operations_with_a_large_table_as_with_a_small_one() {
    let [small, large] = [10, 2000].map(|states| {
        let text = ring(states, "", "projection = { Q = { min = 0.1, max = 3 } }");
        let (mut run, count) = (Run::new(&theory(&text), plain(1_000_000, 2)).unwrap(), Rc::default());
        run.advance(1_000_000, &mut Counter(Rc::clone(&count), 0));
        count.get() as f64
    });
    assert!(large < 1.05 * small, "{large} against {small}");
}
