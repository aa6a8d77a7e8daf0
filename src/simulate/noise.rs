//! One move of a finite source of noise, as nodes.
//!
//! A few moves, or moves whose chances depend on the iterates, are chosen by comparing one uniform draw
//! with the running sums of their chances. More are chosen from an alias table (Walker; Vose).

use super::random::Stream;
use crate::graph::{Graph, Node, Op};
use crate::kernel::elementary::ROUNDER;
use crate::model::{Move, Source};

/// A chance below this gets a draw of 52 bits in place of 32.
const RARE: f64 = 1e-6;
/// Up to this many moves in all, comparing is faster than a table.
const MAX_COMPARED: usize = 4;
/// How far a chance may stray below 0, and a row's sum from 1.
const SLACK: f64 = 1e-6;

/// The uniform draw behind one move of `source`.
pub(super) fn uniform_for(graph: &mut Graph, stream: &mut Stream, source: &Source) -> Node {
    let rare = |step: &Move| graph.value(step.chance).is_some_and(|chance| 0.0 < chance && chance < RARE);
    if source.moves.iter().flatten().any(rare) { stream.fine(graph) } else { stream.coarse(graph) }
}

/// The outcome of the move from `state` that `uniform` picks. `moves` has a row for each state.
pub(super) fn outcome(graph: &mut Graph, moves: &[Vec<Move>], state: Node, uniform: Node) -> Node {
    let width = moves.iter().map(Vec::len).max().unwrap_or(0);
    if moves.len() * width > MAX_COMPARED
        && moves.iter().flatten().all(|step| graph.value(step.chance).is_some())
    {
        return from_alias_table(graph, moves, width, state, uniform);
    }
    // A short row repeats its last outcome, so rounding in its sum cannot pick an impossible one.
    let outcome_at = |graph: &mut Graph, place: usize| {
        let outcomes: Vec<Node> =
            moves.iter().map(|row| graph.constant(row[place.min(row.len() - 1)].outcome as f64)).collect();
        by_state(graph, state, &outcomes)
    };
    let mut sums = vec![graph.constant(1.0); moves.len()];
    let mut within = Vec::new();
    for place in 0..width - 1 {
        for (sum, row) in sums.iter_mut().zip(moves) {
            *sum = row.get(place).map_or(*sum, |step| graph.add(*sum, step.chance));
        }
        let threshold = by_state(graph, state, &sums);
        within.push(graph.less(uniform, threshold));
    }
    (0..width - 1).rev().fold(outcome_at(graph, width - 1), |later, place| {
        let here = outcome_at(graph, place);
        graph.select(within[place], here, later)
    })
}

/// The state that `outcome` leads to.
pub(super) fn next_state(graph: &mut Graph, source: &Source, outcome: Node) -> Node {
    if source.next.iter().enumerate().all(|(outcome, &next)| next == outcome) {
        return outcome;
    }
    graph.lookup(outcome, source.next.len(), source.next.iter().map(|&next| next as f64).collect::<Vec<_>>())
        [0]
}

/// The mask of the lanes in which the chances of leaving `state` are a law.
pub(super) fn is_law(graph: &mut Graph, source: &Source, state: Node) -> Node {
    let [lowest, slack] = [-SLACK, SLACK].map(|bound| graph.constant(bound));
    let mut excesses = Vec::new();
    let mut least = Vec::new();
    for row in &source.moves {
        let chances: Vec<Node> = row.iter().map(|step| step.chance).collect();
        let total = graph.sum(&chances);
        excesses.push(graph.with(Op::Sub, total, 1.0));
        least.push(
            chances[1..].iter().fold(chances[0], |least, &chance| graph.apply(Op::Lower, &[least, chance])),
        );
    }
    let [excess, least] = [excesses, least].map(|values| by_state(graph, state, &values));
    let miss = graph.abs(excess);
    let [adds_up, positive] = [graph.less(miss, slack), graph.less(lowest, least)];
    graph.and(adds_up, positive)
}

/// `values[state]`.
pub(super) fn by_state(graph: &mut Graph, state: Node, values: &[Node]) -> Node {
    values.iter().enumerate().skip(1).fold(values[0], |earlier, (index, &value)| {
        let edge = graph.constant(index as f64 - 0.5);
        let reached = graph.less(edge, state);
        graph.select(reached, value, earlier)
    })
}

/// The draw picks one of a row's equally likely cells, and what is left of it picks one of the cell's two outcomes.
fn from_alias_table(
    graph: &mut Graph,
    moves: &[Vec<Move>],
    width: usize,
    state: Node,
    uniform: Node,
) -> Node {
    let mut cells = Vec::new();
    for row in moves {
        let chances: Vec<f64> = row.iter().filter_map(|step| graph.value(step.chance)).collect();
        // A draw at either very end may round to the cell beyond, which repeats its neighbour.
        let own = alias_cells(&chances, width);
        for &(kept, first, second) in [&own[..1], &own, &own[width - 1..]].concat().iter() {
            cells.extend([kept - 0.5, row[first].outcome as f64, row[second].outcome as f64]);
        }
    }
    let table = graph.add_table(3, cells.into());
    let stretched = graph.with(Op::Mul, uniform, width as f64);
    let place = graph.with(Op::Sub, stretched, width as f64 - 0.5);
    let rounded = graph.with(Op::Add, place, ROUNDER);
    let cell = graph.with(Op::Sub, rounded, ROUNDER);
    let rest = graph.sub(place, cell);
    let stride = graph.constant(if moves.len() > 1 { width as f64 + 2.0 } else { 0.0 });
    let row = graph.mul_add(state, stride, rounded);
    let [kept, first, second] = [0, 1, 2].map(|column| graph.apply(Op::Gather { table, column }, &[row]));
    let keep = graph.less(rest, kept);
    graph.select(keep, first, second)
}

/// For each of `width` cells, the share that goes to its first move, and the places of its two moves.
fn alias_cells(chances: &[f64], width: usize) -> Vec<(f64, usize, usize)> {
    let total: f64 = chances.iter().sum();
    let mut shares: Vec<f64> = chances.iter().map(|chance| chance / total * width as f64).collect();
    shares.resize(width, 0.0);
    let likeliest =
        (0..chances.len()).fold(0, |best, place| if chances[place] > chances[best] { place } else { best });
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
    fn alias_cells_share_out_exactly_the_chances() {
        for chances in [&[0.1, 0.0, 0.6, 0.3][..], &[1.0], &[0.2; 5], &[1e-9, 0.5, 0.5 - 1e-9]] {
            let mut shares = vec![0.0; chances.len()];
            for (kept, first, second) in alias_cells(chances, 7) {
                shares[first] += kept / 7.0;
                shares[second] += (1.0 - kept) / 7.0;
                assert!(chances[first] > 0.0 && chances[second] > 0.0);
            }
            assert!(shares.iter().zip(chances).all(|(share, chance)| (share - chance).abs() < 1e-15));
        }
    }
}
