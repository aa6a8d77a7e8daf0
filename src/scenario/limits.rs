//! The largest scenario that is accepted. docs/scenario.md lists these for users.

use super::Problem;

/// Bytes of text. A scenario that is given as arrays counts as the text that it becomes.
pub const TEXT_BYTES: usize = 2_000_000;
/// Fast variables, slow variables, features, and normal draws per step, each.
pub const DIMENSION: usize = 128;
/// States of one noise source or of an MDP.
pub const STATES: usize = 2_048;
/// `[[noise]]` sources.
pub const SOURCES: usize = 128;
/// Actions of an MDP.
pub const ACTIONS: usize = 256;
/// Transitions of an MDP that have a positive probability, counting each restart of an episode apart.
pub const TRANSITIONS: usize = 250_000;
/// Entries of any one table, such as `[params]`.
pub const KEYS: usize = 256;
/// Steps of a run.
pub const STEPS: u64 = 1_000_000_000_000;
/// Paths of a run.
pub const PATHS: u64 = 10_000_000;
/// Numbers that are kept of the paths themselves: 400 MB.
pub const RECORDED: u64 = 50_000_000;
/// The seed: the largest whole number that JavaScript holds exactly.
pub const SEED: u64 = (1 << 53) - 1;
/// Points of a sweep, over all its axes.
pub const SWEEP_POINTS: usize = 2_500;
/// Panels, compared cases, curves of a panel, measures and a lesson's tries, each.
pub const ITEMS: usize = 16;
/// Bytes of a lesson's text that are shown.
pub const LESSON_BYTES: usize = 10_000;
/// Characters of a param's symbol.
pub const SYMBOL: usize = 40;
/// Characters of a link that servers, mail and chat pass on whole. A longer one is still read.
pub const LINK_LENGTH: usize = 8_000;
/// Bytes of text that a link unpacks to. A page reads this on its main thread, whoever sent it.
pub const LINK_BYTES: usize = 250_000;
/// Values that one link changes.
pub const LINK_CHANGES: usize = 64;
/// Numbers in all the variables of update lines together.
pub const NUMBERS: usize = 4_096;
/// Draws that update lines make in one step.
pub const DRAWS: usize = 1_024;
/// Calls of the lines' own functions in one step, counting those within others.
pub const CALLS: usize = 2_000;
/// Such calls within one another.
pub const CALL_DEPTH: usize = 8;
/// Uses of `grad` within one another.
pub const GRAD_DEPTH: usize = 4;

/// Refuses a scenario whose text has more than [`TEXT_BYTES`].
pub fn check_text(bytes: usize) -> Result<(), Problem> {
    if bytes <= TEXT_BYTES {
        return Ok(());
    }
    let message = "The scenario is larger than the limit of 2 MB as text, which holds about 90,000 numbers with all \
                   their digits, or 650,000 zeros. Round its numbers, or use smaller arrays.";
    Err(Problem::at("", message))
}
