//! A tape's instructions as WebAssembly SIMD instructions.

use wasm_encoder::{BlockType, BranchHint, Function, InstructionSink};

use super::frame::{COLUMN, ELEMENT, FIRST_ADDRESS, FIRST_SPARE, Frame, NUMBERS, ROWS, SPARES, number_at};
use crate::graph::{self, Instruction, Op};

/// The imported function's index, and its type's.
pub(super) const RESCUE: u32 = 0;
/// The running sums of a product, two rows in each. With its two operands they fit in sixteen registers.
const SUMS: u32 = 8;
/// An entry is gathered along with its neighbour if that is wanted within this many instructions.
const LOOKAHEAD: usize = 12;

/// The function so far.
pub(super) struct Writer {
    pub function: Function,
    pub rare_branches: Vec<BranchHint>,
    /// The local and the table whose row each pair of address locals points to.
    rows: Vec<Option<(u32, u32)>>,
    /// The time and the copy of the gather whose entry is in each spare local after the running sums.
    early: Vec<Option<(usize, u32)>>,
}

impl Writer {
    pub fn new(function: Function) -> Self {
        let (rows, early) = (vec![None; ROWS as usize], vec![None; (SPARES - SUMS - 1) as usize]);
        Self { function, rare_branches: Vec::new(), rows, early }
    }

