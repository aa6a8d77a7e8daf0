//! Seeded random formulas and matrices, in random spellings, and random garbage.

use crate::formula::{latex, mathml, number_field, parse, parse_matrix};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::{ALPHA, X, Y, entries};

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())]
}

/// A formula in a mixture of spellings, and its value as Rust computes it.
fn formula(random: &mut Random, depth: usize) -> (String, f64) {
    if depth == 0 {
        let leaves = [
            ("x", X),
            ("𝑥", X),
            ("y_k", Y),
            ("α", ALPHA),
            (r"\alpha ", ALPHA),
            ("flip", 0.25),
            ("v₂", -4.0),
            ("2", 2.0),
            ("1.5", 1.5),
            ("3e-5", 3e-5),
        ];
        let (text, value) = pick(random, &leaves);
        return (text.into(), value);
    }
    let depths = [0, 1].map(|_| random.random_range(0..depth));
    let [(a, p), (b, q)] = depths.map(|depth| formula(random, depth));
    let (spellings, value): (&[&str], f64) = match random.random_range(0..10) {
        0 => (&["(#)+(§)", "(#) + (§)"], p + q),
        1 => (&["(#)-(§)", "(#) − (§)"], p - q),
        2 => (&["(#)*(§)", "(#) (§)", r"\left(#\right)\cdot{§}"], p * q),
        3 => (&["(#)/(§)", r"\frac{#}{§}"], p / q),
        4 => (&["(#)*(§)/3*(§)"], p * q / 3.0 * q),
        5 => (&["-(#)", "–(#)"], -p),
        6 => (&["(#)^2", "(#)²", "{#}**2"], p * p),
        7 => (&["exp(tanh(#)/3)", r"e^{\tanh(#)/3}"], (p.tanh() / 3.0).exp()),
        8 => (&["abs(#)", r"\left|#\right|", "|(#)|"], p.abs()),
        _ => (&["2^(sin(#)/(1 + x)*3)"], 2f64.powf(p.sin() / (1.0 + X) * 3.0)),
    };
    (pick(random, spellings).replace('#', &a).replace('§', &b), value)
}

#[test]
fn a_formula_and_its_latex_have_the_value_that_was_meant() {
    let mut random = Random::seed_from_u64(1);
    let mut checked = 0;
    for _ in 0..3000 {
        let (text, value) = formula(&mut random, 4);
        if value.is_finite() {
            let expr = parse(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
            for spelling in [latex(&expr), text.clone()] {
                let found = entries(&spelling).unwrap_or_else(|error| panic!("{spelling}: {error}"))[0];
                assert!(
                    (found - value).abs() <= 1e-9 * value.abs().max(1.0),
                    "{text} as {spelling}: {found}, not {value}"
                );
            }
            checked += 1;
        }
    }
    assert!(checked > 2500);
}

#[test]
fn a_matrix_survives_any_format() {
    let mut random = Random::seed_from_u64(2);
    // Before, between cells, between rows, after, and the decimal mark.
    let formats = [
        ["[", " ", "; ", "]", "."],
        ["[[", ", ", "],\n [", "]]", "."],
        ["[[", " ", "]\n [", "]]", "."],
        [r"\begin{bmatrix}", " & ", "\\\\\n", r"\end{bmatrix}", "."],
        ["\u{feff}", "\t", "\r\n", "\r\n", ","],
        ["", "\t", "\n\n", "", "."],
        ["", ",", "\n", "\n", "."],
        ["", ";", "\r\n", "", ","],
        ["  ", "   ", "\n  ", "", ","],
    ];
    for _ in 0..1000 {
        let [before, between_cells, between_rows, after, mark] = pick(&mut random, &formats);
        let (rows, columns) = (random.random_range(2..6), random.random_range(2..6));
        let matrix: Vec<Vec<String>> = (0..rows)
            .map(|_| {
                (0..columns)
                    .map(|_| (f64::from(random.random_range(-999..999)) / 100.0).to_string())
                    .collect()
            })
            .collect();
        let lines: Vec<String> = matrix.iter().map(|row| row.join(between_cells)).collect();
        let text = format!("{before}{}{after}", lines.join(between_rows).replace('.', mark));
        assert_eq!(parse_matrix(&text), Ok(matrix), "{text:?}");
    }
}

#[test]
fn garbage_is_read_or_refused_at_a_real_place() {
    let pieces: Vec<&str> = r#"x y u A T xy Au 0 1 2.5 e + - * / ^ ** . , ; ( ) [ ] { } | ‖ < > _ ' " = & % ² ₁ ½ α √ − 𝑥 \ \\ \frac \left \right \sqrt \mathbf \top \begin{matrix} \end{matrix} sin max norm eye np. array .T .^ @"#
        .split(' ')
        .chain([" ", " ", "\t", "\n", "\u{200b}"])
        .collect();
    let mut random = Random::seed_from_u64(3);
    let mut read = 0;
    for _ in 0..60_000 {
        let text: String = (0..random.random_range(1..9)).map(|_| pick(&mut random, &pieces)).collect();
        for error in
            [entries(&text).err(), parse_matrix(&text).err(), number_field(&text).err()].into_iter().flatten()
        {
            assert!(text.get(error.span.clone()).is_some(), "{text:?}: {error:?}");
        }
        if let Ok(expr) = parse(&text) {
            let set = mathml(&expr);
            assert_eq!(set.matches("<m").count(), set.matches("</m").count(), "{text:?}");
            read += 1;
        }
    }
    assert!(read > 1000);
}
