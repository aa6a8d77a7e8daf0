//! The variables of a model, and where each lies in the vector z of all their numbers.

use std::ops::Range;

use crate::formula::canonical_name;
use crate::formula::unicode::greek_letter;
use crate::graph::{Graph, Node, Op};
use crate::sorting::distinct;

/// One of the two views that the theory of two time scales, and the reports, have of the variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// x, which stacks the fast variables.
    X,
    /// y, which stacks the slow ones.
    Y,
}

impl Part {
    /// Both, in their order in z.
    pub const ALL: [Self; 2] = [Self::X, Self::Y];

    /// `x` or `y`.
    pub fn name(self) -> &'static str {
        self.pick("x", "y")
    }

    /// The one of two things that belongs to this part.
    pub fn pick<T>(self, x: T, y: T) -> T {
        if self == Self::X { x } else { y }
    }
}

/// A variable that the steps move.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its name in formulas.
    pub name: String,
    /// The length along each index. A number is a vector of one.
    pub shape: Vec<usize>,
    /// The centre of its starting values, with the last index running fastest.
    pub start: Vec<f64>,
    /// The dotted path of that start in the document.
    pub start_path: String,
    /// The place of its step size in the [`Schedule`](super::Schedule).
    pub step: usize,
    /// The set that it is projected onto after each step.
    pub projection: Option<Region>,
    /// The view that it belongs to.
    pub part: Part,
}

impl Variable {
    /// The indices, from 1, of the entry at `index`, from 0.
    pub fn indices(&self, mut index: usize) -> Vec<usize> {
        let mut indices = vec![0; self.shape.len()];
        for (own, length) in indices.iter_mut().zip(&self.shape).rev() {
            (*own, index) = (index % length + 1, index / length);
        }
        indices
    }

    /// The entry, from 0, that has these `indices`. A single one counts through all entries.
    fn entry(&self, indices: &[usize]) -> Option<usize> {
        let flat = [self.start.len()];
        let shape = if indices.len() == 1 { &flat[..] } else { &self.shape };
        let within = |entry: usize, (&index, &length): (&usize, &usize)| {
            (1..=length).contains(&index).then(|| entry * length + index - 1)
        };
        indices.iter().zip(shape).try_fold(0, within).filter(|_| indices.len() == shape.len())
    }
}

/// A set that a variable is projected onto.
#[derive(Clone, Debug, PartialEq)]
pub enum Region {
    /// Each coordinate is clamped. An open side is infinite.
    Box {
        /// The lower end of each coordinate.
        min: Vec<f64>,
        /// The upper end of each coordinate.
        max: Vec<f64>,
    },
    /// A Euclidean ball.
    Ball {
        /// Its centre.
        center: Vec<f64>,
        /// Its radius, which is positive.
        radius: f64,
    },
}

impl Region {
    /// How far `point` lies inside the region. It is negative outside.
    pub fn depth(&self, point: &[f64]) -> f64 {
        match self {
            Self::Box { min, max } => {
                let depths =
                    point.iter().zip(min.iter().zip(max)).map(|(at, (min, max))| (at - min).min(max - at));
                depths.fold(f64::INFINITY, f64::min)
            }
            Self::Ball { center, radius } => {
                radius - point.iter().zip(center).map(|(at, center)| at - center).fold(0.0, libm::hypot)
            }
        }
    }

    /// The point of the region that is nearest to `point`.
    pub(crate) fn project(&self, graph: &mut Graph, point: &[Node]) -> Vec<Node> {
        match self {
            Self::Box { min, max } => {
                let [min, max] = [min, max].map(|ends| graph.parameters(ends));
                let raised = graph.zip(Op::Max, point, &min);
                graph.zip(Op::Min, &raised, &max)
            }
            Self::Ball { center, radius } => {
                let (center, radius) = (graph.parameters(center), graph.parameter(*radius));
                let offsets = graph.zip(Op::Sub, point, &center);
                let square = graph.dot(&offsets, &offsets);
                let distance = graph.sqrt(square);
                let [outside, shrink] = [graph.less(radius, distance), graph.div(radius, distance)];
                let pulled = |i: usize| {
                    let on_edge = graph.mul_add(shrink, offsets[i], center[i]);
                    graph.select(outside, on_edge, point[i])
                };
                (0..point.len()).map(pulled).collect()
            }
        }
    }

