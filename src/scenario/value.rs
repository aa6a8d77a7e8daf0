//! A scenario as a plain tree of values, before any of it is understood.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// A value of a scenario document. It serialises as the plain JSON value that it stands for.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(
    target_arch = "wasm32",
    tsify(type = "boolean | number | string | Value[] | { [key: string]: Value }")
)]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A number, whole or not.
    Number(f64),
    /// Text, which may be a formula or a matrix.
    Text(String),
    /// A list.
    List(Vec<Value>),
    /// Keys and their values, in the order written.
    Table(Vec<(String, Value)>),
}

/// The position, from 0, that a part of a path names in a list. Paths count from 1.
pub(super) fn position(part: &str) -> Option<usize> {
    part.parse::<usize>().ok()?.checked_sub(1)
}

impl Value {
    /// The entry of a table or list that one part of a path names.
    pub fn child(&self, part: &str) -> Option<&Value> {
        match self {
            Value::Table(entries) => entries.iter().find(|(key, _)| key == part).map(|(_, value)| value),
            Value::List(items) => items.get(position(part)?),
            _ => None,
        }
    }

    /// The value at a dotted path such as `noise.1.transition`.
    pub fn get(&self, path: &str) -> Option<&Value> {
        path.split('.').try_fold(self, Value::child)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Value::Number(number)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Value::Bool(flag)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::Text(text.into())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Number(number) => serializer.serialize_f64(*number),
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(items) => items.serialize(serializer),
            Value::Table(entries) => {
                let mut map = serializer.serialize_map(Some(entries.len()))?;
                for (key, value) in entries {
                    map.serialize_entry(key, value)?;
                }
                map.end()
            }
        }
    }
}

/// The shortest text that reads back as exactly this number, with an exponent if it is huge or tiny.
pub(crate) fn spell(number: f64) -> String {
    if number == 0.0 || (1e-5..1e16).contains(&number.abs()) {
        format!("{}", number + 0.0)
    } else {
        format!("{number:e}")
    }
}
