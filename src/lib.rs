//! Simulation and theory for stochastic approximation on two time scales:
//!
//! ```text
//! x ← x − αₖ f(x, y, noise)        fast
//! y ← y − βₖ g(x, y, noise)        slow
//! ```
//!
//! This page is a short tutorial. The crate is what runs the twoscale playground, so a scenario gives the same numbers here as
//! on the page.
//!
//! # Describe a model
//!
//! A [`Scenario`](scenario::Scenario) is a TOML document. In this one x tracks y through a noise that flips between ±1, and y
//! is drawn to 1.
//!
//! ```
//! use twoscale::scenario::Scenario;
//!
//! let scenario = Scenario::parse(
//!     r#"
//!     format = 1
//!     model = { f = "x - y + u", g = "2y - x - 1", x0 = 0, y0 = 0 }
//!     noise = [{ transition = [[0.7, 0.3], [0.3, 0.7]], values = { u = [-1, 1] } }]
//!     steps = { alpha = 0.1, beta = 0.02 }
//!     run = { steps = 2000, paths = 200 }
//!     "#,
//! )?;
//!
//! // A mistake is refused with its place, its cause and the way out.
//! let problem = scenario.with(&[("alpha", (-1.0).into())]).unwrap_err();
//! assert_eq!(problem.path, "steps.alpha");
//! # Ok::<(), twoscale::scenario::Problem>(())
//! ```
//!
//! # Ask the theory
//!
//! A [`Theory`](theory::Theory) computes each result when it is first asked for. Each is a [`Finding`](report::Finding): the
//! value, or the reason why it is withheld.
//!
//! ```
//! use twoscale::{report::Reason, theory::Theory};
//! # let scenario = twoscale::scenario::Scenario::parse(r#"format = 1
//! # model = { f = "x - y + u", g = "2y - x - 1", x0 = 0, y0 = 0 }
//! # noise = [{ transition = [[0.7, 0.3], [0.3, 0.7]], values = { u = [-1, 1] } }]
//! # steps = { alpha = 0.1, beta = 0.02 }
//! # run = { steps = 2000, paths = 200 }"#)?;
//!
//! let theory = Theory::of(&scenario)?;
//! assert_eq!(theory.point()?, [1.0, 1.0]);
//!
//! // The chain's memory makes the long-run variance of u 0.7/0.3, and not 1.
//! let gamma = theory.noise_covariance()?.xx[(0, 0)];
//! assert!((gamma - 7.0 / 3.0).abs() < 1e-12);
//!
//! // Limit covariances are for decaying steps.
//! assert_eq!(theory.limit().slow.as_ref().unwrap_err().kind, Reason::Inapplicable);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Simulate it
//!
//! A [`Study`](study::Study) runs what its [`Goal`](study::Goal) needs, and gives its results by name or as a report. Here the
//! simulated steady state meets the exact one.
//!
//! ```
//! use twoscale::study::{Goal, Study};
//! # let scenario = twoscale::scenario::Scenario::parse(r#"format = 1
//! # model = { f = "x - y + u", g = "2y - x - 1", x0 = 0, y0 = 0 }
//! # noise = [{ transition = [[0.7, 0.3], [0.3, 0.7]], values = { u = [-1, 1] } }]
//! # steps = { alpha = 0.1, beta = 0.02 }
//! # run = { steps = 2000, paths = 200 }"#)?;
//!
//! let mut study = Study::new(scenario, Goal::Simulate)?;
//! study.finish();
//!
//! let value = |name| study.value(name).unwrap();
//! assert!((value("tail_mse_y") - value("stationary_mse_y")).abs() < 4.0 * value("se_tail_mse_y"));
//! println!("{}", serde_json::to_string_pretty(&study.report())?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Make it fast
//!
//! By default the crate interprets a model's step. With the Cargo feature `wasmtime` it compiles the step to machine code, as the
//! page does. That is several times faster, and the first build takes some minutes longer.
//!
//! With or without it, [`Study::finish_on`](study::Study::finish_on) runs on threads, shows progress and can be cancelled.
//! Neither the feature nor the threads change a number.
//!
//! # Where to go next
//!
//! | To | See |
//! |---|---|
//! | Step through a run, or hand its tasks to a pool of your own | [`study`] |
//! | Sweep a step size | [`study::Sweep`], and `examples/sweep.rs` |
//! | Find a result of either paper | [`theory`] |
//! | Read quantiles and sample paths | [`simulate::Results`] |
//! | Draw the panels as SVG, CSV or pgfplots | [`figure`] |
//! | Write a scenario | `docs/scenario.md` |

// Much of the crate serves only the bindings. The build for WebAssembly is the one that finds dead code.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]

// Data flows one way: each module imports only from those before it.

pub mod report;

mod policy;

mod sorting;

mod formula;

mod notation;

mod graph;

pub mod compiler;

mod linalg;

mod noise;

pub mod scenario;

pub mod model;

pub mod theory;

pub mod simulate;

pub mod study;

pub mod figure;

mod explain;

mod api;

#[cfg(target_arch = "wasm32")]
mod wasm;

#[cfg(test)]
#[path = "../tests/native/mod.rs"]
mod tests;

/// What the fuzz targets reach into.
#[cfg(fuzzing)]
pub mod fuzzing {
    pub use crate::formula::*;
    pub use crate::graph::{Graph, Scope, Tensor, elaborate};
}
