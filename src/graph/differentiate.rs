//! Forward differentiation, from graph to graph.

use std::f64::consts::FRAC_2_SQRT_PI;

use rustc_hash::FxHashMap;

use super::op::machine_operations;
use super::{Definition, Function, Graph, Node, Op};

impl Graph {
    /// The derivatives of `roots` in one direction: each pair of `seeds` is an input and its rate of change.
    ///
    /// The result is at most a few times the size of `roots`. Seed with fresh inputs to get every column
    /// of a Jacobian from one [`super::Evaluator`], and apply this twice for second derivatives. At a
    /// kink it gives one side's slope or zero: ask [`Self::kinks`] where that can happen.
    pub fn directional_derivatives(&mut self, roots: &[Node], seeds: &[(Node, Node)]) -> Vec<Node> {
        let zero = self.constant(0.0);
        let mut rates: FxHashMap<Node, Node> = seeds.iter().copied().collect();
        let rate = |rates: &FxHashMap<Node, Node>, node: Node| rates.get(&node).copied().unwrap_or(zero);
        for node in self.reachable(roots) {
            let Definition::Apply(op, operands) = self.definition(node) else { continue };
            let moving = operands.map(|operand| rate(&rates, operand));
            if moving != [zero; 3] {
                let derivative = self.derivative(node, op, operands, moving);
                rates.insert(node, derivative);
            }
        }
        roots.iter().map(|&root| rate(&rates, root)).collect()
    }

    /// The derivatives of `roots` in each of `inputs`: the columns of their Jacobian.
    pub fn partial_derivatives(&mut self, roots: &[Node], inputs: &[Node]) -> Vec<Vec<Node>> {
        let (one, zero) = (self.constant(1.0), self.constant(0.0));
        let (order, size) = (self.reachable(roots), self.size());
        let column = |input: &Node| {
            let mut rates = vec![zero; size];
            rates[input.index()] = one;
            for &node in &order {
                let Definition::Apply(op, operands @ [a, b, c]) = self.definition(node) else { continue };
                let moving = [rates[a.index()], rates[b.index()], rates[c.index()]];
                if moving != [zero; 3] {
                    rates[node.index()] = self.derivative(node, op, operands, moving);
                }
            }
            roots.iter().map(|root| rates[root.index()]).collect()
        };
        inputs.iter().map(column).collect()
    }

    /// The derivatives of `roots` when each of `inputs` moves at its rate in `direction`.
    pub fn along(&mut self, roots: &[Node], inputs: &[Node], direction: &[Node]) -> Vec<Node> {
        let seeds: Vec<(Node, Node)> = inputs.iter().copied().zip(direction.iter().copied()).collect();
        self.directional_derivatives(roots, &seeds)
    }

    fn derivative(&mut self, node: Node, op: Op, [a, b, _]: [Node; 3], [da, db, dc]: [Node; 3]) -> Node {
        let slope = match op {
            Op::Add | Op::Sub | Op::Neg => return self.apply(op, &[da, db]),
            Op::Mul => return self.dot(&[da, a], &[b, db]),
            Op::Div => {
                let shrink = self.mul(node, db);
                let top = self.sub(da, shrink);
                return self.div(top, b);
            }
            Op::Select => return self.select(a, db, dc),
            Op::Min | Op::Max => {
                let second = if op == Op::Min { self.less(b, a) } else { self.less(a, b) };
                return self.select(second, db, da);
            }
            Op::Sqrt => {
                let twice = self.add(node, node);
                return self.div(da, twice);
            }
            Op::Call(Function::Log) => return self.div(da, a),
            Op::Call(Function::Pow) => return self.power_derivative(node, [a, b], [da, db]),
            Op::Call(Function::Log1p) => {
                let total = self.with(Op::Add, a, 1.0);
                return self.div(da, total);
            }
            Op::Call(inverse @ (Function::Atan | Function::Asinh)) => {
                let square = self.mul(a, a);
                let total = self.with(Op::Add, square, 1.0);
                let divisor = if inverse == Function::Atan { total } else { self.sqrt(total) };
                return self.div(da, divisor);
            }
            Op::Call(integral @ (Function::Erf | Function::Erfc)) => {
                let square = self.mul(a, a);
                let exponent = self.neg(square);
                let bell = self.exp(exponent);
                self.with(
                    Op::Mul,
                    bell,
                    if integral == Function::Erf { FRAC_2_SQRT_PI } else { -FRAC_2_SQRT_PI },
                )
            }
            Op::Call(Function::Expm1) => self.exp(a),
            Op::Abs => self.sign(a),
            Op::Call(Function::Exp) => node,
            Op::Call(Function::Sin) => self.cos(a),
            Op::Call(Function::Cos) => {
                let sine = self.sin(a);
                self.neg(sine)
            }
            Op::Call(Function::Tanh) => {
                let square = self.mul(node, node);
                self.complement(square)
            }
            Op::Sigmoid => {
                let rest = self.complement(node);
                self.mul(node, rest)
            }
            // These are constant between their jumps.
            Op::Sign
            | Op::Less
            | Op::Equal
            | Op::IndexFrom(_)
            | Op::Call(Function::Floor)
            | Op::Lookup { .. } => self.constant(0.0),
            // These work on bits or on memory, and have no derivative.
            machine_operations!() => self.constant(f64::NAN),
        };
        self.mul(slope, da)
    }

    fn power_derivative(&mut self, node: Node, [base, exponent]: [Node; 2], rates: [Node; 2]) -> Node {
        let by_base = if self.value(exponent) == Some(0.0) {
            self.constant(0.0)
        } else {
            let lower = self.with(Op::Sub, exponent, 1.0);
            let power = self.pow(base, lower);
            self.mul(exponent, power)
        };
        let log = self.log(base);
        let by_exponent = self.mul(node, log);
        self.dot(&[by_base, by_exponent], &rates)
    }
}
