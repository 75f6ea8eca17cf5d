//! Giving scenarios the names of their files, and running them as `mdspiral test` does.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use mdspiral_roms_test::Workers;
use mdspiral_roms_test::scenario::{Draft, TestResult};
use mdspiral_roms_test::suite::{Suite, TestOptions};
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::outcome::Run;

/// The first line of each scenario, by which a later search knows that it may replace the file.
pub(crate) const SIGNATURE: &str =
    "Written by `mdspiral explore`, which may replace it. Move it elsewhere to keep it.";

/// What scenarios have to name, each with its key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sources {
    /// Files, such as the `rom`.
    pub files: Vec<(String, PathBuf)>,
    /// What comes with mdspiral, such as a `profile`.
    pub bundled: Vec<(String, String)>,
}

impl Sources {
    /// A run's whole scenario, for a file in `folder`.
    pub(crate) fn scenario(&self, run: &Run, folder: &Path) -> String {
        let draft = Draft::new(folder).comment(&format!("{SIGNATURE}\n{}", run.summary));
        let draft = self.files.iter().fold(draft, |draft, (key, path)| draft.file(key, path));
        let draft =
            self.bundled.iter().fold(draft, |draft, (key, name)| draft.key(key, name.as_str()));
        draft.text() + &run.scenario
    }

    /// Plays a run's scenario from power-on.
    pub(crate) fn examine(&self, run: &Run, workers: &Workers) -> Result<TestResult, Error> {
        let folder = tempfile::tempdir().map_err(Error::of_file(&std::env::temp_dir()))?;
        let path = folder.path().join("run.toml");
        std::fs::write(&path, self.scenario(run, folder.path())).map_err(Error::of_file(&path))?;
        let suite = Suite::load(&[path], TestOptions::default(), workers);
        let mut verdict = TestResult::default();
        let Ok(()) =
            suite.map_err(|error| Error::Replay(error.to_string()))?.run(workers, |result| {
                verdict = result;
                Ok::<(), Infallible>(())
            });
        Ok(verdict)
    }
}
