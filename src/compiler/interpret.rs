//! The reference back end.

use std::ops::Range;

use super::{Backend, Executable, Lanes, Program};
use crate::graph::Tape;

/// The lanes in one pass: enough to hide the cost of decoding an instruction.
const WIDTH: usize = 64;

/// Runs a program one instruction at a time, over many lanes at once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interpreter;

impl Backend for Interpreter {
    fn load(&mut self, program: &Program) -> Box<dyn Executable> {
        let (homes, is_indexed) = (program.homes().collect(), program.is_indexed());
        Box::new(Interpreted { program: program.clone(), homes, is_indexed, width: 0, registers: Vec::new() })
    }
}

struct Interpreted {
    program: Program,
    /// See [`Program::homes`].
    homes: Vec<Option<u32>>,
    is_indexed: bool,
    width: usize,
    registers: Vec<f64>,
}

impl Executable for Interpreted {
    fn run(&mut self, lanes: &mut Lanes, first: u64, steps: u32) {
        let width = Tape::width_for(lanes.count().min(WIDTH));
        if self.width != width {
            (self.width, self.registers) = (width, self.program.step.fresh_registers(width));
        }
        for start in (0..lanes.count()).step_by(width) {
            self.run_group(lanes, start..lanes.count().min(start + width), first..first + u64::from(steps));
        }
    }
}

impl Interpreted {
    /// The slots stay in registers from the first step to the last, unless loads or scatters need them in the lanes.
    fn run_group(&mut self, lanes: &mut Lanes, group: Range<usize>, steps: Range<u64>) {
        let Program { step_index, step, sources, targets, scatters, .. } = &self.program;
        let (registers, width) = (&mut self.registers, self.width);
        let mut step_index_registers = step_index.fresh_registers(1);
        let mut outputs = vec![0.0; step.outputs.len() * width];
        let row = |word: f64| word.to_bits() as u32 as usize;
        for k in steps.clone() {
            if self.is_indexed || k == steps.start {
                for (register, &slot) in registers.chunks_exact_mut(width).zip(sources) {
                    group.clone().zip(register).for_each(|(lane, value)| *value = lanes.get(slot, lane));
                }
            }
            step_index_registers[0] = k as f64;
            step_index.execute(&mut step_index_registers, 1);
            for (input, &output) in (sources.len()..).zip(&step_index.outputs) {
                registers[input * width..][..width].fill(step_index_registers[output as usize]);
            }
            step.execute_with(registers, width, &|span, word, at| {
                let slot = span.place(row(word).min(usize::from(span.count) - 1));
                slot.filter(|_| at < group.len()).map_or(0.0, |slot| lanes.get(slot, group.start + at))
            });
            for (values, &output) in outputs.chunks_exact_mut(width).zip(&step.outputs) {
                values.copy_from_slice(&registers[output as usize * width..][..width]);
            }

            let (updated, scattered) = outputs.split_at(targets.len() * width);
            for (both, span) in scattered.chunks_exact(2 * width).zip(scatters) {
                for (at, lane) in group.clone().enumerate() {
                    span.place(row(both[at])).inspect(|&slot| lanes.set(slot, lane, both[width + at]));
                }
            }
            for ((values, &slot), home) in updated.chunks_exact(width).zip(targets).zip(&self.homes) {
                if self.is_indexed || k + 1 == steps.end {
                    group.clone().zip(values).for_each(|(lane, &value)| lanes.set(slot, lane, value));
                } else if let Some(register) = *home {
                    registers[register as usize * width..][..width].copy_from_slice(values);
                }
            }
        }
    }
}
