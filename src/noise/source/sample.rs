//! One transition of a finite source of noise, as nodes.
//!
//! A few transitions, or transitions whose probabilities depend on the iterates, are chosen by comparing one uniform draw
//! with the running sums of their probabilities. More are chosen from an alias table (Walker; Vose).

use super::{Source, Transition};
use crate::compiler::elementary::ROUNDER;
use crate::graph::{Definition, Graph, Node, Op};
use crate::noise::stream::{Stream, Uniform};
use crate::policy::KERNEL_SLACK;

/// A probability below this gets a draw of 52 bits in place of 32.
const RARE: f64 = 1e-6;
/// Up to this many transitions in all, comparing is faster than a table.
const MAX_COMPARED: usize = 4;

impl Source {
    /// The uniform draw behind one transition of the source.
    pub fn uniform(&self, graph: &mut Graph, stream: &mut Stream) -> Uniform {
        let rare = |step: &Transition| {
            graph.value(step.probability).is_some_and(|probability| 0.0 < probability && probability < RARE)
        };
        if self.transitions.iter().flatten().any(rare) { stream.fine(graph) } else { stream.coarse(graph) }
    }

    /// The outcome of the transition from `state` that `uniform` picks.
    pub fn sample(&self, graph: &mut Graph, state: Node, uniform: Uniform) -> Node {
        outcome(graph, &self.transitions, state, uniform)
    }

    /// The probability of each outcome from `state`.
    pub fn probabilities_of_outcomes(&self, graph: &mut Graph, state: Node) -> Vec<Node> {
        let zero = graph.constant(0.0);
        let whole_row = |row: &Vec<Transition>| {
            let mut whole: Vec<Transition> =
                (0..self.next.len()).map(|outcome| Transition { outcome, probability: zero }).collect();
            row.iter().for_each(|step| whole[step.outcome].probability = step.probability);
            whole
        };
        probabilities_from(graph, &self.transitions.iter().map(whole_row).collect::<Vec<_>>(), state)
    }

    /// The state that `outcome` leads to.
    pub fn next_state(&self, graph: &mut Graph, outcome: Node) -> Node {
        if self.next.iter().enumerate().all(|(outcome, &next)| next == outcome) {
            return outcome;
        }
        graph.lookup(outcome, self.next.len(), self.next.iter().map(|&next| next as f64).collect::<Vec<_>>())
            [0]
    }

    /// `fault`, which is 0 or NaN, made NaN in the lanes in which the probabilities of leaving `state` are no law.
    pub fn check_law(&self, graph: &mut Graph, state: Node, fault: Node) -> Node {
        let probabilities = probabilities_from(graph, &self.transitions, state);
        if self.transitions.iter().all(|row| is_law_where_defined(graph, row)) {
            // The last probability is never read.
            let read = graph.sum(&probabilities[..(probabilities.len() - 1).max(1)]);
            return if graph.value(read).is_some() { fault } else { graph.mul(fault, read) };
        }
        let [lowest, slack, set] =
            [-KERNEL_SLACK, KERNEL_SLACK, f64::from_bits(u64::MAX)].map(|bound| graph.constant(bound));
        let total = graph.sum(&probabilities);
        let excess = graph.with(Op::Sub, total, 1.0);
        let least = probabilities[1..]
            .iter()
            .fold(probabilities[0], |least, &probability| graph.apply(Op::Lower, &[least, probability]));
        let miss = graph.abs(excess);
        let [adds_up, positive] = [graph.less(miss, slack), graph.less(lowest, least)];
        let fine = graph.and(adds_up, positive);
        let broken = graph.xor(fine, set);
        graph.or(fault, broken)
    }
}

