//! The tracking error x − h(y), where h(y) solves f̄(h(y), y) = 0.
//!
//! Where f̄ is affine in x, one Newton step from x is exact, and the error is a closed form. Otherwise
//! a [`Tracker`] searches from x.

use std::cell::OnceCell;
use std::rc::Rc;

use super::equilibrium::Equilibrium;
use super::mean::{Field, Mean};
use super::recursion::Recursion;
use super::tracker::{SURVEY_STARTS, Tracker};
use crate::graph::{Degree, Evaluator, Graph, Node, Op};
use crate::linalg::{self, Matrix};
use crate::noise::Source;
use crate::policy::{self, Target};
use crate::report::{Finding, Withheld, point};

/// How to get x − h(y).
#[derive(Clone, Debug)]
pub struct Tracking {
    /// x − h(y) as nodes of the state, where it has a closed form.
    pub closed_form: Option<Vec<Node>>,
    /// The operations in the formulas of one Newton step.
    pub operations: usize,
    /// What kind of work it is to find.
    pub target: Target,
    /// Finds it for many points at once, closed form or not.
    pub tracker: Tracker,
    /// z*, or else the start.
    reference: Vec<f64>,
    note: Rc<OnceCell<Option<String>>>,
}

impl Tracking {
    /// Adds the closed form, if there is one, to the recursion's graph.
    pub fn new(recursion: &mut Recursion, mean: &Mean, equilibrium: Option<&Equilibrium>) -> Finding<Self> {
        let reference = equilibrium.map_or(&recursion.start, |found| &found.point).clone();
        let (fast, state) = (recursion.dim_x(), &recursion.state);
        let (x, drift) = (&state[..fast], &mean.drift[..fast]);
        let degree = recursion.graph.degree(drift, x);
        if fast == 0 {
            return Err(Withheld::inapplicable("There is no fast variable."));
        } else if degree == Degree::Free {
            return Err(Withheld::inapplicable("There is no h(y): the averaged f does not depend on x."));
        }
        let mut graph = recursion.graph.clone();
        let (step, exact_slope) = newton_step(&mut graph, state, drift, &reference, degree)?;
        let closed = degree == Degree::Affine && exact_slope;
        if closed {
            recursion.graph = graph.clone();
        }
        let tolerance = (!closed).then_some(if exact_slope { 1e-4 } else { 1e-8 });
        let is_only_root = |found: &Equilibrium| found.others.is_empty() && !found.is_held_by_projection;
        let tracker = if !closed && fast == state.len() && equilibrium.is_some_and(is_only_root) {
            // With no y, the target is the equilibrium, and needs no search.
            let root = graph.parameters(&reference);
            let error = graph.zip(Op::Sub, x, &root);
            Tracker::new(&mut graph, state, [drift, &error], None, &reference)?
        } else {
            Tracker::new(&mut graph, state, [drift, &step], tolerance, &reference[..fast])?
        };
        // The nearest starts nearly always show that there is a root. The far ones take long, and only the note needs them.
        if !closed && [2, SURVEY_STARTS].iter().all(|&count| tracker.survey(&reference, count).is_empty()) {
            let at = where_y_is(&reference[fast..]);
            return Err(Withheld::unreliable(format!(
                "No h(y) was found: the averaged f has no root in x{at}."
            )));
        }
        let target = target(recursion, closed);
        Ok(Self {
            operations: graph.reachable(&step).len(),
            target,
            closed_form: closed.then_some(step),
            tracker,
            reference,
            note: Rc::default(),
        })
    }

    /// What a reader must know if f̄(·, y) is seen to have several roots.
    pub fn note(&self) -> Option<&str> {
        let find = || {
            let roots = self.tracker.survey(&self.reference, SURVEY_STARTS);
            let first = roots.first()?;
            let apart = |root: &&Vec<f64>| {
                root.iter().zip(first).any(|(a, b)| (a - b).abs() > 1e-2 * (1.0 + b.abs()))
            };
            Some(format!(
                "h(y) is not unique: the averaged f vanishes at both x = {} and x = {}{}. The tracking error is \
                 measured from the root that Newton’s method reaches from each path’s own x.",
                point(first),
                point(roots.iter().find(apart)?),
                where_y_is(&self.reference[first.len()..])
            ))
        };
        if self.closed_form.is_some() { None } else { self.note.get_or_init(find).as_deref() }
    }
}

fn where_y_is(y: &[f64]) -> String {
    if y.is_empty() { String::new() } else { format!(" at y = {}", point(y)) }
}

