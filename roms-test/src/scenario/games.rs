//! The unpatched games that scenarios name, each read or built only once.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use mdspiral_build::Settings;
use mdspiral_game::Game;

use super::ScenarioError;

/// A sweep over many ROM files must not keep them all.
const MAX_KEPT_GAMES: usize = 16;

/// What decides a game before any mod.
#[derive(PartialEq)]
pub(super) struct GameKey {
    pub(super) origin: Origin,
    pub(super) profile: Option<PathBuf>,
    pub(super) symbols: Option<PathBuf>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Origin {
    Rom(PathBuf),
    Source(PathBuf, Settings),
    Cartridge(String),
}

/// A game before any mod.
pub(crate) struct Unpatched {
    pub(super) game: Arc<Game>,
    /// The files that it was built from, if it was.
    pub(super) sources: Vec<PathBuf>,
    /// What was done to the dump, or the assembler's warnings.
    pub(super) notes: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Games {
    /// Values for `${NAME}` that win over the environment.
    variables: HashMap<String, String>,
    kept: Mutex<VecDeque<(GameKey, Arc<Unpatched>)>>,
}

impl Games {
    pub(crate) fn new(variables: &[(String, String)]) -> Self {
        Self { variables: variables.iter().cloned().collect(), ..Self::default() }
    }

    /// An empty variable counts as unset, which is how CI passes on a secret that is not there.
    pub(super) fn variable(&self, name: &str) -> Option<String> {
        let value = self.variables.get(name).cloned().or_else(|| std::env::var(name).ok());
        value.filter(|value| !value.is_empty())
    }

    pub(super) fn get_or_load(
        &self,
        key: GameKey,
        load: impl FnOnce() -> Result<Unpatched, ScenarioError>,
    ) -> Result<Arc<Unpatched>, ScenarioError> {
        let mut kept = self.kept.lock().expect("loading a game does not panic");
        if let Some((_, game)) = kept.iter().find(|(other, _)| *other == key) {
            return Ok(game.clone());
        }
        let game = Arc::new(load()?);
        kept.truncate(MAX_KEPT_GAMES - 1);
        kept.push_front((key, game.clone()));
        Ok(game)
    }
}
