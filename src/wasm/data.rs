//! Rust's data as plain JavaScript values. Each type that crosses derives `Tsify`, which declares it in TypeScript.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::JsValue;

/// `value` in the shape that JSON would give it, which is the shape that `Tsify` declares.
pub(super) fn plain(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

/// As [`plain`], for a binding that returns the declared type. A binding that returns a list names its type in
/// `unchecked_return_type` instead, since a `Vec<Ts<T>>` would add code to the module for each `T`.
pub(super) fn typed<T: Serialize + Tsify>(value: &T) -> Ts<T> {
    Ts::new_unchecked(plain(value))
}
