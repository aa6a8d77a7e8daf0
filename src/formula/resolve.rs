//! Settles what depends on which names exist: `x1` is a component, `x_k` is `x`, `Ax` is a product,
//! and `A^T` is a transpose, unless something is defined under that very name.

use super::glyphs::among;
use super::suggest;
use super::unicode::greek_letter;
use super::{Expr, FormulaError, Function, Kind, Operator, Span, Time, excerpt, timed};
use crate::sorting::sort;

/// A name of this length is not searched for a step's index or for factors.
const LONGEST_COMPOUND: usize = 40;

/// The names that a formula may use.
pub trait Vocabulary {
    /// The rows and columns of what is defined as `name`.
    fn shape(&self, name: &str) -> Option<(usize, usize)>;

    /// Whether `name` is one of the model's variables, which has components even if it is one number.
    fn is_variable(&self, _name: &str) -> bool {
        false
    }

    /// Whether `name` counts the steps. It is no factor in a run of letters, since `xk` is more likely x_k.
    fn is_step_index(&self, _name: &str) -> bool {
        false
    }

    /// Whether `name` is noise, which papers index by k or by k + 1.
    fn is_noise(&self, _name: &str) -> bool {
        false
    }

    /// Whether `name` is the constant of a step size that decays, so that `name_k` is another number.
    fn decays(&self, _name: &str) -> bool {
        false
    }

    /// Every name, for a message to suggest from.
    fn names(&self) -> Vec<&str> {
        Vec::new()
    }
}

/// `expr`, rewritten so that each of its names is in the vocabulary, or is `e` or `pi`.
pub fn resolve(expr: &Expr, vocabulary: &dyn Vocabulary) -> Result<Expr, FormulaError> {
    let resolver = Resolver(vocabulary);
    resolver.refuse_both_indices(expr)?;
    let mut resolved = settled(expr, vocabulary)?;
    if resolved.any(&is_bold_one) {
        let mut lengths = Vec::new();
        resolver.add_lengths(&resolved, &mut lengths);
        size_ones(&mut resolved, &lengths)?;
    }
    Ok(resolved)
}

fn is_bold_one(expr: &Expr) -> bool {
    matches!(&expr.kind, Kind::Call(Function::Ones, arguments) if arguments.is_empty())
}

/// Gives each bold 1 the length of the vectors around it. Among numbers alone it is the number.
fn size_ones(expr: &mut Expr, lengths: &[usize]) -> Result<(), FormulaError> {
    if !is_bold_one(expr) {
        return expr.parts_mut().into_iter().try_for_each(|part| size_ones(part, lengths));
    }
    expr.kind = match *lengths {
        [] => Kind::Number(1.0),
        [length] => Kind::Call(Function::Ones, vec![Expr::number(length as f64)]),
        [first, second, ..] => {
            let readings = [first, second].map(|length| format!("ones({length})"));
            return Err(FormulaError::ambiguous(&expr.span, "The length of this vector of ones", readings));
        }
    };
    Ok(())
}

/// `expr` with what each name stands for, and with none of the further checks of [`resolve`].
pub(super) fn settled(expr: &Expr, vocabulary: &dyn Vocabulary) -> Result<Expr, FormulaError> {
    let mut settled = expr.clone();
    Resolver(vocabulary).visit(&mut settled).map(|()| settled)
}

/// The one symbol that `name` is, or the several whose product it is, each with what it stands for.
pub(super) fn symbols<'n>(name: &'n str, vocabulary: &dyn Vocabulary) -> Option<Vec<(&'n str, Kind)>> {
    let resolver = Resolver(vocabulary);
    resolver.symbol(name).map(|kind| vec![(name, kind)]).or_else(|| resolver.factors(name))
}

struct Resolver<'a>(&'a dyn Vocabulary);

