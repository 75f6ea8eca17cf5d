//! Why the explorer cannot do its work.

use std::io;
use std::path::{Path, PathBuf};

use mdspiral_game::syntax::SyntaxError;
use mdspiral_run::SetupError;

/// Why the explorer cannot do its work. What is wrong with the game is a finding, not an error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The run cannot begin.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The goal, or a forbidden condition, cannot be read.
    #[error(transparent)]
    Condition(#[from] SyntaxError),
    /// All levels were asked for, and the profile does not do.
    #[error("cannot explore all levels: {0}")]
    Levels(String),
    /// The two builds cannot be compared.
    #[error("cannot play against the old build: {0}")]
    OldBuild(String),
    /// The system refuses its threads.
    #[error("cannot start threads: {0}")]
    Threads(io::Error),
    /// A file cannot be read or written.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    /// A file of the user's has the name of one of the explorer's.
    #[error("{} was not written by the explorer; move it away, or choose another folder", .0.display())]
    InTheWay(PathBuf),
    /// `mdspiral test` does not agree with the explorer.
    #[error("a scenario of the explorer's does not replay: {0}")]
    Replay(String),
    /// The shards do not belong together.
    #[error("cannot merge: {0}")]
    Merge(String),
}

impl Error {
    pub(crate) fn of_file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::File(path.into(), cause)
    }
}
