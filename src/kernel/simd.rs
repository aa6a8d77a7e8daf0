//! The body of the emitted function: a loop over steps around a loop over pairs of lanes.
//!
//! The pairs are independent, so the processor overlaps them and the latency of one step is hidden. It looks
//! only so far ahead, so a step of middling length is written for several pairs at once, turn by turn.

use wasm_encoder::{BlockType, BranchHint, Function, ValType};

use super::Program;
use super::frame::{BATCH, CLOCK, END, FIRST_SPARE, Frame, LANES, NUMBERS, PAIR, STEPS, TICK, number_at};
use super::writer::Writer;

/// A slot last read more than this many instructions ago is loaded again, which is cheaper than a spill.
const RELOAD_DISTANCE: usize = 48;

/// A lone pair with more slots than this is stepped like any other.
const MAX_RESIDENT: usize = 64;
/// A step of this many operations is written only once.
const MAX_REPEATED: usize = 400;

/// The pairs that are worked on together. A long step has enough independent work of its own.
fn copies(program: &Program) -> u32 {
    match program.cost() {
        _ if program.step.scratch > 0 => 1,
        0..100 => 3,
        100..MAX_REPEATED => 4,
        _ => 1,
    }
}

/// The function, and the places of its branches that are almost never taken.
pub(super) fn function(program: &Program) -> (Function, Vec<BranchHint>) {
    let ([clock, step], copies) = (Frame::of(program), copies(program));
    let locals =
        [(FIRST_SPARE - PAIR, ValType::I32), (step.end_of_locals(copies) - FIRST_SPARE, ValType::V128)];
    let mut writer = Writer::new(Function::new(locals));

    for frame in [clock, step] {
        for index in 0..frame.held() {
            let local = frame.local(frame.tape.inputs as u32 + index);
            writer
                .code()
                .local_get(NUMBERS)
                .v128_load64_splat(number_at(frame.known(index as usize)))
                .local_set(local);
        }
    }
    writer.code().i32_const(8 * BATCH as i32).local_set(TICK);
    if program.slots() <= MAX_RESIDENT && program.cost() < MAX_REPEATED {
        writer.code().local_get(END).local_get(LANES).i32_sub().i32_const(16 * step.slots as i32).i32_eq();
        writer.code().if_(BlockType::Empty);
        lone_pair(&mut writer, [clock, step], program);
        writer.code().return_().end();
    }
    over_steps(&mut writer, [clock, step], &|writer| {
        writer.code().local_get(LANES).local_set(PAIR);
        if copies > 1 {
            over_pairs(writer, step, program, copies);
        }
        over_pairs(writer, step, program, 1);
    });
    writer.code().end();
    (writer.function, writer.rare_branches)
}

/// The loop over the steps, with the clock's outputs ready for each `body`.
fn over_steps(writer: &mut Writer, [clock, step]: [Frame; 2], body: &dyn Fn(&mut Writer)) {
    writer.code().loop_(BlockType::Empty);
    if !clock.tape.outputs.is_empty() {
        writer.code().local_get(TICK).i32_const(8 * BATCH as i32).i32_eq().if_(BlockType::Empty);
        next_batch(writer, [clock, step]);
        let mut code = writer.code();
        code.end();
        for (input, output) in (step.slots..).zip(0..clock.tape.outputs.len()) {
            code.local_get(NUMBERS)
                .local_get(TICK)
                .i32_add()
                .v128_load64_splat(number_at(step.batch(output)));
            code.local_set(step.local(input));
        }
        code.local_get(TICK).i32_const(8).i32_add().local_set(TICK);
    }
    body(writer);
    writer.code().local_get(STEPS).i32_const(1).i32_sub().local_tee(STEPS).br_if(0).end();
}

