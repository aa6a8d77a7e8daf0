//! How tapes travel between threads. Their numbers go as bytes, which are copied in one go.

use std::borrow::Cow;
use std::cell::RefCell;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::standard::Standard;
use crate::graph::{Table, Tape};

thread_local! {
    /// The tables that have passed so far, within a value that is marked with [`sharing_tables`].
    static PASSED: RefCell<Option<Vec<Table>>> = const { RefCell::new(None) };
}

#[derive(Serialize, Deserialize)]
enum Packed<'a> {
    /// The other thread has it too.
    Standard(Standard),
    /// The columns and the numbers.
    Own(usize, #[serde(borrow, with = "serde_bytes")] Cow<'a, [u8]>),
    /// The same as the table that passed at this place.
    Again(usize),
}

pub(super) fn serialize<S: Serializer>(tape: &Tape, serializer: S) -> Result<S::Ok, S::Error> {
    let tables: Vec<Packed> = tape.tables.iter().map(pack).collect();
    (Tape { tables: Vec::new(), ..tape.clone() }, tables).serialize(serializer)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Tape, D::Error> {
    let (tape, tables): (Tape, Vec<Packed>) = Deserialize::deserialize(deserializer)?;
    let tables = tables.into_iter().map(unpack).collect::<Option<_>>();
    Ok(Tape { tables: tables.ok_or_else(|| de::Error::custom("a table is missing"))?, ..tape })
}

fn pack(table: &Table) -> Packed<'_> {
    let bytes: &[u8] = bytemuck::cast_slice(&table.data);
    let is_same = |other: &Table| {
        other.columns == table.columns && bytemuck::cast_slice::<f64, u8>(&other.data) == bytes
    };
    let again = || PASSED.with_borrow(|passed| passed.as_ref()?.iter().position(is_same)).map(Packed::Again);
    Standard::of(table).map(Packed::Standard).or_else(again).unwrap_or_else(|| {
        note(table);
        Packed::Own(table.columns, bytes.into())
    })
}

fn unpack(packed: Packed) -> Option<Table> {
    match packed {
        Packed::Standard(name) => Some(name.table()),
        Packed::Own(columns, bytes) => {
            let data = bytes.chunks_exact(8).map(bytemuck::pod_read_unaligned::<f64>).collect();
            Some(Table { columns, data }).inspect(note)
        }
        Packed::Again(place) => PASSED.with_borrow(|passed| passed.as_ref()?.get(place).cloned()),
    }
}

fn note(table: &Table) {
    PASSED.with_borrow_mut(|passed| passed.iter_mut().for_each(|passed| passed.push(table.clone())));
}

/// For `#[serde(with)]` on a value with several programs: a table that they have in common travels once.
pub(crate) mod sharing_tables {
    use super::{Deserialize, Deserializer, PASSED, Serialize, Serializer};

    pub fn serialize<T: Serialize, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        noting(|| value.serialize(serializer))
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<T, D::Error> {
        noting(|| T::deserialize(deserializer))
    }

    fn noting<T>(pass: impl FnOnce() -> T) -> T {
        PASSED.set(Some(Vec::new()));
        let result = pass();
        PASSED.set(None);
        result
    }
}