    /// The least and the greatest value of one coordinate within the region.
    fn limits(&self, index: usize) -> [f64; 2] {
        match self {
            Self::Box { min, max } => [min[index], max[index]],
            Self::Ball { center, radius } => [center[index] - radius, center[index] + radius],
        }
    }
}

/// The variables, one after another in z: those of x, then those of y.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    variables: Vec<Variable>,
}

/// What a name such as `y` or `x2` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    /// The name of the variable.
    pub variable: &'a str,
    /// The component's number, from 1, or `None` for the whole variable.
    pub component: Option<usize>,
}

impl<'a> Reference<'a> {
    /// `name` as the variable called `variable`, or as one of its components.
    fn to(variable: &'a str, name: &str) -> Option<Self> {
        let number =
            name.strip_prefix(variable).filter(|rest| rest.bytes().all(|digit| digit.is_ascii_digit()))?;
        Some(Self { variable, component: (!number.is_empty()).then(|| number.parse().unwrap_or(usize::MAX)) })
    }
}

impl Layout {
    /// The layout of `variables`. Within each part they keep their order.
    pub(crate) fn new(variables: Vec<Variable>) -> Self {
        let (x, y): (Vec<_>, Vec<_>) = variables.into_iter().partition(|variable| variable.part == Part::X);
        Self { variables: [x, y].concat() }
    }

    /// Each variable with its places in z.
    pub fn variables(&self) -> impl Iterator<Item = (&Variable, Range<usize>)> {
        self.variables.iter().scan(0, |end, variable| {
            let start = std::mem::replace(end, *end + variable.start.len());
            Some((variable, start..*end))
        })
    }

    /// The variable with this name, and its places.
    pub fn variable(&self, name: &str) -> Option<(&Variable, Range<usize>)> {
        self.variables().find(|(variable, _)| variable.name == name)
    }

    /// For each place in z, its variable and its index within that.
    pub fn coordinates(&self) -> impl Iterator<Item = (&Variable, usize)> {
        self.variables
            .iter()
            .flat_map(|variable| (0..variable.start.len()).map(move |index| (variable, index)))
    }

    /// The places of x or of y. There may be none.
    pub fn places(&self, part: Part) -> Range<usize> {
        let size = |part: Part| -> usize {
            self.variables
                .iter()
                .filter(|variable| variable.part == part)
                .map(|variable| variable.start.len())
                .sum()
        };
        let fast = size(Part::X);
        part.pick(0..fast, fast..fast + size(Part::Y))
    }

    /// For each place in z, its entry among those that are `given` for some variables by name.
    pub fn arranged<T: Copy>(&self, given: &[(String, Vec<T>)]) -> Vec<Option<T>> {
        self.coordinates()
            .map(|(variable, index)| {
                given.iter().find(|(name, _)| *name == variable.name).map(|(_, entries)| entries[index])
            })
            .collect()
    }

    /// Whether the variables are just the parts, under their names.
    pub fn is_x_and_y(&self) -> bool {
        self.variables.iter().all(|variable| variable.name == variable.part.name())
    }

    /// The centre of the starting points.
    pub fn start(&self) -> Vec<f64> {
        self.variables.iter().flat_map(|variable| &variable.start).copied().collect()
    }

    /// The diagonal of D: for each place in z, the one of `sizes` that is its variable's step.
    pub fn step_sizes<T: Copy>(&self, sizes: &[T]) -> Vec<T> {
        self.coordinates().map(|(variable, _)| sizes[variable.step]).collect()
    }

    /// The places in the schedule of the steps that move x, in increasing order.
    pub fn steps_of_x(&self) -> Vec<usize> {
        let fast = self.variables.iter().filter(|variable| variable.part == Part::X);
        distinct(fast.map(|variable| variable.step).collect())
    }

