//! Where the emitted function keeps things: its locals, and the layout of its numbers in memory.

use std::ops::Range;

use wasm_encoder::{MemArg, MemArgTarget};

use super::stages::{MAX_PLACES, Place, Stage};
use super::{Pair, Program};
use crate::graph::{Table, Tape};

// The parameters, then the locals. Two addresses for each remembered row follow, and then the vectors.
pub(super) const NUMBERS: u32 = 0;
pub(super) const LANES: u32 = 1;
pub(super) const END: u32 = 2;
pub(super) const STEP_INDEX: u32 = 3;
pub(super) const STEPS: u32 = 4;
/// The address of the present pair's slots, and the base of the values that it carries between stages.
pub(super) const PAIR: u32 = 5;
pub(super) const CARRIED: u32 = 6;
/// The slots of the pairs that go through the stages together.
pub(super) const GROUP: u32 = 7;
pub(super) const GROUP_END: u32 = 8;
/// Where they end, less an odd pair out.
pub(super) const TWOS_END: u32 = 9;
/// The addresses that run along a product's vector, and along each lane's matrix. The first also holds a scatter's row.
pub(super) const ELEMENT: u32 = 10;
pub(super) const COLUMNS: [u32; 2] = [11, 12];
/// The offset, in bytes, of the present step in a batch of the shared values.
pub(super) const TICK: u32 = 13;
pub(super) const FIRST_ADDRESS: u32 = 14;
/// The rows of tables whose addresses are remembered at one time.
pub(super) const ROWS: u32 = 64;
/// Vectors that belong to no register: a product's running sums, or entries that were gathered early.
pub(super) const FIRST_SPARE: u32 = FIRST_ADDRESS + 2 * ROWS;
pub(super) const SPARES: u32 = 28;

/// The steps for which the shared values are computed at a time.
pub(super) const BATCH: usize = 64;
/// The most pairs in a group.
pub(super) const GROUP_PAIRS: usize = 32;
/// Up to this many known values are loaded once, before a loop. More are loaded at each use.
const MAX_HELD: usize = 48;

/// One tape's share of the locals and the numbers.
#[derive(Clone)]
pub(super) struct Frame<'a> {
    pub tape: &'a Tape,
    /// The registers of the known values that have a local.
    pub held: Vec<u32>,
    /// The slots and the carried values between the pair that the loop stands at and the one that is worked on.
    pub ahead: [usize; 2],
    /// In a stage, the slots and the temporaries that have a local, in order. Otherwise all have one.
    own: Option<Vec<u32>>,
    first_local: u32,
    first_number: usize,
    /// The values that all lanes share, which are the last inputs.
    shared: usize,
}

impl<'a> Frame<'a> {
    /// The frames of the shared values and of the step.
    pub fn of(program: &'a Program) -> [Self; 2] {
        let step_index = Self {
            tape: &program.step_index,
            held: Vec::new(),
            ahead: [0; 2],
            own: None,
            first_local: FIRST_SPARE + SPARES,
            first_number: 0,
            shared: 0,
        };
        let step = Self {
            tape: &program.step,
            held: Vec::new(),
            ahead: [0; 2],
            own: None,
            first_local: step_index.end_of_locals(),
            first_number: step_index.batch(0),
            shared: program.step_index.outputs.len(),
        };
        [step_index, step]
    }

    /// The frame for a loop over the instructions at these times. If they read too many known values to hold,
    /// it holds those that are read again and again.
    pub fn holding(&self, times: Range<usize>) -> Self {
        let mut uses = vec![0; self.tape.known.len()];
        for instruction in self.tape.instructions.iter().take(times.end).skip(times.start) {
            instruction
                .reads()
                .iter()
                .filter_map(|&register| self.known_index(register))
                .for_each(|at| uses[at] += 1);
        }
        let least = if uses.iter().filter(|&&count| count > 0).count() <= MAX_HELD { 1 } else { 4 };
        let held = (self.tape.inputs as u32..).zip(uses).filter(|&(_, count)| count >= least);
        Self { held: held.map(|(register, _)| register).take(MAX_HELD).collect(), ..self.clone() }
    }

    /// The first inputs, which are slots. The others are the same in all lanes, as the known values are.
    pub fn sources(&self) -> u32 {
        (self.tape.inputs - self.shared) as u32
    }

