//! The equilibrium z*, where the averaged drift vanishes, found with no help from the user.
//!
//! An affine drift is solved in closed form. Any other is searched by Newton's method from the start and
//! from points around it, and the mean flow from the start chooses among the roots. Where a projection holds the
//! iterates back, the same search runs on the projected drift.

mod existence;
mod flow;
mod newton;
mod search;

use super::mean::{Field, Mean};
use super::recursion::Recursion;
use crate::graph::{Degree, Graph, Node, Op};
use crate::linalg::{self, Matrix, largest};
use crate::report::{Finding, Remark, Withheld, point};
use crate::scenario::Part;
use search::Root;

/// An isolated point at which the mean flow rests: a root of F̄, or a point at which it pushes against a projection.
#[derive(Clone, Debug)]
pub struct Equilibrium {
    /// z* = (x*, y*).
    pub point: Vec<f64>,
    /// J, the Jacobian of F̄ there. There is none at a kink, or on the edge of a projection's region.
    pub jacobian: Finding<Matrix>,
    /// The other isolated roots that were found. A search may miss some.
    pub others: Vec<Vec<f64>>,
    /// False if the mean flow, at the scenario's ratio of steps, leads away from it.
    pub attracting: bool,
    /// Whether F̄ does not vanish there, and only a projection keeps the iterates in place.
    pub is_held_by_projection: bool,
}

impl Equilibrium {
    /// The equilibrium that the mean flow reaches from the start. Failing that, the nearest one that
    /// attracts, and failing that, the nearest.
    pub(super) fn find(recursion: &Recursion, mean: &Mean) -> Finding<Self> {
        if let Some(reason) = &mean.slow_withheld {
            return Err(reason.clone());
        }
        let mut graph = recursion.graph.clone();
        let field = Field::new(&mut graph, &recursion.state, &mean.drift);
        if graph.exhausted() {
            return Err(Withheld::too_costly("The averaged drift is too large to differentiate."));
        }
        let speeds = flow::speeds(recursion);
        let origin = vec![0.0; recursion.state.len()];
        let offset = field.at(&origin);
        let affine = graph.degree(&mean.drift, &recursion.state) <= Degree::Affine;
        let roots = if affine && largest(&offset).is_finite() {
            affine_root(&field.jacobian(&origin), &offset).map(|point| {
                let mut root = Root::new(&field, point);
                root.judge(&field, &speeds);
                vec![root]
            })
        } else {
            search::roots(recursion, &field, &speeds)
        };
        let mut chosen = roots.and_then(|roots| choose(recursion, roots));
        if recursion.layout.projections().next().is_some()
            && !chosen.as_ref().is_ok_and(|chosen| chosen.0.attracting)
        {
            let projected = projected_drift(&mut graph, recursion, &mean.drift, &field);
            let roots =
                search::roots(recursion, &Field::new(&mut graph, &recursion.state, &projected), &speeds);
            chosen = roots.and_then(|roots| choose(recursion, roots)).or(chosen);
        }
        let (Root { point, jacobian, attracting, .. }, others) = chosen?;
        let is_held_by_projection =
            clearance(recursion, &point) <= edge_width(&point) && !newton::is_root(&field, &point, 4.0);
        let jacobian = local_jacobian(recursion, &point, jacobian);
        Ok(Self { point, jacobian, attracting, others, is_held_by_projection })
    }

    /// As [`Self::find`], given what was `found` under other steps. They cannot move an affine drift's one root.
    pub(super) fn find_again(recursion: &Recursion, mean: &Mean, found: Option<&Self>) -> Finding<Self> {
        if let Some(found @ Self { jacobian: Ok(jacobian), .. }) = found
            && recursion.layout.projections().next().is_none()
            && recursion.graph.degree(&mean.drift, &recursion.state) <= Degree::Affine
            && let Some(attracting) = flow::attracts(jacobian, &flow::speeds(recursion))
        {
            return Ok(Self { attracting, ..found.clone() });
        }
        Self::find(recursion, mean)
    }

    /// What a reader must know before trusting errors measured from this point.
    pub fn notes(&self) -> Vec<Remark> {
        let mut notes = Vec::new();
        let here = point(&self.point);
        if !self.others.is_empty() {
            let mut others: Vec<String> = self.others.iter().take(3).map(|other| point(other)).collect();
            others.extend((self.others.len() > 3).then(|| "more".into()));
            notes.push(Remark::new(
                "several equilibria",
                format!(
                    "There are several equilibria. Errors and theory refer to {here}, and noise may carry \
                 paths to another: {}.",
                    others.join(", ")
                ),
            ));
        }
        if !self.attracting {
            notes.push(Remark::new("no attraction", format!(
                "The equilibrium {here} does not attract the mean flow at this ratio of the steps, so paths \
                 do not settle there."
            )));
        }
        notes
    }
}

/// (z − Π(z − s F̄))/s, which is F̄ well inside the regions, and vanishes just where the projected flow rests. Any s > 0
/// gives those points. One for each variable, from its slopes, keeps the search free of units.
fn projected_drift(graph: &mut Graph, recursion: &Recursion, drift: &[Node], field: &Field) -> Vec<Node> {
    let slopes = linalg::rows(&newton::finite_jacobian(field, &recursion.start));
    let mut lengths = Vec::new();
    for (_, places) in recursion.layout.variables() {
        let own: Vec<f64> = places.clone().map(|place| slopes[place][place]).collect();
        let length =
            graph.parameter(Some(1.0 / largest(&own)).filter(|length| length.is_normal()).unwrap_or(1.0));
        lengths.extend(places.map(|_| length));
    }
    let steps = graph.zip(Op::Mul, &lengths, drift);
    let moved = graph.zip(Op::Sub, &recursion.state, &steps);
    let projected = recursion.layout.project(graph, &moved);
    let taken = graph.zip(Op::Sub, &recursion.state, &projected);
    let taken = graph.zip(Op::Div, &taken, &lengths);
    (0..drift.len())
        .map(|place| if projected[place] == moved[place] { drift[place] } else { taken[place] })
        .collect()
}

