//! Three ways through the recursion, in pieces short enough for a worker.

use serde::{Deserialize, Serialize};

use super::system::{System, pooled};
use crate::compiler::{Backend, Lanes, Program};
use crate::graph::{Graph, Node};
use crate::linalg::{Arithmetic, Floats, Matrix};
use crate::policy::{MAX_COMPILED_EXACT_STEP, MAX_EXACT_OPERATIONS, MAX_SQUARED_UNKNOWNS, UNCOMPILED_WEIGHT};
use crate::report::{Finding, Withheld, number};
use crate::scenario::Schedule;

/// The work in one task, and in one call of a compiled program.
const TASK_WORK: f64 = 1e8;
const CALL_WORK: f64 = 1e7;
/// Compiling a step takes about as long as this many steps.
const STEPS_PER_COMPILING: f64 = 5000.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Method {
    /// Step by step in a compiled program. The job's state then ends with the next step's sizes.
    Compiled(Program),
    /// Step by step in plain loops. The first task compiles a step that is small enough, so that no picture waits for it.
    Direct(System, Schedule),
    /// By binary digits of k, for constant steps. Holds the step's matrix to the power 2^digit. The job's
    /// state is then one column for each stop.
    Squaring { power: Vec<f64>, digit: u32 },
}

/// The next piece of an [`ExactRun`](super::ExactRun). It holds all that it needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExactTask {
    method: Method,
    law: Vec<f64>,
    part: usize,
    state: Vec<f64>,
    step: u64,
    /// The steps at which moments are still wanted, in increasing order.
    stops: Vec<u64>,
    /// The work of one step, or of one digit.
    unit_work: f64,
}

/// What an [`ExactTask`] found, and the task that follows it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExactOutcome {
    pub(super) reached: Vec<(u64, Vec<f64>)>,
    pub(super) rest: ExactTask,
}

impl ExactTask {
    /// The whole job, by the cheapest method.
    pub(super) fn new(
        system: &System,
        schedule: &Schedule,
        mut state: Vec<f64>,
        stops: Vec<u64>,
    ) -> Finding<Self> {
        let (steps, cost) = (stops.last().copied().unwrap_or(0) as f64, system.cost());
        let (law, part, width) = (system.law.clone(), system.part(), system.unknowns() + 1);
        let mut unit_work = if cost <= MAX_COMPILED_EXACT_STEP { cost } else { cost * UNCOMPILED_WEIGHT };
        let digit_work = UNCOMPILED_WEIGHT * (width as f64) * (width as f64) * (width + stops.len()) as f64;

        let method = if schedule.is_constant()
            && width <= MAX_SQUARED_UNKNOWNS
            && digit_work * libm::log2(steps + 1.0) < unit_work * steps
        {
            state.push(1.0);
            (state, unit_work) = (state.repeat(stops.len()), digit_work);
            Method::Squaring { power: system.matrix(&schedule.at(0)).as_slice().to_vec(), digit: 0 }
        } else if unit_work * steps > MAX_EXACT_OPERATIONS {
            return Err(Withheld::too_costly(format!(
                "Exact moments of this model are computed for at most {} steps, and the run has {}.",
                number((MAX_EXACT_OPERATIONS / unit_work).floor()),
                number(steps)
            )));
        } else {
            Method::Direct(system.clone(), schedule.clone())
        };
        Ok(Self { method, law, part, state, step: 0, stops, unit_work })
    }

    /// The work that is left, in compiled operations.
    pub(super) fn work(&self) -> f64 {
        let Some(&last) = self.stops.last() else { return 0.0 };
        self.unit_work
            * match self.method {
                Method::Squaring { digit, .. } => f64::from(u64::BITS - last.leading_zeros() - digit),
                Method::Direct(ref system, _) if system.cost() <= MAX_COMPILED_EXACT_STEP => {
                    last as f64 + STEPS_PER_COMPILING
                }
                _ => (last - self.step) as f64,
            }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.stops.is_empty()
    }

