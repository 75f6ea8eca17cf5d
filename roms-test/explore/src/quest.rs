//! What the explorer is asked to do.

use std::sync::Arc;

use mdspiral_game::Game;
use mdspiral_run::{Setting, Setup};

/// One search of one level.
#[derive(Clone)]
pub struct Quest {
    /// How the game starts, and which hazards are findings.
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

    pub(crate) fn looks_for_hazards(&self) -> bool {
        self.setup.settings.iter().any(|(setting, _)| *setting == Setting::Lint)
    }

    pub(crate) fn old_setup(&self) -> Option<Setup> {
        Some(Setup {
            game: self.against.clone()?,
            settings: self.settings_without_lint(),
            ..self.setup.clone()
        })
    }

    pub(crate) fn settings_without_lint(&self) -> Vec<(Setting, String)> {
        self.setup
            .settings
            .iter()
            .filter(|(setting, _)| *setting != Setting::Lint)
            .cloned()
            .collect()
    }
}
