//! What the explorer is asked to do.

use std::sync::Arc;

use mdspiral_game::Game;
use mdspiral_run::{Setting, Setup};

/// One search of one level.
#[derive(Clone)]
pub struct Quest {
    /// How the game starts.
    pub setup: Setup,
    /// The condition to reach. Without one the explorer only hunts for faults.
    pub goal: Option<String>,
    /// Conditions that are faults.
    pub never: Vec<String>,
    /// An older build, which should play the same.
    pub against: Option<Arc<Game>>,
    /// How many frames the search may emulate.
    pub budget_frames: u64,
    /// Decides all that is random.
    pub seed: u64,
    /// Whether the search ends at the goal, and leaves the rest of its budget.
    pub stops_at_goal: bool,
}

impl Quest {
    /// The level that the setup asks for.
    pub fn level(&self) -> Option<&str> {
        let settings = self.setup.settings.iter();
        settings.rev().find(|(it, _)| *it == Setting::Level).map(|(_, name)| name.as_str())
    }

    pub(crate) fn old_setup(&self) -> Option<Setup> {
        Some(Setup { game: self.against.clone()?, ..self.setup.clone() })
    }
}
