//! The identities that a graph applies as it is built. Only literals trigger them, never parameters.

use super::{Definition, Function, Graph, Node, Op};

/// The largest whole exponent that becomes a product.
const MAX_PRODUCT_POWER: f64 = 64.0;

impl Graph {
    /// A simpler node equal to `op` on these operands, if an identity gives one.
    pub(super) fn simplified(&mut self, op: Op, [a, b, c]: [Node; 3]) -> Option<Node> {
        match op {
            Op::Add => self.simple_sum(a, b).or_else(|| self.simple_sum(b, a)),
            Op::Mul => self.simple_product(a, b).or_else(|| self.simple_product(b, a)),
            Op::Sub if a == b => Some(self.constant(0.0)),
            Op::Sub if self.is(b, 0.0) => Some(a),
            Op::Sub if self.is(a, 0.0) => Some(self.neg(b)),
            Op::Sub => self.inside(Op::Neg, b).map(|b| self.add(a, b)),
            Op::Div if self.is(b, 1.0) => Some(a),
            Op::Div if self.is(a, 0.0) && self.value(b).is_none() => Some(a),
            Op::Neg => self.inside(Op::Neg, a),
            Op::Min | Op::Max if a == b => Some(a),
            Op::Select => self.simple_choice(a, b, c),
            Op::Less => self.simple_comparison(a, b),
            Op::Equal if a == b => Some(self.constant(f64::from_bits(u64::MAX))),
            Op::Lookup { table, .. } => self.entry_of(table, self.literal(a)? as usize),
            Op::Call(Function::Pow) => self.simple_power(a, self.literal(b)?),
            _ => None,
        }
    }

    fn is(&self, node: Node, value: f64) -> bool {
        self.literal(node) == Some(value)
    }

    /// The operand of `node`, if `node` is `op` of it.
    fn inside(&self, op: Op, node: Node) -> Option<Node> {
        match self.definition(node) {
            Definition::Apply(outer, [operand, ..]) if outer == op => Some(operand),
            _ => None,
        }
    }

    fn simple_sum(&mut self, a: Node, b: Node) -> Option<Node> {
        if self.is(b, 0.0) { Some(a) } else { self.inside(Op::Neg, b).map(|b| self.sub(a, b)) }
    }

    fn simple_product(&mut self, a: Node, b: Node) -> Option<Node> {
        match self.literal(b) {
            Some(0.0) => Some(b),
            Some(1.0) => Some(a),
            Some(-1.0) => Some(self.neg(a)),
            _ if a == b => self.inside(Op::Abs, a).map(|a| self.mul(a, a)),
            _ => None,
        }
    }

    fn simple_power(&mut self, base: Node, exponent: f64) -> Option<Node> {
        if exponent == 0.5 {
            return Some(self.sqrt(base));
        }
        let whole = exponent.fract() == 0.0 && exponent.abs() <= MAX_PRODUCT_POWER;
        whole.then(|| self.powi(base, exponent as i32))
    }

    fn simple_choice(&mut self, mask: Node, yes: Node, no: Node) -> Option<Node> {
        match [mask, yes, no].map(|node| self.literal(node).map(f64::to_bits)) {
            _ if yes == no => Some(yes),
            [Some(0), ..] => Some(no),
            [Some(u64::MAX), ..] => Some(yes),
            [_, Some(u64::MAX), Some(0)] => Some(mask),
            _ => self.negated(mask).map(|mask| self.select(mask, no, yes)),
        }
    }

    /// The mask that `mask` is the opposite of.
    fn negated(&self, mask: Node) -> Option<Node> {
        let Definition::Apply(Op::Select, [inner, yes, no]) = self.definition(mask) else { return None };
        ([yes, no].map(|node| self.literal(node).map(f64::to_bits)) == [Some(0), Some(u64::MAX)])
            .then_some(inner)
    }

    /// A literal compared with a choice between literals is the choice's own mask, or is known.
    fn simple_comparison(&mut self, bound: Node, choice: Node) -> Option<Node> {
        let Definition::Apply(Op::Select, [mask, yes, no]) = self.definition(choice) else { return None };
        self.literal(bound).and(self.literal(yes)).and(self.literal(no))?;
        let (yes, no) = (self.less(bound, yes), self.less(bound, no));
        Some(self.select(mask, yes, no))
    }
}