impl Resolver<'_> {
    fn visit(&self, expr: &mut Expr) -> Result<(), FormulaError> {
        self.open_last_factor(expr);
        match &mut expr.kind {
            Kind::Name(name) => {
                let known = self.symbol(name).or_else(|| Some(product(self.factors(name)?, &expr.span)));
                expr.kind = known.ok_or_else(|| self.unknown(name, &expr.span, false))?;
                return Ok(());
            }
            Kind::Power(base, exponent) if exponent.name() == Some("T") && self.symbol("T").is_none() => {
                expr.kind = Kind::Call(Function::Transpose, vec![std::mem::replace(base, Expr::number(0.0))]);
            }
            Kind::Power(_, exponent) => self.refuse_run_together(exponent, "^")?,
            Kind::Product(factors) => self.check_factors(factors)?,
            Kind::Subscript(base, inside, _) => {
                self.visit(base)?;
                let is_list = inside.listed().len() > 1;
                let indices = if is_list { inside.parts_mut() } else { vec![&mut **inside] };
                let is_last = |index: &Expr| index.name() == Some("end") && self.symbol("end").is_none();
                return indices
                    .into_iter()
                    .filter(|index| !is_last(index))
                    .try_for_each(|index| self.visit(index));
            }
            Kind::Call(function @ (Function::Mean | Function::Sum | Function::Sign), _)
                if self.0.shape(function.name()).is_some() =>
            {
                let name = function.name();
                let message = format!(
                    "{name}(…) is ambiguous, since {name} is both a function and a defined name. Write \
                     {name}*(…) for the product, or choose another name."
                );
                return Err(FormulaError::new(&expr.span, message));
            }
            _ => {}
        }
        expr.parts_mut().into_iter().try_for_each(|part| self.visit(part))
    }

    /// A step has one value of each noise, so `w_k` and `w_{k+1}` cannot both be it.
    fn refuse_both_indices(&self, expr: &Expr) -> Result<(), FormulaError> {
        let mut indexed: Vec<(&str, Time)> = expr.names().into_iter().map(timed).collect();
        indexed.retain(|(_, time)| matches!(time, Time::Present | Time::Next));
        sort(&mut indexed);
        let both = indexed
            .windows(2)
            .find(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1 && self.0.is_noise(pair[0].0));
        let Some(&[(name, _), _]) = both else { return Ok(()) };
        let message = format!(
            "{name} has both the index k and k + 1, but a step has one value of it. Let the noise's states be the \
             pairs, and give the two values a name each."
        );
        Err(FormulaError::new(&expr.span, message))
    }

    /// Adds the sizes of the vectors and matrices that `expr` uses whole, each once.
    fn add_lengths(&self, expr: &Expr, lengths: &mut Vec<usize>) {
        let (rows, columns) = expr.name().and_then(|name| self.0.shape(name)).unwrap_or((1, 1));
        for length in [rows, columns] {
            if length > 1 && !lengths.contains(&length) {
                lengths.push(length);
            }
        }
        if !matches!(expr.kind, Kind::Index(..)) {
            expr.parts().into_iter().for_each(|part| self.add_lengths(part, lengths));
        }
    }

    fn unknown(&self, name: &str, span: &Span, called: bool) -> FormulaError {
        let (base, time) = timed(name);
        let message = match (time, self.symbol(base)) {
            (Time::Next, Some(_)) => format!(
                "A formula reads the present step, so only noise may have the index k + 1, and {} is none.",
                excerpt(base)
            ),
            (Time::Present, Some(_)) if self.0.decays(base) => format!(
                "{name} changes with k, and only f and g can read a step size that does. For the constant, write {base}."
            ),
            _ => return suggest::unknown(name, span, called, &self.0.names()),
        };
        let error = FormulaError::new(span, message);
        if time == Time::Next { error.with_unknown(name) } else { error }
    }

    /// What a single name stands for.
    fn symbol(&self, name: &str) -> Option<Kind> {
        if self.0.shape(name).is_some() || among(name, "e pi") {
            return Some(Kind::Name(name.into()));
        }
        if let (base, time @ (Time::Present | Time::Next)) = timed(name)
            && name.len() < LONGEST_COMPOUND
        {
            let is_next = time == Time::Next;
            let (present, primed) = (format!("{base}_k"), format!("{base}'"));
            if is_next && self.0.shape(&primed).is_some() {
                return Some(Kind::Name(primed));
            }
            return match self.symbol(base).filter(|_| !among(base, "e pi"))? {
                Kind::Index(whole, _)
                    if is_next && !whole.name().is_some_and(|name| self.0.is_noise(name)) =>
                {
                    None
                }
                Kind::Name(_) if is_next && !self.0.is_noise(base) => None,
                _ if self.0.decays(base) => self.0.shape(&present).map(|_| Kind::Name(present)),
                known => Some(known),
            };
        }
        let base = name.trim_end_matches(|last: char| last.is_ascii_digit());
        let (rows, columns) = self.0.shape(base)?;
        let index: usize = name[base.len()..].parse().ok()?;
        let indices = match (rows, columns) {
            // Beside a number `a`, `a1` is more likely a new name than its only component.
            (1, 1) if !self.0.is_variable(base) => return None,
            (1, _) | (_, 1) => vec![index],
            _ if name.len() == base.len() + 2 => vec![index / 10, index % 10],
            _ => return None,
        };
        Some(Kind::Index(Box::new(Expr::new(Kind::Name(base.into()), 0..0)), indices))
    }

    /// The symbols of a product that is written as one word, such as `Ax` or `x1x2`. Each is one
    /// letter with its subscript. A letter does not repeat: nobody writes v² as `vv`.
    fn factors<'n>(&self, name: &'n str) -> Option<Vec<(&'n str, Kind)>> {
        let mut factors: Vec<(&str, Kind)> = Vec::new();
        let mut rest = name;
        while !rest.is_empty() && name.len() < LONGEST_COMPOUND && self.symbol(name).is_none() {
            let greek = (2..=7).find(|&length| rest.get(..length).and_then(greek_letter).is_some());
            let mut length = greek.unwrap_or(1);
            length += rest.bytes().skip(length).take_while(u8::is_ascii_digit).count();
            length += if rest[length..].starts_with('_') { 2 } else { 0 };
            let (first, others) = rest.split_at_checked(length)?;
            if first == "e"
                || self.0.is_step_index(first)
                || factors.iter().any(|(earlier, _)| *earlier == first)
            {
                return None;
            }
            factors.push((first, self.symbol(first)?));
            rest = others;
        }
        (factors.len() > 1).then_some(factors)
    }

    fn bare_factors<'e>(&self, expr: &'e Expr) -> Option<Vec<(&'e str, Kind)>> {
        self.factors(expr.name().filter(|_| !expr.bracketed)?)
    }

    /// In `xy^2` and `Ax'`, the exponent belongs to the last letter only.
    fn open_last_factor(&self, expr: &mut Expr) {
        let span = expr.span.clone();
        let mut base = &mut *expr;
        while let Kind::Power(..)
        | Kind::Index(..)
        | Kind::Subscript(..)
        | Kind::Call(Function::Transpose | Function::Pow, _) = base.kind
        {
            let start = base.span.start;
            base = base.parts_mut().swap_remove(0);
            if base.bracketed || (base.span.start != start && start != span.start) {
                return;
            }
        }
        let is_postfix =
            base.span != span && (base.span.start == span.start || base.span.start == span.start + 1);
        let Some(factors) = self.bare_factors(base).filter(|_| is_postfix) else { return };
        let mut names: Vec<Kind> = factors.iter().map(|(name, _)| Kind::Name((*name).into())).collect();
        base.kind = names.pop().expect("there are several factors");
        names.push(std::mem::replace(&mut expr.kind, Kind::Number(0.0)));
        expr.kind = product(names.into_iter().map(|kind| ("", kind)).collect(), &span);
    }

    /// `1/xy` and `2^xy` have two readings, as `1/2y` has.
    fn refuse_run_together(&self, expr: &Expr, operator: &str) -> Result<(), FormulaError> {
        let expr = match &expr.kind {
            Kind::Negate(first) | Kind::Power(first, _) if !expr.bracketed => {
                return self.refuse_run_together(first, operator);
            }
            _ => expr,
        };
        let Some(factors) = self.bare_factors(expr) else { return Ok(()) };
        let spelt = factors.iter().map(|(name, _)| *name).collect::<Vec<_>>().join("*");
        let name = expr.name().unwrap_or_default();
        let message =
            format!("{operator}{name} is ambiguous. Write {operator}({spelt}) or {operator}{spelt}.");
        Err(FormulaError::new(&expr.span, message).offering(vec![format!("({spelt})"), spelt]))
    }

    fn check_factors(&self, factors: &mut Vec<(Operator, Expr)>) -> Result<(), FormulaError> {
        // Papers write A(O_k) for the value of A in the present noise state.
        let is_state = |expr: &Expr| {
            expr.bracketed
                && expr.name().is_some_and(|name| among(name, "o O o_k O_k") && self.symbol(name).is_none())
        };
        factors.dedup_by(|(_, next), (_, name)| is_state(next) && name.span.end == next.span.start);
        for pair in factors.windows(2) {
            let ((_, left), (operator, right)) = (&pair[0], &pair[1]);
            let called = left.span.end == right.span.start
                && (right.bracketed || matches!(right.kind, Kind::Matrix(_)));
            if *operator == Operator::Over {
                self.refuse_run_together(right, "/")?;
            } else if let Some(name) = left.name().filter(|_| called)
                && self.symbol(name).is_none()
                && self.factors(name).is_none()
            {
                return Err(self.unknown(name, &left.span, true));
            }
        }
        Ok(())
    }
}

fn product(factors: Vec<(&str, Kind)>, span: &Span) -> Kind {
    Kind::Product(
        factors.into_iter().map(|(_, kind)| (Operator::Times, Expr::new(kind, span.clone()))).collect(),
    )
}
