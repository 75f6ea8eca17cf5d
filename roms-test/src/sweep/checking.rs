//! Finding a sweep's mistakes before anything runs.

use std::ops::Range;

use rayon::prelude::*;

use super::Sweep;
use crate::scenario::{Checks, Reader, ScenarioError};

impl Sweep {
    /// Finds what mistakes it can without running the sweep, and without its ROM if that is missing.
    pub(crate) fn proofread(&self) -> Result<(), ScenarioError> {
        match self.check_with_roms() {
            Err(error) if error.lacks_rom => (self.grid.sample_combinations().into_iter())
                .try_for_each(|combination| self.read(combination, |it| it.proofread())),
            checked => checked,
        }
    }

    /// Sets up a run for a sample of the combinations. To do so for all would take too long.
    pub(super) fn check_with_roms(&self) -> Result<(), ScenarioError> {
        let mut started = None;
        for combination in self.grid.sample_combinations() {
            self.read(combination, |reader| {
                let controls = reader.controls()?;
                let key = (reader.boot_texts(), controls.pads());
                let mut session = match started.take() {
                    Some((old_key, session)) if old_key == key => session,
                    _ => reader.start(&controls)?.0,
                };
                Checks::read(reader, &mut session, &controls)?;
                started = Some((key, session));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Checks the times of every combination, and the settings of every ROM.
    pub(super) fn check_each(&self, combinations: &Range<u64>) -> Result<(), ScenarioError> {
        let rom_axes = self.axes_that_change(Reader::rom_texts);
        let is_first_of_its_rom = |combination| {
            let mut axes = self.grid.indices(combination).into_iter().zip(&rom_axes);
            axes.all(|(index, &changes_rom)| changes_rom || index == 0)
        };
        let mistake = combinations.clone().into_par_iter().find_map_first(|combination| {
            let checked = self.read(combination, |reader| {
                if is_first_of_its_rom(combination) {
                    reader.mods()?;
                }
                reader.proofread_times()
            });
            checked.err()
        });
        mistake.map_or(Ok(()), Err)
    }
}
