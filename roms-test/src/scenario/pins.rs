//! Pinned files: the golden trace and the screenshots that a run must match, and `--update` writes.

use std::path::{Path, PathBuf};
use std::{fs, io};

use mdspiral_debug::Failure;
use mdspiral_debug::table::counted;
use mdspiral_formats::{WholeFile, file_identity};

use super::keys::Field;
use super::{Reader, ScenarioError};
use crate::compare::{CompareError, Comparison, Tolerance, unknown_column};
use crate::files::{read_bytes, shown};
use crate::screenshot::Screenshot;
use crate::spreadsheet::CsvError;
use crate::trace::Trace;

/// A file's path and, unless it is missing, what it holds.
pub(super) struct Pin<T> {
    path: PathBuf,
    pub(super) pinned: Option<T>,
    /// Whether this run writes the file, and is not held to it.
    pub(super) will_update: bool,
}

/// Says of a file's [`file_identity`] whether this run may write it.
pub(crate) type MayUpdate<'a> = &'a dyn Fn(&Path) -> bool;

pub(super) struct Golden {
    pub(super) pin: Pin<Trace>,
    tolerances: Vec<Tolerance>,
}

impl<T> Pin<T> {
    /// A file that `read` refuses is an error even for `--update`, which must not destroy it.
    fn read(
        reader: &Reader,
        field: &Field,
        may_update: MayUpdate,
        read: impl FnOnce(&Path) -> Result<T, String>,
    ) -> Result<Self, ScenarioError> {
        let path = reader.path(field)?;
        let file = file_identity(&path);
        let named = reader.named_files().into_iter().chain(reader.pins());
        if named.filter(|other| file_identity(other) == file).count() > 1 {
            let cause = format!("the scenario uses {} for something else too", shown(&path));
            return Err(reader.file.error(Some(field.span().start), cause));
        }
        let will_update = may_update(&file);
        let is_blank = fs::metadata(&path).is_ok_and(|it| it.is_file() && it.len() == 0);
        let pinned = (path.exists() && !is_blank).then(|| read(&path)).transpose();
        let pinned = pinned.map_err(|cause| {
            let advice = if will_update { "; to record it anew, delete it first" } else { "" };
            reader.file.error(Some(field.span().start), cause + advice)
        })?;
        Ok(Self { path, pinned, will_update })
    }

    pub(super) fn name(&self) -> String {
        super::file::name_of(&self.path)
    }

    pub(super) fn missing(&self) -> Failure {
        let summary = format!("{} is missing; `mdspiral test --update` writes it", self.name());
        Failure::new(summary, String::new(), None)
    }

    /// Writes the file, and returns a note that says `how` it changed.
    fn write(&self, bytes: &[u8], how: &str) -> Result<String, Failure> {
        let write = || -> io::Result<()> {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            WholeFile::write(&self.path, bytes)
        };
        let verb = if self.pinned.is_some() { "updated" } else { "wrote" };
        write().map(|()| format!("{verb} {}: {how}", self.name())).map_err(|error| {
            Failure::new(format!("cannot write {}: {error}", self.name()), String::new(), None)
        })
    }
}

impl Golden {
    pub(super) fn read(
        reader: &Reader,
        columns: &[&str],
        may_update: MayUpdate,
    ) -> Result<Option<Self>, ScenarioError> {
        let Some(field) = &reader.file.keys.golden else { return Ok(None) };
        if columns.len() == 1 {
            let cause = "a golden needs columns, and no profile gives this game any; add a [watch]";
            return Err(reader.file.error(Some(field.span().start), cause));
        }
        let actual = Trace::new(columns.iter().copied());
        let mut tolerances = Vec::new();
        for (column, amount) in &reader.file.keys.tolerance {
            if actual.column_index(column).is_none_or(|index| index == 0) {
                let cause = unknown_column(column, &actual.columns()[1..]);
                return Err(reader
                    .file
                    .error(Some(amount.span().start), CompareError::Tolerance(cause)));
            }
            tolerances.push(Tolerance::new(column, *amount.get_ref()));
        }
        let pin = Pin::read(reader, field, may_update, |path| match Trace::read(path) {
            Ok(trace) if trace.has_clock() => Ok(trace),
            Ok(_) => Err(format!("{}: {}", shown(path), CsvError::NoHeader)),
            Err(error) => Err(error.to_string()),
        })?;
        if let Some(pinned) = pin.pinned.as_ref().filter(|_| !pin.will_update) {
            Comparison::new([pinned.header(), actual.header()], &[], &tolerances).map_err(
                |error| {
                    reader.file.error(Some(field.span().start), format!("{}: {error}", pin.name()))
                },
            )?;
        }
        Ok(Some(Self { pin, tolerances }))
    }

    pub(super) fn compare(&self, actual: &Trace) -> Option<Result<Comparison, CompareError>> {
        Some(Comparison::of(self.pin.pinned.as_ref()?, actual, &self.tolerances))
    }

    /// Writes `actual` unless the golden already matches it, and says what changed.
    pub(super) fn update(&self, actual: &Trace) -> Result<Option<String>, Failure> {
        let how = match self.compare(actual) {
            Some(Ok(same)) if same.is_equal() && !same.has_added_columns() => return Ok(None),
            Some(Ok(same)) if same.first_difference().is_none() => {
                format!("its columns are now {}", actual.columns().join(", "))
            }
            Some(Ok(changed)) => {
                format!("{}\n{}", changed.summary(), changed.values(["old", "new"]).trim_end())
            }
            _ => counted(actual.len() as u64, "row"),
        };
        let mut csv = Vec::new();
        actual.write_csv(&mut csv).expect("writing to memory does not fail");
        self.pin.write(&csv, &how).map(Some)
    }
}

impl Pin<Screenshot> {
    pub(super) fn read_screenshots(
        reader: &Reader,
        may_update: MayUpdate,
    ) -> Result<Vec<Self>, ScenarioError> {
        let read = |path: &Path| {
            let blame = |cause: &dyn std::fmt::Display| format!("{}: {cause}", shown(path));
            Screenshot::from_png(&read_bytes(path).map_err(|e| blame(&e))?).map_err(|e| blame(&e))
        };
        let shots = reader.file.keys.screenshot.iter();
        shots.map(|shot| Self::read(reader, &shot.file, may_update, read)).collect()
    }

    /// Writes `actual` unless the pinned picture already matches it, and says what changed.
    pub(super) fn update(&self, actual: &Screenshot) -> Result<Option<String>, Failure> {
        let size = || format!("{}x{} pixels", actual.width(), actual.height());
        let how = self.pinned.as_ref().map_or_else(|| Some(size()), |old| old.change_to(actual));
        how.map(|how| self.write(&actual.to_png(), &how)).transpose()
    }
}
