//! `OUTPUT.partial`: a line that says which sweep it belongs to, then the CSV so far.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use mdspiral_formats::{FileError, WholeFile, is_stream};

use super::rows::RowWriter;
use super::{Outcome, Sweep, Tally};
use crate::scenario::Provenance;
use crate::spreadsheet::inert;

const SIGNATURE: &str = "# unfinished mdspiral sweep";

/// It is locked for as long as it is open, which keeps a second sweep from the same output.
pub(super) struct ProgressFile<'a> {
    /// A stream has no folder to keep progress in, so its file has no name.
    path: Option<PathBuf>,
    /// What errors call it.
    name: PathBuf,
    label_bytes: u64,
    rows: RowWriter<'a, File>,
}

impl<'a> ProgressFile<'a> {
    /// Keeps the rows of an interrupted run with the same inputs, and returns their tally.
    pub(super) fn open(
        sweep: &'a Sweep,
        output: &Path,
        share: &Range<u64>,
        made_from: Provenance,
        is_shard: bool,
    ) -> Result<(Self, Tally), FileError<io::Error>> {
        let path = path_for(output);
        let name = path.clone().unwrap_or_else(std::env::temp_dir);
        let version = env!("CARGO_PKG_VERSION");
        let kind = if is_shard { "shard" } else { "whole" };
        let label = format!("{SIGNATURE} {version}, {made_from}, {kind}, rows {share:?}\n");
        let open = || {
            let mut options = OpenOptions::new();
            options.read(true).write(true).create(true).truncate(false);
            let mut file = path.as_ref().map_or_else(tempfile::tempfile, |it| options.open(it))?;
            lock(&file)?;
            let (kept_bytes, tally) = earlier_rows(sweep, &file, &label, share)?;
            file.set_len(kept_bytes)?;
            file.seek(SeekFrom::End(0))?;
            if kept_bytes == 0 {
                file.write_all(label.as_bytes())?;
            }
            let mut rows = RowWriter::new(sweep, is_shard.then_some(made_from), file);
            if kept_bytes == 0 {
                rows.write_header().and_then(|()| rows.flush())?;
            }
            Ok((rows, tally))
        };
        let (rows, tally) = open().map_err(|cause| FileError::new(&name, cause))?;
        Ok((Self { path, name, label_bytes: label.len() as u64, rows }, tally))
    }

    pub(super) fn push(
        &mut self,
        combination: u64,
        outcome: Outcome,
    ) -> Result<(), FileError<io::Error>> {
        let written = self.rows.push(combination, outcome).and_then(|()| self.rows.flush());
        written.map_err(|cause| FileError::new(&self.name, cause))
    }

    /// Reads back every row, those of an earlier run too.
    pub(super) fn outcomes(
        &self,
        sweep: &Sweep,
        share: &Range<u64>,
    ) -> Result<Vec<Outcome>, FileError<io::Error>> {
        let mut file = self.rows.get_ref();
        file.seek(SeekFrom::Start(self.label_bytes))
            .map_err(|it| FileError::new(&self.name, it))?;
        Ok(saved_rows(sweep, file, share).map(|(outcome, _)| outcome).collect())
    }

    pub(super) fn finish(self, output: &Path) -> Result<(), FileError<io::Error>> {
        let copy = || {
            let (mut rows, mut whole) = (self.rows.get_ref(), WholeFile::create(output)?);
            rows.seek(SeekFrom::Start(self.label_bytes))?;
            io::copy(&mut rows, &mut whole)?;
            whole.finish()
        };
        copy().map_err(|cause| FileError::new(output, cause))?;
        self.discard()
    }

    pub(super) fn discard(self) -> Result<(), FileError<io::Error>> {
        self.path.map_or(Ok(()), fs::remove_file).map_err(|it| FileError::new(&self.name, it))
    }
}

pub(super) fn refuse_if_running(output: &Path) -> Result<(), FileError<io::Error>> {
    let Some(path) = path_for(output) else { return Ok(()) };
    File::open(&path).map_or(Ok(()), |file| lock(&file)).map_err(|it| FileError::new(&path, it))
}

/// If the output is a link, this lies beside its target, so that two names cannot give two locks.
fn path_for(output: &Path) -> Option<PathBuf> {
    let target = output.is_symlink().then(|| fs::canonicalize(output).ok()).flatten();
    let file = target.as_deref().filter(|it| it.is_file()).unwrap_or(output);
    (!is_stream(output)).then(|| file.with_added_extension("partial"))
}

/// Some network drives have no locks. A sweep still runs there.
fn lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("another sweep is writing this output; give each its own"))
        }
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

/// How many of the file's bytes to keep, and the rows in them.
fn earlier_rows(
    sweep: &Sweep,
    file: &File,
    label: &str,
    share: &Range<u64>,
) -> io::Result<(u64, Tally)> {
    let mut opening = Vec::new();
    file.take(label.len() as u64).read_to_end(&mut opening)?;
    if opening != label.as_bytes() {
        let was_cut_short = label.as_bytes().starts_with(&opening);
        if !was_cut_short && !opening.starts_with(SIGNATURE.as_bytes()) {
            return Err(io::Error::other("a sweep keeps its progress here; move this file away"));
        }
        return Ok((0, Tally { discarded_progress: !was_cut_short, ..Tally::default() }));
    }
    // The last row is run again: one that was cut off in mid-number would look whole.
    let (mut kept_bytes, mut tally, mut latest) = (0, Tally::default(), None);
    for (outcome, offset) in saved_rows(sweep, file, share) {
        latest.replace(outcome).into_iter().for_each(|earlier| tally.add(earlier));
        kept_bytes = label.len() as u64 + offset;
    }
    Ok((kept_bytes, Tally { resumed: tally.rows, ..tally }))
}

/// Each row's outcome and its offset from the header, up to the first row that is damaged.
fn saved_rows(
    sweep: &Sweep,
    file: &File,
    share: &Range<u64>,
) -> impl Iterator<Item = (Outcome, u64)> {
    let records = share.clone().zip(csv::Reader::from_reader(file).into_records());
    records.map_while(|(combination, record)| {
        let record = record.ok()?;
        Some((outcome_in(&record, sweep, combination)?, record.position()?.byte()))
    })
}

/// `None` unless the record is the row for this combination.
fn outcome_in(record: &csv::StringRecord, sweep: &Sweep, combination: u64) -> Option<Outcome> {
    let mut cells = record.iter();
    for (_, value) in sweep.grid.values(combination) {
        cells.next().filter(|&cell| cell == inert(&value))?;
    }
    let passed = cells.next().filter(|cell| ["0", "1"].contains(cell))? == "1";
    let time = cells.next().filter(|cell| !cell.is_empty()).map(str::parse).transpose().ok()?;
    Some(Outcome { passed, time })
}
