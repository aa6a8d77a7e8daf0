//! How tapes travel between threads. Their numbers go as bytes, which are copied in one go.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use super::standard::Standard;
use crate::graph::{Table, Tape};

#[derive(Serialize, Deserialize)]
enum Packed {
    /// The other thread has it too.
    Standard(Standard),
    /// The columns and the numbers.
    Own(usize, ByteBuf),
}

pub(super) fn serialize<S: Serializer>(tape: &Tape, serializer: S) -> Result<S::Ok, S::Error> {
    let pack = |table: &Table| {
        let own = || Packed::Own(table.columns, ByteBuf::from(bytemuck::cast_slice(&table.data)));
        Standard::of(table).map_or_else(own, Packed::Standard)
    };
    let tables: Vec<Packed> = tape.tables.iter().map(pack).collect();
    (Tape { tables: Vec::new(), ..tape.clone() }, tables).serialize(serializer)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Tape, D::Error> {
    let (tape, tables): (Tape, Vec<Packed>) = Deserialize::deserialize(deserializer)?;
    let unpack = |packed: Packed| match packed {
        Packed::Standard(name) => name.table(),
        Packed::Own(columns, bytes) => Table { columns, data: bytemuck::pod_collect_to_vec(&bytes).into() },
    };
    Ok(Tape { tables: tables.into_iter().map(unpack).collect(), ..tape })
}
