//! The body of the emitted function: a loop over steps around a loop over pairs of lanes.
//!
//! The pairs are independent, so the processor overlaps them and the latency of one step is hidden.

use wasm_encoder::{BlockType, BranchHint, Function, InstructionSink, MemArg, MemArgTarget, ValType};

use super::Program;
use crate::graph::{self, Instruction, Op, Tape};

/// The imported function's index, and its type's.
pub(super) const RESCUE: u32 = 0;

// The parameters, then the locals. Two addresses for each gather and the vectors follow.
const NUMBERS: u32 = 0;
const LANES: u32 = 1;
const END: u32 = 2;
const CLOCK: u32 = 3;
const STEPS: u32 = 4;
const PAIR: u32 = 5;
const FIRST_ADDRESS: u32 = 6;

/// The rows of tables whose addresses are remembered at one time.
const ROWS: u32 = 64;
/// Up to this many known values are loaded once, before the loops. More are loaded at each use.
const MAX_HELD: usize = 48;
/// A slot last read more than this many instructions ago is loaded again, which is cheaper than a spill.
const RELOAD_DISTANCE: usize = 48;

/// The function, and the places of its branches that are almost never taken.
pub(super) fn function(program: &Program) -> (Function, Vec<BranchHint>) {
    let clock = Frame::new(&program.clock, FIRST_ADDRESS + 2 * ROWS, 0);
    let step = Frame::new(&program.step, clock.end_of_locals(), clock.end_of_numbers());
    let locals = [(1 + 2 * ROWS, ValType::I32), (step.end_of_locals() - clock.first_local, ValType::V128)];
    let mut writer = Writer { function: Function::new(locals), rare_branches: Vec::new(), rows: Vec::new() };

    writer.hold_known(&clock);
    writer.hold_known(&step);
    writer.code().loop_(BlockType::Empty).local_get(CLOCK).f64x2_splat().local_set(clock.local(0));
    program.clock.instructions.iter().for_each(|instruction| writer.instruction(&clock, instruction));
    for (input, &output) in (program.slots() as u32..).zip(&program.clock.outputs) {
        writer.push(&clock, output).local_set(step.local(input));
    }
    writer.code().local_get(LANES).local_set(PAIR).loop_(BlockType::Empty);
    writer.rows.clear();
    writer.step(&step, program);
    let mut code = writer.code();
    code.local_get(PAIR).i32_const(16 * program.slots() as i32).i32_add().local_tee(PAIR);
    code.local_get(END).i32_lt_u().br_if(0).end();
    code.local_get(CLOCK).f64_const(1.0.into()).f64_add().local_set(CLOCK);
    code.local_get(STEPS).i32_const(1).i32_sub().local_tee(STEPS).br_if(0).end().end();
    (writer.function, writer.rare_branches)
}

/// Where one tape's registers and numbers are.
struct Frame<'a> {
    tape: &'a Tape,
    first_local: u32,
    first_number: usize,
    /// The known values that have no local: all of them or none.
    unheld: u32,
}

impl<'a> Frame<'a> {
    fn new(tape: &'a Tape, first_local: u32, first_number: usize) -> Self {
        let unheld = if tape.known.len() > MAX_HELD { tape.known.len() as u32 } else { 0 };
        Self { tape, first_local, first_number, unheld }
    }

    fn local(&self, register: u32) -> u32 {
        self.first_local
            + if (register as usize) < self.tape.inputs { register } else { register - self.unheld }
    }

    fn end_of_locals(&self) -> u32 {
        self.local(self.tape.registers as u32)
    }

    fn table_start(&self, table: usize) -> usize {
        let before: usize = self.tape.tables[..table].iter().map(graph::Table::padded_size).sum();
        self.first_number + self.tape.known.len() + before
    }

    fn end_of_numbers(&self) -> usize {
        self.table_start(self.tape.tables.len())
    }
}

fn number_at(index: usize) -> MemArg {
    MemArg { offset: 8 * index as u64, align: 3, target: MemArgTarget::Memory(0), ordering: None }
}

struct Writer {
    function: Function,
    rare_branches: Vec<BranchHint>,
    /// The register and table whose row each pair of address locals points to.
    rows: Vec<Option<(u32, u32)>>,
}

