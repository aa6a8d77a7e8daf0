//! The author's symbols for the parts x and y, and for their steps.

use crate::model::Model;
use crate::notation::of_name;
use crate::scenario::{Part, Variable};
use crate::study::Study;

/// A part with more variables is written as its first and its last.
const MOST_LISTED: usize = 3;

/// The symbol of a variable, or of its entry at `index`, from 0.
pub(super) fn of_variable(variable: &Variable, index: Option<usize>) -> String {
    let indices = index.map(|index| variable.indices(index)).unwrap_or_default();
    of_name(&variable.name, &indices.iter().map(usize::to_string).collect::<Vec<_>>())
}

/// The variables of a part, as a list. A part that is missing, or that compared cases fill differently, keeps its own name.
pub(super) fn of_part(study: &Study, part: Part) -> String {
    let listed = |model: &Model| {
        let own = model.layout.variables().filter(|(variable, _)| variable.part == part);
        let mut symbols: Vec<String> = own.map(|(variable, _)| of_variable(variable, None)).collect();
        if symbols.len() > MOST_LISTED {
            symbols.splice(1..symbols.len() - 1, ["…".to_string()]);
        }
        (!symbols.is_empty()).then(|| symbols.join(", "))
    };
    shared(study, &listed).unwrap_or(part.name().into())
}

/// The name of the step that moves a part.
pub(super) fn step_name(study: &Study, part: Part) -> String {
    let name = |model: &Model| {
        let [fast, slow] = model.layout.steps_of_parts();
        let has_part = !model.layout.places(part).is_empty();
        has_part.then(|| model.schedule.steps()[part.pick(fast, slow)].name.clone())
    };
    shared(study, &name).unwrap_or(part.pick("alpha", "beta").into())
}

/// What all cases that give a text agree on.
fn shared(study: &Study, text: &dyn Fn(&Model) -> Option<String>) -> Option<String> {
    let mut texts = study.cases.iter().filter_map(|case| text(&case.theory.model));
    texts.next().filter(|first| texts.all(|other| other == *first))
}

/// A list of symbols in brackets, so that it can stand in a formula.
pub(super) fn bracketed(symbols: String) -> String {
    let mut outside_scripts = symbols.split('{').map(|piece| piece.rsplit('}').next().unwrap_or_default());
    let is_list = outside_scripts.any(|piece| piece.contains(','));
    if is_list { format!("({symbols})") } else { symbols }
}

/// `template` with the author's symbols for `<x>`, `<y>`, `<α>`, `<β>`, `<α_k>` and `<β_k>`.
pub(super) fn written(study: &Study, template: &str) -> String {
    let mut text = template.to_string();
    for (part, step) in Part::ALL.into_iter().zip(["α", "β"]) {
        let (mark, symbols, name) =
            (format!("<{}>", part.name()), of_part(study, part), step_name(study, part));
        let script = if symbols.chars().count() > 1 { format!("{{{symbols}}}") } else { symbols.clone() };
        text = text
            .replace(&format!("_{mark}"), &format!("_{script}"))
            .replace(&format!("^{mark}"), &format!("^{script}"))
            .replace(&mark, &bracketed(symbols))
            .replace(&format!("<{step}>"), &of_name(&name, &[]))
            .replace(&format!("<{step}_k>"), &of_name(&name, &["k".into()]));
    }
    text
}

/// The error of a part, without dollar signs.
pub(super) fn error_of(study: &Study, part: Part) -> String {
    let model = &study.cases[0].theory.model;
    let is_tracked = model.dim_y() > 0 && !model.measures_x_from_solution();
    written(study, part.pick(if is_tracked { "<x> − h(<y>)" } else { "<x> − <x>^*" }, "<y> − <y>^*"))
}
