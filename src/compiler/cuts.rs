//! Where to cut a step into stages.
//!
//! A processor overlaps the work of neighbouring pairs only as far as it can look ahead, so a long chain of
//! dependent operations stalls it. A stage's chain is short, and its few constants stay in registers, but what
//! crosses a cut goes through memory. The cuts minimise a rough count of cycles. They never change a result.

use crate::graph::{Op, Tape};

/// No cut carries more values than this.
pub(super) const MAX_CARRIED: usize = 12;
/// A stage passes over at most this many possible cuts, which bounds the search.
const MAX_PASSED: usize = 80;

// The processor, as fitted to the benchmark's workloads. The time is flat to a few percent around these values.
/// The instructions that it starts in a cycle: of any kind, and on vectors.
const RATE: f64 = 7.0;
const VECTOR_RATE: f64 = 5.0;
/// The vector instructions that it looks ahead.
const LOOKAHEAD: f64 = 160.0;
/// The share of the lesser of issuing and waiting that does not hide behind the greater.
const UNHIDDEN: f64 = 0.6;
/// The registers that a stage can spare for constants.
const FREE_REGISTERS: f64 = 6.0;
/// The instructions for one turn of a loop, and for one value that crosses a cut.
const LOOPING: f64 = 8.0;
const CARRYING: f64 = 2.5;

/// The time at which each stage begins, and the time after the last, given when each result is last needed.
pub(super) fn cuts(tape: &Tape, last_uses: &[usize]) -> Vec<usize> {
    let end = tape.instructions.len();
    let possible = possible_cuts(tape, last_uses);
    // The least cycles up to each possible cut, and the cut before it.
    let mut best = vec![(f64::INFINITY, 0); possible.len()];
    best[0].0 = 0.0;
    let mut seen = vec![(usize::MAX, 0.0); tape.registers];
    for (first, &start) in possible.iter().enumerate() {
        let mut load = Load::default();
        for next in (first + 1..possible.len()).take(MAX_PASSED) {
            (possible[next - 1]..possible[next]).for_each(|time| load.add(tape, time, start, &mut seen));
            let cycles = best[first].0 + load.cycles();
            if cycles < best[next].0 {
                best[next] = (cycles, first);
            }
        }
    }
    let (mut cuts, mut at) = (vec![end + 1], possible.len() - 1);
    while at > 0 {
        at = best[at].1;
        cuts.insert(0, possible[at]);
    }
    cuts
}

/// The start, the end, and each time between that few values live across. All pairs share a product's scratch
/// memory, so nothing in there may.
fn possible_cuts(tape: &Tape, last_uses: &[usize]) -> Vec<usize> {
    let mut ending = vec![0; last_uses.len() + 1];
    let (mut alive, mut possible) = (0, vec![0]);
    for (time, instruction) in tape.instructions.iter().enumerate() {
        possible.extend((time > 0 && alive <= MAX_CARRIED).then_some(time));
        let weight = if matches!(instruction.op, Op::ScratchStore(_) | Op::Product { .. }) {
            MAX_CARRIED + 1
        } else {
            1
        };
        ending[last_uses[time]] += weight;
        alive = alive + weight - ending[time];
    }
    possible.push(tape.instructions.len());
    possible
}

/// What a stage asks of the processor.
#[derive(Default)]
struct Load {
    vector_instructions: f64,
    scalar_instructions: f64,
    constants: f64,
    /// The cycles of its longest chain.
    depth: f64,
}

impl Load {
    /// Adds the instruction at `time` to the stage that begins at `start`. For each register, `seen` has the
    /// start of the last stage to use it, and the cycle at which it was ready there.
    fn add(&mut self, tape: &Tape, time: usize, start: usize, seen: &mut [(usize, f64)]) {
        let instruction = &tape.instructions[time];
        let mut ready = 0.0;
        for register in instruction.reads().iter().map(|&register| register as usize) {
            if seen[register].0 != start {
                seen[register] = (start, 0.0);
                match register {
                    _ if register < tape.inputs => self.vector_instructions += 1.0,
                    _ if register < tape.first_temporary() => self.constants += 1.0,
                    _ => self.vector_instructions += CARRYING,
                }
            }
            ready = larger(ready, seen[register].1);
        }
        let (vector, scalar, latency) = match instruction.op {
            Op::Gather { column: 0, .. } if ready > 0.0 => (5.0, 10.0, 16.0),
            Op::Gather { column: 0, .. } => (3.0, 10.0, 2.0),
            Op::Gather { .. } => (2.0, 0.0, if ready > 0.0 { 16.0 } else { 2.0 }),
            Op::Load(_) => (3.0, 12.0, 24.0),
            Op::Product { .. } => (1000.0, 0.0, 100.0),
            Op::Select => (3.0, 0.0, 4.0),
            Op::Sqrt => (1.0, 0.0, 20.0),
            Op::Div | Op::Choose { .. } => (1.0, 0.0, 13.0),
            Op::Mul | Op::Call(_) => (1.0, 0.0, 3.0),
            Op::ScratchStore(_) | Op::ScratchLoad(_) => (1.0, 0.0, 0.0),
            _ => (1.0, 0.0, 2.0),
        };
        self.vector_instructions += vector;
        self.scalar_instructions += scalar;
        self.depth = larger(self.depth, ready + latency);
        seen[instruction.result as usize] = (start, ready + latency);
    }

    fn cycles(&self) -> f64 {
        let vector = self.vector_instructions + larger(self.constants - FREE_REGISTERS, 0.0);
        let issuing = larger(vector / VECTOR_RATE, (vector + self.scalar_instructions + LOOPING) / RATE);
        let waiting = self.depth * vector / larger(vector, LOOKAHEAD);
        let longer = larger(issuing, waiting);
        longer + UNHIDDEN * (issuing + waiting - longer) + LOOPING / RATE / 2.0
    }
}

/// `f64::max` minds NaN, and is a library call in WebAssembly.
fn larger(a: f64, b: f64) -> f64 {
    if a < b { b } else { a }
}
