//! Points and weights that stand for one continuous draw.
//!
//! A split rule is the trapezoidal rule after a change of variable, as in the double exponential method of Takahasi and
//! Mori. Its points are evenly spaced far from a break and crowd towards it, so a jump, a thin layer and a weak
//! singularity there are all averaged to many digits.
//!
//! Beyond its outermost breaks, a term in a normal draw is often a polynomial. A few points there are then exact.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use super::score::{REACH, Score};
use crate::graph::{Function, Graph, Node, Op};
use crate::linalg;
use crate::noise::{Distribution, Draw, Law};
use crate::policy::{GAUSS_ORDERS, SPLIT_SPACINGS};
use crate::report::Finding;

/// At about e to minus this from a break, the points start to crowd doubly exponentially.
const CROWDING: f64 = 5.0;
/// A rule comes this near to a break. Any nearer, and rounding would decide the side.
const NEAREST: f64 = 1e-13;
/// The distance between the points of a [half-line](half_line), and from its end to the first.
const HALF_LINE_SPACING: f64 = 0.5;

/// How fine a rule is.
#[derive(Clone, Copy)]
pub struct Resolution {
    /// Each level has about twice the points of the one before, and reaches farther out.
    pub level: usize,
    /// Whether it is the coarse twin, which only serves to check the fine one.
    pub is_coarse: bool,
}

impl Resolution {
    /// The score up to which a rule follows a term.
    fn reach(self) -> f64 {
        REACH * (1.0 + self.level as f64 / 2.0)
    }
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
        Ok(known(graph, draw.distribution.exact_rule(degree)?))
    }

    /// A Gauss–Hermite rule in the score, for a smooth term in which `crowd` draws meet.
    pub fn gauss(graph: &mut Graph, draw: Draw, crowd: usize, resolution: Resolution) -> Finding<Self> {
        let order = GAUSS_ORDERS[crowd.min(GAUSS_ORDERS.len()) - 1][usize::from(resolution.is_coarse)];
        let pairs = linalg::gauss_hermite(order << resolution.level)
            .map_err(|failure| failure.withholds("The quadrature"))?;
        if draw.distribution == Distribution::Normal {
            return Ok(Self::Fixed(known(graph, pairs)));
        }
        let cell = |(score, weight): (f64, f64)| {
            (graph.constant(score), graph.constant(weight * libm::exp(score * score / 2.0)))
        };
        let cells = pairs.into_iter().map(cell).collect();
        Ok(Self::of_cells(graph, draw, cells, Vec::new(), resolution))
    }

    /// The rule that is split at the scores `breaks`, of which there is at least one. A `degree` says that the draw is
    /// normal, and the term a polynomial between them.
    pub fn split(
        graph: &mut Graph,
        draw: Draw,
        breaks: Vec<Node>,
        degree: Option<usize>,
        resolution: Resolution,
    ) -> Self {
        let Resolution { level, is_coarse } = resolution;
        let spacing = SPLIT_SPACINGS[usize::from(is_coarse)] / f64::from(1 << level);
        let reach = resolution.reach() - f64::from(is_coarse);
        // Above a break it leaves out the nearest point, so that a pole cannot cancel itself in both rules.
        let left_out = usize::from(is_coarse);
        let breaks = in_order(graph, breaks);

        // Each point with the width that it stands for.
        let mut cells: Vec<(Node, Node)> = Vec::new();
        let mut exact = Vec::new();
        for (end, side, skipped) in [(breaks[0], Op::Sub, 0), (breaks[breaks.len() - 1], Op::Add, left_out)] {
            if let Some(degree) = degree {
                exact.extend(half_line(graph, end, side, degree));
                continue;
            }
            for (distance, width) in outward(spacing, reach + REACH).skip(skipped) {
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
        Self::of_cells(graph, draw, cells, exact, resolution)
    }

    /// The rule with a point at each of some scores, each of which stands for a width, besides `points` that have their weights.
    fn of_cells(
        graph: &mut Graph,
        draw: Draw,
        cells: Vec<(Node, Node)>,
        mut points: Vec<(Node, Node)>,
        resolution: Resolution,
    ) -> Self {
        let score = Score::new(graph, draw.distribution, resolution.reach(), resolution.is_coarse);
        let weighted = |(at, width): (Node, Node)| {
            let density = score.density(graph, at);
            (score.value(graph, at), graph.mul(density, width))
        };
        points.extend(cells.into_iter().map(weighted));
        let total = graph.sum(&points.iter().map(|point| point.1).collect::<Vec<_>>());
        let fixed = |&(value, weight): &(Node, Node)| Some((graph.value(value)?, graph.div(weight, total)));
        match points.iter().map(fixed).collect() {
            Some(law) => Self::Fixed(law),
            None => Self::Moving { points, total },
        }
    }
}

fn known(graph: &mut Graph, pairs: Vec<(f64, f64)>) -> Law {
    pairs.into_iter().map(|(value, weight)| (value, graph.constant(weight))).collect()
}

/// The breaks in increasing order, with the median in place of one that is NaN or out of reach.
fn in_order(graph: &mut Graph, mut breaks: Vec<Node>) -> Vec<Node> {
    let median = graph.constant(0.0);
    for place in &mut breaks {
        let square = graph.mul(*place, *place);
        let is_near = graph.with(Op::Less, square, REACH * REACH);
        *place = graph.select(is_near, *place, median);
    }
    for last in 1..breaks.len() {
        for at in (0..last).rev() {
            [breaks[at], breaks[at + 1]] = [Op::Min, Op::Max].map(|op| graph.apply(op, &breaks[at..at + 2]));
        }
    }
    breaks
}

/// Points on one `side` of `end`, whose weights integrate a polynomial of this degree times e^(−w²/2) over all of that side.
fn half_line(graph: &mut Graph, end: Node, side: Op, degree: usize) -> Vec<(Node, Node)> {
    // The moments of the distance s from the end b. By parts, μₖ₊₁ = k μₖ₋₁ − b μₖ, with e^(−b²/2) as the first term of μ₁.
    let start = if side == Op::Add { end } else { graph.neg(end) };
    let (scaled, square) = (graph.with(Op::Mul, start, FRAC_1_SQRT_2), graph.mul(end, end));
    let (tail, exponent) =
        (graph.apply(Op::Call(Function::Erfc), &[scaled]), graph.with(Op::Mul, square, -0.5));
    let mut moments = vec![graph.with(Op::Mul, tail, FRAC_PI_2.sqrt())];
    for k in 0..degree {
        let first = if k == 0 { graph.exp(exponent) } else { graph.with(Op::Mul, moments[k - 1], k as f64) };
        let second = graph.mul(start, moments[k]);
        moments.push(graph.sub(first, second));
    }
    let distance = |point: usize| (point + 1) as f64 * HALF_LINE_SPACING;
    let weighted = |point: usize| {
        // The weight is the integral of the point's Lagrange polynomial, which is multiplied out one factor at a time.
        let mut integrals = moments.clone();
        for other in (0..=degree).filter(|&other| other != point) {
            let times_factor = |pair: &[Node]| {
                let shift = graph.with(Op::Mul, pair[0], distance(other));
                let difference = graph.sub(pair[1], shift);
                graph.with(Op::Div, difference, distance(point) - distance(other))
            };
            integrals = integrals.windows(2).map(times_factor).collect();
        }
        (graph.with(side, end, distance(point)), integrals[0])
    };
    (0..=degree).map(weighted).collect()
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
