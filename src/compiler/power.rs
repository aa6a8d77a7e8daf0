//! aᵇ as a short run of primitives, to within 3·10⁻¹³ of its value. Rare arguments, such as a negative base, go to
//! `libm` itself.

use super::elementary::{exp, log_in_range, rounded};
use super::standard::MAX_EXPONENT;
use crate::graph::{Function, Graph, Node, Op};

/// The bits of a mantissa that pick its row.
const BITS: u8 = 10;
/// The largest exponent that five terms of the binomial series are then enough for.
const MAX_TABLED: f64 = 11.0;
/// The most exponents with tables of their own. More would crowd each other out of the cache.
const MAX_TABLES: usize = 4;

/// The powers of one step. Those with the same known exponent share what is worked out for it.
#[derive(Default)]
pub(super) struct Powers(Vec<Tabled>);

/// What is worked out for one exponent b.
struct Tabled {
    exponent: Node,
    /// The tables of (2ᵉ)ᵇ and of a mantissa's power.
    tables: [u32; 2],
    binomials: Vec<Node>,
}

impl Powers {
    /// aᵇ = exp(b log a), unless b has tables.
    pub fn expand(&mut self, graph: &mut Graph, base: Node, exponent: Node) -> Node {
        let value = match self.tabled(graph, exponent) {
            Some(tabled) => tabled.power(graph, base),
            None => {
                let log =
                    if graph.value(base).is_some() { graph.log(base) } else { log_in_range(graph, base) };
                let product = graph.mul(exponent, log);
                exp(graph, product)
            }
        };
        graph.apply(Op::LibmFallback(Function::Pow), &[value, base, exponent])
    }

    /// A slider's value must not shape the code, so it has tables however large it is.
    fn tabled(&mut self, graph: &mut Graph, exponent: Node) -> Option<&Tabled> {
        let is_new = self.0.iter().all(|tabled| tabled.exponent != exponent);
        let is_large = graph.literal(exponent).is_some_and(|value| value.abs() > MAX_TABLED);
        if is_new && !is_large && self.0.len() < MAX_TABLES {
            self.0.extend(Tabled::new(graph, exponent));
        }
        self.0.iter().find(|tabled| tabled.exponent == exponent)
    }
}

impl Tabled {
    /// The tables are NaN where a or aᵇ is beyond about 10^±³⁰¹, and everywhere if b is too large for the series.
    fn new(graph: &mut Graph, exponent: Node) -> Option<Self> {
        let b = graph.value(exponent).map(|b| if b.abs() <= MAX_TABLED { b } else { f64::NAN })?;
        let of_exponent = |row: i32| {
            let power = b * f64::from(row - 1023);
            let is_in_range = (row - 1023).abs() <= MAX_EXPONENT && power.abs() <= MAX_EXPONENT.into();
            if is_in_range { libm::exp2(power) } else { f64::NAN }
        };
        let of_mantissa = |row: i32| libm::exp2(b * libm::log2(1.0 + f64::from(row) / f64::from(1 << BITS)));
        let tables = [(0..1 << 12).map(of_exponent).collect(), (0..1 << BITS).map(of_mantissa).collect()];
        let mut binomials = [1.0; 5];
        (1..5).for_each(|n| binomials[n] = binomials[n - 1] * (b + 1.0 - n as f64) / n as f64);
        Some(Self {
            exponent,
            tables: tables.map(|data| graph.add_table(1, data)),
            binomials: graph.parameters(&binomials),
        })
    }

    /// aᵇ = cᵇ(1 + r)ᵇ, with c the rounding of a to a few bits.
    fn power(&self, graph: &mut Graph, base: Node) -> Node {
        let (word, centre) = rounded(graph, base, BITS);
        let [coarse, fine] = [(self.tables[0], 52), (self.tables[1], 52 - BITS)]
            .map(|(table, shift)| graph.apply(Op::Gather { table, column: 0, shift }, &[word]));
        let [of_centre, ratio] = [graph.mul(coarse, fine), graph.div(base, centre)];
        let (rest, zero) = (graph.with(Op::Sub, ratio, 1.0), graph.constant(0.0));
        let series =
            self.binomials.iter().rev().fold(zero, |sum, &binomial| graph.mul_add(sum, rest, binomial));
        graph.mul(of_centre, series)
    }
}
