//! A softmax with one exponential for each score.
//!
//! A formula's softmax is 1/Σⱼ exp(sⱼ − sᵢ), which is smooth as it stands and has tight bounds, but takes n²
//! exponentials. A step needs only its value, and takes exp(sᵢ − m)/Σⱼ exp(sⱼ − m), with m the greatest score.

use crate::graph::{Definition, Function, Graph, Node, Op};
use crate::sorting::sort;

/// With fewer scores, the differences take no more exponentials than this way does.
const MIN_SCORES: usize = 4;

/// `top`/`total`, if `total` is such a sum.
pub(super) fn share(graph: &mut Graph, top: Node, total: Node) -> Option<Node> {
    let (own, mut scores) = scores(graph, total)?;
    // In one order, all the shares have the same sum, which the graph then holds once.
    sort(&mut scores);
    // A NaN that this passes over still reaches the sum.
    let greatest = scores[1..].iter().fold(scores[0], |most, &score| graph.apply(Op::Higher, &[most, score]));
    let mut weight = |score: Node| {
        let gap = graph.sub(score, greatest);
        graph.exp(gap)
    };
    let (own, weights): (Node, Vec<Node>) = (weight(own), scores.into_iter().map(weight).collect());
    let total = graph.sum(&weights);
    let scale = graph.div(top, total);
    Some(graph.mul(own, scale))
}

/// sᵢ and all the scores, if `total` is 1 + Σⱼ exp(sⱼ − sᵢ).
fn scores(graph: &Graph, total: Node) -> Option<(Node, Vec<Node>)> {
    let (mut pending, mut scores, mut own, mut ones) = (vec![total], Vec::new(), None, 0);
    while let Some(node) = pending.pop() {
        match graph.definition(node) {
            // The limit keeps sums of shared sums from being multiplied out.
            Definition::Apply(Op::Add, [a, b, _]) if scores.len() < graph.size() => pending.extend([a, b]),
            Definition::Apply(Op::Call(Function::Exp), [gap, ..]) => {
                let Definition::Apply(Op::Sub, [score, base, _]) = graph.definition(gap) else { return None };
                (*own.get_or_insert(base) == base).then(|| scores.push(score))?;
            }
            _ if ones == 0 && graph.literal(node) == Some(1.0) => ones += 1,
            _ => return None,
        }
    }
    scores.push(own?);
    (ones == 1 && scores.len() >= MIN_SCORES).then_some((own?, scores))
}
