//! Each path's random stream: xoshiro256+ (Blackman and Vigna), as nodes.
//!
//! Printed links depend on every detail here, so none of it may change.

use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::graph::{Graph, Node, Op};

/// The generator's first state for one path: words 4·path + 1 to 4·path + 4 of a SplitMix64 stream.
pub fn first_state(seed: u64, path: u64) -> [u64; 4] {
    const SPLITMIX_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
    let key = SplitMix64::seed_from_u64(seed).next_u64();
    let mut words =
        SplitMix64::seed_from_u64(key.wrapping_add(SPLITMIX_STEP.wrapping_mul(path.wrapping_mul(4))));
    [(); 4].map(|()| words.next_u64())
}

/// A uniform draw, as a word whose high bits are random.
#[derive(Clone, Copy)]
pub struct Uniform(pub(super) Node);

impl Uniform {
    /// As a number in [1, 2).
    pub fn number(self, graph: &mut Graph) -> Node {
        let mantissa = graph.apply(Op::ShiftRight(12), &[self.0]);
        graph.with(Op::Or, mantissa, 1.0)
    }

    /// The word that a draw is below with this probability, both being read as signed integers.
    pub fn bound(probability: f64) -> f64 {
        f64::from_bits((probability * u64::MAX as f64) as u64 ^ (1 << 63))
    }

    /// The mask of the lanes in which it is below such a word.
    pub fn is_below(self, graph: &mut Graph, bound: Node) -> Node {
        graph.apply(Op::IntLess, &[self.0, bound])
    }
}

/// The draws of one step.
pub struct Stream {
    /// The generator's state after the draws so far.
    pub state: [Node; 4],
    /// A word whose low half is still unused.
    half_used: Option<Node>,
    /// The second of a pair of normal draws, if it is still unused.
    pub(super) spare_normal: Option<Node>,
}

impl Stream {
    /// The draws that follow this state of the generator.
    pub fn new(state: [Node; 4]) -> Self {
        Self { state, half_used: None, spare_normal: None }
    }

    fn word(&mut self, graph: &mut Graph) -> Node {
        let [a, b, c, d] = self.state;
        let [c, turned] = [graph.xor(c, a), graph.xor(d, b)];
        let shifted = graph.apply(Op::ShiftLeft(17), &[b]);
        let [high, low] = [Op::ShiftLeft(45), Op::ShiftRight(19)].map(|shift| graph.apply(shift, &[turned]));
        self.state = [graph.xor(a, turned), graph.xor(b, c), graph.xor(c, shifted), graph.or(high, low)];
        graph.apply(Op::IntAdd, &[a, d])
    }

    /// A draw that has a whole word to itself.
    pub fn fine(&mut self, graph: &mut Graph) -> Uniform {
        Uniform(self.word(graph))
    }

    /// A draw that is good to 32 bits, and shares its word with another.
    pub fn coarse(&mut self, graph: &mut Graph) -> Uniform {
        if let Some(word) = self.half_used.take() {
            return Uniform(graph.apply(Op::ShiftLeft(32), &[word]));
        }
        let word = self.word(graph);
        self.half_used = Some(word);
        Uniform(word)
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256Plus;

    use super::*;
    use crate::graph::Evaluator;

    #[test]
    fn the_stream_is_xoshiro256_plus() {
        let mut graph = Graph::new();
        let state = [(); 4].map(|()| graph.input());
        let mut stream = Stream::new(state);
        let words = [(); 20].map(|()| stream.word(&mut graph));
        let first = first_state(7, 3);
        let drawn = Evaluator::new(&graph, &state, &words).at(&first.map(f64::from_bits));

        let mut reference =
            Xoshiro256Plus::from_seed(first.map(u64::to_le_bytes).concat().try_into().unwrap());
        assert!(drawn.iter().all(|word| word.to_bits() == reference.next_u64()));
    }

    #[test]
    fn paths_take_consecutive_words_of_one_splitmix_stream() {
        let mut words = SplitMix64::seed_from_u64(SplitMix64::seed_from_u64(7).next_u64());
        assert!((0..3).flat_map(|path| first_state(7, path)).all(|word| word == words.next_u64()));
    }
}
