//! The table of named results, and the page of the manual that lists it.

use std::fs;

use crate::study::{Goal, Study};

use super::{LINEAR, finished};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/results.md");
const HEADER: &str = "| Names | Meaning |\n|---|---|\n";

/// `UPDATE_SNAPSHOTS=1` rewrites the page's table.
#[test]
fn the_manual_lists_the_table() {
    let mut rows: Vec<(Vec<String>, &str)> = Vec::new();
    for result in Study::named_results() {
        let name = format!("`{}`", result.name);
        match rows.iter_mut().find(|row| row.1 == result.meaning) {
            Some(row) => row.0.push(name),
            None => rows.push((vec![name], result.meaning)),
        }
    }
    let table: String =
        rows.iter().map(|(names, meaning)| format!("| {} | {meaning} |\n", names.join(", "))).collect();
    let page = fs::read_to_string(PAGE).unwrap().replace('\r', "");
    let wanted = format!("{}{HEADER}{table}", page.split(HEADER).next().unwrap());
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(PAGE, &wanted).unwrap();
    } else {
        assert_eq!(page, wanted);
    }
}

#[test]
fn no_name_stands_twice() {
    let names: Vec<&str> = Study::named_results().iter().map(|result| result.name.as_str()).collect();
    assert!((1..names.len()).all(|at| !names[..at].contains(&names[at])));
}

#[test]
fn names_give_the_numbers_of_the_report() {
    let rest = "steps = { alpha = 0.1, beta = 0.02 }\nrun = { steps = 400, paths = 16 }\nmeasures = { size = 'y^2' }\n\
                compare = [{ set = { alpha = 0.1 } }, { set = { alpha = 0.2 } }]";
    let study = finished(&format!("{LINEAR}{rest}"), Goal::Simulate);
    let report = super::report(&study);
    for (name, path) in [
        ("tail_bias_y", "/tail/bias_y/value/0"),
        ("se_mse_x", "/final/mse_x/se"),
        ("se_size", "/final/measures/size/se"),
        ("averaged_mse_y_2", "/cases/1/tail/averaged_mse_y/value"),
        ("mean_x_2", "/cases/1/final/mean_x/value/0"),
    ] {
        assert_eq!(study.value(name), Some(report.pointer(path).unwrap().as_f64().unwrap()), "{name}");
    }
    assert_eq!(
        [study.value("y_star"), study.value("mse_y_3"), study.value("tail_k")],
        [Some(1.0), None, None]
    );
}
