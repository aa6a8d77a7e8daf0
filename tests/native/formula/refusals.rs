//! A refusal gives the place, the cause and the way out.

use super::entries;

#[test]
fn two_readings_are_refused_with_both() {
    let cases = [
        ("x + 1/2y", "1/2y", ["(1/2)y", "1/(2y)"]),
        ("alpha/4 pi", "alpha/4 pi", ["(alpha/4)pi", "alpha/(4 pi)"]),
        ("1/2(x + y)", "1/2(x + y)", ["(1/2)(x + y)", "1/(2(x + y))"]),
        ("1/xy", "xy", ["(x*y)", "x*y"]),
        ("e^-2y", "e^-2y", ["e^(-2y)", "e^-2*y"]),
        ("e^xy", "xy", ["(x*y)", "x*y"]),
        ("x^1/2", "x^1/2", ["x^(1/2)", "(x^1)/2"]),
        (r"\sin 2x", r"\sin 2x", ["sin(2x)", "sin(2)x"]),
        ("log x/2", "log x/2", ["log(x/2)", "log(x)/2"]),
        ("√2x", "√2x", ["sqrt(2x)", "sqrt(2)x"]),
        ("u[1]", "u[1]", ["u(2)", "u(1)"]),
        ("[x y]", "[x y]", ["[x, y]", "(x y)"]),
    ];
    for (text, place, readings) in cases {
        let error = entries(text).expect_err(text);
        assert!(error.message.contains("ambiguous"), "{text}: {error}");
        assert_eq!(
            (&text[error.span.clone()], &error.rewrites[..]),
            (place, &readings.map(String::from)[..])
        );
        let values = readings.map(|reading| entries(&text.replacen(place, reading, 1)).expect(reading));
        assert_ne!(values[0], values[1], "{text}");
    }
}

#[test]
fn each_mistake_is_named_at_its_place() {
    let cases = [
        ("2,5*y", "2,5", "comma cannot be a decimal mark. Write 2.5"),
        ("y*(0,5)", "0,5", "0.5"),
        ("exp(0,5 y)", "0,5", "0.5"),
        ("max(0,5, y)", "0,5", "0.5"),
        ("0{,}5 y", "0{,}5", "0.5"),
        ("1,000 y", "1,000", "thousands"),
        ("2*y - exp(-y - x", "(", "never closed"),
        ("(x + y]", "(x + y]", "closed by ]"),
        ("x + y)", ")", "closes nothing"),
        ("x +", "+", "missing after"),
        ("* x", "*", "missing before"),
        ("  ", "  ", "empty"),
        ("(x + 1)2", "(x + 1)2", "operator is missing"),
        ("1½", "1½", "operator is missing"),
        ("1.2.3", "1.2.3", "operator is missing"),
        ("|2|x| - 1|", "|2|x| - 1|", "ambiguous"),
        ("x \u{ad} y", "\u{ad}", "soft hyphen"),
        ("х + 1", "х", "U+0445"),
        ("x_{k+1}", "x_{k+1}", "present step"),
        ("x_{k-1}", "x_{k", "old value"),
        ("x - y\nflip", "y\nflip", "line end is no product"),
        ("np.max(v, 0)", "np.max(v, 0)", "axis"),
        ("v.min(0)", "v.min(0)", "minimum(v, 0)"),
        ("clip(x, min=0)", "=", "without names"),
        ("x % 2", "%", "mod(a, b)"),
        ("u[0:2]", ":", "range"),
        ("A^+ u", "A^+", "inverse"),
        ("x <- 1", "<-", "no <- sign"),
        ("max(x,1,000)", "1,000", "Write 1000."),
        ("1,000,000 x", "1,000,000", "Write 1000000."),
        ("u - 0.9u'", "u'", "next value"),
        (r"B12 \mathbf{1}", r"\mathbf{1}", "ones(2) or ones(3)"),
        ("x = x - y", "=", "only the formula"),
        ("> 0", ">", "each side"),
        (r"\int x", r"\int", "not a LaTeX command"),
        (r"\sin^{-1} x", r"\sin^{-1}", "positive number"),
        ("exp", "exp", "is a function"),
        ("dot(u)", "dot(u)", "two arguments, not 1"),
        ("1e999", "1e999", "too large"),
        ("−x + vv", "vv", "vv is not defined. Did you mean v?"),
        ("tnah(x)", "tnah", "Did you mean tanh?"),
        ("(I - A)u", "I", "eye(n)"),
        ("u3", "u3", "u(1) to u(2)"),
        ("u0", "u0", "count from 1"),
        ("x2", "x2", "x^2"),
        ("u*v", "u*v", "dot(a, b)"),
        ("B12*u", "B12*u", "a 2×3 matrix and a vector of 2"),
        ("u + [1, 2, 3]", "u + [1, 2, 3]", "a vector of 2 and a vector of 3"),
        ("1 + A", "1 + A", "eye(2)"),
        ("A^2", "A^2", "ambiguous"),
        ("u/A", "u/A", "no division by a matrix"),
        ("|A|", "A", "needs a vector"),
        ("[1 2; 3]", "[1 2; 3]", "Row 2 has 1 entry"),
    ];
    for (text, place, cause) in cases {
        let error = entries(text).expect_err(text);
        assert!(error.message.contains(cause), "{text}: {error}");
        assert_eq!(&text[error.span.clone()], place, "{text}");
    }
}

#[test]
fn an_unknown_name_is_reported_for_a_slider() {
    assert_eq!(entries("2γ + x").unwrap_err().unknown.as_deref(), Some("gamma"));
    assert_eq!(entries("rate(x - y)").unwrap_err().unknown.as_deref(), Some("rate"));
    assert_eq!(entries("u3").unwrap_err().unknown, None);
}

#[test]
fn no_suggestion_is_another_function_or_another_symbol() {
    for text in ["sinc(x)", "gelu(x)", "erfi(x)", "cot(x)", "softmin(u)", "sech(x)", "flip2", "inv(A)"] {
        assert!(entries(text).unwrap_err().rewrites.is_empty(), "{text}");
    }
    assert_eq!(crate::formula::nearest("theta", &["beta"]), None);
    for (text, offered) in
        [(r"\sigma(x)", "sigmoid"), ("sigmod(x)", "sigmoid"), ("sqtr(x)", "sqrt"), ("10,000", "10000")]
    {
        assert_eq!(entries(text).unwrap_err().rewrites, [offered], "{text}");
    }
}
