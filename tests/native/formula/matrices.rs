//! Pasted matrices and typed numbers.

use crate::formula::{number_field, parse, parse_matrix};
use crate::graph::evaluate;

fn numbers(text: &str) -> Vec<Vec<f64>> {
    let value = |cell: &String| evaluate(&parse(cell).unwrap(), &[("p", 0.25)]).expect(text);
    let rows = parse_matrix(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    rows.iter().map(|row| row.iter().map(value).collect()).collect()
}

#[test]
fn every_source_gives_the_same_matrix() {
    let pastes = [
        "[0.75 0.25; -1 2]",
        "P = [0.75, 0.25; -1, 2];",
        "[ .75  .25\n  -1  2 ]",
        "[0.75 0.25;\n -1 2;\n]",
        "0.75 0.25; -1 2",
        "0.75 0.25;\n-1 2",
        "0.75, 0.25;\n-1, 2;",
        "    0.7500    0.2500\n   -1.0000    2.0000\n",
        "[[0.75, 0.25], [-1, 2]]",
        "[[ 0.75  0.25]\n [-1.    2.  ]]",
        "array([[ 0.75,  0.25],\n       [-1.  ,  2.  ]], dtype=float32)",
        "np.array([[3/4, 1/4], [-1, 2],])",
        "{{0.75, 0.25}, {-1, 2}}",
        "((0.75, 0.25), (-1, 2))",
        r#"[["1 - p", "p"], [-1, 2]]"#,
        r"\begin{pmatrix} 0.75 & 0.25 \\ -1 & 2 \end{pmatrix}",
        "$$A = \\begin{bmatrix}\n\\frac{3}{4} & \\tfrac14 \\\\\n-1 & 2 \\\\\n\\end{bmatrix}$$",
        r"\left(\begin{array}{cc} 1-p & p \\ -1 & 2 \end{array}\right)",
        r"0{,}75 & 0{,}25 \\ -1 & 2",
        "0.75\t0.25\r\n-1\t2\r\n",
        "\u{feff}0,75\t0,25\r\n\r\n−1\t2\r\n\r\n",
        "0,75;0,25\n-1;2",
        "0,75;0,25;\n-1;2;",
        "0,75 0,25\n-1 2",
        "[0,75 0,25; -1 2]",
        "0.75,0.25\n-1,2",
        "\"0,75\",\"0,25\"\n-1,2",
        "75%\t25 %\n-1\t2",
        "¾ ¼\n–1 2",
        "7.5E-01\t2,5e-1\n-1\t2",
        "1 - p\tp\n-1\t2",
        "[1 - p p; -1 8*p]",
        "[(1-p) (p); (-1) (2)]",
        "sunny,rainy\n0.75,0.25\n-1,2",
        "State 1\tState 2\n0.75\t0.25\n-1\t2",
        "\tA\tB\nA\t0.75\t0.25\nB\t-1\t2",
        ",0,1\n0,0.75,0.25\n1,-1,2",
        "from;A;B\nA;0,75;0,25\nB;-1;2",
        "     a     b\na  0.75  0.25\nb -1  2",
        "\t0.75\t0.25\t\n\t-1\t2\t\n",
    ];
    for text in pastes {
        assert_eq!(numbers(text), [[0.75, 0.25], [-1.0, 2.0]], "{text:?}");
    }
}

#[test]
fn lists_keep_their_direction() {
    for text in ["1 2 3", "[1,2,3]", "1,2,3", "c(1, 2, 3)", "np.array([1, 2, 3])", "1\t2\t3", "(1) (2) (3)"] {
        assert_eq!(numbers(text), [[1.0, 2.0, 3.0]], "{text:?}");
    }
    for text in ["1\n2\n3", "[1; 2; 3]", "[[1], [2], [3]]", "reward\n1\n2\n3"] {
        assert_eq!(numbers(text), [[1.0], [2.0], [3.0]], "{text:?}");
    }
    assert_eq!(numbers("[p p; 1 2]"), [[0.25, 0.25], [1.0, 2.0]]);
    assert_eq!(numbers("0,5\n0,25\n-0,125"), [[0.5], [0.25], [-0.125]]);
    assert_eq!(numbers("0,5; 0,5"), [[0.5], [0.5]]);
}

#[test]
fn neighbours_settle_what_a_comma_is() {
    assert_eq!(numbers("1,250\t0,5"), [[1.25, 0.5]]);
    assert_eq!(numbers("1,250\t0.5"), [[1250.0, 0.5]]);
    assert_eq!(numbers("1.250\t0,5"), [[1250.0, 0.5]]);
}

#[test]
fn a_bad_paste_is_refused_at_its_place() {
    let cases = [
        ("1 2\n3 4 5", "3 4 5", "Row 2 has 3 entries, but row 1 has 2"),
        ("1\t\t2\n3\t4\t5", "1\t\t2", "column 2: the cell is empty"),
        ("\t5\t7\n3\t4\t5", "5\t7", "column 1: the cell is empty"),
        ("A=[1] B=[2]", "=", "column 1"),
        ("0,1\n1,0", "0,1", "decimal mark"),
        ("1,250\t3", "1,250", "thousands"),
        ("[1 2; 3 1/2p]", "1/2p", "Row 2, column 2: 1/2p is ambiguous"),
        ("[0,5, 0,5]", "0,5", "decimal mark"),
        ("0,7,0,3\n0,3,0,7 x)", ")", "closes nothing"),
        ("\n\n", "\n\n", "empty"),
    ];
    for (text, place, cause) in cases {
        let error = parse_matrix(text).expect_err(text);
        assert!(error.message.contains(cause), "{text:?}: {error}");
        assert_eq!(&text[error.span], place, "{text:?}");
    }
}

#[test]
fn a_number_field_reads_numbers_from_anywhere() {
    let typed = [
        (" 0,5 ", "0.5"),
        ("−1,5e−3", "-1.5e-3"),
        ("0,125", "0.125"),
        ("10 000", "10000"),
        ("10\u{202f}000,5", "10000.5"),
        ("1,000,000", "1000000"),
        ("1.000.000", "1000000"),
        ("1,234.5", "1234.5"),
        ("1'000", "1000"),
        ("7%", "0.07"),
        ("\u{feff}+３", "3"),
        ("1/3", "1/3"),
        ("α^1.5", "α^1.5"),
    ];
    for (text, plain) in typed {
        assert_eq!(number_field(text).as_deref(), Ok(plain), "{text:?}");
    }
    assert_eq!(number_field("10,000").unwrap_err().rewrites, ["10.000", "10000"]);
    assert!(["", "-", "1 2", "1,2,3", "1e999"].iter().all(|text| number_field(text).is_err()));
}
