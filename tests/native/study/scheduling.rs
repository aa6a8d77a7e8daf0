//! Tasks in any order, holding, playing and reloading.

use crate::compiler::Interpreter;
use crate::figure::panels;
use crate::scenario::Scenario;
use crate::study::{Goal, Study, Task};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{LINEAR, finished, report, study, sweep};

const SHORT: &str = "steps = { alpha = 0.1, beta = 0.02 }\nrun = { steps = 500, paths = 300 }\n";

fn short(rest: &str) -> String {
    format!("{LINEAR}{SHORT}{rest}")
}

/// Keeps up to seven tasks out, as bytes, and brings them back in a random order.
fn finish_shuffled(study: &mut Study, seed: u64) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut out: Vec<Vec<u8>> = Vec::new();
    loop {
        let room = 7 - out.len();
        out.extend(
            std::iter::from_fn(|| study.next_task())
                .take(room)
                .map(|task| postcard::to_allocvec(&task).unwrap()),
        );
        if out.is_empty() {
            return assert!(study.is_done());
        }
        let task: Task = postcard::from_bytes(&out.swap_remove(random.random_range(0..out.len()))).unwrap();
        study.absorb(task.run(&mut Interpreter));
    }
}

#[test]
fn the_order_of_the_outcomes_changes_no_number() {
    let compared =
        "compare = [{ label = 'a', set = { alpha = 0.1 } }, { label = 'b', set = { alpha = 0.2 } }]";
    let swept = format!(
        "{LINEAR}steps = {{ alpha = 0.1, beta = 'alpha/4' }}\nsweep = {{ alpha = [0.05, 0.1, 0.2, 0.4] }}"
    );
    for (text, goal) in [(short(compared), Goal::Curves), (swept, Goal::Sweep)] {
        let mut shuffled = study(&text, goal);
        finish_shuffled(&mut shuffled, 1);
        assert_eq!(report(&shuffled), report(&finished(&text, goal)));
    }
}

#[test]
fn only_what_the_panels_draw_is_started() {
    let started = |kind: &str| {
        let study = study(
            &short(&format!("sweep = {{ alpha = [0.1, 0.2] }}\npanel = [{{ kind = '{kind}' }}]")),
            panels::GOAL,
        );
        let case = &study.cases[0];
        [case.run.is_some(), case.exact.is_some(), case.sweep.is_some()]
    };
    assert_eq!(started("paths"), [true, false, false]);
    assert_eq!(started("mse"), [true, true, false]);
    assert_eq!(started("sweep-mse"), [false, false, true]);
    assert_eq!(started("eigenvalues"), [false, false, false]);
}

#[test]
fn every_point_is_rough_before_any_is_sharp() {
    let axis = "sweep = { alpha = { from = 0.1, to = 0.5, points = 9 } }";
    let mut study = study(&format!("{LINEAR}steps = {{ alpha = 0.1, beta = 0.05 }}\n{axis}"), Goal::Sweep);
    while study.picture() < 1.0 {
        let outcome = study.next_task().unwrap().run(&mut Interpreter);
        study.absorb(outcome);
    }
    assert!(sweep(&study).points.iter().all(|point| point.results().unwrap().latest().unwrap().paths == 32));
    assert!(!study.is_done());
}

#[test]
fn a_picture_begins_with_its_first_panel() {
    for (first, second) in [("paths", "sweep-mse"), ("sweep-mse", "paths")] {
        let text = format!(
            "sweep = {{ alpha = [0.1, 0.2] }}\npanel = [{{ kind = '{first}' }}, {{ kind = '{second}' }}]"
        );
        let mut study = study(&short(&text), panels::GOAL);
        let (mut early, mut late): (Vec<Task>, _) =
            (std::iter::from_fn(|| study.next_task_for_picture()).collect(), Vec::new());
        // The paths' task is the first that is given out, and the sweep's follow.
        late.push(early.remove(0));
        if first == "sweep-mse" {
            (early, late) = (late, early);
        }
        early.into_iter().for_each(|task| study.absorb(task.run(&mut Interpreter)));
        assert_eq!(study.picture(), 0.0, "{first}");
        late.into_iter().for_each(|task| study.absorb(task.run(&mut Interpreter)));
        assert_eq!(study.picture(), 1.0, "{first}");
    }
}

#[test]
fn a_picture_takes_one_block_of_each_case_and_no_more() {
    let text = short("compare = [{ label = 'a', set = {} }, { label = 'b', set = { alpha = 0.2 } }]");
    let mut study = study(&text, panels::GOAL);
    let tasks: Vec<Task> = std::iter::from_fn(|| study.next_task_for_picture()).collect();
    assert_eq!(tasks.len(), 2);
    tasks.into_iter().for_each(|task| study.absorb(task.run(&mut Interpreter)));
    assert!(study.picture() == 1.0 && study.next_task_for_picture().is_none());
    study.finish();
    assert_eq!(report(&study), report(&finished(&text, panels::GOAL)));
}

#[test]
fn held_paths_are_pictured_once_all_stand_at_their_step_and_before_the_sweep_ends() {
    let text = "sweep = { alpha = [0.1, 0.2] }\npanel = [{ kind = 'paths' }, { kind = 'sweep-mse' }]";
    let mut study = study(&short(text), panels::GOAL);
    study.set_target(20);
    while !study.cases[0].run.as_ref().unwrap().is_done() {
        assert_eq!(study.picture(), 0.0);
        let task = study.next_task().unwrap();
        study.absorb(task.run(&mut Interpreter));
    }
    assert_eq!(study.picture(), 0.5);
    assert_eq!(study.cases[0].sweep.as_ref().unwrap().progress(), 0.0);
}

