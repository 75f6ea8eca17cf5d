//! Writing a trace row by row.

use std::io::{self, Write};

use crate::spreadsheet::inert;

/// Writes CSV as the rows arrive, so that a long run needs no more memory than a short one.
#[derive(Debug)]
pub struct TraceWriter<W: Write> {
    csv: csv::Writer<W>,
}

impl<W: Write> TraceWriter<W> {
    /// Writes the header.
    pub fn new(destination: W, columns: &[impl AsRef<str>]) -> io::Result<Self> {
        let mut csv = csv::Writer::from_writer(destination);
        csv.write_record(columns.iter().map(|name| inert(name.as_ref()).into_owned()))?;
        Ok(Self { csv })
    }

    /// Writes one value for each column.
    pub fn write_row(&mut self, row: &[i64]) -> io::Result<()> {
        Ok(self.csv.serialize(row)?)
    }

    /// Writes out what is still buffered.
    pub fn finish(mut self) -> io::Result<()> {
        self.csv.flush()
    }
}
