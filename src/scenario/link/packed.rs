//! Any text as letters and digits: a version digit, then zlib in URL-safe base64.
//!
//! zlib's checksum tells a cut or damaged link. Base64's `-` and `_` are respelt, because Markdown and
//! word processors drop or change them.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::{damaged, too_long};
use crate::scenario::{Problem, limits};

const RESPELT: [(&str, &str); 3] = [("Z", "Z0"), ("-", "Z1"), ("_", "Z2")];

pub fn pack(text: &str) -> String {
    let encoded = URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 7));
    format!("1{}", RESPELT.iter().fold(encoded, |encoded, (plain, respelt)| encoded.replace(plain, respelt)))
}

pub fn unpack(packed: &str) -> Result<String, Problem> {
    // Mail wraps long lines.
    let packed: String = packed.split_whitespace().collect();
    let Some(respelt) = packed.strip_prefix('1') else {
        return Err(damaged("it does not start as a packed scenario does, unless a newer release made it"));
    };
    let encoded = RESPELT
        .iter()
        .rev()
        .fold(respelt.to_string(), |encoded, (plain, respelt)| encoded.replace(respelt, plain));
    let incomplete = || damaged("its packed scenario is not whole");
    let compressed = URL_SAFE_NO_PAD.decode(encoded).map_err(|_| incomplete())?;
    match decompress_to_vec_zlib_with_limit(&compressed, limits::LINK_BYTES) {
        Ok(bytes) => String::from_utf8(bytes).map_err(|_| incomplete()),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(too_long()),
        Err(_) => Err(incomplete()),
    }
}