    /// The frame for one stage. Stages share their locals, since a browser's time to compile grows with the locals
    /// times the loops.
    pub fn for_stage(&self, stage: &Stage) -> Self {
        let mut own = stage.registers(self.tape);
        own.retain(|&register| register < self.sources() || register as usize >= self.tape.first_temporary());
        Self { own: Some(own), ..self.clone() }
    }

    /// The local of a register: the held values come first, then the shared ones, the slots and the temporaries.
    pub fn local(&self, register: u32) -> u32 {
        if let Some(place) = self.held.iter().position(|&held| held == register) {
            return self.first_local + place as u32;
        }
        let place = match &self.own {
            _ if (self.sources()..self.tape.inputs as u32).contains(&register) => {
                return self.first_local + MAX_HELD as u32 + register - self.sources();
            }
            Some(own) => own.binary_search(&register).expect("the stage uses it") as u32,
            None if register < self.sources() => register,
            None => register - (self.shared + self.tape.known.len()) as u32,
        };
        self.first_own() + place
    }

    fn first_own(&self) -> u32 {
        self.first_local + (MAX_HELD + self.shared) as u32
    }

    pub fn end_of_locals(&self) -> u32 {
        let all = self.tape.registers - self.shared - self.tape.known.len();
        self.first_own() + self.own.as_ref().map_or(all, Vec::len) as u32
    }

    fn known_index(&self, register: u32) -> Option<usize> {
        (register as usize).checked_sub(self.tape.inputs).filter(|&index| index < self.tape.known.len())
    }

    /// The place among the numbers of a register that is a known value. It stands twice, once for each lane.
    pub fn known(&self, register: u32) -> Option<usize> {
        Some(self.first_number + 2 * self.known_index(register)?)
    }

    pub fn table(&self, table: usize) -> usize {
        let before: usize = self.tape.tables[..table].iter().map(room).sum();
        self.first_number + 2 * self.tape.known.len() + before
    }

    /// Each place of the scratch memory holds two numbers.
    pub fn scratch(&self, place: u32) -> usize {
        self.table(self.tape.tables.len()) + 2 * place as usize
    }

    /// The batch of one of the shared values, after the step's own numbers. The carried values follow the last.
    pub fn batch(&self, output: usize) -> usize {
        self.scratch(self.tape.scratch as u32) + BATCH * output
    }

    /// The local that holds the address of `place`, and the numbers to go on from there.
    pub fn address(&self, place: Place) -> (u32, usize) {
        match place {
            Place::Slot(slot) => (PAIR, 2 * (self.ahead[0] + slot)),
            Place::Carried(at) => (CARRIED, self.batch(self.shared) + 2 * (self.ahead[1] + at)),
        }
    }
}

/// The numbers in all the rows that a gather could reach, rounded up so that what follows stays aligned.
fn room(table: &Table) -> usize {
    ((table.row_mask() + 1) * table.columns).next_multiple_of(2)
}

pub(super) fn number_at(index: usize) -> MemArg {
    MemArg { offset: 8 * index as u64, align: 3, target: MemArgTarget::Memory(0), ordering: None }
}

/// The low (0) or the high (1) 32 bits of a number.
pub(super) fn half_at(index: usize, half: u8) -> MemArg {
    MemArg { offset: 8 * index as u64 + 4 * u64::from(half), align: 2, ..number_at(index) }
}

impl Program {
    /// What the emitted module finds in memory: the known values and tables, and room for its scratch work.
    pub fn numbers(&self) -> Vec<Pair> {
        let frames = Frame::of(self);
        let mut pairs =
            bytemuck::zeroed_vec(frames[1].address(Place::Carried(GROUP_PAIRS * MAX_PLACES)).1 / 2);
        let numbers: &mut [f64] = bytemuck::cast_slice_mut(&mut pairs);
        for frame in frames {
            let pairs = numbers[frame.first_number..].chunks_exact_mut(2);
            pairs.zip(&frame.tape.known).for_each(|(pair, &value)| pair.fill(value));
            for (index, table) in frame.tape.tables.iter().enumerate() {
                let (entries, beyond) =
                    numbers[frame.table(index)..][..room(table)].split_at_mut(table.data.len());
                entries.copy_from_slice(&table.data);
                beyond.fill(f64::NAN);
            }
        }
        pairs
    }
}
