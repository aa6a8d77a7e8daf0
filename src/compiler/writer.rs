//! A tape's instructions as WebAssembly SIMD instructions.

use std::ops::Range;

use wasm_encoder::{BlockType, BranchHint, Function, InstructionSink};

use super::frame::{
    COLUMNS, ELEMENT, FIRST_ADDRESS, FIRST_SPARE, Frame, NUMBERS, PAIR, ROWS, SPARES, half_at, number_at,
};
use super::stages::{Action, Place};
use crate::graph::{self, Instruction, Op, Span};

/// The imported function's index, and its type's.
pub(super) const LIBM_FALLBACK: u32 = 0;
/// The running sums of a product for each lane, two rows in each. With its operands they fit in sixteen registers.
const SUMS: u32 = 4;
/// The spare locals after those sums: each lane's factor, the entries that they multiply, and early gathers.
const FACTORS: u32 = FIRST_SPARE + 2 * SUMS;
const ENTRIES: u32 = FACTORS + 2;
const FIRST_EARLY: u32 = ENTRIES + 1;
/// An entry is gathered along with its neighbour if that is wanted within this many instructions.
const LOOKAHEAD: usize = 32;

/// A row of a table: the registers that pick it, the table, and the shift of a gather.
type Row = ([u32; 3], u32, u8);
/// The shift that marks a row of slots. Its table stands for the stride and the count of their span.
const OF_SLOTS: u8 = u8::MAX;

/// The function so far.
pub(super) struct Writer {
    pub function: Function,
    pub rare_branches: Vec<BranchHint>,
    /// What each pair of address locals points to.
    rows: Vec<Option<Row>>,
    /// The time of the gather whose entry is in each of the last spare locals.
    early: Vec<Option<usize>>,
}

impl Writer {
    pub fn new(function: Function) -> Self {
        let (rows, early) =
            (vec![None; ROWS as usize], vec![None; (FIRST_SPARE + SPARES - FIRST_EARLY) as usize]);
        Self { function, rare_branches: Vec::new(), rows, early }
    }

