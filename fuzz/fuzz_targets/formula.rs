//! A formula is read, typeset and elaborated, or refused at a place that exists.

#![no_main]

use twoscale::fuzzing::{Name, Origin, Syntax, latex, mathml, parse, renamed};
use twoscale::fuzzing::{Graph, Scope, Tensor, elaborate};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut graph, mut scope) = (Graph::new(), Scope::default());
    for (name, rows, columns) in [("x", 2, 1), ("y", 1, 1), ("alpha", 1, 1), ("A", 2, 2), ("B", 2, 3)] {
        scope.insert(name, Tensor::matrix(rows, columns, graph.inputs(rows * columns)));
    }
    let names = [Name { new: Some("b2".into()), ..Name::new("x", Origin::Variable) }, Name::new("A", Origin::Key)];
    for syntax in [Syntax::Formula, Syntax::Entries, Syntax::Lines] {
        renamed(text, syntax, &names);
    }
    let tensor = parse(text).and_then(|expr| {
        latex(&expr.filled(&|name| (name == "x").then(|| vec![vec![-1.5], vec![2.0]])));
        mathml(&expr);
        elaborate(&mut graph, &expr, &scope)
    });
    if let Err(error) = tensor {
        assert!(text.get(error.span.clone()).is_some());
    }
});
