//! Long input is read, and deep or explosive input is refused.

use crate::formula::{MAX_DEPTH, latex, mathml, number_field, parse, parse_matrix};
use crate::scenario::Scenario;

use super::{X, entries};

/// The stack of a WebAssembly instance.
const STACK: usize = 1 << 20;

fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(STACK).spawn(test).unwrap().join().unwrap();
}

#[test]
fn long_sums_and_products_need_no_stack() {
    on_a_small_stack(|| {
        let sum = vec!["x"; 100_000].join(" + ");
        assert!((entries(&sum).unwrap()[0] / X - 1e5).abs() < 1e-5);
        for text in [sum, vec!["1"; 50_000].join("/"), vec!["x/2"; 50_000].join("*")] {
            let expr = parse(&text).unwrap();
            assert!(mathml(&expr).len() > latex(&expr).len());
        }
    });
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    on_a_small_stack(|| {
        let kinds = [
            ("(", ")"),
            ("sin(", ")"),
            ("-", ""),
            ("x^", ""),
            ("", "'"),
            ("[", "]"),
            ("√", ""),
            (r"\frac{1}{", "}"),
            ("(1 + 2", ")"),
        ];
        for (before, after) in kinds {
            let nested = |depth: usize| format!("{}x{}", before.repeat(depth), after.repeat(depth));
            assert!(entries(&nested(MAX_DEPTH)).is_ok(), "{before}x{after}");
            assert!(mathml(&parse(&nested(MAX_DEPTH)).unwrap()).contains("<mi>x</mi>"));
            for depth in [MAX_DEPTH + 1, 100_000] {
                assert!(
                    parse(&nested(depth)).unwrap_err().message.contains("nests too deeply"),
                    "{before}x{after}"
                );
            }
        }
        assert!(parse_matrix(&"[".repeat(100_000)).is_err());
    });
}

#[test]
fn products_that_blow_up_are_refused() {
    let wide = format!("[{}]", vec!["x"; 5000].join(", "));
    let stacked = format!("[{}]", vec!["eye(2000)"; 1000].join("; "));
    for text in
        ["eye(1000)*eye(1000)".into(), format!("outer({wide}, {wide})"), format!("softmax({wide})"), stacked]
    {
        assert!(entries(&text).unwrap_err().message.contains("too large"));
    }
}

#[test]
fn a_message_stays_short_whatever_it_quotes() {
    let long = "q".repeat(10_000);
    for text in [long.clone(), format!("1/2{long}"), format!("\\{long}"), format!("{long} 2")] {
        assert!(entries(&text).unwrap_err().message.len() < 300);
    }
}

#[test]
fn what_fuzzing_found_is_refused() {
    // Nothing is left once the labels are dropped.
    assert!(parse_matrix(",0\n0").unwrap_err().message.contains("empty"));
    // Rows of nothing but empty quotation marks are blank.
    assert!(parse_matrix("\"\"\n\"\"").unwrap_err().message.contains("empty"));
    // The place was counted in the trimmed text, and fell inside a character.
    assert_eq!(number_field(" ½\\ ").unwrap_err().span, 0..5);
    // A matrix whose only entry is its own text was read for ever.
    for start in ["1+[1;2]", "[1]+[2]", "1+array(1)"] {
        let text = format!("format = 1\n[model]\nf = 'x'\nx0 = '{start}'\n[steps]\nalpha = 1\nbeta = 1");
        assert!(Scenario::parse(&text).unwrap_err().message.contains("whole matrix"), "{start}");
    }
}
