//! Numbers from a graph, at one point or at many.

use serde::Serialize;

use super::{Graph, Node, Op, Tape};

/// The most points in one pass over the tape.
const WIDTH: usize = 64;
/// The most numbers in the registers of one pass.
const MAX_REGISTER_FILE: usize = 1 << 20;

/// Some nodes of a graph as a function of its inputs. It holds all it needs, and outlives the graph.
#[derive(Clone, Debug, Serialize)]
pub struct Evaluator {
    tape: Tape,
}

impl Evaluator {
    /// The function from `inputs` to `outputs`. A variable that is not among `inputs` reads as NaN.
    pub fn new(graph: &Graph, inputs: &[Node], outputs: &[Node]) -> Self {
        Self { tape: Tape::new(graph, inputs, outputs) }
    }

    /// The operations in one evaluation, for limits on cost.
    pub fn cost(&self) -> usize {
        self.tape.instructions.len()
    }

    /// Those of them that call a function such as `exp`, which takes far longer than the rest.
    pub fn calls(&self) -> usize {
        self.tape
            .instructions
            .iter()
            .filter(|instruction| matches!(instruction.op, Op::Call(_) | Op::Sigmoid))
            .count()
    }

    /// The outputs at one point.
    pub fn at(&self, point: &[f64]) -> Vec<f64> {
        self.batch(1, point)
    }

    /// The outputs at `count` points, several times faster than one by one. Both `points` and the
    /// result run point after point, so the result is a column-major matrix with a column for each point.
    pub fn batch(&self, count: usize, points: &[f64]) -> Vec<f64> {
        let tape = &self.tape;
        assert_eq!(points.len(), count * tape.inputs, "every input needs a value at every point");
        let most = WIDTH.min(MAX_REGISTER_FILE / tape.registers.max(1)).max(1);
        let width = Tape::width_for(count.div_ceil(count.div_ceil(most).max(1)));
        let mut registers = tape.fresh_registers(width);
        let outputs = tape.outputs.len();
        let mut results = vec![0.0; count * outputs];
        for first in (0..count).step_by(width) {
            let lanes = width.min(count - first);
            for lane in 0..width {
                let point = &points[(first + lane.min(lanes - 1)) * tape.inputs..][..tape.inputs];
                for (input, &value) in point.iter().enumerate() {
                    registers[input * width + lane] = value;
                }
            }
            tape.execute(&mut registers, width);
            for lane in 0..lanes {
                let found = &mut results[(first + lane) * outputs..][..outputs];
                for (at, &output) in tape.outputs.iter().enumerate() {
                    found[at] = registers[output as usize * width + lane];
                }
            }
        }
        results
    }
}
