//! Which states of a finite Markov chain recur, and with what period.

use super::dense::Matrix;

/// What the pattern of possible moves says about a chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChainStructure {
    /// The classes that the chain never leaves, each in increasing order. The stationary law is unique
    /// exactly when there is one.
    pub closed_classes: Vec<Vec<usize>>,
    /// The number of states in no closed class.
    pub transient: usize,
    /// The longest period of a closed class: 1 for an aperiodic chain.
    pub period: usize,
}

impl ChainStructure {
    /// The structure of the chain that can move from each state to its `successors`.
    pub fn new(successors: &[Vec<usize>]) -> Self {
        let count = successors.len();
        let predecessors = reversed(successors);
        // A root reaches no earlier root, and every closed class holds one. So a root is in a closed
        // class unless it reaches a later root.
        let mut marks = vec![None; count];
        let roots: Vec<usize> =
            (0..count).filter(|&state| !flood(&predecessors, state, &mut marks).is_empty()).collect();
        marks.fill(None);
        let mut structure = Self { closed_classes: Vec::new(), transient: count, period: 1 };
        for &root in roots.iter().rev() {
            if !flood(&predecessors, root, &mut marks).is_empty() {
                structure.add_class(successors, root);
            }
        }
        structure.closed_classes.reverse();
        structure
    }

    /// The structure of the chain with this transition matrix, whose rows are the states left.
    pub fn of(transition: &Matrix) -> Self {
        let states = 0..transition.nrows();
        let successors = |from| states.clone().filter(|&to| transition[(from, to)] > 0.0).collect();
        Self::new(&states.clone().map(successors).collect::<Vec<_>>())
    }

    fn add_class(&mut self, successors: &[Vec<usize>], root: usize) {
        let mut depths = vec![None; successors.len()];
        flood(successors, root, &mut depths);
        let class: Vec<usize> = (0..depths.len()).filter(|&state| depths[state].is_some()).collect();
        let depth = |state: usize| depths[state].unwrap_or(0);
        let mut period = 0;
        for &from in &class {
            for &to in &successors[from] {
                period = common_divisor(period, depth(from) + 1 - depth(to));
            }
        }
        self.period = self.period.max(period);
        self.transient -= class.len();
        self.closed_classes.push(class);
    }
}

/// The classes of states that reach one another, by Kosaraju's method. Each is in increasing order, and comes after all that it reaches.
pub fn communicating_classes(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let (mut unseen, mut is_seen) = (reversed(successors), vec![false; successors.len()]);
    let mut finished = Vec::new();
    for root in 0..successors.len() {
        let mut path = if std::mem::replace(&mut is_seen[root], true) { Vec::new() } else { vec![root] };
        while let Some(&state) = path.last() {
            match unseen[state].pop() {
                Some(earlier) if !std::mem::replace(&mut is_seen[earlier], true) => path.push(earlier),
                Some(_) => {}
                None => finished.extend(path.pop()),
            }
        }
    }
    let mut marks = vec![None; successors.len()];
    let mut classes: Vec<_> =
        finished.iter().rev().map(|&root| flood(successors, root, &mut marks)).collect();
    classes.retain(|class| !class.is_empty());
    classes.iter_mut().for_each(|class| class.sort_unstable());
    classes
}

fn reversed(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (from, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|&to| predecessors[to].push(from));
    }
    predecessors
}

/// Marks the unmarked states that `root` reaches with their distance. Gives those states.
fn flood(edges: &[Vec<usize>], root: usize, depths: &mut [Option<usize>]) -> Vec<usize> {
    if depths[root].is_some() {
        return Vec::new();
    }
    depths[root] = Some(0);
    let mut queue = vec![root];
    let mut done = 0;
    while let Some(&from) = queue.get(done) {
        for &to in &edges[from] {
            if depths[to].is_none() {
                depths[to] = depths[from].map(|depth| depth + 1);
                queue.push(to);
            }
        }
        done += 1;
    }
    queue
}

/// The greatest common divisor.
pub fn common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