    pub fn code(&mut self) -> InstructionSink<'_> {
        self.function.instructions()
    }

    /// Forgets what the address and spare locals hold, as at the top of a loop.
    pub fn forget(&mut self) {
        self.rows.fill(None);
        self.early.fill(None);
    }

    /// Loads the known values for a loop over the instructions at these times, and gives that loop's frame.
    pub fn hold<'a>(&mut self, frame: &Frame<'a>, times: Range<usize>) -> Frame<'a> {
        let holding = frame.holding(times);
        holding.held.iter().for_each(|&held| _ = self.push(frame, held).local_set(holding.local(held)));
        holding
    }

    /// Puts a register on the stack.
    pub fn push(&mut self, frame: &Frame, register: u32) -> InstructionSink<'_> {
        match frame.known(register).filter(|_| !frame.held.contains(&register)) {
            Some(place) => self.code().local_get(NUMBERS).v128_load(number_at(place)),
            None => self.code().local_get(frame.local(register)),
        };
        self.code()
    }

    pub fn act(&mut self, frame: &Frame, action: Action) {
        match action {
            Action::Run(time, word) => self.instruction(frame, time, word),
            Action::Scatter(span, operands) => self.scatter(frame, span, operands),
            Action::Load(register, place) => {
                let (base, offset) = frame.address(place);
                self.code().local_get(base).v128_load(number_at(offset)).local_set(frame.local(register));
            }
            Action::Store(register, place) => {
                let (base, offset) = frame.address(place);
                self.code().local_get(base);
                self.push(frame, register).v128_store(number_at(offset));
            }
        }
    }

    /// Writes the instruction at place `time` of the frame's tape. A gather or a load finds its word at `word`, if given.
    pub fn instruction(&mut self, frame: &Frame, time: usize, word: Option<Place>) {
        let Instruction { op, operands: [a, b, c], result } = frame.tape.instructions[time];
        match op {
            Op::Gather { table, column, shift } => {
                self.gather(frame, time, ([a; 3], table, shift), column, word)
            }
            Op::Choose { table, column, masks } => self.choose(frame, ([a, b, c], table, 0), column, masks),
            Op::Load(span) => self.load(frame, span, a, word),
            Op::LibmFallback(function) => self.libm_fallback(frame, function, [a, b, c], frame.local(result)),
            Op::ScratchLoad(at) => _ = self.code().local_get(NUMBERS).v128_load(number_at(frame.scratch(at))),
            Op::ScratchStore(at) => {
                self.code().local_get(NUMBERS);
                self.push(frame, b).v128_store(number_at(frame.scratch(at)));
            }
            Op::Product { table, at, width } => self.product(frame, b, table, at, width.into()),
            _ => {
                let order = if op == Op::Select { [b, c, a] } else { [a, b, c] };
                order[..op.arity()].iter().for_each(|&operand| _ = self.push(frame, operand));
                primitive(&mut self.code(), op);
            }
        }
        if !matches!(op, Op::ScratchStore(_) | Op::Product { .. }) {
            self.code().local_set(frame.local(result));
        }
        self.rows.iter_mut().for_each(|row| _ = row.take_if(|row| row.0.contains(&result)));
    }

    /// The first of the two locals for the addresses of `row`, and whether they hold them already.
    fn locals_for(&mut self, row: Row) -> (u32, bool) {
        let known = self.rows.iter().position(|other| *other == Some(row));
        let place = known.or_else(|| self.rows.iter().position(Option::is_none)).unwrap_or(0);
        self.rows[place] = Some(row);
        (FIRST_ADDRESS + 2 * place as u32, known.is_some())
    }

    /// The first of two locals that point to each lane's row.
    fn addresses(&mut self, frame: &Frame, row: Row, word: Option<Place>) -> u32 {
        let (([register, ..], table, shift), (address, known)) = (row, self.locals_for(row));
        let (entries, half) = (&frame.tape.tables[table as usize], shift / 32);
        for lane in (0..2).filter(|_| !known) {
            let mut code = self.push_half(frame, register, word, lane, half);
            code.i32_const((shift % 32).into()).i32_shr_u().i32_const(entries.row_mask() as i32).i32_and();
            code.i32_const(8 * entries.columns as i32).i32_mul();
            code.local_get(NUMBERS).i32_const(8 * frame.table(table as usize) as i32).i32_add().i32_add();
            code.local_set(address + u32::from(lane));
        }
        address
    }

    /// Puts the low (0) or the high (1) half of one lane's word on the stack, from its place if it has one.
    fn push_half(
        &mut self,
        frame: &Frame,
        register: u32,
        place: Option<Place>,
        lane: u8,
        half: u8,
    ) -> InstructionSink<'_> {
        match place.map(|place| frame.address(place)) {
            Some((base, at)) => self.code().local_get(base).i32_load(half_at(at + usize::from(lane), half)),
            None => self.push(frame, register).i32x4_extract_lane(2 * lane + half),
        };
        self.code()
    }

    /// The columns of one row of slots share their addresses.
    fn load(&mut self, frame: &Frame, span: Span, register: u32, word: Option<Place>) {
        let shape = u32::from(span.stride) << 16 | u32::from(span.count);
        let ((address, known), last) =
            (self.locals_for(([register; 3], shape, OF_SLOTS)), i32::from(span.count) - 1);
        for lane in (0..2).filter(|_| !known) {
            let (mut code, own) = (self.push_half(frame, register, word, lane, 0), address + u32::from(lane));
            code.local_tee(own).i32_const(last).local_get(own).i32_const(last).i32_lt_u().select();
            code.i32_const(16 * i32::from(span.stride)).i32_mul().local_get(PAIR).i32_add().local_set(own);
        }
        let (_, first) = frame.address(Place::Slot(span.first as usize));
        both_rows(&mut self.code(), address, first).i8x16_shuffle(halves([0, 1]));
    }

    fn scatter(&mut self, frame: &Frame, span: Span, [word, value]: [u32; 2]) {
        let (base, first) = frame.address(Place::Slot(span.first as usize));
        for lane in 0..2 {
            let mut code = self.push_half(frame, word, None, lane, 0);
            code.local_tee(ELEMENT).i32_const(span.count.into()).i32_lt_u().if_(BlockType::Empty);
            code.local_get(ELEMENT)
                .i32_const(16 * i32::from(span.stride))
                .i32_mul()
                .local_get(base)
                .i32_add();
            code.i32_const(8 * (first + usize::from(lane)) as i32).i32_add();
            self.push(frame, value).v128_store64_lane(number_at(0), lane).end();
        }
    }

    /// Two neighbouring entries take one load for each lane, as one entry does.
    fn gather(&mut self, frame: &Frame, time: usize, row: Row, column: u32, word: Option<Place>) {
        if let Some(place) = self.early.iter().position(|&early| early == Some(time)) {
            self.early[place] = None;
            self.code().local_get(FIRST_EARLY + place as u32);
            return;
        }
        let (([register, ..], table, shift), address) = (row, self.addresses(frame, row, word));
        let soon = frame.tape.instructions[time + 1..].iter().take(LOOKAHEAD);
        let neighbour =
            soon.take_while(|later| later.result != register).zip(time + 1..).find_map(|(later, time)| {
                let is_beside = |&other: &u32| {
                    later.op == Op::Gather { table, column: other, shift } && later.operands[0] == register
                };
                let other = [column + 1, column.wrapping_sub(1)].into_iter().find(is_beside)?;
                (!self.early.contains(&Some(time))).then_some((time, other))
            });
        let Some(((time, other), place)) = neighbour.zip(self.early.iter().position(Option::is_none)) else {
            let mut code = self.code();
            if column == 0 {
                code.local_get(address + 1).local_get(address).v128_load64_zero(number_at(0));
                code.v128_load64_lane(number_at(0), 1);
            } else {
                both_rows(&mut code, address, column as usize - 1).i8x16_shuffle(halves([1; 2]));
            }
            return;
        };
        self.early[place] = Some(time);
        let (mut code, half) = (self.code(), u8::from(other < column));
        both_rows(&mut code, address, column.min(other) as usize).local_set(FIRST_SPARE + 1);
        code.local_tee(FIRST_SPARE).local_get(FIRST_SPARE + 1).i8x16_shuffle(halves([half; 2]));
        code.local_get(FIRST_SPARE).local_get(FIRST_SPARE + 1).i8x16_shuffle(halves([1 - half; 2]));
        code.local_set(FIRST_EARLY + place as u32);
    }

    fn choose(&mut self, frame: &Frame, row: Row, column: u32, masks: u8) {
        let ((registers, table, _), (address, known)) = (row, self.locals_for(row));
        if !known {
            let row_bytes = 8 * frame.tape.tables[table as usize].columns as i32;
            self.code().local_get(NUMBERS);
            for (mask, register) in (0..masks).zip(registers) {
                self.push(frame, register)
                    .i64x2_bitmask()
                    .i32_const(row_bytes << (2 * mask))
                    .i32_mul()
                    .i32_add();
            }
            self.code().local_set(address);
        }
        self.code()
            .local_get(address)
            .v128_load(number_at(frame.table(table as usize) + 2 * column as usize));
    }

    /// Each lane may have a matrix of its own, so a vector holds two rows of one lane.
    fn product(&mut self, frame: &Frame, choice: u32, table: u32, at: u32, width: u32) {
        let matrices = &frame.tape.tables[table as usize];
        let height = matrices.columns as u32 / width;
        let columns = &COLUMNS[..matrices.rows().min(2)];
        let address = self.addresses(frame, ([choice; 3], table, 0), None);
        let mut code = self.code();
        for top in (0..height).step_by(2 * SUMS as usize) {
            let sums = || (FIRST_SPARE..).step_by(2).zip((top..height.min(top + 2 * SUMS)).step_by(2));
            sums().for_each(|(sum, _)| _ = code.v128_const(0).local_tee(sum).local_set(sum + 1));
            (address..)
                .zip(columns)
                .for_each(|(address, &column)| _ = code.local_get(address).local_set(column));
            code.local_get(NUMBERS).local_set(ELEMENT).loop_(BlockType::Empty);
            for lane in 0..2 {
                code.local_get(ELEMENT).v128_load64_splat(number_at(frame.scratch(at) + lane as usize));
                code.local_set(FACTORS + lane);
            }
            for (sum, row) in sums() {
                for lane in 0..2 {
                    if let Some(&column) = columns.get(lane as usize) {
                        code.local_get(column).v128_load(number_at(row as usize)).local_set(ENTRIES);
                    }
                    code.local_get(sum + lane).local_get(ENTRIES).local_get(FACTORS + lane);
                    code.f64x2_mul().f64x2_add().local_set(sum + lane);
                }
            }
            for &column in columns {
                code.local_get(column).i32_const(8 * height as i32).i32_add().local_set(column);
            }
            code.local_get(ELEMENT).i32_const(16).i32_add().local_tee(ELEMENT);
            code.local_get(NUMBERS).i32_const(16 * width as i32).i32_add().i32_ne().br_if(0).end();
            for (sum, row) in sums() {
                for half in 0..2 {
                    code.local_get(NUMBERS)
                        .local_get(sum)
                        .local_get(sum + 1)
                        .i8x16_shuffle(halves([half as u8; 2]));
                    code.v128_store(number_at(frame.scratch(at + width + row + half)));
                }
            }
        }
    }

    fn libm_fallback(
        &mut self,
        frame: &Frame,
        function: graph::Function,
        [value, a, b]: [u32; 3],
        result: u32,
    ) {
        self.push(frame, value).local_tee(result).local_get(result).f64x2_ne().v128_any_true();
        self.rare_branches
            .push(BranchHint { branch_func_offset: self.function.byte_len() as u32, branch_hint_value: 0 });
        self.code().if_(BlockType::Empty).local_get(result);
        for lane in 0..2 {
            self.code().i32_const(function as i32);
            self.push(frame, a).f64x2_extract_lane(lane);
            self.push(frame, b).f64x2_extract_lane(lane).call(LIBM_FALLBACK).f64x2_replace_lane(lane);
        }
        let mut code = self.code();
        code.local_get(result).local_get(result).local_get(result).f64x2_ne().v128_bitselect();
        code.local_set(result).end().local_get(result);
    }
}

/// The shuffle that takes the low (0) or the high (1) half of each of two vectors.
fn halves(halves: [u8; 2]) -> [u8; 16] {
    std::array::from_fn(|byte| byte as u8 / 8 * 16 + 8 * halves[byte / 8] + byte as u8 % 8)
}

/// Puts two numbers of each lane's row on the stack, from `first` on. Unlike a load of one number, that of a whole
/// vector takes its offset for free.
fn both_rows<'a, 'b>(
    code: &'a mut InstructionSink<'b>,
    address: u32,
    first: usize,
) -> &'a mut InstructionSink<'b> {
    code.local_get(address).v128_load(number_at(first)).local_get(address + 1).v128_load(number_at(first))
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
        Op::Call(graph::Function::Floor) => code.f64x2_floor(),
        Op::Less => code.f64x2_lt(),
        Op::Equal => code.f64x2_eq(),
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
