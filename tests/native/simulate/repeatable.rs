//! The same numbers from either back end, in any chunks, on any workers, in every release.

use crate::compiler::{Backend, Executable, Interpreter, Program, emit};
use crate::simulate::{PathsTask, Run, Settings};

use super::{CONTROLLED, LAMBERT, plain, simulate, theory};
use crate::tests::compiler::Dice;
use crate::tests::compiler::engine::Wasmi;

fn random_model(dice: &mut Dice) -> String {
    let mut formula = |own: &str| {
        let term = |_| {
            let inner = dice.pick(&["x1", "x2", "y", "x1*u", "y + w1", "x2 - w3", "v*y"]);
            let outer = dice.pick(&["tanh", "sin", "cos", "sigmoid", "abs", "exp", ""]);
            format!(" + {:.2}*{outer}({inner})", dice.between(0.0, 0.3))
        };
        format!("\"{own}{}\"", (0..3).map(term).collect::<String>())
    };
    let (f1, f2, g) = (formula("x1"), formula("x2"), formula("y"));
    let chain = dice.pick(&[
        "transition = [[0.2, 0.8], [0.6, 0.4]]\nvalues = { u = [-1, 1] }",
        "transition = [[0.1, 0.8, 0.1], [0.2, 0.2, 0.6], [0.7, 0, 0.3]]\nvalues = { u = [-1, 0, 2] }",
        "transition = [['sigmoid(y)', 'sigmoid(-y)'], [0.5, 0.5]]\nvalues = { u = [-1, 1] }",
    ]);
    let (power, spread) = (dice.pick(&[0.0, 0.7, 1.0]), dice.pick(&[0.0, 1.0]));
    format!(
        "[model]\nf = [{f1}, {f2}]\ng = {g}\nx0 = [0, 1]\ny0 = 0\nspread = {spread}\n[[noise]]\n{chain}\n\
         [[noise]]\nprobabilities = [0.2, 0.3, 0.5]\nvalues = {{ v = [1, 0, -1] }}\n[[noise]]\nnormal = {{ w = 3 }}\n\
         [steps]\nalpha = 0.2\nbeta = 0.05\nalpha_power = {power}"
    )
}

#[test]
fn the_compiled_step_agrees_with_the_interpreter_on_random_models() {
    for seed in 0..25 {
        let theory = theory(&random_model(&mut Dice::new(seed)));
        let settings = Settings {
            steps: 40,
            paths: 9,
            seed,
            extrapolate: seed % 3 == 0,
            curves: true,
            ..Settings::default()
        };
        let mut compiled = Run::new(&theory, settings).unwrap();
        compiled.advance(40, &mut Wasmi);
        let reference = simulate(&theory, settings);
        assert_eq!(format!("{:?}", compiled.results()), format!("{reference:?}"), "seed {seed}");
        assert!(reference.latest().unwrap().moments.mean[0].se.unwrap() > 0.0);
    }
}

#[test]
fn chunks_and_the_order_of_outcomes_change_nothing() {
    for text in [LAMBERT, CONTROLLED] {
        let (theory, mut dice) = (theory(text), Dice::new(3));
        let settings = Settings { steps: 1500, paths: 301, curves: true, ..Settings::default() };
        let mut run = Run::new(&theory, settings).unwrap();
        run.advance(700, &mut Interpreter);
        run.reset();
        let mut out: Vec<PathsTask> = Vec::new();
        while run.target() < settings.steps || !run.is_done() {
            match dice.below(3) {
                0 => run.set_target(run.target() + dice.pick(&[1, 7, 100])),
                1 => out.extend(run.next_task()),
                _ if out.is_empty() => {}
                _ => {
                    let bytes = postcard::to_allocvec(&out.swap_remove(dice.below(out.len()))).unwrap();
                    run.absorb(postcard::from_bytes::<PathsTask>(&bytes).unwrap().run(&mut Interpreter));
                }
            }
        }
        assert!(run.results() == simulate(&theory, settings));
    }
}

#[test]
fn curves_and_added_paths_leave_the_numbers_alone() {
    let theory = theory(CONTROLLED);
    let direct = simulate(&theory, plain(3000, 200));
    for first in [64, 50] {
        let mut run = Run::new(&theory, Settings { curves: true, ..plain(3000, first) }).unwrap();
        run.advance(3000, &mut Interpreter);
        run.set_paths(200);
        run.advance(3000, &mut Interpreter);
        assert_eq!(run.results().tail, direct.tail);
        assert_eq!(run.results().latest().unwrap().moments, direct.latest().unwrap().moments);
    }
}

#[test]
fn a_slider_causes_no_recompile() {
    struct Recorder(Vec<Vec<u8>>);
    impl Backend for Recorder {
        fn load(&mut self, program: &Program) -> Box<dyn Executable> {
            self.0.push(emit(program));
            Interpreter.load(program)
        }
    }
    let [one, other] = [(0.3, 0.1, 0.6), (0.5, 0.02, 0.9)].map(|(flip, alpha, power)| {
        let text =
            LAMBERT.replace("0.3", "'flip'").replace("0.7", "'1 - flip'").replace("0.05", &alpha.to_string());
        let theory = theory(&format!("{text}alpha_power = {power}\n[params]\nflip = {flip}"));
        let mut recorder = Recorder(Vec::new());
        Run::new(&theory, Settings { steps: 10, paths: 8, ..Settings::default() })
            .unwrap()
            .advance(10, &mut recorder);
        recorder.0
    });
    assert!(one.len() >= 5 && one == other);
}

#[test]
fn the_worked_step_is_the_first_paths_last_update() {
    let mut run = Run::new(&theory(LAMBERT), Settings { curves: true, ..plain(100, 20) }).unwrap();
    run.advance(3, &mut Interpreter);
    let (worked, trace) = (run.worked_step().unwrap(), run.results().trace);
    let ([x, y], u) = (worked.before[..].try_into().unwrap(), worked.noise[0][0]);
    assert_eq!((worked.step, u), (2, [-1.0, 1.0][worked.outcomes[0]]));
    assert_eq!(
        (x, worked.drift[0], worked.after[0]),
        (trace.paths[0][0][2], x - y + u, trace.paths[0][0][3])
    );
}

/// Printed links depend on these. They cover the random start, each way of drawing a move, and normal draws.
#[test]
fn the_random_streams_are_pinned() {
    let text = "[model]\nf = ['x1 - a', 'x2 - b', 'x3 - c', 'x4 - w1', 'x5 - w2']\nx0 = [0, 0, 0, 0, 0]\nspread = 1\n\
        [[noise]]\ntransition = [[0.7, 0.3], [0.4, 0.6]]\nvalues = { a = [1, 2] }\n\
        [[noise]]\ntransition = [[0.1, 0.8, 0.1], [0.2, 0.2, 0.6], [0.7, 0, 0.3]]\nvalues = { b = [1, 2, 3] }\n\
        [[noise]]\nprobabilities = [1e-9, 0.25, 0.749999999]\nvalues = { c = [1, 2, 3] }\n\
        [[noise]]\nnormal = { w = 2 }\n[steps]\nalpha = 0.125\nbeta = 0";
    let results = simulate(&theory(text), Settings { seed: 42, curves: true, ..plain(20, 3) });
    let ends: Vec<f64> = results.trace.paths[2].iter().map(|coordinate| coordinate[20]).collect();
    assert_eq!(
        ends,
        [1.352962274540678, 1.8141144984712847, 2.6425365487050256, 0.2487790132092371, -0.2195472634484576]
    );
}
