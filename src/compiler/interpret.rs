//! The reference back end.

use super::{Backend, Executable, Lanes, Program};

/// The lanes in one pass: enough to hide the cost of decoding an instruction.
const WIDTH: usize = 64;

/// Runs a program one instruction at a time, over many lanes at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interpreter;

impl Backend for Interpreter {
    fn load(&mut self, program: &Program) -> Box<dyn Executable> {
        Box::new(Interpreted { program: program.clone(), width: 0, registers: Vec::new() })
    }
}

struct Interpreted {
    program: Program,
    width: usize,
    registers: Vec<f64>,
}

impl Executable for Interpreted {
    fn run(&mut self, lanes: &mut Lanes, first: u64, steps: u32) {
        let Program { step_index, step, targets } = &self.program;
        let (slots, width) = (self.program.slots(), lanes.count().clamp(1, WIDTH));
        if self.width != width {
            (self.width, self.registers) = (width, step.fresh_registers(width));
        }
        let registers = &mut self.registers;
        let mut step_index_registers = step_index.fresh_registers(1);
        let mut updated = vec![0.0; targets.len() * width];
        for start in (0..lanes.count()).step_by(width) {
            let group = start..lanes.count().min(start + width);
            for slot in 0..slots {
                group.clone().for_each(|lane| registers[slot * width + lane - start] = lanes.get(slot, lane));
            }
            for k in first..first + u64::from(steps) {
                step_index_registers[0] = k as f64;
                step_index.execute(&mut step_index_registers, 1);
                for (input, &output) in (slots..).zip(&step_index.outputs) {
                    registers[input * width..][..width].fill(step_index_registers[output as usize]);
                }
                step.execute(registers, width);
                for (values, &output) in updated.chunks_exact_mut(width).zip(&step.outputs) {
                    values.copy_from_slice(&registers[output as usize * width..][..width]);
                }
                for (values, &slot) in updated.chunks_exact(width).zip(targets) {
                    registers[slot * width..][..width].copy_from_slice(values);
                }
            }
            for &slot in targets {
                group.clone().for_each(|lane| lanes.set(slot, lane, registers[slot * width + lane - start]));
            }
        }
    }
}
