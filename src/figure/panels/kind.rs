//! What each kind of panel declares.

use super::draft::Draft;
use crate::report::Finding;
use crate::scenario::{Panel, Scenario};
use crate::study::{Needs, Study};

/// A kind of panel.
pub struct Kind {
    /// Its name in a scenario.
    pub name: &'static str,
    /// Where the page's list of panels has it.
    pub group: Group,
    /// What that list calls it.
    pub caption: &'static str,
    /// The words that follow the caption there.
    pub shows: &'static str,
    /// What must be computed for it.
    pub(super) needs: fn(&Scenario, &Panel) -> Needs,
    /// Its series on its default axes, or why it has none.
    pub(super) draw: fn(&Study, &Panel) -> Finding<Draft>,
}

/// A section of the page's list of panels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    /// Panels of one run.
    Run,
    /// Panels of a sweep.
    Sweep,
    /// Panels for the theory of constant steps.
    Constant,
    /// Panels for the theory of decaying steps.
    Decaying,
}

impl Group {
    /// Its heading.
    pub fn heading(self) -> &'static str {
        match self {
            Self::Run => "One run",
            Self::Sweep => "Over a sweep",
            Self::Constant => "Constant steps",
            Self::Decaying => "Decaying steps",
        }
    }
}
