//! Which moments of the drift exist, where a draw has a heavy tail.
//!
//! If the probability that |w| exceeds t falls like t⁻ᵃ, and F grows like |w|ᵍ, then F has the moments of order below a/g.

use super::field::cube_point;
use crate::graph::{Definition, Evaluator, Node};
use crate::model::recursion::Recursion;
use crate::noise::Distribution;
use crate::policy::{TAIL_PROBES, TAIL_SAMPLES};
use crate::report::{Finding, Withheld, number};

/// The draw that leaves some formulas the fewest moments.
#[derive(Clone, Copy, Debug)]
pub struct Tail {
    law: Distribution,
    /// The power of that draw which they grow like.
    growth: f64,
}

impl Tail {
    /// Whether the moment of this order is finite.
    pub fn has_moment(&self, order: f64) -> bool {
        order * self.growth < self.law.tail_index() * (1.0 - 1e-9)
    }

    /// The draw, for a sentence.
    pub fn draw(&self) -> String {
        format!("a {}({}) draw", self.law.name(), number(self.law.tail_index()))
    }

    /// A sentence that says why the higher moments are not.
    pub fn cause(&self) -> String {
        let growth = match number(self.growth).as_str() {
            "1" => "in proportion to".into(),
            "∞" => "faster than any power of".into(),
            power => format!("like the power {power} of"),
        };
        let (name, index) = (self.law.name(), number(self.law.tail_index()));
        format!(
            "The update grows {growth} a {name}({index}) draw, which has only the moments of order below {index}."
        )
    }
}

impl Recursion {
    /// The heaviest tail of `roots` about the start, unless they have every moment as far as the draws' tails go.
    pub(crate) fn tail(&self, roots: &[Node]) -> Option<Tail> {
        let heavy: Vec<_> =
            self.draws.iter().filter(|draw| draw.distribution.tail_index().is_finite()).collect();
        if heavy.is_empty() {
            return None;
        }
        let mut inputs = self.graph.reachable(roots);
        inputs.retain(|&node| self.graph.definition(node) == Definition::Input);
        let evaluator = Evaluator::new(&self.graph, &inputs, roots);
        let mut tails = Vec::new();
        for sample in 0..TAIL_SAMPLES {
            let shares = inputs.iter().zip(cube_point(sample, inputs.len()));
            let point: Vec<f64> = shares.map(|(&input, share)| self.ordinary_value(input, share)).collect();
            for draw in &heavy {
                let Some(place) = inputs.iter().position(|&input| input == draw.input) else { continue };
                let law = draw.distribution;
                for side in if law.edges().is_empty() { &[1.0, -1.0][..] } else { &[1.0] } {
                    let at = |size: f64| {
                        let mut point = point.clone();
                        point[place] = side * size;
                        evaluator.at(&point)
                    };
                    tails.push(Tail { law, growth: growth(&at) });
                }
            }
        }
        let weight = |tail: &Tail| tail.growth / tail.law.tail_index();
        tails.into_iter().filter(|tail| tail.growth > 0.0).max_by(|a, b| weight(a).total_cmp(&weight(b)))
    }

    /// Fails unless `roots` have a mean.
    pub(crate) fn require_mean(&self, roots: &[Node]) -> Finding<()> {
        self.require_moment(roots, 1.0, "The drift has no mean, so it cannot be averaged.")
    }

    /// Fails unless the drift has a finite variance.
    pub(crate) fn require_variance(&self) -> Finding<()> {
        self.require_moment(&self.drift, 2.0, "The noise has infinite variance.")
    }

    fn require_moment(&self, roots: &[Node], order: f64, missing: &str) -> Finding<()> {
        match self.tail(roots).filter(|tail| !tail.has_moment(order)) {
            Some(tail) => Err(Withheld::inapplicable(tail.cause()).after(missing)),
            None => Ok(()),
        }
    }

    /// A value that `input` may well have, chosen by a `share` between 0 and 1.
    fn ordinary_value(&self, input: Node, share: f64) -> f64 {
        if let Some(draw) = self.draws.iter().find(|draw| draw.input == input) {
            draw.distribution.at_score(4.0 * share - 2.0)
        } else if let Some(source) = self.sources.iter().find(|source| source.outcome == input) {
            (share * source.next.len() as f64).floor()
        } else {
            let place = self.state.iter().position(|&coordinate| coordinate == input);
            place.map_or(0.0, |place| self.start[place]) + share / 16.0
        }
    }
}

/// The highest power of its argument that an entry of `function` grows like, from the farthest probe at which none overflows.
fn growth(function: &dyn Fn(f64) -> Vec<f64>) -> f64 {
    let power = |probe: f64| {
        let pairs = function(probe).into_iter().zip(function(probe * probe)).filter(|pair| pair.0 != 0.0);
        let rise = |(near, far): (f64, f64)| {
            if far.is_infinite() { far.abs() } else { libm::log((far / near).abs()) }
        };
        pairs.map(rise).fold(0.0, f64::max) / libm::log(probe)
    };
    TAIL_PROBES.into_iter().map(power).find(|power| power.is_finite()).unwrap_or(f64::INFINITY)
}
