//! Averages over continuous draws, as nodes of whatever else the averaged formula reads.
//!
//! A polynomial in a draw gets an exact Gauss rule. The rest is taken apart into `terms` that are nonlinear in the
//! draws. Each term's integral is split where it jumps, bends or is steep (`breaks`), and a `rule` crowds its points
//! towards those places. The places move with the iterates, so the average of a jump is smooth, and its derivatives
//! are right too. Those rules are laid out in the draw's `score`, so that one kind serves for every law.
//!
//! Every such rule has a coarser twin. [`refine`] raises the level until the two agree on all that is used.

mod breaks;
mod rule;
mod score;
mod terms;

pub use rule::Resolution;
pub use terms::{Term, terms};

use super::{Averager, Distribution, Draw};
use crate::graph::{Definition, Degree, Function, Graph, Node, Op};
use crate::policy::{
    ACCEPTED_QUADRATURE_ERROR, MAX_PIECEWISE_DEGREE, MAX_POLYNOMIAL_DEGREE, QUADRATURE_LEVELS,
    WANTED_QUADRATURE_ERROR,
};
use crate::report::{Finding, Reason, Withheld};
use crate::sorting::sort_by_key;
use breaks::Breaks;
use rule::Rule;

/// Some nodes with the draws averaged out.
pub struct Averaged {
    /// The averages.
    pub values: Vec<Node>,
    /// The same by the coarser rules, unless they are exact.
    pub coarse: Option<Vec<Node>>,
}

impl Averager<'_> {
    /// The expectation of each of `roots` over all `draws`, by the rules of `level`.
    pub fn over_draws(&mut self, roots: &[Node], draws: &[Draw], level: usize) -> Finding<Averaged> {
        let inputs: Vec<Node> = draws.iter().map(|draw| draw.input).collect();
        let meanless: Vec<Node> =
            draws.iter().filter(|draw| draw.distribution.mean().is_none()).map(|draw| draw.input).collect();
        if self.graph.degree(roots, &inputs) <= Degree::Affine
            && (meanless.is_empty() || self.graph.degree(roots, &meanless) == Degree::Free)
        {
            let at_mean = |draw: &Draw| {
                let mean = draw.distribution.mean().unwrap_or(0.0);
                let has_slider = matches!(draw.distribution, Distribution::Pareto(_));
                (draw.input, if has_slider { self.graph.parameter(mean) } else { self.graph.constant(mean) })
            };
            let means: Vec<(Node, Node)> = draws.iter().map(at_mean).collect();
            return Ok(Averaged { values: self.graph.substitute(roots, &means), coarse: None });
        }
        // Averaging one draw never raises the degree in another.
        let (mut roots, mut left) = (roots.to_vec(), Vec::new());
        for &draw in draws {
            match self.polynomial_degree(&roots, draw) {
                Some(0) => {}
                Some(degree) => {
                    let law = Rule::exact(self.graph, draw, degree)?;
                    roots = self.average(&roots, draw.input, &law)?;
                }
                None => left.push(draw),
            }
        }
        if left.is_empty() {
            return Ok(Averaged { values: roots, coarse: None });
        }
        // The average over a law with an edge leaves kinks in the other draws, so such a law comes last.
        sort_by_key(&mut left, |draw| draw.distribution.edges().len());
        let roots =
            self.graph.rewrite(&roots, &[], &mut |graph, _, op, [a, b, _]| as_sigmoid(graph, op, a, b));
        let terms = terms(self.graph, &roots, &left, true);
        let mut version = |is_coarse: bool| {
            let mut averages = Vec::new();
            for term in &terms {
                averages.push((term.node, self.over_term(term, Resolution { level, is_coarse })?));
            }
            Ok(self.graph.substitute(&roots, &averages))
        };
        Ok(Averaged { values: version(false)?, coarse: Some(version(true)?) })
    }

    /// The highest degree of `roots` in a draw, if an exact rule exists for it.
    fn polynomial_degree(&self, roots: &[Node], draw: Draw) -> Option<usize> {
        let has_rule = |&degree: &usize| {
            degree <= MAX_POLYNOMIAL_DEGREE && (degree as f64) < draw.distribution.tail_index()
        };
        self.graph.polynomial_degree(roots, draw.input).filter(has_rule)
    }

    /// The degree of `term` between its breaks in a draw, if the rule is to be exact for that. The coarse rule never is, so
    /// that it checks the breaks too. Nor is that of a higher level, which is tried only once the two have disagreed.
    fn piecewise_degree(&self, term: Node, draw: Draw, resolution: Resolution) -> Option<usize> {
        let has_rule =
            draw.distribution == Distribution::Normal && resolution.level == 0 && !resolution.is_coarse;
        self.graph
            .piecewise_degree(&[term], draw.input)
            .filter(|&degree| has_rule && degree <= MAX_PIECEWISE_DEGREE)
    }

    /// The expectation of one term, over each of its draws in turn.
    fn over_term(&mut self, term: &Term, resolution: Resolution) -> Finding<Node> {
        let degrees: Vec<_> =
            term.draws.iter().map(|&draw| self.polynomial_degree(&[term.node], draw)).collect();
        let crowd = degrees.iter().filter(|degree| degree.is_none()).count();
        let mut rules = Vec::new();
        for (place, (&draw, degree)) in term.draws.iter().zip(degrees).enumerate() {
            rules.push(match degree {
                Some(degree) => Rule::Fixed(Rule::exact(self.graph, draw, degree)?),
                None => {
                    let breaks = Breaks::find(self.graph, term.node, draw, &term.draws[..place])?;
                    // Splitting multiplies the points, so where draws meet it waits until it is needed.
                    let splits = breaks.are_sharp || crowd == 1 || resolution.level > 0;
                    match breaks.places {
                        places if splits && !places.is_empty() => {
                            // An average over an earlier draw leaves no polynomial.
                            let degree =
                                self.piecewise_degree(term.node, draw, resolution).filter(|_| place == 0);
                            Rule::split(self.graph, draw, places, degree, resolution)
                        }
                        _ => Rule::gauss(self.graph, draw, crowd, resolution)?,
                    }
                }
            });
        }
        let mut average = term.node;
        for (draw, rule) in term.draws.iter().zip(rules) {
            average = match rule {
                Rule::Fixed(law) => self.average(&[average], draw.input, &law)?[0],
                Rule::Moving { points, total } => {
                    let sum = self.weighted_copies(&[average], draw.input, &points)?[0];
                    self.graph.div(sum, total)
                }
            };
        }
        Ok(average)
    }
}