    /// Does this piece of the work.
    pub fn run(mut self, backend: &mut dyn Backend) -> ExactOutcome {
        if let Method::Direct(system, schedule) = &self.method
            && system.cost() <= MAX_COMPILED_EXACT_STEP
            && let Ok(program) = compile(system, schedule)
        {
            self.state.extend(schedule.at(self.step));
            self.method = Method::Compiled(program);
        }
        let units = |work: f64| (work / self.unit_work).max(1.0) as u64;
        let (budget, call) = (units(TASK_WORK), units(CALL_WORK));
        let mut executable =
            if let Method::Compiled(program) = &self.method { Some(backend.load(program)) } else { None };
        let end = self.step + budget;
        let mut reached = Vec::new();
        if let Method::Squaring { power, digit } = &mut self.method {
            let width = self.state.len() / self.stops.len();
            if square(power, digit, &mut self.state, &self.stops, budget) {
                let columns = self.state.chunks(width).map(|state| pooled(&self.law, self.part, state));
                reached = self.stops.drain(..).zip(columns).collect();
            }
            return ExactOutcome { reached, rest: self };
        }
        while let Some(&stop) = self.stops.first() {
            if stop == self.step {
                reached.push((self.stops.remove(0), pooled(&self.law, self.part, &self.state)));
                continue;
            }
            let steps = (stop.min(end) - self.step).min(call);
            if steps == 0 {
                break;
            }
            if let Some(executable) = &mut executable {
                let mut lanes = Lanes::new(self.state.len(), 1);
                self.state.iter().enumerate().for_each(|(slot, &value)| lanes.set(slot, 0, value));
                executable.run(&mut lanes, self.step, steps as u32);
                self.state.iter_mut().enumerate().for_each(|(slot, value)| *value = lanes.get(slot, 0));
            } else if let Method::Direct(system, schedule) = &self.method {
                for step in self.step..self.step + steps {
                    self.state = system.step(&mut Floats, &self.state, 1.0, &schedule.at(step));
                }
            }
            self.step += steps;
        }
        ExactOutcome { reached, rest: self }
    }
}

/// Applies up to `budget` binary digits of each stop to its column of `states`. True when none is left.
fn square(power: &mut Vec<f64>, digit: &mut u32, states: &mut [f64], stops: &[u64], budget: u64) -> bool {
    let width = states.len() / stops.len();
    let is_finished = |digit: u32| stops.iter().all(|stop| stop.checked_shr(digit).unwrap_or(0) == 0);
    let mut matrix = Matrix::from_vec(width, width, std::mem::take(power));
    for _ in 0..budget {
        if is_finished(*digit) {
            break;
        }
        for (state, _) in states.chunks_mut(width).zip(stops).filter(|(_, stop)| (**stop >> *digit) & 1 == 1)
        {
            let moved = &matrix * Matrix::from_vec(width, 1, state.to_vec());
            state.copy_from_slice(moved.as_slice());
        }
        matrix = &matrix * &matrix;
        *digit += 1;
    }
    *power = matrix.as_slice().to_vec();
    is_finished(*digit)
}

/// The step as a program. It finds the step sizes one step ahead, so that the moments never wait for `pow`.
fn compile(system: &System, schedule: &Schedule) -> Finding<Program> {
    let (mut nodes, count) = (Coefficients(Graph::new()), system.unknowns());
    let (slots, step_index, one) =
        (nodes.0.inputs(count + schedule.steps().len()), nodes.0.input(), nodes.literal(1.0));
    let (moments, sizes) = slots.split_at(count);
    let mut next = system.step(&mut nodes, moments, one, sizes);
    let next_index = nodes.0.add(step_index, one);
    next.extend(schedule.nodes(&mut nodes.0, next_index));
    let updates: Vec<_> = slots.iter().copied().zip(next).collect();
    Program::new(&mut nodes.0, &slots, Some(step_index), &updates)
}

/// A graph in which the coefficients 0 and 1 fold away, and all others can change without a recompile.
struct Coefficients(Graph);

impl Arithmetic for Coefficients {
    type Number = Node;

    fn literal(&mut self, value: f64) -> Node {
        if value == 0.0 || value == 1.0 { self.0.constant(value.abs()) } else { self.0.parameter(value) }
    }

    fn is_zero(&self, a: Node) -> bool {
        self.0.literal(a) == Some(0.0)
    }

    fn add(&mut self, a: Node, b: Node) -> Node {
        self.0.add(a, b)
    }

    fn mul(&mut self, a: Node, b: Node) -> Node {
        self.0.mul(a, b)
    }

    fn div(&mut self, a: Node, b: Node) -> Node {
        self.0.div(a, b)
    }
}
