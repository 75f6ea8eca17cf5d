//! A trace in memory, and its CSV form.

mod reader;
mod writer;

use std::io::{self, Write};
use std::path::Path;

use mdspiral_formats::FileError;
use mdspiral_run::Playback;
pub(crate) use reader::TraceReader;
use serde::{Deserialize, Serialize};
pub use writer::{ObjectWriter, TraceWriter};

use crate::spreadsheet::{ColumnNames, CsvError, is_clock};

/// A table of integers whose first column, `tick` or `frame`, rises from row to row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Trace {
    #[serde(flatten)]
    header: Header,
    /// Row after row.
    values: Vec<i64>,
}

/// The names of a trace's columns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Header {
    /// The clock's comes first.
    #[serde(rename = "columns")]
    pub(crate) numbers: ColumnNames,
    /// A file's columns of text, such as `buttons`, which only document the run.
    #[serde(skip)]
    pub(crate) texts: ColumnNames,
}

#[derive(Deserialize)]
struct Stored {
    columns: Vec<String>,
    values: Vec<i64>,
}

impl Trace {
    /// A trace without rows.
    ///
    /// # Panics
    /// If there is not even a first column.
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let numbers = ColumnNames::new(columns);
        assert!(!numbers.is_empty(), "a trace needs a column for its clock");
        Self { header: Header { numbers, texts: ColumnNames::default() }, values: Vec::new() }
    }

    /// Plays to the end, or to a crash, and keeps every row.
    pub fn of(playback: &mut Playback) -> Self {
        let mut trace = Self::new(playback.session().column_names());
        while let Some(row) = playback.next_row() {
            trace.push(row.values());
        }
        trace
    }

    /// Reads a CSV file, also one that a spreadsheet has saved again or sorted.
    pub fn read(path: &Path) -> Result<Self, FileError<CsvError>> {
        TraceReader::open(path).and_then(Self::collect).map_err(|cause| FileError::new(path, cause))
    }

    /// Writes the trace as CSV.
    pub fn write_csv(&self, destination: impl Write) -> io::Result<()> {
        let mut writer = TraceWriter::new(destination, self.columns())?;
        self.rows().try_for_each(|row| writer.write_row(row))?;
        writer.finish()
    }

    /// Adds a row.
    ///
    /// # Panics
    /// If it has not one value for each column.
    pub fn push(&mut self, row: &[i64]) {
        assert_eq!(row.len(), self.columns().len(), "a row has one value for each column");
        self.values.extend_from_slice(row);
    }

    /// The names of the columns, the clock's first.
    pub fn columns(&self) -> &[String] {
        &self.header.numbers
    }

    /// Where a column stands in each row. Letter case does not count.
    pub fn column_index(&self, name: &str) -> Option<usize> {
        self.header.numbers.position(name)
    }

    /// One column's values, from the first row to the last.
    pub fn column(&self, name: &str) -> Option<impl Iterator<Item = i64> + Clone + use<'_>> {
        let index = self.column_index(name)?;
        Some(self.rows().map(move |row| row[index]))
    }

    /// Every row, each beginning with its tick or frame.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, i64> {
        self.values.chunks_exact(self.columns().len())
    }

    /// The row of a tick or frame.
    pub fn row_at(&self, time: i64) -> Option<&[i64]> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            if self.values[middle * self.columns().len()] < time {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        self.rows().nth(low).filter(|row| row[0] == time)
    }

    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.rows().len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// Whether it counts ticks or frames, as every trace that we write does.
    pub(crate) fn has_clock(&self) -> bool {
        is_clock(&self.columns()[0])
    }

    fn collect(mut reader: TraceReader) -> Result<Self, CsvError> {
        let mut trace = Self { header: reader.header().clone(), values: Vec::new() };
        while let Some(row) = reader.next_row()? {
            trace.push(&row);
        }
        let mut rows: Vec<&[i64]> = trace.rows().collect();
        rows.sort_by_key(|row| row[0]);
        if let Some(pair) = rows.windows(2).find(|pair| pair[0][0] == pair[1][0]) {
            return Err(CsvError::RepeatedRow(format!("{} {}", trace.columns()[0], pair[0][0])));
        }
        trace.values = rows.concat();
        Ok(trace)
    }
}

impl TryFrom<Stored> for Trace {
    type Error = &'static str;

    fn try_from(Stored { columns, values }: Stored) -> Result<Self, Self::Error> {
        if values.len().checked_rem(columns.len()) != Some(0) {
            return Err("a trace's values do not fill its columns");
        }
        Ok(Self { values, ..Self::new(columns) })
    }
}
