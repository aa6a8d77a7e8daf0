//! Part of a graph as a straight list of instructions over registers, and its interpreter.

use serde::{Deserialize, Serialize};

use super::{Definition, Graph, Node, Op, Span, Table};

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

    /// Registers of `width` numbers each, one after another, with the known values filled in.
    pub fn fresh_registers(&self, width: usize) -> Vec<f64> {
        let mut registers = vec![0.0; (self.registers + self.scratch) * width];
        for (register, &value) in registers.chunks_exact_mut(width).skip(self.inputs).zip(&self.known) {
            register.fill(value);
        }
        registers
    }

    /// Runs the instructions on `width` points at once.
    pub fn execute(&self, registers: &mut [f64], width: usize) {
        self.execute_with(registers, width, &|_, _, _| f64::NAN);
    }

    /// As [`Self::execute`]. `load` gives [`Op::Load`] of a word, at one of the points.
    pub fn execute_with(&self, registers: &mut [f64], width: usize, load: &dyn Fn(Span, f64, usize) -> f64) {
        for instruction in &self.instructions {
            let start = instruction.result as usize * width;
            let (second, scratch) = (instruction.operands[1] as usize * width, self.registers * width);
            let place = |at: u32| scratch + at as usize * width;
            match instruction.op {
                Op::Load(span) => {
                    let words = instruction.operands[0] as usize * width;
                    (0..width).for_each(|at| registers[start + at] = load(span, registers[words + at], at));
                }
                Op::ScratchStore(at) => registers.copy_within(second..second + width, place(at)),
                Op::ScratchLoad(at) => registers.copy_within(place(at)..place(at + 1), start),
                Op::Product { table, at, width: length } => {
                    let (before, results) = registers.split_at_mut(place(at + u32::from(length)));
                    multiply(
                        &self.tables[table as usize],
                        &before[second..][..width],
                        &before[place(at)..],
                        results,
                    );
                }
                _ => self.apply(instruction, registers, width),
            }
        }
    }

    fn apply(&self, instruction: &Instruction, registers: &mut [f64], width: usize) {
        let start = instruction.result as usize * width;
        let (before, rest) = registers.split_at_mut(start);
        let (result, after) = rest.split_at_mut(width);
        let read = |register: u32| match register as usize * width {
            at if at < start => &before[at..][..width],
            at => &after[at - start - width..][..width],
        };
        let [a, b, c] = instruction.operands;
        let (a, b, c) = (read(a), read(b), read(c));
        if let Op::Gather { table, column, shift } = instruction.op {
            let entry = self.tables[table as usize].gatherer(column, shift);
            return result.iter_mut().zip(a).for_each(|(result, &word)| *result = entry(word));
        }
        // A loop of its own for each common operation lets the compiler vectorise it.
        macro_rules! run {
                ($($common:ident $(($bits:ident))?),+) => {
                    match instruction.op {
                        $(Op::$common $(($bits))? => run!(@ Op::$common $(($bits))?),)+
                        rare => run!(@ rare),
                    }
                };
                (@ $op:expr) => {
                    for i in 0..width {
                        result[i] = $op.apply([a[i], b[i], c[i]], &self.tables);
                    }
                };
            }
        run!(
            Add,
            Sub,
            Mul,
            Div,
            Less,
            Equal,
            Select,
            Lower,
            Higher,
            And,
            Or,
            Xor,
            IntAdd,
            IntLess,
            ShiftLeft(n),
            ShiftRight(n)
        );
    }
}

/// Each lane's matrix, which its word of `choices` picks, times its vector. Every sum starts at 0 and runs in order.
fn multiply(matrices: &Table, choices: &[f64], vector: &[f64], results: &mut [f64]) {
    let lanes = choices.len();
    let mut sums = vec![0.0; matrices.columns / (vector.len() / lanes)];
    for (lane, choice) in choices.iter().enumerate() {
        let first = (choice.to_bits() as usize & matrices.row_mask()) * matrices.columns;
        let matrix = matrices.data.get(first..first + matrices.columns);
        sums.fill(if matrix.is_some() { 0.0 } else { f64::NAN });
        for (column, factors) in
            matrix.unwrap_or(&[]).chunks_exact(sums.len()).zip(vector.chunks_exact(lanes))
        {
            let factor = factors[lane];
            sums.iter_mut().zip(column).for_each(|(sum, entry)| *sum += entry * factor);
        }
        results.chunks_exact_mut(lanes).zip(&sums).for_each(|(results, &sum)| results[lane] = sum);
    }
}
