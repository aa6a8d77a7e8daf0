//! The interpreter of a tape, at one point or at many side by side.

use std::cell::Cell;

use super::{Instruction, Op, Span, Table, Tape};

/// The numbers that one round of an instruction's loop works on.
const GROUP: usize = 4;

impl Tape {
    /// The least width that holds so many `points`: 1, or a multiple of four.
    pub fn width_for(points: usize) -> usize {
        if points <= 1 { 1 } else { points.next_multiple_of(GROUP) }
    }

    /// Registers of `width` numbers each, one after another, with the known values filled in.
    pub fn fresh_registers(&self, width: usize) -> Vec<f64> {
        let mut registers = vec![0.0; (self.registers + self.scratch) * width];
        for (register, &value) in registers.chunks_exact_mut(width).skip(self.inputs).zip(&self.known) {
            register.fill(value);
        }
        registers
    }

    /// Runs the instructions on `width` points at once. The width is one that [`Self::width_for`] gives.
    pub fn execute(&self, registers: &mut [f64], width: usize) {
        self.execute_with(registers, width, &|_, _, _| f64::NAN);
    }

    /// As [`Self::execute`]. `load` gives [`Op::Load`] of a word, at one of the points.
    pub fn execute_with(&self, registers: &mut [f64], width: usize, load: &dyn Fn(Span, f64, usize) -> f64) {
        assert!(width == Self::width_for(width));
        if width == 1 { self.execute_one(registers, load) } else { self.execute_many(registers, width, load) }
    }

    #[inline(never)]
    fn execute_one(&self, registers: &mut [f64], load: &dyn Fn(Span, f64, usize) -> f64) {
        for instruction in &self.instructions {
            let [a, b, c] = instruction.operands;
            match instruction.op {
                Op::Load(_) | Op::ScratchStore(_) | Op::ScratchLoad(_) | Op::Product { .. } => {
                    self.execute_by_lane(instruction, registers, 1, load);
                }
                op => {
                    let operands = [registers[a as usize], registers[b as usize], registers[c as usize]];
                    registers[instruction.result as usize] = op.apply(operands, &self.tables);
                }
            }
        }
    }

    #[inline(never)]
    fn execute_many(&self, registers: &mut [f64], width: usize, load: &dyn Fn(Span, f64, usize) -> f64) {
        let (count, tables) = (width / GROUP, &self.tables[..]);
        for instruction in &self.instructions {
            let groups = Cell::from_mut(registers.as_chunks_mut::<GROUP>().0).as_slice_of_cells();
            let [a, b, c] = instruction.operands;
            let (a, b) = (row(groups, a, count), row(groups, b, count));
            let result = row(groups, instruction.result, count);
            // Each common operation has a loop of its own, in which nothing is left to decide.
            macro_rules! run {
                ($op:expr, $third:expr) => {{
                    let (third, mut at) = ($third, 0);
                    while at < count {
                        let (a, b, c) = (a[at].get(), b[at].get(), third[at].get());
                        result[at].set([
                            $op.apply([a[0], b[0], c[0]], tables),
                            $op.apply([a[1], b[1], c[1]], tables),
                            $op.apply([a[2], b[2], c[2]], tables),
                            $op.apply([a[3], b[3], c[3]], tables),
                        ]);
                        at += 1;
                    }
                }};
            }
            match instruction.op {
                Op::Add => run!(Op::Add, a),
                Op::Sub => run!(Op::Sub, a),
                Op::Mul => run!(Op::Mul, a),
                Op::Div => run!(Op::Div, a),
                Op::Neg => run!(Op::Neg, a),
                Op::Abs => run!(Op::Abs, a),
                Op::Less => run!(Op::Less, a),
                Op::Equal => run!(Op::Equal, a),
                Op::Min => run!(Op::Min, a),
                Op::Max => run!(Op::Max, a),
                Op::Lower => run!(Op::Lower, a),
                Op::Higher => run!(Op::Higher, a),
                Op::And => run!(Op::And, a),
                Op::Or => run!(Op::Or, a),
                Op::Xor => run!(Op::Xor, a),
                Op::IntAdd => run!(Op::IntAdd, a),
                Op::IntLess => run!(Op::IntLess, a),
                Op::ShiftLeft(bits) => run!(Op::ShiftLeft(bits), a),
                Op::ShiftRight(bits) => run!(Op::ShiftRight(bits), a),
                Op::Select => run!(Op::Select, row(groups, c, count)),
                Op::LibmFallback(function) => run!(Op::LibmFallback(function), row(groups, c, count)),
                _ => self.execute_by_lane(instruction, registers, width, load),
            }
        }
    }

