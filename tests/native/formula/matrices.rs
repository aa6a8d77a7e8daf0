//! Pasted matrices and typed numbers.

use crate::formula::{number_field, parse, parse_matrix, parse_matrix_among};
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
        "Array([[0.75, 0.25],\n [-1, 2]], dtype=float32)",
        "tensor([[0.75, 0.25], [-1, 2]], grad_fn=<AddBackward0>)",
        "tf.Tensor(\n[[0.75 0.25]\n [-1 2]], shape=(2, 2), dtype=float32)",
        ">>> P\narray([[0.75, 0.25],\n [-1, 2]])",
        "Out[3]: array([[0.75, 0.25], [-1, 2]])",
        "np.array([[0.75, 0.25],  # dry, [mostly]\n [-1, 2]])  # wet",
        "[0.75 0.25 % dry\n -1 ...\n 2]",
        "np.array([[3, 1], [-4, 8]]) / 4",
        "p * [3 -4; 1 8]'",
        r"\frac{1}{4}\begin{bmatrix} 3 & 1 \\[4pt] -4 & 8 \end{bmatrix}.",
        r"\frac14\left(\begin{array}{cc} 3 & -4 \\ 1 & 8 \end{array}\right)^\top",
        r"\begin{tabular}{l|cc} \toprule & a & b \\ \hline a & 0.75 & 0.25 \\ b & -1 & 2 \end{tabular}",
        "ans =\n\n   2.5e-01 *\n\n    3.0000    1.0000\n   -4.0000    8.0000\n",
        "2×2 Matrix{Float64}:\n 0.75  0.25\n -1.0  2.0\n",
        "     [,1] [,2]\n[1,]  0.75  0.25\n[2,]  -1  2\n",
        "P <- matrix(c(0.75, 0.25, -1, 2), nrow = 2, byrow = TRUE)",
        "matrix(c(0.75, -1,\n 0.25, 2), 2, 2)",
        "rbind(c(0.75, 0.25), c(-1, 2))",
        "cbind(c(0.75, -1), c(0.25, 2))",
        "      0     1\n0  0.75  0.25\n1 -1.00  2.00\n\n[2 rows x 2 columns]",
        "          a     b\nstate\n3      0.75  0.25\n7     -1.00  2.00",
        "index,a,b\n0,0.75,0.25\n1,-1,2",
        "state,1,2\n1,0.75,0.25\n2,-1,2",
        "| | a | b |\n|---|:-:|--:|\n| **a** | 0.75 | 0.25 |\n| **b** | -1 | 2 |",
        "+------+------+\n| 0.75 | 0.25 |\n+------+------+\n| -1 | 2 |\n+------+------+",
        "Weather model, second try\n\na\tb\n0.75\t0.25\n-1\t2\nSource: field notes",
        "```python\n[[0.75, 0.25], [-1, 2]]\n```",
    ];
    for text in pastes {
        assert_eq!(numbers(text), [[0.75, 0.25], [-1.0, 2.0]], "{text:?}");
    }
}

#[test]
fn lists_keep_their_direction() {
    for text in [
        "1 2 3",
        "[1,2,3]",
        "1,2,3",
        "[1] 1 2\n[3] 3",
        "c(1, 2, 3)",
        "np.array([1, 2, 3])",
        "1\t2\t3",
        "(1) (2) (3)",
    ] {
        assert_eq!(numbers(text), [[1.0, 2.0, 3.0]], "{text:?}");
    }
    for text in [
        "1\n2\n3",
        "[1; 2; 3]",
        "[[1], [2], [3]]",
        "reward\n1\n2\n3",
        "   size\n0     1\n1     2\n2     3",
        "0  1\n1  2\n2  3\ndtype: int64",
    ] {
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
        ("[[1 2 ... 3]\n [4 5 ... 6]]", "...", "left out"),
        (r"\begin{pmatrix} 1 & \cdots & 2 \end{pmatrix}", r"\cdots", "left out"),
        ("{0: {0: []}}", "{0: {0: []}}", "Gymnasium"),
        ("1 NaN\n2 3", "NaN", "no finite number"),
        ("day,size\n0,1.0\n1,0.5\n2,0.2", "day", "index or data"),
        ("size\n0 1.0\n1 0.5", "size", "index or data"),
        ("10,000\n20,000", "10,000", "Write 10000."),
        ("\n\n", "\n\n", "empty"),
    ];
    for (text, place, cause) in cases {
        let error = parse_matrix(text).expect_err(text);
        assert!(error.message.contains(cause), "{text:?}: {error}");
        assert_eq!(&text[error.span.clone()], place, "{text:?}");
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
    assert_eq!(number_field("10,000").unwrap_err().rewrites, ["10000"]);
    assert!(["", "-", "1 2", "1,2,3", "1e999"].iter().all(|text| number_field(text).is_err()));
}

#[test]
fn words_label_rows_only_where_they_are_not_defined() {
    let width = |defined: bool| parse_matrix_among("dry 1 2\nwet 3 4", &|_| defined).unwrap()[0].len();
    assert_eq!([false, true].map(width), [2, 3]);
}

#[test]
fn a_wrapper_that_may_change_the_grid_is_never_dropped() {
    for text in [
        "np.linalg.inv([[1, 2], [3, 4]])",
        "1 - [1 2; 3 4]",
        "[1 2; 3 4] + 1",
        "[1 2; 3 4]^2",
        "[1 2; 3 4]*[1 2; 3 4]",
        "exp([1 2; 3 4])",
    ] {
        assert!(parse_matrix(text).map_or(true, |rows| rows.len() == 1), "{text}");
    }
}
