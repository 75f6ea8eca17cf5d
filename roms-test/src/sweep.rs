//! Sweeps: one scenario, run for every combination of some values.

mod batch;
mod checking;
mod grid;
mod merging;
mod progress_file;
mod results;
mod rows;
mod vary;

use std::collections::HashSet;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use mdspiral_formats::{FileError, printable};
pub use results::{Outcome, SweepResults, Tally};

use self::batch::{Batch, Booted};
pub use self::grid::{Axis, Grid};
use self::progress_file::ProgressFile;
use crate::scenario::varied_names;
use crate::scenario::{Games, Provenance, Reader, ScenarioError, ScenarioFile};
use crate::spreadsheet::CsvError;
use crate::workers::{Shard, Workers};

/// So many combinations are held in memory at once, and may share snapshots.
const BATCH_SIZE: u64 = 1024;

/// A scenario with a `[vary]` table.
pub struct Sweep {
    file: ScenarioFile,
    grid: Grid,
    games: Games,
}

/// Why a sweep cannot run, or its parts cannot be merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SweepError {
    /// The scenario has a mistake.
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    /// A file of rows cannot be read or written.
    #[error(transparent)]
    File(#[from] FileError<io::Error>),
    /// A file is not of this sweep.
    #[error(transparent)]
    Rows(#[from] FileError<CsvError>),
    /// Two files were made from different inputs.
    #[error("{one} and {other} were made from different {what}")]
    Mixed {
        /// A part, or the scenario.
        one: String,
        /// Another part.
        other: String,
        /// What differs.
        what: &'static str,
    },
    /// The rows so far may be of two versions of a file.
    #[error("a file that the sweep reads has changed while it ran; start it again")]
    InputChanged,
    /// No part has the row for this combination.
    #[error("a shard is missing: no part has the row for {0}")]
    Missing(String),
}

impl Sweep {
    /// Reads the scenario. `variables` are values for `${NAME}` that win over the environment.
    pub fn load(path: &Path, variables: &[(String, String)]) -> Result<Self, ScenarioError> {
        let file = ScenarioFile::read(path)?;
        file.require_a_check()?;
        Ok(Self { grid: vary::grid(&file)?, file, games: Games::new(variables) })
    }

    /// The scenario's file and those that it names, such as ROMs and mods.
    pub fn files(&self) -> Vec<PathBuf> {
        let files: HashSet<_> = self.readers_of_files().flat_map(|it| it.inputs()).collect();
        files.into_iter().collect()
    }

    /// The combinations of a shard.
    pub fn share(&self, shard: Shard) -> Range<u64> {
        shard.part_of(self.grid.count())
    }

    /// Runs a shard's combinations and writes their rows to `output`, calling `progress` for each.
    ///
    /// Until the end they gather in `OUTPUT.partial`, from which an interrupted sweep goes on.
    /// With `keeps_results` it also returns every outcome, for a report.
    pub fn run(
        &self,
        shard: Shard,
        output: &Path,
        workers: &Workers,
        keeps_results: bool,
        mut progress: impl FnMut(&Tally),
    ) -> Result<(Tally, Option<SweepResults>), SweepError> {
        let share = self.share(shard);
        self.check_with_roms()?;
        workers.install(|| self.check_each(&share))?;
        let made_from = Provenance::of(&self.file, self.readers_of_files());
        let is_shard = shard != Shard::default();
        let (mut file, mut tally) = ProgressFile::open(self, output, &share, made_from, is_shard)?;
        progress(&tally);
        let (booted, boot_axes) = (Booted::default(), self.axes_that_change(Reader::boot_texts));
        for first in (share.start + tally.rows..share.end).step_by(BATCH_SIZE as usize) {
            let combinations = first..share.end.min(first + BATCH_SIZE);
            let batch = Batch { sweep: self, combinations, booted: &booted, boot_axes: &boot_axes };
            let take = |combination, (outcome, crash): (Outcome, Option<String>)| {
                file.push(combination, outcome)?;
                tally.add(outcome);
                tally.add_crash(crash.map(|it| format!("{}: {it}", self.describe(combination))));
                progress(&tally);
                Ok::<_, SweepError>(())
            };
            workers.in_order(first, |deliver| batch.run(deliver), take)??;
            // Mods and scripts are read again for each batch.
            if Provenance::of(&self.file, self.readers_of_files()) != made_from {
                file.discard()?;
                return Err(SweepError::InputChanged);
            }
        }
        let outcomes = keeps_results.then(|| file.outcomes(self, &share)).transpose()?;
        file.finish(output)?;
        Ok((tally, outcomes.map(|outcomes| self.results(share.start, outcomes))))
    }

    fn results(&self, first: u64, outcomes: Vec<Outcome>) -> SweepResults {
        let of_the_rom = self.axes_that_change(Reader::rom_texts);
        let settings = self.grid.axes().iter().zip(of_the_rom).filter(|&(_, changes)| changes);
        SweepResults {
            name: self.file.name.clone(),
            clock: self.file.clock().name(),
            grid: self.grid.clone(),
            settings: settings.map(|(axis, _)| axis.name().into()).collect(),
            first,
            outcomes,
        }
    }

    /// A reader for each set of files that the sweep can name, and for the ends of each mod's
    /// settings, which may choose what the mod includes.
    fn readers_of_files(&self) -> impl Iterator<Item = Reader<'_>> {
        let paths = self.file.keys.inputs();
        let in_paths: HashSet<String> = paths.flat_map(|(text, _)| varied_names(text)).collect();
        let named = self.grid.combinations_of(move |axis| in_paths.contains(axis.name()));
        let mut seen = HashSet::new();
        let readers = named.chain(self.grid.sample_combinations()).map(|it| self.reader(it));
        readers.filter(move |reader| seen.insert((reader.named_files(), reader.rom_texts())))
    }

    /// Gives the reader for a combination to `read`, and names the combination in its error.
    fn read<T>(
        &self,
        combination: u64,
        read: impl FnOnce(&Reader) -> Result<T, ScenarioError>,
    ) -> Result<T, ScenarioError> {
        read(&self.reader(combination)).map_err(|error| error.with(&self.describe(combination)))
    }

    fn reader(&self, combination: u64) -> Reader<'_> {
        Reader::new(&self.file, &self.games, self.grid.values(combination))
    }

    /// For each axis, whether its value shows in these texts.
    fn axes_that_change<'a>(&'a self, texts: impl Fn(&Reader<'a>) -> Vec<String>) -> Vec<bool> {
        let changes = |axis| {
            let seen: HashSet<_> =
                self.grid.densely_along(axis).map(|it| texts(&self.reader(it))).collect();
            seen.len() > 1
        };
        (0..self.grid.axes().len()).map(changes).collect()
    }

    /// `turn = 56, jump = 230`
    fn describe(&self, combination: u64) -> String {
        let values = self.grid.values(combination);
        let pairs: Vec<String> =
            values.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        printable(&pairs.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_sweep_whose_input_changes_under_it_keeps_no_rows() {
        let folder = tempfile::tempdir().unwrap();
        let [scenario, script, output] = ["s.toml", "pad", "out"].map(|it| folder.path().join(it));
        let keys = "cartridge = 'arena'\nframes = '{n}'\ninput_file = 'pad'\nvary.n = [1, 2]";
        fs::write(&scenario, format!("{keys}\nexpect = [{{ never = '0' }}]")).unwrap();
        fs::write(&script, "1:A").unwrap();
        let (sweep, workers) = (Sweep::load(&scenario, &[]).unwrap(), Workers::new(None).unwrap());
        let edit = |_: &Tally| fs::write(&script, "1:B").unwrap();
        let result = sweep.run(Shard::default(), &output, &workers, false, edit);
        assert!(matches!(result, Err(SweepError::InputChanged)));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