/// Runs the clock for the coming steps, two at a time. They are independent, so their latencies overlap.
fn next_batch(writer: &mut Writer, [clock, step]: [Frame; 2]) {
    let mut code = writer.code();
    code.i32_const(0).local_set(TICK).loop_(BlockType::Empty).local_get(CLOCK).f64x2_splat();
    code.local_get(CLOCK).f64_const(1.0.into()).f64_add().f64x2_replace_lane(1).local_set(clock.local(0));
    code.local_get(CLOCK).f64_const(2.0.into()).f64_add().local_set(CLOCK);
    writer.forget();
    (0..clock.tape.instructions.len()).for_each(|time| writer.instruction(&clock, time));
    for (output, &register) in clock.tape.outputs.iter().enumerate() {
        writer.code().local_get(NUMBERS).local_get(TICK).i32_add();
        writer.push(&clock, register).v128_store(number_at(step.batch(output)));
    }
    let mut code = writer.code();
    code.local_get(TICK).i32_const(16).i32_add().local_tee(TICK).i32_const(8 * BATCH as i32).i32_lt_u();
    code.local_get(TICK).i32_const(3).i32_shr_u().local_get(STEPS).i32_lt_u().i32_and().br_if(0).end();
    code.i32_const(0).local_set(TICK);
}

/// One pair has nothing to overlap with, so its slots stay in locals, which is quicker than a trip through memory.
fn lone_pair(writer: &mut Writer, frames: [Frame; 2], program: &Program) {
    let step = frames[1];
    for slot in 0..step.slots {
        writer.code().local_get(LANES).v128_load(number_at(2 * slot as usize)).local_set(step.local(slot));
    }
    over_steps(writer, frames, &|writer| {
        writer.forget();
        (0..step.tape.instructions.len()).for_each(|time| writer.instruction(&step, time));
        step.tape.outputs.iter().for_each(|&output| _ = writer.push(&step, output));
        program.targets.iter().rev().for_each(|&slot| _ = writer.code().local_set(step.local(slot as u32)));
    });
    for &slot in &program.targets {
        writer.code().local_get(LANES).local_get(step.local(slot as u32)).v128_store(number_at(2 * slot));
    }
}

/// A loop that steps `copies` pairs at a time, for as long as so many are left.
fn over_pairs(writer: &mut Writer, frame: Frame, program: &Program, copies: u32) {
    let bytes = (16 * frame.slots * copies) as i32;
    let enough_left = |writer: &mut Writer| {
        writer.code().local_get(END).local_get(PAIR).i32_sub().i32_const(bytes).i32_ge_u();
    };
    enough_left(writer);
    writer.code().if_(BlockType::Empty).loop_(BlockType::Empty);
    writer.forget();
    step(writer, &(0..copies).map(|copy| frame.for_copy(copy)).collect::<Vec<_>>(), program);
    writer.code().local_get(PAIR).i32_const(bytes).i32_add().local_set(PAIR);
    enough_left(writer);
    writer.code().br_if(0).end().end();
}

/// One step of the pairs of `frames`. Slots are loaded when first needed and stored as soon as they are ready.
fn step(writer: &mut Writer, frames: &[Frame], program: &Program) {
    let (tape, slots) = (&program.step, program.slots());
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

    let place = |frame: &Frame, slot: usize| number_at(2 * (frame.copy as usize * slots + slot));
    // The time up to which each slot's local is to be used in place of memory.
    let mut held_until: Vec<Option<usize>> = vec![None; slots];
    let mut fetch = |writer: &mut Writer, slot: usize, time: usize, until: usize| {
        let Some(held) = held_until.get_mut(slot) else { return };
        for frame in frames.iter().filter(|_| *held < Some(time)) {
            writer.code().local_get(PAIR).v128_load(place(frame, slot)).local_set(frame.local(slot as u32));
        }
        *held = Some(until).max(*held);
    };
    for (time, stores) in stores.iter().enumerate() {
        if let Some(instruction) = tape.instructions.get(time) {
            instruction
                .operands
                .iter()
                .for_each(|&read| fetch(writer, read as usize, time, time + RELOAD_DISTANCE));
            frames.iter().for_each(|frame| writer.instruction(frame, time));
        }
        for &(output, slot) in stores {
            fetch(writer, output as usize, time, end);
            if last_read[slot] > Some(time) || last_read[slot] == Some(end) {
                fetch(writer, slot, time, end);
            }
            for frame in frames {
                writer.code().local_get(PAIR);
                writer.push(frame, output).v128_store(place(frame, slot));
            }
        }
    }
}
