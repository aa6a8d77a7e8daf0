//! Files hold the right numbers and their link, and a label stays text in each.

use crate::figure::export::{Sheet, csv, pgfplots, svg, tex_label};
use crate::figure::label::{Level, plain, runs};
use crate::figure::{Scale, View, summary, tables};

use super::specimens;

const LINK: &str = "https://example.org/#example=a&alpha=0.05";

#[test]
fn mathematics_in_a_label_is_set_in_runs() {
    let styles =
        |label| runs(label).into_iter().map(|run| (run.text, run.italic, run.level)).collect::<Vec<_>>();
    let expected = [("MSE", false, Level::Base), ("y", true, Level::Below), (" of ", false, Level::Base)]
        .into_iter()
        .chain([("α", true, Level::Base), ("−1.5", false, Level::Above)])
        .map(|(text, italic, level)| (text.to_string(), italic, level));
    assert_eq!(styles("$MSE_y$ of $\\alpha^{-1.5}$"), expected.collect::<Vec<_>>());
    assert_eq!(runs("$(beta/alpha)^(2/(1-gamma))*2$"), runs("$(β/α)^{2/(1−γ)}·2$"));
    assert_eq!(plain("from $5 to $10, a_b"), "from $5 to $10, a_b");
}

#[test]
fn svg_escapes_labels_and_carries_the_link() {
    let text = svg(&Sheet::new(&[specimens::hostile(), specimens::roles()], View::default(), None), LINK);
    assert!(text.contains("&lt;script&gt;&amp;&quot;") && text.contains(&LINK.replace('&', "&amp;")));
    let known = "svg title metadata source rect g desc polyline polygon circle text tspan";
    for tag in text.split('<').skip(1) {
        let name = tag.trim_start_matches('/').split([' ', '>']).next().unwrap();
        assert!(known.split(' ').any(|known| known == name), "unexpected element {name}");
    }
}

#[test]
fn csv_has_exact_numbers_with_errors_and_no_formulas() {
    let text = csv(&[specimens::hostile()], LINK);
    let [head, row] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    assert_eq!(head, "panel,x_axis,y_axis,group,series,part,role,x,y,value,se,low,high,settled,notes,link");
    assert!(
        row.contains(",1,estimate,1,-2,,0.5,-2.98,-1.02,true,") && row.ends_with(&format!("\"{LINK}\"")),
        "{row}"
    );
    assert_eq!(row.matches("\"'=1+1 <script>&\"\"'").count(), 5);
    assert!(!row.contains("\"="));
}

#[test]
fn tex_gets_no_command_from_a_label() {
    let escaped = r"$\backslash$input$\{$x$\}$ \%\#\_\& $\Sigma$ [U+6F22]";
    assert_eq!(tex_label(r"\input{x} %#_& Σ 漢"), escaped);
    assert_eq!(tex_label("$β_k$ tr $Σ^y$"), r"$\beta$\textsubscript{$k$} tr $\Sigma$\textsuperscript{$y$}");
    let text = pgfplots(&[specimens::hostile()], &format!("{LINK}\n\\input{{x}}"));
    assert!(text.starts_with(&format!("% Source: {LINK} \\input{{x}}\n")));
    assert!(
        text.lines().skip(1).all(|line| !line.contains("\\input") && !line.contains("\\write")),
        "{text}"
    );
}

#[test]
fn pgfplots_gets_data_in_its_own_units_where_tex_can_count_them() {
    let plot = |heights: [f64; 2], scale| {
        pgfplots(&[specimens::line(&[[1.0, heights[0]], [4.0, heights[1]]], scale)], "")
    };
    assert!(plot([0.25, 1e-7], Scale::Log).contains("(1,0.25) (4,1e-7)"));
    assert!(plot([1e9, 1e9 + 0.01], Scale::Linear).contains("ymode=normal, ymin=0, ymax=1,"));
}

#[test]
fn the_summary_and_the_tables_give_the_numbers() {
    let figure = specimens::sweep();
    let words = summary(&figure);
    assert!(
        words.starts_with("Two cases. |bias| (log scale) against α (log scale). plain, simulation: from"),
        "{words}"
    );
    assert!(
        words.contains("to 0.0125 ± 0.000020 at α = 0.1.") && words.ends_with("the first by step 12."),
        "{words}"
    );
    let table = &tables(&figure)[0];
    assert_eq!(table.head, ["α", "|bias|", "standard error", "settled"]);
    assert_eq!(table.rows[6], ["0.1", "0.0125", "2e−5", "yes"]);
}

/// Needs pdflatex and pgfplots: `cargo test --lib pdflatex -- --ignored`.
#[test]
#[ignore = "needs a TeX installation"]
fn pdflatex_compiles_every_specimen() {
    let folder = &std::env::temp_dir();
    let mut figures: Vec<_> = specimens::all().into_iter().map(|specimen| specimen.1).collect();
    let alphabet = (' '..='ž').chain('Α'..='ϵ').chain('‐'..='ₖ').chain('←'..='⊤');
    figures[0].notes = alphabet.collect::<Vec<_>>().chunks(60).map(String::from_iter).collect();
    let preamble = r"\documentclass{article}\usepackage{pgfplots}\pgfplotsset{compat=1.16}\begin{document}";
    std::fs::write(
        folder.join("figures.tex"),
        format!("{preamble}\n{}\\end{{document}}", pgfplots(&figures, LINK)),
    )
    .unwrap();
    let mut command = std::process::Command::new("pdflatex");
    let output = command
        .args(["-halt-on-error", "-interaction=nonstopmode", "figures.tex"])
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
