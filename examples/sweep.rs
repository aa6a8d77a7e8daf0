//! The crate as a library: the steady-state bias of equation 102 in Lamouri, Baudry and Gast at several step
//! sizes, simulated and predicted.
//!
//! Run it with `cargo run --release --example sweep`.

use twoscale::scenario::Scenario;
use twoscale::study::{Goal, Moment, Study};

const SCENARIO: &str = r#"
format = 1

[model]
f = "x - y + u"
g = "2y - exp(-y) - x + v"
x0 = 0
y0 = 0

[[noise]]
transition = [[0.7, 0.3], [0.3, 0.7]]
values = { u = [-1, 1] }

[[noise]]
transition = [[0.7, 0.3], [0.3, 0.7]]
values = { v = [-1, 1] }

[steps]
alpha = 0.01
beta = "alpha^1.5"

[sweep]
alpha = { from = 0.01, to = 0.1, points = 6, scale = "log" }
"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut study = Study::new(Scenario::parse(SCENARIO)?, Goal::Sweep)?;
    study.finish();
    for notice in study.notices() {
        eprintln!("{}", notice.text);
    }

    let sweep = study.cases[0].sweep.as_ref().ok_or("there is no sweep")?;
    println!("α       simulated bias of y     predicted");
    for point in &sweep.points {
        let bias = point.estimate(Moment::BiasY).ok_or("the point has no bias")?;
        let predicted = point.theory().ok_or("the point has no model")?.first_order()?.moments.bias_y[0];
        println!(
            "{:.4}  {:.3e} ± {:.1e}       {predicted:.3e}",
            point.at[0],
            bias.value,
            bias.se.unwrap_or(0.0)
        );
    }
    if let Some(line) = sweep.slope(Moment::BiasY) {
        println!("The bias grows like α^({:.2} ± {:.2}).", line.slope, line.margin);
    }
    Ok(())
}
