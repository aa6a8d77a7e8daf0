//! Points and weights that stand for one continuous draw.
//!
//! A split rule is the trapezoidal rule after a change of variable, as in the double exponential method of Takahasi and
//! Mori. Its points are evenly spaced far from a break and crowd towards it, so a jump, a thin layer and a weak
//! singularity there are all averaged to many digits.

use crate::graph::{Graph, Node, Op};
use crate::noise::{Draw, Law};
use crate::policy::{GAUSS_ORDERS, SPLIT_SPACINGS};
use crate::report::Finding;

/// At about e to minus this from a break, the points start to crowd doubly exponentially.
const CROWDING: f64 = 5.0;
/// A rule comes this near to a break. Any nearer, and rounding would decide the side.
const NEAREST: f64 = 1e-13;

/// How fine a rule is.
#[derive(Clone, Copy)]
pub struct Resolution {
    /// Each level has about twice the points of the one before, and reaches farther out.
    pub level: usize,
    /// Whether it is the coarse twin, which only serves to check the fine one.
    pub is_coarse: bool,
}

/// Weighted values of a draw.
pub(super) enum Rule {
    /// The values are known numbers.
    Fixed(Law),
    /// They move with the breaks.
    Moving {
        /// Each value with its weight.
        points: Vec<(Node, Node)>,
        /// The sum of the weights. Dividing by it makes the rule exact for a constant.
        total: Node,
    },
}

impl Rule {
    /// The shortest rule that is exact for a polynomial of this degree.
    pub fn exact(graph: &mut Graph, draw: Draw, degree: usize) -> Finding<Law> {
        gauss(graph, draw, degree / 2 + 1)
    }

    /// A Gauss rule for a smooth term in which `crowd` draws meet.
    pub fn gauss(graph: &mut Graph, draw: Draw, crowd: usize, resolution: Resolution) -> Finding<Self> {
        let order = GAUSS_ORDERS[crowd.min(GAUSS_ORDERS.len()) - 1][usize::from(resolution.is_coarse)];
        gauss(graph, draw, order << resolution.level).map(Self::Fixed)
    }

    /// The rule that is split at `breaks`, of which there is at least one.
    pub fn split(graph: &mut Graph, draw: Draw, breaks: Vec<Node>, resolution: Resolution) -> Self {
        let (law, Resolution { level, is_coarse }) = (draw.distribution, resolution);
        let spacing = SPLIT_SPACINGS[usize::from(is_coarse)] / f64::from(1 << level);
        // The coarse rule also stops short in the tails, which shows a term that is too heavy there.
        let reach = law.reach() * (1.0 + level as f64 / 2.0) - if is_coarse { law.deviation() } else { 0.0 };
        // Above a break it leaves out the nearest point, so that a pole cannot cancel itself in both rules.
        let left_out = usize::from(is_coarse);
        let breaks = in_order(graph, draw, breaks);

        // Each point with the width that it stands for.
        let mut cells: Vec<(Node, Node)> = Vec::new();
        for (end, side, skipped) in [(breaks[0], Op::Sub, 0), (breaks[breaks.len() - 1], Op::Add, left_out)] {
            for (distance, width) in outward(spacing, reach + law.reach()).skip(skipped) {
                cells.push((graph.with(side, end, distance), graph.constant(width)));
            }
        }
        for ends in breaks.windows(2) {
            let length = graph.sub(ends[1], ends[0]);
            let half: Vec<(f64, f64)> = inward(spacing / 2.0).collect();
            for (end, side, half) in
                [(ends[0], Op::Add, &half[..half.len() - left_out]), (ends[1], Op::Sub, &half[1..])]
            {
                for &(share, width) in half {
                    let distance = graph.with(Op::Mul, length, share);
                    cells.push((graph.apply(side, &[end, distance]), graph.with(Op::Mul, length, width)));
                }
            }
        }
        // Beyond the reach a term is held still, since it may be undefined where no draw ever falls.
        let weighted = |(value, width): (Node, Node)| {
            let (density, raised) =
                (law.relative_density(graph, value), graph.with(Op::Max, value, law.mean() - reach));
            (graph.with(Op::Min, raised, law.mean() + reach), graph.mul(density, width))
        };
        let points: Vec<(Node, Node)> = cells.into_iter().map(weighted).collect();
        let total = graph.sum(&points.iter().map(|point| point.1).collect::<Vec<_>>());
        let fixed = |&(value, weight): &(Node, Node)| Some((graph.value(value)?, graph.div(weight, total)));
        match points.iter().map(fixed).collect() {
            Some(law) => Self::Fixed(law),
            None => Self::Moving { points, total },
        }
    }
}

fn gauss(graph: &mut Graph, draw: Draw, count: usize) -> Finding<Law> {
    let pairs = draw.distribution.gauss_rule(count)?;
    Ok(pairs.into_iter().map(|(value, weight)| (value, graph.constant(weight))).collect())
}

/// The breaks in increasing order, with the mean in place of one that is NaN or out of reach.
fn in_order(graph: &mut Graph, draw: Draw, mut breaks: Vec<Node>) -> Vec<Node> {
    let mean = graph.constant(draw.distribution.mean());
    for place in &mut breaks {
        let offset = graph.sub(*place, mean);
        let square = graph.mul(offset, offset);
        let is_near = graph.with(Op::Less, square, draw.distribution.reach() * draw.distribution.reach());
        *place = graph.select(is_near, *place, mean);
    }
    for last in 1..breaks.len() {
        for at in (0..last).rev() {
            [breaks[at], breaks[at + 1]] = [Op::Min, Op::Max].map(|op| graph.apply(op, &breaks[at..at + 2]));
        }
    }
    breaks
}

/// The distances from a break up to `farthest`, each with its width.
fn outward(spacing: f64, farthest: f64) -> impl Iterator<Item = (f64, f64)> {
    let cell = move |index: i32| {
        let t = f64::from(index) * spacing;
        let crowding = libm::exp(-t - CROWDING);
        let power = libm::exp(t - crowding);
        (libm::log1p(power), spacing * (1.0 + crowding) * power / (1.0 + power))
    };
    let first = (-2.0 * CROWDING / spacing) as i32;
    (first..).map(cell).skip_while(|cell| cell.0 < NEAREST).take_while(move |cell| cell.0 < farthest)
}

/// From the middle of an interval towards one end: the distances from that end, each with its width, as shares of the length.
fn inward(spacing: f64) -> impl Iterator<Item = (f64, f64)> {
    let cell = move |index: i32| {
        let (t, bend) = (f64::from(index) * spacing, 2.0 * libm::exp(-CROWDING));
        let share = 1.0 / (1.0 + libm::exp(t + bend * libm::sinh(t)));
        (share, spacing * (1.0 + bend * libm::cosh(t)) * share * (1.0 - share))
    };
    (0..).map(cell).take_while(|cell| cell.0 >= NEAREST)
}
