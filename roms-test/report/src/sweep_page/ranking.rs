//! Which settings of a sweep did best.

use std::cmp::Ordering;

use mdspiral_roms_test::sweep::{Axis, Outcome, SweepResults};

/// What the runs of one choice of settings came to.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) runs: u64,
    pub(super) passes: u64,
    timed_passes: u64,
    total_time: u64,
}

impl Tally {
    pub(super) fn add(&mut self, outcome: Outcome) {
        self.runs += 1;
        self.passes += u64::from(outcome.passed);
        if let Some(time) = outcome.time.filter(|_| outcome.passed) {
            self.timed_passes += 1;
            self.total_time += u64::from(time);
        }
    }

    pub(super) fn share(self) -> f64 {
        self.passes as f64 / self.runs.max(1) as f64
    }

    /// When the first `eventually` came true, on average over the runs that passed.
    pub(super) fn mean_time(self) -> Option<f64> {
        (self.timed_passes > 0).then(|| self.total_time as f64 / self.timed_passes as f64)
    }

    /// More passes come first, and of equal ones the sooner.
    pub(super) fn order(self, other: Self) -> Ordering {
        let time = |tally: Self| tally.mean_time().unwrap_or(f64::INFINITY);
        other.share().total_cmp(&self.share()).then(time(self).total_cmp(&time(other)))
    }
}

/// Some of a sweep's names. A choice of a value for each has a number, the last varying fastest.
pub(super) struct Settings<'sweep> {
    /// Each with its place among all the names.
    pub(super) axes: Vec<(usize, &'sweep Axis)>,
}

impl Settings<'_> {
    /// The choice that a combination makes, given its index on every axis of the sweep.
    pub(super) fn choice(&self, indices: &[u64]) -> usize {
        self.axes.iter().fold(0, |choice, &(place, axis)| choice * axis.count() + indices[place])
            as usize
    }

    /// `speed = 12, turn = 60`.
    pub(super) fn describe(&self, choice: usize) -> String {
        let mut rest = choice as u64;
        let mut pairs = Vec::new();
        for (_, axis) in self.axes.iter().rev() {
            pairs.insert(0, format!("{} = {}", axis.name(), axis.value(rest % axis.count())));
            rest /= axis.count();
        }
        pairs.join(", ")
    }

    /// Every choice that ran with its tally, best first.
    pub(super) fn rank(&self, results: &SweepResults) -> Vec<(usize, Tally)> {
        let choices: u64 = self.axes.iter().map(|(_, axis)| axis.count()).product();
        let mut ranking: Vec<_> =
            (0..choices as usize).map(|choice| (choice, Tally::default())).collect();
        for (indices, outcome) in runs(results) {
            ranking[self.choice(&indices)].1.add(outcome);
        }
        ranking.retain(|(_, tally)| tally.runs > 0);
        ranking.sort_by(|one, other| one.1.order(other.1));
        ranking
    }
}

/// Each run's index on every axis, with its outcome.
pub(super) fn runs(results: &SweepResults) -> impl Iterator<Item = (Vec<u64>, Outcome)> {
    let combinations = (results.first..).map(|combination| results.grid.indices(combination));
    combinations.zip(results.outcomes.iter().copied())
}