/// As [`Source::sample`]. `transitions` has a row for each state.
fn outcome(graph: &mut Graph, transitions: &[Vec<Transition>], state: Node, uniform: Uniform) -> Node {
    let width = transitions.iter().map(Vec::len).max().unwrap_or(0);
    let known = transitions.iter().flatten().all(|step| graph.value(step.probability).is_some());
    if known && transitions.len() * width > MAX_COMPARED {
        let uniform = uniform.number(graph);
        return from_alias_table(graph, transitions, width, state, uniform);
    }
    // A short row repeats its last outcome, so rounding in its sum cannot pick an impossible one.
    let outcome_at = |graph: &mut Graph, place: usize| {
        let outcome = |row: &Vec<Transition>| graph.constant(row[place.min(row.len() - 1)].outcome as f64);
        let outcomes: Vec<Node> = transitions.iter().map(outcome).collect();
        by_state(graph, state, &outcomes)
    };
    let within: Vec<Node> = if known {
        let within = |count: usize| {
            let bound = |row: &Vec<Transition>| {
                Uniform::bound(row.iter().take(count).filter_map(|step| graph.value(step.probability)).sum())
            };
            let bounds: Vec<f64> = transitions.iter().map(bound).collect();
            let bounds = graph.parameters(&bounds);
            let bound = by_state(graph, state, &bounds);
            uniform.is_below(graph, bound)
        };
        (1..width).map(within).collect()
    } else {
        let (mut sum, uniform) = (graph.constant(1.0), uniform.number(graph));
        let probabilities = probabilities_from(graph, transitions, state);
        let within = |&probability: &Node| {
            sum = graph.add(sum, probability);
            graph.less(uniform, sum)
        };
        probabilities[..width - 1].iter().map(within).collect()
    };
    (0..width - 1).rev().fold(outcome_at(graph, width - 1), |later, place| {
        let here = outcome_at(graph, place);
        graph.select(within[place], here, later)
    })
}

/// The probability of each transition from `state`, in the order of its row.
///
/// Only one row counts in a lane. So where the rows call the same costly function, such as a sigmoid each,
/// one call on the chosen row's argument serves them all.
fn probabilities_from(graph: &mut Graph, transitions: &[Vec<Transition>], state: Node) -> Vec<Node> {
    let width = transitions.iter().map(Vec::len).max().unwrap_or(0);
    let zero = graph.constant(0.0);
    let padded = |row: &Vec<Transition>| {
        (0..width).map(|place| row.get(place).map_or(zero, |step| step.probability)).collect()
    };
    let mut rows: Vec<Vec<Node>> = transitions.iter().map(padded).collect();
    let calls = |row: &Vec<Node>| -> Vec<(Node, Op, [Node; 3])> {
        let call = |node| match graph.definition(node) {
            Definition::Apply(op @ (Op::Sigmoid | Op::Call(_)), operands) => Some((node, op, operands)),
            _ => None,
        };
        graph.reachable(row).into_iter().filter_map(call).collect()
    };
    let calls: Vec<_> = rows.iter().map(calls).collect();
    let mut shared = vec![Vec::new(); rows.len()];
    for (place, &(_, op, _)) in calls[0].iter().enumerate() {
        if !calls.iter().all(|row| row.get(place).is_some_and(|call| call.1 == op)) {
            break;
        }
        let operands = [0, 1].map(|operand| {
            let own = calls
                .iter()
                .zip(&shared)
                .map(|(row, shared): (_, &Vec<_>)| graph.substitute(&[row[place].2[operand]], shared)[0]);
            let own: Vec<Node> = own.collect();
            by_state(graph, state, &own)
        });
        let call = graph.apply(op, &operands);
        shared.iter_mut().zip(&calls).for_each(|(shared, row)| shared.push((row[place].0, call)));
    }
    rows.iter_mut().zip(&shared).for_each(|(row, shared)| *row = graph.substitute(row, shared));
    (0..width)
        .map(|place| by_state(graph, state, &rows.iter().map(|row| row[place]).collect::<Vec<_>>()))
        .collect()
}

/// Whether the shape of a row shows that, as with `1 − 0.6 sigmoid(y)` and `0.6 sigmoid(y)`.
fn is_law_where_defined(graph: &mut Graph, row: &[Transition]) -> bool {
    let probabilities: Vec<Node> = row.iter().map(|step| step.probability).collect();
    let total = graph.sum(&probabilities);
    graph.range(total).iter().all(|end| (end - 1.0).abs() < KERNEL_SLACK / 2.0)
        && probabilities.iter().all(|&probability| graph.range(probability)[0] > -KERNEL_SLACK / 2.0)
}

