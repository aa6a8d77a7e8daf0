//! Points of a box where a model is undefined, infinitely steep, or not twice differentiable.
//!
//! Sampling alone would step over them. But a formula can be rough only where the argument of a root, a
//! logarithm or an absolute value, or a divisor, is zero. Those zeros are located by bisection between
//! the samples, and the model is examined around each.

use super::Extent;

use crate::graph::{Definition, Function, Graph, Node, Op};
use crate::linalg::{Matrix, largest};
use crate::model::mean::{cube_point, limit_at, neighbours};
use crate::report::{Finding, Withheld};
use crate::theory::{Outcomes, Theory};

/// Roughly the operations that examining zeros may take.
const BUDGET: usize = 30_000_000;
/// The most zeros examined.
const MAX_SUSPECTS: usize = 24;

/// The first point found with each fault. Each pair is for f, g and the kernel in turn.
#[derive(Default)]
pub(super) struct Roughness {
    /// The value is infinite or undefined.
    pub undefined: [Option<Vec<f64>>; 3],
    /// The slope is unbounded nearby, as at a jump or at the cusp of √|x|.
    pub steep: [Option<Vec<f64>>; 3],
    /// The second derivative is missing or unbounded.
    pub bent: [Option<Vec<f64>>; 3],
}

/// Examines the box, given `points` that are spread over it.
pub(super) fn find(
    theory: &Theory,
    graph: &mut Graph,
    noise: &Outcomes,
    extent: &Extent,
    points: &[Vec<f64>],
) -> Finding<Roughness> {
    let (model, state) = (&theory.model, &theory.model.state);
    let drift = &model.mean.as_ref().map_err(Withheld::clone)?.given_outcomes;
    let probabilities: Vec<Node> =
        theory.probabilities().into_iter().filter(|&node| graph.value(node).is_none()).collect();
    let switches = switches(graph, &[&drift[..], &probabilities].concat(), state);
    let switches = noise.evaluator(graph, state, &switches);
    let cost = 100 * noise.next.len() * (switches.cost() + state.len());
    let most = (BUDGET / cost).clamp(1, MAX_SUSPECTS);
    let suspects = suspects(theory, extent, points, &|z| noise.values(&switches, z), most);

    let direction: Vec<f64> = cube_point(0, state.len()).iter().map(|share| 0.5 + share).collect();
    let direction = graph.parameters(&direction);
    let mut found = Roughness::default();
    for (part, nodes) in
        [&drift[..model.dim_x()], &drift[model.dim_x()..], &probabilities].into_iter().enumerate()
    {
        let slopes = graph.along(nodes, state, &direction);
        let bends = graph.along(&slopes, state, &direction);
        if graph.exhausted() {
            return Err(Withheld::too_costly("The model is too large to differentiate twice."));
        }
        let [values, slopes, bends] = [nodes, &slopes, &bends].map(|nodes| {
            let evaluator = noise.evaluator(graph, state, nodes);
            move |z: &[f64]| noise.values(&evaluator, z).as_slice().to_vec()
        });
        let first =
            |places: &[Vec<f64>], fault: &dyn Fn(&[f64]) -> bool| places.iter().find(|z| fault(z)).cloned();
        let undefined = |z: &[f64]| !largest(&values(z)).is_finite();
        found.undefined[part] = first(&suspects, &undefined).or_else(|| first(points, &undefined));
        found.steep[part] = first(&suspects, &|z| is_steep(extent, z, &values));
        found.bent[part] =
            first(&suspects, &|z| is_steep(extent, z, &slopes) || limit_at(z, &bends).is_none());
    }
    Ok(found)
}

/// Nodes that are zero wherever `roots` may be rough.
fn switches(graph: &mut Graph, roots: &[Node], state: &[Node]) -> Vec<Node> {
    let mut switches: Vec<Node> = graph.kinks(roots, state).iter().map(|kink| kink.switch).collect();
    for node in graph.reachable(roots) {
        match graph.definition(node) {
            Definition::Apply(Op::Div, [_, zero, _])
            | Definition::Apply(Op::Call(Function::Log), [zero, ..]) => {
                switches.extend(graph.value(zero).is_none().then_some(zero));
            }
            _ => {}
        }
    }
    switches
}

/// One zero of each switch at each outcome, up to `most`, with the equilibrium first if it is one.
fn suspects(
    theory: &Theory,
    extent: &Extent,
    points: &[Vec<f64>],
    switches: &dyn Fn(&[f64]) -> Matrix,
    most: usize,
) -> Vec<Vec<f64>> {
    let origin = vec![0.0; extent.ranges.len()];
    // A switch such as ‖y‖² touches zero without changing sign, and mostly does so at a special point.
    let special = [theory.point().ok(), Some(&origin[..])].into_iter().flatten().filter(|z| extent.holds(z));
    let places: Vec<&[f64]> = special.chain(points.iter().map(Vec::as_slice)).collect();
    let values: Vec<Matrix> = places.iter().map(|z| switches(z)).collect();
    let mut suspects: Vec<Vec<f64>> = Vec::new();
    for entry in 0..values[0].len() {
        let column: Vec<f64> = values.iter().map(|values| values[entry]).collect();
        let (size, side) = (column.iter().fold(0.0, |most, v| v.abs().max(most)), |sign: f64| {
            column.iter().position(|v| v * sign > 0.0)
        });
        let touching =
            column.iter().position(|value| value.abs() <= 1e-15 * size).map(|index| places[index].to_vec());
        let crossing =
            || Some(bisect(extent, places[side(-1.0)?], places[side(1.0)?], &|z| switches(z)[entry]));
        suspects.extend(
            touching.filter(|_| size > 0.0).or_else(crossing).filter(|zero| !suspects.contains(zero)),
        );
        if suspects.len() >= most || entry >= 50 * most {
            break;
        }
    }
    suspects
}

/// A zero of `switch` between a point where it is negative and one where it is positive.
fn bisect(extent: &Extent, below: &[f64], above: &[f64], switch: &dyn Fn(&[f64]) -> f64) -> Vec<f64> {
    let mut ends = [below.to_vec(), above.to_vec()];
    for _ in 0..60 {
        let middle: Vec<f64> = ends[0].iter().zip(&ends[1]).map(|(a, b)| (a + b) / 2.0).collect();
        let side = usize::from(switch(&middle) >= 0.0);
        ends[side] = middle;
    }
    let cleaned =
        |(&value, ends): (&f64, &[f64; 2])| if value.abs() < 1e-15 * largest(ends) { 0.0 } else { value };
    ends[1].iter().zip(&extent.ranges).map(cleaned).collect()
}

/// Whether the slope of `function` inside the box grows without bound towards `z`.
fn is_steep(extent: &Extent, z: &[f64], function: &dyn Fn(&[f64]) -> Vec<f64>) -> bool {
    let spread = |radius: f64| {
        let inside = |point: Vec<f64>| {
            let clamped =
                point.iter().zip(&extent.ranges).map(|(value, ends)| value.max(ends[0]).min(ends[1]));
            function(&clamped.collect::<Vec<_>>())
        };
        let samples: Vec<Vec<f64>> = neighbours(z, radius).into_iter().map(inside).collect();
        let gaps: Vec<f64> =
            samples.iter().flat_map(|sample| sample.iter().zip(&samples[0]).map(|(a, b)| a - b)).collect();
        (largest(&gaps), largest(&samples[0]))
    };
    let ((near, size), (far, _)) = (spread(1e-10), spread(1e-5));
    !near.is_finite() || near > 1.3e-5 * far + 1e-14 * size.max(largest(z))
}
