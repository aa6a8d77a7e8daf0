//! Bounds on an expression, from its shape.

use rustc_hash::FxHashMap;

use super::{Definition, Function, Graph, Node, Op};

impl Graph {
    /// The least and the greatest value that `root` can have, up to rounding, wherever it is a number.
    ///
    /// It looks through sums and known multiples, so that equal terms cancel, down to functions of known range.
    pub fn range(&self, root: Node) -> [f64; 2] {
        let mut weights: FxHashMap<Node, f64> = FxHashMap::default();
        weights.insert(root, 1.0);
        let mut range = [0.0; 2];
        for node in self.reachable(&[root]).into_iter().rev() {
            let Some(&weight) = weights.get(&node).filter(|&&weight| weight != 0.0) else { continue };
            if let Some(terms) = self.terms(node) {
                terms
                    .into_iter()
                    .for_each(|(term, factor)| *weights.entry(term).or_default() += weight * factor);
            } else {
                let [low, high] = self.own_range(node).map(|end| weight * end);
                let ends = if weight < 0.0 { [high, low] } else { [low, high] };
                range = [range[0] + ends[0], range[1] + ends[1]];
            }
        }
        range
    }

    /// What `node` is before its outermost `min` and `max` against known numbers, and the interval that those keep it in.
    pub fn unclipped(&self, mut node: Node) -> (Node, [f64; 2]) {
        let mut limits = [f64::NEG_INFINITY, f64::INFINITY];
        while let Definition::Apply(op @ (Op::Max | Op::Min), [a, b, _]) = self.definition(node)
            && let Some((end, inner)) = self.value(b).zip(Some(a)).or(self.value(a).zip(Some(b)))
            && !end.is_nan()
        {
            limits[usize::from(op == Op::Min)] = end.clamp(limits[0], limits[1]);
            node = inner;
        }
        (node, limits)
    }

    /// The operands with their factors, if `node` is a sum of known multiples of them.
    fn terms(&self, node: Node) -> Option<[(Node, f64); 2]> {
        let Definition::Apply(op, [a, b, _]) = self.definition(node) else { return None };
        let [first, second] = match (op, self.value(a), self.value(b)) {
            (Op::Add, ..) => [1.0, 1.0],
            (Op::Sub, ..) => [1.0, -1.0],
            (Op::Neg, ..) => [-1.0, 0.0],
            (Op::Mul, Some(factor), _) => [0.0, factor],
            (Op::Mul, _, Some(factor)) => [factor, 0.0],
            (Op::Div, _, Some(divisor)) => [1.0 / divisor, 0.0],
            _ => return None,
        };
        Some([(a, first), (b, second)])
    }

    fn own_range(&self, node: Node) -> [f64; 2] {
        use Function::{Cos, Erf, Exp, Sin, Tanh};
        match self.definition(node) {
            Definition::Constant(value) | Definition::Parameter(value) => [value; 2],
            Definition::Apply(Op::Sigmoid, _) => [0.0, 1.0],
            Definition::Apply(Op::Sign | Op::Call(Sin | Cos | Tanh | Erf), _) => [-1.0, 1.0],
            Definition::Apply(Op::Abs | Op::Sqrt | Op::Call(Exp), _) => [0.0, f64::INFINITY],
            Definition::Apply(Op::Mul, [a, b, _]) if a == b => [0.0, f64::INFINITY],
            _ => [f64::NEG_INFINITY, f64::INFINITY],
        }
    }
}
