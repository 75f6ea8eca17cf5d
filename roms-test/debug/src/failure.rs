//! Something that went wrong in a run, put into words.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A crash, a difference or a false expectation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// One line.
    pub summary: String,
    /// Lines for a fixed-width font: tables, writers, registers. There may be none.
    pub details: String,
    /// The tick or frame at which it showed.
    pub time: Option<i64>,
}

impl Failure {
    /// The summary is kept to one printable line.
    pub fn new(summary: impl fmt::Display, details: String, time: Option<u64>) -> Self {
        let summary = mdspiral_formats::printable(&summary.to_string());
        Self { summary, details, time: time.map(u64::cast_signed) }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n{}", self.summary, self.details)
    }
}
