//! Any link is read or refused, and the link of what it gave can be read again.

#![no_main]

use twoscale::scenario::link;

const GALLERY: &link::Gallery = &[("lambert", include_str!("../../tests/cases/lambert.toml"))];

libfuzzer_sys::fuzz_target!(|address: &str| {
    if let Ok(Some(text)) = link::read(address, GALLERY)
        && let Ok(written) = link::write(&text, GALLERY)
    {
        assert!(link::read(&format!("#{written}"), GALLERY).is_ok());
    }
});
