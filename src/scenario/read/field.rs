//! A value with its path, read as whatever type its key calls for.

use crate::formula::{check_name, excerpt, parse_among, parse_calling};
use crate::graph::evaluate;
use crate::report::{number, rounded};
use crate::scenario::problem::suggestion;
use crate::scenario::spell;
use crate::scenario::{Formula, Problem, Scale, Value, limits};

/// What reading gives.
pub type Read<T> = Result<T, Problem>;

/// A value of the document, where it stands, and the numbers that a formula there may use.
#[derive(Clone)]
pub struct Field<'a> {
    pub value: &'a Value,
    pub path: String,
    pub numbers: &'a [(&'a str, f64)],
    /// Every name that the document defines, in order.
    pub names: &'a [String],
}

static EMPTY: Value = Value::Table(Vec::new());

impl<'a> Field<'a> {
    pub fn refuse<T>(&self, message: impl Into<String>) -> Read<T> {
        Err(Problem::at(&self.path, message))
    }

    pub fn expected<T>(&self, wanted: &str) -> Read<T> {
        let found = match self.value {
            Value::Bool(flag) => flag.to_string(),
            Value::Number(value) => number(*value),
            Value::Text(text) => format!("“{}”", excerpt(text)),
            Value::List(_) => "a list".into(),
            Value::Table(_) => "a table".into(),
        };
        self.refuse(format!("This should be {wanted}, not {found}."))
    }

    /// The field for `value`, which stands at `part` within this one.
    pub fn within(&self, part: &str, value: &'a Value) -> Self {
        let path = if self.path.is_empty() { part.into() } else { format!("{}.{part}", self.path) };
        Self { value, path, numbers: self.numbers, names: self.names }
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        Some(self.within(key, self.value.child(key)?))
    }

    /// The table at `key`, which is empty if it is not given.
    pub fn section(&self, key: &str) -> Self {
        self.within(key, self.value.child(key).unwrap_or(&EMPTY))
    }

    /// The field at a required key. `example` shows how it is written.
    pub fn need(&self, key: &str, example: &str) -> Read<Self> {
        self.get(key).map_or_else(|| self.section(key).refuse(format!("This is missing. Add {example}.")), Ok)
    }

    /// The optional field at `key`, read by `read`.
    pub fn optional<T>(&self, key: &str, read: fn(&Self) -> Read<T>) -> Read<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// The entries of a table whose keys are the user's own.
    pub fn entries(&self) -> Read<Vec<(&'a str, Self)>> {
        let Value::Table(entries) = self.value else { return self.expected("a table") };
        self.at_most(entries.len(), limits::KEYS, "entries")?;
        Ok(entries.iter().map(|(key, value)| (key.as_str(), self.within(key, value))).collect())
    }

    /// The entries of a table whose keys are names for formulas, with Greek letters spelt out.
    pub fn named_entries(&self) -> Read<Vec<(String, Self)>> {
        let mut named = Vec::new();
        for (key, field) in self.entries()? {
            let name = check_name(key).or_else(|reason| field.refuse(reason))?;

            named.push((name, field));
        }
        Ok(named)
    }

    /// Refuses anything but a table with no keys besides `known`.
    pub fn only(&self, known: &[&str]) -> Read<()> {
        match self.entries()?.iter().find(|(key, _)| !known.contains(key)) {
            Some((key, field)) => {
                field.refuse(format!("“{}” is not a key here. {}", excerpt(key), suggestion(key, known)))
            }
            None => Ok(()),
        }
    }

    pub fn at_most(&self, count: usize, limit: usize, what: &str) -> Read<()> {
        if count > limit {
            self.refuse(format!("{count} {what} is past the limit of {limit}."))
        } else {
            Ok(())
        }
    }

    /// The items of a list, or the value itself as the only one.
    pub fn items(&self, limit: usize) -> Read<Vec<Self>> {
        let Value::List(items) = self.value else { return Ok(vec![self.clone()]) };
        self.at_most(items.len(), limit, "entries")?;
        Ok(items.iter().enumerate().map(|(at, item)| self.within(&(at + 1).to_string(), item)).collect())
    }

    /// Each item of the optional list at `key`, read by `read`.
    pub fn each<T>(&self, key: &str, limit: usize, read: &dyn Fn(&Self) -> Read<T>) -> Read<Vec<T>> {
        let mut all = Vec::new();
        for item in self.get(key).map_or(Ok(Vec::new()), |list| list.items(limit))? {
            all.push(read(&item)?);
        }
        Ok(all)
    }

    pub fn text(&self) -> Read<String> {
        match self.value {
            Value::Text(text) => Ok(text.clone()),
            Value::Number(number) if number.is_finite() => Ok(spell(*number)),
            _ => self.expected("text in quotes"),
        }
    }

