//! The unpatched games that scenarios name, each read only once.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use mdspiral_game::Game;

use super::ScenarioError;

/// A sweep over many ROM files must not keep them all.
const MAX_KEPT_GAMES: usize = 16;

/// A cartridge's name or a ROM's path, then the paths of the profile and of the symbols.
pub(super) type GameFiles = (Result<PathBuf, String>, Option<PathBuf>, Option<PathBuf>);

#[derive(Default)]
pub(crate) struct Games {
    /// Values for `${NAME}` that win over the environment.
    variables: HashMap<String, String>,
    kept: Mutex<HashMap<GameFiles, Arc<Game>>>,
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
        files: GameFiles,
        load: impl FnOnce() -> Result<Game, ScenarioError>,
    ) -> Result<Arc<Game>, ScenarioError> {
        let mut kept = self.kept.lock().expect("loading a game does not panic");
        if let Some(game) = kept.get(&files) {
            return Ok(game.clone());
        }
        if kept.len() == MAX_KEPT_GAMES {
            kept.clear();
        }
        Ok(kept.entry(files).insert_entry(Arc::new(load()?)).get().clone())
    }
}
