//! What came of running scenarios. All text is as users and ROMs gave it, less control characters.

use mdspiral_debug::Failure;
use serde::{Deserialize, Serialize};

use crate::trace::Trace;

/// The outcome of one scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    /// The scenario's path, with `/` between folders.
    pub name: String,
    /// Why it did not run, if it did not.
    pub skipped: Option<String>,
    /// The checks that failed.
    pub failures: Vec<Failure>,
    /// What `--update` wrote, the linker's warnings, and the like.
    pub notes: Vec<String>,
    /// The game's KDebug messages and timers, a line each.
    pub messages: Vec<String>,
    /// How long it took.
    pub seconds: f64,
    /// What a report draws. It is kept only on request.
    pub recording: Option<Recording>,
}

/// Whether a scenario passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Every check held.
    Passed,
    /// A check failed, the game crashed or the ROM is missing.
    Failed,
    /// It did not run.
    Skipped,
}

/// A run as a report shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// What the game did.
    pub actual: Trace,
    /// The golden trace.
    pub expected: Option<Trace>,
    /// The first tick or frame at which a check failed.
    pub first_difference: Option<i64>,
    /// The screen at that moment, or else when the first `eventually` came true, or at the end.
    pub screenshot: Option<Photograph>,
    /// The pinned screenshot and the actual one, if they differ.
    pub differing_screenshots: Option<[Photograph; 2]>,
    /// What the console held at the first failure.
    #[serde(default)]
    pub views: Vec<StoredView>,
}

/// One of the debugger's views.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredView {
    /// What it shows.
    pub title: String,
    /// Its picture, if it has one.
    pub picture: Option<Photograph>,
    /// Lines for a fixed-width font. There may be none.
    pub text: String,
}

/// A picture of the game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Photograph {
    /// The picture as a PNG file.
    pub png: Vec<u8>,
    /// The level's pixel at the top left, if the profile watches `camera_x` and `camera_y`.
    pub camera: Option<[i64; 2]>,
}

impl TestResult {
    /// Passed, failed or skipped.
    pub fn status(&self) -> Status {
        match (self.failures.is_empty(), &self.skipped) {
            (false, _) => Status::Failed,
            (true, Some(_)) => Status::Skipped,
            (true, None) => Status::Passed,
        }
    }
}
