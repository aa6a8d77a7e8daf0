//! The equilibrium z*, where the averaged drift vanishes, found with no help from the user.
//!
//! An affine drift is solved in closed form. Any other is searched by Newton's method from the start and
//! from points around it, and the mean flow from the start chooses among the roots.

mod flow;
mod newton;
mod search;

use super::mean::{Field, Mean};
use super::recursion::Recursion;
use crate::graph::Degree;
use crate::linalg::{self, Matrix, largest};
use crate::report::{Finding, Remark, Withheld, point};
use search::Root;

/// An isolated root of F̄.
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
            vec![Root::new(&field, &speeds, affine_root(&field.jacobian(&origin), &offset)?)]
        } else {
            search::roots(recursion, &field, &speeds)?
        };

        let (Root { point, jacobian, attracting, .. }, others) = choose(recursion, roots)?;

        let jacobian = local_jacobian(recursion, &point, jacobian);
        Ok(Self { point, jacobian, attracting, others })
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
            "The averaged drift vanishes at {}, outside the projection’s region, so paths settle on the \
             region’s edge instead. Widen the region to get the theory.",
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
    jacobian.ok_or_else(|| {
        Withheld::inapplicable(format!(
            "The averaged drift has a kink at the equilibrium {here}, so it has no Jacobian there."
        ))
    })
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
