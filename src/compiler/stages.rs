//! The stages of a step, and when each value goes to memory and comes back.
//!
//! Each stage has a loop over the pairs of its own. What a later stage needs is *carried* in memory.

use std::ops::Range;

use super::Program;
use super::cuts::{MAX_CARRIED, cuts};
use crate::graph::{Instruction, Op, Span, Tape};

/// A value last read more than this many instructions ago is loaded again, which is cheaper than a spill.
const RELOAD_DISTANCE: usize = 48;

/// The most places that a pair carries values in: those that enter a stage, and those that leave it.
pub(super) const MAX_PLACES: usize = 2 * MAX_CARRIED;

/// Where a pair keeps a value in memory.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Slot(usize),
    Carried(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    Load(u32, Place),
    /// An instruction, by its time. A gather or a load reads its word straight from its place, if it has one.
    Run(usize, Option<Place>),
    Store(u32, Place),
    /// The registers of its word and its value.
    Scatter(Span, [u32; 2]),
}

pub(super) struct Stage {
    pub times: Range<usize>,
    pub actions: Vec<Action>,
}

impl Stage {
    /// The registers that it uses, in order.
    pub fn registers(&self, tape: &Tape) -> Vec<u32> {
        let mut registers = Vec::new();
        for &action in &self.actions {
            match action {
                Action::Load(register, _) | Action::Store(register, _) => registers.push(register),
                Action::Scatter(_, operands) => registers.extend(operands),
                Action::Run(time, _) => {
                    let instruction = &tape.instructions[time];
                    registers.extend(instruction.reads().iter().chain([&instruction.result]));
                }
            }
        }
        registers.sort_unstable();
        registers.dedup();
        registers
    }
}

/// The stages of a step, and the number of places that they carry values in.
pub(super) fn stages(program: &Program) -> (Vec<Stage>, usize) {
    let tape = &program.step;
    let stores = stores(program);
    let last_uses = last_uses(program, &stores);
    let mut homes: Vec<Option<Place>> =
        (0..tape.registers).map(|at| program.sources.get(at).copied().map(Place::Slot)).collect();
    // The time until which each place for a carried value is taken.
    let mut carried: Vec<usize> = Vec::new();
    let mut stages = Vec::new();
    // The time at which each register's local was last written or read.
    let mut touched = vec![None; tape.registers];
    for times in cuts(tape, &last_uses).windows(2).map(|two| two[0]..two[1]) {
        let (mut actions, mut scatters) = (Vec::new(), Vec::new());
        for time in times.clone() {
            let is_at_hand = |touched: Option<usize>| {
                touched >= Some(times.start.max(time.saturating_sub(RELOAD_DISTANCE)))
            };
            let mut fetch = |register: u32, home: Option<Place>, actions: &mut Vec<Action>| {
                let stale = !is_at_hand(touched[register as usize].replace(time));
                actions.extend(home.filter(|_| stale).map(|place| Action::Load(register, place)));
            };
            let instruction = tape.instructions.get(time);
            if let Some(instruction) = instruction {
                let is_gather = matches!(instruction.op, Op::Gather { .. } | Op::Load(_));
                let word = homes[instruction.operands[0] as usize].filter(|_| is_gather);
                for &register in instruction.reads().iter().filter(|_| word.is_none()) {
                    fetch(register, homes[register as usize], &mut actions);
                }
                actions.push(Action::Run(time, word));
                homes[instruction.result as usize] = None;
                fetch(instruction.result, None, &mut actions);
            }
            stores[time]
                .iter()
                .for_each(|&(register, _)| fetch(register, homes[register as usize], &mut actions));
            for (span, operands) in program.scatter_operands().filter(|_| instruction.is_none()) {
                operands.iter().for_each(|&register| fetch(register, homes[register as usize], &mut actions));
                scatters.push(Action::Scatter(span, operands));
            }
            actions.append(&mut scatters);
            for &(register, slot) in &stores[time] {
                actions.push(Action::Store(register, Place::Slot(slot)));
                if register as usize >= tape.first_temporary() {
                    homes[register as usize] = Some(Place::Slot(slot));
                }
            }
            if let Some(&Instruction { result, .. }) = instruction
                && last_uses[time] >= times.end
                && homes[result as usize].is_none()
            {
                let place = carried.iter().position(|&until| until <= time).unwrap_or(carried.len());
                carried.resize(carried.len().max(place + 1), 0);
                carried[place] = last_uses[time];
                homes[result as usize] = Some(Place::Carried(place));
                actions.push(Action::Store(result, Place::Carried(place)));
            }
        }
        stages.push(Stage { times, actions });
    }
    assert!(carried.len() <= MAX_PLACES, "the numbers have room for all that is carried");
    (stages, carried.len())
}

/// For each time, and the end, the registers that go to slots: once they are ready and the old values are spent.
fn stores(program: &Program) -> Vec<Vec<(u32, usize)>> {
    let (tape, end) = (&program.step, program.step.instructions.len());
    let (mut spent, mut ready) = (vec![0; program.slots()], vec![end; tape.registers]);
    let slot_of = |register: &u32| program.sources.get(*register as usize).copied();
    for (time, instruction) in tape.instructions.iter().enumerate() {
        instruction.reads().iter().filter_map(slot_of).for_each(|slot| spent[slot] = time);
        if let Op::Load(span) = instruction.op {
            span.places().for_each(|slot| spent[slot] = time);
        }
        ready[instruction.result as usize] = time;
    }
    let scattered = program.scatters.iter().flat_map(|span| span.places());
    tape.outputs.iter().filter_map(slot_of).chain(scattered).for_each(|slot| spent[slot] = end);
    let mut stores = vec![Vec::new(); end + 1];
    for (&output, &slot) in tape.outputs.iter().zip(&program.targets) {
        stores[ready[output as usize].max(spent[slot])].push((output, slot));
    }
    stores
}

/// The last time at which each instruction's result is needed.
fn last_uses(program: &Program, stores: &[Vec<(u32, usize)>]) -> Vec<usize> {
    let tape = &program.step;
    let mut needed = vec![0; tape.registers];
    let scattered = program.scatter_operands().flat_map(|scatter| scatter.1);
    scattered.for_each(|register| needed[register as usize] = tape.instructions.len());
    let mut last_uses = vec![0; tape.instructions.len()];
    for (time, stores) in stores.iter().enumerate().rev() {
        stores.iter().for_each(|store| needed[store.0 as usize] = needed[store.0 as usize].max(time));
        if let Some(instruction) = tape.instructions.get(time) {
            last_uses[time] = std::mem::take(&mut needed[instruction.result as usize]).max(time);
            instruction.operands.iter().for_each(|&at| needed[at as usize] = needed[at as usize].max(time));
        }
    }
    last_uses
}
