//! The kinds of panel: each turns a study's results into a [`Figure`](super::Figure).

mod constant;
mod decaying;
