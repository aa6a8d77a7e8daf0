//! Formulas are set as a textbook would set them.

use crate::formula::{latex, mathml, name_mathml, parse};

#[test]
fn latex_has_only_the_brackets_and_dots_that_it_needs() {
    let cases = [
        ("((2*y)) - exp(-y) - (x)", "2 y - e^{-y} - x"),
        ("x - (y - u) + (-v)", "x - (y - u) + (-v)"),
        ("(x - y)/abs(x - y)^gamma", r"\frac{x - y}{\lvert x - y\rvert^{\gamma}}"),
        ("(1/2)*x*2", r"\frac{1}{2} x \cdot 2"),
        ("a/b*c", r"\frac{a}{b} c"),
        ("a/b*c/d", r"\frac{a}{b} \cdot \frac{c}{d}"),
        ("2*(1/2)", r"2 \cdot \frac{1}{2}"),
        ("alpha^(3/2)", r"\alpha^{3 / 2}"),
        ("(x^2)^3 + (-x)^2 - x^2^3", "(x^{2})^{3} + (-x)^{2} - x^{2^{3}}"),
        ("A21*y + A'*b_1", r"A_{21} y + A^{\top} b_{1}"),
        ("y*tanh(norm(y)^2 - 1)", r"y \, \tanh(\lVert y\rVert^{2} - 1)"),
        ("theta_bar - x_hat_k + w2_tilde", r"\bar{\theta} - \hat{x}_{k} + \tilde{w}_{2}"),
        (
            "Q_star^2 + x_barrier + rate_bar",
            r"{Q^{*}}^{2} + x_{\mathrm{barrier}} + \mathrm{rate}_{\mathrm{bar}}",
        ),
        ("2flip + 1.5e-7", r"2 \, \mathrm{flip} + 1.5 \times 10^{-7}"),
        ("(1 + x/2)^2", r"\left(1 + \frac{x}{2}\right)^{2}"),
        ("max(x, 0)sqrt(2)", r"\max(x, 0) \, \sqrt{2}"),
        ("[1 -2; a b]", r"\begin{bmatrix} 1 & -2 \\ a & b \end{bmatrix}"),
    ];
    for (text, expected) in cases {
        assert_eq!(latex(&parse(text).unwrap()), expected);
    }
}

#[test]
fn mathml_has_real_signs_and_scripts() {
    let set = |text| mathml(&parse(text).unwrap());
    assert_eq!(
        set("x_1^2 - alpha"),
        "<mrow><msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup><mo>−</mo><mi>α</mi></mrow>"
    );
    assert_eq!(
        set("exp(-y)/2"),
        "<mfrac><msup><mi>e</mi><mrow><mo>−</mo><mi>y</mi></mrow></msup><mn>2</mn></mfrac>"
    );
    assert!(name_mathml("theta_bar").starts_with("<mover accent=\"true\"><mi>θ</mi>"));
    assert_eq!(name_mathml("sigma_max"), "<msub><mi>σ</mi><mi>max</mi></msub>");
}

#[test]
fn text_that_is_no_name_never_reaches_the_markup() {
    assert_eq!(name_mathml("<script>"), "<mi>?</mi>");
}

#[test]
fn numbers_fill_in_for_names() {
    let values = |name: &str| match name {
        "x" => Some(vec![vec![0.123_456], vec![-2.0]]),
        "y" => Some(vec![vec![-1.5]]),
        "u" => Some(vec![vec![3.0]]),
        _ => None,
    };
    let filled = |text| latex(&parse(text).unwrap().filled(&values));
    assert_eq!(filled("2u - y + y + y^2 - x2"), r"2 \cdot 3 - (-1.5) + (-1.5) + (-1.5)^{2} - (-2)");
    assert_eq!(filled("u x"), r"3 \begin{bmatrix} 0.1235 \\ -2 \end{bmatrix}");
}
