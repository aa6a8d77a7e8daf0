//! The tracking error x − h(y), where h(y) solves f̄(h(y), y) = 0.
//!
//! Where f̄ is affine in x, one Newton step from x is exact, and the error is a closed form. Otherwise
//! a damped Newton iteration starts from x. The iteration is a [`Program`], so it runs compiled.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::equilibrium::Equilibrium;
use super::mean::{Field, Mean};
use super::recursion::Recursion;
use crate::compiler::{Backend, Executable, Interpreter, Lanes, Program};
use crate::graph::{Degree, Evaluator, Graph, Node, Op};
use crate::linalg::{self, Matrix};
use crate::noise::Source;
use crate::policy::{self, Target};
use crate::report::{Finding, Withheld, point};

const MAX_ITERATIONS: usize = 80;
/// The distances on either side, in the size of x, from which further solutions are sought.
const SURVEY: [f64; 12] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 1e3, 1e6, 1e9, 1e12];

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
    /// What a reader must know if f̄(·, y) was seen to have several roots.
    pub note: Option<String>,
}

/// The slots of a search, which follow those of z.
struct Slots {
    /// x − h, as far as the search has come.
    error: Range<usize>,
    /// The step to try next.
    pending: Range<usize>,
    /// The least ‖f̄‖² so far. It is negative once the search has ended.
    least: usize,
}

/// The search for h(y).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tracker {
    /// One iteration.
    pub program: Rc<Program>,
    /// Where to start again if the search from x fails: x*, or else x₀.
    restart: Vec<f64>,
    size: usize,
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
        let tolerance = if exact_slope { 1e-4 } else { 1e-8 };
        let program = iteration(&mut graph, state, drift, &step, (!closed).then_some(tolerance))?;
        let tracker =
            Tracker { program: program.into(), restart: reference[..fast].to_vec(), size: state.len() };
        let note = if closed { None } else { tracker.survey(&reference)? };
        let target = target(recursion, closed);
        Ok(Self {
            operations: graph.reachable(&step).len(),
            target,
            closed_form: closed.then_some(step),
            tracker,
            note,
        })
    }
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

/// Tries the pending step. If ‖f̄‖ falls, it is taken and the next one is Newton's; if not, it is halved.
/// The search ends when Newton's step is below `tolerance` times the error, or at once without one.
fn iteration(
    graph: &mut Graph,
    state: &[Node],
    drift: &[Node],
    step: &[Node],
    tolerance: Option<f64>,
) -> Finding<Program> {
    let fast = drift.len();
    let (tracking_error, pending, least) = (graph.inputs(fast), graph.inputs(fast), graph.input());
    let slots = [state, &tracking_error, &pending, &[least]].concat();
    let [zero, ended] = [0.0, -1.0].map(|value| graph.constant(value));
    let Some(tolerance) = tolerance else {
        let updates: Vec<_> =
            tracking_error.iter().copied().zip(step.iter().copied()).chain([(least, ended)]).collect();
        return Program::new(graph, &slots, None, &updates);
    };

    let tried = graph.zip(Op::Add, &tracking_error, &pending);
    let root = graph.zip(Op::Sub, &state[..fast], &tried);
    let at_root: Vec<(Node, Node)> = state.iter().copied().zip(root.iter().copied()).collect();
    let both = graph.substitute(&[drift, step].concat(), &at_root);
    let (drift, newton) = both.split_at(fast);
    let residual = graph.dot(drift, drift);
    let better = graph.less(residual, least);

    // Where the slope vanishes, Newton's step is endless or undefined: follow the flow instead.
    let [length, place, error] = [newton, &root, &tried].map(|vector| graph.dot(vector, vector));
    let scale = graph.with(Op::Add, place, 1.0);
    let error = graph.min(error, scale);
    let longest = graph.with(Op::Mul, scale, 1e12);
    let usable = graph.less(length, longest);
    let [relative, floor] =
        [graph.with(Op::Mul, error, tolerance * tolerance), graph.with(Op::Mul, scale, 1e-29)];
    let enough = graph.add(relative, floor);
    let least_positive = graph.constant(f64::MIN_POSITIVE);
    let [short, solved] = [graph.less(length, enough), graph.less(residual, least_positive)];
    let done = graph.or(short, solved);

    let lowered = graph.select(done, ended, residual);
    let mut updates = vec![(least, graph.select(better, lowered, least))];
    for i in 0..fast {
        let next = graph.select(usable, newton[i], drift[i]);
        let last = graph.select(done, next, zero);
        let [taken, halved] = [graph.add(tried[i], last), graph.with(Op::Mul, pending[i], 0.5)];
        updates.push((tracking_error[i], graph.select(better, taken, tracking_error[i])));
        updates.push((pending[i], graph.select(better, next, halved)));
    }
    Program::new(graph, &slots, None, &updates)
}

