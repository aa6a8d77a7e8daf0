//! A few expressions taken out of their graph, to be evaluated or added to another.

use serde::{Deserialize, Serialize};

use super::{Definition, Graph, Node, Op, Table};

/// Some nodes as a function of some inputs. Unlike an [`Evaluator`](super::Evaluator) it still tells constants from
/// parameters, so another graph can take it in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subgraph {
    /// The values after the inputs, each after its operands.
    values: Vec<Value>,
    outputs: Vec<usize>,
    /// The tables that it reads, numbered afresh.
    tables: Vec<Table>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Value {
    Constant(f64),
    Parameter(f64),
    Apply(Op, [usize; 3]),
}

impl Subgraph {
    /// The function from `inputs` to `outputs`. A variable that is not among `inputs` reads as NaN.
    pub fn new(graph: &Graph, inputs: &[Node], outputs: &[Node]) -> Self {
        let needed = graph.reachable_above(outputs, inputs);
        let mut places = vec![0; graph.size()];
        inputs.iter().chain(&needed).enumerate().for_each(|(place, node)| places[node.index()] = place);
        let mut tables = Vec::new();
        let value = |&node: &Node| match graph.definition(node) {
            Definition::Apply(Op::Lookup { table, column }, [row, ..]) => {
                tables.push(graph.tables()[table as usize].clone());
                Value::Apply(Op::Lookup { table: tables.len() as u32 - 1, column }, [places[row.index()]; 3])
            }
            Definition::Constant(value) => Value::Constant(value),
            Definition::Parameter(value) => Value::Parameter(value),
            Definition::Input => Value::Constant(f64::NAN),
            Definition::Apply(op, operands) => {
                Value::Apply(op, operands.map(|operand| places[operand.index()]))
            }
        };
        let outputs = outputs.iter().map(|output| places[output.index()]).collect();
        Self { values: needed.iter().map(value).collect(), outputs, tables }
    }

    /// The outputs at one point.
    pub fn at(&self, point: &[f64]) -> Vec<f64> {
        self.run(point, &mut |value, known| match value {
            Value::Constant(value) | Value::Parameter(value) => value,
            Value::Apply(op, operands) => op.apply(operands.map(|place| known[place]), &self.tables),
        })
    }

    /// The outputs as nodes of `graph`, with `arguments` for the inputs.
    pub fn add_to(&self, graph: &mut Graph, arguments: &[Node]) -> Vec<Node> {
        self.run(arguments, &mut |value, known| match value {
            Value::Constant(value) => graph.constant(value),
            Value::Parameter(value) => graph.parameter(value),
            Value::Apply(Op::Lookup { table, column }, [row, ..]) => {
                let table = &self.tables[table as usize];
                graph.lookup(known[row], table.rows(), table.data.clone())[column as usize]
            }
            Value::Apply(op, operands) => graph.apply(op, &operands.map(|place| known[place])),
        })
    }

    fn run<T: Copy>(&self, arguments: &[T], compute: &mut dyn FnMut(Value, &[T]) -> T) -> Vec<T> {
        let mut known = arguments.to_vec();
        for &value in &self.values {
            known.push(compute(value, &known));
        }
        self.outputs.iter().map(|&place| known[place]).collect()
    }
}
