//! The body of the emitted function: a loop over the steps, around a loop over pairs of lanes for each stage.

use wasm_encoder::{BlockType, BranchHint, Function, ValType};

use super::Program;
use super::frame::{
    BATCH, CARRIED, END, FIRST_SPARE, Frame, GROUP, GROUP_END, GROUP_PAIRS, LANES, NUMBERS, PAIR, STEP_INDEX,
    STEPS, TICK, TWOS_END, number_at,
};
use super::stages::{Stage, stages};
use super::writer::Writer;

/// A lone pair with more slots than this is stepped like any other.
const MAX_RESIDENT: usize = 64;
/// A step of this many operations is written only once.
const MAX_REPEATED: usize = 400;

/// The function, and the places of its branches that are almost never taken.
pub(super) fn function(program: &Program) -> (Function, Vec<BranchHint>) {
    let [step_index, step] = &Frame::of(program);
    let (stages, carried) = stages(program);
    let stages: Vec<(Frame, Stage)> =
        stages.into_iter().map(|stage| (step.for_stage(&stage), stage)).collect();
    let may_reside =
        program.slots() <= MAX_RESIDENT && program.cost() < MAX_REPEATED && !program.is_indexed();
    let frames = stages.iter().map(|stage| &stage.0).chain(may_reside.then_some(step));
    let end_of_locals = frames.map(Frame::end_of_locals).max().expect("a step has a stage");
    let locals = [(FIRST_SPARE - PAIR, ValType::I32), (end_of_locals - FIRST_SPARE, ValType::V128)];
    let mut writer = Writer::new(Function::new(locals));

    writer.code().i32_const(8 * BATCH as i32).local_set(TICK);
    if may_reside {
        writer
            .code()
            .local_get(END)
            .local_get(LANES)
            .i32_sub()
            .i32_const(16 * program.slots() as i32)
            .i32_eq();
        writer.code().if_(BlockType::Empty);
        lone_pair(&mut writer, [step_index, step], program);
        writer.code().return_().end();
    }
    over_steps(&mut writer, [step_index, step], &|writer| over_groups(writer, program, &stages, carried));
    writer.code().end();
    (writer.function, writer.rare_branches)
}

