//! The tree that a report is made of.

use serde::{Serialize, Serializer};

use crate::linalg::{self, Matrix};
use crate::report::{Finding, Withheld};

/// A part of a report. It serialises as plain JSON data, with `null` for what is withheld.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// `null`, where no reason is needed: the open end of an interval, say.
    Absent,
    /// `null`, with its reason.
    Withheld(Withheld),
    /// True or false.
    Flag(bool),
    /// A finite number.
    Number(f64),
    /// Words.
    Text(String),
    /// A vector, the rows of a matrix, or any other list.
    List(Vec<Entry>),
    /// Named parts, in order.
    Record(Vec<(String, Entry)>),
}

impl Entry {
    /// Named parts.
    pub fn record(parts: impl Into<Vec<(&'static str, Self)>>) -> Self {
        Self::from_parts(parts.into())
    }

    fn from_parts(parts: Vec<(&str, Self)>) -> Self {
        Self::Record(parts.into_iter().map(|(name, part)| (name.into(), part)).collect())
    }

    /// Adds the reason for each withheld part to `reasons`, under its dotted path.
    pub(crate) fn gather_reasons(&self, path: &str, reasons: &mut Vec<(String, Self)>) {
        match self {
            Self::Withheld(reason) => reasons.push((path.into(), Self::Text(reason.sentence.clone()))),
            Self::Record(parts) => {
                parts.iter().for_each(|(name, part)| part.gather_reasons(&format!("{path}.{name}"), reasons));
            }
            _ => {}
        }
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Absent | Self::Withheld(_) => serializer.serialize_none(),
            Self::Flag(flag) => serializer.serialize_bool(*flag),
            Self::Number(value) => serializer.serialize_f64(*value),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Record(parts) => serializer.collect_map(parts.iter().map(|(name, part)| (name, part))),
        }
    }
}

impl From<bool> for Entry {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<f64> for Entry {
    fn from(value: f64) -> Self {
        if value.is_finite() {
            Self::Number(value + 0.0)
        } else {
            Self::Withheld(Withheld::unreliable("It is infinite or undefined."))
        }
    }
}

impl From<&str> for Entry {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<&[f64]> for Entry {
    fn from(values: &[f64]) -> Self {
        Self::List(values.iter().map(|&value| value.into()).collect())
    }
}

impl From<&Matrix> for Entry {
    fn from(matrix: &Matrix) -> Self {
        Self::List(linalg::rows(matrix).iter().map(|row| row[..].into()).collect())
    }
}

impl<T: Into<Entry>> From<Option<T>> for Entry {
    fn from(part: Option<T>) -> Self {
        part.map_or(Self::Absent, Into::into)
    }
}

impl<T: Into<Entry>> From<Finding<T>> for Entry {
    fn from(finding: Finding<T>) -> Self {
        finding.map_or_else(Self::Withheld, Into::into)
    }
}
