//! Where the emitted function keeps things: its locals, and the layout of its numbers in memory.

use wasm_encoder::{MemArg, MemArgTarget};

use super::Program;
use crate::graph::{Table, Tape};

// The parameters, then the locals. Two addresses for each remembered row follow, and then the vectors.
pub(super) const NUMBERS: u32 = 0;
pub(super) const LANES: u32 = 1;
pub(super) const END: u32 = 2;
pub(super) const CLOCK: u32 = 3;
pub(super) const STEPS: u32 = 4;
pub(super) const PAIR: u32 = 5;
/// The two addresses that run along a matrix and its vector.
pub(super) const COLUMN: u32 = 6;
pub(super) const ELEMENT: u32 = 7;
/// The offset, in bytes, of the present step in a batch of the clock's outputs.
pub(super) const TICK: u32 = 8;
pub(super) const FIRST_ADDRESS: u32 = 9;
/// The rows of tables whose addresses are remembered at one time.
pub(super) const ROWS: u32 = 64;
/// Vectors that belong to no register: a product's running sums, or entries that were gathered early.
pub(super) const FIRST_SPARE: u32 = FIRST_ADDRESS + 2 * ROWS;
pub(super) const SPARES: u32 = 24;

/// The steps for which the clock's outputs are computed at a time.
pub(super) const BATCH: usize = 64;
/// Up to this many known values are loaded once, before the loops. More are loaded at each use.
const MAX_HELD: usize = 48;

/// One tape's share of the locals and the numbers, for one of the pairs that are worked on together.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub tape: &'a Tape,
    /// The first inputs, which are slots. The others are the same in all lanes, as the known values are.
    pub slots: u32,
    /// Which of the pairs this is.
    pub copy: u32,
    first_local: u32,
    first_number: usize,
}

impl<'a> Frame<'a> {
    /// The frames of the clock and of the step.
    pub fn of(program: &'a Program) -> [Self; 2] {
        let clock = Self {
            tape: &program.clock,
            slots: 0,
            copy: 0,
            first_local: FIRST_SPARE + SPARES,
            first_number: 0,
        };
        let (first_local, first_number) = (clock.end_of_locals(1), clock.scratch(clock.tape.scratch as u32));
        [
            clock,
            Self { tape: &program.step, slots: program.slots() as u32, copy: 0, first_local, first_number },
        ]
    }

    pub fn for_copy(self, copy: u32) -> Self {
        Self { copy, ..self }
    }

    /// The known values that have a local: all of them or none.
    pub fn held(&self) -> u32 {
        if self.tape.known.len() <= MAX_HELD { self.tape.known.len() as u32 } else { 0 }
    }

    /// The common registers come first, and then each copy's slots and temporaries.
    pub fn local(&self, register: u32) -> u32 {
        let (common, first_temporary) =
            (self.tape.inputs as u32 - self.slots + self.held(), self.tape.first_temporary() as u32);
        let own = self.first_local
            + common
            + self.copy * (self.slots + self.tape.registers as u32 - first_temporary);
        match register {
            _ if register < self.slots => own + register,
            _ if register < first_temporary => self.first_local + register - self.slots,
            _ => own + self.slots + register - first_temporary,
        }
    }

    pub fn end_of_locals(&self, copies: u32) -> u32 {
        self.for_copy(copies - 1).local(self.tape.registers as u32)
    }

    /// The place among the numbers of a known value that has no local.
    pub fn unheld(&self, register: u32) -> Option<usize> {
        let index = (register as usize).checked_sub(self.tape.inputs)?;
        (self.held() as usize..self.tape.known.len()).contains(&index).then(|| self.known(index))
    }

    pub fn known(&self, index: usize) -> usize {
        self.first_number + index
    }

    pub fn table(&self, table: usize) -> usize {
        let before: usize = self.tape.tables[..table].iter().map(room).sum();
        self.known(self.tape.known.len()).next_multiple_of(2) + before
    }

    /// Each place of the scratch memory holds two numbers.
    pub fn scratch(&self, place: u32) -> usize {
        self.table(self.tape.tables.len()) + 2 * place as usize
    }

    /// The batch of one of the clock's outputs, after the step's own numbers.
    pub fn batch(&self, output: usize) -> usize {
        self.scratch(self.tape.scratch as u32) + BATCH * output
    }
}

/// The numbers in all the rows that a gather could reach, rounded up so that what follows stays aligned.
fn room(table: &Table) -> usize {
    ((table.row_mask() + 1) * table.columns).next_multiple_of(2)
}

pub(super) fn number_at(index: usize) -> MemArg {
    MemArg { offset: 8 * index as u64, align: 3, target: MemArgTarget::Memory(0), ordering: None }
}

impl Program {
    /// What the emitted module finds in memory: the known values and tables, and room for its scratch work.
    pub fn numbers(&self) -> Vec<super::Pair> {
        let frames = Frame::of(self);
        let mut numbers = vec![f64::NAN; frames[1].batch(self.clock.outputs.len())];
        for frame in frames {
            numbers[frame.known(0)..][..frame.tape.known.len()].copy_from_slice(&frame.tape.known);
            for (index, table) in frame.tape.tables.iter().enumerate() {
                numbers[frame.table(index)..][..table.data.len()].copy_from_slice(&table.data);
            }
        }
        numbers.as_chunks().0.iter().map(|&two| super::Pair(two)).collect()
    }
}
