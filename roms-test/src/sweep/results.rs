//! What came of a sweep.

use super::Grid;

/// How one combination ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Whether every expectation held and the game did not crash.
    pub passed: bool,
    /// The tick or frame at which the first `eventually` came true.
    pub time: Option<u32>,
}

/// The outcomes of a sweep, or of one shard of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SweepResults {
    /// The scenario's path.
    pub name: String,
    /// `tick` or `frame`.
    pub clock: &'static str,
    /// What was varied.
    pub grid: Grid,
    /// The varied names that decide which ROM is run, such as the settings of mods.
    pub settings: Vec<String>,
    /// The number of the first combination that ran: 0 except in a shard.
    pub first: u64,
    /// The outcome of that combination and of those after it.
    pub outcomes: Vec<Outcome>,
}

/// How far a sweep has come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The rows so far.
    pub rows: u64,
    /// Those of them that passed.
    pub passed: u64,
    /// Those of them that an interrupted run had left.
    pub resumed: u64,
    /// Whether rows of an interrupted run were dropped, because an input has changed since.
    pub discarded_progress: bool,
    /// How many of the new rows are of runs that crashed or stalled.
    pub crashed: u64,
    /// The first such combination, and what happened.
    pub first_crash: Option<String>,
}

impl SweepResults {
    /// How many ran, and how many of them passed.
    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        self.outcomes.iter().for_each(|&outcome| tally.add(outcome));
        tally
    }
}

impl Tally {
    pub(super) fn add(&mut self, outcome: Outcome) {
        self.rows += 1;
        self.passed += u64::from(outcome.passed);
    }

    pub(super) fn add_crash(&mut self, crash: Option<String>) {
        self.crashed += u64::from(crash.is_some());
        self.first_crash = self.first_crash.take().or(crash);
    }
}
