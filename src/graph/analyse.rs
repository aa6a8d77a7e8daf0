//! What can be told about an expression from its shape.

use rustc_hash::FxHashMap;

use super::Function::{Asinh, Atan, Cos, Erf, Erfc, Exp, Expm1, Floor, Log, Log1p, Pow, Sin, Tanh};
use super::op::machine_operations;
use super::{Definition, Graph, Node, Op};

/// How an expression varies with some of its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Degree {
    /// Not at all.
    Free,
    /// Linearly, plus a term that is free of them.
    Affine,
    /// In any other way, as far as its shape shows.
    Nonlinear,
}

/// A place where an expression may fail to be smooth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kink {
    /// The operation that bends or jumps.
    pub op: Op,
    /// It is smooth wherever this node is not zero.
    pub switch: Node,
}

impl Graph {
    /// The highest degree of `roots` in `inputs` jointly. A factor that a slider has set to zero counts as zero.
    pub fn degree(&self, roots: &[Node], inputs: &[Node]) -> Degree {
        self.degrees(roots, inputs).into_iter().max().unwrap_or(Degree::Free)
    }

    /// The degree of each of `roots` in `inputs`.
    pub fn degrees(&self, roots: &[Node], inputs: &[Node]) -> Vec<Degree> {
        let mut degrees: FxHashMap<Node, Degree> =
            inputs.iter().map(|&input| (input, Degree::Affine)).collect();
        let degree =
            |degrees: &FxHashMap<Node, Degree>, node| degrees.get(&node).copied().unwrap_or(Degree::Free);
        for node in self.reachable(roots) {
            let Definition::Apply(op, operands) = self.definition(node) else { continue };
            let [a, b, c] = operands.map(|operand| degree(&degrees, operand));
            let [first, second, _] = operands.map(|operand| self.value(operand));
            let found = match op {
                _ if a.max(b).max(c) == Degree::Free => continue,
                Op::Mul | Op::Div if first == Some(0.0) => continue,
                Op::Mul | Op::Call(Pow) if second == Some(0.0) => continue,
                Op::Call(Pow) if second == Some(1.0) => a,
                Op::Add | Op::Sub | Op::Neg => a.max(b),
                Op::Mul | Op::Select if a == Degree::Free => b.max(c),
                Op::Mul | Op::Div if b == Degree::Free => a,
                _ => Degree::Nonlinear,
            };
            degrees.insert(node, found);
        }
        roots.iter().map(|&root| degree(&degrees, root)).collect()
    }

    /// The highest degree of `roots` as polynomials in `input`, if their shape shows that they are.
    pub fn polynomial_degree(&self, roots: &[Node], input: Node) -> Option<usize> {
        self.degree_of_pieces(roots, input, false)
    }

    /// The same between their jumps and kinks, whose switches must be such polynomials too.
    pub fn piecewise_degree(&self, roots: &[Node], input: Node) -> Option<usize> {
        self.degree_of_pieces(roots, input, true)
    }

    fn degree_of_pieces(&self, roots: &[Node], input: Node, may_switch: bool) -> Option<usize> {
        let mut degrees: FxHashMap<Node, usize> = [(input, 1)].into_iter().collect();
        let degree = |degrees: &FxHashMap<Node, usize>, node: Node| degrees.get(&node).copied().unwrap_or(0);
        for node in self.reachable(roots) {
            let Definition::Apply(op, operands) = self.definition(node) else { continue };
            let found = match (op, operands.map(|operand| degree(&degrees, operand))) {
                (_, [0, 0, 0]) => continue,
                (Op::Add | Op::Sub | Op::Neg, [a, b, _]) | (Op::Select, [0, a, b]) => a.max(b),
                (Op::Mul, [a, b, _]) => a.checked_add(b)?,
                (Op::Div, [a, 0, _]) => a,
                (Op::Abs | Op::Min | Op::Max, [a, b, _]) if may_switch => a.max(b),
                (Op::Less | Op::Sign, _) if may_switch => 0,
                _ => return None,
            };
            degrees.insert(node, found);
        }
        Some(roots.iter().map(|&root| degree(&degrees, root)).max().unwrap_or(0))
    }

    /// Whether any of `roots` reads any of `inputs`, whatever the sliders' values.
    pub fn depends(&self, roots: &[Node], inputs: &[Node]) -> bool {
        self.reachable(roots)
            .iter()
            .any(|&node| self.definition(node) == Definition::Input && inputs.contains(&node))
    }

    /// The nodes that `roots` need, without those under a factor that a slider has set to zero.
    fn counting(&self, roots: &[Node]) -> Vec<Node> {
        let (mut nodes, mut counts) = (self.reachable(roots), vec![false; self.size()]);
        roots.iter().for_each(|root| counts[root.index()] = true);
        for &node in nodes.iter().rev() {
            let is_zeroed = matches!(self.definition(node), Definition::Apply(Op::Mul, factors) if factors.iter().any(|&factor| self.value(factor) == Some(0.0)));
            if counts[node.index()] && !is_zeroed {
                self.operands(node).iter().for_each(|operand| counts[operand.index()] = true);
            }
        }
        nodes.retain(|node| counts[node.index()]);
        nodes
    }

    /// The places where `roots` may not be smooth in `inputs`.
    pub fn kinks(&mut self, roots: &[Node], inputs: &[Node]) -> Vec<Kink> {
        let mut kinks = Vec::new();
        for node in self.counting(roots) {
            let Definition::Apply(op, [a, b, _]) = self.definition(node) else { continue };
            let switch = match op {
                Op::Abs | Op::Sign | Op::Sqrt => a,
                Op::Min | Op::Max | Op::Less => self.sub(a, b),
                Op::Call(Floor) => self.zero_where_whole(a),
                Op::Call(Pow) if !self.value(b).is_some_and(|b| b >= 0.0 && b.fract() == 0.0) => a,
                Op::Add
                | Op::Sub
                | Op::Mul
                | Op::Div
                | Op::Neg
                | Op::Sigmoid
                | Op::Select
                | Op::Equal
                | Op::IndexFrom(_)
                | Op::Lookup { .. } => continue,
                Op::Call(Exp | Log | Tanh | Sin | Cos | Pow | Atan | Asinh | Log1p | Expm1 | Erf | Erfc)
                | machine_operations!() => continue,
            };
            kinks.push(Kink { op, switch });
        }
        let switches: Vec<Node> = kinks.iter().map(|kink| kink.switch).collect();
        let mut degrees = self.degrees(&switches, inputs).into_iter();
        kinks.retain(|_| degrees.next() != Some(Degree::Free));
        kinks
    }
}
