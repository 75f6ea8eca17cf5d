//! Writing a trace row by row.

use std::io::{self, Write};

use mdspiral_run::Row;

use crate::spreadsheet::inert;

/// Writes CSV as the rows arrive, so that a long run needs no more memory than a short one.
#[derive(Debug)]
pub struct TraceWriter<W: Write> {
    csv: csv::Writer<W>,
}

impl<W: Write> TraceWriter<W> {
    /// Writes the header.
    pub fn new(destination: W, columns: &[impl AsRef<str>]) -> io::Result<Self> {
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(destination);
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

/// Writes a line of CSV for each live object of each row.
#[derive(Debug)]
pub struct ObjectWriter<W: Write> {
    csv: csv::Writer<W>,
}

impl<W: Write> ObjectWriter<W> {
    /// Writes the header. `clock` is `tick` or `frame`, and `fields` are those of the rows' objects.
    pub fn new(destination: W, clock: &str, fields: &[String]) -> io::Result<Self> {
        let fields = fields.iter().map(String::as_str);
        let columns = Vec::from_iter([clock, "slot", "id", "name"].into_iter().chain(fields));
        TraceWriter::new(destination, &columns).map(|header| Self { csv: header.csv })
    }

    /// Writes the objects of a row.
    pub fn write_row(&mut self, row: &Row) -> io::Result<()> {
        row.objects().try_for_each(|object| {
            let name = inert(object.name.unwrap_or_default());
            Ok(self.csv.serialize((row.time(), object.slot, object.id, name, object.fields))?)
        })
    }

    /// Writes out what is still buffered, and gives back the destination.
    pub fn finish(self) -> io::Result<W> {
        self.csv.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}