    /// The text at `key`, which is empty if it is not given.
    pub fn text_at(&self, key: &str) -> Read<String> {
        Ok(self.optional(key, Self::text)?.unwrap_or_default())
    }

    pub fn flag(&self) -> Read<bool> {
        match self.value {
            Value::Bool(flag) => Ok(*flag),
            _ => self.expected("true or false, with no quotes"),
        }
    }

    /// The text in lower case, with hyphens between its words.
    pub fn keyword(&self) -> Read<String> {
        Ok(self.text()?.trim().to_ascii_lowercase().replace(['_', ' '], "-"))
    }

    /// The position in `names` of the word written here, in either case.
    pub fn choice(&self, names: &[&str]) -> Read<usize> {
        let word = self.keyword()?;
        names.iter().position(|name| *name == word).map_or_else(
            || self.refuse(format!("“{}” is not known. {}", excerpt(&word), suggestion(&word, names))),
            Ok,
        )
    }

    pub fn scale(&self) -> Read<Scale> {
        Ok([Scale::Linear, Scale::Log][self.choice(&["linear", "log"])?])
    }

    pub fn defines(&self, name: &str) -> bool {
        self.names.binary_search_by(|known| known.as_str().cmp(name)).is_ok()
    }

    pub fn formula(&self) -> Read<Formula> {
        self.formula_calling(&[])
    }

    /// A formula that may call these `functions`.
    pub fn formula_calling(&self, functions: &[&str]) -> Read<Formula> {
        let text = self.text().or_else(|_| self.expected("a finite number, or a formula in quotes"))?;
        let is_defined = |name: &str| self.defines(name);
        let calls_one = functions.iter().any(|name| text.contains(name));
        let expr = if calls_one {
            parse_calling(&text, &is_defined, functions)
        } else {
            parse_among(&text, &is_defined)
        }
        .map_err(|error| Problem::in_text(&self.path, &text, error))?;
        Ok(Formula { text, expr, path: self.path.clone() })
    }

    /// A finite number, or a formula over the params.
    pub fn number(&self) -> Read<f64> {
        match self.value {
            Value::Number(number) if number.is_finite() => Ok(*number),
            _ => value_of(&self.formula()?, self.numbers),
        }
    }

    /// A number of which `holds` is true. `wanted` says so in words.
    pub fn number_where(&self, holds: fn(f64) -> bool, wanted: &str) -> Read<f64> {
        let value = self.number()?;
        if holds(value) {
            Ok(value)
        } else {
            self.refuse(format!("This must be {wanted}, not {}.", number(value)))
        }
    }

    pub fn positive(&self) -> Read<f64> {
        self.number_where(|value| value > 0.0, "above 0")
    }

    pub fn not_negative(&self) -> Read<f64> {
        self.number_where(|value| value >= 0.0, "0 or more")
    }

    /// A whole number from `least` to `most`. A formula such as `"20/beta"` is rounded.
    pub fn whole(&self, least: u64, most: u64) -> Read<u64> {
        let value = self.number()?;
        let is_literal = matches!(self.value, Value::Number(_)) || !self.formula()?.has_names();
        let whole = libm::round(value);
        let written = rounded(value, 10);
        if is_literal && (value - whole).abs() > 1e-12 * value.abs() {
            self.refuse(format!("This must be a whole number, not {written}."))
        } else if whole < least as f64 {
            self.refuse(format!("This must be at least {least}, not {written}."))
        } else if whole > most as f64 {
            self.refuse(format!("{written} is past the limit: it may be at most {most}."))
        } else {
            Ok(whole as u64)
        }
    }

    /// A count from 1 to `most`.
    pub fn count(&self, most: usize) -> Read<usize> {
        Ok(self.whole(1, most as u64)? as usize)
    }
}

/// The finite value of a formula over `numbers`.
pub fn value_of(formula: &Formula, numbers: &[(&str, f64)]) -> Read<f64> {
    // A matrix may have many formulas, and most read few of the params. A fault needs them all for its advice.
    let names = formula.expr.names();
    let read: Vec<(&str, f64)> = numbers.iter().filter(|(name, _)| names.contains(name)).copied().collect();
    let value = evaluate(&formula.expr, &read)
        .or_else(|_| evaluate(&formula.expr, numbers))
        .map_err(|error| Problem::in_formula(formula, error))?;
    if value.is_finite() {
        return Ok(value);
    }
    let message = format!("“{}” is {}, and must be a finite number.", excerpt(&formula.text), number(value));
    Err(Problem::at(&formula.path, message))
}
