//! Joining the files of a sweep's shards.

use std::path::{Path, PathBuf};

use mdspiral_formats::{FileError, WholeFile};

use super::rows::{RowReader, RowWriter};
use super::{Outcome, Sweep, SweepError, SweepResults, progress_file};
use crate::files::shown;
use crate::scenario::Provenance;
use crate::spreadsheet::CsvError;

impl Sweep {
    /// Joins the files of all shards, given in any order, into the file that one run writes.
    pub fn merge(&self, parts: &[PathBuf], output: &Path) -> Result<SweepResults, SweepError> {
        progress_file::refuse_if_running(output)?;
        let mut outcomes = vec![None; self.grid.count() as usize];
        // A merge needs no ROM, so the first part that names one sets it for the others.
        let mut known = (self.file.name.clone(), Provenance::of_keys(&self.file));
        for path in parts {
            let blame = |cause| FileError::new(path, cause);
            let mut rows = RowReader::open(self, path).map_err(blame)?;
            while let Some(row) = rows.next_row().map_err(blame)? {
                if let Some(made_from) = row.made_from {
                    if let Some(what) = made_from.difference(known.1) {
                        return Err(SweepError::Mixed { one: known.0, other: shown(path), what });
                    }
                    if !known.1.knows_game() {
                        known = (shown(path), made_from);
                    }
                }
                if outcomes[row.combination as usize].replace(row.outcome).is_some() {
                    return Err(blame(CsvError::RepeatedRow(self.describe(row.combination))).into());
                }
            }
        }
        let outcomes = (0..).zip(outcomes).map(|(combination, outcome)| {
            outcome.ok_or_else(|| SweepError::Missing(self.describe(combination)))
        });
        let outcomes: Vec<Outcome> = outcomes.collect::<Result<_, _>>()?;
        self.write_whole(&outcomes, output).map_err(|cause| FileError::new(output, cause))?;
        Ok(self.results(0, outcomes))
    }

    fn write_whole(&self, outcomes: &[Outcome], output: &Path) -> std::io::Result<()> {
        let mut writer = RowWriter::new(self, None, WholeFile::create(output)?);
        writer.write_header()?;
        (0..).zip(outcomes).try_for_each(|(combination, &it)| writer.push(combination, it))?;
        writer.into_inner()?.finish()
    }
}
