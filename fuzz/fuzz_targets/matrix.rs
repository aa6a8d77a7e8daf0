//! A paste gives equal rows of formulas, or is refused at a place that exists.

#![no_main]

use twoscale::fuzzing::{number_field, parse, parse_among, parse_matrix};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for result in [parse_matrix(text), number_field(text).map(|number| vec![vec![number]])] {
        match result {
            Ok(rows) => {
                assert!(rows.iter().all(|row| !row.is_empty() && row.len() == rows[0].len()));
                assert!(rows.iter().flatten().all(|cell| parse(cell).or(parse_among(cell, &|_| true)).is_ok()));
            }
            Err(error) => assert!(text.get(error.span.clone()).is_some()),
        }
    }
});
