//! What can be wrong with the names in a line, and how to mend it.

use super::run::{Ran, Run};
use crate::formula::{Expr, FormulaError, Kind, Line, Statement, Time, Vocabulary, excerpt, timed};
use crate::graph::Tensor;
use crate::scenario::{Problem, Value};

impl Run<'_> {
    /// A line changes a name that has no value yet.
    pub fn no_start(line: &Line) -> FormulaError {
        FormulaError::new(&line.left.span, "").with_unknown(&line.name)
    }

    /// The right side does not have the shape of the left one.
    pub fn misfit(&self, line: &Line, left: &Tensor, right: &Tensor) -> FormulaError {
        let (written, name) = (excerpt(&self.lines.text[line.left.span.clone()]), timed(&line.name).0);
        let zeros = if right.as_vector().is_some() {
            right.entries.len().to_string()
        } else {
            format!("{}, {}", right.rows, right.columns)
        };
        let advice = if line.left.name().is_some() {
            format!(" To give {name} that shape, start it at \"zeros({zeros})\".")
        } else {
            String::new()
        };
        FormulaError::new(
            &line.span,
            format!(
                "The sizes do not fit: {written} is {}, but the right side is {}.{advice}",
                left.describe(),
                right.describe()
            ),
        )
    }

    /// The problem of an error in the line at `place`. An unknown name is told apart by what the other lines do with it.
    pub fn problem(&self, place: usize, error: FormulaError) -> Problem {
        let Some(written) = error.unknown.clone() else { return self.lines.problem(error) };
        let ((name, time), lines) = (timed(&written), &self.lines.lines);
        let plain = |message: String| self.lines.problem(FormulaError::new(&error.span, message));
        let is_variable = self.stores.iter().any(|store| store.variable.name == name);
        let defines = |line: &Line| {
            timed(&line.name).0 == name && (timed(&line.name).1 >= Time::Next) >= (time >= Time::Next)
        };
        let Some(later) = lines[place..].iter().find(|line| defines(line)) else {
            let mut problem = self.lines.problem(error);
            return match name {
                "alpha" | "beta" if !self.scope.is_taken(name) => {
                    problem.message =
                        format!("{name} is not defined. For a step size, add {name} = 0.01 under [steps].");
                    problem.fixes.clear();
                    problem.with_fix(format!("Make {name} a step size"), format!("steps.{name}"), 0.01.into())
                }
                "s" | "r" if !self.scope.is_taken("s") => {
                    problem.reworded(|cause| format!("{cause} An [mdp] would supply s, a, r and s'."))
                }
                "n" | "t" => {
                    problem.reworded(|cause| format!("{cause} The number of the step is k, from 0."))
                }
                _ => problem,
            };
        };
        let is_own = later.span == lines[place].span;
        if is_variable || matches!(later.statement, Statement::Function(_)) || (time >= Time::Next && !is_own)
        {
            return plain(format!(
                "{} is read before line {} sets it. Move that line above this one.",
                excerpt(&self.lines.text[error.span.clone()]),
                later.number
            ));
        }
        let message = if is_own || timed(&later.name).1 == Time::Next && time == Time::Present {
            format!(
                "{name} is updated here, but has no start. Give it one under [variables], such as {name} = 0."
            )
        } else {
            format!(
                "{name} is used before it is defined, in line {} below. Move that line above this one. If it is to keep its \
                 value from the step before, give it a start under [variables].",
                later.number
            )
        };
        plain(message).with_fix(
            format!("Make {name} a variable"),
            format!("variables.{name}"),
            self.likely_start(later),
        )
    }

    /// Zeros in the shape of the first vector or matrix variable that a line reads whole, or else 0.
    fn likely_start(&self, line: &Line) -> Value {
        let names = line.right.names();
        let is_indexed = line.right.any(&|part: &Expr| matches!(part.kind, Kind::Subscript(..)));
        let alike = self.stores.iter().find(|store| {
            store.inputs.len() > 1
                && !is_indexed
                && names.iter().any(|name| timed(name).0 == store.variable.name)
        });
        alike.map_or(0.0.into(), |store| {
            Value::Text(format!(
                "zeros({})",
                store.variable.shape.iter().map(usize::to_string).collect::<Vec<_>>().join(", ")
            ))
        })
    }

    /// Refuses a line that would give a param, a step size or a `[[noise]]` value another meaning.
    pub fn refuse_taken_name(&self, line: &Line) -> Ran<()> {
        let name = timed(&line.name).0;
        let advice = match self.lines.taken.iter().find(|(taken, _)| taken == name) {
            Some((_, section)) => format!(
                "{name} is defined under {section}, and a line cannot change it. Remove it there, or choose another name."
            ),
            None if name == "k" && self.scope.is_step_index("k") => {
                "k counts the steps by itself. Remove this line, or choose another name.".into()
            }
            None => return Ok(()),
        };
        Err(FormulaError::new(&line.left.span, advice))
    }

    /// Refuses noise that has the index k in one place and k + 1 in another.
    pub fn refuse_two_indices(&self) -> Ran<()> {
        let mut seen: Vec<(&str, Time)> = Vec::new();
        let mut waiting: Vec<&Expr> = self.lines.lines.iter().flat_map(Line::formulas).rev().collect();
        while let Some(expr) = waiting.pop() {
            waiting.extend(expr.parts().into_iter().rev());
            let indexed = expr
                .name()
                .filter(|name| !self.scope.is_taken(name))
                .map(timed)
                .filter(|(_, time)| matches!(time, Time::Present | Time::Next));
            let Some((name, time)) = indexed.filter(|(name, _)| self.scope.is_noise(name)) else { continue };
            if seen.iter().any(|&(other, own)| other == name && own != time) {
                let message = format!(
                    "{name} has both the index k and k + 1, but a step has one value of it. Keep the old value in a variable, with a start under [variables]."
                );
                return Err(FormulaError::new(&expr.span, message));
            }
            seen.extend((!seen.contains(&(name, time))).then_some((name, time)));
        }
        Ok(())
    }
}