/// The root of `offset` + J z.
fn affine_root(jacobian: &Matrix, offset: &[f64]) -> Finding<Vec<f64>> {
    let target = Matrix::from_vec(offset.len(), 1, offset.iter().map(|value| 0.0 - value).collect());
    if let Ok(root) = linalg::solve(jacobian, &target) {
        return Ok(root.as_slice().iter().map(|value| value + 0.0).collect());
    }
    let inverse = linalg::pseudo_inverse(jacobian).map_err(|failure| failure.withholds("The equilibrium"))?;
    let missed = jacobian * (inverse * &target) - &target;
    Err(Withheld::no_equilibrium(if largest(missed.as_slice()) <= 1e-8 * largest(offset) {
        "There is no isolated equilibrium: the averaged drift is affine with a singular Jacobian, and \
         vanishes on a whole line or plane."
    } else {
        "There is no equilibrium: the averaged drift is affine with a singular Jacobian, and never vanishes."
    }))
}

/// The root to measure errors from, and the others at which the iterates could rest.
fn choose(recursion: &Recursion, roots: Vec<Root>) -> Finding<(Root, Vec<Vec<f64>>)> {
    let (mut usable, mut refusal) = (Vec::new(), Withheld::no_equilibrium("No equilibrium was found."));
    for root in roots {
        match admit(recursion, &root.point) {
            Ok(()) => usable.push(root),
            Err(reason) if root.reached && root.attracting => return Err(reason),
            Err(reason) => refusal = reason,
        }
    }
    let rank = |root: &Root| (!root.attracting, !root.reached, distance(&root.point, &recursion.start));
    let better =
        |best: usize, next: usize| if rank(&usable[next]) < rank(&usable[best]) { next } else { best };
    let best = (0..usable.len()).reduce(better).ok_or(refusal)?;
    Ok((usable.remove(best), usable.into_iter().map(|root| root.point).collect()))
}

/// Fails for a root that the iterates cannot rest at.
fn admit(recursion: &Recursion, root: &[f64]) -> Finding<()> {
    if clearance(recursion, root) < -edge_width(root) {
        return Err(Withheld::no_equilibrium(format!(
            "The averaged drift vanishes at {}, outside the projection’s region, and no point was found \
             on the region’s edge at which paths rest.",
            point(root)
        )));
    }
    for source in recursion.sources.iter().filter(|source| source.is_controlled(&recursion.graph)) {
        recursion.stationary_at(source, root).map_err(|reason| {
            Withheld::no_equilibrium(format!(
                "There is no equilibrium at which the noise is a proper chain. {reason}"
            ))
        })?;
    }
    Ok(())
}

fn local_jacobian(recursion: &Recursion, root: &[f64], jacobian: Option<Matrix>) -> Finding<Matrix> {
    let here = point(root);
    if clearance(recursion, root) <= edge_width(root) {
        return Err(Withheld::inapplicable(format!(
            "The equilibrium {here} lies on the edge of the projection’s region, where the recursion has no \
             linear approximation."
        )));
    }
    if let Some(part) = Part::ALL
        .into_iter()
        .find(|&part| !recursion.layout.places(part).is_empty() && recursion.moving(part).is_empty())
    {
        return Err(Withheld::inapplicable(format!(
            "No step changes {}. Make it a param to get the theory of the rest.",
            part.name()
        )));
    }
    if recursion.reads_steps() && !is_smooth_in_steps(recursion, root) {
        return Err(Withheld::inapplicable(
            "The drift has no derivative in the step sizes at 0, so what they add to it may outweigh the noise.",
        ));
    }
    jacobian.ok_or_else(|| {
        Withheld::inapplicable(format!(
            "The averaged drift has a kink at the equilibrium {here}, so it has no Jacobian there."
        ))
    })
}

/// Whether the drift's slope in the steps is finite as they go to 0, unlike that of a root of a step.
fn is_smooth_in_steps(recursion: &Recursion, root: &[f64]) -> bool {
    let mut graph = recursion.graph.clone();
    let kinks = graph.kinks(&recursion.actual_drift, &recursion.step_inputs);
    let switches: Vec<Node> = kinks
        .iter()
        .filter(|kink| matches!(kink.op, Op::Sqrt | Op::Call(_)))
        .map(|kink| kink.switch)
        .collect();
    let zero = graph.constant(0.0);
    let vanished: Vec<(Node, Node)> = recursion.step_inputs.iter().map(|&input| (input, zero)).collect();
    let switches = graph.substitute(&switches, &vanished);
    recursion.at_point(&mut graph, &switches, root).into_iter().all(|switch| graph.value(switch) != Some(0.0))
}

/// The distance from the edge of a region within which rounding decides the side.
fn edge_width(root: &[f64]) -> f64 {
    1e-13 * largest(root)
}

/// How far `z` lies inside the projections' regions: negative outside, and infinite if there are none.
fn clearance(recursion: &Recursion, z: &[f64]) -> f64 {
    let depths = recursion.layout.projections().map(|(region, places)| region.depth(&z[places]));
    depths.fold(f64::INFINITY, f64::min)
}

/// The largest difference between the coordinates of two points.
fn distance(a: &[f64], b: &[f64]) -> f64 {
    largest(&shifted(a, -1.0, b))
}

/// z + length · step.
fn shifted(z: &[f64], length: f64, step: &[f64]) -> Vec<f64> {
    z.iter().zip(step).map(|(z, step)| z + length * step).collect()
}