    pub fn code(&mut self) -> InstructionSink<'_> {
        self.function.instructions()
    }

    /// Forgets what the address locals hold, as at the top of a loop.
    pub fn forget(&mut self) {
        self.rows.fill(None);
    }

    /// Puts a register on the stack.
    pub fn push(&mut self, frame: &Frame, register: u32) -> InstructionSink<'_> {
        match frame.unheld(register) {
            Some(place) => self.code().local_get(NUMBERS).v128_load64_splat(number_at(place)),
            None => self.code().local_get(frame.local(register)),
        };
        self.code()
    }

    /// Writes the instruction at place `time` of the frame's tape.
    pub fn instruction(&mut self, frame: &Frame, time: usize) {
        let Instruction { op, operands: [a, b, c], result } = frame.tape.instructions[time];
        let result = frame.local(result);
        match op {
            Op::Gather { table, column } => self.gather(frame, time, table, column),
            Op::Rescue(function) => self.rescue(frame, function, [a, b, c], result),
            Op::Unstash(at) => _ = self.code().local_get(NUMBERS).v128_load(number_at(frame.scratch(at))),
            Op::Stash(at) => {
                self.code().local_get(NUMBERS);
                self.push(frame, b).v128_store(number_at(frame.scratch(at)));
                return self.overwritten(result);
            }
            Op::Product { table, at, width } => {
                self.product(frame, b, table, at, width.into());
                return self.overwritten(result);
            }
            _ => {
                let order = if op == Op::Select { [b, c, a] } else { [a, b, c] };
                order[..op.arity()].iter().for_each(|&operand| _ = self.push(frame, operand));
                primitive(&mut self.code(), op);
            }
        }
        self.code().local_set(result);
        self.overwritten(result);
    }

    fn overwritten(&mut self, local: u32) {
        self.rows.iter_mut().for_each(|row| _ = row.take_if(|row| row.0 == local));
    }

    /// The first of two locals that point, for each lane, to the row of `table` that `register` picks.
    fn row(&mut self, frame: &Frame, register: u32, table: u32) -> u32 {
        let key = Some((
            if frame.unheld(register).is_some() { u32::MAX - register } else { frame.local(register) },
            table,
        ));
        let known = self.rows.iter().position(|row| *row == key);
        let place = known.or_else(|| self.rows.iter().position(Option::is_none)).unwrap_or(0);
        let (address, entries) = (FIRST_ADDRESS + 2 * place as u32, &frame.tape.tables[table as usize]);
        self.rows[place] = key;
        for lane in (0..2).filter(|_| known.is_none()) {
            let mut code = self.push(frame, register);
            code.i32x4_extract_lane(2 * lane).i32_const(entries.row_mask() as i32).i32_and();
            code.i32_const(8 * entries.columns as i32).i32_mul().local_get(NUMBERS).i32_add();
            code.local_set(address + u32::from(lane));
        }
        address
    }

    /// Two neighbouring entries take one load for each lane, as one entry does.
    fn gather(&mut self, frame: &Frame, time: usize, table: u32, column: u32) {
        let spare = |place: usize| FIRST_SPARE + SUMS + 1 + place as u32;
        if let Some(place) = self.early.iter().position(|early| *early == Some((time, frame.copy))) {
            self.early[place] = None;
            self.code().local_get(spare(place));
            return;
        }
        let register = frame.tape.instructions[time].operands[0];
        let address = self.row(frame, register, table);
        let entry = number_at(frame.table(table as usize) + column as usize);
        let soon = frame.tape.instructions[time + 1..].iter().take(LOOKAHEAD);
        let neighbour = soon.take_while(|later| later.result != register).position(|later| {
            later.op == Op::Gather { table, column: column + 1 } && later.operands[0] == register
        });
        let Some((distance, place)) = neighbour.zip(self.early.iter().position(Option::is_none)) else {
            self.code()
                .local_get(address + 1)
                .local_get(address)
                .v128_load64_zero(entry)
                .v128_load64_lane(entry, 1);
            return;
        };
        self.early[place] = Some((time + 1 + distance, frame.copy));
        let mut code = self.code();
        code.local_get(address).v128_load(entry).local_tee(FIRST_SPARE);
        code.local_get(address + 1).v128_load(entry).local_tee(FIRST_SPARE + 1).i8x16_shuffle(halves(0));
        code.local_get(FIRST_SPARE)
            .local_get(FIRST_SPARE + 1)
            .i8x16_shuffle(halves(1))
            .local_set(spare(place));
    }

    /// Each lane may have a matrix of its own, so the lanes take turns and a vector holds two rows.
    fn product(&mut self, frame: &Frame, choice: u32, table: u32, at: u32, width: u32) {
        let height = frame.tape.tables[table as usize].columns as u32 / width;
        let (address, factor) = (self.row(frame, choice, table), FIRST_SPARE + SUMS);
        let mut code = self.code();
        for (lane, top) in
            (0..2).flat_map(|lane| (0..height).step_by(2 * SUMS as usize).map(move |top| (lane, top)))
        {
            let sums = || (FIRST_SPARE..).zip((top..height.min(top + 2 * SUMS)).step_by(2));
            sums().for_each(|(sum, _)| _ = code.v128_const(0).local_set(sum));
            code.local_get(address + lane).local_set(COLUMN).local_get(NUMBERS).local_set(ELEMENT);
            code.loop_(BlockType::Empty).local_get(ELEMENT);
            code.v128_load64_splat(number_at(frame.scratch(at) + lane as usize)).local_set(factor);
            for (sum, row) in sums() {
                code.local_get(sum)
                    .local_get(COLUMN)
                    .v128_load(number_at(frame.table(table as usize) + row as usize));
                code.local_get(factor).f64x2_mul().f64x2_add().local_set(sum);
            }
            code.local_get(COLUMN).i32_const(8 * height as i32).i32_add().local_set(COLUMN);
            code.local_get(ELEMENT).i32_const(16).i32_add().local_tee(ELEMENT);
            code.local_get(NUMBERS).i32_const(16 * width as i32).i32_add().i32_ne().br_if(0).end();
            for (sum, row) in sums() {
                // The first lane's two rows wait in the first row's place, until the second lane's are ready.
                let place = |half: u32| number_at(frame.scratch(at + width + row + half));
                if lane == 0 {
                    code.local_get(NUMBERS).local_get(sum).v128_store(place(0));
                    continue;
                }
                code.local_get(NUMBERS).v128_load(place(0)).local_set(factor);
                for half in 0..2 {
                    code.local_get(NUMBERS)
                        .local_get(factor)
                        .local_get(sum)
                        .i8x16_shuffle(halves(half as u8));
                    code.v128_store(place(half));
                }
            }
        }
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

/// The shuffle that takes the low (0) or the high (1) half of each of two vectors.
fn halves(half: u8) -> [u8; 16] {
    std::array::from_fn(|byte| byte as u8 / 8 * 16 + 8 * half + byte as u8 % 8)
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
        Op::IntLess => code.i64x2_lt_s(),
        Op::ShiftLeft(bits) => code.i32_const(bits.into()).i64x2_shl(),
        Op::ShiftRight(bits) => code.i32_const(bits.into()).i64x2_shr_u(),
        _ => unreachable!("a program holds only primitives"),
    };
}