#[test]
fn the_scenarios_that_came_before_change_no_result() {
    // The roots are the same at all steps. Which of them attract is not, and the start chooses among those.
    let text = |[shift, alpha, start]: [f64; 3]| {
        format!(
            "format = 1\nparams = {{ c = {shift} }}\nsteps = {{ alpha = {alpha}, beta = 0.01 }}\nrun = {{ steps = 10 }}\n\
             model = {{ f = 'x + x^3/9 - 2y', g = 'x + y^3 - 3y + c', x0 = 0, y0 = {start} }}"
        )
    };
    let mut moved = study(&text([0.0, 0.1, 2.0]), Goal::Theory);
    let mut points = Vec::new();
    for numbers in [[0.0, 0.001, 2.0], [0.1, 0.1, 2.0], [0.1, 0.1, -2.0], [0.0, 0.2, 2.0]] {
        moved.reload(Scenario::parse(&text(numbers)).unwrap()).unwrap();
        moved.finish();
        assert_eq!(report(&moved), report(&finished(&text(numbers), Goal::Theory)), "{numbers:?}");
        points.push(moved.value("y_star").unwrap());
    }
    assert!(points[1] > 0.0 && points[2] < 0.0 && points[1] < points[3], "{points:?}");
}

#[test]
fn playing_passes_through_the_steps_to_the_same_end() {
    let mut played = study(&short(""), Goal::Curves);
    played.advance(0);
    let mut frames = 0;
    while let Some(before) = played.held_at() {
        played.play_on(0.1);
        finish_shuffled(&mut played, before);
        assert!(played.value("k").unwrap() > before as f64);
        frames += 1;
    }
    assert!((50..=150).contains(&frames), "{frames}");
    assert_eq!(report(&played), report(&finished(&short(""), Goal::Curves)));
}

#[test]
fn a_change_of_presentation_keeps_the_work() {
    let mut study = finished(&short("panel = [{ kind = 'mse' }]"), panels::GOAL);
    let zoomed = short("title = 'A'\npanel = [{ kind = 'mse', x_range = [1, 10] }]");
    assert_eq!(study.reload(Scenario::parse(&zoomed).unwrap()), Ok(true));
    assert!(study.is_done());
    assert_eq!(study.scenario.panels[0].x_range, Some([1.0, 10.0]));

    assert!(study.reload(Scenario::parse(&zoomed.replace("2y", "2z")).unwrap()).is_err());
    assert_eq!((&*study.scenario.text, study.value("k")), (zoomed.as_str(), Some(500.0)));
}

#[test]
fn an_outcome_for_an_older_scenario_is_ignored() {
    let mut study = study(&short(""), Goal::Curves);
    let stale = study.next_task().unwrap().run(&mut Interpreter);
    let newer = short("").replace("alpha = 0.1", "alpha = 0.3");
    assert_eq!(study.reload(Scenario::parse(&newer).unwrap()), Ok(false));
    study.absorb(stale);
    study.finish();
    assert_eq!(report(&study), report(&finished(&newer, Goal::Curves)));
}

#[test]
fn values_are_named_by_case() {
    let text = r#"
        format = 1
        model = { f = "x - 1", g = "y - x", x0 = 0, y0 = 0 }
        measures = { gap = "x - y" }
        steps = { alpha = 0.5, beta = 0.25 }
        run = { steps = 2 }
        compare = [{ label = "a", set = { alpha = 0.5 } }, { label = "b", set = { alpha = 1 } }]
    "#;
    let study = finished(text, panels::GOAL);
    let names =
        ["mean_x", "bias_y", "gap", "se_mse_y", "mean_x_2", "mean_x2", "y_star", "mean_x_3", "nothing"];
    let expected =
        [Some(0.75), Some(-0.875), Some(0.625), Some(0.0), Some(1.0), Some(1.0), Some(1.0), None, None];
    assert_eq!(names.map(|name| study.value(name)), expected);
    assert!(study.values().contains(&("gap_2".into(), 0.75)));
}

#[test]
fn a_picture_waits_for_exact_moments_only_if_they_are_quick_and_it_replaces_another() {
    for (steps, replacing, waits) in [(1000, true, true), (1000, false, false), (10_000_000, true, false)] {
        let text = format!(
            "{LINEAR}steps = {{ alpha = 0.5, alpha_power = 0.7, beta = 0.5, beta_power = 1 }}\n\
             run = {{ steps = {steps}, paths = 4 }}\npanel = [{{ kind = 'mse' }}]"
        );
        let mut study = study(&text, panels::GOAL);
        if replacing {
            study.restart().unwrap();
        }
        study.set_target(100);
        let mut exact_has_begun_after = |tasks: usize| {
            for _ in 0..tasks {
                let task = study.next_task().unwrap();
                study.absorb(task.run(&mut Interpreter));
            }
            !study.cases[0].exact.as_ref().unwrap().points().is_empty()
        };
        assert_eq!([exact_has_begun_after(1), exact_has_begun_after(1)], [waits, true]);
    }
}