    /// Runs any instruction, one point after another.
    #[inline(never)]
    fn execute_by_lane(
        &self,
        &Instruction { op, operands: [a, b, c], result }: &Instruction,
        registers: &mut [f64],
        width: usize,
        load: &dyn Fn(Span, f64, usize) -> f64,
    ) {
        let start = |register: u32| register as usize * width;
        let place = |at: u32| start(self.registers as u32 + at);
        match op {
            Op::ScratchStore(at) => return registers.copy_within(start(b)..start(b + 1), place(at)),
            Op::ScratchLoad(at) => return registers.copy_within(place(at)..place(at + 1), start(result)),
            Op::Product { table, at, width: length } => {
                let (before, results) = registers.split_at_mut(place(at + u32::from(length)));
                let (choices, vector) = (&before[start(b)..][..width], &before[place(at)..]);
                return multiply(&self.tables[table as usize], choices, vector, results);
            }
            _ => {}
        }
        let numbers = Cell::from_mut(registers).as_slice_of_cells();
        let (a, b, c) = (row(numbers, a, width), row(numbers, b, width), row(numbers, c, width));
        let result = row(numbers, result, width);
        match op {
            Op::Load(span) => (0..width).for_each(|at| result[at].set(load(span, a[at].get(), at))),
            Op::Gather { table, column, shift } => {
                let entry = self.tables[table as usize].gatherer(column, shift);
                (0..width).for_each(|at| result[at].set(entry(a[at].get())));
            }
            Op::Lookup { table, column } => {
                (0..width).for_each(|at| {
                    result[at].set(Op::Lookup { table, column }.apply([a[at].get(); 3], &self.tables));
                });
            }
            // Neighbouring points often agree on a function's argument, as all columns of a Jacobian do.
            _ => {
                let mut last = (0, 0, 0);
                for at in 0..width {
                    let (a, b, c) = (a[at].get(), b[at].get(), c[at].get());
                    let bits = (a.to_bits(), b.to_bits(), c.to_bits());
                    let is_repeated = at > 0 && bits == last;
                    result[at].set(if is_repeated { result[at - 1].get() } else { self.apply(op, a, b, c) });
                    last = bits;
                }
            }
        }
    }

    /// [`Op::apply`] with this tape's tables, for loops that are not worth a copy of it.
    #[inline(never)]
    pub fn apply(&self, op: Op, a: f64, b: f64, c: f64) -> f64 {
        op.apply([a, b, c], &self.tables)
    }
}

/// One register's `count` entries.
#[inline(always)]
fn row<T>(all: &[T], register: u32, count: usize) -> &[T] {
    &all[register as usize * count..][..count]
}

/// Each lane's matrix, which its word of `choices` picks, times its vector. Every sum starts at 0 and runs in order.
fn multiply(matrices: &Table, choices: &[f64], vector: &[f64], results: &mut [f64]) {
    let lanes = choices.len();
    let mut sums = vec![0.0; matrices.columns / (vector.len() / lanes)];
    for (lane, choice) in choices.iter().enumerate() {
        let first = (choice.to_bits() as usize & matrices.row_mask()) * matrices.columns;
        let matrix = matrices.data.get(first..first + matrices.columns);
        sums.fill(if matrix.is_some() { 0.0 } else { f64::NAN });
        for (column, factors) in
            matrix.unwrap_or(&[]).chunks_exact(sums.len()).zip(vector.chunks_exact(lanes))
        {
            let factor = factors[lane];
            sums.iter_mut().zip(column).for_each(|(sum, entry)| *sum += entry * factor);
        }
        results.chunks_exact_mut(lanes).zip(&sums).for_each(|(results, &sum)| results[lane] = sum);
    }
}