impl Writer {
    fn code(&mut self) -> InstructionSink<'_> {
        self.function.instructions()
    }

    fn load_known(&mut self, frame: &Frame, index: usize) -> InstructionSink<'_> {
        self.code().local_get(NUMBERS).v128_load64_splat(number_at(frame.first_number + index));
        self.code()
    }

    fn hold_known(&mut self, frame: &Frame) {
        for index in frame.unheld as usize..frame.tape.known.len() {
            self.load_known(frame, index).local_set(frame.local((frame.tape.inputs + index) as u32));
        }
    }

    fn push(&mut self, frame: &Frame, register: u32) -> InstructionSink<'_> {
        match register.checked_sub(frame.tape.inputs as u32) {
            Some(index) if index < frame.unheld => return self.load_known(frame, index as usize),
            _ => self.code().local_get(frame.local(register)),
        };
        self.code()
    }

    fn load_slot(&mut self, frame: &Frame, slot: usize) {
        self.code().local_get(PAIR).v128_load(number_at(2 * slot)).local_set(frame.local(slot as u32));
    }

    /// One step of one pair. Slots are loaded when first needed and stored as soon as they are ready.
    fn step(&mut self, frame: &Frame, program: &Program) {
        let (tape, slots) = (frame.tape, program.slots());
        let end = tape.instructions.len();
        let (mut last_read, mut last_write) = (vec![None; tape.registers], vec![end; tape.registers]);
        for (time, instruction) in tape.instructions.iter().enumerate() {
            instruction.operands.iter().for_each(|&operand| last_read[operand as usize] = Some(time));
            last_write[instruction.result as usize] = time;
        }
        let mut stores = vec![Vec::new(); end + 1];
        for (&output, &slot) in tape.outputs.iter().zip(&program.targets) {
            last_read[output as usize] = Some(end);
            stores[last_write[output as usize]].push((output, slot));
        }

        // The time up to which each slot's local is to be used in place of memory.
        let mut held_until: Vec<Option<usize>> = vec![None; slots];
        let mut fetch = |writer: &mut Self, slot: usize, time: usize, until: usize| {
            let Some(held) = held_until.get_mut(slot) else { return };
            if *held < Some(time) {
                writer.load_slot(frame, slot);
            }
            *held = Some(until).max(*held);
        };
        for (time, stores) in stores.iter().enumerate() {
            if let Some(instruction) = tape.instructions.get(time) {
                instruction
                    .operands
                    .iter()
                    .for_each(|&read| fetch(self, read as usize, time, time + RELOAD_DISTANCE));
                self.instruction(frame, instruction);
            }
            for &(output, slot) in stores {
                fetch(self, output as usize, time, end);
                if last_read[slot] > Some(time) || last_read[slot] == Some(end) {
                    fetch(self, slot, time, end);
                }
                self.code().local_get(PAIR);
                self.push(frame, output).v128_store(number_at(2 * slot));
            }
        }
    }

    fn instruction(&mut self, frame: &Frame, &Instruction { op, operands: [a, b, c], result }: &Instruction) {
        match op {
            Op::Gather { table, column } => self.gather(frame, a, table, column),
            Op::Rescue(function) => self.rescue(frame, function, [a, b, c], frame.local(result)),
            _ => {
                let order = if op == Op::Select { [b, c, a] } else { [a, b, c] };
                order[..op.arity()].iter().for_each(|&operand| _ = self.push(frame, operand));
                primitive(&mut self.code(), op);
            }
        }
        self.code().local_set(frame.local(result));
        self.rows.iter_mut().for_each(|row| _ = row.take_if(|(register, _)| *register == result));
    }

    fn gather(&mut self, frame: &Frame, register: u32, table: u32, column: u32) {
        let entries = &frame.tape.tables[table as usize];
        let known = self.rows.iter().position(|row| *row == Some((register, table)));
        let place = known.or_else(|| self.rows.iter().position(Option::is_none)).unwrap_or(self.rows.len());
        let place = place.min(ROWS as usize - 1);
        let address = FIRST_ADDRESS + 2 * place as u32;
        if known.is_none() {
            self.rows.resize(self.rows.len().max(place + 1), None);
            self.rows[place] = Some((register, table));
            for lane in 0..2 {
                let mut code = self.push(frame, register);
                code.i32x4_extract_lane(2 * lane).i32_const(entries.row_mask() as i32).i32_and();
                code.i32_const(8 * entries.columns as i32).i32_mul().local_get(NUMBERS).i32_add();
                code.local_set(address + u32::from(lane));
            }
        }
        let entry = number_at(frame.table_start(table as usize) + column as usize);
        self.code()
            .local_get(address + 1)
            .local_get(address)
            .v128_load64_zero(entry)
            .v128_load64_lane(entry, 1);
    }

    fn rescue(&mut self, frame: &Frame, function: graph::Function, [value, a, b]: [u32; 3], result: u32) {
        self.push(frame, value).local_tee(result).local_get(result).f64x2_ne().v128_any_true();
        self.rare_branches
            .push(BranchHint { branch_func_offset: self.function.byte_len() as u32, branch_hint_value: 0 });
        self.code().if_(BlockType::Empty).local_get(result);
        for lane in 0..2 {
            self.code().i32_const(function as i32);
            self.push(frame, a).f64x2_extract_lane(lane);
            self.push(frame, b).f64x2_extract_lane(lane).call(RESCUE).f64x2_replace_lane(lane);
        }
        let mut code = self.code();
        code.local_get(result).local_get(result).local_get(result).f64x2_ne().v128_bitselect();
        code.local_set(result).end().local_get(result);
    }
}

/// The one instruction for `op`, whose operands are on the stack.
fn primitive(code: &mut InstructionSink, op: Op) {
    match op {
        Op::Add => code.f64x2_add(),
        Op::Sub => code.f64x2_sub(),
        Op::Mul => code.f64x2_mul(),
        Op::Div => code.f64x2_div(),
        Op::Neg => code.f64x2_neg(),
        Op::Abs => code.f64x2_abs(),
        Op::Sqrt => code.f64x2_sqrt(),
        Op::Less => code.f64x2_lt(),
        Op::Select => code.v128_bitselect(),
        Op::Lower => code.f64x2_pmin(),
        Op::Higher => code.f64x2_pmax(),
        Op::And => code.v128_and(),
        Op::AndNot => code.v128_andnot(),
        Op::Or => code.v128_or(),
        Op::Xor => code.v128_xor(),
        Op::IntAdd => code.i64x2_add(),
        Op::ShiftLeft(bits) => code.i32_const(bits.into()).i64x2_shl(),
        Op::ShiftRight(bits) => code.i32_const(bits.into()).i64x2_shr_u(),
        _ => unreachable!("a program holds only primitives"),
    };
}
