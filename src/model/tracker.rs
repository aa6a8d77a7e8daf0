//! The damped Newton search for h(y), at many points at once. Its iteration is a [`Program`], so it runs compiled.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::compiler::{Backend, Executable, Interpreter, Lanes, Program};
use crate::graph::{Graph, Node, Op};
use crate::linalg;
use crate::report::Finding;

const MAX_ITERATIONS: usize = 80;
/// Moving a search to other lanes costs about so many operations.
const MOVING_COST: usize = 200;
/// The distances on either side, in the size of x, from which further solutions are sought.
const SURVEY: [f64; 12] = [0.0625, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 1e3, 1e6, 1e9, 1e12];
pub(super) const SURVEY_STARTS: usize = 2 * SURVEY.len();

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
    /// The search for a root of `drift` in its first inputs, by Newton's `step`. With no `tolerance`, one step is exact.
    pub(super) fn new(
        graph: &mut Graph,
        state: &[Node],
        [drift, step]: [&[Node]; 2],
        tolerance: Option<f64>,
        restart: &[f64],
    ) -> Finding<Self> {
        let program = iteration(graph, state, drift, step, tolerance)?.into();
        Ok(Self { program, restart: restart.to_vec(), size: state.len() })
    }

    /// Reads z from the first slots of `lanes`, and writes x − h(y) from slot `target` on, or NaN where no
    /// h(y) is found. `executable` is this tracker's program, loaded.
    pub fn track(&self, executable: &mut dyn Executable, lanes: &mut Lanes, target: usize) {
        let count = lanes.count();
        let Slots { error, pending, least } = self.slots();
        let mut work = Lanes::new(self.program.slots(), count);
        work.copy(0, lanes, 0..self.size);
        (0..count).for_each(|lane| work.set(least, lane, f64::INFINITY));
        let mut open: Vec<usize> = (0..count).collect();
        // For each lane of the work, the one that it stands for.
        let mut owners = open.clone();
        let deliver = |lanes: &mut Lanes, work: &Lanes, owners: &[usize]| {
            if owners.len() == count {
                return lanes.copy(target, work, error.clone());
            }
            for (lane, &owner) in owners.iter().enumerate() {
                (0..error.len()).for_each(|i| lanes.set(target + i, owner, work.get(error.start + i, lane)));
            }
        };
        for iteration in 1..=2 * MAX_ITERATIONS {
            executable.run(&mut work, 0, 1);
            open.retain(|&lane| work.get(least, lane) >= 0.0);
            if open.is_empty() {
                break;
            }
            // The searches that have ended give up their lanes, so that a few slow ones do not cost as much as all.
            let freed = owners.len() - open.len().next_multiple_of(2).min(owners.len());
            if 4 * freed >= owners.len() && freed * self.program.cost() > MOVING_COST * owners.len() {
                deliver(lanes, &work, &owners);
                let mut fewer = Lanes::new(self.program.slots(), open.len());
                for (new, lane) in open.iter_mut().enumerate() {
                    (0..=least).for_each(|slot| fewer.set(slot, new, work.get(slot, *lane)));
                    (owners[new], *lane) = (owners[*lane], new);
                }
                owners.truncate(open.len());
                work = fewer;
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
        deliver(lanes, &work, &owners);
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

    /// The roots that are found from the first `count` of some points ever farther around `reference`.
    pub(super) fn survey(&self, reference: &[f64], count: usize) -> Vec<Vec<f64>> {
        let (x, y) = reference.split_at(self.restart.len());
        let start = |trial: usize| {
            let reach = (1.0 + linalg::largest(x)) * SURVEY[trial / 2];
            let side = |i: usize| if trial & (1 << (i % 4)) == 0 { reach } else { -reach };
            x.iter().enumerate().map(|(i, x)| x + side(i)).chain(y.iter().copied()).collect()
        };
        self.solve(&(0..count).map(start).collect::<Vec<_>>()).into_iter().flatten().collect()
    }
}
