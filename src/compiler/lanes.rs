//! The slots of many paths, laid out for two-lane SIMD.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// One slot of two neighbouring lanes.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C, align(16))]
pub struct Pair(pub [f64; 2]);

/// The slots of some lanes. All slots of two neighbouring lanes lie together.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lanes {
    slots: usize,
    count: usize,
    #[serde(with = "as_bytes")]
    pairs: Vec<Pair>,
}

impl Lanes {
    /// `count` lanes of `slots` zeros.
    pub fn new(slots: usize, count: usize) -> Self {
        Self { slots, count, pairs: bytemuck::zeroed_vec(slots * count.div_ceil(2)) }
    }

    /// The number of lanes.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The value in one slot of one lane.
    #[inline(always)]
    pub fn get(&self, slot: usize, lane: usize) -> f64 {
        self.pairs[lane / 2 * self.slots + slot].0[lane % 2]
    }

    /// Sets one slot of one lane. An odd lane out fills its whole pair, so that no idle lane computes with junk.
    #[inline(always)]
    pub fn set(&mut self, slot: usize, lane: usize, value: f64) {
        let pair = &mut self.pairs[lane / 2 * self.slots + slot].0;
        pair[lane % 2] = value;
        if lane + 1 == self.count {
            pair[1] = value;
        }
    }

    /// Replaces `values` by one slot of every lane.
    pub fn read(&self, slot: usize, values: &mut Vec<f64>) {
        values.resize(self.count.next_multiple_of(2), 0.0);
        for (two, pairs) in values.as_chunks_mut().0.iter_mut().zip(self.pairs.chunks_exact(self.slots)) {
            *two = pairs[slot].0;
        }
        values.truncate(self.count);
    }

    /// Copies some `slots` of `source`, which has as many lanes, to those from `target` on.
    pub fn copy(&mut self, target: usize, source: &Self, slots: Range<usize>) {
        for (to, from) in self.pairs.chunks_exact_mut(self.slots).zip(source.pairs.chunks_exact(source.slots))
        {
            to[target..].iter_mut().zip(&from[slots.clone()]).for_each(|(to, from)| *to = *from);
        }
    }

    /// The memory that a compiled program works on.
    pub fn pairs_mut(&mut self) -> &mut [Pair] {
        &mut self.pairs
    }
}

/// Pairs travel between threads as bytes, which are copied in one go.
mod as_bytes {
    use serde::{Deserialize, Deserializer, Serializer};
    use serde_bytes::ByteBuf;

    use super::Pair;

    pub fn serialize<S: Serializer>(pairs: &[Pair], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(pairs))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Pair>, D::Error> {
        Ok(bytemuck::pod_collect_to_vec(&ByteBuf::deserialize(deserializer)?))
    }
}
