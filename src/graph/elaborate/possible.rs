//! The values that an index can take, as far as they are known when a model is built.

use rustc_hash::FxHashMap;

use crate::graph::{Definition, Function, Graph, Node, Op};

/// The most combinations of its operands' values that are tried for one operation.
const MAX_COMBINATIONS: usize = 10_000;

/// What a node can be.
#[derive(Clone)]
pub enum Possible {
    /// One value for each outcome of the noise source whose outcome is this node.
    ByOutcome(Node, Vec<f64>),
    /// No values but these.
    Among(Vec<f64>),
    /// Any whole number.
    Whole,
    /// Any number.
    Any,
}

impl Possible {
    /// What `root` can be, given the `domains` of some inputs.
    pub fn of(graph: &Graph, root: Node, domains: &FxHashMap<Node, Self>) -> Self {
        let mut known: FxHashMap<Node, Self> = FxHashMap::default();
        for node in graph.reachable(&[root]) {
            let possible = match graph.definition(node) {
                Definition::Constant(value) | Definition::Parameter(value) => Self::Among(vec![value]),
                Definition::Input => domains.get(&node).cloned().unwrap_or(Self::Any),
                Definition::Apply(Op::Lookup { table, column }, [outcome, ..])
                    if known[&outcome].values().is_none() =>
                {
                    let table = &graph.tables()[table as usize];
                    Self::ByOutcome(outcome, (0..table.rows()).map(|row| table.entry(row, column)).collect())
                }
                Definition::Apply(op, operands) => {
                    Self::applied(graph, op, operands.map(|operand| &known[&operand]))
                }
            };
            known.insert(node, possible);
        }
        known.remove(&root).unwrap_or(Self::Any)
    }

    /// The values, if they can be listed.
    pub fn values(&self) -> Option<&[f64]> {
        if let Self::ByOutcome(_, values) | Self::Among(values) = self { Some(values) } else { None }
    }

    /// Whether it is always a whole number.
    pub fn is_whole(&self) -> bool {
        self.values()
            .map_or(matches!(self, Self::Whole), |values| values.iter().all(|value| value.fract() == 0.0))
    }

    fn applied(graph: &Graph, op: Op, operands: [&Self; 3]) -> Self {
        let used = &operands[..op.arity()];
        if let Some(possible) =
            Self::by_outcome(graph, op, operands).or_else(|| Self::combined(graph, op, used))
        {
            return possible;
        }
        match op {
            Op::Less | Op::Equal | Op::IndexFrom(_) => Self::Among(vec![0.0, f64::from_bits(u64::MAX)]),
            Op::Sign => Self::Among(vec![-1.0, 0.0, 1.0]),
            Op::Call(Function::Floor) => Self::Whole,
            Op::Select if used[1..].iter().all(|side| side.is_whole()) => Self::Whole,
            Op::Add | Op::Sub | Op::Mul | Op::Neg | Op::Abs | Op::Min | Op::Max
                if used.iter().all(|operand| operand.is_whole()) =>
            {
                Self::Whole
            }
            _ => Self::Any,
        }
    }

    /// The exact values, if the operands read one source and nothing else.
    fn by_outcome(graph: &Graph, op: Op, operands: [&Self; 3]) -> Option<Self> {
        let (outcome, count) = operands.iter().find_map(|operand| match operand {
            Self::ByOutcome(outcome, values) => Some((*outcome, values.len())),
            _ => None,
        })?;
        let at = |row: usize| {
            let [a, b, c] = operands.map(|operand| match operand {
                Self::ByOutcome(other, values) if *other == outcome => values.get(row).copied(),
                Self::Among(values) if values.len() == 1 => Some(values[0]),
                _ => None,
            });
            Some(op.apply([a?, b?, c?], graph.tables()))
        };
        Some(Self::ByOutcome(outcome, (0..count).map(at).collect::<Option<_>>()?))
    }

    /// The results of every combination, as if the operands were independent.
    fn combined(graph: &Graph, op: Op, operands: &[&Self]) -> Option<Self> {
        let lists: Vec<&[f64]> = operands.iter().map(|operand| operand.values()).collect::<Option<_>>()?;
        let count = lists.iter().try_fold(1_usize, |count, list| count.checked_mul(list.len()))?;
        let result = |mut combination: usize| {
            let mut values = [0.0; 3];
            for (value, list) in values.iter_mut().zip(&lists) {
                *value = list[combination % list.len()];
                combination /= list.len();
            }
            op.apply(values, graph.tables())
        };
        let mut values: Vec<f64> = (count <= MAX_COMBINATIONS).then(|| (0..count).map(result).collect())?;
        values.sort_unstable_by(f64::total_cmp);
        values.dedup_by_key(|value| value.to_bits());
        Some(Self::Among(values))
    }
}
