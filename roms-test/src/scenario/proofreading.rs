//! Finding the mistakes of a scenario that show without its ROM.

use mdspiral_game::expression::Formula;
use mdspiral_game::syntax::{Cause, SyntaxError};
use mdspiral_run::{Pilot, Variable};

use super::checks::{kind, time, window};
use super::{Reader, ScenarioError};

impl Reader<'_> {
    /// Checks the input, the length, the times and the braces: cheap enough for a whole sweep.
    pub(crate) fn proofread_times(&self) -> Result<(), ScenarioError> {
        let keys = &self.file.keys;
        let rows = self.rows(&self.controls()?)?;
        // From a snapshot, frames keep their numbers.
        let is_open_ended = keys.snapshot.is_some() && keys.frames.is_some();
        let times = 1..=if is_open_ended { u64::MAX } else { rows.into() };
        self.each(&keys.poke, |text| Pilot::proofread_poke(text, &times))?;
        for expect in &keys.expect {
            window(self, expect, &times)?;
            kind(self, expect)?;
        }
        keys.screenshot.iter().try_for_each(|shot| time(self, shot, &times).map(drop))?;
        self.each(keys.conditions(), |_| Ok::<_, Cause>(()))
    }

    /// Checks the form of watches and conditions too, for when there is no ROM to give the names.
    pub(crate) fn proofread(&self) -> Result<(), ScenarioError> {
        let keys = &self.file.keys;
        self.proofread_times()?;
        self.each(keys.watch.values(), |text| {
            Variable::split(text).map(drop).map_err(|cause| SyntaxError::new("watch", text, cause))
        })?;
        let condition = |text: &str| {
            Formula::parse(text).map(drop).map_err(|it| SyntaxError::new("condition", text, it))
        };
        self.each(keys.start.iter().chain(keys.conditions()), condition)
    }
}
