//! Finding the mistakes of a scenario that show without its ROM.

use mdspiral_game::expression::Formula;
use mdspiral_game::syntax::{Cause, SyntaxError};
use mdspiral_run::{Pilot, Variable};

use super::checks::{kind, window};
use super::{Reader, ScenarioError};

impl Reader<'_> {
    /// Checks the input, the length, the times and the braces: cheap enough for a whole sweep.
    pub(crate) fn proofread_times(&self) -> Result<(), ScenarioError> {
        let keys = &self.file.keys;
        self.controls()?;
        let rows = self.time(keys.length())?;
        // From a snapshot, frames keep their numbers.
        let is_open_ended = keys.snapshot.is_some() && keys.frames.is_some();
        let times = 1..=if is_open_ended { u64::MAX } else { rows.into() };
        self.each(&keys.poke, |text| Pilot::proofread_poke(text, &times))?;
        keys.expect.iter().try_for_each(|expect| {
            window(self, expect.get_ref(), &times)?;
            self.parse(kind(self, expect)?.1, |_| Ok::<_, Cause>(()))
        })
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
        self.each(&keys.start, condition)?;
        keys.expect.iter().try_for_each(|expect| self.parse(kind(self, expect)?.1, condition))
    }
}