    /// The places in the schedule of the steps of x and of y. A missing part takes the other's, and an x with several
    /// takes its first variable's.
    pub fn steps_of_parts(&self) -> [usize; 2] {
        [self.variables.first(), self.variables.last()]
            .map(|variable| variable.map_or(0, |variable| variable.step))
    }

    /// Each projection's region, with the places that it confines.
    pub fn projections(&self) -> impl Iterator<Item = (&Region, Range<usize>)> {
        self.variables().filter_map(|(variable, places)| Some((variable.projection.as_ref()?, places)))
    }

    /// `z` with each variable projected onto its region.
    pub(crate) fn project(&self, graph: &mut Graph, z: &[Node]) -> Vec<Node> {
        let mut projected = z.to_vec();
        for (region, places) in self.projections() {
            projected[places.clone()].copy_from_slice(&region.project(graph, &z[places]));
        }
        projected
    }

    /// The interval to which the projections confine each coordinate. Its ends may be infinite.
    pub fn limits(&self) -> Vec<[f64; 2]> {
        let open = [f64::NEG_INFINITY, f64::INFINITY];
        self.coordinates()
            .map(|(variable, index)| variable.projection.as_ref().map_or(open, |region| region.limits(index)))
            .collect()
    }

    /// The variable that `name`, in its canonical spelling, stands for or is a component of.
    pub fn refer(&self, name: &str) -> Option<Reference<'_>> {
        let references = self.variables.iter().filter_map(|variable| Reference::to(&variable.name, name));
        references.max_by_key(|reference| reference.variable.len())
    }

    /// The variable that `text` names, with the entry from 0 if it names one: `θ`, `theta2`, `V_2`, `Q(1, 2)`, `Q[1][2]` or
    /// `Q_{1,2}`.
    pub fn locate(&self, text: &str) -> Option<(&Variable, Option<usize>)> {
        let (name, indices) = name_and_indices(text)?;
        let found = self.refer(&name)?;
        let (variable, _) = self.variable(found.variable)?;
        let indices: Vec<usize> = found.component.into_iter().chain(indices).collect();
        Some((variable, if indices.is_empty() { None } else { Some(variable.entry(&indices)?) }))
    }

    /// The name of the variable at a place in z. If wanted, it has the indices of that entry, as in `Q(1, 2)`.
    pub(crate) fn coordinate_name(&self, place: usize, with_indices: bool) -> String {
        let Some((variable, index)) = self.coordinates().nth(place) else { return String::new() };
        let name = greek_letter(&variable.name).map_or(variable.name.clone(), String::from);
        let indices: Vec<String> = variable.indices(index).iter().map(usize::to_string).collect();
        if with_indices && variable.start.len() > 1 {
            format!("{name}({})", indices.join(", "))
        } else {
            name
        }
    }

    /// The part that `name` stands for or is a component of, whether or not the model has that part.
    pub fn refer_to_part(name: &str) -> Option<(Part, Reference<'static>)> {
        Part::ALL.into_iter().find_map(|part| Some((part, Reference::to(part.name(), name)?)))
    }

    /// Whether nothing else may be called `name`. The names of the two parts are taken even where one is missing.
    pub fn reserves(&self, name: &str) -> bool {
        self.refer(name).is_some() || Self::refer_to_part(name).is_some()
    }
}

/// A name in its canonical spelling, and the whole numbers in any brackets after it.
pub(crate) fn name_and_indices(text: &str) -> Option<(String, Vec<usize>)> {
    let text = text.trim().trim_matches('$');
    let is_list = |at: &usize| !text[*at..].starts_with('{') || text[*at..].contains(',');
    let (name, rest) = text.split_at(text.find(['(', '[', '{']).filter(is_list).unwrap_or(text.len()));
    let numbers = rest.split(|mark: char| "()[]{}, ".contains(mark)).filter(|number| !number.is_empty());
    let indices = numbers.map(|number| number.parse().ok()).collect::<Option<_>>()?;
    Some((canonical_name(name.trim_end_matches(['_', ' '])), indices))
}