impl Tracker {
    /// Reads z from the first slots of `lanes`, and writes x − h(y) from slot `target` on, or NaN where no
    /// h(y) is found. `kernel` is this tracker's program, loaded.
    pub fn track(&self, executable: &mut dyn Executable, lanes: &mut Lanes, target: usize) {
        let count = lanes.count();
        let Slots { error, pending, least } = self.slots();
        let mut work = Lanes::new(self.program.slots(), count);
        work.copy(0, lanes, 0..self.size);
        (0..count).for_each(|lane| work.set(least, lane, f64::INFINITY));
        let mut open: Vec<usize> = (0..count).collect();
        for iteration in 1..=2 * MAX_ITERATIONS {
            executable.run(&mut work, 0, 1);
            open.retain(|&lane| work.get(least, lane) >= 0.0);
            if open.is_empty() {
                break;
            }
            for &lane in open.iter().filter(|_| iteration == MAX_ITERATIONS) {
                work.set(least, lane, f64::INFINITY);
                for (i, start) in self.restart.iter().enumerate() {
                    work.set(error.start + i, lane, work.get(i, lane) - start);
                    work.set(pending.start + i, lane, 0.0);
                }
            }
        }
        open.iter().for_each(|&lane| error.clone().for_each(|slot| work.set(slot, lane, f64::NAN)));
        lanes.copy(target, &work, error);
    }

    fn slots(&self) -> Slots {
        let error = self.size..self.size + self.restart.len();
        let pending = error.end..error.end + error.len();
        Slots { least: pending.end, error, pending }
    }

    /// h(y) for each point (x, y) of `points`, searched from its x.
    pub fn solve(&self, points: &[Vec<f64>]) -> Vec<Option<Vec<f64>>> {
        let fast = self.restart.len();
        let mut lanes = Lanes::new(self.size + fast, points.len());
        for (lane, point) in points.iter().enumerate() {
            point.iter().enumerate().for_each(|(slot, &value)| lanes.set(slot, lane, value));
        }
        self.track(&mut *Interpreter.load(&self.program), &mut lanes, self.size);
        let root = |lane| (0..fast).map(|i| lanes.get(i, lane) - lanes.get(self.size + i, lane)).collect();
        (0..points.len())
            .map(root)
            .map(|root: Vec<f64>| linalg::largest(&root).is_finite().then_some(root))
            .collect()
    }

    /// Searches from points ever farther around `reference`, to see whether h has no value or several there.
    fn survey(&self, reference: &[f64]) -> Finding<Option<String>> {
        let (x, y) = reference.split_at(self.restart.len());
        let start = |trial: usize| {
            let reach = (1.0 + linalg::largest(x)) * SURVEY[trial / 2];
            let side = |i: usize| if trial & (1 << (i % 4)) == 0 { reach } else { -reach };
            x.iter().enumerate().map(|(i, x)| x + side(i)).chain(y.iter().copied()).collect()
        };
        let roots: Vec<Vec<f64>> =
            self.solve(&(0..2 * SURVEY.len()).map(start).collect::<Vec<_>>()).into_iter().flatten().collect();
        let at = if y.is_empty() { String::new() } else { format!(" at y = {}", point(y)) };
        let first = roots.first().ok_or_else(|| {
            Withheld::unreliable(format!("No h(y) was found: the averaged f has no root in x{at}."))
        })?;
        let apart =
            |root: &&Vec<f64>| root.iter().zip(first).any(|(a, b)| (a - b).abs() > 1e-2 * (1.0 + b.abs()));
        Ok(roots.iter().find(apart).map(|other| {
            format!(
                "h(y) is not unique: the averaged f vanishes at both x = {} and x = {}{at}. The tracking error is \
                 measured from the root that Newton’s method reaches from each path’s own x.",
                point(first),
                point(other)
            )
        }))
    }
}