/// `values[state]`.
fn by_state(graph: &mut Graph, state: Node, values: &[Node]) -> Node {
    values.iter().enumerate().skip(1).fold(values[0], |earlier, (index, &value)| {
        let edge = graph.constant(index as f64 - 0.5);
        let reached = graph.less(edge, state);
        graph.select(reached, value, earlier)
    })
}

/// The draw picks one of a row's equally likely cells, and what is left of it picks one of the cell's two outcomes.
fn from_alias_table(
    graph: &mut Graph,
    transitions: &[Vec<Transition>],
    width: usize,
    state: Node,
    uniform: Node,
) -> Node {
    let (mut shares, mut firsts, mut seconds) = (Vec::new(), Vec::new(), Vec::new());
    for row in transitions {
        let probabilities: Vec<f64> = row.iter().filter_map(|step| graph.value(step.probability)).collect();
        // A draw at either very end may round to the cell beyond, which repeats its neighbour.
        let own = alias_cells(&probabilities, width);
        for &(kept, first, second) in [&own[..1], &own, &own[width - 1..]].concat().iter() {
            shares.push(kept - 0.5);
            firsts.push(row[first].outcome as f64);
            seconds.push(row[second].outcome as f64);
        }
    }
    let cells = shares.len() as u64;
    let [shares, outcomes] = [shares, [seconds, firsts].concat()].map(|data| graph.add_table(1, data.into()));
    let stretched = graph.with(Op::Mul, uniform, width as f64);
    let place = graph.with(Op::Sub, stretched, width as f64 - 0.5);
    let rounded = graph.with(Op::Add, place, ROUNDER);
    let cell = graph.with(Op::Sub, rounded, ROUNDER);
    let rest = graph.sub(place, cell);
    let stride = graph.constant(if transitions.len() > 1 { width as f64 + 2.0 } else { 0.0 });
    let row = graph.mul_add(state, stride, rounded);
    let kept = graph.gather(shares, 0, row);
    let keep = graph.less(rest, kept);
    let skipped = graph.with_bits(Op::And, keep, cells);
    let row = graph.apply(Op::IntAdd, &[row, skipped]);
    graph.gather(outcomes, 0, row)
}

/// For each of `width` cells, the share that goes to its first transition, and the places of its two transitions.
fn alias_cells(probabilities: &[f64], width: usize) -> Vec<(f64, usize, usize)> {
    let total: f64 = probabilities.iter().sum();
    let mut shares: Vec<f64> =
        probabilities.iter().map(|probability| probability / total * width as f64).collect();
    shares.resize(width, 0.0);
    let likeliest = (0..probabilities.len())
        .fold(0, |best, place| if probabilities[place] > probabilities[best] { place } else { best });
    let mut cells: Vec<_> = (0..width)
        .map(|place| if shares[place] > 0.5 { (1.0, place, place) } else { (1.0, likeliest, likeliest) })
        .collect();
    let (mut small, mut large): (Vec<usize>, Vec<usize>) = (0..width).partition(|&place| shares[place] < 1.0);
    while let (Some(lacking), Some(&giving)) = (small.pop(), large.last()) {
        cells[lacking] = (shares[lacking], if shares[lacking] > 0.0 { lacking } else { giving }, giving);
        shares[giving] -= 1.0 - shares[lacking];
        if shares[giving] < 1.0 {
            small.extend(large.pop());
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alias_cells_share_out_exactly_the_probabilities() {
        for probabilities in [&[0.1, 0.0, 0.6, 0.3][..], &[1.0], &[0.2; 5], &[1e-9, 0.5, 0.5 - 1e-9]] {
            let mut shares = vec![0.0; probabilities.len()];
            for (kept, first, second) in alias_cells(probabilities, 7) {
                shares[first] += kept / 7.0;
                shares[second] += (1.0 - kept) / 7.0;
                assert!(probabilities[first] > 0.0 && probabilities[second] > 0.0);
            }
            assert!(
                shares
                    .iter()
                    .zip(probabilities)
                    .all(|(share, probability)| (share - probability).abs() < 1e-15)
            );
        }
    }
}