/// What finding h(y) takes, as the formula of f shows.
fn target(recursion: &Recursion, closed: bool) -> Target {
    let (mut graph, f) = (recursion.graph.clone(), recursion.split(&recursion.drift).0);
    let seeds: Vec<(Node, Node)> = recursion.state.iter().map(|&input| (input, graph.input())).collect();
    let slopes = graph.directional_derivatives(f, &seeds);
    // Whether f̄ is a sum over the values of this noise, with the iterates in each term.
    let lists = |noise: &[Node]| {
        graph.degree(f, &recursion.state) > Degree::Affine && graph.degree(&slopes, noise) > Degree::Free
    };
    let draws = recursion.draw_inputs();
    let is_plain = |source: &Source| {
        let is_steered = source.is_controlled(&graph) && graph.degree(f, &[source.outcome]) > Degree::Free;
        !is_steered && !lists(&[source.outcome])
    };
    if lists(&draws) && graph.degree(f, &draws) > Degree::Affine {
        Target::Quadrature
    } else if !closed {
        Target::Searched
    } else if recursion.sources.iter().all(is_plain) {
        Target::Formula
    } else {
        Target::Sum
    }
}

/// (∂f̄/∂x)⁻¹ f̄, and whether that slope is the point's own rather than the one at `reference`.
fn newton_step(
    graph: &mut Graph,
    state: &[Node],
    drift: &[Node],
    reference: &[f64],
    degree: Degree,
) -> Finding<(Vec<Node>, bool)> {
    let fast = drift.len();
    let direction = graph.inputs(fast);
    let slope = graph.along(drift, state, &direction);
    let constant = degree == Degree::Affine && graph.degree(&slope, state) == Degree::Free;
    let unit = |axis: usize| (0..fast).map(move |i| f64::from(i == axis));

    if constant || fast > policy::MAX_PIVOTED {
        let points: Vec<f64> =
            (0..fast).flat_map(|axis| reference.iter().copied().chain(unit(axis))).collect();
        let columns = Evaluator::new(graph, &[state, &direction].concat(), &slope).batch(fast, &points);
        let inverse = linalg::inverse(&Matrix::from_vec(fast, fast, columns)).map_err(|_| {
            Withheld::inapplicable("There is no single h(y): the averaged f has a singular derivative in x.")
        })?;
        if fast > policy::MAX_PIVOTED {
            let step = graph.times(&linalg::rows(&inverse), drift);
            let is_affine = graph.degree(drift, state) <= Degree::Affine;
            return Ok((if is_affine { collapsed(graph, state, &step, reference) } else { step }, constant));
        }
    }
    let mut rows = vec![Vec::new(); fast];
    for axis in 0..fast {
        let seeds: Vec<(Node, Node)> =
            state.iter().zip(unit(axis)).map(|(&x, rate)| (x, graph.constant(rate))).collect();
        rows.iter_mut()
            .zip(graph.directional_derivatives(drift, &seeds))
            .for_each(|(row, entry)| row.push(entry));
    }
    rows.iter_mut().zip(drift).for_each(|(row, &value)| row.push(value));
    Ok((eliminate(graph, rows), true))
}

/// An affine `error` = x − h(y) as one product with y, in place of three.
fn collapsed(graph: &mut Graph, state: &[Node], error: &[Node], reference: &[f64]) -> Vec<Node> {
    let (field, fast) = (Field::new(graph, state, error), error.len());
    let slope = linalg::block(&field.jacobian(reference), (0, fast), (fast, state.len() - fast));
    let [there, centre] = [&field.at(reference), reference].map(|values| graph.parameters(values));
    let offsets = graph.zip(Op::Sub, state, &centre);
    let moved = graph.times(&linalg::rows(&slope), &offsets[fast..]);
    let change = graph.zip(Op::Add, &offsets, &moved);
    graph.zip(Op::Add, &change, &there)
}

/// Solves the system whose `rows` end in their right sides, choosing each pivot at run time.
fn eliminate(graph: &mut Graph, mut rows: Vec<Vec<Node>>) -> Vec<Node> {
    let size = rows.len();
    for pivot in 0..size {
        for other in pivot + 1..size {
            let [own, rival] = [pivot, other].map(|row| graph.abs(rows[row][pivot]));
            let swap = graph.less(own, rival);
            let (above, below) = rows.split_at_mut(other);
            for (upper, lower) in above[pivot].iter_mut().zip(&mut below[0]).skip(pivot) {
                (*upper, *lower) = (graph.select(swap, *lower, *upper), graph.select(swap, *upper, *lower));
            }
        }
        for other in (0..size).filter(|&other| other != pivot) {
            if graph.literal(rows[other][pivot]) == Some(0.0) {
                continue;
            }
            let factor = graph.div(rows[other][pivot], rows[pivot][pivot]);
            let shares = graph.zip(Op::Mul, &vec![factor; size + 1], &rows[pivot]);
            rows[other] = graph.zip(Op::Sub, &rows[other], &shares);
        }
    }
    (0..size).map(|row| graph.div(rows[row][size], rows[row][row])).collect()
}