/// The loop over the steps, with the shared values ready for each `body`.
fn over_steps(writer: &mut Writer, [step_index, step]: [&Frame; 2], body: &dyn Fn(&mut Writer)) {
    writer.code().loop_(BlockType::Empty);
    if !step_index.tape.outputs.is_empty() {
        writer.code().local_get(TICK).i32_const(8 * BATCH as i32).i32_eq().if_(BlockType::Empty);
        next_batch(writer, [step_index, step]);
        let mut code = writer.code();
        code.end();
        for (input, output) in (step.sources()..).zip(0..step_index.tape.outputs.len()) {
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

/// Computes the shared values of the coming steps, two at a time. They are independent, so their latencies overlap.
fn next_batch(writer: &mut Writer, [step_index, step]: [&Frame; 2]) {
    let step_index = &writer.hold(step_index, 0..usize::MAX);
    let mut code = writer.code();
    code.i32_const(0).local_set(TICK).loop_(BlockType::Empty).local_get(STEP_INDEX).f64x2_splat();
    code.local_get(STEP_INDEX)
        .f64_const(1.0.into())
        .f64_add()
        .f64x2_replace_lane(1)
        .local_set(step_index.local(0));
    code.local_get(STEP_INDEX).f64_const(2.0.into()).f64_add().local_set(STEP_INDEX);
    writer.forget();
    (0..step_index.tape.instructions.len()).for_each(|time| writer.instruction(step_index, time, None));
    for (output, &register) in step_index.tape.outputs.iter().enumerate() {
        writer.code().local_get(NUMBERS).local_get(TICK).i32_add();
        writer.push(step_index, register).v128_store(number_at(step.batch(output)));
    }
    let mut code = writer.code();
    code.local_get(TICK).i32_const(16).i32_add().local_tee(TICK).i32_const(8 * BATCH as i32).i32_lt_u();
    code.local_get(TICK).i32_const(3).i32_shr_u().local_get(STEPS).i32_lt_u().i32_and().br_if(0).end();
    code.i32_const(0).local_set(TICK);
}

/// One pair has nothing to overlap with, so its slots stay in locals, which is quicker than a trip through memory.
fn lone_pair(writer: &mut Writer, [step_index, step]: [&Frame; 2], program: &Program) {
    let step = &writer.hold(step, 0..usize::MAX);
    for (register, &slot) in (0..).zip(&program.sources) {
        writer.code().local_get(LANES).v128_load(number_at(2 * slot)).local_set(step.local(register));
    }
    let targets = step.tape.outputs.iter().zip(&program.targets).zip(program.homes());
    let mut held = Vec::new();
    let mut unread = Vec::new();
    for ((&output, &slot), home) in targets {
        match home {
            Some(home) => held.push((output, slot, step.local(home))),
            None => unread.push((output, slot)),
        }
    }
    over_steps(writer, [step_index, step], &|writer| {
        writer.forget();
        (0..step.tape.instructions.len()).for_each(|time| writer.instruction(step, time, None));
        for &(output, slot) in &unread {
            writer.code().local_get(LANES);
            writer.push(step, output).v128_store(number_at(2 * slot));
        }
        held.iter().for_each(|&(output, ..)| _ = writer.push(step, output));
        held.iter().rev().for_each(|&(.., local)| _ = writer.code().local_set(local));
    });
    for (_, slot, local) in held {
        writer.code().local_get(LANES).local_get(local).v128_store(number_at(2 * slot));
    }
}

/// One step of all pairs. They go through the stages in groups, which bounds the memory for what they carry.
fn over_groups(writer: &mut Writer, program: &Program, stages: &[(Frame, Stage)], carried: usize) {
    let in_twos = program.cost() < MAX_REPEATED;
    let group_bytes = (16 * GROUP_PAIRS * program.slots()) as i32;
    let mut code = writer.code();
    code.local_get(LANES).local_set(GROUP).loop_(BlockType::Empty);
    code.local_get(GROUP).i32_const(group_bytes).i32_add().local_get(END);
    code.local_get(END)
        .local_get(GROUP)
        .i32_sub()
        .i32_const(group_bytes)
        .i32_gt_u()
        .select()
        .local_set(GROUP_END);
    code.local_get(GROUP_END).local_get(GROUP_END).local_get(GROUP).i32_sub();
    code.i32_const(32 * program.slots() as i32).i32_rem_u().i32_sub().local_set(TWOS_END);
    for (frame, stage) in stages {
        over_pairs(writer, frame, stage, [program.slots(), carried], in_twos);
    }
    writer.code().local_get(GROUP_END).local_tee(GROUP).local_get(END).i32_ne().br_if(0).end();
}

/// One stage of a group's pairs, which have `lengths` slots and carried values each. With `in_twos`, two pairs share
/// the work of each turn of the loop.
fn over_pairs(writer: &mut Writer, frame: &Frame, stage: &Stage, lengths: [usize; 2], in_twos: bool) {
    let mut frame = writer.hold(frame, stage.times.clone());
    writer.code().local_get(GROUP).local_set(PAIR).local_get(NUMBERS).local_set(CARRIED);
    for (pairs, end) in [(2, TWOS_END), (1, GROUP_END)].into_iter().skip(usize::from(!in_twos)) {
        writer.code().local_get(PAIR).local_get(end).i32_ne().if_(BlockType::Empty).loop_(BlockType::Empty);
        for pair in 0..pairs {
            frame.ahead = lengths.map(|length| pair * length);
            writer.forget();
            stage.actions.iter().for_each(|&action| writer.act(&frame, action));
        }
        let mut code = writer.code();
        for (base, length) in [PAIR, CARRIED].into_iter().zip(lengths) {
            code.local_get(base).i32_const(16 * (pairs * length) as i32).i32_add().local_set(base);
        }
        code.local_get(PAIR).local_get(end).i32_ne().br_if(0).end().end();
    }
}