/// a/(c + eᵘ) as a multiple of a sigmoid, whose derivatives stay finite far out in a draw, where eᵘ overflows.
fn as_sigmoid(graph: &mut Graph, op: Op, top: Node, bottom: Node) -> Option<Node> {
    let (Op::Div, Definition::Apply(Op::Add, [a, b, _])) = (op, graph.definition(bottom)) else {
        return None;
    };
    let (level, power) = if graph.value(a).is_some() { (a, b) } else { (b, a) };
    let Definition::Apply(Op::Call(Function::Exp), [exponent, ..]) = graph.definition(power) else {
        return None;
    };
    graph.value(level).filter(|&level| level > 0.0)?;
    let (height, centre) = (graph.div(top, level), graph.log(level));
    let argument = graph.sub(centre, exponent);
    let share = graph.sigmoid(argument);
    Some(graph.mul(height, share))
}

/// What `attempt` gives at the lowest level at which its error is small enough.
///
/// An attempt gives its result with the relative difference between the fine rules and the coarse ones. Where a finer
/// level would cost too much, a larger difference is accepted.
pub fn refine<T>(attempt: &mut dyn FnMut(usize) -> Finding<(T, f64)>) -> Finding<T> {
    let mut accepted = None;
    for level in 0..QUADRATURE_LEVELS {
        match attempt(level) {
            Ok((result, error)) if error <= WANTED_QUADRATURE_ERROR => return Ok(result),
            Ok((result, error)) => accepted = (error <= ACCEPTED_QUADRATURE_ERROR).then_some(result),
            Err(reason) if reason.kind == Reason::TooCostly && level > 0 => break,
            Err(reason) => return Err(reason),
        }
    }
    accepted.ok_or_else(|| {
        Withheld::unreliable(
            "The average over a continuous draw does not converge as the quadrature is refined. It may be infinite, \
             as with a pole in the draw, or the formula may vary too fast.",
        )
    })
}
