//! Part of a graph as a straight list of instructions over registers.

use serde::{Deserialize, Serialize};

use super::{Definition, Graph, Node, Op, Table};

/// `result ← op(operands)`, on registers. The result's register is never an operand's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instruction {
    /// The operation.
    pub op: Op,
    /// The registers that it reads.
    pub operands: [u32; 3],
    /// The register that it writes.
    pub result: u32,
}

impl Instruction {
    /// The registers whose values it needs.
    pub fn reads(&self) -> &[u32] {
        match self.op {
            Op::ScratchStore(_) | Op::Product { .. } | Op::ScratchLoad(_) => {
                &self.operands[1..self.op.arity()]
            }
            Op::Load(_) => &self.operands[..1],
            op => &self.operands[..op.arity()],
        }
    }
}

/// Instructions that compute some nodes from others.
///
/// The registers are the inputs, then the known values, then temporaries, which are reused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tape {
    /// The number of inputs.
    pub inputs: usize,
    /// The constants and parameters.
    pub known: Vec<f64>,
    /// The number of registers of all three kinds.
    pub registers: usize,
    /// The places of scratch memory, which follow the registers.
    pub scratch: usize,
    /// The instructions, in order.
    pub instructions: Vec<Instruction>,
    /// The register of each output, which keeps its value to the end.
    pub outputs: Vec<u32>,
    /// The tables that the instructions read, numbered afresh.
    pub tables: Vec<Table>,
}

impl Tape {
    /// The tape from `inputs`, which may be any nodes, to `outputs`. A variable that is not given reads as NaN.
    pub fn new(graph: &Graph, inputs: &[Node], outputs: &[Node]) -> Self {
        Self::in_order(graph, inputs, outputs, &graph.reachable_above(outputs, inputs))
    }

    /// As [`Self::new`], given the nodes above `inputs` in any order that has operands before their users.
    pub fn in_order(graph: &Graph, inputs: &[Node], outputs: &[Node], order: &[Node]) -> Self {
        let mut tape = Self { inputs: inputs.len(), ..Self::default() };
        let mut places = vec![0; graph.size()];
        inputs.iter().zip(0..).for_each(|(input, place)| places[input.index()] = place);
        let mut uses = vec![0_u32; graph.size()];
        for &node in order {
            if graph.operands(node).is_empty() {
                places[node.index()] = (tape.inputs + tape.known.len()) as u32;
                tape.known.push(graph.value(node).unwrap_or(f64::NAN));
            }
            graph.operands(node).iter().for_each(|operand| uses[operand.index()] += 1);
        }
        outputs.iter().for_each(|output| uses[output.index()] += 1);

        let first_temporary = tape.first_temporary();
        tape.registers = first_temporary;
        let (mut free, mut kept_tables) = (Vec::new(), Vec::new());
        for &node in order {
            let Definition::Apply(mut op, operands) = graph.definition(node) else { continue };
            if let Op::Product { table, at, width } = op {
                let height = graph.tables()[table as usize].columns / usize::from(width);
                tape.scratch = tape.scratch.max(at as usize + usize::from(width) + height);
            }
            if let Op::Lookup { table, .. }
            | Op::Gather { table, .. }
            | Op::Choose { table, .. }
            | Op::Product { table, .. } = &mut op
            {
                *table = kept_tables.iter().position(|kept| kept == table).unwrap_or_else(|| {
                    kept_tables.push(*table);
                    kept_tables.len() - 1
                }) as u32;
            }
            let result = free.pop().unwrap_or_else(|| {
                tape.registers += 1;
                tape.registers as u32 - 1
            });
            tape.instructions.push(Instruction {
                op,
                operands: operands.map(|operand| places[operand.index()]),
                result,
            });
            places[node.index()] = result;
            for operand in graph.operands(node) {
                uses[operand.index()] -= 1;
                if uses[operand.index()] == 0 && places[operand.index()] as usize >= first_temporary {
                    free.push(places[operand.index()]);
                }
            }
        }
        tape.outputs = outputs.iter().map(|output| places[output.index()]).collect();
        tape.tables = kept_tables.iter().map(|&table| graph.tables()[table as usize].clone()).collect();
        tape
    }

    /// The first register after the inputs and the known values.
    pub fn first_temporary(&self) -> usize {
        self.inputs + self.known.len()
    }
}
